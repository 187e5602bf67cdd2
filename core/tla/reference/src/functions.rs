//! Functions and records: making, applying and changing them.

use alloc::sync::Arc;
use alloc::vec::Vec;

use ravel_tla_resolve::{Bound, Builtin, ExprId, StringId, Update};

use crate::binders::bind_argument;
use crate::compare::check_distinct;
use crate::expression::{mismatch, need_set};
use crate::guard::Growing;
use crate::outermost::{Constructor, Outermost, Pending};
use crate::problem::{Fallible, Fault, Need, Problem};
use crate::scope::{Binding, Env};
use crate::sequences::check_length;
use crate::{Evaluator, Items, Rule, Symbolic, Value};

impl<'a> Evaluator<'a> {
    #[inline(never)]
    pub(crate) fn function(&mut self, constructor: ExprId, env: &Env) -> Fallible<Value> {
        let constructor = Pending::new(constructor, env);
        let ((bounds, body), domain) = (self.parts(&constructor)?, self.domain_of(&constructor)?);
        let Some(steps) = self.steps_if_listable(&domain)? else { return self.rule(domain, bounds, body, env) };
        let (mut keys, mut values) = (Growing::default(), Growing::default());
        for index in 0..steps.len() {
            if let Some(key) = self.step(&steps, index)? {
                let value = self.settled(body, &bind_argument(bounds, &key, env)?)?;
                keys.push(key, &self.meter)?;
                values.push(value, &self.meter)?;
            }
        }
        self.built(Value::Function(Items::pairs(keys.values.into_iter().zip(values.values).collect())))
    }

    #[inline(never)]
    fn rule(&mut self, domain: Value, bounds: &'a [Bound], body: ExprId, env: &Env) -> Fallible<Value> {
        let rule = Rule { id: self.keep(bounds, body, env), domain, changes: Items::pairs(Vec::new()) };
        self.built(Value::Rule(Arc::new(rule)))
    }

    #[inline(never)]
    fn domain_of(&mut self, constructor: &Pending) -> Fallible<Value> {
        let mut sets = Vec::new();
        for bound in self.parts(constructor)?.0 {
            let set = constructor.set_of(bound)?;
            sets.push(need_set(self.force(&set)?, set.expr, &set.env)?);
        }
        if sets.len() == 1 { Ok(sets.remove(0)) } else { self.built(Value::symbolic(Symbolic::Product, sets)) }
    }

    #[inline(never)]
    pub(crate) fn record(&mut self, fields: &[(StringId, ExprId)], env: &Env) -> Fallible<Value> {
        let mut pairs = Vec::with_capacity(fields.len());
        for &(name, expr) in fields {
            let value = self.settled(expr, env)?;
            pairs.push((self.strings[name.0 as usize].clone(), value));
        }
        self.built(Value::function(pairs))
    }

    #[inline(never)]
    pub(crate) fn function_operator(&mut self, op: Builtin, args: &[ExprId], env: &Env) -> Fallible<Value> {
        let mut operands = Vec::with_capacity(args.len());
        for &arg in args {
            let plain = matches!(op, Builtin::Tuple | Builtin::MapsTo);
            operands.push(if plain { self.settled(arg, env)? } else { self.function_value(arg, env)? });
        }
        self.built(combine(op, operands)?)
    }

    #[inline(always)]
    fn function_value(&mut self, expr: ExprId, env: &Env) -> Fallible<Value> {
        need_function(self.eval(expr, env)?, expr, env)
    }

    #[inline(never)]
    pub(crate) fn domain(&mut self, function: ExprId, env: &Env) -> Fallible<Value> {
        match self.outermost(Constructor::Function, Pending::new(function, env))? {
            Outermost::Value(value) => Ok(domain(&need_function(value, function, env)?)),
            Outermost::Pending(constructor) => self.domain_of(&constructor),
        }
    }

    #[inline(never)]
    pub(crate) fn application(&mut self, function: ExprId, argument: ExprId, env: &Env) -> Fallible<Value> {
        match self.entry_of(function, argument, env)? {
            Outermost::Value(value) => Ok(value),
            Outermost::Pending(body) => self.force(&body),
        }
    }

    /// `function[argument]`. For a constructor, that is its body at the one argument.
    #[inline(never)]
    pub(crate) fn entry_of(&mut self, function: ExprId, argument: ExprId, env: &Env) -> Fallible<Outermost> {
        let constructor = match self.outermost(Constructor::Function, Pending::new(function, env))? {
            Outermost::Pending(constructor) => constructor,
            Outermost::Value(value) => {
                let (function, key) = (need_function(value, function, env)?, self.settled(argument, env)?);
                return self
                    .lookup(&function, &key)?
                    .map(Outermost::Value)
                    .ok_or_else(|| outside(domain(&function), key));
            }
        };
        let key = self.settled(argument, env)?;
        let (bounds, body) = self.parts(&constructor)?;
        let domain = self.domain_of(&constructor)?;
        if !self.contains(&domain, &key)? {
            return Err(outside(domain, key));
        }
        let env = bind_argument(bounds, &key, &constructor.env)?;
        Ok(Outermost::Pending(Pending { expr: body, env, memory: constructor.memory.map(|memory| memory.at(&key)) }))
    }

    /// Nothing for a key outside the domain.
    #[inline(never)]
    fn lookup(&mut self, function: &Value, key: &Value) -> Fallible<Option<Value>> {
        match function {
            Value::Function(pairs) => Ok(pairs.at(key).cloned()),
            Value::Rule(rule) if !self.contains(&rule.domain, key)? => Ok(None),
            Value::Rule(rule) => match rule.changes.at(key) {
                Some(changed) => Ok(Some(changed.clone())),
                None => {
                    let (body, env) = self.resume(rule.id, key)?;
                    self.settled(body, &env).map(Some)
                }
            },
            other => Err(Problem::Mismatch(Need::Path, other.clone()).into()),
        }
    }

    #[inline(never)]
    pub(crate) fn except(&mut self, function: ExprId, updates: &[Update], env: &Env) -> Fallible<Value> {
        let mut function = self.function_value(function, env)?;
        for update in updates {
            function = self.updated(function, update, env)?;
        }
        Ok(function)
    }

    #[inline(always)]
    fn updated(&mut self, function: Value, update: &Update, env: &Env) -> Fallible<Value> {
        let mut descent = Vec::with_capacity(update.path.len());
        let mut old = function;
        for &key in &update.path {
            let key = self.settled(key, env)?;
            let Some(inner) = self.lookup(&old, &key)? else {
                return Ok(descent.into_iter().next().map_or(old, |(function, _)| function));
            };
            descent.push((old, key));
            old = inner;
        }
        let scope = env.scope.binding(Vec::from([(update.at, Binding::Value(old))]));
        let new = self.settled(update.value, &env.within(scope))?;
        descent.into_iter().rev().try_fold(new, |new, (outer, key)| self.built(changed(outer, key, new)))
    }
}

#[inline(always)]
fn need_function(value: Value, expr: ExprId, env: &Env) -> Fallible<Value> {
    match value {
        Value::Function(_) | Value::Rule(_) => Ok(value),
        other => Err(mismatch(Need::Function, other, expr, env)),
    }
}

#[inline(never)]
fn changed(function: Value, key: Value, new: Value) -> Value {
    let with_new = |pairs: &Items<(Value, Value)>| {
        let place = pairs.binary_search_by(|pair| pair.0.cmp(&key));
        if place.is_ok_and(|index| pairs[index].1 == new) {
            return pairs.clone();
        }
        let mut changed = pairs.to_vec();
        match place {
            Ok(index) => changed[index].1 = new,
            Err(index) => changed.insert(index, (key, new)),
        }
        Items::pairs(changed)
    };
    match function {
        Value::Function(pairs) => Value::Function(with_new(&pairs)),
        Value::Rule(rule) => Value::Rule(Arc::new(Rule { changes: with_new(&rule.changes), ..Rule::clone(&rule) })),
        other => other,
    }
}

fn domain(function: &Value) -> Value {
    match function {
        Value::Function(pairs) => pairs.domain(),
        Value::Rule(rule) => rule.domain.clone(),
        _ => Value::set(Vec::new()),
    }
}

#[inline(never)]
fn combine(op: Builtin, operands: Vec<Value>) -> Fallible<Value> {
    match (op, &operands[..]) {
        (Builtin::MapsTo, [key, value]) => Ok(Value::function(Vec::from([(key.clone(), value.clone())]))),
        (Builtin::Merge, [Value::Function(first), Value::Function(second)]) => {
            let merged = Value::function([&first[..], second].concat());
            if let Value::Set(keys) = domain(&merged) {
                check_length(keys.len())?;
                check_distinct(&keys)?;
            }
            Ok(merged)
        }
        (Builtin::Merge, [rule @ Value::Rule(_), _] | [_, rule]) => Err(Problem::Untabulated(rule.clone()).into()),
        _ => Ok(Value::tuple(operands)),
    }
}

#[cold]
#[inline(never)]
fn outside(domain: Value, key: Value) -> Fault {
    Problem::OutsideDomain { domain, key }.into()
}
