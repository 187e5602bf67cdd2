//! Breadth-first search for the goals that are about single markings. If only one is to be reached, it uses stubborn sets.

mod model;
mod packing;
mod stubborn;

use alloc::sync::Arc;
use alloc::vec::Vec;

use ravel_base::{Budget, Step, Stop};
use ravel_explicit::{Model, Outcome, Path, Search, Settings};
use ravel_petri_net::Run;
use ravel_petri_net::limits::TOKENS;

use self::model::{Fault, Markings};
use self::packing::{Packing, bits_for};
use self::stubborn::Stubborn;
use crate::engine::{Engine, Finding, Flow, Goal, Task, Turn};
use crate::game::Rules;
use crate::{Progress, Space, Technique};

pub struct Breadth {
    rules: Arc<Rules>,
    /// The bits of each place. Those without a bound are a guess, and the search starts again if one is too small.
    bits: Vec<u32>,
    bounded: Vec<bool>,
    search: Option<(Markings, Search<Markings>)>,
    /// What has been reported for each goal of the search.
    reported: Vec<i64>,
}

impl Breadth {
    pub fn new(rules: Arc<Rules>, bounds: &[Option<i64>]) -> Breadth {
        let guess = rules.initial.iter().copied().max().unwrap_or(0);
        let bits = bounds.iter().map(|bound| bits_for(bound.unwrap_or(guess).min(TOKENS))).collect();
        let bounded = bounds.iter().map(Option::is_some).collect();
        Breadth { rules, bits, bounded, search: None, reported: Vec::new() }
    }

    fn model(&self, task: &Task, open: &[bool]) -> Markings {
        let goals = task.goals.iter().enumerate().filter(|&(at, goal)| open[at] && !goal.is_temporal());
        let goals: Vec<_> = goals.map(|(at, goal)| (at, goal.clone())).collect();
        let stubborn = match &goals[..] {
            [(_, Goal::Reach(target))] => Some(Stubborn::new(Some(target), &self.rules)),
            [(_, Goal::Deadlock)] => Some(Stubborn::new(None, &self.rules)),
            _ => None,
        };
        let (packing, halts) = (Packing::new(&self.rules, &self.bits), task.wants_runs || stubborn.is_some());
        Markings { rules: self.rules.clone(), packing, goals, halts, stubborn }
    }

    /// Other places tend to overflow next, and each start costs time.
    fn widen(&mut self, place: u32, tokens: i64) {
        let wider = (bits_for(tokens) * 2).min(bits_for(TOKENS));
        self.bits[place as usize] = wider;
        let guessed = self.bits.iter_mut().zip(&self.bounded).filter(|it| !it.1);
        guessed.for_each(|(bits, _)| *bits = wider.max(*bits));
    }
}

fn run_along(path: &Path, model: &Markings) -> Run {
    let (mut marking, mut worker) = (model.rules.initial.clone(), model.worker());
    let fire = |&choice: &u32| {
        let transition = model.choices(&mut worker, &marking)[choice as usize];
        model.rules.effects[transition].iter().for_each(|&(place, by)| marking[place as usize] += by);
        transition
    };
    Run { firings: path.0[1..].iter().map(fire).collect(), loop_start: None }
}

impl Engine for Breadth {
    fn step(&mut self, task: &Task, turn: &mut Turn) -> Result<Flow, Stop> {
        let (model, mut search) = match self.search.take() {
            Some(under_way) => under_way,
            None => {
                let model = self.model(task, turn.open);
                self.reported = alloc::vec![0; model.goals.len()];
                let search = Search::new(&model, Settings::default(), Vec::new(), turn.meter)?;
                (model, search)
            }
        };
        if !model.goals.iter().any(|goal| turn.open[goal.0]) {
            return Ok(Flow::Spent);
        }
        let technique = if model.stubborn.is_some() { Technique::Stubborn } else { Technique::Explicit };
        let complete = match search.run(&model, Budget { seconds: 0.0 }) {
            Step::Paused => false,
            Step::Done(Outcome::Complete) => true,
            Step::Done(Outcome::Failed(Fault::Reached(goal), path)) => {
                turn.found.push((goal, Finding::Truth(true, Some(run_along(&path, &model))), technique));
                return Ok(Flow::More);
            }
            Step::Done(Outcome::Failed(Fault::Overflow(place, tokens), _)) => {
                self.widen(place, tokens);
                return Ok(Flow::More);
            }
            Step::Done(Outcome::Stopped(stop) | Outcome::Failed(Fault::Stopped(stop), _)) => return Err(stop),
            Step::Done(Outcome::Deadlock(_) | Outcome::Cycle(_)) => unreachable!("neither is looked for"),
        };
        let (counts, worker) = (search.counts(), search.workers().next().expect("a search has a worker"));
        for (((at, goal), &record), reported) in model.goals.iter().zip(&worker.records).zip(&mut self.reported) {
            let finding = match goal {
                _ if !complete && core::mem::replace(reported, record) == record => continue,
                Goal::Bound(_) => Finding::Between(record, complete.then_some(record)),
                Goal::Count => Finding::Counted(Space {
                    markings: counts.distinct.into(),
                    firings: (counts.generated - 1).into(),
                    most_in_place: worker.most_in_place,
                    most_in_marking: worker.most_in_marking,
                }),
                _ => Finding::Truth(record > 0, None),
            };
            turn.found.push((*at, finding, technique));
        }
        self.search = (!complete).then_some((model, search));
        Ok(if complete { Flow::Spent } else { Flow::More })
    }

    fn progress(&self) -> Progress {
        let counts = self.search.as_ref().map(|it| it.1.counts()).unwrap_or_default();
        Progress { markings: counts.distinct, firings: counts.generated }
    }
}
