//! Retracting and superseding. Each costs time in proportion to what it withdraws.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use hashbrown::{HashMap, HashSet};
use serde::Serialize;

use crate::entry::Status;
use crate::error::Error;
use crate::graph::reach;
use crate::history::{Action, Before, Stamp};
use crate::ledger::Ledger;
use crate::object::json;

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Withdrawal {
    pub action: Action,
    pub entry: String,
    pub with: Option<String>,
    /// The event that records it, unless it had been done already.
    pub event: Option<String>,
    /// What fell with the entry, in the order of the file. As in tracefield, an entry on a cycle is in its own closure.
    pub closure: Vec<String>,
}

impl Ledger {
    /// Withdraws an entry, and each active one that reaches it through the citations of active ones.
    pub fn retract(&mut self, id: &str, stamp: &Stamp) -> Result<Withdrawal, Error> {
        self.withdraw(Action::Retract, self.find(id)?, None, stamp)
    }

    /// As [`retract`](Self::retract), but `new` stays, and so does whatever rests on `old` only through it. Where `new`
    /// cites something that falls, it comes to cite the surviving grounds of that.
    pub fn supersede(&mut self, old: &str, new: &str, stamp: &Stamp) -> Result<Withdrawal, Error> {
        let (root, replacement) = (self.find(old)?, self.find(new)?);
        if root == replacement {
            return Err(Error::refusal(format!("`{old}` cannot supersede itself")));
        } else if !self.rows[replacement].is_active() {
            let status = self.rows[replacement].status.name();
            return Err(Error::refusal(format!("`{new}` cannot be the replacement, as it is {status}")));
        }
        let events = if self.rows[root].is_active() { &[] } else { self.history() };
        let mut earlier = events.iter().filter(|event| event.standing && event.entry == old);
        if let Some(other) = earlier.find_map(|event| event.with.as_ref().filter(|&with| with != new)) {
            let refusal = Error::refusal(format!("`{old}` has already been superseded with `{other}`"));
            return Err(refusal.hint(format!("undo that first, or supersede `{other}`")));
        }
        self.withdraw(Action::Supersede, root, Some(replacement), stamp)
    }

    fn withdraw(
        &mut self,
        action: Action,
        root: usize,
        replacement: Option<usize>,
        stamp: &Stamp,
    ) -> Result<Withdrawal, Error> {
        let (entry, with) = (self.rows[root].id().into(), replacement.map(|row| self.rows[row].id().into()));
        let mut withdrawal = Withdrawal { action, entry, with, event: None, closure: Vec::new() };
        if !self.is_withdrawn_itself(root, action) || !self.closure(root, replacement).is_empty() {
            let was_active = self.rows[root].is_active();
            let event = self.record(action, &withdrawal.entry, withdrawal.with.as_deref(), stamp)?;
            let mut closure = self.apply(event);
            if let Err(at) = closure.binary_search(&root)
                && was_active
                && self.cited(root).any(|row| row == root || closure.binary_search(&row).is_ok())
            {
                closure.insert(at, root);
            }
            (withdrawal.event, withdrawal.closure) = (Some(self.history[event].id.clone()), self.ids(&closure));
        }
        Ok(withdrawal)
    }

    /// Whether the entry was named in the event that withdrew it, rather than taken along.
    fn is_withdrawn_itself(&self, row: usize, action: Action) -> bool {
        let event = self.rows[row].withdrawn_in().and_then(|id| self.event(&id)).map(|event| &self.history[event]);
        event.is_some_and(|event| event.standing && event.action == action && event.entry == self.rows[row].id())
    }

    /// The rows that would fall with `root`, in order and without it.
    pub(crate) fn closure(&self, root: usize, spared: Option<usize>) -> Vec<usize> {
        self.closure_after(self.history.len(), root, spared)
    }

    /// As it was after that many events.
    fn closure_after(&self, events: usize, root: usize, spared: Option<usize>) -> Vec<usize> {
        let falls = |&row: &usize| self.rows[row].is_active() && !self.rows[row].is_history && Some(row) != spared;
        let heirs = self.heirs(events, root);
        let next = |row: usize| self.citers[row].iter().chain(if row == root { &heirs[..] } else { &[] });
        let mut closure = reach(root, |row| next(row).copied().filter(falls));
        closure.sort_unstable();
        closure
    }

    /// The replacements that rested on a withdrawn row before they came to cite past it. To be out of date is not to
    /// be false, so they stood then, and fall if it is withdrawn in its own right.
    fn heirs(&self, events: usize, root: usize) -> Vec<usize> {
        let events = if self.rows[root].is_active() { &[] } else { &self.history[..events] };
        let mut former = HashMap::<usize, Vec<usize>>::new();
        for event in events.iter().filter(|event| event.standing) {
            let Some((list, with)) = event.before.citations.as_ref().zip(event.with.as_ref()) else { continue };
            for id in serde_json::from_str::<Vec<String>>(list).unwrap_or_default() {
                if let Some((cited, heir)) = self.position(&id).zip(self.position(with)) {
                    former.entry(cited).or_default().push(heir);
                }
            }
        }
        if former.is_empty() {
            return Vec::new();
        }
        let heirs = |row: usize| former.get(&row).into_iter().flatten().copied();
        let is_withdrawn = |&row: &usize| !self.rows[row].is_active();
        let between = reach(root, |row| self.citers[row].iter().copied().chain(heirs(row)).filter(is_withdrawn));
        between.into_iter().chain([root]).flat_map(heirs).collect()
    }

    /// Does what an event says, and gives its closure.
    pub(crate) fn apply(&mut self, at: usize) -> Vec<usize> {
        let event = self.history[at].clone();
        let Some(root) = self.position(&event.entry) else { return Vec::new() };
        let replacement = event.with.as_deref().and_then(|id| self.position(id));
        let closure = self.closure_after(at, root, replacement);

        let cited = closure.iter().chain([&root]).filter(|_| self.came_with_withdrawn).flat_map(|&row| self.cited(row));
        let mut survived: Vec<_> = cited.filter(|&row| !self.rows[row].is_active()).collect();
        survived.sort_unstable();
        survived.dedup();
        survived.retain(|&row| self.rows[row].withdrawn_in().is_none());
        let citations = replacement.and_then(|replacement| {
            self.reground(replacement, |row| row == root || closure.binary_search(&row).is_ok())
        });
        self.remember(at, Before { survived: self.ids(&survived), citations });

        let status = if event.action == Action::Supersede { Status::Superseded } else { Status::Retracted };
        let (cause, id) = (json(event.with.as_ref().unwrap_or(&event.author)), json(&event.id));
        let unmarked_root = (!self.is_withdrawn_itself(root, event.action)).then_some(&root);
        closure.iter().chain(unmarked_root).for_each(|&row| self.rows[row].mark(status, &cause, &id));
        closure
    }

    /// Lets a replacement cite past what falls, so that it still falls with any of its real grounds. Gives the text of
    /// its old citations, if they change.
    fn reground(&mut self, replacement: usize, falls: impl Fn(usize) -> bool) -> Option<String> {
        if !self.cited(replacement).any(&falls) {
            return None;
        }
        let own = self.rows[replacement].citations.iter().map(String::as_str);
        let mut citations: Vec<_> = own.filter(|id| !self.position(id).is_some_and(&falls)).collect();
        let mut grounds =
            reach(replacement, |row| (row == replacement || falls(row)).then(|| self.cited(row)).into_iter().flatten());
        let kept: HashSet<_> = citations.iter().copied().collect();
        grounds.retain(|&row| !falls(row) && self.rows[row].is_active() && !kept.contains(self.rows[row].id()));
        grounds.sort_unstable();
        citations.extend(grounds.iter().map(|&row| self.rows[row].id()));
        let list = json(&citations);
        drop(kept);
        self.set_citations(replacement, &list)
    }
}
