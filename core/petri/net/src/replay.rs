//! Checks a run by firing it. It trusts nothing in the run, and shares nothing with the engines that find runs.

use alloc::vec;
use alloc::vec::Vec;

use crate::{Formula, Net, Query, Run, limits};

impl Net {
    /// The marking after these firings, unless one is unknown, is not enabled or passes [`limits::TOKENS`].
    pub fn replay(&self, firings: &[u32]) -> Option<Vec<i64>> {
        self.visit(firings, |_| {})
    }

    /// Whether the replay ends at a firing that is enabled, but passes [`limits::TOKENS`].
    pub fn overflows(&self, firings: &[u32]) -> bool {
        let (mut visited, mut next_is_enabled) = (0, false);
        self.visit(firings, |marking| {
            let next = firings.get(visited).and_then(|&firing| self.transitions.get(firing as usize));
            (visited, next_is_enabled) = (visited + 1, next.is_some_and(|next| next.is_enabled(marking)));
        });
        next_is_enabled
    }

    /// Shows each marking of the run to `visit`, the first and the last included.
    fn visit(&self, firings: &[u32], mut visit: impl FnMut(&[i64])) -> Option<Vec<i64>> {
        let mut marking = self.initial.clone();
        visit(&marking);
        for &firing in firings {
            let transition = self.transitions.get(firing as usize).filter(|it| it.is_enabled(&marking))?;
            transition.fire(&mut marking);
            if transition.gives.iter().any(|&(place, _)| marking[place as usize] > limits::TOKENS) {
                return None;
            }
            visit(&marking);
        }
        Some(marking)
    }
}

/// Whether the run shows that the query has this truth.
pub fn confirm(net: &Net, query: &Query, truth: bool, run: &Run) -> bool {
    let Some(last) = net.replay(&run.firings) else { return false };
    match query {
        Query::Branching(_) => query
            .sought()
            .is_some_and(|(inner, wanted, then)| then == truth && holds(net, inner, &last) == Some(wanted)),
        Query::Linear(formula) => {
            let after_last = match run.loop_start {
                None => None,
                Some(start) if start == run.firings.len() && net.is_dead(&last) => Some(start),
                // The last marking is the loop's first again, so it has that one's successor.
                Some(start) if start < run.firings.len() && net.replay(&run.firings[..start]) == Some(last) => {
                    Some(start + 1)
                }
                Some(_) => return false,
            };
            !truth
                && formula.is_linear()
                && Path { net, firings: &run.firings, after_last }.truths(formula)[0] == Truth::No
        }
        Query::Bound(_) => false,
    }
}

/// `None` if the formula is temporal.
fn holds(net: &Net, formula: &Formula, marking: &[i64]) -> Option<bool> {
    match formula {
        Formula::Const(truth) => Some(*truth),
        Formula::AtMost(sum, most) => Some(sum.value(marking) <= *most),
        Formula::Fireable(any) => Some(any.iter().any(|&at| net.transitions[at as usize].is_enabled(marking))),
        Formula::Not(inner) => Some(!holds(net, inner, marking)?),
        Formula::And(parts) => parts.iter().try_fold(true, |all, part| Some(all & holds(net, part, marking)?)),
        Formula::Or(parts) => parts.iter().try_fold(false, |any, part| Some(any | holds(net, part, marking)?)),
        _ => None,
    }
}

/// In this order, conjunction is the least and disjunction the greatest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Truth {
    No,
    /// It depends on how a finite run goes on.
    Open,
    Yes,
}

/// A run that has been replayed. Its positions are its markings.
struct Path<'a> {
    net: &'a Net,
    firings: &'a [u32],
    /// The position that follows the last, if that is known.
    after_last: Option<usize>,
}

impl Path<'_> {
    /// The truth of a formula at each position.
    fn truths(&self, formula: &Formula) -> Vec<Truth> {
        let always = |truth| vec![truth; self.firings.len() + 1];
        let join = |parts: &[Formula], unit, join: fn(Truth, Truth) -> Truth| {
            parts.iter().fold(always(unit), |sum, part| {
                sum.into_iter().zip(self.truths(part)).map(|(a, b)| join(a, b)).collect()
            })
        };
        match formula {
            Formula::Const(_) | Formula::AtMost(..) | Formula::Fireable(_) => {
                let mut truths = Vec::new();
                let truth = |marking: &[i64]| {
                    if holds(self.net, formula, marking) == Some(true) { Truth::Yes } else { Truth::No }
                };
                self.net.visit(self.firings, |marking| truths.push(truth(marking)));
                truths
            }
            Formula::Not(inner) => negated(self.truths(inner)),
            Formula::And(parts) => join(parts, Truth::Yes, Truth::min),
            Formula::Or(parts) => join(parts, Truth::No, Truth::max),
            Formula::Next(inner) => {
                let inner = self.truths(inner);
                (0..inner.len()).map(|at| self.next(&inner, at)).collect()
            }
            Formula::Finally(inner) => self.until(&always(Truth::Yes), &self.truths(inner)),
            Formula::Globally(inner) => negated(self.until(&always(Truth::Yes), &negated(self.truths(inner)))),
            Formula::Until(before, reach) => self.until(&self.truths(before), &self.truths(reach)),
            Formula::All(_) | Formula::Exists(_) => always(Truth::Open),
        }
    }

    fn next(&self, truths: &[Truth], at: usize) -> Truth {
        truths.get(at + 1).or(self.after_last.map(|after| &truths[after])).copied().unwrap_or(Truth::Open)
    }

    /// The least fixpoint of `reach or (before and next)`.
    fn until(&self, before: &[Truth], reach: &[Truth]) -> Vec<Truth> {
        let mut truths = vec![Truth::No; reach.len()];
        loop {
            let earlier = truths.clone();
            for at in (0..truths.len()).rev() {
                truths[at] = reach[at].max(before[at].min(self.next(&truths, at)));
            }
            if truths == earlier {
                return truths;
            }
        }
    }
}

fn negated(truths: Vec<Truth>) -> Vec<Truth> {
    truths.into_iter().map(|truth| [Truth::Yes, Truth::Open, Truth::No][truth as usize]).collect()
}
