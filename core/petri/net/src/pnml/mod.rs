//! Reads PNML. `docs/petri-input.md` says what is read.

mod extensions;
mod graph;
mod labels;
mod units;

use alloc::format;
use alloc::sync::Arc;
use alloc::vec::Vec;

use ravel_base::{FileId, Meter, Sources};

pub(crate) use graph::{Graph, Link, duplicate};
pub(crate) use labels::count;

use crate::failure::{Failure, Result, quoted};
use crate::spending::Spending;
use crate::xml::{Document, Element};
use crate::{Model, Net, Node, Sum, Transition, colour, limits};

/// Reads a PNML file, and unfolds its net if that is coloured.
pub fn read_net(sources: &Sources, file: FileId, meter: &Arc<Meter>) -> core::result::Result<Model, Failure> {
    let mut spending = Spending::new(meter);
    let document = Document::parse(sources, file, |bytes| spending.keep(bytes))?;
    let root = document.root();
    let net = match root.name() {
        "pnml" => root.required("net")?,
        "net" => root,
        other => return Err(root.invalid(format!("a PNML file starts with `pnml`, not {}", quoted(other)))),
    };
    let graph = Graph::read(net, &mut spending)?;
    extensions::refuse(&graph)?;

    let mut model = Model { name: labels::name(net).into(), coloured: graph.is_coloured(), ..Model::default() };
    for (elements, nodes) in [(&graph.places, &mut model.places), (&graph.transitions, &mut model.transitions)] {
        for (at, &element) in (0..).zip(elements) {
            let (id, name) = (element.required_attribute("id")?, labels::name(element));
            spending.keep(size_of::<Node>() + size_of::<Transition>() + id.len() + name.len())?;
            let position = labels::positions(element).next();
            nodes.push(Node { id: id.into(), name: name.into(), position, members: at..at + 1 });
        }
    }
    if model.coloured {
        colour::unfold(&graph, &mut model, meter)?;
    } else {
        model.net = plain_net(&graph)?;
        model.units = units::read(&graph);
    }
    for link in &graph.links {
        spending.keep(size_of::<crate::Arc>() + size_of::<(u32, i64)>())?;
        let Link { element, place, transition, takes } = *link;
        let (label, bends) = (labels::arc_label(element)?, labels::bends(element));
        model.arcs.push(crate::Arc { place, transition, takes, label, bends });
    }
    Ok(model)
}

fn plain_net(graph: &Graph) -> Result<Net> {
    let initial = graph.places.iter().map(|&place| labels::marking(place)).collect::<Result<_>>()?;
    let mut transitions = alloc::vec![Transition::default(); graph.transitions.len()];
    for link in &graph.links {
        let Transition { takes, gives } = &mut transitions[link.transition as usize];
        if link.takes { takes } else { gives }.push((link.place, labels::weight(link.element)?));
    }
    for (transition, &element) in transitions.iter_mut().zip(&graph.transitions) {
        merge_parallel(&mut transition.takes, element)?;
        merge_parallel(&mut transition.gives, element)?;
    }
    Ok(Net { initial, transitions })
}

/// Sorts the arcs of a transition, and adds up those of one place.
pub(crate) fn merge_parallel(arcs: &mut Vec<(u32, i64)>, transition: Element) -> Result<()> {
    let too_heavy = || Failure::past(transition.span(), limits::TOKENS, "tokens");
    arcs.iter().try_fold(0i64, |total, arc| total.checked_add(arc.1)).ok_or_else(too_heavy)?;
    *arcs = Sum::new(core::mem::take(arcs)).0;
    if arcs.iter().any(|arc| arc.1 > limits::TOKENS) { Err(too_heavy()) } else { Ok(()) }
}
