//! `ravel certify` and `ravel cert-check`.

use clap::Args;
use serde_json::json;

use super::check::Check;
use super::flags::{Form, LedgerFlag, Resources};
use super::json::shared_verdict;
use super::output::unwritable;
use super::{Colors, Exit, Format, Invocation, Output};
use crate::text::{self, Terminal};
use crate::{Report, Verdict, Verification, VerifyRequest, numbers};

pub(super) const EXIT_CODES: &str = "\
Exit codes:
  0  accepted    the certificate proves its claim, be that `holds` or `violated`
  1  refused     it does not, or it is about other files
  2  unreadable  it is damaged or too new, or the command line is at fault
  3  unknown     a limit was reached, or the check was interrupted";

#[derive(Args)]
pub(super) struct Certify {
    /// Where to write the certificate. Without a certificate, the file is left alone
    #[arg(long, value_name = "CERT")]
    out: String,

    #[command(flatten)]
    check: Check,

    #[command(flatten)]
    ledger: LedgerFlag,
}

#[derive(Args)]
pub(super) struct CertCheck {
    /// The certificate, or - for standard input
    #[arg(value_name = "CERT")]
    file: String,

    /// Demand that it is about this model and the files beside it; again for each file elsewhere
    #[arg(long, value_name = "FILE")]
    against: Vec<String>,

    #[command(flatten)]
    resources: Resources,

    #[command(flatten)]
    form: Form,
}

impl Certify {
    pub fn invocation(self, colors: Colors) -> Invocation {
        let output = Output { ledger: self.ledger.ledger, ..self.check.output(colors) };
        Invocation::Certify { output, request: self.check.request(), path: self.out }
    }
}

impl CertCheck {
    pub fn invocation(self, colors: Colors) -> Invocation {
        let CertCheck { file, against, resources: Resources { workers, timeout, memory }, form } = self;
        let request = VerifyRequest { against, workers, timeout, memory };
        Invocation::Verify { request, path: file, output: form.output(colors) }
    }
}

impl Output {
    /// For a certificate that would take the place of what is being checked.
    pub fn overwriting(&self, path: &str) -> Exit {
        self.mistake(format!("{path} would be overwritten"), Some("give the certificate a name of its own"))
    }

    /// The report of `certify`. If there is a certificate, `saved` is its size, or why it could not be written.
    pub fn certified(
        &self,
        mut report: Report,
        path: &str,
        saved: Option<Result<usize, String>>,
        columns: Option<u16>,
    ) -> Exit {
        if let Some(Err(reason)) = &saved {
            // A script that waits for the file must not take this for success.
            report.diagnostics.extend(unwritable(path, reason).diagnostics);
            report.verdict = Verdict::Error;
        }
        let written = saved.and_then(Result::ok).map(|bytes| (path, bytes));
        let mut exit = self.report(&report, columns);
        if self.format == Some(Format::Json) {
            let field = json!(written.map(|(path, bytes)| json!({ "path": path, "bytes": bytes }))).to_string();
            // The report is one object, so this is its last field.
            let end = exit.stdout.rfind('}').unwrap_or(0);
            exit.stdout.insert_str(end, &format!(",\"certificate\":{}", text::escape_json(&field)));
        } else if self.ci.is_none() && !exit.stdout.is_empty() {
            let wrote = |(path, bytes)| format!("{path}, {}", numbers::counted(bytes as u64, "byte"));
            let line = written.map_or("no certificate".into(), wrote);
            exit.stdout += &(text::detail("wrote", &line, Terminal { color: self.colors.stdout, columns }) + "\n");
        }
        exit
    }

    pub fn verified(&self, verification: &Verification) -> Exit {
        let code = verification.standing.exit_code();
        let answer = Verification { verdict: verification.verdict.or(shared_verdict(code)), ..verification.clone() };
        self.answer(&answer, code, None, |terminal| text::verification(verification, terminal))
    }
}
