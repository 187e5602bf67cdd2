//! The tools over MCP's streamable HTTP.
//!
//! The SDK keeps no sessions here, since a call in a session goes on after its connection has closed. Without them it
//! ignores cancellations, so those are matched to their calls before it sees them.

use std::collections::VecDeque;
use std::convert::Infallible;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};

use axum::Extension;
use axum::body::{Body, Bytes};
use axum::extract::{Request, State};
use axum::http::request::Parts;
use axum::http::{HeaderValue, header};
use axum::response::sse::{Event, KeepAlive, Sse};
use axum::response::{IntoResponse, Response};
use futures::{StreamExt, stream};
use rmcp::model::{
    CacheScope, CallToolRequestParams, CallToolResponse, Implementation, ListToolsResult, PaginatedRequestParams,
    ServerCapabilities, ServerConfig, Tool,
};
use rmcp::service::RequestContext;
use rmcp::transport::streamable_http_server::session::never::NeverSessionManager;
use rmcp::transport::streamable_http_server::{StreamableHttpServerConfig, StreamableHttpService};
use rmcp::{ErrorData, RoleServer, ServerHandler};
use serde::Deserialize;
use serde_json::Value as Json;
use tokio_util::sync::CancellationToken;

use crate::desk::Desk;
use crate::event::clip;
use crate::http::REQUEST_BYTES;
use crate::toolbox::{Caller, Toolbox};

const SESSION_HEADER: &str = "mcp-session-id";
/// How many cancellations are kept in case they have overtaken their calls.
const MOST_EARLY: usize = 256;

pub struct Endpoint {
    sdk: StreamableHttpService<Handler, NeverSessionManager>,
    desk: Desk,
    /// Whether a client's stream is what shows its agent to be alive.
    watch_streams: bool,
    closing: CancellationToken,
    clients: AtomicU64,
    calls: Mutex<Calls>,
}

/// A request's id means something only together with its client.
#[derive(PartialEq)]
struct Key {
    agent: usize,
    session: Option<String>,
    id: String,
}

#[derive(Default)]
struct Calls {
    running: Vec<(Key, CancellationToken)>,
    cancelled: VecDeque<Key>,
}

/// As much of a message as is needed to route it.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Head {
    method: String,
    id: Json,
    params: Cancellation,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Cancellation {
    request_id: Json,
}

impl Endpoint {
    pub fn new(toolbox: Arc<Toolbox>, watch_streams: bool, closing: CancellationToken) -> Endpoint {
        // Hosts and origins are checked for all routes alike, before this.
        let config = StreamableHttpServerConfig::default()
            .disable_allowed_hosts()
            .with_legacy_session_mode(false)
            .with_json_response(true)
            .with_max_request_body_bytes(REQUEST_BYTES);
        let desk = toolbox.desk.clone();
        let sdk = StreamableHttpService::new(move || Ok(Handler(toolbox.clone())), Arc::default(), config);
        Endpoint { sdk, desk, watch_streams, closing, clients: AtomicU64::new(0), calls: Mutex::default() }
    }
}

impl Calls {
    fn start(&mut self, key: Key, gone: CancellationToken) {
        self.running.retain(|(_, gone)| !gone.is_cancelled());
        if self.cancelled.contains(&key) {
            gone.cancel();
        }
        self.running.push((key, gone));
    }

    fn cancel(&mut self, key: Key) {
        self.running.iter().filter(|(running, _)| *running == key).for_each(|(_, gone)| gone.cancel());
        // Only within a session is an id never used again.
        if key.session.is_some() {
            self.cancelled.truncate(MOST_EARLY - 1);
            self.cancelled.push_front(key);
        }
    }
}

pub async fn post(
    State(endpoint): State<Arc<Endpoint>>,
    Extension(caller): Extension<Caller>,
    parts: Parts,
    body: Bytes,
) -> Response {
    let head: Head = serde_json::from_slice(&body).unwrap_or_default();
    let session = parts.headers.get(SESSION_HEADER).and_then(|id| id.to_str().ok()).map(|id| clip(id, 100));
    let key = |id: &Json| Key { agent: caller.agent, session, id: clip(&id.to_string(), 100) };
    let calls = || endpoint.calls.lock().unwrap_or_else(PoisonError::into_inner);
    match head.method.as_str() {
        "tools/call" => calls().start(key(&head.id), caller.gone.clone()),
        "notifications/cancelled" => calls().cancel(key(&head.params.request_id)),
        _ => {}
    }
    let handled = endpoint.sdk.handle(Request::from_parts(parts, Body::from(body)));
    let Some(mut response) = caller.gone.run_until_cancelled(handled).await else {
        // A cancelled request gets no answer.
        return [(header::CONTENT_TYPE, "text/event-stream")].into_response();
    };
    if head.method == "initialize" {
        // It grants nothing, and only tells one client's ids from another's.
        response.headers_mut().insert(SESSION_HEADER, HeaderValue::from(endpoint.clients.fetch_add(1, Relaxed) + 1));
    }
    response.into_response()
}

/// The stream for the server's own messages. There are none, but its end shows that the client has gone.
pub async fn presence(State(endpoint): State<Arc<Endpoint>>, Extension(caller): Extension<Caller>) -> Response {
    struct Present(Desk, usize);
    impl Drop for Present {
        fn drop(&mut self) {
            self.0.presence(self.1, false);
        }
    }
    let present = endpoint.watch_streams.then(|| {
        endpoint.desk.presence(caller.agent, true);
        Present(endpoint.desk.clone(), caller.agent)
    });
    let events = stream::iter([Event::default().comment("")]).chain(stream::pending()).map(move |event| {
        let _held = &present;
        Ok::<_, Infallible>(event)
    });
    Sse::new(events.take_until(endpoint.closing.clone().cancelled_owned()))
        .keep_alive(KeepAlive::default())
        .into_response()
}

pub fn introduction() -> ServerConfig {
    ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
        .with_server_info(Implementation::new("ravel", env!("CARGO_PKG_VERSION")))
}

/// Each agent has a list of its own, so no cache may share it.
pub fn listing(tools: Vec<Tool>) -> ListToolsResult {
    ListToolsResult::with_all_items(tools).with_ttl_ms(0).with_cache_scope(CacheScope::Private)
}

struct Handler(Arc<Toolbox>);

fn caller(context: &RequestContext<RoleServer>) -> Result<&Caller, ErrorData> {
    let caller = context.extensions.get::<Parts>().and_then(|parts| parts.extensions.get());
    caller.ok_or_else(|| ErrorData::invalid_request("the request has no token", None))
}

impl ServerHandler for Handler {
    fn get_info(&self) -> ServerConfig {
        introduction()
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        context: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(listing(self.0.list(caller(&context)?.agent)))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        Ok(self.0.call(caller(&context)?, &request.name, request.arguments.unwrap_or_default()).await.into())
    }
}
