//! When a search may be reduced, and what is said about it.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use ravel_base::{Diagnostic, Phase, Span};
use ravel_report::{CheckRequest, Reduction};
use ravel_tla_compile::{MOST_REDUCED_PARTS, Site, Unreduced};
use ravel_tla_resolve::Model;

use super::Check;

const CODE: &str = "reduction-off";

fn warning(span: Option<Span>, cause: &str, hint: &str) -> Diagnostic {
    Diagnostic::warning(Phase::Config, CODE, span, format!("the search is not reduced, since {cause}")).hint(hint)
}

/// Takes the reduction out of a request for which it is not known to be sound.
pub fn refuse(model: &Model, request: &mut CheckRequest, certifies: bool) -> Vec<Diagnostic> {
    if !request.reduce {
        return Vec::new();
    }
    let features = [
        (request.simulation.is_some(), "a simulation takes random walks"),
        (request.coverage, "--coverage counts the steps of every state"),
        (certifies, "a certificate needs every state"),
    ];
    let mut warnings: Vec<_> =
        features.iter().filter(|it| it.0).map(|(_, cause)| warning(None, cause, "leave out --reduce")).collect();
    let formulas = [
        ("the temporal property", &model.temporal_properties[..]),
        ("the action property", &model.action_properties),
        ("the CONSTRAINT", &model.constraints),
        ("the ACTION_CONSTRAINT", &model.action_constraints),
        ("the VIEW", model.view.as_slice()),
        ("the SYMMETRY", model.symmetry.as_slice()),
        ("the _POSSIBLE predicate", &model.possible),
        ("the POSTCONDITION", &model.postconditions),
    ];
    for (kind, formula) in formulas.iter().filter_map(|(kind, formulas)| Some((kind, formulas.first()?))) {
        let cause = format!("reduction could give a wrong verdict with {kind} {}", formula.name);
        let hint = "reduce a configuration that has only invariants and deadlock, or leave out --reduce";
        warnings.push(warning(Some(formula.span), &cause, hint));
    }
    request.reduce = warnings.is_empty();
    warnings
}

fn unreduced(model: &Model, why: Unreduced) -> Diagnostic {
    let Unreduced::Effects(site) = why else {
        let cause = format!("Next and the invariants have over {MOST_REDUCED_PARTS} ground actions and conjuncts");
        return warning(None, &cause, "make the constants smaller, or leave out --reduce");
    };
    let formula = match site {
        Some(Site::Invariant(at)) => model.invariants.get(at),
        Some(_) => model.behavior.as_ref().map(|behavior| &behavior.next),
        None => None,
    };
    let name = formula.map_or("the initial predicate or the fairness", |formula| &formula.name);
    let cause = format!("{name} has effects, such as Print, TLCGet, TLCSet, a random draw or the use of a file");
    warning(formula.map(|formula| formula.span), &cause, "take the effects out, or leave out --reduce")
}

impl Check {
    /// The report's field, if reduction was asked for. It adds the warning for what only compiling has shown.
    pub(super) fn reduction(&self, diagnostics: &mut Vec<Diagnostic>) -> Option<Reduction> {
        let outcome = self.checker.as_ref().and_then(|checker| checker.reduction());
        if let (Some(model), Some(Err(why))) = (&self.model, outcome) {
            diagnostics.push(unreduced(model, why));
        }
        let refused: Vec<String> =
            diagnostics.iter().filter(|it| it.code == CODE).map(|it| it.message.clone()).collect();
        let pruned = outcome.and_then(Result::ok);
        let (reduced_states, skipped_successors) = pruned.map_or((0, 0), |pruned| (pruned.states, pruned.successors));
        (self.request.reduce || !refused.is_empty()).then_some(Reduction {
            applied: pruned.is_some(),
            refused,
            reduced_states,
            skipped_successors,
        })
    }
}
