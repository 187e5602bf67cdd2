//! The MCP side: it lists the tools, gives each call to a process of its own, and remembers counterexamples.

use std::collections::VecDeque;
use std::io;
use std::path::PathBuf;
use std::process::Stdio;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use ravel_report::{Progress, Report, text};
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation, ListToolsResult,
    PaginatedRequestParams, ProgressNotificationParam, ServerCapabilities, ServerConfig,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::process::Command;
use tokio::sync::Semaphore;

use crate::arguments::Arguments;
use crate::budget::{Allowances, Budgets};
use crate::catalogue::{INSTRUCTIONS, Kind, TOOLS};
use crate::job::{Answer, Counterexample, Job, News};
use crate::reply::{PLAIN, Reply};

/// How long a worker gets to stop by itself, which gives the better report.
const GRACE_SECONDS: f64 = 2.0;

const PROGRESS_SECONDS: f64 = 1.0;

const MOST_KEPT: usize = 16;
const KEPT_BYTES: usize = 64 << 20;

pub struct Server {
    pub program: PathBuf,
    pub root: PathBuf,
    pub allowances: Allowances,
    pub workers: Option<u32>,
    pub turns: Semaphore,
    pub kept: Mutex<Kept>,
}

/// The latest counterexamples, as JSON, by their ids.
#[derive(Default)]
pub struct Kept {
    count: u64,
    latest: VecDeque<(String, Vec<u8>)>,
}

impl Kept {
    fn add(&mut self, counterexample: &Counterexample) -> Option<String> {
        let bytes = serde_json::to_vec(counterexample).ok().filter(|bytes| bytes.len() <= KEPT_BYTES)?;
        self.count += 1;
        let id = format!("c{}", self.count);
        self.latest.push_back((id.clone(), bytes));
        while self.latest.len() > MOST_KEPT || self.latest.iter().map(|it| it.1.len()).sum::<usize>() > KEPT_BYTES {
            self.latest.pop_front();
        }
        Some(id)
    }

    fn get(&self, id: &str) -> Option<Counterexample> {
        serde_json::from_slice(&self.latest.iter().find(|it| it.0 == id)?.1).ok()
    }
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("ravel", env!("CARGO_PKG_VERSION")))
            .with_instructions(INSTRUCTIONS)
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(TOOLS.iter().map(|entry| entry.tool(&self.allowances)).collect()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let Some(entry) = TOOLS.iter().find(|entry| entry.name == request.name) else {
            return Err(ErrorData::invalid_params(format!("there is no tool `{}`", request.name), None));
        };
        let arguments =
            Arguments::read(request.arguments.unwrap_or_default(), &entry.argument_schemas(&self.allowances));
        let mut notes = Vec::new();
        let budgets = self.allowances.grant(arguments.as_ref().unwrap_or(&Arguments::default()), &mut notes);
        let mut reply = match arguments {
            Err(message) => Reply::mistake(message),
            // Dropping the call ends its process.
            Ok(arguments) => {
                match context.ct.run_until_cancelled(self.call(entry.kind, arguments, budgets, &context)).await {
                    Some(reply) => reply,
                    None => Reply::outcome(&Report::unknown("the call was cancelled", Default::default())),
                }
            }
        };
        notes.iter().for_each(|note| reply.note(note));
        let is_error = reply.is_error();
        let (text, data) = reply.fitted(budgets.reply_bytes as usize);
        let mut result = CallToolResult::success(vec![ContentBlock::text(text)]);
        (result.structured_content, result.is_error) = (Some(data), Some(is_error));
        Ok(result.into())
    }
}

impl Server {
    async fn call(
        &self,
        kind: Kind,
        arguments: Arguments,
        budgets: Budgets,
        context: &RequestContext<RoleServer>,
    ) -> Reply {
        let kept = || self.kept.lock().unwrap_or_else(PoisonError::into_inner);
        let counterexample = arguments.counterexample.as_ref().and_then(|id| kept().get(id));
        if let (Some(id), None) = (&arguments.counterexample, &counterexample) {
            return Reply::mistake(format!(
                "there is no counterexample `{id}`; only the last {MOST_KEPT} are kept, so check the spec again"
            ));
        }
        let job = Job { kind, arguments, budgets, root: self.root.clone(), workers: self.workers, counterexample };
        let _turn = self.turns.acquire().await;
        let (start, mut progress) = (Instant::now(), Progress::default());
        let limit = Duration::try_from_secs_f64(budgets.seconds + GRACE_SECONDS).unwrap_or(Duration::MAX);
        let reason = match tokio::time::timeout(limit, self.work(&job, &mut progress, context)).await {
            Ok(Ok(Answer { mut reply, counterexample })) => {
                if let Some(id) = counterexample.and_then(|it| kept().add(&it)) {
                    reply.say(&format!("`explain` and `step` take this as the counterexample \"{id}\"."));
                    reply.set("counterexample", id);
                }
                return reply;
            }
            Ok(Err(error)) => format!("the checker's process failed: {error}"),
            Err(_) => format!("the time limit of {} s was reached", budgets.seconds),
        };
        progress.stats.seconds = start.elapsed().as_secs_f64();
        Reply::outcome(&Report::unknown(reason, progress.stats))
    }

    async fn work(
        &self,
        job: &Job,
        progress: &mut Progress,
        context: &RequestContext<RoleServer>,
    ) -> io::Result<Answer> {
        let mut command = Command::new(&self.program);
        command.args(["mcp", "--worker"]).stdin(Stdio::piped()).stdout(Stdio::piped()).kill_on_drop(true);
        let mut child = command.spawn()?;
        let (mut input, output) = child.stdin.take().zip(child.stdout.take()).ok_or(io::ErrorKind::BrokenPipe)?;
        input.write_all((serde_json::to_string(job)? + "\n").as_bytes()).await?;
        let (mut lines, start, mut told_at) = (BufReader::new(output).lines(), Instant::now(), 0.0);
        while let Some(line) = lines.next_line().await? {
            match serde_json::from_str(&line)? {
                News::Done(answer) => return Ok(answer),
                News::Progress(latest) => *progress = latest,
            }
            let seconds = start.elapsed().as_secs_f64();
            if let Some(token) = context.meta.get_progress_token().filter(|_| seconds > told_at + PROGRESS_SECONDS) {
                told_at = seconds;
                let news = ProgressNotificationParam::new(token, seconds).with_message(text::progress(progress, PLAIN));
                let _ = context.peer.notify_progress(news).await;
            }
        }
        Err(io::Error::other(child.wait().await?.to_string()))
    }
}
