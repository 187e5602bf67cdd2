//! The state of a run, as everything outside the desk sees it.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use ravel_report::{Verdict, Wait};
use serde::Serialize;

use crate::event::{Event, Kind, Outcome, Refusal};

/// How many events, refusals and progress reports are kept in memory. The trace has them all.
pub const KEPT: usize = 500;

#[derive(Default)]
pub struct Board {
    pub agents: Vec<Standing>,
    /// The labels in each channel that has any.
    pub queues: BTreeMap<String, Vec<String>>,
    pub events: VecDeque<Arc<Event>>,
    pub refusals: VecDeque<Refusal>,
    pub beacons: VecDeque<Beacon>,
    /// How many calls were refused, whoever made them.
    pub refused: u64,
    /// The agents that can make no call, and are still there or ran out of time while they waited.
    pub waits: Vec<Wait>,
    /// Whether all who are still there and not done are among them, and each has tried.
    pub stuck: bool,
    pub warnings: Vec<String>,
    /// Present once the run has ended.
    pub verdict: Option<Verdict>,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Standing {
    pub id: String,
    /// Null while it may still call.
    pub outcome: Option<Outcome>,
    pub detail: Option<String>,
    /// The PlusCal labels at which it may be.
    pub labels: Vec<String>,
    /// Locks, and counters once for each unit.
    pub holding: Vec<String>,
    pub steps: u64,
    pub refused: u64,
    /// Whether it went before it was done.
    pub gone: bool,
    /// What it last reported with `report_progress`.
    pub phase: Option<String>,
    #[serde(skip)]
    pub done: bool,
    /// Whether it has passed the correction limit.
    #[serde(skip)]
    pub failed: bool,
}

#[derive(Clone, Debug, Serialize)]
pub struct Beacon {
    pub agent: String,
    pub label: String,
    pub seconds: f64,
}

impl Board {
    pub fn add(&mut self, mut event: Event) {
        match &mut event.kind {
            Kind::Refused(refusal) => {
                self.refused += 1;
                keep(&mut self.refusals, refusal.clone());
            }
            Kind::Invoke(attempt) => *attempt = attempt.clipped(),
            Kind::Tool { attempt, result } => {
                if let ("report_progress", Some(label)) = (attempt.tool.as_str(), result["label"].as_str()) {
                    let beacon = Beacon { agent: attempt.caller().into(), label: label.into(), seconds: event.seconds };
                    keep(&mut self.beacons, beacon);
                }
                *attempt = attempt.clipped();
                *result = serde_json::json!({ "status": result["status"] });
            }
            _ => {}
        }
        keep(&mut self.events, Arc::new(event));
    }
}

fn keep<T>(items: &mut VecDeque<T>, item: T) {
    if items.len() == KEPT {
        items.pop_front();
    }
    items.push_back(item);
}
