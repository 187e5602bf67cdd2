//! Lowers a design to a bit-level system.
//!
//! Certificates name the literals of an encoding, so a change to the order in which inputs, latches or gates are made
//! invalidates the certificates that exist.

mod aiger;
mod arrays;
mod btor2;
mod builder;
mod plan;
mod words;

use alloc::vec::Vec;

use num_bigint::BigUint;
use ravel_circuit::{Property, System, Witness};

pub(crate) use self::aiger::aiger;
pub(crate) use self::btor2::btor2;
use crate::btor2::{Assignment, Frame};
use crate::design::Choices;
use crate::trace::Memory;
use crate::{Run, Sort};

/// What becomes of arrays. With `k` cells, an array of at most `2 * k` cells is still expanded, so doubling `k` ends
/// at the exact encoding. A `k` of 0 counts as 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Precision {
    /// Each cell of each array is a row of latches.
    Exact,
    /// Tracks `k` cells of an array, and lets the others hold anything. A property that holds here holds in the design.
    Over(usize),
    /// Lets at most `k` cells of an array differ from the others. A run here is a run of the design.
    Under(usize),
}

pub struct Encoding {
    pub system: System,
    /// One for each property of the design, in order. Justice includes the design's fairness conditions.
    pub properties: Vec<Property>,
    /// The precision that was asked for, or `Exact` if that left no array that matters to approximate.
    pub precision: Precision,
    /// Absent for AIGER, whose inputs and latches are those of the system.
    choices: Option<Vec<Choice>>,
    _memory: Memory,
}

/// Where a witness has the value of an input, or of a state in the steps in which it is free.
struct Choice {
    is_input: bool,
    position: usize,
    sort: Sort,
    source: Source,
    /// For an array that is not expanded, the first latch of the index of each tracked cell.
    tracked: Option<Vec<usize>>,
    /// Whether one more word follows the cells, with the value of all others.
    has_rest: bool,
}

/// The position of a value's first bit. The others follow it.
#[derive(Clone, Copy)]
enum Source {
    /// Among the latches, in the first step only.
    Initial(usize),
    /// Among the inputs of each step.
    Input(usize),
    /// Among the inputs of the step before.
    EarlierInput(usize),
}

impl Encoding {
    /// A run of the system in the design's own terms. It may be no run of the design unless it has been replayed.
    pub fn run(&self, witness: &Witness) -> Run {
        let Some(choices) = &self.choices else {
            return Run(Choices::Aiger(Witness { loop_start: None, ..witness.clone() }));
        };
        let frame = |step: usize| {
            let mut frame = Frame::default();
            for choice in choices {
                let (bits, start) = match choice.source {
                    Source::Initial(start) if step == 0 => (&witness.initial, start),
                    Source::Input(start) => (&witness.inputs[step], start),
                    Source::EarlierInput(start) if step > 0 => (&witness.inputs[step - 1], start),
                    _ => continue,
                };
                let list = if choice.is_input { &mut frame.inputs } else { &mut frame.states };
                choice.assign(bits.get(start..).unwrap_or_default(), &witness.initial, list);
            }
            frame
        };
        Run(Choices::Btor2((0..witness.inputs.len()).map(frame).collect()))
    }
}

impl Choice {
    fn assign(&self, bits: &[bool], initial: &[bool], list: &mut Vec<Assignment>) {
        let (position, sort) = (self.position, self.sort);
        let word = |place: usize| number(bits, place * sort.width, sort.width);
        let mut assign = |index, value| list.push(Assignment { position, sort, index, value });
        let Some(index_width) = sort.index else { return assign(None, word(0)) };
        let indices: Vec<BigUint> = match &self.tracked {
            Some(starts) => starts.iter().map(|&start| number(initial, start, index_width)).collect(),
            None => (0..1usize << index_width).map(BigUint::from).collect(),
        };
        let rest = if self.has_rest { word(indices.len()) } else { BigUint::ZERO };
        if rest != BigUint::ZERO {
            assign(None, rest.clone());
        }
        for (place, index) in indices.iter().enumerate() {
            let is_shadowed = self.tracked.is_some() && indices[..place].contains(index);
            if !is_shadowed && word(place) != rest {
                assign(Some(index.clone()), word(place));
            }
        }
    }
}

fn number(bits: &[bool], start: usize, width: usize) -> BigUint {
    let mut number = BigUint::ZERO;
    for place in (0..width).rev().filter(|place| bits.get(start + place) == Some(&true)) {
        number.set_bit(place as u64, true);
    }
    number
}
