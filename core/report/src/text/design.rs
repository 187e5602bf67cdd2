//! A design's trace as a table, with a row for each signal and a column for each step, and the words of its verdict.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::cmp::Reverse;

use anstyle::{AnsiColor, Style};

use super::Terminal;
use super::escape::escape;
use crate::numbers::{counted, duration, grouped};
use crate::{DesignReport, Report, Trace, Verdict, Violation, ViolationKind};

const SIGNALS_SHOWN: usize = 30;
const FIRST_STEPS_SHOWN: usize = 4;
const LAST_STEPS_SHOWN: usize = 20;
const NAMES_LISTED: usize = 5;
const LONGEST_NAME: usize = 40;
const LONGEST_VALUE: usize = 24;

const HEADING: Style = Style::new().bold();
const CHANGED: Style = AnsiColor::Yellow.on_default();

/// One paragraph for as many steps as fit side by side. Steps count from 0, as in witnesses and waveforms.
pub(super) fn table(trace: &Trace, terminal: Terminal) -> Vec<String> {
    let (count, signals) = (trace.states.len(), signals_shown(trace));
    let is_shown = |&step: &usize| step < FIRST_STEPS_SHOWN || step + LAST_STEPS_SHOWN >= count;
    let steps: Vec<usize> = (0..count).filter(is_shown).collect();
    let names: Vec<String> = signals.iter().map(|&signal| shortened(&trace.vars[signal], LONGEST_NAME)).collect();
    let margin = names.iter().map(|name| name.chars().count()).fold("step".len(), usize::max);
    let start = || -> Vec<String> {
        let heading = terminal.paint(HEADING, &format!("{:margin$}", "step"));
        [heading].into_iter().chain(names.iter().map(|name| format!("{name:margin$}"))).collect()
    };

    let (mut paragraphs, mut lines, mut used) = (Vec::new(), start(), margin);
    for (at, &step) in steps.iter().enumerate() {
        let cells: Vec<_> = signals.iter().map(|&it| shortened(value(trace, step, it), LONGEST_VALUE)).collect();
        let width = cells.iter().map(|cell| cell.chars().count()).fold(step.to_string().len(), usize::max);
        if at > 0 && (steps[at - 1] + 1 < step || used + 2 + width > terminal.width()) {
            paragraphs.push(core::mem::replace(&mut lines, start()).join("\n"));
            used = margin;
        }
        used += 2 + width;
        lines[0] += &terminal.paint(HEADING, &format!("  {step:>width$}"));
        for ((line, cell), &signal) in lines[1..].iter_mut().zip(cells).zip(&signals) {
            let style = if changes(trace, step, signal) { CHANGED } else { Style::new() };
            *line += &terminal.paint(style, &format!("  {cell:>width$}"));
        }
    }
    paragraphs.push(lines.join("\n"));

    let omitted = [(trace.vars.len() - signals.len(), "signal"), (count - steps.len(), "step")];
    let omitted: Vec<_> = omitted.iter().filter(|it| it.0 > 0).map(|it| counted(it.0 as u64, it.1)).collect();
    if !omitted.is_empty() {
        let advice = "`--dump-trace FILE --trace-format vcd` writes all of it";
        paragraphs.push(format!("The table leaves out {}; {advice}.", omitted.join(" and ")));
    }
    paragraphs
}

/// Those that changed last are the likeliest to explain the end.
fn signals_shown(trace: &Trace) -> Vec<usize> {
    let mut signals: Vec<usize> = (0..trace.vars.len()).collect();
    signals.sort_by_cached_key(|&signal| Reverse((0..trace.states.len()).rfind(|&step| changes(trace, step, signal))));
    signals.truncate(SIGNALS_SHOWN);
    signals.sort_unstable();
    signals
}

fn value(trace: &Trace, step: usize, signal: usize) -> &str {
    trace.states[step].meta.text.get(signal).map_or("", String::as_str)
}

fn changes(trace: &Trace, step: usize, signal: usize) -> bool {
    step > 0 && value(trace, step - 1, signal) != value(trace, step, signal)
}

/// Keeps both ends, since names in a hierarchy differ at the end.
pub(super) fn shortened(text: &str, longest: usize) -> String {
    let text: Vec<char> = escape(text).replace('\t', " ").chars().collect();
    if text.len() <= longest {
        return text.iter().collect();
    }
    let head = longest / 3;
    text[..head].iter().chain(&['…']).chain(&text[text.len() - (longest - head - 1)..]).collect()
}

/// Names whatever narrows the claim.
pub(super) fn what_holds(design: &DesignReport) -> String {
    let mut text = match design.properties.len() {
        0 => "no property was checked".into(),
        1..=NAMES_LISTED => design.properties.iter().map(|it| &*it.name).collect::<Vec<_>>().join(", "),
        count => format!("all {} properties", grouped(count as u64)),
    };
    if design.properties.len() < design.declared as usize {
        text += &format!("; the design has {} properties", grouped(design.declared.into()));
    }
    if design.constraints > 0 {
        text += &format!("; under {}", counted(design.constraints.into(), "constraint"));
    }
    text
}

pub(super) fn what_failed(violation: &Violation, trace: Option<&Trace>) -> String {
    let name = violation.name.as_deref().unwrap_or_default();
    let last = trace.map_or(0, |trace| trace.states.len().saturating_sub(1));
    match (violation.kind, trace.and_then(|trace| trace.loop_start)) {
        (ViolationKind::Liveness, Some(start)) => {
            format!("justice property {name} fails on a run that repeats steps {start} to {last} for ever")
        }
        _ => format!("bad state {name} is reached in step {last}"),
    }
}

pub(super) fn details(report: &Report, design: &DesignReport) -> Vec<(&'static str, String)> {
    let mut details = Vec::new();
    if design.properties.len() > 1 && report.verdict != Verdict::Holds {
        for (verdict, label) in [(Verdict::Violated, "violated"), (Verdict::Holds, "holds"), (Verdict::Unknown, "open")]
        {
            let names: Vec<_> =
                design.properties.iter().filter(|it| it.verdict == verdict).map(|it| &*it.name).collect();
            match names.len() {
                0 => {}
                1..=NAMES_LISTED => details.push((label, names.join(", "))),
                all => details.push((label, format!("{} and {} more", names[..3].join(", "), grouped(all as u64 - 3)))),
            }
        }
    }
    match report.verdict {
        Verdict::Holds | Verdict::Violated if report.engine != "none" => {
            details.push(("engine", report.engine.clone()))
        }
        Verdict::Unknown if report.stats.depth > 0 => {
            details.push(("searched", format!("runs of up to {}", counted(report.stats.depth, "step"))));
        }
        _ => {}
    }
    details.push(("time", duration(report.stats.seconds)));
    details
}
