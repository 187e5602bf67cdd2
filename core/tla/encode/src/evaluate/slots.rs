//! What each variable has in one state. An action assigns them one by one, and each assignment makes a new state, so
//! states share all but the chunk that changed.

use alloc::sync::Arc;
use alloc::vec::Vec;

use super::Slot;

const CHUNK: usize = 64;

#[derive(Clone, Debug, Default)]
pub(crate) struct Slots {
    chunks: Arc<[Arc<[Slot]>]>,
    /// How many are [`Slot::Open`].
    open: usize,
}

fn is_open(slot: &Slot) -> bool {
    matches!(slot, Slot::Open)
}

impl Slots {
    pub fn get(&self, at: usize) -> Option<&Slot> {
        self.chunks.get(at / CHUNK)?.get(at % CHUNK)
    }

    pub fn iter(&self) -> impl Iterator<Item = &Slot> {
        self.chunks.iter().flat_map(|chunk| chunk.iter())
    }

    pub fn has_open(&self) -> bool {
        self.open > 0
    }

    pub fn with(&self, at: usize, slot: Slot) -> Slots {
        let (mut chunks, mut chunk) = (self.chunks.to_vec(), self.chunks[at / CHUNK].to_vec());
        let open = self.open + usize::from(is_open(&slot)) - usize::from(is_open(&chunk[at % CHUNK]));
        chunk[at % CHUNK] = slot;
        chunks[at / CHUNK] = chunk.into();
        Slots { chunks: chunks.into(), open }
    }
}

impl FromIterator<Slot> for Slots {
    fn from_iter<I: IntoIterator<Item = Slot>>(slots: I) -> Self {
        let slots = Vec::from_iter(slots);
        Slots {
            chunks: slots.chunks(CHUNK).map(Arc::from).collect(),
            open: slots.iter().filter(|it| is_open(it)).count(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_assignment_changes_one_slot_of_the_new_state() {
        let count = 2 * CHUNK + 1;
        let blank: Slots = (0..count).map(|_| Slot::Open).collect();
        let mut slots = blank.clone();
        for at in 0..count {
            assert!(slots.has_open() && slots.get(at).is_some_and(is_open));
            slots = slots.with(at, Slot::Forgotten);
            assert_eq!(slots.iter().position(is_open), (at + 1 < count).then_some(at + 1));
        }
        assert!(!slots.has_open() && slots.get(count).is_none() && blank.iter().all(is_open));
    }
}
