//! Work is counted and not timed, so a call does the same on every machine.

use alloc::sync::Arc;

use ravel_base::Meter;

/// The effort is spent, a number has overflowed, or the problem has grown too large.
#[derive(Clone, Copy, Debug)]
pub struct GaveUp;

pub type Attempt<T> = Result<T, GaveUp>;

/// The most terms that a tableau may gain, and the most literals that a search may keep. Either is some 100 MB.
const MOST_ITEMS: usize = 1 << 22;

/// What one term and one literal take together, with the slack in their vectors.
const ITEM_BYTES: usize = 64;

pub struct Effort {
    left: u64,
    /// How many terms a tableau may gain, and how many literals a search may keep.
    pub items: usize,
    meter: Option<Arc<Meter>>,
}

impl Effort {
    pub fn new(units: u64) -> Effort {
        Effort { left: units, items: MOST_ITEMS, meter: None }
    }

    /// It also ends when the meter says so, and fits in the memory that the meter has left.
    pub fn metered(units: u64, meter: &Arc<Meter>) -> Effort {
        let free = meter.memory_limit().saturating_sub(meter.bytes_used());
        Effort { left: units, items: MOST_ITEMS.min(free / ITEM_BYTES), meter: Some(meter.clone()) }
    }

    /// Pays for work that is about to be done.
    pub fn spend(&mut self, units: usize) -> Attempt<()> {
        let left = self.left.checked_sub(units as u64).ok_or(GaveUp)?;
        if left >> 20 != self.left >> 20 && self.meter.as_ref().is_some_and(|meter| meter.poll().is_err()) {
            return Err(GaveUp);
        }
        self.left = left;
        Ok(())
    }

    /// Lets `work` have one part in `parts` of what is left.
    pub fn share<T>(&mut self, parts: u64, work: impl FnOnce(&mut Effort) -> T) -> T {
        let mut share = Effort { left: self.left / parts, items: self.items, meter: self.meter.clone() };
        self.left -= share.left;
        let result = work(&mut share);
        self.left += share.left;
        result
    }
}
