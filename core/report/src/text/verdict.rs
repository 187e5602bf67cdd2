//! The last paragraph: the verdict, what it covers, and the counts.

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use anstyle::{AnsiColor, Style};

use super::escape::escape;
use super::{Terminal, design, net, proof, snippet, storage};
use crate::numbers::{counted, duration, grouped};
use crate::{Note, Reduction, Report, Scope, Severity, Stats, Trace, Verdict, Violation, ViolationKind};

const GUARDS_SHOWN: usize = 20;

pub(super) fn verdict(report: &Report, terminal: Terminal) -> String {
    let caveats = caveats(&report.scope);
    let line = |word, color, summary: &str| headline(word, color, &format!("{summary}{caveats}"), terminal);
    let mut text = match report.verdict {
        Verdict::Holds => {
            let summary = match (&report.design, &report.net, &report.proof) {
                (Some(design), ..) => design::what_holds(design),
                (_, Some(net), _) => net::what_holds(net),
                (.., Some(proof)) => proof::what_holds(report, proof),
                _ => what_holds(&report.scope),
            };
            line("holds", AnsiColor::BrightGreen, &summary)
        }
        Verdict::Violated => violation(report, report.violation.as_ref(), report.trace.as_ref(), &caveats, terminal),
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
    for (label, value) in details(report) {
        text += &format!("\n{}", detail(label, &value, terminal));
    }
    text.extend(report.advice.as_ref().map(|advice| format!("\n{}", detail("hint", advice, terminal))));
    text
}

/// The line that gives a verdict.
pub fn headline(word: &str, color: AnsiColor, summary: &str, terminal: Terminal) -> String {
    let summary = terminal.paint(Style::new().bold(), &format!(": {}", escape(summary)));
    terminal.paint(color.on_default().bold(), word) + &summary
}

/// Lines below the verdict that share a label.
pub(super) fn list(label: &str, lines: Vec<String>, terminal: Terminal) -> impl Iterator<Item = String> {
    lines.into_iter().enumerate().map(move |(at, line)| detail(if at == 0 { label } else { "" }, &line, terminal))
}

/// A line below the verdict.
pub fn detail(label: &str, value: &str, terminal: Terminal) -> String {
    format!("  {} {}", terminal.paint(Style::new().dimmed(), &format!("{label:9}")), escape(value))
}

/// What one of the report's violations is, in a line.
pub fn failure(report: &Report, violation: &Violation, trace: Option<&Trace>) -> String {
    match (&report.design, &report.net) {
        (Some(_), _) => design::what_failed(violation, trace),
        (_, Some(net)) => net::what_failed(net),
        _ => what_failed(violation, trace.map_or(0, |trace| trace.states.len())),
    }
}

pub(super) fn violation(
    report: &Report,
    violation: Option<&Violation>,
    trace: Option<&Trace>,
    caveats: &str,
    terminal: Terminal,
) -> String {
    let Some(violation) = violation else { return snippet::violation("there is a counterexample", None, terminal) };
    let summary = failure(report, violation, trace) + caveats;
    let mut lines = Vec::from([snippet::violation(&summary, violation.location.as_ref(), terminal)]);
    lines.extend(guards(&violation.notes, terminal));
    lines.extend(violation.hint.as_ref().map(|hint| detail("hint", hint, terminal)));
    lines.join("\n")
}

/// One line for each place, since an action with arguments is often blocked at the same one many times.
fn guards(notes: &[Note], terminal: Terminal) -> Vec<String> {
    let mut groups: BTreeMap<_, (&Note, u64)> = BTreeMap::new();
    for note @ Note { location: at, .. } in notes {
        groups.entry((&at.file, at.line, at.column)).and_modify(|group| group.1 += 1).or_insert((note, 0));
    }
    let line = |&(note, others): &(&Note, u64)| {
        let others = if others > 0 { format!(" (like {})", counted(others, "other")) } else { String::new() };
        let text = format!("{}{others}: {}", note.message, snippet::excerpt(&note.location));
        detail("guard", &text, terminal) + &snippet::place(&note.location, terminal)
    };
    let mut lines: Vec<_> = groups.values().take(GUARDS_SHOWN).map(line).collect();
    if let hidden @ 1.. = groups.len().saturating_sub(GUARDS_SHOWN) {
        lines.push(detail("", &format!("and {hidden} more, which `--output json` lists"), terminal));
    }
    lines
}

/// Why the verdict may not be about what the user thinks it is.
pub(super) fn caveats(scope: &Scope) -> String {
    let caveats = [
        (scope.unsound_symmetry, "; UNSOUND: symmetry was on beside a temporal property"),
        (scope.stale_translation, "; about a STALE PlusCal translation, not the algorithm"),
    ];
    caveats.into_iter().filter_map(|(applies, caveat)| applies.then_some(caveat)).collect()
}

/// This line is often all that is read, so it names whatever narrows the claim.
pub(super) fn what_holds(scope: &Scope) -> String {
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
    if let Some(design) = &report.design {
        return design::details(report, design);
    } else if let Some(net) = &report.net {
        return net::details(report, net);
    }
    let (stats, holds) = (&report.stats, report.verdict == Verdict::Holds);
    let mut details = Vec::new();
    if !holds && !report.scope.constants.is_empty() {
        details.push(("constants", constants(&report.scope)));
    }
    if !report.further.is_empty() {
        details.push(("further", counted(report.further.len() as u64, "more violation") + ", shown above"));
    }
    if let Some(proof) = &report.proof {
        details.extend(proof::details(report, proof));
    } else if report.verdict == Verdict::Unknown && report.engine == "none" && stats.generated == 0 {
        details.push(("time", duration(stats.seconds)));
    } else if report.verdict != Verdict::Error || stats.generated > 0 {
        details.push(match report.engine == "simulation" || stats.walks > 0 {
            true => {
                ("walks", format!("{}, with {} generated", grouped(stats.walks), counted(stats.generated, "state")))
            }
            false => ("states", counts(stats)),
        });
        details.extend(report.reduction.iter().flat_map(|it| reduction(it, report.trace.is_some())));
        details.push(("time", duration(stats.seconds)));
    }
    details.extend(storage::details(report));
    // A collision can hide a violation, but never make one up.
    if holds && stats.collision_probability > 0.0 {
        details.push((
            "collision",
            format!("{:.0e} chance that two states were taken for one", stats.collision_probability),
        ));
    }
    details
}

fn reduction(reduction: &Reduction, has_trace: bool) -> Vec<(&'static str, String)> {
    if !reduction.applied {
        return Vec::from([("reduction", "not applied".into())]);
    }
    let (successors, states) =
        (counted(reduction.skipped_successors, "successor"), counted(reduction.reduced_states, "state"));
    let trace = if has_trace { ", and a trace need not be the shortest" } else { "" };
    let left_out = if reduction.reduced_states == 0 { "nothing".into() } else { format!("{successors} of {states}") };
    Vec::from([
        ("reduction", format!("left out {left_out}")),
        ("", format!("the counts are those of the reduced graph{trace}")),
    ])
}

pub(super) fn constants(scope: &Scope) -> String {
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
