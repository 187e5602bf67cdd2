//! Chooses counters that share a level: those that seem to hold one unit between them, since such a level has few
//! values. A wrong guess costs only time.

use alloc::collections::BTreeMap;
use alloc::vec;
use alloc::vec::Vec;

use super::Order;
use crate::pace::Pace;
use crate::{Change, Failure, Outcome, System};

/// The most counters in a level.
const WIDEST: usize = 128;
/// The most slices of work for finding processes.
const EFFORT: u64 = 16;

/// One bit for each sample.
type Bits = [u64; 16];

fn overlap(left: &Bits, right: &Bits) -> bool {
    left.iter().zip(right).any(|(left, right)| left & right != 0)
}

fn include(bits: &mut Bits, more: &Bits) {
    bits.iter_mut().zip(more).for_each(|(bits, more)| *bits |= more);
}

/// Vectors from random walks.
struct Samples {
    /// For each counter, where it is not zero, and whether it was ever above one.
    marked: Vec<Bits>,
    is_large: Vec<bool>,
}

impl Samples {
    async fn new(system: &System, pace: &mut Pace) -> Outcome<Samples> {
        let is_large = system.initial.iter().map(|&amount| amount > 1).collect();
        let mut samples = Samples { marked: vec![Bits::default(); system.initial.len()], is_large };
        let (mut random, mut vector, events) = (fastrand::Rng::with_seed(1), Vec::new(), system.events.len());
        let (count, mut walk) = ((8 * system.initial.len()).min(1024), Vec::<Vec<i64>>::new());
        for sample in 0..count.min((1 << 22) / system.initial.len().max(1)) {
            if sample % 64 == 0 {
                vector.clone_from(&system.initial);
                walk.clear();
            }
            if walk
                .iter()
                .any(|earlier| earlier.iter().zip(&vector).all(|(then, now)| then <= now) && *earlier != vector)
            {
                return Err(Failure::Unbounded);
            }
            walk.push(vector.clone());
            for (counter, _) in vector.iter().enumerate().filter(|counter| *counter.1 > 0) {
                samples.marked[counter][sample / 64] |= 1 << (sample % 64);
            }
            for _ in 0..events.min(1024) {
                let changes = &system.events[random.usize(..events)];
                if changes.iter().all(|change| (change.needs..1 << 31).contains(&vector[change.counter as usize])) {
                    for change in changes {
                        vector[change.counter as usize] += change.adds;
                        samples.is_large[change.counter as usize] |= vector[change.counter as usize] > 1;
                    }
                }
            }
            pace.spend(4 * vector.len() + 4 * events.min(1024)).await;
        }
        Ok(samples)
    }

    fn hold_one(&self, group: &[u32]) -> bool {
        let mut seen = Bits::default();
        group.iter().all(|&counter| {
            let marked = &self.marked[counter as usize];
            let fits = !self.is_large[counter as usize] && !overlap(&seen, marked);
            include(&mut seen, marked);
            fits
        })
    }
}

/// Ways to divide the counters into levels, the most promising first. In the last, each counter is alone.
pub(super) async fn partitions(system: &System, pace: &mut Pace) -> Outcome<Vec<Order>> {
    let samples = Samples::new(system, pace).await?;
    let given = partition(system, system.groups.iter(), |group| samples.hold_one(group));
    let processes = processes(system, &samples, pace).await;
    let found = partition(system, processes.iter().chain(&system.groups), |group| samples.hold_one(group));
    let mut partitions = vec![given, partition(system, system.groups.iter(), |_| false)];
    if found.len() < partitions[0].len() * 9 / 10 {
        partitions.insert(0, found);
    }
    partitions.dedup();
    Ok(partitions)
}

/// A counter goes with the first group that has it. Blocks come in the order of the groups.
fn partition<'a>(system: &System, groups: impl Iterator<Item = &'a Vec<u32>>, fits: impl Fn(&[u32]) -> bool) -> Order {
    let (mut is_free, mut blocks) = (vec![true; system.initial.len()], Vec::new());
    for group in groups {
        let claim = |counter: &u32| is_free.get_mut(*counter as usize).is_some_and(core::mem::take);
        let group: Vec<_> = group.iter().copied().filter(claim).collect();
        blocks.extend(group.chunks(if fits(&group) { WIDEST } else { 1 }).map(<[u32]>::to_vec));
    }
    blocks.extend((0..).zip(is_free).filter(|counter| counter.1).map(|counter| vec![counter.0]));
    blocks
}

/// Follows each single unit through the counters that it can move to. Those that overlap the fewest others come first,
/// since a lock overlaps all the processes that take it.
async fn processes(system: &System, samples: &Samples, pace: &mut Pace) -> Vec<Vec<u32>> {
    let mut changing = vec![Vec::new(); system.initial.len()];
    for (event, changes) in system.events.iter().enumerate() {
        changes.iter().for_each(|change| changing[change.counter as usize].push((event, change.adds)));
    }
    let (mut groups, until) = (Vec::new(), pace.slices() + EFFORT);
    for start in (0..system.initial.len()).filter(|&at| system.initial[at] == 1 && !samples.is_large[at]) {
        // What each event adds to the group, unless that is nothing.
        let (mut group, mut seen, mut gains) = (Vec::new(), Bits::default(), BTreeMap::<usize, i64>::new());
        let mut next = Some(start);
        while let Some(counter) = next.filter(|_| group.len() <= WIDEST && pace.slices() < until) {
            group.push(counter as u32);
            include(&mut seen, &samples.marked[counter]);
            changing[counter].iter().for_each(|&(event, adds)| *gains.entry(event).or_default() += adds);
            gains.retain(|_, gain| *gain != 0);
            let remedies = gains.iter().filter_map(|(&event, gain)| {
                let mut remedies = system.events[event].iter().filter(|&&Change { counter, adds, .. }| {
                    let at = counter as usize;
                    let is_apart = || !overlap(&seen, &samples.marked[at]) && !group.contains(&counter);
                    adds == -gain && system.initial[at] == 0 && !samples.is_large[at] && is_apart()
                });
                remedies.next().map(|first| (remedies.count(), first.counter as usize))
            });
            next = remedies.min().map(|remedy| remedy.1);
            pace.spend(64 + 32 * gains.len()).await;
        }
        if group.len() > 1 && next.is_none() && gains.values().all(|&gain| gain < 0) {
            groups.push(group);
        }
    }
    let mut owners = vec![Vec::new(); system.initial.len()];
    for (at, group) in groups.iter().enumerate() {
        group.iter().for_each(|&counter| owners[counter as usize].push(at));
    }
    groups.sort_by_cached_key(|group| {
        let others: hashbrown::HashSet<_> = group.iter().flat_map(|&counter| &owners[counter as usize]).collect();
        (others.len(), WIDEST + 1 - group.len())
    });
    groups
}
