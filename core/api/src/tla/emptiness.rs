//! Warnings for a pass that says less than it seems to.

use alloc::format;
use alloc::vec::Vec;

use ravel_base::{Diagnostic, Phase, Sources};
use ravel_explicit::Counts;
use ravel_tla_compile::Totals;
use ravel_tla_resolve::{Model, Named};

pub fn nothing_checked(model: &Model) -> Option<Diagnostic> {
    let warning = |message: &str, hint| Diagnostic::warning(Phase::Config, "nothing-checked", None, message).hint(hint);
    if model.behavior.is_none() {
        let message = "nothing was checked: the configuration names no behaviour, and the spec has no ASSUME";
        return model
            .assumptions
            .is_empty()
            .then(|| warning(message, "add SPECIFICATION Spec, or INIT Init and NEXT Next"));
    }
    let safety = [&model.invariants, &model.initial_properties, &model.action_properties];
    let mut lists = safety.into_iter().chain([&model.temporal_properties, &model.postconditions, &model.possible]);
    let what = if model.check_deadlock { "only deadlock was checked" } else { "nothing was checked" };
    let message = format!("{what}: the configuration names no invariant and no property");
    lists.all(Vec::is_empty).then(|| warning(&message, "add a line such as INVARIANT TypeOK to the configuration"))
}

pub fn no_initial_state(init: &Named, is_cut: bool) -> Diagnostic {
    let (cause, hint) = match is_cut {
        false => (
            format!("no state satisfies {}", init.name),
            "look for conjuncts that contradict each other, or a choice from an empty set",
        ),
        true => ("a constraint cuts off every initial state".into(), "loosen the constraint"),
    };
    let message = format!("there is no initial state, so every property holds: {cause}");
    Diagnostic::warning(Phase::Evaluation, "no-initial-state", init.span, message).hint(hint)
}

pub fn warnings(model: &Model, counts: Counts, totals: &Totals, sources: &Sources) -> Vec<Diagnostic> {
    let mut warnings = Vec::from_iter(nothing_checked(model));
    let Some(behavior) = &model.behavior else { return warnings };
    if counts.distinct == 0 {
        warnings.push(no_initial_state(&behavior.init, counts.cut > 0));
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
