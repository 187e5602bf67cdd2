//! Builds the reachable set. No estimate tells good orders from bad ones for sure, so several of them race.

use alloc::boxed::Box;
use alloc::sync::Arc;
use alloc::vec::Vec;

use ravel_base::Meter;

use crate::order::Planner;
use crate::pace::{Job, advance, pause};
use crate::{Failure, Forest, Outcome, Set, System};

#[derive(Clone)]
pub struct Explored {
    pub forest: Forest,
    pub initial: Set,
    pub reachable: Set,
}

pub async fn explore_in(system: &System, order: Vec<Vec<u32>>, meter: &Arc<Meter>) -> Outcome<Explored> {
    let forest = Forest::new(system, &order, meter);
    let initial = forest.single(&system.initial)?;
    let reachable = forest.reach(&initial).await?;
    Ok(Explored { forest, initial, reachable })
}

pub async fn explore(system: &System, meter: &Arc<Meter>) -> Outcome<Explored> {
    let mut planner = Planner::new(system).await;
    let mut proposals = Vec::new();
    for _ in 0..16 {
        proposals.push(planner.propose().await);
    }
    proposals.sort_by(|left, right| left.cost.total_cmp(&right.cost));
    let mut runners: Vec<Job<_>> = Vec::new();
    for proposal in proposals.into_iter().take(2) {
        runners.push(Box::pin(explore_in(system, proposal.levels.iter().rev().cloned().collect(), meter)));
        runners.push(Box::pin(explore_in(system, proposal.levels, meter)));
    }
    while !runners.is_empty() {
        match advance(&mut runners[0]) {
            Some(Ok(explored)) => return Ok(explored),
            Some(Err(_)) => drop(runners.remove(0)),
            None => runners.rotate_left(1),
        }
        pause().await;
    }
    Err(Failure::Range)
}
