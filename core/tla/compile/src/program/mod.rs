//! All the code of one model.

mod upgrade;

use alloc::boxed::Box;
use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use ravel_base::{Span, Stop};
use ravel_code::Code;
use ravel_tla_reference::Context;
use ravel_tla_resolve::{DefId, ExprId, Model, Named};

pub use self::upgrade::Codegen;
pub(crate) use self::upgrade::Upgrade;
use crate::State;
use crate::build::{Act, Ending, Get, Then, Workshop};
use crate::ir::{Ir, NodeId};
use crate::liveness::Liveness;
use crate::lower::{Lowerer, Role};
use crate::runtime::{Machine, Res, Trouble};
use crate::seeds::{Halves, halve};
use crate::value::Space;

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
    Fairness(usize),
    TemporalProperty(usize),
    Possible(usize),
    /// The spec has asked to stop.
    Exit,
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
    /// The context in which the formula was evaluated, if that matters.
    pub context: Option<Box<Context>>,
}

impl From<Stop> for Failure {
    fn from(stop: Stop) -> Failure {
        Failure { trouble: Some(Trouble::Stopped(stop)), ..Failure::falsity(Site::Search) }
    }
}

impl Failure {
    pub(crate) fn falsity(site: Site) -> Failure {
        Failure { site, trouble: None, successor: None, context: None }
    }

    pub(crate) fn of(site: Site, m: &Machine) -> Failure {
        Failure { trouble: Some(m.trouble), ..Failure::falsity(site) }
    }

    pub(crate) fn at(self, successor: Option<State>) -> Failure {
        Failure { successor, ..self }
    }
}

/// Code, and the size of the frame that it runs in.
pub(crate) struct Entry<T> {
    code: T,
    slots: usize,
    node: NodeId,
    frame: usize,
}

pub(crate) struct Behavior {
    pub init: Entry<Act>,
    pub halves: Option<Halves<Entry<Act>>>,
    pub next: Entry<Act>,
}

pub(crate) struct Program {
    pub assumptions: Vec<Entry<Get>>,
    pub behavior: Option<Behavior>,
    pub invariants: Vec<Entry<Get>>,
    pub initial_properties: Vec<Entry<Get>>,
    pub action_properties: Vec<Entry<Get>>,
    pub constraints: Vec<Entry<Get>>,
    pub action_constraints: Vec<Entry<Get>>,
    pub view: Option<Entry<Get>>,
    /// Each predicate of `_POSSIBLE`, and whether it is about steps.
    pub possible: Vec<(Entry<Get>, bool)>,
    pub liveness: Option<Liveness>,
    /// The places whose evaluations are counted, with the number of each counter.
    pub counters: BTreeMap<Span, usize>,
    /// Whether a failure should carry its context.
    pub has_effects: bool,
    pub labels: Vec<DefId>,
    pub variables: usize,
    /// The first register of the next state.
    pub stride: usize,
    registers: usize,
    ir: Ir,
    /// It holds the routines and the constants.
    workshop: Workshop,
    /// The generated code that is in use.
    code: Option<Box<dyn Code>>,
}

impl Lowerer<'_> {
    pub(crate) fn entry(&mut self, expr: ExprId, role: Role) -> Entry<Get> {
        let (node, frame) = self.formula(expr, role);
        self.build(node, frame)
    }

    fn witness(&mut self, formula: &Named) -> (Entry<Get>, bool) {
        let (node, frame) = self.formula(formula.expr, Role::Transition);
        (self.build(node, frame), self.ir.reads_next(node))
    }

    pub(crate) fn build(&mut self, node: NodeId, frame: usize) -> Entry<Get> {
        Entry { code: self.workshop.code(&self.ir, node, frame), slots: self.ir.frames[frame].size, node, frame }
    }

    fn entries(&mut self, formulas: &[Named], role: Role) -> Vec<Entry<Get>> {
        formulas.iter().map(|formula| self.entry(formula.expr, role)).collect()
    }

    fn invariant(&mut self, formula: &Named) -> Entry<Get> {
        let (node, frame) = self.formula(formula.expr, Role::State);
        let node = self.skip_unchanged(node);
        self.build(node, frame)
    }

    fn build_action(&mut self, node: NodeId, frame: usize, ending: Ending) -> Entry<Act> {
        Entry {
            code: self.workshop.action(&self.ir, node, frame, ending),
            slots: self.ir.frames[frame].size,
            node,
            frame,
        }
    }

    fn behavior(&mut self, init: ExprId, next: ExprId) -> Behavior {
        let (node, frame) = self.formula(init, Role::Init);
        let init = self.build_action(node, frame, Ending::Return);
        let halves = halve(&mut self.ir, node).map(|Halves { sow, sprout, ways }| Halves {
            sow: self.build_action(sow, frame, Ending::Return),
            sprout: self.build_action(sprout, frame, Ending::Return),
            ways,
        });
        let (node, frame) = self.formula(next, Role::Next);
        Behavior { init, halves, next: self.build_action(node, frame, Ending::Emit) }
    }
}

impl Program {
    #[cold]
    pub fn new(mut lowerer: Lowerer, model: &Model, liveness: Option<Liveness>) -> Program {
        Program {
            assumptions: lowerer.entries(&model.assumptions, Role::Constant),
            behavior: model.behavior.as_ref().map(|behavior| lowerer.behavior(behavior.init.expr, behavior.next.expr)),
            invariants: model.invariants.iter().map(|formula| lowerer.invariant(formula)).collect(),
            initial_properties: lowerer.entries(&model.initial_properties, Role::State),
            action_properties: lowerer.entries(&model.action_properties, Role::Transition),
            constraints: lowerer.entries(&model.constraints, Role::State),
            action_constraints: lowerer.entries(&model.action_constraints, Role::Transition),
            view: model.view.as_ref().map(|view| lowerer.entry(view.expr, Role::State)),
            possible: model.possible.iter().map(|formula| lowerer.witness(formula)).collect(),
            liveness,
            counters: lowerer.counters.unwrap_or_default(),
            has_effects: false,
            variables: lowerer.ir.variables,
            stride: lowerer.ir.stride,
            registers: lowerer.registers,
            labels: lowerer.labels,
            ir: lowerer.ir,
            workshop: lowerer.workshop,
            code: None,
        }
    }

    pub fn machine(&self) -> Machine {
        let folder = &self.workshop.machine;
        let mut machine = Machine::new(&folder.names, &folder.meter, Space::Even);
        machine.set_register_count(self.registers);
        machine.make_room_for_sites(self.workshop.site_count());
        machine.set_state_shape(self.variables, self.stride);
        machine.taken.resize(self.labels.len() + 1, 0);
        machine.evaluated.resize(self.counters.len(), 0);
        machine
    }

    #[inline]
    pub fn value(&self, m: &mut Machine, entry: &Entry<Get>) -> Res {
        m.enter(&self.workshop.routines, entry.slots, |m| entry.code.get(m))
    }

    /// Runs `work`, and words its fault as a failure of `site`.
    #[inline(always)]
    fn attempt<T>(
        &self,
        m: &mut Machine,
        site: Site,
        work: impl FnOnce(&mut Machine) -> Res<Option<T>>,
    ) -> Result<T, Failure> {
        let context = self.has_effects.then(|| Box::new(m.context.clone()));
        match work(m) {
            Ok(Some(result)) => Ok(result),
            Ok(None) => Err(Failure { context, ..Failure::falsity(site) }),
            Err(_) => Err(Failure { context, ..Failure::of(site, m) }),
        }
    }

    #[inline]
    pub fn act(&self, m: &mut Machine, entry: &Entry<Act>, site: Site, then: Then) -> Result<(), Failure> {
        m.ways = 1;
        self.attempt(m, site, |m| {
            let result = m.enter(&self.workshop.routines, entry.slots, |m| (entry.code)(m, then));
            // Generated code for a next-state relation does not tidy up after a fault.
            result.map(|_| Some(())).inspect_err(|_| m.known.fill(0))
        })
    }

    #[inline(always)]
    fn truth(&self, m: &mut Machine, entry: &Entry<Get>) -> Res<bool> {
        self.value(m, entry).and_then(|value| m.truth(value))
    }

    #[inline]
    pub fn test(&self, m: &mut Machine, entry: &Entry<Get>, site: Site) -> Result<bool, Failure> {
        self.attempt(m, site, |m| self.truth(m, entry).map(Some))
    }

    #[inline]
    pub fn all_true(&self, m: &mut Machine, entries: &[Entry<Get>], site: fn(usize) -> Site) -> Result<bool, Failure> {
        for (at, entry) in entries.iter().enumerate() {
            if !self.test(m, entry, site(at))? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    #[inline]
    pub fn demand(&self, m: &mut Machine, entries: &[Entry<Get>], site: fn(usize) -> Site) -> Result<(), Failure> {
        entries
            .iter()
            .enumerate()
            .try_for_each(|(at, entry)| self.attempt(m, site(at), |m| Ok(self.truth(m, entry)?.then_some(()))))
    }
}
