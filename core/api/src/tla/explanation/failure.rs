//! How an evaluation came to fail: through which definitions, for which bound values, and on which operands.

use alloc::format;
use alloc::vec;
use alloc::vec::Vec;
use core::ops::ControlFlow::Continue;

use ravel_base::Sources;
use ravel_report::places::{diagnostic, location};
use ravel_report::{Explanation, ExplanationOutcome, Note, Reason, Violation, ViolationKind};
use ravel_tla_reference::{Error, ErrorKind, Failure, Part, Passage};

use super::causes::Detail;
use super::inquiry::Inquiry;
use super::quote::brief;
use crate::tla::confirm::Judge;
use crate::tla::trace::Behavior;

/// Of a longer chain of calls and bindings, the innermost are told.
const MOST_PASSAGES: usize = 12;

pub fn unknown(sources: &Sources, error: Error) -> Explanation {
    let summary = format!("the trace cannot be followed: {}", error.diagnostic.message);
    let mut explanation = Explanation::new(ExplanationOutcome::Unknown, summary);
    if !matches!(error.kind, ErrorKind::Stopped(_)) {
        explanation.diagnostics.push(diagnostic(sources, *error.diagnostic));
    }
    explanation
}

impl Judge<'_> {
    /// If a way from the end of the trace leaves a variable without a value. No single part of it is at fault.
    pub(super) fn incomplete(&mut self, behavior: &Behavior) -> Option<Explanation> {
        let last = behavior.states.last().map(|state| &state[..]);
        let error = self.evaluator.states_after(last, &mut |_| Continue(())).err()?;
        let error =
            diagnostic(self.sources, *Some(error).filter(|it| it.diagnostic.code == "incomplete-state")?.diagnostic);
        let branch =
            |it: &Note| Reason { text: it.message.clone(), location: Some(it.location.clone()), ..Reason::default() };
        let because = error.notes.iter().map(branch).collect();
        let cause =
            Reason { text: error.message.clone(), location: error.location.clone(), because, ..Reason::default() };
        let summary = match behavior.states.len() {
            0 => "an initial state is incomplete".into(),
            count => format!("a step from state {count} is incomplete"),
        };
        Some(Explanation {
            causes: vec![cause],
            diagnostics: vec![error],
            ..Explanation::new(ExplanationOutcome::Failed, summary)
        })
    }
}

impl Inquiry<'_, '_> {
    /// `place` ends a sentence, as in `in state 3`.
    pub fn failed(&mut self, failure: Failure, place: &str) -> Explanation {
        let innermost = failure.part();
        let error = self.probe.error(failure);
        let at = error.diagnostic.span.map(|span| location(self.sources, span));
        let mut explanation = match &error.kind {
            ErrorKind::Stopped(_) | ErrorKind::Limit => return unknown(self.sources, error),
            ErrorKind::Evaluation => {
                Explanation::new(ExplanationOutcome::Failed, format!("an evaluation fails {place}"))
            }
            ErrorKind::Assertion(message) => {
                let (kind, summary) = (ViolationKind::Assertion, format!("an assertion fails {place}: {message}"));
                let (message, location) = (Some(message.clone()), at.clone());
                let violation = Violation { kind, name: None, message, location, hint: None, notes: Vec::new() };
                Explanation { violation: Some(violation), ..Explanation::new(ExplanationOutcome::Violated, summary) }
            }
        };
        let site = self.site(&innermost, &error);
        let mut cause = Reason { location: at, ..self.remark(&site, error.diagnostic.message.clone()) };
        let condition = self.operands(&site).and_then(<[_]>::first).map(|&it| site.beside(it));
        match condition.filter(|it| explanation.violation.is_some() && self.truth(it) == Some(false)) {
            Some(condition) => cause.because = self.why(&condition, false, Detail::Every),
            None => cause.values = self.values(&site),
        }
        cause.states = None;
        explanation.causes = self.around(&innermost, cause);
        explanation.diagnostics.push(diagnostic(self.sources, *error.diagnostic));
        explanation
    }

    /// The nearest part in the user's own text, in the state in which it failed.
    fn site(&mut self, innermost: &Part, error: &Error) -> Part {
        let callers =
            innermost.passages().filter_map(|it| if let Passage::Call(_, site) = it { Some(site) } else { None });
        let mut outward = [innermost.clone()].into_iter().chain(callers);
        let site = outward.find(|it| self.location(it).is_some()).unwrap_or_else(|| innermost.clone());
        // A failure does not say whether it arose under a prime.
        let mut repeats = |part: &Part| {
            let failure = self.probe.value(part).err();
            failure.is_some_and(|it| self.probe.error(it).diagnostic.message == error.diagnostic.message)
        };
        if !repeats(&site) && repeats(&site.primed()) { site.primed() } else { site }
    }

    /// Puts the cause inside the calls and the bindings that led to it.
    fn around(&mut self, innermost: &Part, mut cause: Reason) -> Vec<Reason> {
        let mut count = 0;
        for passage in innermost.passages() {
            let reason = match passage {
                Passage::Call(_, site) if self.callee(&site).is_some() => {
                    let text = format!("in `{}`", brief(&self.label(&site, false)));
                    Reason { text, location: self.location(&site), ..Reason::default() }
                }
                Passage::Bound(locals) if locals.iter().any(|it| !self.sources[self.spec[it.0].span.file].built_in) => {
                    let text = format!("for {}", self.assignment(locals.iter().map(|(local, value)| (*local, value))));
                    Reason { text, ..Reason::default() }
                }
                _ => continue,
            };
            count += 1;
            if count > MOST_PASSAGES {
                self.cut = true;
                break;
            }
            cause = Reason { because: vec![cause], ..reason };
        }
        vec![cause]
    }
}
