//! The model values and strings that a spec seems to treat alike.
//!
//! It is a guess, since CHOOSE can tell any two apart. So it may speed up a search, but no verdict may rest on it.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::vec;
use alloc::vec::Vec;

use ravel_tla_encode::limits::FIRST_RECURSION;
use ravel_tla_encode::{Domains, Encoded, Functions, Shape};
use ravel_tla_reference::Value;
use ravel_tla_resolve::{ExprKind, safety_formulas};

use crate::Subject;
use crate::peers::renamed;

/// For one name. A table that tells thousands of names apart has as many classes.
const CLASSES_TRIED: usize = 64;

#[derive(Clone, Debug, Default)]
pub struct Symmetry {
    /// Each has two or more values, ascending. Any permutation within a class keeps the constants as they are.
    pub classes: Vec<Vec<Value>>,
}

/// The value with `a` for `b` and `b` for `a`.
fn swapped(value: &Value, a: &Value, b: &Value) -> Value {
    renamed(value, &|name| match name {
        name if name == a => b.clone(),
        name if name == b => a.clone(),
        other => other.clone(),
    })
}

fn swapped_shape(shape: &Shape, a: &Value, b: &Value) -> Shape {
    let all = |values: &BTreeSet<Value>| values.iter().map(|value| swapped(value, a, b)).collect::<BTreeSet<_>>();
    let functions = shape.functions.as_ref().map(|Functions { domains, fields }| Functions {
        domains: match domains {
            Domains::Listed(domains) => Domains::Listed(
                domains.iter().map(|keys| Vec::from_iter(all(&keys.iter().cloned().collect()))).collect(),
            ),
            Domains::Any => Domains::Any,
        },
        fields: fields.iter().map(|(key, field)| (swapped(key, a, b), swapped_shape(field, a, b))).collect(),
    });
    Shape { atoms: all(&shape.atoms), range: shape.range, sets: shape.sets.as_ref().map(all), functions }
}

/// A constant, and one of its elements or pairs, both by position.
type Place = (usize, usize);

/// Whether a constant has the image of one of its parts. It stays as it is if that holds for every part with `a` or `b`.
fn has_swapped(constant: &Value, part: usize, a: &Value, b: &Value) -> bool {
    match constant {
        Value::Set(elements) => elements.binary_search(&swapped(&elements[part], a, b)).is_ok(),
        Value::Function(pairs) => pairs.at(&swapped(&pairs[part].0, a, b)) == Some(&swapped(&pairs[part].1, a, b)),
        _ => false,
    }
}

fn note_parts(constant: &Value, at: usize, names: &mut BTreeMap<Value, BTreeSet<Place>>) {
    match constant {
        Value::Set(elements) => elements.iter().enumerate().for_each(|(part, it)| note_names(it, (at, part), names)),
        Value::Function(pairs) => {
            for (part, (key, value)) in pairs.iter().enumerate() {
                [key, value].into_iter().for_each(|it| note_names(it, (at, part), names));
            }
        }
        other => note_names(other, (at, 0), names),
    }
}

fn note_names(value: &Value, place: Place, names: &mut BTreeMap<Value, BTreeSet<Place>>) {
    match value {
        Value::Model { .. } | Value::String { .. } => drop(names.entry(value.clone()).or_default().insert(place)),
        Value::Set(elements) => elements.iter().for_each(|element| note_names(element, place, names)),
        Value::Function(pairs) => {
            pairs.iter().flat_map(|it| [&it.0, &it.1]).for_each(|it| note_names(it, place, names))
        }
        _ => {}
    }
}

/// The values of the outermost constant definitions and of the literals that the formulas use.
fn constants(subject: Subject) -> Encoded<Vec<Value>> {
    let (spec, mut encoder) = (&subject.model.spec, subject.encoder(FIRST_RECURSION));
    let (mut waiting, mut seen, mut found) =
        (safety_formulas(subject.model), vec![false; spec.exprs.len()], BTreeSet::new());
    while let Some(expr) = waiting.pop() {
        if core::mem::replace(&mut seen[expr.0 as usize], true) {
            continue;
        }
        match &spec[expr].kind {
            ExprKind::String(id) => drop(found.insert(Value::literal(spec, *id))),
            ExprKind::ModelValue(id) => drop(found.insert(Value::model(spec, *id))),
            ExprKind::Record(fields) | ExprKind::RecordSet(fields) => {
                found.extend(fields.iter().map(|field| Value::literal(spec, field.0)));
            }
            ExprKind::Call(def, args) => {
                let is_constant = args.is_empty() && !spec[*def].local && encoder.is_constant(expr);
                match if is_constant { encoder.constant(expr)? } else { None } {
                    Some(value) => drop(found.insert(value)),
                    None => waiting.push(spec[*def].body),
                }
            }
            _ => {}
        }
        spec[expr].kind.for_each_child(|child| waiting.push(child));
    }
    Ok(found.into_iter().collect())
}

impl Symmetry {
    pub fn guess(subject: Subject) -> Encoded<Symmetry> {
        let (constants, mut names) = (constants(subject)?, BTreeMap::new());
        constants.iter().enumerate().for_each(|(at, value)| note_parts(value, at, &mut names));
        // Names can be alike only if they are in the same constants.
        let mut by_constants = BTreeMap::<BTreeSet<usize>, Vec<Vec<Value>>>::new();
        for (name, places) in &names {
            subject.meter.poll()?;
            let is_like = |other: &Value| {
                core::mem::discriminant(other) == core::mem::discriminant(name)
                    && places.union(&names[other]).all(|&(at, part)| has_swapped(&constants[at], part, name, other))
            };
            let classes = by_constants.entry(places.iter().map(|place| place.0).collect()).or_default();
            match classes.iter_mut().rev().take(CLASSES_TRIED).find(|class| is_like(&class[0])) {
                Some(class) => class.push(name.clone()),
                None => classes.push(vec![name.clone()]),
            }
        }
        let mut classes: Vec<_> = by_constants.into_values().flatten().filter(|class| class.len() > 1).collect();
        classes.sort();
        Ok(Symmetry { classes })
    }

    /// The shape with all its images, unless that takes more than `most_bits`.
    pub fn closure(&self, shape: &Shape, most_bits: u64, subject: Subject) -> Encoded<Option<Shape>> {
        let mut closed = shape.clone();
        loop {
            let before = closed.clone();
            for (first, other) in
                self.classes.iter().flat_map(|class| class[1..].iter().map(|other| (&class[0], other)))
            {
                subject.meter.poll()?;
                closed.join(&swapped_shape(&closed, first, other));
                if closed.bits() > most_bits {
                    return Ok(None);
                }
            }
            if closed == before {
                return Ok(Some(closed));
            }
        }
    }
}
