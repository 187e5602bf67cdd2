//! What the state equation, invariants and traps say about a Petri net.
//!
//! A run that fires each transition `x` times ends in the marking `m0 + C x`. Where that equation has no solution, there
//! is no run. All arithmetic is exact, and a call gives up when a number overflows or when its `effort` is spent. A unit
//! of effort is about 10 ns.
//!
//! The solver is written here because a verdict rests on it. The linear programming crates work in floating point, or
//! on dense tableaux that they solve from the start each time. This one must be exact, sparse, incremental and `no_std`,
//! stop after a count of work, and give proofs.

#![no_std]

extern crate alloc;

mod bounds;
mod clauses;
mod effort;
mod invariants;
mod search;
mod simplex;
mod structure;
mod tableau;

use alloc::sync::Arc;
use alloc::vec;
use alloc::vec::Vec;

use ravel_base::Meter;
pub use ravel_petri_net::refutation::Refutation;
use ravel_petri_net::{Net, Predicate, Sum, limits};

pub use bounds::place_bounds;
use effort::{Attempt, Effort, GaveUp};
pub use invariants::invariants;
use search::Search;
use simplex::Simplex;
use structure::Structure;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Solution {
    /// No reachable marking satisfies the target.
    Impossible(Refutation),
    /// How often each transition might fire on the way to the target, with fractions rounded up. It proves nothing.
    Candidate(Vec<u64>),
    GaveUp,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Maximum {
    /// A proven bound, and how often each transition might fire to reach it.
    AtMost(i64, Vec<u64>),
    /// The equation gives no bound. The net may still have one.
    Unlimited,
    GaveUp,
}

/// The state equation of one net. Each question starts from the basis and the traps that earlier ones left.
pub struct Equation {
    net: Structure,
    simplex: Simplex,
    traps: Vec<Sum>,
}

impl Equation {
    pub fn new(net: &Net) -> Equation {
        Equation { net: Structure::new(net), simplex: Simplex::default(), traps: Vec::new() }
    }

    /// About how much memory it holds between calls.
    pub fn bytes(&self) -> usize {
        self.net.bytes() + self.simplex.bytes() + self.traps.iter().map(|trap| 16 * trap.0.len()).sum::<usize>()
    }

    pub fn solve(&mut self, target: &Predicate, effort: u64) -> Solution {
        self.solve_within(target, &mut Effort::new(effort))
    }

    /// The same for a long call: it also gives up at the meter's limits of time and memory, or when it is cancelled.
    pub fn solve_metered(&mut self, target: &Predicate, effort: u64, meter: &Arc<Meter>) -> Solution {
        let Ok(_lease) = meter.lease(2 * self.bytes()) else { return Solution::GaveUp };
        self.solve_within(target, &mut Effort::metered(effort, meter))
    }

    fn solve_within(&mut self, target: &Predicate, effort: &mut Effort) -> Solution {
        let Ok(mut search) = Search::new(&self.net, &mut self.simplex, &mut self.traps, target, effort) else {
            return Solution::GaveUp;
        };
        match search.run(effort) {
            Ok(Some(refutation)) => Solution::Impossible(refutation),
            _ => search.candidate.map_or(Solution::GaveUp, Solution::Candidate),
        }
    }

    pub fn maximum(&mut self, sum: &Sum, effort: u64) -> Maximum {
        let effort = &mut Effort::new(effort);
        let mut most = match self.rational_maximum(sum, effort) {
            Ok(Some(most)) => most,
            Ok(None) => return Maximum::Unlimited,
            Err(GaveUp) => return Maximum::GaveUp,
        };
        let mut counts = self.simplex.firings(&self.net);
        // Traps, siphons and whole numbers may lower it. Mostly they do not, so try the top before halving.
        let (mut least, mut tried) = (sum.value(&self.net.initial), most);
        if least == most {
            counts = vec![0; self.net.transitions()];
        }
        while least < most {
            match self.solve_within(&Predicate::at_least(sum.clone(), tried), effort) {
                Solution::Impossible(_) => most = tried - 1,
                Solution::Candidate(found) => (least, counts) = (tried, found),
                Solution::GaveUp => break,
            }
            tried = most - (most - least) / 2;
        }
        Maximum::AtMost(most, counts)
    }

    fn rational_maximum(&mut self, sum: &Sum, effort: &mut Effort) -> Attempt<Option<i64>> {
        self.simplex.restart_without_dead(&self.net, effort)?;
        let measure = self.simplex.measure(&self.net, sum, effort)?;
        if !self.simplex.maximise(&self.net, measure.variable, effort)? {
            return Ok(None);
        }
        let gain = self.simplex.floor(measure.variable).0;
        let most = i64::try_from(i128::from(measure.origin) + gain - gain % i128::from(measure.step));
        most.ok().filter(|&most| most <= limits::CONSTANT).map(Some).ok_or(GaveUp)
    }
}
