//! The ledger as a walk sees it.
//!
//! A stage may withdraw what an earlier one wrote. Until the walk has come to that stage, such an entry still *stands*,
//! or the earlier turns would look different from when they were taken. Before anything is written, those withdrawals
//! are undone, and the walk makes them again if their reasons still hold.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use ravel_ledger::{Event, FLOW, Ledger, Node, Run, Stamp, Status};
use ravel_ledger_store::{Store, stamp};

use crate::failure::Fallible;
use crate::flow::Flow;
use crate::scenario::field;

/// Who withdraws what is out of date.
const RUNNER: &str = "runner";

/// The `meta.kind` of an entry which only says that a turn was taken.
pub const MARKER: &str = "no_answer";

pub type Entry = Arc<Node>;

pub struct Record {
    store: Store,
    pub ledger: Ledger,
    entries: Vec<Entry>,
    places: HashMap<String, usize>,
    events: HashMap<String, usize>,
    /// The entries whose withdrawals the walk has come to.
    reached: HashSet<String>,
    /// What the ledger says from the first change until `finish`, and so also if the run fails or is killed.
    under_way: Run,
}

pub fn is_marker(entry: &Node) -> bool {
    field(entry, "kind") == Some(MARKER)
}

pub fn by_runner(reason: &str) -> Stamp {
    stamp(RUNNER, Some(reason))
}

pub fn by_flow(cause: &str, reason: &str) -> Stamp {
    stamp(&format!("{FLOW}{cause}"), Some(reason))
}

impl Record {
    pub fn open(store: Store, flow: &Flow) -> Fallible<Self> {
        let stages = flow.steps(1).iter().map(|step| step.id.into()).collect();
        let open = vec![format!("the run of the flow {} has not finished", flow.profile())];
        let under_way = Run { flow: flow.profile().into(), stages, open };
        let (entries, places, events, reached) = Default::default();
        let mut record = Self { store, ledger: Ledger::default(), entries, places, events, reached, under_way };
        record.start()?;
        Ok(record)
    }

    pub fn start(&mut self) -> Fallible<()> {
        self.reached.clear();
        self.reload()
    }

    pub fn reload(&mut self) -> Fallible<()> {
        self.ledger = self.store.read_or_empty()?;
        self.entries = self.ledger.graph().entries.into_iter().map(Arc::new).collect();
        self.places = self.entries.iter().zip(0..).map(|(entry, at)| (entry.id.clone(), at)).collect();
        self.events = self.ledger.history().iter().zip(0..).map(|(event, at)| (event.id.clone(), at)).collect();
        Ok(())
    }

    pub fn entries(&self) -> impl DoubleEndedIterator<Item = &Entry> {
        self.entries.iter()
    }

    pub fn get(&self, id: &str) -> Option<&Entry> {
        self.places.get(id).map(|&at| &self.entries[at])
    }

    fn withdrawal(&self, entry: &Node) -> Option<&Event> {
        self.ledger.history().get(*self.events.get(entry.withdrawn_in.as_ref()?)?)
    }

    fn is_ahead(&self, event: &Event) -> bool {
        event.cause().is_some_and(|cause| !self.reached.contains(cause))
    }

    pub fn stands(&self, entry: &Node) -> bool {
        entry.status == Status::Active || self.withdrawal(entry).is_some_and(|event| self.is_ahead(event))
    }

    /// Whether somebody withdrew this very entry, and not just something under it. No run brings it back.
    pub fn is_struck(&self, entry: &Node) -> bool {
        let is_active = |id: &String| self.get(id).is_some_and(|cited| cited.status == Status::Active);
        entry.status != Status::Active
            && match self.withdrawal(entry) {
                Some(event) => event.entry == entry.id && event.author != RUNNER && event.cause().is_none(),
                // tracefield keeps no history.
                None => entry.citations.iter().all(is_active),
            }
    }

    /// The event in which the runner withdrew this very entry as out of date.
    pub fn shelving(&self, entry: &Node) -> Option<&Event> {
        self.withdrawal(entry).filter(|event| event.author == RUNNER && event.entry == entry.id)
    }

    pub fn reach(&mut self, cause: &str) {
        self.reached.insert(cause.into());
    }

    /// Undoes the withdrawals that the walk has not come to.
    pub fn rewind(&mut self) -> Fallible<()> {
        match self.ledger.history().iter().any(|event| self.is_ahead(event)) {
            true => self.change(|_| Ok(())),
            false => Ok(()),
        }
    }

    /// Before actors are asked: the conclusion is open until they have answered, and they see nothing from ahead.
    pub fn prepare(&mut self) -> Fallible<()> {
        if self.ledger.needs_note(&self.under_way) { self.change(|_| Ok(())) } else { self.rewind() }
    }

    /// `open` is what the conclusion lacks at the end of the walk.
    pub fn finish(&mut self, open: Vec<String>) -> Fallible<()> {
        let run = Run { open, ..self.under_way.clone() };
        if self.ledger.needs_note(&run) {
            self.store.transact(|ledger| ledger.note_run(&run))?;
            self.reload()?;
        }
        Ok(())
    }

    /// One atomic write, after which the ledger is read again.
    pub fn change(&mut self, change: impl FnOnce(&mut Ledger) -> Result<(), ravel_ledger::Error>) -> Fallible<()> {
        self.write(change)?;
        self.reload()
    }

    /// As `change`, but `reload` is left to the caller.
    pub fn write<T>(&self, change: impl FnOnce(&mut Ledger) -> Result<T, ravel_ledger::Error>) -> Fallible<T> {
        self.store.transact(|ledger| {
            let ahead = ledger.history().iter().rev().filter(|event| self.is_ahead(event));
            for event in ahead.map(|event| event.id.clone()).collect::<Vec<_>>() {
                ledger.undo(Some(&event), &by_runner("an earlier stage is being reconsidered"))?;
            }
            let result = change(ledger)?;
            ledger.note_run(&self.under_way)?;
            Ok(result)
        })
    }

    /// What stages have withdrawn, each with the entry that had them do so.
    pub fn effects(&self) -> impl Iterator<Item = (&Event, &str)> {
        self.ledger.history().iter().filter_map(|event| Some((event, event.cause()?)))
    }
}
