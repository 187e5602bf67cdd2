//! The built-in operators: logic, primes and the TLC module here, and the way to all the others.

use alloc::vec::Vec;

use ravel_base::limits::LISTED;
use ravel_tla_resolve::{Builtin, ExprId, ExprKind};

use crate::compare::equal;
use crate::memory::Reads;
use crate::problem::{Fallible, Problem};
use crate::scope::Env;
use crate::{Evaluator, Value};

/// The most bytes that one `Print` shows.
const PRINTED_BYTES: usize = 1 << 20;

impl<'a> Evaluator<'a> {
    #[inline(always)]
    pub(crate) fn builtin(&mut self, op: Builtin, args: &[ExprId], expr: ExprId, env: &Env) -> Fallible<Value> {
        use Builtin::*;
        match op {
            And | Or | Not | Implies | Equivalent | Equal | NotEqual => self.logic(op, args, env),
            Set | Booleans | Strings | Nat | Int | Any | Range | Powerset | Seq | Product | FunctionSet => {
                self.set_constructor(op, args, env)
            }
            Union | Intersection | Difference | Cardinality | IsFiniteSet => self.set_operator(op, args, env),
            Flatten => self.flatten(args[0], env),
            In | NotIn | SubsetEq => self.set_relation(op, args, env),
            Fold => self.fold(args[0], args[1], args[2], env),
            Apply => self.application(args[0], args[1], env),
            Domain => self.domain(args[0], env),
            Tuple | MapsTo | Merge => self.function_operator(op, args, env),
            Prime => self.primed(args[0], env),
            Unchanged | Enabled | Compose | Square | Angle => self.action(op, args, expr, env),
            Add | Subtract | Multiply | Divide | Modulo | Power | Negate | Less | LessEq | Greater | GreaterEq => {
                self.arithmetic(op, args, env)
            }
            Len | Concat | Append | Head | Tail | SubSeq => self.sequence_operator(op, args, env),
            SelectSeq => self.select(args[0], args[1], env),
            Print | Assert | ToString | Eval => self.tool(op, args, env),
            Always | Eventually | LeadsTo | WhilePlus | WeakFairness | StrongFairness => refuse_temporal(),
            Native(native) => self.native(native, args, env),
        }
    }

    #[inline(never)]
    fn logic(&mut self, op: Builtin, args: &[ExprId], env: &Env) -> Fallible<Value> {
        Ok(Value::Bool(match op {
            Builtin::And | Builtin::Or => {
                let decisive = op == Builtin::Or;
                for &arg in args {
                    if self.boolean(arg, env)? == decisive {
                        return Ok(Value::Bool(decisive));
                    }
                }
                !decisive
            }
            Builtin::Not => !self.boolean(args[0], env)?,
            Builtin::Implies => !self.boolean(args[0], env)? || self.boolean(args[1], env)?,
            Builtin::Equivalent => self.boolean(args[0], env)? == self.boolean(args[1], env)?,
            _ => equal(&self.settled(args[0], env)?, &self.settled(args[1], env)?)? == (op == Builtin::Equal),
        }))
    }

    #[inline(never)]
    pub(crate) fn primed(&mut self, expr: ExprId, env: &Env) -> Fallible<Value> {
        let outer = core::mem::take(&mut self.reads);
        self.context.level += 1;
        let result = self.eval(expr, &env.primed());
        self.context.level -= 1;
        self.reads = Reads { current: outer.current, next: outer.next || self.reads.current };
        result
    }

    /// A tuple is taken apart, and the first part that changes decides.
    #[inline(never)]
    pub(crate) fn unchanged(&mut self, expr: ExprId, env: &Env) -> Fallible<bool> {
        if let Some((parts, inner)) = self.tuple_parts(expr, env)? {
            for &part in parts {
                if !self.nested(|this| this.unchanged(part, &inner))? {
                    return Ok(false);
                }
            }
            return Ok(true);
        }
        let (before, after) = (self.settled(expr, env)?, self.primed(expr, env)?);
        let same = self.settle(after).and_then(|after| equal(&before, &after));
        same.map_err(|fault| fault.at(expr, &env.scope))
    }

    /// The parts of the tuple that `expr` stands for in both states. A state that holds a variable of an instance in its
    /// own right may see no tuple where the other does.
    #[inline(never)]
    pub(crate) fn tuple_parts(&mut self, expr: ExprId, env: &Env) -> Fallible<Option<(&'a [ExprId], Env)>> {
        let (now, inner) = self.unfolded(expr, env.clone())?;
        let ExprKind::Builtin(Builtin::Tuple, parts) = &self.spec[now].kind else { return Ok(None) };
        let is_same = self.states[env.next].owner.is_none() || self.unfolded(expr, env.primed())?.0 == now;
        self.reads = Reads::BOTH;
        Ok(is_same.then_some((parts, inner)))
    }

    #[inline(never)]
    fn action(&mut self, op: Builtin, args: &[ExprId], expr: ExprId, env: &Env) -> Fallible<Value> {
        Ok(Value::Bool(match op {
            Builtin::Unchanged => self.unchanged(args[0], env)?,
            Builtin::Square => self.boolean(args[0], env)? || self.unchanged(args[1], env)?,
            Builtin::Angle => self.boolean(args[0], env)? && !self.unchanged(args[1], env)?,
            Builtin::Enabled => self.has_way(expr, args[0], None, env)?,
            _ => self.has_way(expr, args[0], Some(args[1]), env)?,
        }))
    }

    #[inline(never)]
    fn fold(&mut self, operator: ExprId, base: ExprId, set: ExprId, env: &Env) -> Fallible<Value> {
        let mut so_far = self.eval(base, env)?;
        let steps = self.steps_of(set, env)?;
        for index in 0..steps.len() {
            if let Some(element) = self.step(&steps, index)? {
                let (body, inner) = self.applied(operator, Vec::from([element, so_far]), env)?;
                so_far = self.eval(body, &inner)?;
            }
        }
        Ok(so_far)
    }

    #[inline(never)]
    fn tool(&mut self, op: Builtin, args: &[ExprId], env: &Env) -> Fallible<Value> {
        match op {
            Builtin::Assert if self.boolean(args[0], env)? => Ok(Value::Bool(true)),
            Builtin::Assert => Err(Problem::Assertion(self.settled(args[1], env)?).into()),
            Builtin::Print => {
                let shown = self.eval(args[0], env)?;
                if self.printing {
                    let shown = self.settle_if_sound(shown)?;
                    self.meter.host().print(&shown.text_within(PRINTED_BYTES).unwrap_or_else(|start| start + "..."));
                }
                self.eval(args[1], env)
            }
            Builtin::ToString => match self.settled(args[0], env)?.text_within(LISTED as usize) {
                Ok(text) => Ok(Value::string(self.spec, &text)),
                Err(_) => Err(Problem::TooMany { set: None, count: None, limit: LISTED }.into()),
            },
            _ => self.settled(args[0], env),
        }
    }
}

#[cold]
#[inline(never)]
fn refuse_temporal() -> Fallible<Value> {
    Err(Problem::Temporal.into())
}
