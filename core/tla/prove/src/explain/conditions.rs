//! A cube as conditions on the parts of a state. The bits about one scalar become one condition.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::vec::Vec;

use ravel_circuit::Lit;
use ravel_tla_encode::{Atom, Shape, Test};
use ravel_tla_reference::Value;
use ravel_tla_resolve::VarId;

/// `variable[key1][key2]...`
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    pub variable: VarId,
    pub path: Vec<Value>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Claim {
    /// It is one of these atoms of its shape.
    Among(BTreeSet<Value>),
    /// It is an integer of this part of its shape's range.
    Between(i64, i64),
    Passes(Test),
}

/// As with an atom, the claim is false where there is no value, or one of another kind.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Condition {
    pub place: Place,
    pub claim: Claim,
    pub holds: bool,
}

impl Place {
    pub fn shape<'s>(&self, shapes: &'s [Shape]) -> &'s Shape {
        let field = |shape: &'s Shape, key| shape.functions.as_ref().and_then(|it| it.fields.get(key)).unwrap_or(shape);
        self.path.iter().fold(&shapes[self.variable.0 as usize], field)
    }
}

fn passes(atom: &Value, test: &Test) -> bool {
    match (test, atom) {
        (Test::Is(value), _) => value == atom,
        (Test::AtLeast(least), Value::Int(number)) => number >= least,
        _ => false,
    }
}

fn among(shape: &Shape, tests: &[(&Test, bool)]) -> (Claim, bool) {
    // Without a test that holds, the place may also have no atom at all.
    let holds = tests.iter().any(|test| test.1);
    let meets = |atom: &&Value| tests.iter().all(|(test, holds)| passes(atom, test) == *holds);
    (Claim::Among(shape.atoms.iter().filter(|atom| meets(atom) == holds).cloned().collect()), holds)
}

/// The highest bits of a word say which interval it is in. They are taken out of `tests`.
fn between((low, high): (i64, i64), tests: &mut Vec<(&Test, bool)>) -> Option<(Claim, bool)> {
    let width = u64::BITS - high.abs_diff(low).leading_zeros();
    let value = |bit: u32| tests.iter().find(|test| *test.0 == Test::Bit { low, bit }).map(|test| test.1);
    let known: Vec<bool> = (0..width).rev().map_while(value).collect();
    let unknown = width - known.len() as u32;
    let first = i128::from(low) + (known.iter().fold(0, |sum, &bit| 2 * sum + i128::from(bit)) << unknown);
    let last = (first + (1 << unknown) - 1).min(high.into());
    let claim = match known.contains(&true) {
        true => (Claim::Between(first.try_into().ok()?, last.try_into().ok()?), true),
        false if known.is_empty() => return None,
        false => (Claim::Between((last + 1).try_into().ok()?, high), false),
    };
    tests.retain(|test| !matches!(test.0, Test::Bit { bit, .. } if *bit >= unknown));
    Some(claim)
}

/// The conditions, ascending. A literal's node is the place of its atom in `atoms`.
pub fn conditions(cube: &[Lit], atoms: &[Atom], shapes: &[Shape]) -> Vec<Condition> {
    let mut places = BTreeMap::<Place, Vec<(&Test, bool)>>::new();
    for lit in cube {
        let Atom { variable, path, test } = &atoms[lit.node()];
        places.entry(Place { variable: *variable, path: path.clone() }).or_default().push((test, !lit.is_negated()));
    }
    let mut found = Vec::new();
    for (place, tests) in places {
        let shape = place.shape(shapes);
        let is_about_atoms = |test: &(&Test, bool)| match test.0 {
            Test::Is(_) => true,
            Test::AtLeast(_) => shape.range.is_none(),
            _ => false,
        };
        let (scalar, mut others): (Vec<_>, Vec<_>) = tests.into_iter().partition(is_about_atoms);
        let mut claims = Vec::from_iter((!scalar.is_empty()).then(|| among(shape, &scalar)));
        claims.extend(shape.range.and_then(|range| between(range, &mut others)));
        claims.extend(others.into_iter().map(|(test, holds)| (Claim::Passes(test.clone()), holds)));
        found.extend(claims.into_iter().map(|(claim, holds)| Condition { place: place.clone(), claim, holds }));
    }
    found.sort();
    found
}
