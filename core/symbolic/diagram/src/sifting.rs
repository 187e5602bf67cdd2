//! Rudell's sifting on a copy of a set: each level in turn moves to where the diagram is smallest.

use alloc::vec::Vec;
use core::cmp::Reverse;
use core::hash::BuildHasher;

use hashbrown::{DefaultHashBuilder, HashTable};

use crate::Layers;
use crate::layers::{Layer, Nodes};
use crate::order::Order;
use crate::pace::Pace;

/// How far a level moves past the best place that it has found.
const PATIENCE: usize = 24;

impl Layers {
    /// It stops after about so many slices of work.
    pub(crate) async fn sift(&mut self, slices: u64) -> Order {
        let (mut size, mut pace) = (self.size(), Pace::default());
        let layers = &mut self.layers;
        loop {
            let mut largest: Vec<_> = layers.iter().map(|layer| (layer.nodes.size(), layer.counters[0])).collect();
            largest.sort_unstable_by_key(|&layer| Reverse(layer));
            let before = size;
            for (_, counter) in largest {
                let Some(start) = layers.iter().position(|layer| layer.counters[0] == counter) else { continue };
                let (mut at, mut best) = (start, (size, start));
                for end in [Some(0), Some(layers.len() - 1), None] {
                    // The last leg leads back to the best place.
                    while at != end.unwrap_or(best.1) {
                        let to = if end.unwrap_or(best.1) < at { at - 1 } else { at + 1 };
                        let is_new = end.is_some() && to.abs_diff(start) > at.abs_diff(start);
                        let is_far = at.abs_diff(best.1).min(at.abs_diff(start)) >= PATIENCE;
                        if is_new && (size > best.0 + best.0 / 4 || is_far || pace.slices() >= slices) {
                            break;
                        }
                        let pair = at.min(to)..=at.max(to);
                        let size_of = |pair: &[Layer]| pair[0].nodes.size() + pair[1].nodes.size();
                        let rest = size - size_of(&layers[pair.clone()]);
                        let Some(work) = swap(&mut layers[pair.clone()], 8 * before + 1024) else { break };
                        (size, at) = (rest + size_of(&layers[pair]), to);
                        best = if size < best.0 { (size, at) } else { best };
                        pace.spend(64 + 8 * work).await;
                    }
                }
                if pace.slices() >= slices {
                    break;
                }
            }
            if size + size / 16 >= before {
                return layers.iter().map(|layer| layer.counters.clone()).collect();
            }
        }
    }
}

/// Exchanges two layers and returns the number of paths through them, unless that is more than `most`.
fn swap(pair: &mut [Layer], most: usize) -> Option<usize> {
    let (upper, lower) = (&pair[0].nodes, &pair[1].nodes);
    let work = Some(upper.edges.iter().map(|edge| lower.get(edge.1).len()).sum()).filter(|&work| work <= most)?;
    let (mut above, mut below, mut paths) = (Nodes::default(), Nodes::default(), Vec::new());
    let (mut known, hasher) = (HashTable::with_capacity(lower.len()), DefaultHashBuilder::default());
    for edges in upper.iter() {
        paths.clear();
        for &(first, middle) in edges {
            paths.extend(lower.get(middle).iter().map(|&(second, child)| (second, first, child)));
        }
        paths.sort_unstable();
        for same in paths.chunk_by(|left, right| left.0 == right.0) {
            let start = below.edges.len();
            below.edges.extend(same.iter().map(|&(_, first, child)| (first, child)));
            let hash = hasher.hash_one(&below.edges[start..]);
            let node = match known.find(hash, |&node| *below.get(node) == below.edges[start..]) {
                Some(&node) => {
                    below.edges.truncate(start);
                    node
                }
                None => *known.insert_unique(hash, below.close(), |&node| hasher.hash_one(below.get(node))).get(),
            };
            above.edges.push((same[0].0, node));
        }
        above.close();
    }
    pair.swap(0, 1);
    (pair[0].nodes, pair[1].nodes) = (above, below);
    Some(work)
}
