//! The tools that each agent has, and the checks on a call before the desk or a typed tool gets it.

use std::time::Duration;

use rmcp::model::{CallToolResult, Tool};
use serde_json::{Map, Value as Json, json};
use tokio_util::sync::CancellationToken;

use crate::desk::{Desk, Request, error};
use crate::event::{Attempt, Kind, clip};
use crate::schema;
use crate::typed::Typed;

/// The most that an id, a label, a ref or a content type may have.
const NAME_BYTES: usize = 1 << 10;
const MOST_CHANNELS: usize = 256;

/// Who makes a call, as its token says.
#[derive(Clone)]
pub struct Caller {
    pub agent: usize,
    /// Cancelled when the client has gone, or no longer wants the call.
    pub gone: CancellationToken,
}

pub struct Toolbox {
    pub agents: Vec<String>,
    pub desk: Desk,
    /// How long a call may wait.
    pub patience: Duration,
    coordination: Vec<(Tool, Json)>,
    pub typed: Typed,
}

impl Toolbox {
    pub fn new(agents: Vec<String>, desk: Desk, patience: Duration, typed: Typed) -> Toolbox {
        Toolbox { agents, desk, patience, coordination: coordination(), typed }
    }

    pub fn list(&self, agent: usize) -> Vec<Tool> {
        let typed = self.typed.tools().filter(|tool| tool.agents.contains(&self.agents[agent]));
        let typed = typed.map(|tool| describe(&tool.name, &tool.description, &tool.parameters));
        self.coordination.iter().map(|(tool, _)| tool.clone()).chain(typed).collect()
    }

    /// Refuses a caller that says it is someone else.
    pub fn check_claim(&self, agent: usize, claim: &Json, attempt: &Attempt) -> Result<(), Json> {
        if claim.is_null() || *claim == self.agents[agent] {
            return Ok(());
        }
        let message =
            format!("The caller claims to be {}, with a token that is not that agent's.", clip(&claim.to_string(), 60));
        Err(self.desk.refuse(attempt.clone(), "unauthorized", message))
    }

    pub fn attempt(&self, agent: usize, tool: &str, args: Json) -> Attempt {
        Attempt { agent: Some(self.agents[agent].clone()), tool: tool.into(), args }
    }

    /// Calls any of the agent's tools.
    pub async fn call(&self, caller: &Caller, name: &str, args: Map<String, Json>) -> CallToolResult {
        let owned =
            self.typed.tools().find(|tool| tool.name == name && tool.agents.contains(&self.agents[caller.agent]));
        let Some(tool) = owned else { return wrap(self.coordinate(caller, name, args, self.patience).await) };
        let attempt = self.attempt(caller.agent, name, Json::Object(args.clone()));
        let args = match self.checked(caller.agent, &tool.parameters, args, &attempt) {
            Ok(args) => args,
            Err(refusal) => return wrap(refusal),
        };
        if let Err(refusal) = self.desk.admit(caller.agent, attempt.clone()).await {
            return wrap(refusal);
        }
        self.desk.record(Kind::Invoke(attempt.clone()));
        let result = self.typed.call(&self.agents[caller.agent], tool, args, &caller.gone).await;
        let result = result.unwrap_or_else(|message| wrap(error("tool_failed", &message)));
        let status = if result.is_error == Some(true) { "error" } else { "ok" };
        self.desk.record(Kind::Tool { attempt, result: json!({ "status": status, "content": result.content }) });
        result
    }

    /// Calls one of the ten tools.
    pub async fn coordinate(
        &self,
        caller: &Caller,
        name: &str,
        mut args: Map<String, Json>,
        patience: Duration,
    ) -> Json {
        // Clients fill an optional argument with null, and models with an empty string.
        args.retain(|name, value| {
            !(value.is_null() || *value == "" && matches!(name.as_str(), "ref" | "content_type"))
        });
        let mut attempt = self.attempt(caller.agent, name, Json::Object(args.clone()));
        let Some((_, schema)) = self.coordination.iter().find(|(tool, _)| tool.name == name) else {
            return self.desk.refuse(attempt, "unknown_tool", format!("You have no tool {:?}.", clip(name, 60)));
        };
        match self.checked(caller.agent, schema, args, &attempt) {
            Ok(args) => attempt.args = Json::Object(args),
            Err(refusal) => return refusal,
        }
        match request(name, &attempt.args) {
            Ok(request) => self.desk.call(caller.agent, attempt, request, patience, caller.gone.clone()).await,
            Err(message) => self.desk.refuse(attempt, "limit", message),
        }
    }

    fn checked(
        &self,
        agent: usize,
        schema: &Json,
        mut args: Map<String, Json>,
        attempt: &Attempt,
    ) -> Result<Map<String, Json>, Json> {
        if schema["properties"].get("agent_id").is_none() {
            self.check_claim(agent, &args.remove("agent_id").unwrap_or_default(), attempt)?;
        }
        match schema::check(schema, &args) {
            Ok(()) => Ok(args),
            Err(mistake) => {
                Err(self.desk.refuse(attempt.clone(), "bad_arguments", format!("Bad arguments: {mistake}.")))
            }
        }
    }
}

pub fn wrap(result: Json) -> CallToolResult {
    if result["status"] == "error" {
        CallToolResult::structured_error(result)
    } else {
        CallToolResult::structured(result)
    }
}

/// `args` fit the tool's schema.
fn request(tool: &str, args: &Json) -> Result<Request, String> {
    let short = |value: &Json| match value.as_str().unwrap_or_default() {
        text if text.len() > NAME_BYTES => Err(format!("An id, a label or a ref may have at most {NAME_BYTES} bytes.")),
        text => Ok(text.to_owned()),
    };
    let name = |key: &str| short(&args[key]);
    let optional = |key: &str| args.get(key).map(short).transpose();
    let channels = || match args["channel_ids"].as_array().map_or(&[][..], Vec::as_slice) {
        ids if ids.len() > MOST_CHANNELS => Err(format!("A call may name at most {MOST_CHANNELS} channels.")),
        ids => ids.iter().map(short).collect(),
    };
    Ok(match tool {
        "acquire_lock" => Request::Acquire(name("lock_id")?),
        "release_lock" => Request::Release(name("lock_id")?),
        "send_message" => {
            Request::Send { channel: name("channel_id")?, label: name("label")?, content: optional("ref")? }
        }
        "receive_message" => Request::Receive(name("channel_id")?),
        "receive_any" => Request::ReceiveAny(channels()?),
        "poll_channels" => Request::Poll(channels()?),
        "signal_done" => Request::Done,
        "post_content" => Request::Post {
            content: args["content"].as_str().unwrap_or_default().into(),
            content_type: optional("content_type")?.unwrap_or_else(|| "text".into()),
        },
        "get_content" => Request::Get(name("ref")?),
        _ => Request::Progress(name("label")?),
    })
}

fn describe(name: &str, description: &str, schema: &Json) -> Tool {
    Tool::new(name.to_owned(), description.to_owned(), schema.as_object().cloned().unwrap_or_default())
}

fn coordination() -> Vec<(Tool, Json)> {
    let tool = |name, description, required: &[&str], properties: Json| {
        let schema = json!({ "type": "object", "properties": properties, "required": required });
        (describe(name, description, &schema), schema)
    };
    let text = |description| json!({ "type": "string", "description": description });
    let lock = json!({ "lock_id": text("The id of a lock or a counter") });
    let channel = text("The id of a channel");
    let channels = json!({ "channel_ids": { "type": "array", "items": channel } });
    vec![
        tool(
            "acquire_lock",
            "Take a lock, or one unit of a counter. Waits until it is free. A timeout has no effect.",
            &["lock_id"],
            lock.clone(),
        ),
        tool("release_lock", "Give back a lock that you hold, or one unit of a counter.", &["lock_id"], lock),
        tool(
            "send_message",
            "Put a label on a channel. A label that carries content needs the ref that post_content gave.",
            &["channel_id", "label"],
            json!({
                "channel_id": channel,
                "label": text("One of the channel's labels"),
                "ref": text("From post_content, and only for a label that carries content"),
            }),
        ),
        tool(
            "receive_message",
            "Take the next message from a channel. Waits until there is one. A timeout has no effect.",
            &["channel_id"],
            json!({ "channel_id": channel }),
        ),
        tool(
            "receive_any",
            "Take the oldest message from any of these channels. Waits until there is one. A timeout has no effect.",
            &["channel_ids"],
            channels.clone(),
        ),
        tool(
            "poll_channels",
            "Take the oldest message from any of these channels, or answer \"none\" at once.",
            &["channel_ids"],
            channels,
        ),
        tool("signal_done", "Say that you have finished your part of the protocol. Call it last.", &[], json!({})),
        tool(
            "post_content",
            "Store text for another agent, and get a ref to send with a message.",
            &["content"],
            json!({ "content": text("The text"), "content_type": text("What it is, such as text or json") }),
        ),
        tool(
            "get_content",
            "Read the text that a message's ref stands for.",
            &["ref"],
            json!({ "ref": text("As it came with the message") }),
        ),
        tool(
            "report_progress",
            "Tell whoever watches the run what you are working on. No other agent gets it.",
            &["label"],
            json!({ "label": text("A few words") }),
        ),
    ]
}
