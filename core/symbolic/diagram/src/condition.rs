//! Linear constraints and their junctions, each stored once and arranged by level.

use alloc::vec::Vec;

use crate::levels::{Levels, Numbered};

/// A property of one vector. It belongs to the forest that made it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Condition(pub(crate) u32);

pub(crate) const FALSE: u32 = 0;
pub(crate) const TRUE: u32 = 1;
/// The sum of nothing. Sums are numbered in pairs, so that the last bit negates one.
pub(crate) const ZERO: u32 = 0;

/// A sum from one level down.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Sum {
    pub level: u32,
    factors: Vec<(u32, i64)>,
    pub rest: u32,
}

impl Sum {
    /// What its own level adds.
    pub fn part(&self, value: u32, levels: &Levels) -> i64 {
        let amounts = levels.amounts(self.level, value);
        self.factors.iter().map(|&(slot, factor)| factor * amounts[slot as usize]).sum()
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Form {
    Constant(bool),
    AtMost(u32, i32),
    /// The parts, in the order in which to apply them.
    Both(u32, u32),
    Either(u32, u32),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Test {
    pub form: Form,
    /// The highest level that it reads, and the lowest.
    pub top: u32,
    bottom: u32,
}

pub(crate) struct Conditions {
    pub sums: Numbered<Sum>,
    pub tests: Numbered<Test>,
}

impl Conditions {
    pub fn new() -> Conditions {
        let (mut sums, mut tests) = (Numbered::new(), Numbered::new());
        for truth in [false, true] {
            sums.number(Sum { level: 0, factors: Vec::new(), rest: u32::from(truth) });
            tests.number(Test { form: Form::Constant(truth), top: 0, bottom: 0 });
        }
        Conditions { sums, tests }
    }

    pub fn bytes(&self) -> usize {
        self.sums.len() * 192 + self.tests.len() * 80
    }

    pub fn sum(&mut self, terms: &[(u32, i64)], levels: &Levels) -> u32 {
        let terms = terms.iter().copied().filter(|term| term.1 != 0);
        levels.split(terms).into_iter().fold(ZERO, |rest, (level, factors)| {
            let negated = factors.iter().map(|&(slot, factor)| (slot, -factor)).collect();
            let sum = self.sums.number(Sum { level, factors, rest });
            self.sums.number(Sum { level, factors: negated, rest: if rest == ZERO { ZERO } else { rest ^ 1 } });
            sum
        })
    }

    pub fn at_most(&mut self, terms: &[(u32, i64)], most: i64, levels: &Levels) -> u32 {
        let sum = self.sum(terms, levels);
        if sum == ZERO {
            return u32::from(most >= 0);
        }
        let bottom = terms.iter().map(|term| levels.homes[term.0 as usize].0).min().unwrap_or(0);
        self.tests.number(Test { form: Form::AtMost(sum, clamped(most)), top: self.sums[sum].level, bottom })
    }

    /// A chain whose tail reads only lower levels, so that each part is applied no higher than it must be.
    pub fn join(&mut self, all: bool, mut parts: Vec<u32>) -> u32 {
        let (neutral, decisive) = if all { (TRUE, FALSE) } else { (FALSE, TRUE) };
        if parts.contains(&decisive) {
            return decisive;
        }
        parts.retain(|&part| part != neutral);
        parts.sort_unstable_by_key(|&part| (self.tests[part].top, self.tests[part].bottom, part));
        let chain = parts.into_iter().reduce(|rest, part| {
            let Test { top, bottom, .. } = self.tests[part];
            // A test of one level only drops edges, so it leaves less for the rest and makes no new nodes below.
            let (first, second) = if top == bottom { (part, rest) } else { (rest, part) };
            let form = if all { Form::Both(first, second) } else { Form::Either(first, second) };
            self.tests.number(Test { form, top, bottom: bottom.min(self.tests[rest].bottom) })
        });
        chain.unwrap_or(neutral)
    }
}

/// The values of a sum lie strictly between the ends of the range, so this changes no comparison.
pub(crate) fn clamped(bound: i64) -> i32 {
    bound.clamp(i64::from(i32::MIN), i64::from(i32::MAX)) as i32
}
