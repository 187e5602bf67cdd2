//! Values that seem interchangeable, and what exchanging them does to the bits of a state. It is all a guess.
//!
//! Besides the classes of [`crate::Symmetry`], these are the keys of a function that has one shape at all of them.
//! Where such an integer is a key or an element, a *mark* stands for it: a model value that is written like it. So `1`
//! the process is not mistaken for `1` the count.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::string::ToString;
use alloc::vec;
use alloc::vec::Vec;

use ravel_base::Meter;
use ravel_symbolic::Guidance;
use ravel_tla_encode::{Atom, Encoded, Encoding, Shape, Test};
use ravel_tla_reference::Value;
use ravel_tla_resolve::{ModelValueId, VarId};

use crate::Domains;

/// For each bit, the place of its image if it has one.
pub type Permutation = Vec<Option<usize>>;

pub struct Class {
    pub values: Vec<Value>,
    /// The values, or their marks.
    pub members: Vec<Value>,
    /// Together they make every permutation of the members.
    pub generators: Vec<Permutation>,
}

#[derive(Default)]
pub struct Peers {
    pub classes: Vec<Class>,
    /// For each place in the state, and for its keys (true) or its elements (false): those with a mark in them.
    marks: BTreeMap<(VarId, Vec<Value>, bool), BTreeMap<Value, Value>>,
    /// What each bit says, with marks.
    pub patterns: Vec<Atom>,
}

/// The value with each name in it replaced.
pub fn renamed(value: &Value, rename: &impl Fn(&Value) -> Value) -> Value {
    match value {
        Value::Set(elements) => Value::set(elements.iter().map(|element| renamed(element, rename)).collect()),
        Value::Function(pairs) => {
            Value::function(pairs.iter().map(|it| (renamed(&it.0, rename), renamed(&it.1, rename))).collect())
        }
        name => rename(name),
    }
}

pub fn renamed_test(test: &Test, rename: &impl Fn(&Value) -> Value) -> Test {
    match test {
        Test::Is(value) => Test::Is(renamed(value, rename)),
        Test::Has(value) => Test::Has(renamed(value, rename)),
        Test::Defines(value) => Test::Defines(renamed(value, rename)),
        other => other.clone(),
    }
}

pub fn renamed_atom(atom: &Atom, rename: &impl Fn(&Value) -> Value) -> Atom {
    let path = atom.path.iter().map(|key| renamed(key, rename)).collect();
    Atom { variable: atom.variable, path, test: renamed_test(&atom.test, rename) }
}

/// Each part of a shape, with the keys that lead to it.
fn visit<'s>(shape: &'s Shape, path: &mut Vec<Value>, found: &mut impl FnMut(&[Value], &'s Shape)) {
    found(path, shape);
    for (key, field) in shape.fields() {
        path.push(key.clone());
        visit(field, path, found);
        path.pop();
    }
}

fn indices(shape: &Shape) -> Option<Vec<Value>> {
    let functions = shape.functions.as_ref()?;
    let (first, field) = functions.fields.first_key_value()?;
    let is_like = |(key, other): (&Value, &Shape)| {
        matches!((key, first), (Value::Int(_), Value::Int(_)) | (Value::Model { .. }, Value::Model { .. }))
            && other == field
            && functions.may_lack(key) == functions.may_lack(first)
    };
    let is_sequence = functions.lengths().is_some_and(|(least, most)| least < most);
    (functions.fields.len() > 1 && !is_sequence && shape.fields().all(is_like))
        .then(|| functions.fields.keys().cloned().collect())
}

impl Peers {
    pub fn new(domains: &Domains, encoding: &Encoding, meter: &Meter) -> Encoded<Peers> {
        let (mut peers, mut next_id) = (Peers::default(), u32::MAX / 2);
        let class = |values: Vec<Value>, members| Class { values, members, generators: Vec::new() };
        peers.classes.extend(domains.symmetry.classes.iter().map(|values| class(values.clone(), values.clone())));
        let (shapes, mut keys) = (&domains.bounds.shapes, BTreeSet::new());
        shapes.iter().for_each(|shape| visit(shape, &mut Vec::new(), &mut |_, part| keys.extend(indices(part))));
        for values in keys {
            if let Value::Model { .. } = values[0] {
                let is_new = !peers.classes.iter().any(|class| class.values.iter().any(|it| values.contains(it)));
                peers.classes.extend(is_new.then(|| class(values.clone(), values)));
                continue;
            }
            let mark = |value: &Value| {
                next_id += 1;
                Value::Model { id: ModelValueId(next_id), name: value.to_string().as_str().into() }
            };
            let members = values.iter().map(mark).collect();
            peers.classes.push(class(values, members));
        }
        for (variable, shape) in (0..).map(VarId).zip(shapes) {
            visit(shape, &mut Vec::new(), &mut |path, part| peers.note_marks(variable, path, part));
        }
        peers.patterns = encoding.free.bits.iter().map(|bit| peers.marked(&bit.1)).collect();
        for at in 0..peers.classes.len() {
            meter.poll()?;
            let members = &peers.classes[at].members;
            // An exchange of the first two, and a rotation.
            let lengths = BTreeSet::from([2, members.len()]);
            peers.classes[at].generators =
                lengths.into_iter().map(|length| peers.rotation(&members[..length])).collect();
        }
        Ok(peers)
    }

    fn note_marks(&mut self, variable: VarId, path: &[Value], shape: &Shape) {
        let mut keys: Vec<&Value> = shape.fields().map(|field| field.0).collect();
        keys.retain(|key| {
            !matches!(key, Value::Int(_))
                || shape.functions.as_ref().is_some_and(|it| it.lengths().is_none_or(|it| it.0 == it.1))
        });
        for (are_keys, values) in [(true, keys), (false, shape.sets.iter().flatten().collect())] {
            let marked = values.iter().copied().cloned().zip(self.marked_column(&values));
            let marked = BTreeMap::from_iter(marked.filter(|(value, mark)| value != mark));
            self.marks.extend((!marked.is_empty()).then(|| ((variable, path.to_vec(), are_keys), marked)));
        }
    }

    /// Integers get marks if they are just those of a class. Each field of records is a column of its own.
    fn marked_column(&self, column: &[&Value]) -> Vec<Value> {
        let numbers = BTreeSet::from_iter(column.iter().copied().filter(|it| matches!(it, Value::Int(_))));
        let class = self.classes.iter().find(|class| class.values.iter().eq(numbers.iter().copied()));
        let mut fields = BTreeMap::<&Value, Vec<&Value>>::new();
        for value in column {
            if let Value::Function(pairs) = value {
                pairs.iter().for_each(|(key, value)| fields.entry(key).or_default().push(value));
            }
        }
        let mut fields: BTreeMap<_, _> =
            fields.into_iter().map(|it| (it.0, self.marked_column(&it.1).into_iter())).collect();
        let mark = |&value: &&Value| match value {
            Value::Function(pairs) => {
                let field = |(key, _): &(Value, Value)| Some((key.clone(), fields.get_mut(key)?.next()?));
                Value::function(pairs.iter().filter_map(field).collect())
            }
            _ => class.and_then(|it| it.members.get(it.values.binary_search(value).ok()?)).unwrap_or(value).clone(),
        };
        column.iter().map(mark).collect()
    }

    pub fn marked(&self, atom: &Atom) -> Atom {
        let mark = |depth: usize, is_key: bool, value: &Value| {
            let marks = self.marks.get(&(atom.variable, atom.path[..depth].to_vec(), is_key));
            marks.and_then(|marks| marks.get(value)).unwrap_or(value).clone()
        };
        let test = match &atom.test {
            Test::Has(element) => Test::Has(mark(atom.path.len(), false, element)),
            Test::Defines(key) => Test::Defines(mark(atom.path.len(), true, key)),
            other => other.clone(),
        };
        let path = atom.path.iter().enumerate().map(|(depth, key)| mark(depth, true, key)).collect();
        Atom { variable: atom.variable, path, test }
    }

    /// Each member goes to the next. If one bit of a variable has no image, its shape is lopsided, and none has.
    fn rotation(&self, members: &[Value]) -> Permutation {
        let places: BTreeMap<&Atom, usize> = self.patterns.iter().zip(0..).collect();
        let next =
            |name: &Value| members.binary_search(name).map_or(name, |at| &members[(at + 1) % members.len()]).clone();
        let mut images: Permutation =
            self.patterns.iter().map(|it| places.get(&renamed_atom(it, &next)).copied()).collect();
        let lopsided = self.patterns.iter().zip(&images).filter(|it| it.1.is_none()).map(|it| it.0.variable);
        let lopsided = BTreeSet::from_iter(lopsided);
        for (pattern, image) in self.patterns.iter().zip(&mut images) {
            image.take_if(|_| lopsided.contains(&pattern.variable));
        }
        images
    }

    /// The last latch is `started`.
    pub fn guidance(&self) -> Guidance {
        let moves =
            |images: &&Permutation| images.iter().enumerate().any(|(at, image)| image.is_some_and(|to| to != at));
        let generators = self.classes.iter().flat_map(|class| &class.generators).filter(moves);
        Guidance {
            permutations: generators.map(|images| [images.clone(), vec![Some(images.len())]].concat()).collect(),
        }
    }
}
