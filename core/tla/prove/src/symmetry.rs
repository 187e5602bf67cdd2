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

fn note_names(value: &Value, place: usize, names: &mut BTreeMap<Value, BTreeSet<usize>>) {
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
        constants.iter().enumerate().for_each(|(place, value)| note_names(value, place, &mut names));
        let mut classes: Vec<(BTreeSet<usize>, Vec<Value>)> = Vec::new();
        for (name, places) in names {
            subject.meter.poll()?;
            let is_like = |other: &Value| {
                core::mem::discriminant(other) == core::mem::discriminant(&name)
                    && places.iter().all(|&at| swapped(&constants[at], &name, other) == constants[at])
            };
            match classes.iter_mut().find(|class| class.0 == places && is_like(&class.1[0])) {
                Some(class) => class.1.push(name),
                None => classes.push((places, vec![name])),
            }
        }
        Ok(Symmetry { classes: classes.into_iter().map(|class| class.1).filter(|class| class.len() > 1).collect() })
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
