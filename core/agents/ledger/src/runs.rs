//! How far the run of a flow has come. The verdicts so far say nothing of those that are still to come, so the ledger
//! itself has to say that some are missing. Like an event, such a line is an `audit` and no evidence.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use serde::Deserialize;
use serde_json::json;

use crate::entry::{Entry, Kind, NewEntry};
use crate::error::Error;
use crate::history::versioned;
use crate::ledger::Ledger;

pub const RUN: &str = "ravel_run";
const VERSION: u32 = 1;

#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
pub struct Run {
    pub flow: String,
    pub stages: Vec<String>,
    /// What the conclusion still lacks.
    pub open: Vec<String>,
}

impl Run {
    /// A flow is known by its name, or by any of its stages.
    fn is_of_flow(&self, other: &Run) -> bool {
        self.flow == other.flow || self.stages.iter().any(|stage| other.stages.contains(stage))
    }
}

impl Ledger {
    /// Records the state of a run, if that is news.
    pub fn note_run(&mut self, run: &Run) -> Result<(), Error> {
        if !self.needs_note(run) {
            return Ok(());
        }
        let Run { flow, stages, open } = run;
        let text = if open.is_empty() { format!("the flow {flow} has run to its end") } else { open.join("; ") };
        let record = json!({ "version": VERSION, "flow": flow, "stages": stages, "open": open });
        let id = self.free_id('r', self.run_lines + 1);
        self.append(&id, &NewEntry::new(Kind::Audit, "runner", text).with(RUN, record))
    }

    /// Whether [`note_run`](Self::note_run) would write. A finished run also takes account of the events before it.
    pub fn needs_note(&self, run: &Run) -> bool {
        match self.runs.iter().find(|it| it.0.is_of_flow(run)) {
            Some((last, events)) => last != run || run.open.is_empty() && *events < self.history.len(),
            None => !run.open.is_empty() || self.history.iter().any(|event| event.cause().is_some()),
        }
    }

    /// Takes in the state that the next row records, and says whether there is one.
    pub(crate) fn read_run(&mut self, entry: &Entry) -> Result<bool, String> {
        let Some(run) = versioned::<Run>(entry, RUN, VERSION)? else { return Ok(false) };
        self.runs.retain(|it| !it.0.is_of_flow(&run));
        self.runs.push((run, self.history.len()));
        self.run_lines += 1;
        Ok(true)
    }
}
