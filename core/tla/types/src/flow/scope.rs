//! What the locals stand for, and what the tests on the way have shown. Both are stored once, so that they can be keys.

use alloc::vec::Vec;
use core::hash::Hash;
use core::iter::successors;

use hashbrown::HashMap;
use ravel_tla_resolve::{DefId, ExprId, LocalId, VarId};

use super::{Flow, Place, Value};
use crate::lattice::{Test, Ty};
use crate::limits;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Env(u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Facts(u32);

/// Names a value that can be written again, such as `m.type` or `pc[self]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Path(u32);

impl Env {
    pub const NONE: Env = Env(u32::MAX);
}

impl Facts {
    pub const NONE: Facts = Facts(u32::MAX);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Meaning {
    Value(Ty, Option<Place>),
    /// A `LAMBDA`, and where it was written.
    Operator(ExprId, Env),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Binding {
    Local(LocalId, Meaning),
    /// A `LET`, by its first definition.
    Let(DefId),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Step {
    Variable(VarId),
    /// The innermost binding there.
    Local(Env),
    Definition(DefId, Env),
    /// The key has a single value.
    Entry(Path, Ty),
    At(Path, Path),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Fact {
    earlier: Facts,
    count: u32,
    path: Path,
    test: Test,
}

struct Table<T> {
    items: Vec<T>,
    ids: HashMap<T, u32>,
}

impl<T> Default for Table<T> {
    fn default() -> Self {
        Table { items: Vec::new(), ids: HashMap::new() }
    }
}

impl<T: Copy + Eq + Hash> Table<T> {
    fn add(&mut self, item: T) -> u32 {
        *self.ids.entry(item).or_insert_with(|| {
            self.items.push(item);
            self.items.len() as u32 - 1
        })
    }

    fn get(&self, id: u32) -> Option<T> {
        self.items.get(id as usize).copied()
    }

    fn bytes(&self) -> usize {
        (self.items.capacity() + self.ids.capacity()) * size_of::<(T, u32)>()
    }
}

#[derive(Default)]
pub struct Scopes {
    bindings: Table<(Env, Binding)>,
    paths: Table<Step>,
    facts: Table<Fact>,
    /// For a definition of a `LET`, the first of them.
    firsts: HashMap<DefId, DefId>,
}

impl Scopes {
    pub fn bytes(&self) -> usize {
        self.bindings.bytes() + self.paths.bytes() + self.facts.bytes()
    }

    pub fn bind(&mut self, env: Env, local: LocalId, meaning: Meaning) -> Env {
        Env(self.bindings.add((env, Binding::Local(local, meaning))))
    }

    pub fn define(&mut self, env: Env, defs: &[DefId]) -> Env {
        let Some(&first) = defs.first() else { return env };
        if !self.firsts.contains_key(&first) {
            self.firsts.extend(defs.iter().map(|&def| (def, first)));
        }
        Env(self.bindings.add((env, Binding::Let(first))))
    }

    pub fn path(&mut self, step: Step) -> Path {
        Path(self.paths.add(step))
    }

    /// Nothing is added if the value has no name.
    pub fn assume(&mut self, earlier: Facts, path: Option<Path>, test: Test) -> Facts {
        let count = self.facts.get(earlier.0).map_or(1, |fact| fact.count + 1);
        let path = path.filter(|_| count <= limits::FACTS);
        path.map_or(earlier, |path| Facts(self.facts.add(Fact { earlier, count, path, test })))
    }

    /// Each binding with the environment that ends in it, the innermost first.
    fn outwards(&self, env: Env) -> impl Iterator<Item = (Env, Binding)> {
        let at = |env: Env| self.bindings.get(env.0).map(|(outer, binding)| (env, outer, binding));
        successors(at(env), move |&(_, outer, _)| at(outer)).map(|(env, _, binding)| (env, binding))
    }
}

impl Flow<'_> {
    pub fn look_up(&mut self, env: Env, local: LocalId) -> Option<(Env, Meaning)> {
        self.scopes.outwards(env).inspect(|_| self.lattice.steps += 1).find_map(|(env, binding)| match binding {
            Binding::Local(bound, meaning) if bound == local => Some((env, meaning)),
            _ => None,
        })
    }

    /// The environment of the body of `def`, without its parameters.
    pub fn home(&mut self, env: Env, def: DefId) -> Env {
        if !self.spec[def].local {
            return Env::NONE;
        }
        let marker = self.scopes.firsts.get(&def).map(|&first| Binding::Let(first));
        let mut bindings = self.scopes.outwards(env).inspect(|_| self.lattice.steps += 1);
        bindings.find(|&(_, binding)| Some(binding) == marker).map_or(env, |(home, _)| home)
    }

    /// The value that `step` names, less what the facts rule out.
    pub fn named(&mut self, value: Value, step: Step, mut facts: Facts) -> Value {
        let (path, mut ty) = (self.scopes.path(step), value.ty);
        while let Some(fact) = self.scopes.facts.get(facts.0) {
            if fact.path == path {
                ty = self.lattice.narrow(ty, fact.test);
            } else if let Some(Step::Entry(whole, key)) = self.scopes.paths.get(fact.path.0)
                && whole == path
            {
                ty = self.lattice.narrow_at(ty, key, fact.test);
            }
            facts = fact.earlier;
        }
        Value { ty, path: Some(path), ..value }
    }
}
