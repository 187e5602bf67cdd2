//! One walk through the flow.

use std::collections::HashSet;
use std::ops::ControlFlow::{self, Break, Continue};

use ravel_ledger::{Kind, NewEntry, Node};
use ravel_machine::console;
use toml::Spanned;

use super::casting::Casting;
use super::docket::Docket;
use super::outcome::StepResult;
use super::record::{Entry, MARKER, Record, by_runner, is_marker};
use super::recorded::{Answers, is_own};
use super::seeding::{self, Seeds};
use super::turn::Turn;
use super::{answer, effects, sensors};
use crate::failure::{self, Fallible};
use crate::flow::{Selector, Step};
use crate::organs::Organs;
use crate::scenario::{Part, Scenario, field};

pub struct Walk<'a, 'r> {
    scenario: &'a Scenario,
    organs: &'a Organs,
    record: &'r mut Record,
    budget: Option<usize>,
    /// The entries of the steps so far. What later steps wrote in an earlier run is hidden until then.
    passed: HashSet<String>,
    /// How many of them count against the budget.
    spent: usize,
    docket: Docket,
    pub results: Vec<StepResult>,
    pub notes: Vec<String>,
    pub is_complete: bool,
}

/// `Break` if an entry was withdrawn while an actor was reading it.
type Progress = Fallible<ControlFlow<()>>;

impl<'a, 'r> Walk<'a, 'r> {
    pub fn new(scenario: &'a Scenario, organs: &'a Organs, record: &'r mut Record, budget: Option<usize>) -> Self {
        let (passed, results, notes) = (HashSet::new(), Vec::new(), scenario.notes.clone());
        Self {
            scenario,
            organs,
            record,
            budget,
            passed,
            spent: 0,
            docket: Docket::default(),
            results,
            notes,
            is_complete: true,
        }
    }

    pub fn run(&mut self) -> Progress {
        let flow = &self.scenario.flow;
        // What another flow has withdrawn is not this walk's to reconsider.
        let is_foreign = |cause: &&str| self.record.get(cause).is_none_or(|entry| !is_own(flow, entry));
        let foreign: Vec<_> = self.record.effects().map(|it| it.1).filter(is_foreign).map(String::from).collect();
        foreign.iter().for_each(|cause| self.record.reach(cause));
        let seeds = seeding::plant(self.scenario, self.record, &mut self.notes)?;
        let (mut cycle, mut dry_cycles) = (0, 0);
        while cycle < flow.cycles() {
            cycle += 1;
            let start = self.results.len();
            if self.steps(flow.plan(cycle).0, &seeds)?.is_break() {
                return Ok(Break(()));
            }
            let results = &self.results[start..];
            let is_silent = self.is_complete && results.iter().all(|result| result.entries.is_empty());
            let said = results.iter().filter_map(|result| result.dry).reduce(|one, other| one && other);
            dry_cycles = if said.unwrap_or(is_silent) { dry_cycles + 1 } else { 0 };
            if dry_cycles > 0 && dry_cycles == flow.long_run.stop_when_dry && cycle < flow.cycles() {
                self.notes.push(format!("the cycles ran dry after {cycle} of {}", flow.cycles()));
                break;
            }
        }
        if self.steps(flow.plan(flow.cycles()).1, &seeds)?.is_break() {
            return Ok(Break(()));
        }
        self.record.reload()?;
        self.record.rewind()?;
        let left = self.record.entries().filter(|entry| is_own(flow, entry) && !self.passed.contains(&entry.id));
        self.withdraw(left.cloned().collect(), "the flow no longer has its step")?;
        let open = match self.is_complete {
            true => self.docket.open(self.record),
            false => vec![format!("a limit ended the run of the flow {} early", flow.profile())],
        };
        self.notes.extend(open.iter().filter(|_| self.is_complete).cloned());
        self.record.finish(open)?;
        Ok(Continue(()))
    }

    fn steps(&mut self, steps: Vec<Step<'a>>, seeds: &Seeds) -> Progress {
        let most = self.scenario.flow.long_run.max_work_items.map_or(usize::MAX, |most| most.0);
        for step in steps {
            if self.results.len() == most {
                self.leave_out(format!("`max_work_items` ended the flow after {most} steps"));
            } else if self.step(step, seeds)?.is_break() {
                return Ok(Break(()));
            }
        }
        Ok(Continue(()))
    }

    fn step(&mut self, step: Step<'a>, seeds: &Seeds) -> Progress {
        let turns = self.cast(step, seeds);
        self.settle(step, &turns)?;
        let answers = Answers::of(step, self.record);
        let mut result = StepResult { stage: step.id.into(), cycle: step.cycle, ..StepResult::default() };
        let (mut due, mut answered, mut count) = (Vec::new(), Vec::new(), 0);
        for mut turn in turns {
            let (standing, others): (Vec<_>, Vec<_>) = answers.to(&turn).partition(|it| self.record.stands(it));
            count += standing.iter().filter(|entry| !is_marker(entry)).count();
            turn.struck =
                others.into_iter().filter(|it| self.record.is_struck(it) && !is_marker(it)).cloned().collect();
            if standing.is_empty() { &mut due } else { &mut answered }.push(turn);
        }
        result.reused = answered.len();
        for batch in due.chunks(self.scenario.flow.actor_scaling.max_parallel_actors.map_or(1, |most| most.0)) {
            let budgets = [("the flow", self.budget, self.spent + count), (step.id, step.stage.budget, count)];
            if let Some((whose, Some(budget), _)) = budgets.into_iter().find(|it| it.1.is_some_and(|most| it.2 >= most))
            {
                self.leave_out(format!("the budget of {whose}, {budget} entries, is spent"));
                result.skipped = due.len() - result.asked;
                break;
            }
            self.record.prepare()?;
            let Some(written) = self.take(batch)? else { return Ok(Break(())) };
            (count, result.asked) = (count + written, result.asked + batch.len());
        }
        if result.asked > 0 {
            self.record.reload()?;
        }
        let answers = Answers::of(step, self.record);
        let concludes = self.scenario.flow.judging_stage() == Some(step.id);
        if concludes || step.stage.retract_overturned {
            let standing = |turn| (turn, answers.to(turn).filter(|it| self.record.stands(it)).collect());
            self.docket.hear(answered.iter().chain(&due).map(standing), concludes);
        }
        let mut written: Vec<_> = answers.all.into_iter().filter(|it| self.record.stands(it)).collect();
        self.passed.extend(written.iter().map(|entry| entry.id.clone()));
        written.retain(|entry| !is_marker(entry));
        self.spent += written.len();
        let doubted = written.iter().filter(|entry| field(entry, "evidence_strength") == Some("needs_review"));
        self.notes.extend(doubted.map(|entry| format!("{} needs review: its quote was not found", entry.id)));
        effects::apply(step.stage, &written, self.record, &mut self.notes)?;
        result.dry = written.iter().filter_map(|entry| dryness(entry)).reduce(|one, other| one && other);
        result.entries = written.iter().map(|entry| entry.id.clone()).collect();
        self.results.push(result);
        Ok(Continue(()))
    }

    fn cast(&mut self, step: Step<'a>, seeds: &Seeds) -> Vec<Turn<'a>> {
        let (stage, mut visible) = (step.stage, self.visible());
        let select = |selectors: &[Spanned<Selector>]| -> Vec<Entry> {
            visible.iter().filter(|entry| selectors.iter().any(|it| it.get_ref().matches(entry))).cloned().collect()
        };
        let (mut inputs, shared) = (select(&stage.inputs), select(&stage.shared_inputs));
        if stage.inputs.is_empty() {
            visible.retain(|it| matches!(Part::of(it), Some(Part::Task | Part::Input)) || self.passed.contains(&it.id));
            inputs = visible;
        }
        if inputs.is_empty() {
            self.note(format!("stage {} had no input", step.id));
            return Vec::new();
        }
        for role in &stage.actors.roles {
            if !self.scenario.agents.iter().any(|agent| agent.id == *role) {
                self.note(format!("the role `{role}` is no agent's id, so it is only a label"));
            }
        }
        let (answers, voice) = (Answers::of(step, self.record), self.organs.of(stage));
        let is_known = |turn: &Turn| answers.to(turn).any(|it| self.record.stands(it) || self.record.is_struck(it));
        Casting { scenario: self.scenario, seeds, voice, step }.turns(&inputs, &shared, is_known)
    }

    /// What a selector may find: no lens, nothing from a later step, and nothing that was added on top of that.
    fn visible(&self) -> Vec<Entry> {
        let (mut later, mut visible) = (HashSet::new(), Vec::new());
        for entry in self.record.entries().filter(|entry| self.record.stands(entry)) {
            let is_later = match is_own(&self.scenario.flow, entry) {
                true => !self.passed.contains(&entry.id),
                false => entry.citations.iter().any(|id| later.contains(id)),
            };
            if is_later {
                later.insert(&entry.id);
            } else if field(entry, "kind") != Some(Part::Lens.name()) && !is_marker(entry) {
                visible.push(entry.clone());
            }
        }
        visible
    }

    /// Withdraws the answers to turns that the step no longer has, and restores those to turns that it has again.
    fn settle(&mut self, step: Step, turns: &[Turn]) -> Fallible<()> {
        let answers = Answers::of(step, self.record);
        let (mut wanted, mut shelved) = (HashSet::new(), Vec::new());
        for turn in turns {
            let own: Vec<_> = answers.to(turn).collect();
            wanted.extend(own.iter().map(|entry| entry.id.clone()));
            if !own.iter().any(|entry| self.record.stands(entry)) {
                shelved.extend(own.iter().filter_map(|entry| Some(self.record.shelving(entry)?.id.clone())));
            }
        }
        let stale = answers.all.iter().filter(|entry| !wanted.contains(&entry.id));
        self.withdraw(stale.cloned().collect(), "its actor's inputs or instructions have changed")?;
        if shelved.is_empty() {
            return Ok(());
        }
        let stamp = by_runner("its actor's inputs and instructions are as they were");
        self.record.change(|ledger| shelved.iter().rev().try_for_each(|id| ledger.undo(Some(id), &stamp).map(drop)))
    }

    fn withdraw(&mut self, mut entries: Vec<Entry>, reason: &str) -> Fallible<()> {
        entries.retain(|entry| self.record.stands(entry));
        if entries.is_empty() {
            return Ok(());
        }
        let stamp = by_runner(reason);
        self.record.change(|ledger| entries.iter().try_for_each(|entry| ledger.retract(&entry.id, &stamp).map(drop)))
    }

    /// Takes the turns at once, and records them in order. It gives the number of entries, or `None` as for `Break`.
    fn take(&self, batch: &[Turn]) -> Fallible<Option<usize>> {
        let (scenario, ledger) = (self.scenario, &self.record.ledger);
        let act = move |turn: &Turn| match (&turn.actor, &turn.step.stage.command, turn.step.stage.checks()) {
            (Some(actor), ..) => answer::ask(turn, actor, scenario.flow.cycles() > 1),
            (_, Some(tool), _) => sensors::command(turn, tool, &scenario.folder),
            (.., checks) => Ok(checks.map(|checks| sensors::checks(turn, checks, ledger)).unwrap_or_default()),
        };
        let lost = || failure::unknown("stage-failed", "an actor's thread failed", "lower `max_parallel_actors`");
        // One actor's failure does not lose what the others have answered.
        let counts: Vec<Fallible<_>> = std::thread::scope(|scope| {
            let start = |turn| std::thread::Builder::new().spawn_scoped(scope, move || act(turn));
            let threads: Vec<_> = batch.iter().map(start).collect();
            let answers = threads.into_iter().map(|thread| thread.map_err(|_| lost())?.join().map_err(|_| lost())?);
            batch.iter().zip(answers).map(|(turn, answer)| self.write(turn, answer?)).collect()
        });
        counts.into_iter().sum()
    }

    /// An answer is in the ledger whole or not at all.
    fn write(&self, turn: &Turn, mut entries: Vec<NewEntry>) -> Fallible<Option<usize>> {
        entries.retain(|entry| turn.struck.iter().all(|struck| struck.text != entry.text));
        let (count, key) = (entries.len(), turn.key());
        if entries.is_empty() {
            entries.push(NewEntry::new(Kind::Audit, turn.author(), "Nothing to add.").with("kind", MARKER));
        }
        let mut entries: Vec<_> = entries.into_iter().map(|entry| turn.sign(entry, &key)).collect();
        let written = self.record.write(|ledger| {
            if !turn.shown().iter().all(|entry| ledger.get(&entry.id).is_some_and(|entry| entry.is_active())) {
                return Ok(None);
            }
            if turn.step.stage.supersede_marked {
                effects::outlive(&mut entries, ledger)?;
            }
            entries.into_iter().map(|entry| ledger.add(entry)).collect::<Result<Vec<_>, _>>().map(Some)
        })?;
        Ok(written.map(|ids| {
            console::print(&format!("{}: {}", turn.place(), ids.join(" ")));
            count
        }))
    }

    fn note(&mut self, note: String) {
        if !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }

    fn leave_out(&mut self, why: String) {
        self.is_complete = false;
        self.note(why);
    }
}

/// Whether the entry says that further cycles would find nothing, by `meta.dry` or by tracefield's marker.
fn dryness(entry: &Node) -> Option<bool> {
    entry.meta.get("dry").and_then(|dry| dry.as_bool()).or_else(|| {
        let words = entry.text.split_once("探索状況")?.1.strip_prefix([':', '：'])?.trim_start();
        [("枯渇", true), ("継続", false)].into_iter().find(|it| words.starts_with(it.0)).map(|it| it.1)
    })
}
