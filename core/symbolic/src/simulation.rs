//! Random simulation. It finds bugs that are likely, however deep they lie, and it proves nothing.

use alloc::vec::Vec;

use ravel_base::{Meter, Stop};
use ravel_circuit::{Lit, System, Witness};

use crate::engine::{Answer, Engine, graph_bytes, spend};
use crate::words::{Runs, cost, word};

const SHORTEST: usize = 16;
/// The longest run has `SHORTEST << DOUBLINGS` steps.
const DOUBLINGS: u32 = 16;

pub struct Simulation {
    system: System,
    bad: Lit,
    /// The number of the current runs, which is their seed.
    round: u64,
    runs: Runs,
    /// Runs leave no record. Once a lane has been bad, they are made again and that lane is written down.
    record: Option<(u32, Witness)>,
}

impl Simulation {
    pub fn new(system: &System, bad: Lit) -> Simulation {
        Simulation { system: system.clone(), bad, round: 1, runs: Runs::new(system, 1), record: None }
    }

    fn restart(&mut self, ticks: &mut u64) {
        self.runs = Runs::new(&self.system, self.round);
        spend(ticks, cost(&self.system));
    }
}

impl Engine for Simulation {
    fn name(&self) -> &'static str {
        "simulation"
    }

    fn depth(&self) -> usize {
        0
    }

    fn bytes(&self) -> usize {
        let steps = self.record.as_ref().map_or(0, |(_, witness)| witness.inputs.len());
        let record = steps.saturating_mul(size_of::<Vec<bool>>() + self.system.inputs.len());
        graph_bytes(&self.system.aig).saturating_add(size_of_val(&self.runs.values[..])).saturating_add(record)
    }

    fn run(&mut self, mut ticks: u64, meter: &Meter) -> Result<Option<Answer>, Stop> {
        meter.poll()?;
        while ticks > 0 {
            spend(&mut ticks, self.runs.step(&self.system));
            let bad = word(&self.runs.values, self.bad) & self.runs.alive;
            // Runs that are twice as long come half as often, so each length gets the same time.
            let length = SHORTEST << self.round.trailing_zeros().min(DOUBLINGS);
            if let Some((lane, witness)) = &mut self.record {
                let value = |lit| word(&self.runs.values, lit) >> *lane & 1 == 1;
                if witness.inputs.is_empty() {
                    witness.initial = self.system.latches.iter().map(|latch| value(latch.current)).collect();
                }
                witness.inputs.push(self.system.inputs.iter().map(|&input| value(input)).collect());
                if bad != 0 {
                    return Ok(Some(Answer::Violated(core::mem::take(witness))));
                }
            } else if bad != 0 {
                self.record = Some((bad.trailing_zeros(), Witness::default()));
                self.restart(&mut ticks);
            } else if self.runs.alive == 0 || self.runs.steps >= length {
                self.round += 1;
                self.restart(&mut ticks);
            }
        }
        Ok(None)
    }
}
