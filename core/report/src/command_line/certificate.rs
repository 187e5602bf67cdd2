//! `ravel certify` and `ravel cert-check`.

use std::ffi::OsString;

use clap::{Args, ValueHint};
use serde_json::json;

use super::arguments::{self, Arguments, Command};
use super::{Colors, Exit, Format, Output};
use crate::text::{self, Terminal};
use crate::{CheckRequest, Report, Verification, VerifyRequest, numbers};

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

/// What `ravel certify` or `ravel cert-check` asks for. `path` is the certificate's.
pub enum CertificateJob {
    Certify { request: Box<CheckRequest>, path: String, output: Output },
    Verify { request: VerifyRequest, path: String, output: Output },
}

/// For a shell that has certificates, to ask before [`super::parse`], which refuses these commands.
pub fn certificate_job(arguments: &[OsString], automatic: Colors) -> Option<Result<CertificateJob, Exit>> {
    let asked = arguments.iter().any(|word| word == "certify" || word == "cert-check");
    let Arguments { command, color } = asked.then(|| super::read(arguments))?.ok()?;
    let colors = automatic.or(color);
    Some(match command {
        Command::Certify(Certify { out, check }) => {
            let (output, request) = (check.output(colors), Box::new(check.request()));
            match super::design::mistake(&request, &output) {
                Some(report) => Err(output.report(&report, None)),
                None => Ok(CertificateJob::Certify { request, path: out, output }),
            }
        }
        Command::CertCheck(CertCheck { file, against, workers, timeout, memory, output }) => {
            let request = VerifyRequest { against, workers, timeout, memory };
            Ok(CertificateJob::Verify { request, path: file, output: Output::new(Some(output), colors) })
        }
        _ => return None,
    })
}

impl Output {
    /// The report of `certify`, with the path and the size of the certificate if one was written.
    pub fn certified(&self, report: &Report, written: Option<(&str, usize)>, columns: Option<u16>) -> Exit {
        let mut exit = self.report(report, columns);
        if self.format == Some(Format::Json) {
            let field = json!(written.map(|(path, bytes)| json!({ "path": path, "bytes": bytes }))).to_string();
            // The report is one object, so this is its last field.
            let end = exit.stdout.rfind('}').unwrap_or(0);
            exit.stdout.insert_str(end, &format!(",\"certificate\":{}", text::escape_json(&field)));
        } else {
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
