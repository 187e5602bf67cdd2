//! When to send a request again, and after how long. The rules are those of Anthropic's SDK.

use std::hash::{BuildHasher, RandomState};
use std::time::{Duration, SystemTime};

use ureq::http::HeaderMap;

/// A server that asks for a longer wait gets no retry: an earlier one would only be refused.
pub const LONGEST_WAIT: Duration = Duration::from_secs(60);

const FIRST_SECONDS: f64 = 0.5;
const MOST_SECONDS: f64 = 8.0;

pub fn may_pass(status: u16, headers: &HeaderMap) -> bool {
    match header(headers, "x-should-retry") {
        Some("true") => true,
        Some("false") => false,
        // OpenRouter's 402 has the header when requests in flight have reserved the credit.
        _ => matches!(status, 408 | 409 | 429 | 500..) || status == 402 && asked_wait(headers).is_some(),
    }
}

pub fn asked_wait(headers: &HeaderMap) -> Option<Duration> {
    let number = |name| header(headers, name)?.parse::<f64>().ok().filter(|number| *number >= 0.0);
    match number("retry-after-ms").map(|milliseconds| milliseconds / 1000.0).or_else(|| number("retry-after")) {
        Some(seconds) => Some(Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX)),
        None => {
            let date = httpdate::parse_http_date(header(headers, "retry-after")?).ok()?;
            date.duration_since(SystemTime::now()).ok()
        }
    }
}

/// Up to a quarter is taken off at random, so that clients do not all come back at once.
pub fn back_off(retries_so_far: u32) -> Duration {
    let chance = f64::from(RandomState::new().hash_one(()) as u32) / f64::from(u32::MAX);
    let seconds = (FIRST_SECONDS * f64::from(retries_so_far).exp2()).min(MOST_SECONDS);
    Duration::from_secs_f64(seconds * (1.0 - chance / 4.0))
}

fn header<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    headers.get(name)?.to_str().ok().map(str::trim)
}
