//! The providers that speak HTTP, and where a key may go.

use std::net::IpAddr;

use ureq::http::Uri;

use crate::keys::Keys;
use crate::wire::Api;
use crate::{Error, ModelFlags};

#[derive(Debug)]
pub struct Provider {
    pub name: &'static str,
    pub api: Api,
    base_url: Option<&'static str>,
    key: Option<&'static str>,
}

const OPENAI: Api = Api::Chat { limit: "max_completion_tokens" };
/// OpenAI has replaced this field, and the servers that copy its API have not all followed.
const COMPATIBLE: Api = Api::Chat { limit: "max_tokens" };

pub static PROVIDERS: [Provider; 5] = [
    Provider {
        name: "anthropic",
        api: Api::Messages,
        base_url: Some("https://api.anthropic.com"),
        key: Some("ANTHROPIC_API_KEY"),
    },
    Provider { name: "openai", api: OPENAI, base_url: Some("https://api.openai.com/v1"), key: Some("OPENAI_API_KEY") },
    Provider {
        name: "openrouter",
        api: COMPATIBLE,
        base_url: Some("https://openrouter.ai/api/v1"),
        key: Some("OPENROUTER_API_KEY"),
    },
    Provider {
        name: "ollama",
        api: COMPATIBLE,
        base_url: Some("http://127.0.0.1:11434/v1"),
        key: Some("OLLAMA_API_KEY"),
    },
    Provider { name: "compatible", api: COMPATIBLE, base_url: None, key: None },
];

#[derive(Clone, Debug)]
pub struct Endpoint {
    /// Without a slash at its end.
    pub base_url: String,
    pub is_loopback: bool,
    /// The variable whose value goes with each request.
    pub key: Option<&'static str>,
    /// The variable whose value does not, since nobody asked for that.
    pub withheld: Option<&'static str>,
}

impl Provider {
    pub fn endpoint(&self, flags: &ModelFlags, keys: &Keys) -> Result<Endpoint, Error> {
        let name = self.name;
        let base_url = flags.base_url.as_deref().or(self.base_url);
        let base_url = base_url.ok_or_else(|| Error::setup(format!("the provider `{name}` needs --base-url")))?;
        let base_url = base_url.trim_end_matches('/');
        let (is_secure, is_loopback) = read_url(base_url)?;
        let is_own = self.base_url == Some(base_url) && is_secure;
        let mut endpoint = Endpoint { base_url: base_url.into(), is_loopback, key: None, withheld: None };
        if !is_own && !flags.send_key {
            endpoint.withheld = self.key;
            return Ok(endpoint);
        }
        let Some(variable) = self.key else {
            return Err(Error::setup(format!("`{name}` has no key to send; `openai:NAME` sends OPENAI_API_KEY")));
        };
        if !is_secure && !is_loopback {
            return Err(Error::setup("a key goes only over https, or to this machine"));
        }
        match keys.get(variable) {
            None => Err(Error::setup(format!("{variable} is not set, and `{name}` needs it"))),
            Some(key) if !key.bytes().all(|byte| byte.is_ascii_graphic()) => {
                Err(Error::setup(format!("{variable} has a character that no key has, such as a space")))
            }
            Some(_) => Ok(Endpoint { key: Some(variable), ..endpoint }),
        }
    }
}

/// Whether the URL is https, and whether it names this machine. A bad one is not quoted, as it may hold a password.
fn read_url(url: &str) -> Result<(bool, bool), Error> {
    let bad = || Error::setup("--base-url must be an http or https URL, such as http://127.0.0.1:8080/v1");
    if url.contains(['@', '?', '#']) {
        return Err(Error::setup("--base-url may have no user, password, query or fragment"));
    }
    let uri: Uri = url.parse().map_err(|_| bad())?;
    let host = uri.host().filter(|host| !host.is_empty()).ok_or_else(bad)?;
    match uri.scheme_str() {
        Some(scheme @ ("http" | "https")) => Ok((scheme == "https", is_loopback(host))),
        _ => Err(bad()),
    }
}

pub fn is_loopback(host: &str) -> bool {
    let address = host.trim_matches(['[', ']']).parse::<IpAddr>();
    host.eq_ignore_ascii_case("localhost") || address.is_ok_and(|address| address.is_loopback())
}
