//! Names, numbers and graphics, as the standard and the editors write them.

use alloc::string::{String, ToString};
use alloc::vec::Vec;

use crate::Point;
use crate::failure::Result;
use crate::xml::Element;

/// The text of a label. The standard has it in `text`; older files and PIPE have `value`.
pub(super) fn text(label: Element<'_>) -> &str {
    match label.named("text").chain(label.named("value")).find(|inner| !inner.text().is_empty()) {
        Some(inner) => inner.text(),
        None => label.attribute("value").unwrap_or(label.text()),
    }
}

pub(super) fn name(node: Element<'_>) -> &str {
    let names = [node.child("name").map(text), node.attribute("name"), node.attribute("id")];
    names.into_iter().flatten().find(|name| !name.is_empty()).unwrap_or_default()
}

pub(super) fn marking(place: Element) -> Result<i64> {
    Ok(count(place, "initialMarking")?.unwrap_or(0))
}

pub(super) fn weight(arc: Element) -> Result<i64> {
    Ok(count(arc, "inscription")?.unwrap_or(1))
}

/// The number of tokens in a label, unless that is absent or empty.
pub(crate) fn count(node: Element, label: &'static str) -> Result<Option<i64>> {
    let Some(label) = node.single(label)? else { return Ok(None) };
    let text = text(label);
    if text.is_empty() {
        let mut parts = label.children_through(|part| matches!(part.name(), "text" | "value"));
        return match parts.find(|part| !matches!(part.name(), "graphics" | "toolspecific")) {
            Some(other) => Err(other.invalid("expected a number in `text`")),
            None => Ok(None),
        };
    }
    if !text.contains(',') || text.starts_with(|c: char| c.is_ascii_digit()) {
        return label.tokens(text).map(Some);
    }
    // Only one class has tokens, as nets with several are refused.
    token_classes(label).try_fold(0, |most, (_, count)| Ok(label.tokens(count)?.max(most))).map(Some)
}

/// PIPE writes each class of tokens before its count: `Default,1,Red,0`.
pub(super) fn token_classes(label: Element<'_>) -> impl Iterator<Item = (&str, &str)> {
    let text = text(label);
    let mut parts = text.contains(',').then(|| text.split(',').map(str::trim)).into_iter().flatten();
    core::iter::from_fn(move || Some((parts.next()?, parts.next().unwrap_or_default())))
}

pub(super) fn arc_label(arc: Element) -> Result<String> {
    Ok(match arc.child("hlinscription") {
        Some(term) => text(term).into(),
        None => Some(weight(arc)?).filter(|&weight| weight != 1).map(|weight| weight.to_string()).unwrap_or_default(),
    })
}

pub(super) fn positions(node: Element<'_>) -> impl Iterator<Item = Point> {
    node.named("graphics").flat_map(|graphics| graphics.named("position")).filter_map(point)
}

pub(super) fn bends(arc: Element) -> Vec<Point> {
    // PIPE's path has the two ends as well.
    let path: Vec<_> = arc.named("arcpath").filter_map(point).collect();
    match &path[..] {
        [_, inner @ .., _] => inner.into(),
        _ => positions(arc).collect(),
    }
}

fn point(element: Element) -> Option<Point> {
    let coordinate = |name| element.attribute(name)?.trim().parse::<f64>().ok().filter(|value| value.abs() < 1e9);
    Some(Point { x: coordinate("x")?, y: coordinate("y")? })
}
