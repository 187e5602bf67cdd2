//! Counts the time and the memory that reading takes.

use alloc::sync::Arc;
use alloc::vec::Vec;

use ravel_base::{Lease, Meter, Stop};

const STEPS_BETWEEN_POLLS: u64 = 1 << 16;
const LEASE_BYTES: usize = 1 << 16;

/// The memory that it has counted is given back when it is dropped.
pub(crate) struct Spending {
    meter: Arc<Meter>,
    leases: Vec<Lease>,
    unleased: usize,
    steps: u64,
    next_poll: u64,
}

impl Spending {
    pub fn new(meter: &Arc<Meter>) -> Spending {
        Spending { meter: meter.clone(), leases: Vec::new(), unleased: 0, steps: 0, next_poll: 0 }
    }

    /// For memory that is given back sooner.
    pub fn apart(&self) -> Spending {
        Spending::new(&self.meter)
    }

    pub fn steps(&self) -> u64 {
        self.steps
    }

    #[inline]
    pub fn work(&mut self, steps: usize) -> Result<(), Stop> {
        self.steps += steps as u64;
        if self.steps >= self.next_poll {
            self.next_poll = self.steps + STEPS_BETWEEN_POLLS;
            self.meter.poll()?;
        }
        Ok(())
    }

    pub fn keep(&mut self, bytes: usize) -> Result<(), Stop> {
        self.unleased = self.unleased.saturating_add(bytes);
        if self.unleased >= LEASE_BYTES {
            self.leases.push(self.meter.lease(core::mem::take(&mut self.unleased))?);
        }
        self.work(1)
    }
}
