//! TraceFix's plain HTTP interface: `POST /rpc` and `GET /monitoring`.

use std::sync::Arc;
use std::time::Duration;

use axum::body::Bytes;
use axum::extract::State;
use axum::{Extension, Json};
use serde::Deserialize;
use serde_json::{Map, Value, json};

use crate::board::Standing;
use crate::desk::Desk;
use crate::toolbox::{Caller, Toolbox};

#[derive(Deserialize)]
pub struct Request {
    method: String,
    #[serde(default)]
    args: Map<String, Value>,
}

pub async fn call(
    State(toolbox): State<Arc<Toolbox>>,
    Extension(caller): Extension<Caller>,
    body: Bytes,
) -> Json<Value> {
    let Request { method, mut args } = match serde_json::from_slice(&body) {
        Ok(request) => request,
        Err(error) => {
            let attempt = toolbox.attempt(caller.agent, "/rpc", Value::Null);
            return Json(toolbox.desk.refuse(attempt, "bad_arguments", format!("Bad request: {error}.")));
        }
    };
    // Here some tools and arguments go by other names, and a call may ask to wait for less than the service would.
    let tool = match method.as_str() {
        "send" => "send_message",
        "receive" => "receive_message",
        other => other,
    };
    if let Some(resource) = args.remove("resource_id") {
        args.insert("lock_id".into(), resource);
    }
    let asked = args.remove("timeout").and_then(|seconds| Duration::try_from_secs_f64(seconds.as_f64()?).ok());
    if tool == "get_held_locks" {
        let claim = args.get("agent_id").cloned().unwrap_or_default();
        if let Err(refusal) =
            toolbox.check_claim(caller.agent, &claim, &toolbox.attempt(caller.agent, tool, args.into()))
        {
            return Json(refusal);
        }
        toolbox.desk.catch_up().await;
        return Json(json!(toolbox.desk.board.borrow().agents[caller.agent].holding));
    }
    let patience = asked.map_or(toolbox.patience, |asked| asked.min(toolbox.patience));
    Json(toolbox.coordinate(&caller, tool, args, patience).await)
}

/// `tasks` has the work at each PlusCal label.
pub async fn monitoring(desk: Desk, tasks: Value) -> Json<Value> {
    desk.catch_up().await;
    let board = desk.board.borrow();
    let by_agent = |value: fn(&Standing) -> Option<&String>| -> Map<_, _> {
        board.agents.iter().filter_map(|agent| Some((agent.id.clone(), json!(value(agent)?)))).collect()
    };
    let violations = board.refusals.iter().map(|refusal| {
        json!({
            "agent": refusal.attempt.agent, "state": refusal.state, "operation": refusal.attempt.tool,
            "args": refusal.attempt.args, "error": refusal.error, "message": refusal.message,
        })
    });
    Json(json!({
        "version": 1,
        "state_violations": violations.collect::<Vec<_>>(),
        "current_states": by_agent(|agent| agent.labels.first()),
        "current_phases": by_agent(|agent| agent.phase.as_ref()),
        "state_tasks": tasks,
        "beacons": board.beacons,
        "agents": board.agents,
        "queues": board.queues,
        "waits": board.waits,
        "stuck": board.stuck,
    }))
}
