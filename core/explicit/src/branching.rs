//! Formulas of CTL.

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

impl<A> Ctl<A> {
    pub fn map<B>(&self, replace: &mut impl FnMut(&A) -> B) -> Ctl<B> {
        let mut inner = |inner: &Ctl<A>| Box::new(inner.map(replace));
        match self {
            Ctl::Atom(atom) => Ctl::Atom(replace(atom)),
            Ctl::Not(body) => Ctl::Not(inner(body)),
            Ctl::And(parts) => Ctl::And(parts.iter().map(|part| part.map(replace)).collect()),
            Ctl::Or(parts) => Ctl::Or(parts.iter().map(|part| part.map(replace)).collect()),
            Ctl::Next(body) => Ctl::Next(inner(body)),
            Ctl::Until(hold, goal) => Ctl::Until(inner(hold), inner(goal)),
            Ctl::Unless(hold, goal) => Ctl::Unless(inner(hold), inner(goal)),
        }
    }
}
