//! What the names in an expression stand for, and the calls that led to it.

use alloc::rc::Rc;
use alloc::vec::Vec;
use core::iter::successors;

use ravel_tla_resolve::{DefId, ExprId, LocalId};

use crate::Value;
use crate::memory::Memory;
use crate::states::StateId;

/// All that the value of an expression depends on.
#[derive(Clone)]
pub struct Env {
    pub scope: Scope,
    pub current: StateId,
    pub next: StateId,
}

impl Env {
    pub fn within(&self, scope: Scope) -> Env {
        Env { scope, ..*self }
    }

    pub fn between(&self, current: StateId, next: StateId) -> Env {
        Env { scope: self.scope.clone(), current, next }
    }

    pub fn primed(&self) -> Env {
        self.between(self.next, StateId::ABSENT)
    }
}

/// A chain of layers, innermost first.
#[derive(Clone, Default)]
pub struct Scope(Option<Rc<Layer>>);

struct Layer {
    outer: Scope,
    locals: Vec<(LocalId, Binding)>,
    definitions: Vec<(DefId, Rc<Memory>)>,
    call: Option<Call>,
    /// In the body of a function that is defined in an instance with parameters.
    recursion: Option<(DefId, Rc<Memory>)>,
    /// How many calls lead here.
    depth: u32,
    /// The length of the longest chain of layers that this one holds.
    height: u32,
}

pub struct Call {
    pub def: DefId,
    pub site: ExprId,
    pub caller: Scope,
}

#[derive(Clone)]
pub enum Binding {
    Value(Value),
    Argument(Rc<Argument>),
}

/// An argument is an expression, which is evaluated where it is used.
pub struct Argument {
    pub expr: ExprId,
    pub scope: Scope,
    pub memory: Rc<Memory>,
}

impl Scope {
    pub fn binding(&self, locals: Vec<(LocalId, Binding)>) -> Scope {
        self.layer(locals, Vec::new(), None)
    }

    pub fn defining(&self, defs: &[DefId]) -> Scope {
        self.layer(Vec::new(), defs.iter().map(|&def| (def, Rc::default())).collect(), None)
    }

    pub fn calling(&self, call: Call, parameters: Vec<(LocalId, Binding)>) -> Scope {
        self.layer(parameters, Vec::new(), Some(call))
    }

    pub fn recurring(&self, def: DefId, memory: Rc<Memory>) -> Scope {
        let (outer, depth, height, recursion) = (self.clone(), self.depth(), self.height(), Some((def, memory)));
        let (locals, definitions) = (Vec::new(), Vec::new());
        Scope(Some(Rc::new(Layer { outer, locals, definitions, call: None, recursion, depth, height })))
    }

    pub fn recursion(&self, def: DefId) -> Option<Rc<Memory>> {
        self.layers()
            .filter_map(|(_, layer)| layer.recursion.as_ref())
            .find(|entry| entry.0 == def)
            .map(|entry| entry.1.clone())
    }

    fn layer(
        &self,
        locals: Vec<(LocalId, Binding)>,
        definitions: Vec<(DefId, Rc<Memory>)>,
        call: Option<Call>,
    ) -> Scope {
        let depth = call.as_ref().map_or(self.depth(), |call| call.caller.depth() + 1);
        let mut height = self.height().max(call.as_ref().map_or(0, |call| call.caller.height()));
        for (_, binding) in &locals {
            if let Binding::Argument(argument) = binding {
                height = height.max(argument.scope.height());
            }
        }
        Scope(Some(Rc::new(Layer { outer: self.clone(), locals, definitions, call, recursion: None, depth, height })))
    }

    fn height(&self) -> u32 {
        self.0.as_ref().map_or(0, |layer| layer.height.saturating_add(1))
    }

    pub fn depth(&self) -> u32 {
        self.0.as_ref().map_or(0, |layer| layer.depth)
    }

    pub fn is(&self, other: &Scope) -> bool {
        self.0.as_ref().map(Rc::as_ptr) == other.0.as_ref().map(Rc::as_ptr)
    }

    fn layers(&self) -> impl Iterator<Item = (&Scope, &Layer)> {
        successors(Some(self), |scope| Some(&scope.0.as_ref()?.outer))
            .filter_map(|scope| Some((scope, scope.0.as_deref()?)))
    }

    pub fn local(&self, local: LocalId) -> Option<&Binding> {
        self.layers().flat_map(|(_, layer)| &layer.locals).find(|bound| bound.0 == local).map(|bound| &bound.1)
    }

    /// The call that has `local` as a parameter, and the parameter's position.
    pub fn parameter(&self, local: LocalId) -> Option<(&Call, usize)> {
        let position = |layer: &Layer| layer.locals.iter().position(|bound| bound.0 == local);
        let (layer, index) = self.layers().find_map(|(_, layer)| Some((layer, position(layer)?)))?;
        Some((layer.call.as_ref()?, index))
    }

    /// The innermost scope that introduces `def`.
    pub fn definition(&self, def: DefId) -> Option<(&Scope, &Rc<Memory>)> {
        self.layers()
            .find_map(|(scope, layer)| Some((scope, &layer.definitions.iter().find(|entry| entry.0 == def)?.1)))
    }

    /// The call of the definition in whose text this scope lies, then the call that led to that one, and so on.
    pub fn calls(&self) -> impl Iterator<Item = (&Scope, &Call)> {
        successors(self.call(), |(_, call)| call.caller.call())
    }

    /// Each layer that an evaluation passed on its way here, through all calls, innermost first.
    pub fn trail(&self) -> impl Iterator<Item = (Option<&Call>, &[(LocalId, Binding)])> {
        successors(self.0.as_deref(), |layer| layer.call.as_ref().map_or(&layer.outer, |it| &it.caller).0.as_deref())
            .map(|layer| (layer.call.as_ref(), &layer.locals[..]))
    }

    fn call(&self) -> Option<(&Scope, &Call)> {
        self.layers().find_map(|(scope, layer)| Some((scope, layer.call.as_ref()?)))
    }
}

impl Layer {
    /// Lets go of the scopes that this layer holds, and hands over the layers that nothing else holds.
    fn release(&mut self, orphans: &mut Vec<Layer>) {
        let mut release = |scope: Scope| orphans.extend(scope.0.and_then(Rc::into_inner));
        release(core::mem::take(&mut self.outer));
        if let Some(call) = self.call.take() {
            release(call.caller);
        }
        for (_, binding) in self.locals.drain(..) {
            if let Binding::Argument(argument) = binding
                && let Some(argument) = Rc::into_inner(argument)
            {
                release(argument.scope);
            }
        }
    }
}

/// Fewer layers than this may be dropped by recursion.
const SHALLOW: u32 = 16;

/// A loop, because a chain of calls can be longer than the machine stack is deep.
impl Drop for Layer {
    fn drop(&mut self) {
        if self.height < SHALLOW {
            return;
        }
        let mut orphans = Vec::new();
        self.release(&mut orphans);
        while let Some(mut layer) = orphans.pop() {
            layer.release(&mut orphans);
        }
    }
}
