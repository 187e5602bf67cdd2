//! A file of frames. Each has its length and a CRC-32 of its offset and its contents, so every read is checked.

use alloc::boxed::Box;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::ops::Range;

use ravel_base::Stop;

use super::File;
use super::bytes::{Garbled, Put, Reader};
use super::shelf::Shelf;

pub const HEADER: usize = 8;

/// How much is written at a time, and read where all is wanted.
pub const STRIDE: usize = 1 << 18;

pub struct Tape {
    pub name: String,
    pub shelf: Arc<Shelf>,
    file: Box<dyn File>,
    /// The frames at the end that have not been written yet.
    buffer: Vec<u8>,
    /// A hash of all the frames' checksums, which tells this file from a namesake.
    digest: u64,
}

/// What a checkpoint says of a tape.
pub struct Mark {
    pub name: String,
    size: u64,
    digest: u64,
}

impl Mark {
    pub fn read(reader: &mut Reader) -> Result<Mark, Garbled> {
        let name = Some(reader.text()?).filter(|name| super::shelf::parse_name(name).is_some()).ok_or(Garbled)?;
        Ok(Mark { name, size: reader.number()?, digest: reader.word()? })
    }
}

fn checksum(offset: u64, contents: &[u8]) -> u32 {
    let mut hasher = crc32fast::Hasher::new_with_initial((offset ^ offset >> 32) as u32 ^ 0x5241_5645);
    hasher.update(contents);
    hasher.finalize()
}

fn digested(digest: u64, checksum: u32) -> u64 {
    (digest.rotate_left(29) ^ u64::from(checksum)).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

fn header(bytes: &[u8]) -> Option<(usize, u32)> {
    let [a, b, c, d, sum @ ..] = *bytes.first_chunk::<HEADER>()?;
    Some((u32::from_le_bytes([a, b, c, d]) as usize, u32::from_le_bytes(sum)))
}

impl Tape {
    pub fn create(shelf: &Arc<Shelf>, kind: &str) -> Result<Tape, Stop> {
        let name = shelf.fresh_name(kind);
        let file = shelf.attempt("write", &name, shelf.disk.create(&name))?;
        Ok(Tape { name, shelf: shelf.clone(), file, buffer: Vec::new(), digest: 0 })
    }

    /// Checks the tape up to the mark, shows each frame with its offset, and drops what came after the mark.
    pub fn reopen(
        shelf: &Arc<Shelf>,
        mark: Mark,
        mut see: impl FnMut(u64, &[u8]) -> Result<(), Garbled>,
    ) -> Result<Tape, Stop> {
        let Mark { name, size, digest } = mark;
        if !shelf.list()?.contains(&name) {
            return Err(shelf.damaged(&name, "is missing"));
        }
        let file = shelf.attempt("read", &name, shelf.disk.open(&name))?;
        if file.size() < size {
            return Err(shelf.damaged(&name, "is cut short"));
        }
        let (mut tape, mut at, mut found, mut buffer) =
            (Tape { name, shelf: shelf.clone(), file, buffer: Vec::new(), digest }, 0, 0, Vec::new());
        while at < size {
            at = tape.scan(at..size, STRIDE, &mut buffer, |offset, sum, contents| {
                found = digested(found, sum);
                see(offset, contents)
            })?;
        }
        if found != digest {
            return Err(shelf.damaged(&tape.name, "is not the file that the checkpoint was made with"));
        }
        shelf.attempt("write", &tape.name, tape.file.truncate(size))?;
        Ok(tape)
    }

    pub fn size(&self) -> u64 {
        self.file.size() + self.buffer.len() as u64
    }

    /// Gives the frame's offset.
    pub fn push(&mut self, contents: &[u8]) -> Result<u64, Stop> {
        let (offset, length) = (self.size(), u32::try_from(contents.len()).map_err(|_| Stop::Memory)?);
        let sum = checksum(offset, contents);
        self.digest = digested(self.digest, sum);
        for part in [&length.to_le_bytes(), &sum.to_le_bytes(), contents] {
            self.buffer.extend_from_slice(part);
        }
        if self.buffer.len() >= STRIDE {
            self.flush()?;
        }
        Ok(offset)
    }

    /// Only what has been flushed can be read.
    pub fn flush(&mut self) -> Result<(), Stop> {
        let buffer = core::mem::take(&mut self.buffer);
        if buffer.is_empty() { Ok(()) } else { self.shelf.attempt("write", &self.name, self.file.append(&buffer)) }
    }

    /// Makes the tape as it is now outlast a crash, and writes its mark.
    pub fn mark(&mut self, out: &mut Vec<u8>) -> Result<(), Stop> {
        self.flush()?;
        self.shelf.attempt("write", &self.name, self.file.sync())?;
        out.bytes(self.name.as_bytes());
        out.number(self.size());
        out.word(self.digest);
        Ok(())
    }

    /// Shows the frames that make up the range, from one read.
    pub fn frames(
        &self,
        range: Range<u64>,
        buffer: &mut Vec<u8>,
        mut see: impl FnMut(&[u8]) -> Result<(), Garbled>,
    ) -> Result<(), Stop> {
        let reached = self.scan(range.clone(), usize::MAX, buffer, |_, _, contents| see(contents))?;
        if reached == range.end { Ok(()) } else { Err(self.shelf.garbled(&self.name)) }
    }

    /// Shows the frames at the start of the range that lie within `most` bytes, and at least one. Gives where they end.
    pub fn scan(
        &self,
        range: Range<u64>,
        most: usize,
        buffer: &mut Vec<u8>,
        mut see: impl FnMut(u64, u32, &[u8]) -> Result<(), Garbled>,
    ) -> Result<u64, Stop> {
        let (garbled, available) = (|| self.shelf.garbled(&self.name), range.end.saturating_sub(range.start));
        let mut fill = |size: u64| {
            buffer.resize(size as usize, 0);
            self.shelf.attempt("read", &self.name, self.file.read(range.start, buffer))?;
            header(buffer)
                .map(|(length, _)| (HEADER + length) as u64)
                .filter(|&first| first <= available)
                .ok_or_else(garbled)
        };
        let size = available.min(most as u64);
        let first = fill(size)?;
        if first > size {
            fill(first)?;
        }
        let mut at = 0;
        while let Some((length, sum)) = header(&buffer[at..])
            && let Some(contents) = buffer[at + HEADER..].get(..length)
        {
            let offset = range.start + at as u64;
            if checksum(offset, contents) != sum || see(offset, sum, contents).is_err() {
                return Err(garbled());
            }
            at += HEADER + length;
        }
        Ok(range.start + at as u64)
    }
}
