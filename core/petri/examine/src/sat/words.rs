//! Counts of tokens as circuits. A word is unsigned, with its least significant bit first.

use alloc::collections::VecDeque;
use alloc::vec;
use alloc::vec::Vec;

use ravel_circuit::{Aig, Lit};

/// Up to this limit a sum is counted in unary, which a solver propagates far better than adders.
const UNARY: i128 = 8;

/// The bits that a count needs.
pub fn width(count: i64) -> usize {
    (i64::BITS - count.leading_zeros()) as usize
}

/// The sum bit and the carry.
fn full_adder(aig: &mut Aig, a: Lit, b: Lit, c: Lit) -> (Lit, Lit) {
    let odd = aig.xor(a, b);
    let (both, passed) = (aig.and(a, b), aig.and(odd, c));
    (aig.xor(odd, c), aig.or(both, passed))
}

/// Adds `by` if `condition`. The sum must not be negative. Returns whether it overflows, given that `by` fits the word.
pub fn add_if(aig: &mut Aig, word: &mut [Lit], condition: Lit, by: i64) -> Lit {
    if let [marked] = word {
        let overflows = aig.and(*marked, condition);
        *marked = if by > 0 { aig.or(*marked, condition) } else { aig.and(*marked, !condition) };
        return overflows;
    }
    // A borrow is a carry among the complements.
    let mut carry = Lit::FALSE;
    for (at, bit) in word.iter_mut().enumerate() {
        let digit = if by.abs() >> at & 1 == 1 { condition } else { Lit::FALSE };
        let sum;
        (sum, carry) = full_adder(aig, bit.negated_if(by < 0), digit, carry);
        *bit = sum.negated_if(by < 0);
    }
    carry
}

pub fn at_most(aig: &mut Aig, word: &[Lit], most: i128) -> Lit {
    if most < 0 || most.checked_shr(word.len() as u32).unwrap_or(0) > 0 {
        return Lit::FALSE.negated_if(most >= 0);
    }
    word.iter().enumerate().fold(Lit::TRUE, |lower, (at, &bit)| {
        if most >> at.min(127) & 1 == 1 { aig.or(!bit, lower) } else { aig.and(!bit, lower) }
    })
}

/// Whether the weights of the true literals add up to at most `most`. A weight may be negative.
pub fn weights_at_most(aig: &mut Aig, mut terms: Vec<(Lit, i128)>, mut most: i128) -> Lit {
    for (lit, weight) in terms.iter_mut().filter(|term| term.1 < 0) {
        (*lit, *weight, most) = (!*lit, -*weight, most - *weight);
    }
    let total: i128 = terms.iter().map(|term| term.1).sum();
    if most < 0 || most >= total {
        return Lit::FALSE.negated_if(most >= 0);
    }
    if most > total - most - 1 {
        let complement = terms.into_iter().map(|(lit, weight)| (!lit, weight)).collect();
        return !weights_at_most(aig, complement, total - most - 1);
    }
    if most > UNARY {
        let sum = binary_sum(aig, &terms);
        return at_most(aig, &sum, most);
    }
    // `above[count]` says that the terms so far add up to more than `count`.
    let mut above = vec![Lit::FALSE; most as usize + 1];
    for (lit, weight) in terms {
        for count in (0..above.len()).rev() {
            let without = usize::try_from(count as i128 - weight).map_or(Lit::TRUE, |lower| above[lower]);
            let with = aig.and(lit, without);
            above[count] = aig.or(above[count], with);
        }
    }
    !above[most as usize]
}

/// Adds three bits of one column at a time, until each column has one.
fn binary_sum(aig: &mut Aig, terms: &[(Lit, i128)]) -> Vec<Lit> {
    let heaviest = terms.iter().map(|term| term.1).max().unwrap_or(0);
    let (mut sum, mut carries) = (Vec::new(), VecDeque::new());
    while heaviest >> sum.len() > 0 || !carries.is_empty() {
        let mut column = core::mem::take(&mut carries);
        column.extend(terms.iter().filter(|term| term.1 >> sum.len() & 1 == 1).map(|term| term.0));
        while column.len() > 1 {
            let [a, b, c] = [(); 3].map(|()| column.pop_front().unwrap_or(Lit::FALSE));
            let (bit, carry) = full_adder(aig, a, b, c);
            column.push_back(bit);
            carries.push_back(carry);
        }
        sum.push(column.pop_front().unwrap_or(Lit::FALSE));
    }
    sum
}
