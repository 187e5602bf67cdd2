//! A compact CNF for one step of a system.
//!
//! The graph is covered with gates of a few operands, chosen so that their clauses are few (Eén, Mishchenko and
//! Sörensson, "Applying logic synthesis for speeding up SAT"). Each gate is a total function of lower variables.

mod cover;
#[cfg(test)]
mod tests;
mod truth;

use alloc::vec;
use alloc::vec::Vec;

use ravel_base::{Meter, Stop};
use ravel_circuit::{Lit, Node, System};

use crate::sat::Solver;
use cover::Cut;

/// Variable 0 is false. The latches follow in their order, then the inputs, then the gates.
pub struct Cnf {
    /// For each node of the graph. It means something for leaves, roots and nodes that became gates.
    images: Vec<Lit>,
    /// For each variable and one more: where its operands start, and the index of its first clause.
    starts: Vec<(u32, u32)>,
    operands: Vec<Lit>,
    /// Where each clause starts in `lits`, and where the last one ends.
    clauses: Vec<u32>,
    lits: Vec<Lit>,
}

impl Cnf {
    /// Encodes the roots: the latches' next values, the constraints and `bad`.
    pub fn new(system: &System, bad: Lit, meter: &Meter) -> Result<Cnf, Stop> {
        let nodes = system.aig.nodes();
        let roots: Vec<Lit> = system
            .latches
            .iter()
            .map(|latch| latch.next)
            .chain(system.constraints.iter().copied())
            .chain([bad])
            .collect();
        let (cuts, uses) = cover::choose(nodes, &roots, meter)?;
        let mut cnf = Cnf {
            images: vec![Lit::FALSE; nodes.len()],
            starts: vec![(0, 0); 2],
            operands: Vec::new(),
            clauses: vec![0],
            lits: Vec::new(),
        };
        for leaf in system.latches.iter().map(|latch| &latch.current).chain(&system.inputs) {
            cnf.images[leaf.node()] = Lit::of(cnf.vars()).negated_if(leaf.is_negated());
            cnf.starts.push((0, 0));
        }

        // A conjunction whose only user is a conjunction becomes part of it, so that wide ones are a single gate.
        let is_gate = |node: usize| uses[node] > 0 && matches!(nodes[node], Node::And(..));
        let mut absorbed = vec![false; nodes.len()];
        for node in (0..nodes.len()).filter(|&node| is_gate(node)) {
            for lit in cuts[node].conjunction().into_iter().flat_map(|(_, lits)| lits) {
                absorbed[lit.node()] = uses[lit.node()] == 1
                    && is_gate(lit.node())
                    && cuts[lit.node()].conjunction().is_some_and(|(negated, _)| negated == lit.is_negated());
            }
        }
        for node in (0..nodes.len()).filter(|&node| is_gate(node) && !absorbed[node]) {
            let gate = Lit::of(cnf.vars());
            cnf.images[node] = gate;
            match cuts[node].conjunction() {
                Some((negated, lits)) => {
                    cnf.add_conjunction(gate.negated_if(negated), lits.collect(), &cuts, &absorbed)
                }
                None => cnf.add_function(gate, &cuts[node]),
            }
            cnf.starts.push((cnf.operands.len() as u32, cnf.clauses.len() as u32 - 1));
        }
        Ok(cnf)
    }

    fn add_conjunction(&mut self, output: Lit, mut pending: Vec<Lit>, cuts: &[Cut], absorbed: &[bool]) {
        let mut conjuncts = Vec::new();
        while let Some(lit) = pending.pop() {
            match cuts[lit.node()].conjunction() {
                Some((_, lits)) if absorbed[lit.node()] => pending.extend(lits),
                _ => conjuncts.push(self.lit(lit)),
            }
        }
        conjuncts.sort_unstable();
        conjuncts.dedup();
        conjuncts.iter().for_each(|&lit| self.add_clause([!output, lit]));
        self.add_clause(conjuncts.iter().map(|&lit| !lit).chain([output]));
        self.operands.extend(conjuncts.iter().map(|lit| Lit::of(lit.node())));
    }

    fn add_function(&mut self, gate: Lit, cut: &Cut) {
        let operands: Vec<Lit> = cut.leaves().iter().map(|&leaf| self.images[leaf as usize]).collect();
        for (table, output) in [(cut.table, gate), (!cut.table, !gate)] {
            truth::cubes(table, &mut |cube| {
                self.add_clause(cube.lits().map(|(at, value)| operands[at].negated_if(value)).chain([output]));
            });
        }
        self.operands.extend(operands.iter().map(|lit| Lit::of(lit.node())));
    }

    fn add_clause(&mut self, lits: impl IntoIterator<Item = Lit>) {
        self.lits.extend(lits);
        self.clauses.push(self.lits.len() as u32);
    }

    /// How many variables there are, the constant included.
    pub fn vars(&self) -> usize {
        self.starts.len() - 1
    }

    /// What stands for a root, an input or a latch of the system.
    pub fn lit(&self, lit: Lit) -> Lit {
        lit.through(&self.images)
    }

    /// The positive literals of the variables that this one is a function of.
    pub fn operands(&self, var: usize) -> &[Lit] {
        &self.operands[self.starts[var].0 as usize..self.starts[var + 1].0 as usize]
    }

    /// The clauses that define this variable. Inputs and latches have none.
    pub fn clauses(&self, var: usize) -> impl Iterator<Item = &[Lit]> {
        let bounds = &self.clauses[self.starts[var].1 as usize..=self.starts[var + 1].1 as usize];
        bounds.windows(2).map(|pair| &self.lits[pair[0] as usize..pair[1] as usize])
    }

    pub fn bytes(&self) -> usize {
        4 * (self.images.len() + 2 * self.starts.len() + self.operands.len() + self.clauses.len() + self.lits.len())
    }
}

/// A solver with the variables of a CNF, which is given each gate when it is first needed.
pub struct Loaded<S> {
    pub solver: S,
    present: Vec<bool>,
}

impl<S: Solver> Loaded<S> {
    pub fn new(cnf: &Cnf) -> Loaded<S> {
        let mut solver = S::default();
        for _ in 1..cnf.vars() {
            solver.new_var();
        }
        Loaded { solver, present: vec![false; cnf.vars()] }
    }

    /// Gives the solver all gates that these literals depend on.
    pub fn load(&mut self, cnf: &Cnf, lits: &[Lit]) {
        let mut pending: Vec<Lit> = lits.iter().copied().filter(|lit| !self.present[lit.node()]).collect();
        let mut vars = Vec::new();
        while let Some(lit) = pending.pop() {
            if !core::mem::replace(&mut self.present[lit.node()], true) {
                vars.push(lit.node());
                pending.extend(cnf.operands(lit.node()));
            }
        }
        vars.sort_unstable();
        for var in vars {
            self.solver.define(Lit::of(var), cnf.operands(var));
            cnf.clauses(var).for_each(|clause| self.solver.add_clause(clause));
        }
    }
}
