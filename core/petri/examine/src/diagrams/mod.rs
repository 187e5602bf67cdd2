//! Goals decided on the decision diagram of all reachable markings. `docs/diagrams.md` describes how.

mod branching;
mod linear;
mod live;
mod markings;
mod race;
mod runs;

use alloc::boxed::Box;
use alloc::collections::VecDeque;
use alloc::sync::Arc;
use alloc::vec::Vec;

use ravel_base::Stop;
pub use ravel_diagram::Export;
use ravel_diagram::pace::{Job, advance};
use ravel_diagram::{Failure, Outcome, explore, improve};

use crate::engine::{Engine, Finding, Flow, Goal, Task, Turn};
use crate::{Space, Technique};
use markings::Markings;

/// The slices of work in one step.
const SLICES: usize = 4;
/// If goals are still open after this many slices, a better order is worth looking for.
const BEFORE_IMPROVING: usize = 48;

#[derive(Default)]
pub struct Diagrams {
    markings: Option<Arc<Markings>>,
    /// It builds the markings, at first or in a better order. The goals wait for it.
    building: Option<Job<'static, Outcome<Option<Markings>>>>,
    /// They take turns, so that the cheap ones end first. Each has the position of its goal.
    jobs: VecDeque<(usize, Job<'static, Outcome<Option<Finding>>>)>,
    has_started: bool,
    slices: usize,
}

impl Diagrams {
    /// The reachable markings, once they are known, unless there is no memory for the copy.
    pub fn reachable(&self) -> Option<Export> {
        let markings = self.markings.as_ref()?;
        Some(markings.forest.layers(&markings.all).ok()?.export())
    }

    fn slice(&mut self, task: &Task, turn: &mut Turn) -> Outcome<Flow> {
        if !core::mem::replace(&mut self.has_started, true) {
            let (system, meter) = (Arc::new(markings::system(task)), turn.meter.clone());
            self.building = Some(Box::pin(async move {
                let explored = explore(&system, &meter).await?;
                Ok(Some(Markings::new(system, explored, &meter)))
            }));
        }
        if let Some(job) = &mut self.building {
            let Some(outcome) = advance(job) else { return Ok(Flow::More) };
            self.building = None;
            if let Some(markings) = outcome?.map(Arc::new) {
                let goals: Vec<_> = match self.markings.replace(markings.clone()) {
                    Some(_) => self.jobs.iter().map(|job| job.0).collect(),
                    None => (0..task.goals.len()).collect(),
                };
                let job = |at: usize| Box::pin(decide(markings.clone(), task.goals[at].clone(), task.wants_runs));
                self.jobs = goals.into_iter().filter(|&at| turn.open[at]).map(|at| (at, job(at) as Job<_>)).collect();
            }
        }
        while let Some((at, mut job)) = self.jobs.pop_front() {
            match turn.open[at].then(|| advance(&mut job)) {
                Some(None) => {
                    self.jobs.push_back((at, job));
                    self.slices += 1;
                    if self.slices == BEFORE_IMPROVING {
                        self.improve(task, turn);
                    }
                    return Ok(Flow::More);
                }
                Some(Some(Ok(Some(finding)))) => turn.found.push((at, finding, Technique::Diagrams)),
                // What a failed goal held is garbage now, which may leave enough room for the others.
                _ => {}
            }
        }
        Ok(Flow::Spent)
    }

    fn improve(&mut self, task: &Task, turn: &Turn) {
        let is_cheap = self.jobs.iter().all(|job| matches!(task.goals[job.0], Goal::Count | Goal::Bound(_)));
        let Some(old) = self.markings.clone().filter(|_| !is_cheap) else { return };
        let meter = turn.meter.clone();
        self.building = Some(Box::pin(async move {
            Ok(improve(&old.system, old.explored.clone(), &meter)
                .await
                .map(|better| Markings::new(old.system.clone(), better, &meter)))
        }));
    }
}

impl Engine for Diagrams {
    fn step(&mut self, task: &Task, turn: &mut Turn) -> Result<Flow, Stop> {
        turn.meter.poll()?;
        for _ in 0..SLICES {
            match self.slice(task, turn) {
                Ok(Flow::More) => {}
                Ok(Flow::Spent) | Err(Failure::Range) => return Ok(Flow::Spent),
                Err(Failure::Unbounded) => {
                    let counts =
                        (0..task.goals.len()).filter(|&at| turn.open[at] && matches!(task.goals[at], Goal::Count));
                    turn.found.extend(counts.map(|at| (at, Finding::Infinite, Technique::Walk)));
                    return Ok(Flow::Spent);
                }
                Err(Failure::Stopped(stop)) => return Err(stop),
            }
        }
        Ok(Flow::More)
    }
}

async fn decide(markings: Arc<Markings>, goal: Goal, wants_runs: bool) -> Outcome<Option<Finding>> {
    let (forest, all) = (&markings.forest, &markings.all);
    let truth = |truth| Some(Finding::Truth(truth, None));
    let target = match &goal {
        Goal::Reach(predicate) if wants_runs => markings.select(all, predicate).await?,
        Goal::Reach(predicate) => markings.find(all, predicate).await?,
        Goal::Deadlock => markings.dead.get().await?,
        Goal::Branching(formula) => return Ok(truth(branching::holds(&markings, formula).await?)),
        Goal::Linear(automaton, atoms) => {
            let accepts = linear::accepts(&markings, automaton, atoms).await?;
            return Ok(if accepts && wants_runs { None } else { truth(accepts) });
        }
        Goal::Live(predicates) => return Ok(truth(live::is_live(&markings, predicates).await?)),
        Goal::Bound(sum) => return forest.most(all, &sum.0).await.map(|most| Some(Finding::Between(most, Some(most)))),
        Goal::Count => {
            let places: Vec<_> = (0..markings.system.initial.len() as u32).map(|place| (place, 1)).collect();
            let (most_in_marking, layers) = (forest.most(all, &places).await?, forest.layers(all)?);
            let (count, firings) = layers.count(&markings.system.events).await?;
            let space = Space { markings: count, firings, most_in_place: layers.largest(), most_in_marking };
            return Ok(Some(Finding::Counted(space)));
        }
    };
    if target.is_empty() || !wants_runs {
        return Ok(truth(!target.is_empty()));
    }
    Ok(runs::run_to(&markings, &target).await?.map(|run| Finding::Truth(true, Some(run))))
}
