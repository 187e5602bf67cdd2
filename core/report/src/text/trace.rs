//! A trace: each state under the action that led to it, with a mark at the variables that changed.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use anstyle::{AnsiColor, Style};

use super::Terminal;
use super::escape::escape;
use super::snippet::place;
use super::wrap::wrap;
use crate::{StateMeta, Trace};

const HEADING: Style = Style::new().bold();
const LOOP: Style = AnsiColor::Cyan.on_default().bold();
const CHANGED: Style = AnsiColor::Yellow.on_default();

/// Longer names do not push the other variables' values to the right.
const ALIGNED_NAME: usize = 16;

/// One paragraph for each state, counted from 1.
pub fn states(trace: &Trace, terminal: Terminal) -> Vec<String> {
    let starts_loop = |state: &StateMeta| trace.loop_start == Some(state.index) && !stutters(trace);
    let states = trace.states.iter().map(|state| &state.meta);
    let mut paragraphs: Vec<_> = states.map(|it| one_state(it, &trace.vars, starts_loop(it), terminal)).collect();
    if let Some(start) = trace.loop_start.map(|start| u64::from(start) + 1) {
        let ending = match stutters(trace) {
            true => format!("State {start} stutters for ever"),
            false => format!("Back to state {start}, for ever"),
        };
        paragraphs.push(terminal.paint(LOOP, &ending));
    }
    paragraphs
}

fn stutters(trace: &Trace) -> bool {
    trace.loop_start.is_some_and(|start| start as usize + 1 == trace.states.len())
}

fn one_state(state: &StateMeta, vars: &[String], starts_loop: bool, terminal: Terminal) -> String {
    let mut text = if starts_loop { terminal.paint(LOOP, "The loop starts here") + "\n" } else { String::new() };
    text += &terminal.paint(HEADING, &escape(&format!("State {}: {}", u64::from(state.index) + 1, state.call())));
    text.extend(state.location.as_ref().map(|at| place(at, terminal)));
    let names = vars.iter().map(|name| name.chars().count());
    let aligned = names.filter(|&length| length <= ALIGNED_NAME).max().unwrap_or(0);
    // An ALIAS may leave a field out of a state.
    for (name, value) in vars.iter().zip(&state.text).filter(|(_, value)| !value.is_empty()) {
        let changed = state.index > 0 && state.changed.contains(name);
        let label = format!("  {} {:aligned$} = ", if changed { '*' } else { ' ' }, escape(name));
        for line in wrap(&label, &escape(value), 4, terminal.width()).lines() {
            text.push('\n');
            text += &terminal.paint(if changed { CHANGED } else { Style::new() }, line);
        }
    }
    text
}
