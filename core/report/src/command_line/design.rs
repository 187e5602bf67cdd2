//! The flags for designs, and the commands that follow the Hardware Model Checking Competition.

use std::ffi::OsString;

use clap::{Args, ValueHint};

use super::arguments::{Arguments, Command};
use super::{Colors, Dump, Exit, Output, TraceFormat};
use crate::{CheckRequest, DesignFormat, Export, Report, SatSolver, Verdict};

pub(super) const EXIT_CODES: &str = "\
Exit codes:
  10  sat      there is a counterexample
  20  unsat    every property holds
  30  unknown  a limit was reached, or the check was interrupted
   2           the command line or the design is at fault";

#[derive(Args)]
#[command(next_help_heading = "Designs")]
pub(super) struct DesignFlags {
    /// Check only this property: its name in the design, or b0, b1, ... and j0, j1, ...
    #[arg(long, value_name = "NAME")]
    pub property: Option<String>,

    /// The SAT solver that searches [default: ravel]
    #[arg(long, value_name = "NAME")]
    pub solver: Option<SatSolver>,
}

#[derive(Args)]
pub(super) struct Btor2 {
    /// The design
    #[arg(value_name = "MODEL", value_hint = ValueHint::FilePath)]
    model: String,

    /// Where to write the witness, if there is a counterexample
    #[arg(value_name = "CEX", value_hint = ValueHint::FilePath)]
    witness: Option<String>,

    /// How many threads search [default: all cores]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1024))]
    workers: Option<u32>,

    /// Give up after this long
    #[arg(long, value_name = "SECONDS", value_parser = super::arguments::seconds, allow_negative_numbers = true)]
    timeout: Option<f64>,

    /// Give up at this much memory, such as 512M or 4G [default: most of what is free]
    #[arg(long, value_name = "SIZE", value_parser = super::arguments::size)]
    memory: Option<u64>,

    /// The SAT solver that searches [default: ravel]
    #[arg(long, value_name = "NAME")]
    solver: Option<SatSolver>,
}

#[derive(Args)]
pub(super) struct Aiger {
    #[command(flatten)]
    common: Btor2,

    /// Where to write a witness circuit for certifaiger, if the design is safe: an .aag or .aig file
    #[arg(value_name = "CERT", value_hint = ValueHint::FilePath)]
    circuit: Option<String>,
}

/// What `ravel aiger` or `ravel btor2` asks for.
pub struct Competition {
    pub request: CheckRequest,
    pub output: Output,
    /// Where the witness circuit goes.
    pub circuit: Option<String>,
}

/// For a shell that checks designs, to ask before [`super::parse`], which refuses these commands.
pub fn competition(arguments: &[OsString], automatic: Colors) -> Option<Result<Competition, Exit>> {
    let asked = arguments.iter().any(|word| word == "aiger" || word == "btor2");
    let Arguments { command, color } = asked.then(|| super::read(arguments))?.ok()?;
    let (format, files, common, circuit) = match command {
        Command::Aiger(Aiger { common, circuit }) => (DesignFormat::Aiger, ".aag or .aig", common, circuit),
        Command::Btor2(common) => (DesignFormat::Btor2, ".btor2 or .btor", common, None),
        _ => return None,
    };
    let Btor2 { model, witness, workers, timeout, memory, solver } = common;
    let export = witness.as_ref().map(|_| Export::Witness);
    let dump = witness.map(|path| Dump { path, format: TraceFormat::Witness });
    let output = Output { dump, ..Output::new(None, automatic.or(color)) };
    if let Some(path) = [&model].into_iter().chain(&circuit).find(|path| DesignFormat::of(path) != Some(format)) {
        return Some(Err(output.report(&Report::error("usage", format!("{path} must end in {files}"), None), None)));
    }
    let written: Vec<&String> = output.dump.iter().map(|dump| &dump.path).chain(&circuit).collect();
    if written.contains(&&model) {
        return Some(Err(output.report(&Report::error("usage", format!("{model} would be overwritten"), None), None)));
    }
    let request = CheckRequest { spec: model, workers, timeout, memory, solver, export, ..CheckRequest::default() };
    Some(Ok(Competition { request, output, circuit }))
}

impl Output {
    /// One word on standard output, and the rest on standard error.
    pub fn competition_report(&self, report: &Report) -> Exit {
        let (word, code) = match report.verdict {
            Verdict::Violated => ("sat\n", 10),
            Verdict::Holds => ("unsat\n", 20),
            Verdict::Unknown => ("unknown\n", 30),
            Verdict::Error => ("", Verdict::Error.exit_code()),
        };
        Exit { stdout: word.into(), code, stderr: crate::text::outcome(report, self.stderr()) }
    }
}

/// The mistakes that only the command line can see. The check itself refuses the rest.
pub(super) fn mistake(request: &CheckRequest, output: &Output) -> Option<Report> {
    let (message, hint) = match (DesignFormat::of(&request.spec)?, &output.dump) {
        _ if output.drawing.is_some() => {
            ("`graph` does not apply to a design", "`check --trace-format vcd` gives a waveform")
        }
        (_, Some(Dump { format: TraceFormat::Tlc, .. })) => {
            ("`--trace-format tlc` does not apply to a design", "write itf, vcd or witness")
        }
        _ => return None,
    };
    Some(Report::error("usage", message, Some(hint.into())))
}
