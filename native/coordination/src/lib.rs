//! The coordination service, and running a protocol's agents.
//!
//! A request passes `http` (whose is it?), `mcp` or `rpc`, and `toolbox` (is it well formed?) on its way to the `desk`,
//! which alone talks to the monitor. The desk writes the trace and keeps the `board`, which everything else reads.

mod board;
mod connect;
mod desk;
mod event;
mod http;
mod live;
mod mcp;
mod opencode;
mod record;
mod rpc;
mod run;
mod schema;
mod serve;
mod service;
mod summary;
mod tokens;
mod toolbox;
mod typed;

use std::io;
use std::path::Path;

pub use connect::Connect;
use ravel_report::Report;
pub use run::Run;
pub use serve::Serve;

/// The environment of an agent, under TraceFix's names.
const AGENT_VARIABLE: &str = "TRACEFIX_AGENT_ID";
const URL_VARIABLE: &str = "TRACEFIX_COORD_URL";
const TOKEN_VARIABLE: &str = "TRACEFIX_COORD_TOKEN";

fn block_on<T>(work: impl Future<Output = Result<T, Box<Report>>>) -> Result<T, Box<Report>> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
    let runtime = runtime.map_err(|error| cannot_serve(format!("cannot set up input and output: {error}")))?;
    let result = runtime.block_on(work);
    // A read of standard input cannot be interrupted.
    runtime.shutdown_background();
    result
}

fn cannot_serve(message: String) -> Box<Report> {
    Box::new(Report::error("cannot-serve", message, None))
}

fn unwritable(path: &Path, error: &io::Error) -> Box<Report> {
    Box::new(Report::error("unwritable-file", format!("cannot write {}: {}", path.display(), error.kind()), None))
}

/// An agent's id as part of a file's name.
fn file_name(agent: &str) -> String {
    agent.replace(|c: char| !c.is_alphanumeric() && c != '-', "_")
}
