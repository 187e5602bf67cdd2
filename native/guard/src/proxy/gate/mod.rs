//! What the proxy does with each message. It has no threads and no pipes: what is to be sent goes in the outbox.
//!
//! What must stay true:
//! - At most one call is open, from when it is allowed until its outcome is recorded. So each call is judged in the state
//!   that all earlier ones have led to.
//! - A request whose answer the gate reads goes to the server under an id of the gate's own. So no other answer can pass
//!   for it, whatever ids the client uses.
//! - Once the gate has halted, no call reaches the server.

mod client;
mod server;

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::hash::{BuildHasher, RandomState};
use std::time::{Duration, Instant};

use ravel_api::agents::Guard;
use ravel_report::{REFUSAL, ToolEvent};
use serde_json::{Value, json};

use super::log::Log;
use super::message::Message;

/// The errors of evaluation that an argument of the wrong shape gives. Asking changes nothing, and the agent can do better.
const MISFITS: [&str; 3] = ["incomparable-values", "outside-domain", "type-mismatch"];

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

    fn is_own(&self, id: &Value) -> bool {
        id.as_str().is_some_and(|id| id.starts_with(&self.prefix))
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

    fn task(&self) -> Option<&str> {
        match &self.open.as_ref()?.stage {
            Stage::Task(id) => Some(id),
            _ => None,
        }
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
