//! Conditions on the set of edges in a cycle: conjunctions and disjunctions of `[]<>p` and `<>[]p`.
//!
//! Each of these leaves has a mark. An edge bears the mark of `[]<>p` if it satisfies `p`, and that of `<>[]p` if it
//! does not, so a cycle must have the first kind and avoid the second.

use alloc::sync::Arc;
use alloc::vec;
use alloc::vec::Vec;

use ravel_base::{Meter, Stop};

use super::Graph;
use super::rows;
use super::terms::{FALSE, Id, Mode, TRUE, Term, Terms};
use crate::list::List;

/// A search among some nodes, without the edges that bear a banned mark.
pub(super) struct Attempt {
    pub condition: Id,
    pub banned: Vec<u64>,
}

pub(super) struct Marks {
    /// The leaf of each mark. The first is `TRUE`, which every edge bears.
    leaves: Vec<Id>,
    pub width: usize,
    table: List<u64>,
}

impl Marks {
    pub fn new(graph: &Graph, terms: &Terms, condition: Id, meter: &Arc<Meter>) -> Result<Self, Stop> {
        let mut leaves = vec![TRUE];
        leaves.extend(terms.find(condition, |id| matches!(terms.get(id), Term::Limit(..))));
        let test = |&leaf: &Id| match *terms.get(leaf) {
            Term::Limit(mode, body) => (body, mode == Mode::Any),
            _ => (TRUE, true),
        };
        let table = graph.tabulate(terms, &leaves.iter().map(test).collect::<Vec<_>>(), meter)?;
        Ok(Self { width: rows::width(leaves.len()), leaves, table })
    }

    /// The marks of the edges with this label.
    #[inline]
    pub fn of(&self, label: u32) -> &[u64] {
        &self.table[label as usize * self.width..][..self.width]
    }

    pub fn none(&self) -> Vec<u64> {
        vec![0; self.width]
    }

    fn mark(&self, leaf: Id) -> usize {
        self.leaves.partition_point(|&other| other < leaf)
    }

    /// Whether a cycle with exactly these marks meets the condition.
    pub fn satisfy(&self, terms: &Terms, condition: Id, present: &[u64]) -> bool {
        match terms.get(condition) {
            Term::Junction(Mode::All, parts) => parts.iter().all(|&part| self.satisfy(terms, part, present)),
            Term::Junction(Mode::Any, parts) => parts.iter().any(|&part| self.satisfy(terms, part, present)),
            Term::Limit(mode, _) => rows::has(present, self.mark(condition)) == (*mode == Mode::Any),
            Term::Literal(..) | Term::Modal(..) => unreachable!("a condition is made of limits"),
        }
    }

    /// Marks that no cycle has if it meets the condition.
    pub fn fatal(&self, terms: &Terms, condition: Id) -> Vec<u64> {
        let mut fatal = self.none();
        match terms.get(condition) {
            Term::Limit(Mode::All, _) => rows::set(&mut fatal, self.mark(condition)),
            Term::Junction(mode, parts) => {
                for (at, &part) in parts.iter().enumerate() {
                    for (word, other) in fatal.iter_mut().zip(self.fatal(terms, part)) {
                        *word = if at == 0 || *mode == Mode::All { *word | other } else { *word & other };
                    }
                }
            }
            _ => {}
        }
        fatal
    }

    /// Where to look next in a component whose marks are `present` and fail the condition. Each attempt bans a mark
    /// that is present, or has a smaller condition. For weak and strong fairness there is at most one.
    pub fn refine(&self, terms: &mut Terms, condition: Id, present: &[u64]) -> Vec<Attempt> {
        let condition = terms.rewrite(condition, &|terms, id| match terms.get(id) {
            Term::Limit(mode, _) if !rows::has(present, self.mark(id)) => Some(mode.unit()),
            _ => None,
        });
        if condition == FALSE {
            return Vec::new();
        }
        let mut cases = vec![condition];
        if self.fatal(terms, condition) == self.none() {
            let mut others = terms.parts(Mode::All, condition);
            let failing = others.iter().position(|&part| !self.satisfy(terms, part, present));
            cases = terms.parts(Mode::Any, others.swap_remove(failing.expect("the condition fails")));
            for case in &mut cases {
                *case = terms.join(Mode::All, others.iter().copied().chain([*case]));
            }
        }
        let attempt = |condition| {
            let banned = self.fatal(terms, condition).iter().zip(present).map(|(fatal, here)| fatal | !here).collect();
            Attempt { condition, banned }
        };
        cases.into_iter().map(attempt).collect()
    }

    /// Adds to `wanted` the marks that bring a cycle with the marks `seen` nearer to the condition, in a component
    /// whose marks are `present`. There is one, if the component meets the condition and the cycle does not.
    pub fn missing(&self, terms: &Terms, condition: Id, seen: &[u64], present: &[u64], wanted: &mut [u64]) {
        if self.satisfy(terms, condition, seen) || !self.satisfy(terms, condition, present) {
            return;
        }
        match terms.get(condition) {
            Term::Junction(_, parts) => parts.iter().for_each(|&part| self.missing(terms, part, seen, present, wanted)),
            _ => rows::set(wanted, self.mark(condition)),
        }
    }
}
