//! The order of TLC's messages. A shell tells an [`Output`] what happens, and writes the text that it gets back.
//!
//! Each `now` is in seconds since 1970.

use alloc::format;
use alloc::string::String;

use ravel_base::path::is_module;

use super::Run;
use super::clock::{date, duration};
use super::exit::{errors, is_from_parser, took_all_walks};
use super::messages::{GENERAL, Messages, cause, describe, note, range};
use super::notation::module;
use crate::numbers::grouped;
use crate::{Diagnostic, Phase, Report, Severity, Stats, Verdict, ViolationKind};

const FIRST_PROGRESS_SECONDS: f64 = 3.0;
const PROGRESS_SECONDS: f64 = 60.0;

/// How far the messages have come.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    Parsing,
    InitialStates,
    Searching,
}

#[derive(Clone)]
pub struct Output {
    run: Run,
    stage: Stage,
    started: f64,
    progress_due: f64,
}

/// The answer to a command line that [`super::parse`] refused.
pub fn usage(mistake: &str, tool: bool) -> String {
    let mut out = Messages::new(tool, false);
    out.error(1102, &format!("{mistake}\nUsage: ravel tlc [-help] [-option] inputfile"));
    out.text
}

impl Output {
    pub fn start(run: Run, now: f64) -> (Self, String) {
        let progress_due = now + run.progress_interval.unwrap_or(f64::INFINITY).min(FIRST_PROGRESS_SECONDS);
        let output = Self { run, stage: Stage::Parsing, started: now, progress_due };
        let (mut out, request) = (output.messages(), &output.run.request);
        out.information(2262, concat!("TLC2 Version 2 (Ravel ", env!("CARGO_PKG_VERSION"), ")"));
        let workers = request.workers.unwrap_or(1);
        let setup =
            format!("with seed {} with {workers} worker{}.", request.seed.cast_signed(), plural(workers.into()));
        match request.simulation {
            Some(_) => out.information(2188, &format!("Running Random Simulation {setup}")),
            None => out.information(2187, &format!("Running breadth-first search Model-Checking {setup}")),
        }
        if output.run.tool {
            out.information(2220, "Starting SANY...");
        }
        (output, out.text)
    }

    /// For each file that the check reads. Editors find a module by this line, so the path should be absolute.
    pub fn read(&self, path: &str) -> String {
        let mut out = self.messages();
        if self.stage == Stage::Parsing && is_module(path) {
            out.line(&format!("Parsing file {path}"));
        }
        out.text
    }

    /// For a line that the spec prints.
    pub fn print(&mut self, line: &str, now: f64) -> String {
        let mut out = self.messages();
        self.end_parsing(&mut out, now);
        out.line(line);
        out.text
    }

    /// For when a checkpoint is begun in this folder.
    pub fn checkpointing(&self, folder: &str) -> String {
        let mut out = self.messages();
        out.information(2195, &format!("Checkpointing of run {folder}"));
        out.text
    }

    pub fn checkpointed(&self, now: f64) -> String {
        let mut out = self.messages();
        out.information(2196, &format!("Checkpointing completed at ({})", date(now)));
        out.text
    }

    /// For when the search has gone on from a checkpoint with so many states.
    pub fn recovered(&mut self, folder: &str, states: u64, queued: u64, now: f64) -> String {
        let mut out = self.messages();
        self.close_parser(&mut out, now);
        self.stage = Stage::Searching;
        out.information(2197, &format!("Starting recovery from checkpoint {folder}"));
        out.information(2198, &format!("Recovery completed. {states} states examined. {queued} states on queue."));
        out.text
    }

    /// For whenever the check pauses. Mostly there is nothing to say.
    pub fn progress(&mut self, stats: &Stats, now: f64) -> String {
        let mut out = self.messages();
        self.end_parsing(&mut out, now);
        if stats.depth > 1 || stats.walks > 0 {
            self.end_initial_states(&mut out, stats, now);
        }
        if self.stage == Stage::Searching && now >= self.progress_due {
            self.progress_due = now + self.run.progress_interval.unwrap_or(PROGRESS_SECONDS);
            self.counts(&mut out, stats, now);
        }
        out.text
    }

    /// All the rest. `files` says what became of each file that the flags ask for.
    pub fn finish(mut self, report: &Report, files: &[Written], now: f64) -> String {
        let mut out = self.messages();
        let parsed = !errors(report).any(is_from_parser);
        let loaded = errors(report).all(|error| error.phase == Phase::Evaluation);
        if !parsed {
            self.parser_errors(&mut out, report, now);
        } else if loaded {
            self.end_parsing(&mut out, now);
        } else {
            self.close_parser(&mut out, now);
        }
        let searched = loaded && (report.stats.generated > 0 || report.verdict == Verdict::Holds);
        if searched && report.trace.as_ref().is_none_or(|_| report.stats.initial > 0) {
            self.end_initial_states(&mut out, &report.stats, now);
        }
        self.warnings(&mut out, report);
        self.verdict(&mut out, report, now);
        for file in files {
            match file {
                Written::Trace(path) => out.line(&format!("\"CounterExample written: {path}\"")),
                Written::Skipped(_) if self.run.no_warnings => {}
                Written::Skipped(why) => out.warning(why),
                Written::Failed(why) => out.error(GENERAL, why),
            }
        }
        if searched {
            report.coverage.iter().for_each(|coverage| out.coverage(coverage, &date(now)));
            self.totals(&mut out, report, now);
        }
        let seconds = now - self.started;
        let took = if self.run.tool { format!("{}ms", (seconds * 1000.0) as u64) } else { duration(seconds) };
        out.information(2186, &format!("Finished in {took} at ({})", date(now)));
        out.text
    }

    fn messages(&self) -> Messages {
        Messages::new(self.run.tool, self.run.difftrace)
    }

    fn close_parser(&mut self, out: &mut Messages, now: f64) {
        if self.stage == Stage::Parsing {
            self.stage = Stage::InitialStates;
            if self.run.tool {
                out.information(2219, "SANY finished.");
            }
            out.information(2185, &format!("Starting... ({})", date(now)));
        }
    }

    fn end_parsing(&mut self, out: &mut Messages, now: f64) {
        if self.stage == Stage::Parsing {
            self.close_parser(out, now);
            out.information(2189, "Computing initial states...");
        }
    }

    fn end_initial_states(&mut self, out: &mut Messages, stats: &Stats, now: f64) {
        if self.stage == Stage::InitialStates {
            self.stage = Stage::Searching;
            let count = format!("{} distinct state{}", stats.initial, plural(stats.initial));
            out.information(2190, &format!("Finished computing initial states: {count} generated at {}.", date(now)));
        }
    }

    /// In the form of SANY's semantic errors, which is the one that editors can underline.
    fn parser_errors(&mut self, out: &mut Messages, report: &Report, now: f64) {
        for error in errors(report).filter(|error| is_from_parser(error)) {
            let file = error.location.as_ref().map_or(&self.run.request.spec, |location| &location.file);
            out.line(&format!("Semantic processing of module {}\n*** Errors: 1\n", module(file)));
            error.location.iter().for_each(|location| out.line(&(range(location) + "\n")));
            out.line(&cause(error));
            error.notes.iter().for_each(|related| out.line(&note(related)));
            out.line("");
        }
        self.close_parser(out, now);
        out.error(3002, "Parsing or semantic analysis failed.");
    }

    fn warnings(&self, out: &mut Messages, report: &Report) {
        if !self.run.no_warnings {
            self.run.warnings.iter().for_each(|warning| out.warning(warning));
            let warnings = report.diagnostics.iter().filter(|diagnostic| diagnostic.severity == Severity::Warning);
            warnings.for_each(|warning| out.warning(&with_notes(warning)));
        }
    }

    fn verdict(&self, out: &mut Messages, report: &Report, now: f64) {
        let first = report.violation.iter().map(|violation| (violation, &report.trace));
        for (violation, trace) in first.chain(report.further.iter().map(|found| (&found.violation, &found.trace))) {
            if violation.kind == ViolationKind::Liveness && self.run.request.simulation.is_none() {
                let part = if report.stats.queued == 0 { "complete" } else { "current" };
                let size = format!("{} total distinct states at ({})", report.stats.distinct, date(now));
                out.information(2192, &format!("Checking temporal properties for the {part} state space with {size}"));
            }
            out.violation(violation, trace.as_ref());
            out.explanation(violation);
        }
        if let Some(reason) = report.reason.as_ref().filter(|_| !took_all_walks(report)) {
            out.error(GENERAL, &format!("The check has no answer: {reason}."));
        }
        if let Some(folder) = &report.checkpoint {
            out.information(GENERAL, &format!("To go on from the last checkpoint, add: -recover {folder}"));
        }
        for error in errors(report).filter(|error| !is_from_parser(error) && error.code != "assertion-failed") {
            out.error(GENERAL, &if error.phase == Phase::Evaluation { describe(error) } else { with_notes(error) });
        }
        report.trace.iter().filter(|_| report.violation.is_none()).for_each(|trace| out.trace(trace));
        let failed = |error: &&Diagnostic| error.phase == Phase::Evaluation && error.location.is_some();
        errors(report).filter(failed).for_each(|error| out.positions(error));
        if report.verdict == Verdict::Holds {
            let body = format!(
                "Model checking completed. No error has been found.\n  \
                 Estimates of the probability that TLC did not check all reachable states\n  \
                 because two distinct states had the same fingerprint:\n  \
                 calculated (optimistic):  val = {:.1E}",
                report.stats.collision_probability
            );
            out.information(2193, &body);
        }
    }

    fn counts(&self, out: &mut Messages, stats: &Stats, now: f64) {
        let progress = |level: u64, distinct: String, queued: String| {
            let (date, generated) = (date(now), grouped(stats.generated));
            format!(
                "Progress({level}) at {date}: {generated} states generated, {distinct} distinct states found, \
                 {queued} states left on queue."
            )
        };
        match (&self.run.request.simulation, self.run.tool) {
            (None, _) => out.information(2200, &progress(stats.depth, grouped(stats.distinct), grouped(stats.queued))),
            (Some(_), true) => out.information(2209, &progress(stats.walks, "-1".into(), "-1".into())),
            (Some(_), false) => {
                out.line(&format!("Progress: {} states checked, {} traces generated", stats.generated, stats.walks));
            }
        }
    }

    fn totals(&self, out: &mut Messages, report: &Report, now: f64) {
        let (Stats { generated, distinct, queued, depth, .. }, request) = (report.stats, &self.run.request);
        if self.run.tool || request.simulation.is_some() {
            self.counts(out, &report.stats, now);
        }
        if request.simulation.is_some() {
            let seed = request.seed.cast_signed();
            let body = format!("The number of states generated: {generated}\nSimulation using seed {seed} and aril 0");
            return out.information(2210, &body);
        }
        let body =
            format!("{generated} states generated, {distinct} distinct states found, {queued} states left on queue.");
        out.information(2199, &body);
        if report.verdict != Verdict::Unknown {
            out.information(2194, &format!("The depth of the complete state graph search is {depth}."));
        }
    }
}

/// What became of a file that the flags ask for.
pub enum Written {
    Trace(String),
    /// It is not written, for this reason, and the run does not fail for that.
    Skipped(String),
    Failed(String),
}

fn with_notes(diagnostic: &Diagnostic) -> String {
    diagnostic.notes.iter().fold(describe(diagnostic), |text, related| text + "\n" + &note(related))
}

fn plural(count: u64) -> &'static str {
    if count == 1 { "" } else { "s" }
}
