//! The stored form: what an entry made here has in `meta.ravel`.

use ravel_ledger::{Class, DEFAULT_STAGE, Entry, Error, Kind, Ledger, NewEntry};
use ravel_report::Verdict;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::input::Input;
use crate::premise::Premise;
use crate::{AUTHOR, Job};

const KEY: &str = "ravel";
const VERSION: u64 = 1;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Record {
    Input(Input),
    Premise(Premise),
    Verdict(Box<Ruling>),
    /// Stands in for a verdict that was withdrawn, until the job has run again.
    Pending(Box<Job>),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Ruling {
    pub job: Job,
    pub outcome: Verdict,
    /// A hash of all inputs. Unlike their ids, it is the same when a file has been changed and changed back.
    pub basis: String,
    /// The hash of the file that `job.out` names.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub certificate: Option<String>,
}

impl Record {
    /// `None` for somebody else's entry.
    pub fn of(entry: &Entry) -> Option<Result<Record, Error>> {
        // A ledger may be huge, and this spares decoding most of it.
        if !entry.json().contains("\"ravel\"") {
            return None;
        }
        let Value::Object(mut fields) = entry.meta().remove(KEY)? else { return None };
        let record = match fields.remove("version").and_then(|version| version.as_u64()) {
            Some(VERSION) => serde_json::from_value::<Record>(fields.into()).map_err(|error| error.to_string()),
            Some(version) => Err(format!("it has version {version}, and this Ravel reads version {VERSION}")),
            None => Err("it has no version".into()),
        };
        let record = record.and_then(|it| it.job().and_then(Job::flaw).map_or(Ok(it), |flaw| Err(flaw.into())));
        Some(record.map_err(|why| Error {
            code: "bad-ledger",
            line: None,
            message: format!("cannot use `meta.ravel` of entry {}: {why}", entry.id()),
            hint: Some("use the Ravel that wrote it, or retract the entry".into()),
        }))
    }

    pub fn job(&self) -> Option<&Job> {
        match self {
            Record::Verdict(ruling) => Some(&ruling.job),
            Record::Pending(job) => Some(job),
            Record::Input(_) | Record::Premise(_) => None,
        }
    }

    pub fn attach(&self, entry: NewEntry) -> NewEntry {
        let mut fields = json!(self);
        fields["version"] = VERSION.into();
        entry.with(KEY, fields)
    }
}

/// An entry that `ledger aggregate` counts.
pub fn decision(job: &Job, words: &str, class: Class) -> NewEntry {
    NewEntry::new(Kind::Decision, AUTHOR, format!("{}: {words}", job.title()))
        .with("stage", DEFAULT_STAGE)
        .with("verdict", class.name())
        .with("path", job.file.as_str())
}

/// The entries made here that this Ravel can read, in the order of the file.
pub fn readable(ledger: &Ledger) -> impl Iterator<Item = (&Entry, Record)> {
    ledger.entries().filter_map(|entry| Some((entry, Record::of(entry)?.ok()?)))
}
