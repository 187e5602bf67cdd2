//! Integers, booleans and equality.

use super::{Machine, Res};
use crate::value::{Facts, Kind, Value, distinct};

impl Machine {
    #[inline(always)]
    pub(crate) fn int(&mut self, number: i64) -> Res {
        Value::small(number).map_or_else(|| self.wide(number), Ok)
    }

    #[cold]
    fn wide(&mut self, number: i64) -> Res {
        let halves = [self.int(number >> 32)?, self.int(number & 0xffff_ffff)?];
        self.make(Kind::Wide, &halves)
    }

    #[inline(always)]
    pub(crate) fn number(&mut self, value: Value) -> Res<i64> {
        self.need(value.as_int())
    }

    #[inline(always)]
    pub(crate) fn truth(&mut self, value: Value) -> Res<bool> {
        self.need(value.as_bool())
    }

    #[inline(always)]
    pub(crate) fn arithmetic(&mut self, a: Value, b: Value, operation: impl Fn(i64, i64) -> Option<i64>) -> Res {
        let result = operation(self.number(a)?, self.number(b)?);
        let result = self.need(result)?;
        self.int(result)
    }

    pub(crate) fn divide(a: i64, b: i64) -> Option<i64> {
        Some(a.checked_div(b)? - i64::from(a % b != 0 && (a < 0) != (b < 0)))
    }

    pub(crate) fn modulo(a: i64, b: i64) -> Option<i64> {
        (b > 0).then(|| a.rem_euclid(b))
    }

    pub(crate) fn power(base: i64, exponent: i64) -> Option<i64> {
        if exponent < 0 || (base, exponent) == (0, 0) {
            return None;
        }
        // Beyond 64 only the exponent's parity matters, or the result overflows anyway.
        base.checked_pow(exponent.min(64 + exponent % 2) as u32)
    }

    /// Both values have been through [`Machine::settle`].
    #[inline(always)]
    pub(crate) fn equal(&mut self, a: Value, b: Value) -> Res<bool> {
        if a.alike(b) { Ok(a == b) } else { self.equal_deeply(a, b) }
    }

    fn equal_deeply(&mut self, a: Value, b: Value) -> Res<bool> {
        if a.same(b) {
            Ok(true)
        } else if a.as_model().is_some() || b.as_model().is_some() || distinct(a, b) {
            Ok(false)
        } else {
            self.incomparable(a, b)
        }
    }

    #[cold]
    pub(crate) fn incomparable<T>(&mut self, a: Value, b: Value) -> Res<T> {
        if (a.facts().flags | b.facts().flags) & Facts::SYMBOLIC != 0 { self.too_large() } else { self.error() }
    }
}
