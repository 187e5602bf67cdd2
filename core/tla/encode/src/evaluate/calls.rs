//! Names: definitions, parameters and LET. Each stands for an expression in some scope.

use alloc::rc::Rc;
use alloc::vec;
use alloc::vec::Vec;

use ravel_circuit::Lit;
use ravel_tla_resolve::{DefId, ExprId, ExprKind, LocalId};

use super::scope::{Argument, Binding, Env, Scope, Thunk};
use super::{Encoder, Operand};
use crate::builder::Encoded;
use crate::term::Term;
use crate::trouble::Cause;

/// A recursion whose end depends on the state would never end here, so it is cut off. To go deeper is trouble.
#[derive(Clone)]
pub struct Recursion {
    limit: u32,
    /// How many conditions that are not simply true lead to the present evaluation.
    pub branches: u32,
    /// By `DefId`.
    calls: Vec<Calls>,
}

/// The calls of one definition or rule that are under way.
#[derive(Clone, Copy, Default)]
pub struct Calls {
    /// The branches at the outermost one.
    first: Option<u32>,
    /// Those that were made within further branches.
    doubtful: u32,
}

impl Recursion {
    pub fn new(limit: u32, defs: usize) -> Recursion {
        Recursion { limit, branches: 0, calls: vec![Calls::default(); defs] }
    }

    /// With one more call, unless that is too many.
    pub fn deeper(&self, calls: Calls) -> Option<Calls> {
        let doubtful = calls.doubtful + u32::from(calls.first.is_some_and(|first| first < self.branches));
        (doubtful <= self.limit).then_some(Calls { first: calls.first.or(Some(self.branches)), doubtful })
    }
}

impl<'a> Encoder<'a> {
    /// What a call, an argument, a LET or a substituted variable stands for.
    pub(crate) fn unfold(&self, expr: ExprId, env: &Env<'a>) -> Option<(ExprId, Env<'a>)> {
        let (expr, scope) = match &self.spec[expr].kind {
            ExprKind::Call(def, args) => (self.spec[*def].body, self.enter(*def, args, &env.scope)),
            ExprKind::Let(defs, body) => (*body, env.scope.defining(defs)),
            ExprKind::Mapped { value, .. } => (*value, env.scope.clone()),
            ExprKind::Local(local, args) => match env.scope.local(*local)? {
                Binding::Argument(argument) if args.is_empty() => (argument.expr, argument.scope.clone()),
                Binding::Argument(operator) => {
                    self.enter_lambda(operator, args.iter().map(|&arg| self.argument(arg, &env.scope)))?
                }
                Binding::Value(_) => return None,
            },
            _ => return None,
        };
        Some((expr, env.within(scope)))
    }

    /// The form that remains when nothing more can be unfolded without recursion.
    pub(crate) fn unfolded(&self, mut expr: ExprId, mut env: Env<'a>) -> (ExprId, Env<'a>) {
        while !matches!(self.spec[expr].kind, ExprKind::Call(def, _) if self.spec[def].recursive)
            && let Some(inner) = self.unfold(expr, &env)
        {
            (expr, env) = inner;
        }
        (expr, env)
    }

    fn enter(&self, def: DefId, args: &[ExprId], caller: &Scope<'a>) -> Scope<'a> {
        let home = caller.definition(def).map(|(home, _)| home.clone()).unwrap_or_default();
        let parameters =
            self.spec[def].params.iter().zip(args).map(|(&param, &arg)| (param, self.argument(arg, caller)));
        if args.is_empty() { home } else { home.binding(parameters.collect()) }
    }

    fn argument(&self, expr: ExprId, scope: &Scope<'a>) -> Binding<'a> {
        if let ExprKind::Local(local, args) = &self.spec[expr].kind
            && args.is_empty()
            && let Some(binding) = scope.local(*local)
        {
            return binding.clone();
        }
        let reads = self.reads[expr.0 as usize] | scope.reads();
        Binding::Argument(Rc::new(Argument { expr, scope: scope.clone(), reads, thunk: Rc::default() }))
    }

    fn enter_lambda(
        &self,
        lambda: &Argument<'a>,
        args: impl Iterator<Item = Binding<'a>>,
    ) -> Option<(ExprId, Scope<'a>)> {
        let ExprKind::Lambda(params, body) = &self.spec[lambda.expr].kind else { return None };
        Some((*body, lambda.scope.binding(params.iter().copied().zip(args).collect())))
    }

    /// The value of an operator argument for these operands.
    pub(super) fn call_with(
        &mut self,
        operator: ExprId,
        operands: Vec<Operand<'a>>,
        env: &Env<'a>,
    ) -> Encoded<Operand<'a>> {
        if let Binding::Argument(operator) = self.argument(operator, &env.scope)
            && let Some((body, scope)) = self.enter_lambda(&operator, operands.into_iter().map(Binding::Value))
        {
            return self.eval(body, &env.within(scope));
        }
        Ok(self.fail().into())
    }

    /// Does the work for a name, or gives nothing if it is a call that goes too deep.
    pub(super) fn following<T>(
        &mut self,
        name: ExprId,
        work: impl FnOnce(&mut Self) -> Encoded<T>,
    ) -> Encoded<Option<T>> {
        let def = match self.spec[name].kind {
            ExprKind::Call(def, _) if self.spec[def].recursive => def.0 as usize,
            _ => return work(self).map(Some),
        };
        let outer = self.recursion.calls[def];
        let Some(calls) = self.recursion.deeper(outer) else {
            self.out.raise(Lit::TRUE, Cause::Recursion);
            return Ok(None);
        };
        self.recursion.calls[def] = calls;
        let result = work(self)?;
        self.recursion.calls[def] = outer;
        Ok(Some(result))
    }

    #[inline(never)]
    pub(super) fn named(&mut self, name: ExprId, env: &Env<'a>) -> Encoded<Operand<'a>> {
        let thunk = match &self.spec[name].kind {
            ExprKind::Local(local, args) if args.is_empty() => return self.local(*local, env),
            ExprKind::Call(def, args) if args.is_empty() => Some(match env.scope.definition(*def) {
                Some((_, thunk)) => thunk.clone(),
                None => self.definitions[def.0 as usize].get_or_insert_default().clone(),
            }),
            _ => None,
        };
        let Some((body, inner)) = self.unfold(name, env) else { return Ok(self.fail().into()) };
        let result = self.following(name, |this| match &thunk {
            Some(thunk) => this.remembered(thunk, body, &inner),
            None => this.eval(body, &inner),
        })?;
        Ok(result.unwrap_or_else(|| Term::void().into()))
    }

    fn local(&mut self, local: LocalId, env: &Env<'a>) -> Encoded<Operand<'a>> {
        match env.scope.local(local) {
            Some(Binding::Value(operand)) => Ok(operand.clone()),
            Some(Binding::Argument(it)) => self.remembered(&it.thunk, it.expr, &env.within(it.scope.clone())),
            None => Ok(self.fail().into()),
        }
    }

    fn remembered(&mut self, thunk: &Rc<Thunk<'a>>, expr: ExprId, env: &Env<'a>) -> Encoded<Operand<'a>> {
        let reads = self.reads[expr.0 as usize] | env.scope.reads();
        let moment = (if reads.current { env.current.id } else { 0 }, if reads.next { env.next.id } else { 0 });
        let (operand, trouble) = match thunk.recall(moment) {
            Some(known) => known,
            None => {
                let (operand, trouble) = self.apart(|this| this.eval(expr, env))?;
                if !matches!(operand, Operand::Term(_)) {
                    self.cycles.push(thunk.clone());
                }
                thunk.remember(moment, operand.clone(), trouble);
                (operand, trouble)
            }
        };
        self.out.add_trouble(trouble);
        Ok(operand)
    }
}
