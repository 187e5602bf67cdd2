//! Investigations by several agents, recorded in a ledger: `ravel ledger new`, `run` and `web-input`.
//!
//! The runner, and not the model, writes an entry's citations: they are what its actor was shown.

mod agents;
mod failure;
mod flow;
mod folder;
mod new;
mod organs;
mod report;
mod run;
mod scenario;
mod web;

use clap::Subcommand;
use ravel_report::command_line::{Colors, Exit, Form};
use ravel_report::text::escape_lines;
use serde::Serialize;
use sha2::{Digest, Sha256};

#[derive(Subcommand)]
pub enum Command {
    /// Make a scenario: a task, agents, inputs and a flow of stages
    New(new::New),

    /// Run a scenario, or resume it and reconsider what has been withdrawn
    Run(run::Run),

    /// Add web pages to a scenario's inputs, each with its address and time
    WebInput(web::WebInput),
}

impl Command {
    pub fn run(self, colors: Colors) -> Exit {
        match self {
            Command::New(new) => new.form.finish(colors, new.run()),
            Command::Run(run) => run.form.finish(colors, run.run()),
            Command::WebInput(web) => web.form.finish(colors, web.run()),
        }
    }
}

fn exit(form: &Form, result: &impl Serialize, text: &str, code: u8) -> Exit {
    form.answer(result, code, || escape_lines(text))
}

/// 128 bits, in hexadecimal.
fn digest(text: &str) -> String {
    format!("{:.32x}", Sha256::digest(text))
}
