//! `ravel graph`, for the whole state graph.

use ravel_report::CheckRequest;
use ravel_report::command_line::Output;

use crate::check;

pub fn run(request: CheckRequest, output: Output) -> ! {
    check::supervise(request, output.clone(), move |request, host, ending| match ravel_api::graph(request, host) {
        Ok(graph) => ending.exit(&output.graph(&graph)),
        Err(report) => ending.finish(&report),
    })
}
