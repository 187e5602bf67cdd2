//! The scores of a bench, with all that they rest on. The JSON form is a public interface.

use std::path::Path;

use ravel_proofs::grade::{Entry, Grade, Mode, Scores, VERSION, Verdict, findings_text};
use ravel_report::command_line::Exit;
use ravel_report::text::escape_lines;
use serde::Serialize;

use super::SCORES;
use super::agent::{Attempt, Ending};
use super::sandbox::Confinement;
use super::tasks::Listed;

#[derive(Serialize)]
pub struct Sheet {
    version: u32,
    /// Whether every task has a grade.
    complete: bool,
    /// Why the bench stopped early.
    pub reason: Option<String>,
    /// The template, as it was given.
    pub command: Option<String>,
    pub agent_timeout: Option<f64>,
    pub confinement: Option<Confinement>,
    /// Absent from a listing.
    scores: Option<Scores>,
    pub tasks: Vec<Row>,
}

#[derive(Serialize)]
pub struct Row {
    id: String,
    spec_id: String,
    /// Absent if it cannot be loaded.
    mode: Option<Mode>,
    context: Vec<String>,
    /// Where its log and its submission are, from the scores' folder.
    pub folder: Option<String>,
    pub agent: Option<Attempt>,
    pub grade: Option<Grade>,
}

impl Sheet {
    /// A task that cannot be loaded has its grade at once.
    pub fn new(tasks: &[Listed]) -> Self {
        let row = |Listed { id, spec, original }: &Listed| Row {
            id: id.clone(),
            spec_id: spec.clone(),
            mode: original.as_ref().ok().map(|it| it.task.mode),
            context: original.iter().flat_map(|it| it.task.context.keys().cloned()).collect(),
            folder: None,
            agent: None,
            grade: original.as_ref().err().map(|why| Grade::could_not_run(id, why.clone())),
        };
        Self {
            version: VERSION,
            complete: false,
            reason: None,
            command: None,
            agent_timeout: None,
            confinement: None,
            scores: None,
            tasks: tasks.iter().map(row).collect(),
        }
    }

    /// Counts the grades so far, and replaces the file.
    pub fn save(&mut self, out: &Path) -> Result<(), String> {
        self.scores =
            Some(Scores::of(self.tasks.iter().map(|row| Entry { spec: &row.spec_id, verdict: row.verdict() })));
        self.complete = self.tasks.iter().all(|row| row.grade.is_some());
        let (json, path) = (Exit::json(self, self.exit_code()).stdout, out.join(SCORES));
        ravel_machine::replace(&path, json.as_bytes())
            .map_err(|error| format!("cannot write {}: {}", path.display(), error.kind()))
    }

    /// That of the worst grade.
    pub fn exit_code(&self) -> u8 {
        let stopped = self.reason.as_ref().map(|_| Verdict::Unknown);
        self.tasks.iter().filter_map(Row::verdict).chain(stopped).map(Verdict::exit_code).max().unwrap_or(0)
    }

    pub fn listing(&self) -> String {
        let line = |row: &Row| match row.mode {
            Some(mode) => escape_lines(&format!("{:<12} {}  ({})\n", mode.name(), row.id, row.spec_id)),
            None => row.line(),
        };
        let loaded = self.tasks.iter().filter(|row| row.mode.is_some()).count();
        format!("{}\n{loaded} of {} tasks load\n", self.tasks.iter().map(line).collect::<String>(), self.tasks.len())
    }

    pub fn summary(&self, out: Option<&Path>) -> String {
        let mut text = String::new();
        if let Some((it, out)) = self.scores.as_ref().zip(out) {
            let percent = |share: f64| format!("{:5.1}%", share * 100.0);
            let others =
                [(it.failed, "failed"), (it.disproved, "disproved"), (it.unknown, "unknown"), (it.pending, "not run")];
            let others = others.iter().filter(|(count, _)| *count > 0).map(|(count, what)| format!(", {count} {what}"));
            let others: String = others.collect();
            text += &format!("\nspecs passed   {}  {} of {}\n", percent(it.spec_pass_rate), it.specs_passed, it.specs);
            text += &format!("tasks passed   {}  {} of {}{others}\n", percent(it.task_pass_rate), it.passed, it.tasks);
            text += &format!("mean per spec  {}\n", percent(it.mean_spec_rate));
            text += &format!("scores         {}\n", out.join(SCORES).display());
        }
        text.extend(self.reason.iter().map(|reason| format!("unknown: {reason}\n")));
        escape_lines(&text)
    }
}

impl Row {
    fn verdict(&self) -> Option<Verdict> {
        self.grade.as_ref().map(|grade| grade.verdict)
    }

    pub fn line(&self) -> String {
        let agent = self.agent.as_ref().map(|it| match (it.ending, it.exit_code) {
            (Ending::Exited, Some(0)) => format!("  {:.1} s", it.seconds),
            (Ending::Exited, Some(code)) => format!("  {:.1} s, exit code {code}", it.seconds),
            (Ending::Exited, None) => format!("  {:.1} s, ended by a signal", it.seconds),
            (Ending::TimedOut, _) => "  out of time".into(),
            (Ending::Interrupted, _) => "  interrupted".into(),
        });
        let why = self.grade.as_ref().map(findings_text).filter(|why| !why.is_empty());
        let why = why.map(|why| format!("{:<13}{why}\n", "")).unwrap_or_default();
        let verdict = self.verdict().map_or("not graded", Verdict::name);
        escape_lines(&format!("{verdict:<12} {}{}\n{why}", self.id, agent.unwrap_or_default()))
    }
}
