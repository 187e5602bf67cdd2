//! The flags for designs, and the commands that follow the Hardware Model Checking Competition.

use clap::{Args, ValueHint};

use super::flags::Resources;
use super::{Colors, Dump, Exit, Invocation, Output, TraceFormat};
use crate::{CheckRequest, DesignFormat, Export, Report, SatSolver, Verdict, is_net};

pub(super) const EXIT_CODES: &str = "\
Exit codes:
  10  sat      there is a counterexample
  20  unsat    every property holds
  30  unknown  a limit was reached, or the check was interrupted
   2           the command line or the design is at fault";

#[derive(Args)]
pub(super) struct DesignFlags {
    /// Check only this property of a design: its name, or b0, b1, ... and j0, j1, ...
    #[arg(long, value_name = "NAME", help_heading = "Designs and nets")]
    property: Option<String>,

    /// What to check of a net, such as 'AG (p + q <= 1)' [default: that there is no deadlock]
    #[arg(long, value_name = "FORMULA", allow_hyphen_values = true, help_heading = "Designs and nets")]
    formula: Option<String>,

    #[command(flatten)]
    sat: Sat,
}

#[derive(Args)]
struct Sat {
    /// The SAT solver that searches [default: ravel]
    #[arg(long, value_name = "NAME", help_heading = None, display_order = 100)]
    solver: Option<SatSolver>,
}

impl DesignFlags {
    pub fn request(self, request: CheckRequest) -> CheckRequest {
        CheckRequest { property: self.property, formula: self.formula, solver: self.sat.solver, ..request }
    }
}

#[derive(Args)]
pub(super) struct Btor2 {
    /// The design
    #[arg(value_name = "MODEL", value_hint = ValueHint::FilePath)]
    model: String,

    /// Where to write the witness, if there is a counterexample
    #[arg(value_name = "CEX", value_hint = ValueHint::FilePath)]
    witness: Option<String>,

    #[command(flatten)]
    sat: Sat,

    #[command(flatten)]
    resources: Resources,
}

#[derive(Args)]
pub(super) struct Aiger {
    #[command(flatten)]
    common: Btor2,

    /// Where to write a witness circuit for certifaiger, if the design is safe: an .aag or .aig file
    #[arg(value_name = "CERT")]
    circuit: Option<String>,
}

impl Aiger {
    pub fn invocation(self, colors: Colors) -> Invocation {
        competition(DesignFormat::Aiger, ".aag or .aig", self.common, self.circuit, colors)
    }
}

impl Btor2 {
    pub fn invocation(self, colors: Colors) -> Invocation {
        competition(DesignFormat::Btor2, ".btor2 or .btor", self, None, colors)
    }
}

fn competition(format: DesignFormat, files: &str, flags: Btor2, circuit: Option<String>, colors: Colors) -> Invocation {
    let Btor2 { model, witness, sat: Sat { solver }, resources } = flags;
    let export = witness.as_ref().map(|_| Export::Witness);
    let dump = witness.map(|path| Dump { path, format: TraceFormat::Witness });
    let output = Output { dump, ..Output::new(None, colors) };
    if let Some(path) = [&model].into_iter().chain(&circuit).find(|path| DesignFormat::of(path) != Some(format)) {
        return Invocation::Reply(output.mistake(format!("{path} must end in {files}"), None));
    }
    if let Some(exit) = output.misnamed_trace() {
        return Invocation::Reply(exit);
    }
    let request = CheckRequest { solver, export, ..resources.request(model) };
    Invocation::Competition { request, circuit, output }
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

    /// The message for a safe design that has no witness circuit.
    pub fn without_circuit(&self, path: &str, reason: &str) -> String {
        crate::text::escape_lines(&format!("warning: {path} is not written: {reason}\n"))
    }
}

/// The mistakes that only the command line can see. The check itself refuses the rest.
pub(super) fn mistake(request: &CheckRequest, output: &Output) -> Option<Exit> {
    let (subject, instead_of_graph, formats) = match DesignFormat::of(&request.spec) {
        Some(_) => ("a design", "`check --trace-format vcd` gives a waveform", "write itf, vcd or witness"),
        None if is_net(&request.spec) => ("a net", "the playground draws a net and fires its runs", "write itf"),
        None => return None,
    };
    let (option, hint) = match &output.dump {
        _ if output.drawing.is_some() => ("graph", instead_of_graph),
        Some(Dump { format: TraceFormat::Tlc, .. }) => ("--trace-format tlc", formats),
        _ => return None,
    };
    Some(output.mistake(format!("`{option}` does not apply to {subject}"), Some(hint)))
}
