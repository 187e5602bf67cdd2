//! The checker as an MCP server.

mod arguments;
mod budget;
mod catalogue;
mod explain;
mod job;
mod reply;
mod sandbox;
mod server;
mod tools;
mod worker;

use std::io;
use std::path::PathBuf;

use clap::value_parser;
use ravel_report::Report;
use ravel_report::command_line::{Colors, Exit, Output, workers};
use rmcp::ServiceExt;
use rmcp::service::ServerInitializeError;
use tokio::sync::Semaphore;

use crate::server::Server;

#[derive(clap::Args)]
#[command(after_help = "The tools: parse, check, simulate, prove, explain, step and verify_protocol.
An MCP client starts this command, as in
  {\"command\": \"ravel\", \"args\": [\"mcp\", \"--root\", \"specs\"]}")]
pub struct Mcp {
    /// The folder whose files the tools may read
    #[arg(long, value_name = "DIR", default_value = ".")]
    root: PathBuf,

    /// How many calls run at once; the others wait
    #[arg(long, value_name = "N", default_value_t = 2, value_parser = value_parser!(u32).range(1..=1024))]
    jobs: u32,

    /// How many threads one call searches with [default: all cores]
    #[arg(long, value_name = "N", value_parser = workers)]
    workers: Option<u32>,

    /// Do one call for the server
    #[arg(long, hide = true)]
    worker: bool,

    #[command(flatten)]
    budgets: budget::Flags,
}

impl Mcp {
    pub fn run(self, colors: Colors) -> Exit {
        if self.worker {
            worker::run();
        }
        let report = match self.server().map(serve) {
            Ok(Ok(())) => return Exit::default(),
            Ok(Err(error)) => Report::error("usage", format!("the MCP session failed: {error}"), None),
            Err(report) => *report,
        };
        // Standard output is the protocol's.
        Output::new(None, colors).report(&report, None)
    }

    fn server(&self) -> Result<Server, Box<Report>> {
        let allowances = self.budgets.allowances().map_err(|message| Report::error("usage", message, None))?;
        let unreadable = |what: &str, error: io::Error| {
            Report::error("unreadable-file", format!("cannot read {what}: {}", error.kind()), None)
        };
        let root = self.root.read_dir().and_then(|_| self.root.canonicalize());
        Ok(Server {
            program: std::env::current_exe().map_err(|error| unreadable("the path of ravel itself", error))?,
            root: root.map_err(|error| unreadable(&format!("the folder {}", self.root.display()), error))?,
            allowances,
            workers: self.workers,
            turns: Semaphore::new(self.jobs as usize),
            kept: Default::default(),
        })
    }
}

fn serve(server: Server) -> io::Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let outcome = runtime.block_on(async {
        match server.serve(rmcp::transport::stdio()).await {
            Ok(session) => session.waiting().await.map(drop).map_err(io::Error::other),
            Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
            Err(error) => Err(io::Error::other(error)),
        }
    });
    // A read of standard input cannot be cancelled, and is not worth waiting for.
    runtime.shutdown_background();
    outcome
}
