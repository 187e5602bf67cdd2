//! From the current state to the next: what has been assigned, and the successors that come of it.

use alloc::vec;

use ravel_explicit::{Changes, Fingerprint, Successor};

use super::{Machine, Place, Res};
use crate::value::{Hash, Value};

const LEASED_SUCCESSORS: usize = 1 << 14;

impl Machine {
    pub(crate) fn set_state_shape(&mut self, variables: usize, stride: usize) {
        (self.stride, self.terms) = (stride, vec![Hash::default(); variables]);
        self.whole = vec![0; (stride + variables).div_ceil(64)];
        (stride..stride + variables).for_each(|register| self.whole[register / 64] |= 1 << (register % 64));
    }

    /// Makes this the current state. The next state starts as a copy of it.
    #[inline(always)]
    pub(crate) fn depart_from(&mut self, state: &[Value]) {
        self.load(0, state);
        self.load(self.stride, state);
        let mut fingerprint = Hash::default();
        for (at, (term, value)) in self.terms.iter_mut().zip(state).enumerate() {
            *term = value.hash().term(at);
            fingerprint += *term;
        }
        self.fingerprint = fingerprint;
    }

    /// Whether every variable of the next state has its value.
    #[inline(always)]
    pub(crate) fn is_complete(&self) -> bool {
        self.whole.iter().zip(&self.known).all(|(whole, known)| whole & !known == 0)
    }

    /// Whether these variables of the next state, given as bits of a word of `known`, are as in the current state.
    pub(crate) fn are_kept(&mut self, word: usize, mut bits: u64) -> Res<bool> {
        while bits != 0 {
            let register = word * 64 + bits.trailing_zeros() as usize;
            if !self.equal(self.read(Place::register(register)), self.read(Place::register(register - self.stride)))? {
                return Ok(false);
            }
            bits &= bits - 1;
        }
        Ok(true)
    }

    /// Adds the next state to the successors.
    #[inline(always)]
    pub(crate) fn emit(&mut self, label: usize) -> Res<()> {
        if !self.is_complete() {
            return self.error();
        }
        let (count, width) = (self.terms.len(), self.terms.len().max(1));
        let (current, next) = (&self.registers[..count], &self.registers[self.stride..][..width]);
        let (mut hash, mut changes) = (self.fingerprint, 0);
        for first in (0..count).step_by(16) {
            // Which variables differ is hard to predict, so they are found without a branch.
            let pairs = current[first..count.min(first + 16)].iter().zip(&next[first..]);
            let mut changed = pairs.rfold(0u32, |bits, (old, new)| bits << 1 | u32::from(old != new));
            changes |= changed;
            while changed != 0 {
                let at = first + changed.trailing_zeros() as usize;
                hash += next[at].hash().term(at) - self.terms[at];
                changed &= changed - 1;
            }
        }
        self.taken[label] += self.ways;
        let (fingerprint, changes) = (Fingerprint(hash.0, hash.1), Changes(changes as u16));
        self.out.push(Successor { fingerprint, ways: self.ways, cut: false, action: label as u32, changes }, next);
        self.pin(0);
        if self.out.list.len().is_multiple_of(LEASED_SUCCESSORS) { self.lease_successors(width) } else { Ok(()) }
    }

    #[cold]
    fn lease_successors(&mut self, width: usize) -> Res<()> {
        // The search makes a few more lists of the same length.
        let lease = self.meter.lease(LEASED_SUCCESSORS * 4 * (size_of::<Successor>() + 8 * width));
        let lease = self.go_on(lease)?;
        self.out_leases.push(lease);
        Ok(())
    }
}
