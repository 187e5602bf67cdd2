//! The last paragraph: the verdict, what it covers, and the counts.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use anstyle::{AnsiColor, Style};

use super::escape::escape;
use super::numbers::{counted, duration, grouped};
use super::{Terminal, snippet};
use crate::{Report, Scope, Severity, Stats, Verdict, Violation, ViolationKind};

pub(super) fn verdict(report: &Report, terminal: Terminal) -> String {
    let line = |word: &str, color: AnsiColor, summary: &str| {
        let summary = terminal.paint(Style::new().bold(), &format!(": {}", escape(summary)));
        terminal.paint(color.on_default().bold(), word) + &summary
    };
    let mut text = match report.verdict {
        Verdict::Holds => line("holds", AnsiColor::BrightGreen, &what_holds(&report.scope)),
        Verdict::Violated => {
            let location = report.violation.as_ref().and_then(|violation| violation.location.as_ref());
            let states = report.trace.as_ref().map_or(0, |trace| trace.states.len());
            let summary = report.violation.as_ref().map(|violation| what_failed(violation, states));
            snippet::violation(summary.as_deref().unwrap_or("there is a counterexample"), location, terminal)
        }
        Verdict::Error => {
            let errors = report.diagnostics.iter().filter(|diagnostic| diagnostic.severity == Severity::Error);
            line(
                "error",
                AnsiColor::BrightRed,
                &format!("no verdict, because of {}", counted(errors.count() as u64, "error")),
            )
        }
        Verdict::Unknown => {
            line("unknown", AnsiColor::Yellow, report.reason.as_deref().unwrap_or("there is no answer"))
        }
    };
    for (label, detail) in details(report) {
        text += &format!("\n  {} {}", terminal.paint(Style::new().dimmed(), &format!("{label:9}")), escape(&detail));
    }
    text
}

/// This line is often all that is read, so it names whatever narrows the claim.
fn what_holds(scope: &Scope) -> String {
    let mut checked: Vec<&str> = scope.checked.iter().map(String::as_str).collect();
    checked.extend(scope.deadlock.then_some("no deadlock"));
    let mut text = if checked.is_empty() { "no property was checked".into() } else { checked.join(", ") };
    if !scope.constants.is_empty() {
        text += &format!("; for {}", constants(scope));
    }
    if scope.cut_by_constraints > 0 {
        text += &format!("; constraints cut off {}", counted(scope.cut_by_constraints, "state"));
    }
    if let Some(view) = &scope.view {
        text += &format!("; under view {view}");
    }
    if let Some(symmetry) = &scope.symmetry {
        text += &format!("; under symmetry {symmetry}");
    }
    text
}

fn what_failed(violation: &Violation, states: usize) -> String {
    let name = violation.name.as_ref().map(|name| format!(" {name}")).unwrap_or_default();
    let place = |words: &str| if states == 0 { String::new() } else { format!(" {words} state {states}") };
    let summary = match violation.kind {
        ViolationKind::Invariant => format!("invariant{name} is false{}", place("in")),
        ViolationKind::Deadlock => format!("deadlock: no action is enabled{}", place("in")),
        ViolationKind::ActionProperty if states > 1 => format!("property{name} fails{}", place("on the step to")),
        ViolationKind::ActionProperty => format!("property{name} fails{}", place("in")),
        ViolationKind::Liveness => format!("property{name} fails on this behaviour"),
        ViolationKind::Assumption => format!("assumption{name} is false"),
        ViolationKind::Assertion => format!("an assertion fails{}", place("at")),
        ViolationKind::Postcondition => format!("postcondition{name} is false"),
    };
    match &violation.message {
        Some(message) => format!("{summary}: {message}"),
        None => summary,
    }
}

fn details(report: &Report) -> Vec<(&'static str, String)> {
    let (stats, holds) = (&report.stats, report.verdict == Verdict::Holds);
    let mut details = Vec::new();
    if !holds && !report.scope.constants.is_empty() {
        details.push(("constants", constants(&report.scope)));
    }
    if report.verdict != Verdict::Error || stats.generated > 0 {
        details.push(("states", counts(stats)));
        details.push(("time", duration(stats.seconds)));
    }
    // A collision can hide a violation, but never make one up.
    if holds && stats.collision_probability > 0.0 {
        details.push((
            "collision",
            format!("{:.0e} chance that two states were taken for one", stats.collision_probability),
        ));
    }
    details
}

fn constants(scope: &Scope) -> String {
    let one = |(name, value): (&String, &String)| {
        let value = value.lines().map(str::trim).collect::<Vec<_>>().join(" ");
        // `a = a` only declares a model value.
        if value == *name { value } else { format!("{name} = {value}") }
    };
    scope.constants.iter().map(one).collect::<Vec<_>>().join(", ")
}

fn counts(stats: &Stats) -> String {
    let (distinct, generated, depth) = (grouped(stats.distinct), grouped(stats.generated), grouped(stats.depth));
    let queued = if stats.queued > 0 { format!(", {} queued", grouped(stats.queued)) } else { String::new() };
    format!("{distinct} distinct, {generated} generated{queued}, depth {depth}")
}
