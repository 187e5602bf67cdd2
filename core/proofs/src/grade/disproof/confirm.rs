//! The only judge of a disproof. It takes values and states from a model, and nothing else: it loads the task with its
//! own context, and has the reference evaluator find each assumption true and the goal, as written, false.

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::String;
use alloc::vec;
use alloc::vec::Vec;

use ravel_base::{Meter, Sources};
use ravel_report::Trace;
use ravel_tla_reference::{Evaluator, Value, ValueReader};
use ravel_tla_resolve::{ExprId, Input, Spec, find_effect, load_queries};

use super::{CONFIG, Limits, first_error};
use crate::grade::Task;

/// Each constant's value, in TLA+ syntax.
pub type Values = BTreeMap<String, String>;

/// A confirmation has at least this long, however late the trace was found.
const SECONDS: f64 = 60.0;

pub fn assignments(values: &Values) -> String {
    values.iter().map(|(name, value)| format!("CONSTANT {name} = {value}\n")).collect()
}

/// Whether the goal is false of the trace, or without one of the constants. An error says why that cannot be told.
pub fn refutes(task: &Task, values: &Values, trace: Option<&Trace>, limits: Limits) -> Result<bool, String> {
    let claim = &task.claim;
    let mut texts = vec![claim.goal.clone()];
    let mut failures = Vec::new();
    let mut demand = |text: String, failure: String| {
        texts.push(text);
        failures.push(failure);
    };
    for name in &claim.named_assumptions {
        demand(name.clone(), format!("the constants do not satisfy {name}"));
    }
    // CHOOSE may give any value that fits, but gives the same one for the same set.
    let chosen: Vec<_> = claim.outsiders.iter().filter(|(name, _)| values.contains_key(name)).collect();
    for (index, (name, set)) in chosen.iter().enumerate() {
        demand(format!("{name} \\notin {set}"), format!("the value for {name} does not fit its definition"));
        for (other, other_set) in &chosen[..index] {
            let failure = format!("{name} and {other} are equal by definition");
            demand(format!("{name} = {other} \\/ {set} # {other_set}"), failure);
        }
    }

    let host = task.host([(CONFIG.into(), assignments(values).as_bytes().into())]);
    let (mut sources, mut diagnostics) = (Sources::default(), Vec::new());
    let input = Input { spec: &task.name, config: Some(CONFIG), ..Input::default() };
    let loaded = load_queries(&*host, &mut sources, &input, &texts, &mut diagnostics);
    let (model, resolved) = loaded.ok_or_else(|| first_error(&diagnostics))?;
    let formulas = resolved.into_iter().map(|it| it.map(|query| query.expr).map_err(|error| error.message));
    let mut formulas: Vec<ExprId> = formulas.collect::<Result<_, _>>()?;
    // A model lists no AXIOM, so one without a name is out of reach.
    if model.assumptions.iter().filter(|it| it.name.is_empty()).count() != claim.unnamed_assumptions {
        return Err("an assumption without a name cannot be evaluated".into());
    }
    for assumption in &model.assumptions {
        let place = ravel_report::places::location(&sources, assumption.span);
        formulas.push(assumption.expr);
        failures.push(format!("the constants do not satisfy the ASSUME at {}:{}", place.file, place.line));
    }
    if find_effect(&model.spec, &sources, &formulas).is_some() {
        return Err("the goal or an assumption uses an operator whose value depends on the run".into());
    }

    let memory = limits.memory.and_then(|bytes| usize::try_from(bytes).ok());
    let mut evaluator = Evaluator::new(&model, &sources, Meter::new(host, Some(limits.seconds.max(SECONDS)), memory));
    for (&formula, failure) in formulas[1..].iter().zip(failures) {
        if !evaluator.holds(formula, None, None).map_err(|error| error.diagnostic.message)? {
            return Err(failure);
        }
    }
    let holds = match trace {
        None => evaluator.holds(formulas[0], None, None),
        Some(trace) => {
            let states = states(&model.spec, trace)?;
            let last = states.len().checked_sub(1).ok_or("the trace is empty")?;
            evaluator.holds_on_lasso(formulas[0], &states, trace.loop_start.map_or(last, |at| last.min(at as usize)))
        }
    };
    holds.map(|holds| !holds).map_err(|error| error.diagnostic.message)
}

/// The states of a trace, as values of the spec's own variables.
fn states(spec: &Spec, trace: &Trace) -> Result<Vec<Vec<Value>>, String> {
    let reader = ValueReader::new(spec);
    let value = |texts: &[String], name: &String| {
        let text = trace.vars.iter().zip(texts).find_map(|(var, text)| (var == name).then_some(text));
        let text = text.ok_or_else(|| format!("the trace has no variable {name}"))?;
        reader.read(text).map_err(|error| format!("a value of {name} cannot be read: {error}"))
    };
    trace
        .states
        .iter()
        .map(|state| spec.variables.iter().map(|it| value(&state.meta.text, &it.name)).collect())
        .collect()
}
