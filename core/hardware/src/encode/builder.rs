//! A system under construction, within the limits on gates, time and memory.

use alloc::rc::Rc;
use alloc::sync::Arc;
use alloc::vec::Vec;

use ravel_base::Meter;
use ravel_circuit::{Latch, Lit, Property, System};

use super::{Choice, Encoding, Precision};
use crate::trace::Memory;
use crate::{EncodeError, MAX_GATES};

/// Least significant bit first. Shared, since most cells of an array are the same before and after a write.
pub type Word = Rc<[Lit]>;
pub type Built<T> = Result<T, EncodeError>;

/// A node of the graph with its entry in the hash table, and room for both to grow.
const BYTES_PER_NODE: usize = 48;
/// Operations on constants make no gates, so they need a limit of their own.
const MAX_WORK: u64 = 64 * MAX_GATES as u64;

pub struct Builder {
    pub system: System,
    /// The bytes that the words in use take.
    pub held: usize,
    meter: Arc<Meter>,
    memory: Memory,
    work: u64,
    next_poll: u64,
}

impl Builder {
    pub fn new(meter: &Arc<Meter>) -> Builder {
        let (system, memory) = (System::default(), Memory::new(meter));
        Builder { system, held: 0, meter: meter.clone(), memory, work: 0, next_poll: 0 }
    }

    /// Comes before each piece of work on about `bits` bits.
    pub fn spend(&mut self, bits: usize) -> Built<()> {
        self.work += bits as u64;
        let nodes = self.system.aig.nodes().len();
        if nodes - 1 > MAX_GATES || self.work > MAX_WORK {
            return Err(EncodeError::TooLarge);
        }
        if self.work >= self.next_poll {
            self.next_poll = self.work + 4096;
            self.meter.poll()?;
            self.memory.reach((nodes * BYTES_PER_NODE).saturating_add(self.held))?;
        }
        Ok(())
    }

    pub fn input(&mut self) -> Lit {
        let input = self.system.aig.leaf();
        self.system.inputs.push(input);
        input
    }

    /// A latch that starts free and keeps its value, until it is connected otherwise.
    pub fn latch(&mut self) -> Lit {
        let current = self.system.aig.leaf();
        self.system.latches.push(Latch { current, next: current, reset: None });
        current
    }

    pub fn fresh(&mut self, width: usize, leaf: fn(&mut Builder) -> Lit) -> Built<Word> {
        self.spend(width)?;
        Ok((0..width).map(|_| leaf(self)).collect())
    }

    /// True in the first step, and then what `lit` was in the step before.
    pub fn delayed(&mut self, lit: Lit) -> Lit {
        if lit == Lit::TRUE {
            return lit;
        }
        let current = self.system.aig.leaf();
        self.system.latches.push(Latch { current, next: lit, reset: Some(Lit::TRUE) });
        current
    }

    pub fn forbid(&mut self, lit: Lit) {
        if lit != Lit::FALSE {
            self.system.constraints.push(!lit);
        }
    }

    pub fn finish(
        mut self,
        properties: Vec<Property>,
        precision: Precision,
        choices: Option<Vec<Choice>>,
    ) -> Built<Encoding> {
        self.next_poll = 0;
        self.spend(0)?;
        Ok(Encoding { system: self.system, properties, precision, choices, _memory: self.memory })
    }
}
