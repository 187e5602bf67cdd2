//! Why a temporal formula has its truth on a behaviour that ends in a loop.

use alloc::format;
use alloc::vec;
use alloc::vec::Vec;

use ravel_report::Reason;
use ravel_tla_reference::Part;
use ravel_tla_resolve::{Builtin, ExprId};

use super::causes::Detail;
use super::inquiry::{Inquiry, stretch};
use super::quote::brief;

impl Inquiry<'_, '_> {
    /// The states that come at or after this one, in the order in which they come.
    fn onward(&self, at: usize) -> Vec<usize> {
        (at..self.behavior.states.len()).chain(self.behavior.loop_start.unwrap_or(at)..at).collect()
    }

    /// The first of `candidates` from which on the part has this truth.
    fn first_with(&mut self, part: &Part, truth: bool, candidates: &[usize]) -> Option<usize> {
        let mut ascending = candidates.to_vec();
        ascending.sort_unstable();
        let holding = self.probe.holding(part, &ascending).ok()?;
        candidates.iter().copied().find(|at| holding.binary_search(at).is_ok() == truth)
    }

    pub fn over_time(&mut self, part: &Part, op: Builtin, args: &[ExprId], truth: bool) -> Vec<Reason> {
        let reason = self.reason(part, truth, "");
        let because = self.probe.position(part).and_then(|at| {
            let (first, onward) = (part.beside(args[0]), self.onward(at));
            match (op, truth) {
                (Builtin::LeadsTo, true) => None,
                (Builtin::LeadsTo, false) => self.unanswered(&first, &part.beside(args[1]), at),
                (Builtin::Always, false) | (Builtin::Eventually, true) => {
                    let witness = self.first_with(&first, truth, &onward)?;
                    Some(self.why(&self.leaving(&first, witness), truth, Detail::Every))
                }
                _ => Some(vec![self.lasting(&first, truth, at)]),
            }
        });
        vec![Reason { because: because.unwrap_or_default(), ..reason }]
    }

    /// For a false `cause ~> effect`.
    fn unanswered(&mut self, cause: &Part, effect: &Part, from: usize) -> Option<Vec<Reason>> {
        let (count, loop_start) = (self.behavior.states.len(), self.behavior.loop_start?);
        let causes = self.probe.holding(cause, &Vec::from_iter(from.min(loop_start)..count)).ok()?;
        let effects = self.probe.holding(effect, &Vec::from_iter(loop_start.min(*causes.first()?)..count)).ok()?;
        let at = *causes.iter().find(|&&at| effects.last().is_none_or(|&last| last < at.min(loop_start)))?;
        let mut reasons = self.why(&self.leaving(cause, at), true, Detail::First);
        reasons.push(self.lasting(effect, false, at));
        Some(reasons)
    }

    /// That a part has this truth in a state and in all that follow. The reasons are those of one state of the loop.
    fn lasting(&mut self, part: &Part, truth: bool, from: usize) -> Reason {
        let (last, loop_start) = (self.behavior.states.len() - 1, self.behavior.loop_start.unwrap_or(from));
        let sample = self.leaving(part, last);
        let (mut reason, states) = (self.reason(&sample, truth, ""), Some(stretch(from.min(loop_start), last)));
        reason.text = format!("`{}` stays {truth} for ever", brief(&self.text(part)));
        reason.because = self.why(&sample, truth, Detail::Every);
        let is_bare = reason.because.iter().all(|it| it.values.is_empty() && it.because.is_empty());
        // A comparison would only be said twice.
        if let ([only], true) = (&mut reason.because[..], from.min(loop_start) == last || is_bare)
            && only.claim == reason.claim
            && only.text.ends_with(if truth { "is true" } else { "is false" })
        {
            reason = Reason { text: reason.text, ..core::mem::take(only) };
        }
        // A name that stands for a state function has other values in the other states.
        if let Some(claim) = &mut reason.claim
            && (claim.bindings.is_empty()
                || (from.min(loop_start)..last).all(|at| self.bindings(&self.leaving(part, at)) == claim.bindings))
        {
            claim.states = states;
        }
        Reason { states, ..reason }
    }

    pub fn of_fairness(&mut self, part: &Part, op: Builtin, args: &[ExprId], truth: bool) -> Reason {
        let action = brief(&self.text(&part.beside(args[0])));
        let when = if op == Builtin::WeakFairness { "all along" } else { "again and again" };
        let more = match truth {
            true => format!(": the loop takes `{action}`, or that is not possible {when}"),
            false => format!(": `{action}` is possible {when}, and the loop never takes it"),
        };
        Reason { states: None, ..self.reason(part, truth, &more) }
    }
}
