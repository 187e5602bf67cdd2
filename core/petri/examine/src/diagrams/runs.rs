//! Finds firings that lead to a set of markings.

use alloc::vec;
use alloc::vec::Vec;

use ravel_diagram::Direction::Forward;
use ravel_diagram::{Outcome, Set};
use ravel_petri_net::Run;

use super::markings::Markings;

/// Tries the transitions in turn, each on all that was found before it. That takes far fewer rounds than a search by
/// distance, and the run is longer than the shortest by a small factor as a rule.
pub(super) async fn run_to(markings: &Markings, target: &Set) -> Outcome<Option<Run>> {
    let (forest, events) = (&markings.forest, &markings.system.events);
    let each: Vec<_> = (0..events.len()).map(|event| forest.events(event..event + 1)).collect();
    // Each set holds the one before it, and has the transition that added the rest.
    let mut stages = vec![(markings.initial.clone(), 0)];
    let (mut found, mut idle) = (forest.meet(&markings.initial, target).await?, 0);
    for event in (0..events.len()).cycle() {
        if !found.is_empty() || idle == events.len() {
            break;
        }
        let known = &stages[stages.len() - 1].0;
        let grown = forest.union(known, &forest.step(Forward, each[event], known, &markings.all).await?).await?;
        idle += 1;
        if grown != *known {
            (found, idle) = (forest.meet(&grown, target).await?, 0);
            stages.push((grown, event));
        }
    }
    let Some(mut marking) = forest.member(&found, |_| 0) else { return Ok(None) };
    let mut firings = Vec::new();
    loop {
        let first = stages.partition_point(|stage| !forest.contains(&stage.0, &marking));
        let Some(&(_, event)) = stages.get(first).filter(|_| first > 0) else { break };
        events[event].iter().for_each(|change| marking[change.counter as usize] -= change.adds);
        firings.push(event as u32);
    }
    firings.reverse();
    Ok(Some(Run { firings, loop_start: None }))
}
