//! The operators of Naturals and Integers.

use ravel_tla_resolve::{Builtin, ExprId};

use crate::problem::{Fallible, Problem};
use crate::scope::Env;
use crate::{Evaluator, Value};

impl Evaluator<'_> {
    #[inline(never)]
    pub(crate) fn arithmetic(&mut self, op: Builtin, args: &[ExprId], env: &Env) -> Fallible<Value> {
        let a = self.integer(args[0], env)?;
        if op == Builtin::Negate {
            calculate(Builtin::Subtract, 0, a)
        } else {
            calculate(op, a, self.integer(args[1], env)?)
        }
    }
}

/// The value of a binary operator on integers, unless that is an error.
pub fn arithmetic(op: Builtin, a: i64, b: i64) -> Option<Value> {
    calculate(op, a, b).ok()
}

#[inline(never)]
fn calculate(op: Builtin, a: i64, b: i64) -> Fallible<Value> {
    let result = match op {
        Builtin::Less => return Ok(Value::Bool(a < b)),
        Builtin::LessEq => return Ok(Value::Bool(a <= b)),
        Builtin::Greater => return Ok(Value::Bool(a > b)),
        Builtin::GreaterEq => return Ok(Value::Bool(a >= b)),
        Builtin::Add => a.checked_add(b),
        Builtin::Subtract => a.checked_sub(b),
        Builtin::Multiply => a.checked_mul(b),
        Builtin::Divide if b != 0 => {
            a.checked_div(b).map(|quotient| quotient - i64::from(a % b != 0 && (a < 0) != (b < 0)))
        }
        Builtin::Modulo if b > 0 => Some(a.rem_euclid(b)),
        // Past 64 only the parity of the exponent matters: the base is 0, 1 or -1, or else the result overflows.
        Builtin::Power if b > 0 || (b == 0 && a != 0) => a.checked_pow(b.min(64 + b % 2) as u32),
        _ => return Err(Problem::UndefinedArithmetic(op, a, b).into()),
    };
    Ok(Value::Int(result.ok_or(Problem::Overflow(op, a, b))?))
}
