//! All clauses in one array, each as a header and its literals. The first two literals are the watched ones.

use alloc::vec::Vec;

use ravel_circuit::Lit;

/// Where a clause starts. The top bit is left for the watches.
pub type Place = u32;

/// The length, the flags with the glue, and where the last search for a watch ended.
const HEADER: usize = 3;
const DELETED: u32 = 1;
const USED: u32 = 2;
const GLUE_SHIFT: u32 = 2;

#[derive(Default)]
pub struct Arena {
    words: Vec<Lit>,
    /// How many words belong to deleted clauses.
    wasted: usize,
}

impl Arena {
    /// `glue` is the number of decision levels in a learnt clause, and 0 for a given one.
    pub fn add(&mut self, lits: &[Lit], glue: u32) -> Place {
        let place = self.words.len() as Place;
        self.words.extend([Lit(lits.len() as u32), Lit(glue << GLUE_SHIFT), Lit(2)]);
        self.words.extend_from_slice(lits);
        place
    }

    #[inline]
    pub fn lits(&self, place: Place) -> &[Lit] {
        let start = place as usize + HEADER;
        &self.words[start..start + self.words[place as usize].0 as usize]
    }

    /// The literals, and where the last search for a watch among them ended.
    #[inline]
    pub fn open(&mut self, place: Place) -> (&mut [Lit], &mut u32) {
        let (header, rest) = self.words[place as usize..].split_at_mut(HEADER);
        (&mut rest[..header[0].0 as usize], &mut header[2].0)
    }

    pub fn glue(&self, place: Place) -> u32 {
        self.words[place as usize + 1].0 >> GLUE_SHIFT
    }

    /// Notes that a learnt clause took part in a conflict, where it had this glue.
    pub fn mark_used(&mut self, place: Place, glue: u32) {
        self.words[place as usize + 1].0 = glue << GLUE_SHIFT | USED;
    }

    /// Whether it was used since this was last asked.
    pub fn take_used(&mut self, place: Place) -> bool {
        let flags = &mut self.words[place as usize + 1].0;
        let used = *flags & USED != 0;
        *flags &= !USED;
        used
    }

    pub fn delete(&mut self, place: Place) {
        let size = HEADER + self.lits(place).len();
        if place as usize + size == self.words.len() {
            self.words.truncate(place as usize);
        } else {
            self.words[place as usize + 1].0 |= DELETED;
            self.wasted += size;
        }
    }

    /// The clauses that are not deleted.
    pub fn places(&self) -> impl Iterator<Item = Place> {
        let inside = |place: usize| (place < self.words.len()).then_some(place as Place);
        core::iter::successors(inside(0), move |&place| inside(place as usize + HEADER + self.lits(place).len()))
            .filter(|&place| self.words[place as usize + 1].0 & DELETED == 0)
    }

    /// Closes the gaps, keeping the clauses and the literals that pass. It moves every clause.
    pub fn compact(&mut self, keep_clause: impl Fn(&[Lit]) -> bool, keep_lit: impl Fn(Lit) -> bool) {
        let (mut from, mut to) = (0, 0);
        while from < self.words.len() {
            let (flags, end) = (self.words[from + 1], from + HEADER + self.words[from].0 as usize);
            if flags.0 & DELETED == 0 && keep_clause(&self.words[from + HEADER..end]) {
                let start = to;
                to += HEADER;
                for at in from + HEADER..end {
                    let lit = self.words[at];
                    self.words[to] = lit;
                    to += usize::from(keep_lit(lit));
                }
                self.words[start..start + HEADER].copy_from_slice(&[Lit((to - start - HEADER) as u32), flags, Lit(2)]);
            }
            from = end;
        }
        self.words.truncate(to);
        self.wasted = 0;
    }

    pub fn words(&self) -> usize {
        self.words.len()
    }

    pub fn is_wasteful(&self) -> bool {
        self.wasted > self.words.len() / 2 + 1000
    }

    /// Whether places are about to run out.
    pub fn is_full(&self) -> bool {
        self.words.len() >= 1 << 30
    }
}
