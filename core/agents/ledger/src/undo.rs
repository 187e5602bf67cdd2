//! Undoing a withdrawal leaves the ledger as if it had never happened. The event and all later ones are taken back,
//! and the later ones are applied again, so the order in which overlapping ones are undone does not matter.

use alloc::collections::BTreeSet;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use serde::Serialize;

use crate::entry::Status;
use crate::error::Error;
use crate::history::{Action, Stamp};
use crate::ledger::Ledger;

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Undone {
    /// The event that records the undo.
    pub event: String,
    pub undone: String,
    pub entry: String,
    pub restored: Vec<String>,
    /// What the event had withdrawn, and stays withdrawn for another cause.
    pub kept: Vec<String>,
    /// What falls now: a replacement that again cites something withdrawn since, and whatever rests on it.
    pub withdrawn: Vec<String>,
}

impl Ledger {
    /// `what` is an event, or an entry that was retracted or superseded. The default is the latest such event.
    pub fn undo(&mut self, what: Option<&str>, stamp: &Stamp) -> Result<Undone, Error> {
        let at = self.event_to_undo(what)?;
        let (undone, entry) = (self.history[at].id.clone(), self.history[at].entry.clone());
        let was_active: Vec<_> = self.rows.iter().map(|row| row.is_active()).collect();
        let events: Vec<_> = (at..self.history.len()).filter(|&event| self.history[event].standing).collect();

        let (freed, own) = self.take_back(&events);
        let foreign = self.foreign_causes(&events, &freed);
        let event = self.record(Action::Undo, &entry, Some(&undone), stamp)?;
        events[1..].iter().for_each(|&later| drop(self.apply(later)));
        for row in foreign {
            self.adopt(row, stamp)?;
        }

        let changed = |to: bool| -> Vec<_> {
            (0..was_active.len()).filter(|&row| was_active[row] != to && self.rows[row].is_active() == to).collect()
        };
        let kept: Vec<_> = own.into_iter().filter(|&row| !self.rows[row].is_active()).collect();
        let (restored, kept, withdrawn) = (self.ids(&changed(true)), self.ids(&kept), self.ids(&changed(false)));
        Ok(Undone { event: self.history[event].id.clone(), undone, entry, restored, kept, withdrawn })
    }

    fn event_to_undo(&self, what: Option<&str>) -> Result<usize, Error> {
        let is_meant = |id: &str, entry: &str| what.is_none_or(|what| what == id || what == entry);
        if let Some(at) = self.history.iter().rposition(|event| event.standing && is_meant(&event.id, &event.entry)) {
            return Ok(at);
        }
        let id = what.ok_or_else(|| Error::refusal("there is nothing to undo"))?;
        if let Some(event) = self.event(id) {
            let is_undo = self.history[event].action == Action::Undo;
            return Err(Error::refusal(format!("`{id}` {}", if is_undo { "is an undo" } else { "is undone already" })));
        }
        let entry = &self.rows[self.find(id)?];
        Err(match entry.withdrawn_in().and_then(|event| self.event(&event)).map(|event| &self.history[event].entry) {
            Some(root) => Error::refusal(format!("`{id}` was withdrawn because it rests on `{root}`"))
                .hint(format!("undo the withdrawal of `{root}`")),
            None if entry.is_active() => Error::refusal(format!("`{id}` is active, so there is nothing to undo")),
            None => Error::refusal(format!("`{id}` was withdrawn by another tool, which left no record to undo"))
                .hint("add the entry again"),
        })
    }

    /// Removes every effect of the events. Gives the rows that they had marked, and those that the first one had.
    fn take_back(&mut self, events: &[usize]) -> (Vec<usize>, Vec<usize>) {
        for &event in events.iter().rev() {
            let event = &self.history[event];
            let replacement = event.with.as_deref().and_then(|id| self.position(id));
            if let (Some(row), Some(citations)) = (replacement, event.before.citations.clone()) {
                self.set_citations(row, &citations);
            }
        }
        let ids: BTreeSet<_> = events.iter().map(|&event| self.history[event].id.as_str()).collect();
        let (mut freed, mut own) = (Vec::new(), Vec::new());
        for (row, entry) in self.rows.iter_mut().enumerate() {
            let mut earliest = None;
            while let Some(event) = entry.unmark(|event| ids.contains(event)) {
                earliest = Some(event);
            }
            freed.extend(earliest.is_some().then_some(row));
            own.extend((earliest.as_ref() == Some(&self.history[events[0]].id)).then_some(row));
        }
        (freed, own)
    }

    /// What another tool has withdrawn since the events, from under the freed rows. Its walk stopped short of them.
    fn foreign_causes(&self, events: &[usize], freed: &[usize]) -> BTreeSet<usize> {
        let survived: BTreeSet<_> =
            events.iter().flat_map(|&event| &self.history[event].before.survived).map(String::as_str).collect();
        let cited = freed.iter().filter(|&&row| self.rows[row].is_active()).flat_map(|&row| self.cited(row));
        let mut causes: BTreeSet<_> = cited.filter(|&row| !self.rows[row].is_active()).collect();
        causes.retain(|&row| !survived.contains(self.rows[row].id()) && self.rows[row].withdrawn_in().is_none());
        causes
    }

    /// Finishes another tool's withdrawal, as an event of its own.
    fn adopt(&mut self, row: usize, stamp: &Stamp) -> Result<(), Error> {
        let entry = &self.rows[row];
        let (action, with) = match entry.status {
            Status::Superseded => (Action::Supersede, entry.meta_str("superseded_by")),
            _ => (Action::Retract, None),
        };
        let author = entry.meta_str("retracted_by").unwrap_or_else(|| stamp.author.clone());
        let stamp = Stamp { author, time: stamp.time.clone(), reason: Some("found withdrawn by another tool".into()) };
        let id = String::from(entry.id());
        let event = self.record(action, &id, with.as_deref(), &stamp)?;
        self.apply(event);
        Ok(())
    }
}
