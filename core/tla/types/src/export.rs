//! From the exact types of inference to those that users see, which have at least the same values.

use alloc::boxed::Box;
use alloc::vec::Vec;

use ravel_tla_resolve::{DefId, ModelValueId, Spec, StringId};

use crate::Type;
use crate::lattice::{Lattice, Node, Ty};

/// A longer tuple of one type reads better as a sequence.
const SPELT_OUT: usize = 4;

/// The definitions that are sets of model values, the largest first.
#[derive(Default)]
pub struct Names(pub Vec<(DefId, Vec<ModelValueId>)>);

impl Names {
    pub fn has(&self, value: ModelValueId) -> bool {
        self.0.iter().any(|(_, set)| set.binary_search(&value).is_ok())
    }
}

fn is_subset(some: &[ModelValueId], all: &[ModelValueId]) -> bool {
    some.len() <= all.len() && some.iter().all(|value| all.binary_search(value).is_ok())
}

/// The type that all but those without values have.
fn common<'t>(types: impl IntoIterator<Item = &'t Type>) -> Option<Type> {
    let mut types = types.into_iter().filter(|ty| **ty != Type::Nothing);
    let first = types.next()?;
    types.all(|ty| ty == first).then(|| first.clone())
}

pub struct Exporter<'a> {
    pub lattice: &'a Lattice,
    pub names: &'a Names,
    pub spec: &'a Spec,
}

impl Exporter<'_> {
    pub fn export(&self, ty: Ty) -> Type {
        let node = &self.lattice[ty];
        if node.any {
            return Type::Any;
        }
        let boxed = |ty| Box::new(self.export(ty));
        let mut parts = Vec::new();
        parts.extend(node.boolean.then_some(Type::Bool));
        parts.extend(node.int.map(|_| Type::Int));
        parts.extend(node.strings.as_ref().map(|_| Type::Str));
        parts.extend(node.set.map(|set| Type::Set(boxed(set.element))));
        parts.extend(node.list.map(|list| match list.is_table {
            true => Type::Function(Box::new(Type::Int), boxed(list.item)),
            false => Type::Seq(boxed(list.item)),
        }));
        parts.extend(node.map.map(|(key, value)| Type::Function(boxed(key), boxed(value))));
        self.shapes(node, &mut parts);
        let (sets, lone) = self.models(&node.models);
        parts.extend(sets);
        // A constant that stands for a missing value comes after the sets.
        for is_element in [true, false] {
            let opens = node.opens.iter().filter(|open| open.is_element == is_element);
            parts.extend(opens.map(|open| Type::Open(self.spec[open.def].name.clone())));
        }
        parts.extend(lone);
        if parts.len() > 1 { Type::Union(parts) } else { parts.pop().unwrap_or(Type::Nothing) }
    }

    /// Tuples of several lengths are usually a sequence, and records that grow from `<<>>` a function.
    fn shapes(&self, node: &Node, parts: &mut Vec<Type>) {
        let tuples: Vec<Vec<Type>> =
            node.tuples.iter().map(|items| items.iter().map(|&item| self.export(item)).collect()).collect();
        let field = |&(name, ty): &(StringId, Ty)| (self.spec[name].clone(), self.export(ty));
        let records: Vec<Vec<_>> = node.records.iter().map(|fields| fields.iter().map(field).collect()).collect();
        if matches!(&tuples[..], [only] if only.is_empty())
            && records.len() > 1
            && let Some(value) = common(records.iter().flatten().map(|(_, field)| field))
        {
            return parts.push(Type::Function(Box::new(Type::Str), Box::new(value)));
        }
        let is_list = tuples.len() > 1 || tuples.iter().any(|items| items.len() > SPELT_OUT);
        match common(tuples.iter().flatten()).filter(|_| is_list) {
            Some(item) => parts.push(Type::Seq(Box::new(item))),
            None => parts.extend(tuples.into_iter().map(Type::Tuple)),
        }
        parts.extend(records.into_iter().map(Type::Record));
    }

    /// The sets that name the values, and the values that are in none.
    fn models(&self, values: &[ModelValueId]) -> (Vec<Type>, Vec<Type>) {
        if values.is_empty() {
            return Default::default();
        }
        let (mut left, mut taken) = (values.to_vec(), Vec::<&(DefId, Vec<ModelValueId>)>::new());
        // First the largest sets that fit inside, then the smallest that hold the rest.
        let inside = self.names.0.iter().filter(|(_, set)| is_subset(set, values));
        for named in inside.chain(self.names.0.iter().rev()) {
            let before = left.len();
            left.retain(|value| named.1.binary_search(value).is_err());
            if left.len() < before {
                taken.retain(|earlier| !is_subset(&earlier.1, &named.1));
                taken.push(named);
            }
        }
        taken.sort_unstable_by_key(|named| named.0);
        let set = |(def, values): &(DefId, Vec<_>)| Type::Model {
            name: self.spec[*def].name.clone(),
            values: values.clone(),
        };
        let lone = |value: ModelValueId| Type::Model { name: self.spec[value].clone(), values: Vec::from([value]) };
        (taken.into_iter().map(set).collect(), left.into_iter().map(lone).collect())
    }
}
