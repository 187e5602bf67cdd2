//! The link of each state, by rank, in memory. Neighbours have parents that lie close together, and choices are small,
//! so a link usually fits in three bytes.

use alloc::sync::Arc;
use alloc::vec::Vec;

use ravel_base::{Meter, Stop};

use crate::blocks::Block;
use crate::path::Link;

/// How many links are packed together.
const RUN: usize = 1 << 12;

/// Links of `width` bytes each: the parent less `base`, and below it the choice.
struct Run {
    base: u32,
    choice_bits: u32,
    width: usize,
    bytes: Block<u8>,
}

fn bits(number: u32) -> u32 {
    u32::BITS - number.leading_zeros()
}

impl Run {
    fn pack(links: &[Link], meter: &Arc<Meter>) -> Result<Run, Stop> {
        let (base, last, choices) = links.iter().fold((u32::MAX, 0, 0), |(base, last, choices), link| {
            (base.min(link.parent), last.max(link.parent), choices | link.choice)
        });
        let choice_bits = bits(choices);
        let width = (bits(last - base) + choice_bits).div_ceil(8).max(1) as usize;
        // With room at the end, each link is written as a whole word.
        let size = links.len() * width + 8;
        let mut bytes = Block::new(meter, size)?;
        bytes.items.resize(size, 0);
        for (at, link) in links.iter().enumerate() {
            let word = u64::from(link.parent - base) << choice_bits | u64::from(link.choice);
            bytes.items[at * width..][..8].copy_from_slice(&word.to_le_bytes());
        }
        Ok(Run { base, choice_bits, width, bytes })
    }

    fn get(&self, at: usize) -> Link {
        let mut word = [0; 8];
        word[..self.width].copy_from_slice(&self.bytes.items[at * self.width..][..self.width]);
        let word = u64::from_le_bytes(word);
        let offset = word >> self.choice_bits;
        Link { parent: self.base + offset as u32, choice: (word - (offset << self.choice_bits)) as u32 }
    }
}

pub(crate) struct Lineage {
    runs: Vec<Run>,
    /// The latest links, until they make a run.
    open: Block<Link>,
    meter: Arc<Meter>,
}

impl Lineage {
    pub fn new(meter: &Arc<Meter>) -> Result<Self, Stop> {
        Ok(Self { runs: Vec::new(), open: Block::new(meter, RUN)?, meter: meter.clone() })
    }

    #[inline]
    pub fn push(&mut self, link: Link) -> Result<(), Stop> {
        if self.open.items.len() == RUN {
            self.runs.push(Run::pack(&self.open.items, &self.meter)?);
            self.open.items.clear();
        }
        self.open.items.push(link);
        Ok(())
    }

    pub fn get(&self, rank: usize) -> Link {
        match self.runs.get(rank / RUN) {
            Some(run) => run.get(rank % RUN),
            None => self.open.items[rank - self.runs.len() * RUN],
        }
    }

    #[cfg(feature = "disk")]
    pub fn len(&self) -> usize {
        self.runs.len() * RUN + self.open.items.len()
    }

    /// Removes all the links, and gives them in lists that are not empty.
    #[cfg(feature = "disk")]
    pub fn drain(&mut self) -> impl Iterator<Item = Vec<Link>> {
        let open: Vec<_> = self.open.items.drain(..).collect();
        let runs = self.runs.drain(..).map(|run| (0..RUN).map(|at| run.get(at)).collect());
        runs.chain((!open.is_empty()).then_some(open))
    }
}

#[cfg(test)]
mod tests {
    use ravel_base::MemoryHost;

    use super::*;
    use crate::path::NO_PARENT;

    fn filled(links: &[Link]) -> (Lineage, usize) {
        let meter = Meter::new(Arc::new(MemoryHost::default()), None, None);
        let mut lineage = Lineage::new(&meter).unwrap();
        links.iter().for_each(|&link| lineage.push(link).unwrap());
        (lineage, meter.bytes_used())
    }

    #[test]
    fn links_of_every_size_are_read_back() {
        let (mut random, mut links) = (fastrand::Rng::with_seed(1), Vec::new());
        let sizes = [0, 1, 7, 8, 9, 16, 24, 31, 32].map(|bits| ((1u64 << bits) - 1) as u32);
        for (span, choices) in sizes.into_iter().flat_map(|span| sizes.map(|choices| (span, choices))) {
            let base = random.u32(..=u32::MAX - span);
            links.extend((0..RUN).map(|_| Link { parent: base + random.u32(..=span), choice: random.u32(..=choices) }));
        }
        // A run of initial states, one where their successors start, and some links that make no run.
        links.extend((0..6000).map(|choice| Link { parent: NO_PARENT, choice }));
        links.extend((0..3000).map(|parent| Link { parent, choice: 1 }));
        let lineage = filled(&links).0;
        assert!((0..links.len()).all(|rank| lineage.get(rank) == links[rank]));
        #[cfg(feature = "disk")]
        {
            let mut lineage = lineage;
            assert_eq!(lineage.len(), links.len());
            assert!(lineage.drain().flatten().eq(links));
            assert_eq!((lineage.len(), lineage.drain().count()), (0, 0));
        }
    }

    #[test]
    fn a_usual_link_takes_three_bytes() {
        let links: Vec<_> = (0..1_000_000).map(|rank| Link { parent: rank / 2, choice: rank % 50 }).collect();
        assert_eq!(filled(&links).1 / links.len(), 3);
    }
}
