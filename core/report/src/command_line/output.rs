//! What a command writes when it ends.

use clap::ValueEnum;
use ravel_base::path::{is_config, is_module};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{Colors, json_line};
use crate::ci::{Ci, CiFormat};
use crate::text::{self, Terminal};
use crate::{CheckRequest, Diagnostic, Export, Graph, Progress, Report, Stats, Trace, VERSION, Verdict, tlc};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ValueEnum)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum Format {
    Text,
    Json,
}

/// The forms of a command that can also report to continuous integration. The others take a [`Format`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum ReportFormat {
    Text,
    Json,
    Sarif,
    Junit,
}

impl ReportFormat {
    pub fn output(self, colors: Colors) -> Output {
        let ci = |format| Some(Ci { format, subject: String::new(), keep_going: false, summary: None });
        let (format, ci) = match self {
            ReportFormat::Text => (Format::Text, None),
            ReportFormat::Json => (Format::Json, None),
            ReportFormat::Sarif => (Format::Text, ci(CiFormat::Sarif)),
            ReportFormat::Junit => (Format::Text, ci(CiFormat::Junit)),
        };
        Output { ci, ..Output::new(Some(format), colors) }
    }
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize, ValueEnum)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum GraphFormat {
    Dot,
    Mermaid,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize, ValueEnum)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum TraceFormat {
    Itf,
    Tlc,
    Vcd,
    Witness,
}

/// Where the counterexample goes.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Dump {
    pub path: String,
    pub format: TraceFormat,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Output {
    /// The form of the report on standard output. Without one, the report goes to standard error as text.
    pub format: Option<Format>,
    /// A form for continuous integration, which takes the place of the text.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(optional))]
    pub ci: Option<Ci>,
    /// The form in which a trace or a graph is drawn on standard output.
    pub drawing: Option<GraphFormat>,
    pub dump: Option<Dump>,
    /// The evidence ledger that the verdict is recorded in. Only the native binary keeps one.
    #[serde(skip)]
    pub ledger: Option<String>,
    /// The seed of a simulation.
    pub seed: Option<u64>,
    pub progress: Format,
    pub colors: Colors,
}

/// The last output of the process.
#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Exit {
    pub stdout: String,
    pub stderr: String,
    pub code: u8,
}

impl Output {
    pub const fn new(format: Option<Format>, colors: Colors) -> Self {
        Self { format, ci: None, drawing: None, dump: None, ledger: None, seed: None, progress: Format::Text, colors }
    }

    /// Tells a form for continuous integration what is being checked.
    pub(super) fn learn(&mut self, request: &CheckRequest) {
        if let Some(ci) = &mut self.ci {
            let has_extension = request.spec.rsplit(['/', '\\']).next().is_some_and(|name| name.contains('.'));
            ci.subject = format!("{}{}", request.spec, if has_extension { "" } else { ".tla" });
            ci.keep_going = request.keep_going;
        }
    }

    /// `columns` is the width of standard output, if that is a terminal.
    pub fn report(&self, report: &Report, columns: Option<u16>) -> Exit {
        let mut exit = Exit { code: report.verdict.exit_code(), ..Exit::default() };
        match (self.format, &report.trace) {
            _ if let Some(ci) = &self.ci => exit.stdout = ci.report(report, self.seed),
            (Some(Format::Json), _) => exit.stdout = json_line(report),
            // Nothing was checked, so there is no report to show.
            _ if is_mistake(report) => exit.stderr = text::outcome(report, self.stderr()),
            (Some(Format::Text), _) => {
                let terminal = Terminal { color: self.colors.stdout, columns };
                exit.stdout = text::report(report, terminal);
                exit.stdout.extend(self.seed.map(|seed| text::detail("seed", &seed.to_string(), terminal) + "\n"));
            }
            (None, trace) => {
                exit.stdout = trace.as_ref().map(|trace| self.graph(&trace.into()).stdout).unwrap_or_default();
                exit.stderr = text::outcome(report, self.stderr());
            }
        }
        exit
    }

    /// For a mistake on the command line.
    pub fn mistake(&self, message: impl Into<String>, hint: Option<&str>) -> Exit {
        self.report(&Report::error("usage", message, hint.map(String::from)), None)
    }

    /// Ends with `answer` as JSON, or with its `text` for standard output, which is `columns` wide.
    pub fn answer(
        &self,
        answer: &impl Serialize,
        code: u8,
        columns: Option<u16>,
        text: impl FnOnce(Terminal) -> String,
    ) -> Exit {
        match self.format {
            Some(Format::Json) => Exit::json(answer, code),
            _ => Exit::text(text(Terminal { color: self.colors.stdout, columns }), code),
        }
    }

    /// A line of `--progress json`. `before` is the progress in the line before, from which the rate is reckoned.
    pub fn progress_line(progress: &Progress, before: &Stats) -> String {
        let Progress { stats, memory, storage } = progress;
        let count = |stats: &Stats| if stats.walks > 0 { stats.generated } else { stats.distinct };
        let earlier = count(before).max(storage.and_then(|storage| storage.resumed).unwrap_or(0));
        let rate = (count(stats).saturating_sub(earlier) as f64 / (stats.seconds - before.seconds).max(1e-3)) as u64;
        let (disk, saved) = storage.map_or((0, None), |storage| (storage.disk, storage.saved));
        json!({ "version": VERSION, "stats": stats, "rate": rate, "memory": memory, "disk": disk, "saved": saved })
            .to_string()
            + "\n"
    }

    /// A line that the spec printed, for standard error.
    pub fn printed(&self, line: &str) -> String {
        match self.progress {
            Format::Text => text::escape_lines(line) + "\n",
            Format::Json => json_line(&json!({ "version": VERSION, "print": line })),
        }
    }

    /// A line of `--watch` between two checks, for standard error.
    pub fn status(&self, words: &str) -> String {
        match self.progress {
            Format::Text => format!("\n{}\n", text::escape_lines(words)),
            Format::Json => json_line(&json!({ "version": VERSION, "watch": words })),
        }
    }

    /// A line about the ledger, for standard error.
    pub fn recorded(&self, words: &str) -> String {
        match self.progress {
            Format::Text => text::escape_lines(words) + "\n",
            Format::Json => json_line(&json!({ "version": VERSION, "ledger": words })),
        }
    }

    pub fn graph(&self, graph: &Graph) -> Exit {
        let draw = |format| match format {
            GraphFormat::Dot => text::dot(graph),
            GraphFormat::Mermaid => text::mermaid(graph),
        };
        Exit { stdout: self.drawing.map(draw).unwrap_or_default(), ..Exit::default() }
    }

    /// For a translation whose files have been written.
    pub fn translated(&self, paths: &[String], warnings: &[Diagnostic]) -> Exit {
        let stdout = text::escape_lines(&format!("wrote {}\n", paths.join(", ")));
        let stderr = warnings.iter().map(|warning| text::diagnostic(warning, self.stderr()) + "\n\n").collect();
        Exit { stdout, stderr, code: 0 }
    }

    /// The refusal of a trace's file that is named like an input, which it would overwrite.
    pub(super) fn misnamed_trace(&self) -> Option<Exit> {
        let path = &self.dump.as_ref()?.path;
        let hint = Some("that extension is for a model or a configuration, so choose another");
        (is_module(path) || is_config(path) || super::values::other_than_spec(path).is_some())
            .then(|| self.mistake(format!("{path} is no name for a trace"), hint))
    }

    /// The message for a file that could not be written.
    pub fn unwritable(&self, path: &str, reason: &str) -> String {
        text::diagnostic(&unwritable(path, reason).diagnostics[0], self.stderr()) + "\n"
    }

    pub(super) fn stderr(&self) -> Terminal {
        Terminal { color: self.colors.stderr, columns: None }
    }
}

fn is_mistake(report: &Report) -> bool {
    matches!(&report.diagnostics[..], [only] if only.code == "usage") && report.verdict == Verdict::Error
}

pub(super) fn unwritable(path: &str, reason: &str) -> Report {
    let hint = "check that its folder exists and that you may write to both".into();
    Report::error("unwritable-file", format!("cannot write {path}: {reason}"), Some(hint))
}

impl TraceFormat {
    /// What the check has to be asked for.
    pub(super) fn export(self) -> Option<Export> {
        match self {
            TraceFormat::Itf | TraceFormat::Tlc => None,
            TraceFormat::Vcd => Some(Export::Vcd),
            TraceFormat::Witness => Some(Export::Witness),
        }
    }

    /// A file that holds nothing but the trace.
    pub fn file(self, trace: &Trace) -> String {
        let json = match self {
            TraceFormat::Vcd | TraceFormat::Witness => return trace.export.clone().unwrap_or_default(),
            TraceFormat::Tlc => tlc::trace_json(trace),
            TraceFormat::Itf => {
                let mut file = json!(trace);
                file["#meta"] = json!({ "format": "ITF", "description": "A counterexample from Ravel" });
                file.to_string()
            }
        };
        text::escape_json(&json) + "\n"
    }
}
