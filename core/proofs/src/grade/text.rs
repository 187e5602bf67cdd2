//! A grade for people.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use ravel_report::text::{Terminal, diagnostic, escape_lines, states};

use super::{Disproof, Finding, Gate, Grade, State, Verdict};

/// The JSON form has them all.
const SHOWN_FINDINGS: usize = 20;

/// The verdict comes last, where the eye is when the command ends.
pub fn text(grade: &Grade, terminal: Terminal) -> String {
    let mut paragraphs: Vec<String> = grade.diagnostics.iter().map(|it| diagnostic(it, terminal)).collect();
    let trace = grade.disproof.as_ref().and_then(|it| it.trace.as_ref());
    paragraphs.extend(trace.iter().flat_map(|trace| states(trace, terminal)));

    let mut lines = Vec::new();
    let gates = [
        ("identity", Gate::Identity, grade.gates.identity),
        ("trust", Gate::Trust, grade.gates.trust),
        ("discharge", Gate::Discharge, grade.gates.discharge),
    ];
    for (name, gate, state) in gates.into_iter().filter(|_| grade.gates.identity != State::NotRun) {
        let state = match state {
            State::Pass => "pass",
            State::Fail => "fail",
            State::NotRun => "not run",
        };
        let steps = grade.steps.zip(grade.engine.as_ref()).filter(|_| gate == Gate::Discharge && state != "not run");
        let steps = steps.map(|(it, engine)| format!(" ({} of {} steps proved, with {engine})", it.proved, it.total()));
        lines.push(format!("{name:<10} {state}{}", steps.unwrap_or_default()));
        let findings: Vec<_> = grade.findings.iter().filter(|it| it.gate == gate).collect();
        lines.extend(findings.iter().take(SHOWN_FINDINGS).map(|it| format!("  {}", one_finding(it))));
        if findings.len() > SHOWN_FINDINGS {
            lines.push(format!("  and {} more", findings.len() - SHOWN_FINDINGS));
        }
    }
    let given: Vec<_> = grade.given.iter().filter_map(|it| it.name.as_deref()).collect();
    lines.extend((!given.is_empty()).then(|| format!("{:<10} {}", "given", given.join(", "))));
    lines.extend(grade.notes.iter().map(|note| format!("note: {note}")));
    paragraphs.extend((!lines.is_empty()).then(|| escape_lines(&lines.join("\n"))));

    let task = &grade.task;
    paragraphs.push(escape_lines(&match (grade.verdict, &grade.disproof) {
        (_, Some(disproof)) => format!("disproved: the goal of {task} is false {}", falsity(disproof)),
        (Verdict::Unknown, _) => format!("unknown: {}", grade.reason.as_deref().unwrap_or_default()),
        (verdict, _) => format!("{}: {task}", verdict.name()),
    }));
    paragraphs.join("\n\n") + "\n"
}

/// What decided a grade, in a line that has yet to be escaped. Empty for a pass.
pub fn findings_text(grade: &Grade) -> String {
    match (&grade.disproof, &grade.findings[..], grade.diagnostics.first()) {
        (Some(Disproof { model, trace: Some(trace), .. }), ..) => {
            format!("in {} states, by {model}", trace.states.len())
        }
        (Some(Disproof { model, .. }), ..) => format!("by {model}"),
        (None, [only], _) => one_finding(only),
        (None, [first, rest @ ..], _) => format!("{}, and {} more", one_finding(first), rest.len()),
        (None, [], Some(error)) => placed(error.location.as_ref(), &error.message),
        (None, [], None) => grade.reason.clone().unwrap_or_default(),
    }
}

fn one_finding(finding: &Finding) -> String {
    placed(finding.location.as_ref(), &finding.message)
}

fn placed(location: Option<&ravel_report::Location>, message: &str) -> String {
    location.map_or_else(|| message.into(), |it| format!("{}:{}:{}: {message}", it.file, it.line, it.column))
}

fn falsity(Disproof { model, constants, trace }: &Disproof) -> String {
    let of = match trace {
        Some(trace) => format!("of this behaviour of {} states, which has been replayed", trace.states.len()),
        None => "for these constants".into(),
    };
    let shown =
        |(name, value): (&String, &String)| if name == value { name.clone() } else { format!("{name} = {value}") };
    let constants: Vec<_> = constants.iter().map(shown).collect();
    let constants = if constants.is_empty() { "none".into() } else { constants.join(", ") };
    format!("{of}\n  model      {model}\n  constants  {constants}")
}
