//! The named signals of a design, with their values along a run.

use alloc::format;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;

use hashbrown::HashSet;
use ravel_base::{Lease, Meter, Stop};

use crate::{Replay, Sort, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Role {
    Input,
    State,
    Output,
    /// Any other node that has a symbol.
    Wire,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Signal {
    /// No two signals have the same name, and no name has a control character.
    pub name: String,
    pub role: Role,
    pub sort: Sort,
    /// Its value in step 0, and in each later step in which it differs from the one before.
    pub changes: Vec<(usize, Value)>,
}

impl Signal {
    pub fn value(&self, step: usize) -> &Value {
        &self.changes[self.changes.partition_point(|change| change.0 <= step) - 1].1
    }
}

/// A confirmed violation. It has at least one step.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Trace {
    pub signals: Vec<Signal>,
    pub steps: usize,
    /// For a lasso, the step whose state follows the last one.
    pub loop_start: Option<usize>,
}

/// Builds a trace while a simulator runs.
pub(crate) struct Recorder {
    signals: Vec<Signal>,
    names: HashSet<String>,
    memory: Memory,
}

impl Recorder {
    pub fn new(meter: &Arc<Meter>) -> Recorder {
        Recorder { signals: Vec::new(), names: HashSet::new(), memory: Memory::new(meter) }
    }

    pub fn declare(&mut self, mut name: String, role: Role, sort: Sort) -> Result<(), Stop> {
        while !self.names.insert(name.clone()) {
            name = format!("{name}~{}", self.signals.len());
        }
        self.memory.add(size_of::<Signal>() + 64 + 2 * name.len())?;
        self.signals.push(Signal { name, role, sort, changes: Vec::new() });
        Ok(())
    }

    /// `signal` counts the declarations.
    pub fn record(&mut self, signal: usize, step: usize, value: Value) -> Result<(), Stop> {
        let changes = &mut self.signals[signal].changes;
        if changes.last().is_none_or(|last| last.1 != value) {
            self.memory.add(size_of::<(usize, Value)>() + value.bytes())?;
            changes.push((step, value));
        }
        Ok(())
    }

    pub fn finish(self, replay: Replay) -> Trace {
        Trace { signals: self.signals, steps: replay.steps, loop_start: replay.loop_start }
    }
}

/// Memory that only grows, and counts against a meter until this is dropped.
pub(crate) struct Memory {
    meter: Arc<Meter>,
    leases: Vec<Lease>,
    leased: usize,
    used: usize,
}

impl Memory {
    pub fn new(meter: &Arc<Meter>) -> Memory {
        Memory { meter: meter.clone(), leases: Vec::new(), leased: 0, used: 0 }
    }

    pub fn add(&mut self, bytes: usize) -> Result<(), Stop> {
        self.reach(self.used.saturating_add(bytes))
    }

    /// Makes sure that at least `bytes` are counted in all.
    pub fn reach(&mut self, bytes: usize) -> Result<(), Stop> {
        self.used = self.used.max(bytes);
        if self.used > self.leased {
            let more = (self.used - self.leased).max(1 << 16);
            self.leases.push(self.meter.lease(more)?);
            self.leased = self.leased.saturating_add(more);
        }
        Ok(())
    }
}
