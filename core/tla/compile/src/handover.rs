//! Hands the explored states to whoever keeps them, in the reference evaluator's form.

use alloc::vec::Vec;

use hashbrown::HashMap;
use ravel_base::Stop;
use ravel_explicit::Model as _;
use ravel_tla_reference::Value as Plain;

use crate::runtime::{Machine, Trouble};
use crate::system::System;
use crate::value::Value;

/// The most values whose numbers are remembered.
const REMEMBERED: usize = 1 << 19;

pub trait Keeper {
    /// A number for the value, which is the same whenever the value is.
    fn number(&mut self, value: &Plain) -> Result<u32, Stop>;

    /// Takes a state, as the number of each variable's value.
    fn keep(&mut self, state: &[u32]) -> Result<(), Stop>;
}

/// The keeper's numbers, by hash. Most states share most values, so few have to be exported.
#[derive(Default)]
pub(crate) struct Handover(HashMap<(u64, u64), u32>);

impl Handover {
    pub fn give(
        &mut self,
        system: &System,
        m: &mut Machine,
        states: &[Value],
        keeper: &mut dyn Keeper,
    ) -> Result<(), Stop> {
        if self.0.len() > REMEMBERED {
            self.0.clear();
        }
        let mut numbers = Vec::new();
        for state in states.chunks_exact(system.width()) {
            numbers.clear();
            for &value in &state[..system.program.variables] {
                let hash = value.hash();
                numbers.push(match self.0.get(&(hash.0, hash.1)) {
                    Some(&number) => number,
                    None => {
                        // A state holds nothing symbolic, so only a limit of the run can be the trouble.
                        let plain = m.export(value).map_err(|_| match m.trouble {
                            Trouble::Stopped(stop) => stop,
                            _ => Stop::Memory,
                        })?;
                        let number = keeper.number(&plain)?;
                        self.0.insert((hash.0, hash.1), number);
                        number
                    }
                });
            }
            keeper.keep(&numbers)?;
        }
        Ok(())
    }
}
