//! Weighted sums of counters that no event changes. A diagram has to remember the partial sum of each that spans a level.
//!
//! They only guide the order, so they are computed modulo a prime, and given up when that takes long.

use alloc::vec;
use alloc::vec::Vec;

use crate::System;
use crate::pace::Pace;

const PRIME: u64 = (1 << 31) - 1;
/// The most terms to write in one elimination.
const EFFORT: usize = 1 << 21;

/// Counters or positions in ascending order, with factors that are not zero.
pub(super) type Flow = Vec<(u32, u32)>;

/// `left * times - right * less`
fn combine(left: &Flow, times: u32, right: &Flow, less: u32) -> Flow {
    let (times, less) = (u64::from(times), PRIME - u64::from(less));
    let (mut left, mut right, mut sum) = (left.iter().peekable(), right.iter().peekable(), Vec::new());
    while let Some(at) = left.peek().into_iter().chain(right.peek()).map(|term| term.0).min() {
        let factor = |term: Option<&(u32, u32)>| term.map_or(0, |term| u64::from(term.1));
        let total =
            factor(left.next_if(|term| term.0 == at)) * times + factor(right.next_if(|term| term.0 == at)) * less;
        sum.extend(Some((at, (total % PRIME) as u32)).filter(|term| term.1 != 0));
    }
    sum
}

/// A basis of them.
pub(super) async fn flows(system: &System, pace: &mut Pace) -> Vec<Flow> {
    let counters = 0..system.initial.len() as u32;
    let mut flows: Vec<Flow> = counters.clone().map(|counter| vec![(counter, 1)]).collect();
    // For each counter, at least the flows that have it.
    let mut users: Vec<_> = counters.map(|counter| vec![counter]).collect();
    let mut events: Vec<_> = system.events.iter().collect();
    events.sort_by_key(|changes| changes.iter().filter(|change| change.adds != 0).count());
    let mut effort = 0;
    for changes in events {
        let (mut effects, before) = (Vec::new(), effort);
        for change in changes.iter().filter(|change| change.adds != 0) {
            let (users, adds) = (&mut users[change.counter as usize], change.adds.rem_euclid(PRIME as i64) as u64);
            users.sort_unstable();
            users.dedup();
            users.retain(|&user| {
                let flow = &flows[user as usize];
                let found = flow.binary_search_by_key(&change.counter, |term| term.0);
                found.map(|at| effects.push((user, u64::from(flow[at].1) * adds % PRIME))).is_ok()
            });
        }
        effects.sort_unstable();
        let total = |same: &[(u32, u64)]| (same[0].0, (same.iter().map(|part| part.1).sum::<u64>() % PRIME) as u32);
        let upset: Vec<_> = effects.chunk_by(|a, b| a.0 == b.0).map(total).filter(|flow| flow.1 != 0).collect();
        if let Some(&(pivot, effect)) = upset.iter().min_by_key(|flow| flows[flow.0 as usize].len()) {
            let spent = core::mem::take(&mut flows[pivot as usize]);
            for &(other, own) in upset.iter().filter(|flow| flow.0 != pivot) {
                flows[other as usize] = combine(&flows[other as usize], effect, &spent, own);
                spent.iter().for_each(|term| users[term.0 as usize].push(other));
                effort += flows[other as usize].len() + spent.len();
            }
        }
        if effort > 4 * EFFORT {
            return Vec::new();
        }
        pace.spend(4 * (effort - before) + 16 * effects.len()).await;
    }
    flows.retain(|flow| flow.len() > 1);
    flows
}

/// The basis whose spans are shortest in an order of the counters. No two of its flows start or end together.
pub(super) async fn shortest(flows: &[Flow], order: &[u32], pace: &mut Pace) -> Vec<Flow> {
    let (positions, last) = (super::graph::positions(order), order.len().saturating_sub(1) as u32);
    let renamed = |flow: &Flow, name: &dyn Fn(u32) -> u32| {
        let mut flow: Flow = flow.iter().map(|&(at, factor)| (name(at), factor)).collect();
        flow.sort_unstable();
        flow
    };
    let mut rows: Vec<_> = flows.iter().map(|flow| renamed(flow, &|counter| positions[counter as usize])).collect();
    let mut effort = 0;
    for _ in 0..2 {
        let mut starting = vec![Flow::new(); order.len()];
        for mut row in rows {
            let before = effort;
            while let Some(&(start, _)) = row.first() {
                let pivot = &mut starting[start as usize];
                if pivot.last().is_none_or(|end| end.0 > row[row.len() - 1].0) {
                    core::mem::swap(pivot, &mut row);
                }
                if !row.is_empty() {
                    effort += row.len() + pivot.len();
                    row = combine(&row, pivot[0].1, pivot, row[0].1);
                }
            }
            if effort > EFFORT {
                return flows.to_vec();
            }
            pace.spend(64 + 4 * (effort - before)).await;
        }
        rows = starting.iter().filter(|row| !row.is_empty()).map(|row| renamed(row, &|at| last - at)).collect();
    }
    rows.iter().map(|row| renamed(row, &|at| order[at as usize])).collect()
}
