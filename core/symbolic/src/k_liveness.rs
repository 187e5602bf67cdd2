//! Proves that no run meets all of its justice literals more than k times over, for some k (Claessen and Sörensson,
//! "A liveness checking algorithm that counts", 2012). It never finds a lasso.

use alloc::vec::Vec;

use ravel_base::{Meter, Stop};
use ravel_circuit::{Latch, Lit, System};

use crate::engine::{Answer, Engine, graph_bytes};
use crate::ic3::Ic3;
use crate::reduce::Reduction;
use crate::sat::Solver;

pub struct KLiveness<S: Solver> {
    /// The given system, with latches that watch the justice literals and that count up to k in unary.
    system: System,
    /// True in each step that completes a round, in which every justice literal has been true.
    round: Lit,
    /// True once k rounds are over.
    counted: Lit,
    k: usize,
    proof: Ic3<S>,
}

impl<S: Solver> KLiveness<S> {
    /// The system may have reset functions.
    pub fn new(system: &System, justice: &[Lit]) -> Self {
        let mut system = system.clone();
        let aig = &mut system.aig;
        let seen: Vec<Lit> = justice.iter().map(|_| aig.leaf()).collect();
        let met: Vec<Lit> = seen.iter().zip(justice).map(|(&seen, &lit)| aig.or(seen, lit)).collect();
        let round = aig.all(met.iter().copied());
        for (current, met) in seen.into_iter().zip(met) {
            system.latches.push(Latch { current, next: aig.and(met, !round), reset: Some(Lit::FALSE) });
        }
        KLiveness { proof: Self::prover(&system, round), system, round, counted: Lit::TRUE, k: 0 }
    }

    fn prover(system: &System, bad: Lit) -> Ic3<S> {
        let reduction = Reduction::new(system, bad);
        Ic3::new(&reduction.system, reduction.bad)
    }

    /// Any k that is large enough will do, and each proof starts afresh, so k doubles.
    fn count_further(&mut self) {
        let aig = &mut self.system.aig;
        for _ in 0..self.k.max(1) {
            let (current, reached) = (aig.leaf(), aig.and(self.counted, self.round));
            self.system.latches.push(Latch { current, next: aig.or(current, reached), reset: Some(Lit::FALSE) });
            self.counted = current;
            self.k += 1;
        }
        let bad = aig.and(self.counted, self.round);
        self.proof = Self::prover(&self.system, bad);
    }
}

impl<S: Solver> Engine for KLiveness<S> {
    fn name(&self) -> &'static str {
        "k-liveness"
    }

    fn depth(&self) -> usize {
        0
    }

    fn bytes(&self) -> usize {
        graph_bytes(&self.system.aig).saturating_add(self.proof.bytes())
    }

    fn run(&mut self, ticks: u64, meter: &Meter) -> Result<Option<Answer>, Stop> {
        match self.proof.run(ticks, meter)? {
            Some(Answer::Holds(_)) => return Ok(Some(Answer::Holds(None))),
            Some(Answer::Violated(_)) => self.count_further(),
            None => {}
        }
        Ok(None)
    }
}
