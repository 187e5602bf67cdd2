//! IC3 (Bradley, "SAT-based model checking without unrolling"), in the form of Eén, Mishchenko and Brayton's
//! "Efficient implementation of property directed reachability". A witness need not be a shortest one.

mod frames;
mod generalise;
mod model;
mod query;
mod search;
#[cfg(test)]
mod tests;

use alloc::boxed::Box;

use ravel_base::{Meter, Stop};
use ravel_circuit::{Lit, System};

use crate::engine::{Answer, Engine, graph_bytes};
use crate::sat::Solver;
use model::Model;
use search::Search;

pub struct Ic3<S>(Stage<S>);

enum Stage<S> {
    /// Encoding waits for the first turn, which has a meter and may never come.
    Waiting(Box<System>, Lit),
    Searching(Box<Search<S>>),
}

impl<S: Solver> Ic3<S> {
    /// Each reset of the system is constant or absent.
    pub fn new(system: &System, bad: Lit) -> Ic3<S> {
        Ic3(Stage::Waiting(Box::new(system.clone()), bad))
    }
}

impl<S: Solver> Engine for Ic3<S> {
    fn name(&self) -> &'static str {
        "ic3"
    }

    fn depth(&self) -> usize {
        match &self.0 {
            Stage::Waiting(..) => 0,
            Stage::Searching(search) => search.depth(),
        }
    }

    fn bytes(&self) -> usize {
        match &self.0 {
            Stage::Waiting(system, _) => graph_bytes(&system.aig),
            Stage::Searching(search) => search.bytes(),
        }
    }

    fn run(&mut self, ticks: u64, meter: &Meter) -> Result<Option<Answer>, Stop> {
        loop {
            match &mut self.0 {
                Stage::Waiting(system, bad) => {
                    self.0 = Stage::Searching(Box::new(Search::new(Model::new(system, *bad, meter)?)));
                }
                Stage::Searching(search) => return search.run(ticks, meter),
            }
        }
    }
}
