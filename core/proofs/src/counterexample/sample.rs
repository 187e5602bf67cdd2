//! Small random values. One need not lie in the set that it was drawn for, since that is checked afterwards.

use alloc::vec::Vec;

use ravel_tla_proof::logic::{Op, Term};
use ravel_tla_reference::Value;

use super::judge::{Search, State};
use super::plan::Kind;

impl Search<'_> {
    /// Follows the form of the set, which may be infinite or far too large to list.
    pub fn member(&mut self, set: Term, state: &State) -> Option<Value> {
        self.spend()?;
        let terms = self.terms;
        Some(match (terms.op(set), terms.args(set)) {
            (Op::Nat, _) => Value::Int(self.number().saturating_abs()),
            (Op::Integers, _) => Value::Int(self.number()),
            (Op::Strings, _) => self.rng.choice(&self.plan.strings)?.clone(),
            (Op::Range, &[low, high]) => match (self.value(low, state)?, self.value(high, state)?) {
                (Value::Int(low), Value::Int(high)) if low <= high => Value::Int(match self.rng.u8(..4) {
                    0 => self.number().clamp(low, high),
                    _ => self.rng.i64(low..=high.min(low.saturating_add(2 * self.size as i64))),
                }),
                _ => return None,
            },
            (Op::Powerset, &[base]) => self.subset(base, state)?,
            (Op::Seq, &[base]) => Value::tuple(self.some_members(base, state)),
            (Op::Product, sets) => {
                Value::tuple(sets.iter().map(|&set| self.member(set, state)).collect::<Option<Vec<_>>>()?)
            }
            (Op::RecordSet, fields) => {
                let field = |pair: &[Term]| Some((self.value(pair[0], state)?, self.member(pair[1], state)?));
                Value::function(fields.chunks(2).map(field).collect::<Option<_>>()?)
            }
            (Op::FunctionSet, &[domain, range]) => {
                let Value::Set(keys) = self.value(domain, state)? else { return None };
                let pair = |key: &Value| Some((key.clone(), self.member(range, state)?));
                Value::function(keys.iter().map(pair).collect::<Option<_>>()?)
            }
            (Op::Union, sets) => {
                let first = self.rng.usize(..2);
                self.member(sets[first], state).or_else(|| self.member(sets[1 - first], state))?
            }
            (op, operands) => match op {
                Op::Difference | Op::Intersection | Op::Filter if self.is_wide(operands[0]) => {
                    self.member(operands[0], state)?
                }
                _ => match self.value(set, state)? {
                    Value::Set(elements) => self.rng.choice(elements.iter()).filter(|it| it.is_concrete())?.clone(),
                    _ => return None,
                },
            },
        })
    }

    /// Whether listing it may take long.
    fn is_wide(&self, set: Term) -> bool {
        match self.terms.op(set) {
            Op::Difference | Op::Intersection | Op::Filter | Op::Union => self.is_wide(self.terms.args(set)[0]),
            op => matches!(
                op,
                Op::Nat | Op::Integers | Op::Strings | Op::Seq | Op::FunctionSet | Op::RecordSet | Op::Powerset
            ),
        }
    }

    fn some_members(&mut self, set: Term, state: &State) -> Vec<Value> {
        (0..self.rng.usize(..=self.size)).filter_map(|_| self.member(set, state)).collect()
    }

    /// `None` if TLA+ does not say how many elements it has, as with `{1, "one"}`.
    pub fn subset(&mut self, set: Term, state: &State) -> Option<Value> {
        let members = self.some_members(set, state);
        let is_clear = |a| members.iter().all(|b| a == b || ravel_tla_reference::distinct(a, b));
        members.iter().all(is_clear).then(|| Value::set(members.clone()))
    }

    /// Mostly a small one, and otherwise one at or next to a numeral of the obligation.
    fn number(&mut self) -> i64 {
        let (size, numbers) = (self.size as i64, &self.plan.numbers);
        match self.rng.u8(..8) {
            0 | 1 => numbers[self.rng.usize(..numbers.len())].saturating_add(self.rng.i64(-1..=1)),
            2 => self.rng.i64(-size..0),
            _ => self.rng.i64(0..=size),
        }
    }

    fn scalar(&mut self, is_number: bool) -> Value {
        if is_number { Value::Int(self.number()) } else { self.plan.atoms[self.rng.usize(..self.size)].clone() }
    }

    fn scalars(&mut self, are_numbers: bool) -> Vec<Value> {
        (0..self.rng.usize(..=self.size + 1).min(self.size)).map(|_| self.scalar(are_numbers)).collect()
    }

    /// A value for an unknown that nothing bounds.
    pub fn arbitrary(&mut self, place: usize) -> Value {
        let (numbers, roll) = (self.rng.u8(..3) == 0, self.rng.u8(..8));
        match (self.plan.kinds.get(&self.plan.unknowns[place]), roll) {
            (Some(Kind::Set), _) if self.plain => Value::set(self.scalars(false)),
            (None, _) if self.plain => self.scalar(false),
            (Some(Kind::Boolean), _) | (None, 0) => Value::Bool(self.rng.bool()),
            (Some(Kind::Integer), _) => self.scalar(true),
            (Some(Kind::Set), 0) => Value::set((0..self.size).map(|_| Value::set(self.scalars(numbers))).collect()),
            (Some(Kind::Set), _) | (None, 1) => Value::set(self.scalars(numbers)),
            (Some(Kind::Sequence), _) | (Some(Kind::Function), 0..4) => Value::tuple(self.scalars(roll % 2 == 0)),
            (Some(Kind::Function), _) => {
                let keys = self.scalars(numbers);
                Value::function(keys.into_iter().map(|key| (key, self.scalar(roll % 2 == 0))).collect())
            }
            (None, 2) => self.plan.strings[self.rng.usize(..self.plan.strings.len())].clone(),
            (None, _) => self.scalar(roll < 6),
        }
    }
}
