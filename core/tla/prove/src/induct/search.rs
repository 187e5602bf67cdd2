//! Puts the questions to one incremental solver, and makes its answers small.

use alloc::sync::Arc;
use alloc::vec;
use alloc::vec::Vec;
use core::cmp::Reverse;

use ravel_base::{Lease, Meter, Stop};
use ravel_circuit::{Aig, Lit, Node};
use ravel_symbolic::Formula;
use ravel_symbolic::sat::{Cdcl, Outcome, Solver};
use ravel_tla_encode::Test;

use super::questions::{Circuit, Purpose, Question, Scene};

/// The ticks between two looks at the clock.
const TURN: u64 = 200_000;

/// The most ticks for making one answer small.
const SHRINKING: u64 = 5_000_000;

pub enum Reply {
    Pending,
    None,
    /// The value of each node.
    Found(Vec<bool>),
}

pub struct Search {
    formula: Formula<Cdcl>,
    leaves: Vec<Lit>,
    /// The place of each bit of a state with the value that it should have, the weightiest first.
    wishes: Vec<(usize, bool)>,
    lease: Option<Lease>,
}

impl Search {
    pub fn new(circuit: &Circuit, aig: Aig) -> Search {
        let leaves = (0..aig.nodes().len()).filter(|&node| matches!(aig.nodes()[node], Node::Leaf));
        let (leaves, mut formula) = (leaves.map(Lit::of).collect(), Formula::default());
        formula.aig = aig;
        let mut wishes: Vec<_> = (0..circuit.free.bits.len()).map(|at| (at, false)).collect();
        wishes.sort_by_key(|&(at, _)| match circuit.free.bits[at].1.test {
            Test::Has(_) | Test::Defines(_) => (0, Reverse(0)),
            Test::Bit { bit, .. } => (1, Reverse(bit)),
            _ => (2, Reverse(0)),
        });
        Search { formula, leaves, wishes, lease: None }
    }

    /// From now on, answers stay near the initial state that the nodes have here.
    pub fn settle_on(&mut self, circuit: &Circuit, values: &[bool]) {
        self.wishes.iter_mut().for_each(|(at, wish)| *wish = circuit.start.bits[*at].value(values));
    }

    /// Works for one turn. After [`Reply::Pending`], the same question goes on where it was.
    pub fn ask(&mut self, circuit: &Circuit, question: &Question, meter: &Arc<Meter>) -> Result<Reply, Stop> {
        if question.lits.contains(&Lit::FALSE) {
            return Ok(Reply::None);
        }
        let assumed = self.load(question.lits.iter().copied());
        self.lease = None;
        self.lease = Some(meter.lease(self.formula.bytes())?);
        Ok(match self.formula.solver.solve(&assumed, &mut { TURN }, meter)? {
            Outcome::Paused => Reply::Pending,
            Outcome::Unsat => Reply::None,
            Outcome::Sat => {
                let mut chosen = self.chosen();
                if matches!(question.purpose, Purpose::Origin | Purpose::Refute(_)) {
                    self.shrink(self.wishes(circuit, question.scene), assumed, &mut chosen, meter)?;
                }
                Reply::Found(self.evaluate(&chosen))
            }
        })
    }

    fn load(&mut self, lits: impl IntoIterator<Item = Lit>) -> Vec<Lit> {
        lits.into_iter().map(|lit| self.formula.load(lit, &mut 0)).collect()
    }

    /// The leaves in the solver's last model.
    fn chosen(&self) -> Vec<bool> {
        self.leaves.iter().map(|&leaf| self.formula.chosen(leaf)).collect()
    }

    fn evaluate(&self, chosen: &[bool]) -> Vec<bool> {
        let mut values = vec![false; self.formula.aig.nodes().len()];
        self.leaves.iter().zip(chosen).for_each(|(leaf, &value)| values[leaf.node()] = value);
        self.formula.aig.evaluate(|leaf| leaf.value(&values))
    }

    /// Those for the state before a step come before those for the state after it.
    fn wishes(&self, circuit: &Circuit, scene: Scene) -> Vec<Lit> {
        let before = self.wishes.iter().map(|&(at, wish)| circuit.free.bits[at].0.negated_if(!wish));
        let mut lits: Vec<_> = before.filter(|_| scene != Scene::Start).collect();
        if let Some(arrival) = circuit.arrival(scene) {
            lits.extend(self.wishes.iter().map(|&(at, wish)| arrival.bits[at].negated_if(!wish)));
        }
        lits.retain(|lit| lit.node() != 0);
        lits
    }

    /// Grants each wish in turn that is compatible with those granted before.
    fn shrink(
        &mut self,
        wishes: Vec<Lit>,
        mut assumed: Vec<Lit>,
        chosen: &mut Vec<bool>,
        meter: &Meter,
    ) -> Result<(), Stop> {
        let values = self.evaluate(chosen);
        let mut is_granted: Vec<_> = wishes.iter().map(|wish| wish.value(&values)).collect();
        let (wishes, mut left) = (self.load(wishes), SHRINKING);
        for (at, &wish) in wishes.iter().enumerate() {
            assumed.push(wish);
            if is_granted[at] {
                continue;
            } else if left == 0 {
                break;
            }
            let mut ticks = TURN;
            let outcome = self.formula.solver.solve(&assumed, &mut ticks, meter)?;
            left = left.saturating_sub(TURN - ticks);
            if outcome == Outcome::Sat {
                *chosen = self.chosen();
                is_granted = wishes.iter().map(|&wish| self.formula.solver.value(wish) == Some(true)).collect();
            } else {
                assumed.pop();
            }
        }
        Ok(())
    }
}
