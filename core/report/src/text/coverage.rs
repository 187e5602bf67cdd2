//! How often each action and expression was used.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::cmp::Reverse;

use anstyle::{AnsiColor, Style};

use super::Terminal;
use super::escape::escape;
use super::snippet::{excerpt, place};
use crate::numbers::grouped;
use crate::{ActionCoverage, Coverage, ExpressionCoverage, Location};

const UNUSED: Style = AnsiColor::Yellow.on_default();
const UNUSED_SHOWN: usize = 40;
const BUSIEST_SHOWN: usize = 10;

pub(super) fn tables(coverage: &Coverage, terminal: Terminal) -> impl Iterator<Item = String> {
    let actions = (!coverage.actions.is_empty()).then(|| actions(&coverage.actions, terminal));
    actions.into_iter().chain((!coverage.expressions.is_empty()).then(|| expressions(&coverage.expressions, terminal)))
}

fn actions(actions: &[ActionCoverage], terminal: Terminal) -> String {
    let mut text = terminal.paint(Style::new().bold(), &format!("{:>13} {:>13}  action", "generated", "distinct"));
    for action in actions {
        let (generated, distinct) = (grouped(action.generated), grouped(action.distinct));
        let start = format!("{generated:>13} {distinct:>13}  {}", escape(&action.name));
        text += &row(&start, action.generated, &action.location, terminal);
    }
    text
}

/// What was never evaluated, and then what was evaluated most.
fn expressions(all: &[ExpressionCoverage], terminal: Terminal) -> String {
    let (mut unused, mut used): (Vec<_>, Vec<_>) = all.iter().partition(|expression| expression.evaluations == 0);
    unused.sort_by_key(|it| (&it.location.file, start(&it.location), Reverse(end(&it.location))));
    // The parts of an unused expression say nothing new.
    unused.dedup_by(|part, whole| {
        part.location.file == whole.location.file && end(&part.location) <= end(&whole.location)
    });
    used.sort_by_key(|expression| Reverse(expression.evaluations));
    let mut text = terminal.paint(Style::new().bold(), &format!("{:>13}  expression", "evaluations"));
    for (list, shown, kind) in [(unused, UNUSED_SHOWN, "never evaluated"), (used, BUSIEST_SHOWN, "evaluated")] {
        for expression in list.iter().take(shown) {
            let start = format!("{:>13}  {}", grouped(expression.evaluations), excerpt(&expression.location));
            text += &row(&start, expression.evaluations, &expression.location, terminal);
        }
        if let hidden @ 1.. = list.len().saturating_sub(shown) {
            text += &format!("\n{:13}  and {hidden} more {kind}, which `--output json` lists", "");
        }
    }
    text
}

fn row(start: &str, count: u64, location: &Location, terminal: Terminal) -> String {
    format!("\n{}{}", terminal.paint(if count == 0 { UNUSED } else { Style::new() }, start), place(location, terminal))
}

fn start(location: &Location) -> (u32, u32) {
    (location.line, location.column)
}

fn end(location: &Location) -> (u32, u32) {
    (location.end_line, location.end_column)
}
