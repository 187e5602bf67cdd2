//! Proposes orders of the counters.

mod blocks;
mod flows;
mod graph;

use alloc::vec;
use alloc::vec::Vec;

use crate::pace::Pace;
use crate::{Outcome, System};
use flows::Flow;
use graph::{Graph, ends, positions};

/// The counters of each level, from the top.
pub(crate) type Order = Vec<Vec<u32>>;

pub(crate) struct Planner<'a> {
    system: &'a System,
    flows: Vec<Flow>,
    /// Ways to divide the counters into levels. In the last, each is alone.
    partitions: Vec<Order>,
    random: fastrand::Rng,
    round: usize,
    pace: Pace,
}

impl<'a> Planner<'a> {
    pub async fn new(system: &'a System) -> Outcome<Planner<'a>> {
        let mut pace = Pace::default();
        let partitions = blocks::partitions(system, &mut pace).await?;
        let flows = flows::flows(system, &mut pace).await;
        Ok(Planner { system, flows, partitions, random: fastrand::Rng::with_seed(1), round: 0, pace })
    }

    /// Its next proposals start with the first method again.
    pub fn rewind(&mut self) {
        self.round = 0;
    }

    /// From now on each counter has a level to itself.
    pub fn stop_sharing(&mut self) {
        self.partitions.drain(..self.partitions.len() - 1);
    }

    /// New orders, the most promising first. It stops after so many rounds, or so many slices of work.
    pub async fn propose(&mut self, rounds: usize, slices: u64) -> Vec<Order> {
        let (mut rated, until) = (vec![Vec::new(); self.partitions.len()], self.pace.slices() + slices);
        for _ in 0..rounds {
            for (kind, rated) in rated.iter_mut().enumerate() {
                if self.round.is_multiple_of(kind + 1) {
                    rated.push(self.arrange(kind, self.round / (kind + 1)).await);
                }
            }
            self.round += 1;
            if self.pace.slices() > until {
                break;
            }
        }
        // Estimates compare only orders of one partition. Sharing levels is better as a rule.
        let mut ranked = Vec::new();
        for (kind, mut rated) in rated.into_iter().enumerate() {
            rated.sort_by(|left, right| left.0.total_cmp(&right.0));
            rated.dedup_by_key(|order| order.0);
            ranked.extend(rated.into_iter().enumerate().map(|(rank, order)| (rank + kind * (2 * rank + 1), order.1)));
        }
        ranked.sort_by_key(|order| order.0);
        ranked.into_iter().map(|order| order.1).collect()
    }

    /// An order with an estimate of its cost. The rounds go through the methods, and their settings.
    async fn arrange(&mut self, kind: usize, round: usize) -> (f64, Order) {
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
        order = match round % 4 {
            _ if round == 1 => order,
            0 => plain.sloan(&order, self.random.i64(1..5), pace).await,
            1 => graph_with(&self.flows, weight).force(order, pace).await,
            2 => graph_with(&self.flows, 2).sloan(&order, 1, pace).await,
            _ => plain.force(order, pace).await,
        };
        let mut flows = flows::shortest(&self.flows, &counters(&order), pace).await;
        for _ in 0..3 {
            pace.spend(256 * events.len()).await;
            graph_with(&flows, weight).sift(&mut order, 4, pace).await;
            flows = flows::shortest(&flows, &counters(&order), pace).await;
        }
        let positions = positions(&order);
        let open = |flow: &Flow| {
            let (low, high) = ends(flow.iter().map(|term| positions[owners[term.0 as usize] as usize]));
            f64::from(high - low)
        };
        let cost = (plain.span(&order) + 1) as f64 * (flows.iter().map(open).sum::<f64>() + order.len() as f64);
        // Saturation gains most where events start low.
        let ranges = events.iter().map(|event| ends(event.iter().map(|&at| positions[at as usize])));
        if ranges.map(|(low, high)| i64::from(low + high + 1) - order.len() as i64).sum::<i64>() < 0 {
            order.reverse();
        }
        (cost, order.iter().map(|&at| blocks[at as usize].clone()).collect())
    }
}
