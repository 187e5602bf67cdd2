//! Keeps a check within the meter's limits.

use alloc::sync::Arc;

use ravel_base::{Lease, Meter, Stop};

/// Counts steps, and memory that stays in use for as long as it lives.
pub struct Work<'a> {
    pub meter: &'a Arc<Meter>,
    steps: usize,
    bytes: usize,
    leased: usize,
    lease: Option<Lease>,
}

impl<'a> Work<'a> {
    pub fn new(meter: &'a Arc<Meter>) -> Result<Work<'a>, Stop> {
        meter.poll()?;
        Ok(Work { meter, steps: 0, bytes: 0, leased: 0, lease: None })
    }

    pub fn step(&mut self, steps: usize) -> Result<(), Stop> {
        self.steps += 1 + steps;
        if self.steps > 1 << 14 {
            self.steps = 0;
            self.meter.poll()?;
        }
        Ok(())
    }

    /// A step that keeps some memory.
    pub fn keep(&mut self, bytes: usize) -> Result<(), Stop> {
        self.bytes = self.bytes.saturating_add(bytes);
        if self.bytes > self.leased {
            self.leased = self.bytes.saturating_add(1 << 12);
            self.lease = None;
            self.lease = Some(self.meter.lease(self.leased)?);
        }
        self.step(bytes / 16)
    }
}
