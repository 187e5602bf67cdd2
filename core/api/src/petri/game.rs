//! The net for drawing, and the token game. They keep no state: each call reads the net and fires from the start.

use alloc::boxed::Box;
use alloc::format;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;

use ravel_base::{Host, Meter};
use ravel_petri_net::limits::TOKENS;
use ravel_petri_net::{Model, Node, Point};
use ravel_report::numbers::counted;
use ravel_report::{
    Binding, CheckRequest, ColourTokens, EnabledTransition, NetArc, NetNode, NetPoint, NetPosition, NetView,
    PlaceTokens, Report, Stats,
};

use super::load;
use super::trace::contents;
use crate::spending::{meter, reason};

/// The most places, transitions and arcs, together, of a net that is drawn. It is also the most places, and the most
/// transitions, that a position lists.
const LISTED: usize = 50_000;

/// The most colours of one place, and bindings of one transition.
const MEMBERS_LISTED: usize = 200;

/// The net of the request as its file has it, or the report that says why it cannot be read.
pub fn net(request: &CheckRequest, host: Arc<dyn Host>) -> Result<NetView, Box<Report>> {
    let model = load::net(request, &meter(request, host, request.timeout))?;
    let size = load::size(&model);
    let Model { name, places, transitions, arcs, .. } = model;
    if places.len() + transitions.len() + arcs.len() > LISTED {
        return Ok(NetView { name, size, too_large: true, ..NetView::default() });
    }
    let point = |Point { x, y }| NetPoint { x, y };
    let node = |Node { id, name, position, members }| NetNode {
        id,
        name,
        position: position.map(point),
        first: members.start,
        count: members.len() as u32,
    };
    let arc = |ravel_petri_net::Arc { place, transition, takes, label, bends }| NetArc {
        place,
        transition,
        takes,
        label,
        bends: bends.into_iter().map(point).collect(),
    };
    Ok(NetView {
        name,
        size,
        too_large: false,
        places: places.into_iter().map(node).collect(),
        transitions: transitions.into_iter().map(node).collect(),
        arcs: arcs.into_iter().map(arc).collect(),
    })
}

/// Where these transitions of the unfolded net lead, or the report that says why they cannot fire.
pub fn net_position(request: &CheckRequest, firings: &[u32], host: Arc<dyn Host>) -> Result<NetPosition, Box<Report>> {
    let meter = meter(request, host, request.timeout);
    let model = load::net(request, &meter)?;
    let marking = fire(&model, firings, request, &meter)?;

    // Many nodes share the room for their members.
    let share = |nodes: &[Node]| (LISTED / nodes.len().max(1)).clamp(1, MEMBERS_LISTED);
    let mut marked = (0..model.places.len()).filter_map(|place| {
        let tokens = contents(&model, place, &marking).map(|(_, tokens)| tokens as u64).sum();
        let colours = contents(&model, place, &marking).take(if model.coloured { share(&model.places) } else { 0 });
        let colours = colours.map(|(colour, tokens)| ColourTokens { colour: colour.into(), tokens: tokens as u64 });
        (tokens > 0).then(|| PlaceTokens { place: place as u32, tokens, colours: colours.collect() })
    });
    let mut enabled = model.transitions.iter().zip(0..).filter_map(|(node, transition)| {
        let ways = node.members.clone().filter(|&firing| model.net.transitions[firing as usize].is_enabled(&marking));
        let count = ways.clone().count() as u32;
        let bindings =
            ways.take(share(&model.transitions)).map(|firing| Binding { firing, text: binding(&model, firing) });
        (count > 0).then(|| EnabledTransition { transition, count, bindings: bindings.collect() })
    });
    Ok(NetPosition {
        marking: marked.by_ref().take(LISTED).collect(),
        enabled: enabled.by_ref().take(LISTED).collect(),
        more: marked.next().is_some() || enabled.next().is_some(),
    })
}

fn binding(model: &Model, firing: u32) -> String {
    model.bindings.get(firing as usize).cloned().unwrap_or_default()
}

fn fire(model: &Model, firings: &[u32], request: &CheckRequest, meter: &Meter) -> Result<Vec<i64>, Box<Report>> {
    let unknown = |why: String| Box::new(Report::unknown(why, Stats { seconds: meter.seconds(), ..Stats::default() }));
    let mut marking = model.net.initial.clone();
    for (step, &firing) in firings.iter().enumerate() {
        if step % 1024 == 0 {
            meter.poll().map_err(|stop| unknown(reason(stop, request)))?;
        }
        let transition = model.net.transitions.get(firing as usize).filter(|it| it.is_enabled(&marking));
        let transition = transition.ok_or_else(|| not_enabled(model, firing, step + 1))?;
        transition.fire(&mut marking);
        if transition.gives.iter().any(|&(place, _)| marking[place as usize] > TOKENS) {
            return Err(unknown(format!("a place passed the limit of {}", counted(TOKENS as u64, "token"))));
        }
    }
    Ok(marking)
}

fn not_enabled(model: &Model, firing: u32, step: usize) -> Box<Report> {
    let message = match (model.transitions.iter().find(|node| node.members.contains(&firing)), binding(model, firing)) {
        (None, _) => format!("firing {step} is of transition {firing}, which the net does not have"),
        (Some(node), binding) if binding.is_empty() => format!("firing {step}, {}, is not enabled", node.name),
        (Some(node), binding) => format!("firing {step}, {}({binding}), is not enabled", node.name),
    };
    Box::new(Report::error("not-enabled", message, Some("the position before it lists what can fire".into())))
}
