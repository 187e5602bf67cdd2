//! Putting a finished check into a report.

use alloc::collections::BTreeSet;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use ravel_base::{Diagnostic, Phase, Severity};
use ravel_report::places::{self, location};
use ravel_report::{ActionCoverage, Coverage, ExpressionCoverage, Finding, Report, Scope, VERSION, Verdict};
use ravel_tla_compile::Checker;
use ravel_tla_resolve::Model;

use super::Check;
use super::answer::Answer;

pub fn checked(model: &Model) -> Vec<String> {
    let (mut names, mut seen) = (Vec::new(), BTreeSet::new());
    let safety = [&model.invariants, &model.initial_properties, &model.action_properties];
    for formula in
        safety.into_iter().chain([&model.temporal_properties, &model.possible, &model.postconditions]).flatten()
    {
        if seen.insert(&formula.name) {
            names.push(formula.name.clone());
        }
    }
    names
}

impl Check {
    pub(super) fn summarize(&mut self) -> Report {
        let (mut answers, mut diagnostics) =
            (core::mem::take(&mut self.answers), core::mem::take(&mut self.diagnostics));
        let reduction = self.reduction(&mut diagnostics);
        // A run that found nothing gives way to a postcondition.
        let deciding = answers.iter().position(|answer| !answer.finished || answer.violation.is_some()).unwrap_or(0);
        for (at, answer) in answers.iter_mut().enumerate() {
            if let Some(reason) = answer.reason.as_ref().filter(|_| at > deciding && !answer.finished) {
                diagnostics.push(Diagnostic::warning(
                    Phase::Evaluation,
                    "ended-early",
                    None,
                    format!("there may be further violations: {reason}"),
                ));
            }
            diagnostics.append(&mut answer.diagnostics);
        }
        let mut answer = answers.remove(deciding);
        #[cfg(feature = "certificates")]
        core::mem::swap(&mut self.counterexample, &mut answer.behavior);
        if self.request.deny_warnings && !diagnostics.is_empty() {
            diagnostics.iter_mut().for_each(|diagnostic| diagnostic.severity = Severity::Error);
            if answer.violation.is_none() {
                answer = Answer { trace: answer.trace, ..Answer::new(Verdict::Error) };
            }
        }
        let finding = |answer: Answer| Some(Finding { violation: answer.violation?, trace: answer.trace });
        let run = self.model.as_ref().zip(self.checker.as_deref());
        #[cfg(feature = "certificates")]
        let symbolic = self.proof_report();
        #[cfg(not(feature = "certificates"))]
        let symbolic = None;
        let (engine, proof) = symbolic.unzip();
        Report {
            version: VERSION,
            verdict: answer.verdict,
            violation: answer.violation,
            reason: answer.reason,
            failed_in: answer.failed_in,
            advice: self.advice.take().filter(|_| answer.verdict == Verdict::Unknown),
            engine: engine
                .unwrap_or_else(|| if self.request.simulation.is_some() { "simulation" } else { "explicit" }.into()),
            scope: self.model.as_ref().map(|model| self.scope(model, &diagnostics)).unwrap_or_default(),
            stats: self.progress().stats,
            trace: answer.trace,
            diagnostics: diagnostics
                .into_iter()
                .map(|diagnostic| places::diagnostic(&self.sources, diagnostic))
                .collect(),
            further: answers.into_iter().filter_map(finding).collect(),
            coverage: run.filter(|_| self.request.coverage).map(|(model, checker)| self.coverage(model, checker)),
            design: None,
            net: None,
            reduction,
            proof,
            storage: self.storage().filter(|storage| storage.disk_peak > 0 || storage.processes > 1),
            checkpoint: None,
        }
    }

    fn scope(&self, model: &Model, diagnostics: &[Diagnostic]) -> Scope {
        let has = |code| diagnostics.iter().any(|diagnostic| diagnostic.code == code);
        Scope {
            constants: model.constants.iter().filter(|(_, value)| !value.is_empty()).cloned().collect(),
            cut_by_constraints: self.checker.as_ref().map_or(0, |checker| checker.counts().cut),
            view: model.view.as_ref().map(|view| view.name.clone()),
            symmetry: model.symmetry.as_ref().map(|symmetry| symmetry.name.clone()),
            checked: self.checked.clone(),
            deadlock: self.deadlock,
            stale_translation: has("stale-translation"),
            unsound_symmetry: has("unsound-symmetry"),
        }
    }

    fn coverage(&self, model: &Model, checker: &Checker) -> Coverage {
        let (counts, totals, place) = (checker.counts(), checker.totals(), |span| location(&self.sources, span));
        let steps: u64 = totals.actions.iter().map(|action| action.2).sum();
        let init = model.behavior.iter().map(|behavior| ActionCoverage {
            name: behavior.init.name.clone(),
            location: place(behavior.init.span),
            initial: true,
            distinct: counts.initial,
            generated: counts.generated.saturating_sub(steps).max(counts.initial),
        });
        let actions = totals.actions.iter().map(|&(def, distinct, generated)| ActionCoverage {
            name: model.spec[def].name.clone(),
            location: place(model.spec[def].span),
            initial: false,
            distinct,
            generated,
        });
        let own = totals.expressions.iter().filter(|(span, _)| !self.sources[span.file].built_in);
        let expressions =
            own.map(|&(span, evaluations)| ExpressionCoverage { location: place(span), evaluations }).collect();
        Coverage { actions: init.chain(actions).collect(), expressions }
    }
}
