//! Warnings for a pass that says less than it seems to.

use alloc::format;
use alloc::vec::Vec;

use ravel_base::{Diagnostic, Phase, Sources};
use ravel_explicit::Counts;
use ravel_tla_compile::Totals;
use ravel_tla_resolve::Model;

pub fn warnings(model: &Model, counts: Counts, totals: &Totals, sources: &Sources) -> Vec<Diagnostic> {
    let mut warnings = Vec::new();
    let Some(behavior) = &model.behavior else {
        if model.assumptions.is_empty() {
            let message = "nothing was checked: the configuration names no behaviour, and the spec has no ASSUME";
            warnings.push(
                Diagnostic::warning(Phase::Config, "nothing-checked", None, message)
                    .hint("add SPECIFICATION Spec, or INIT Init and NEXT Next"),
            );
        }
        return warnings;
    };
    if [
        &model.invariants,
        &model.initial_properties,
        &model.action_properties,
        &model.temporal_properties,
        &model.postconditions,
        &model.possible,
    ]
    .iter()
    .all(|formulas| formulas.is_empty())
    {
        let what = if model.check_deadlock { "only deadlock was checked" } else { "nothing was checked" };
        let message = format!("{what}: the configuration names no invariant and no property");
        warnings.push(
            Diagnostic::warning(Phase::Config, "nothing-checked", None, message)
                .hint("add a line such as INVARIANT TypeOK to the configuration"),
        );
    }
    if counts.distinct == 0 {
        let (cause, hint) = match counts.cut {
            0 => (
                format!("no state satisfies {}", behavior.init.name),
                "look for conjuncts that contradict each other, or a choice from an empty set",
            ),
            _ => ("a constraint cuts off every initial state".into(), "loosen the constraint"),
        };
        let message = format!("there is no initial state, so every property holds: {cause}");
        warnings
            .push(Diagnostic::warning(Phase::Evaluation, "no-initial-state", behavior.init.span, message).hint(hint));
        return warnings;
    }
    for property in totals.idle.iter().map(|&at| &model.temporal_properties[at]) {
        let message = format!("the left side of ~> in {} is never true, so it asks for nothing", property.name);
        let hint = "check that the left side says what you mean, and that the spec can reach it";
        warnings.push(Diagnostic::warning(Phase::Evaluation, "never-triggered", property.span, message).hint(hint));
    }
    let never_taken = totals.actions.iter().filter(|action| action.2 == 0).map(|action| &action.0);
    for action in never_taken.map(|&def| &model.spec[def]).filter(|action| !sources[action.span.file].built_in) {
        let message = format!("the action {} is never taken", action.name);
        let hint =
            "its guard is false in every reachable state; check the guard, or whether the constants are too small";
        warnings.push(Diagnostic::warning(Phase::Evaluation, "action-never-taken", action.span, message).hint(hint));
    }
    warnings
}
