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

struct Segment {
    tape: Tape,
    /// Where its next chunk is.
    start: u64,
}

#[derive(Default)]
pub struct Queue {
    segments: VecDeque<Segment>,
    /// The next chunks of the first segment, if they have been read, each with its end.
    ahead: VecDeque<(Chunk, u64)>,
}

impl Queue {
    pub fn tapes(&self) -> impl ExactSizeIterator<Item = &Tape> {
        self.segments.iter().map(|segment| &segment.tape)
    }

    pub fn is_empty(&self) -> bool {
        self.segments.iter().all(|segment| segment.start >= segment.tape.size())
    }

    pub fn push(&mut self, shelf: &Arc<Shelf>, chunk: &[u8]) -> Result<(), Stop> {
        let most = SEGMENT.max(self.tapes().map(Tape::size).sum::<u64>() / 8);
        if self.segments.back().is_none_or(|last| last.tape.size() >= most) {
            self.segments.back_mut().map_or(Ok(()), |last| last.tape.flush())?;
            self.segments.push_back(Segment { tape: Tape::create(shelf, "queue")?, start: 0 });
        }
        self.segments.back_mut().map_or(Ok(()), |last| last.tape.push(chunk).map(drop))
    }

    pub fn pop(&mut self) -> Result<Option<Chunk>, Stop> {
        loop {
            let is_last = self.segments.len() == 1;
            let Some(Segment { tape, start }) = self.segments.front_mut() else { return Ok(None) };
            if let Some((chunk, end)) = self.ahead.pop_front() {
                *start = end;
                return Ok(Some(chunk));
            } else if *start < tape.size() {
                tape.flush()?;
                tape.scan(*start..tape.size(), STRIDE, &mut Vec::new(), |offset, _, chunk| {
                    self.ahead.push_back((chunk.into(), offset + (super::tape::HEADER + chunk.len()) as u64));
                    Ok(())
                })?;
            } else if is_last {
                return Ok(None);
            } else {
                self.segments.pop_front();
            }
        }
    }

    /// Saves the two as one queue.
    pub fn save(front: &mut Queue, back: &mut Queue, out: &mut Vec<u8>) -> Result<(), Stop> {
        out.number((front.segments.len() + back.segments.len()) as u64);
        front.segments.iter_mut().chain(&mut back.segments).try_for_each(|segment| {
            out.number(segment.start);
            segment.tape.mark(out)
        })
    }

    pub fn read(reader: &mut Reader) -> Result<Vec<(u64, Mark)>, Garbled> {
        reader.list(|reader| Ok((reader.number()?, Mark::read(reader)?)))
    }

    pub fn reopen(shelf: &Arc<Shelf>, marks: Vec<(u64, Mark)>) -> Result<Queue, Stop> {
        let segment = |(start, mark)| Ok(Segment { tape: Tape::reopen(shelf, mark, |_, _| Ok(()))?, start });
        Ok(Queue { segments: marks.into_iter().map(segment).collect::<Result<_, _>>()?, ahead: VecDeque::new() })
    }
}
