//! `ravel ledger run`.
//!
//! There is no checkpoint but the ledger. Every run walks the flow from its start, and works out each *turn*: who is
//! asked what, and shown which entries. A turn whose answer stands in the ledger is not taken again, and an answer to a
//! turn that the walk no longer has is withdrawn. That one rule resumes after a crash, a retraction or an edit.

mod answer;
mod casting;
mod docket;
mod effects;
mod outcome;
mod prompt;
mod record;
mod recorded;
mod seeding;
mod sensors;
mod turn;
mod walk;

use std::fs::{File, TryLockError};
use std::path::{Path, PathBuf};

use clap::Args;
pub use outcome::Outcome;
use ravel_ledger::Conclusion;
use ravel_ledger_store::Store;
use ravel_llm::ModelFlags;
use ravel_report::command_line::{Exit, Form};
use ravel_report::text::escape_lines;
use ravel_report::{VERSION, Verdict};
pub use record::{Record, is_marker};
use walk::Walk;

use crate::failure::{self, Fallible};
use crate::flow::Selector;
use crate::folder;
use crate::organs::Organs;
use crate::report::Reports;
use crate::scenario::Scenario;

/// How often a walk starts again because an entry was withdrawn while an actor was reading it.
const WALKS: usize = 10;

const AFTER_HELP: &str = "\
--model takes the place of every organ in the flow. `--model mock` needs no key.

Exit codes:
  0  the conclusion is maintained, or no stage judges, or only the mock does
  1  it is changed
  2  the command line, the scenario or a model's setup is at fault
  3  it is indeterminate or has no evidence, or the run is unfinished";

#[derive(Args)]
#[command(after_help = AFTER_HELP)]
pub struct Run {
    /// The scenario's folder
    #[arg(long, alias = "scenario", value_name = "DIR")]
    scenario_dir: PathBuf,

    /// The flow [default: DIR/flow.toml]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,

    /// The ledger, which is resumed if it exists [default: DIR/ledger.jsonl]
    #[arg(long, visible_aliases = ["store", "ledger"], value_name = "FILE")]
    persist: Option<PathBuf>,

    /// Start no actor once the flow has this many entries [default: the flow's budget]
    #[arg(long, value_name = "N")]
    budget: Option<usize>,

    /// Also write the result there, as JSON
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,

    #[command(flatten)]
    pub(crate) form: Form,

    #[command(flatten)]
    model: ModelFlags,
}

impl Run {
    pub(crate) fn run(&self) -> Fallible<Exit> {
        let scenario = Scenario::read(&self.scenario_dir, self.config.as_deref())?;
        let path = match &self.persist {
            Some(path) => path.clone(),
            None => scenario.folder.path("ledger.jsonl").map(|_| self.scenario_dir.join("ledger.jsonl"))?,
        };
        let reports = Reports::plan(&scenario, &path)?;
        let organs = Organs::open(&scenario, &self.model)?;
        let _only_run = claim(&path)?;
        self.out.iter().try_for_each(|out| reports.vet_result(out, &path))?;
        let mut record = Record::open(Store::new(&path), &scenario.flow)?;
        vet_stages(&scenario, &record)?;
        let mut outcome = self.walk(&scenario, &organs, &mut record)?;
        outcome.store = path.display().to_string();
        outcome.reports = reports.write(&record, &outcome)?;
        let (code, reason) = ending(&outcome, organs.is_rehearsal(&scenario.flow));
        let object = Exit::json_because(&outcome, code, reason);
        if let Some(out) = &self.out {
            folder::write(out, &object.stdout)?;
        }
        Ok(if self.form.is_json() { object } else { Exit::text(escape_lines(&outcome.text()), code) })
    }

    fn walk(&self, scenario: &Scenario, organs: &Organs, record: &mut Record) -> Fallible<Outcome> {
        let flow = &scenario.flow;
        for _ in 0..WALKS {
            record.start()?;
            let mut walk = Walk::new(scenario, organs, record, self.budget.or(flow.header.budget));
            if walk.run()?.is_break() {
                continue;
            }
            let (stages, notes, complete) = (walk.results, walk.notes, walk.is_complete);
            let judging = flow.judging_stage();
            return Ok(Outcome {
                version: VERSION,
                store: String::new(),
                complete,
                conclusion: judging.map(|stage| record.ledger.aggregate(stage).conclusion),
                judging_stage: judging.map(String::from),
                stages,
                notes,
                reports: Vec::new(),
            });
        }
        let message = format!("entries were withdrawn while actors were reading them, {WALKS} times");
        Err(failure::unknown("ledger-in-use", message, "run it again when the ledger is quiet"))
    }
}

/// The exit code, which for a finished run is that of `aggregate`, and the reason if there is no answer.
fn ending(outcome: &Outcome, is_rehearsal: bool) -> (u8, Option<&'static str>) {
    match outcome.conclusion {
        Some(changed @ Conclusion::Changed) => (changed.exit_code(), None),
        _ if !outcome.complete => (Verdict::Unknown.exit_code(), Some("a limit kept an actor from its turn")),
        Some(conclusion) if !is_rehearsal => {
            (conclusion.exit_code(), Some("the judges have not settled the conclusion"))
        }
        _ => (0, None),
    }
}

/// Two runs on one ledger would take each turn twice. The system releases the lock however the process ends.
fn claim(store: &Path) -> Fallible<File> {
    let path = std::fs::canonicalize(store).unwrap_or_else(|_| store.into()).with_added_extension("running");
    let made = path.parent().map_or(Ok(()), std::fs::create_dir_all);
    let file = made.and_then(|()| File::options().create(true).append(true).open(&path));
    let file = file.map_err(|error| folder::unwritable(&path, &error))?;
    match file.try_lock() {
        Ok(()) => Ok(file),
        Err(TryLockError::Error(error)) => Err(folder::unwritable(&path, &error)),
        Err(TryLockError::WouldBlock) => {
            let message = format!("another run is writing to {}", store.display());
            Err(failure::error("ledger-in-use", message, "wait for it to end, or give another --persist"))
        }
    }
}

/// A selector may name a stage of another flow, if the ledger has it.
fn vet_stages(scenario: &Scenario, record: &Record) -> Fallible<()> {
    for selector in scenario.flow.stages.values().flat_map(|stage| stage.inputs.iter().chain(&stage.shared_inputs)) {
        if let Selector::Stage(id) = selector.get_ref()
            && !scenario.flow.has_stage(id)
            && !record.entries().any(|entry| entry.stage.as_ref() == Some(id))
        {
            let message = format!("`{id}` is no stage of this flow, nor of the ledger");
            return Err(scenario.source.mistake(selector.span(), message, "check its spelling"));
        }
    }
    Ok(())
}
