//! `ravel protocol run`: the service, and one process for each agent.

use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::Path;
use std::process::Stdio;
use std::time::Duration;

use clap::Args;
use futures::future::join_all;
use ravel_launch::{Group, program_path};
use ravel_report::Report;
use ravel_report::command_line::{Colors, Exit};
use ravel_workspace::write_file;
use tokio::process::Command;

use crate::board::Board;
use crate::desk::Ending;
use crate::service::{EXIT_CODES, Flags, Proven, Service, Starter, span};
use crate::summary::Summary;
use crate::{AGENT_VARIABLE, TOKEN_VARIABLE, URL_VARIABLE, file_name, opencode, unwritable};

/// The first message, for a harness that takes the prompt as its system prompt.
const KICKOFF: &str = "Start now, and do your part of the protocol to its end.";

/// How long an agent that has passed the correction limit has to read why, and to end by itself.
const LAST_WORDS: Duration = Duration::from_secs(1);

const PLACEHOLDERS: [&str; 8] = ["agent", "prompt", "prompt_file", "kickoff", "url", "dir", "workspace", "ravel"];

type Template = ravel_launch::Template<{ PLACEHOLDERS.len() }>;

fn template(text: &str) -> Result<Template, String> {
    Template::parse(text, PLACEHOLDERS, &|name| {
        (name == "token").then(|| format!("anyone can read a command line, so the token is only in ${TOKEN_VARIABLE}"))
    })
}

#[derive(Args)]
#[command(after_help = EXIT_CODES)]
pub struct Run {
    /// What starts an agent, in place of opencode. No shell reads it. In each word, {agent}, {prompt}, {prompt_file},
    /// {kickoff}, {url}, {dir}, {workspace} and {ravel} are filled in
    #[arg(long, value_name = "TEMPLATE", value_parser = template, conflicts_with_all = ["opencode", "model"])]
    command: Option<Template>,

    /// What starts opencode
    #[arg(long, value_name = "COMMAND", default_value = "opencode", value_parser = template)]
    opencode: Template,

    /// The model for opencode [default: its own]
    #[arg(long, value_name = "PROVIDER/MODEL")]
    model: Option<String>,

    /// Stop an agent after this long
    #[arg(long, value_name = "SECONDS", default_value = "600", value_parser = span)]
    agent_timeout: Duration,

    #[command(flatten)]
    flags: Flags,
}

impl Run {
    pub fn run(self, colors: Colors) -> Exit {
        self.flags.with_protocol(colors, async |proven| self.perform(&proven).await)
    }

    async fn perform(&self, proven: &Proven) -> Result<Summary, Box<Report>> {
        let agents = &proven.protocol.topology().agents;
        let prompts = agents.iter().map(|agent| prompt(proven, &agent.id)).collect::<Result<Vec<_>, _>>()?;
        let service = Service::start(&self.flags, proven, Starter::Ravel).await?;
        let parts = agents.iter().zip(&service.tokens).zip(&prompts);
        let started = parts.map(|((agent, token), prompt)| self.start(&service, &agent.id, token, prompt));
        let performed = match started.collect::<Result<Vec<_>, _>>() {
            Ok(groups) => {
                join_all(groups.into_iter().enumerate().map(|(agent, group)| self.watch(&service, agent, group))).await;
                Ok(())
            }
            Err(report) => Err(report),
        };
        let summary = service.finish().await;
        performed.map(|()| summary)
    }

    fn start(&self, service: &Service, agent: &str, token: &str, prompt: &str) -> Result<Group, Box<Report>> {
        let (output, name) = (service.root.join("output"), file_name(agent));
        let dir = output.join("shared");
        for folder in [&dir, &output.join(&name)] {
            fs::create_dir_all(folder).map_err(|error| unwritable(folder, &error))?;
        }
        let prompt_file = service.folder.join(format!("{name}.prompt.md"));
        write_file(&prompt_file, prompt.as_bytes())?;
        let path = service.folder.join(format!("{name}.log"));
        let log = || File::options().create(true).append(true).open(&path).map_err(|error| unwritable(&path, &error));

        let (url, ravel) = (format!("{}/mcp", service.url), std::env::current_exe().unwrap_or_else(|_| "ravel".into()));
        let words = self.command.as_ref().unwrap_or(&self.opencode).fill([
            agent.as_ref(),
            prompt.as_ref(),
            prompt_file.as_os_str(),
            KICKOFF.as_ref(),
            url.as_ref(),
            dir.as_os_str(),
            service.root.as_os_str(),
            ravel.as_os_str(),
        ]);
        let program =
            words[0].to_str().map_or_else(|| words[0].clone().into(), |word| program_path(word, Path::new(".")));
        let mut command = Command::new(program);
        command.args(&words[1..]).current_dir(&dir).env("PWD", &dir).stdin(Stdio::null()).stdout(log()?).stderr(log()?);
        command.env(AGENT_VARIABLE, agent).env(URL_VARIABLE, &service.url).env(TOKEN_VARIABLE, token);
        if self.command.is_none() {
            let part = opencode::Part {
                agent,
                prompt,
                kickoff: KICKOFF,
                model: self.model.as_deref(),
                url: &url,
                token,
                dir: &dir,
                longest_call: self.flags.wait.max(self.flags.tool_timeout),
                database: &service.family.scratch().join(format!("{name}.db")),
            };
            opencode::instruct(&mut command, &part);
        }
        service.family.spawn(command).map_err(|reason| {
            let hint = match self.command {
                Some(_) => "the first word of --command is a program in PATH, or a path from the current folder",
                None => "install opencode (the npm package opencode-ai), or give --opencode or --command",
            };
            Box::new(Report::error("cannot-start-agent", format!("{agent}: {reason}"), Some(hint.into())))
        })
    }

    /// Waits for the agent's process to end, or ends it.
    async fn watch(&self, service: &Service, agent: usize, mut group: Group) {
        let mut board = service.desk.board.clone();
        let hopeless = async {
            let over = |board: &Board| board.agents[agent].failed || board.stuck && !board.agents[agent].done;
            if board.wait_for(over).await.is_ok_and(|board| board.agents[agent].failed) {
                tokio::time::sleep(LAST_WORDS).await;
                "it passed the correction limit"
            } else {
                "the run could not finish"
            }
        };
        let ending = tokio::select! {
            biased;
            status = group.child.wait() => match status {
                Ok(status) if status.success() => Ending::Exited,
                Ok(status) => Ending::Crashed(status.to_string()),
                Err(error) => Ending::Crashed(error.to_string()),
            },
            () = service.interrupt.cancelled() => Ending::Stopped("interrupted"),
            reason = hopeless => Ending::Stopped(reason),
            () = tokio::time::sleep(self.agent_timeout) => Ending::TimedOut(self.agent_timeout),
        };
        service.desk.ended(agent, ending).await;
        group.stop().await;
    }
}

fn prompt(Proven { workspace, protocol }: &Proven, agent: &str) -> Result<String, Box<Report>> {
    let path = workspace.prompt_path(agent);
    match fs::read(&path).map(|bytes| ravel_api::decode(&bytes)) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(protocol.prompt(agent, &workspace.description())),
        read => read.map_err(|error| {
            Box::new(Report::error("unreadable-file", format!("cannot read {}: {error}", path.display()), None))
        }),
    }
}
