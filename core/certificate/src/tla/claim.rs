//! The claim in words. All of it comes from the model that the checker has loaded.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use ravel_report::numbers::counted;
use ravel_tla_resolve::Named;

use super::subject::Subject;
use crate::{Certificate, Origin};

fn names<'a>(formulas: impl IntoIterator<Item = &'a Named>) -> Vec<&'a str> {
    let mut names = Vec::new();
    for formula in formulas {
        if !names.contains(&&*formula.name) {
            names.push(&*formula.name);
        }
    }
    names
}

/// "invariant A", "invariants A and B", and so on.
fn listed(one: &str, many: &str, names: &[&str]) -> Option<String> {
    (!names.is_empty()).then(|| format!("{} {}", if names.len() == 1 { one } else { many }, joined(names)))
}

fn joined(items: &[&str]) -> String {
    match items {
        [most @ .., last] if !most.is_empty() => format!("{} and {last}", most.join(", ")),
        _ => items.concat(),
    }
}

/// `cut` is how many initial states and steps the constraints cut off, if they were counted.
pub fn holds(subject: &Subject, is_empty: bool, cut: Option<u64>) -> Vec<String> {
    let model = &subject.model;
    let properties = model.initial_properties.iter().chain(&model.action_properties).chain(&model.temporal_properties);
    let parts = [
        listed("invariant", "invariants", &names(&model.invariants)),
        listed("property", "properties", &names(properties)),
        (model.check_deadlock && model.behavior.is_some()).then(|| "freedom from deadlock".into()),
        (!model.assumptions.is_empty())
            .then(|| format!("its {}", counted(model.assumptions.len() as u64, "assumption"))),
        listed("postcondition", "postconditions", &names(&model.postconditions)),
    ];
    let parts: Vec<_> = parts.into_iter().flatten().collect();
    let mut claim = Vec::from([match parts.is_empty() {
        true => format!("Module {} can be evaluated. No property is claimed.", model.name),
        false => format!("Module {} satisfies {}.", model.name, parts.join("; ")),
    }]);
    claim.extend(behavior(subject, !model.temporal_properties.is_empty()));
    if is_empty && model.behavior.is_some() {
        claim.push("It has no initial state within its constraints, so this says little.".into());
    }
    let constraints = names(model.constraints.iter().chain(&model.action_constraints));
    claim.extend(listed("constraint", "constraints", &constraints).map(|constraints| {
        let cut = match cut {
            None => return format!("Only behaviours within {constraints} count."),
            Some(0) => "no step is".into(),
            Some(1) => "1 step is".into(),
            Some(cut) => format!("{} are", counted(cut, "step")),
        };
        format!("Only behaviours within {constraints} count, and {cut} out of bounds.")
    }));
    claim.extend(model.view.as_ref().map(|view| {
        format!("It is assumed, not proved, that states with the same VIEW {} are alike in all of this.", view.name)
    }));
    claim.extend(model.symmetry.as_ref().map(|symmetry| {
        format!(
            "It is assumed, not proved, that states which SYMMETRY {} maps to each other are alike in all of this.",
            symmetry.name
        )
    }));
    claim
}

/// `what` follows the module's name.
pub fn violated(subject: &Subject, what: &str, fair: bool) -> Vec<String> {
    [format!("Module {} {what}.", subject.model.name)].into_iter().chain(behavior(subject, fair)).collect()
}

fn behavior(subject: &Subject, fair: bool) -> Option<String> {
    let behavior = subject.model.behavior.as_ref()?;
    let fairness = match (fair, behavior.fairness.is_empty()) {
        (false, _) => "",
        (true, true) => ", without fairness",
        (true, false) => ", under the fairness of its SPECIFICATION",
    };
    Some(format!("Its behaviours start with {} and go on by {}{fairness}.", behavior.init.name, behavior.next.name))
}

/// What any claim about these sources depends on.
pub fn scope(subject: &Subject, certificate: &Certificate) -> Vec<String> {
    let constant = |(name, value): &(String, String)| {
        let value = value.lines().map(str::trim).collect::<Vec<_>>().join(" ");
        if value == *name { value } else { format!("{name} = {value}") }
    };
    let given = subject.model.constants.iter().filter(|(_, value)| !value.is_empty());
    let constants: Vec<_> = given.map(constant).collect();
    let mut scope = Vec::new();
    scope.extend((!constants.is_empty()).then(|| format!("The configuration gives {}.", constants.join(", "))));
    if !certificate.options.is_empty() {
        let option = |(name, value): &(String, String)| format!("--{name} {value}").trim_end().into();
        let options: Vec<String> = certificate.options.iter().map(option).collect();
        scope.push(format!("The options are {}.", options.join(" ")));
    }
    if subject.warnings.iter().any(|warning| warning.code == "stale-translation") {
        scope.push("This is about a STALE PlusCal translation, not about the algorithm.".into());
    }
    if subject.warnings.iter().any(|warning| warning.code == "incomplete-subscript") {
        scope.push(
            "Steps that change only variables outside the subscript of the next-state action do not count.".into(),
        );
    }
    let is_enclosed = |path: &str, text: &str| {
        let mut copies = certificate.sources.iter().filter(|source| source.origin == Origin::BuiltIn);
        copies.any(|copy| copy.path == path && copy.bytes == text.as_bytes())
    };
    let changed = subject.sources.iter().filter(|it| it.built_in && !is_enclosed(&it.path, &it.text));
    let changed: Vec<_> = changed.map(|source| &*source.path).collect();
    scope.extend(listed("module", "modules", &changed).map(|modules| {
        format!("The built-in {modules} of this release took the place of what the certificate holds.")
    }));
    scope
}

/// `checker` is the part of this crate that has read the evidence.
pub fn trusted(checker: &[&str]) -> Vec<String> {
    let common = [
        "the TLA+ parser, the PlusCal translator, name resolution and the built-in modules, which the search shares",
        "the reference evaluator",
    ];
    common.iter().chain(checker).map(|&part| part.into()).collect()
}
