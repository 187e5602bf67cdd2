//! Requests to a model server.

use std::sync::Arc;
use std::time::Duration;

use serde_json::Value;
use ureq::http::{HeaderMap, HeaderValue};
use ureq::tls::TlsConfig;
use ureq::{Agent, RequestBuilder};

use crate::keys::Keys;
use crate::provider::Endpoint;
use crate::wire::{self, Api};
use crate::{Error, ErrorKind, REPLY_BYTES, retry};

const CONNECT: Duration = Duration::from_secs(5);

pub struct Server {
    pub api: Api,
    pub endpoint: Endpoint,
    agent: Agent,
}

/// What went wrong with one request. It may pass if its kind is `Unavailable`.
pub struct Failure {
    pub error: Error,
    pub asked_wait: Option<Duration>,
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self { error, asked_wait: None }
    }
}

/// A client that follows no redirect, and keeps no connection.
pub fn agent(is_loopback: bool, timeout: Duration) -> Agent {
    #[expect(deprecated, reason = "ring has no post-quantum key exchange, but is much quicker to build than aws-lc")]
    let ring = Arc::new(rustls::crypto::ring::default_provider());
    let mut config = Agent::config_builder()
        .tls_config(TlsConfig::builder().unversioned_rustls_crypto_provider(ring).build())
        .http_status_as_error(false)
        // A redirect would take the prompt, and Anthropic's header with the key, to a server that nobody named.
        .max_redirects(0)
        // Requests are minutes apart, and a connection that the server has dropped would cost a retry.
        .max_idle_connections(0)
        .timeout_connect(Some(CONNECT))
        .timeout_global(Some(timeout))
        .user_agent(concat!("ravel/", env!("CARGO_PKG_VERSION")));
    if is_loopback {
        config = config.proxy(None);
    }
    config.build().new_agent()
}

impl Server {
    pub fn new(api: Api, endpoint: Endpoint, timeout: Duration) -> Self {
        Self { api, agent: agent(endpoint.is_loopback, timeout), endpoint }
    }

    /// One POST of `body`, or one GET.
    pub fn exchange(&self, path: &str, body: Option<&str>, keys: &Keys) -> Result<Value, Failure> {
        let url = format!("{}{path}", self.endpoint.base_url);
        let sent = match body {
            Some(body) => self.signed(self.agent.post(&url), keys).content_type("application/json").send(body),
            None => self.signed(self.agent.get(&url), keys).call(),
        };
        let (head, mut body) = sent.map_err(|error| self.unanswered(&error, keys))?.into_parts();
        let status = head.status.as_u16();
        let bytes = match body.with_config().limit(REPLY_BYTES as u64).read_to_vec() {
            Err(error) if head.status.is_success() => return Err(self.unanswered(&error, keys).into()),
            read => read.unwrap_or_default(),
        };
        let json = serde_json::from_slice::<Value>(&bytes).ok();
        match (json.as_ref().and_then(wire::error), head.status.is_success()) {
            (None, true) => json.ok_or_else(|| {
                let words = keys.quote(&String::from_utf8_lossy(&bytes));
                Error::new(ErrorKind::Rejected, format!("{url} did not answer with JSON: {words}")).into()
            }),
            (Some(error), true) => {
                let status = error["code"].as_u64().and_then(|code| u16::try_from(code).ok()).unwrap_or(502);
                Err(self.refused(status, &head.headers, error, keys))
            }
            (Some(error), false) => Err(self.refused(status, &head.headers, error, keys)),
            (None, false) => Err(self.refused(status, &head.headers, &String::from_utf8_lossy(&bytes).into(), keys)),
        }
    }

    fn signed<B>(&self, mut request: RequestBuilder<B>, keys: &Keys) -> RequestBuilder<B> {
        let (name, prefix) = match self.api {
            Api::Chat { .. } => ("authorization", "Bearer "),
            Api::Messages => {
                request = request.header("anthropic-version", "2023-06-01");
                ("x-api-key", "")
            }
        };
        let key = self.endpoint.key.and_then(|variable| keys.get(variable));
        match key.and_then(|key| HeaderValue::from_str(&format!("{prefix}{key}")).ok()) {
            Some(mut value) => {
                value.set_sensitive(true);
                request.header(name, value)
            }
            None => request,
        }
    }

    fn unanswered(&self, error: &ureq::Error, keys: &Keys) -> Error {
        let (kind, why) = match error {
            ureq::Error::Timeout(_) => (ErrorKind::Unavailable, "the time limit was reached".into()),
            ureq::Error::BodyExceedsLimit(_) => {
                (ErrorKind::Rejected, format!("it sent more than {} MiB", REPLY_BYTES >> 20))
            }
            _ => (ErrorKind::Unavailable, keys.quote(&error.to_string())),
        };
        Error::new(kind, format!("no reply from {}: {why}", self.endpoint.base_url))
    }

    fn refused(&self, status: u16, headers: &HeaderMap, error: &Value, keys: &Keys) -> Failure {
        let words = error["message"].as_str().or(error.as_str()).map_or_else(|| error.to_string(), String::from);
        let mut message = format!("{} answered {status}", self.endpoint.base_url);
        if !words.trim().is_empty() {
            message += &format!(": {}", keys.quote(&words));
        }
        let kind = match (status, self.endpoint.withheld) {
            _ if wire::is_quota(error) => ErrorKind::Quota,
            (300..=399, _) => {
                message += " (a redirect is not followed; give its target as --base-url)";
                ErrorKind::Rejected
            }
            _ if retry::may_pass(status, headers) => ErrorKind::Unavailable,
            (402, _) => ErrorKind::Quota,
            (401 | 403, Some(variable)) => {
                message += &format!(" (no key was sent; --send-key sends {variable} to --base-url)");
                ErrorKind::Rejected
            }
            _ => ErrorKind::Rejected,
        };
        Failure { error: Error::new(kind, message), asked_wait: retry::asked_wait(headers) }
    }
}
