//! The operators that evaluate each argument once and then work on the values. Closures and generated code share them.

use ravel_tla_resolve::{Builtin as B, Native};

use super::foreign::Operation;
use crate::ir::Op;
use crate::runtime::Machine;
use crate::value::{Kind, Value};

pub(super) fn unary(op: &Op) -> Option<Operation<1>> {
    use Operation as O;
    Some(match op {
        Op::Settle => O::unary(Machine::settle),
        Op::Builtin(B::Set) => O::unary(Machine::singleton),
        Op::Builtin(B::Negate) => O::unary(|m, a| m.arithmetic(Value::count(0), a, i64::checked_sub)),
        Op::Builtin(B::Powerset) => O::unary(|m, a| m.compound(Kind::Subsets, &[a])),
        Op::Builtin(B::Seq) => O::unary(|m, a| m.compound(Kind::Sequences, &[a])),
        Op::Builtin(B::Flatten) => O::unary(Machine::flatten),
        Op::Builtin(B::Domain) => O::unary(Machine::domain),
        Op::Builtin(B::Len) => O::unary(Machine::len),
        Op::Builtin(B::Head) => O::unary(Machine::head),
        Op::Builtin(B::Tail) => O::unary(Machine::tail),
        Op::Builtin(B::Cardinality) => O::unary(Machine::cardinality),
        Op::Builtin(B::IsFiniteSet) => O::unary(|m, a| m.is_finite(a).map(Value::bool)),
        Op::Builtin(B::ToString) => O::unary(|m, a| {
            let text = m.show(a)?;
            m.string(&text)
        }),
        _ => return None,
    })
}

pub(super) fn binary(op: &Op) -> Option<Operation<2>> {
    use Operation as O;
    let builtin = match op {
        Op::Insert => return Some(O::binary(Machine::insert)),
        Op::Remove => return Some(O::binary(Machine::remove)),
        Op::Builtin(builtin) => builtin,
        _ => return None,
    };
    Some(match builtin {
        B::Apply => O::binary(Machine::apply),
        B::Equal => O::binary(|m, a, b| m.equal(a, b).map(Value::bool)),
        B::In => O::binary(|m, a, b| m.member(a, b).map(Value::bool)),
        B::Less => O::binary(|m, a, b| Ok(Value::bool(m.number(a)? < m.number(b)?))),
        B::LessEq => O::binary(|m, a, b| Ok(Value::bool(m.number(a)? <= m.number(b)?))),
        B::Greater => O::binary(|m, a, b| Ok(Value::bool(m.number(a)? > m.number(b)?))),
        B::GreaterEq => O::binary(|m, a, b| Ok(Value::bool(m.number(a)? >= m.number(b)?))),
        B::Add => O::binary(|m, a, b| m.arithmetic(a, b, i64::checked_add)),
        B::Subtract => O::binary(|m, a, b| m.arithmetic(a, b, i64::checked_sub)),
        B::Multiply => O::binary(|m, a, b| m.arithmetic(a, b, i64::checked_mul)),
        B::Divide => O::binary(|m, a, b| m.arithmetic(a, b, Machine::divide)),
        B::Modulo => O::binary(|m, a, b| m.arithmetic(a, b, Machine::modulo)),
        B::Power => O::binary(|m, a, b| m.arithmetic(a, b, Machine::power)),
        B::Native(Native::BitAnd) => O::binary(|m, a, b| m.arithmetic(a, b, |a, b| Some(a & b))),
        B::Native(Native::BitOr) => O::binary(|m, a, b| m.arithmetic(a, b, |a, b| Some(a | b))),
        B::Native(Native::BitXor) => O::binary(|m, a, b| m.arithmetic(a, b, |a, b| Some(a ^ b))),
        B::Range => O::binary(Machine::range),
        B::SubsetEq => O::binary(|m, a, b| m.subset(a, b).map(Value::bool)),
        B::Union => O::binary(Machine::union),
        B::Intersection => O::binary(Machine::intersection),
        B::Difference => O::binary(Machine::difference),
        B::FunctionSet => O::binary(|m, a, b| m.compound(Kind::Functions, &[a, b])),
        B::Concat => O::binary(Machine::concat),
        B::Append => O::binary(Machine::append),
        B::MapsTo => O::binary(Machine::maps_to),
        B::Merge => O::binary(Machine::merge),
        B::Print => O::binary(Machine::print),
        _ => return None,
    })
}
