//! The JSON of OpenAI's chat completions and of Anthropic's Messages.

use serde_json::{Value, json};

use crate::{Error, ErrorKind, Message, Reply, Role, Usage};

/// Anthropic demands a limit, and its SDKs expect a reply of this size within ten minutes.
const ANTHROPIC_TOKENS: u32 = 16_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Api {
    /// `limit` is the field for the most tokens in a reply.
    Chat {
        limit: &'static str,
    },
    Messages,
}

impl Api {
    pub fn reply_path(self) -> &'static str {
        if self == Api::Messages { "/v1/messages" } else { "/chat/completions" }
    }

    pub fn models_path(self) -> &'static str {
        if self == Api::Messages { "/v1/models?limit=1000" } else { "/models" }
    }

    pub fn request(self, model: &str, max_tokens: Option<u32>, system: &str, messages: &[Message]) -> Value {
        let turns = messages.iter().map(|message| {
            json!({ "role": if message.role == Role::User { "user" } else { "assistant" }, "content": message.text })
        });
        let system = Some(system).filter(|system| !system.is_empty());
        let mut request = json!({ "model": model });
        match self {
            Api::Chat { limit } => {
                let system = system.map(|system| json!({ "role": "system", "content": system }));
                request["messages"] = system.into_iter().chain(turns).collect();
                if let Some(max_tokens) = max_tokens {
                    request[limit] = max_tokens.into();
                }
            }
            Api::Messages => {
                request["messages"] = turns.collect();
                request["max_tokens"] = max_tokens.unwrap_or(ANTHROPIC_TOKENS).into();
                if let Some(system) = system {
                    request["system"] = system.into();
                }
            }
        }
        request
    }

    pub fn reply(self, body: &Value) -> Result<Reply, Error> {
        let choice = &body["choices"][0];
        let (content, stop, usage) = match self {
            Api::Chat { .. } => {
                (&choice["message"]["content"], &choice["finish_reason"], ["prompt_tokens", "completion_tokens"])
            }
            Api::Messages => (&body["content"], &body["stop_reason"], ["input_tokens", "output_tokens"]),
        };
        let has_refusal = choice["message"]["refusal"].as_str().is_some_and(|refusal| !refusal.is_empty());
        let text = match (stop.as_str().unwrap_or(""), content) {
            ("length" | "max_tokens" | "model_context_window_exceeded", _) => {
                return Err(Error::new(ErrorKind::Truncated, "the reply was cut off at the limit on tokens"));
            }
            (stop, _) if has_refusal || matches!(stop, "content_filter" | "refusal") => {
                return Err(Error::new(ErrorKind::Declined, "the model declined to answer"));
            }
            ("error", _) => return Err(Error::new(ErrorKind::Unavailable, "the model failed while it answered")),
            (_, Value::String(text)) => text.clone(),
            // Other blocks hold the model's reasoning.
            (_, Value::Array(blocks)) => {
                blocks.iter().filter(|block| block["type"] == "text").filter_map(|it| it["text"].as_str()).collect()
            }
            (_, Value::Null) if self != Api::Messages && choice["message"].is_object() => String::new(),
            _ => return Err(Error::new(ErrorKind::Rejected, "the server's JSON is not a reply of this API")),
        };
        let [input, output] = usage.map(|field| body["usage"][field].as_u64().unwrap_or(0));
        Ok(Reply { text, usage: Usage { input, output } })
    }
}

/// The error in a body. OpenRouter also sends one with the status 200, once the model has started.
pub fn error(body: &Value) -> Option<&Value> {
    [&body["error"], &body["choices"][0]["error"]].into_iter().find(|error| error.is_object() || error.is_string())
}

/// Whether money has run out. Both OpenAI and Anthropic say so with the status of a rate limit.
pub fn is_quota(error: &Value) -> bool {
    let names = [&error["type"], &error["code"], &error["details"]["error_code"]];
    names.into_iter().filter_map(Value::as_str).any(|name| {
        matches!(name, "insufficient_quota" | "credit_balance_exhausted" | "billing_error")
            || name.contains("spend_limit")
            || name.contains("usage_limit")
    })
}
