//! The operators on sets, and membership.

use alloc::vec::Vec;

use ravel_base::limits::LISTED;
use ravel_tla_resolve::{Builtin, ExprId, ExprKind, StringId};

use crate::binders::bind_argument;
use crate::compare::{check_distinct, is_listed};
use crate::expression::{mismatch, need_set};
use crate::outermost::{Constructor, Outermost, Pending};
use crate::problem::{Fallible, Fault, Need, Problem};
use crate::scope::Env;
use crate::size::Size;
use crate::steps::too_many;
use crate::{Evaluator, Items, Symbolic, Value};

/// A `\cup`, `\cap` or `\` of a symbolic set with more elements than this waits until its own elements are needed.
/// Often it is only asked whether it has one.
const LISTED_AT_ONCE: u128 = 1024;

fn is_at_hand(set: &Value) -> bool {
    matches!(set, Value::Set(_)) || Size::of(set).most <= LISTED_AT_ONCE
}

impl Evaluator<'_> {
    /// Lists a symbolic set if that can be done. If not, lists its parts, so that sets that are built alike are the same.
    #[inline(never)]
    pub(crate) fn settle(&mut self, value: Value) -> Fallible<Value> {
        let Value::Symbolic(parts, form) = &value else { return Ok(value) };
        if Size::of(&value).can_be_listed() {
            return Ok(Value::Set(self.list(&value)?));
        }
        let parts =
            self.nested(|this| parts.iter().map(|part| this.settle_if_sound(part.clone())).collect::<Fallible<_>>())?;
        Ok(Value::symbolic(*form, parts))
    }

    /// Leaves a set as it is if its elements are not distinct.
    pub(crate) fn settle_if_sound(&mut self, value: Value) -> Fallible<Value> {
        self.settle(value.clone()).or_else(|fault| if fault.is_mixed() { Ok(value) } else { Err(fault) })
    }

    #[inline(never)]
    pub(crate) fn set_constructor(&mut self, op: Builtin, args: &[ExprId], env: &Env) -> Fallible<Value> {
        let mut operands = Vec::with_capacity(args.len());
        for &arg in args {
            operands.push(match op {
                Builtin::Set => self.settled(arg, env)?,
                Builtin::Range => Value::Int(self.integer(arg, env)?),
                _ => self.set(arg, env)?,
            });
        }
        self.built(construct(op, operands))
    }

    #[inline(never)]
    pub(crate) fn record_set(&mut self, fields: &[(StringId, ExprId)], env: &Env) -> Fallible<Value> {
        let mut sets = Vec::with_capacity(fields.len());
        for &(name, expr) in fields {
            match self.eval(expr, env)? {
                set @ (Value::Set(_) | Value::Symbolic(..)) => sets.push([self.strings[name.0 as usize].clone(), set]),
                other => return Err(mismatch(Need::FieldSet(name), other, expr, env)),
            }
        }
        sets.sort();
        self.built(Value::symbolic(Symbolic::Records, sets.into_flattened()))
    }

    #[inline(never)]
    pub(crate) fn set_operator(&mut self, op: Builtin, args: &[ExprId], env: &Env) -> Fallible<Value> {
        let a = self.set(args[0], env)?;
        let Some(&second) = args.get(1) else {
            return if op == Builtin::Cardinality { self.cardinality(&a) } else { is_finite(a) };
        };
        let b = self.set(second, env)?;
        if op == Builtin::Union { self.union(Vec::from([a, b])) } else { self.restrict(op, a, b) }
    }

    #[inline(never)]
    fn union(&mut self, sets: Vec<Value>) -> Fallible<Value> {
        if let [Value::Set(a), Value::Set(b)] = &sets[..]
            && let [element] = &b[..]
            && (a.len() as u64) < LISTED
        {
            // The usual case, `a \cup {element}`, needs no sorting.
            let union = match a.binary_search(element) {
                Ok(_) => a.clone(),
                Err(place) => Items::values([&a[..place], b, &a[place..]].concat()),
            };
            self.spend(union.len())?;
            if check_distinct(&union).is_ok() {
                return Ok(Value::Set(union));
            }
        }
        let mut parts = Vec::with_capacity(sets.len());
        for set in sets {
            match set {
                Value::Symbolic(inner, Symbolic::Union) => parts.extend_from_slice(&inner),
                set => parts.push(set),
            }
        }
        let at_hand = parts.iter().all(is_at_hand);
        let union = Value::symbolic(Symbolic::Union, parts);
        let union = if at_hand && Size::of(&union).can_be_listed() { self.settle_if_sound(union)? } else { union };
        self.built(union)
    }

    #[inline(never)]
    pub(crate) fn flatten(&mut self, family: ExprId, env: &Env) -> Fallible<Value> {
        // The members are only joined, so they need be neither listed nor distinct from each other.
        let sets = match &self.spec[family].kind {
            ExprKind::Builtin(Builtin::Set, members) => {
                members.iter().map(|&member| self.eval(member, env)).collect::<Fallible<_>>()?
            }
            ExprKind::Map(bounds, body) => self.images(bounds, *body, env)?,
            _ => match self.set(family, env)? {
                Value::Symbolic(groups, Symbolic::Union) => {
                    groups.iter().map(|group| Ok(self.list(group)?.to_vec())).collect::<Fallible<Vec<_>>>()?.concat()
                }
                family => self.list(&family)?.to_vec(),
            },
        };
        match sets.iter().find(|set| !matches!(set, Value::Set(_) | Value::Symbolic(..))) {
            Some(other) => Err(Problem::Mismatch(Need::Family, other.clone()).into()),
            None => self.union(sets),
        }
    }

    /// `a \cap b` or `a \ b`.
    #[inline(never)]
    fn restrict(&mut self, op: Builtin, a: Value, b: Value) -> Fallible<Value> {
        let inside = op == Builtin::Intersection;
        let (from, other) = if inside && !is_at_hand(&a) { (&b, &a) } else { (&a, &b) };
        if is_at_hand(from) {
            match self.list(from) {
                Ok(elements) => {
                    let mut kept = Vec::new();
                    for element in elements.iter() {
                        if self.contains(other, element)? == inside {
                            kept.push(element.clone());
                        }
                    }
                    return Ok(Value::Set(Items::values(kept)));
                }
                Err(fault) if fault.is_mixed() => {}
                Err(fault) => return Err(fault),
            }
        }
        self.built(Value::symbolic(
            if inside { Symbolic::Intersection } else { Symbolic::Difference },
            Vec::from([a, b]),
        ))
    }

    #[inline(never)]
    fn cardinality(&mut self, set: &Value) -> Fallible<Value> {
        let size = Size::of(set);
        if size.least > i64::MAX as u128 {
            return Err(too_many(set, i64::MAX as u64));
        }
        if let Some(count) = size.count() {
            return Ok(Value::Int(count as i64));
        }
        let steps = self.steps(set)?;
        (0..steps.len())
            .try_fold(0, |count, index| Ok(count + i64::from(self.step(&steps, index)?.is_some())))
            .map(Value::Int)
    }

    #[inline(never)]
    pub(crate) fn set_relation(&mut self, op: Builtin, args: &[ExprId], env: &Env) -> Fallible<Value> {
        Ok(Value::Bool(if op == Builtin::SubsetEq {
            let (subset, set) = (self.set(args[0], env)?, self.set(args[1], env)?);
            self.includes(&set, &subset)?
        } else {
            let x = self.eval(args[0], env)?;
            self.is_in(&x, Pending::new(args[1], env))? == (op == Builtin::In)
        }))
    }

    /// A filter is not listed for this: its condition is evaluated for `x` alone.
    #[inline(never)]
    fn is_in(&mut self, x: &Value, set: Pending) -> Fallible<bool> {
        let (expr, env) = (set.expr, set.env.clone());
        match self.outermost(Constructor::Filter, set)? {
            Outermost::Value(value) => self.contains(&need_set(value, expr, &env)?, x),
            Outermost::Pending(filter) => {
                let ((bounds, condition), x) = (self.parts(&filter)?, self.settle(x.clone())?);
                Ok(self.nested(|this| this.is_in(&x, filter.set_of(&bounds[0])?))?
                    && self.boolean(condition, &bind_argument(bounds, &x, &filter.env)?)?)
            }
        }
    }

    fn includes(&mut self, set: &Value, subset: &Value) -> Fallible<bool> {
        let steps = self.steps(subset)?;
        for index in 0..steps.len() {
            if let Some(element) = self.step(&steps, index)?
                && !self.contains(set, &element)?
            {
                return Ok(false);
            }
        }
        Ok(true)
    }

    #[inline(never)]
    pub(crate) fn contains(&mut self, set: &Value, x: &Value) -> Fallible<bool> {
        self.nested(|this| match set {
            Value::Set(elements) if x.is_concrete() => is_listed(x, set, elements),
            Value::Set(elements) => is_listed(&this.settle(x.clone())?, set, elements),
            Value::Symbolic(parts, Symbolic::Union) => this.in_any(parts, x),
            Value::Symbolic(parts, Symbolic::Intersection) => {
                Ok(this.contains(&parts[0], x)? && this.contains(&parts[1], x)?)
            }
            Value::Symbolic(parts, Symbolic::Difference) => {
                Ok(this.contains(&parts[0], x)? && !this.contains(&parts[1], x)?)
            }
            Value::Symbolic(parts, Symbolic::Filter(rule)) => Ok(this.contains(&parts[0], x)? && {
                let x = this.settle(x.clone())?;
                let (condition, env) = this.resume(*rule, &x)?;
                this.boolean(condition, &env)?
            }),
            Value::Symbolic(parts, form) => this.has_shape(*form, parts, x)?.ok_or_else(|| not_a_member(x, set)),
            _ => Err(not_a_member(x, set)),
        })
    }

    fn in_any(&mut self, parts: &[Value], x: &Value) -> Fallible<bool> {
        let mut answer = Ok(false);
        for part in parts {
            match self.contains(part, x) {
                Ok(false) => {}
                Err(fault) if fault.is_recoverable() => answer = answer.and(Err(fault)),
                decisive => return decisive,
            }
        }
        answer
    }

    /// Membership in a set whose elements are all of one kind. There is no answer if `x` is of another.
    #[inline(never)]
    fn has_shape(&mut self, form: Symbolic, parts: &[Value], x: &Value) -> Fallible<Option<bool>> {
        Ok(Some(match (form, x) {
            (Symbolic::Any, _) | (Symbolic::Int, Value::Int(_)) | (Symbolic::Strings, Value::String { .. }) => true,
            (_, Value::Model { .. }) => false,
            (Symbolic::Nat, Value::Int(number)) => *number >= 0,
            (Symbolic::Range, Value::Int(_)) => (&parts[0]..=&parts[1]).contains(&x),
            (Symbolic::Powerset, Value::Set(_) | Value::Symbolic(..)) => self.includes(&parts[0], x)?,
            (Symbolic::Seq, Value::Function(pairs)) => pairs.is_sequence() && self.all_in(pairs, |_| &parts[0])?,
            (Symbolic::Product, Value::Function(pairs)) => {
                pairs.is_sequence() && pairs.len() == parts.len() && self.all_in(pairs, |index| &parts[index])?
            }
            (Symbolic::Records, Value::Function(pairs)) => {
                pairs.iter().map(|pair| &pair.0).eq(parts.iter().step_by(2))
                    && self.all_in(pairs, |index| &parts[2 * index + 1])?
            }
            (Symbolic::Functions, Value::Function(pairs)) => {
                Size::of(&parts[0]).least <= pairs.len() as u128
                    && pairs.iter().map(|pair| &pair.0).eq(self.list(&parts[0])?.iter())
                    && self.all_in(pairs, |_| &parts[1])?
            }
            (Symbolic::Seq | Symbolic::Product | Symbolic::Records | Symbolic::Functions, Value::Rule(_)) => {
                return Err(Problem::Untabulated(x.clone()).into());
            }
            _ => return Ok(None),
        }))
    }

    fn all_in<'v>(&mut self, pairs: &[(Value, Value)], set: impl Fn(usize) -> &'v Value) -> Fallible<bool> {
        for (index, (_, value)) in pairs.iter().enumerate() {
            if !self.contains(set(index), value)? {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

#[inline(never)]
fn construct(op: Builtin, operands: Vec<Value>) -> Value {
    let form = match op {
        Builtin::Set => return enumerated(operands),
        Builtin::Booleans => return Value::set(Vec::from([false, true].map(Value::Bool))),
        Builtin::Range if operands[0] > operands[1] => return Value::set(Vec::new()),
        Builtin::Range => Symbolic::Range,
        Builtin::Strings => Symbolic::Strings,
        Builtin::Nat => Symbolic::Nat,
        Builtin::Int => Symbolic::Int,
        Builtin::Powerset => Symbolic::Powerset,
        Builtin::Seq => Symbolic::Seq,
        Builtin::Product => Symbolic::Product,
        Builtin::FunctionSet => Symbolic::Functions,
        _ => Symbolic::Any,
    };
    Value::symbolic(form, operands)
}

/// `{a, b}` is `{a} \cup {b}` if the two are not distinct.
fn enumerated(elements: Vec<Value>) -> Value {
    match Value::set(elements) {
        Value::Set(elements) if check_distinct(&elements).is_err() => Value::symbolic(
            Symbolic::Union,
            elements.iter().map(|element| Value::set(Vec::from([element.clone()]))).collect(),
        ),
        set => set,
    }
}

#[inline(never)]
fn is_finite(set: Value) -> Fallible<Value> {
    let size = Size::of(&set);
    if size.is_finite() || size.is_infinite() {
        Ok(Value::Bool(size.is_finite()))
    } else {
        Err(Problem::UnknownSize(set).into())
    }
}

#[cold]
#[inline(never)]
fn not_a_member(element: &Value, set: &Value) -> Fault {
    Problem::Membership { element: element.clone(), set: set.clone() }.into()
}
