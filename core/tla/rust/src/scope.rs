//! What names and variables stand for where an expression is translated.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::rc::Rc;
use alloc::vec::Vec;
use core::cell::RefCell;

use ravel_tla_resolve::{DefId, ExprId, LocalId, VarId};

use crate::code::Code;
use crate::uses::Reads;

/// A variable of the generated code that has a value, or will work it out when first asked.
#[derive(Clone)]
pub struct Held {
    pub code: Code,
    pub is_lazy: bool,
    /// If it depends on the state, whether that was the primed one.
    pub primed: Option<bool>,
}

#[derive(Clone)]
pub enum Binding {
    Value(Held),
    /// An argument, which is translated where it is used unless its value is held.
    Name {
        expr: ExprId,
        scope: Scope,
        reads: Reads,
        held: Option<Held>,
    },
}

impl From<Code> for Binding {
    fn from(code: Code) -> Binding {
        Binding::Value(Held { code, is_lazy: false, primed: None })
    }
}

enum Layer {
    Local(LocalId, Binding),
    Let(BTreeSet<DefId>, RefCell<BTreeMap<DefId, Held>>),
}

#[derive(Clone, Default)]
pub struct Scope(Option<Rc<(Layer, Scope)>>);

impl PartialEq for Scope {
    fn eq(&self, other: &Scope) -> bool {
        self.0.as_ref().map(Rc::as_ptr) == other.0.as_ref().map(Rc::as_ptr)
    }
}

impl Scope {
    pub fn with(&self, local: LocalId, binding: impl Into<Binding>) -> Scope {
        Scope(Some(Rc::new((Layer::Local(local, binding.into()), self.clone()))))
    }

    pub fn defining(&self, defs: &[DefId]) -> Scope {
        Scope(Some(Rc::new((Layer::Let(defs.iter().copied().collect(), RefCell::default()), self.clone()))))
    }

    fn layers(&self) -> impl Iterator<Item = (&Scope, &Layer)> {
        core::iter::successors(Some(self), |scope| Some(&scope.0.as_ref()?.1))
            .filter_map(|scope| Some((scope, &scope.0.as_ref()?.0)))
    }

    pub fn local(&self, local: LocalId) -> Option<&Binding> {
        self.layers().find_map(|(_, layer)| match layer {
            Layer::Local(id, binding) if *id == local => Some(binding),
            _ => None,
        })
    }

    /// The scope of a definition's body, which is empty unless a LET introduces it.
    pub fn home(&self, def: DefId) -> Scope {
        let found = self.layers().find(|(_, layer)| matches!(layer, Layer::Let(defs, _) if defs.contains(&def)));
        found.map(|found| found.0.clone()).unwrap_or_default()
    }

    pub fn hold(&self, def: DefId, held: Held) {
        if let Some((Layer::Let(_, all), _)) = self.0.as_deref() {
            all.borrow_mut().entry(def).or_insert(held);
        }
    }

    pub fn held(&self, def: DefId) -> Option<Held> {
        let home = self.home(def);
        let (Layer::Let(_, all), _) = home.0.as_deref()? else { return None };
        all.borrow().get(&def).cloned()
    }
}

pub type Assigned = BTreeSet<VarId>;

/// Where the variables of one state are.
#[derive(Clone)]
pub enum Frame {
    Absent,
    Whole(&'static str),
    /// A successor in the making. The variables that are not yet assigned have their old values.
    Draft(&'static str, Assigned),
    /// An initial state in the making.
    Parts(Rc<Vec<Option<Code>>>),
}

#[derive(Clone)]
pub struct Context {
    pub scope: Scope,
    pub now: Frame,
    pub next: Frame,
    pub primed: bool,
}

impl Context {
    pub fn top(now: Frame, next: Frame) -> Context {
        Context { scope: Scope::default(), now, next, primed: false }
    }

    pub fn within(&self, scope: Scope) -> Context {
        Context { scope, ..self.clone() }
    }

    pub fn prime(&self) -> Context {
        Context { scope: self.scope.clone(), now: self.next.clone(), next: Frame::Absent, primed: true }
    }
}
