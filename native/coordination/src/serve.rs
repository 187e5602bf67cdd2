//! `ravel protocol serve`: the service alone, for agents that the user starts.

use std::path::PathBuf;

use clap::Args;
use ravel_machine::console;
use ravel_report::Report;
use ravel_report::command_line::{Colors, Exit};
use serde_json::{Map, json};

use crate::board::Board;
use crate::service::{EXIT_CODES, Flags, Proven, Service, Starter};
use crate::summary::Summary;
use crate::tokens::SecretFile;

#[derive(Args)]
#[command(after_help = EXIT_CODES)]
pub struct Serve {
    /// A new file for the address and the tokens, removed at the end [default: a temporary one]
    #[arg(long, value_name = "FILE")]
    tokens: Option<PathBuf>,

    /// End when every agent is done or gone, or the run cannot finish [default: at Ctrl-C]
    #[arg(long)]
    until_done: bool,

    #[command(flatten)]
    flags: Flags,
}

impl Serve {
    pub fn run(self, colors: Colors) -> Exit {
        self.flags.with_protocol(colors, async |proven| self.serve(&proven).await)
    }

    async fn serve(&self, proven: &Proven) -> Result<Summary, Box<Report>> {
        let service = Service::start(&self.flags, proven, Starter::User).await?;
        let served = self.wait(&service, proven).await;
        let summary = service.finish().await;
        served.map(|()| summary)
    }

    async fn wait(&self, service: &Service, proven: &Proven) -> Result<(), Box<Report>> {
        let agents = proven.protocol.topology().agents.iter().zip(&service.tokens);
        let tokens: Map<_, _> = agents.map(|(agent, token)| (agent.id.clone(), json!(token))).collect();
        let text = format!("{:#}\n", json!({ "version": 1, "url": service.url, "tokens": tokens }));
        let path = self.tokens.clone().unwrap_or_else(|| service.family.scratch().join("tokens.json"));
        let _file = SecretFile::create(&path, &text)?;
        console::print(&format!("tokens    {}", path.display()));

        let over =
            |board: &Board| board.stuck || board.agents.iter().all(|agent| agent.done || agent.gone || agent.failed);
        let mut board = service.desk.board.clone();
        service.interrupt.run_until_cancelled(board.wait_for(|board| self.until_done && over(board))).await;
        Ok(())
    }
}
