//! A net's run, with a line for each firing, and the words of its verdict.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use anstyle::{AnsiColor, Style};

use super::Terminal;
use super::escape::escape;
use crate::numbers::{counted, duration, grouped};
use crate::{NetReport, NetRun, NetSize, Report, StateMeta, Trace, Verdict};

const FIRST_FIRINGS_SHOWN: usize = 20;
const LAST_FIRINGS_SHOWN: usize = 80;
const PLACES_SHOWN: usize = 60;
const LONGEST_VALUE: usize = 200;

/// Longer names do not push the other firings' effects to the right.
const ALIGNED_NAME: usize = 36;

const HEADING: Style = Style::new().bold();
const LOOP: Style = AnsiColor::Cyan.on_default().bold();

/// The first marking, the firings, and the last marking unless the run goes round.
pub(super) fn run(net: &NetReport, trace: &Trace, terminal: Terminal) -> Vec<String> {
    let (Some(first), Some(last)) = (trace.states.first(), trace.states.last()) else { return Vec::new() };
    let steps: Vec<_> = trace.states[1..].iter().map(|state| &state.meta).chain(&trace.closing).collect();
    let part = match trace.vars.len() as u64 {
        shown if shown < net.size.places.into() => format!(", in {}", counted(shown, "place")),
        _ => String::new(),
    };
    let after = |firings: usize| match net.skipped as usize + firings {
        0 => format!("Initial marking{part}"),
        firings => format!("Marking after {}{part}", counted(firings as u64, "firing")),
    };
    let mut paragraphs = Vec::from([marking(&after(0), &first.meta, trace, terminal)]);
    if !steps.is_empty() {
        paragraphs.push(firings(net, &steps, terminal));
        if trace.closing.is_none() {
            paragraphs.push(marking(&after(steps.len()), &last.meta, trace, terminal));
        }
    }
    paragraphs
}

fn marking(heading: &str, state: &StateMeta, trace: &Trace, terminal: Terminal) -> String {
    let marked: Vec<_> = trace.vars.iter().zip(&state.text).filter(|(_, tokens)| *tokens != "0").collect();
    let place = |(name, tokens): &(&String, &String)| match tokens.char_indices().nth(LONGEST_VALUE) {
        Some((end, _)) => format!("{name} = {}…", &tokens[..end]),
        None => format!("{name} = {tokens}"),
    };
    let mut items: Vec<String> = marked.iter().take(PLACES_SHOWN).map(place).collect();
    match marked.len() {
        0 => items.push("no tokens".into()),
        all if all > PLACES_SHOWN => items.push(format!("and {} more", grouped((all - PLACES_SHOWN) as u64))),
        _ => {}
    }
    format!("{}\n  {}", terminal.paint(HEADING, heading), filled(items.iter().map(String::as_str), 2, terminal))
}

/// Firings count from 1.
fn firings(net: &NetReport, steps: &[&StateMeta], terminal: Terminal) -> String {
    let (skipped, loop_start) = (net.skipped as usize, net.run.as_ref().and_then(|run| run.loop_start));
    let starts_loop = |at: usize| loop_start.is_some_and(|start| start as usize == skipped + at);
    let is_shown = |&at: &usize| at < FIRST_FIRINGS_SHOWN || at + LAST_FIRINGS_SHOWN >= steps.len() || starts_loop(at);
    let shown: Vec<_> = (0..steps.len()).filter(is_shown).map(|at| (at, escape(&steps[at].call()))).collect();
    let lengths = shown.iter().map(|(_, name)| name.chars().count());
    let aligned = lengths.filter(|&length| length <= ALIGNED_NAME).max().unwrap_or(0);
    let digits = grouped((skipped + steps.len()) as u64).len();

    let (mut lines, mut next) = (Vec::from([terminal.paint(HEADING, "Firings")]), 0);
    for (at, name) in shown {
        if at > next {
            let left_out = counted((at - next) as u64, "firing");
            lines.push(format!("  {:digits$}  … {left_out}, which `--output json` lists", ""));
        }
        next = at + 1;
        lines.extend(starts_loop(at).then(|| terminal.paint(LOOP, "The loop starts here")));
        let (number, margin) = (grouped((skipped + next) as u64), digits + aligned + 6);
        let effect = net.effects.get(at).map(String::as_str).filter(|it| !it.is_empty()).unwrap_or("no change");
        let effect = filled(effect.split(", "), margin, terminal);
        let gap = match aligned.checked_sub(name.chars().count()) {
            Some(padding) => " ".repeat(padding + 2),
            None => format!("\n{:margin$}", ""),
        };
        lines.push(format!("  {number:>digits$}  {}{gap}{effect}", terminal.paint(HEADING, &name)));
    }
    lines.join("\n")
}

/// A list that starts at column `margin`, and goes on there when a line is full.
fn filled<'a>(items: impl Iterator<Item = &'a str>, margin: usize, terminal: Terminal) -> String {
    let (mut text, mut used) = (String::new(), margin);
    for item in items.map(escape) {
        let length = item.chars().count();
        if used > margin && used + length + 3 > terminal.width() {
            text += &format!(",\n{:margin$}", "");
            used = margin;
        } else if used > margin {
            text += ", ";
            used += 2;
        }
        text += &item;
        used += length;
    }
    text
}

pub(super) fn what_holds(net: &NetReport) -> String {
    match (&net.formula, net.bound.as_deref(), &net.run) {
        (None, ..) => "no deadlock".into(),
        (Some(formula), Some("+inf"), _) => format!("{formula} is infinite"),
        (Some(formula), Some(bound), _) => format!("{formula} is {bound}"),
        (Some(formula), None, Some(run)) => format!("{formula}; the witness is {}", shows(run)),
        (Some(formula), None, None) => formula.clone(),
    }
}

pub(super) fn what_failed(net: &NetReport) -> String {
    match (&net.formula, &net.run) {
        (None, Some(run)) => format!("deadlock: no transition is enabled in {}", end(run)),
        (None, None) => "deadlock: a reachable marking enables no transition".into(),
        (Some(formula), Some(run)) => format!("{formula} is false; the counterexample is {}", shows(run)),
        (Some(formula), None) => format!("{formula} is false"),
    }
}

fn end(run: &NetRun) -> String {
    match run.firings.len() {
        0 => "the initial marking".into(),
        firings => format!("the marking after {}", counted(firings as u64, "firing")),
    }
}

fn shows(run: &NetRun) -> String {
    let last = run.firings.len() as u64;
    match run.loop_start.map(|start| u64::from(start) + 1) {
        None => end(run),
        Some(first) if first > last => format!("a run that stays in {}, which is dead", end(run)),
        Some(first) if first == last => format!("a run that repeats firing {} for ever", grouped(last)),
        Some(first) => format!("a run that repeats firings {} to {} for ever", grouped(first), grouped(last)),
    }
}

pub(super) fn details(report: &Report, net: &NetReport) -> Vec<(&'static str, String)> {
    let NetSize { places, transitions, coloured, unfolded_places, unfolded_transitions } = net.size;
    let nodes = |places: u32, transitions: u32| {
        format!("{}, {}", counted(places.into(), "place"), counted(transitions.into(), "transition"))
    };
    let mut details = Vec::from([("net", nodes(places, transitions))]);
    details.extend(coloured.then(|| ("unfolded", nodes(unfolded_places, unfolded_transitions))));
    if matches!(report.verdict, Verdict::Holds | Verdict::Violated) {
        details.push(("engine", report.engine.clone()));
    }
    details.push(("time", duration(report.stats.seconds)));
    details
}
