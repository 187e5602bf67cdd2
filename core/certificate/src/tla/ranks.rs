//! That no path through a product is fair. Each node has a list of ranks, each with a term to blame: a Streett measure,
//! as in Klarlund, "Progress measures and stack assertions for fair termination" (1992).
//!
//! An edge passes if, at some level, it lowers the rank or adds to the debt of the blamed term, and at that level and
//! all before it neither raises the rank nor pays. On an infinite path, take the first level at which edges pass
//! infinitely often. Its rank cannot fall for ever, so its term is at last never paid and ever more owed.

use alloc::vec;
use alloc::vec::Vec;
use core::cmp::Ordering;

use ravel_base::Meter;
use ravel_tla_reference::Term;

use super::tableau::{Edge, Product};
use crate::Refusal;
use crate::bytes::{Reader, Writer};

/// By node.
pub type Ranks = Vec<Vec<(u32, Term)>>;

pub fn write(ranks: &Ranks, product: &Product, out: &mut Writer) {
    out.count(ranks.len());
    for levels in product.order().into_iter().map(|node| &ranks[node as usize]) {
        out.count(levels.len());
        for &(rank, term) in levels {
            out.number(rank.into());
            out.number(term.0.into());
        }
    }
}

/// `None` if the ranks are for another product.
pub fn read(reader: &mut Reader, product: &mut Product) -> Result<Option<Ranks>, Refusal> {
    if reader.count()? != product.nodes.len() {
        return Ok(None);
    }
    let mut ranks = vec![Vec::new(); product.nodes.len()];
    for node in product.order() {
        let levels = reader.count()?;
        product.account.add(levels.saturating_mul(8))?;
        let mut number = || reader.below(u32::MAX as usize, "a rank").map(|number| number as u32);
        ranks[node as usize] = (0..levels).map(|_| Ok((number()?, Term(number()?)))).collect::<Result<_, Refusal>>()?;
    }
    Ok(Some(ranks))
}

/// The first edge that does not pass.
pub fn first_failure(ranks: &Ranks, product: &Product, meter: &Meter) -> Result<Option<Edge>, Refusal> {
    for edges in product.edges.chunks(4096) {
        meter.poll()?;
        if let Some(&edge) = edges.iter().find(|edge| !passes(ranks, product, edge)) {
            return Ok(Some(edge));
        }
    }
    Ok(None)
}

fn passes(ranks: &Ranks, product: &Product, edge: &Edge) -> bool {
    for (from, to) in ranks[edge.from as usize].iter().zip(&ranks[edge.to as usize]) {
        // The term is compared too, so that it is the same all along a path on which the rank is.
        match to.cmp(from) {
            Ordering::Less => return true,
            Ordering::Greater => return false,
            Ordering::Equal => match product.debt(from.1, edge) {
                Some(false) => {}
                debt => return debt.is_some(),
            },
        }
    }
    false
}
