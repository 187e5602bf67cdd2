//! Formulas of CTL, and a depth-first search that looks only at the states that it needs to decide one.

use alloc::boxed::Box;
use alloc::vec::Vec;

/// A property of a state. A path is endless, or ends in a state without successors.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Ctl<A> {
    Atom(A),
    Not(Box<Ctl<A>>),
    And(Vec<Ctl<A>>),
    Or(Vec<Ctl<A>>),
    /// Some successor satisfies it.
    Next(Box<Ctl<A>>),
    /// On some path the first holds until the second does.
    Until(Box<Ctl<A>>, Box<Ctl<A>>),
    /// On some path the first holds until the second does, or throughout.
    Unless(Box<Ctl<A>>, Box<Ctl<A>>),
}
