//! What a spec's verdict takes for granted, beside the text of its files.

use alloc::string::String;
use alloc::vec::Vec;

use ravel_base::{Host, Sources};
use ravel_report::CheckRequest;
use ravel_tla_resolve::{Named, load_partial};

/// What a verdict about a spec takes for granted.
#[derive(Clone, Debug, Default)]
pub struct Premises {
    /// Each ASSUME that a check evaluates, but for those of built-in modules.
    pub assumptions: Vec<Premise>,
    /// The state and action constraints.
    pub constraints: Vec<Premise>,
    /// Each constant or replaced definition that the configuration gives a value, with that value's text.
    pub constants: Vec<(String, String)>,
    /// The spec's strings and field names, by which it can ask for an environment variable.
    pub strings: Vec<String>,
}

/// An assumption or a constraint.
#[derive(Clone, Debug)]
pub struct Premise {
    /// Empty for an ASSUME without one.
    pub name: String,
    /// The host's path.
    pub file: String,
    /// For an assumption, its formula.
    pub text: String,
}

/// `None` if the spec does not load. As a guard's policy, it need have no configuration.
pub fn premises(request: &CheckRequest, host: &dyn Host) -> Option<Premises> {
    let mut sources = Sources::default();
    let (model, _) = load_partial(host, &mut sources, &super::input(request), &mut Vec::new())?;
    let premise = |formula: &Named| Premise {
        name: formula.name.clone(),
        file: sources[formula.span.file].path.clone(),
        text: sources.text(formula.span).into(),
    };
    Some(Premises {
        assumptions: model.assumptions.iter().filter(|it| !sources[it.span.file].built_in).map(premise).collect(),
        constraints: model.constraints.iter().chain(&model.action_constraints).map(premise).collect(),
        constants: model.constants.into_iter().filter(|(_, value)| !value.is_empty()).collect(),
        strings: model.spec.strings,
    })
}
