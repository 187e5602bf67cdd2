//! What is known of all reachable markings before any search, and the simpler predicates that follow from it.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use ravel_petri_equation::{Equation, Solution, place_bounds};
use ravel_petri_net::{Net, Predicate, Sum};

/// The effort for the bounds of all places, and for one predicate.
const BOUNDS_EFFORT: u64 = 10_000_000;
const PREDICATE_EFFORT: u64 = 200_000;

/// How many times in one question the state equation is asked, and may fail to answer.
const CALLS: u32 = 400;
const FAILURES: u32 = 8;

pub struct Facts {
    pub bounds: Vec<Option<i64>>,
    equation: Option<Equation>,
    /// Whether the state equation lets a predicate, which is false at first, come true.
    possible: BTreeMap<Predicate, bool>,
    calls: u32,
    failures: u32,
}

impl Facts {
    pub fn new(net: &Net) -> Facts {
        let bounds = place_bounds(net, BOUNDS_EFFORT);
        Facts { bounds, equation: None, possible: BTreeMap::new(), calls: 0, failures: 0 }
    }

    /// Gives the next question its share of the effort.
    pub fn renew(&mut self) {
        (self.calls, self.failures) = (CALLS, FAILURES);
    }

    /// The largest value that the bounds allow.
    pub fn most(&self, sum: &Sum) -> Option<i64> {
        let mut positive = sum.0.iter().filter(|term| term.1 > 0);
        positive.try_fold(0i64, |most, &(place, by)| most.checked_add(self.bounds[place as usize]?.checked_mul(by)?))
    }

    /// The same truth in every reachable marking, by the bounds alone.
    pub fn within_bounds(&self, predicate: &Predicate) -> Predicate {
        predicate.map(&mut |sum, limit| match () {
            () if self.most(sum).is_some_and(|most| most <= limit) => Predicate::constant(true),
            () if self.most(&-sum.clone()).is_some_and(|most| -most > limit) => Predicate::constant(false),
            () => Predicate::AtMost(sum.clone(), limit),
        })
    }

    /// The same truth in every reachable marking, without the parts that the state equation shows never to change.
    pub fn simplify(&mut self, predicate: &Predicate, net: &Net) -> Predicate {
        self.descend(self.within_bounds(predicate), net)
    }

    fn descend(&mut self, predicate: Predicate, net: &Net) -> Predicate {
        let at_first = predicate.holds(&net.initial);
        if predicate.as_constant().is_some() || self.calls == 0 || self.failures == 0 {
            return predicate;
        } else if !self.is_possible(if at_first { !predicate.clone() } else { predicate.clone() }, net) {
            return Predicate::constant(at_first);
        }
        // The parts of a long list, such as of all bindings of a transition, would use up the effort for little.
        let mut each = |parts: Vec<Predicate>| match parts.len() {
            ..=8 => parts.into_iter().map(|part| self.descend(part, net)).collect(),
            _ => parts,
        };
        match predicate {
            Predicate::AtMost(..) => predicate,
            Predicate::And(parts) => Predicate::all(each(parts)),
            Predicate::Or(parts) => Predicate::any(each(parts)),
        }
    }

    fn is_possible(&mut self, predicate: Predicate, net: &Net) -> bool {
        *self.possible.entry(predicate).or_insert_with_key(|predicate| {
            let solution = self.equation.get_or_insert_with(|| Equation::new(net)).solve(predicate, PREDICATE_EFFORT);
            self.calls -= 1;
            self.failures -= u32::from(matches!(solution, Solution::GaveUp));
            !matches!(solution, Solution::Impossible(_))
        })
    }
}
