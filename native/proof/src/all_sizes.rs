//! `ravel prove --all-sizes`: lends the search a solver, and writes the proof that it finds.

use std::path::Path;
use std::sync::Arc;

use ravel_base::Host;
use ravel_machine::console;
use ravel_proofs::all_sizes::{Answer, destination, prove};
use ravel_report::command_line::{Exit, Output};
use ravel_report::text::Terminal;
use ravel_report::{CheckRequest, Report, Verdict};

use crate::{Options, Request, check};

/// Half of what `proof check` allows, so that the proof passes there with time to spare.
const STEP_SECONDS: f64 = crate::STEP_SECONDS / 2.0;

/// Gives the report too, whose trace may have to be saved.
pub fn run(request: &CheckRequest, out: Option<&str>, host: Arc<dyn Host>, output: &Output) -> (Report, Exit) {
    let answer = answer(request, out, &host);
    let (code, columns) = (answer.report.verdict.exit_code(), console::stdout_columns());
    let mut output = output.clone();
    let exit = match &mut output.ci {
        Some(ci) => {
            ci.summary = Some(answer.text(Terminal { color: false, columns: None }));
            output.report(&answer.report, columns)
        }
        None => output.answer(&answer, code, columns, |terminal| answer.text(terminal)),
    };
    (answer.report, exit)
}

fn answer(request: &CheckRequest, out: Option<&str>, host: &Arc<dyn Host>) -> Answer {
    let path = match destination(&request.spec, out, &**host) {
        Ok(path) => path,
        Err(refusal) => return Answer::from(*refusal),
    };
    let deadline = request.timeout.map(|seconds| host.now() + seconds);
    let mut answer = prove(request, &path, host, &|host, spec, lines| {
        let timeout = deadline.map(|deadline| (deadline - host.now()).max(0.001));
        let options =
            Options { workers: request.workers, step_timeout: Some(STEP_SECONDS), timeout, ..Options::default() };
        let library = request.library.clone();
        check(host, &Request { spec: spec.into(), library, lines: Some(lines), ..Request::default() }, &options)
    });
    let Some(proof) = &answer.proof else { return answer };
    // A file may have appeared there in the meantime.
    let saved = destination(&request.spec, out, &**host).and_then(|_| {
        save(Path::new(&path), proof).map_err(|error| {
            let hint = "give --out a place where you may write".into();
            Box::new(Report::error("unwritable-file", format!("cannot write {path}: {}", error.kind()), Some(hint)))
        })
    });
    match saved {
        Ok(()) => answer.all_sizes.path = Some(path),
        Err(refusal) => {
            // A script that waits for the file must not take this for success.
            answer.report.diagnostics.extend(refusal.diagnostics);
            answer.report.verdict = Verdict::Error;
        }
    }
    answer
}

fn save(path: &Path, text: &str) -> std::io::Result<()> {
    path.parent().map_or(Ok(()), std::fs::create_dir_all)?;
    ravel_machine::replace(path, text.as_bytes())
}
