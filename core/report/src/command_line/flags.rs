//! The flags that many commands share. The doc comments of fields are the help text. One on a struct would become the
//! description of each command that has it.

use clap::{Args, ValueEnum, ValueHint};
use serde::Serialize;

use super::{Colors, Exit, Format, Output, ReportFormat, values};
use crate::{CheckRequest, Report};

// Whether a command answers in text or in another form.
#[derive(Args, Clone, Copy, Debug)]
#[group(skip)]
pub struct Form<F: ValueEnum + Send + Sync + 'static = Format> {
    /// The form of standard output [default: text]
    #[arg(long, alias = "format", value_name = "FORMAT", help_heading = "Output")]
    output: Option<F>,

    /// The same as --output json
    #[arg(long, conflicts_with = "output", help_heading = "Output")]
    json: bool,
}

impl Form {
    /// The form that was asked for, if any was.
    pub fn given(self) -> Option<Format> {
        self.output.or(self.json.then_some(Format::Json))
    }

    pub fn is_json(self) -> bool {
        self.given() == Some(Format::Json)
    }

    /// Whether it was spelt `--json`, with which a command that stands in for another tool's gives that tool's object.
    pub fn is_foreign(self) -> bool {
        self.json
    }

    /// For a command that judges its input. Errors in that are part of its report.
    pub fn output(self, colors: Colors) -> Output {
        Output::new(Some(self.given().unwrap_or(Format::Text)), colors)
    }

    /// For a command that makes or shows something. As text, a failure goes to standard error.
    pub fn failure(self, colors: Colors) -> Output {
        Output::new(self.is_json().then_some(Format::Json), colors)
    }

    pub fn finish(self, colors: Colors, result: Result<Exit, Box<Report>>) -> Exit {
        result.unwrap_or_else(|report| self.failure(colors).report(&report, None))
    }

    /// Ends with `answer` as JSON, or with its `text`.
    pub fn answer(self, answer: &impl Serialize, code: u8, text: impl FnOnce() -> String) -> Exit {
        if self.is_json() { Exit::json(answer, code) } else { Exit::text(text(), code) }
    }
}

impl Form<ReportFormat> {
    pub fn format(self) -> ReportFormat {
        self.output.unwrap_or(if self.json { ReportFormat::Json } else { ReportFormat::Text })
    }
}

#[derive(Args)]
#[group(skip)]
pub struct Library {
    /// Also look for modules in this folder (repeatable)
    #[arg(long, short = 'I', value_name = "DIR")]
    pub library: Vec<String>,
}

// What a spec is loaded with.
#[derive(Args)]
#[group(skip)]
pub struct Setting {
    /// A .cfg file, or a .tla file with a CONFIG block [default: the spec's own]
    #[arg(long, value_name = "FILE")]
    pub config: Option<String>,

    /// Give a constant a value, overriding the configuration (repeatable)
    #[arg(long, value_name = "NAME=EXPR", value_parser = values::constant)]
    pub constant: Vec<String>,

    #[command(flatten)]
    pub modules: Library,
}

#[derive(Args)]
#[group(skip)]
#[command(next_help_heading = "Model")]
pub struct Source {
    /// A .tla spec, a .pnml net, or a design: an .aag, .aig or .btor2 file
    #[arg(value_parser = values::model, value_hint = ValueHint::FilePath, help_heading = None)]
    file: String,

    #[command(flatten)]
    setting: Setting,

    /// Read the PlusCal algorithm, and not the translation that is stored beside it
    #[arg(long)]
    translate: bool,
}

#[derive(Args)]
#[group(skip)]
pub struct Deadlock {
    /// Allow states that have no successor
    #[arg(long, help_heading = "Model")]
    pub no_deadlock: bool,
}

#[derive(Args, Clone, Copy, Default)]
#[group(skip)]
pub struct Resources {
    /// How many threads work [default: all cores]
    #[arg(long, value_name = "N", value_parser = values::workers, help_heading = "Limits")]
    pub workers: Option<u32>,

    /// Give up after this long
    #[arg(long, value_name = "SECONDS", value_parser = values::seconds, help_heading = "Limits")]
    pub timeout: Option<f64>,

    /// The most memory to use, such as 512M or 4G [default: most of what is free]
    #[arg(long, value_name = "SIZE", value_parser = values::size, help_heading = "Limits")]
    pub memory: Option<u64>,
}

#[derive(Args)]
#[group(skip)]
pub(super) struct LedgerFlag {
    /// Record the verdict in this evidence ledger, citing what it rests on (native binary)
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    pub ledger: Option<String>,
}

impl Resources {
    pub fn request(self, spec: String) -> CheckRequest {
        let Resources { workers, timeout, memory } = self;
        CheckRequest { spec, workers, timeout, memory, ..CheckRequest::default() }
    }
}

impl Source {
    pub fn request(self, resources: Resources) -> CheckRequest {
        let Source { file, setting: Setting { config, constant, modules }, translate } = self;
        CheckRequest { config, constants: constant, library: modules.library, translate, ..resources.request(file) }
    }
}
