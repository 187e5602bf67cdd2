//! An ASCII file may leave gaps in its numbering and list gates in any order. This gives it a binary file's numbering.

use alloc::format;
use alloc::vec::Vec;

use hashbrown::HashMap;
use ravel_circuit::Lit;

use super::Aiger;
use crate::order::topological;
use crate::{Place, ReadError};

#[derive(Default)]
pub struct Numbering {
    /// The inputs, latches and gates in the order of the file.
    definitions: Vec<(Lit, Place)>,
    /// For each variable, its position among those.
    positions: HashMap<usize, usize>,
    /// Literals that were used before they were defined.
    early: Vec<(Lit, Place)>,
}

impl Numbering {
    pub fn define(&mut self, lit: Lit, place: Place) -> Result<(), ReadError> {
        if lit.is_negated() || lit == Lit::FALSE {
            let message = format!("an input, latch or gate needs an even literal of 2 or more, not {}", lit.0);
            return Err(place.error("malformed-line", message));
        }
        if let Some(earlier) = self.positions.insert(lit.node(), self.definitions.len()) {
            let message = format!("literal {} is already defined on {}", lit.0, self.definitions[earlier].1);
            return Err(place.error("redefined-node", message));
        }
        self.definitions.push((lit, place));
        Ok(())
    }

    pub fn mention(&mut self, lit: Lit, place: Place) {
        if lit.node() != 0 && !self.positions.contains_key(&lit.node()) {
            self.early.push((lit, place));
        }
    }

    pub fn apply(&self, aiger: &mut Aiger) -> Result<(), ReadError> {
        if let Some((lit, place)) = self.early.iter().find(|(lit, _)| !self.positions.contains_key(&lit.node())) {
            return Err(place.error("undefined-node", format!("literal {} is no input, latch or gate", lit.0)));
        }
        let position = |lit: Lit| self.positions.get(&lit.node()).copied();
        let leaves = aiger.first_gate() - 1;
        let reads = |item: usize| {
            let gate = item.checked_sub(leaves).map(|gate| aiger.gates[gate]);
            gate.into_iter().flatten().filter_map(position)
        };
        let order = topological(self.definitions.len(), reads).map_err(|item| {
            let (lit, place) = self.definitions[item];
            place.error("cyclic-definition", format!("gate {} is on a cycle of gates with no latch in it", lit.0))
        })?;
        let mut images = alloc::vec![Lit::FALSE; order.len()];
        for (rank, &item) in order.iter().enumerate() {
            images[item] = Lit::of(rank + 1);
        }
        aiger.gates = order[leaves..].iter().map(|item| aiger.gates[item - leaves]).collect();
        let latches = aiger.latches.iter_mut().map(|latch| &mut latch.item);
        let lits = latches
            .flat_map(|latch| [&mut latch.current, &mut latch.next].into_iter().chain(&mut latch.reset))
            .chain(aiger.gates.iter_mut().flatten())
            .chain(aiger.outputs.iter_mut().chain(&mut aiger.bad).map(|named| &mut named.item))
            .chain(aiger.justice.iter_mut().flat_map(|justice| &mut justice.item))
            .chain(aiger.constraints.iter_mut().chain(&mut aiger.fairness));
        for lit in lits {
            *lit = position(*lit).map_or(*lit, |item| images[item].negated_if(lit.is_negated()));
        }
        Ok(())
    }
}

/// Refuses a latch whose first value depends on itself. The latches stand on consecutive lines.
pub fn check_resets(aiger: &Aiger, first_line: usize) -> Result<(), ReadError> {
    if aiger.latches.iter().all(|latch| latch.item.reset.is_none_or(|reset| reset.node() == 0)) {
        return Ok(());
    }
    let (first_latch, latches) = (1 + aiger.inputs, aiger.latches.len());
    let reads = |item: usize| {
        let lits = match item.checked_sub(latches) {
            Some(gate) => aiger.gates[gate],
            None => [aiger.latches[item].item.reset.unwrap_or(Lit::FALSE); 2],
        };
        lits.into_iter().filter_map(move |lit| lit.node().checked_sub(first_latch))
    };
    let Err(cycle) = topological(latches + aiger.gates.len(), reads) else { return Ok(()) };
    // Gates have no cycle of their own, so the least item of any cycle is a latch.
    let message = "the reset value of this latch depends on itself";
    Err(Place::Line(first_line + cycle).error("cyclic-definition", message))
}
