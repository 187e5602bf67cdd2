//! Proposes orders of the counters.

mod blocks;
mod flows;
mod graph;

use alloc::vec;
use alloc::vec::Vec;

use crate::System;
use crate::pace::Pace;
use flows::Flow;
use graph::{Graph, ends, positions};

#[derive(Clone, Debug)]
pub struct Proposal {
    /// The counters of each level, from the top.
    pub levels: Vec<Vec<u32>>,
    pub cost: f64,
    pub info: [f64; 8],
}

pub struct Planner<'a> {
    system: &'a System,
    flows: Vec<Flow>,
    partitions: Vec<Vec<Vec<u32>>>,
    random: fastrand::Rng,
    round: usize,
    pub(crate) pace: Pace,
}

impl<'a> Planner<'a> {
    pub async fn new(system: &'a System) -> Planner<'a> {
        let mut pace = Pace::default();
        let flows = flows::flows(system, &mut pace).await;
        let mut partitions = vec![blocks::blocks(system, true), blocks::blocks(system, false)];
        partitions.dedup();
        Planner { system, flows, partitions, random: fastrand::Rng::with_seed(1), round: 0, pace }
    }

    pub async fn propose(&mut self) -> Proposal {
        let (kind, round) = (self.round % self.partitions.len(), self.round / self.partitions.len());
        self.round += 1;
        let (blocks, pace) = (&self.partitions[kind], &mut self.pace);
        let mut owners = vec![0; self.system.initial.len()];
        (0..).zip(blocks).for_each(|(at, block)| block.iter().for_each(|&counter| owners[counter as usize] = at));
        let events = self.system.events.iter().filter(|changes| changes.iter().any(|change| change.adds != 0));
        let events: Vec<Vec<u32>> =
            events.map(|changes| changes.iter().map(|change| owners[change.counter as usize]).collect()).collect();
        let graph_with = |flows: &[Flow], weight: i64| {
            let flows = flows.iter().map(|flow| (flow.iter().map(|term| owners[term.0 as usize]).collect(), weight));
            Graph::new(blocks.len(), events.iter().map(|edge| (edge.clone(), 2)).chain(flows).collect())
        };
        let counters = |order: &[u32]| order.iter().flat_map(|&at| &blocks[at as usize]).copied().collect::<Vec<_>>();
        let plain = graph_with(&[], 0);
        let mut order: Vec<_> = (0..blocks.len() as u32).collect();
        if round > 3 {
            self.random.shuffle(&mut order);
        }
        let weight = [6, 2, 20][round % 3];
        order = match round {
            0 | 1 => order,
            _ if round % 4 == 2 => plain.sloan(&order, self.random.i64(1..5), pace).await,
            _ if round % 4 == 0 => graph_with(&self.flows, 2).sloan(&order, 1, pace).await,
            _ if round % 4 == 1 => graph_with(&self.flows, weight).force(order, pace).await,
            _ => plain.force(order, pace).await,
        };
        let mut flows = flows::shortest(&self.flows, &counters(&order), pace).await;
        for _ in 0..if round == 0 { 0 } else { 3 } {
            graph_with(&flows, weight).sift(&mut order, 4, pace).await;
            flows = flows::shortest(&flows, &counters(&order), pace).await;
        }
        let positions = positions(&order);
        let n = order.len();
        let mut open = vec![0i32; n + 1];
        for flow in &flows {
            let (low, high) = ends(flow.iter().map(|term| positions[owners[term.0 as usize] as usize]));
            open[low as usize] += 1;
            open[high as usize] -= 1;
        }
        let (mut rank, mut sum, mut exp) = (0, 0.0, 0.0);
        for change in open {
            rank += change;
            sum += f64::from(rank);
            exp += (0..rank.min(500)).fold(1.0, |x, _| x * 1.5);
        }
        let (mut tops, mut bottoms) = (0, 0);
        for edge in &events {
            let (low, high) = ends(edge.iter().map(|&at| positions[at as usize]));
            tops += n - low as usize;
            bottoms += high as usize + 1;
        }
        if tops > bottoms {
            order.reverse();
        }
        let span = plain.span(&order) as f64;
        let info =
            [kind as f64, round as f64, n as f64, span, sum, exp, tops.min(bottoms) as f64, tops.max(bottoms) as f64];
        let levels = order.iter().map(|&at| blocks[at as usize].clone()).collect();
        Proposal { levels, cost: (span + 1.0) * (sum + n as f64), info }
    }
}
