//! Integers with too many values to list, as binary numbers.

use alloc::vec;
use alloc::vec::Vec;

use ravel_circuit::Lit;

use crate::builder::{Builder, Encoded, constant};

/// The integer that is `low` plus the bits. Wherever it means anything, it is at most `high`.
#[derive(Clone, Debug)]
pub struct Word {
    pub low: i64,
    pub high: i64,
    /// Least significant first.
    pub bits: Vec<Lit>,
}

/// The bits for the numbers from 0 to `span`.
fn width(span: u128) -> usize {
    (u128::BITS - span.leading_zeros()) as usize
}

/// Modulo two to the width.
fn digits(number: i128, width: usize) -> Vec<Lit> {
    (0..width).map(|bit| constant(number >> bit.min(127) & 1 == 1)).collect()
}

impl Word {
    pub fn width(low: i64, high: i64) -> usize {
        width(high.abs_diff(low).into())
    }

    pub fn constant(number: i64) -> Word {
        Word { low: number, high: number, bits: Vec::new() }
    }

    pub fn count(&self) -> u64 {
        self.high.abs_diff(self.low).saturating_add(1)
    }

    pub fn known(&self) -> Option<i64> {
        self.bits.iter().all(|bit| bit.node() == 0).then(|| self.value(&[false]))?
    }

    pub fn value(&self, values: &[bool]) -> Option<i64> {
        let offset = self.bits.iter().rev().fold(0u64, |number, bit| number << 1 | u64::from(bit.value(values)));
        self.low.checked_add_unsigned(offset)
    }
}

impl Builder {
    /// The word minus `base`, modulo two to the width.
    pub fn bits_from(&mut self, word: &Word, base: i128, width: usize) -> Vec<Lit> {
        let mut bits = word.bits.clone();
        bits.resize(width, Lit::FALSE);
        self.aig.add(&bits, &digits(i128::from(word.low) - base, width), Lit::FALSE).0
    }

    fn aligned(&mut self, a: &Word, b: &Word) -> [Vec<Lit>; 2] {
        let (low, high) = (a.low.min(b.low), a.high.max(b.high));
        [a, b].map(|word| self.bits_from(word, low.into(), Word::width(low, high)))
    }

    pub fn word_is(&mut self, word: &Word, number: i64) -> Lit {
        if !(word.low..=word.high).contains(&number) {
            return Lit::FALSE;
        }
        self.aig.equal(&word.bits, &digits(number.abs_diff(word.low).into(), word.bits.len()))
    }

    pub fn words_equal(&mut self, a: &Word, b: &Word) -> Lit {
        match (a.known(), b.known()) {
            (Some(number), _) => self.word_is(b, number),
            (_, Some(number)) => self.word_is(a, number),
            _ => {
                let [a, b] = self.aligned(a, b);
                self.aig.equal(&a, &b)
            }
        }
    }

    pub fn word_less(&mut self, a: &Word, b: &Word) -> Lit {
        if a.high < b.low || a.low >= b.high {
            return constant(a.high < b.low);
        }
        let [a, b] = self.aligned(a, b);
        self.aig.less(&a, &b, false)
    }

    pub fn word_within(&mut self, word: &Word, low: i64, high: i64) -> Lit {
        let (below, above) = (self.word_less(word, &Word::constant(low)), self.word_less(&Word::constant(high), word));
        self.aig.and(!below, !above)
    }

    /// A word of these leaves, and whether it is at most `high`.
    pub fn free_word(&mut self, low: i64, high: i64, bits: Vec<Lit>) -> (Word, Lit) {
        let is_within = !self.aig.less(&digits(high.abs_diff(low).into(), bits.len()), &bits, false);
        (Word { low, high, bits }, is_within)
    }

    /// The word whose guard is true.
    pub fn select_word(&mut self, words: &[(Lit, Word)]) -> Encoded<Word> {
        let low = words.iter().map(|word| word.1.low).min().unwrap_or(0);
        let high = words.iter().map(|word| word.1.high).max().unwrap_or(0);
        let width = Word::width(low, high);
        self.spend(words.len() * width)?;
        let rows: Vec<_> =
            words.iter().map(|(guard, word)| (*guard, self.bits_from(word, low.into(), width))).collect();
        let bit = |at: usize| self.one_of(&mut rows.iter().map(|(guard, bits)| (*guard, bits[at])).collect::<Vec<_>>());
        Ok(Word { low, high, bits: (0..width).map(bit).collect() })
    }

    /// The result of an operation, given as its distance from `low`. Beyond 64 bits it is an error.
    fn result(&mut self, low: i128, high: i128, bits: Vec<Lit>) -> Word {
        let clamp = |number: i128| number.clamp(i64::MIN.into(), i64::MAX.into());
        let (least, most) = (clamp(low), clamp(high));
        if least > high || most < low {
            self.fail_if(Lit::TRUE);
            return Word::constant(0);
        }
        let (floor, ceiling) = (digits(least - low, bits.len()), digits(most.wrapping_sub(low), bits.len()));
        for (is_possible, lower, upper) in [(least > low, &bits, &floor), (most < high, &ceiling, &bits)] {
            let overflows = if is_possible { self.aig.less(lower, upper, false) } else { Lit::FALSE };
            self.fail_if(overflows);
        }
        let mut bits = self.aig.add(&bits, &digits(low - least, bits.len()), Lit::FALSE).0;
        bits.truncate(Word::width(least as i64, most as i64));
        Word { low: least as i64, high: most as i64, bits }
    }

    pub fn word_sum(&mut self, a: &Word, b: &Word) -> Word {
        let (low, high) = (i128::from(a.low) + i128::from(b.low), i128::from(a.high) + i128::from(b.high));
        let [a, b] = [a, b].map(|word| self.bits_from(word, word.low.into(), width(high.abs_diff(low))));
        let sum = self.aig.add(&a, &b, Lit::FALSE).0;
        self.result(low, high, sum)
    }

    pub fn word_difference(&mut self, a: &Word, b: &Word) -> Word {
        let (low, high) = (i128::from(a.low) - i128::from(b.high), i128::from(a.high) - i128::from(b.low));
        let width = width(high.abs_diff(low));
        let (a, b) = (self.bits_from(a, low + i128::from(b.low), width), self.bits_from(b, b.low.into(), width));
        let difference = self.aig.add(&a, &b.iter().map(|&bit| !bit).collect::<Vec<_>>(), Lit::TRUE).0;
        self.result(low, high, difference)
    }

    pub fn word_product(&mut self, a: &Word, b: &Word) -> Encoded<Word> {
        let corners = [(a.low, b.low), (a.low, b.high), (a.high, b.low), (a.high, b.high)];
        let corners = corners.map(|(a, b)| i128::from(a) * i128::from(b));
        let (low, high) = corners.iter().fold((i128::MAX, i128::MIN), |(low, high), &it| (low.min(it), high.max(it)));
        let width = width(high.abs_diff(low));
        self.spend(width * width)?;
        let ([a, b], mut product) = ([a, b].map(|word| self.bits_from(word, 0, width)), digits(-low, width));
        for (place, &bit) in b.iter().enumerate() {
            let row: Vec<_> = a[..width - place].iter().map(|&a| self.aig.and(a, bit)).collect();
            let sum = self.aig.add(&product[place..], &row, Lit::FALSE).0;
            product[place..].copy_from_slice(&sum);
        }
        Ok(self.result(low, high, product))
    }

    /// The quotient, rounded down, and the remainder. They mean nothing unless the divisor is positive.
    pub fn word_division(&mut self, a: &Word, divisor: &Word) -> Encoded<(Word, Word)> {
        // For a negative `a`, these are the complements of what its complement, `-1 - a`, gives.
        let is_negative = self.word_less(a, &Word::constant(0));
        let (most, largest) = (a.high.max(-1 - a.low.min(0)), divisor.high.max(1));
        let (length, size) = (Word::width(0, most), Word::width(0, largest));
        self.spend(length * size)?;
        let dividend: Vec<_> = self.bits_from(a, 0, length).iter().map(|&bit| self.aig.xor(bit, is_negative)).collect();
        let divisor = self.bits_from(divisor, 0, size + 1);
        let negated: Vec<_> = divisor.iter().map(|&bit| !bit).collect();
        let (mut quotient, mut rest) = (vec![Lit::FALSE; length], vec![Lit::FALSE; size + 1]);
        for place in (0..length).rev() {
            rest = [&[dividend[place]], &rest[..size]].concat();
            let (less, fits) = self.aig.add(&rest, &negated, Lit::TRUE);
            rest = less.iter().zip(&rest).map(|(&less, &rest)| self.aig.mux(fits, less, rest)).collect();
            quotient[place] = fits;
        }
        let (low, high) = (a.low.min(0), a.high.max(0));
        quotient.resize(Word::width(low, high), Lit::FALSE);
        let signed: Vec<_> = quotient.iter().map(|&bit| self.aig.xor(bit, is_negative)).collect();
        let quotient = self.aig.add(&signed, &digits(-i128::from(low), signed.len()), Lit::FALSE).0;
        let rest: Vec<_> = rest.iter().map(|&bit| self.aig.xor(bit, is_negative)).collect();
        let added: Vec<_> = divisor.iter().map(|&bit| self.aig.and(bit, is_negative)).collect();
        let mut rest = self.aig.add(&rest, &added, Lit::FALSE).0;
        rest.truncate(Word::width(0, largest - 1));
        Ok((Word { low, high, bits: quotient }, Word { low: 0, high: largest - 1, bits: rest }))
    }
}
