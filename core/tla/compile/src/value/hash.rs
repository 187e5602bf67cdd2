//! Hashes of content, 128 bits wide.
//!
//! A container's hash is the sum of its parts' terms, so changing one part takes constant time. A term mixes the part's
//! hash again, so sums at different levels cannot cancel. The two halves never meet, and use different constants.

use core::ops::{Add, AddAssign, Sub};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Hash(pub u64, pub u64);

#[inline(always)]
fn mix(x: u64, first: u64, second: u64) -> u64 {
    let x = (x ^ x >> 32).wrapping_mul(first);
    let x = (x ^ x >> 29).wrapping_mul(second);
    x ^ x >> 32
}

impl Hash {
    /// What a part with this hash adds to its container. All elements of a set have place 0.
    #[inline(always)]
    pub fn term(self, place: usize) -> Hash {
        let salt = place as u64 + 1;
        let first = self.0.wrapping_add(salt.wrapping_mul(0x9e37_79b9_7f4a_7c15));
        let second = self.1.wrapping_add(salt.wrapping_mul(0xd1b5_4a32_d192_ed03));
        Hash(
            mix(first, 0xbf58_476d_1ce4_e5b9, 0x94d0_49bb_1331_11eb),
            mix(second, 0xff51_afd7_ed55_8ccd, 0xc4ce_b9fe_1a85_ec53),
        )
    }

    /// Adds one more input to a cache key. Keys are never summed, so one round of mixing is enough.
    #[inline(always)]
    pub fn chain(self, input: Hash) -> Hash {
        let first = (self.0 ^ input.0).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let second = (self.1 ^ input.1).wrapping_mul(0xff51_afd7_ed55_8ccd);
        Hash(first ^ first >> 32, second ^ second >> 29)
    }

    /// A starting point for sums, unrelated to any term of a value.
    #[inline(always)]
    pub fn seed(number: u64) -> Hash {
        Hash(number, number).term(0xffff_fff0)
    }
}

impl Add for Hash {
    type Output = Hash;

    #[inline(always)]
    fn add(self, other: Hash) -> Hash {
        Hash(self.0.wrapping_add(other.0), self.1.wrapping_add(other.1))
    }
}

impl AddAssign for Hash {
    #[inline(always)]
    fn add_assign(&mut self, other: Hash) {
        *self = *self + other;
    }
}

impl Sub for Hash {
    type Output = Hash;

    #[inline(always)]
    fn sub(self, other: Hash) -> Hash {
        Hash(self.0.wrapping_sub(other.0), self.1.wrapping_sub(other.1))
    }
}
