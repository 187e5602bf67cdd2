//! Finds the constructor that an expression comes down to, for operators that need only a part of its value.
//!
//! `f[a]` needs a function at one argument, and `a \in S` needs a filter's condition for one element. What would happen
//! at the others does not matter.

use alloc::rc::Rc;

use ravel_tla_resolve::{Bound, Builtin, DefId, DefKind, ExprId, ExprKind};

use crate::binders::set_of;
use crate::calls::is_name;
use crate::memory::Memory;
use crate::problem::{Fallible, Problem};
use crate::scope::{Binding, Env};
use crate::{Evaluator, Value};

#[derive(Clone, Copy)]
pub enum Constructor {
    Function,
    Filter,
}

impl Constructor {
    fn is(self, kind: &ExprKind) -> bool {
        matches!(
            (self, kind),
            (Constructor::Function, ExprKind::Function(..)) | (Constructor::Filter, ExprKind::Filter(..))
        )
    }
}

/// An expression that is yet to be evaluated.
pub struct Pending {
    pub expr: ExprId,
    pub env: Env,
    /// Present if the expression has a name, by which it may be asked for again.
    pub memory: Option<Rc<Memory>>,
}

impl Pending {
    pub fn new(expr: ExprId, env: &Env) -> Pending {
        Pending { expr, env: env.clone(), memory: None }
    }

    /// The set of one of this constructor's bounds.
    pub fn set_of(&self, bound: &Bound) -> Fallible<Pending> {
        let expr = set_of(bound)?;
        Ok(Pending { expr, env: self.env.clone(), memory: self.memory.as_ref().map(|memory| memory.bound(expr)) })
    }
}

pub enum Outermost {
    Pending(Pending),
    Value(Value),
}

/// Whether the form stands for another expression, which may be a constructor.
fn leads_on(kind: &ExprKind) -> bool {
    is_name(kind) || matches!(kind, ExprKind::If(..) | ExprKind::Case { .. } | ExprKind::Builtin(Builtin::Apply, _))
}

impl<'a> Evaluator<'a> {
    /// The wanted constructor, or else the value. Looks through definitions, arguments, LET, IF, CASE and applications.
    #[inline(never)]
    pub(crate) fn outermost(&mut self, wanted: Constructor, mut at: Pending) -> Fallible<Outermost> {
        loop {
            let kind = &self.spec[at.expr].kind;
            if wanted.is(kind) {
                return Ok(Outermost::Pending(at));
            } else if !leads_on(kind) {
                return self.force(&at).map(Outermost::Value);
            } else if at.memory.is_some()
                && !self.is_alias(kind)
                && let Some(value) = self.attempt(&at)?
            {
                return Ok(Outermost::Value(value));
            }
            match self.nested(|this| this.advance(&at)).map_err(|fault| fault.at(at.expr, &at.env.scope))? {
                Outermost::Pending(next) => at = next,
                value => return Ok(value),
            }
        }
    }

    #[inline(always)]
    pub(crate) fn force(&mut self, pending: &Pending) -> Fallible<Value> {
        match &pending.memory {
            Some(memory) => self.remembered(memory, pending.expr, &pending.env),
            None => self.eval(pending.expr, &pending.env),
        }
    }

    /// The bounds and the body of a constructor.
    pub(crate) fn parts(&self, constructor: &Pending) -> Fallible<(&'a [Bound], ExprId)> {
        match &self.spec[constructor.expr].kind {
            ExprKind::Function(bounds, body) => Ok((bounds, *body)),
            ExprKind::Filter(bound, body) => Ok((core::slice::from_ref(bound), *body)),
            _ => Err(Problem::Opaque.into()),
        }
    }

    /// Whether the form is just another name, which has a memory of its own.
    fn is_alias(&self, kind: &ExprKind) -> bool {
        match kind {
            ExprKind::Call(def, args) => args.is_empty() || self.spec[*def].kind == DefKind::Function,
            ExprKind::Local(_, args) => args.is_empty(),
            _ => false,
        }
    }

    /// Going into a named expression anew for each part could take exponential time, so its whole value is tried
    /// first. Only the outermost attempt may fail quietly, or else an error would be met exponentially often.
    #[inline(never)]
    fn attempt(&mut self, named: &Pending) -> Fallible<Option<Value>> {
        let inner = core::mem::replace(&mut self.attempting, true);
        let result = self.force(named);
        self.attempting = inner;
        result.map(Some).or_else(|fault| if fault.is_recoverable() && !inner { Ok(None) } else { Err(fault) })
    }

    /// One step towards the constructor.
    #[inline(never)]
    fn advance(&mut self, at: &Pending) -> Fallible<Outermost> {
        let (mut expr, mut env, mut memory) = (at.expr, at.env.clone(), None);
        match &self.spec[expr].kind {
            ExprKind::If(test, yes, no) => expr = if self.boolean(*test, &env)? { *yes } else { *no },
            ExprKind::Case { arms, other } => expr = self.arm(arms, *other, &env)?,
            ExprKind::Builtin(_, args) => return self.entry_of(args[0], args[1], &env),
            kind => {
                if !self.unfold(&mut expr, &mut env)? {
                    return self.eval(expr, &env).map(Outermost::Value);
                }
                memory = match kind {
                    ExprKind::Call(def, args) if args.is_empty() => Some(self.definition(*def, &at.env)),
                    ExprKind::Call(def, args) if self.is_alias(kind) => {
                        Some(self.recursion(*def, args, &at.env, &mut env))
                    }
                    ExprKind::Local(local, args) if args.is_empty() => match at.env.scope.local(*local) {
                        Some(Binding::Argument(argument)) => Some(argument.memory.clone()),
                        _ => None,
                    },
                    _ => None,
                };
            }
        }
        Ok(Outermost::Pending(Pending { expr, env, memory }))
    }

    /// A function that is defined in an instance with parameters has one memory throughout a recursion.
    fn recursion(&self, def: DefId, args: &[ExprId], caller: &Env, body: &mut Env) -> Rc<Memory> {
        let passed_on =
            |(&arg, param): (&ExprId, _)| matches!(&self.spec[arg].kind, ExprKind::Local(local, _) if local == param);
        let known = caller.scope.recursion(def).filter(|_| args.iter().zip(&self.spec[def].params).all(passed_on));
        let memory = known.unwrap_or_default();
        body.scope = body.scope.recurring(def, memory.clone());
        memory
    }
}
