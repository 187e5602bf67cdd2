//! The operators of Sequences. Some of them also take strings, as sequences of characters.

use alloc::string::String;
use alloc::vec::Vec;
use core::ops::Range;

use ravel_base::limits::LISTED;
use ravel_tla_resolve::{Builtin, ExprId, Spec};

use crate::expression::mismatch;
use crate::problem::{Fallible, Need, Problem};
use crate::scope::Env;
use crate::size::Size;
use crate::{Evaluator, Items, Text, Value};

enum Sequence {
    Elements(Items<(Value, Value)>),
    Text(Text),
}

impl Sequence {
    fn len(&self) -> usize {
        match self {
            Sequence::Elements(pairs) => pairs.len(),
            Sequence::Text(text) => text.chars().count(),
        }
    }

    fn slice(&self, spec: &Spec, range: Range<usize>) -> Value {
        match self {
            Sequence::Elements(pairs) => Value::tuple(elements(&pairs[range])),
            Sequence::Text(text) => {
                Value::string(spec, &text.chars().take(range.end).skip(range.start).collect::<String>())
            }
        }
    }
}

fn elements(pairs: &[(Value, Value)]) -> impl Iterator<Item = Value> {
    pairs.iter().map(|pair| pair.1.clone())
}

pub fn check_length(length: usize) -> Fallible<()> {
    if length as u64 > LISTED {
        return Err(Problem::TooMany { set: None, count: Some(length as u128), limit: LISTED }.into());
    }
    Ok(())
}

/// `value` is that of `expr`.
fn listed(value: Value, expr: ExprId, env: &Env) -> Fallible<Items<(Value, Value)>> {
    match value {
        Value::Function(pairs) if pairs.is_sequence() => Ok(pairs),
        Value::Rule(rule) if Size::of(&rule.domain).is_finite() => Err(Problem::Untabulated(Value::Rule(rule)).into()),
        other => Err(mismatch(Need::Sequence, other, expr, env)),
    }
}

fn sequence(value: Value, expr: ExprId, env: &Env) -> Fallible<Sequence> {
    match value {
        Value::String { text, .. } => Ok(Sequence::Text(text)),
        other => listed(other, expr, env).map(Sequence::Elements),
    }
}

impl Evaluator<'_> {
    #[inline(never)]
    pub(crate) fn sequence_operator(&mut self, op: Builtin, args: &[ExprId], env: &Env) -> Fallible<Value> {
        let mut operands = Vec::with_capacity(args.len());
        for (index, &arg) in args.iter().enumerate() {
            operands.push(match (op, index) {
                (Builtin::Append, 1) => self.settled(arg, env)?,
                _ => self.eval(arg, env)?,
            });
        }
        self.built(operate(self.spec, op, &operands, args, env)?)
    }

    #[inline(never)]
    pub(crate) fn select(&mut self, sequence: ExprId, test: ExprId, env: &Env) -> Fallible<Value> {
        let pairs = listed(self.eval(sequence, env)?, sequence, env)?;
        let mut kept = Vec::new();
        for element in elements(&pairs) {
            let (body, inner) = self.applied(test, Vec::from([element.clone()]), env)?;
            if self.boolean(body, &inner)? {
                kept.push(element);
            }
        }
        Ok(Value::tuple(kept))
    }
}

#[inline(never)]
fn operate(spec: &Spec, op: Builtin, operands: &[Value], args: &[ExprId], env: &Env) -> Fallible<Value> {
    let listed = |index: usize| listed(operands[index].clone(), args[index], env);
    let sequence = || sequence(operands[0].clone(), args[0], env);
    let integer = |index: usize| match &operands[index] {
        Value::Int(number) => Ok(*number),
        other => Err(mismatch(Need::Integer, other.clone(), args[index], env)),
    };
    match (op, operands) {
        (Builtin::Len, _) => Ok(Value::Int(sequence()?.len() as i64)),
        (Builtin::Head, _) => Ok(elements(&listed(0)?).next().ok_or(Problem::EmptySequence)?),
        (Builtin::Tail, _) => match sequence()? {
            sequence if sequence.len() > 0 => Ok(sequence.slice(spec, 1..sequence.len())),
            _ => Err(Problem::EmptySequence.into()),
        },
        (Builtin::SubSeq, _) => {
            let (sequence, from, to) = (sequence()?, integer(1)?, integer(2)?);
            let length = sequence.len();
            if from > to {
                Ok(sequence.slice(spec, 0..0))
            } else if from >= 1 && to <= length as i64 {
                Ok(sequence.slice(spec, from as usize - 1..to as usize))
            } else {
                Err(Problem::OutsideSequence { length, from, to }.into())
            }
        }
        (Builtin::Append, [_, last]) => {
            let pairs = listed(0)?;
            check_length(pairs.len() + 1)?;
            Ok(Value::tuple(elements(&pairs).chain([last.clone()])))
        }
        (_, [Value::String { text: first, .. }, Value::String { text: second, .. }]) => {
            check_length(first.len() + second.len())?;
            Ok(Value::string(spec, &[&**first, second].concat()))
        }
        (_, [Value::String { .. }, other]) => Err(mismatch(Need::String, other.clone(), args[1], env)),
        _ => {
            let (first, second) = (listed(0)?, listed(1)?);
            check_length(first.len() + second.len())?;
            Ok(Value::tuple(elements(&first).chain(elements(&second))))
        }
    }
}
