//! `ravel prove`, `ravel induct` and `ravel typecheck`.

use clap::Args;

use super::check::Reporting;
use super::design::DesignFlags;
use super::flags::{Deadlock, Form, LedgerFlag, Resources, Source};
use super::values::{LARGEST, other_than_spec};
use super::{Colors, Exit, Invocation, Output};
use crate::{CheckRequest, InductionReport, TypeReport, text};

pub(super) const PROVE_EXIT_CODES: &str = "\
Exit codes:
  0  holds     there is an inductive invariant, and its evidence was checked
  1  violated  there is a counterexample
  2  error     the command line, the spec or its configuration is at fault
  3  unknown   a limit or --depth was reached, or the spec cannot be encoded";

pub(super) const INDUCT_EXIT_CODES: &str = "\
Exit codes:
  0  yes      the invariant is inductive, and implies every goal
  1  no       there is a counterexample, which need not be reachable
  2  error    the command line, the invariant or the spec is at fault
  3  unknown  a limit was reached, or the spec cannot be encoded";

pub(super) const TYPECHECK_EXIT_CODES: &str = "\
Exit codes:
  0  there is no conflict, although a variable may have no domain
  2  there is one, or the command line or the spec is at fault
  3  the run had to be ended before there were any types";

#[derive(Args)]
struct Question {
    #[command(flatten)]
    source: Source,

    #[command(flatten)]
    deadlock: Deadlock,

    #[command(flatten)]
    resources: Resources,
}

#[derive(Args)]
pub(super) struct Prove {
    /// Only look for violations within this many steps. Finding none gives `unknown`
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(..LARGEST))]
    depth: Option<u64>,

    /// Prove the invariants for all constants that satisfy the assumptions, and write the TLAPS proof (native binary)
    #[arg(long, conflicts_with_all = ["depth", "translate", "ledger", "property", "formula"])]
    all_sizes: bool,

    /// Also write the certificate to this file, if there is one. With --all-sizes, where the proof goes
    #[arg(long, value_name = "FILE")]
    out: Option<String>,

    #[command(flatten)]
    question: Question,

    #[command(flatten)]
    design: DesignFlags,

    #[command(flatten)]
    reporting: Reporting,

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
    question: Question,

    #[command(flatten)]
    form: Form,
}

#[derive(Args)]
#[command(mut_arg("file", |file| file.help("A .tla spec")), mut_arg("workers", |workers| workers.hide(true)))]
pub(super) struct Typecheck {
    #[command(flatten)]
    source: Source,

    #[command(flatten)]
    resources: Resources,

    #[command(flatten)]
    form: Form,
}

impl Question {
    fn request(self) -> CheckRequest {
        CheckRequest { no_deadlock: self.deadlock.no_deadlock, ..self.source.request(self.resources) }
    }
}

impl Prove {
    pub fn invocation(self, colors: Colors) -> Invocation {
        let output = Output { ledger: self.ledger.ledger, ..self.reporting.output(colors) };
        let request = self.design.request(self.reporting.request(self.question.request()));
        let request = CheckRequest { depth: self.depth, ..request };
        if request.depth.is_some()
            && let Some(reply) = only_for_specs("--depth", &request, &output)
        {
            return reply;
        }
        if self.all_sizes {
            let refusal = only_for_specs("--all-sizes", &request, &output);
            return refusal.unwrap_or(Invocation::ProveAllSizes { request, path: self.out, output });
        }
        match (self.out, other_than_spec(&request.spec)) {
            // Their verdicts do not wait for a certificate, so none is made unless it is wanted.
            (None, Some(_)) => Invocation::in_memory(output, request),
            (path, _) => Invocation::Prove { request, path, output },
        }
    }
}

impl Induct {
    pub fn invocation(self, colors: Colors) -> Invocation {
        let request = CheckRequest { invariant: Some(self.invariant), workers: Some(1), ..self.question.request() };
        let output = self.form.output(colors);
        only_for_specs("induct", &request, &output).unwrap_or(Invocation::Induct { request, output })
    }
}

impl Typecheck {
    pub fn invocation(self, colors: Colors) -> Invocation {
        let request = CheckRequest { workers: Some(1), ..self.source.request(self.resources) };
        let output = self.form.output(colors);
        only_for_specs("typecheck", &request, &output).unwrap_or(Invocation::Typecheck { request, output })
    }
}

fn only_for_specs(word: &str, request: &CheckRequest, output: &Output) -> Option<Invocation> {
    let message = format!("`{word}` does not apply to {}", other_than_spec(&request.spec)?);
    Some(Invocation::Reply(output.mistake(message, Some("it is for TLA+ specs"))))
}

impl Output {
    /// `columns` is as for [`Output::report`].
    pub fn induction(&self, report: &InductionReport, columns: Option<u16>) -> Exit {
        self.answer(report, report.inductive.exit_code(), columns, |terminal| text::induction(report, terminal))
    }

    pub fn types(&self, report: &TypeReport, columns: Option<u16>) -> Exit {
        self.answer(report, report.exit_code(), columns, |terminal| text::types(report, terminal))
    }
}
