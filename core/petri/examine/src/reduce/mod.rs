//! Structural reductions: a smaller net that has the same answers to some goals.

mod agglomerate;
mod draft;
mod prune;
#[cfg(test)]
mod tests;

use alloc::vec::Vec;

use ravel_petri_net::{Net, Predicate, Run, Sum};

use self::draft::{Draft, Keep};
use crate::engine::{Goal, Task};

/// The most passes over the net.
const PASSES: usize = 64;

/// The most firings in a run that is carried back.
const LONGEST: usize = 1 << 24;

/// The way back from a reduced task.
pub struct Reduction {
    /// For each place that is left, which it was.
    pub places: Vec<u32>,
    /// The firings that lead to the new initial marking, and those that each new transition stands for.
    opening: Vec<u32>,
    steps: Vec<Vec<u32>>,
    /// For each goal that is a bound, what constant places add to it.
    pub offsets: Vec<i64>,
}

type Rule = fn(&mut Draft) -> bool;

const RULES: [Rule; 7] = [
    prune::dead_transitions,
    prune::idle_places,
    prune::twin_places,
    prune::dominated_transitions,
    prune::irrelevant_transitions,
    agglomerate::hasten,
    agglomerate::delay,
];

pub fn reduce(task: &Task) -> (Task, Reduction) {
    reduce_by(task, &RULES)
}

fn reduce_by(task: &Task, rules: &[Rule]) -> (Task, Reduction) {
    let has = |wanted: fn(&Goal) -> bool| task.goals.iter().any(wanted);
    let keep = match () {
        () if has(Goal::is_temporal) => Keep::Steps,
        () if has(|goal| matches!(goal, Goal::Deadlock)) => Keep::Deadlocks,
        () => Keep::Markings,
    };
    let mut draft = Draft::new(&task.net, keep);
    // A loop has to close in every place.
    draft.observed.fill(task.wants_runs && keep == Keep::Steps);
    for goal in &task.goals {
        let mut observe = |sum: &Sum| sum.0.iter().for_each(|term| draft.observed[term.0 as usize] = true);
        if let Goal::Bound(sum) = goal {
            observe(sum);
        }
        let _ = goal.map(&mut |predicate| {
            predicate.each_comparison(&mut |sum, _| observe(sum));
            Predicate::constant(true)
        });
    }
    let passes = if has(|goal| matches!(goal, Goal::Count)) { 0 } else { PASSES };
    let _ = (0..passes).find(|_| !rules.iter().fold(false, |changed, rule| rule(&mut draft) | changed));

    let (net, numbers) = draft.net();
    let places: Vec<_> = (0..).zip(&numbers).filter(|it| it.1.is_some()).map(|it| it.0).collect();
    // A place that is observed goes only if it is constant.
    let split = |sum: &Sum| {
        let (kept, gone): (Vec<_>, Vec<_>) = sum.0.iter().partition(|term| numbers[term.0 as usize].is_some());
        let kept = kept.into_iter().filter_map(|(place, factor)| Some((numbers[place as usize]?, factor)));
        (Sum(kept.collect()), Sum(gone).value(&task.net.initial))
    };
    let mut compare = |sum: &Sum, most: i64| {
        let (sum, constant) = split(sum);
        Predicate::at_most(sum, most - constant)
    };
    let translate = |goal: &Goal| match goal {
        Goal::Bound(sum) => {
            let (sum, constant) = split(sum);
            (Goal::Bound(sum), constant)
        }
        _ => (goal.map(&mut |predicate| predicate.map(&mut compare)), 0),
    };
    let (goals, offsets) = task.goals.iter().map(translate).unzip();
    let units = task.units.iter().map(|unit| unit.iter().filter_map(|&place| numbers[place as usize]).collect());
    let units = units.filter(|unit: &Vec<u32>| !unit.is_empty()).collect();
    let steps = draft.transitions.into_iter().map(|it| it.steps).collect();
    (
        Task { net, goals, units, wants_runs: task.wants_runs },
        Reduction { places, opening: draft.opening, steps, offsets },
    )
}

impl Reduction {
    /// The run of the original net that a run to this goal stands for, unless it is too long.
    pub fn carry_back(&self, run: &Run, goal: &Goal, original: &Net) -> Option<Run> {
        let (mut firings, mut loop_start) = (self.opening.clone(), None);
        for (at, firing) in run.firings.iter().map(Some).chain([None]).enumerate() {
            if run.loop_start == Some(at) {
                loop_start = Some(firings.len());
            }
            firings.extend(firing.iter().flat_map(|&&firing| &self.steps[firing as usize]));
            if firings.len() > LONGEST {
                return None;
            }
        }
        if matches!(goal, Goal::Deadlock) {
            // What was delayed still has to fire. If the run is no run, its replay will say so.
            let Some(mut marking) = original.replay(&firings) else { return Some(Run { firings, loop_start }) };
            let mut known = usize::MAX;
            while core::mem::replace(&mut known, firings.len()) != firings.len() {
                for (at, transition) in (0..).zip(&original.transitions) {
                    while transition.is_enabled(&marking) {
                        transition.fire(&mut marking);
                        firings.push(at);
                        if firings.len() > LONGEST {
                            return None;
                        }
                    }
                }
            }
        }
        Some(Run { firings, loop_start })
    }
}
