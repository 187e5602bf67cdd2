//! The guard over standard input and output: one line of JSON in, and one out.

use std::io::{self, Write};

use ravel_api::agents::{Guard, read_event};
use ravel_api::pasted::remark;
use ravel_report::{Alternative, Decision, PolicyState, REFUSAL, Report, text};
use serde::Serialize;
use serde_json::{Map, Value};

use crate::lines::{self, Line};

const LINE_BYTES: usize = 16 << 20;

const FORMS: &str =
    r#"write one of {"ask": EVENT}, {"record": EVENT}, {"legal": true}, {"state": true} and {"reset": true}"#;

#[derive(Serialize)]
struct Response {
    #[serde(skip_serializing_if = "Option::is_none")]
    id: Option<Value>,
    #[serde(flatten)]
    body: Body,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Body {
    Decision(Box<Decision>),
    Legal { legal: Vec<Alternative> },
    States { states: Vec<PolicyState> },
    Reset { reset: bool },
}

/// Until the input ends, or nobody reads the output.
pub fn serve(guard: &mut Guard) {
    let (mut input, mut output) = (io::stdin().lock(), io::stdout().lock());
    let (mut line, mut written) = (Vec::new(), Vec::new());
    while let Some(length) = lines::read(&mut input, &mut line, LINE_BYTES) {
        let mut id = None;
        let body = match length {
            Line::Whole => respond(guard, &line, &mut id),
            Line::TooLong => Err(format!("the line is longer than {} MiB", LINE_BYTES >> 20)),
        };
        written.clear();
        serde_json::to_writer(&mut written, &Response { id, body: body.unwrap_or_else(refusal) })
            .expect("every key is a string");
        if written.iter().any(|&byte| byte >= 0x7f) {
            written = text::escape_json(&String::from_utf8_lossy(&written)).into_bytes();
        }
        written.push(b'\n');
        if output.write_all(&written).and_then(|()| output.flush()).is_err() {
            return;
        }
    }
}

fn respond(guard: &mut Guard, line: &[u8], id: &mut Option<Value>) -> Result<Body, String> {
    // PowerShell and .NET start what they pipe with a byte order mark.
    let json = serde_json::from_slice(line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line));
    let cause = |error| format!("the line is not JSON: {error}{}", remark(&String::from_utf8_lossy(line)));
    let mut request = match json.map_err(cause)? {
        Value::Object(request) => request,
        Value::String(word) => Map::from_iter([(word, true.into())]),
        _ => return Err("the line is not a JSON object".into()),
    };
    *id = request.remove("id");
    let mut members = request.iter();
    let (Some((verb, operand)), None) = (members.next(), members.next()) else {
        return Err("a line has to make exactly one request".into());
    };
    Ok(match (verb.as_str(), operand) {
        ("ask", _) => Body::Decision(guard.ask(&read_event(operand)?).into()),
        ("record", _) => Body::Decision(guard.record(&read_event(operand)?).into()),
        ("legal", Value::Bool(true)) => Body::Legal { legal: guard.legal() },
        ("state", Value::Bool(true)) => Body::States { states: guard.states() },
        ("reset", Value::Bool(true)) => {
            guard.reset();
            Body::Reset { reset: true }
        }
        _ => return Err("the line makes no known request".into()),
    })
}

fn refusal(cause: String) -> Body {
    let message = Some(format!("{REFUSAL}: {cause}."));
    let failure = Report::error("bad-request", cause, Some(FORMS.into())).diagnostics.pop();
    Body::Decision(Decision { message, failure, ..Decision::default() }.into())
}
