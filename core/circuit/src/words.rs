//! Binary numbers as circuits. The least significant bit comes first, and two operands have the same width.

use alloc::vec::Vec;

use crate::{Aig, Lit};

impl Aig {
    /// `xor`, written so that an adder shares a gate between its sum and its carry.
    pub fn half_sum(&mut self, a: Lit, b: Lit) -> Lit {
        let (both, neither) = (self.and(a, b), self.and(!a, !b));
        self.and(!both, !neither)
    }

    /// The sum and the carry out.
    pub fn add(&mut self, a: &[Lit], b: &[Lit], mut carry: Lit) -> (Vec<Lit>, Lit) {
        let mut sum = Vec::with_capacity(a.len());
        for (&a, &b) in a.iter().zip(b) {
            let half = self.half_sum(a, b);
            sum.push(self.half_sum(half, carry));
            let carries = [self.and(a, b), self.and(half, carry)];
            carry = self.any(carries);
        }
        (sum, carry)
    }

    pub fn equal(&mut self, a: &[Lit], b: &[Lit]) -> Lit {
        let same: Vec<Lit> = a.iter().zip(b).map(|(&a, &b)| !self.half_sum(a, b)).collect();
        self.all(same)
    }

    pub fn less(&mut self, a: &[Lit], b: &[Lit], is_signed: bool) -> Lit {
        let mut less = Lit::FALSE;
        for place in 0..a.len() {
            let (a, b) = if is_signed && place + 1 == a.len() { (b[place], a[place]) } else { (a[place], b[place]) };
            let (below, above) = (self.and(!a, b), self.and(a, !b));
            let undecided = self.and(!above, less);
            less = self.or(below, undecided);
        }
        less
    }
}
