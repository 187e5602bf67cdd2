//! A copy of one set, level by level, for counting and for export.

use alloc::sync::Arc;
use alloc::vec;
use alloc::vec::Vec;

use hashbrown::HashMap;
use num_bigint::BigUint;
use ravel_base::{Lease, Meter};

use crate::levels::{Levels, Numbered};
use crate::pace::Pace;
use crate::store::{EMPTY, Node, Store};
use crate::{Change, Outcome};

/// A set as plain data, with one counter in each level.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Export {
    /// The counter of each level, from the top.
    pub order: Vec<u32>,
    /// The nodes of each level. A node lists amounts in ascending order, each with a node of the next level, or with 0
    /// in the last. The top level has one node, unless the set is empty.
    pub levels: Vec<Vec<Vec<(i64, u32)>>>,
}

pub(crate) struct Layer {
    pub counters: Vec<u32>,
    /// The values that occur.
    pub amounts: Vec<Vec<i64>>,
    pub nodes: Nodes,
}

/// Each edge is a position in its layer's `amounts`, and a node of the next layer.
#[derive(Default)]
pub(crate) struct Nodes {
    pub edges: Vec<(u32, u32)>,
    ends: Vec<u32>,
}

impl Nodes {
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn size(&self) -> usize {
        self.ends.len() + self.edges.len()
    }

    pub fn get(&self, node: u32) -> &[(u32, u32)] {
        let start = node.checked_sub(1).map_or(0, |before| self.ends[before as usize]);
        &self.edges[start as usize..self.ends[node as usize] as usize]
    }

    pub fn iter(&self) -> impl Iterator<Item = &[(u32, u32)]> {
        (0..self.len() as u32).map(|node| self.get(node))
    }

    /// Makes a node of the edges that belong to none yet.
    pub fn close(&mut self) -> u32 {
        self.ends.push(self.edges.len() as u32);
        self.ends.len() as u32 - 1
    }
}

pub struct Layers {
    /// From the top.
    pub(crate) layers: Vec<Layer>,
    is_empty: bool,
    meter: Arc<Meter>,
    _lease: Lease,
}

impl Layers {
    pub(crate) fn new(store: &Store, levels: &Levels, root: Node, meter: &Arc<Meter>) -> Outcome<Layers> {
        let (mut layers, mut here, mut bytes) = (Vec::new(), Numbered::new(), 0);
        if root != EMPTY {
            here.number(root);
        }
        for level in (1..=levels.top()).rev() {
            let (mut values, mut below) = (Numbered::new(), Numbered::new());
            let mut nodes = Nodes::default();
            for at in 0..here.len() as u32 {
                let edges = store.edges(here[at]).iter();
                nodes.edges.extend(edges.map(|edge| (values.number(edge.value), below.number(edge.child))));
                nodes.close();
            }
            bytes += 16 * nodes.size();
            let amounts = (0..values.len() as u32).map(|at| levels.amounts(level, values[at]).to_vec()).collect();
            layers.push(Layer { counters: levels.counters[level as usize].clone(), amounts, nodes });
            here = below;
        }
        Ok(Layers { layers, is_empty: root == EMPTY, meter: meter.clone(), _lease: meter.lease(bytes)? })
    }

    /// The number of nodes and edges.
    pub fn size(&self) -> usize {
        self.layers.iter().map(|layer| layer.nodes.size()).sum()
    }

    /// The largest amount of any counter.
    pub fn largest(&self) -> i64 {
        self.layers.iter().flat_map(|layer| &layer.amounts).flatten().copied().max().unwrap_or(0)
    }

    /// The number of members, and of pairs of a member and an event that can happen in it.
    pub async fn count(&self, events: &[Vec<Change>]) -> Outcome<(BigUint, BigUint)> {
        let mut homes = HashMap::new();
        for (depth, layer) in self.layers.iter().enumerate() {
            homes.extend(layer.counters.iter().enumerate().map(|(slot, &counter)| (counter, (depth, slot))));
        }
        // Each event's needs become a chain from the bottom up, and equal chains are counted together.
        let (mut chains, mut starting) = (Numbered::new(), vec![Vec::new(); self.layers.len() + 1]);
        let met = chains.number(((self.layers.len(), 0), 0, 0));
        for changes in events {
            let needs = changes.iter().filter(|change| change.needs > 0);
            let mut needs: Vec<_> = needs.map(|change| (homes[&change.counter], change.needs)).collect();
            needs.sort_unstable();
            let chain = needs.into_iter().rev().fold(met, |rest, (home, least)| chains.number((home, least, rest)));
            starting[chains[chain].0.0].push(chain);
        }
        // For each node, the paths that lead to it, and the pairs of a path and an event by the needs that are left.
        let mut paths = vec![BigUint::from(u8::from(!self.is_empty))];
        let mut pairs: HashMap<u32, Vec<BigUint>> = HashMap::new();
        let mut pace = Pace::default();
        for (depth, starting) in starting.iter().enumerate() {
            for &chain in starting {
                let counts = pairs.entry(chain).or_insert_with(|| vec![BigUint::ZERO; paths.len()]);
                counts.iter_mut().zip(&paths).for_each(|(count, paths)| *count += paths);
                pace.spend(8 * paths.len()).await;
            }
            let Some(layer) = self.layers.get(depth) else { break };
            let width = self.layers.get(depth + 1).map_or(1, |next| next.nodes.len());
            let each = 48 + paths.first().map_or(0, |count| count.bits() as usize / 8);
            let _lease = self.meter.lease((pairs.len() + 1).saturating_mul((width + paths.len()) * each))?;
            let mut below = vec![BigUint::ZERO; width];
            pace.spend(layer.spread(&paths, &mut below, |_| true)).await;
            paths = below;
            for (mut chain, counts) in core::mem::take(&mut pairs) {
                let mut needs = Vec::new();
                while chains[chain].0.0 == depth {
                    needs.push((chains[chain].0.1, chains[chain].1));
                    chain = chains[chain].2;
                }
                let below = pairs.entry(chain).or_insert_with(|| vec![BigUint::ZERO; width]);
                let admits = |amounts: &[i64]| needs.iter().all(|&(slot, least)| amounts[slot] >= least);
                pace.spend(layer.spread(&counts, below, admits)).await;
            }
        }
        Ok((paths.into_iter().sum(), pairs.into_values().flatten().sum()))
    }

    pub fn export(&self) -> Export {
        let mut export = Export::default();
        // Where the nodes of the layer below have gone.
        let mut moved = vec![0];
        for layer in self.layers.iter().rev() {
            let path = |&(value, child): &(u32, u32)| (&layer.amounts[value as usize][..], moved[child as usize]);
            let mut nodes: Vec<Vec<_>> = layer.nodes.iter().map(|edges| edges.iter().map(path).collect()).collect();
            nodes.iter_mut().for_each(|paths| paths.sort_unstable());
            for (slot, &counter) in layer.counters.iter().enumerate().rev() {
                let mut level = Numbered::new();
                for paths in &mut nodes {
                    let shorter = paths.chunk_by(|left, right| left.0[..slot] == right.0[..slot]).map(|same| {
                        let edges: Vec<_> = same.iter().map(|&(amounts, child)| (amounts[slot], child)).collect();
                        (same[0].0, level.number(edges))
                    });
                    *paths = shorter.collect();
                }
                export.order.push(counter);
                export.levels.push((0..level.len() as u32).map(|at| level[at].clone()).collect());
            }
            moved = nodes.iter().map(|paths| paths[0].1).collect();
        }
        export.order.reverse();
        export.levels.reverse();
        export
    }
}

impl Layer {
    /// Adds each node's count to its children, along the edges that are admitted. It returns the work.
    fn spread(&self, counts: &[BigUint], below: &mut [BigUint], admits: impl Fn(&[i64]) -> bool) -> usize {
        let mut work = below.len();
        for (edges, count) in self.nodes.iter().zip(counts).filter(|(_, count)| count.bits() > 0) {
            let admitted = edges.iter().filter(|edge| admits(&self.amounts[edge.0 as usize]));
            admitted.for_each(|edge| below[edge.1 as usize] += count);
            work += edges.len() * (8 + count.bits() as usize / 128);
        }
        work
    }
}
