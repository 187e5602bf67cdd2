//! Reports for people at a terminal. Every piece of text that a spec can influence passes through `escape`.

mod certificate;
mod coverage;
mod design;
mod drawing;
mod escape;
mod explanation;
mod induction;
mod net;
mod proof;
mod protocol;
mod snippet;
mod storage;
mod table;
mod trace;
mod types;
mod verdict;
mod wrap;

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use anstyle::Style;

pub use certificate::verification;
pub use drawing::{dot, mermaid};
pub use escape::{escape_json, escape_lines};
pub use explanation::{explanation, steps};
pub use induction::induction;
pub use protocol::protocol;
pub use snippet::diagnostic;
pub use trace::states;
pub use types::types;
pub use verdict::{detail, failure, headline};

use crate::{Diagnostic, Progress, Report, Severity, Trace, Verdict, Violation, numbers};

/// What the terminal can show.
#[derive(Clone, Copy, Debug)]
pub struct Terminal {
    /// Whether to write colours, as ANSI escapes.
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
    let mut paragraphs: Vec<String> = diagnostics(&report.diagnostics, Severity::Warning, terminal).collect();
    paragraphs.extend(report.coverage.iter().flat_map(|coverage| coverage::tables(coverage, terminal)));
    for finding in &report.further {
        paragraphs.push(counterexample(report, &finding.violation, finding.trace.as_ref(), terminal));
    }
    paragraphs.extend(run(report, report.trace.as_ref(), terminal));
    paragraphs.extend(diagnostics(&report.diagnostics, Severity::Error, terminal));
    paragraphs.extend(proof::invariant(report, terminal));
    paragraphs.push(verdict::verdict(report, terminal));
    paragraphs.join("\n\n") + "\n"
}

/// One of the report's violations, after its trace.
pub fn counterexample(report: &Report, violation: &Violation, trace: Option<&Trace>, terminal: Terminal) -> String {
    let mut paragraphs = run(report, trace, terminal);
    paragraphs.push(verdict::violation(report, Some(violation), trace, "", terminal));
    paragraphs.join("\n\n")
}

fn run(report: &Report, trace: Option<&Trace>, terminal: Terminal) -> Vec<String> {
    match (trace, &report.net) {
        (None, _) => Vec::new(),
        (Some(trace), Some(net)) => net::run(net, trace, terminal),
        (Some(trace), None) if report.design.is_some() => design::table(trace, terminal),
        (Some(trace), None) => states(trace, terminal),
    }
}

/// A value in TLA+ syntax, laid out if there are `columns` to fit.
pub fn value(text: &str, columns: Option<u16>) -> String {
    let text = escape::escape(text);
    columns.filter(|&columns| columns > 0).map(|columns| wrap::wrap("", &text, 0, columns.into())).unwrap_or(text)
}

/// The diagnostics and the verdict, for a command that shows the trace in another way or has none.
pub fn outcome(report: &Report, terminal: Terminal) -> String {
    let all =
        [Severity::Warning, Severity::Error].into_iter().flat_map(|it| diagnostics(&report.diagnostics, it, terminal));
    let verdict = (report.verdict != Verdict::Error).then(|| verdict::verdict(report, terminal));
    all.chain(verdict).collect::<Vec<_>>().join("\n\n") + "\n"
}

fn diagnostics(all: &[Diagnostic], severity: Severity, terminal: Terminal) -> impl Iterator<Item = String> {
    let chosen = all.iter().filter(move |diagnostic| diagnostic.severity == severity);
    chosen.map(move |chosen| diagnostic(chosen, terminal))
}

/// One line that fits the terminal, without a line ending.
pub fn progress(progress: &Progress, terminal: Terminal) -> String {
    let stats = &progress.stats;
    let (states, counts) = if stats.walks > 0 {
        let (walks, states) = (numbers::counted(stats.walks, "walk"), numbers::counted(stats.generated, "state"));
        (stats.generated, format!("simulating: {walks}, {states}"))
    } else if stats.depth == 0 && stats.queued == 0 {
        // Several engines work on a net, and have no depth in common.
        (stats.distinct, format!("checking: {}", numbers::counted(stats.distinct, "state")))
    } else {
        let (states, queued) = (numbers::counted(stats.distinct, "state"), numbers::grouped(stats.queued));
        (stats.distinct, format!("checking: {states}, {queued} queued, depth {}", numbers::grouped(stats.depth)))
    };
    let storage = progress.storage.unwrap_or_default();
    let found = states.saturating_sub(storage.resumed.unwrap_or(0));
    let rate = if stats.seconds > 0.0 { found as f64 / stats.seconds } else { 0.0 };
    let mut spent = format!("{} s, {}", numbers::grouped(stats.seconds as u64), numbers::bytes(progress.memory));
    spent.extend((storage.disk > 0).then(|| format!(" + {} disk", numbers::bytes(storage.disk))));
    let mut line = match states {
        // The symbolic engines count no states.
        0 if stats.depth == 0 => format!("checking: {spent}"),
        0 => format!("checking: depth {}, {spent}", numbers::grouped(stats.depth)),
        _ => format!("{counts}, {spent}, {} states/s", numbers::grouped(rate as u64)),
    };
    // A line that wraps could not be erased.
    while line.len() >= terminal.width() {
        line.truncate(line.rfind(", ").unwrap_or(0));
    }
    terminal.paint(Style::new().dimmed(), &line)
}
