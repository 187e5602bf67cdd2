//! Numbers pairs of a state and a tag, in the order in which they first come.

use alloc::sync::Arc;

use hashbrown::hash_table::{Entry, HashTable};
use ravel_base::{Lease, Meter, Stop};

use crate::Fingerprint;

/// 96 bits of a fingerprint, and its number.
type Slot = (u64, u32, u32);

pub(super) struct Numbers {
    table: HashTable<Slot>,
    lease: Option<Lease>,
    meter: Arc<Meter>,
}

impl Numbers {
    pub fn new(meter: &Arc<Meter>) -> Numbers {
        Numbers { table: HashTable::new(), lease: None, meter: meter.clone() }
    }

    pub fn len(&self) -> usize {
        self.table.len()
    }

    /// The number, and whether the pair is new.
    #[inline]
    pub fn of(&mut self, state: Fingerprint, tag: u32) -> Result<(u32, bool), Stop> {
        if self.table.len() == self.table.capacity() {
            self.grow()?;
        }
        let first = state.0 ^ u64::from(tag).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let (second, fresh) = (state.1 as u32, self.table.len() as u32);
        Ok(match self.table.entry(first, |slot| (slot.0, slot.1) == (first, second), |slot| slot.0) {
            Entry::Occupied(known) => (known.get().2, false),
            Entry::Vacant(free) => (free.insert((first, second, fresh)).get().2, true),
        })
    }

    #[cold]
    fn grow(&mut self) -> Result<(), Stop> {
        let more = self.table.len().max(224);
        if more > 1 << 30 {
            return Err(Stop::States);
        }
        // The table is at most seven eighths full, and has a control byte for each slot.
        let lease = self.meter.lease(((self.table.len() + more) / 7).saturating_mul(8 * (size_of::<Slot>() + 1)))?;
        self.table.try_reserve(more, |slot| slot.0).map_err(|_| Stop::Memory)?;
        self.lease = Some(lease);
        Ok(())
    }
}
