//! `ravel ledger add`: one entry from flags, or many from a file.

use std::io::Read;
use std::path::{Path, PathBuf};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use ravel_ledger::{Class, DEFAULT_STAGE, Error, Kind, Meta, NewEntry, classify};
use ravel_machine::console;
use serde::Deserialize;
use serde_json::Value;

use crate::store::{Failure, Store, located, refused, unreadable};

#[derive(clap::Args)]
pub struct Add {
    /// What the entry says
    #[arg(long, required_unless_present = "from", allow_hyphen_values = true)]
    text: Option<String>,

    /// The entry's type [default: claim, or with --verdict decision]
    #[arg(long = "type", value_name = "TYPE", value_parser = kinds())]
    kind: Option<Kind>,

    /// Who says so
    #[arg(long, value_name = "NAME", default_value = "operator")]
    author: String,

    /// An entry that it rests on (repeatable, or with commas)
    #[arg(long, aliases = ["cites", "citation", "citations"], value_name = "ID", value_delimiter = ',')]
    cite: Vec<String>,

    /// An entry that it argues against (repeatable, or with commas)
    #[arg(long, value_name = "ID", value_delimiter = ',')]
    refutes: Vec<String>,

    /// What a decision makes of the refutation that it cites
    #[arg(long, value_name = "CLASS", value_parser = ["overturn", "conditional", "reject", "maintain"])]
    verdict: Option<String>,

    /// The stage that it belongs to [default with --verdict: adjudication]
    #[arg(long, value_name = "NAME")]
    stage: Option<String>,

    /// Set a key of `meta`, to JSON or else to a string (repeatable)
    #[arg(long, value_name = "KEY=VALUE", value_parser = member)]
    meta: Vec<(String, Value)>,

    /// Add an entry for each JSON line of this file, or with - of standard input: all or none
    #[arg(long, value_name = "FILE")]
    #[arg(conflicts_with_all = ["text", "kind", "cite", "refutes", "verdict", "stage", "meta"])]
    from: Option<PathBuf>,
}

fn kinds() -> impl TypedValueParser<Value = Kind> {
    PossibleValuesParser::new(Kind::ALL.map(Kind::name)).try_map(|name| Kind::parse(&name).ok_or("no such type"))
}

fn member(text: &str) -> Result<(String, Value), &'static str> {
    let (key, value) = text.split_once('=').ok_or("write KEY=VALUE")?;
    Ok((key.into(), serde_json::from_str(value).unwrap_or_else(|_| value.into())))
}

/// A line of `--from`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Line {
    #[serde(rename = "type")]
    kind: Option<Kind>,
    author: Option<String>,
    text: String,
    #[serde(default)]
    citations: Vec<String>,
    #[serde(default)]
    meta: Meta,
}

impl Add {
    /// Gives the new ids.
    pub fn run(self, store: &Store) -> Result<Vec<String>, Failure> {
        if let Some(path) = &self.from {
            return add_lines(store, path, &self.author);
        }
        let mut entry = NewEntry::new(Kind::Claim, self.author, self.text.unwrap_or_default()).citing(self.cite);
        entry.meta.extend(self.meta);
        entry.meta.extend(self.verdict.map(|verdict| ("verdict".into(), verdict.into())));
        entry.meta.extend(self.stage.map(|stage| ("stage".into(), stage.into())));
        entry.meta.extend((!self.refutes.is_empty()).then(|| ("refutes".into(), self.refutes.clone().into())));
        let entry = typed(entry, self.kind).map_err(refused)?;
        store.transact(|ledger| match self.refutes.iter().find(|id| ledger.get(id).is_none()) {
            Some(id) => Err(Error::refusal(format!("the ledger has no entry `{id}` to refute"))),
            None => Ok(vec![ledger.add(entry)?]),
        })
    }
}

/// Gives an entry its type, and sees that no verdict is added where `aggregate` would silently pass over it.
fn typed(mut entry: NewEntry, kind: Option<Kind>) -> Result<NewEntry, Error> {
    let has_verdict = entry.meta.get("verdict").is_some_and(|verdict| !verdict.is_null());
    entry.kind = kind.unwrap_or(if has_verdict { Kind::Decision } else { Kind::Claim });
    if has_verdict && entry.kind != Kind::Decision {
        let message = format!("a verdict counts only in an entry of type decision, and not {}", entry.kind.name());
        return Err(Error::refusal(message).hint("leave out the type"));
    }
    if entry.meta.get("stage").is_some_and(|stage| has_verdict && !stage.is_string()) {
        return Err(Error::refusal("the stage of a verdict must be a string").hint("give it as --stage"));
    } else if has_verdict {
        entry.meta.entry("stage").or_insert(DEFAULT_STAGE.into());
    }
    let counts = entry.kind == Kind::Decision && entry.meta.get("stage").is_some_and(Value::is_string);
    if !counts && (entry.kind == Kind::Verdict || classify(&entry.text, &entry.meta) != Class::Unclassified) {
        console::print("warning: `aggregate` counts only a decision that has a stage; --verdict makes one");
    }
    Ok(entry)
}

fn add_lines(store: &Store, path: &Path, author: &str) -> Result<Vec<String>, Failure> {
    let mut bytes = Vec::new();
    let read = ravel_machine::open_input(path).and_then(|mut input| input.read_to_end(&mut bytes));
    read.map_err(|error| unreadable(path, &error))?;
    let cleaned = ravel_base::clean(&bytes);
    let bytes = cleaned.as_bytes();

    let mut entries = Vec::new();
    for (number, line) in (1..).zip(bytes.split(|&byte| byte == b'\n')).filter(|it| !it.1.trim_ascii().is_empty()) {
        let place = |error| located(Error { line: Some(number), ..error }, path, bytes);
        let Line { kind, author: own, text, citations, meta } = serde_json::from_slice(line)
            .map_err(|error| place(Error::refusal(error.to_string().replace(" at line 1 column ", ", at byte "))))?;
        let entry = NewEntry { kind: Kind::Claim, author: own.unwrap_or_else(|| author.into()), text, citations, meta };
        entries.push((number, typed(entry, kind).map_err(place)?));
    }
    store.transact(|ledger| {
        let add = |(number, entry)| {
            let place = |error: Error| Error::refusal(format!("line {number} of {}: {error}", path.display()));
            ledger.add(entry).map_err(place)
        };
        entries.into_iter().map(add).collect()
    })
}
