//! A trace: each state under the action that led to it, with a mark at the variables that changed.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use anstyle::{AnsiColor, Style};

use super::Terminal;
use super::escape::escape;
use super::wrap::wrap;
use crate::{StateMeta, Trace};

const HEADING: Style = Style::new().bold();
const PLACE: Style = Style::new().dimmed();
const CHANGED: Style = AnsiColor::Yellow.on_default();

/// Longer names do not push the other variables' values to the right.
const ALIGNED_NAME: usize = 16;

/// One paragraph for each state, counted from 1.
pub(super) fn states(trace: &Trace, terminal: Terminal) -> Vec<String> {
    let mut paragraphs: Vec<_> =
        trace.states.iter().map(|state| one_state(&state.meta, &trace.vars, terminal)).collect();
    if let Some(start) = trace.loop_start {
        paragraphs.push(terminal.paint(HEADING, &format!("Back to state {}, for ever", u64::from(start) + 1)));
    }
    paragraphs
}

fn one_state(state: &StateMeta, vars: &[String], terminal: Terminal) -> String {
    let mut heading = format!("State {}: {}", u64::from(state.index) + 1, state.action);
    if !state.arguments.is_empty() {
        heading += &format!("({})", state.arguments.join(", "));
    }
    let mut text = terminal.paint(HEADING, &escape(&heading));
    if let Some(at) = &state.location {
        text += &terminal.paint(PLACE, &format!("  at {}:{}:{}", escape(&at.file), at.line, at.column));
    }
    let names = vars.iter().map(|name| name.chars().count());
    let aligned = names.filter(|&length| length <= ALIGNED_NAME).max().unwrap_or(0);
    for (name, value) in vars.iter().zip(&state.text) {
        let changed = state.index > 0 && state.changed.contains(name);
        let label = format!("  {} {:aligned$} = ", if changed { '*' } else { ' ' }, escape(name));
        for line in wrap(&label, &escape(value), 4, terminal.width()).lines() {
            text.push('\n');
            text += &terminal.paint(if changed { CHANGED } else { Style::new() }, line);
        }
    }
    text
}
