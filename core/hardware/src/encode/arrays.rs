//! Arrays as circuits, expanded or approximated.
//!
//! Both approximations give a family of arrays `k` indices, in latches that start free and never change, and keep the
//! cells at those indices. Two of the indices may be equal, and then the first of the two cells counts.
//!
//! - **Over**: any other cell is a fresh input each time it is read. For every run of the design and every choice of
//!   indices, the system has a run with the same values: the one whose fresh inputs are what the design reads.
//! - **Under**: all other cells hold one more word, the *rest*. A write of another value to one of them makes the array
//!   *lost*, and constraints rule out every run that reads, compares or stores a lost array. So the words describe the
//!   whole array exactly, and every run of the system is a run of the design.

use alloc::vec;
use alloc::vec::Vec;

use ravel_circuit::Lit;

use super::builder::{Builder, Built, Word};

/// The value of a node: one word for a bit-vector, or an array's cells and then its rest, if it has one.
#[derive(Clone, Default)]
pub struct Words {
    pub words: Vec<Word>,
    pub lost: Lit,
}

impl Words {
    pub fn bytes(&self) -> usize {
        self.words.first().map_or(0, |word| self.words.len() * (32 + size_of_val(&word[..])))
    }

    pub fn bits(&self) -> impl Iterator<Item = Lit> {
        self.words.iter().flat_map(|word| word.iter().copied())
    }
}

/// Which cells a family of arrays has words for.
#[derive(Clone)]
pub enum Cells {
    All,
    Over(Vec<Word>),
    Under(Vec<Word>),
}

/// The result of a read or a comparison. Under `Over`, it has for each tracked index whether that is the one which
/// decides the result.
pub type Observed = (Word, Vec<Lit>);

impl Builder {
    fn choose(&mut self, condition: Lit, yes: &Word, no: &Word) -> Built<Word> {
        self.spend(if condition.node() == 0 { 1 } else { yes.len() })?;
        Ok(match condition {
            Lit::TRUE => yes.clone(),
            Lit::FALSE => no.clone(),
            _ => self.select(condition, yes, no).into(),
        })
    }

    pub fn ite(&mut self, condition: Lit, yes: &Words, no: &Words) -> Built<Words> {
        let words = yes.words.iter().zip(&no.words).map(|(yes, no)| self.choose(condition, yes, no));
        Ok(Words { words: words.collect::<Built<_>>()?, lost: self.system.aig.mux(condition, yes.lost, no.lost) })
    }

    /// For each cell, whether `index` is its index.
    fn hits(&mut self, cells: &Cells, index: &[Lit]) -> Built<Vec<Lit>> {
        if let Cells::Over(tracked) | Cells::Under(tracked) = cells {
            return tracked
                .iter()
                .map(|it| self.spend(index.len()).map(|()| self.system.aig.equal(it, index)))
                .collect();
        }
        let mut hits = vec![Lit::TRUE];
        for &bit in index.iter().rev() {
            self.spend(hits.len())?;
            hits = hits.iter().flat_map(|&hit| [!bit, bit].map(|bit| self.system.aig.and(hit, bit))).collect();
        }
        Ok(hits)
    }

    pub fn write(&mut self, cells: &Cells, array: &Words, enable: Lit, index: &Word, value: &Word) -> Built<Words> {
        let (hits, mut array) = (self.hits(cells, index)?, array.clone());
        for (cell, &hit) in array.words.iter_mut().zip(&hits) {
            let is_written = self.system.aig.and(enable, hit);
            *cell = self.choose(is_written, value, cell)?;
        }
        if let Cells::Under(tracked) = cells {
            let is_rest = self.system.aig.equal(value, &array.words[tracked.len()]);
            let is_kept = self.system.aig.any(hits.into_iter().chain([!enable, is_rest]));
            array.lost = self.system.aig.or(array.lost, !is_kept);
        }
        Ok(array)
    }

    pub fn read(&mut self, cells: &Cells, array: &Words, index: &Word) -> Built<Observed> {
        self.forbid(array.lost);
        let mut word = match cells {
            Cells::Over(_) => self.fresh(array.words[0].len(), Builder::input)?,
            Cells::Under(tracked) => array.words[tracked.len()].clone(),
            Cells::All => {
                let mut words = array.words.clone();
                for &bit in index.iter() {
                    words = words.chunks(2).map(|pair| self.choose(bit, &pair[1], &pair[0])).collect::<Built<_>>()?;
                }
                return Ok((words[0].clone(), Vec::new()));
            }
        };
        let hits = self.hits(cells, index)?;
        for (&hit, cell) in hits.iter().zip(&array.words).rev() {
            word = self.choose(hit, cell, &word)?;
        }
        Ok((word, if matches!(cells, Cells::Over(_)) { hits } else { Vec::new() }))
    }

    /// Whether two arrays are equal.
    pub fn compare(&mut self, cells: &Cells, a: &Words, b: &Words) -> Built<Observed> {
        self.forbid(a.lost);
        self.forbid(b.lost);
        let same = a.words.iter().zip(&b.words).map(|(a, b)| self.spend(a.len()).map(|()| self.system.aig.equal(a, b)));
        let mut same = same.collect::<Built<Vec<Lit>>>()?;
        match cells {
            Cells::All => {}
            Cells::Over(_) => {
                let others = self.input();
                let equal = self.system.aig.all(same.iter().copied().chain([others]));
                return Ok((Word::from([equal]), same.iter().map(|&same| self.system.aig.or(equal, !same)).collect()));
            }
            Cells::Under(tracked) => {
                for (place, index) in tracked.iter().enumerate() {
                    let earlier = self.hits(&Cells::Under(tracked[..place].to_vec()), index)?;
                    same[place] = self.system.aig.any(earlier.into_iter().chain([same[place]]));
                }
            }
        }
        Ok((Word::from([self.system.aig.all(same)]), Vec::new()))
    }
}
