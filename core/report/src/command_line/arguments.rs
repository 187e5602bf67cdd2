//! The subcommands and their flags. The doc comments here are the help text.

use clap::{Args, ColorChoice, Parser, Subcommand, ValueHint};
use clap_complete::Shell;

use super::design::{self, DesignFlags};
use super::{
    Colors, Dump, Format, GraphFormat, Output, ReportFormat, TraceFormat, certificate, compare, contest, proof, storage,
};
use crate::{CheckRequest, Simulation};

const EXIT_CODES: &str = "\
Exit codes:
  0  holds     the search was complete and found nothing wrong
  1  violated  there is a counterexample
  2  error     the command line, the spec or its configuration is at fault
  3  unknown   a limit was reached, or the check was interrupted";

const PCAL_FLAGS: &str = "\
Flags:
  -wf, -sf, -wfNext, -nof  weak or strong fairness for each process, weak for Next, or none
  -termination             check Termination, by default under -wf
  -noDoneDisjunct          do not let a finished algorithm stutter
  -label, -reportLabels    add missing labels, and say where
  -labelRoot NAME          what added labels start with [default: Lbl_]
  -lineWidth N             the width of the translation [default: 78]
  -version N               translate as this version of PlusCal does
  -nocfg, -noold           write no .cfg file, or no .old copy
  -unixEOL                 end every line with a line feed alone";

/// A model checker for TLA+, Petri nets and hardware
#[derive(Parser)]
#[command(name = "ravel", bin_name = "ravel", version, after_help = EXIT_CODES)]
pub(super) struct Arguments {
    #[command(subcommand)]
    pub command: Command,

    /// When to use colour
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto", help_heading = "Output")]
    pub color: ColorChoice,
}

#[derive(Subcommand)]
pub(super) enum Command {
    /// Explore every reachable state of a spec, a design or a net and check its properties
    #[command(after_help = EXIT_CODES)]
    Check(storage::Search),

    /// Prove the invariants of a spec with SAT solvers, without listing its states
    #[command(after_help = proof::PROVE_EXIT_CODES)]
    Prove(proof::Prove),

    /// Check TLAPS proofs, and grade proof tasks
    Proof(Native),

    /// Check whether an invariant is inductive, and show which action breaks which conjunct
    #[command(after_help = proof::INDUCT_EXIT_CODES)]
    Induct(proof::Induct),

    /// Infer the type and the finite domain of each variable of a spec
    #[command(after_help = proof::TYPECHECK_EXIT_CODES)]
    Typecheck(proof::Typecheck),

    /// Check a spec, a design or a net, and write a certificate for the verdict
    #[command(after_help = EXIT_CODES)]
    Certify(certificate::Certify),

    /// Confirm that a certificate proves its claim, without any search
    #[command(after_help = certificate::EXIT_CODES)]
    CertCheck(certificate::CertCheck),

    /// Look for violations along random walks, in a model that is too large to explore
    #[command(after_help = EXIT_CODES)]
    Simulate(Simulate),

    /// Draw the state graph of a small model, or a counterexample
    Graph(Graph),

    /// Translate the PlusCal algorithm of a file, in place
    #[command(override_usage = "ravel pcal [FLAGS] <FILE>", after_help = PCAL_FLAGS)]
    Pcal {
        /// A .tla file, after any flags of pcal.trans
        #[arg(value_name = "FILE", required = true, allow_hyphen_values = true, value_hint = ValueHint::FilePath)]
        words: Vec<String>,
    },

    /// Check a spec with TLC's flags, output and exit codes
    #[command(override_help = crate::tlc::HELP)]
    Tlc {
        #[arg(allow_hyphen_values = true, value_hint = ValueHint::FilePath)]
        words: Vec<String>,
    },

    /// Check a spec with TLC and with Ravel, and show verdicts, counts, time and memory side by side
    #[command(after_help = compare::EXIT_CODES)]
    Compare(compare::Compare),

    /// Check an AIGER design as the Hardware Model Checking Competition does
    #[command(after_help = design::EXIT_CODES)]
    Aiger(design::Aiger),

    /// Check a BTOR2 design as the Hardware Model Checking Competition does
    #[command(after_help = design::EXIT_CODES)]
    Btor2(design::Btor2),

    /// Examine a Petri net as the Model Checking Contest does
    #[command(visible_alias = "petri", after_help = contest::AFTER_HELP)]
    Mcc(contest::Contest),

    /// Report the errors in a module or a configuration, or print its syntax tree as JSON
    Parse(Native),

    /// Find unused definitions, variables that an action leaves open, and properties that are never checked
    Lint(Native),

    /// Start a spec and its configuration
    Init(Native),

    /// Evaluate an expression, in a spec's context if one is given
    Eval(Native),

    /// Evaluate expressions as you type them
    Repl(Native),

    /// Say why a counterexample is one, or what an error code means
    Explain(Native),

    /// Write a spec as a Rust module, with a harness that replays traces against your own code
    Codegen(Native),

    /// Serve an editor, with the Language Server Protocol over standard input and output
    Lsp(Native),

    /// Hold an AI agent's tool calls to a policy: grade a finished run, or block calls as they come
    Guard(Native),

    /// Design, verify and run a coordination protocol for several agents
    Protocol(Native),

    /// Keep evidence and what it rests on, and withdraw all that rests on a bad input
    Ledger(Native),

    /// Have a language model mend a spec until it holds, without weakening its properties
    Repair(Native),

    /// Offer the checker's jobs as MCP tools, over standard input and output
    Mcp(Native),

    /// Say which language models and agent harnesses are available
    Doctor(Native),

    /// Learn TLA+ in short lessons, with exercises that check themselves
    Tutorial(Tutorial),

    /// Print a script that completes ravel's arguments in a shell
    Completions {
        /// The shell that will run the script
        shell: Shell,
    },
}

/// A command whose flags only the native binary knows.
#[derive(Args)]
#[command(disable_help_flag = true)]
pub(super) struct Native {
    #[arg(allow_hyphen_values = true, value_hint = ValueHint::AnyPath)]
    words: Vec<String>,
}

#[derive(Args)]
pub(super) struct Check {
    #[command(flatten)]
    model: Model,

    #[command(flatten)]
    limits: Limits,

    #[command(flatten)]
    design: DesignFlags,

    /// What to check, such as 'AG (p + q <= 1)' [default: that there is no deadlock]
    #[arg(long, value_name = "FORMULA", allow_hyphen_values = true, help_heading = "Petri nets")]
    formula: Option<String>,

    /// Go on after a violation, and report the first one of each formula
    #[arg(long = "continue", help_heading = None)]
    keep_going: bool,

    /// Treat a warning as an error
    #[arg(long, help_heading = None)]
    deny_warnings: bool,

    /// Leave out interleavings that cannot change the verdict (partial-order reduction)
    #[arg(long, help_heading = None)]
    reduce: bool,

    /// Keep SYMMETRY on beside a temporal property, although the verdict may then be wrong
    #[arg(long, help_heading = None)]
    unsound_symmetry: bool,

    /// Never answer `holds` after a partial search (this is always so)
    #[arg(long, help_heading = None)]
    require_exhaustive: bool,

    /// The form of the report on standard output
    #[arg(long, value_name = "FORMAT", default_value = "text", help_heading = "Output")]
    output: ReportFormat,

    /// The form of progress on standard error: one line on a terminal, or a line of JSON each second
    #[arg(long, value_name = "FORMAT", default_value = "text", help_heading = "Output")]
    progress: Format,

    /// Count the steps of each action and the evaluations of each expression
    #[arg(long, help_heading = "Output")]
    coverage: bool,

    #[command(flatten)]
    trace: TraceFlags,
}

#[derive(Args)]
pub(super) struct TraceFlags {
    /// Write the counterexample to this file, if there is one
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath, help_heading = "Output")]
    dump_trace: Option<String>,

    /// The form of that file: the Informal Trace Format, TLC's JSON, or a design's waveform or witness
    #[arg(long, value_name = "FORMAT", default_value = "itf", requires = "dump_trace", help_heading = "Output")]
    pub trace_format: TraceFormat,
}

#[derive(Args)]
pub(super) struct LedgerFlag {
    /// Record the verdict in this evidence ledger, citing the files and assumptions that it rests on
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath, help_heading = "Output")]
    pub ledger: Option<String>,
}

#[derive(Args, Debug)]
pub struct Tutorial {
    /// The number of the lesson to start with [default: where you left off]
    pub lesson: Option<usize>,

    /// List the lessons, and which of them you have solved
    #[arg(long, conflicts_with = "lesson")]
    pub list: bool,

    /// Where your files and your progress are kept
    #[arg(long, value_name = "DIR", default_value = "ravel-tutorial", value_hint = ValueHint::DirPath)]
    pub folder: String,
}

#[derive(Args)]
pub(super) struct Graph {
    /// The language of the drawing
    #[arg(long, value_name = "FORMAT", default_value = "dot")]
    pub format: GraphFormat,

    /// Check the spec and draw its counterexample, not the state graph
    #[arg(long)]
    pub trace: bool,

    #[command(flatten)]
    pub model: Model,

    #[command(flatten)]
    pub limits: Limits,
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
    pub check: Check,
}

#[derive(Args)]
#[command(next_help_heading = "Model")]
pub struct Source {
    /// A .tla spec, a .pnml net, or a design: an .aag, .aig or .btor2 file
    #[arg(value_hint = ValueHint::FilePath, help_heading = None)]
    file: String,

    /// A .cfg file, or a .tla file with a CONFIG block [default: the spec's own]
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    config: Option<String>,

    /// Give a constant a value, overriding the configuration (repeatable)
    #[arg(long, value_name = "NAME=EXPR", value_parser = constant)]
    constant: Vec<String>,

    /// Also look for modules in this folder (repeatable)
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    library: Vec<String>,

    /// Check the PlusCal algorithm, and not the translation that is stored beside it
    #[arg(long)]
    translate: bool,
}

#[derive(Args)]
#[command(next_help_heading = "Model")]
pub(super) struct Model {
    #[command(flatten)]
    source: Source,

    /// Allow states that have no successor
    #[arg(long)]
    no_deadlock: bool,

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
#[command(next_help_heading = "Limits")]
pub(super) struct Limits {
    #[command(flatten)]
    resources: Resources,

    /// Give up after this many distinct states
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..LARGEST))]
    max_states: Option<u64>,
}

#[derive(Args, Default)]
#[command(next_help_heading = "Limits")]
pub struct Resources {
    /// How many threads search [default: all cores]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1024))]
    workers: Option<u32>,

    /// Give up after this long
    #[arg(long, value_name = "SECONDS", value_parser = seconds, allow_negative_numbers = true)]
    timeout: Option<f64>,

    /// The most memory for states and values, such as 512M or 4G [default: most of what is free]
    #[arg(long, value_name = "SIZE", value_parser = size)]
    memory: Option<u64>,
}

/// JavaScript holds integers below this exactly.
pub(super) const LARGEST: u64 = 1 << 53;

impl Source {
    pub fn request(self, resources: Resources) -> CheckRequest {
        CheckRequest {
            spec: self.file,
            config: self.config,
            library: self.library,
            constants: self.constant,
            translate: self.translate,
            workers: resources.workers,
            timeout: resources.timeout,
            memory: resources.memory,
            ..CheckRequest::default()
        }
    }
}

impl Model {
    pub fn request(self, limits: Limits) -> CheckRequest {
        CheckRequest {
            no_deadlock: self.no_deadlock,
            allow_write: self.allow_write,
            allow_exec: self.allow_exec,
            codegen: (self.no_codegen || self.force_codegen).then_some(self.force_codegen),
            seed: self.seed.unwrap_or(0),
            max_states: limits.max_states,
            ..self.source.request(limits.resources)
        }
    }
}

impl TraceFlags {
    pub fn output(&self, format: ReportFormat, colors: Colors) -> Output {
        let dump = self.dump_trace.clone().map(|path| Dump { path, format: self.trace_format });
        Output { dump, ..format.output(colors) }
    }
}

impl Check {
    pub fn request(self) -> CheckRequest {
        CheckRequest {
            keep_going: self.keep_going,
            deny_warnings: self.deny_warnings,
            coverage: self.coverage,
            reduce: self.reduce,
            unsound_symmetry: self.unsound_symmetry,
            property: self.design.property,
            solver: self.design.solver,
            formula: self.formula,
            export: self.trace.trace_format.export(),
            ..self.model.request(self.limits)
        }
    }

    pub fn output(&self, colors: Colors) -> Output {
        Output { progress: self.progress, ..self.trace.output(self.output, colors) }
    }
}

impl Simulate {
    pub fn request(self, fresh_seed: u32) -> CheckRequest {
        let seed = self.check.model.seed.unwrap_or(fresh_seed.into());
        let simulation = Some(Simulation { depth: self.depth, walks: self.walks });
        CheckRequest { seed, simulation, ..self.check.request() }
    }
}

fn constant(text: &str) -> Result<String, &'static str> {
    match text.split_once('=') {
        Some((name, value)) if !name.trim().is_empty() && !value.trim().is_empty() => Ok(text.into()),
        _ => Err("write a name, `=` and an expression, such as N=3 or 'Nodes={1, 2}'"),
    }
}

pub fn seconds(text: &str) -> Result<f64, &'static str> {
    let seconds = text.parse().ok().filter(|seconds: &f64| seconds.is_finite() && *seconds > 0.0);
    seconds.ok_or("write a number of seconds above zero, such as 30 or 0.5")
}

pub fn size(text: &str) -> Result<u64, &'static str> {
    const FORM: &str = "write a number and one of K, M, G or T, such as 512M or 4G";
    let text = text.to_ascii_uppercase();
    let (number, unit) = text.split_at(text.find(['K', 'M', 'G', 'T']).ok_or(FORM)?);
    let shift = match unit.strip_suffix("IB").or(unit.strip_suffix('B')).unwrap_or(unit) {
        "K" => 10,
        "M" => 20,
        "G" => 30,
        "T" => 40,
        _ => return Err(FORM),
    };
    let bytes = number.trim().parse::<f64>().map_err(|_| FORM)? * (1u64 << shift) as f64;
    if (1.0..LARGEST as f64).contains(&bytes) { Ok(bytes as u64) } else { Err(FORM) }
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::*;

    #[test]
    fn the_definition_is_consistent() {
        Arguments::command().debug_assert();
    }

    #[test]
    fn a_size_needs_a_unit() {
        assert_eq!(["512M", "4g", "1.5GiB", "2 kB"].map(size), [512 << 20, 4 << 30, 3 << 29, 2048].map(Ok));
        for text in ["512", "G", "0M", "-1G", "4GG", "nanM", "1e30T", "é"] {
            assert!(size(text).is_err(), "{text}");
        }
    }
}
