//! The older links, on disk. Only a trace reads them, one for each of its states.

use alloc::vec::Vec;

use ravel_base::Stop;

use super::bytes::{Garbled, Put, Reader};
use super::tape::{Mark, Tape};
use crate::lineage::Lineage;
use crate::path::Link;

/// Parents ascend, mostly by little, so a link takes about two bytes.
pub fn pack(links: &[Link], out: &mut Vec<u8>) {
    out.number(links.len() as u64);
    let mut last = 0;
    for link in links {
        out.number(link.parent.wrapping_sub(core::mem::replace(&mut last, link.parent)).into());
        out.number(link.choice.into());
    }
}

pub fn unpack(reader: &mut Reader) -> Result<Vec<Link>, Garbled> {
    let mut parent = 0u32;
    reader.list(|reader| {
        parent = parent.wrapping_add(reader.small()?);
        Ok(Link { parent, choice: reader.small()? })
    })
}

pub struct Links {
    pub tape: Tape,
    /// For each frame, the rank of its first link and its offset.
    starts: Vec<(u64, u64)>,
    pub len: u64,
}

impl Links {
    pub fn new(tape: Tape) -> Links {
        Links { tape, starts: Vec::new(), len: 0 }
    }

    pub fn reopen(shelf: &alloc::sync::Arc<super::shelf::Shelf>, mark: Mark) -> Result<Links, Stop> {
        let (mut starts, mut len) = (Vec::new(), 0);
        let tape = Tape::reopen(shelf, mark, |offset, frame| {
            starts.push((len, offset));
            Reader(frame).count().map(|count| len += count as u64)
        })?;
        Ok(Links { tape, starts, len })
    }

    /// Empties the lineage.
    pub fn take(&mut self, lineage: &mut Lineage) -> Result<(), Stop> {
        let mut frame = Vec::new();
        for links in lineage.drain() {
            frame.clear();
            pack(&links, &mut frame);
            self.starts.push((self.len, self.tape.push(&frame)?));
            self.len += links.len() as u64;
        }
        self.tape.flush()
    }

    pub fn get(&self, rank: u64) -> Result<Link, Stop> {
        let after = self.starts.partition_point(|start| start.0 <= rank);
        let ((first, start), mut link) = (self.starts[after - 1], None);
        let end = self.starts.get(after).map_or(self.tape.size(), |next| next.1);
        self.tape.frames(start..end, &mut Vec::new(), |frame| {
            unpack(&mut Reader(frame)).map(|links| link = links.get((rank - first) as usize).copied())
        })?;
        link.ok_or_else(|| self.tape.shelf.garbled(&self.tape.name))
    }
}
