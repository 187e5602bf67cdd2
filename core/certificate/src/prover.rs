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
        let mut goals = conjuncts(self.aig, &[conclusion], usize::MAX);
        // Those about early gates come first, since each that is proved helps with the rest.
        goals.sort_by_cached_key(|&goal| conjuncts(self.aig, &[!goal], WIDEST).into_iter().max());
        // When varisat explains failed assumptions, it leaves marks on variables that are fixed. If it later gives the
        // place of such a variable to a new one, it writes a proof that its checker rejects. So every variable exists
        // before the first question, and is in a clause, since one that is in none is dropped and made again.
        let (spare, mut pinned) = (self.solver.new_lit(), HashSet::new());
        for &goal in &goals {
            meter.poll()?;
            for lit in self.denial(goal, meter)?.into_iter().filter(|lit| pinned.insert(lit.var())) {
                self.solver.add_clause(&[lit, spare]);
            }
        }
        for goal in goals {
            meter.poll()?;
            let denial = self.denial(goal, meter)?;
            self.solver.assume(&denial);
            if self.solver.solve().map_err(|error| Refusal::Undecided(format!("the solver failed: {error}")))? {
                return Ok(false);
            }
            self.solver.add_clause(&denial.into_iter().map(|lit| !lit).collect::<Vec<_>>());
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
    use fastrand::Rng;
    use ravel_base::MemoryHost;

    use super::*;

    /// A literal with its truth table over six leaves.
    type Function = (Lit, u64);

    fn pick(functions: &[Function], random: &mut Rng) -> Function {
        let (lit, table) = functions[random.usize(..functions.len())];
        if random.bool() { (!lit, !table) } else { (lit, table) }
    }

    #[test]
    fn it_agrees_with_truth_tables() {
        let (meter, mut answers) = (Meter::new(Arc::new(MemoryHost::default()), None, None), [0, 0]);
        for seed in 0..300 {
            let (random, mut aig) = (&mut Rng::with_seed(seed), Aig::default());
            let mut functions = vec![(Lit::FALSE, 0)];
            functions.extend((0..6).map(|leaf| (aig.leaf(), (0..64).map(|row| (row >> leaf & 1) << row).sum())));
            for _ in 0..100 {
                let (a, b) = (pick(&functions, random), pick(&functions, random));
                functions.push((aig.and(a.0, b.0), a.1 & b.1));
            }
            // Many clauses that follow, so that the solver gets many questions, and then one that may not.
            let (premises, mut conclusion) = ([(); 2].map(|()| pick(&functions, random)), Lit::TRUE);
            let (allowed, mut expected) = (premises[0].1 & premises[1].1, true);
            for left in (0..200).rev() {
                let (a, b) = (pick(&functions, random), pick(&functions, random));
                expected = allowed & !(a.1 | b.1) == 0;
                if expected || left == 0 {
                    let clause = aig.or(a.0, b.0);
                    conclusion = aig.and(conclusion, clause);
                }
            }
            assert_eq!(follows(&aig, &premises.map(|it| it.0), conclusion, &meter), Ok(expected), "seed {seed}");
            answers[usize::from(expected)] += 1;
        }
        assert!(answers.iter().all(|&count| count > 50), "{answers:?}");
    }
}
