//! Stands in for `evidence` in a build without the feature `agents`, and refuses `--ledger`.

use std::sync::Arc;

use ravel_api::Host;
use ravel_machine::console;
use ravel_report::command_line::{Exit, Output};
use ravel_report::{CheckRequest, Report};

pub enum Command {
    Check,
    Prove,
    Certify,
}

pub struct Recording;

impl Recording {
    pub fn start(_: Command, _: &CheckRequest, _: Option<&str>, output: &Output) -> Recording {
        if output.ledger.is_some() {
            let hint = Some("build it with its default features");
            let exit = output.mistake("`--ledger` is not in this build of Ravel", hint);
            console::exit(&exit.stdout, &exit.stderr, exit.code)
        }
        Recording
    }

    pub fn watch(&self, host: Arc<dyn Host>) -> Arc<dyn Host> {
        host
    }

    pub fn conclude(&self, _: &Report, _: Option<&[u8]>, _: &Output, exit: Exit) -> Exit {
        exit
    }
}
