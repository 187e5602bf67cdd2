//! The operators on bit-vectors, as circuits.

use alloc::vec;
use alloc::vec::Vec;

use num_bigint::BigInt;
use ravel_circuit::Lit;

use super::builder::{Builder, Built};
use crate::btor2::{Binary, Unary};
use crate::{EncodeError, MAX_GATES};

pub fn constant(value: &BigInt, width: usize) -> Vec<Lit> {
    let bytes = value.to_signed_bytes_le();
    let is_set = |bit: usize| bytes[bit / 8] >> (bit % 8) & 1 == 1;
    (0..width).map(|bit| Lit::FALSE.negated_if(is_set(bit.min(8 * bytes.len() - 1)))).collect()
}

fn not(word: &[Lit]) -> Vec<Lit> {
    word.iter().map(|&bit| !bit).collect()
}

fn sign(word: &[Lit]) -> Lit {
    word[word.len() - 1]
}

fn extended(word: &[Lit], width: usize, fill: Lit) -> Vec<Lit> {
    let mut word = word.to_vec();
    word.resize(width, fill);
    word
}

impl Builder {
    /// `width` is the result's.
    pub fn unary(&mut self, op: Unary, a: &[Lit], width: usize) -> Vec<Lit> {
        match op {
            Unary::Not => not(a),
            Unary::Inc => self.system.aig.add(a, &vec![Lit::FALSE; width], Lit::TRUE).0,
            Unary::Dec => self.system.aig.add(a, &vec![Lit::TRUE; width], Lit::FALSE).0,
            Unary::Neg => self.negated_if(a, Lit::TRUE),
            Unary::Redand => vec![self.system.aig.all(a.iter().copied())],
            Unary::Redor => vec![self.system.aig.any(a.iter().copied())],
            Unary::Redxor => vec![a.iter().fold(Lit::FALSE, |parity, &bit| self.system.aig.half_sum(parity, bit))],
            Unary::Uext => extended(a, width, Lit::FALSE),
            Unary::Sext => extended(a, width, sign(a)),
            Unary::Slice(lowest) => a[lowest..lowest + width].to_vec(),
        }
    }

    pub fn binary(&mut self, op: Binary, a: &[Lit], b: &[Lit]) -> Built<Vec<Lit>> {
        use Binary::*;
        let width = a.len();
        Ok(match op {
            Iff | Eq => vec![self.system.aig.equal(a, b)],
            Neq => vec![!self.system.aig.equal(a, b)],
            Implies => vec![self.system.aig.or(!a[0], b[0])],
            Ult | Slt => vec![self.system.aig.less(a, b, op == Slt)],
            Ugt | Sgt => vec![self.system.aig.less(b, a, op == Sgt)],
            Ulte | Slte => vec![!self.system.aig.less(b, a, op == Slte)],
            Ugte | Sgte => vec![!self.system.aig.less(a, b, op == Sgte)],
            And | Nand => a.iter().zip(b).map(|(&a, &b)| self.system.aig.and(a, b).negated_if(op == Nand)).collect(),
            Or | Nor => a.iter().zip(b).map(|(&a, &b)| self.system.aig.or(a, b).negated_if(op == Nor)).collect(),
            Xor | Xnor => {
                a.iter().zip(b).map(|(&a, &b)| self.system.aig.half_sum(a, b).negated_if(op == Xnor)).collect()
            }
            Srl => self.shift_right(a, b, Lit::FALSE)?,
            Sra => self.shift_right(a, b, sign(a))?,
            Ror => self.rotate_right(a, b)?,
            Sll | Rol => {
                let mirrored: Vec<Lit> = a.iter().rev().copied().collect();
                self.binary(if op == Sll { Srl } else { Ror }, &mirrored, b)?.into_iter().rev().collect()
            }
            Add => self.system.aig.add(a, b, Lit::FALSE).0,
            Sub => self.system.aig.add(a, &not(b), Lit::TRUE).0,
            Mul => self.multiply(a, b)?,
            Udiv => self.divide(a, b)?.0,
            Urem => self.divide(a, b)?.1,
            Sdiv | Srem | Smod => self.divide_signed(op, a, b)?,
            Uaddo => vec![self.system.aig.add(a, b, Lit::FALSE).1],
            Usubo => vec![self.system.aig.less(a, b, false)],
            Saddo | Ssubo => {
                let (b, carry) = if op == Saddo { (b.to_vec(), Lit::FALSE) } else { (not(b), Lit::TRUE) };
                let sum = self.system.aig.add(a, &b, carry).0;
                let changes =
                    [self.system.aig.half_sum(sign(a), sign(&sum)), self.system.aig.half_sum(sign(&b), sign(&sum))];
                vec![self.system.aig.all(changes)]
            }
            Umulo => {
                let product =
                    self.multiply(&extended(a, 2 * width, Lit::FALSE), &extended(b, 2 * width, Lit::FALSE))?;
                vec![self.system.aig.any(product[width..].iter().copied())]
            }
            Smulo => {
                let product = self.multiply(&extended(a, 2 * width, sign(a)), &extended(b, 2 * width, sign(b)))?;
                vec![!self.system.aig.equal(&product[width..], &vec![product[width - 1]; width])]
            }
            // Only the least number, divided by minus one.
            Sdivo => vec![self.system.aig.all([&not(&a[..width - 1]), &a[width - 1..], b].concat())],
            Udivo => vec![Lit::FALSE],
            Concat => [b, a].concat(),
        })
    }

    pub fn select(&mut self, condition: Lit, yes: &[Lit], no: &[Lit]) -> Vec<Lit> {
        yes.iter().zip(no).map(|(&yes, &no)| self.system.aig.mux(condition, yes, no)).collect()
    }

    fn negated_if(&mut self, a: &[Lit], condition: Lit) -> Vec<Lit> {
        let flipped: Vec<Lit> = a.iter().map(|&bit| self.system.aig.half_sum(bit, condition)).collect();
        self.system.aig.add(&flipped, &vec![Lit::FALSE; a.len()], condition).0
    }

    fn shift_right(&mut self, a: &[Lit], amount: &[Lit], fill: Lit) -> Built<Vec<Lit>> {
        let (width, mut word) = (a.len(), a.to_vec());
        let (stages, beyond) = amount.split_at(width.next_power_of_two().ilog2() as usize);
        for (stage, &bit) in stages.iter().enumerate() {
            self.spend(width)?;
            word = self.select(bit, &extended(&word[1 << stage..], width, fill), &word);
        }
        let is_beyond = self.system.aig.any(beyond.iter().copied());
        Ok(self.select(is_beyond, &vec![fill; width], &word))
    }

    /// Each bit of the amount rotates by its weight modulo the width.
    fn rotate_right(&mut self, a: &[Lit], amount: &[Lit]) -> Built<Vec<Lit>> {
        let (width, mut word) = (a.len(), a.to_vec());
        let mut weight = 1 % width;
        for &bit in amount {
            if weight != 0 && bit != Lit::FALSE {
                self.spend(width)?;
                word = self.select(bit, &[&word[weight..], &word[..weight]].concat(), &word);
            }
            weight = 2 * weight % width;
        }
        Ok(word)
    }

    fn multiply(&mut self, a: &[Lit], b: &[Lit]) -> Built<Vec<Lit>> {
        // A fixed choice between the operands also gives `a * b` and `b * a` one circuit.
        let rows = |word: &[Lit]| word.iter().filter(|&&bit| bit != Lit::FALSE).count();
        let (a, b) = if (rows(a), a) < (rows(b), b) { (b, a) } else { (a, b) };
        fits(rows(b), a.len())?;
        let mut product = vec![Lit::FALSE; a.len()];
        for (place, &bit) in b.iter().enumerate().filter(|(_, bit)| **bit != Lit::FALSE) {
            self.spend(a.len() - place)?;
            let row: Vec<Lit> = a[..a.len() - place].iter().map(|&a| self.system.aig.and(a, bit)).collect();
            let sum = self.system.aig.add(&product[place..], &row, Lit::FALSE).0;
            product[place..].copy_from_slice(&sum);
        }
        Ok(product)
    }

    /// Long division. By zero, every subtraction succeeds, which gives all ones and `a`, as SMT-LIB has it.
    fn divide(&mut self, a: &[Lit], b: &[Lit]) -> Built<(Vec<Lit>, Vec<Lit>)> {
        let width = a.len();
        fits(width, width)?;
        // For each length, whether the divisor is longer.
        let mut is_longer = vec![Lit::FALSE; width + 1];
        for length in (0..width).rev() {
            is_longer[length] = self.system.aig.or(b[length], is_longer[length + 1]);
        }
        let (mut quotient, mut remainder) = (vec![Lit::FALSE; width], Vec::new());
        for place in (0..width).rev() {
            remainder.insert(0, a[place]);
            self.spend(remainder.len())?;
            let (difference, no_borrow) = self.system.aig.add(&remainder, &not(&b[..remainder.len()]), Lit::TRUE);
            quotient[place] = self.system.aig.and(no_borrow, !is_longer[remainder.len()]);
            remainder = self.select(quotient[place], &difference, &remainder);
        }
        Ok((quotient, remainder))
    }

    fn divide_signed(&mut self, op: Binary, a: &[Lit], b: &[Lit]) -> Built<Vec<Lit>> {
        fits(a.len(), a.len())?;
        let magnitudes = (self.negated_if(a, sign(a)), self.negated_if(b, sign(b)));
        let (quotient, remainder) = self.divide(&magnitudes.0, &magnitudes.1)?;
        let signs_differ = self.system.aig.half_sum(sign(a), sign(b));
        if op == Binary::Sdiv {
            return Ok(self.negated_if(&quotient, signs_differ));
        }
        let signed = self.negated_if(&remainder, sign(a));
        if op == Binary::Srem {
            return Ok(signed);
        }
        let is_inexact = self.system.aig.any(remainder);
        let (moves, moved) =
            (self.system.aig.and(is_inexact, signs_differ), self.system.aig.add(&signed, b, Lit::FALSE).0);
        Ok(self.select(moves, &moved, &signed))
    }
}

/// Refuses at once a triangle of adders, at about eight gates a bit, that would only run into the limit.
fn fits(rows: usize, width: usize) -> Built<()> {
    if rows.saturating_mul(width) > MAX_GATES / 4 { Err(EncodeError::TooLarge) } else { Ok(()) }
}
