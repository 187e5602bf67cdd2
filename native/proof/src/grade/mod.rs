//! `ravel proof grade`, and the grading that `bench` shares with it.

pub mod folder;
mod manifest;
mod originals;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::{Args, ValueEnum, ValueHint};
use ravel_base::Host;
use ravel_machine::{ProcessHost, Share, console};
use ravel_proofs::grade::{self, Job, Limits, Mode, Search, Submission, Unloadable};
use ravel_report::command_line::{Colors, Exit, Form, seconds};

pub use manifest::{MANIFEST, Manifest};
pub use originals::{Original, Shelf};

use crate::command::check_in_time;
use crate::solver::Program;
use crate::{Options, Report, Request};

/// What TLAPS-Bench allows for the proofs of one submission.
const PROOF_SECONDS: f64 = 600.0;

/// How the reason for a step starts when the solver is at fault, and not the proof.
const SOLVER_FAULTS: [&str; 2] = ["the solver failed", "the solver cannot start"];

const EXIT_CODES: &str = "\
Exit codes:
  0  pass     the submission proves the goal
  1  fail     it does not, or the goal is false
  2  error    the command line is at fault
  3  unknown  it could not be graded, also for a missing file, as in TLAPS-Bench";

#[derive(Args)]
#[command(after_help = EXIT_CODES)]
pub struct Grade {
    /// The original task, a .tla module
    #[arg(value_hint = ValueHint::FilePath)]
    task: PathBuf,

    /// The edited module, or a folder that holds it under the task's name
    #[arg(value_hint = ValueHint::AnyPath)]
    submission: PathBuf,

    #[command(flatten)]
    flags: Flags,
}

#[derive(Args)]
pub struct Flags {
    /// The rules that apply [default: from each task's folder and text]
    #[arg(long, value_name = "MODE")]
    mode: Option<ModeName>,

    #[command(flatten)]
    options: Options,

    /// Look for a counterexample to the goal with this configuration [default: each one beside the task]
    #[arg(long, value_name = "FILE", help_heading = "False goals")]
    config: Option<PathBuf>,

    /// The module that the configuration is for
    #[arg(long = "module", alias = "model", value_name = "FILE", help_heading = "False goals")]
    model: Option<PathBuf>,

    /// How long to look, for each task
    #[arg(long, value_name = "SECONDS", value_parser = seconds, default_value = "10", help_heading = "False goals")]
    search_timeout: f64,

    /// Do not look
    #[arg(long, conflicts_with_all = ["config", "model", "search_timeout"], help_heading = "False goals")]
    no_search: bool,

    #[command(flatten)]
    pub form: Form,
}

#[derive(Clone, Copy, ValueEnum)]
enum ModeName {
    /// Both regions may be edited, and all that is cited must be proved
    FromScratch,
    /// Only the proof region may be edited, and the task's OMITTED lemmas may be cited
    Completion,
}

pub struct Grader<'a> {
    flags: &'a Flags,
    pub host: Arc<ProcessHost>,
    memory: Option<u64>,
}

impl Grade {
    pub fn run(self, colors: Colors) -> Exit {
        let graded = self.flags.with_grader(|grader| {
            let original = grader.shelf()?.load(&self.task)?;
            let mut grade = grader.grade(&original, &folder::handed_in(&self.submission, &original)?);
            if original.is(&self.submission) {
                grade.notes.push("the submission is the task itself, so a change to the task goes unseen".into());
            }
            if !grade.settles_the_goal() {
                grade.add(grader.search(&original));
            }
            Ok(grade)
        });
        let grade = graded.unwrap_or_else(|why| grade::Grade::could_not_run(&file_name(&self.task), why));
        let text = |terminal| grade::text(&grade, terminal);
        self.flags.form.output(colors).answer(&grade, grade.verdict.exit_code(), console::stdout_columns(), text)
    }
}

impl Flags {
    /// Works on a thread with a large stack. Ctrl-C cancels the grader's host.
    pub fn with_grader<T: Send>(
        &self,
        work: impl FnOnce(Grader) -> Result<T, Unloadable> + Send,
    ) -> Result<T, Unloadable> {
        let share = Share::take(self.options.workers).map_err(|error| format!("cannot start threads: {error}"))?;
        let host = Arc::new(ProcessHost::new(share.stack_bytes, |_| {}));
        host.cancel_on_signals();
        let grader = Grader { flags: self, host, memory: share.memory };
        share.pool.install(|| work(grader))
    }
}

impl Grader<'_> {
    pub fn shelf(&self) -> Result<Shelf, String> {
        let mode = self.flags.mode.map(|mode| match mode {
            ModeName::FromScratch => Mode::FromScratch,
            ModeName::Completion => Mode::Completion,
        });
        Shelf::new(self.host.clone(), mode, self.flags.config.as_deref(), self.flags.model.as_deref())
    }

    /// Why no proof can be checked, with how to change that.
    pub fn lacks_prover(&self) -> Option<String> {
        match &self.flags.options.tlapm {
            Some(program) => ravel_launch::find(program).is_none().then(|| format!("cannot find {program}")),
            None => Program::find(self.flags.options.solver.as_deref()).err(),
        }
    }

    pub fn grade(&self, original: &Original, submission: &Submission) -> grade::Grade {
        grade::grade(&original.task, submission, |job| self.prove(job))
    }

    fn prove(&self, Job { host, spec, lines }: Job) -> (Report, Option<String>) {
        let request = Request { spec: spec.into(), lines: Some(lines), ..Request::default() };
        // Whoever wrote the submission may have been able to write the cache too.
        let mut options = Options { no_cache: true, ..self.flags.options.clone() };
        let seconds = *options.timeout.get_or_insert(PROOF_SECONDS);
        let report = check_in_time(host, request, options);
        let mut reasons = report.leaves.iter().filter_map(|leaf| leaf.reason.as_ref());
        let crash = reasons.find(|reason| SOLVER_FAULTS.iter().any(|fault| reason.starts_with(fault))).cloned();
        let interrupted = self.host.cancelled().then(|| "grading was interrupted".into());
        // To run out of time is the submission's fault.
        let obstacle = report.obstacle.clone().filter(|_| report.stats.seconds < seconds);
        (report, interrupted.or_else(|| self.lacks_prover()).or(crash).or(obstacle))
    }

    pub fn search(&self, original: &Original) -> Search {
        if self.flags.no_search {
            return Search::default();
        }
        let limits = Limits { seconds: self.flags.search_timeout, memory: self.memory };
        grade::search(&original.task, &original.models, limits)
    }
}

pub fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned()
}
