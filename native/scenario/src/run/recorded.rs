//! Finding what earlier runs wrote.

use std::collections::HashMap;

use ravel_ledger::Node;

use super::record::{Entry, Record};
use super::turn::Turn;
use crate::flow::{Flow, Step};
use crate::scenario::field;

/// What the ledger has for one step, standing or not.
pub struct Answers {
    pub all: Vec<Entry>,
    /// tracefield's entries have the empty key.
    by_key: HashMap<String, Vec<Entry>>,
}

impl Answers {
    pub fn of(step: Step, record: &Record) -> Self {
        let of_step =
            |entry: &&Entry| entry.stage.as_deref() == Some(step.id) && cycle(entry) == Some(step.cycle as u64);
        let all: Vec<_> = record.entries().filter(of_step).cloned().collect();
        let mut by_key: HashMap<String, Vec<_>> = HashMap::new();
        all.iter().for_each(|it| by_key.entry(field(it, "turn").unwrap_or("").into()).or_default().push(it.clone()));
        Self { all, by_key }
    }

    pub fn to<'a>(&'a self, turn: &Turn) -> std::vec::IntoIter<&'a Entry> {
        let adopted = self.by_key.get("").into_iter().flatten().filter(|entry| turn.adopts(entry));
        self.by_key.get(&turn.key()).into_iter().flatten().chain(adopted).collect::<Vec<_>>().into_iter()
    }
}

fn cycle(entry: &Node) -> Option<u64> {
    entry.meta.get("work_item_cycle")?.as_u64()
}

/// Whether a run of this flow wrote it. Another flow may share the ledger, if its profile and its stages have other names.
pub fn is_own(flow: &Flow, entry: &Node) -> bool {
    let has_stage = entry.stage.as_deref().is_some_and(|stage| flow.has_stage(stage));
    cycle(entry).is_some() && (has_stage || field(entry, "flow") == Some(flow.profile()))
}
