//! `ravel ledger refresh`. The ledger is never locked while a job runs, and is whole between any two steps.

use ravel_evidence::{Changed, Entered, Home, Job, Pending, Recorder, Stale, Withdrawn, withdraw};
use ravel_ledger_store::{Failure, Store, StoreFlag};
use ravel_machine::{Share, console};
use ravel_report::command_line::{Colors, Exit, Form, Output, seconds, workers};
use ravel_report::numbers::counted;
use ravel_report::text::{self, Terminal};
use ravel_report::{Report, Stats, VERSION, Verdict};
use serde::Serialize;

use super::rerun::Runner;
use crate::ending::Ending;

const EXIT_CODES: &str = "\
Exit codes:
  0  holds     every job that ran again holds, or none ran
  1  violated  one is violated
  2  error     one ended in an error, or the ledger or a flag is at fault
  3  unknown   one reached a limit, or was not run or not recorded";

#[derive(clap::Args)]
#[command(after_help = EXIT_CODES)]
pub struct Refresh {
    #[command(flatten)]
    ledger: StoreFlag,

    /// Say what would be withdrawn and run, and change nothing
    #[arg(long)]
    dry_run: bool,

    /// Also run the jobs that were recorded with --allow-write
    #[arg(long)]
    allow_write: bool,

    /// Also run the jobs that were recorded with --allow-exec
    #[arg(long)]
    allow_exec: bool,

    /// How many threads search [default: all cores]
    #[arg(long, value_name = "N", value_parser = workers)]
    workers: Option<u32>,

    /// Give each job this long [default: as recorded]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    timeout: Option<f64>,

    #[command(flatten)]
    form: Form,
}

#[derive(Serialize)]
struct Refreshed {
    version: u32,
    dry_run: bool,
    changed: Vec<Changed>,
    withdrawn: Vec<Withdrawn>,
    runs: Vec<Run>,
    current: u64,
}

#[derive(Serialize)]
struct Run {
    replaces: String,
    job: String,
    /// Absent if it did not run.
    verdict: Option<Verdict>,
    summary: Option<String>,
    /// Absent if it was not recorded.
    entry: Option<String>,
    notes: Vec<String>,
}

impl Refresh {
    pub fn run(self, colors: Colors) -> Exit {
        self.form.finish(colors, self.refresh(Box::leak(Box::new(self.form.failure(colors)))))
    }

    fn refresh(&self, output: &'static Output) -> Result<Exit, Failure> {
        // This comes first, so that a mistake is reported under the name that the user gave.
        let mut ledger = Store::new(&self.ledger.store).read()?;
        let (store, home) = self.enter_folder().map_err(|error| {
            Report::error(
                "unreadable-file",
                format!("cannot read {}: {}", self.ledger.store.display(), error.kind()),
                None,
            )
        })?;
        let trial = withdraw(&mut ledger, &home, ravel_guard::runs_in).map_err(|error| {
            Report::error(error.code, format!("{}: {}", self.ledger.store.display(), error.message), error.hint)
        })?;
        drop(ledger);
        let Stale { changed, withdrawn, pending, current } =
            match self.dry_run || trial.changed.is_empty() && trial.pending.is_empty() {
                true => trial,
                false => store.transact(|ledger| withdraw(ledger, &home, ravel_guard::runs_in))?,
            };

        let terminal = Terminal { color: output.colors.stdout, columns: None };
        let say = |label: &str, words: &str| {
            if !self.form.is_json() {
                console::write(&(text::detail(label, words, terminal) + "\n"));
            }
        };
        changed.iter().for_each(|it| say("changed", &format!("{}  {}", it.entry, it.change)));
        let label = if self.dry_run { "stale" } else { "withdrawn" };
        withdrawn.iter().for_each(|it| say(label, &format!("{}  {}", it.entry, it.text)));

        let share = Share::take(self.workers).map_err(|error| {
            Report::unknown(format!("the system refused a thread ({error}); try fewer --workers"), Stats::default())
        })?;
        let runner =
            Runner { share: &share, home: &home, output, ending: Ending::guard(output), timeout: self.timeout };
        let mut runs = Vec::new();
        for pending in pending {
            // A value may nest deeply, and only the pool has the stack for that.
            let run = share.pool.install(|| self.repeat(pending, &store, &runner))?;
            match (&run.entry, &run.summary) {
                (Some(id), Some(summary)) => say("recorded", &format!("{id}  {}: {summary}", run.job)),
                (None, Some(summary)) => say("ran", &format!("{}: {summary}", run.job)),
                (_, None) => say("pending", &run.job),
            }
            run.notes.iter().for_each(|note| say("", note));
            runs.push(run);
        }
        let refreshed = Refreshed { version: VERSION, dry_run: self.dry_run, changed, withdrawn, runs, current };
        let (code, reason) = (refreshed.verdict().exit_code(), "a job is not settled; `runs` says why");
        Ok(match self.form.is_json() {
            true => Exit::json_because(&refreshed, code, Some(reason)),
            false => Exit::text(refreshed.summary(), code),
        })
    }

    /// Stored paths start from the ledger's folder, so the jobs run there.
    fn enter_folder(&self) -> std::io::Result<(Store, Home)> {
        let file = self.ledger.store.canonicalize()?;
        std::env::set_current_dir(Home::of(&file)?.folder())?;
        Ok((Store::new(&file), Home::of(&file)?))
    }

    fn repeat(&self, Pending { replaces, job }: Pending, store: &Store, runner: &Runner) -> Result<Run, Failure> {
        let notes = self.withheld(&job).map(|flag| format!("it runs only if this command is given {flag}")).collect();
        let mut run = Run { replaces, job: job.title(), verdict: None, summary: None, entry: None, notes };
        if self.dry_run || !run.notes.is_empty() {
            return Ok(run);
        }
        let recorder = Recorder::repeating(store, runner.home, job.clone());
        let (answer, note) = runner.run(&job, &recorder.witness);
        run.notes.extend(note);
        match recorder.enter(&answer)? {
            Entered::Added { id, .. } | Entered::Known(id) => run.entry = Some(id),
            Entered::Refused(why) => run.notes.push(format!("not recorded: {why}")),
        }
        Ok(Run { verdict: Some(answer.verdict), summary: Some(answer.summary), ..run })
    }

    /// A ledger may come from anywhere, so it cannot grant a spec anything.
    fn withheld(&self, job: &Job) -> impl Iterator<Item = &'static str> {
        let write = (job.allow_write && !self.allow_write).then_some("--allow-write");
        write.into_iter().chain((job.allow_exec && !self.allow_exec).then_some("--allow-exec"))
    }
}

impl Refreshed {
    fn verdict(&self) -> Verdict {
        let counts = |run: &Run| run.verdict.filter(|_| run.entry.is_some()).unwrap_or(Verdict::Unknown);
        let is_there = |verdict: &Verdict| !self.dry_run && self.runs.iter().any(|run| counts(run) == *verdict);
        [Verdict::Violated, Verdict::Error, Verdict::Unknown].into_iter().find(is_there).unwrap_or(Verdict::Holds)
    }

    fn summary(&self) -> String {
        let ran = self.runs.iter().filter(|run| run.verdict.is_some()).count();
        let (waiting, current) = (self.runs.len() - ran, counted(self.current, "verdict"));
        match (self.dry_run, waiting) {
            _ if self.runs.is_empty() => format!("nothing to run; {current} up to date\n"),
            (true, _) => format!("would run {}; {current} up to date\n", counted(waiting as u64, "job")),
            (_, 0) => format!("ran {}; {current} needed no run\n", counted(ran as u64, "job")),
            _ => format!("ran {}, and left {waiting} pending; {current} needed no run\n", counted(ran as u64, "job")),
        }
    }
}
