//! Formulas as they were written, over the places and transitions of the unfolded net.

use alloc::boxed::Box;
use alloc::string::String;
use alloc::vec::Vec;

use crate::{Net, Predicate, Sum};

/// A formula of CTL or of LTL.
///
/// A path of CTL ends at a deadlock, and one of LTL repeats the dead marking. That matters only to `Next`, so a formula
/// that is of both logics needs [`Query`] to say which is meant.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Formula {
    Const(bool),
    AtMost(Sum, i64),
    /// Any of these transitions is enabled.
    Fireable(Vec<u32>),
    Not(Box<Formula>),
    And(Vec<Formula>),
    Or(Vec<Formula>),
    Next(Box<Formula>),
    Finally(Box<Formula>),
    Globally(Box<Formula>),
    /// The second must come true.
    Until(Box<Formula>, Box<Formula>),
    All(Box<Formula>),
    Exists(Box<Formula>),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Query {
    /// Whether a formula of CTL is true of the initial marking. Reachability is a case of it.
    Branching(Formula),
    /// Whether every run satisfies a formula of LTL, which has no `All` or `Exists`.
    Linear(Formula),
    /// The largest value of a sum in any reachable marking. Its factors are positive.
    Bound(Sum),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Property {
    pub id: String,
    pub query: Query,
}

impl Formula {
    /// The formula as a predicate, unless it is temporal.
    pub fn predicate(&self, net: &Net) -> Option<Predicate> {
        let each = |parts: &[Formula]| parts.iter().map(|part| part.predicate(net)).collect::<Option<Vec<_>>>();
        Some(match self {
            Formula::Const(truth) => Predicate::constant(*truth),
            Formula::AtMost(sum, most) => Predicate::at_most(sum.clone(), *most),
            Formula::Fireable(any) => {
                Predicate::any(any.iter().map(|&at| Predicate::enabled(&net.transitions[at as usize])))
            }
            Formula::Not(inner) => !inner.predicate(net)?,
            Formula::And(parts) => Predicate::all(each(parts)?),
            Formula::Or(parts) => Predicate::any(each(parts)?),
            _ => return None,
        })
    }
}
