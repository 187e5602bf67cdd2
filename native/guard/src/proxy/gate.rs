//! What the proxy does with each message. It has no threads and no pipes: what is to be sent goes in the outbox.
//!
//! What must stay true:
//! - At most one call is open, from when it is allowed until its outcome is recorded. So each call is judged in the state
//!   that all earlier ones have led to.
//! - A request whose answer the gate reads goes to the server under an id of the gate's own. So no other answer can pass
//!   for it, whatever ids the client uses.
//! - Once the gate has halted, no call reaches the server.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::hash::{BuildHasher, RandomState};
use std::time::{Duration, Instant};

use ravel_api::agents::Guard;
use ravel_report::{REFUSAL, ToolEvent};
use serde_json::{Value, json};

use super::log::Log;
use super::message::Message;
use super::outcome::{self, Outcome};
use super::screen::{self, CALL};

const MOST_QUEUED: usize = 1024;

const CANCELLED: &str = "notifications/cancelled";

/// The errors of evaluation that an argument of the wrong shape gives. Asking changes nothing, and the agent can do better.
const MISFITS: [&str; 3] = ["incomparable-values", "outside-domain", "type-mismatch"];

const PARSE_ERROR: i32 = -32700;
const INVALID_REQUEST: i32 = -32600;
const INTERNAL_ERROR: i32 = -32603;

pub struct Settings {
    /// How long calls wait for an outcome that may never come.
    pub wait: Duration,
    pub finish_cancelled: bool,
}

pub enum Outgoing {
    Client(Vec<u8>),
    Server(String),
    Warning(String),
}

struct Call {
    message: Message,
    event: ToolEvent,
}

struct Open {
    event: ToolEvent,
    stage: Stage,
    /// When it came to this stage.
    since: Instant,
}

#[derive(PartialEq)]
enum Stage {
    Running,
    /// A server need not answer a cancelled request.
    Cancelled,
    NeedsInput,
    Task(String),
}

/// A request that the server has under an id of the gate's.
struct Sent {
    /// The client's id, unless the request is the gate's own or the client has cancelled it.
    client: Option<Value>,
    purpose: Purpose,
}

#[derive(PartialEq)]
enum Purpose {
    OpenCall,
    IgnoredCall,
    /// `tasks/get` or `tasks/result`.
    Task {
        id: String,
        wants_result: bool,
        is_own: bool,
    },
}

pub struct Gate {
    guard: Guard,
    settings: Settings,
    log: Option<Log>,
    /// How the gate's ids start.
    prefix: String,
    count: u64,
    sent: BTreeMap<String, Sent>,
    open: Option<Open>,
    queue: VecDeque<Call>,
    /// The names of the arguments of each tool that the server has listed.
    listed: BTreeMap<String, BTreeSet<String>>,
    pub halted: Option<String>,
    pub outbox: Vec<Outgoing>,
}

impl Gate {
    pub fn new(guard: Guard, settings: Settings, log: Option<Log>) -> Gate {
        Gate {
            guard,
            settings,
            log,
            prefix: format!("ravel-{:016x}-", RandomState::new().hash_one(())),
            count: 0,
            sent: BTreeMap::new(),
            open: None,
            queue: VecDeque::new(),
            listed: BTreeMap::new(),
            halted: None,
            outbox: Vec::new(),
        }
    }

    /// Whether a call still waits for its turn or for the server's answer.
    pub fn is_busy(&self) -> bool {
        let is_running = self.open.as_ref().is_some_and(|open| open.stage == Stage::Running);
        is_running || !self.queue.is_empty() || self.sent.values().any(|sent| sent.client.is_some())
    }

    pub fn hear_client(&mut self, line: &[u8]) {
        let message = match Message::parse(line) {
            Ok(message) => message,
            Err(error) => return self.reject_line(&format!("the line is not JSON ({error})")),
        };
        if let Value::Array(batch) = &message.value {
            return self.batch(batch, &message);
        }
        let (value, task) = (&message.value, self.task().map(String::from));
        match (self.fault(value), value["method"].as_str()) {
            (Some(fault), _) => {
                self.warn(format!("a message from the client was not passed on: {fault}"));
                if let Some(id) = value.get("id").or((!value.is_object()).then_some(&Value::Null)) {
                    self.tell(error(id, INVALID_REQUEST, &fault));
                }
            }
            (_, Some(CALL)) => self.call(message),
            (_, Some(CANCELLED)) => self.cancel(&message),
            (_, Some(method @ ("tasks/get" | "tasks/result")))
                if let Some(id) =
                    task.clone().filter(|id| value["params"]["taskId"] == *id && value.get("id").is_some()) =>
            {
                self.send(&message, Purpose::Task { id, wants_result: method == "tasks/result", is_own: false });
            }
            _ => self.outbox.push(Outgoing::Server(message.line())),
        }
    }

    /// For a line from the client that cannot be read.
    pub fn reject_line(&mut self, cause: &str) {
        self.warn(format!("a message from the client was not passed on: {cause}"));
        self.tell(error(&Value::Null, PARSE_ERROR, cause));
    }

    fn fault(&self, message: &Value) -> Option<String> {
        let id = &message["id"];
        if message["method"] == CALL && !id.is_string() && !id.is_number() {
            return Some("a call needs an id, or its outcome would never be known".into());
        } else if message.get("method").is_some() && self.is_own(id) {
            return Some("its id is one of the guard's own".into());
        }
        screen::fault(message)
    }

    fn is_own(&self, id: &Value) -> bool {
        id.as_str().is_some_and(|id| id.starts_with(&self.prefix))
    }

    /// The calls of a batch could not take turns, since it has one answer.
    fn batch(&mut self, batch: &[Value], whole: &Message) {
        let is_gated = |it: &Value| it["method"] == CALL || self.fault(it).is_some();
        if batch.iter().any(is_gated) {
            let cause = "the guard takes no batch that has a call or a malformed message; send each by itself";
            let ids = batch.iter().filter(|it| it.get("method").is_some()).filter_map(|it| it.get("id"));
            let errors: Vec<_> = ids.map(|id| error(id, INVALID_REQUEST, cause)).collect();
            self.warn(cause.into());
            if !errors.is_empty() {
                self.tell(errors.into());
            }
        } else if !batch.is_empty() && batch.iter().all(|it| it.get("id").is_none()) {
            // A cancellation may be among them.
            whole.parts().iter().for_each(|part| self.hear_client(part.line().as_bytes()));
        } else {
            self.outbox.push(Outgoing::Server(whole.line()));
        }
    }

    fn call(&mut self, message: Message) {
        let params = &message.value["params"];
        let args = Some(params["arguments"].clone()).filter(Value::is_object).or(Some(json!({})));
        let event =
            ToolEvent { action: params["name"].as_str().unwrap_or_default().into(), args, ..ToolEvent::default() };
        let call = Call { message, event };
        let declared = self.listed.get(&call.event.action);
        if let Some(fault) =
            declared.zip(call.event.args.as_ref()).and_then(|(names, args)| screen::misspelt_argument(args, names))
        {
            self.refuse(call, &format!("{REFUSAL}: the argument {fault}."));
        } else if self.halted.is_none() && self.guard.ignores(&call.event.action) && self.guard.ask(&call.event).allowed
        {
            self.write(&call.event, None);
            match self.halted {
                None => self.send(&call.message, Purpose::IgnoredCall),
                Some(_) => self.queue.push_back(call),
            }
        } else if self.queue.len() >= MOST_QUEUED {
            self.refuse(call, &format!("{REFUSAL}: {MOST_QUEUED} calls are already waiting for their turn."));
        } else {
            self.queue.push_back(call);
        }
    }

    /// Lets through or refuses the calls whose turn has come. Call it after each message, and as time passes.
    pub fn advance(&mut self) {
        while !self.queue.is_empty() {
            let obstacle = match (&self.halted, &mut self.open) {
                (Some(cause), _) => Some(format!("the guard has stopped, since {cause}")),
                (_, None) => None,
                (_, Some(open)) => {
                    // The next round of the open call. No other has been recorded since it was allowed.
                    if open.stage == Stage::NeedsInput
                        && let Some(at) = self.queue.iter().position(|call| call.event == open.event)
                        && let Some(call) = self.queue.remove(at)
                    {
                        open.stage = Stage::Running;
                        return self.send(&call.message, Purpose::OpenCall);
                    }
                    let tool = &open.event.action;
                    Some(match &open.stage {
                        Stage::Running => return,
                        _ if open.since.elapsed() < self.settings.wait => return,
                        Stage::Cancelled => format!("{tool} was cancelled, and it is not known whether it took effect"),
                        Stage::NeedsInput => {
                            format!("{tool} waits for input; make that call again, with the same arguments")
                        }
                        Stage::Task(id) => format!("{tool} goes on as the task {id}; get its result first"),
                    })
                }
            };
            let Some(call) = self.queue.pop_front() else { return };
            let refusal = obstacle.map(|cause| format!("{REFUSAL}: {cause}.")).or_else(|| {
                let decision = self.guard.ask(&call.event);
                if let Some(failure) = decision.failure.as_ref().filter(|it| !MISFITS.contains(&it.code.as_str())) {
                    self.halt(format!("{} could not be judged: {}", call.event.action, failure.message));
                }
                (!decision.allowed).then(|| decision.message.unwrap_or_else(|| format!("{REFUSAL}.")))
            });
            match refusal {
                Some(reason) => self.refuse(call, &reason),
                None => {
                    self.send(&call.message, Purpose::OpenCall);
                    self.open = Some(Open { event: call.event, stage: Stage::Running, since: Instant::now() });
                }
            }
        }
    }

    fn refuse(&mut self, Call { message, event }: Call, reason: &str) {
        self.write(&ToolEvent { refused: Some(true), ..event }, Some(reason));
        let (id, params) = (&message.value["id"], &message.value["params"]);
        if params["task"].is_object() {
            // That client expects a task or an error, and cannot read a tool's result.
            return self.tell(error(id, INVALID_REQUEST, reason));
        }
        let mut result = json!({ "content": [{ "type": "text", "text": reason }], "isError": true });
        if params["_meta"].get("io.modelcontextprotocol/protocolVersion").is_some() {
            result["resultType"] = "complete".into();
        }
        self.tell(json!({ "jsonrpc": "2.0", "id": id, "result": result }));
    }

    fn cancel(&mut self, message: &Message) {
        let id = &message.value["params"]["requestId"];
        if let Some((own, sent)) = self.sent.iter_mut().find(|(_, sent)| sent.client.as_ref() == Some(id)) {
            sent.client = None;
            if sent.purpose == Purpose::OpenCall {
                if self.settings.finish_cancelled {
                    return;
                }
                self.open.iter_mut().for_each(|open| (open.stage, open.since) = (Stage::Cancelled, Instant::now()));
            }
            self.outbox.push(Outgoing::Server(message.line_with(&["params", "requestId"], &json!(own))));
        } else if let Some(at) = self.queue.iter().position(|call| call.message.value["id"] == *id) {
            self.queue.remove(at);
        } else if !self.is_own(id) {
            self.outbox.push(Outgoing::Server(message.line()));
        }
    }

    fn send(&mut self, message: &Message, purpose: Purpose) {
        let id = self.new_id(Sent { client: Some(message.value["id"].clone()), purpose });
        self.outbox.push(Outgoing::Server(message.line_with(&["id"], &id)));
    }

    fn new_id(&mut self, sent: Sent) -> Value {
        self.count += 1;
        let id = format!("{}{}", self.prefix, self.count);
        self.sent.insert(id.clone(), sent);
        id.into()
    }

    pub fn hear_server(&mut self, line: Vec<u8>) {
        let mentions_own = |line: &[u8]| String::from_utf8_lossy(line).contains(&self.prefix);
        let message = match Message::parse(&line) {
            Ok(message) => message,
            Err(error) if mentions_own(&line) => {
                return self.lose_answers(&format!("the server's answer is not JSON ({error})"));
            }
            Err(_) => return self.outbox.push(Outgoing::Client(line)),
        };
        let value = &message.value;
        if value.as_array().is_some_and(|batch| batch.iter().any(|it| it.is_object() && self.is_own(&it["id"]))) {
            return message.parts().iter().for_each(|part| self.hear_server(part.line().into_bytes()));
        } else if value.get("method").is_none() && self.is_own(&value["id"]) {
            return self.answer(&message);
        }
        match value["method"].as_str() {
            Some("notifications/tasks" | "notifications/tasks/status") => self.follow_task(&value["params"], true),
            Some(_) => {}
            None => value["result"]["tools"].as_array().into_iter().flatten().for_each(|tool| self.learn(tool)),
        }
        self.outbox.push(Outgoing::Client(line));
    }

    fn learn(&mut self, tool: &Value) {
        let Some(name) = tool["name"].as_str() else { return };
        let arguments = tool["inputSchema"]["properties"].as_object().into_iter().flat_map(|it| it.keys().cloned());
        if self.listed.insert(name.into(), arguments.collect()).is_none() && !self.guard.knows(name) {
            self.warn(format!(
                "the policy has no action for the tool `{name}`, so its calls will be refused; `--ignore {name}` allows them"
            ));
        }
    }

    /// A second answer to one request is dropped.
    fn answer(&mut self, response: &Message) {
        let value = &response.value;
        let Some(Sent { client, purpose }) = value["id"].as_str().and_then(|id| self.sent.remove(id)) else { return };
        match purpose {
            Purpose::OpenCall => {
                self.settle(outcome::of_response(value));
                let result = &value["result"];
                self.follow_task(result.get("task").unwrap_or(result), true);
            }
            Purpose::Task { id, wants_result, is_own } if self.task() == Some(&id) => {
                match (wants_result, &value["result"]) {
                    (false, task) => self.follow_task(task, !is_own),
                    // This error may be the call's, or be about the asking. The task's status tells.
                    (true, Value::Null) if !is_own => self.inquire(id, false),
                    (true, Value::Null) => {}
                    (true, _) => self.settle(outcome::of_response(value)),
                }
            }
            _ => {}
        }
        self.outbox.extend(client.map(|id| Outgoing::Client(response.line_with(&["id"], &id).into_bytes())));
    }

    fn task(&self) -> Option<&str> {
        match &self.open.as_ref()?.stage {
            Stage::Task(id) => Some(id),
            _ => None,
        }
    }

    fn follow_task(&mut self, task: &Value, may_inquire: bool) {
        let Some(id) = self.task().filter(|id| task["taskId"] == *id).map(String::from) else { return };
        match outcome::of_task(task) {
            Some(outcome) => self.settle(outcome),
            // In the version of 2025 the result is fetched separately, and the client may never do so.
            None if task["status"] == "completed" && may_inquire => self.inquire(id, true),
            None => {}
        }
    }

    fn inquire(&mut self, task: String, wants_result: bool) {
        let (method, params) = (if wants_result { "tasks/result" } else { "tasks/get" }, json!({ "taskId": task }));
        let id = self.new_id(Sent { client: None, purpose: Purpose::Task { id: task, wants_result, is_own: true } });
        let request = json!({ "jsonrpc": "2.0", "id": id, "method": method, "params": params });
        self.outbox.push(Outgoing::Server(request.to_string()));
    }

    fn settle(&mut self, outcome: Outcome) {
        let Some(Open { mut event, .. }) = self.open.take() else { return };
        let stage = match outcome {
            Outcome::NeedsInput => Stage::NeedsInput,
            Outcome::Task(id) => Stage::Task(id),
            Outcome::Lost(cause) => {
                self.halt(format!("the outcome of {} is not known: {cause}", event.action));
                return self.write(&event, None);
            }
            Outcome::Known { ok, result } => {
                (event.ok, event.result) = (Some(ok), result);
                let decision = self.guard.record(&event);
                if !decision.allowed {
                    let cause = decision.failure.map_or_else(|| decision.rules.join(", "), |failure| failure.message);
                    self.halt(format!("the policy cannot follow the outcome of {} ({cause})", event.action));
                }
                return self.write(&event, None);
            }
        };
        self.open = Some(Open { event, stage, since: Instant::now() });
    }

    /// For a line from the server that cannot be read, and that may have been any of the answers that are due.
    pub fn lose_answers(&mut self, cause: &str) {
        match self.open.take() {
            Some(Open { event, .. }) => {
                self.halt(format!("the outcome of {} is not known: {cause}", event.action));
                self.write(&event, None);
            }
            None => self.warn(cause.into()),
        }
        self.fail_sent(cause);
    }

    fn fail_sent(&mut self, cause: &str) {
        for id in std::mem::take(&mut self.sent).into_values().filter_map(|sent| sent.client) {
            self.tell(error(&id, INTERNAL_ERROR, cause));
        }
    }

    /// Answers all that still waits, and logs the open call without an outcome.
    pub fn close(&mut self, cause: &str) {
        self.open.take().into_iter().for_each(|open| self.write(&open.event, None));
        self.fail_sent(cause);
        self.fail_queued(cause);
    }

    pub fn fail_queued(&mut self, cause: &str) {
        for call in std::mem::take(&mut self.queue) {
            self.tell(error(&call.message.value["id"], INTERNAL_ERROR, cause));
        }
    }

    fn halt(&mut self, cause: String) {
        if self.halted.is_none() {
            self.warn(format!("every further call will be refused, since {cause}"));
            self.halted = Some(cause);
        }
    }

    fn write(&mut self, event: &ToolEvent, reason: Option<&str>) {
        if let Some(Err(error)) = self.log.as_mut().map(|log| log.write(event, reason)) {
            self.halt(format!("the log cannot be written ({})", error.kind()));
        }
    }

    fn tell(&mut self, message: Value) {
        self.outbox.push(Outgoing::Client(message.to_string().into_bytes()));
    }

    fn warn(&mut self, warning: String) {
        self.outbox.push(Outgoing::Warning(warning));
    }
}

fn error(id: &Value, code: i32, message: &str) -> Value {
    json!({ "jsonrpc": "2.0", "id": id, "error": { "code": code, "message": message } })
}
