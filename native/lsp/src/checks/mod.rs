//! The code lenses, and the checks that they start.

mod outcome;
mod proofs;

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, BufRead, BufReader, Write};
use std::path::Path;
use std::process::{self, ChildStdin, Stdio};
use std::sync::mpsc::Sender;

use lsp_server::{ErrorCode, RequestId, Response};
use lsp_types::{CodeLens, Command, ExecuteCommandParams, MessageType};
use ravel_api::INTERRUPTED;
use ravel_api::path::{find, module_stem};
use ravel_report::text::{self, Terminal};
use ravel_report::{CheckRequest, Report, Verdict};
use serde_json::{Value, json};

use crate::convert::Converter;
use crate::diagnostics::Findings;
use crate::server::{About, Event, Refusal, Server};
use crate::worker::{Job, News};
use crate::{files, uri};

pub const CHECK: &str = "ravel.check";
pub const PROVE: &str = "ravel.checkProofs";
pub const STOP: &str = "ravel.stop";

pub const PLAIN: Terminal = Terminal { color: false, columns: None };

const OUTDATED: &str = ". The spec has changed since the check started";

/// A check goes by the path of its configuration, or of the module that holds that. One of proofs has a [`proofs::key`].
#[derive(Default)]
pub struct Checks {
    /// A check takes every core, so there is one at a time.
    running: Option<Running>,
    started: u32,
    /// The summary and the findings of each check whose files have not changed since.
    done: BTreeMap<String, (String, Findings)>,
}

struct Running {
    number: u32,
    key: String,
    request: CheckRequest,
    /// The worker ends when this is closed.
    _lifeline: ChildStdin,
    /// The files that have changed since it started.
    changed: BTreeSet<String>,
    bar: Bar,
}

/// The editor's display of progress.
#[derive(PartialEq)]
enum Bar {
    Absent,
    Requested(RequestId),
    Shown,
}

impl Checks {
    pub fn findings(&self) -> impl Iterator<Item = &Findings> {
        self.done.values().map(|(_, findings)| findings)
    }
}

fn token(number: u32) -> Value {
    format!("ravel-check-{number}").into()
}

impl Server {
    /// The check that belongs to a file, and its configuration.
    fn check_of(&self, path: &str) -> Option<(CheckRequest, String)> {
        let request = self.request(path)?;
        let own = find(&*self.host(), module_stem(path), "cfg").0;
        let config = match &request.config {
            Some(config) => config.clone(),
            None if self.buffers.contains_key(&own) || Path::new(&own).is_file() => own,
            None => self.text(path)?.contains("- CONFIG ").then_some(path)?.into(),
        };
        Some((request, config))
    }

    pub fn check_command(&self, path: &str) -> Option<Command> {
        let (request, config) = self.check_of(path)?;
        let (title, command) = match (&self.checks.running, self.checks.done.get(&config)) {
            (Some(running), _) if running.key == config => ("Stop the check".into(), STOP),
            (_, Some((summary, _))) => (format!("Check again ({summary})"), CHECK),
            _ => (format!("Check {}", files::name(&request.spec)), CHECK),
        };
        let arguments = Some(vec![json!(Converter::new(self).uri(path))]);
        Some(Command { title, tooltip: None, command: command.into(), arguments })
    }

    pub fn code_lenses(&self, params: About) -> Option<Vec<CodeLens>> {
        let path = self.path(&params.text_document.uri)?;
        let (check, mut converter) = (self.check_command(&path), Converter::new(self));
        let all = check.map(|command| (self.header(&path), command)).into_iter().chain(self.proof_commands(&path));
        Some(all.map(|(at, it)| CodeLens { range: converter.range(&at), command: Some(it), data: None }).collect())
    }

    /// Answers at once. The result of a check comes as a message.
    pub fn execute(&mut self, params: ExecuteCommandParams) -> Result<(), Refusal> {
        let invalid = |message: String| Refusal(ErrorCode::InvalidParams, message);
        let argument = |at| params.arguments.iter().flatten().nth(at);
        let path = argument(0).and_then(|it| uri::path(it.as_str()?));
        let unstarted = |error| format!("the check cannot start: {error}");
        match &*params.command {
            STOP => self.stop_check(),
            CHECK => {
                let path = path.filter(|it| files::is_ours(it));
                let path = path.ok_or_else(|| invalid(format!("{CHECK} takes the URI of a .tla or .cfg file")))?;
                let check = self.check_of(&path).or_else(|| Some((self.request(&path)?, path.clone())));
                let (request, config) = check.ok_or_else(|| format!("no module fits {}", files::name(&path)))?;
                self.stop_check();
                self.start_check(request, config, None).map_err(unstarted)?;
            }
            PROVE => {
                let request = path.filter(|it| files::is_module(it)).and_then(|it| self.request(&it));
                let line = argument(1).map_or(Some(0), |it| u32::try_from(it.as_u64()?).ok());
                let usage = || invalid(format!("{PROVE} takes the URI of a .tla file, and perhaps a line"));
                let (request, line) = request.zip(line).ok_or_else(usage)?;
                self.stop_check();
                let key = proofs::key(&request.spec, line);
                self.start_check(request, key, Some(line)).map_err(unstarted)?;
            }
            other => return Err(invalid(format!("there is no command {other}"))),
        }
        Ok(())
    }

    fn start_check(&mut self, mut request: CheckRequest, key: String, proofs: Option<u32>) -> io::Result<()> {
        (request.timeout, request.workers) = (Some(self.settings.timeout), self.settings.workers);
        let buffers = self.buffers.iter().map(|(path, buffer)| (path.clone(), buffer.text.to_string())).collect();
        self.checks.started += 1;
        let number = self.checks.started;
        let lifeline = spawn(&Job { request: request.clone(), proofs, buffers }, number, self.events.clone())?;
        let bar = match self.client.can("/window/workDoneProgress") {
            true => {
                Bar::Requested(self.client.ask("window/workDoneProgress/create", json!({ "token": token(number) })))
            }
            false => Bar::Absent,
        };
        self.checks.done.remove(&key);
        self.checks.running =
            Some(Running { number, key, request, _lifeline: lifeline, changed: BTreeSet::new(), bar });
        self.publish(None);
        self.client.refresh("codeLens");
        Ok(())
    }

    fn stop_check(&mut self) {
        self.take_news(self.checks.started, News::unknown(INTERRUPTED));
    }

    pub fn cancel_progress(&mut self, cancelled: &Value) {
        if *cancelled == token(self.checks.started) {
            self.stop_check();
        }
    }

    /// A token may be used only once the editor has accepted it.
    pub fn take_response(&mut self, response: &Response) {
        let is_asking =
            |it: &&mut Running| it.bar == Bar::Requested(response.id.clone()) && response.response_result.is_ok();
        if let Some(running) = self.checks.running.as_mut().filter(is_asking) {
            running.bar = Bar::Shown;
            let title = format!("Checking {}", files::name(&running.request.spec));
            self.show_progress(json!({ "kind": "begin", "title": title, "cancellable": true }));
        }
    }

    fn show_progress(&self, value: Value) {
        if let Some(running) = self.checks.running.as_ref().filter(|it| it.bar == Bar::Shown) {
            self.client.notify("$/progress", json!({ "token": token(running.number), "value": value }));
        }
    }

    pub fn take_news(&mut self, number: u32, news: News) {
        match news {
            _ if number != self.checks.started => {}
            News::Progress(progress) => {
                let line = text::progress(&progress, PLAIN);
                self.show_progress(json!({ "kind": "report", "message": line.trim_start_matches("checking: ") }));
            }
            News::Done(report, inputs) => self.conclude(&report, inputs),
            News::Proving(line) => self.show_progress(json!({ "kind": "report", "message": line })),
            News::Proofs(proofs, inputs) => self.conclude_proofs(proofs, inputs),
        }
    }

    fn conclude(&mut self, report: &Report, inputs: BTreeSet<String>) {
        let summary = outcome::summary(report, PLAIN);
        self.show_progress(json!({ "kind": "end", "message": summary }));
        let Some(Running { key, request, changed, .. }) = self.checks.running.take() else { return };
        let mut message = format!("{}: {summary}{}", files::name(&request.spec), outcome::counts(report));
        if !changed.is_disjoint(&inputs) {
            message += OUTDATED;
        } else if !inputs.is_empty() {
            let mut diagnostics = self.place(&request.spec, report.diagnostics.clone());
            outcome::add_trace(report, &summary, &mut diagnostics, || self.header(&request.spec));
            let verdict = summary.split(':').next().unwrap_or("").into();
            self.checks.done.insert(key, (verdict, Findings { request, diagnostics, inputs }));
            self.publish(None);
        }
        self.client.log(text::report(report, PLAIN));
        self.announce(report.verdict, message);
    }

    fn announce(&mut self, verdict: Verdict, message: String) {
        let kind = match verdict {
            Verdict::Holds => MessageType::Info,
            Verdict::Unknown => MessageType::Warning,
            Verdict::Violated | Verdict::Error => MessageType::Error,
        };
        self.client.show(kind, message);
        self.client.refresh("codeLens");
    }

    /// A result is about the text that was checked, and goes with it.
    pub fn outdate_checks(&mut self, path: &str) {
        if let Some(running) = &mut self.checks.running {
            running.changed.insert(path.into());
        }
        let before = self.checks.done.len();
        self.checks.done.retain(|_, (_, findings)| !findings.inputs.contains(path));
        if self.checks.done.len() < before {
            self.client.refresh("codeLens");
        }
    }
}

fn spawn(job: &Job, number: u32, events: Sender<Event>) -> io::Result<ChildStdin> {
    let mut command = process::Command::new(std::env::current_exe()?);
    let mut child = command.args(["lsp", "--worker"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
    let (mut input, output) = child.stdin.take().zip(child.stdout.take()).ok_or(io::ErrorKind::BrokenPipe)?;
    std::thread::Builder::new().spawn(move || {
        let all = BufReader::new(output).lines().map_while(|line| serde_json::from_str(&line.ok()?).ok());
        // The server heeds only the first result, so the last of these counts only if there was no other.
        for news in all.chain([News::unknown("the check ended without an answer, perhaps for lack of memory")]) {
            let _ = events.send(Event::News(number, news));
        }
        let _ = child.kill().and_then(|()| child.wait());
    })?;
    input.write_all((serde_json::to_string(job)? + "\n").as_bytes())?;
    Ok(input)
}
