//! How a run ended.

use std::collections::BTreeMap;
use std::path::Path;

use anstyle::AnsiColor;
use ravel_report::numbers::{counted, duration};
use ravel_report::text::{Terminal, detail, headline};
use ravel_report::{Verdict, Wait};
use serde::Serialize;

use crate::board::{Board, Standing};
use crate::event::{Outcome, Refusal};
use crate::record::TRACE;

const REFUSALS_SHOWN: usize = 10;

#[derive(Serialize)]
pub struct Summary {
    version: u32,
    /// `holds` if every agent completed, and `unknown` if only a time limit or an interruption kept them from it.
    pub verdict: Verdict,
    seconds: f64,
    agents: Vec<Standing>,
    /// Whether the run could not have finished.
    stuck: bool,
    waits: Vec<Wait>,
    /// Messages that nobody received.
    queues: BTreeMap<String, Vec<String>>,
    refused: u64,
    /// The latest of them.
    refusals: Vec<Refusal>,
    folder: String,
    trace: String,
    pub warnings: Vec<String>,
}

impl Summary {
    pub fn new(board: &Board, verdict: Verdict, folder: &Path) -> Summary {
        Summary {
            version: 1,
            verdict,
            seconds: board.events.back().map_or(0.0, |event| event.seconds),
            agents: board.agents.clone(),
            stuck: board.stuck,
            waits: board.waits.clone(),
            queues: board.queues.clone(),
            refused: board.refused,
            refusals: board.refusals.iter().cloned().collect(),
            folder: folder.to_string_lossy().into(),
            trace: folder.join(TRACE).to_string_lossy().into(),
            warnings: board.warnings.clone(),
        }
    }

    pub fn text(&self, terminal: Terminal) -> String {
        let completed = self.agents.iter().filter(|agent| agent.outcome == Some(Outcome::Completed)).count();
        let (all, time) = (counted(self.agents.len() as u64, "agent"), duration(self.seconds));
        let (word, color) = match self.verdict {
            Verdict::Holds => ("completed", AnsiColor::BrightGreen),
            Verdict::Unknown => ("unfinished", AnsiColor::Yellow),
            _ => ("failed", AnsiColor::BrightRed),
        };
        let mut lines =
            vec![headline(word, color, &format!("{completed} of {all} finished the protocol, in {time}"), terminal)];
        let mut list = |label: &str, values: Vec<String>| {
            let labels = [label].into_iter().chain(std::iter::repeat(""));
            lines.extend(labels.zip(values).map(|(label, value)| detail(label, &value, terminal)));
        };
        let width = self.agents.iter().map(|agent| agent.id.chars().count()).max().unwrap_or(0);
        list("agents", self.agents.iter().map(|agent| format!("{:width$}  {}", agent.id, standing(agent))).collect());
        list(if self.stuck { "stuck" } else { "waits" }, self.waits.iter().map(|wait| wait.text.clone()).collect());
        list("unread", self.queues.iter().map(|(id, labels)| format!("{} on {id}", labels.join(", "))).collect());
        let latest = &self.refusals[self.refusals.len().saturating_sub(REFUSALS_SHOWN)..];
        let earlier = self.refused - latest.len() as u64;
        let earlier = (earlier > 0).then(|| counted(earlier, "earlier call"));
        let latest = latest.iter().map(|it| format!("{}: {}: {}", it.attempt.caller(), it.attempt, it.error));
        list("refused", earlier.into_iter().chain(latest).collect());
        list("warning", self.warnings.clone());
        list("record", vec![self.folder.clone()]);
        lines.join("\n") + "\n"
    }
}

/// As in `error (exit status: 1), at h_wait, holding room`.
pub fn standing(agent: &Standing) -> String {
    let mut text = match agent.outcome {
        Some(outcome) => outcome.to_string(),
        None if agent.failed => Outcome::CorrectionFailed.to_string(),
        None if agent.done => "done".into(),
        None if agent.gone => "gone".into(),
        None => "running".into(),
    };
    text.extend(agent.detail.iter().map(|detail| format!(" ({detail})")));
    text.extend(agent.labels.first().filter(|_| !agent.done).map(|label| format!(", at {label}")));
    if !agent.holding.is_empty() {
        text += &format!(", holding {}", agent.holding.join(", "));
    }
    text
}
