//! The one object that a command writes with `--output json`.

use std::collections::BTreeMap;

use serde::Serialize;
use serde::de::IgnoredAny;
use serde_json::json;

use super::Exit;
use crate::text::escape_json;
use crate::{VERSION, Verdict};

/// With its line ending, and safe to show on a terminal.
pub fn json_line(value: &impl Serialize) -> String {
    escape_json(&serde_json::to_string(value).expect("every key is a string")) + "\n"
}

/// The verdict that an exit code stands for in every command. 0 and 1 do not: a failed induction violates nothing.
pub(super) fn shared_verdict(code: u8) -> Option<Verdict> {
    [Verdict::Error, Verdict::Unknown].into_iter().find(|verdict| verdict.exit_code() == code)
}

impl Exit {
    pub fn text(stdout: String, code: u8) -> Exit {
        Exit { stdout, stderr: String::new(), code }
    }

    /// Adds whichever of `version`, `verdict`, `reason` and `diagnostics` the answer lacks.
    pub fn json(answer: &impl Serialize, code: u8) -> Exit {
        Exit::json_because(answer, code, None)
    }

    /// As [`Exit::json`]. `reason` counts only if the code is that of `error` or `unknown`.
    pub fn json_because(answer: &impl Serialize, code: u8, reason: Option<&str>) -> Exit {
        Exit::of_object(json_line(answer), code, reason)
    }

    /// `line` is an object as [`json_line`] writes one.
    pub fn of_object(mut line: String, code: u8, reason: Option<&str>) -> Exit {
        // Skipping a value takes no stack, however deep it is.
        let own: BTreeMap<String, IgnoredAny> = serde_json::from_str(&line).expect("an answer is an object");
        let verdict = shared_verdict(code);
        let shared = [
            ("version", json!(VERSION)),
            ("verdict", json!(verdict)),
            ("reason", json!(verdict.and(reason))),
            ("diagnostics", json!([])),
        ];
        let lacking = shared.iter().filter(|(key, _)| !own.contains_key(*key));
        let added: String = lacking.map(|(key, value)| format!("\"{key}\":{value},")).collect();
        line.insert_str(1, &escape_json(if own.is_empty() { added.trim_end_matches(',') } else { &added }));
        Exit::text(line, code)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_answer_gets_only_the_fields_that_it_lacks() {
        let line = |answer, code| Exit::json_because(&answer, code, Some("late\x1b")).stdout;
        let plain = r#"{"version":1,"verdict":null,"reason":null,"diagnostics":[]"#;
        assert_eq!(line(json!({}), 0), format!("{plain}}}\n"));
        assert_eq!(line(json!({ "a": { "version": 2 } }), 1), format!("{plain},\"a\":{{\"version\":2}}}}\n"));
        assert_eq!(
            line(json!({ "diagnostics": [1], "version": 1 }), 3),
            "{\"verdict\":\"unknown\",\"reason\":\"late\\u001b\",\"diagnostics\":[1],\"version\":1}\n"
        );
    }
}
