//! How many elements a set has, judged from how it is built.

use ravel_base::limits::LISTED;

use crate::{Symbolic, Value};

const INFINITE: u128 = u128::MAX;

/// Finite, but beyond counting.
pub const VAST: u128 = INFINITE - 1;

/// Bounds on a cardinality. They differ only where unions, intersections, differences or filters take part.
#[derive(Clone, Copy)]
pub struct Size {
    pub least: u128,
    pub most: u128,
}

impl Size {
    pub fn of(set: &Value) -> Size {
        let (parts, form) = match set {
            Value::Symbolic(parts, form) => (parts, form),
            Value::Set(elements) => return Size::exactly(elements.len() as u128),
            _ => return Size::exactly(0),
        };
        let product = |a: Size, b: Size| Size { least: times(a.least, b.least), most: times(a.most, b.most) };
        match (form, &parts[..]) {
            (Symbolic::Range, [Value::Int(low), Value::Int(high)]) => {
                Size::exactly(u128::from(high.abs_diff(*low)) + 1)
            }
            (Symbolic::Seq, [elements]) => Size::of(elements).map(|count| if count == 0 { 1 } else { INFINITE }),
            (Symbolic::Powerset, [elements]) => Size::of(elements).map(|count| power(2, count)),
            (Symbolic::Functions, [domain, range]) => {
                let (domain, range) = (Size::of(domain), Size::of(range));
                // With an empty range, it is the smaller domain that gives more functions.
                let least = power(range.least, if range.least == 0 { domain.most } else { domain.least });
                let most = power(range.most, if range.most == 0 { domain.least } else { domain.most });
                // Even a single function cannot be listed if its domain cannot.
                Size { least, most: if most > 0 && domain.most > LISTED.into() { most.max(domain.most) } else { most } }
            }
            (Symbolic::Records, _) => parts.iter().skip(1).step_by(2).map(Size::of).fold(Size::exactly(1), product),
            (Symbolic::Product, _) => parts.iter().map(Size::of).fold(Size::exactly(1), product),
            (Symbolic::Union, _) => parts
                .iter()
                .map(Size::of)
                .fold(Size::exactly(0), |a, b| Size { least: a.least.max(b.least), most: plus(a.most, b.most) }),
            (Symbolic::Intersection, [a, b]) => Size { least: 0, most: Size::of(a).most.min(Size::of(b).most) },
            (Symbolic::Difference, [a, b]) => {
                let (a, b) = (Size::of(a), Size::of(b));
                Size { least: if a.is_infinite() && b.is_finite() { INFINITE } else { 0 }, most: a.most }
            }
            (Symbolic::Filter(_), [base]) => Size { least: 0, most: Size::of(base).most },
            _ => Size::exactly(INFINITE),
        }
    }

    fn exactly(count: u128) -> Size {
        Size { least: count, most: count }
    }

    fn map(self, rising: impl Fn(u128) -> u128) -> Size {
        Size { least: rising(self.least), most: rising(self.most) }
    }

    pub fn is_infinite(self) -> bool {
        self.least == INFINITE
    }

    pub fn is_finite(self) -> bool {
        self.most != INFINITE
    }

    pub fn can_be_listed(self) -> bool {
        self.most <= LISTED.into()
    }

    pub fn count(self) -> Option<u128> {
        (self.least == self.most && self.most < VAST).then_some(self.most)
    }
}

fn plus(a: u128, b: u128) -> u128 {
    if a.max(b) == INFINITE { INFINITE } else { a.saturating_add(b).min(VAST) }
}

fn times(a: u128, b: u128) -> u128 {
    if a.max(b) == INFINITE && a.min(b) > 0 { INFINITE } else { a.saturating_mul(b).min(VAST) }
}

fn power(base: u128, exponent: u128) -> u128 {
    match (base, exponent) {
        (_, 0) => 1,
        (0 | 1, _) => base,
        (INFINITE, _) | (_, INFINITE) => INFINITE,
        _ => base.saturating_pow(exponent.min(128) as u32).min(VAST),
    }
}
