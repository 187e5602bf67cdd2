//! `states.json`: each agent as an automaton, for tools that read TraceFix's files.
//!
//! It is read off the text, and drops most conditions on data. Nothing in Ravel runs on it.

use alloc::collections::BTreeSet;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use ravel_tla_pluscal::edit::{Expr, Kind};
use ravel_tla_syntax::string_value;
use serde_json::{Map, Value as Json, json};

use super::flow::{DONE, End, Flow, Item, Process, Step};
use super::operations::{Operation, Shared, Verb, literal};
use super::{Protocol, Tool};

/// A protocol as one state machine for each agent.
pub struct Automata {
    /// The content of TraceFix's `states.json`.
    pub json: Json,
    /// What is doubtful in the protocol, as sentences.
    pub warnings: Vec<String>,
}

/// One way through a step.
#[derive(Clone, Default)]
struct Path<'a> {
    items: Vec<&'a Item>,
    /// Each condition, with the value that it has on this way.
    tests: Vec<(&'a Expr, bool)>,
    target: &'a str,
}

impl<'a> Path<'a> {
    fn operations(&self) -> impl Iterator<Item = &'a Operation> {
        self.items.iter().filter_map(|item| item.operation())
    }

    /// Every way that goes on from this one through the flow.
    fn through(mut self, flow: &'a Flow) -> Vec<Path<'a>> {
        self.items.extend(&flow.items);
        if let End::Goto(target) = &flow.end {
            return [Path { target, ..self }].into();
        }
        let arm = |(at, arm): (usize, &'a Flow)| {
            let mut path = self.clone();
            path.tests.extend(if let End::If(test, _) = &flow.end { Some((test, at == 0)) } else { None });
            path.through(arm)
        };
        flow.end.arms().iter().enumerate().flat_map(arm).collect()
    }

    /// The variable of its receive, if it has just one.
    fn inbox(&self) -> Option<&'a str> {
        let mut receives =
            self.operations().filter_map(|it| if let Verb::Receive(into) = &it.verb { Some(into) } else { None });
        receives.next().filter(|_| receives.next().is_none())?.as_deref()
    }
}

/// The string in `variable = "string"`.
fn compared(test: &Expr, variable: &str) -> Option<String> {
    let [left, equals, right] = &test.tokens[..] else { return None };
    let text = [(left, right), (right, left)].into_iter().find(|(name, _)| name.text == variable)?.1;
    (equals.text == "=" && text.text.starts_with('"')).then(|| string_value(&text.text))
}

/// One value stands for itself, and several are a list.
fn put(action: &mut Map<String, Json>, key: &str, mut values: Vec<Json>) {
    let value = if values.len() > 1 { Some(values.into()) } else { values.pop() };
    action.extend(value.map(|value| (key.into(), value)));
}

impl Protocol {
    /// Each agent's states and the calls between them.
    pub fn states(&self) -> Automata {
        let (mut states, mut initial, mut locals, mut warnings) = (Vec::new(), Map::new(), Map::new(), Vec::new());
        for (process, agent) in self.0.processes.iter().flat_map(|it| it.agents.iter().map(move |agent| (it, agent))) {
            initial.insert(agent.clone(), self.text(process.steps[0].label.name.span).into());
            let mut merged = BTreeSet::new();
            let all: Vec<_> = process.steps.iter().map(|step| (step, paths(process, step, &mut merged))).collect();
            let reached: BTreeSet<_> = all.iter().flat_map(|it| &it.1).map(|path| path.target).collect();
            for (index, (step, paths)) in all.iter().enumerate() {
                let label = &*step.label.name.text;
                if index == 0 || reached.contains(label) || !merged.contains(label) {
                    states.push(self.state(process, agent, step, paths, &mut locals));
                    warnings.extend(self.idle_holds(process, step, paths));
                }
            }
        }
        let labels: BTreeSet<_> =
            self.0.processes.iter().flat_map(|it| &it.steps).map(|it| self.text(it.label.name.span)).collect();
        let stale = self.topology().state_tasks.keys().filter(|key| !labels.contains(&***key));
        warnings.extend(stale.map(|key| format!("state_tasks in ir.json has `{key}`, which is no label")));
        let mut json = json!({ "states": states, "initial_states": initial });
        if !locals.is_empty() {
            json["local_variables"] = locals.into();
        }
        Automata { json, warnings }
    }

    /// The work at a label, in words.
    pub(super) fn tasks(&self, step: &Step) -> Vec<String> {
        let span = step.label.name.span;
        match self.topology().state_tasks.get(self.text(span)) {
            Some(task) => [task.clone()].into(),
            None => self.0.comments.at(step).iter().map(|it| it.task.clone()).collect(),
        }
    }

    pub(super) fn tools_at(&self, step: &Step) -> impl Iterator<Item = Tool> {
        self.0.comments.at(step).iter().filter_map(|work| work.tool().ok().flatten())
    }

    fn state(
        &self,
        process: &Process,
        agent: &str,
        step: &Step,
        paths: &[Path],
        locals: &mut Map<String, Json>,
    ) -> Json {
        let is_end = paths.iter().all(|path| path.target == DONE && path.operations().next().is_none());
        let actions: Vec<_> =
            paths.iter().filter(|_| !is_end).map(|path| self.action(process, agent, path, locals)).collect();
        let receiving = actions.iter().filter(|action| action.contains_key("receive")).count();
        let hint = if receiving == actions.len() { "receive_any" } else { "poll_channels" };
        let hint = (actions.len() > 1 && receiving > 0).then(|| hint.into());
        let mut state = json!({ "id": self.text(step.label.name.span), "agent": agent, "actions": actions });
        let task = self.tasks(step).into_iter().find(|task| !task.is_empty());
        for (key, value) in
            [("task", task), ("tool", self.tools_at(step).next().map(|it| it.name)), ("tool_hint", hint)]
        {
            if let Some(value) = value {
                state[key] = value.into();
            }
        }
        state
    }

    fn action(&self, process: &Process, agent: &str, path: &Path, locals: &mut Map<String, Json>) -> Map<String, Json> {
        let target = process.step(path.target).map_or("__done__", |step| self.text(step.label.name.span));
        let mut action = Map::from_iter([("next_state".into(), target.into())]);
        for key in ["acquire", "release", "send", "receive"] {
            let all = path.operations().map(|operation| self.operation(operation, path));
            put(&mut action, key, all.filter(|it| it.0 == key).map(|it| it.1).collect());
        }
        let mut local = |name: &str| {
            let variable = process.variables.iter().find(|variable| variable.name.text == name)?;
            let initial = serde_json::from_str(&self.shown(&variable.value.expr)).unwrap_or(Json::Null);
            locals.insert(self.text(variable.name.span).into(), json!({ "initial": initial, "agent": agent }));
            Some(self.text(variable.name.span))
        };
        let guard = path.tests.iter().filter(|test| test.1).find_map(|(test, _)| {
            let [name, op, limit] = &test.tokens[..] else { return None };
            let limit =
                limit.text.parse::<u64>().ok().filter(|_| ["<", "<=", ">", ">=", "=", "#"].contains(&&*op.text))?;
            Some(json!({ "var": local(&name.text)?, "op": op.text, "value": limit }))
        });
        put(&mut action, "guard", guard.into_iter().collect());
        let statements = path.items.iter().flat_map(|item| item.statements());
        let parts = statements.flat_map(|it| if let Kind::Assign(parts) = &it.kind { &parts[..] } else { &[] });
        let counted = parts.filter(|part| part.value.is(&[&part.variable.text, "+", "1"]));
        put(&mut action, "increment", counted.filter_map(|part| local(&part.variable.text)).map(Json::from).collect());
        action
    }

    fn operation(&self, operation: &Operation, path: &Path) -> (&'static str, Json) {
        let id = operation.object.id(self.topology());
        match (&operation.verb, operation.object) {
            (Verb::Send(label), _) => {
                ("send", json!({ "channel": id, "label": literal(label).unwrap_or_else(|| self.shown(label)) }))
            }
            (Verb::Receive(_), Shared::Channel(at)) => {
                let tests = path
                    .inbox()
                    .into_iter()
                    .flat_map(|inbox| path.tests.iter().filter_map(|it| Some((compared(it.0, inbox)?, it.1))));
                let tests: Vec<_> = tests.collect();
                let mut left =
                    self.topology().channels[at].labels.iter().filter(|label| !tests.iter().any(|it| it.0 == **label));
                let only = left.next().filter(|_| !tests.is_empty() && left.next().is_none());
                match tests.iter().find(|test| test.1).map(|test| &test.0).or(only) {
                    Some(label) => ("receive", json!({ "channel": id, "label": label })),
                    None => ("receive", json!({ "channel": id })),
                }
            }
            (Verb::Acquire, _) => ("acquire", json!(id)),
            _ => ("release", json!(id)),
        }
    }

    /// A resource that is given back in the very next step protects no work.
    fn idle_holds(&self, process: &Process, step: &Step, paths: &[Path]) -> BTreeSet<String> {
        let warning = |path: &Path| {
            let next =
                process.step(path.target).filter(|next| self.tasks(step).is_empty() && self.tasks(next).is_empty())?;
            let [Item::Call(Operation { verb: Verb::Release, object, .. })] = &next.flow.items[..] else { return None };
            path.operations().find(|it| it.object == *object && matches!(it.verb, Verb::Acquire))?;
            let [from, to] = [step, next].map(|step| self.text(step.label.name.span));
            Some(format!("{from} acquires {} and {to} releases it, with no work between", object.id(self.topology())))
        };
        paths.iter().filter_map(warning).collect()
    }
}

/// A receive takes in the next step if that only branches on the message. `merged` gets the labels of such steps.
fn paths<'a>(process: &'a Process, step: &'a Step, merged: &mut BTreeSet<&'a str>) -> Vec<Path<'a>> {
    let extend = |path: Path<'a>| {
        let dispatch = path.inbox().zip(process.step(path.target)).filter(|(inbox, next)| {
            let branches = matches!(&next.flow.end, End::If(test, _) if compared(test, inbox).is_some());
            branches && next.flow.operations().next().is_none()
        });
        let Some((_, next)) = dispatch else { return Vec::from([path]) };
        merged.insert(path.target);
        path.through(&next.flow)
    };
    Path::default().through(&step.flow).into_iter().flat_map(extend).collect()
}
