//! `ravel certify`, `ravel prove` and `ravel cert-check`.

use std::fs;
use std::io::{self, Read};

use ravel_api::path::{is_config, is_module};
use ravel_api::{CERTIFICATE_BYTES, Certified, Certify, Prove};
use ravel_machine::console;
use ravel_report::command_line::{Exit, Output};
use ravel_report::{CheckRequest, Progress, Report, Standing, Verification, VerifyRequest};

use crate::check;
use crate::evidence::{Command, Recording};
use crate::presenter::{self, Presenter};

pub fn certify(request: CheckRequest, path: String, output: Output) -> ! {
    spare_inputs(&path, &request, &output);
    let recording = Recording::start(Command::Certify, &request, Some(&path), &output);
    check::supervise(request, output.clone(), move |request, host, ending| {
        let mut certify = Certify::new(request, recording.watch(host));
        let certified = check::complete(&mut certify, Certify::run, Certify::progress, ending);
        ending.exit(&save(certified, &path, &output, &recording))
    })
}

pub fn prove(request: CheckRequest, path: Option<String>, output: Output) -> ! {
    if let Some(path) = &path {
        spare_inputs(path, &request, &output);
    }
    let recording = Recording::start(Command::Prove, &request, path.as_deref(), &output);
    check::supervise(request, output.clone(), move |request, host, ending| {
        let mut prove = Prove::new(request, recording.watch(host));
        let certified = check::complete(&mut prove, Prove::run, Prove::progress, ending);
        ending.exit(&match path {
            Some(path) => save(certified, &path, &output, &recording),
            None => recording.conclude(&certified.report, None, &output, output.conclude(&certified.report)),
        })
    })
}

/// Exits if writing there would destroy what is being checked.
pub fn spare_inputs(path: &str, request: &CheckRequest, output: &Output) {
    if is_input(path, request) {
        let exit = output.overwriting(path);
        console::exit(&exit.stdout, &exit.stderr, exit.code);
    }
}

fn is_input(path: &str, request: &CheckRequest) -> bool {
    let Ok(target) = fs::canonicalize(path) else { return false };
    let is_target = |input: &String| fs::canonicalize(input).is_ok_and(|input| input == target);
    let name = target.to_string_lossy();
    is_module(&name) || is_config(&name) || request.config.iter().chain([&request.spec]).any(is_target)
}

fn save(Certified { report, file }: Certified, path: &str, output: &Output, recording: &Recording) -> Exit {
    let saved = file.as_ref().map(|bytes| {
        ravel_machine::replace(path.as_ref(), bytes).map(|()| bytes.len()).map_err(|error| error.kind().to_string())
    });
    let written = file.as_deref().filter(|_| matches!(saved, Some(Ok(_))));
    let dumped = presenter::dump(output, &report, Exit::default());
    let Exit { stderr, .. } = recording.conclude(&report, written, output, dumped);
    let mut exit = output.certified(report, path, saved, console::stdout_columns());
    exit.stderr += &stderr;
    exit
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

pub fn verify(mut request: VerifyRequest, path: String, output: Output) -> ! {
    let mut limits = CheckRequest::default();
    (limits.workers, limits.timeout, limits.memory) = (request.workers, request.timeout, request.memory);
    check::supervise(limits, Verifying(output.clone()), move |limits, host, ending| {
        request.memory = limits.memory;
        ending.exit(&output.verified(&match read(&path) {
            Ok(file) => ravel_api::verify(&file, &request, host),
            Err(error) => Verification::without_claim(Standing::Unreadable, ravel_machine::cannot_read(&path, &error)),
        }))
    })
}

fn read(path: &str) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    ravel_machine::open_input(path.as_ref())?.take(CERTIFICATE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}
