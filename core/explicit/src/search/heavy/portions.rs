//! How many states fit in a batch and in a chunk, going by what the last batch took. A state may be a word or a megabyte,
//! and have one successor or thousands.

use super::shelve::CHUNK;

/// A batch may take one part in so many of the memory.
const PARTS: usize = 32;

/// Memory is counted in blocks, of which a worker may just have opened a few.
const NOISE_PER_WORKER: usize = 1 << 17;

/// A candidate's link and fingerprint, and its place in the seen set.
const BYTES_PER_CANDIDATE: usize = 64;

pub(super) struct Portions {
    pub batch: usize,
    pub chunk: usize,
    /// The memory that was in use before the present batch.
    pub before: usize,
}

/// What a batch has come to.
pub(super) struct Yield {
    pub states: usize,
    pub candidates: usize,
    pub bytes_per_state: usize,
    pub workers: usize,
}

/// The next states may have more successors than the last ones, so there is a bound whatever those took.
pub(super) fn most_in_batch(memory: usize) -> usize {
    (memory >> 14).max(16)
}

impl Portions {
    pub fn new(batch: usize) -> Portions {
        Portions { batch, chunk: CHUNK, before: 0 }
    }

    pub fn learn(&mut self, Yield { states, candidates, bytes_per_state, workers }: Yield, used: usize, limit: usize) {
        let noise = (workers * NOISE_PER_WORKER).min(limit / PARTS / 2);
        let values = used.saturating_sub(self.before).saturating_sub(noise);
        let bytes = values + candidates * (BYTES_PER_CANDIDATE + bytes_per_state);
        let Some(bytes_each) = bytes.checked_div(states) else { return };
        let fitting = |bytes_each: usize| limit / PARTS / bytes_each.max(1);
        self.batch = fitting(bytes_each).clamp(1, most_in_batch(limit).min(self.batch.saturating_mul(4)));
        self.chunk = fitting(values / states.max(candidates)).clamp(1, CHUNK.min(self.chunk * 2));
    }
}
