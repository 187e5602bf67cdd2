//! One line of a ledger. What the graph needs is decoded when it is read, and the rest when it is asked for.

use alloc::borrow::Cow;
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use serde::de::IntoDeserializer;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;
use serde_json::value::RawValue;

use crate::class::{Class, classify};
use crate::object::{Object, json};

pub type Meta = serde_json::Map<String, Value>;

/// An entry's `type`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Belief,
    Hypothesis,
    Observation,
    Stance,
    Decision,
    Question,
    Requirement,
    Answer,
    Change,
    Verdict,
    Chunk,
    CorpusChunk,
    Procedure,
    Claim,
    Synthesis,
    Audit,
}

impl Kind {
    pub const ALL: [Kind; 16] = [
        Kind::Belief,
        Kind::Hypothesis,
        Kind::Observation,
        Kind::Stance,
        Kind::Decision,
        Kind::Question,
        Kind::Requirement,
        Kind::Answer,
        Kind::Change,
        Kind::Verdict,
        Kind::Chunk,
        Kind::CorpusChunk,
        Kind::Procedure,
        Kind::Claim,
        Kind::Synthesis,
        Kind::Audit,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Kind::Belief => "belief",
            Kind::Hypothesis => "hypothesis",
            Kind::Observation => "observation",
            Kind::Stance => "stance",
            Kind::Decision => "decision",
            Kind::Question => "question",
            Kind::Requirement => "requirement",
            Kind::Answer => "answer",
            Kind::Change => "change",
            Kind::Verdict => "verdict",
            Kind::Chunk => "chunk",
            Kind::CorpusChunk => "corpus_chunk",
            Kind::Procedure => "procedure",
            Kind::Claim => "claim",
            Kind::Synthesis => "synthesis",
            Kind::Audit => "audit",
        }
    }

    pub fn parse(name: &str) -> Option<Kind> {
        Kind::deserialize(IntoDeserializer::<serde::de::value::Error>::into_deserializer(name)).ok()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Active,
    Retracted,
    Superseded,
}

impl Status {
    pub fn name(self) -> &'static str {
        match self {
            Status::Active => "active",
            Status::Retracted => "retracted",
            Status::Superseded => "superseded",
        }
    }
}

/// An entry before the ledger has given it an id.
#[derive(Clone, Debug, PartialEq)]
pub struct NewEntry {
    pub kind: Kind,
    pub author: String,
    pub text: String,
    pub citations: Vec<String>,
    pub meta: Meta,
}

impl NewEntry {
    pub fn new(kind: Kind, author: impl Into<String>, text: impl Into<String>) -> Self {
        Self { kind, author: author.into(), text: text.into(), citations: Vec::new(), meta: Meta::new() }
    }

    #[must_use]
    pub fn citing(mut self, ids: impl IntoIterator<Item: Into<String>>) -> Self {
        self.citations.extend(ids.into_iter().map(Into::into));
        self
    }

    #[must_use]
    pub fn with(mut self, key: &str, value: impl Into<Value>) -> Self {
        self.meta.insert(key.into(), value.into());
        self
    }

    pub(crate) fn json(&self, id: &str) -> String {
        let (kind, author, text) = (self.kind.name(), json(&self.author), json(&self.text));
        let (citations, meta) = (json(&self.citations), json(&self.meta));
        format!(
            r#"{{"id":"{id}","type":"{kind}","status":"active","author":{author},"text":{text},"citations":{citations},"meta":{meta},"embedding":[]}}"#
        )
    }
}

#[derive(Clone, Debug)]
pub struct Entry {
    id: String,
    kind: Kind,
    pub(crate) status: Status,
    pub(crate) citations: Vec<String>,
    /// The line as it is stored, with its ending and the blank lines before it.
    pub(crate) line: String,
    /// Whether the line records a change to the ledger, and so is no evidence.
    pub(crate) is_history: bool,
}

#[derive(Deserialize)]
struct Fields<'a> {
    id: String,
    #[serde(rename = "type")]
    kind: Kind,
    status: Status,
    #[serde(borrow, rename = "author")]
    _author: Cow<'a, str>,
    #[serde(borrow, rename = "text")]
    _text: Cow<'a, str>,
    #[serde(default)]
    citations: Vec<String>,
    #[serde(borrow, default, deserialize_with = "even_null")]
    meta: Option<&'a RawValue>,
}

fn even_null<'a, D: Deserializer<'a>>(deserializer: D) -> Result<Option<&'a RawValue>, D::Error> {
    Deserialize::deserialize(deserializer).map(Some)
}

impl Entry {
    pub(crate) fn parse(line: String) -> Result<Self, String> {
        let text = line.trim();
        if !text.starts_with('{') {
            return Err("an entry must be a JSON object".into());
        }
        // Each line is read by itself, so the parser's own line number would mislead.
        let worded = |error: serde_json::Error| match error.to_string().rsplit_once(" at line 1 column ") {
            Some((cause, column)) => format!("{cause}, at byte {column}"),
            None => error.to_string(),
        };
        let Fields { id, kind, status, mut citations, meta, .. } = serde_json::from_str(text).map_err(worded)?;
        citations.shrink_to_fit();
        if meta.is_some_and(|meta| !meta.get().starts_with('{')) {
            return Err("`meta` must be an object".into());
        }
        Ok(Self { id, kind, status, citations, line, is_history: false })
    }

    pub fn id(&self) -> &str {
        &self.id
    }

    pub fn kind(&self) -> Kind {
        self.kind
    }

    pub fn status(&self) -> Status {
        self.status
    }

    pub fn is_active(&self) -> bool {
        self.status == Status::Active
    }

    pub fn citations(&self) -> &[String] {
        &self.citations
    }

    /// The entry as it is stored, with any fields that Ravel does not know.
    pub fn json(&self) -> &str {
        self.line.trim()
    }

    pub fn author(&self) -> String {
        self.object().string("author").unwrap_or_default()
    }

    pub fn text(&self) -> String {
        self.object().string("text").unwrap_or_default()
    }

    /// A value that no `Value` can hold, such as one nested too deeply, reads as null. It stays in the file.
    pub fn meta(&self) -> Meta {
        let decode = |(key, value): (&str, &str)| (key.into(), serde_json::from_str(value).unwrap_or_default());
        self.with_meta(|meta| meta.members().map(decode).collect())
    }

    pub fn meta_str(&self, key: &str) -> Option<String> {
        self.with_meta(|meta| meta.string(key))
    }

    pub fn class(&self) -> Class {
        classify(&self.text(), &self.meta())
    }

    pub(crate) fn object(&self) -> Object<'_> {
        Object::parse(self.json())
    }

    pub(crate) fn with_meta<T>(&self, read: impl FnOnce(&Object) -> T) -> T {
        read(&Object::parse(self.object().get("meta").unwrap_or_default()))
    }

    /// The stored line with this object in the place of its own.
    pub(crate) fn line_with(&self, object: &Object) -> String {
        let (start, end) = (self.line.len() - self.line.trim_start().len(), self.line.trim_end().len());
        object.text_between(&self.line[..start], &self.line[end..])
    }
}

/// A string, or the strings in a list.
pub(crate) fn strings(value: Option<&Value>) -> Vec<String> {
    let values = match value {
        Some(Value::Array(values)) => values.as_slice(),
        other => other.map(core::slice::from_ref).unwrap_or_default(),
    };
    values.iter().filter_map(Value::as_str).map(String::from).collect()
}
