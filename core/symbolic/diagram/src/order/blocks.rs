//! Chooses counters that share a level.

use alloc::vec;
use alloc::vec::Vec;

use crate::System;

/// The most counters in a level.
const WIDEST: usize = 128;

/// Groups that seem to hold one unit between them become blocks, since such a level has few values. Blocks come in the
/// order of the groups.
pub(super) fn blocks(system: &System, merge: bool) -> Vec<Vec<u32>> {
    const NONE: usize = usize::MAX;
    let mut owners = vec![NONE; system.initial.len()];
    let mut groups: Vec<Vec<u32>> = Vec::new();
    for group in &system.groups {
        let mut claim = |counter: u32| {
            let owner = owners.get_mut(counter as usize).filter(|owner| **owner == NONE);
            owner.map(|owner| *owner = groups.len()).is_some()
        };
        let group = group.iter().copied().filter(|&counter| claim(counter)).collect();
        groups.push(group);
    }
    for (counter, owner) in (0..).zip(&mut owners).filter(|(_, owner)| **owner == NONE) {
        *owner = groups.len();
        groups.push(vec![counter]);
    }
    let mut crowded = vec![!merge; groups.len()];
    let mut totals = vec![0; groups.len()];
    let mut vector = system.initial.clone();
    vector.iter().zip(&owners).for_each(|(amount, &owner)| totals[owner] += amount);
    crowded.iter_mut().zip(&totals).for_each(|(crowded, &total)| *crowded |= total > 1);
    let start = totals.clone();
    let mut random = fastrand::Rng::with_seed(1);
    let events = system.events.len();
    for attempt in 0..if merge { (200 * events).min(1 << 19) } else { 0 } {
        if attempt % (40 * events) == 0 {
            (vector, totals) = (system.initial.clone(), start.clone());
        }
        let changes = &system.events[random.usize(..events)];
        let allowed = |change: &crate::Change| (change.needs..1 << 31).contains(&vector[change.counter as usize]);
        if changes.iter().all(allowed) {
            for change in changes {
                vector[change.counter as usize] += change.adds;
                totals[owners[change.counter as usize]] += change.adds;
            }
            let touched = changes.iter().map(|change| owners[change.counter as usize]);
            touched.for_each(|owner| crowded[owner] |= totals[owner] > 1);
        }
    }
    let split = groups.iter().zip(crowded).flat_map(|(group, crowded)| group.chunks(if crowded { 1 } else { WIDEST }));
    split.map(<[u32]>::to_vec).collect()
}
