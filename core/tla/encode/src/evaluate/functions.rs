//! Functions: making, applying and changing them.

use alloc::collections::BTreeMap;
use alloc::rc::Rc;
use alloc::vec::Vec;
use core::cell::{Cell, OnceCell, RefCell};

use ravel_circuit::Lit;
use ravel_tla_reference::Value;
use ravel_tla_resolve::{Bound, ExprId, Update};

use super::calls::Calls;
use super::scope::Binding;
use super::sets::Form;
use super::{Encoder, Env, Operand};
use crate::builder::Encoded;
use crate::term::{Entry, Term};
use crate::trouble::{Cause, Trouble};

/// The cases up to which a rule is applied to each, rather than to the term.
const FEW_KEYS: u64 = 256;

/// `[x \in S |-> e]`, which is evaluated only at the keys that are asked for. That is what makes recursive functions work.
pub struct Rule<'a> {
    domain: Operand<'a>,
    bounds: &'a [Bound],
    body: ExprId,
    env: Env<'a>,
    /// Absent for a key whose value is being worked out.
    values: RefCell<BTreeMap<Value, Option<(Operand<'a>, Trouble)>>>,
    table: OnceCell<(Term, Trouble)>,
    calls: Cell<Calls>,
}

impl<'a> Encoder<'a> {
    #[inline(never)]
    pub(super) fn rule(&mut self, bounds: &'a [Bound], body: ExprId, env: &Env<'a>) -> Encoded<Operand<'a>> {
        let mut sets = bounds.iter().map(|bound| self.set_of(bound, env)).collect::<Encoded<Vec<_>>>()?;
        let domain = match sets.len() {
            1 => sets.remove(0),
            _ => self.unlisted(Form::Fields((1..).map(Value::Int).zip(sets).collect()))?,
        };
        let (values, table, calls) = Default::default();
        Ok(Operand::Rule(Rc::new(Rule { domain, bounds, body, env: env.clone(), values, table, calls })))
    }

    pub(super) fn tabulate(&mut self, rule: &Rule<'a>) -> Encoded<Term> {
        if rule.table.get().is_none() {
            let table = self.apart(|this| {
                let mut entries = Vec::new();
                for (key, present) in this.list(&rule.domain)? {
                    let value = this.under(&[present], |this| this.at_key(rule, &key).and_then(|it| this.settle(it)))?;
                    entries.push(Entry { key, present, value });
                }
                let from_one = |low: &Term| matches!(low, Term::Known(Value::Int(1)));
                let is_sequence = matches!(&rule.domain, Operand::Set(set) if matches!(&set.form, Form::Range(low, _) if from_one(low)));
                Ok(Term::function(entries, is_sequence))
            })?;
            rule.table.get_or_init(|| table);
        }
        let (table, trouble) = rule.table.get().cloned().unwrap_or_else(|| (Term::void(), Trouble::default()));
        self.out.add_trouble(trouble);
        Ok(table)
    }

    /// The key is taken to be in the domain.
    fn at_key(&mut self, rule: &Rule<'a>, key: &Value) -> Encoded<Operand<'a>> {
        let known = rule.values.borrow().get(key).cloned();
        let (value, trouble) = match known {
            Some(Some(known)) => known,
            Some(None) => return Ok(self.unsupported("a function whose value at a key may depend on itself").into()),
            None => {
                rule.values.borrow_mut().insert(key.clone(), None);
                let key_term = Term::Known(key.clone());
                // With a finite domain the recursion ends by itself.
                let made = self.apart(|this| this.body_at(rule, &key_term, rule.domain.most().is_none()))?;
                rule.values.borrow_mut().insert(key.clone(), Some(made.clone()));
                made
            }
        };
        self.out.add_trouble(trouble);
        Ok(value)
    }

    fn body_at(&mut self, rule: &Rule<'a>, key: &Term, may_not_end: bool) -> Encoded<Operand<'a>> {
        let outer = rule.calls.get();
        let Some(calls) = (if may_not_end { self.recursion.deeper(outer) } else { Some(outer) }) else {
            self.out.raise(Lit::TRUE, Cause::Recursion);
            return Ok(Term::void().into());
        };
        rule.calls.set(calls);
        let inner = self.bind_argument(rule.bounds, key, &rule.env)?;
        let value = self.eval(rule.body, &inner)?;
        rule.calls.set(outer);
        Ok(value)
    }

    #[inline(never)]
    pub(super) fn application(&mut self, function: ExprId, argument: ExprId, env: &Env<'a>) -> Encoded<Operand<'a>> {
        let (function, key) = (self.eval(function, env)?, self.settled(argument, env)?);
        let rule = match function {
            Operand::Rule(rule) => rule,
            Operand::Term(function) => return self.out.applied(&function, &key).map(Operand::Term),
            Operand::Set(_) => return Ok(self.fail().into()),
        };
        if key.count() > FEW_KEYS {
            let is_key = self.contains(&rule.domain, &key)?;
            self.out.fail_if(!is_key);
            return self.body_at(&rule, &key, true);
        }
        let mut choices = Vec::new();
        for (key, guard) in self.out.cases(&key)? {
            choices.extend(self.under(&[guard], |this| {
                let is_key = this.contains(&rule.domain, &Term::Known(key.clone()))?;
                this.out.fail_if(!is_key);
                (is_key != Lit::FALSE).then(|| Ok((guard, this.at_key(&rule, &key)?))).transpose()
            })?);
        }
        self.select(choices)
    }

    #[inline(never)]
    pub(super) fn domain(&mut self, function: ExprId, env: &Env<'a>) -> Encoded<Operand<'a>> {
        let function = match self.eval(function, env)? {
            Operand::Rule(rule) => return Ok(rule.domain.clone()),
            Operand::Set(_) => self.fail(),
            Operand::Term(term) => term,
        };
        let function = self.out.table(&function);
        if function.is_sequence && function.entries.iter().any(|entry| entry.present != Lit::TRUE) {
            let elements = self.out.as_sequence(&function).1;
            let length = self.out.length(&elements);
            let range = self.unlisted(Form::Range(Term::Known(Value::Int(1)), length))?;
            if let Operand::Set(range) = &range {
                range.listed.get_or_init(|| (function.domain(), Trouble::default()));
            }
            return Ok(range);
        }
        Ok(Term::set(function.domain()).into())
    }

    #[inline(never)]
    pub(super) fn except(&mut self, function: ExprId, updates: &[Update], env: &Env<'a>) -> Encoded<Term> {
        let function = self.settled(function, env)?;
        updates.iter().try_fold(function, |function, update| self.updated(function, &update.path, update, env))
    }

    fn updated(&mut self, old: Term, path: &[ExprId], update: &Update, env: &Env<'a>) -> Encoded<Term> {
        let [key, rest @ ..] = path else {
            return self.settled(update.value, &env.binding(Vec::from([(update.at, Binding::Value(old.into()))])));
        };
        let (key, function) = (self.settled(*key, env)?, self.out.table(&old));
        self.out.spend(function.entries.len())?;
        let lookup = self.out.lookup(&function, &key)?;
        if lookup.found == Lit::FALSE {
            return Ok(old);
        }
        let new = self
            .under(&[lookup.found], |this| this.nested(None, |this| this.updated(lookup.value, rest, update, env)))?;
        self.out.changed(function, &lookup.places, &new)
    }
}
