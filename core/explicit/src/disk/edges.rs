//! The edges of the graph's older nodes, on disk. They are written in order. The search for cycles reads them in its own
//! order, so frames are small, and those read lately are kept.

use alloc::sync::Arc;
use alloc::vec;
use alloc::vec::Vec;
use std::sync::{Mutex, PoisonError};

use ravel_base::Stop;

use super::bytes::{Garbled, Put, Reader};
use super::shelf::Shelf;
use super::tape::{Mark, Tape};
use crate::temporal::Edge;

const FRAME_BYTES: usize = 1 << 10;
const KEPT_FRAMES: usize = 1 << 10;

pub struct Edges {
    pub tape: Tape,
    /// For each frame, its first node and its offset.
    starts: Vec<(usize, u64)>,
    pub nodes: usize,
    /// Frames with their numbers, each at its number's remainder.
    kept: Mutex<Vec<(usize, Vec<u8>)>>,
}

impl Edges {
    pub fn new(tape: Tape) -> Edges {
        Edges { tape, starts: Vec::new(), nodes: 0, kept: Mutex::new(vec![(usize::MAX, Vec::new()); KEPT_FRAMES]) }
    }

    pub fn reopen(shelf: &Arc<Shelf>, mark: Mark) -> Result<Edges, Stop> {
        let (mut starts, mut nodes) = (Vec::new(), 0);
        let tape = Tape::reopen(shelf, mark, |offset, frame| {
            starts.push((nodes, offset));
            let mut reader = Reader(frame);
            while !reader.0.is_empty() {
                reader.bytes()?;
                nodes += 1;
            }
            Ok(())
        })?;
        Ok(Edges { starts, nodes, ..Edges::new(tape) })
    }

    /// Takes the edges of the next nodes.
    pub fn extend<'a>(&mut self, nodes: impl Iterator<Item = &'a [Edge]>) -> Result<(), Stop> {
        let (mut nodes, mut frame, mut own) = (nodes.peekable(), Vec::new(), Vec::new());
        while nodes.peek().is_some() {
            let first = self.nodes;
            frame.clear();
            while let Some(edges) = nodes.next_if(|_| frame.len() < FRAME_BYTES) {
                let mut last = 0;
                own.clear();
                for edge in edges {
                    own.number(edge.target.wrapping_sub(core::mem::replace(&mut last, edge.target)).into());
                    own.number(edge.label.into());
                }
                frame.bytes(&own);
                self.nodes += 1;
            }
            self.starts.push((first, self.tape.push(&frame)?));
        }
        self.tape.flush()
    }

    /// `labels` is how many there are.
    pub fn of(&self, node: usize, labels: usize) -> Result<Vec<Edge>, Stop> {
        let number = self.starts.partition_point(|start| start.0 <= node) - 1;
        let (first, start) = self.starts[number];
        let mut kept = self.kept.lock().unwrap_or_else(PoisonError::into_inner);
        let (held, frame) = &mut kept[number % KEPT_FRAMES];
        if *held != number {
            let end = self.starts.get(number + 1).map_or(self.tape.size(), |next| next.1);
            self.tape.frames(start..end, &mut Vec::new(), |contents| {
                *frame = contents.into();
                Ok(())
            })?;
            *held = number;
        }
        let read = || {
            let mut reader = Reader(frame);
            (first..node).try_for_each(|_| reader.bytes().map(drop))?;
            let (mut own, mut edges, mut target) = (Reader(reader.bytes()?), Vec::new(), 0u32);
            while !own.0.is_empty() {
                target = target.wrapping_add(own.small()?);
                edges.push(Edge {
                    target,
                    label: Some(own.small()?).filter(|&label: &u32| (label as usize) < labels).ok_or(Garbled)?,
                });
            }
            Ok(edges)
        };
        read().map_err(|Garbled| self.tape.shelf.garbled(&self.tape.name))
    }
}
