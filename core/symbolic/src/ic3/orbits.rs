//! Learns the images of a lemma under permutations of the latches.
//!
//! The permutations are guesses, so each image is shown by a query of its own. That is one query where generalisation
//! takes dozens, and a wrong guess costs only time.

use alloc::vec::Vec;

use hashbrown::HashSet;
use ravel_base::{Meter, Stop};
use ravel_circuit::Lit;

use super::frames::Cube;
use super::search::Search;
use crate::sat::{Outcome, Solver};

/// A lemma with more images mostly counts steps, and is of no use in the end.
const LARGEST_ORBIT: usize = 1500;

/// How many more images a permutation may have wrong than right, before it is given up.
const PATIENCE: i64 = 12;

pub struct Permutation {
    /// For each variable, that of its image. It is false for one that has none.
    images: Vec<Lit>,
    credit: i64,
}

impl Permutation {
    pub fn new(images: Vec<Lit>) -> Permutation {
        Permutation { images, credit: PATIENCE }
    }

    /// Nothing if it has been given up.
    fn image(&self, cube: &[Lit]) -> Option<Vec<Lit>> {
        let image = |lit: &Lit| Some(lit.through(&self.images)).filter(|image| image.node() != 0 && self.credit > 0);
        let mut image = cube.iter().map(image).collect::<Option<Vec<Lit>>>()?;
        image.sort_unstable();
        Some(image)
    }
}

impl<S: Solver> Search<S> {
    fn has_small_orbit(&mut self, cube: &[Lit]) -> bool {
        let (mut seen, mut waiting) = (HashSet::<Vec<Lit>>::from([cube.to_vec()]), Vec::from([cube.to_vec()]));
        while let Some(cube) = waiting.pop().filter(|_| seen.len() <= LARGEST_ORBIT) {
            self.spent += (self.permutations.len() * (2 + cube.len() / 4)) as u64;
            let images = self.permutations.iter().filter_map(|permutation| permutation.image(&cube));
            waiting.extend(images.filter(|image| seen.insert(image.clone())));
        }
        seen.len() <= LARGEST_ORBIT
    }

    /// After a lemma has been added to the frame.
    pub fn add_images(&mut self, frame: usize, cube: &[Lit], meter: &Meter) -> Result<(), Stop> {
        if self.permutations.is_empty() || !self.has_small_orbit(cube) {
            return Ok(());
        }
        let (mut seen, mut waiting) = (HashSet::<Vec<Lit>>::from([cube.to_vec()]), Vec::from([cube.to_vec()]));
        while let Some(cube) = waiting.pop().filter(|_| self.spent < self.lemma_deadline) {
            for at in 0..self.permutations.len() {
                let Some(image) = self.permutations[at].image(&cube).filter(|it| seen.insert(it.clone())) else {
                    continue;
                };
                if self.frames.last_excluding(&Cube::new(&image), frame).is_none() {
                    let holds = !self.is_reached(&image) && self.attempt(frame - 1, &image, meter)? == Outcome::Unsat;
                    self.permutations[at].credit += if holds { 1 } else { -1 };
                    if !holds {
                        continue;
                    }
                    self.frames.add(&image, frame, &self.model);
                }
                waiting.push(image);
            }
        }
        Ok(())
    }
}
