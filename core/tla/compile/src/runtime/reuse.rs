//! Values that generated code reuses for as long as the registers stay as they are.

use super::Machine;
use crate::value::{Facts, Value};

pub(crate) const REUSED: usize = 256;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Span {
    /// Until another current state is loaded.
    State,
    /// Until another current or next state is.
    Step,
}

#[derive(Clone, Copy)]
pub(super) struct Reused {
    pub when: u64,
    pub value: Value,
}

impl Reused {
    pub const NONE: Reused = Reused { when: 0, value: Value::FALSE };
}

impl Machine {
    /// Ends the spans that a change of the registers from `first` on ends. Temporaries are released only before one.
    #[inline(always)]
    pub(crate) fn move_on(&mut self, first: usize) {
        self.now[Span::State as usize] += u64::from(first == 0);
        self.now[Span::Step as usize] += 1;
    }

    #[inline(always)]
    pub(crate) fn hold(&mut self, place: usize, when: u64, value: Value) -> Value {
        if !value.is_inline() {
            if value.facts().flags & Facts::FRAMED != 0 {
                return value;
            }
            self.pin(0);
        }
        self.reused[place % REUSED] = Reused { when, value };
        value
    }
}
