//! Refuses whatever would change the behaviour of a net and is not modelled.
//!
//! A label is passed over only if it is known to be harmless. The standard lets `toolspecific` be ignored, but some
//! editors keep extensions there, so it is searched for those.

use alloc::format;

use super::Graph;
use super::labels::{text, token_classes};
use crate::failure::{Result, quoted};
use crate::xml::Element;

/// For drawing and for people.
const HARMLESS: &[&str] = &["name", "graphics", "toolspecific", "description", "documentation", "comment", "label"];
/// With the standard's declarations: PIPE's notes, parameters and classes, and the goals of process mining.
const ON_NET: &[&str] =
    &["declaration", "token", "tokenclass", "labels", "definition", "stategroup", "finalmarkings", "finalMarkings"];
const ON_PLACE: &[&str] = &["initialMarking", "capacity", "finalMarking"];
/// A rate says how likely a firing is, not whether it is possible.
const ON_TRANSITION: &[&str] = &["orientation", "rate", "infiniteServer", "timed", "priority", "delay"];
const ON_ARC: &[&str] = &["inscription", "type", "arctype", "arcpath", "tagged"];
/// In which some editors keep what the standard has in labels.
const MEANINGFUL_ATTRIBUTES: &[&str] =
    &["initialMarking", "marking", "tokens", "capacity", "invariant", "inscription", "weight", "priority", "guard"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ArcKind {
    Normal,
    /// It needs its tokens and leaves them.
    Read,
    /// It stands for an arc in each direction.
    Both,
}

pub(super) fn arc_kind(arc: Element) -> Result<ArcKind> {
    let labels = arc.children().filter(|label| matches!(label.name(), "type" | "arctype")).map(text);
    let mut kind = ArcKind::Normal;
    for name in labels.chain(arc.attribute("type")) {
        let is = |names: &[&str]| names.iter().any(|known| known.eq_ignore_ascii_case(name));
        if is(&["read", "test"]) {
            kind = ArcKind::Read;
        } else if is(&["biflow", "double", "both"]) {
            kind = ArcKind::Both;
        } else if !is(&["", "normal", "regular", "ordinary"]) {
            return Err(arc.unsupported(&format!("{} arcs", quoted(name))));
        }
    }
    Ok(kind)
}

pub(super) fn refuse(graph: &Graph) -> Result<()> {
    let (on_place, on_transition, on_arc): (&[&str], &[&str], &[&str]) = if graph.is_coloured() {
        (&["type", "hlinitialMarking"], &["condition"], &["hlinscription"])
    } else {
        (&[], &[], &[])
    };
    for &other in &graph.others {
        match other.name() {
            "net" => return Err(other.unsupported("nets inside pages (subprocesses)")),
            name if HARMLESS.contains(&name) || ON_NET.contains(&name) => {}
            name => return Err(other.unsupported(&format!("{} elements", quoted(name)))),
        }
    }
    for &place in &graph.places {
        only(place, &[ON_PLACE, on_place])?;
        // PIPE writes 0 for no capacity.
        if let Some(capacity) =
            place.descendants().find(|&part| mentions(part.name(), "capacity") && is_set(text(part)))
        {
            return Err(capacity.unsupported("capacities").hint("add a place that holds the free room"));
        }
    }
    for &transition in &graph.transitions {
        only(transition, &[ON_TRANSITION, on_transition])?;
        if let Some(delay) = transition.named("delay").find(|&delay| !is_any_time(delay)) {
            return Err(delay.unsupported("time intervals"));
        }
        if let Some(rate) = transition.named("rate").find(|&rate| text(rate).parse::<f64>() == Ok(0.0)) {
            return Err(rate.unsupported("rates of zero"));
        }
    }
    for link in &graph.links {
        only(link.element, &[ON_ARC, on_arc])?;
        refuse_hidden_kind(link.element)?;
    }
    all_alike(graph, "priority", "priorities")?;
    // Immediate transitions go before timed ones.
    all_alike(graph, "timed", "nets with both timed and immediate transitions")?;
    refuse_token_classes(graph)
}

pub(super) fn refuse_on_reference(reference: Element) -> Result<()> {
    only(reference, &[])
}

fn only(node: Element, allowed: &[&[&str]]) -> Result<()> {
    let known = |name: &str| HARMLESS.contains(&name) || allowed.iter().any(|names| names.contains(&name));
    if let Some(label) = node.children().find(|label| !known(label.name())) {
        return Err(label.unsupported(&format!("{} labels on this kind of `{}`", quoted(label.name()), node.name())));
    }
    match node.attributes().find(|(name, _)| MEANINGFUL_ATTRIBUTES.contains(name)) {
        Some((name, _)) => {
            Err(node.unsupported(&format!("`{name}` attributes")).hint("export the net as standard PNML"))
        }
        None => Ok(()),
    }
}

fn mentions(text: &str, word: &str) -> bool {
    text.as_bytes().windows(word.len()).any(|part| part.eq_ignore_ascii_case(word.as_bytes()))
}

fn is_set(value: &str) -> bool {
    !["", "0", "-1", "false", "inf", "infinity"].iter().any(|unset| unset.eq_ignore_ascii_case(value))
}

/// TINA's interval from 0 to infinity, in MathML.
fn is_any_time(delay: Element) -> bool {
    let mut ends = delay.named("interval").flat_map(Element::children).map(Element::text);
    ends.next() == Some("0") && ends.next() == Some("infty")
}

fn refuse_hidden_kind(arc: Element) -> Result<()> {
    for part in core::iter::once(arc).chain(arc.named("toolspecific").flat_map(Element::descendants)) {
        for (word, what) in [("inhibit", "inhibitor arcs"), ("reset", "reset arcs")] {
            let says = |(name, value): (&str, &str)| {
                let is_kind = mentions(name, "type") || mentions(name, "kind") || matches!(name, "text" | "value");
                (mentions(name, word) && (value.is_empty() || is_set(value))) || (is_kind && mentions(value, word))
            };
            if says((part.name(), text(part))) || part.attributes().any(says) {
                return Err(part.unsupported(what));
            }
        }
    }
    Ok(())
}

/// A label that orders transitions does nothing if they all have the same.
fn all_alike<'a>(graph: &Graph<'a>, label: &str, what: &str) -> Result<()> {
    let value = |transition: Element<'a>| {
        transition.descendants().find(|part| part.name() == label).map(text).filter(|value| is_set(value))
    };
    let first = graph.transitions.first().and_then(|&first| value(first));
    match graph.transitions.iter().find(|&&transition| value(transition) != first) {
        Some(transition) => Err(transition.unsupported(what)),
        None => Ok(()),
    }
}

fn refuse_token_classes(graph: &Graph) -> Result<()> {
    let markings = graph.places.iter().filter_map(|place| place.child("initialMarking"));
    let mut used = None;
    for label in markings.chain(graph.links.iter().filter_map(|link| link.element.child("inscription"))) {
        let classes = token_classes(label).filter(|&(class, count)| count != "0" && class.parse::<i64>().is_err());
        for (at, (class, _)) in classes.enumerate() {
            if *used.get_or_insert(class) != class || at > 0 {
                return Err(label.unsupported("several classes of tokens").hint("use a symmetric net for colours"));
            }
        }
    }
    Ok(())
}
