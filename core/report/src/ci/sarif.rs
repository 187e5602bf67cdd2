//! SARIF 2.1.0, the OASIS format for the results of static analysis.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use serde_json::{Map, Value, json};

use super::{FileFindings, kind_name, violations};
use crate::text::{self, escape_json};
use crate::{Diagnostic, Location, Note, Report, Severity, StateMeta, Trace, Verdict};

const SCHEMA: &str = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";

#[derive(Default)]
struct Run {
    rules: Vec<Value>,
    results: Vec<Value>,
}

/// One result. Without a `place` it is about the whole of `file`.
struct Entry<'a> {
    rule: &'a str,
    description: String,
    /// Whether the rule is the code of a diagnostic.
    is_code: bool,
    level: &'static str,
    message: String,
    hint: Option<&'a str>,
    place: Option<&'a Location>,
    file: &'a str,
    notes: &'a [Note],
    trace: Option<&'a Trace>,
}

pub fn of_report(report: &Report, file: &str, seed: Option<u64>) -> String {
    let mut run = Run::default();
    for (violation, trace) in violations(report) {
        let rule = kind_name(violation.kind);
        let last_step = trace.and_then(|trace| trace.states.last()?.meta.location.as_ref());
        run.add(Entry {
            rule,
            description: format!("A counterexample of the kind `{rule}`"),
            is_code: false,
            level: "error",
            message: text::failure(report, violation, trace),
            hint: violation.hint.as_deref(),
            place: violation.location.as_ref().or(last_step),
            file,
            notes: &violation.notes,
            trace,
        });
    }
    // Without a violation, the trace leads to the error.
    let mut trace = report.trace.as_ref().filter(|_| report.violation.is_none());
    for diagnostic in &report.diagnostics {
        let trace = trace.take_if(|_| diagnostic.severity == Severity::Error);
        run.add(Entry { trace, ..Entry::of(diagnostic, file) });
    }
    if report.verdict == Verdict::Unknown {
        run.add(Entry {
            rule: "unknown",
            description: "The check ended without an answer".into(),
            is_code: false,
            level: "error",
            message: format!("there is no verdict: {}", report.reason.as_deref().unwrap_or("the check did not end")),
            hint: report.advice.as_deref(),
            place: None,
            file,
            notes: &[],
            trace,
        });
    }
    let mut properties =
        json!({ "verdict": report.verdict, "engine": report.engine, "scope": report.scope, "stats": report.stats });
    seed.inspect(|seed| properties["seed"] = json!(seed));
    run.finish(matches!(report.verdict, Verdict::Holds | Verdict::Violated), properties)
}

pub fn of_findings(files: &[FileFindings]) -> String {
    let mut run = Run::default();
    for FileFindings { file, diagnostics } in files {
        diagnostics.iter().for_each(|diagnostic| run.add(Entry::of(diagnostic, file)));
    }
    let is_sound = files.iter().flat_map(|it| &it.diagnostics).all(|it| it.severity != Severity::Error);
    run.finish(is_sound, json!({}))
}

impl<'a> Entry<'a> {
    fn of(diagnostic: &'a Diagnostic, file: &'a str) -> Self {
        let words = diagnostic.code.replace('-', " ");
        let (first, rest) = words.split_at_checked(1).unwrap_or(("", &words));
        Entry {
            rule: &diagnostic.code,
            description: first.to_uppercase() + rest,
            is_code: true,
            level: if diagnostic.severity == Severity::Error { "error" } else { "warning" },
            message: diagnostic.message.clone(),
            hint: diagnostic.hint.as_deref(),
            place: diagnostic.location.as_ref(),
            file,
            notes: &diagnostic.notes,
            trace: None,
        }
    }
}

impl Run {
    fn add(&mut self, entry: Entry) {
        let Entry { rule, description, is_code, level, message: words, hint, place, file, notes, trace } = entry;
        let index = self.rules.iter().position(|known| known["id"] == rule).unwrap_or_else(|| {
            let help = match is_code {
                false => "`ravel check` shows the report in full.".into(),
                true => format!("`ravel explain {rule}` says what this means."),
            };
            self.rules.push(json!({
                "id": rule,
                "shortDescription": message(&description),
                "help": message(&help),
                "defaultConfiguration": { "level": level },
            }));
            self.rules.len() - 1
        });
        let words = hint.map_or(words.clone(), |hint| format!("{words}\nhint: {hint}"));
        let mut result = json!({ "ruleId": rule, "ruleIndex": index, "level": level, "message": message(&words) });
        if place.is_some() || !file.is_empty() {
            result["locations"] = json!([location(place, file)]);
        }
        if !notes.is_empty() {
            let related = notes.iter().enumerate().map(|(id, note)| {
                let mut related = location(Some(&note.location), file);
                (related["id"], related["message"]) = (json!(id), message(&note.message));
                related
            });
            result["relatedLocations"] = related.collect();
        }
        if let Some(trace) = trace.filter(|trace| !trace.states.is_empty()) {
            result["codeFlows"] = json!([{ "threadFlows": [{ "locations": steps(trace, file) }] }]);
        }
        self.results.push(result);
    }

    fn finish(self, is_successful: bool, properties: Value) -> String {
        let driver = json!({ "name": "Ravel", "semanticVersion": env!("CARGO_PKG_VERSION"), "rules": self.rules });
        let run = json!({
            "tool": { "driver": driver },
            "invocations": [{ "executionSuccessful": is_successful }],
            "columnKind": "unicodeCodePoints",
            "results": self.results,
            "properties": properties,
        });
        escape_json(&json!({ "$schema": SCHEMA, "version": "2.1.0", "runs": [run] }).to_string()) + "\n"
    }
}

fn steps(trace: &Trace, file: &str) -> Vec<Value> {
    let step = |state: &StateMeta, title: String| {
        let values = || trace.vars.iter().zip(&state.text).filter(|(_, value)| !value.is_empty());
        let changed = values().filter(|(name, _)| state.index == 0 || state.changed.contains(name));
        let changed: String = changed.map(|(name, value)| format!("\n{name} = {value}")).collect();
        let mut location = location(state.location.as_ref(), file);
        location["message"] = message(&(title + &changed));
        let state: Map<_, _> = values().map(|(name, value)| (name.clone(), message(value))).collect();
        json!({ "location": location, "state": state })
    };
    let states = trace.states.iter().map(|state| &state.meta);
    let mut steps: Vec<_> = states.map(|it| step(it, format!("State {}: {}", it.index + 1, it.call()))).collect();
    if let Some(start) = trace.loop_start.map(|start| start as usize + 1) {
        let ending = match start == trace.states.len() {
            true => format!("State {start} stutters for ever"),
            false => format!("Back to state {start}, for ever"),
        };
        let mut location = location(trace.closing.as_ref().and_then(|it| it.location.as_ref()), file);
        location["message"] = message(&ending);
        steps.push(json!({ "location": location }));
    }
    steps
}

/// In a SARIF message, one brace starts a placeholder and `[text](target)` is a link.
fn message(text: &str) -> Value {
    json!({ "text": text.replace('{', "{{").replace('}', "}}").replace("](", "] (") })
}

fn location(place: Option<&Location>, file: &str) -> Value {
    let mut physical = json!({ "artifactLocation": { "uri": uri(place.map_or(file, |place| &place.file)) } });
    if let Some(Location { line, column, end_line, end_column, .. }) = place.filter(|place| place.line > 0) {
        physical["region"] = json!({
            "startLine": line,
            "startColumn": column.max(&1),
            "endLine": end_line.max(line),
            "endColumn": end_column.max(&1),
        });
    }
    json!({ "physicalLocation": physical })
}

/// A relative path stays relative, so that it names a file of the repository.
fn uri(path: &str) -> String {
    let path = path.replace('\\', "/");
    let has_drive = matches!(path.as_bytes(), [drive, b':', b'/', ..] if drive.is_ascii_alphabetic());
    let mut uri = String::from(if has_drive {
        "file:///"
    } else if path.starts_with('/') {
        "file://"
    } else {
        ""
    });
    for (at, byte) in path.trim_start_matches("./").bytes().enumerate() {
        if byte.is_ascii_alphanumeric() || b"/-._~".contains(&byte) || has_drive && at == 1 {
            uri.push(byte.into());
        } else {
            uri += &format!("%{byte:02X}");
        }
    }
    uri
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_becomes_a_uri() {
        let paths = ["./a b/Ü#.tla", "/x/A.tla", r"C:\x\A.tla", "a:b.tla"];
        assert_eq!(paths.map(uri), ["a%20b/%C3%9C%23.tla", "file:///x/A.tla", "file:///C:/x/A.tla", "a%3Ab.tla"]);
    }

    #[test]
    fn a_value_is_no_placeholder_and_no_link() {
        assert_eq!(message("{0} [a](b)")["text"], "{{0}} [a] (b)");
    }
}
