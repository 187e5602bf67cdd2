//! Code for the operators that bind nothing.

use alloc::boxed::Box;

use ravel_tla_resolve::Builtin as B;

use super::{Builder, Get, run};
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

fn compare(a: Get, b: Get, test: impl Fn(i64, i64) -> bool + Send + Sync + 'static) -> Get {
    hot_binary(a, b, move |m, a, b| Ok(Value::bool(test(m.number(a)?, m.number(b)?))))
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
            (Op::Builtin(B::Set), &[only]) => unary(self.value(only), Machine::singleton),
            (Op::Builtin(B::Set), _) => stacked(self.values(args), Machine::pop_set),
            (Op::Builtin(builtin @ (B::Equal | B::NotEqual)), &[a, b]) => self.equality(a, b, *builtin == B::Equal),
            (&Op::Builtin(B::Native(native)), _) => super::natives::native(native, self.values(args)),
            (Op::Builtin(builtin), &[a]) => unary_builtin(*builtin, self.value(a)),
            (Op::Builtin(builtin), &[a, b]) => binary_builtin(*builtin, self.value(a), self.value(b)),
            (Op::Insert, &[set, element]) => binary(self.value(set), self.value(element), Machine::insert),
            (Op::Remove, &[set, element]) => binary(self.value(set), self.value(element), Machine::remove),
            (Op::Settle, &[value]) => unary(self.value(value), Machine::settle),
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

#[inline(never)]
fn with_many(op: &Op, args: Box<[Get]>) -> Get {
    match *op {
        Op::Table(domain) => {
            let kind = kind_for(domain, args.len());
            let domain = if kind == Kind::Sequence && !domain.is_inline() { Value::EMPTY } else { domain };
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

#[inline(never)]
fn unary_builtin(builtin: B, a: Get) -> Get {
    match builtin {
        B::Not => run(move |m| Ok(Value::bool(!a.test(m)?))),
        B::Negate => unary(a, |m, a| m.arithmetic(Value::count(0), a, i64::checked_sub)),
        B::Powerset => unary(a, |m, a| m.compound(Kind::Subsets, &[a])),
        B::Seq => unary(a, |m, a| m.compound(Kind::Sequences, &[a])),
        B::Flatten => unary(a, Machine::flatten),
        B::Domain => unary(a, Machine::domain),
        B::Len => unary(a, Machine::len),
        B::Head => unary(a, Machine::head),
        B::Tail => unary(a, Machine::tail),
        B::Cardinality => unary(a, Machine::cardinality),
        B::IsFiniteSet => unary(a, |m, a| m.is_finite(a).map(Value::bool)),
        B::ToString => unary(a, |m, a| {
            let text = m.show(a)?;
            m.string(&text)
        }),
        _ => run(Machine::error),
    }
}

#[inline(never)]
fn binary_builtin(builtin: B, a: Get, b: Get) -> Get {
    match builtin {
        B::Apply => hot_binary(a, b, Machine::apply),
        B::In => hot_binary(a, b, |m, a, b| m.member(a, b).map(Value::bool)),
        B::Equivalent => run(move |m| Ok(Value::bool(a.test(m)? == b.test(m)?))),
        B::Less => compare(a, b, |a, b| a < b),
        B::LessEq => compare(a, b, |a, b| a <= b),
        B::Greater => compare(a, b, |a, b| a > b),
        B::GreaterEq => compare(a, b, |a, b| a >= b),
        B::Add => hot_binary(a, b, |m, a, b| m.arithmetic(a, b, i64::checked_add)),
        B::Subtract => hot_binary(a, b, |m, a, b| m.arithmetic(a, b, i64::checked_sub)),
        B::Multiply => binary(a, b, |m, a, b| m.arithmetic(a, b, i64::checked_mul)),
        B::Divide => binary(a, b, |m, a, b| m.arithmetic(a, b, Machine::divide)),
        B::Modulo => binary(a, b, |m, a, b| m.arithmetic(a, b, Machine::modulo)),
        B::Power => binary(a, b, |m, a, b| m.arithmetic(a, b, Machine::power)),
        B::Range => binary(a, b, Machine::range),
        B::SubsetEq => binary(a, b, |m, a, b| m.subset(a, b).map(Value::bool)),
        B::Union => binary(a, b, Machine::union),
        B::Intersection => binary(a, b, Machine::intersection),
        B::Difference => binary(a, b, Machine::difference),
        B::FunctionSet => binary(a, b, |m, a, b| m.compound(Kind::Functions, &[a, b])),
        B::Concat => binary(a, b, Machine::concat),
        B::Append => binary(a, b, Machine::append),
        B::MapsTo => binary(a, b, Machine::maps_to),
        B::Merge => binary(a, b, Machine::merge),
        B::Print => binary(a, b, Machine::print),
        _ => run(Machine::error),
    }
}
