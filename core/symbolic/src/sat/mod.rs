//! Incremental SAT solving.

mod arena;
mod cdcl;
mod cone;
mod learn;
mod order;
mod propagate;
mod reduce;
#[cfg(test)]
mod tests;

pub use cdcl::Cdcl;
use ravel_base::{Meter, Stop};
use ravel_circuit::Lit;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Sat,
    Unsat,
    /// The ticks ran out. What was learnt is kept, so asking again makes progress.
    Paused,
}

/// A variable is a literal's `node()`. As in a graph, variable 0 exists from the start and is false, so `Lit::TRUE` and
/// `Lit::FALSE` may stand anywhere. Clauses and assumptions may repeat a literal or hold both signs of one.
pub trait Solver: Default + Send {
    /// The positive literal of the next variable: 1, 2, 3 and so on, except that `solve_with` may take some.
    fn new_var(&mut self) -> Lit;

    fn add_clause(&mut self, clause: &[Lit]);

    /// Takes the work that it does from `ticks`, down to zero. A tick is about one propagated literal.
    fn solve(&mut self, assumptions: &[Lit], ticks: &mut u64, meter: &Meter) -> Result<Outcome, Stop>;

    /// After `Sat`, and before any other change. Absent if the solver had no need to choose.
    fn value(&self, lit: Lit) -> Option<bool>;

    /// After `Unsat`, and before any other change: whether this assumption is in the core, a subset that is enough.
    fn in_core(&self, assumption: Lit) -> bool;

    /// About how much memory it holds. Cheap to ask.
    fn bytes(&self) -> usize;

    /// Like `solve`, with one more clause for this call alone.
    fn solve_with(
        &mut self,
        assumptions: &[Lit],
        clause: &[Lit],
        ticks: &mut u64,
        meter: &Meter,
    ) -> Result<Outcome, Stop> {
        // A solver that forgets nothing keeps the clause behind a guard that is never assumed again.
        let guard = self.new_var();
        self.add_clause(&[clause, &[!guard]].concat());
        self.solve(&[assumptions, &[guard]].concat(), ticks, meter)
    }

    /// Says that the variable of `gate` is a total function of older variables. Once told of a gate, a solver may leave
    /// alone each variable that no query depends on, so the caller then promises this: every clause either is part of
    /// such a definition, or was added with `add_fact`.
    fn define(&mut self, _gate: Lit, _operands: &[Lit]) {}

    /// Adds a clause that defines no gate. Every later query depends on its variables.
    fn add_fact(&mut self, clause: &[Lit]) {
        self.add_clause(clause);
    }
}
