//! States, actions and counterexamples as the records that TLC gives a spec.

use alloc::vec::Vec;

use ravel_base::path::{file_name, module_stem};
use ravel_base::{Sources, Span};
use ravel_tla_resolve::Spec;

use super::{Caller, count, record};
use crate::problem::{Fallible, Fault};
use crate::{Label, Value};

/// `TLCExt!CounterExample`. The label at an index is that of the step into the state at that index, so the first is not
/// used. A lasso goes from its last state back to the one at `loop_start`, by one more label, or without one by stuttering.
pub fn counterexample(
    spec: &Spec,
    sources: &Sources,
    states: &[Vec<Value>],
    labels: &[Label],
    loop_start: Option<usize>,
) -> Value {
    let nodes: Vec<_> = (1..).zip(states).map(|(at, it)| Value::tuple([Value::Int(at), state(spec, it)])).collect();
    let targets = nodes.iter().skip(1).chain(loop_start.and_then(|start| nodes.get(start)));
    let edges =
        nodes.iter().zip(targets).zip(1..).map(|((from, to), at)| {
            Value::tuple([from.clone(), action(spec, Some(sources), labels.get(at)), to.clone()])
        });
    record(spec, [("action", Value::set(edges.collect())), ("state", Value::set(nodes))])
}

fn state(spec: &Spec, values: &[Value]) -> Value {
    record(spec, spec.variables.iter().zip(values).map(|(variable, value)| (variable.name.as_str(), value.clone())))
}

pub(super) fn action(spec: &Spec, sources: Option<&Sources>, label: Option<&Label>) -> Value {
    let Some(label) = label else {
        let nowhere = place(spec, [0; 4], "--unknown--");
        return record(spec, [("name", Value::string(spec, "Unknown")), ("location", nowhere)]);
    };
    let mut fields = Vec::from([("name", Value::string(spec, &label.name))]);
    let def = spec.defs.iter().find(|def| def.span == label.span && def.name == label.name);
    fields
        .extend(sources.map(|it| ("location", location(spec, it, def.map_or(label.span, |def| spec[def.body].span)))));
    if let Some(def) = def.filter(|_| !label.arguments.is_empty()) {
        let params = def.params.iter().skip(def.instance_params as usize).map(|&param| &spec[param]);
        let names: Vec<_> = params.filter(|param| param.arity == 0).map(|param| param.name.as_str()).collect();
        if names.len() == label.arguments.len() {
            fields.push(("parameters", Value::tuple(names.iter().map(|name| Value::string(spec, name)))));
            fields.push(("context", record(spec, names.into_iter().zip(label.arguments.iter().cloned()))));
        }
    }
    record(spec, fields)
}

fn location(spec: &Spec, sources: &Sources, span: Span) -> Value {
    let source = &sources[span.file];
    let (begin, end) = (source.position(span.start), source.position(span.end));
    let file = file_name(&source.path);
    place(spec, [begin.line, begin.column, end.line, end.column - 1], module_stem(file))
}

fn place(spec: &Spec, numbers: [u32; 4], module: &str) -> Value {
    let numbers =
        ["beginLine", "beginColumn", "endLine", "endColumn"].into_iter().zip(numbers.map(|it| count(it.into())));
    record(spec, numbers.chain([("module", Value::string(spec, module))]))
}

impl Caller<'_> {
    pub(super) fn trace(&self) -> Fallible<Value> {
        let states = self.context.trace.as_ref().ok_or_else(|| {
            let message = "`Trace` has no value here, since no path to a state is at hand".into();
            Fault::limit("unsupported-operator", message, "use it under ALIAS, or keep the history in a variable")
        })?;
        Ok(Value::tuple(states.iter().map(|values| state(self.spec, values))))
    }

    pub(super) fn counterexample(&self) -> Value {
        let empty = || record(self.spec, ["action", "state"].map(|name| (name, Value::set(Vec::new()))));
        self.context.counterexample.clone().unwrap_or_else(empty)
    }
}
