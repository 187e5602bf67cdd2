//! Reports for people at a terminal. Every piece of text that a spec can influence passes through `escape`.

mod escape;
mod numbers;
mod snippet;
mod trace;
mod verdict;
mod wrap;

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use anstyle::Style;

pub use escape::{escape_json, escape_lines};

use crate::{Progress, Report, Severity};

/// What the terminal can show.
#[derive(Clone, Copy, Debug)]
pub struct Terminal {
    pub color: bool,
    /// Absent when the output is no terminal.
    pub columns: Option<u16>,
}

impl Terminal {
    fn width(self) -> usize {
        self.columns.filter(|&columns| columns > 0).map_or(100, usize::from)
    }

    fn paint(self, style: Style, text: &str) -> String {
        if self.color { format!("{style}{text}{style:#}") } else { text.into() }
    }
}

/// The whole report. What matters most comes last, where the eye is when the command ends.
pub fn report(report: &Report, terminal: Terminal) -> String {
    let diagnostics = |severity| {
        let chosen = report.diagnostics.iter().filter(move |diagnostic| diagnostic.severity == severity);
        chosen.map(|diagnostic| snippet::diagnostic(diagnostic, terminal))
    };
    let mut paragraphs: Vec<String> = diagnostics(Severity::Warning).collect();
    paragraphs.extend(report.trace.iter().flat_map(|trace| trace::states(trace, terminal)));
    paragraphs.extend(diagnostics(Severity::Error));
    paragraphs.push(verdict::verdict(report, terminal));
    paragraphs.join("\n\n") + "\n"
}

/// One line that fits the terminal, without a line ending.
pub fn progress(progress: &Progress, terminal: Terminal) -> String {
    let stats = &progress.stats;
    let rate = if stats.seconds > 0.0 { stats.distinct as f64 / stats.seconds } else { 0.0 };
    let mut line = format!(
        "checking: {}, {} queued, depth {}, {} s, {}, {} states/s",
        numbers::counted(stats.distinct, "state"),
        numbers::grouped(stats.queued),
        numbers::grouped(stats.depth),
        numbers::grouped(stats.seconds as u64),
        numbers::bytes(progress.memory),
        numbers::grouped(rate as u64),
    );
    // A line that wraps could not be erased.
    while line.len() >= terminal.width() {
        line.truncate(line.rfind(", ").unwrap_or(0));
    }
    terminal.paint(Style::new().dimmed(), &line)
}
