//! Asking an actor, and making entries of its reply. A reply is never trusted.

use ravel_ledger::{Kind, Meta, NewEntry};
use ravel_llm::{Message, reply};
use serde::Deserialize;
use serde_json::Value;

use super::prompt;
use super::record::{Entry, MARKER};
use super::turn::{Actor, Turn, ids};
use crate::failure::{self, Fallible};
use crate::organs::{Voice, model_error};
use crate::scenario::Part;

const TRIES: usize = 3;
const ENTRIES: usize = 1000;

/// The keys of `meta` that an actor may write. Others mean something to the ledger or the runner, or one day might, so
/// they are kept under `meta.extra`.
const ACTORS_KEYS: [&str; 9] =
    ["kind", "severity", "verdict", "refutes", "supersedes", "evidence_quote", "dry", "confidence", "cluster_key"];

#[derive(Deserialize)]
struct Answer {
    entries: Vec<Said>,
}

#[derive(Deserialize)]
struct Said {
    #[serde(rename = "type")]
    kind: Option<String>,
    text: String,
    #[serde(default)]
    citations: Value,
    meta: Option<Meta>,
}

pub fn ask(turn: &Turn, actor: &Actor, has_cycles: bool) -> Fallible<Vec<NewEntry>> {
    let (system, mut messages) = (prompt::system(turn, has_cycles), vec![Message::user(prompt::user(turn, actor))]);
    let mut fault = String::new();
    for _ in 0..TRIES {
        let reply = match actor.voice {
            Voice::Mock => prompt::mock(turn, actor),
            Voice::Model { model, .. } => {
                model.ask(&system, &messages).map_err(|error| model_error(&error, &turn.place()))?.text
            }
        };
        fault = match reply::json(&reply) {
            Ok(Answer { entries }) if entries.len() > ENTRIES => format!("it has more than {ENTRIES} entries"),
            Ok(Answer { entries }) if entries.iter().any(|said| said.text.trim().is_empty()) => {
                "an entry has no text".into()
            }
            Ok(Answer { entries }) => return Ok(entries.into_iter().map(|said| entry(turn, said)).collect()),
            Err(fault) => fault,
        };
        messages.push(Message::assistant(if reply.trim().is_empty() { "(nothing)".into() } else { reply }));
        messages.push(Message::user(format!("That cannot be used: {fault}. Send the whole JSON object again.")));
    }
    let message = format!("{}: {TRIES} replies could not be used: {fault}", turn.place());
    Err(failure::unknown("unusable-reply", message, "what was done so far is kept; run it again, or use another model"))
}

/// An id, or a list of them.
pub fn listed(value: Option<&Value>) -> Vec<&str> {
    match value {
        Some(Value::Array(items)) => items.iter().filter_map(Value::as_str).collect(),
        value => value.and_then(Value::as_str).into_iter().collect(),
    }
}

fn entry(turn: &Turn, said: Said) -> NewEntry {
    let kind = turn.kind(said.kind.as_deref());
    let mut entry = NewEntry::new(kind, turn.author(), said.text.trim());
    let is_allowed = |(key, value): &(String, Value)| {
        let is_reserved = matches!(value.as_str(), Some("task" | "private" | "input" | "skill" | MARKER));
        ACTORS_KEYS.contains(&key.as_str()) && !(key == "kind" && is_reserved)
    };
    let (meta, mut extra): (Meta, Meta) = said.meta.into_iter().flatten().partition(is_allowed);
    entry.meta = meta;
    // An actor can act only on what it was given, and never on the task, a lens or a skill.
    let given = turn.inputs.iter().chain(&turn.shared);
    let open = ids(given.filter(|entry| Part::of(entry).is_none_or(|part| part == Part::Input)));
    for key in ["refutes", "supersedes"] {
        let named = entry.meta.remove(key);
        let (kept, refused): (Vec<_>, Vec<_>) = listed(named.as_ref()).into_iter().partition(|id| open.contains(id));
        entry.meta.extend((!kept.is_empty()).then(|| (key.into(), kept.into())));
        extra.extend((!refused.is_empty()).then(|| (key.into(), refused.into())));
    }
    let (named, shown) = (listed(Some(&said.citations)), turn.shown());
    let about: Vec<_> = shown.iter().copied().filter(|entry| named.contains(&entry.id.as_str())).collect();
    if turn.step.stage.grounded && kind != Kind::Question {
        entry = ground(entry, if about.is_empty() { &shown } else { &about });
    }
    let coerced = said.kind.filter(|asked| asked != kind.name());
    entry.meta.extend(coerced.map(|asked| ("coerced_type_from".into(), asked.into())));
    entry.meta.extend((!about.is_empty()).then(|| ("about".into(), ids(about.iter().copied()).into())));
    entry.meta.extend((!extra.is_empty()).then(|| ("extra".into(), extra.into())));
    entry
}

/// An entry whose quote is not found is kept, and marked.
fn ground(entry: NewEntry, sources: &[&Entry]) -> NewEntry {
    let plain = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
    let quote = plain(entry.meta.get("evidence_quote").and_then(Value::as_str).unwrap_or(""));
    let mut sources = sources.iter().filter(|source| !matches!(Part::of(source), Some(Part::Lens | Part::Skill)));
    let warning = match sources.find(|source| plain(&source.text).contains(&quote)) {
        _ if quote.is_empty() => "evidence_quote_missing",
        Some(source) => return entry.with("quoted_from", &*source.id),
        None => "evidence_quote_not_found",
    };
    entry.with("evidence_strength", "needs_review").with("data_quality_warnings", vec![warning])
}
