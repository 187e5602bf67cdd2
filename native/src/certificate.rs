//! `ravel certify` and `ravel cert-check`.

use std::fs::{self, File};
use std::io::{self, Read};

use ravel_api::{Budget, CERTIFICATE_BYTES, Certified, Certify, Step};
use ravel_report::command_line::{CertificateJob, Exit, Output};
use ravel_report::{CheckRequest, NewFile, Progress, Report, Standing, Verdict, Verification, VerifyRequest};

use crate::presenter::Presenter;
use crate::{check, console, pcal};

pub fn run(job: CertificateJob) -> ! {
    match job {
        CertificateJob::Certify { request, path, output } => certify(*request, path, output),
        CertificateJob::Verify { request, path, output } => verify(request, path, output),
    }
}

fn certify(request: CheckRequest, path: String, output: Output) -> ! {
    if is_input(&path, &request) {
        let hint = Some("give --out a name of its own, such as Spec.cert".into());
        let exit = output.render(&Report::error("usage", format!("{path} would be overwritten"), hint));
        console::exit(&exit.stdout, &exit.stderr, exit.code);
    }
    check::supervise(request, output.clone(), move |request, host, ending| {
        let mut certify = Certify::new(request, host);
        loop {
            match certify.run(Budget { seconds: check::TICK.as_secs_f64() }) {
                Step::Paused => ending.record(certify.progress()),
                Step::Done(certified) => ending.exit(&save(certified, &path, &output)),
            }
        }
    })
}

/// Whether writing there would destroy what is being checked.
fn is_input(path: &str, request: &CheckRequest) -> bool {
    let Ok(target) = fs::canonicalize(path) else { return false };
    let is_target = |input: &String| fs::canonicalize(input).is_ok_and(|input| input == target);
    target.extension().is_some_and(|extension| extension == "tla" || extension == "cfg")
        || request.config.iter().chain([&request.spec]).any(is_target)
}

fn save(Certified { mut report, file }: Certified, path: &str, output: &Output) -> Exit {
    let mut written = file.as_ref().map(|bytes| (path, bytes.len()));
    if let Some(Err(error)) = file.map(|bytes| pcal::replace(&NewFile { path: path.into(), bytes })) {
        // A script that waits for the file must not take this for success.
        let hint = Some("check that its folder exists and that you may write to both".into());
        let failure = Report::error("unwritable-file", format!("cannot write {path}: {}", error.kind()), hint);
        report.diagnostics.extend(failure.diagnostics);
        (report.verdict, written) = (Verdict::Error, None);
    }
    Exit { stderr: output.conclude(&report).stderr, ..output.certified(&report, written, console::stdout_columns()) }
}

/// Words the `unknown` that ends a run from outside as an answer about a certificate.
struct Verifying(Output);

impl Presenter for Verifying {
    fn progress(&self, _progress: &Progress) {}

    fn print(&self, _line: &str) {}

    fn render(&self, report: &Report) -> Exit {
        self.0.verified(&Verification::without_claim(Standing::Unknown, report.reason.clone().unwrap_or_default()))
    }
}

fn verify(mut request: VerifyRequest, path: String, output: Output) -> ! {
    let mut limits = CheckRequest::default();
    (limits.workers, limits.timeout, limits.memory) = (request.workers, request.timeout, request.memory);
    check::supervise(limits, Verifying(output.clone()), move |limits, host, ending| {
        request.memory = limits.memory;
        ending.exit(&output.verified(&match read(&path) {
            Ok(file) => ravel_api::verify(&file, &request, host),
            Err(error) => {
                Verification::without_claim(Standing::Unreadable, format!("cannot read {path}: {}", error.kind()))
            }
        }))
    })
}

fn read(path: &str) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)?.take(CERTIFICATE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}
