//! IC3 (Bradley, "SAT-based model checking without unrolling"), in the form of Eén, Mishchenko and Brayton's
//! "Efficient implementation of property directed reachability". A witness need not be a shortest one.

mod frames;
mod generalise;
mod model;
mod orbits;
mod query;
mod samples;
mod search;
#[cfg(test)]
mod tests;

use alloc::boxed::Box;
use alloc::vec::Vec;

use ravel_base::{Meter, Stop};
use ravel_circuit::{Lit, System};

use crate::engine::{Answer, Engine, graph_bytes};
use crate::portfolio::Guidance;
use crate::sat::Solver;
use model::Model;
use orbits::Permutation;
use samples::Samples;
use search::Search;

pub struct Ic3<S>(Stage<S>);

enum Stage<S> {
    /// Encoding waits for the first turn, which has a meter and may never come.
    Waiting(Box<System>, Lit, Option<Guidance>),
    Searching(Box<Search<S>>),
}

impl<S: Solver> Ic3<S> {
    /// Each reset of the system is constant or absent.
    pub fn new(system: &System, bad: Lit) -> Ic3<S> {
        Ic3::guided(system, bad, None)
    }

    /// With guidance, a witness may go on after its first bad step, and from there on break the constraints.
    pub fn guided(system: &System, bad: Lit, guidance: Option<Guidance>) -> Ic3<S> {
        Ic3(Stage::Waiting(Box::new(system.clone()), bad, guidance))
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
            Stage::Waiting(system, ..) => graph_bytes(&system.aig),
            Stage::Searching(search) => search.bytes(),
        }
    }

    fn run(&mut self, ticks: u64, meter: &Meter) -> Result<Option<Answer>, Stop> {
        loop {
            match &mut self.0 {
                Stage::Waiting(system, bad, guidance) => {
                    let mut search = Search::new(Model::new(system, *bad, meter)?);
                    if guidance.is_some() {
                        search.has_facts = true;
                        search.samples = Samples::of(system);
                    }
                    for images in guidance.iter().flat_map(|guidance| &guidance.permutations) {
                        let variables = images.iter().map(|image| image.map_or(Lit::FALSE, |at| Lit::of(1 + at)));
                        search
                            .permutations
                            .push(Permutation::new(Vec::from_iter([Lit::FALSE].into_iter().chain(variables))));
                    }
                    self.0 = Stage::Searching(Box::new(search));
                }
                Stage::Searching(search) => return search.run(ticks, meter),
            }
        }
    }
}
