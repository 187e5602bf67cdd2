//! Breadth-first search in batches. The outcome is that of one worker, however many there are.
//!
//! A state's *rank* is its place in the order of one worker. A batch is a run of states from one level, cut into tasks,
//! and goes through three parallel phases: expand the states, insert the candidates in order, check the new ones.

#[cfg(feature = "disk")]
pub mod heavy;
mod initial;
#[cfg(test)]
mod tests;

use alloc::sync::Arc;
use alloc::vec::Vec;
use core::ops::ControlFlow::{self, Break, Continue};

use ravel_base::{Budget, Meter, Step, Stop};

use crate::expand::{Candidate, Ending, Hand, Harvest};
use crate::frontier::Frontier;
use crate::lineage::Lineage;
use crate::model::append;
use crate::outcome::stopped;
use crate::path::NO_PARENT;
use crate::prune::{Pruned, Pruner};
use crate::record::{self, Record};
use crate::seen::{self, Seen};
use crate::temporal::Question;
use crate::{Counts, Cycle, Fingerprint, Model, Outcome, Path, Settings, team};

/// The most distinct states that one process can number.
pub const MOST_STATES: u64 = seen::FRESH as u64;

/// The most states in a task, and the most tasks for each worker in a batch.
const TASK: usize = 128;
const TASKS: usize = 64;
/// A batch should last about this long: enough to hide its barriers, and short enough to pause on time.
const BATCH_SECONDS: f64 = 0.02;

pub struct Search<M: Model> {
    settings: Settings,
    meter: Arc<Meter>,
    hands: Vec<Hand<M>>,
    /// Enumerates the initial states, or their seeds. It is taken when that starts.
    founder: Option<M::Worker>,
    /// The same worker afterwards: initial states refer to its memory.
    retired: Option<M::Worker>,
    seen: Seen,
    frontier: Frontier<M::Word>,
    links: Lineage,
    record: Option<Record>,
    counts: Counts,
    /// If the model prunes, what the finished levels have left out.
    pruned: Option<Pruned>,
    /// For each action, how many distinct states it reached first.
    discoveries: Vec<u64>,
    /// The level that is being expanded, counted from 1, and the rank at which the next one starts.
    level: u64,
    level_end: u64,
    batch: usize,
    /// Present if the search may use a disk, and perhaps other processes.
    #[cfg(feature = "disk")]
    heavy: Option<heavy::Heavy<M>>,
}

/// Takes states as words, end to end.
type Show<'a, W> = dyn FnMut(&[W]) -> Result<(), Stop> + 'a;

type Flow<M> = ControlFlow<Outcome<<M as Model>::Fault>>;

fn flow<T>(result: T, stop: bool) -> ControlFlow<T, T> {
    if stop { Break(result) } else { Continue(result) }
}

impl<M: Model<Word: 'static>> Search<M> {
    /// The questions are asked only of a model that has atoms.
    pub fn new(model: &M, settings: Settings, questions: Vec<Question>, meter: &Arc<Meter>) -> Result<Self, Stop> {
        Ok(Self {
            settings,
            meter: meter.clone(),
            hands: (0..if settings.in_order { 1 } else { settings.workers.max(1) }).map(|_| Hand::new(model)).collect(),
            founder: Some(model.worker()),
            retired: None,
            seen: Seen::new(meter)?,
            frontier: Frontier::new(model.width(), meter),
            links: Lineage::new(meter)?,
            record: model.atoms().map(|atoms| Record::new(atoms, questions, meter)),
            counts: Counts::default(),
            pruned: model.prunes().then(Pruned::default),
            discoveries: Vec::new(),
            level: 0,
            level_end: 0,
            batch: TASK,
            #[cfg(feature = "disk")]
            heavy: None,
        })
    }

    pub fn counts(&self) -> Counts {
        self.counts
    }

    pub fn pruned(&self) -> Option<Pruned> {
        self.pruned
    }

    fn pruners(&mut self) -> impl Iterator<Item = &mut Pruner> {
        self.hands.iter_mut().flat_map(|hand| &mut hand.pruner)
    }

    /// The chance that two of the states found so far share a fingerprint.
    pub fn collision_probability(&self) -> f64 {
        let states = (self.counts.distinct + self.counts.cut) as f64;
        states * states / (2u128 << seen::BITS) as f64
    }

    pub fn workers(&self) -> impl Iterator<Item = &M::Worker> {
        self.hands.iter().map(|hand| &hand.worker).chain(&self.retired)
    }

    pub fn discoveries(&self) -> &[u64] {
        &self.discoveries
    }

    pub fn run(&mut self, model: &M, budget: Budget) -> Step<Outcome<M::Fault>> {
        self.run_showing(model, budget, &mut |_| Ok(()))
    }

    /// Also shows each batch of states once it is explored, so that a complete search shows every state once.
    pub fn run_showing(&mut self, model: &M, budget: Budget, show: &mut Show<M::Word>) -> Step<Outcome<M::Fault>> {
        match self.advance(model, budget, show) {
            Break(Outcome::Stopped(Stop::States)) => {
                Step::Done(self.look_for_cycle(model).break_value().unwrap_or(Outcome::Stopped(Stop::States)))
            }
            Break(outcome) => Step::Done(outcome),
            Continue(()) => Step::Paused,
        }
    }

    fn advance(&mut self, model: &M, budget: Budget, show: &mut Show<M::Word>) -> Flow<M> {
        let mut now = self.meter.host().now();
        let pause = now + budget.seconds;
        if let Some(mut founder) = self.founder.take() {
            let flow = self.found(model, &mut founder);
            self.retired = Some(founder);
            self.counts.initial = self.counts.distinct;
            flow?;
        }
        let mut states = Vec::new();
        loop {
            #[cfg(feature = "disk")]
            self.attend(model)?;
            let between_levels = self.counts.distinct - self.counts.queued == self.level_end;
            if between_levels && self.pruned.is_some() {
                let (level, end) = (self.level + 1, self.counts.distinct);
                self.pruned = Some(Pruner::start_level(self.pruners(), level, end));
            }
            if self.counts.queued == 0
                || between_levels && self.record.as_mut().is_some_and(|record| record.is_due(&self.counts))
            {
                match self.look_for_cycle(model) {
                    #[cfg(feature = "disk")]
                    Break(Outcome::Stopped(Stop::Memory)) if self.vacate_memory(model)? => {
                        self.look_for_cycle(model)?
                    }
                    flow => flow?,
                }
            }
            if self.counts.queued == 0 {
                return Break(Outcome::Complete);
            }
            stopped(self.meter.poll())?;
            self.compact(model, false)?;
            let count = self.expand_batch(model, &mut states)?;
            stopped(show(&states))?;
            let before = core::mem::replace(&mut now, self.meter.host().now());
            if now - before > 2.0 * BATCH_SECONDS {
                self.batch = (count / 2).max(8 * self.hands.len());
            } else if now - before < BATCH_SECONDS && count == self.batch {
                self.batch = (count * 2).min(TASK * TASKS * self.hands.len());
            }
            if now >= pause {
                return Continue(());
            }
        }
    }

    fn look_for_cycle(&mut self, model: &M) -> Flow<M> {
        let Some(record) = &mut self.record else { return Continue(()) };
        record.graph.set_initial(self.counts.initial as u32);
        let found = stopped(record::first_violation(&record.questions, &record.graph, &self.meter))?;
        let Some((question, lasso)) = found else { return Continue(()) };
        let start = stopped(self.path_to(lasso.nodes[0]))?;
        let path = record::follow(model, &mut model.replayer(), &self.seen, start, &lasso);
        Break(Outcome::Cycle(path.map(|path| Cycle { question, path, loop_start: lasso.loop_start })))
    }

    /// Gives the number of states in the batch.
    fn expand_batch(&mut self, model: &M, states: &mut Vec<M::Word>) -> ControlFlow<Outcome<M::Fault>, usize> {
        let first = self.counts.distinct - self.counts.queued;
        if first == self.level_end {
            self.level += 1;
            self.level_end = self.counts.distinct;
        }
        let most = if self.settings.in_order { 1 } else { self.batch as u64 };
        let share = Share::whole(first, (self.level_end - first).min(most) as usize);
        #[cfg(feature = "disk")]
        let share = self.make_ready(model, share)?;
        let (Share { first, count, .. }, width) = (share, model.width());
        states.clear();
        self.frontier.pop(count * width, states);

        let size = (count / (16 * self.hands.len())).clamp(4, TASK);
        let (seen, deadlock) = (&self.seen, self.settings.deadlock);
        let harvests = team::share(&mut self.hands, count.div_ceil(size), |hand, task| {
            let states = &states[task * size * width..count.min((task + 1) * size) * width];
            model.locate(&mut hand.worker, self.level, &self.counts);
            let harvest = hand.expand(model, seen, states, first + (task * size) as u32, deadlock);
            let ended = harvest.ending.is_some();
            flow(harvest, ended)
        });
        #[cfg(feature = "disk")]
        let Some(harvests) = self.divert(model, harvests, share)? else { return Continue(share.all) };
        self.settle(model, harvests)?;
        self.counts.queued -= count as u64;
        Continue(count)
    }

    /// The second and third phases.
    fn settle(&mut self, model: &M, harvests: Vec<Harvest<M>>) -> Flow<M> {
        let new = stopped(self.seen.insert(&fingerprints(&harvests), self.hands.len()))?;
        let checked = self.inspect(model, &harvests, &new);
        self.conclude(harvests, checked)
    }

    fn is_ranked(&self) -> bool {
        self.record.is_some() || self.pruned.is_some()
    }

    /// Checks the candidates that are `new`, up to the first fault.
    fn inspect(&mut self, model: &M, harvests: &[Harvest<M>], new: &[bool]) -> Vec<Checked<M>> {
        let (width, initial, ranked) = (model.width(), self.level == 0, self.is_ranked());
        let (mut tasks, mut start) = (Vec::new(), 0);
        for harvest in harvests {
            tasks.push((start, &harvest.candidates, &harvest.words, &harvest.fingerprints));
            start += harvest.candidates.len();
        }
        team::share(&mut self.hands, tasks.len(), |hand, task| {
            let (start, candidates, words, fingerprints) = tasks[task];
            model.locate(&mut hand.worker, self.level + 1, &self.counts);
            let mut checked = Checked {
                states: Vec::with_capacity(candidates.len()),
                words: Vec::with_capacity(words.len()),
                fingerprints: Vec::new(),
                fault: None,
            };
            for (at, state) in words.chunks_exact(width).enumerate().filter(|&(at, _)| new[start + at]) {
                if self.settings.in_order {
                    // Such a model may read the counts, which must include the state at hand.
                    let found = new[..=start + at].iter().filter(|&&new| new).count() as u64;
                    let (distinct, generated) =
                        (self.counts.distinct + found, self.counts.generated + candidates[at].generated);
                    model.locate(&mut hand.worker, self.level + 1, &Counts { distinct, generated, ..self.counts });
                }
                let admits = if candidates[at].cut { Ok(false) } else { model.admits(&mut hand.worker, state) };
                let cut = !matches!(admits, Ok(true));
                checked.states.push(Candidate { cut, ..candidates[at] });
                let changes = (!initial).then_some(candidates[at].changes);
                checked.fault = admits.and_then(|_| model.check(&mut hand.worker, state, changes)).err();
                model.release(&mut hand.worker);
                if !cut {
                    append(&mut checked.words, state);
                    checked.fingerprints.extend(ranked.then(|| fingerprints[at]));
                }
                if checked.fault.is_some() {
                    return Break(checked);
                }
            }
            Continue(checked)
        })
    }

    fn conclude(&mut self, mut harvests: Vec<Harvest<M>>, checked: Vec<Checked<M>>) -> Flow<M> {
        let ending = harvests.last_mut().and_then(|harvest| harvest.ending.take());
        for (checked, harvest) in checked.into_iter().zip(&harvests) {
            self.commit(checked, harvest.generated)?;
        }
        match ending {
            None => stopped(self.record_steps(&harvests)),
            Some(Ending::Deadlock { parent }) => Break(Outcome::Deadlock(stopped(self.end_at(parent))?)),
            Some(Ending::Fault { fault, parent }) => Break(Outcome::Failed(fault, stopped(self.end_at(parent))?)),
        }
    }

    fn record_steps(&mut self, harvests: &[Harvest<M>]) -> Result<(), Stop> {
        let Some(record) = &mut self.record else { return Ok(()) };
        let steps: Vec<_> = harvests.iter().map(|harvest| &harvest.steps).collect();
        let ranks =
            team::share(&mut self.hands, steps.len(), |_, task| Continue(self.seen.ranks(&steps[task].targets)));
        steps.iter().zip(ranks).try_for_each(|(steps, ranks)| steps.push_to(&mut record.graph, record.atoms, &ranks))
    }

    fn commit(&mut self, checked: Checked<M>, generated: u64) -> Flow<M> {
        stopped(self.seen.number(&checked.fingerprints, self.counts.distinct as u32))?;
        if let (0, Some(&first)) = (self.counts.distinct, checked.fingerprints.first()) {
            self.pruners().for_each(|pruner| pruner.known = first);
        }
        let most = self.settings.max_states.unwrap_or(u64::MAX).min(MOST_STATES);
        for state in &checked.states {
            if state.cut {
                self.counts.cut += 1;
                continue;
            }
            if self.counts.distinct >= most {
                self.counts.generated += state.generated;
                stopped(self.end_at(state.link.parent))?;
                return Break(Outcome::Stopped(Stop::States));
            }
            stopped(self.links.push(state.link))?;
            self.credit(state);
            self.counts.distinct += 1;
            self.counts.queued += 1;
            self.counts.depth = self.level + 1;
        }
        if let (Some(fault), Some(state)) = (checked.fault, checked.states.last()) {
            self.counts.generated += state.generated;
            let mut path = stopped(self.end_at(state.link.parent))?;
            path.0.push(state.link.choice);
            return Break(Outcome::Failed(fault, path));
        }
        self.counts.generated += generated;
        #[cfg(feature = "disk")]
        if let Some(outbox) = self.outbox() {
            outbox.extend_from_slice(&checked.words);
            return Continue(());
        }
        stopped(self.frontier.push(&checked.words))
    }

    /// Counts a new state as its action's discovery.
    #[inline]
    fn credit(&mut self, state: &Candidate) {
        if state.link.parent != NO_PARENT {
            let action = state.action as usize;
            self.discoveries.resize(self.discoveries.len().max(action + 1), 0);
            self.discoveries[action] += 1;
        }
    }

    /// Notes that the search ends while it expands `parent`, and gives the path to that state.
    fn end_at(&mut self, parent: u32) -> Result<Path, Stop> {
        if parent != NO_PARENT {
            self.counts.queued = self.counts.distinct - u64::from(parent) - 1;
        }
        self.path_to(parent)
    }

    fn path_to(&self, mut rank: u32) -> Result<Path, Stop> {
        let mut choices = Vec::new();
        while rank != NO_PARENT {
            let link = self.link(rank)?;
            choices.push(link.choice);
            rank = link.parent;
        }
        choices.reverse();
        Ok(Path(choices))
    }

    #[cfg(not(feature = "disk"))]
    fn link(&self, rank: u32) -> Result<crate::path::Link, Stop> {
        Ok(self.links.get(rank as usize))
    }

    /// Lets the model drop the lasting values that no state in the frontier needs.
    fn compact(&mut self, model: &M, forced: bool) -> Flow<M> {
        fn all<'a, M: Model>(hands: &'a mut [Hand<M>], retired: &'a mut Option<M::Worker>) -> Vec<&'a mut M::Worker> {
            hands.iter_mut().map(|hand| &mut hand.worker).chain(retired).collect()
        }
        if !model.start_compaction(&mut all(&mut self.hands, &mut self.retired), forced) {
            return Continue(());
        }
        let mut runs = self.frontier.runs();
        let each_takes = runs.len().div_ceil(self.hands.len()).max(1);
        let mut shares: Vec<_> = self.hands.iter_mut().zip(runs.chunks_mut(each_takes)).collect();
        let kept = team::each(&mut shares, |_, (hand, runs)| {
            let mut states = runs.iter_mut().flat_map(|run| run.chunks_exact_mut(model.width()));
            states.all(|state| model.keep(&mut hand.worker, state).is_ok())
        });
        // These states have been kept before, so only memory can be the trouble.
        if kept.contains(&false) {
            return Break(Outcome::Stopped(Stop::Memory));
        }
        model.end_compaction(&mut all(&mut self.hands, &mut self.retired));
        Continue(())
    }
}

/// The states of a batch that this process expands: all of them, unless it is one of several.
#[derive(Clone, Copy)]
struct Share {
    /// The first one's rank among the states that this process has held.
    first: u32,
    count: usize,
    /// Its rank among all states, and the size of the whole batch.
    #[cfg(feature = "disk")]
    rank: u64,
    #[cfg(feature = "disk")]
    all: usize,
}

impl Share {
    fn whole(rank: u64, count: usize) -> Share {
        Share {
            first: rank as u32,
            count,
            #[cfg(feature = "disk")]
            rank,
            #[cfg(feature = "disk")]
            all: count,
        }
    }
}

fn fingerprints<M: Model>(harvests: &[Harvest<M>]) -> Vec<Fingerprint> {
    let mut all = Vec::new();
    harvests.iter().for_each(|harvest| all.extend_from_slice(&harvest.fingerprints));
    all
}

/// The new states of one task. A fault belongs to the last of them.
struct Checked<M: Model> {
    states: Vec<Candidate>,
    /// Those that are not cut.
    words: Vec<M::Word>,
    /// Theirs, if the graph is recorded or pruned.
    fingerprints: Vec<Fingerprint>,
    fault: Option<M::Fault>,
}
