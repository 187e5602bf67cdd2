//! What a server's message says about how a call ended, in the protocol's versions up to 2026-07-28.

use serde_json::Value;

pub enum Outcome {
    Known {
        ok: bool,
        result: Option<Value>,
    },
    /// The client is to make the call again, with the input that the server asks for.
    NeedsInput,
    /// The call goes on as the task with this id.
    Task(String),
    /// Nothing will say whether the call took effect, for this reason.
    Lost(&'static str),
}

const FAILED: Outcome = Outcome::Known { ok: false, result: None };

pub fn of_response(response: &Value) -> Outcome {
    match (&response["result"], &response["error"]) {
        (result, Value::Null) => of_result(result),
        (Value::Null, _) => FAILED,
        _ => Outcome::Lost("the server's answer has both a result and an error"),
    }
}

fn of_result(result: &Value) -> Outcome {
    let kind = result.get("resultType").map_or(Some("complete"), Value::as_str);
    match (kind, &result["taskId"], &result["task"]["taskId"], &result["isError"]) {
        (Some("input_required"), ..) => Outcome::NeedsInput,
        (Some("task"), Value::String(id), ..) | (Some("complete"), _, Value::String(id), _) => {
            Outcome::Task(id.clone())
        }
        (Some("complete"), _, _, flag @ (Value::Null | Value::Bool(_))) if result.is_object() => {
            Outcome::Known { ok: *flag != true, result: value(result) }
        }
        _ => Outcome::Lost("the server's answer is of a kind that the guard does not know"),
    }
}

fn value(result: &Value) -> Option<Value> {
    if !result["structuredContent"].is_null() {
        return Some(result["structuredContent"].clone());
    }
    let blocks = result["content"].as_array().into_iter().flatten();
    let text: String = blocks.filter_map(|block| block["text"].as_str()).collect();
    Some(serde_json::from_str(&text).unwrap_or_else(|_| text.into()))
}

/// For the state of a task. `None` if it goes on, or if its result has to be asked for.
pub fn of_task(task: &Value) -> Option<Outcome> {
    match task["status"].as_str()? {
        "completed" | "failed" if task["result"].is_object() => Some(match of_result(&task["result"]) {
            Outcome::Known { ok, result } => Outcome::Known { ok: ok && task["status"] == "completed", result },
            _ => Outcome::Lost("its task ended without a final result"),
        }),
        "failed" => Some(FAILED),
        "cancelled" => Some(Outcome::Lost("its task was cancelled")),
        _ => None,
    }
}
