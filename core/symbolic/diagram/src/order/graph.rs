//! Orders the vertices of a hypergraph so that its edges are short.

use alloc::collections::BinaryHeap;
use alloc::vec;
use alloc::vec::Vec;

use hashbrown::HashSet;

use crate::pace::Pace;

/// How far sifting moves a vertex at once.
const WINDOW: usize = 256;

pub(super) struct Graph {
    /// Each has a weight, and two vertices or more.
    edges: Vec<(Vec<u32>, i64)>,
    touching: Vec<Vec<u32>>,
    pins: usize,
}

pub(super) fn positions(order: &[u32]) -> Vec<u32> {
    let mut positions = vec![0; order.len()];
    (0..).zip(order).for_each(|(at, &vertex)| positions[vertex as usize] = at);
    positions
}

/// The least and the greatest.
pub(super) fn ends(positions: impl Iterator<Item = u32>) -> (u32, u32) {
    positions.fold((u32::MAX, 0), |(low, high), at| (low.min(at), high.max(at)))
}

impl Graph {
    pub fn new(vertices: usize, mut edges: Vec<(Vec<u32>, i64)>) -> Graph {
        for (edge, _) in &mut edges {
            edge.sort_unstable();
            edge.dedup();
        }
        edges.retain(|edge| edge.0.len() > 1);
        edges.sort_unstable();
        edges.dedup();
        let mut touching = vec![Vec::new(); vertices];
        for (at, (edge, _)) in (0..).zip(&edges) {
            edge.iter().for_each(|&vertex| touching[vertex as usize].push(at));
        }
        Graph { pins: vertices + edges.iter().map(|edge| edge.0.len()).sum::<usize>(), edges, touching }
    }

    fn members(&self, edge: u32) -> &[u32] {
        &self.edges[edge as usize].0
    }

    /// The vertices that `start` is connected to, nearest first, each with its distance.
    fn spread(&self, start: u32) -> Vec<(u32, i64)> {
        let (mut found, mut at) = (vec![(start, 0)], 0);
        let (mut seen, mut crossed) = (HashSet::<u32>::from_iter([start]), HashSet::new());
        while let Some(&(vertex, distance)) = found.get(at) {
            for &edge in self.touching[vertex as usize].iter().filter(|&&edge| crossed.insert(edge)) {
                found.extend(
                    self.members(edge).iter().filter(|&&next| seen.insert(next)).map(|&next| (next, distance + 1)),
                );
            }
            at += 1;
        }
        found
    }

    /// Sloan's method: it crosses each component from one far end to the other, and keeps few edges open. `pull` weighs
    /// the first aim against the second, and `seeds` has all vertices.
    pub async fn sloan(&self, seeds: &[u32], pull: i64, pace: &mut Pace) -> Vec<u32> {
        const PLACED: i64 = i64::MIN;
        let (mut order, mut priority) = (Vec::new(), vec![0; seeds.len()]);
        let mut left: Vec<_> = self.edges.iter().map(|edge| edge.0.len()).collect();
        for &seed in seeds {
            if priority[seed as usize] == PLACED {
                continue;
            }
            let component = self.spread(self.spread(seed).last().map_or(seed, |far| far.0));
            for &(vertex, distance) in &component {
                let opens: i64 = self.touching[vertex as usize].iter().map(|&edge| self.edges[edge as usize].1).sum();
                priority[vertex as usize] = pull * distance - 2 * opens;
            }
            let start = component.last().map_or(seed, |far| far.0);
            let mut queue = BinaryHeap::from([(0, start)]);
            while let Some((_, vertex)) = queue.pop() {
                if core::mem::replace(&mut priority[vertex as usize], PLACED) == PLACED {
                    continue;
                }
                order.push(vertex);
                for &edge in &self.touching[vertex as usize] {
                    let ((members, weight), left) = (&self.edges[edge as usize], &mut left[edge as usize]);
                    *left -= 1;
                    let gain = 2 * weight * (i64::from(*left + 1 == members.len()) + i64::from(*left == 1));
                    for &other in members.iter().take_while(|_| gain > 0) {
                        if priority[other as usize] != PLACED {
                            priority[other as usize] += gain;
                            queue.push((priority[other as usize], other));
                        }
                    }
                }
                pace.spend(64 * self.touching[vertex as usize].len()).await;
            }
        }
        order
    }

    pub fn span(&self, order: &[u32]) -> i64 {
        let positions = positions(order);
        let span = |(members, weight): &(Vec<u32>, i64)| {
            let (low, high) = ends(members.iter().map(|&vertex| positions[vertex as usize]));
            i64::from(high - low) * weight
        };
        self.edges.iter().map(span).sum()
    }

    /// FORCE, of Aloul, Markov and Sakallah: each vertex moves to the mean of the centres of its edges.
    pub async fn force(&self, mut order: Vec<u32>, pace: &mut Pace) -> Vec<u32> {
        let (mut best, mut idle) = ((self.span(&order), order.clone()), 0);
        for _ in 0..100 {
            let positions = positions(&order);
            let mut pulls: Vec<_> = positions.iter().map(|&at| (f64::from(at) * 1e-3, 1e-3)).collect();
            for (members, weight) in &self.edges {
                let total: f64 = members.iter().map(|&vertex| f64::from(positions[vertex as usize])).sum();
                let (centre, weight) = (total / members.len() as f64, *weight as f64);
                for &vertex in members {
                    let pull = &mut pulls[vertex as usize];
                    *pull = (pull.0 + centre * weight, pull.1 + weight);
                }
            }
            let goal = |vertex: &u32| pulls[*vertex as usize].0 / pulls[*vertex as usize].1;
            order.sort_by(|left, right| goal(left).total_cmp(&goal(right)));
            let span = self.span(&order);
            idle += 1;
            if span < best.0 {
                (best, idle) = ((span, order.clone()), 0);
            } else if idle > 4 {
                break;
            }
            pace.spend(2 * self.pins + 16 * order.len()).await;
        }
        best.1
    }

    /// Moves each vertex in turn to where the sum of spans is least.
    pub async fn sift(&self, order: &mut [u32], passes: usize, pace: &mut Pace) {
        let mut positions = positions(order);
        let span_of = |edge: u32, positions: &[u32]| ends(self.members(edge).iter().map(|&at| positions[at as usize]));
        // For each vertex, the weight of the edges that start there, less that of those that end there.
        let mut balance = vec![0; order.len()];
        let tally = |edge: u32, sign: i64, (low, high): (u32, u32), order: &[u32], balance: &mut [i64]| {
            balance[order[low as usize] as usize] += sign * self.edges[edge as usize].1;
            balance[order[high as usize] as usize] -= sign * self.edges[edge as usize].1;
        };
        (0..self.edges.len() as u32).for_each(|edge| tally(edge, 1, span_of(edge, &positions), order, &mut balance));
        let mut bends = vec![(0, 0); order.len()];
        for _ in 0..passes {
            let mut moved = false;
            for vertex in 0..order.len() as u32 {
                let (from, own) = (positions[vertex as usize] as usize, &self.touching[vertex as usize]);
                // `bends` has the weights of its own edges, where their other vertices start and end.
                let (mut others, mut slope, mut work) = (Vec::new(), 0, 0);
                for &edge in own {
                    let rest = self.members(edge).iter().filter(|&&other| other != vertex);
                    let (low, high) = ends(rest.map(|&other| positions[other as usize]));
                    let weight = self.edges[edge as usize].1;
                    tally(edge, -1, (low.min(from as u32), high.max(from as u32)), order, &mut balance);
                    bends[low as usize].0 += weight;
                    bends[high as usize].1 += weight;
                    slope += weight * (i64::from(high < from as u32) - i64::from(low > from as u32));
                    others.extend([low, high]);
                    work += 8 + self.members(edge).len();
                }
                // The cost of a place is the weight of other edges that pass it, and the length of its own.
                let mut best = (0, from);
                let (mut cost, mut rise) = (0, slope);
                for at in (from + 1..order.len()).take(WINDOW) {
                    cost += balance[order[at] as usize] + rise + bends[at].0;
                    rise += bends[at].0 + bends[at].1;
                    best = if cost < best.0 { (cost, at) } else { best };
                }
                let (mut cost, mut rise) = (0, -slope);
                for at in (0..from).rev().take(WINDOW) {
                    cost += rise - balance[order[at] as usize] + bends[at].1;
                    rise += bends[at].0 + bends[at].1;
                    best = if cost < best.0 { (cost, at) } else { best };
                }
                others.into_iter().for_each(|at| bends[at as usize] = (0, 0));
                let range = from.min(best.1)..from.max(best.1) + 1;
                if best.1 > from {
                    order[range.clone()].rotate_left(1)
                } else {
                    order[range.clone()].rotate_right(1)
                }
                range.for_each(|at| positions[order[at] as usize] = at as u32);
                own.iter().for_each(|&edge| tally(edge, 1, span_of(edge, &positions), order, &mut balance));
                moved |= best.1 != from;
                pace.spend(2 * work + order.len().min(2 * WINDOW)).await;
            }
            if !moved {
                break;
            }
        }
    }
}
