//! The language server. `ravel_api` knows the answers, and this crate converts between it and the protocol.

mod actions;
mod checks;
mod client;
mod convert;
mod diagnostics;
mod files;
mod lines;
mod navigation;
#[cfg_attr(not(feature = "proofs"), path = "prover/absent.rs")]
mod prover;
mod server;
mod symbols;
mod uri;
mod worker;

use std::io::{self, ErrorKind};
use std::sync::mpsc::{self, Sender};

use lsp_server::Message;
use ravel_machine::{Share, console};
use ravel_report::Report;
use ravel_report::command_line::{Colors, Exit, Library, Output, seconds, workers};

use crate::server::{Event, Server, Settings};

#[derive(clap::Args)]
#[command(after_help = "An editor starts this command, and talks to it on standard input and output.")]
pub struct Lsp {
    #[command(flatten)]
    modules: Library,

    /// Give up on a check after this long
    #[arg(long, value_name = "SECONDS", default_value_t = 60.0, value_parser = seconds)]
    timeout: f64,

    /// How many threads a check searches with [default: all cores]
    #[arg(long, value_name = "N", value_parser = workers)]
    workers: Option<u32>,

    /// Some clients always pass this
    #[arg(long, hide = true)]
    stdio: bool,

    /// Do one check for the server
    #[arg(long, hide = true)]
    worker: bool,
}

impl Lsp {
    pub fn run(self, colors: Colors) -> Exit {
        if self.worker {
            worker::run();
        }
        // Standard output is the protocol's.
        let refuse =
            |code, message: String| Output::new(None, colors).report(&Report::error(code, message, None), None);
        let mut library = Vec::new();
        for folder in &self.modules.library {
            match std::fs::read_dir(folder).and_then(|_| files::absolute(folder)) {
                Ok(folder) => library.push(folder),
                Err(error) => {
                    return refuse("unreadable-file", format!("cannot read the folder {folder}: {}", error.kind()));
                }
            }
        }
        let share = match Share::take(Some(1)) {
            Ok(share) => share,
            Err(error) => return refuse("usage", format!("the system refused a thread ({error})")),
        };
        let (sender, events) = mpsc::channel();
        let settings = Settings { library, timeout: self.timeout, workers: self.workers };
        let server = Server::new(settings, share.stack_bytes, sender.clone());
        std::thread::spawn(move || listen(&sender));
        let code = share.pool.install(move || server.serve(&events));
        console::exit("", "", code)
    }
}

/// The library's own reader ends at the first message that it cannot parse, such as one with half a surrogate pair.
fn listen(events: &Sender<Event>) {
    let mut input = io::stdin().lock();
    loop {
        let event = match Message::read(&mut input) {
            Ok(Some(message)) => Event::Message(message),
            Err(error) if error.kind() == ErrorKind::InvalidData => Event::Unreadable,
            Ok(None) | Err(_) => break,
        };
        let _ = events.send(event);
    }
    let _ = events.send(Event::Closed);
}
