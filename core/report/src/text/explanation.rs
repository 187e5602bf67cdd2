//! An explanation: the steps, and then the reasons as an outline.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use anstyle::{AnsiColor, Style};

use super::escape::escape;
use super::snippet::{diagnostic, place};
use super::{Terminal, headline};
use crate::numbers::counted;
use crate::{ExplainedStep, Explanation, ExplanationOutcome, Reason, Stretch};

/// Of a longer trace, the first state and the end are shown.
const STEPS_SHOWN: usize = 40;

/// Why a trace is a counterexample.
pub fn explanation(it: &Explanation, terminal: Terminal) -> String {
    let (word, color) = match it.outcome {
        ExplanationOutcome::Violated => ("violated", AnsiColor::BrightRed),
        ExplanationOutcome::Failed | ExplanationOutcome::Error => ("error", AnsiColor::BrightRed),
        ExplanationOutcome::NoViolation => ("no violation", AnsiColor::BrightGreen),
        ExplanationOutcome::NotABehaviour => ("not a behaviour", AnsiColor::BrightRed),
        ExplanationOutcome::Unknown => ("unknown", AnsiColor::Yellow),
    };
    let mut paragraphs: Vec<_> = it.diagnostics.iter().map(|each| diagnostic(each, terminal)).collect();
    paragraphs.push(steps(&it.steps, terminal));
    paragraphs.push(headline(word, color, &it.summary, terminal));
    for (title, reasons) in [("Why", &it.causes), ("Last changes", &it.last_changes), ("Fairness", &it.fairness)] {
        let mut lines = Vec::new();
        outline(reasons, "  ", &mut lines, terminal);
        paragraphs.push(section(title, &lines, terminal));
    }
    paragraphs.extend(it.cut.then(|| "Some reasons are left out, since a limit was reached.".into()));
    paragraphs.retain(|paragraph| !paragraph.is_empty());
    paragraphs.join("\n\n") + "\n"
}

fn section(title: &str, lines: &[String], terminal: Terminal) -> String {
    if lines.is_empty() {
        String::new()
    } else {
        format!("{}\n{}", terminal.paint(Style::new().bold(), title), lines.join("\n"))
    }
}

/// What each step changed.
pub fn steps(steps: &[ExplainedStep], terminal: Terminal) -> String {
    let line = |(at, step): (usize, &ExplainedStep)| {
        let changes = if step.changes.is_empty() { "nothing changes".into() } else { step.changes.join("; ") };
        escape(&match step.state as usize {
            state if state > at => format!("  {state}. {}: {changes}", step.action),
            state if state == at => "  Then nothing changes, for ever".into(),
            state => format!("  Back to state {state}, for ever, by {}: {changes}", step.action),
        })
    };
    let mut lines: Vec<_> = steps.iter().enumerate().map(line).collect();
    if let hidden @ 2.. = lines.len().saturating_sub(STEPS_SHOWN) {
        let gap = format!("  ... {}, which `--output json` lists", counted(hidden as u64, "step"));
        lines.splice(1..=hidden, [gap]);
    }
    section("Steps", &lines, terminal)
}

fn outline(reasons: &[Reason], indent: &str, lines: &mut Vec<String>, terminal: Terminal) {
    for reason in reasons {
        let when = match reason.states {
            Some(Stretch { first, last }) if first == last => format!(" in state {first}"),
            Some(Stretch { first, last }) => format!(" in states {first} to {last}"),
            None => String::new(),
        };
        let at = reason.location.as_ref().map(|at| place(at, terminal)).unwrap_or_default();
        lines.push(format!("{indent}{}{when}{at}", prose(&reason.text, terminal)));
        for value in &reason.values {
            let line = escape(&format!("{} = {}", value.expression.replace('\n', " "), value.value));
            lines.push(format!("{indent}  {}", terminal.paint(AnsiColor::Yellow.on_default(), &line)));
        }
        outline(&reason.because, &format!("{indent}  "), lines, terminal);
    }
}

fn prose(text: &str, terminal: Terminal) -> String {
    let piece = |(at, piece): (usize, &str)| match at % 2 {
        0 => escape(piece),
        _ => terminal.paint(AnsiColor::Cyan.on_default(), &escape(piece)),
    };
    text.split('`').enumerate().map(piece).collect::<Vec<_>>().join("`")
}
