//! `explain`: a counterexample in words, or what a code means.

mod blame;
mod changes;
mod codes;
mod definitions;
mod timeline;

use ravel_report::{CheckRequest, Move, Report, Trace, Violation, ViolationKind};
use ravel_tla_syntax::ast::Expr;
use serde_json::json;

use self::blame::{FalsePart, Inquiry};
use self::definitions::Definitions;
use crate::job::Answer;
use crate::reply::Reply;
use crate::tools::{self, Call, action, assignments, moves};

pub fn explain(call: &Call) -> Result<Answer, String> {
    let given = &call.job.arguments;
    let has_spec = given.spec.is_some() || !given.files.is_empty() || given.counterexample.is_some();
    match (&given.code, &call.job.counterexample) {
        (Some(code), _) if !has_spec => codes::explain(code).map(Answer::from),
        (None, Some(counterexample)) => Ok(story(call, &call.request()?, &counterexample.report).into()),
        (None, None) if has_spec => {
            let mut answer = call.search()?;
            match &answer.counterexample {
                Some(counterexample) => answer.reply = story(call, &call.request()?, &counterexample.report),
                None => answer.reply.note("there is no counterexample to explain"),
            }
            Ok(answer)
        }
        _ => Err("give one of `counterexample`, `spec` and `code`".into()),
    }
}

fn story(call: &Call, request: &CheckRequest, report: &Report) -> Reply {
    let (mut brief, path) = (report.clone(), report.trace.as_ref().map(moves).unwrap_or_default());
    // The guards of a deadlock are told in full below.
    brief.violation.iter_mut().for_each(|violation| violation.notes.clear());
    let mut reply = Reply::outcome(&brief);
    reply.set("violation", report.violation.as_ref().map(tools::violation));
    match &report.violation {
        Some(Violation { kind: ViolationKind::Deadlock, .. }) => {
            if let Some(request) = call.remaining(request) {
                let position = ravel_api::position(&request, &path, call.host.clone());
                if position.trace.states.len() == path.len() {
                    tools::disabled(&position, "In the last state every action is disabled:", &mut reply);
                }
            }
            reply.say("If the system is meant to end there, add a step that stutters, or set `no_deadlock`.");
        }
        Some(Violation { kind, name: Some(name), .. }) => {
            let definitions = Definitions::read(call, request, report);
            if let Some(definition) = definitions.get(name) {
                let text = definitions.quote(definition.span);
                reply.set("formula", &text);
                reply.list("The formula:", [text]);
                causes(call, request, &definitions, &definition.body, *kind, &path, &mut reply);
            }
        }
        _ => {}
    }
    if call.remaining(request).is_none() {
        reply.note(&format!("{}, so the explanation may lack parts", call.out_of_time()));
    }
    report.trace.iter().for_each(|trace| steps(trace, &path, &mut reply));
    reply
}

fn causes(
    call: &Call,
    request: &CheckRequest,
    definitions: &Definitions,
    formula: &Expr,
    kind: ViolationKind,
    path: &[Move],
    reply: &mut Reply,
) {
    let last = |count| path[path.len().saturating_sub(count)..].iter().map(|it| it.state.clone()).collect::<Vec<_>>();
    let (states, heading) = match kind {
        ViolationKind::Liveness => {
            let lines = timeline::timeline(call, request, definitions, formula, &last(path.len()));
            let line = |it: &timeline::Line| format!("`{}` is {}", it.part, it.values.join(", "));
            reply.list("Its parts along the behaviour:", lines.iter().map(line));
            return reply.set("timeline", lines);
        }
        ViolationKind::ActionProperty if path.len() > 1 => (last(2), "False of the last step:"),
        ViolationKind::Invariant | ViolationKind::ActionProperty => (last(1), "False in the last state:"),
        _ => return,
    };
    let mut inquiry = Inquiry { call, request, definitions, states: &states, questions: 0, parts: Vec::new() };
    inquiry.investigate(formula);
    reply.list(heading, inquiry.parts.iter().map(false_part));
    reply.set("false_parts", inquiry.parts);
}

fn false_part(part: &FalsePart) -> String {
    let mut text = part.text.clone();
    text.extend(part.at.as_ref().map(|at| format!("\n    at {at}")));
    text.extend(
        [&part.within, &part.values].iter().filter(|it| !it.is_empty()).map(|it| format!("\n    {}", it.join(", "))),
    );
    text
}

fn steps(trace: &Trace, path: &[Move], reply: &mut Reply) {
    let Some((first, last)) = path.first().zip(path.last()) else { return };
    let mut lines = vec![format!("1. {} starts with {}", first.action, assignments(&first.state))];
    let start: Vec<_> = first.state.iter().map(|(name, value)| format!("{name} = {value}")).collect();
    let mut steps = vec![json!({ "state": 1, "action": first.action, "changes": start })];
    let mut tell = |lead: String, state: usize, action: String, from: &Move, to: &Move| {
        let mut phrases = Vec::new();
        for (name, new) in &to.state {
            changes::describe(name, from.state.get(name).map_or("", String::as_str), new, &mut phrases);
        }
        let told = if phrases.is_empty() { "nothing changes".into() } else { phrases.join("; ") };
        lines.push(format!("{lead} {action}: {told}"));
        steps.push(json!({ "state": state, "action": action, "changes": phrases }));
    };
    for (number, pair) in (2..).zip(path.windows(2)) {
        tell(format!("{number}."), number, pair[1].action.clone(), &pair[0], &pair[1]);
    }
    let loop_start = trace.loop_start.map(|start| start as usize + 1);
    match loop_start.and_then(|start| Some((start, path.get(start - 1)?))) {
        Some((start, to)) if start < path.len() => {
            let closing = trace.closing.as_ref().map_or("a step".into(), action);
            tell(format!("Back to state {start}, and so on for ever, by"), start, closing, last, to);
        }
        Some(_) => lines.push("Then nothing changes, for ever".into()),
        None => {}
    }
    reply.list("What each step changed:", lines);
    reply.set("steps", steps);
    reply.set("loop_start", loop_start);
    if path.len() > 1 {
        reply.list("The last state:", last.state.iter().map(|(name, value)| format!("{name} = {value}")));
        reply.set("state", &last.state);
    }
}
