//! The values of signals.

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::String;

use num_bigint::BigUint;

/// A bit-vector, or an array of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sort {
    /// The width of the bit-vector, or of each cell.
    pub width: usize,
    /// The width of an array's index.
    pub index: Option<usize>,
}

impl Sort {
    pub(crate) const BIT: Sort = Sort::bits(1);

    pub(crate) const fn bits(width: usize) -> Sort {
        Sort { width, index: None }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Value {
    Bits(BigUint),
    Array(Array),
}

/// An array whose cells all hold `rest`, except those that are listed.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Array {
    pub rest: BigUint,
    pub cells: BTreeMap<BigUint, BigUint>,
}

impl Array {
    pub fn get(&self, index: &BigUint) -> &BigUint {
        self.cells.get(index).unwrap_or(&self.rest)
    }
}

impl Value {
    /// About how much memory it takes.
    pub(crate) fn bytes(&self) -> usize {
        let bytes = |bits: &BigUint| 48 + (bits.bits() / 8) as usize;
        match self {
            Value::Bits(bits) => bytes(bits),
            Value::Array(array) => {
                bytes(&array.rest) + array.cells.iter().map(|(index, cell)| bytes(index) + bytes(cell)).sum::<usize>()
            }
        }
    }
}

/// The binary digits of a number that fits in `width`, most significant first. `format!` cannot pad this far.
pub(crate) fn digits(bits: &BigUint, width: usize) -> String {
    let digits = format!("{bits:b}");
    "0".repeat(width.saturating_sub(digits.len())) + &digits
}
