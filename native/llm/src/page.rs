//! Fetching a web page, with the client that reaches the models. No key goes with the request.

use std::time::Duration;

use ureq::ResponseExt;
use ureq::http::Uri;

use crate::{Error, ErrorKind, http, provider};

const REDIRECTS: u32 = 5;

pub struct Page {
    /// Where the redirects ended.
    pub url: String,
    pub content_type: String,
    pub bytes: Vec<u8>,
}

/// A page past a limit is an error, and is never cut short. No message quotes the address, which may hold a password.
pub fn fetch_page(url: &str, max_bytes: u64, timeout: Duration) -> Result<Page, Error> {
    let bad = || Error::setup("the address must be an http or https URL, in ASCII and without spaces");
    let uri: Uri = url.split('#').next().unwrap_or(url).parse().map_err(|_| bad())?;
    let (Some("http" | "https"), Some(authority)) = (uri.scheme_str(), uri.authority()) else { return Err(bad()) };
    if authority.as_str().contains('@') {
        return Err(Error::setup("the address may have no user or password"));
    }
    let too_large = || Error::new(ErrorKind::Rejected, format!("the page has more than {max_bytes} bytes"));
    let failed = |error: ureq::Error| match error {
        ureq::Error::Timeout(_) => Error::new(ErrorKind::Unavailable, "the time limit was reached"),
        ureq::Error::BodyExceedsLimit(_) => too_large(),
        ureq::Error::TooManyRedirects => Error::new(ErrorKind::Rejected, format!("more than {REDIRECTS} redirects")),
        error => Error::new(ErrorKind::Unavailable, error.to_string()),
    };
    let agent = http::agent(provider::is_loopback(authority.host()), timeout);
    let mut response = agent.get(&uri).config().max_redirects(REDIRECTS).build().call().map_err(failed)?;
    let status = response.status();
    if !status.is_success() {
        let kind = if status.is_server_error() { ErrorKind::Unavailable } else { ErrorKind::Rejected };
        return Err(Error::new(kind, format!("the server answered {status}")));
    }
    let url = response.get_uri().to_string();
    let content_type = response.headers().get("content-type").and_then(|it| it.to_str().ok()).unwrap_or("").into();
    let bytes = response.body_mut().with_config().limit(max_bytes.saturating_add(1)).read_to_vec().map_err(failed)?;
    if bytes.len() as u64 > max_bytes {
        return Err(too_large());
    }
    Ok(Page { url, content_type, bytes })
}
