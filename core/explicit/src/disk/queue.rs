//! The frontier's back, on disk: chunks of packed states, in files that go once they have been read.

use alloc::collections::VecDeque;
use alloc::sync::Arc;
use alloc::vec::Vec;

use ravel_base::Stop;

use super::bytes::{Garbled, Put, Reader};
use super::shelf::Shelf;
use super::tape::{Mark, STRIDE, Tape};

/// A new file starts at this size, or at an eighth of the queue if that is more.
const SEGMENT: u64 = 1 << 20;

/// A number of states, and then those states as the model packs them.
pub type Chunk = Vec<u8>;

#[derive(Default)]
pub struct Queue {
    pub segments: VecDeque<Tape>,
    /// Where the first segment's next chunk is.
    start: u64,
    /// The chunks from there on that have been read, each with its end.
    ahead: VecDeque<(Chunk, u64)>,
}

impl Queue {
    pub fn push(&mut self, shelf: &Arc<Shelf>, chunk: &[u8]) -> Result<(), Stop> {
        let most = SEGMENT.max(self.segments.iter().map(Tape::size).sum::<u64>() / 8);
        if self.segments.back().is_none_or(|last| last.size() >= most) {
            self.segments.back_mut().map_or(Ok(()), Tape::flush)?;
            self.segments.push_back(Tape::create(shelf, "queue")?);
        }
        self.segments.back_mut().map_or(Ok(()), |last| last.push(chunk).map(drop))
    }

    pub fn pop(&mut self) -> Result<Option<Chunk>, Stop> {
        while self.ahead.is_empty() {
            let is_last = self.segments.len() <= 1;
            match self.segments.front_mut() {
                Some(first) if self.start < first.size() => {
                    first.flush()?;
                    first.scan(self.start..first.size(), STRIDE, &mut Vec::new(), |offset, _, chunk| {
                        self.ahead.push_back((chunk.into(), offset + (super::tape::HEADER + chunk.len()) as u64));
                        Ok(())
                    })?;
                }
                _ if is_last => return Ok(None),
                _ => (_, self.start) = (self.segments.pop_front(), 0),
            }
        }
        Ok(self.ahead.pop_front().map(|(chunk, end)| {
            self.start = end;
            chunk
        }))
    }

    pub fn save(&mut self, out: &mut Vec<u8>) -> Result<(), Stop> {
        out.number(self.start);
        out.number(self.segments.len() as u64);
        self.segments.iter_mut().try_for_each(|segment| segment.mark(out))
    }

    pub fn read(reader: &mut Reader) -> Result<(u64, Vec<Mark>), Garbled> {
        Ok((reader.number()?, reader.list(Mark::read)?))
    }

    pub fn reopen(shelf: &Arc<Shelf>, (start, marks): (u64, Vec<Mark>)) -> Result<Queue, Stop> {
        let segments = marks.into_iter().map(|mark| Tape::reopen(shelf, mark, |_, _| Ok(())));
        Ok(Queue { segments: segments.collect::<Result<_, _>>()?, start, ahead: VecDeque::new() })
    }
}
