//! Who withdrew or restored what, when and why. An event is an `audit` line of the same file, so one write stores it
//! together with its effect, and tracefield can still read the file.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::entry::{Entry, Kind, NewEntry};
use crate::error::Error;
use crate::ledger::Ledger;
use crate::object::{Object, json};

pub const HISTORY: &str = "ravel_history";
const VERSION: u32 = 1;

/// Starts the author of a withdrawal that an entry of a flow brings about. That entry's id follows.
pub const FLOW: &str = "flow:";

/// Who makes a change, when and why.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stamp {
    pub author: String,
    /// RFC 3339.
    pub time: String,
    pub reason: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Action {
    Retract,
    Supersede,
    Undo,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Event {
    #[serde(skip_deserializing)]
    pub id: String,
    pub action: Action,
    pub entry: String,
    /// The replacement of a superseded entry.
    pub with: Option<String>,
    pub undoes: Option<String>,
    #[serde(skip_deserializing)]
    pub author: String,
    pub time: String,
    pub reason: Option<String>,
    /// Whether it is a withdrawal that has not been undone.
    #[serde(skip_deserializing)]
    pub standing: bool,
    #[serde(default, skip_serializing)]
    pub(crate) before: Before,
    #[serde(skip)]
    row: usize,
}

/// What an undo has to know of the ledger that an event found.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Before {
    /// Entries that another tool had withdrawn, and that those withdrawn now had survived.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub survived: Vec<String>,
    /// The text of the replacement's citations, if they were changed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub citations: Option<String>,
}

impl Event {
    /// The entry that overturned or superseded this one, if a flow made the withdrawal and it stands.
    pub fn cause(&self) -> Option<&str> {
        self.author.strip_prefix(FLOW).filter(|_| self.standing)
    }

    /// What was done, in a few words.
    pub fn summary(&self) -> String {
        summary(self.action, &self.entry, self.with.as_deref().or(self.undoes.as_deref()))
    }
}

fn summary(action: Action, entry: &str, other: Option<&str>) -> String {
    match (action, other) {
        (Action::Retract, _) => format!("retracted {entry}"),
        (Action::Supersede, Some(with)) => format!("superseded {entry} with {with}"),
        (Action::Supersede, None) => format!("superseded {entry}"),
        (Action::Undo, event) => format!("undid {}, which had withdrawn {entry}", event.unwrap_or("an event")),
    }
}

/// What an `audit` line has under one of the ledger's own keys.
pub(crate) fn versioned<T: DeserializeOwned>(entry: &Entry, key: &str, known: u32) -> Result<Option<T>, String> {
    let record = (entry.kind() == Kind::Audit).then(|| entry.with_meta(|meta| meta.get(key).map(String::from)));
    let Some(record) = record.flatten() else { return Ok(None) };
    if let Some(version) = Object::parse(&record).get("version").filter(|version| version.parse() != Ok(known)) {
        return Err(format!("`{key}` has version {version}, and this Ravel reads only version {known}"));
    }
    serde_json::from_str(&record).map(Some).map_err(|error| format!("in `{key}`: {error}"))
}

impl Ledger {
    /// Oldest first.
    pub fn history(&self) -> &[Event] {
        &self.history
    }

    /// An event's place in the history.
    pub(crate) fn event(&self, id: &str) -> Option<usize> {
        self.history.binary_search_by_key(&self.row(id)?, |event| event.row).ok()
    }

    /// Takes in the event that the next row records, and says whether there is one.
    pub(crate) fn read_event(&mut self, entry: &Entry) -> Result<bool, String> {
        let Some(event) = versioned::<Event>(entry, HISTORY, VERSION)? else { return Ok(false) };
        let undone = event.undoes.as_deref().and_then(|id| self.event(id));
        undone.into_iter().for_each(|undone| self.history[undone].standing = false);
        let (id, standing) = (entry.id().into(), event.action != Action::Undo);
        self.history.push(Event { id, author: entry.author(), standing, row: self.rows.len(), ..event });
        Ok(true)
    }

    /// Adds an event, and gives its place. `other` is the replacement, or the event that is undone.
    pub(crate) fn record(
        &mut self,
        action: Action,
        entry: &str,
        other: Option<&str>,
        stamp: &Stamp,
    ) -> Result<usize, Error> {
        let mut record =
            json!({ "version": VERSION, "action": action, "entry": entry, "time": stamp.time, "reason": stamp.reason });
        if let Some(other) = other {
            record[if action == Action::Undo { "undoes" } else { "with" }] = other.into();
        }
        let mut text = summary(action, entry, other);
        text.extend(stamp.reason.iter().flat_map(|reason| [": ", reason]));
        let id = self.free_id('h', self.history.len() as u128 + 1);
        self.append(&id, &NewEntry::new(Kind::Audit, &stamp.author, text).with(HISTORY, record))?;
        Ok(self.history.len() - 1)
    }

    pub(crate) fn remember(&mut self, event: usize, before: Before) {
        let event = &mut self.history[event];
        if event.before != before {
            let entry = &mut self.rows[event.row];
            let mut object = entry.object();
            let mut meta = Object::parse(object.get("meta").unwrap_or_default());
            let mut record = Object::parse(meta.get(HISTORY).unwrap_or_default());
            record.set("before", json(&before));
            let record = record.text();
            meta.set(HISTORY, record);
            let meta = meta.text();
            object.set("meta", meta);
            (entry.line, event.before) = (entry.line_with(&object), before);
        }
    }
}
