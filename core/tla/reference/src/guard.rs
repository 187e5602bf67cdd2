//! Keeps an evaluation within the machine stack, and the time and memory of the run.

use alloc::sync::Arc;
use alloc::vec::Vec;

use ravel_base::limits::VALUE_DEPTH;
use ravel_base::{Lease, Meter, stack_position};

use crate::problem::{Fallible, Problem};
use crate::{Evaluator, Value};

/// The most calls that may be under way at once, however large the stack is.
pub const CALLS: usize = 100_000;

/// The stack that one nested evaluation is taken to need. In WebAssembly, counting is all that protects the engine's
/// own call stack.
const BYTES_PER_LEVEL: usize = 768;

const WORK_PER_POLL: usize = 4096;

const BYTES_PER_LEASE: usize = 1 << 16;

pub struct Guard {
    levels: usize,
    most_levels: usize,
    /// Frames differ in size from one build to another, so the bytes are measured as well.
    stack_start: usize,
    most_bytes: usize,
    work: usize,
}

impl Guard {
    pub fn new(stack_bytes: usize) -> Guard {
        let most_levels = (stack_bytes / BYTES_PER_LEVEL).min(4 * CALLS);
        // The last quarter is for the caller, and for comparing and printing deep values.
        let most_bytes = stack_bytes / 4 * 3;
        Guard { levels: 0, most_levels, stack_start: 0, most_bytes, work: 0 }
    }

    pub fn start(&mut self) {
        self.stack_start = stack_position();
    }
}

impl Evaluator<'_> {
    /// Every recursion that is not bounded by the depth of a value passes through here.
    #[inline(always)]
    pub(crate) fn nested<T>(&mut self, inner: impl FnOnce(&mut Self) -> Fallible<T>) -> Fallible<T> {
        self.descend()?;
        let result = inner(self);
        self.guard.levels -= 1;
        result
    }

    #[inline(never)]
    fn descend(&mut self) -> Fallible<()> {
        self.spend(1)?;
        let guard = &mut self.guard;
        if guard.levels >= guard.most_levels || stack_position().abs_diff(guard.stack_start) > guard.most_bytes {
            return Err(Problem::RecursionTooDeep.into());
        }
        guard.levels += 1;
        Ok(())
    }

    pub(crate) fn spend(&mut self, work: usize) -> Fallible<()> {
        self.guard.work += work;
        if self.guard.work >= WORK_PER_POLL {
            self.guard.work = 0;
            self.meter.poll()?;
        }
        Ok(())
    }

    /// Every set and function that an evaluation makes passes through here.
    pub(crate) fn built(&mut self, value: Value) -> Fallible<Value> {
        if value.depth() > VALUE_DEPTH {
            return Err(Problem::ValueTooDeep.into());
        }
        self.spend(value.unshared_bytes() / size_of::<Value>())?;
        Ok(value)
    }
}

/// A list of values that counts against the memory limit while it is being made.
#[derive(Default)]
pub struct Growing {
    pub values: Vec<Value>,
    uncounted: usize,
    leases: Vec<Lease>,
}

impl Growing {
    #[inline(never)]
    pub fn push(&mut self, value: Value, meter: &Arc<Meter>) -> Fallible<()> {
        self.uncounted += size_of::<Value>() + value.unshared_bytes();
        if self.uncounted >= BYTES_PER_LEASE {
            self.leases.push(meter.lease(core::mem::take(&mut self.uncounted))?);
        }
        self.values.push(value);
        Ok(())
    }
}
