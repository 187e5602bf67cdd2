//! `ravel protocol connect`: an MCP server on standard input and output that hands each call to the service.

use std::sync::Arc;

use axum::body::{Body, to_bytes};
use axum::http::{HeaderMap, HeaderValue, Method, Request, Uri};
use clap::Args;
use futures::StreamExt;
use hyper_util::rt::TokioIo;
use ravel_report::command_line::{Colors, Exit, Output};
use ravel_report::{Report, Verdict};
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ListToolsResult, PaginatedRequestParams, ServerConfig,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};
use serde::de::DeserializeOwned;
use serde_json::{Value as Json, json};
use tokio::net::TcpStream;

use crate::event::clip;
use crate::http::{CLAIM_HEADER, TOKEN_HEADER};
use crate::{AGENT_VARIABLE, TOKEN_VARIABLE, URL_VARIABLE, block_on, mcp};

#[derive(Args)]
#[command(after_help = "The token is read from TRACEFIX_COORD_TOKEN, so that it is on no command line.")]
pub struct Connect {
    /// The service's address [default: $TRACEFIX_COORD_URL, or else http://127.0.0.1:8780]
    #[arg(long, alias = "coord-url", value_name = "URL")]
    url: Option<String>,

    /// Refuse to start unless the token is this agent's [default: $TRACEFIX_AGENT_ID]
    #[arg(long, alias = "agent-id", value_name = "ID")]
    agent: Option<String>,
}

impl Connect {
    pub fn run(self, colors: Colors) -> Exit {
        match block_on(self.forward()) {
            Ok(verdict) => Exit { code: verdict.exit_code(), ..Exit::default() },
            // Standard output is the client's.
            Err(report) => Output::new(None, colors).report(&report, None),
        }
    }

    async fn forward(self) -> Result<Verdict, Box<Report>> {
        let remote = Arc::new(self.remote().map_err(|message| Box::new(Report::error("usage", message, None)))?);
        let presence = remote.send(Method::GET, Body::empty()).await.map_err(|message| {
            let hint = "check that `ravel protocol serve` is running there, and that the token is from this run";
            Box::new(Report::error("cannot-connect", message, Some(hint.into())))
        })?;
        tokio::spawn(presence.into_data_stream().count());
        // The SDK lets calls run on for a while after the input has ended. By then they would be nobody's.
        let (mut input, (mut feed, fed)) = (tokio::io::stdin(), tokio::io::duplex(1 << 16));
        let serve = async {
            if let Ok(running) = Front(remote).serve((fed, tokio::io::stdout())).await {
                let _ = running.waiting().await;
            }
        };
        tokio::select! {
            _ = tokio::io::copy(&mut input, &mut feed) => Ok(Verdict::Holds),
            () = serve => Err(Box::new(Report::error("usage", "standard input is not an MCP client's", None))),
        }
    }

    fn remote(self) -> Result<Remote, String> {
        let variable = |name| std::env::var(name).ok().filter(|value| !value.is_empty());
        let token = variable(TOKEN_VARIABLE).ok_or_else(|| format!("set {TOKEN_VARIABLE} to the agent's token"))?;
        let url = self.url.or_else(|| variable(URL_VARIABLE)).unwrap_or_else(|| "http://127.0.0.1:8780".into());
        let uri = url.parse::<Uri>().ok().filter(|uri| matches!(uri.scheme_str(), None | Some("http")));
        let authority = uri.as_ref().and_then(Uri::authority);
        let authority = authority.ok_or_else(|| format!("{url} is no address of the form http://HOST:PORT"))?;
        let address = format!("{}:{}", authority.host(), authority.port_u16().unwrap_or(80));
        let mut headers = HeaderMap::new();
        let claim = self.agent.or_else(|| variable(AGENT_VARIABLE));
        for (name, value) in [
            ("host", Some(address.as_str())),
            ("content-type", Some("application/json")),
            ("accept", Some("application/json, text/event-stream")),
            (TOKEN_HEADER, Some(token.trim())),
            (CLAIM_HEADER, claim.as_deref()),
        ] {
            let value = value.map(|value| HeaderValue::from_bytes(value.as_bytes())).transpose();
            if let Some(value) = value.map_err(|_| "the token or the agent's id has a control character")? {
                headers.insert(name, value);
            }
        }
        Ok(Remote { address, headers })
    }
}

struct Remote {
    address: String,
    headers: HeaderMap,
}

impl Remote {
    /// Each request has a connection of its own, so that to drop it is to cancel it.
    async fn send(&self, method: Method, body: Body) -> Result<Body, String> {
        let unreachable =
            |error: &dyn std::fmt::Display| format!("cannot reach the service at {}: {error}", self.address);
        let stream = TcpStream::connect(&self.address).await.map_err(|error| unreachable(&error))?;
        let (mut sender, connection) =
            hyper::client::conn::http1::handshake(TokioIo::new(stream)).await.map_err(|error| unreachable(&error))?;
        tokio::spawn(connection);
        let mut request = Request::new(body);
        (*request.method_mut(), *request.uri_mut()) = (method, Uri::from_static("/mcp"));
        *request.headers_mut() = self.headers.clone();
        let response = sender.send_request(request).await.map_err(|error| unreachable(&error))?;
        let (status, body) = (response.status(), Body::new(response.into_body()));
        if status.is_success() {
            return Ok(body);
        }
        let body = to_bytes(body, 1 << 16).await.unwrap_or_default();
        let refusal: Json = serde_json::from_slice(&body).unwrap_or_default();
        let reason = refusal["message"].as_str().map_or_else(|| status.to_string(), |message| clip(message, 500));
        Err(format!("the service at {} refuses: {reason}", self.address))
    }

    async fn ask<T: DeserializeOwned>(&self, method: &str, params: Json) -> Result<T, ErrorData> {
        let failed = |message: String| ErrorData::internal_error(message, None);
        let request = json!({ "jsonrpc": "2.0", "id": "connect", "method": method, "params": params });
        let body = self.send(Method::POST, request.to_string().into()).await.map_err(failed)?;
        let body = to_bytes(body, usize::MAX).await.map_err(|error| failed(error.to_string()))?;
        let mut answer: Map = serde_json::from_slice(&body).map_err(|error| failed(error.to_string()))?;
        match answer.remove("result") {
            Some(result) => serde_json::from_value(result).map_err(|error| failed(error.to_string())),
            None => Err(failed(format!("the service answers {}", Json::Object(answer)))),
        }
    }
}

type Map = serde_json::Map<String, Json>;

struct Front(Arc<Remote>);

impl ServerHandler for Front {
    fn get_info(&self) -> ServerConfig {
        mcp::introduction()
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(mcp::listing(self.0.ask::<ListToolsResult>("tools/list", json!({})).await?.tools))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let params = json!({ "name": request.name, "arguments": request.arguments.unwrap_or_default() });
        let asked = context.ct.run_until_cancelled(self.0.ask::<CallToolResult>("tools/call", params)).await;
        let mut result = asked.ok_or_else(|| ErrorData::internal_error("the call was cancelled", None))??;
        // The service answered in an older version of MCP than this client may speak.
        result.result_type = Some(rmcp::model::ResultType::COMPLETE);
        Ok(result.into())
    }
}
