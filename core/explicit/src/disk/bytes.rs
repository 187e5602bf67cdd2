//! Numbers and texts as bytes, the same on every platform.

use alloc::string::String;
use alloc::vec::Vec;

/// The bytes are not what was written.
#[derive(Clone, Copy, Debug)]
pub struct Garbled;

pub trait Put {
    /// Seven bits a byte, lowest first.
    fn number(&mut self, number: u64);

    /// For a hash, which would not get shorter.
    fn word(&mut self, word: u64);

    fn bytes(&mut self, bytes: &[u8]);

    fn numbers(&mut self, numbers: &[u64]) {
        self.number(numbers.len() as u64);
        numbers.iter().for_each(|&number| self.number(number));
    }
}

impl Put for Vec<u8> {
    #[inline]
    fn number(&mut self, mut number: u64) {
        while number >= 0x80 {
            self.push(number as u8 | 0x80);
            number >>= 7;
        }
        self.push(number as u8);
    }

    #[inline]
    fn word(&mut self, word: u64) {
        self.extend_from_slice(&word.to_le_bytes());
    }

    fn bytes(&mut self, bytes: &[u8]) {
        self.number(bytes.len() as u64);
        self.extend_from_slice(bytes);
    }
}

pub struct Reader<'a>(pub &'a [u8]);

impl<'a> Reader<'a> {
    #[inline]
    pub fn number(&mut self) -> Result<u64, Garbled> {
        let mut number = 0;
        for shift in (0..64).step_by(7) {
            let byte = *self.0.split_off_first().ok_or(Garbled)?;
            number |= u64::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return Ok(number);
            }
        }
        Err(Garbled)
    }

    #[inline]
    pub fn small<T: TryFrom<u64>>(&mut self) -> Result<T, Garbled> {
        self.number()?.try_into().map_err(|_| Garbled)
    }

    /// The length of a list, each of whose items takes at least a byte.
    #[inline]
    pub fn count(&mut self) -> Result<usize, Garbled> {
        Some(self.small()?).filter(|&count| count <= self.0.len()).ok_or(Garbled)
    }

    #[inline]
    pub fn array<const N: usize>(&mut self) -> Result<[u8; N], Garbled> {
        let (first, rest) = self.0.split_first_chunk().ok_or(Garbled)?;
        self.0 = rest;
        Ok(*first)
    }

    #[inline]
    pub fn word(&mut self) -> Result<u64, Garbled> {
        self.array().map(u64::from_le_bytes)
    }

    pub fn bytes(&mut self) -> Result<&'a [u8], Garbled> {
        let count = self.count()?;
        self.0.split_off(..count).ok_or(Garbled)
    }

    pub fn text(&mut self) -> Result<String, Garbled> {
        str::from_utf8(self.bytes()?).map(String::from).map_err(|_| Garbled)
    }

    pub fn list<T>(&mut self, mut item: impl FnMut(&mut Self) -> Result<T, Garbled>) -> Result<Vec<T>, Garbled> {
        (0..self.count()?).map(|_| item(self)).collect()
    }

    pub fn numbers(&mut self) -> Result<Vec<u64>, Garbled> {
        self.list(Self::number)
    }
}
