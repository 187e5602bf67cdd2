//! Properties of one marking.

use alloc::vec::Vec;
use core::ops::{Neg, Not};

use crate::{Net, Transition};

/// Places in ascending order, each with a factor that is not zero.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Sum(pub Vec<(u32, i64)>);

impl Sum {
    pub fn new(terms: impl IntoIterator<Item = (u32, i64)>) -> Sum {
        let mut terms: Vec<_> = terms.into_iter().collect();
        terms.sort_unstable();
        terms.dedup_by(|later, kept| {
            let same = later.0 == kept.0;
            kept.1 += if same { later.1 } else { 0 };
            same
        });
        terms.retain(|term| term.1 != 0);
        Sum(terms)
    }

    /// The tokens in all of these places.
    pub fn of(places: impl IntoIterator<Item = u32>) -> Sum {
        Sum::new(places.into_iter().map(|place| (place, 1)))
    }

    #[inline]
    pub fn value(&self, marking: &[i64]) -> i64 {
        self.0.iter().map(|&(place, factor)| factor * marking[place as usize]).sum()
    }
}

impl Neg for Sum {
    type Output = Sum;

    fn neg(mut self) -> Sum {
        self.0.iter_mut().for_each(|term| term.1 = -term.1);
        self
    }
}

/// In negation normal form. The functions that make one keep junctions flat, sorted and free of constants.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Predicate {
    AtMost(Sum, i64),
    And(Vec<Predicate>),
    Or(Vec<Predicate>),
}

impl Predicate {
    pub fn constant(truth: bool) -> Predicate {
        if truth { Predicate::And(Vec::new()) } else { Predicate::Or(Vec::new()) }
    }

    pub fn as_constant(&self) -> Option<bool> {
        match self {
            Predicate::And(parts) if parts.is_empty() => Some(true),
            Predicate::Or(parts) if parts.is_empty() => Some(false),
            _ => None,
        }
    }

    /// It is a constant if the signs alone decide it.
    pub fn at_most(sum: Sum, most: i64) -> Predicate {
        if most >= 0 && sum.0.iter().all(|term| term.1 < 0) {
            Predicate::constant(true)
        } else if most < 0 && sum.0.iter().all(|term| term.1 > 0) {
            Predicate::constant(false)
        } else {
            Predicate::AtMost(sum, most)
        }
    }

    pub fn at_least(sum: Sum, least: i64) -> Predicate {
        Predicate::at_most(-sum, -least)
    }

    pub fn enabled(transition: &Transition) -> Predicate {
        Predicate::all(transition.takes.iter().map(|&(place, weight)| Predicate::at_least(Sum::of([place]), weight)))
    }

    pub fn dead(net: &Net) -> Predicate {
        !Predicate::any(net.transitions.iter().map(Predicate::enabled))
    }

    pub fn all(parts: impl IntoIterator<Item = Predicate>) -> Predicate {
        Predicate::join(true, parts)
    }

    pub fn any(parts: impl IntoIterator<Item = Predicate>) -> Predicate {
        Predicate::join(false, parts)
    }

    /// The conjunction if `all`, and else the disjunction.
    pub fn join(all: bool, parts: impl IntoIterator<Item = Predicate>) -> Predicate {
        let mut flat = Vec::new();
        for part in parts {
            match (part, all) {
                (Predicate::And(inner), true) | (Predicate::Or(inner), false) => flat.extend(inner),
                (part, _) if part.as_constant().is_some() => return part,
                (part, _) => flat.push(part),
            }
        }
        flat.sort_unstable();
        flat.dedup();
        match flat.len() {
            1 => flat.remove(0),
            _ if all => Predicate::And(flat),
            _ => Predicate::Or(flat),
        }
    }

    pub fn holds(&self, marking: &[i64]) -> bool {
        match self {
            Predicate::AtMost(sum, most) => sum.value(marking) <= *most,
            Predicate::And(parts) => parts.iter().all(|part| part.holds(marking)),
            Predicate::Or(parts) => parts.iter().any(|part| part.holds(marking)),
        }
    }

    pub fn each_comparison<'a>(&'a self, visit: &mut impl FnMut(&'a Sum, i64)) {
        match self {
            Predicate::AtMost(sum, most) => visit(sum, *most),
            Predicate::And(parts) | Predicate::Or(parts) => parts.iter().for_each(|part| part.each_comparison(visit)),
        }
    }

    /// The same junctions over other comparisons.
    #[must_use]
    pub fn map(&self, replace: &mut impl FnMut(&Sum, i64) -> Predicate) -> Predicate {
        match self {
            Predicate::AtMost(sum, most) => replace(sum, *most),
            Predicate::And(parts) => Predicate::all(parts.iter().map(|part| part.map(replace))),
            Predicate::Or(parts) => Predicate::any(parts.iter().map(|part| part.map(replace))),
        }
    }
}

impl Not for Predicate {
    type Output = Predicate;

    fn not(self) -> Predicate {
        match self {
            Predicate::AtMost(sum, most) => Predicate::at_least(sum, most + 1),
            Predicate::And(parts) => Predicate::any(parts.into_iter().map(Not::not)),
            Predicate::Or(parts) => Predicate::all(parts.into_iter().map(Not::not)),
        }
    }
}
