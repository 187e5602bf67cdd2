//! All the code of one model.

use alloc::sync::Arc;
use alloc::vec::Vec;

use ravel_base::{Meter, Stop};
use ravel_tla_resolve::{DefId, ExprId, Model, Named};

use crate::State;
use crate::build::{Act, Ending, Get, Then, Workshop};
use crate::lower::{Lowerer, Role};
use crate::runtime::{Machine, Res, Trouble};
use crate::value::{Hash, Space};

/// A formula of the model. The numbers are places in the model's lists.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Site {
    Assumption(usize),
    Init,
    Next,
    Invariant(usize),
    InitialProperty(usize),
    ActionProperty(usize),
    Constraint(usize),
    ActionConstraint(usize),
    View,
    /// Storing a state.
    Search,
}

#[derive(Clone, Debug)]
pub struct Failure {
    pub site: Site,
    /// Absent if the formula is simply false.
    pub trouble: Option<Trouble>,
    /// The successor at which it failed, if the search does not know that state.
    pub(crate) successor: Option<State>,
}

impl From<Stop> for Failure {
    fn from(stop: Stop) -> Failure {
        Failure { site: Site::Search, trouble: Some(Trouble::Stopped(stop)), successor: None }
    }
}

impl Failure {
    pub(crate) fn falsity(site: Site) -> Failure {
        Failure { site, trouble: None, successor: None }
    }

    pub(crate) fn of(site: Site, m: &Machine) -> Failure {
        Failure { site, trouble: Some(m.trouble), successor: None }
    }
}

/// Code, and the size of the frame that it runs in.
pub(crate) struct Entry<T> {
    code: T,
    slots: usize,
}

pub(crate) struct Program {
    pub assumptions: Vec<Entry<Get>>,
    /// The initial predicate and the next-state relation.
    pub behavior: Option<(Entry<Act>, Entry<Act>)>,
    pub invariants: Vec<Entry<Get>>,
    pub initial_properties: Vec<Entry<Get>>,
    pub action_properties: Vec<Entry<Get>>,
    pub constraints: Vec<Entry<Get>>,
    pub action_constraints: Vec<Entry<Get>>,
    pub view: Option<Entry<Get>>,
    pub labels: Vec<DefId>,
    pub variables: usize,
    /// The first register of the next state.
    pub stride: usize,
    registers: usize,
    /// It holds the routines and the constants.
    workshop: Workshop,
}

impl Lowerer<'_> {
    pub(crate) fn entry(&mut self, expr: ExprId, role: Role) -> Entry<Get> {
        let (node, frame) = self.formula(expr, role);
        Entry { code: self.workshop.code(&self.ir, node, frame), slots: self.ir.frames[frame].size }
    }

    fn entries(&mut self, formulas: &[Named], role: Role) -> Vec<Entry<Get>> {
        formulas.iter().map(|formula| self.entry(formula.expr, role)).collect()
    }

    fn action_entry(&mut self, expr: ExprId, role: Role, ending: Ending) -> Entry<Act> {
        let (node, frame) = self.formula(expr, role);
        Entry { code: self.workshop.action(&self.ir, node, frame, ending), slots: self.ir.frames[frame].size }
    }
}

impl Program {
    pub fn new(model: &Model, meter: &Arc<Meter>) -> Program {
        Program::finish(Lowerer::new(&model.spec, meter), model)
    }

    pub fn finish(mut lowerer: Lowerer, model: &Model) -> Program {
        Program {
            assumptions: lowerer.entries(&model.assumptions, Role::Constant),
            behavior: model.behavior.as_ref().map(|behavior| {
                let init = lowerer.action_entry(behavior.init.expr, Role::Init, Ending::Return);
                (init, lowerer.action_entry(behavior.next.expr, Role::Next, Ending::Emit))
            }),
            invariants: lowerer.entries(&model.invariants, Role::State),
            initial_properties: lowerer.entries(&model.initial_properties, Role::State),
            action_properties: lowerer.entries(&model.action_properties, Role::Transition),
            constraints: lowerer.entries(&model.constraints, Role::State),
            action_constraints: lowerer.entries(&model.action_constraints, Role::Transition),
            view: model.view.as_ref().map(|view| lowerer.entry(view.expr, Role::State)),
            variables: lowerer.ir.variables,
            stride: lowerer.ir.stride,
            registers: lowerer.registers,
            labels: lowerer.labels,
            workshop: lowerer.workshop,
        }
    }

    pub fn machine(&self) -> Machine {
        let folder = &self.workshop.machine;
        let mut machine = Machine::new(&folder.names, &folder.meter, Space::Even);
        machine.set_register_count(self.registers);
        machine.make_room_for_sites(self.workshop.site_count());
        machine.terms.resize(self.variables, Hash::default());
        machine.taken.resize(self.labels.len(), false);
        machine
    }

    #[inline]
    pub fn value(&self, m: &mut Machine, entry: &Entry<Get>) -> Res {
        m.enter(&self.workshop.routines, entry.slots, |m| entry.code.get(m))
    }

    #[inline]
    pub fn act(&self, m: &mut Machine, entry: &Entry<Act>, then: Then) -> Res<bool> {
        (m.missing, m.ways) = (self.variables, 1);
        m.enter(&self.workshop.routines, entry.slots, |m| (entry.code)(m, then))
    }

    /// The first of the formulas that is false.
    #[inline]
    pub fn first_false(
        &self,
        m: &mut Machine,
        entries: &[Entry<Get>],
        site: fn(usize) -> Site,
    ) -> Result<Option<Site>, Failure> {
        for (at, entry) in entries.iter().enumerate() {
            match self.value(m, entry).and_then(|value| m.truth(value)) {
                Ok(true) => {}
                Ok(false) => return Ok(Some(site(at))),
                Err(_) => return Err(Failure::of(site(at), m)),
            }
        }
        Ok(None)
    }

    #[inline]
    pub fn demand(&self, m: &mut Machine, entries: &[Entry<Get>], site: fn(usize) -> Site) -> Result<(), Failure> {
        self.first_false(m, entries, site)?.map_or(Ok(()), |site| Err(Failure::falsity(site)))
    }
}
