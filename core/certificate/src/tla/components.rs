//! Finds ranks by taking a product apart into strongly connected components. No checker runs this.

use alloc::vec;
use alloc::vec::Vec;

use ravel_base::{Meter, Stop};
use ravel_tla_reference::Term;

use super::ranks::Ranks;
use super::tableau::{Edge, Product};

/// `None` if there is a fair cycle.
pub fn rank(product: &mut Product, meter: &Meter) -> Result<Option<Ranks>, Stop> {
    let count = product.nodes.len();
    product.account.add(product.edges.len().saturating_mul(2 * size_of::<Edge>()))?;
    let (mut ranks, mut edges): (Ranks, _) = (vec![Vec::new(); count], product.edges.clone());
    // Each round settles one level, and leaves the edges that need another.
    while !edges.is_empty() {
        let (components, mut concerned) = (components(count, &edges, meter)?, vec![false; count]);
        for edge in &edges {
            (concerned[edge.from as usize], concerned[edge.to as usize]) = (true, true);
        }
        let component = |edge: &Edge| components[edge.from as usize];
        edges.retain(|edge| component(edge) == components[edge.to as usize]);
        edges.sort_by_key(component);
        let (mut blamed, mut left) = (vec![Term::TRUE; count], Vec::new());
        for inner in edges.chunk_by(|one, other| component(one) == component(other)) {
            meter.poll()?;
            let Some(term) = culprit(product, inner) else { return Ok(None) };
            blamed[component(&inner[0]) as usize] = term;
            left.extend(inner.iter().filter(|edge| product.debt(term, edge) == Some(false)));
        }
        for ((levels, &rank), _) in ranks.iter_mut().zip(&components).zip(concerned).filter(|(_, concerned)| *concerned)
        {
            levels.push((rank, blamed[rank as usize]));
        }
        edges = left;
        edges.sort_by_key(|edge: &Edge| edge.from);
    }
    Ok(Some(ranks))
}

/// The term that no edge of a component pays, and that the most add to.
fn culprit(product: &Product, edges: &[Edge]) -> Option<Term> {
    let mut best = (0, None);
    for &term in product.promise(edges[0].to) {
        let owed: Option<usize> = edges.iter().map(|edge| product.debt(term, edge).map(usize::from)).sum();
        match owed {
            Some(owed) if owed == edges.len() => return Some(term),
            Some(owed) if owed > best.0 => best = (owed, Some(term)),
            _ => {}
        }
    }
    best.1
}

/// The component of each node, numbered so that no edge leads to a higher one (Tarjan, 1972). The edges ascend by the
/// node that they leave.
fn components(count: usize, edges: &[Edge], meter: &Meter) -> Result<Vec<u32>, Stop> {
    const NONE: u32 = u32::MAX;
    let mut starts = vec![0; count + 1];
    edges.iter().for_each(|edge| starts[edge.from as usize + 1] += 1);
    (0..count).for_each(|node| starts[node + 1] += starts[node]);
    let (mut components, mut visits) = (vec![NONE; count], vec![NONE; count]);
    let (mut open, mut visited, mut closed) = (Vec::new(), 0, 0);
    // A node, its next edge, and the earliest visit that it is known to reach.
    let mut path: Vec<(usize, usize, u32)> = Vec::new();
    for root in 0..count {
        path.extend((visits[root] == NONE).then_some((root, starts[root], NONE)));
        while let Some((node, next, mut low)) = path.pop() {
            if visits[node] == NONE {
                if visited % 4096 == 0 {
                    meter.poll()?;
                }
                (visits[node], low) = (visited, visited);
                visited += 1;
                open.push(node);
            }
            if next < starts[node + 1] {
                let to = edges[next].to as usize;
                let is_open = visits[to] != NONE && components[to] == NONE;
                path.push((node, next + 1, if is_open { low.min(visits[to]) } else { low }));
                path.extend((visits[to] == NONE).then_some((to, starts[to], NONE)));
            } else if low == visits[node] {
                while let Some(member) = open.pop_if(|member| visits[*member] >= low) {
                    components[member] = closed;
                }
                closed += 1;
            } else if let Some(parent) = path.last_mut() {
                parent.2 = parent.2.min(low);
            }
        }
    }
    Ok(components)
}
