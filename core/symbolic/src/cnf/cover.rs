//! Chooses the nodes that become gates, and their operands: priority cuts, ranked by the flow of their cost.

use alloc::vec;
use alloc::vec::Vec;

use hashbrown::HashMap;
use ravel_base::{Meter, Stop};
use ravel_circuit::{Lit, Node};

use super::truth::{self, VAR, VARS};

/// How many cuts each node offers to its users, besides itself.
const KEPT: usize = 5;
/// What a variable costs, in clauses.
const GATE_COST: f32 = 4.0;
const PASSES: usize = 2;

/// A node as a function of some nodes below it.
#[derive(Clone, Copy, Default)]
pub struct Cut {
    pub table: u64,
    /// Ascending.
    leaves: [u32; VARS],
    size: u8,
    /// Its own cost, and its share of the cost of its leaves.
    flow: f32,
}

impl Cut {
    fn of(node: usize) -> Cut {
        Cut { table: VAR[0], leaves: [node as u32; VARS], size: 1, flow: 0.0 }
    }

    pub fn leaves(&self) -> &[u32] {
        &self.leaves[..self.size as usize]
    }

    /// If the function is a conjunction of literals or the negation of one: whether it is negated, and the literals.
    pub fn conjunction(&self) -> Option<(bool, impl Iterator<Item = Lit>)> {
        let rows = u64::MAX >> (64 - (1 << self.size));
        let (negated, table) = [(false, self.table & rows), (true, !self.table & rows)]
            .into_iter()
            .find(|(_, table)| table.count_ones() == 1)?;
        let row = table.trailing_zeros();
        let lit = move |(at, &leaf): (usize, &u32)| Lit::of(leaf as usize).negated_if(row >> at & 1 == 0);
        Some((negated, self.leaves().iter().enumerate().map(lit)))
    }

    fn and(&self, other: &Cut) -> Option<Cut> {
        let mut cut = Cut::default();
        let (ours, theirs, mut i, mut j) = (self.leaves(), other.leaves(), 0, 0);
        let mut moves = [[0; VARS]; 2];
        while i < ours.len() || j < theirs.len() {
            let (a, b) = (ours.get(i).copied().unwrap_or(u32::MAX), theirs.get(j).copied().unwrap_or(u32::MAX));
            *cut.leaves.get_mut(cut.size as usize)? = a.min(b);
            if a <= b {
                moves[0][i] = cut.size;
                i += 1;
            }
            if b <= a {
                moves[1][j] = cut.size;
                j += 1;
            }
            cut.size += 1;
        }
        let spread = |table, moves: &[u8]| {
            moves.iter().enumerate().rev().fold(table, |table, (from, &to)| truth::rename(table, from, to as usize))
        };
        cut.table = spread(self.table, &moves[0][..i]) & spread(other.table, &moves[1][..j]);
        // Where paths meet again, a leaf may cancel out.
        if (cut.size as usize) < i + j {
            for at in 0..core::mem::take(&mut cut.size) as usize {
                if truth::depends_on(cut.table, at) {
                    cut.table = truth::rename(cut.table, at, cut.size as usize);
                    cut.leaves[cut.size as usize] = cut.leaves[at];
                    cut.size += 1;
                }
            }
        }
        Some(cut)
    }
}

/// For each node, its cut, and how many roots and gates use it. A node that is used is a leaf or a gate.
pub fn choose(nodes: &[Node], roots: &[Lit], meter: &Meter) -> Result<(Vec<Cut>, Vec<u32>), Stop> {
    let fanouts = count_uses(nodes, roots, |node| match nodes[node] {
        Node::And(a, b) => Some([a.node(), b.node()]).into_iter().flatten(),
        _ => None.into_iter().flatten(),
    });
    let mut shares: Vec<f32> = fanouts.iter().map(|&count| count.max(1) as f32).collect();
    let (mut best, mut uses) = (vec![Cut::default(); nodes.len()], Vec::new());
    let mut is_root = vec![false; nodes.len()];
    roots.iter().for_each(|root| is_root[root.node()] = true);
    let mut costs = HashMap::new();
    for _ in 0..PASSES {
        // A node's cuts are dropped when its last user has seen them.
        let (mut offers, mut waiting) = (vec![Vec::<Cut>::new(); nodes.len()], fanouts.clone());
        let mut flows = vec![0.0; nodes.len()];
        for (node, &kind) in nodes.iter().enumerate() {
            if node % 1024 == 0 {
                meter.poll()?;
            }
            let (Node::And(a, b), 1..) = (kind, fanouts[node]) else { continue };
            let offered = |lit: Lit| {
                let sign = if lit.is_negated() { u64::MAX } else { 0 };
                let cuts = offers[lit.node()].iter().copied().chain([Cut::of(lit.node())]);
                cuts.map(move |cut| Cut { table: cut.table ^ sign, ..cut })
            };
            let mut kept: Vec<Cut> = Vec::with_capacity(KEPT + 1);
            for left in offered(a) {
                for mut cut in offered(b).filter_map(|right| left.and(&right)) {
                    if kept.iter().any(|other| other.leaves() == cut.leaves()) {
                        continue;
                    }
                    let own = *costs.entry(cut.table).or_insert_with(|| cost(cut.table));
                    cut.flow = own + cut.leaves().iter().map(|&leaf| flows[leaf as usize]).sum::<f32>();
                    kept.insert(kept.partition_point(|other| (other.flow, other.size) <= (cut.flow, cut.size)), cut);
                    kept.truncate(KEPT);
                }
            }
            best[node] = kept[0];
            // A root is paid for in any case.
            flows[node] = if is_root[node] { 0.0 } else { kept[0].flow / shares[node] };
            offers[node] = kept;
            for operand in [a.node(), b.node()] {
                waiting[operand] -= 1;
                if waiting[operand] == 0 {
                    offers[operand] = Vec::new();
                }
            }
        }
        uses = count_uses(nodes, roots, |node| best[node].leaves().iter().map(|&leaf| leaf as usize));
        for (share, &count) in shares.iter_mut().zip(&uses) {
            *share = ((*share + 2.0 * count as f32) / 3.0).max(1.0);
        }
    }
    Ok((best, uses))
}

fn cost(table: u64) -> f32 {
    let mut cost = GATE_COST;
    for table in [table, !table] {
        truth::cubes(table, &mut |_| cost += 1.0);
    }
    cost
}

fn count_uses<I: Iterator<Item = usize>>(nodes: &[Node], roots: &[Lit], operands: impl Fn(usize) -> I) -> Vec<u32> {
    let mut uses = vec![0; nodes.len()];
    roots.iter().for_each(|root| uses[root.node()] += 1);
    for node in (0..nodes.len()).rev() {
        if uses[node] > 0 {
            operands(node).for_each(|operand| uses[operand] += 1);
        }
    }
    uses
}
