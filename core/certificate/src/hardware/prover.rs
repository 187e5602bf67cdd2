//! Questions about an and-inverter graph, put to varisat with its proof checker on.

use alloc::format;
use alloc::sync::Arc;
use alloc::vec;
use alloc::vec::Vec;

use hashbrown::HashSet;
use ravel_base::{Lease, Meter, Stop};
use ravel_circuit::{Aig, Lit, Node};
use varisat::checker::{CheckedProofStep, CheckerData, ProofProcessor};
use varisat::{ExtendFormula, Solver};

use crate::Refusal;

/// A conjunction is split into about this many parts at most when it becomes one clause or one set of assumptions.
const WIDEST: usize = 256;

/// Whether `conclusion` is true wherever all of `premises` are.
pub fn follows(aig: &Aig, premises: &[Lit], conclusion: Lit, meter: &Arc<Meter>) -> Result<bool, Refusal> {
    let mut watch = Watch { meter, steps: 0, bytes: 0, leases: Vec::new(), stop: None };
    let outcome = {
        let mut prover = Prover { aig, solver: Solver::new(), images: vec![None; aig.nodes().len()] };
        // This turns the proof checker on: the watch sees each step once that has been checked.
        prover.solver.add_proof_processor(&mut watch);
        prover.follows(premises, conclusion, meter)
    };
    watch.stop.map_or(outcome, |stop| Err(stop.into()))
}

struct Prover<'a> {
    aig: &'a Aig,
    solver: Solver<'a>,
    /// The solver's literal for each node that has been defined.
    images: Vec<Option<varisat::Lit>>,
}

impl Prover<'_> {
    fn follows(&mut self, premises: &[Lit], conclusion: Lit, meter: &Meter) -> Result<bool, Refusal> {
        for premise in conjuncts(self.aig, premises, usize::MAX) {
            meter.poll()?;
            let clause: Vec<_> = self.denial(premise, meter)?.into_iter().map(|lit| !lit).collect();
            self.solver.add_clause(&clause);
        }
        // An invariant is mostly a list of clauses. One at a time, they are far easier than all at once.
        for goal in conjuncts(self.aig, &[conclusion], usize::MAX) {
            meter.poll()?;
            let denial = self.denial(goal, meter)?;
            self.solver.assume(&denial);
            if self.solver.solve().map_err(|error| Refusal::Undecided(format!("the solver failed: {error}")))? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Literals that are all true exactly if `lit` is false.
    fn denial(&mut self, lit: Lit, meter: &Meter) -> Result<Vec<varisat::Lit>, Stop> {
        conjuncts(self.aig, &[!lit], WIDEST).into_iter().map(|part| self.define(part, meter)).collect()
    }

    fn image(&self, lit: Lit) -> Option<varisat::Lit> {
        self.images[lit.node()].map(|image| image ^ lit.is_negated())
    }

    /// Adds Tseitin's clauses for all that `lit` depends on.
    fn define(&mut self, lit: Lit, meter: &Meter) -> Result<varisat::Lit, Stop> {
        let mut waiting = vec![lit.node()];
        loop {
            if let Some(image) = self.image(lit) {
                return Ok(image);
            }
            let node = waiting[waiting.len() - 1];
            let operands = match self.aig.nodes()[node] {
                Node::And(a, b) => match (self.image(a), self.image(b)) {
                    (Some(a), Some(b)) => Some((a, b)),
                    (first, _) => {
                        waiting.push(if first.is_none() { a.node() } else { b.node() });
                        continue;
                    }
                },
                Node::False | Node::Leaf => None,
            };
            let image = self.solver.new_lit();
            if let Some((a, b)) = operands {
                self.solver.add_clause(&[!image, a]);
                self.solver.add_clause(&[!image, b]);
                self.solver.add_clause(&[image, !a, !b]);
            } else if node == Lit::FALSE.node() {
                self.solver.add_clause(&[!image]);
            }
            if image.index().is_multiple_of(4096) {
                meter.poll()?;
            }
            self.images[node] = Some(image);
            waiting.pop();
        }
    }
}

/// Literals whose conjunction is that of `roots`. Splitting ends once `most` have been met.
fn conjuncts(aig: &Aig, roots: &[Lit], most: usize) -> Vec<Lit> {
    let (mut waiting, mut met, mut parts) = (roots.to_vec(), HashSet::new(), Vec::new());
    while let Some(lit) = waiting.pop() {
        match aig.nodes()[lit.node()] {
            _ if !met.insert(lit) => {}
            Node::And(a, b) if !lit.is_negated() && met.len() < most => waiting.extend([a, b]),
            _ => parts.push(lit),
        }
    }
    parts
}

/// Keeps varisat within the limits. An error from here is the only way to interrupt it.
struct Watch<'a> {
    meter: &'a Arc<Meter>,
    steps: u32,
    /// An estimate of what the clauses take, in the solver and in its checker.
    bytes: usize,
    leases: Vec<Lease>,
    stop: Option<Stop>,
}

impl Watch<'_> {
    fn count(&mut self, step: &CheckedProofStep) -> Result<(), Stop> {
        const LEASE: usize = 1 << 16;
        let size = |clause: &[varisat::Lit]| 160 + 8 * clause.len();
        match step {
            CheckedProofStep::AddClause { clause, .. } | CheckedProofStep::AtClause { clause, .. } => {
                self.bytes += size(clause);
            }
            CheckedProofStep::DeleteClause { clause, .. } | CheckedProofStep::DeleteAtClause { clause, .. } => {
                self.bytes = self.bytes.saturating_sub(size(clause));
            }
            _ => {}
        }
        while self.leases.len() * LEASE < self.bytes {
            self.leases.push(self.meter.lease(LEASE)?);
        }
        self.steps = self.steps.wrapping_add(1);
        if self.steps.is_multiple_of(64) { self.meter.poll() } else { Ok(()) }
    }
}

impl ProofProcessor for Watch<'_> {
    fn process_step(&mut self, step: &CheckedProofStep, _: CheckerData) -> anyhow::Result<()> {
        self.count(step).map_err(|stop| {
            self.stop = Some(stop);
            anyhow::Error::msg("a limit was reached")
        })
    }
}

#[cfg(test)]
mod tests {
    use ravel_base::MemoryHost;

    use super::*;

    #[test]
    fn it_agrees_with_truth_tables() {
        let (meter, mut answers) = (Meter::new(Arc::new(MemoryHost::default()), None, None), [0, 0]);
        for seed in 0..2000 {
            let (mut random, mut aig) = (fastrand::Rng::with_seed(seed), Aig::default());
            let mut tables = vec![(Lit::FALSE, 0u16)];
            tables.extend([0xaaaa, 0xcccc, 0xf0f0, 0xff00].map(|table| (aig.leaf(), table)));
            let mut pick = |tables: &[(Lit, u16)]| {
                let (lit, table) = tables[random.usize(..tables.len())];
                if random.bool() { (!lit, !table) } else { (lit, table) }
            };
            for _ in 0..20 {
                let (a, b) = (pick(&tables), pick(&tables));
                tables.push((aig.and(a.0, b.0), a.1 & b.1));
            }
            let [a, b, goal] = [(); 3].map(|()| pick(&tables));
            let expected = a.1 & b.1 & !goal.1 == 0;
            assert_eq!(follows(&aig, &[a.0, b.0], goal.0, &meter), Ok(expected), "seed {seed}");
            answers[usize::from(expected)] += 1;
        }
        assert!(answers.iter().all(|&count| count > 200), "{answers:?}");
    }
}
