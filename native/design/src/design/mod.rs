//! `ravel protocol design`.

mod dialogue;
mod draft;
mod plan;

use std::path::Path;

use clap::Args;
use ravel_api::ReadError;
use ravel_report::Verdict;
use ravel_report::command_line::{Colors, Exit, json_line};
use ravel_workspace::{Workspace, write_file};

use self::draft::Draft;
use self::plan::Brief;
use crate::attempts::Loop;
use crate::outcome::{Outcome, shown, vacant_folder};
use crate::sealed::Engine;
use crate::session::Session;
use crate::{Fallible, LoopFlags, error};

const TASK_BYTES: usize = 64 << 10;

#[derive(Args)]
#[command(after_help = crate::EXIT_CODES)]
pub struct Design {
    /// What the agents are to do, in plain language
    #[arg(required_unless_present = "file", conflicts_with = "file")]
    requirement: Option<String>,

    /// Read the requirement from a file
    #[arg(long, value_name = "FILE")]
    file: Option<String>,

    /// The workspace to make: a new or empty folder [default: protocol]
    #[arg(long, value_name = "DIR")]
    out: Option<String>,

    /// Ask nothing: accept the plan, and record what was assumed
    #[arg(long, short)]
    yes: bool,

    #[command(flatten)]
    flags: LoopFlags,
}

impl Design {
    pub fn run(self, colors: Colors) -> Exit {
        let outcome = self.design().unwrap_or_else(|report| Outcome::of(|_| Err(report)));
        outcome.exit("the protocol is verified, and its review found nothing missing", self.flags.form, colors)
    }

    fn design(&self) -> Fallible<Outcome> {
        let task = match &self.file {
            Some(path) => read_task(path)?,
            None => task("the requirement", self.requirement.clone().unwrap_or_default())?,
        };
        let folder = vacant_folder(self.out.as_deref(), "protocol")?;
        Ok(Designer::new(&self.flags, self.yes)?.design(&task, &folder))
    }
}

pub fn read_task(path: &str) -> Fallible<String> {
    match ravel_machine::read(path) {
        Ok(bytes) => task(path, ravel_api::repair::clean(&bytes)),
        Err(ReadError::NotFound) => Err(error("file-not-found", format!("there is no file {path}"), "check the path")),
        Err(ReadError::Other(reason)) => {
            Err(error("unreadable-file", format!("cannot read {path}: {reason}"), "check that you may read it"))
        }
    }
}

fn task(name: &str, text: String) -> Fallible<String> {
    if text.trim().is_empty() {
        Err(error("usage", format!("{name} is empty"), "say who the agents are, what they share and what they do"))
    } else if text.len() > TASK_BYTES {
        Err(error("task-too-large", format!("{name} has over {} KiB", TASK_BYTES >> 10), "shorten it"))
    } else {
        Ok(text)
    }
}

pub struct Designer {
    pub session: Session,
    engine: Engine,
    attempts: usize,
    yes: bool,
}

impl Designer {
    pub fn new(flags: &LoopFlags, yes: bool) -> Fallible<Designer> {
        Ok(Designer {
            session: Session::open(&flags.model)?,
            engine: Engine::start(flags.verify.options())?,
            attempts: flags.attempts.into(),
            yes,
        })
    }

    /// Nothing is written until the plan is approved.
    pub fn design(&self, task: &str, folder: &Path) -> Outcome {
        let mut outcome = Outcome::of(|outcome| self.steps(task, folder, outcome));
        outcome.charge(&self.session);
        if outcome.folder.is_some()
            && let Err(report) = write_file(&folder.join("design.json"), json_line(&outcome).as_bytes())
        {
            outcome.verdict = Verdict::Error;
            outcome.diagnostics.extend(report.diagnostics);
        }
        outcome
    }

    fn steps(&self, task: &str, folder: &Path, outcome: &mut Outcome) -> Fallible<(Verdict, Option<String>)> {
        let Designer { session, engine, yes, .. } = self;
        let mut brief = Brief { request: task.into(), answers: Vec::new(), assumptions: Vec::new() };
        brief.clarify(session, *yes)?;
        let Some(plan) = brief.plan(session, *yes)? else {
            return Ok((Verdict::Unknown, Some("the plan was turned down, and nothing was written".into())));
        };
        brief.assumptions.extend(yes.then(|| "The plan stands without the user's approval (--yes).".into()));

        // It may have filled while the plan was being read.
        vacant_folder(Some(&shown(folder)), "")?;
        let agents: Vec<_> = plan.topology.agents.iter().map(|agent| agent.id.clone()).collect();
        let workspace = &Workspace::create(&shown(folder), Some(task), &agents)?;
        outcome.folder = Some(shown(folder));
        let mut draft =
            Draft { session, engine, workspace, yes: *yes, brief, plan, processes: Vec::new(), passed: None };
        draft.save()?;
        let task = task.trim().lines().next().unwrap_or_default().trim_start_matches(['#', ' ']).into();
        let attempts = Loop { session, most: self.attempts, folder: workspace.spec.clone(), task, first: None };
        let ending = attempts.run(&mut draft, &mut outcome.attempts);
        outcome.assumptions = draft.brief.assumptions;
        if let Some((protocol, notes)) = draft.passed {
            outcome.notes = notes;
            workspace.extract_states(&protocol)?;
            workspace.write_prompts(&protocol, false)?;
        }
        ending
    }
}
