//! Markings as words, with a few bits for each place.

use alloc::vec;
use alloc::vec::Vec;

use crate::game::{Lists, Rules};

#[derive(Clone, Copy)]
struct Field {
    word: u32,
    shift: u32,
    most: i64,
}

pub struct Packing {
    fields: Vec<Field>,
    pub width: usize,
    /// For each transition, what it adds to words. No field overflows, so nothing is carried from one to the next.
    effects: Lists<(u32, u64)>,
}

pub fn bits_for(tokens: i64) -> u32 {
    tokens.max(1).ilog2() + 1
}

impl Packing {
    pub fn new(rules: &Rules, bits: &[u32]) -> Packing {
        let (mut word, mut used) = (0, 0);
        let field = |&bits: &u32| {
            if used + bits > 64 {
                (word, used) = (word + 1, 0);
            }
            used += bits;
            Field { word, shift: used - bits, most: (1 << bits) - 1 }
        };
        let fields: Vec<_> = bits.iter().map(field).collect();
        let effect = |transition| {
            let by_word = |a: &(u32, i64), b: &(u32, i64)| fields[a.0 as usize].word == fields[b.0 as usize].word;
            let add = |sum: u64, it: &(u32, i64)| sum.wrapping_add((it.1 as u64) << fields[it.0 as usize].shift);
            let words = rules.effects[transition].chunk_by(by_word);
            words.map(|arcs| (fields[arcs[0].0 as usize].word, arcs.iter().fold(0, add))).collect::<Vec<_>>()
        };
        Packing { effects: (0..rules.transitions).map(effect).collect(), width: word as usize + 1, fields }
    }

    pub fn pack(&self, marking: &[i64]) -> Vec<u64> {
        let mut words = vec![0; self.width];
        self.fields
            .iter()
            .zip(marking)
            .for_each(|(it, &tokens)| words[it.word as usize] |= (tokens as u64) << it.shift);
        words
    }

    #[inline]
    pub fn unpack(&self, words: &[u64], marking: &mut [i64]) {
        for (field, tokens) in self.fields.iter().zip(marking) {
            *tokens = (words[field.word as usize] >> field.shift) as i64 & field.most;
        }
    }

    #[inline]
    pub fn fits(&self, place: u32, tokens: i64) -> bool {
        tokens <= self.fields[place as usize].most
    }

    #[inline]
    pub fn fire(&self, transition: u32, words: &mut [u64]) {
        self.effects[transition].iter().for_each(|&(at, by)| words[at as usize] = words[at as usize].wrapping_add(by));
    }
}
