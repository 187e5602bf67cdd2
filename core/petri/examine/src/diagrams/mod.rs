//! Goals decided on the decision diagram of all reachable markings. `docs/diagrams.md` describes how.

mod branching;
mod endless;
mod linear;
mod live;
mod markings;
mod runs;

use alloc::boxed::Box;
use alloc::collections::VecDeque;
use alloc::sync::Arc;
use alloc::vec::Vec;

use ravel_base::Stop;
pub use ravel_diagram::Export;
use ravel_diagram::pace::{Job, advance};
use ravel_diagram::{Failure, Outcome, explore};

use crate::engine::{Engine, Finding, Flow, Goal, Task, Turn};
use crate::{Space, Technique};
use markings::Markings;

/// The slices of work in one step.
const SLICES: usize = 4;

#[derive(Default)]
pub struct Diagrams {
    stage: Stage,
}

#[derive(Default)]
enum Stage {
    #[default]
    New,
    Exploring(Job<'static, Outcome<Markings>>),
    /// The jobs take turns, so that the cheap ones end first. Each has the position of its goal.
    Deciding(Arc<Markings>, VecDeque<(usize, Job<'static, Outcome<Option<Finding>>>)>),
    Failed,
}

impl Diagrams {
    /// The reachable markings, once they are known, unless there is no memory for the copy.
    pub fn reachable(&self) -> Option<Export> {
        let Stage::Deciding(markings, _) = &self.stage else { return None };
        Some(markings.forest.layers(&markings.all).ok()?.export())
    }

    fn slice(&mut self, task: &Task, turn: &mut Turn) -> Outcome<Flow> {
        match &mut self.stage {
            Stage::New => {
                let (system, meter) = (Arc::new(markings::system(task)), turn.meter.clone());
                self.stage = Stage::Exploring(Box::pin(async move {
                    let explored = explore(&system, &meter).await?;
                    Ok(Markings::new(system, explored))
                }));
            }
            Stage::Exploring(job) => {
                let Some(markings) = advance(job).transpose()?.map(Arc::new) else { return Ok(Flow::More) };
                let open = task.goals.iter().enumerate().filter(|goal| turn.open[goal.0]);
                let job = |goal: &Goal| -> Job<_> { Box::pin(decide(markings.clone(), goal.clone(), task.wants_runs)) };
                let jobs = open.map(|(at, goal)| (at, job(goal))).collect();
                self.stage = Stage::Deciding(markings, jobs);
            }
            Stage::Deciding(_, jobs) => {
                while let Some((at, mut job)) = jobs.pop_front() {
                    match turn.open[at].then(|| advance(&mut job)) {
                        Some(None) => {
                            jobs.push_back((at, job));
                            return Ok(Flow::More);
                        }
                        Some(Some(Ok(Some(finding)))) => turn.found.push((at, finding, Technique::Diagrams)),
                        // What a failed goal held is garbage now, which may leave enough room for the others.
                        _ => {}
                    }
                }
                return Ok(Flow::Spent);
            }
            Stage::Failed => return Ok(Flow::Spent),
        }
        Ok(Flow::More)
    }
}

impl Engine for Diagrams {
    fn step(&mut self, task: &Task, turn: &mut Turn) -> Result<Flow, Stop> {
        turn.meter.poll()?;
        for _ in 0..SLICES {
            match self.slice(task, turn) {
                Ok(Flow::More) => {}
                Ok(Flow::Spent) => return Ok(Flow::Spent),
                Err(failure) => {
                    self.stage = Stage::Failed;
                    return if let Failure::Stopped(stop) = failure { Err(stop) } else { Ok(Flow::Spent) };
                }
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
