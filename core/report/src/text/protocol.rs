//! The verdict on a protocol, in the protocol's own terms.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use anstyle::{AnsiColor, Style};

use super::escape::escape;
use super::verdict::{detail, headline, list};
use super::{Terminal, diagnostics, snippet};
use crate::numbers::{counted, duration};
use crate::{Call, ProtocolReport, ProtocolStep, Severity, Stats, Verdict};

/// Of a longer run, only the end is shown.
const STEPS_SHOWN: usize = 200;

/// What has come of verifying a protocol.
pub fn protocol(report: &ProtocolReport, terminal: Terminal) -> String {
    let mut paragraphs: Vec<_> = diagnostics(&report.diagnostics, Severity::Warning, terminal).collect();
    if report.verdict == Verdict::Violated && !report.run.is_empty() {
        paragraphs.push(run(report, terminal));
    }
    paragraphs.extend(diagnostics(&report.diagnostics, Severity::Error, terminal));
    if report.verdict != Verdict::Error {
        paragraphs.push(verdict(report, terminal));
    }
    paragraphs.join("\n\n") + "\n"
}

fn run(report: &ProtocolReport, terminal: Terminal) -> String {
    let dim = |text: &str| terminal.paint(Style::new().dimmed(), text);
    let skipped = report.run.len().saturating_sub(STEPS_SHOWN);
    let width = |part: fn(&ProtocolStep) -> &String| report.run.iter().map(|step| part(step).len()).max().unwrap_or(0);
    let (agents, labels) = (width(|step| &step.agent), width(|step| &step.label));
    let mut lines = Vec::from_iter((skipped > 0).then(|| dim(&format!("     ({skipped} earlier steps)"))));
    for (index, step) in report.run.iter().enumerate().skip(skipped) {
        if report.loop_start == Some(index as u32) {
            lines.push(terminal.paint(Style::new().bold(), "     and then, for ever:"));
        }
        let call = match &step.call {
            Some(call @ Call::Receive { label: Some(label), .. }) => format!("{call} -> {label:?}"),
            call => call.as_ref().map(Call::to_string).unwrap_or_default(),
        };
        let text = escape(&format!("{:agents$}  {:labels$}  {call}", step.agent, step.label));
        let text = if step.call.is_some() { text } else { dim(text.trim_end()) };
        lines.push(format!("{}  {text}", dim(&format!("{:3}", index + 1))));
    }
    lines.join("\n")
}

fn verdict(report: &ProtocolReport, terminal: Terminal) -> String {
    let mut lines = Vec::new();
    match (&report.flaw, &report.reason) {
        (Some(flaw), _) => {
            lines.push(snippet::violation(&flaw.message, flaw.location.as_ref(), terminal));
            lines.extend(list("waits", flaw.waits.iter().map(|wait| wait.text.clone()).collect(), terminal));
            lines.push(detail("hint", &flaw.hint, terminal));
        }
        (_, Some(reason)) => lines.push(headline("unknown", AnsiColor::Yellow, reason, terminal)),
        _ => {
            let summary = "no deadlock, no misused lock or channel, and nothing left over at the end";
            lines.push(headline("holds", AnsiColor::BrightGreen, summary, terminal));
        }
    }
    lines.extend(list("note", report.notes.clone(), terminal));
    let count = |stats: Option<Stats>, how: &str| {
        stats.map(|stats| format!("{} {how}, in {}", counted(stats.distinct, "state"), duration(stats.seconds)))
    };
    let counts = [count(report.by_call, "call by call"), count(report.as_written, "as written")];
    lines.extend(list("searched", counts.into_iter().flatten().collect(), terminal));
    lines.join("\n")
}
