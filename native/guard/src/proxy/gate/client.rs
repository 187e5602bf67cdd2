//! What the client sends: calls join the queue, cancellations are followed, and the rest is screened and passed on.

use std::time::Instant;

use ravel_report::{REFUSAL, ToolEvent};
use serde_json::{Value, json};

use super::{Call, Gate, INVALID_REQUEST, Outgoing, Purpose, Stage, error};
use crate::proxy::message::Message;
use crate::proxy::screen::{self, CALL};

const MOST_QUEUED: usize = 1024;

const CANCELLED: &str = "notifications/cancelled";

const PARSE_ERROR: i32 = -32700;

impl Gate {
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
}
