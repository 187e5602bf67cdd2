//! `ravel prove --all-sizes`.

use ravel_report::CheckRequest;
use ravel_report::command_line::Output;

use crate::{check, presenter};

pub fn run(request: CheckRequest, path: Option<String>, output: Output) -> ! {
    check::supervise(request, output.clone(), move |request, host, ending| {
        let (report, exit) = ravel_proof_command::all_sizes::run(&request, path.as_deref(), host, &output);
        ending.exit(&presenter::dump(&output, &report, exit))
    })
}
