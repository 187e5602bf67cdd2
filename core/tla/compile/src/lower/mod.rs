//! From the resolved tree to the [`Ir`], once, before the search starts.
//!
//! Lowering never fails. What cannot be evaluated becomes a node that fails if it is ever reached.

mod actions;
mod binders;
mod calls;
mod env;
mod exprs;
mod functions;
mod simplify;
mod subsets;
mod temporal;
mod ways;

use alloc::collections::BTreeMap;
use alloc::sync::Arc;
use alloc::vec::Vec;

use hashbrown::HashMap;
use ravel_base::{Meter, Span};
use ravel_tla_resolve::{DefId, ExprId, ExprKind, InstanceId, Spec};

use self::env::{Env, Scope};
pub(crate) use self::temporal::{Atom, Atoms};
use crate::build::Workshop;
use crate::ir::{Ir, NodeId, Op};
use crate::runtime::{Limit, Machine, Names};
use crate::value::Space;

/// Lowering gives up after this many expressions, counting each time that one is inlined.
const MOST_WORK: usize = 4_000_000;
/// A generous estimate of the machine stack that lowering and building take for one level of nesting.
const LEVEL_BYTES: usize = 1 << 10;
const MOST_LEVELS: usize = 20_000;

/// One state's registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Bank {
    first: usize,
    /// Whether it is being assigned.
    open: bool,
    /// The instance whose variables have registers of their own here.
    own: Option<InstanceId>,
}

/// The states that an expression can see.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
struct View {
    current: Option<Bank>,
    next: Option<Bank>,
    /// The first register of the bank that an action assigns.
    target: Option<usize>,
    /// Whether this lies under a prime.
    ahead: bool,
}

impl View {
    fn primed(self) -> View {
        View { current: self.next, next: None, ahead: true, ..self }
    }
}

/// What is wanted of an expression. Definitions, arguments, LET and substitutions pass every mode through.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Mode {
    Value,
    /// A function's value at one key, without tabulating it. The key, and what is wanted of the value, are in `keys`.
    At {
        step: usize,
        is_action: bool,
    },
    Domain,
    /// `e' = e`
    Same,
    /// `e' # e`, where a variable that has no value counts as changed.
    Changed,
    Action,
    /// An action with no conjunction above it, and the definition that names it so far.
    Step(Option<DefId>),
    /// `UNCHANGED e`, as an action.
    Unchanged,
}

impl Mode {
    fn is_action(self) -> bool {
        matches!(self, Mode::Action | Mode::Step(_) | Mode::Unchanged | Mode::At { is_action: true, .. })
    }
}

/// The part that a formula plays in a check.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Role {
    Constant,
    State,
    /// A predicate on two states.
    Transition,
    Init,
    Next,
}

pub(crate) struct Lowerer<'a> {
    spec: &'a Spec,
    pub ir: Ir,
    pub workshop: Workshop,
    /// The named actions of the next-state relation. Reduction adds each one again for each of its ground actions.
    pub labels: Vec<DefId>,
    pub registers: usize,
    /// The definition of the next-state relation.
    pub next: Option<DefId>,
    /// If evaluations are counted, the number of each place in the source.
    pub counters: Option<BTreeMap<Span, usize>>,
    /// Formulas that have been lowered ahead of the program, with their frames.
    pub ready: HashMap<(ExprId, Role), (NodeId, usize)>,

    frame: usize,
    /// How many loops lie around the present place, in its frame.
    loops: usize,
    scopes: Vec<Scope>,
    /// For each frame without a parent, the scope of the top-level definitions that it uses.
    top_scopes: HashMap<usize, usize>,
    deferred: HashMap<(usize, ExprId, View), NodeId>,
    constants: HashMap<ExprId, NodeId>,
    calls: calls::Calls,
    keys: Vec<(NodeId, Mode)>,
    /// The banks that hold the state between the two steps of a composition.
    middles: Vec<usize>,
    links: usize,
    work: usize,
    /// How many more levels lowering may descend, and how many in all.
    levels: usize,
    most_levels: usize,
    fold_steps: u64,
}

impl<'a> Lowerer<'a> {
    pub fn new(spec: &'a Spec, meter: &Arc<Meter>) -> Self {
        let variables = spec.variables.len();
        let stride = (variables + spec.mapped.len()).max(1);
        let mut machine = Machine::new(&Arc::new(Names::new(spec)), meter, Space::Constant);
        machine.set_register_count(2 * stride);
        let levels = (meter.host().stack_bytes() / LEVEL_BYTES).min(MOST_LEVELS);
        Lowerer {
            spec,
            ir: Ir::new(variables, stride),
            workshop: Workshop::new(machine),
            labels: Vec::new(),
            registers: 2 * stride,
            next: None,
            counters: None,
            ready: HashMap::new(),
            frame: 0,
            loops: 0,
            scopes: Vec::new(),
            top_scopes: HashMap::new(),
            deferred: HashMap::new(),
            constants: HashMap::new(),
            calls: calls::Calls::default(),
            keys: Vec::new(),
            middles: Vec::new(),
            links: 0,
            work: 0,
            levels,
            most_levels: levels,
            fold_steps: simplify::ALL_FOLD_STEPS,
        }
    }

    /// Lowers a closed formula, and gives the frame in which it runs.
    pub fn formula(&mut self, expr: ExprId, role: Role) -> (NodeId, usize) {
        if let Some(&ready) = self.ready.get(&(expr, role)) {
            return ready;
        }
        let bank = |at: usize, open| Some(Bank { first: at * self.ir.stride, open, own: None });
        let target = Some(self.ir.stride);
        let (view, mode) = match role {
            Role::Constant => (View::default(), Mode::Value),
            Role::State => (View { current: bank(0, false), ..View::default() }, Mode::Value),
            Role::Transition => {
                (View { current: bank(0, false), next: bank(1, false), ..View::default() }, Mode::Value)
            }
            Role::Init => (View { current: bank(1, true), target, ..View::default() }, Mode::Action),
            Role::Next => {
                (View { current: bank(0, false), next: bank(1, true), target, ahead: false }, Mode::Step(None))
            }
        };
        let frame = self.ir.new_frame(None);
        let node = self.in_frame(frame, view, |this| {
            let node = this.lower(expr, &Env::default(), view, mode);
            if mode.is_action() { this.tighten(node, view, false) } else { this.settled(node) }
        });
        (node, frame)
    }

    fn in_frame(&mut self, frame: usize, view: View, body: impl FnOnce(&mut Self) -> NodeId) -> NodeId {
        let before = (core::mem::replace(&mut self.frame, frame), core::mem::take(&mut self.loops));
        let node = match self.ir.frames[frame].parent {
            Some(_) => body(self),
            None => self.scoped(view, Mode::Action, |this, scope| {
                this.top_scopes.insert(frame, scope);
                body(this)
            }),
        };
        (self.frame, self.loops) = before;
        node
    }

    fn value(&mut self, expr: ExprId, env: &Env, view: View) -> NodeId {
        self.lower(expr, env, view, Mode::Value)
    }

    /// The value in the form in which it is compared and stored.
    fn item(&mut self, expr: ExprId, env: &Env, view: View) -> NodeId {
        let node = self.value(expr, env, view);
        self.settled(node)
    }

    fn lower(&mut self, expr: ExprId, env: &Env, view: View, mode: Mode) -> NodeId {
        self.work += 1;
        if self.work.is_multiple_of(1 << 10) && self.workshop.machine.meter.poll().is_err() {
            // The search will not start, so it no longer matters what the code does.
            self.work = MOST_WORK + 1;
        }
        if self.levels == 0 || self.work > MOST_WORK {
            return self.fail(Some(if self.levels == 0 { Limit::Recursion } else { Limit::Unsupported }));
        }
        self.levels -= 1;
        let node = match self.spec[expr].kind {
            ExprKind::Call(def, ref args) => {
                let node = self.call(def, args, env, view, mode);
                match mode {
                    Mode::Value => self.counted_value(expr, node),
                    Mode::Action => self.counted_action(expr, node),
                    _ => node,
                }
            }
            ExprKind::Local(local, ref args) => self.local(local, args, env, view, mode),
            ExprKind::Let(ref defs, body) => self.scoped(view, mode, |this, scope| {
                let env = this.link(env, env::Entry::Defs(defs.clone(), scope));
                this.lower(body, &env, view, mode)
            }),
            ExprKind::Mapped { var, value } if !self.has_own_register(var, view, mode) => {
                self.lower(value, env, view, mode)
            }
            _ => self.leaf(expr, env, view, mode),
        };
        self.levels += 1;
        node
    }

    fn leaf(&mut self, expr: ExprId, env: &Env, view: View, mode: Mode) -> NodeId {
        match mode {
            Mode::Value => {
                let node = self.expression(expr, env, view);
                self.counted_value(expr, node)
            }
            Mode::At { .. } | Mode::Domain => self.part_of_function(expr, env, view, mode),
            Mode::Same | Mode::Changed | Mode::Unchanged => self.frame_condition(expr, env, view, mode),
            Mode::Action | Mode::Step(_) => self.action(expr, env, view, mode),
        }
    }

    fn counted_value(&mut self, expr: ExprId, node: NodeId) -> NodeId {
        if self.ir.is_atomic(node) || self.ir[node].facts.temporal { node } else { self.counted(expr, node) }
    }

    fn counted_action(&mut self, expr: ExprId, node: NodeId) -> NodeId {
        if self.counters.is_none() {
            return node;
        }
        let reached = self.boolean(true);
        let reached = self.counted(expr, reached);
        let reached = self.guard(reached);
        self.seq(&[reached, node])
    }

    fn counted(&mut self, expr: ExprId, node: NodeId) -> NodeId {
        let Some(counters) = &mut self.counters else { return node };
        let count = counters.len();
        let counter = *counters.entry(self.spec[expr].span).or_insert(count);
        self.ir.add(Op::Count(counter), &[node])
    }

    fn has_own_register(&self, var: ravel_tla_resolve::MappedId, view: View, mode: Mode) -> bool {
        let bank = if matches!(mode, Mode::Same | Mode::Changed | Mode::Unchanged) { view.next } else { view.current };
        bank.is_some_and(|bank| bank.own == Some(self.spec[var].instance))
    }

    fn new_bank(&mut self, own: InstanceId) -> Bank {
        let first = self.registers;
        self.registers += self.ir.stride;
        self.workshop.machine.set_register_count(self.registers);
        Bank { first, open: true, own: Some(own) }
    }

    fn fail(&mut self, limit: Option<Limit>) -> NodeId {
        self.ir.add(Op::Fail(limit), &[])
    }
}
