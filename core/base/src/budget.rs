//! What a run may spend. A [`Budget`] pauses an engine; a [`Meter`] ends it.

use alloc::sync::Arc;
use core::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use crate::Host;

/// How long one call of an engine's `run` should work before it hands control back.
#[derive(Clone, Copy, Debug)]
pub struct Budget {
    /// The engine pauses at its first chance after so long.
    pub seconds: f64,
}

/// What `run` returns. A paused engine continues with the next call.
#[derive(Debug)]
pub enum Step<T> {
    /// The budget is spent.
    Paused,
    /// The answer.
    Done(T),
}

/// Why a run ended before it had an answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    /// The host has asked to stop.
    Cancelled,
    /// The deadline has passed.
    Time,
    /// The memory limit is reached.
    Memory,
    /// The limit on states is reached.
    States,
    /// A disk or another process has failed. Whoever used it knows how.
    Outside,
}

/// The limits of one run, shared by all of its workers.
pub struct Meter {
    host: Arc<dyn Host>,
    started: f64,
    deadline: f64,
    memory: usize,
    used: AtomicUsize,
}

impl Meter {
    /// Starts the clock. Without `seconds` or `memory`, there is no such limit.
    pub fn new(host: Arc<dyn Host>, seconds: Option<f64>, memory: Option<usize>) -> Arc<Self> {
        let started = host.now();
        let deadline = started + seconds.unwrap_or(f64::INFINITY);
        Arc::new(Self { host, started, deadline, memory: memory.unwrap_or(usize::MAX), used: AtomicUsize::new(0) })
    }

    /// A meter for a part of the work, which has the memory that is left and at most so many seconds.
    pub fn briefly(&self, seconds: f64) -> Arc<Self> {
        self.afresh(seconds.min(self.seconds_left()))
    }

    /// Likewise, for work that may go on past the deadline.
    pub fn afresh(&self, seconds: f64) -> Arc<Self> {
        Meter::new(self.host.clone(), Some(seconds), Some(self.memory.saturating_sub(self.bytes_used())))
    }

    /// The host that the run is on.
    pub fn host(&self) -> &dyn Host {
        &*self.host
    }

    /// How long the run has taken so far.
    pub fn seconds(&self) -> f64 {
        self.host.now() - self.started
    }

    /// The time until the deadline. It is negative after that.
    pub fn seconds_left(&self) -> f64 {
        self.deadline - self.host.now()
    }

    /// Reads the clock, so loops call it once in some thousands of steps.
    pub fn poll(&self) -> Result<(), Stop> {
        if self.host.cancelled() {
            Err(Stop::Cancelled)
        } else if self.host.now() > self.deadline {
            Err(Stop::Time)
        } else {
            Ok(())
        }
    }

    /// Counts `bytes` against the memory limit until the lease is dropped.
    pub fn lease(self: &Arc<Self>, bytes: usize) -> Result<Lease, Stop> {
        let within = |used: usize| used.checked_add(bytes).filter(|&total| total <= self.memory);
        self.used.fetch_update(Relaxed, Relaxed, within).map_err(|_| Stop::Memory)?;
        Ok(Lease { meter: self.clone(), bytes })
    }

    /// The most bytes that may be leased at once.
    pub fn memory_limit(&self) -> usize {
        self.memory
    }

    /// The bytes that are leased now.
    pub fn bytes_used(&self) -> usize {
        self.used.load(Relaxed)
    }
}

/// Memory that is counted as in use.
pub struct Lease {
    meter: Arc<Meter>,
    bytes: usize,
}

impl Drop for Lease {
    fn drop(&mut self) {
        self.meter.used.fetch_sub(self.bytes, Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::MemoryHost;

    #[test]
    fn a_lease_counts_until_it_is_dropped() {
        let meter = Meter::new(Arc::new(MemoryHost::default()), None, Some(100));
        let lease = meter.lease(60);
        assert!(lease.is_ok());
        assert_eq!(meter.lease(60).err(), Some(Stop::Memory));
        drop(lease);
        assert!(meter.lease(60).is_ok());
    }
}
