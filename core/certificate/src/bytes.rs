//! The three things that a certificate is written in: numbers (LEB128), signed numbers, and byte strings with their
//! length in front.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use crate::Refusal;

#[derive(Default)]
pub struct Writer(pub Vec<u8>);

impl Writer {
    pub fn number(&mut self, mut number: u64) {
        while number >= 0x80 {
            self.0.push(number as u8 | 0x80);
            number >>= 7;
        }
        self.0.push(number as u8);
    }

    pub fn count(&mut self, count: usize) {
        self.number(count as u64);
    }

    /// 0, -1, 1, -2 and so on are written as 0, 1, 2, 3.
    pub fn signed(&mut self, number: i64) {
        self.number((number << 1 ^ number >> 63) as u64);
    }

    pub fn bytes(&mut self, bytes: &[u8]) {
        self.count(bytes.len());
        self.0.extend_from_slice(bytes);
    }
}

/// Reads a stranger's bytes.
pub struct Reader<'a>(&'a [u8]);

pub fn malformed(what: impl Into<String>) -> Refusal {
    Refusal::Malformed(what.into())
}

fn short() -> Refusal {
    malformed("its contents end too early")
}

impl<'a> Reader<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Reader(bytes)
    }

    pub fn number(&mut self) -> Result<u64, Refusal> {
        let mut number = 0;
        for shift in (0..64).step_by(7) {
            let &byte = self.0.split_off_first().ok_or_else(short)?;
            if shift == 63 && byte > 1 {
                break;
            }
            number |= u64::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return Ok(number);
            }
        }
        Err(malformed("a number has more than 64 bits"))
    }

    pub fn signed(&mut self) -> Result<i64, Refusal> {
        self.number().map(|number| (number >> 1) as i64 ^ -((number & 1) as i64))
    }

    /// A number less than `end`. `what` names it in the refusal.
    pub fn below(&mut self, end: usize, what: &str) -> Result<usize, Refusal> {
        let number = self.number()?;
        let within = usize::try_from(number).ok().filter(|&number| number < end);
        within.ok_or_else(|| malformed(format!("{number} is out of range for {what}")))
    }

    /// How many items follow, each of at least one byte. So no count is larger than the input.
    pub fn count(&mut self) -> Result<usize, Refusal> {
        usize::try_from(self.number()?).ok().filter(|&count| count <= self.0.len()).ok_or_else(short)
    }

    pub fn bytes(&mut self) -> Result<&'a [u8], Refusal> {
        let count = self.count()?;
        self.0.split_off(..count).ok_or_else(short)
    }

    pub fn text(&mut self) -> Result<&'a str, Refusal> {
        str::from_utf8(self.bytes()?).map_err(|_| malformed("a text is not UTF-8"))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Demands that all has been read.
    pub fn end(self) -> Result<(), Refusal> {
        if self.0.is_empty() { Ok(()) } else { Err(malformed("its contents go on after their end")) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_extremes_read_back() {
        let (signed, mut writer) = ([0, -1, 1, i64::MIN, i64::MAX], Writer::default());
        signed.iter().for_each(|&number| writer.signed(number));
        assert_eq!(writer.0[..3], [0, 1, 2]);
        let mut reader = Reader::new(&writer.0);
        assert_eq!(signed.map(|_| reader.signed()), signed.map(Ok));
        assert_eq!(reader.end(), Ok(()));
    }

    #[test]
    fn what_cannot_fit_is_refused() {
        assert!(Reader::new(&[0xff; 10]).number().is_err());
        assert!(Reader::new(&[0x80]).number().is_err());
        assert!(Reader::new(&[2, 0]).count().is_err());
    }
}
