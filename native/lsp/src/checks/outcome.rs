//! A report as a message and as diagnostics.

use ravel_api::built_in_module;
use ravel_api::words::shortened;
use ravel_report::numbers::{counted, duration};
use ravel_report::text::{self, Terminal};
use ravel_report::{Diagnostic, Location, Note, Phase, Report, Severity, StateMeta, Trace, Verdict};

/// The most states of a trace that are shown, and the most characters of one value.
const STATES: usize = 200;
const VALUE: usize = 500;

/// The line with which `ravel check` gives its verdict, or else the first error.
pub fn summary(report: &Report, terminal: Terminal) -> String {
    match report.diagnostics.iter().find(|it| it.severity == Severity::Error) {
        Some(error) if report.verdict == Verdict::Error => format!("error: {}", error.message),
        _ => {
            let verdict = text::outcome(&Report { diagnostics: Vec::new(), ..report.clone() }, terminal);
            verdict.lines().next().unwrap_or("").into()
        }
    }
}

pub fn counts(report: &Report) -> String {
    match report.stats.distinct {
        0 => String::new(),
        states => format!(" ({}, {})", counted(states, "state"), duration(report.stats.seconds)),
    }
}

/// Gives the trace to a new diagnostic at the violated formula, or to the error that it leads to.
pub fn add_trace(report: &Report, summary: &str, diagnostics: &mut Vec<Diagnostic>, header: impl Fn() -> Location) {
    if let Some(violation) = &report.violation {
        let own = violation.location.clone().filter(|it| built_in_module(&it.file).is_none());
        let diagnostic = Diagnostic {
            severity: Severity::Error,
            phase: Phase::Evaluation,
            code: "violated".into(),
            location: Some(own.unwrap_or_else(header)),
            message: summary.trim_start_matches("violated: ").into(),
            hint: violation.hint.clone(),
            notes: violation.notes.iter().take(STATES).cloned().collect(),
        };
        diagnostics.insert(0, diagnostic);
    }
    if let Some(trace) = &report.trace
        && let Some(Diagnostic { location: Some(here), notes, .. }) =
            diagnostics.iter_mut().find(|it| it.severity == Severity::Error)
    {
        notes.splice(0..0, steps(trace, here));
    }
}

/// Each state, at the action that led to it, with the variables that changed.
fn steps(trace: &Trace, here: &Location) -> Vec<Note> {
    let note = |meta: Option<&StateMeta>, message| Note {
        location: meta.and_then(|it| it.location.as_ref()).unwrap_or(here).clone(),
        message,
    };
    let skipped = trace.states.len().saturating_sub(STATES);
    let mut notes =
        Vec::from_iter((skipped > 0).then(|| note(None, format!("{} left out", counted(skipped as u64, "state")))));
    for (index, state) in trace.states.iter().enumerate().skip(skipped) {
        let values = trace.vars.iter().zip(&state.meta.text);
        let shown = values.filter(|(name, _)| index == skipped || state.meta.changed.contains(name));
        let values: Vec<_> =
            shown.map(|(name, value)| format!("{name} = {}", shortened(value, VALUE, "..."))).collect();
        let values = if values.is_empty() { "no change".into() } else { values.join(", ") };
        notes.push(note(Some(&state.meta), format!("{}. {}: {values}", index + 1, action(&state.meta))));
    }
    notes.extend(trace.loop_start.map(|start| {
        let message = match &trace.closing {
            Some(closing) => format!("{}: back to state {}", action(closing), start + 1),
            None => format!("back to state {}", start + 1),
        };
        note(trace.closing.as_ref(), message)
    }));
    notes
}

fn action(meta: &StateMeta) -> String {
    if meta.arguments.is_empty() {
        meta.action.clone()
    } else {
        format!("{}({})", meta.action, meta.arguments.join(", "))
    }
}
