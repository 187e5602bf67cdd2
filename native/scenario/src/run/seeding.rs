//! Bringing the entries for a scenario's files up to date.

use std::collections::HashMap;

use ravel_ledger::{Meta, NewEntry};

use super::record::{Entry, Record, by_runner};
use crate::failure::{self, Fallible};
use crate::scenario::{Part, Scenario, TASK};

pub struct Seeds {
    pub task: Entry,
    /// By path. A file that has been retracted is not here until it changes.
    pub files: HashMap<String, Entry>,
}

pub fn plant(scenario: &Scenario, record: &mut Record, notes: &mut Vec<String>) -> Fallible<Seeds> {
    let task = update(record, vec![scenario.task.clone()], |part| part == Part::Task)?.remove(TASK);
    let task = task.ok_or_else(|| failure::scenario("the task has been withdrawn", "edit task.md, or undo that"))?;
    let files = scenario.files.iter().map(|file| file.clone().citing([task.id.clone()])).collect();
    let files = update(record, files, |part| part != Part::Task)?;
    let left_out = scenario.files.iter().map(|file| path(&file.meta)).filter(|&path| !files.contains_key(path));
    notes.extend(left_out.map(|path| format!("{path} has been withdrawn, and is left out until it changes")));
    Ok(Seeds { task, files })
}

fn path(meta: &Meta) -> &str {
    meta.get("path").and_then(|path| path.as_str()).unwrap_or(TASK)
}

/// Makes the standing entries of these parts the `wanted` ones, and gives them by path.
fn update(record: &mut Record, wanted: Vec<NewEntry>, parts: fn(Part) -> bool) -> Fallible<HashMap<String, Entry>> {
    let is_seed = |entry: &&Entry| Part::of(entry).is_some_and(parts);
    let mut known: HashMap<&str, Vec<&Entry>> = HashMap::new();
    record.entries().filter(is_seed).for_each(|entry| known.entry(path(&entry.meta)).or_default().push(entry));
    // Each is a new entry, if one is needed, with those that it replaces.
    let mut changes: Vec<(Option<NewEntry>, Vec<String>)> = Vec::new();
    for file in wanted {
        let versions = known.remove(path(&file.meta)).unwrap_or_default();
        let is_same = |entry: &Entry| entry.text.replace("\r\n", "\n").trim_start_matches('\u{feff}') == file.text;
        let current = versions.iter().find(|entry| is_same(entry) && record.stands(entry));
        let is_struck = versions.iter().any(|entry| is_same(entry) && record.is_struck(entry));
        let others = versions.iter().filter(|entry| record.stands(entry) && current.is_none_or(|it| it.id != entry.id));
        let others = others.map(|entry| entry.id.clone()).collect();
        changes.push(((current.is_none() && !is_struck).then_some(file), others));
    }
    let gone = record.entries().filter(is_seed).filter(|it| record.stands(it) && known.contains_key(path(&it.meta)));
    changes.push((None, gone.map(|entry| entry.id.clone()).collect()));
    changes.retain(|(new, old)| new.is_some() || !old.is_empty());
    if !changes.is_empty() {
        record.change(|ledger| {
            for (new, old) in changes {
                let new = new.map(|new| ledger.add(new)).transpose()?;
                for old in old {
                    match &new {
                        Some(new) => ledger.supersede(&old, new, &by_runner("its file has changed"))?,
                        None => ledger.retract(&old, &by_runner("the scenario no longer has it"))?,
                    };
                }
            }
            Ok(())
        })?;
    }
    let standing = record.entries().filter(is_seed).filter(|entry| record.stands(entry));
    Ok(standing.map(|entry| (path(&entry.meta).into(), entry.clone())).collect())
}
