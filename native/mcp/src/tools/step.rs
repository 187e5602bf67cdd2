//! `step`.

use std::collections::BTreeMap;

use ravel_report::{Choice, Disabled, Evaluation, Move, Position, Report, Severity, Stats, Verdict};
use serde_json::json;

use super::{Call, assignments, moves};
use crate::arguments::Pick;
use crate::reply::{Reply, place};

pub fn step(call: &Call) -> Result<Reply, String> {
    let (given, request) = (&call.job.arguments, call.request()?);
    let (mut path, mut picks) = (start(call)?, (1..).zip(&given.path).peekable());
    let out_of_time = || Reply::outcome(&Report::unknown(call.out_of_time(), Stats::default()));
    let (position, mistake) = loop {
        let Some(request) = call.remaining(&request) else { return Ok(out_of_time()) };
        let position = ravel_api::position(&request, &path, call.host.clone());
        if position.trace.states.len() < path.len() || position.choices.is_empty() && has_error(&position) {
            break (position, None);
        }
        let choice = match &position.choices[..] {
            [only] if path.is_empty() && !position.more => {
                picks.next_if(|(_, pick)| matches!(pick, Pick::Name(name) if *name == only.step.action));
                Ok(only)
            }
            _ => match picks.next() {
                Some((at, pick)) => choose(&position, pick).map_err(|cause| format!("item {at} of `path` {cause}")),
                None => break (position, None),
            },
        };
        match choice {
            Ok(choice) => path.push(choice.step.clone()),
            Err(mistake) => break (position, Some(mistake)),
        }
    };

    path.truncate(position.trace.states.len());
    let mut cells = Vec::new();
    if !given.evaluate.is_empty() {
        let Some(request) = call.remaining(&request) else { return Ok(out_of_time()) };
        let state: Vec<_> = path.last().map(|last| last.state.clone()).into_iter().collect();
        cells = ravel_api::evaluate(&request, &given.evaluate, &state, call.host.clone()).concat();
    }

    let mut diagnostics = position.diagnostics.clone();
    diagnostics.extend(mistake.into_iter().flat_map(|it| Report::error("usage", it, None).diagnostics));
    let stop = diagnostics.iter().chain(cells.iter().flat_map(|cell| &cell.error)).find(|it| it.code == "stopped");
    let is_wrong = diagnostics.iter().any(|it| it.severity == Severity::Error || it.code == "path-left");
    let mut reply = match stop {
        Some(stop) if call.remaining(&request).is_some() => {
            Reply::outcome(&Report::unknown(&stop.message, Stats::default()))
        }
        Some(_) => out_of_time(),
        None => Reply::new(is_wrong.then_some(Verdict::Error), ""),
    };
    reply.diagnose(&diagnostics);
    describe(&position, &path, &mut reply);
    values(&given.evaluate, cells, &mut reply);
    Ok(reply)
}

fn values(expressions: &[String], cells: Vec<Evaluation>, reply: &mut Reply) {
    let (mut lines, mut values) = (Vec::new(), Vec::new());
    for (expression, cell) in expressions.iter().zip(cells) {
        let error = cell.error.map(|error| error.message);
        values.push(json!({ "expression": expression, "value": cell.text, "error": error }));
        lines.push(match cell.text {
            Some(value) => format!("`{expression}` is {value}"),
            None => format!("`{expression}` has no value: {}", error.unwrap_or_default()),
        });
    }
    reply.list("Values:", lines);
    reply.set("values", values);
}

fn has_error(position: &Position) -> bool {
    position.diagnostics.iter().any(|it| it.severity == Severity::Error)
}

/// The part of the counterexample that comes before `path`.
fn start(call: &Call) -> Result<Vec<Move>, String> {
    let trace = call.job.counterexample.as_ref().and_then(|it| it.report.trace.as_ref());
    let mut path = trace.map(moves).unwrap_or_default();
    match call.job.arguments.state {
        Some(_) if call.job.counterexample.is_none() => return Err("`state` needs a `counterexample`".into()),
        Some(state) if state > path.len() => return Err(format!("the counterexample ends at state {}", path.len())),
        Some(state) => path.truncate(state),
        None => {}
    }
    Ok(path)
}

fn choose<'a>(position: &'a Position, pick: &Pick) -> Result<&'a Choice, String> {
    let numbered = |number: usize| {
        let choice = number.checked_sub(1).and_then(|at| position.choices.get(at));
        choice.ok_or_else(|| format!("is {number}, and the choices there number {}", position.choices.len()))
    };
    let name = match pick {
        Pick::Number(number) => return numbered(*number),
        Pick::Name(name) => match name.trim().parse() {
            Ok(number) => return numbered(number),
            Err(_) => name.trim(),
        },
    };
    // `Send` stands for `Send(1)` if no other is enabled.
    let fits = |action: &str| {
        action.replace(", ", ",") == name.replace(", ", ",") || action.split_once('(').is_some_and(|it| it.0 == name)
    };
    let fitting: Vec<_> = (1..).zip(&position.choices).filter(|(_, choice)| fits(&choice.step.action)).collect();
    match (&fitting[..], position.disabled.iter().find(|it| fits(&it.action))) {
        ([(_, only)], _) => Ok(only),
        ([], Some(it)) => Err(format!("cannot be taken: {}", blocked(it))),
        ([], None) => Err(format!("is `{name}`, which is not among the choices there")),
        ([(first, _), (second, _), ..], _) => {
            Err(format!("is `{name}`, which fits several choices; give a number, such as {first} or {second}"))
        }
    }
}

fn blocked(it: &Disabled) -> String {
    format!("{} needs `{}`, at {}", it.action, it.guard, place(&it.location))
}

fn disabled(position: &Position, heading: &str, reply: &mut Reply) {
    reply.list(heading, position.disabled.iter().map(blocked));
    let entry = |it: &Disabled| json!({ "action": it.action, "guard": it.guard, "at": place(&it.location) });
    reply.set("disabled", position.disabled.iter().map(entry).collect::<Vec<_>>());
}

fn describe(position: &Position, path: &[Move], reply: &mut Reply) {
    let taken: Vec<_> = path.iter().map(|step| step.action.as_str()).collect();
    if let Some(last) = path.last() {
        let values = last.state.iter().map(|(name, value)| format!("{name} = {value}"));
        reply.list(&format!("State {}, after {}:", path.len(), taken.join(", ")), values);
        reply.set("state", &last.state);
    }
    reply.set("taken", taken);
    reply.list("Violated here:", position.violated.clone());
    reply.set("violated", &position.violated);

    let (mut lines, mut choices) = (Vec::new(), Vec::new());
    for (number, Choice { step, changed, cut, .. }) in (1..).zip(&position.choices) {
        let changed: BTreeMap<_, _> = step.state.iter().filter(|(name, _)| changed.contains(name)).collect();
        let remark = if *cut { " (beyond a constraint)" } else { "" };
        lines.push(format!("{number}. {}: {}{remark}", step.action, assignments(&changed)));
        choices.push(json!({
            "choice": number,
            "action": step.action,
            "changed": changed,
            "beyond_constraint": cut.then_some(true),
        }));
    }
    lines.extend(position.more.then(|| "and more, which are not listed".into()));
    if lines.is_empty() && !has_error(position) {
        reply.say(if path.is_empty() { "There is no initial state." } else { "No step can be taken." });
    }
    reply.list(if path.is_empty() { "Initial states to choose from:" } else { "Steps to choose from:" }, lines);
    reply.set("choices", choices);
    reply.set("more", position.more.then_some(true));
    disabled(position, "Disabled:", reply);
}
