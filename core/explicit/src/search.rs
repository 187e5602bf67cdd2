//! Breadth-first search in batches. The outcome is that of one worker, however many there are.
//!
//! A state's *rank* is its place in the order of one worker. A batch is a run of states from one level, cut into tasks,
//! and goes through three parallel phases: expand the states, insert the candidates in order, check the new ones.

use alloc::boxed::Box;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::ops::ControlFlow::{self, Break, Continue};

use ravel_base::{Budget, Meter, Step, Stop};

use crate::blocks::Log;
use crate::expand::{Candidate, Ending, Hand, Harvest};
use crate::model::append;
use crate::path::{Link, NO_PARENT};
use crate::{Frontier, MemoryFrontier, MemorySeen, Model, Path, Seen, team};

/// The most states in a task, and the most tasks for each worker in a batch.
const TASK: usize = 128;
const TASKS: usize = 64;
/// A batch should last about this long: enough to hide its barriers, and short enough to pause on time.
const BATCH_SECONDS: f64 = 0.02;

#[derive(Clone, Copy, Debug)]
pub struct Settings {
    pub workers: usize,
    /// Whether a state without successors ends the search.
    pub deadlock: bool,
    pub max_states: Option<u64>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    pub distinct: u64,
    pub generated: u64,
    pub depth: u64,
    pub queued: u64,
    /// Distinct states that were checked but not explored.
    pub cut: u64,
}

#[derive(Debug)]
pub enum Outcome<F> {
    Complete,
    Deadlock(Path),
    /// Checking or expanding the last state of the path failed. If the path is empty, making the initial states did.
    Failed(F, Path),
    Stopped(Stop),
}

pub struct Search<M: Model> {
    settings: Settings,
    meter: Arc<Meter>,
    hands: Vec<Hand<M>>,
    /// Enumerates the initial states while the others check them. It is taken when that starts.
    founder: Option<M::Worker>,
    /// The same worker afterwards: initial states refer to its memory.
    retired: Option<M::Worker>,
    seen: Box<dyn Seen>,
    frontier: Box<dyn Frontier<M::Word>>,
    links: Log<Link>,
    counts: Counts,
    /// The level that is being expanded, counted from 1, and the rank at which the next one starts.
    level: u64,
    level_end: u64,
    batch: usize,
}

type Flow<M> = ControlFlow<Outcome<<M as Model>::Fault>>;

fn stopped<T, F>(result: Result<T, Stop>) -> ControlFlow<Outcome<F>, T> {
    result.map_or_else(|stop| Break(Outcome::Stopped(stop)), Continue)
}

fn flow<T>(result: T, stop: bool) -> ControlFlow<T, T> {
    if stop { Break(result) } else { Continue(result) }
}

impl<M: Model<Word: 'static>> Search<M> {
    pub fn new(model: &M, settings: Settings, meter: &Arc<Meter>) -> Result<Self, Stop> {
        Ok(Self {
            settings,
            meter: meter.clone(),
            hands: (0..settings.workers.max(1)).map(|_| Hand::new(model)).collect(),
            founder: Some(model.worker()),
            retired: None,
            seen: Box::new(MemorySeen::new(meter)?),
            frontier: Box::new(MemoryFrontier::new(model.width(), meter)),
            links: Log::new(meter),
            counts: Counts::default(),
            level: 0,
            level_end: 0,
            batch: TASK,
        })
    }

    pub fn counts(&self) -> Counts {
        self.counts
    }

    /// The chance that two of the states found so far share a fingerprint.
    pub fn collision_probability(&self) -> f64 {
        let states = (self.counts.distinct + self.counts.cut) as f64;
        states * states / (2u128 << self.seen.bits()) as f64
    }

    pub fn workers(&self) -> impl Iterator<Item = &M::Worker> {
        self.hands.iter().map(|hand| &hand.worker)
    }

    pub fn run(&mut self, model: &M, budget: Budget) -> Step<Outcome<M::Fault>> {
        match self.advance(model, budget) {
            Break(outcome) => Step::Done(outcome),
            Continue(()) => Step::Paused,
        }
    }

    fn advance(&mut self, model: &M, budget: Budget) -> Flow<M> {
        let mut now = self.meter.host().now();
        let pause = now + budget.seconds;
        if let Some(mut founder) = self.founder.take() {
            let flow = self.found(model, &mut founder);
            self.retired = Some(founder);
            flow?;
        }
        let mut states = Vec::new();
        loop {
            if self.counts.queued == 0 {
                return Break(Outcome::Complete);
            }
            stopped(self.meter.poll())?;
            self.compact(model)?;
            let count = self.expand_batch(model, &mut states)?;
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

    fn found(&mut self, model: &M, founder: &mut M::Worker) -> Flow<M> {
        let (mut harvests, mut open) = (Vec::new(), Harvest::<M>::default());
        let (mut choice, mut flow) = (0u32, Continue(()));
        let result = model.initial(founder, &mut |successor, state| {
            let link = Link { parent: NO_PARENT, choice };
            open.candidates.push(Candidate { link, cut: successor.cut, generated: open.generated + 1 });
            open.fingerprints.push(successor.fingerprint);
            append(&mut open.words, state);
            open.generated += successor.ways;
            if open.candidates.len() == TASK {
                harvests.push(core::mem::take(&mut open));
            }
            choice += 1;
            if choice == u32::MAX {
                flow = Break(Outcome::Stopped(Stop::States));
            } else if harvests.len() == TASKS {
                flow = self.settle(model, core::mem::take(&mut harvests));
            }
            if flow.is_break() { Break(()) } else { Continue(()) }
        });
        flow?;
        open.ending = result.err().map(|fault| Ending::Fault { fault, parent: NO_PARENT });
        harvests.push(open);
        self.settle(model, harvests)
    }

    /// Gives the number of states in the batch.
    fn expand_batch(&mut self, model: &M, states: &mut Vec<M::Word>) -> ControlFlow<Outcome<M::Fault>, usize> {
        let first = self.counts.distinct - self.counts.queued;
        if first == self.level_end {
            self.level += 1;
            self.level_end = self.counts.distinct;
        }
        let count = (self.level_end - first).min(self.batch as u64) as usize;
        let width = model.width();
        states.clear();
        self.frontier.pop(count * width, states);

        let size = (count / (16 * self.hands.len())).clamp(4, TASK);
        let (seen, deadlock) = (&*self.seen, self.settings.deadlock);
        let harvests = team::share(&mut self.hands, count.div_ceil(size), |hand, task| {
            let states = &states[task * size * width..count.min((task + 1) * size) * width];
            let harvest = hand.expand(model, seen, states, first as u32 + (task * size) as u32, deadlock);
            let ended = harvest.ending.is_some();
            flow(harvest, ended)
        });
        self.settle(model, harvests)?;
        self.counts.queued -= count as u64;
        Continue(count)
    }

    /// The second and third phases.
    fn settle(&mut self, model: &M, mut harvests: Vec<Harvest<M>>) -> Flow<M> {
        let ending = harvests.last_mut().and_then(|harvest| harvest.ending.take());
        let (mut fingerprints, mut tasks) = (Vec::new(), Vec::new());
        for harvest in &harvests {
            tasks.push((fingerprints.len(), &harvest.candidates, &harvest.words));
            fingerprints.extend_from_slice(&harvest.fingerprints);
        }
        let new = stopped(self.seen.insert(&fingerprints, self.hands.len()))?;

        let (width, initial) = (model.width(), self.level == 0);
        let checked = team::share(&mut self.hands, tasks.len(), |hand, task| {
            let (start, candidates, words) = tasks[task];
            let mut checked = Checked {
                states: Vec::with_capacity(candidates.len()),
                words: Vec::with_capacity(words.len()),
                fault: None,
            };
            for (at, state) in words.chunks_exact(width).enumerate().filter(|&(at, _)| new[start + at]) {
                let admits = if candidates[at].cut { Ok(false) } else { model.admits(&mut hand.worker, state) };
                let cut = !matches!(admits, Ok(true));
                checked.states.push(Candidate { cut, ..candidates[at] });
                checked.fault = admits.and_then(|_| model.check(&mut hand.worker, state, initial)).err();
                model.release(&mut hand.worker);
                if !cut {
                    append(&mut checked.words, state);
                }
                if checked.fault.is_some() {
                    return Break(checked);
                }
            }
            Continue(checked)
        });
        for (checked, harvest) in checked.into_iter().zip(&harvests) {
            self.commit(checked, harvest.generated)?;
        }
        match ending {
            None => Continue(()),
            Some(Ending::Deadlock { parent }) => Break(Outcome::Deadlock(self.end_at(parent))),
            Some(Ending::Fault { fault, parent }) => Break(Outcome::Failed(fault, self.end_at(parent))),
        }
    }

    fn commit(&mut self, checked: Checked<M>, generated: u64) -> Flow<M> {
        let most = self.settings.max_states.unwrap_or(u64::MAX).min(u64::from(NO_PARENT));
        for state in &checked.states {
            if state.cut {
                self.counts.cut += 1;
                continue;
            }
            if self.counts.distinct == most {
                self.counts.generated += state.generated;
                self.end_at(state.link.parent);
                return Break(Outcome::Stopped(Stop::States));
            }
            stopped(self.links.push(state.link))?;
            self.counts.distinct += 1;
            self.counts.queued += 1;
            self.counts.depth = self.level + 1;
        }
        if let (Some(fault), Some(state)) = (checked.fault, checked.states.last()) {
            self.counts.generated += state.generated;
            self.end_at(state.link.parent);
            return Break(Outcome::Failed(fault, Path::to(state.link, &self.links)));
        }
        self.counts.generated += generated;
        stopped(self.frontier.push(&checked.words))
    }

    /// Notes that the search ends while it expands `parent`, and gives the path to that state.
    fn end_at(&mut self, parent: u32) -> Path {
        if parent == NO_PARENT {
            return Path::default();
        }
        self.counts.queued = self.counts.distinct - u64::from(parent) - 1;
        Path::to(self.links.get(parent as usize), &self.links)
    }

    /// Lets the model drop the lasting values that no state in the frontier needs.
    fn compact(&mut self, model: &M) -> Flow<M> {
        fn all<'a, M: Model>(hands: &'a mut [Hand<M>], retired: &'a mut Option<M::Worker>) -> Vec<&'a mut M::Worker> {
            hands.iter_mut().map(|hand| &mut hand.worker).chain(retired).collect()
        }
        if !model.start_compaction(&mut all(&mut self.hands, &mut self.retired)) {
            return Continue(());
        }
        let mut runs = self.frontier.in_memory();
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

/// The new states of one task. A fault belongs to the last of them.
struct Checked<M: Model> {
    states: Vec<Candidate>,
    /// Those that are not cut.
    words: Vec<M::Word>,
    fault: Option<M::Fault>,
}
