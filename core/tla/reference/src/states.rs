//! The states that an evaluation reads, some of them only partly assigned.

use alloc::vec::Vec;
use core::ops::{Index, IndexMut};

use ravel_tla_resolve::{ExprId, InstanceId, MappedId, Spec, VarId};

use crate::blocked::Obstacle;
use crate::problem::{Fallible, Problem};
use crate::scope::{Env, Scope};
use crate::{Evaluator, Value};

const ROOT: InstanceId = InstanceId(0);

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct StateId(u32);

impl StateId {
    /// Stands in for a state that the evaluation does not have.
    pub const ABSENT: StateId = StateId(0);

    /// How many states were made from `first` on, before this one.
    pub fn after(self, first: StateId) -> Option<usize> {
        self.0.checked_sub(first.0).map(|count| count as usize)
    }
}

/// A variable that a state can give a value to.
#[derive(Clone, Copy, Debug)]
pub enum Slot {
    Variable(VarId),
    Mapped(MappedId),
}

impl Slot {
    pub fn name(self, spec: &Spec) -> &str {
        match self {
            Slot::Variable(var) => &spec[var].name,
            Slot::Mapped(var) => &spec[var].name,
        }
    }
}

#[derive(Default)]
pub struct State {
    /// The spec's variables, then the mapped ones if the state has an owner.
    pub values: Vec<Option<Value>>,
    /// How many variables have no value yet.
    pub open: usize,
    /// Unique to this state, and renewed when a variable loses its value. What was computed from the state holds until then.
    pub version: u64,
    /// The use of an instance whose variables this state holds in their own right, as the scope of the call that entered it.
    pub owner: Option<(InstanceId, Scope)>,
    /// When a given state is being confirmed, the only value that each variable may take.
    pub wanted: Option<Vec<Value>>,
    /// Whether a spec writes its variables with a prime.
    pub primed: bool,
}

/// A stack of states. The first is [`StateId::ABSENT`].
#[derive(Default)]
pub struct States {
    stack: Vec<State>,
    variables: usize,
    versions: u64,
    /// While [`Evaluator::blocked`] is at work, what keeps the next state from being reached.
    pub obstacles: Option<Vec<Obstacle>>,
}

impl Index<StateId> for States {
    type Output = State;

    fn index(&self, id: StateId) -> &State {
        &self.stack[id.0 as usize]
    }
}

impl IndexMut<StateId> for States {
    fn index_mut(&mut self, id: StateId) -> &mut State {
        &mut self.stack[id.0 as usize]
    }
}

impl States {
    pub fn reset(&mut self, variables: usize) {
        self.variables = variables;
        self.stack.clear();
        self.push(State::default());
    }

    fn push(&mut self, state: State) -> StateId {
        self.versions += 1;
        self.stack.push(State { version: self.versions, ..state });
        StateId(self.stack.len() as u32 - 1)
    }

    pub fn given(&mut self, values: Option<&[Value]>) -> StateId {
        let Some(values) = values else { return StateId::ABSENT };
        self.push(State { values: values.iter().cloned().map(Some).collect(), ..State::default() })
    }

    pub fn blank(&mut self, primed: bool, wanted: Option<&[Value]>) -> StateId {
        let (values, wanted) = (alloc::vec![None; self.variables], wanted.map(<[Value]>::to_vec));
        self.push(State { values, open: self.variables, wanted, primed, ..State::default() })
    }

    pub fn height(&self) -> usize {
        self.stack.len()
    }

    pub fn truncate(&mut self, height: usize) {
        self.stack.truncate(height);
    }

    fn position(&self, slot: Slot) -> usize {
        match slot {
            Slot::Variable(var) => var.0 as usize,
            Slot::Mapped(var) => self.variables + var.0 as usize,
        }
    }

    pub fn is_open(&self, id: StateId, slot: Slot) -> bool {
        matches!(self[id].values.get(self.position(slot)), Some(None))
    }

    pub fn wanted(&self, id: StateId, slot: Slot) -> Option<&Value> {
        self[id].wanted.as_ref()?.get(self.position(slot))
    }

    pub fn assign(&mut self, id: StateId, slot: Slot, value: Value) {
        let position = self.position(slot);
        self[id].values[position] = Some(value);
        self[id].open -= 1;
    }

    pub fn unassign(&mut self, id: StateId, slot: Slot) {
        let position = self.position(slot);
        self.versions += 1;
        self[id].values[position] = None;
        self[id].open += 1;
        self[id].version = self.versions;
    }
}

impl Evaluator<'_> {
    #[inline(never)]
    pub(crate) fn read(&mut self, slot: Slot, env: &Env) -> Fallible<Value> {
        self.reads.current = true;
        let state = &self.states[env.current];
        let Some(value) = state.values.get(self.states.position(slot)) else {
            return Err(Problem::NoState(slot).into());
        };
        let value = value.as_ref().or(self.states.wanted(env.current, slot)).cloned();
        value.ok_or_else(|| Problem::Unassigned { slot, primed: state.primed, formula: None }.into())
    }

    /// The state that the ENABLED or `\cdot` at `binder` quantifies over.
    pub(crate) fn bound_state(&mut self, binder: ExprId, env: &Env) -> StateId {
        let id = self.states.blank(true, None);
        let instance = self.spec[binder].instance;
        if instance != ROOT {
            let owner = (instance, self.entry(instance, &env.scope));
            let state = &mut self.states[id];
            state.values.resize(state.values.len() + self.spec.mapped.len(), None);
            state.open += self.spec.mapped.iter().filter(|var| var.instance == instance).count();
            state.owner = Some(owner);
        }
        id
    }

    /// Whether the current state holds `var` in its own right. An argument from outside the instance that refers back
    /// to it has entered the instance anew, and so means the substitution.
    pub(crate) fn is_own(&self, var: MappedId, env: &Env) -> bool {
        let Some((instance, entry)) = &self.states[env.current].owner else { return false };
        *instance == self.spec[var].instance && entry.is(&self.entry(*instance, &env.scope))
    }

    /// The scope of the last call that came into `instance` from outside.
    fn entry(&self, instance: InstanceId, scope: &Scope) -> Scope {
        let entry = scope.calls().find(|(_, call)| !self.is_inside(call.site, instance));
        entry.map(|(scope, _)| scope.clone()).unwrap_or_default()
    }

    pub(crate) fn is_inside(&self, expr: ExprId, instance: InstanceId) -> bool {
        self.spec[expr].instance == instance || self.spec.encloses(instance, self.spec[expr].instance)
    }
}
