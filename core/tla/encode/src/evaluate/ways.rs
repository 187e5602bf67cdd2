//! The ways to satisfy an initial predicate or an action.

use alloc::vec::Vec;
use core::ops::ControlFlow;

use ravel_circuit::Lit;
use ravel_tla_resolve::{Bound, Builtin, DefId, DefKind, ExprId, ExprKind, VarId};

use super::binders::Candidates;
use super::sets::Form;
use super::{Encoder, Env, Operand, Slot, State};
use crate::builder::Encoded;
use crate::limits::ELEMENTS;
use crate::term::Term;

/// Up to these sizes, `\E` goes through the elements even where inputs could choose one. Each makes the body simpler.
const UNROLLED_PRODUCT: u64 = 64;
const UNROLLED_RANGE: u64 = 128;

/// The most elements that are all tried, to show that a state is no deadlock.
const TRIED: u64 = 4096;

/// What the ways are for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Aim {
    /// Inputs choose one, which assigns the current state.
    Initial,
    /// Inputs choose one, which assigns the next state.
    Step,
    /// Whether there is one. No input may take part, since the answer may be negated.
    Witness {
        /// Whether what is assigned is kept. Otherwise ways can be joined, but nothing may read what they assign.
        keeps: bool,
        /// Whether a way may be missed, and an error too.
        is_hasty: bool,
    },
}

#[derive(Clone)]
pub struct Way {
    pub guard: Lit,
    /// The state that is being assigned.
    pub state: State,
    /// The innermost of the user's definitions that it reached through disjunctions, `\E`, LET and calls alone.
    pub action: Option<DefId>,
}

impl Aim {
    fn target<'e>(self, env: &'e Env) -> &'e State {
        if self == Aim::Initial { &env.current } else { &env.next }
    }

    fn after<'a>(self, way: &Way, env: &Env<'a>) -> Env<'a> {
        if self == Aim::Initial { env.across(&way.state, &env.next) } else { env.across(&env.current, &way.state) }
    }

    pub(super) fn test(self, guard: Lit, env: &Env) -> Vec<Way> {
        Vec::from_iter((guard != Lit::FALSE).then(|| Way { guard, state: self.target(env).clone(), action: None }))
    }
}

impl State {
    pub(crate) fn is_complete(&self) -> bool {
        !self.slots.has_open()
    }
}

impl<'a> Encoder<'a> {
    /// The guards leave out whatever has led to `env`.
    pub(crate) fn ways(&mut self, expr: ExprId, env: &Env<'a>, aim: Aim) -> Encoded<Vec<Way>> {
        self.nested(Some(expr), |this| match &this.spec[expr].kind {
            ExprKind::Builtin(Builtin::Or, args) => {
                Ok(args.iter().map(|&arg| this.ways(arg, env, aim)).collect::<Encoded<Vec<_>>>()?.concat())
            }
            ExprKind::Exists(bounds, body) => this.ways_of_some(bounds, *body, env, aim),
            kind => match this.unfold(expr, env) {
                Some((body, inner)) => {
                    let mut ways = this.following(expr, |this| this.ways(body, &inner, aim))?.unwrap_or_default();
                    if let ExprKind::Call(def, _) = kind
                        && this.spec[*def].kind != DefKind::Hidden
                        && !this.sources[this.spec[*def].span.file].built_in
                    {
                        ways.iter_mut().for_each(|way| way.action = way.action.or(Some(*def)));
                    }
                    Ok(ways)
                }
                None => {
                    let mut ways = this.ways_of_form(expr, env, aim)?;
                    ways.iter_mut().for_each(|way| way.action = None);
                    Ok(ways)
                }
            },
        })
    }

    #[inline(never)]
    fn ways_of_form(&mut self, expr: ExprId, env: &Env<'a>, aim: Aim) -> Encoded<Vec<Way>> {
        let (op, args) = match &self.spec[expr].kind {
            ExprKind::If(..) | ExprKind::Case { .. } => {
                let arms = self.arms(expr, env)?;
                let arm =
                    |(condition, arm)| Ok((condition, self.under(&[condition], |this| this.ways(arm, env, aim))?));
                let arms = arms.into_iter().map(arm).collect::<Encoded<_>>()?;
                return self.exclusive(arms, aim);
            }
            ExprKind::Forall(bounds, body) => return self.ways_of_all(bounds, *body, env, aim),
            ExprKind::Builtin(op, args) => (*op, &args[..]),
            _ => return Ok(aim.test(self.boolean(expr, env)?, env)),
        };
        let start = || aim.test(Lit::TRUE, env);
        match op {
            Builtin::And => args
                .iter()
                .try_fold(start(), |ways, &arg| self.then(ways, env, aim, |this, env| this.conjunct(arg, env, aim))),
            Builtin::Implies => {
                let premise = self.boolean(args[0], env)?;
                self.provided(premise, env, aim, |this| this.ways(args[1], env, aim))
            }
            Builtin::Unchanged if aim != Aim::Initial => self.keep(args[0], env, aim),
            Builtin::Square if aim != Aim::Initial => {
                Ok([self.ways(args[0], env, aim)?, self.keep(args[1], env, aim)?].concat())
            }
            Builtin::Angle if aim != Aim::Initial => {
                let ways = self.ways(args[0], env, aim)?;
                self.then(ways, env, aim, |this, env| Ok(aim.test(!this.unchanged(args[1], env)?, env)))
            }
            Builtin::Compose if aim != Aim::Initial => {
                if !self.may_bind(expr, env)? {
                    return Ok(Vec::new());
                }
                let middle = self.blank();
                let ways = self.ways(args[0], &env.across(&env.current, &middle), aim)?;
                self.then(ways, env, aim, |this, inner| {
                    this.conjunct(args[1], &env.across(&inner.next, &env.next), aim)
                })
            }
            Builtin::Apply
                if aim != Aim::Initial
                    && let (function, inner) = self.unfolded(args[0], env.clone())
                    && let ExprKind::Function(bounds, body) = &self.spec[function].kind
                    && self.reads[body.0 as usize].next =>
            {
                let (domain, key) = (self.domain(function, &inner)?, self.settled(args[1], env)?);
                let is_key = self.contains(&domain, &key)?;
                self.out.fail_if(!is_key);
                let inner = self.bind_argument(bounds, &key, &inner)?;
                self.ways(*body, &inner, aim)
            }
            Builtin::Equal | Builtin::In | Builtin::SubsetEq
                if let Some(variable) = self.open_variable(args[0], env, aim) =>
            {
                self.assignment(op, variable, args[1], env, aim)
            }
            _ => Ok(aim.test(self.boolean(expr, env)?, env)),
        }
    }

    /// Once every variable has its value, a conjunct is a plain boolean.
    fn conjunct(&mut self, expr: ExprId, env: &Env<'a>, aim: Aim) -> Encoded<Vec<Way>> {
        if aim.target(env).is_complete() {
            Ok(aim.test(self.boolean(expr, env)?, env))
        } else {
            self.ways(expr, env, aim)
        }
    }

    /// Each of the ways, continued by `rest`.
    pub(super) fn then(
        &mut self,
        ways: Vec<Way>,
        env: &Env<'a>,
        aim: Aim,
        mut rest: impl FnMut(&mut Self, &Env<'a>) -> Encoded<Vec<Way>>,
    ) -> Encoded<Vec<Way>> {
        let mut longer = Vec::new();
        for way in self.joined(ways, aim)? {
            let more = self.under(&[way.guard], |this| rest(this, &aim.after(&way, env)))?;
            longer.extend(self.only_if(more, way.guard));
            if longer.len() as u64 > ELEMENTS {
                return Err(self.out.too_large("too many ways to take a step"));
            }
        }
        Ok(longer)
    }

    pub(super) fn only_if(&mut self, mut ways: Vec<Way>, condition: Lit) -> Vec<Way> {
        ways.iter_mut().for_each(|way| way.guard = self.out.aig.and(condition, way.guard));
        ways.retain(|way| way.guard != Lit::FALSE);
        ways
    }

    /// `premise => conclusion`
    fn provided(
        &mut self,
        premise: Lit,
        env: &Env<'a>,
        aim: Aim,
        conclusion: impl FnOnce(&mut Self) -> Encoded<Vec<Way>>,
    ) -> Encoded<Vec<Way>> {
        let ways = if premise == Lit::FALSE { Vec::new() } else { self.under(&[premise], conclusion)? };
        self.exclusive(Vec::from([(premise, ways), (!premise, aim.test(Lit::TRUE, env))]), aim)
    }

    fn ways_of_some(&mut self, bounds: &[Bound], body: ExprId, env: &Env<'a>, aim: Aim) -> Encoded<Vec<Way>> {
        let (ranges, mut ways) = (self.ranges(bounds, env, |this, set| this.options(set, aim))?, Vec::new());
        self.each_combination(bounds, &ranges, env, |this, guard, inner, live| {
            let some = this.ways(body, inner, aim)?;
            ways.extend(this.only_if(some, guard));
            this.check_count(ways.len() as u64 / 4)?;
            Ok(ControlFlow::Continue(live))
        })?;
        Ok(ways)
    }

    /// What `\E` has to try.
    fn options(&mut self, set: &Operand<'a>, aim: Aim) -> Encoded<Candidates> {
        let is_large = |most| matches!(set, Operand::Set(_)) && set.most().is_some_and(|size| size > most);
        let is_range = matches!(set, Operand::Set(set) if matches!(set.form, Form::Range(..)));
        let is_filter = matches!(set, Operand::Set(it) if matches!(it.form, Form::Filter(..)) && set.is_at_hand());
        match aim {
            Aim::Initial | Aim::Step
                if !is_filter && is_large(if is_range { UNROLLED_RANGE } else { UNROLLED_PRODUCT }) =>
            {
                Ok(Vec::from([self.pick(set)?]))
            }
            Aim::Witness { is_hasty: true, .. } if is_large(TRIED) => self.likely(set),
            _ => self.candidates(set),
        }
    }

    fn ways_of_all(&mut self, bounds: &[Bound], body: ExprId, env: &Env<'a>, aim: Aim) -> Encoded<Vec<Way>> {
        let (ranges, mut scopes) = (self.ranges(bounds, env, Self::candidates)?, Vec::new());
        self.each_combination(bounds, &ranges, env, |this, guard, inner, live| {
            scopes.push((guard, inner.scope.clone()));
            this.check_count(scopes.len() as u64)?;
            Ok(ControlFlow::Continue(live))
        })?;
        scopes.into_iter().try_fold(aim.test(Lit::TRUE, env), |ways, (guard, scope)| {
            self.then(ways, &env.within(scope), aim, |this, env| {
                this.provided(guard, env, aim, |this| this.conjunct(body, env, aim))
            })
        })
    }

    /// The variable of the target that `expr` stands for, if it has no value yet.
    fn open_variable(&self, expr: ExprId, env: &Env<'a>, aim: Aim) -> Option<VarId> {
        let (mut expr, mut inner) = self.unfolded(expr, env.clone());
        if let ExprKind::Builtin(Builtin::Prime, args) = &self.spec[expr].kind {
            (expr, inner) = self.unfolded(args[0], inner.primed());
        }
        let ExprKind::Var(variable) = self.spec[expr].kind else { return None };
        let is_open = matches!(inner.current.slots.get(variable.0 as usize), Some(Slot::Open));
        (is_open && inner.current.id == aim.target(env).id).then_some(variable)
    }

    fn assigned(&mut self, guard: Lit, variable: VarId, value: Term, env: &Env<'a>, aim: Aim) -> Way {
        let forgets = matches!(aim, Aim::Witness { keeps: false, .. });
        let slot = if forgets { Slot::Forgotten } else { Slot::Holds(value) };
        Way { guard, state: self.state(aim.target(env).slots.with(variable.0 as usize, slot)), action: None }
    }

    /// `x' = right`, `x' \in right` or `x' \subseteq right`, where `x'` has no value yet.
    fn assignment(
        &mut self,
        op: Builtin,
        variable: VarId,
        right: ExprId,
        env: &Env<'a>,
        aim: Aim,
    ) -> Encoded<Vec<Way>> {
        let options = if op == Builtin::Equal {
            let is_needless = aim == Aim::Witness { keeps: false, is_hasty: true };
            Vec::from([(Lit::TRUE, if is_needless { Term::void() } else { self.settled(right, env)? })])
        } else {
            let set = self.set(right, env)?;
            let set = if op == Builtin::In { set } else { self.unlisted(Form::Powerset(set))? };
            match aim {
                Aim::Witness { .. } => self.options(&set, aim)?,
                _ => Vec::from([self.pick(&set)?]),
            }
        };
        let options = options.into_iter().filter(|option| option.0 != Lit::FALSE);
        Ok(options.map(|(guard, value)| self.assigned(guard, variable, value, env, aim)).collect())
    }

    /// `UNCHANGED expr`
    fn keep(&mut self, expr: ExprId, env: &Env<'a>, aim: Aim) -> Encoded<Vec<Way>> {
        let (part, inner) = self.unfolded(expr, env.clone());
        match self.spec[part].kind {
            ExprKind::Builtin(Builtin::Tuple, ref parts) => {
                parts.iter().try_fold(aim.test(Lit::TRUE, env), |ways, &part| {
                    self.then(ways, &inner, aim, |this, env| this.nested(Some(part), |this| this.keep(part, env, aim)))
                })
            }
            ExprKind::Var(variable) if matches!(env.next.slots.get(variable.0 as usize), Some(Slot::Open)) => {
                let value = self.settled(part, &inner)?;
                Ok(Vec::from([self.assigned(Lit::TRUE, variable, value, env, aim)]))
            }
            _ => Ok(aim.test(self.unchanged(expr, env)?, env)),
        }
    }
}
