//! Place invariants, by eliminating the transitions from the state equation.

use alloc::collections::BinaryHeap;
use alloc::vec::Vec;
use core::cmp::Reverse;

use ravel_petri_net::{Net, Sum, limits};

use crate::effort::{Attempt, Effort};
use crate::structure::Structure;
use crate::tableau::Tableau;

/// Sums that have the same value in all reachable markings, each with that value. They are independent, and with
/// enough effort they are a basis, but for any whose factors are too large.
pub fn invariants(net: &Net, effort: u64) -> Vec<(Sum, i64)> {
    let mut effort = Effort::new(effort);
    let Ok(structure) = Structure::within(net, &mut effort) else { return Vec::new() };
    let Ok(mut tableau) = Tableau::new(&structure, &mut effort) else { return Vec::new() };
    // Each row is a true equation even if this stops half way.
    let _ = eliminate(&structure, &mut tableau, &mut effort);
    let places = net.places() as u32;
    let invariant = |place: u32| {
        let row = tableau.row(place);
        if row.scale == 0 || row.terms.last().is_some_and(|term| term.0 >= places) {
            return None;
        }
        let sum = Sum::new(row.terms.iter().map(|term| (term.0, -term.1)).chain([(place, row.scale)]));
        let weight = sum.0.iter().fold(0u64, |weight, term| weight.saturating_add(term.1.unsigned_abs()));
        let value = (weight <= limits::PLACES as u64).then(|| sum.value(&net.initial))?;
        Some((sum, value))
    };
    (0..places).filter_map(invariant).collect()
}

/// Takes the least used transition first, and solves its shortest row for it, which keeps the rows sparse.
fn eliminate(net: &Structure, tableau: &mut Tableau, effort: &mut Effort) -> Attempt<()> {
    let first = net.firings(0);
    // Ties are scattered, so that a long chain is joined in halves and not link by link.
    let entry = |tableau: &Tableau, at: u32| Reverse((tableau.uses[at as usize], at.reverse_bits(), at));
    let mut queue: BinaryHeap<_> = (first..net.variables() as u32).map(|variable| entry(tableau, variable)).collect();
    while let Some(Reverse((uses, _, variable))) = queue.pop() {
        effort.spend(24)?;
        if uses < tableau.uses[variable as usize] {
            queue.push(entry(tableau, variable));
        } else if let Some(place) = tableau.shortest_row_with(variable, effort)? {
            tableau.pivot(place, variable, effort)?;
            let row = tableau.remove(variable);
            let touched = row.terms.iter().filter(|term| term.0 >= first);
            // Only the cheapest jump the queue: moving them all would take longer than pivoting.
            queue.extend(touched.map(|term| entry(tableau, term.0)).filter(|entry| matches!(entry.0.0, 1 | 2)));
        }
    }
    Ok(())
}
