//! Tells what is merely out of date from what somebody has withdrawn.

use std::collections::BTreeMap;

use ravel_ledger::{Entry, Event, Ledger};

use crate::AUTHOR;

/// The withdrawals that have not been undone, by the entry that each names.
pub struct Standing<'a>(BTreeMap<&'a str, Vec<&'a Event>>);

impl<'a> Standing<'a> {
    pub fn of(ledger: &'a Ledger) -> Self {
        let mut events = BTreeMap::<_, Vec<_>>::new();
        for event in ledger.history().iter().filter(|event| event.standing) {
            events.entry(event.entry.as_str()).or_default().push(event);
        }
        Standing(events)
    }

    fn event(&self, id: &str, is_own: bool) -> Option<&'a Event> {
        self.0.get(id)?.iter().copied().find(|event| (event.author == AUTHOR) == is_own)
    }

    /// Words for an entry that was withdrawn by judgement, and not for being out of date. Another tool leaves no event.
    pub fn veto(&self, entry: &Entry) -> Option<String> {
        let (id, status) = (entry.id(), entry.status().name());
        let is_outdated =
            || entry.citations().iter().map(|it| &**it).chain([id]).any(|it| self.event(it, true).is_some());
        match self.event(id, false) {
            _ if entry.is_active() => None,
            Some(Event { author, reason, .. }) => {
                let reason = reason.as_ref().map(|reason| format!(" ({reason})")).unwrap_or_default();
                Some(format!("{id}, which {author} has {status}{reason}"))
            }
            None => (!is_outdated()).then(|| format!("{id}, which is {status}")),
        }
    }
}
