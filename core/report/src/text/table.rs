//! The table of conjuncts against actions. Its columns have names if those fit the terminal, and otherwise numbers.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use anstyle::{AnsiColor, Style};

use super::Terminal;
use super::design::shortened;
use super::escape::escape;
use crate::{Cell, Conjunct, InductionReport};

const DIM: Style = Style::new().dimmed();
const HEADING: Style = Style::new().bold();

/// Numbered columns are one character wide, and stand in groups of this many.
const GROUP: usize = 5;

const LONGEST_ACTION: usize = 32;

/// The least room for a conjunct, if it needs that much.
const SHORTEST_LABEL: usize = 24;

pub(super) fn table(report: &InductionReport, terminal: Terminal) -> Option<String> {
    if report.conjuncts.is_empty() || report.actions.is_empty() {
        return None;
    }
    let width = terminal.width().max(2 * SHORTEST_LABEL) - 1;
    let names: Vec<_> = report.actions.iter().map(|action| shortened(&action.name, LONGEST_ACTION)).collect();
    let longest = report.conjuncts.iter().map(|conjunct| length(&label(conjunct, width))).max().unwrap_or(0);
    let least = longest.min(SHORTEST_LABEL);
    let named: usize = names.iter().map(|name| 2 + length(name)).sum();
    let mut lines = if least + named <= width {
        with_names(&report.conjuncts, &names, longest.min(width - named), terminal)
    } else {
        let groups = names.len().div_ceil(GROUP).min((width - least - 1) / (GROUP + 1));
        let room = longest.min(width - 1 - groups * (GROUP + 1));
        with_numbers(&report.conjuncts, &names, room, groups * GROUP, terminal)
    };
    lines.extend(flowed(key(&report.conjuncts), width).iter().map(|line| terminal.paint(DIM, line)));
    Some(lines.iter().map(|line| line.trim_end()).collect::<Vec<_>>().join("\n"))
}

fn with_names(conjuncts: &[Conjunct], names: &[String], room: usize, terminal: Terminal) -> Vec<String> {
    let mut lines = Vec::from([format!("{:room$}  {}", "", terminal.paint(HEADING, &names.join("  ")))]);
    for conjunct in conjuncts {
        let mut line = format!("{:room$}", label(conjunct, room));
        for (name, &cell) in names.iter().zip(&conjunct.cells) {
            let rest = length(name).saturating_sub(1);
            line += &format!("  {}{}{}", " ".repeat(rest / 2), mark(cell, terminal), " ".repeat(rest - rest / 2));
        }
        lines.push(line);
    }
    lines
}

/// One band for each `columns` actions, and then their names.
fn with_numbers(
    conjuncts: &[Conjunct],
    names: &[String],
    room: usize,
    columns: usize,
    terminal: Terminal,
) -> Vec<String> {
    let mut lines = Vec::new();
    for first in (0..names.len()).step_by(columns) {
        let band = first..names.len().min(first + columns);
        let numbers: String = band.clone().step_by(GROUP).map(|at| format!("{:<GROUP$} ", at + 1)).collect();
        lines.push(format!("{:room$}  {}", "", terminal.paint(HEADING, numbers.trim_end())));
        for conjunct in conjuncts {
            let mut line = format!("{:room$} ", label(conjunct, room));
            for (at, &cell) in conjunct.cells.iter().skip(first).take(band.len()).enumerate() {
                line += if at % GROUP == 0 { " " } else { "" };
                line += &mark(cell, terminal);
            }
            lines.push(line);
        }
        lines.push(String::new());
    }
    let numbered = names.iter().enumerate().map(|(at, name)| format!("{} {name}", at + 1));
    lines.extend(flowed(numbered, terminal.width() - 1));
    lines
}

fn mark(cell: Cell, terminal: Terminal) -> String {
    match cell {
        Cell { counterexample: Some(_), .. } => terminal.paint(AnsiColor::BrightRed.on_default().bold(), "X"),
        Cell { met: true, .. } => terminal.paint(AnsiColor::Green.on_default(), "."),
        _ => terminal.paint(AnsiColor::Yellow.on_default(), "?"),
    }
}

/// Only the marks that occur.
fn key(conjuncts: &[Conjunct]) -> impl Iterator<Item = String> {
    let occurs = |test: fn(&Cell) -> bool| conjuncts.iter().flat_map(|conjunct| &conjunct.cells).any(test);
    let entries = [
        (occurs(|cell| cell.met), ". kept"),
        (occurs(|cell| cell.counterexample.is_some()), "X broken"),
        (occurs(|cell| !cell.met && cell.counterexample.is_none()), "? open"),
        (conjuncts.iter().any(|conjunct| conjunct.assumed), "+ a bound that Ravel added"),
    ];
    entries.into_iter().filter(|entry| entry.0).map(|entry| entry.1.into())
}

/// On one line, and at most `room` long.
pub(super) fn label(conjunct: &Conjunct, room: usize) -> String {
    let text = conjunct.text.split_whitespace().collect::<Vec<_>>().join(" ");
    let text: Vec<char> = escape(&text).chars().collect();
    let sign = if conjunct.assumed { "+ " } else { "" };
    let room = room.saturating_sub(sign.len()).max(1);
    match text.len() <= room {
        true => sign.chars().chain(text).collect(),
        false => sign.chars().chain(text[..room - 1].iter().copied()).chain(['…']).collect(),
    }
}

fn flowed(items: impl Iterator<Item = String>, width: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for item in items {
        match lines.last_mut() {
            Some(line) if length(line) + 3 + length(&item) <= width => *line += &format!("   {item}"),
            _ => lines.push(item),
        }
    }
    lines
}

fn length(text: &str) -> usize {
    text.chars().count()
}
