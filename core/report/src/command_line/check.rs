//! The flags of an explicit search, and `ravel simulate` and `ravel graph`.

use clap::Args;

use super::design::DesignFlags;
use super::flags::{Deadlock, Form, Resources, Source};
use super::values::LARGEST;
use super::{Colors, Dump, Format, GraphFormat, Invocation, Output, ReportFormat, TraceFormat};
use crate::{CheckRequest, Simulation};

pub(super) const EXIT_CODES: &str = "\
Exit codes:
  0  holds     the search was complete and found nothing wrong
  1  violated  there is a counterexample
  2  error     the command line, the spec or its configuration is at fault
  3  unknown   a limit was reached, or the check was interrupted";

pub(super) const SIMULATE_EXIT_CODES: &str = "\
Exit codes:
  1  violated  there is a counterexample
  2  error     the command line, the spec or its configuration is at fault
  3  unknown   no walk found one, which proves nothing";

pub(super) const GRAPH_EXIT_CODES: &str = "\
Exit codes:
  0  the graph is drawn, or with --counterexample there is none
  1  the counterexample is drawn
  2  the command line, the spec or its configuration is at fault
  3  the graph is too large, or the run was interrupted";

#[derive(Args)]
pub(super) struct Check {
    #[command(flatten)]
    model: Model,

    #[command(flatten)]
    limits: Limits,

    #[command(flatten)]
    design: DesignFlags,

    /// Go on after a violation, and report the first one of each formula
    #[arg(long = "continue", help_heading = None)]
    keep_going: bool,

    /// Leave out interleavings that cannot change the verdict (partial-order reduction)
    #[arg(long, help_heading = None)]
    reduce: bool,

    /// Keep SYMMETRY on beside a temporal property, although the verdict may then be wrong
    #[arg(long, help_heading = None)]
    unsound_symmetry: bool,

    /// Never answer `holds` after a partial search (this is always so)
    #[arg(long, help_heading = None)]
    require_exhaustive: bool,

    #[command(flatten)]
    reporting: Reporting,

    /// The form of progress on standard error: one line on a terminal, or a line of JSON each second
    #[arg(long, value_name = "FORMAT", default_value = "text", help_heading = "Output")]
    progress: Format,

    /// Count the steps of each action and the evaluations of each expression
    #[arg(long, help_heading = "Output")]
    coverage: bool,
}

// What `check` and `prove` do with what they find.
#[derive(Args)]
pub(super) struct Reporting {
    /// Treat a warning as an error
    #[arg(long, help_heading = None)]
    deny_warnings: bool,

    #[command(flatten)]
    form: Form<ReportFormat>,

    /// Write the counterexample to this file, if there is one
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    dump_trace: Option<String>,

    /// The form of that file: the Informal Trace Format, TLC's JSON, or a design's waveform or witness
    #[arg(long, value_name = "FORMAT", default_value = "itf", requires = "dump_trace", help_heading = "Output")]
    trace_format: TraceFormat,
}

#[derive(Args)]
#[command(mut_arg("file", |file| file.help("A .tla spec")))]
pub(super) struct Graph {
    /// The language of the drawing
    #[arg(long = "output", visible_alias = "format", value_name = "FORMAT", default_value = "dot")]
    #[arg(help_heading = "Output")]
    format: GraphFormat,

    /// Check the spec and draw its counterexample, not the state graph
    #[arg(long, visible_alias = "trace")]
    counterexample: bool,

    #[command(flatten)]
    model: Model,

    #[command(flatten)]
    limits: Limits,
}

#[derive(Args)]
pub(super) struct Simulate {
    /// The most states in one walk [default: 100]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..LARGEST))]
    depth: Option<u64>,

    /// How many walks to take [default: until interrupted]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..LARGEST))]
    walks: Option<u64>,

    #[command(flatten)]
    check: Check,
}

#[derive(Args)]
#[command(next_help_heading = "Model")]
struct Model {
    #[command(flatten)]
    source: Source,

    #[command(flatten)]
    deadlock: Deadlock,

    /// What random walks and draws start from [default: a new one for `simulate`, else 0]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(..LARGEST))]
    seed: Option<u64>,

    /// Let the spec write files
    #[arg(long)]
    allow_write: bool,

    /// Let the spec run commands
    #[arg(long)]
    allow_exec: bool,

    /// Stay on the portable evaluator, however long the run
    #[arg(long)]
    no_codegen: bool,

    /// Run generated code from the first state, and not only once the run proves long
    #[arg(long, conflicts_with = "no_codegen")]
    force_codegen: bool,
}

#[derive(Args)]
struct Limits {
    #[command(flatten)]
    resources: Resources,

    /// Give up after this many distinct states
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..LARGEST), help_heading = "Limits")]
    max_states: Option<u64>,
}

impl Model {
    fn request(self, limits: Limits) -> CheckRequest {
        CheckRequest {
            no_deadlock: self.deadlock.no_deadlock,
            allow_write: self.allow_write,
            allow_exec: self.allow_exec,
            codegen: (self.no_codegen || self.force_codegen).then_some(self.force_codegen),
            seed: self.seed.unwrap_or(0),
            max_states: limits.max_states,
            ..self.source.request(limits.resources)
        }
    }
}

impl Reporting {
    pub fn request(&self, request: CheckRequest) -> CheckRequest {
        CheckRequest { deny_warnings: self.deny_warnings, export: self.trace_format.export(), ..request }
    }

    pub fn output(&self, colors: Colors) -> Output {
        let dump = self.dump_trace.clone().map(|path| Dump { path, format: self.trace_format });
        Output { dump, ..self.form.format().output(colors) }
    }
}

impl Check {
    pub fn request(self) -> CheckRequest {
        CheckRequest {
            keep_going: self.keep_going,
            coverage: self.coverage,
            reduce: self.reduce,
            unsound_symmetry: self.unsound_symmetry,
            ..self.design.request(self.reporting.request(self.model.request(self.limits)))
        }
    }

    pub fn output(&self, colors: Colors) -> Output {
        Output { progress: self.progress, ..self.reporting.output(colors) }
    }
}

impl Simulate {
    pub fn invocation(self, colors: Colors, fresh_seed: u32) -> Invocation {
        let seed = self.check.model.seed.unwrap_or(fresh_seed.into());
        let simulation = Some(Simulation { depth: self.depth, walks: self.walks });
        let output = Output { seed: Some(seed), ..self.check.output(colors) };
        Invocation::in_memory(output, CheckRequest { seed, simulation, ..self.check.request() })
    }
}

impl Graph {
    pub fn invocation(self, colors: Colors) -> Invocation {
        let output = Output { drawing: Some(self.format), ..Output::new(None, colors) };
        let request = self.model.request(self.limits);
        match self.counterexample {
            true => Invocation::in_memory(output, request),
            false => Invocation::Graph { request: CheckRequest { workers: Some(1), ..request }, output },
        }
    }
}
