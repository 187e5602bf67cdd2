//! Code for the operators that bind nothing.

use alloc::boxed::Box;

use ravel_tla_resolve::Builtin as B;

use super::{Builder, Get, operations, run};
use crate::ir::{NodeId, Op};
use crate::runtime::{Machine, Res, kind_for};
use crate::value::{Kind, Value};

/// Numbers of ways stop growing here. They only feed a count.
pub(super) const MOST_WAYS: u64 = u32::MAX as u64;

#[inline(always)]
pub(super) fn ways(value: Value) -> u64 {
    value.as_bool().map_or(value.as_count() as u64, u64::from)
}

fn unary(a: Get, op: impl Fn(&mut Machine, Value) -> Res + Send + Sync + 'static) -> Get {
    run(move |m| {
        let a = a.get(m)?;
        op(m, a)
    })
}

fn binary(a: Get, b: Get, op: impl Fn(&mut Machine, Value, Value) -> Res + Send + Sync + 'static) -> Get {
    run(move |m| {
        let (a, b) = (a.get(m)?, b.get(m)?);
        op(m, a, b)
    })
}

/// For the operators that run most: with both operands in place, the code makes no call and needs no stack frame.
fn hot_binary(a: Get, b: Get, op: impl Fn(&mut Machine, Value, Value) -> Res + Send + Sync + 'static) -> Get {
    match (a.as_place(), b.as_place()) {
        (Some(a), Some(b)) => run(move |m| op(m, m.read(a), m.read(b))),
        (None, Some(b)) => unary(a, move |m, a| op(m, a, m.read(b))),
        _ => binary(a, b, op),
    }
}

/// Evaluates `args` onto the stack, and gives `op` the place where they begin.
fn stacked(args: Box<[Get]>, op: impl Fn(&mut Machine, usize) -> Res + Send + Sync + 'static) -> Get {
    run(move |m| {
        let base = m.stack.len();
        for arg in &args {
            let value = arg.get(m)?;
            m.stack.push(value);
        }
        op(m, base)
    })
}

impl Builder<'_> {
    pub(super) fn operator(&mut self, id: NodeId) -> Get {
        let args = &self.ir[id].args[..];
        match (&self.ir[id].op, args) {
            (Op::Builtin(join @ (B::And | B::Or)), _) => junction(self.values(args), *join == B::And),
            (Op::Builtin(B::Set), [] | [_, _, ..]) => stacked(self.values(args), Machine::pop_set),
            (Op::Builtin(builtin @ (B::Equal | B::NotEqual)), &[a, b]) => self.equality(a, b, *builtin == B::Equal),
            (Op::Builtin(B::Not), &[a]) => unary(self.value(a), |m, a| Ok(Value::bool(!m.truth(a)?))),
            (Op::Builtin(B::Equivalent), &[a, b]) => {
                let (a, b) = (self.value(a), self.value(b));
                run(move |m| Ok(Value::bool(a.test(m)? == b.test(m)?)))
            }
            (Op::Builtin(B::Apply), &[a, b]) => hot_binary(self.value(a), self.value(b), Machine::apply),
            (op, &[a]) if let Some(operation) = operations::unary(op) => {
                unary(self.value(a), move |m, a| operation.call(m, a))
            }
            (op, &[a, b]) if let Some(operation) = operations::binary(op) => {
                hot_binary(self.value(a), self.value(b), move |m, a, b| operation.call(m, a, b))
            }
            (&Op::Builtin(B::Native(native)), _) => super::natives::native(native, self.values(args)),
            (&Op::Component { at, count }, &[tuple]) => {
                unary(self.value(tuple), move |m, tuple| m.component(tuple, at, count))
            }
            (Op::If, &[condition, then, otherwise]) => {
                let (condition, then, otherwise) = (self.value(condition), self.value(then), self.value(otherwise));
                run(move |m| if condition.test(m)? { then.get(m) } else { otherwise.get(m) })
            }
            (op, _) => with_many(op, self.values(args)),
        }
    }

    fn equality(&mut self, a: NodeId, b: NodeId, equal: bool) -> Get {
        // `pc[self] = "label"` and `m.type = "reply"` are the most common tests of all.
        if let (Op::Builtin(B::Apply), &[function, key], Some(b)) =
            (&self.ir[a].op, &self.ir[a].args[..], self.ir.constant(b))
            && [function, key].iter().all(|&arg| self.ir.is_atomic(arg))
            && let (Some(function), Some(key)) = (self.value(function).as_place(), self.value(key).as_place())
        {
            return run(move |m| {
                let a = m.apply(m.read(function), m.read(key))?;
                Ok(Value::bool(m.equal(a, b)? == equal))
            });
        }
        hot_binary(self.value(a), self.value(b), move |m, a, b| Ok(Value::bool(m.equal(a, b)? == equal)))
    }
}

fn junction(parts: Box<[Get]>, all: bool) -> Get {
    let neutral = Value::bool(all);
    run(move |m| {
        for part in &parts {
            let value = part.get(m)?;
            if value != neutral {
                return m.truth(value).map(|_| value);
            }
        }
        Ok(neutral)
    })
}

/// The kind and the first item of a function with this listed domain.
pub(super) fn table_form(domain: Value, count: usize) -> (Kind, Value) {
    let kind = kind_for(domain, count);
    (kind, if kind == Kind::Sequence && !domain.is_inline() { Value::EMPTY } else { domain })
}

#[inline(never)]
fn with_many(op: &Op, args: Box<[Get]>) -> Get {
    match *op {
        Op::Table(domain) => {
            let (kind, domain) = table_form(domain, args.len());
            run(move |m| {
                let mut draft = m.draft(args.len() + 1)?;
                draft.push(domain);
                for arg in &args {
                    draft.push(arg.get(m)?);
                }
                m.seal_function(draft, kind)
            })
        }
        Op::Choices(domain) => stacked(args, move |m, base| {
            let mut parts = m.stack.split_off(base);
            parts.insert(0, domain);
            m.compound(Kind::Choices, &parts)
        }),
        Op::Pick(set) => run(move |m| {
            let base = m.stack.len();
            for (element, fits) in m.need(set.elements())?.zip(&args) {
                if fits.test(m)? {
                    m.stack.push(element);
                }
            }
            m.pop_subset(set, base)
        }),
        Op::InAny => run(move |m| {
            let (element, a, b) = (args[0].get(m)?, args[1].get(m)?, args[2].get(m)?);
            let parts = [m.need_set(a)?, m.need_set(b)?];
            m.member_of_any(element, &parts).map(Value::bool)
        }),
        Op::Sum | Op::Product => {
            let is_sum = *op == Op::Sum;
            run(move |m| {
                let mut total = u64::from(!is_sum);
                for arg in &args {
                    let ways = ways(arg.get(m)?);
                    total = MOST_WAYS.min(if is_sum { total + ways } else { total * ways });
                    if total == 0 && !is_sum {
                        break;
                    }
                }
                Ok(Value::count(total as usize))
            })
        }
        Op::Builtin(B::SubSeq) => run(move |m| {
            let (sequence, from, to) = (args[0].get(m)?, args[1].get(m)?, args[2].get(m)?);
            m.sub_sequence(sequence, from, to)
        }),
        _ => run(Machine::error),
    }
}
