//! The nested units of a NUPN. They are only a hint, so what is wrong with them is passed over.

use alloc::vec::Vec;

use hashbrown::HashMap;

use super::Graph;
use crate::xml::Element;

/// No place is in two units, and no unit is empty.
pub(super) fn read(graph: &Graph) -> Vec<Vec<u32>> {
    let tools = graph.others.iter().filter(|other| other.attribute("tool") == Some("nupn"));
    let Some(structure) = tools.filter_map(|tool| tool.child("structure")).next() else { return Vec::new() };
    let mut unvisited: HashMap<_, _> =
        structure.named("unit").filter_map(|unit| Some((unit.attribute("id")?, unit))).collect();
    let mut placed = alloc::vec![false; graph.places.len()];
    let mut stack = Vec::from_iter(structure.attribute("root"));
    let mut units = Vec::new();
    while let Some(id) = stack.pop() {
        let Some(unit) = unvisited.remove(id) else { continue };
        let list = |name| unit.child(name).map_or("", Element::text).split_whitespace();
        let places = list("places").filter_map(|id| graph.place(id));
        let places: Vec<_> = places.filter(|&place| !core::mem::replace(&mut placed[place as usize], true)).collect();
        if !places.is_empty() {
            units.push(places);
        }
        stack.extend(list("subunits").rev());
    }
    units
}
