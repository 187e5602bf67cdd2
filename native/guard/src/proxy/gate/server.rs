//! What the server sends: answers and the news of tasks settle the open call, and lists of tools are learnt.

use std::time::Instant;

use serde_json::{Value, json};

use super::{Gate, Open, Outgoing, Purpose, Sent, Stage};
use crate::proxy::message::Message;
use crate::proxy::outcome::{self, Outcome};

impl Gate {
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
}
