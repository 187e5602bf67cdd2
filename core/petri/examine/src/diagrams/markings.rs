//! The reachable markings, and what all goals want to know about them.

use alloc::sync::Arc;
use alloc::vec::Vec;

use ravel_base::Meter;
use ravel_diagram::Direction::{Backward, Forward};
use ravel_diagram::pace::Shared;
use ravel_diagram::{Change, Condition, Direction, Events, Explored, Forest, Outcome, Set, System, explore};
use ravel_petri_net::{Predicate, Transition};

use super::race::with_shortcut;
use crate::engine::Task;

pub(super) fn system(task: &Task) -> System {
    let changes = |transition: &Transition| {
        let taken = transition.takes.iter().map(|&(counter, needs)| Change { counter, needs, adds: -needs });
        let given = transition.gives.iter().map(|&(counter, adds)| Change { counter, needs: 0, adds });
        let mut changes: Vec<_> = taken.chain(given).collect();
        changes.sort_unstable();
        let merged = changes
            .chunk_by(|left, right| left.counter == right.counter)
            .map(|same| Change { adds: same.iter().map(|change| change.adds).sum(), ..same[same.len() - 1] });
        merged.collect()
    };
    let events = task.net.transitions.iter().map(changes).collect();
    System { initial: task.net.initial.clone(), events, groups: task.units.clone() }
}

pub(super) struct Markings {
    pub system: Arc<System>,
    pub explored: Explored,
    pub forest: Forest,
    pub initial: Set,
    pub all: Set,
    pub events: Events,
    pub dead: Shared<Outcome<Set>>,
    /// One bottom component, and the markings that can reach it.
    pub bottom: Shared<Outcome<(Set, Set)>>,
}

impl Markings {
    pub fn new(system: Arc<System>, explored: Explored, meter: &Arc<Meter>) -> Markings {
        let Explored { forest, initial, reachable: all, .. } = explored.clone();
        forest.confine();
        let events = forest.events(0..system.events.len());
        let dead = {
            let (forest, all) = (forest.clone(), all.clone());
            Shared::new(async move { forest.minus(&all, &forest.step(Backward, events, &all, &all).await?).await })
        };
        let bottom = {
            let (forest, initial, all) = (forest.clone(), initial.clone(), all.clone());
            let (system, meter) = (system.clone(), meter.clone());
            Shared::new(async move {
                let search = async {
                    let bottom = bottom(&forest, initial, all.clone()).await?;
                    Ok((bottom.clone(), forest.close(Backward, &bottom, &all).await?))
                };
                let whole = async { Ok(always_returns(&system, &meter).await?.then(|| (all.clone(), all.clone()))) };
                with_shortcut(1, search, whole).await
            })
        };
        Markings { system, explored, forest, initial, all, events, dead, bottom }
    }

    pub fn condition(&self, predicate: &Predicate) -> Condition {
        match predicate {
            Predicate::AtMost(sum, most) => self.forest.at_most(&sum.0, *most),
            Predicate::And(parts) | Predicate::Or(parts) => {
                let parts: Vec<_> = parts.iter().map(|part| self.condition(part)).collect();
                self.forest.join(matches!(predicate, Predicate::And(_)), &parts)
            }
        }
    }

    pub async fn select(&self, set: &Set, predicate: &Predicate) -> Outcome<Set> {
        self.forest.select(set, self.condition(predicate)).await
    }

    /// Some of the markings that satisfy it, if there are any.
    pub async fn find(&self, set: &Set, predicate: &Predicate) -> Outcome<Set> {
        self.forest.find(set, self.condition(predicate)).await
    }

    pub async fn step(&self, direction: Direction, from: &Set, within: &Set) -> Outcome<Set> {
        self.forest.step(direction, self.events, from, within).await
    }

    /// Whether some path in the set is endless, or ends in a dead marking.
    pub async fn can_stay_in(&self, set: &Set) -> Outcome<bool> {
        Ok(!self.dead_in(set).await?.is_empty() || !self.forest.trim(set, &Set::default()).await?.is_empty())
    }

    pub async fn dead_in(&self, set: &Set) -> Outcome<Set> {
        self.forest.meet(set, &self.dead.get().await?).await
    }
}

/// True if no firing leaves the markings that lead to the initial one. They get an order of their own, since one that
/// suits a search forward can be very bad for a search backward.
async fn always_returns(system: &System, meter: &Arc<Meter>) -> Outcome<bool> {
    let Explored { forest, reachable, .. } = explore(&system.reversed(), meter).await?;
    forest.is_closed(Backward, forest.events(0..system.events.len()), &reachable).await
}

/// A bottom component among the markings `ahead`, which are those that the one marking in `start` leads to.
pub(super) async fn bottom(forest: &Forest, mut start: Set, mut ahead: Set) -> Outcome<Set> {
    let mut random = fastrand::Rng::with_seed(1);
    loop {
        let beyond = forest.minus(&ahead, &forest.close(Backward, &start, &ahead).await?).await?;
        let Some(marking) = forest.member(&beyond, |choices| random.usize(..choices)) else { return Ok(ahead) };
        start = forest.single(&marking)?;
        ahead = forest.close(Forward, &start, &beyond).await?;
    }
}
