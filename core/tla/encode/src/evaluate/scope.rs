//! What the names in an expression stand for.

use alloc::rc::Rc;
use alloc::vec::Vec;
use core::cell::RefCell;
use core::iter::successors;

use ravel_tla_resolve::{DefId, ExprId, LocalId};

use super::reads::Reads;
use super::{Operand, State};
use crate::trouble::Trouble;

/// For how many pairs of states a named expression keeps its value.
const REMEMBERED: usize = 4;

#[derive(Clone, Default)]
pub struct Env<'a> {
    pub scope: Scope<'a>,
    pub current: State,
    pub next: State,
}

impl<'a> Env<'a> {
    pub fn within(&self, scope: Scope<'a>) -> Env<'a> {
        Env { scope, current: self.current.clone(), next: self.next.clone() }
    }

    pub fn across(&self, current: &State, next: &State) -> Env<'a> {
        Env { scope: self.scope.clone(), current: current.clone(), next: next.clone() }
    }

    pub fn primed(&self) -> Env<'a> {
        self.across(&self.next, &State::default())
    }

    pub fn binding(&self, locals: Vec<(LocalId, Binding<'a>)>) -> Env<'a> {
        self.within(self.scope.binding(locals))
    }
}

#[derive(Clone)]
pub enum Binding<'a> {
    Value(Operand<'a>),
    Argument(Rc<Argument<'a>>),
}

/// An argument is an expression, which is evaluated where it is used.
pub struct Argument<'a> {
    pub expr: ExprId,
    pub scope: Scope<'a>,
    pub reads: Reads,
    pub thunk: Rc<Thunk<'a>>,
}

/// The states that were read, by their ids.
pub type Moment = (u32, u32);

/// The latest values of a named expression.
#[derive(Default)]
pub struct Thunk<'a>(RefCell<Vec<(Moment, Operand<'a>, Trouble)>>);

impl<'a> Thunk<'a> {
    pub fn recall(&self, moment: Moment) -> Option<(Operand<'a>, Trouble)> {
        self.0.borrow().iter().find(|known| known.0 == moment).map(|known| (known.1.clone(), known.2))
    }

    pub fn remember(&self, moment: Moment, operand: Operand<'a>, trouble: Trouble) {
        let mut known = self.0.borrow_mut();
        known.truncate(REMEMBERED - 1);
        known.insert(0, (moment, operand, trouble));
    }

    pub fn forget(&self) {
        self.0.take();
    }
}

/// A chain of layers, innermost first.
#[derive(Clone, Default)]
pub struct Scope<'a>(Option<Rc<Layer<'a>>>);

struct Layer<'a> {
    outer: Scope<'a>,
    locals: Vec<(LocalId, Binding<'a>)>,
    definitions: Vec<(DefId, Rc<Thunk<'a>>)>,
    /// What the arguments in this layer and the outer ones may read.
    reads: Reads,
}

impl<'a> Scope<'a> {
    pub fn binding(&self, locals: Vec<(LocalId, Binding<'a>)>) -> Scope<'a> {
        let reads = locals.iter().fold(self.reads(), |reads, (_, binding)| match binding {
            Binding::Argument(argument) => reads | argument.reads,
            Binding::Value(_) => reads,
        });
        Scope(Some(Rc::new(Layer { outer: self.clone(), locals, definitions: Vec::new(), reads })))
    }

    pub fn defining(&self, defs: &[DefId]) -> Scope<'a> {
        let definitions = defs.iter().map(|&def| (def, Rc::default())).collect();
        Scope(Some(Rc::new(Layer { outer: self.clone(), locals: Vec::new(), definitions, reads: self.reads() })))
    }

    pub fn reads(&self) -> Reads {
        self.0.as_ref().map_or(Reads::default(), |layer| layer.reads)
    }

    fn layers(&self) -> impl Iterator<Item = (&Scope<'a>, &Layer<'a>)> {
        successors(Some(self), |scope| Some(&scope.0.as_ref()?.outer))
            .filter_map(|scope| Some((scope, scope.0.as_deref()?)))
    }

    pub fn local(&self, local: LocalId) -> Option<&Binding<'a>> {
        self.layers().flat_map(|(_, layer)| &layer.locals).find(|bound| bound.0 == local).map(|bound| &bound.1)
    }

    /// The innermost scope that introduces `def`.
    pub fn definition(&self, def: DefId) -> Option<(&Scope<'a>, &Rc<Thunk<'a>>)> {
        self.layers().find_map(|(scope, layer)| Some((scope, &layer.definitions.iter().find(|it| it.0 == def)?.1)))
    }
}
