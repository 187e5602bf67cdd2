//! A short round trip that meets a condition, within a component that does.

use alloc::collections::BTreeMap;
use alloc::sync::Arc;
use alloc::vec;
use alloc::vec::Vec;

use ravel_base::{Meter, Stop};

use super::components::Component;
use super::condition::Marks;
use super::rows;
use super::terms::{Id, Terms};
use super::{Edge, Graph, Hop, NONE};
use crate::list::{List, Pace};

/// How many hops may be looked at in order to shorten a cycle.
const EFFORT: usize = 1 << 23;

pub(super) struct Tour<'a> {
    pub graph: &'a Graph,
    pub terms: &'a Terms,
    pub marks: &'a Marks,
    pub condition: Id,
    pub component: &'a Component,
    pub meter: &'a Arc<Meter>,
}

impl Tour<'_> {
    /// A cycle from the entry. It heads for the nearest mark that it lacks, and then for home.
    pub fn cycle(&self) -> Result<Vec<Hop>, Stop> {
        let Component { entry, present, .. } = self.component;
        let stays = |edge: &&Edge| edge.target == *entry && self.enough(self.marks.of(edge.label));
        if let Some(edge) = self.graph.edges(*entry)?.iter().find(stays) {
            return Ok(vec![Hop { node: *entry, label: edge.label }]);
        }
        let mut fresh = List::filled(self.meter, self.graph.len(), false)?;
        let (mut hops, mut seen, mut at) = (Vec::new(), self.marks.none(), *entry);
        while hops.is_empty() || at != *entry || !self.enough(&seen) {
            let mut wanted = self.marks.none();
            self.marks.missing(self.terms, self.condition, &seen, present, &mut wanted);
            let home = wanted == self.marks.none();
            let goal = |edge: Edge| {
                if home { edge.target == *entry } else { rows::meet(self.marks.of(edge.label), &wanted) }
            };
            let known = hops.len();
            at = self.walk(at, goal, &mut fresh, &mut hops)?;
            hops[known..].iter().for_each(|hop| rows::add(&mut seen, self.marks.of(hop.label)));
        }
        self.shorten(&mut hops)?;
        Ok(hops)
    }

    fn enough(&self, seen: &[u64]) -> bool {
        self.marks.satisfy(self.terms, self.condition, seen)
    }

    /// Adds to `hops` a shortest path in the component whose last edge is a `goal`, and returns where that leads.
    fn walk(
        &self,
        from: u32,
        goal: impl Fn(Edge) -> bool,
        fresh: &mut [bool],
        hops: &mut Vec<Hop>,
    ) -> Result<u32, Stop> {
        let banned: Vec<u64> = self.component.present.iter().map(|word| !word).collect();
        let mut inside = List::filled(self.meter, rows::width(self.graph.len()), 0)?;
        for &node in self.component.nodes.iter() {
            rows::set(&mut inside, node as usize);
            fresh[node as usize] = node != from;
        }
        // Each edge that led to a fresh node, with the place of its source in this queue.
        let mut queue = List::filled(self.meter, 1, (Edge { target: from, label: NONE }, NONE))?;
        let mut pace = Pace::new(self.meter);
        let mut next = 0;
        let mut step = 'search: loop {
            let edges = self.graph.edges(queue[next as usize].0.target)?;
            pace.spend(edges.len())?;
            for &edge in edges.iter() {
                if !rows::has(&inside, edge.target as usize) || rows::meet(self.marks.of(edge.label), &banned) {
                    continue;
                }
                if goal(edge) {
                    break 'search (edge, next);
                }
                if core::mem::take(&mut fresh[edge.target as usize]) {
                    queue.push((edge, next))?;
                }
            }
            next += 1;
        };
        let (end, known) = (step.0.target, hops.len());
        while step.1 != NONE {
            let source = queue[step.1 as usize];
            hops.push(Hop { node: source.0.target, label: step.0.label });
            step = source;
        }
        hops[known..].reverse();
        Ok(end)
    }

    /// Drops the detours that the condition can do without, stuttering steps among them.
    fn shorten(&self, hops: &mut Vec<Hop>) -> Result<(), Stop> {
        let mut effort = 0;
        'again: loop {
            self.meter.poll()?;
            effort += hops.len();
            let mut visits = BTreeMap::<u32, Vec<usize>>::new();
            for end in 0..=hops.len() {
                let earlier = visits.entry(hops[end % hops.len()].node).or_default();
                for &start in earlier.iter().filter(|&&start| end - start < hops.len()) {
                    effort += hops.len() + self.terms.size(self.condition);
                    if effort > EFFORT {
                        return Ok(());
                    }
                    let mut seen = self.marks.none();
                    hops[..start]
                        .iter()
                        .chain(&hops[end..])
                        .for_each(|hop| rows::add(&mut seen, self.marks.of(hop.label)));
                    if self.enough(&seen) {
                        hops.drain(start..end);
                        continue 'again;
                    }
                }
                earlier.push(end);
            }
            return Ok(());
        }
    }
}
