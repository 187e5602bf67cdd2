//! A graph that grows, and a solver that is told only of those parts that questions are about.

use alloc::vec;
use alloc::vec::Vec;

use ravel_circuit::{Aig, Lit, Node};

use crate::engine::{graph_bytes, spend};
use crate::sat::Solver;

/// The ticks that it takes to give the solver one gate.
const GATE_TICKS: usize = 4;

#[derive(Default)]
pub struct Formula<S> {
    pub aig: Aig,
    pub solver: S,
    /// Whether the solver is told which clauses define gates, so that it can keep to the cone of each question.
    by_cones: bool,
    /// The solver's literal for each node. It is false for a node that has none.
    variables: Vec<Lit>,
    /// How many gates read each node.
    readers: Vec<u8>,
}

impl<S: Solver> Formula<S> {
    /// For many questions, each about a small part.
    pub fn by_cones() -> Self {
        Formula { by_cones: true, ..Formula::default() }
    }

    pub fn bytes(&self) -> usize {
        graph_bytes(&self.aig).saturating_add(5 * self.variables.len()).saturating_add(self.solver.bytes())
    }

    /// The value of a leaf or a constant in the last model. Absent if any value will do.
    pub fn value(&self, lit: Lit) -> Option<bool> {
        match self.variables.get(lit.node()) {
            _ if lit.node() == 0 => Some(lit == Lit::TRUE),
            None | Some(&Lit::FALSE) => None,
            Some(_) => self.solver.value(lit.through(&self.variables)),
        }
    }

    /// Like `value`, with false for each leaf that may be anything.
    pub fn chosen(&self, lit: Lit) -> bool {
        self.value(lit).unwrap_or(lit.is_negated())
    }

    /// Adds a clause over the graph's literals.
    pub fn require(&mut self, clause: &[Lit], ticks: &mut u64) {
        let clause: Vec<Lit> = clause.iter().map(|&lit| self.load(lit, ticks)).collect();
        if self.by_cones { self.solver.add_fact(&clause) } else { self.solver.add_clause(&clause) }
    }

    /// The solver's literal for one of the graph's.
    pub fn load(&mut self, lit: Lit, ticks: &mut u64) -> Lit {
        self.count_readers();
        let (mut stack, mut operands) = (vec![lit.node()], Vec::new());
        while let Some(&node) = stack.last() {
            if self.is_loaded(node) {
                stack.pop();
                continue;
            }
            operands.clear();
            let mux = self.mux(node);
            match mux {
                Some(parts) => operands.extend(parts),
                None => self.conjuncts(node, &mut operands),
            }
            let height = stack.len();
            stack.extend(operands.iter().map(|lit| lit.node()).filter(|&node| !self.is_loaded(node)));
            if stack.len() == height {
                operands.iter_mut().for_each(|lit| *lit = lit.through(&self.variables));
                self.variables[node] = self.gate(mux.is_some(), &mut operands);
                spend(ticks, GATE_TICKS);
            }
        }
        lit.through(&self.variables)
    }

    fn is_loaded(&self, node: usize) -> bool {
        node == 0 || self.variables[node] != Lit::FALSE
    }

    fn count_readers(&mut self) {
        let (counted, nodes) = (self.readers.len(), self.aig.nodes());
        self.readers.resize(nodes.len(), 0);
        self.variables.resize(nodes.len(), Lit::FALSE);
        for node in &nodes[counted..] {
            if let Node::And(a, b) = *node {
                for operand in [a.node(), b.node()] {
                    self.readers[operand] = self.readers[operand].saturating_add(1);
                }
            }
        }
    }

    /// The condition and the two branches, if the node chooses between two literals. An exclusive or does.
    fn mux(&self, node: usize) -> Option<[Lit; 3]> {
        let nodes = self.aig.nodes();
        let Node::And(x, y) = nodes[node] else { return None };
        if !x.is_negated() || !y.is_negated() {
            return None;
        }
        let (Node::And(a, b), Node::And(c, d)) = (nodes[x.node()], nodes[y.node()]) else { return None };
        let pairings = [[a, b, c, d], [a, b, d, c], [b, a, c, d], [b, a, d, c]];
        pairings.into_iter().find(|parts| parts[0] == !parts[2]).map(|[condition, yes, _, no]| [condition, !yes, !no])
    }

    /// The operands of a node, looking through each conjunction that nothing else reads. A leaf has none.
    fn conjuncts(&self, node: usize, operands: &mut Vec<Lit>) {
        let Node::And(a, b) = self.aig.nodes()[node] else { return };
        operands.extend([a, b]);
        let mut at = 0;
        while let Some(&lit) = operands.get(at) {
            let private = !lit.is_negated() && self.readers[lit.node()] == 1 && !self.is_loaded(lit.node());
            match self.aig.nodes()[lit.node()] {
                Node::And(a, b) if private && self.mux(lit.node()).is_none() => {
                    operands[at] = a;
                    operands.push(b);
                }
                _ => at += 1,
            }
        }
    }

    fn gate(&mut self, is_mux: bool, operands: &mut Vec<Lit>) -> Lit {
        let gate = self.solver.new_var();
        if operands.is_empty() {
            return gate;
        }
        if self.by_cones {
            self.solver.define(gate, operands);
        }
        if let (true, &[condition, yes, no]) = (is_mux, &operands[..]) {
            for (unless, branch) in [(!condition, yes), (condition, no)] {
                self.solver.add_clause(&[unless, !branch, gate]);
                self.solver.add_clause(&[unless, branch, !gate]);
            }
        } else {
            for operand in operands.iter_mut() {
                self.solver.add_clause(&[!gate, *operand]);
                *operand = !*operand;
            }
            operands.push(gate);
            self.solver.add_clause(operands);
        }
        gate
    }
}
