//! The ledger as a graph to draw, and what one entry means to it.

use alloc::string::String;
use alloc::vec::Vec;

use serde::Serialize;

use crate::aggregate::Conclusion;
use crate::class::{Class, classify};
use crate::entry::{Entry, Kind, Meta, Status, strings};
use crate::error::Error;
use crate::graph::reach;
use crate::history::Event;
use crate::ledger::Ledger;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Node {
    pub id: String,
    #[serde(rename = "type")]
    pub kind: Kind,
    pub status: Status,
    pub author: String,
    pub text: String,
    pub citations: Vec<String>,
    pub refutes: Vec<String>,
    pub stage: Option<String>,
    /// Only a decision has one.
    pub class: Option<Class>,
    pub withdrawn_in: Option<String>,
    pub meta: Meta,
}

impl From<&Entry> for Node {
    fn from(entry: &Entry) -> Self {
        let (text, meta) = (entry.text(), entry.meta());
        Self {
            id: entry.id().into(),
            kind: entry.kind(),
            status: entry.status(),
            author: entry.author(),
            citations: entry.citations().into(),
            refutes: strings(meta.get("refutes")),
            stage: meta.get("stage").and_then(|stage| stage.as_str()).map(String::from),
            class: (entry.kind() == Kind::Decision).then(|| classify(&text, &meta)),
            withdrawn_in: entry.withdrawn_in(),
            text,
            meta,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Graph {
    pub entries: Vec<Node>,
    pub history: Vec<Event>,
    pub torn_line: Option<usize>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Impact {
    pub entry: Node,
    /// All that it cites, directly or not.
    pub rests_on: Vec<String>,
    /// What else retracting it would withdraw.
    pub closure: Vec<String>,
    pub conclusion: Conclusion,
    pub conclusion_without: Conclusion,
}

impl Ledger {
    pub fn graph(&self) -> Graph {
        let (entries, history) = (self.entries().map(Node::from).collect(), self.history.clone());
        Graph { entries, history, torn_line: self.torn().map(|torn| torn.line) }
    }

    pub fn impact(&self, id: &str, stage: &str) -> Result<Impact, Error> {
        let root = self.find(id)?;
        let (closure, mut grounds) = (self.closure(root, None), reach(root, |row| self.cited(row)));
        grounds.sort_unstable();
        Ok(Impact {
            entry: (&self.rows[root]).into(),
            rests_on: self.ids(&grounds),
            closure: self.ids(&closure),
            conclusion: self.aggregate(stage).conclusion,
            conclusion_without: self.aggregate_without(stage, Some(root)).conclusion,
        })
    }
}
