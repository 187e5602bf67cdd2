//! AIGER 1.9 (Biere, Heljanko and Wieringa, "AIGER 1.9 and Beyond"), with the reset functions of later competitions.

mod circuit;
mod read;
mod renumber;
mod simulate;
mod witness;

use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::vec::Vec;

use ravel_circuit::{Latch, Lit};

pub use self::circuit::witness_circuit;
pub use self::read::read;
pub use self::simulate::replay;
pub use self::witness::{read_witness, write_witness};
use crate::design::Named;

/// Numbered as in a binary file: false, the inputs, the latches, then each gate after its operands.
#[derive(Debug, Default)]
pub struct Aiger {
    pub inputs: usize,
    pub input_names: BTreeMap<usize, String>,
    pub latches: Vec<Named<Latch>>,
    pub gates: Vec<[Lit; 2]>,
    pub outputs: Vec<Named<Lit>>,
    /// The outputs, in a file that has no other properties.
    pub bad: Vec<Named<Lit>>,
    pub constraints: Vec<Lit>,
    pub justice: Vec<Named<Vec<Lit>>>,
    pub fairness: Vec<Lit>,
}

impl Aiger {
    fn first_gate(&self) -> usize {
        1 + self.inputs + self.latches.len()
    }
}
