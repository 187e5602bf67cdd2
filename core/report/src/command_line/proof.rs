//! `ravel prove`, `ravel induct` and `ravel typecheck`.

use clap::{Args, ValueHint};
use serde::Serialize;

use super::arguments::{LARGEST, LedgerFlag, Resources, Source, TraceFlags};
use super::{Colors, Exit, Format, Invocation, Output, ReportFormat};
use crate::text::{self, Terminal};
use crate::{CheckRequest, DesignFormat, InductionReport, Report, SatSolver, TypeReport, is_net};

pub(super) const PROVE_EXIT_CODES: &str = "\
Exit codes:
  0  holds     there is an inductive invariant, and its certificate or its proof was checked
  1  violated  there is a counterexample
  2  error     the command line, the spec or its configuration is at fault
  3  unknown   a limit or --depth was reached, or the spec cannot be encoded";

pub(super) const INDUCT_EXIT_CODES: &str = "\
Exit codes:
  0  yes      the invariant is inductive, and implies every goal
  1  no       there is a counterexample, which need not be reachable
  2  error    the command line, the invariant, the spec or its configuration is at fault
  3  unknown  a limit was reached, or the spec cannot be encoded";

pub(super) const TYPECHECK_EXIT_CODES: &str = "\
Exit codes:
  0  there is no conflict, although a variable may have no domain
  2  there is one, or the command line, the spec or its configuration is at fault
  3  the run had to be ended before there were any types";

#[derive(Args)]
pub(super) struct Prove {
    /// Only look for violations within this many steps. Finding none gives `unknown`
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(..LARGEST), allow_negative_numbers = true)]
    depth: Option<u64>,

    /// Prove the invariants for all constants that satisfy the assumptions, and write the TLAPS proof
    #[arg(long, conflicts_with_all = ["depth", "translate", "ledger", "property", "formula"])]
    all_sizes: bool,

    /// Also write the certificate to this file, if there is one. With --all-sizes, where the proof goes
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    out: Option<String>,

    /// The SAT solver that searches [default: ravel]
    #[arg(long, value_name = "NAME")]
    solver: Option<SatSolver>,

    /// Treat a warning as an error
    #[arg(long)]
    deny_warnings: bool,

    #[command(flatten)]
    source: Source,

    /// Allow states that have no successor
    #[arg(long, help_heading = "Model")]
    no_deadlock: bool,

    #[command(flatten)]
    resources: Resources,

    /// Check only this property of a design
    #[arg(long, value_name = "NAME", help_heading = "Designs and nets")]
    property: Option<String>,

    /// What to check of a net [default: that there is no deadlock]
    #[arg(long, value_name = "FORMULA", allow_hyphen_values = true, help_heading = "Designs and nets")]
    formula: Option<String>,

    /// The form of the report on standard output
    #[arg(long, value_name = "FORMAT", default_value = "text", help_heading = "Output")]
    output: ReportFormat,

    #[command(flatten)]
    trace: TraceFlags,

    #[command(flatten)]
    ledger: LedgerFlag,
}

#[derive(Args)]
#[command(mut_arg("file", |file| file.help("A .tla spec")), mut_arg("workers", |workers| workers.hide(true)))]
pub(super) struct Induct {
    /// The name of a definition, or any state predicate, such as 'TypeOK /\ n < 3'
    #[arg(long, value_name = "EXPR", allow_hyphen_values = true)]
    invariant: String,

    #[command(flatten)]
    source: Source,

    /// Allow states that have no successor
    #[arg(long, help_heading = "Model")]
    no_deadlock: bool,

    #[command(flatten)]
    resources: Resources,

    /// The form of the report on standard output
    #[arg(long, value_name = "FORMAT", default_value = "text", help_heading = "Output")]
    output: Format,
}

#[derive(Args)]
#[command(mut_arg("file", |file| file.help("A .tla spec")), mut_arg("workers", |workers| workers.hide(true)))]
pub(super) struct Typecheck {
    #[command(flatten)]
    source: Source,

    #[command(flatten)]
    resources: Resources,

    /// The form of the report on standard output
    #[arg(long, value_name = "FORMAT", default_value = "text", help_heading = "Output")]
    output: Format,
}

impl Prove {
    pub fn invocation(self, colors: Colors) -> Invocation {
        let output = Output { ledger: self.ledger.ledger, ..self.trace.output(self.output, colors) };
        let request = CheckRequest {
            depth: self.depth,
            solver: self.solver,
            deny_warnings: self.deny_warnings,
            no_deadlock: self.no_deadlock,
            property: self.property,
            formula: self.formula,
            export: self.trace.trace_format.export(),
            ..self.source.request(self.resources)
        };
        if request.depth.is_some()
            && let Some(reply) = only_for_specs("--depth", &request, &output)
        {
            return reply;
        }
        if self.all_sizes {
            let refusal = only_for_specs("--all-sizes", &request, &output);
            return refusal.unwrap_or(Invocation::ProveAllSizes { request, path: self.out, output });
        }
        match (self.out, other_subject(&request)) {
            // Their verdicts do not wait for a certificate, so none is made unless it is wanted.
            (None, Some(_)) => Invocation::in_memory(output, request),
            (path, _) => Invocation::Prove { request, path, output },
        }
    }
}

impl Induct {
    pub fn invocation(self, colors: Colors) -> Invocation {
        let Induct { invariant, source, no_deadlock, resources, output } = self;
        let request =
            CheckRequest { invariant: Some(invariant), no_deadlock, workers: Some(1), ..source.request(resources) };
        let output = Output::new(Some(output), colors);
        only_for_specs("induct", &request, &output).unwrap_or(Invocation::Induct { request, output })
    }
}

impl Typecheck {
    pub fn invocation(self, colors: Colors) -> Invocation {
        let request = CheckRequest { workers: Some(1), ..self.source.request(self.resources) };
        let output = Output::new(Some(self.output), colors);
        only_for_specs("typecheck", &request, &output).unwrap_or(Invocation::Typecheck { request, output })
    }
}

fn other_subject(request: &CheckRequest) -> Option<&'static str> {
    DesignFormat::of(&request.spec).map(|_| "a design").or(is_net(&request.spec).then_some("a net"))
}

fn only_for_specs(word: &str, request: &CheckRequest, output: &Output) -> Option<Invocation> {
    let message = format!("`{word}` does not apply to {}", other_subject(request)?);
    Some(Invocation::Reply(output.report(&Report::error("usage", message, Some("it is for TLA+ specs".into())), None)))
}

impl Output {
    /// `columns` is as for [`Output::report`].
    pub fn induction(&self, report: &InductionReport, columns: Option<u16>) -> Exit {
        self.either(report, text::induction, columns, report.inductive.exit_code())
    }

    pub fn types(&self, report: &TypeReport, columns: Option<u16>) -> Exit {
        self.either(report, text::types, columns, report.exit_code())
    }

    fn either<R: Serialize>(
        &self,
        report: &R,
        show: fn(&R, Terminal) -> String,
        columns: Option<u16>,
        code: u8,
    ) -> Exit {
        let stdout = match self.format {
            Some(Format::Json) => {
                text::escape_json(&serde_json::to_string(report).expect("every key is a string")) + "\n"
            }
            _ => show(report, Terminal { color: self.colors.stdout, columns }),
        };
        Exit { stdout, stderr: String::new(), code }
    }
}
