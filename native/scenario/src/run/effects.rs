//! What a stage withdraws: `retract_overturned` and `supersede_marked`.

use std::collections::HashSet;

use ravel_ledger::{Class, Ledger, NewEntry, Node, classify};

use super::answer::listed;
use super::record::{Entry, Record, by_flow};
use crate::failure::Fallible;
use crate::flow::Stage;
use crate::scenario::field;

/// `written` is the step's standing entries.
pub fn apply(stage: &Stage, written: &[Entry], record: &mut Record, notes: &mut Vec<String>) -> Fallible<()> {
    for entry in written {
        let id = &entry.id;
        let overturns = stage.retract_overturned && matches!(classify(&entry.text, &entry.meta), Class::Overturn);
        let replaced = if stage.supersede_marked { listed(entry.meta.get("supersedes")) } else { Vec::new() };
        if stage.supersede_marked && entry.meta.get("extra").is_some_and(|extra| extra.get("supersedes").is_some()) {
            notes.push(format!("{id} would supersede what is not among its inputs, and that is not done"));
        }
        if !overturns && replaced.is_empty() {
            continue;
        }
        if field(entry, "evidence_strength") == Some("needs_review") {
            notes.push(format!("{id} withdraws nothing, since its quote was not found"));
            continue;
        }
        let refuted = if overturns { refuted(entry, record) } else { Vec::new() };
        if overturns && refuted.is_empty() {
            notes.push(format!("{id} overturns, but it is not clear which entry, so none is retracted"));
        }
        record.reach(id);
        let stands = |record: &Record, id: &str| record.get(id).is_some_and(|entry| record.stands(entry));
        for old in replaced {
            if stands(record, old) && !stands(record, id) {
                notes.push(format!("{id} does not supersede {old}, since it has been withdrawn itself"));
            } else if stands(record, old) {
                record.change(|ledger| ledger.supersede(old, id, &by_flow(id, "marked as superseded")).map(drop))?;
            }
        }
        for claim in refuted {
            if stands(record, &claim) {
                record.change(|ledger| ledger.retract(&claim, &by_flow(id, "overturned")).map(drop))?;
            }
        }
    }
    Ok(())
}

/// A verdict cites all that its judge was shown. Only what it is about may fall.
fn refuted(verdict: &Node, record: &Record) -> Vec<String> {
    let targets = |ids: Vec<&str>| -> Vec<Vec<String>> {
        let entries = ids.into_iter().filter_map(|id| record.get(id));
        entries.filter(|entry| !entry.refutes.is_empty()).map(|entry| entry.refutes.clone()).collect()
    };
    let named = targets(listed(verdict.meta.get("about")));
    let mut shown = targets(verdict.citations.iter().map(String::as_str).collect());
    shown.dedup();
    match (&named[..], &shown[..]) {
        ([_, ..], _) => named.concat(),
        _ if !verdict.refutes.is_empty() => verdict.refutes.clone(),
        (_, [only]) => only.clone(),
        _ => Vec::new(),
    }
}

/// An answer that supersedes some of its inputs must outlive them. So in place of those, and of the inputs that would
/// go with them, it cites what they rest on. `meta.shown` keeps the list as it was.
pub fn outlive(entries: &mut [NewEntry], ledger: &Ledger) -> Result<(), ravel_ledger::Error> {
    let mut doomed = HashSet::new();
    for old in entries.iter().flat_map(|entry| listed(entry.meta.get("supersedes"))) {
        if doomed.insert(old.to_owned()) {
            doomed.extend(ledger.impact(old, "")?.closure);
        }
    }
    let Some(shown) = entries.first().map(|entry| entry.citations.clone()).filter(|_| !doomed.is_empty()) else {
        return Ok(());
    };
    let (mut pending, mut seen, mut grounds) = (Vec::from_iter(shown.iter().rev()), HashSet::new(), Vec::new());
    while let Some(id) = pending.pop() {
        match ledger.get(id).filter(|entry| entry.is_active() && seen.insert(id)) {
            Some(entry) if doomed.contains(id) => pending.extend(entry.citations().iter().rev()),
            Some(_) => grounds.push(id.clone()),
            None => {}
        }
    }
    for entry in entries {
        entry.citations.clone_from(&grounds);
        entry.meta.insert("shown".into(), shown.clone().into());
    }
    Ok(())
}
