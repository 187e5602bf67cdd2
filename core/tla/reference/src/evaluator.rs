//! The questions that the evaluator answers. A state is the value of each variable, by `VarId`.

use alloc::collections::BTreeMap;
use alloc::rc::Rc;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::ops::ControlFlow;

use ravel_base::{Meter, Sources};
use ravel_tla_resolve::{Bound, ExprId, Model, Named, Spec, StringId, VarId};

use crate::binders::bind_argument;
use crate::constants::Constancy;
use crate::explain::explain;
use crate::guard::Guard;
use crate::memory::{Memory, Reads};
use crate::problem::{Fallible, Fault, Problem};
use crate::scope::{Env, Scope};
use crate::states::{State, StateId, States};
use crate::walk::{Aim, Route, Walk};
use crate::{Context, Error, Label, RuleId, Value};

/// Takes a state, with the label of the way that made it.
pub type Visit<'v> = dyn FnMut(Vec<Value>, Label) -> ControlFlow<()> + 'v;

pub struct Evaluator<'a> {
    model: &'a Model,
    pub context: Context,
    pub(crate) spec: &'a Spec,
    pub(crate) sources: &'a Sources,
    pub(crate) meter: Arc<Meter>,
    pub(crate) guard: Guard,
    pub(crate) printing: bool,
    pub(crate) strings: Vec<Value>,
    /// By `DefId`. A LET keeps its own in the scope.
    pub(crate) definitions: Vec<Rc<Memory>>,
    /// By `ExprId`.
    pub(crate) constancy: Vec<Constancy>,
    pub(crate) states: States,
    pub(crate) reads: Reads,
    /// Whether an error would only lead to a lazier evaluation of something further out.
    pub(crate) attempting: bool,
    /// What the rules and symbolic filters among the values refer to.
    rules: BTreeMap<RuleId, Closure<'a>>,
    rules_made: u64,
}

struct Closure<'a> {
    bounds: &'a [Bound],
    body: ExprId,
    env: Env,
}

/// An initial predicate or an action, with the states that it is asked about.
#[derive(Clone, Copy)]
pub(crate) struct Question<'s> {
    /// Absent for the initial predicate.
    pub from: Option<&'s [Value]>,
    pub wanted: Option<&'s [Value]>,
    /// Whether a way may leave a variable open, which then has the wanted value.
    pub lenient: bool,
}

/// What a label is made from.
#[derive(Clone, Copy)]
pub(crate) struct Way<'w> {
    formula: &'w Named,
    route: &'w Route,
    from: StateId,
}

type VisitWay<'a, 'v> = dyn FnMut(&mut Evaluator<'a>, Vec<Value>, Way) -> Fallible<ControlFlow<()>> + 'v;

impl<'a> Evaluator<'a> {
    pub fn new(model: &'a Model, sources: &'a Sources, meter: Arc<Meter>) -> Self {
        let spec = &model.spec;
        Self {
            model,
            context: Context::default(),
            spec,
            sources,
            guard: Guard::new(meter.host().stack_bytes()),
            meter,
            printing: false,
            strings: (0..spec.strings.len() as u32).map(|id| Value::literal(spec, StringId(id))).collect(),
            definitions: spec.defs.iter().map(|_| Rc::default()).collect(),
            constancy: spec.exprs.iter().map(|_| Constancy::Unseen).collect(),
            states: States::default(),
            reads: Reads::default(),
            attempting: false,
            rules: BTreeMap::new(),
            rules_made: 0,
        }
    }

    /// Whether `Print` and `PrintT` reach the host. At first they do not.
    pub fn set_printing(&mut self, printing: bool) {
        self.printing = printing;
    }

    /// For an evaluator that outlives one run's limits.
    pub fn set_meter(&mut self, meter: Arc<Meter>) {
        self.meter = meter;
    }

    /// The value of a closed expression. A set is listed if it can be.
    pub fn value(&mut self, expr: ExprId, current: Option<&[Value]>, next: Option<&[Value]>) -> Result<Value, Error> {
        self.answer(expr, |this| {
            let env = this.given(current, next);
            this.settled(expr, &env)
        })
    }

    pub fn holds(&mut self, expr: ExprId, current: Option<&[Value]>, next: Option<&[Value]>) -> Result<bool, Error> {
        self.answer(expr, |this| {
            let env = this.given(current, next);
            this.boolean(expr, &env)
        })
    }

    /// The value of a VIEW, which must be fit to stand for a state.
    pub fn view(&mut self, expr: ExprId, state: &[Value]) -> Result<Value, Error> {
        self.answer(expr, |this| {
            let env = this.given(Some(state), None);
            let value = this.settled(expr, &env)?;
            if value.is_concrete() { Ok(value) } else { Err(Problem::Unstorable(None, value).into()) }
        })
    }

    /// Visits the state of each way to satisfy the initial predicate, in order, duplicates included.
    pub fn initial(&mut self, visit: &mut Visit) -> Result<(), Error> {
        self.each_way(Question { from: None, wanted: None, lenient: false }, visit)
    }

    /// Visits the successor of each way to take a step from `state`, in order, duplicates included.
    pub fn successors(&mut self, state: &[Value], visit: &mut Visit) -> Result<(), Error> {
        self.each_way(Question { from: Some(state), wanted: None, lenient: false }, visit)
    }

    /// As [`Self::successors`], or without a state as [`Self::initial`], but makes no labels.
    pub fn states_after(
        &mut self,
        from: Option<&[Value]>,
        visit: &mut dyn FnMut(&[Value]) -> ControlFlow<()>,
    ) -> Result<(), Error> {
        self.each_state(Question { from, wanted: None, lenient: false }, &mut |_, state, _| Ok(visit(&state)))
    }

    /// The label of the first way that gives `state`, if it is an initial state.
    pub fn confirm_initial(&mut self, state: &[Value]) -> Result<Option<Label>, Error> {
        self.first_way(Question { from: None, wanted: Some(state), lenient: true })
    }

    /// The label of the first way from one state to the other, if there is one. In `x' \in S`, the set is only tested.
    pub fn confirm_step(&mut self, from: &[Value], to: &[Value]) -> Result<Option<Label>, Error> {
        self.first_way(Question { from: Some(from), wanted: Some(to), lenient: true })
    }

    /// Visits each way to `to`, from a state or else as an initial state. In `x' \in S`, the set is only tested.
    pub fn ways_to(&mut self, from: Option<&[Value]>, to: &[Value], visit: &mut Visit) -> Result<(), Error> {
        self.each_way(Question { from, wanted: Some(to), lenient: false }, visit)
    }

    fn first_way(&mut self, question: Question) -> Result<Option<Label>, Error> {
        let mut first = None;
        self.each_way(question, &mut |_, label| {
            first = Some(label);
            ControlFlow::Break(())
        })?;
        Ok(first)
    }

    fn each_way(&mut self, question: Question, visit: &mut Visit) -> Result<(), Error> {
        self.each_state(question, &mut |this, state, way| {
            Ok(visit(state, this.label(way.formula, way.route, way.from)?))
        })
    }

    fn each_state(&mut self, question: Question, visit: &mut VisitWay<'a, '_>) -> Result<(), Error> {
        let Some(behavior) = &self.model.behavior else { return Ok(()) };
        let formula = if question.from.is_none() { &behavior.init } else { &behavior.next };
        self.each_state_of(formula, Scope::default(), question, visit)
    }

    pub(crate) fn each_state_of(
        &mut self,
        formula: &Named,
        scope: Scope,
        question: Question,
        visit: &mut VisitWay<'a, '_>,
    ) -> Result<(), Error> {
        let initial = question.from.is_none();
        self.answer(formula.expr, |this| {
            let from = this.states.given(question.from);
            let to = this.states.blank(!initial, question.wanted);
            let (current, next) = if initial { (to, StateId::ABSENT) } else { (from, to) };
            let env = Env { scope, current, next };
            let mut walk = Walk::new(formula.expr, &env, if initial { Aim::Initial } else { Aim::Step }, &this.states);
            while this.next_way(&mut walk)? {
                let way = Way { formula, route: &walk.route, from: current };
                let state = match question.wanted.filter(|_| question.lenient) {
                    Some(wanted) => wanted.to_vec(),
                    None => this.completed(to, way)?,
                };
                if visit(this, state, way)?.is_break() {
                    break;
                }
            }
            Ok(())
        })
    }

    fn completed(&mut self, id: StateId, Way { formula, route, from }: Way) -> Fallible<Vec<Value>> {
        let State { values, open, primed, .. } = &self.states[id];
        if *open == 0 {
            let mut state = Vec::with_capacity(values.len());
            state.extend(values.iter().flatten().cloned());
            return Ok(state);
        }
        let missing = (0..).zip(values).filter(|(_, value)| value.is_none()).map(|(var, _)| VarId(var)).collect();
        let (initial, label) = (!primed, self.label(formula, route, from)?);
        let problem = Problem::Incomplete { missing, initial, label, branch: route.branch };
        Err(Fault::from(problem).at(formula.expr, &route.action))
    }

    pub(crate) fn given(&mut self, current: Option<&[Value]>, next: Option<&[Value]>) -> Env {
        Env { scope: Scope::default(), current: self.states.given(current), next: self.states.given(next) }
    }

    pub(crate) fn answer<T>(&mut self, expr: ExprId, work: impl FnOnce(&mut Self) -> Fallible<T>) -> Result<T, Error> {
        self.guard.start();
        self.states.reset(self.spec.variables.len());
        let result = work(self);
        self.rules.clear();
        result.map_err(|fault| explain(self.spec, self.sources, fault, expr))
    }

    /// Keeps an expression for later. It may then read either state, so whatever holds it counts as having read both.
    pub(crate) fn keep(&mut self, bounds: &'a [Bound], body: ExprId, env: &Env) -> RuleId {
        self.reads = Reads::BOTH;
        self.rules_made += 1;
        let id = RuleId(self.rules_made);
        self.rules.insert(id, Closure { bounds, body, env: env.clone() });
        id
    }

    /// The body of a kept expression, with its bounds standing for `argument`.
    pub(crate) fn resume(&mut self, id: RuleId, argument: &Value) -> Fallible<(ExprId, Env)> {
        self.reads = Reads::BOTH;
        let closure = self.rules.get(&id).ok_or(Problem::Unsupported)?;
        Ok((closure.body, bind_argument(closure.bounds, argument, &closure.env)?))
    }
}
