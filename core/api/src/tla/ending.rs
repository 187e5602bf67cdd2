//! What is decided once the search is over: `_POSSIBLE` and POSTCONDITION.

use alloc::format;
use alloc::vec::Vec;

use ravel_report::{Verdict, Violation, ViolationKind};
use ravel_tla_compile::Checker;
use ravel_tla_reference::counterexample;

use super::answer::Answer;
use super::confirm::Judge;
use super::emptiness;

impl Judge<'_> {
    /// The answer of a run that found nothing. `clean` says that no run before it did.
    pub fn completion(&mut self, checker: &Checker, clean: bool) -> Answer {
        let (counts, totals) = (checker.counts(), checker.totals());
        if self.request.simulation.is_some() && self.model.behavior.is_some() {
            return Answer {
                finished: true,
                ..Answer::unknown(format!(
                    "{} random walks found no violation, which does not show that there is none",
                    counts.walks
                ))
            };
        }
        let answer = match totals.witnessed.iter().position(|&count| count == 0) {
            Some(at) => Answer::violated(Violation {
                message: Some("it is listed under _POSSIBLE, but is true of no reachable state or step".into()),
                ..self.violation(ViolationKind::Postcondition, Some(&self.model.possible[at]))
            }),
            None => Answer::new(Verdict::Holds),
        };
        let diagnostics =
            if clean { emptiness::warnings(self.model, counts, &totals, self.sources) } else { Vec::new() };
        Answer { diagnostics, finished: true, ..answer }
    }

    /// An answer for the first postcondition that is not true. They are evaluated only if the run ended by itself.
    pub fn postconditions(&mut self, checker: &Checker, answers: &[Answer]) -> Option<Answer> {
        let model = self.model;
        answers
            .last()
            .filter(|last| !model.postconditions.is_empty() && (last.finished || last.verdict == Verdict::Violated))?;
        let mut context = checker.context();
        context.possible =
            model.possible.iter().map(|formula| formula.name.clone()).zip(checker.totals().witnessed).collect();
        context.counterexample = Some(match &answers[0].behavior {
            Some(behavior) => {
                let labels: Vec<_> = behavior.labels.iter().chain(&behavior.closing).cloned().collect();
                counterexample(&model.spec, self.sources, &behavior.states, &labels, behavior.loop_start)
            }
            None => counterexample(&model.spec, self.sources, &[], &[], None),
        });
        self.evaluator.context = context;
        self.evaluator.set_printing(true);
        model.postconditions.iter().find_map(|formula| match self.evaluator.holds(formula.expr, None, None) {
            Ok(true) => None,
            Ok(false) => Some(Answer::violated(self.violation(ViolationKind::Postcondition, Some(formula)))),
            Err(error) => Some(Answer { failed_in: Some(ViolationKind::Postcondition), ..self.failed(error) }),
        })
    }
}
