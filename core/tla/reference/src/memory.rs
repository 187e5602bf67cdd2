//! Remembers the value of an argument or a definition for as long as the states that it read are unchanged.

use alloc::collections::BTreeMap;
use alloc::rc::Rc;
use core::cell::RefCell;

use ravel_base::Lease;
use ravel_tla_resolve::ExprId;

use crate::problem::Fallible;
use crate::scope::Env;
use crate::{Evaluator, Value};

/// Which of its two states an evaluation has looked at.
#[derive(Clone, Copy, Default)]
pub struct Reads {
    pub current: bool,
    pub next: bool,
}

impl Reads {
    pub const BOTH: Reads = Reads { current: true, next: true };

    pub fn add(&mut self, other: Reads) {
        self.current |= other.current;
        self.next |= other.next;
    }
}

#[derive(Default)]
pub struct Memory {
    whole: RefCell<Option<Remembered>>,
    /// For a function constructor, its body at each argument.
    entries: RefCell<BTreeMap<Value, Rc<Memory>>>,
    /// For any constructor, the set of each bound.
    bounds: RefCell<BTreeMap<ExprId, Rc<Memory>>>,
}

struct Remembered {
    value: Value,
    /// The version of each state that was read.
    current: Option<u64>,
    next: Option<u64>,
    /// A recursion holds a value at each level, which adds up.
    _lease: Option<Lease>,
}

impl Memory {
    #[inline(never)]
    pub fn at(&self, key: &Value) -> Rc<Memory> {
        self.entries.borrow_mut().entry(key.clone()).or_default().clone()
    }

    #[inline(never)]
    pub fn bound(&self, set: ExprId) -> Rc<Memory> {
        self.bounds.borrow_mut().entry(set).or_default().clone()
    }
}

/// Smaller values are not worth counting against the memory limit.
const COUNTED_BYTES: usize = 1024;

impl Evaluator<'_> {
    /// The value of `expr`, which is the same expression in the same scope whenever `memory` is the same.
    #[inline(always)]
    pub(crate) fn remembered(&mut self, memory: &Memory, expr: ExprId, env: &Env) -> Fallible<Value> {
        if let Some(value) = self.recall(memory, env) {
            return Ok(value);
        }
        let outer = core::mem::take(&mut self.reads);
        let result = self.eval(expr, env).and_then(|value| self.store(memory, value, env));
        self.reads.add(outer);
        result
    }

    /// Counts a value that is about to be kept against the memory limit.
    pub(crate) fn lease_for(&self, value: &Value) -> Fallible<Option<Lease>> {
        let bytes = value.unshared_bytes();
        Ok((bytes >= COUNTED_BYTES).then(|| self.meter.lease(bytes)).transpose()?)
    }

    #[inline(never)]
    pub(crate) fn recall(&mut self, memory: &Memory, env: &Env) -> Option<Value> {
        let known = memory.whole.borrow();
        let known = known.as_ref()?;
        let valid = known.current.is_none_or(|version| version == self.states[env.current].version)
            && known.next.is_none_or(|version| version == self.states[env.next].version);
        valid.then(|| {
            self.reads.add(Reads { current: known.current.is_some(), next: known.next.is_some() });
            known.value.clone()
        })
    }

    #[inline(never)]
    fn store(&mut self, memory: &Memory, value: Value, env: &Env) -> Fallible<Value> {
        let lease = self.lease_for(&value)?;
        memory.whole.replace(Some(Remembered {
            value: value.clone(),
            current: self.reads.current.then(|| self.states[env.current].version),
            next: self.reads.next.then(|| self.states[env.next].version),
            _lease: lease,
        }));
        Ok(value)
    }
}
