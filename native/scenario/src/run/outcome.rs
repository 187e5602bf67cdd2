//! What a run did, as JSON and as text.

use ravel_ledger::Conclusion;
use serde::Serialize;

#[derive(Serialize)]
pub struct Outcome {
    pub version: u32,
    pub store: String,
    /// No budget or limit kept an actor from its turn.
    pub complete: bool,
    /// `None` if the flow has no stage that judges.
    pub conclusion: Option<Conclusion>,
    #[serde(skip)]
    pub judging_stage: Option<String>,
    pub stages: Vec<StepResult>,
    pub notes: Vec<String>,
    pub reports: Vec<String>,
}

#[derive(Default, Serialize)]
pub struct StepResult {
    pub stage: String,
    pub cycle: usize,
    /// Turns taken in this run, turns that the ledger had, and turns that a budget left out.
    pub asked: usize,
    pub reused: usize,
    pub skipped: usize,
    pub entries: Vec<String>,
    #[serde(skip)]
    pub dry: Option<bool>,
}

impl Outcome {
    pub fn text(&self) -> String {
        let mut lines: Vec<_> = self.stages.iter().map(StepResult::line).collect();
        lines.extend(self.notes.iter().map(|note| format!("note: {}", note.replace('\n', " "))));
        lines.extend(self.conclusion.map(|conclusion| format!("conclusion: {}", conclusion.name())));
        lines.extend((!self.complete).then(|| "unfinished: raise the limit, and run it again to go on".into()));
        lines.push(format!("ledger: {}", self.store));
        lines.extend(self.reports.iter().map(|path| format!("report: {path}")));
        lines.join("\n") + "\n"
    }
}

impl StepResult {
    fn line(&self) -> String {
        let cycle = if self.cycle > 1 { format!(", cycle {}", self.cycle) } else { String::new() };
        let counts = [(self.asked, "asked"), (self.reused, "from the ledger"), (self.skipped, "left out")];
        let counts: Vec<_> =
            counts.iter().filter(|it| it.0 > 0).map(|(count, what)| format!("{count} {what}")).collect();
        let actors = if counts.is_empty() { "none".into() } else { counts.join(", ") };
        let entries = if self.entries.len() == 1 { "entry" } else { "entries" };
        format!("{}{cycle}: {} {entries} (actors: {actors})", self.stage, self.entries.len())
    }
}
