//! The value of an expression.

use ravel_tla_resolve::{ExprId, ExprKind};

use crate::constants::Constancy;
use crate::problem::{Fallible, Fault, Need, Problem};
use crate::scope::Env;
use crate::states::Slot;
use crate::{Evaluator, Value};

#[cold]
#[inline(never)]
pub fn mismatch(need: Need, found: Value, expr: ExprId, env: &Env) -> Fault {
    Fault::from(Problem::Mismatch(need, found)).at(expr, &env.scope)
}

/// `value` is that of `expr`.
#[inline(always)]
pub fn need_set(value: Value, expr: ExprId, env: &Env) -> Fallible<Value> {
    match value {
        Value::Set(_) | Value::Symbolic(..) => Ok(value),
        other => Err(mismatch(Need::Set, other, expr, env)),
    }
}

impl Evaluator<'_> {
    #[inline(never)]
    pub(crate) fn eval(&mut self, mut expr: ExprId, env: &Env) -> Fallible<Value> {
        let mut env = env.clone();
        self.nested(|this| this.reduce(&mut expr, &mut env)).map_err(|fault| fault.at(expr, &env.scope))
    }

    /// A form that only stands for another expression is replaced by it, which takes no stack.
    #[inline(always)]
    fn reduce(&mut self, expr: &mut ExprId, env: &mut Env) -> Fallible<Value> {
        loop {
            if !matches!(self.constancy[expr.0 as usize], Constancy::Plain)
                && let Some(result) = self.constant(*expr, env)
            {
                return result;
            }
            match &self.spec[*expr].kind {
                ExprKind::Var(var) => return self.read(Slot::Variable(*var), env),
                ExprKind::Mapped { var, .. } if self.is_own(*var, env) => return self.read(Slot::Mapped(*var), env),
                ExprKind::Mapped { value, .. } => {
                    // In another state it may be a variable in its own right, even if its substitute is a constant.
                    self.reads.current = true;
                    *expr = *value;
                }
                ExprKind::Local(local, args) if args.is_empty() => return self.local(*local, env),
                ExprKind::Call(def, args) if args.is_empty() => return self.defined(*def, *expr, env),
                ExprKind::Local(..) | ExprKind::Call(..) | ExprKind::Let(..) => {
                    if !self.unfold(expr, env)? {
                        return self.leaf(*expr);
                    }
                }
                ExprKind::If(test, yes, no) => *expr = if self.boolean(*test, env)? { *yes } else { *no },
                ExprKind::Case { arms, other } => *expr = self.arm(arms, *other, env)?,
                ExprKind::Builtin(op, args) => return self.builtin(*op, args, *expr, env),
                ExprKind::Forall(bounds, body) => return self.quantified(true, bounds, *body, env),
                ExprKind::Exists(bounds, body) => return self.quantified(false, bounds, *body, env),
                ExprKind::Choose(bound, body) => return self.choose(bound, *body, env),
                ExprKind::Filter(bound, body) => return self.filter(bound, *body, env),
                ExprKind::Map(bounds, body) => return self.map(bounds, *body, env),
                ExprKind::Function(..) => return self.function(*expr, env),
                ExprKind::Record(fields) => return self.record(fields, env),
                ExprKind::RecordSet(fields) => return self.record_set(fields, env),
                ExprKind::Except(function, updates) => return self.except(*function, updates, env),
                _ => return self.leaf(*expr),
            }
        }
    }

    #[inline(never)]
    fn leaf(&self, expr: ExprId) -> Fallible<Value> {
        match &self.spec[expr].kind {
            ExprKind::Bool(truth) => Ok(Value::Bool(*truth)),
            ExprKind::Int(number) => Ok(Value::Int(*number)),
            ExprKind::String(id) => Ok(self.strings[id.0 as usize].clone()),
            ExprKind::ModelValue(id) => Ok(Value::model(self.spec, *id)),
            ExprKind::Number => Err(Problem::Number.into()),
            ExprKind::TemporalQuantifier { .. } => Err(Problem::Temporal.into()),
            _ => Err(Problem::Opaque.into()),
        }
    }

    /// The first arm of a CASE whose condition holds.
    #[inline(never)]
    pub(crate) fn arm(&mut self, arms: &[(ExprId, ExprId)], other: Option<ExprId>, env: &Env) -> Fallible<ExprId> {
        for &(test, arm) in arms {
            if self.boolean(test, env)? {
                return Ok(arm);
            }
        }
        Ok(other.ok_or(Problem::NoCase)?)
    }

    #[inline(always)]
    pub(crate) fn boolean(&mut self, expr: ExprId, env: &Env) -> Fallible<bool> {
        match self.eval(expr, env)? {
            Value::Bool(truth) => Ok(truth),
            other => Err(mismatch(Need::Boolean, other, expr, env)),
        }
    }

    #[inline(always)]
    pub(crate) fn integer(&mut self, expr: ExprId, env: &Env) -> Fallible<i64> {
        match self.eval(expr, env)? {
            Value::Int(number) => Ok(number),
            other => Err(mismatch(Need::Integer, other, expr, env)),
        }
    }

    /// A listed or symbolic set.
    #[inline(always)]
    pub(crate) fn set(&mut self, expr: ExprId, env: &Env) -> Fallible<Value> {
        need_set(self.eval(expr, env)?, expr, env)
    }

    /// The value in the form in which it is compared, assigned, or placed in a set or function.
    #[inline(always)]
    pub(crate) fn settled(&mut self, expr: ExprId, env: &Env) -> Fallible<Value> {
        match self.eval(expr, env) {
            Ok(set @ Value::Symbolic(..)) => self.settle(set).map_err(|fault| fault.at(expr, &env.scope)),
            other => other,
        }
    }
}
