//! The service's door: which requests come in at all, and whose they are.

use std::net::IpAddr;
use std::sync::Arc;

use axum::extract::{DefaultBodyLimit, Request, State};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderValue, StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use serde_json::{Value, json};
use tokio_util::sync::CancellationToken;

use crate::desk::error;
use crate::event::Attempt;
use crate::toolbox::{Caller, Toolbox};
use crate::{live, mcp, rpc, tokens};

pub const REQUEST_BYTES: usize = 4 << 20;
pub const TOKEN_HEADER: &str = "x-tracefix-token";
/// Who the caller believes it is.
pub const CLAIM_HEADER: &str = "x-tracefix-agent";

pub struct Door {
    pub toolbox: Arc<Toolbox>,
    /// In the order of the agents.
    pub tokens: Vec<String>,
    /// The names by which the service may be called, besides `localhost` and addresses.
    pub hosts: Vec<String>,
    /// Whether only this machine can reach the service.
    pub private: bool,
}

pub fn router(door: Door, mcp: mcp::Endpoint, tasks: Value, live: Option<live::View>) -> Router {
    let door = Arc::new(door);
    let identified = middleware::from_fn_with_state(door.clone(), identify);
    let desk = door.toolbox.desk.clone();
    let monitoring = get(move || rpc::monitoring(desk, tasks));
    Router::new()
        .route("/mcp", post(mcp::post).get(mcp::presence).with_state(Arc::new(mcp)))
        .route("/rpc", post(rpc::call).with_state(door.toolbox.clone()))
        .route_layer(identified.clone())
        .route("/health", get(async || Json(json!({ "status": "ok" }))))
        .route("/monitoring", if door.private { monitoring } else { monitoring.route_layer(identified) })
        .merge(live.map(live::router).unwrap_or_default())
        .layer(DefaultBodyLimit::max(REQUEST_BYTES))
        .layer(middleware::from_fn_with_state(door, keep_pages_out))
}

/// A page elsewhere can reach a local port under a name that it controls, or with its own origin.
async fn keep_pages_out(State(door): State<Arc<Door>>, request: Request, next: Next) -> Response {
    let forbidden = |message| (StatusCode::FORBIDDEN, Json(error("forbidden", message))).into_response();
    let host = request.headers().get(header::HOST).and_then(|host| host.to_str().ok()).unwrap_or_default();
    let known = |name: &str| {
        name.trim_matches(['[', ']']).parse::<IpAddr>().is_ok()
            || name.eq_ignore_ascii_case("localhost")
            || door.hosts.iter().any(|host| host.eq_ignore_ascii_case(name))
    };
    if host.contains('@') || !host.parse::<Authority>().is_ok_and(|authority| known(authority.host())) {
        return forbidden("The service does not go by this host name. --allow-host adds one.");
    }
    let own = |origin: &HeaderValue| ["http", "https"].iter().any(|scheme| *origin == format!("{scheme}://{host}"));
    if !request.headers().get_all(header::ORIGIN).iter().all(own) {
        return forbidden("The service does not answer pages from other origins.");
    }
    let mut response = next.run(request).await;
    let headers = response.headers_mut();
    headers.insert(header::CACHE_CONTROL, HeaderValue::from_static("no-store"));
    headers.insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    response
}

async fn identify(State(door): State<Arc<Door>>, mut request: Request, next: Next) -> Response {
    let (toolbox, path) = (&door.toolbox, request.uri().path());
    let Some(agent) = bearer(request.headers(), &door.tokens) else {
        let attempt = Attempt { agent: None, tool: path.into(), args: Value::Null };
        let refusal = toolbox.desk.refuse(attempt, "unauthorized", "The request has no token of this run.".into());
        return (StatusCode::UNAUTHORIZED, [(header::WWW_AUTHENTICATE, "Bearer")], Json(refusal)).into_response();
    };
    for claim in request.headers().get_all(CLAIM_HEADER) {
        let claim = String::from_utf8_lossy(claim.as_bytes()).into();
        if let Err(refusal) = toolbox.check_claim(agent, &claim, &toolbox.attempt(agent, path, Value::Null)) {
            return (StatusCode::FORBIDDEN, Json(refusal)).into_response();
        }
    }
    let gone = CancellationToken::new();
    // This future is dropped when the connection closes.
    let _guard = gone.clone().drop_guard();
    request.extensions_mut().insert(Caller { agent, gone });
    next.run(request).await
}

/// The agent whose token the request has. If it has several, they must agree.
fn bearer(headers: &HeaderMap, secrets: &[String]) -> Option<usize> {
    let bearers = headers.get_all(header::AUTHORIZATION).iter().filter_map(|value| {
        let (scheme, token) = value.as_bytes().split_at_checked(7)?;
        scheme.eq_ignore_ascii_case(b"bearer ").then(|| token.trim_ascii())
    });
    let given = bearers.chain(headers.get_all(TOKEN_HEADER).iter().map(HeaderValue::as_bytes));
    given.map(|token| tokens::find(secrets, token)).reduce(|one, other| one.filter(|_| one == other))?
}
