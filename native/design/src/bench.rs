//! `ravel protocol bench`.

use std::fs;
use std::path::{Path, PathBuf};

use clap::{Args, ValueHint};
use ravel_machine::console;
use ravel_report::command_line::{Colors, Exit};
use ravel_report::text::{self, Terminal};
use ravel_report::{VERSION, Verdict};
use ravel_workspace::write_file;
use serde::Serialize;

use crate::design::{Designer, read_task};
use crate::outcome::{Outcome, shown, vacant_folder};
use crate::{Fallible, LoopFlags, error, headline};

#[derive(Args)]
#[command(after_help = crate::EXIT_CODES)]
pub struct Bench {
    /// A folder of task descriptions: its .md and .txt files, other than a README
    #[arg(value_hint = ValueHint::DirPath)]
    dir: String,

    /// Where the workspaces and results.json go: a new or empty folder [default: bench]
    #[arg(long, value_name = "DIR")]
    out: Option<String>,

    #[command(flatten)]
    flags: LoopFlags,
}

#[derive(Serialize)]
struct Results {
    version: u32,
    verdict: Verdict,
    model: String,
    folder: String,
    /// How many tasks there are. After an error of the model's setup or account, the rest are not run.
    total: usize,
    passed: usize,
    first_try: usize,
    /// Those of the tasks that passed.
    repairs: usize,
    tasks: Vec<Row>,
}

#[derive(Serialize)]
struct Row {
    task: String,
    first_try: bool,
    repairs: usize,
    #[serde(flatten)]
    outcome: Outcome,
}

impl Bench {
    pub fn run(self, colors: Colors) -> Exit {
        let output = self.flags.form.output(colors);
        match self.measure() {
            Ok(results) => {
                output.answer(&results, results.verdict.exit_code(), None, |terminal| results.text(terminal))
            }
            Err(report) => output.report(&report, None),
        }
    }

    fn measure(&self) -> Fallible<Results> {
        let paths = tasks(&self.dir)?;
        // A bad file should not come to light only after hours.
        let tasks = paths.iter().map(|path| read_task(&shown(path))).collect::<Fallible<Vec<_>>>()?;
        let (folder, designer) = (vacant_folder(self.out.as_deref(), "bench")?, Designer::new(&self.flags, true)?);
        let mut results = Results {
            version: VERSION,
            verdict: Verdict::Unknown,
            model: designer.session.label().into(),
            folder: shown(&folder),
            total: tasks.len(),
            passed: 0,
            first_try: 0,
            repairs: 0,
            tasks: Vec::new(),
        };
        for (path, task) in paths.iter().zip(&tasks) {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            console::print(&format!("task {} of {}: {name}", results.tasks.len() + 1, tasks.len()));
            let outcome = designer.design(task, &vacant_folder(None, &shown(&folder.join(name.replace('.', "_"))))?);
            results.add(name.into(), outcome);
            write_file(
                &folder.join("results.json"),
                Exit::json(&results, results.verdict.exit_code()).stdout.as_bytes(),
            )?;
            if results.verdict == Verdict::Error {
                break;
            }
        }
        Ok(results)
    }
}

fn tasks(dir: &str) -> Fallible<Vec<PathBuf>> {
    const HINT: &str = "give a folder with one .md or .txt file for each task";
    let entries = fs::read_dir(dir).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<PathBuf> =
        entries.map_err(|cause| error("unreadable-file", format!("cannot list {dir}: {}", cause.kind()), HINT))?;
    let is_readme = |path: &Path| path.file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case("readme"));
    paths.retain(|path| {
        path.extension().is_some_and(|it| it.eq_ignore_ascii_case("md") || it.eq_ignore_ascii_case("txt"))
            && path.is_file()
            && !is_readme(path)
    });
    paths.sort();
    if paths.is_empty() { Err(error("file-not-found", format!("{dir} has no tasks"), HINT)) } else { Ok(paths) }
}

impl Results {
    fn add(&mut self, task: String, outcome: Outcome) {
        let (passed, repairs) = (outcome.verdict == Verdict::Holds, outcome.attempts.len().saturating_sub(1));
        let first_try = passed && repairs == 0;
        self.passed += usize::from(passed);
        self.first_try += usize::from(first_try);
        self.repairs += if passed { repairs } else { 0 };
        self.tasks.push(Row { task, first_try, repairs, outcome });
        let has = |verdict: &Verdict| self.tasks.iter().any(|row| row.outcome.verdict == *verdict);
        let rest = if self.passed == self.total { Verdict::Holds } else { Verdict::Unknown };
        self.verdict = [Verdict::Error, Verdict::Violated].into_iter().find(has).unwrap_or(rest);
    }

    fn text(&self, terminal: Terminal) -> String {
        let width = self.tasks.iter().map(|row| row.task.chars().count()).fold(4, usize::max);
        let mut lines = vec![format!("{:width$}  result     repairs  requests    tokens  seconds  flaws", "task")];
        for Row { task, first_try, repairs, outcome } in &self.tasks {
            let result = match outcome.verdict {
                Verdict::Holds if *first_try => "first try",
                Verdict::Holds => "repaired",
                Verdict::Violated => "failed",
                Verdict::Unknown => "unknown",
                Verdict::Error => "error",
            };
            let flaws = outcome.attempts.iter().filter_map(|attempt| Some(&*attempt.failure.as_ref()?.kind));
            let flaws = flaws.chain(outcome.diagnostics.iter().map(|it| &*it.code)).collect::<Vec<_>>().join(", ");
            let (Outcome { usage, seconds, .. }, task) = (outcome, text::escape_lines(task).replace('\n', "␊"));
            let (requests, tokens) = (usage.requests, usage.input_tokens.saturating_add(usage.output_tokens));
            let line =
                format!("{task:width$}  {result:9}  {repairs:7}  {requests:8}  {tokens:8}  {seconds:7.1}  {flaws}");
            lines.push(line.trim_end().into());
        }
        lines.push(String::new());
        let diagnostics = self.tasks.iter().flat_map(|row| &row.outcome.diagnostics);
        lines.extend(diagnostics.map(|diagnostic| text::diagnostic(diagnostic, terminal) + "\n"));
        let Results { total, passed, first_try, .. } = self;
        lines.push(headline(
            self.verdict,
            &format!("{passed} of {total} passed, {first_try} at the first try"),
            terminal,
        ));
        let details = [("repairs", &self.repairs.to_string()), ("model", &self.model), ("folder", &self.folder)];
        lines.extend(details.map(|(label, value)| text::detail(label, value, terminal)));
        lines.join("\n") + "\n"
    }
}
