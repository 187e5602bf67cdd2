//! `ravel certify` and `ravel cert-check`.

use clap::{Args, ValueHint};
use serde_json::json;

use super::output::unwritable;
use super::{Colors, Exit, Format, Invocation, Output, arguments};
use crate::text::{self, Terminal};
use crate::{Report, Verdict, Verification, VerifyRequest, numbers};

pub(super) const EXIT_CODES: &str = "\
Exit codes:
  0  accepted    the certificate proves its claim, be that `holds` or `violated`
  1  refused     it does not, or it is about other files
  2  unreadable  it is damaged or of a later format, or the command line is at fault
  3  unknown     a limit was reached, or the check was interrupted";

#[derive(Args)]
pub(super) struct Certify {
    /// Where to write the certificate. Without a certificate, the file is left alone
    #[arg(long, value_name = "CERT", value_hint = ValueHint::FilePath)]
    out: String,

    #[command(flatten)]
    check: arguments::Check,

    #[command(flatten)]
    ledger: arguments::LedgerFlag,
}

#[derive(Args)]
pub(super) struct CertCheck {
    /// The certificate
    #[arg(value_name = "CERT", value_hint = ValueHint::FilePath)]
    file: String,

    /// Demand that it is about this spec or design and the files beside it; again for each file elsewhere
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    against: Vec<String>,

    /// How many threads work [default: all cores]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1024))]
    workers: Option<u32>,

    /// Give up after this long
    #[arg(long, value_name = "SECONDS", value_parser = arguments::seconds, allow_negative_numbers = true)]
    timeout: Option<f64>,

    /// Give up at this much memory, such as 512M or 4G [default: most of what is free]
    #[arg(long, value_name = "SIZE", value_parser = arguments::size)]
    memory: Option<u64>,

    /// The form of the report on standard output
    #[arg(long, value_name = "FORMAT", default_value = "text", help_heading = "Output")]
    output: Format,
}

impl Certify {
    pub fn invocation(self, colors: Colors) -> Invocation {
        let output = Output { ledger: self.ledger.ledger, ..self.check.output(colors) };
        Invocation::Certify { output, request: self.check.request(), path: self.out }
    }
}

impl CertCheck {
    pub fn invocation(self, colors: Colors) -> Invocation {
        let CertCheck { file, against, workers, timeout, memory, output } = self;
        let request = VerifyRequest { against, workers, timeout, memory };
        Invocation::Verify { request, path: file, output: Output::new(Some(output), colors) }
    }
}

impl Output {
    /// For a certificate that would take the place of what is being checked.
    pub fn overwriting(&self, path: &str, columns: Option<u16>) -> Exit {
        let hint = Some("give --out a name of its own, such as Spec.cert".into());
        self.report(&Report::error("usage", format!("{path} would be overwritten"), hint), columns)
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
        } else if self.ci.is_none() {
            let wrote = |(path, bytes)| format!("{path}, {}", numbers::counted(bytes as u64, "byte"));
            let line = written.map_or("no certificate".into(), wrote);
            exit.stdout += &(text::detail("wrote", &line, Terminal { color: self.colors.stdout, columns }) + "\n");
        }
        exit
    }

    pub fn verified(&self, verification: &Verification) -> Exit {
        let stdout = match self.format {
            Some(Format::Json) => text::escape_json(&json!(verification).to_string()) + "\n",
            _ => text::verification(verification, Terminal { color: self.colors.stdout, columns: None }),
        };
        Exit { stdout, stderr: String::new(), code: verification.standing.exit_code() }
    }
}
