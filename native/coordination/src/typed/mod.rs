//! The tools that `[tool: ...]` tags declare. The service runs what backs them, one process for each owner.

mod config;
mod python;

use std::collections::BTreeMap;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::sync::Arc;
use std::time::Duration;

use futures::future::join_all;
use ravel_api::agents::Tool;
use ravel_launch::{Family, GRACE, Group};
use ravel_report::Report;
use rmcp::model::{CallToolRequestParams, CallToolResult};
use rmcp::service::RunningService;
use rmcp::{RoleClient, ServiceExt};
use serde_json::{Map, Value as Json};
use tokio::process::Command;
use tokio::sync::Mutex;
use tokio_util::sync::CancellationToken;

use crate::file_name;
use config::Program;
use python::Python;

pub struct Typed {
    /// Each with the index of its program, or else what is missing.
    tools: Vec<(Tool, Result<usize, String>)>,
    programs: Vec<Program>,
    /// By agent and program. Each starts when it is first called, and again after a failure.
    running: BTreeMap<(String, usize), Mutex<Option<Backend>>>,
    place: Place,
}

pub struct Place {
    pub family: Arc<Family>,
    pub workspace: PathBuf,
    pub logs: PathBuf,
    pub python: String,
    pub timeout: Duration,
}

struct Backend {
    link: Link,
    group: Group,
}

enum Link {
    Local(Python),
    External(RunningService<RoleClient, ()>),
}

impl Typed {
    pub fn new(tools: &[Tool], place: Place) -> Result<Typed, Box<Report>> {
        let (programs, backing) = config::read(tools, &place)?;
        let tools: Vec<_> = tools.iter().cloned().zip(backing).collect();
        let mut running = BTreeMap::new();
        for (tool, backing) in &tools {
            if let Ok(program) = backing {
                running.extend(tool.agents.iter().map(|agent| ((agent.clone(), *program), Mutex::default())));
            }
        }
        Ok(Typed { tools, programs, running, place })
    }

    pub fn tools(&self) -> impl Iterator<Item = &Tool> {
        self.tools.iter().map(|(tool, _)| tool)
    }

    /// What is missing for some tool to work.
    pub fn warnings(&self) -> impl Iterator<Item = &String> {
        self.tools.iter().filter_map(|(_, backing)| backing.as_ref().err())
    }

    /// A call that has started runs to its end even if its caller goes, since half of it may be worse than all.
    pub async fn call(
        &self,
        agent: &str,
        tool: &Tool,
        args: Map<String, Json>,
        gone: &CancellationToken,
    ) -> Result<CallToolResult, String> {
        let unknown = || format!("{} is no tool of {agent}", tool.name);
        let program = self.tools.iter().find(|(known, _)| known.name == tool.name).ok_or_else(unknown)?.1.clone()?;
        let mut slot = self.running.get(&(agent.into(), program)).ok_or_else(unknown)?.lock().await;
        let log = self.place.logs.join(format!("{}.tools.log", file_name(agent)));
        let call = async {
            let mut backend = match slot.take() {
                Some(backend) => backend,
                None => self.start(agent, &self.programs[program], &log).await?,
            };
            let result = match &mut backend.link {
                _ if gone.is_cancelled() => Ok(Err("The call was cancelled, and had no effect.".into())),
                Link::Local(python) => python.call(&tool.name, args).await,
                Link::External(client) => {
                    match client.call_tool(CallToolRequestParams::new(tool.name.clone()).with_arguments(args)).await {
                        Err(rmcp::ServiceError::McpError(refusal)) => Ok(Err(refusal.message.into_owned())),
                        result => result.map(Ok).map_err(|error| error.to_string()),
                    }
                }
            };
            // The outer error is the process's, and the inner one is the tool's.
            result.inspect(|_| *slot = Some(backend))
        };
        match tokio::time::timeout(self.place.timeout, call).await {
            Ok(Ok(result)) => result,
            Ok(Err(reason)) => Err(format!("{} failed: {reason}. See {}.", tool.name, log.display())),
            Err(_) => Err(format!(
                "{} gave no answer in {} s and was stopped. It may have had an effect.",
                tool.name,
                self.place.timeout.as_secs_f64()
            )),
        }
    }

    /// Lets each idle process end by itself at the end of its input, so that it can save what it has.
    pub async fn stop(&self) {
        let idle = self.running.values().filter_map(|slot| slot.try_lock().ok()?.take());
        join_all(idle.map(async |Backend { link, mut group }| {
            drop(link);
            let _ = tokio::time::timeout(GRACE, group.child.wait()).await;
            group.stop().await;
        }))
        .await;
    }

    async fn start(&self, agent: &str, program: &Program, log: &Path) -> Result<Backend, String> {
        let log = File::options().create(true).append(true).open(log).map_err(|error| error.to_string())?;
        let mut command = Command::new(&program.path);
        command.args(&program.args).envs(&program.env).env(crate::AGENT_VARIABLE, agent);
        command.current_dir(&self.place.workspace).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(log);
        let mut group = self.place.family.spawn(command)?;
        let pipes = group.child.stdout.take().zip(group.child.stdin.take()).ok_or("its process has no pipes")?;
        let link = match program.local {
            true => Link::Local(Python::new(pipes.0, pipes.1)),
            false => {
                Link::External(().serve(pipes).await.map_err(|error| format!("its server did not start: {error}"))?)
            }
        };
        Ok(Backend { link, group })
    }
}
