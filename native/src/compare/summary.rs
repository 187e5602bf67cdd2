//! Whether two runs agree, and their figures side by side.

use anstyle::AnsiColor;
use ravel_report::command_line::{Exit, Format, Output};
use ravel_report::numbers::{bytes, counted, duration, grouped};
use ravel_report::{VERSION, Verdict, text};
use serde::Serialize;
use serde_json::json;

use super::Run;

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "kebab-case")]
enum Outcome {
    Agree = 0,
    Disagree = 1,
    Error = 2,
    Undecided = 3,
}

#[derive(Serialize)]
pub struct Comparison {
    version: u32,
    outcome: Outcome,
    summary: String,
    workers: u32,
    ravel: Run,
    tlc: Run,
    /// TLC's figure over Ravel's, if both got to the same end.
    time_ratio: Option<f64>,
    memory_ratio: Option<f64>,
}

/// The word that JSON has for a variant.
fn word(variant: impl Serialize) -> String {
    json!(variant).as_str().unwrap_or_default().into()
}

fn verdict(run: &Run) -> String {
    run.violation.map_or(word(run.verdict), |kind| format!("{} ({})", word(run.verdict), word(kind)))
}

fn judge(ravel: &Run, tlc: &Run, merges_states: bool) -> (Outcome, String) {
    match (ravel.verdict, tlc.verdict) {
        (Verdict::Unknown, Verdict::Unknown) => (Outcome::Undecided, "neither tool has a verdict".into()),
        (Verdict::Unknown, _) => (Outcome::Undecided, "Ravel has no verdict".into()),
        (_, Verdict::Unknown) => (Outcome::Undecided, "TLC has no verdict".into()),
        (Verdict::Error, Verdict::Error) => (Outcome::Error, "both tools find an error in the input".into()),
        (Verdict::Violated, Verdict::Violated) => {
            let which = if ravel.violation == tlc.violation { "" } else { ", though not of the same kind" };
            (Outcome::Agree, format!("both find a violation{which}; the counts depend on where each stopped"))
        }
        (Verdict::Holds, Verdict::Holds) => match ravel.distinct.zip(tlc.distinct) {
            Some((ours, theirs)) if ours == theirs => {
                (Outcome::Agree, format!("both say holds, with {}", counted(ours, "distinct state")))
            }
            Some(_) if merges_states => {
                (Outcome::Agree, "both say holds; under VIEW or SYMMETRY the counts may differ".into())
            }
            Some((ours, theirs)) => {
                let (ours, theirs) = (counted(ours, "distinct state"), grouped(theirs));
                (Outcome::Disagree, format!("both say holds, but Ravel finds {ours} and TLC {theirs}"))
            }
            None => (Outcome::Undecided, "both say holds, but TLC gave no count of states".into()),
        },
        _ => (Outcome::Disagree, format!("Ravel says {} and TLC says {}", verdict(ravel), verdict(tlc))),
    }
}

impl Comparison {
    pub(super) fn new(workers: u32, ravel: Run, tlc: Run, merges_states: bool) -> Comparison {
        let (outcome, summary) = judge(&ravel, &tlc, merges_states);
        let comparable = matches!(outcome, Outcome::Agree);
        let time_ratio = comparable.then(|| tlc.seconds / ravel.seconds);
        let memories = tlc.memory.zip(ravel.memory).filter(|_| comparable);
        let memory_ratio = memories.map(|(theirs, ours)| theirs as f64 / ours as f64);
        Comparison { version: VERSION, outcome, summary, workers, ravel, tlc, time_ratio, memory_ratio }
    }

    pub fn render(&self, output: &Output) -> Exit {
        match output.format {
            Some(Format::Json) => Exit::json_because(self, self.outcome as u8, Some(&self.summary)),
            _ => Exit::text(self.table() + "\n" + &self.conclusion(output.colors.stdout), self.outcome as u8),
        }
    }

    fn table(&self) -> String {
        let row = |label: &str, cell: fn(&Run) -> Option<String>, ratio: Option<f64>| {
            let [ravel, tlc] = [&self.ravel, &self.tlc].map(|run| cell(run).unwrap_or("-".into()));
            [label.into(), ravel, tlc, ratio.map_or(String::new(), |ratio| format!("{ratio:.1}x"))]
        };
        let rows = [
            [counted(self.workers.into(), "worker"), "Ravel".into(), "TLC".into(), "TLC / Ravel".into()],
            row("verdict", |run| Some(verdict(run)), None),
            row("distinct", |run| run.distinct.map(grouped), None),
            row("generated", |run| run.generated.map(grouped), None),
            row("depth", |run| run.depth.map(grouped), None),
            row("time", |run| Some(duration(run.seconds)), self.time_ratio),
            row("memory", |run| run.memory.map(bytes), self.memory_ratio),
        ];
        let [a, b, c, d] = [0, 1, 2, 3].map(|column| rows.iter().map(|row| row[column].len()).max().unwrap_or(0));
        let line = |[label, ravel, tlc, ratio]: &[String; 4]| {
            format!("{label:a$}   {ravel:>b$}   {tlc:>c$}   {ratio:>d$}").trim_end().to_owned() + "\n"
        };
        rows.iter().map(line).collect()
    }

    fn conclusion(&self, color: bool) -> String {
        let tint = match self.outcome {
            Outcome::Agree => AnsiColor::BrightGreen,
            Outcome::Undecided => AnsiColor::Yellow,
            Outcome::Disagree | Outcome::Error => AnsiColor::BrightRed,
        };
        let style = if color { tint.on_default().bold() } else { Default::default() };
        let mut lines = format!("{style}{}{style:#}: {}\n", word(self.outcome), self.summary);
        for (tool, run) in [("Ravel", &self.ravel), ("TLC", &self.tlc)] {
            let terminal = text::Terminal { color, columns: None };
            lines.extend(run.reason.as_ref().map(|reason| text::detail(tool, reason, terminal) + "\n"));
        }
        lines
    }
}
