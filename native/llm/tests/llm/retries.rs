use std::time::{Duration, SystemTime};

use ravel_llm::{ErrorKind, Message, ModelFlags};
use serde_json::json;

use crate::mock::{Mock, SILENCE, answer, chat};

#[test]
fn an_error_that_may_pass_is_retried() {
    let statuses = [408, 409, 429, 500, 503, 529].map(|status| answer(status, "", "{}"));
    let others = [
        answer(400, "x-should-retry: true\r\n", ""),
        answer(402, "retry-after: 1\r\n", ""),
        answer(200, "", json!({ "error": { "code": 502, "message": "The provider is down" } })),
        answer(200, "", json!({ "choices": [{ "message": { "content": "Ha" }, "finish_reason": "error" }] })),
        // The connection closes before the answer, and in the middle of it.
        String::new(),
        "HTTP/1.1 200 OK\r\ncontent-length: 99\r\n\r\n{\"choi".into(),
    ];
    for first in statuses.into_iter().chain(others) {
        let mock = Mock::new(&[first.clone(), chat("Hi")]);
        assert_eq!(mock.ask("openrouter:m").map(|reply| reply.text), Ok("Hi".into()), "{first}");
        assert_eq!(mock.waits().len(), 1);
    }
}

#[test]
fn other_errors_are_not() {
    let spent = json!({ "type": "rate_limit_error", "details": { "error_code": "enforced_spend_limit_reached" } });
    for (first, kind) in [
        (answer(400, "", json!({ "error": "bad" })), ErrorKind::Rejected),
        (answer(404, "", "no such page"), ErrorKind::Rejected),
        (answer(500, "x-should-retry: false\r\n", ""), ErrorKind::Rejected),
        (answer(200, "", json!({ "error": { "code": 403 } })), ErrorKind::Rejected),
        (answer(402, "", ""), ErrorKind::Quota),
        (answer(429, "", json!({ "error": { "type": "insufficient_quota" } })), ErrorKind::Quota),
        (answer(429, "", json!({ "error": { "code": "project_spend_limit_exceeded" } })), ErrorKind::Quota),
        (answer(429, "", json!({ "type": "error", "error": spent })), ErrorKind::Quota),
    ] {
        let mock = Mock::new(&[first.clone(), chat("Hi")]);
        assert_eq!((mock.ask("openai:m").unwrap_err().kind, mock.requests().len()), (kind, 1), "{first}");
    }
}

#[test]
fn waits_double_up_to_eight_seconds() {
    let mock = Mock::new(&[answer(529, "", json!({ "error": { "message": "Overloaded" } }))]);
    let model = mock.model(&ModelFlags { retries: 6, ..mock.flags("anthropic:m") });
    let error = model.ask("", &[Message::user("Hello")]).unwrap_err();
    assert!(error.message.ends_with("answered 529: Overloaded (tried 7 times)"), "{error}");
    assert_eq!((error.kind, mock.waits().len()), (ErrorKind::Unavailable, 6));
    for (wait, most) in mock.waits().into_iter().zip([0.5, 1.0, 2.0, 4.0, 8.0, 8.0]) {
        assert!((most * 0.75..=most).contains(&wait), "{wait}");
    }
}

#[test]
fn the_servers_wait_is_kept() {
    for (headers, waits) in [
        ("retry-after: 60\r\n", 60.0..=60.0),
        ("retry-after: 2\r\nretry-after-ms: 1500\r\n", 1.5..=1.5),
        ("retry-after: soon\r\n", 0.375..=0.5),
        ("retry-after: -1\r\n", 0.375..=0.5),
        ("retry-after: NaN\r\n", 0.375..=0.5),
    ] {
        let mock = Mock::new(&[answer(429, headers, ""), chat("Hi")]);
        mock.ask("openai:m").unwrap();
        assert!(waits.contains(&mock.waits()[0]), "{headers}");
    }
}

// Limit: A wait that a server asks for
#[test]
fn a_wait_of_over_a_minute_ends_the_request() {
    let tomorrow = httpdate::fmt_http_date(SystemTime::now() + Duration::from_secs(86_400));
    for wait in ["61", "1e99", &tomorrow] {
        let mock = Mock::new(&[answer(429, &format!("retry-after: {wait}\r\n"), ""), chat("Hi")]);
        assert!(mock.ask("openai:m").unwrap_err().message.contains("it asks for a wait of"));
        assert_eq!(mock.requests().len(), 1);
    }
}

#[test]
fn a_silent_server_runs_into_the_time_limit() {
    let mock = Mock::new(&[SILENCE.into()]);
    let model = mock.model(&ModelFlags { model_timeout: 0.05, ..mock.flags("compatible:m") });
    let error = model.ask("", &[Message::user("Hello")]).unwrap_err();
    assert!(error.message.ends_with("the time limit was reached (tried 3 times)"), "{error}");
}
