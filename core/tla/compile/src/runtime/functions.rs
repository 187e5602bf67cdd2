//! Making, applying and changing functions.

use super::{Machine, Res};
use crate::value::{Hash, Kind, Object, Value, order};

/// The kind of a function on a listed domain with this many keys.
#[inline(always)]
pub(crate) fn kind_for(domain: Value, count: usize) -> Kind {
    let is_run = match domain.object().map(Object::items) {
        Some(keys) => keys.first() == Some(&Value::count(1)) && keys.last() == Some(&Value::count(count)),
        None => Value::small_range(1, count as i64) == Some(domain),
    };
    if is_run { Kind::Sequence } else { Kind::Function }
}

impl Machine {
    /// The function on a listed domain whose values are on the stack from `base` on. It takes them off.
    #[inline]
    pub(crate) fn pop_function(&mut self, domain: Value, base: usize) -> Res {
        let count = self.stack.len() - base;
        let (kind, mut draft) = (kind_for(domain, count), self.draft(count + 1)?);
        draft.push(if kind == Kind::Sequence && !domain.is_inline() { Value::EMPTY } else { domain });
        for value in self.stack.drain(base..) {
            draft.push(value);
        }
        self.seal_function(draft, kind)
    }

    /// The function whose values are the first operands. `hash` is that of its domain.
    #[inline(always)]
    pub(crate) fn table(&mut self, kind: Kind, domain: Value, hash: Hash, count: usize) -> Res {
        let mut draft = self.draft(count + 1)?;
        draft.push(domain);
        draft.extend(&self.operands[..count]);
        self.seal_values(draft, kind, hash)
    }

    /// The place of `key` among the function's values.
    #[inline(always)]
    pub(crate) fn place(&mut self, function: Object, key: Value) -> Option<usize> {
        function.split().0.place_in_mask(key).or_else(|| self.place_slowly(function, key))
    }

    fn place_slowly(&mut self, function: Object, key: Value) -> Option<usize> {
        let (domain, values) = function.split();
        match domain.object() {
            Some(keys) => self.finder.find(keys, key),
            None if function.kind() == Kind::Sequence => {
                usize::try_from(key.as_small()? - 1).ok().filter(|&at| at < values.len())
            }
            None => None,
        }
    }

    #[inline(always)]
    pub(crate) fn apply(&mut self, function: Value, key: Value) -> Res {
        let Some(table) = function.as_function() else { return self.apply_rule(function, key) };
        let value = self.place(table, key).and_then(|at| table.values().get(at).copied());
        self.need(value)
    }

    #[cold]
    fn apply_rule(&mut self, function: Value, key: Value) -> Res {
        let rule = self.need(function.of_kind(Kind::Rule))?;
        let changes = self.need(rule.items()[4].as_function())?;
        match self.place(changes, key) {
            Some(at) => Ok(changes.values()[at]),
            None if self.member(key, rule.items()[0])? => self.run_closure(rule, key),
            None => self.error(),
        }
    }

    pub(crate) fn domain(&mut self, function: Value) -> Res {
        let object = self.need(function.as_function().or(function.of_kind(Kind::Rule)))?;
        match object.split() {
            (Value::EMPTY, values) if object.kind() == Kind::Sequence => {
                self.range(Value::count(1), Value::count(values.len()))
            }
            (domain, _) => Ok(domain),
        }
    }

    /// `[function EXCEPT ![key] = change(@)]`
    #[inline(always)]
    pub(crate) fn except(
        &mut self,
        function: Value,
        key: Value,
        mut change: impl FnMut(&mut Machine, Value) -> Res,
    ) -> Res {
        let Some(table) = function.as_function() else { return self.except_rule(function, key, &mut change) };
        let Some(at) = self.place(table, key) else { return Ok(function) };
        let new = change(self, table.values()[at])?;
        self.replace(function, at, new)
    }

    /// A tabulated function with another value at this place.
    pub(crate) fn replace(&mut self, table: Value, at: usize, new: Value) -> Res {
        let Some(function) = table.object().filter(|function| !new.same(function.values()[at])) else {
            return Ok(table);
        };
        let mut draft = self.draft(function.items().len())?;
        draft.extend(function.items());
        let old = core::mem::replace(&mut draft.items()[at + 1], new);
        let mut facts = function.facts();
        if facts.flags != 0 {
            return self.seal_function(draft, function.kind());
        }
        facts.add(new);
        let hash = function.hash() - old.hash().term(at + 2) + new.hash().term(at + 2);
        self.seal_as(draft, function.kind(), facts, hash)
    }

    #[cold]
    fn except_rule(&mut self, function: Value, key: Value, change: &mut dyn FnMut(&mut Machine, Value) -> Res) -> Res {
        let rule = self.need(function.of_kind(Kind::Rule))?.items();
        if !self.member(key, rule[0])? {
            return Ok(function);
        }
        let old = self.apply_rule(function, key)?;
        let new = change(self, old)?;
        let pair = self.maps_to(key, new)?;
        let changes = self.merge(pair, rule[4])?;
        self.make(Kind::Rule, &[rule[0], rule[1], rule[2], rule[3], changes])
    }

    /// `key :> value`
    pub(crate) fn maps_to(&mut self, key: Value, value: Value) -> Res {
        let (domain, base) = (self.singleton(key)?, self.stack.len());
        self.stack.push(value);
        self.pop_function(domain, base)
    }

    /// `f @@ g`
    pub(crate) fn merge(&mut self, f: Value, g: Value) -> Res {
        let (Some(first), Some(second)) = (f.as_function(), g.as_function()) else {
            let is_rule = |function: Value| function.of_kind(Kind::Rule).is_some();
            return if is_rule(f) || is_rule(g) { self.too_large() } else { self.error() };
        };
        let (a, b) = (self.domain(f)?, self.domain(g)?);
        let domain = self.union(a, b)?;
        let (domain, base) = (self.list(domain)?, self.stack.len());
        let pairs = |function: Object| function.keys().zip(function.values().iter().copied()).peekable();
        let (mut first, mut second) = (pairs(first), pairs(second));
        for key in self.need(domain.elements())? {
            let here = |&(held, _): &(Value, Value)| order(held, key).ordering.is_eq();
            self.stack.extend(first.next_if(here).or(second.next_if(here)).map(|(_, value)| value));
        }
        self.pop_function(domain, base)
    }

    /// Component `at` of a tuple that must have `count` of them.
    #[inline(always)]
    pub(crate) fn component(&mut self, tuple: Value, at: usize, count: usize) -> Res {
        let values = tuple.of_kind(Kind::Sequence).map(Object::values).filter(|values| values.len() == count);
        self.need(values.map(|values| values[at]))
    }
}
