//! Evaluation on terms. It follows `docs/semantics.md`, but goes down every branch whose condition may be true.

mod binders;
mod builtins;
mod calls;
mod enabled;
mod expression;
mod functions;
mod joining;
mod listing;
mod members;
mod pick;
mod reads;
mod scope;
mod sets;
mod slots;
mod ways;

use alloc::rc::Rc;
use alloc::sync::Arc;
use alloc::vec;
use alloc::vec::Vec;

use ravel_base::path::folder;
use ravel_base::{Meter, Sources, stack_position};
use ravel_circuit::{Aig, Lit};
use ravel_tla_reference::{Context, RunFacts, Value};
use ravel_tla_resolve::{ExprId, Model, Spec};

use self::functions::Rule;
pub(crate) use self::scope::Env;
use self::scope::{Scope, Thunk};
pub(crate) use self::sets::Form;
use self::sets::Unlisted;
use self::slots::Slots;
pub(crate) use self::ways::Aim;
use crate::builder::{Builder, Encoded, Failure};
use crate::term::Term;
use crate::trouble::{Cause, Causes, Trouble};

/// The stack that one nested evaluation is taken to need.
const BYTES_PER_LEVEL: usize = 2048;

/// What an expression evaluates to. A set or a function is not listed until that is needed.
#[derive(Clone)]
pub(crate) enum Operand<'a> {
    Term(Term),
    Set(Rc<Unlisted<'a>>),
    Rule(Rc<Rule<'a>>),
}

impl From<Term> for Operand<'_> {
    fn from(term: Term) -> Self {
        Operand::Term(term)
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) enum Slot {
    #[default]
    Open,
    Holds(Term),
    /// It has a value, which was not worked out.
    Forgotten,
}

/// A term for each variable. Only the encoder that made it can evaluate on it.
#[derive(Clone, Debug, Default)]
pub struct State {
    /// Zero for a state that the evaluation does not have.
    id: u32,
    pub(crate) slots: Slots,
}

impl State {
    /// The value of each variable when the nodes have these values. There may be none if there was trouble.
    pub fn values(&self, values: &[bool]) -> Option<Vec<Value>> {
        self.slots.iter().map(|slot| if let Slot::Holds(term) = slot { term.value(values) } else { None }).collect()
    }

    pub(crate) fn term(&self, variable: usize) -> Term {
        if let Some(Slot::Holds(term)) = self.slots.get(variable) { term.clone() } else { Term::void() }
    }
}

/// The truth of a formula, which means nothing where there is trouble.
#[derive(Clone, Copy, Debug)]
pub struct Truth {
    pub holds: Lit,
    pub trouble: Trouble,
}

/// Builds one circuit. After a [`crate::Failure`] it is of no further use.
pub struct Encoder<'a> {
    pub(crate) model: &'a Model,
    pub(crate) spec: &'a Spec,
    pub(crate) out: Builder,
    sources: &'a Sources,
    context: Context,
    strings: Vec<Value>,
    /// By `ExprId`.
    reads: Vec<reads::Reads>,
    /// By `DefId`, for those without parameters.
    definitions: Vec<Option<Rc<Thunk<'a>>>>,
    /// Those that remember an operand which holds their own scope, and so would never be freed.
    cycles: Vec<Rc<Thunk<'a>>>,
    recursion: calls::Recursion,
    states: u32,
    has_read_forgotten: bool,
    levels: usize,
    stack: (usize, usize),
}

impl<'a> Encoder<'a> {
    /// `recursion` is how deep a recursion that depends on the state is followed.
    pub fn new(model: &'a Model, sources: &'a Sources, meter: Arc<Meter>, recursion: u32) -> Self {
        let (spec, mut context) = (&model.spec, Context::default());
        // Data files are found from the folder of the root module, which is the first source.
        let root = sources.iter().next().map_or("", |source| &source.path);
        let folder = folder(root).into();
        context.run = Arc::new(RunFacts { folder, ..RunFacts::default() });
        Encoder {
            model,
            spec,
            sources,
            context,
            strings: (0..spec.strings.len() as u32)
                .map(|id| Value::literal(spec, ravel_tla_resolve::StringId(id)))
                .collect(),
            reads: reads::of(spec),
            definitions: vec![None; spec.defs.len()],
            cycles: Vec::new(),
            recursion: calls::Recursion::new(recursion, spec.defs.len()),
            states: 0,
            has_read_forgotten: false,
            levels: 0,
            stack: (0, meter.host().stack_bytes() / 4 * 3),
            out: Builder::new(meter),
        }
    }

    pub fn aig(&mut self) -> &mut Aig {
        &mut self.out.aig
    }

    pub fn causes(&self) -> &Causes {
        &self.out.causes
    }

    /// A state with just these values.
    pub fn known_state(&mut self, values: &[Value]) -> State {
        self.state(values.iter().map(|value| Slot::Holds(Term::Known(value.clone()))).collect())
    }

    /// The truth of a closed formula.
    pub fn holds(&mut self, formula: ExprId, current: Option<&State>, next: Option<&State>) -> Encoded<Truth> {
        let env = Env::between(current, next);
        let (holds, trouble) = self.apart(|this| this.boolean(formula, &env))?;
        Ok(Truth { holds, trouble })
    }

    /// Whether a closed expression does not depend on the state.
    pub fn is_constant(&self, expr: ExprId) -> bool {
        self.reads[expr.0 as usize].is_constant()
    }

    /// The value of a closed constant expression, if it has one that is small enough to list.
    pub fn constant(&mut self, expr: ExprId) -> Encoded<Option<Value>> {
        let term = self.attempt(|this| match this.eval(expr, &Env::default())? {
            set @ Operand::Set(_) if !set.is_at_hand() => Ok(Term::void()),
            operand => this.settle(operand),
        })?;
        Ok(if let Some(Term::Known(value)) = term { Some(value) } else { None })
    }

    pub(crate) fn state(&mut self, slots: Slots) -> State {
        self.states += 1;
        State { id: self.states, slots }
    }

    pub(crate) fn blank(&mut self) -> State {
        self.state(self.spec.variables.iter().map(|_| Slot::Open).collect())
    }

    /// The result of some work, with its trouble, which is then no part of the trouble so far.
    pub(crate) fn apart<T>(&mut self, work: impl FnOnce(&mut Self) -> Encoded<T>) -> Encoded<(T, Trouble)> {
        let outer = core::mem::take(&mut self.out.trouble);
        let result = work(self)?;
        Ok((result, core::mem::replace(&mut self.out.trouble, outer)))
    }

    /// The result of some work, unless there may be trouble or something is too large to list.
    pub(crate) fn attempt<T>(&mut self, work: impl FnOnce(&mut Self) -> Encoded<T>) -> Encoded<Option<T>> {
        let before = (self.levels, self.out.trouble, self.out.place, self.recursion.clone());
        match self.apart(work) {
            Ok((result, trouble)) => Ok((trouble.lit == Lit::FALSE).then_some(result)),
            Err(Failure::TooLarge(..)) => {
                (self.levels, self.out.trouble, self.out.place, self.recursion) = before;
                self.out.spend(0).map(|()| None)
            }
            Err(stopped) => Err(stopped),
        }
    }

    /// Work that takes place only if all the conditions are true.
    pub(crate) fn under<T>(&mut self, conditions: &[Lit], work: impl FnOnce(&mut Self) -> Encoded<T>) -> Encoded<T> {
        let branches = u32::from(conditions.iter().any(|&condition| condition != Lit::TRUE));
        self.recursion.branches += branches;
        let (result, trouble) = self.apart(work)?;
        self.recursion.branches -= branches;
        let trouble =
            conditions.iter().fold(trouble, |trouble, &condition| trouble.only_if(&mut self.out.aig, condition));
        self.out.add_trouble(trouble);
        Ok(result)
    }

    /// Every recursion that is not bounded by the depth of a value passes through here.
    pub(crate) fn nested<T>(&mut self, expr: Option<ExprId>, work: impl FnOnce(&mut Self) -> Encoded<T>) -> Encoded<T> {
        let outer = self.descend(expr)?;
        let result = work(self)?;
        (self.levels, self.out.place) = (self.levels - 1, outer);
        Ok(result)
    }

    #[inline(never)]
    fn descend(&mut self, expr: Option<ExprId>) -> Encoded<Option<ExprId>> {
        self.out.spend(4)?;
        if self.levels == 0 {
            self.stack.0 = stack_position();
        }
        self.levels += 1;
        if (self.levels * BYTES_PER_LEVEL).max(stack_position().abs_diff(self.stack.0)) > self.stack.1 {
            return Err(self.out.too_large("calls that are nested too deeply"));
        }
        let own = expr.filter(|&expr| !self.sources[self.spec[expr].span.file].built_in);
        let outer = self.out.place;
        self.out.place = own.or(outer).or(expr);
        Ok(outer)
    }

    fn fail(&mut self) -> Term {
        self.out.fail_if(Lit::TRUE);
        Term::void()
    }

    fn unsupported(&mut self, need: &'static str) -> Term {
        self.out.raise(Lit::TRUE, Cause::Unsupported(need));
        Term::void()
    }
}

impl Drop for Encoder<'_> {
    fn drop(&mut self) {
        self.cycles.iter().for_each(|thunk| thunk.forget());
    }
}

impl Env<'_> {
    pub(crate) fn between(current: Option<&State>, next: Option<&State>) -> Self {
        Env {
            scope: Scope::default(),
            current: current.cloned().unwrap_or_default(),
            next: next.cloned().unwrap_or_default(),
        }
    }
}
