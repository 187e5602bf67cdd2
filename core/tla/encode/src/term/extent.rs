//! How large a term is as a tree. Its parts are shared, so it can be far larger than the work that made it, and to compare
//! it or to count its cases goes through all of the tree.

use ravel_tla_reference::Value;

use super::{Open, Term};
use crate::builder::{Builder, Encoded};
use crate::limits::{NESTING, PARTS};

/// From this depth on, even to measure a term may take long enough for a look at the clock.
const DEEP: u32 = 4;

#[derive(Clone, Copy, Debug, Default)]
pub struct Extent {
    /// Counting stops soon after the limit.
    parts: u64,
    depth: u32,
}

impl Extent {
    pub fn of(open: &Open) -> Extent {
        let mut extent = Extent::default();
        open.set.iter().flat_map(|set| &set.1).for_each(|member| extent.add_value(&member.0));
        for entry in open.function.iter().flat_map(|function| &function.1.entries) {
            extent.add_value(&entry.key);
            match &entry.value {
                Term::Known(value) => extent.add_value(value),
                Term::Open(inner) => {
                    extent.parts = extent.parts.saturating_add(1 + inner.extent.parts.min(PARTS));
                    extent.depth = extent.depth.max(1 + inner.extent.depth);
                }
            }
        }
        extent
    }

    fn add_value(&mut self, value: &Value) {
        self.depth = self.depth.max(1 + value.depth());
        self.count(value);
    }

    fn count(&mut self, value: &Value) {
        self.parts += 1;
        match value {
            _ if self.parts > PARTS => {}
            Value::Set(elements) if value.depth() == 1 => self.parts += elements.len() as u64,
            Value::Function(pairs) if value.depth() == 1 => self.parts += pairs.len() as u64,
            Value::Set(elements) => elements.iter().for_each(|element| self.count(element)),
            Value::Function(pairs) => pairs.iter().flat_map(|it| [&it.0, &it.1]).for_each(|part| self.count(part)),
            _ => {}
        }
    }

    pub fn is_within_limits(self) -> bool {
        self.parts <= PARTS && self.depth <= NESTING
    }
}

impl Builder {
    /// Each result of an evaluation passes through here.
    pub fn admit(&mut self, term: &Term) -> Encoded<()> {
        let extent = match term {
            Term::Known(value) => Extent { parts: 0, depth: value.depth() },
            Term::Open(open) => open.extent,
        };
        if !extent.is_within_limits() {
            return Err(self.too_large("a value with too many parts, or one that is nested too deeply"));
        }
        if extent.depth >= DEEP { Ok(self.meter.poll()?) } else { Ok(()) }
    }
}
