//! Names: definitions, parameters and LET. Each stands for an expression in some scope.

use alloc::rc::Rc;
use alloc::vec::Vec;

use ravel_tla_resolve::{DefId, ExprId, ExprKind, LocalId};

use crate::guard::CALLS;
use crate::memory::Memory;
use crate::problem::{Fallible, Problem};
use crate::scope::{Argument, Binding, Call, Env, Scope};
use crate::{Evaluator, Value};

fn check_depth(caller: &Scope) -> Fallible<()> {
    if caller.depth() as usize >= CALLS { Err(Problem::RecursionTooDeep.into()) } else { Ok(()) }
}

/// Whether [`Evaluator::unfold`] may replace the form.
pub fn is_name(kind: &ExprKind) -> bool {
    matches!(kind, ExprKind::Call(..) | ExprKind::Let(..) | ExprKind::Mapped { .. } | ExprKind::Local(..))
}

impl Evaluator<'_> {
    /// Replaces a call, an argument, a LET or a substituted variable by what it stands for. False for any other form.
    #[inline(never)]
    pub(crate) fn unfold(&mut self, expr: &mut ExprId, env: &mut Env) -> Fallible<bool> {
        self.spend(1)?;
        (*expr, env.scope) = match &self.spec[*expr].kind {
            ExprKind::Call(def, args) => (self.spec[*def].body, self.enter(*def, args, *expr, &env.scope)?),
            ExprKind::Let(defs, body) => (*body, env.scope.defining(defs)),
            ExprKind::Mapped { var, value } if !self.is_own(*var, env) => {
                self.reads.current = true;
                (*value, env.scope.clone())
            }
            ExprKind::Local(local, args) => match env.scope.local(*local) {
                Some(Binding::Argument(argument)) if args.is_empty() => (argument.expr, argument.scope.clone()),
                Some(Binding::Argument(operator)) => {
                    let args = args.iter().map(|&arg| self.argument(arg, &env.scope));
                    self.enter_lambda(operator.expr, &operator.scope, args)?
                }
                _ => return Ok(false),
            },
            _ => return Ok(false),
        };
        Ok(true)
    }

    /// The form that remains when nothing more can be unfolded.
    #[inline]
    pub(crate) fn unfolded(&mut self, mut expr: ExprId, mut env: Env) -> Fallible<(ExprId, Env)> {
        while is_name(&self.spec[expr].kind)
            && self.unfold(&mut expr, &mut env).map_err(|fault| fault.at(expr, &env.scope))?
        {}
        Ok((expr, env))
    }

    /// The scope of the body of `def`.
    #[inline(never)]
    pub(crate) fn enter(&self, def: DefId, args: &[ExprId], site: ExprId, caller: &Scope) -> Fallible<Scope> {
        check_depth(caller)?;
        let parameters =
            self.spec[def].params.iter().zip(args).map(|(&param, &arg)| (param, self.argument(arg, caller)));
        let home = if self.spec[def].local { caller.definition(def).map(|(home, _)| home) } else { None };
        Ok(home.unwrap_or(&Scope::default()).calling(Call { def, site, caller: caller.clone() }, parameters.collect()))
    }

    fn argument(&self, expr: ExprId, scope: &Scope) -> Binding {
        // A local that is merely passed on stays one step away, however deep the recursion goes.
        if let ExprKind::Local(local, args) = &self.spec[expr].kind
            && args.is_empty()
            && let Some(binding) = scope.local(*local)
        {
            return binding.clone();
        }
        Binding::Argument(Rc::new(Argument { expr, scope: scope.clone(), memory: Rc::default() }))
    }

    fn enter_lambda(
        &self,
        lambda: ExprId,
        scope: &Scope,
        args: impl Iterator<Item = Binding>,
    ) -> Fallible<(ExprId, Scope)> {
        let ExprKind::Lambda(params, body) = &self.spec[lambda].kind else { return Err(Problem::Opaque.into()) };
        Ok((*body, scope.binding(params.iter().copied().zip(args).collect())))
    }

    /// The body of an operator argument, with its parameters standing for `values`.
    #[inline(never)]
    pub(crate) fn applied(&self, operator: ExprId, values: Vec<Value>, env: &Env) -> Fallible<(ExprId, Env)> {
        let Binding::Argument(operator) = self.argument(operator, &env.scope) else {
            return Err(Problem::Opaque.into());
        };
        let (body, scope) =
            self.enter_lambda(operator.expr, &operator.scope, values.into_iter().map(Binding::Value))?;
        Ok((body, env.within(scope)))
    }

    #[inline(never)]
    pub(crate) fn local(&mut self, local: LocalId, env: &Env) -> Fallible<Value> {
        match env.scope.local(local) {
            Some(Binding::Value(value)) => Ok(value.clone()),
            Some(Binding::Argument(arg)) => self.remembered(&arg.memory, arg.expr, &env.within(arg.scope.clone())),
            None => Err(Problem::Opaque.into()),
        }
    }

    /// The value of a definition without parameters.
    #[inline(never)]
    pub(crate) fn defined(&mut self, def: DefId, site: ExprId, env: &Env) -> Fallible<Value> {
        check_depth(&env.scope)?;
        let memory = self.definition(def, env);
        if let Some(value) = self.recall(&memory, env) {
            return Ok(value);
        }
        let inner = env.within(self.enter(def, &[], site, &env.scope)?);
        self.remembered(&memory, self.spec[def].body, &inner)
    }

    /// What is remembered of `def`, which has no parameters.
    #[inline(never)]
    pub(crate) fn definition(&self, def: DefId, env: &Env) -> Rc<Memory> {
        if self.spec[def].local {
            return env.scope.definition(def).map(|(_, memory)| memory.clone()).unwrap_or_default();
        }
        // Where a state has variables of an instance in their own right, the value depends on who asks.
        let owned = |state| {
            self.states[state]
                .owner
                .as_ref()
                .is_some_and(|(instance, _)| self.is_inside(self.spec[def].body, *instance))
        };
        if owned(env.current) || owned(env.next) { Rc::default() } else { self.definitions[def.0 as usize].clone() }
    }
}
