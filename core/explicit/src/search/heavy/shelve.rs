//! Moves the frontier, the links and the graph's edges to disk as they grow, and the frontier back as it is needed.

use alloc::vec::Vec;
use core::ops::ControlFlow::Continue;

use ravel_base::Stop;

use super::super::{Flow, Search};
use crate::disk::bytes::{Put, Reader};
use crate::disk::edges::Edges;
use crate::disk::links::Links;
use crate::disk::queue::{Chunk, Queue};
use crate::disk::tape::Tape;
use crate::outcome::stopped;
use crate::path::Link;
use crate::{Model, team};

/// The states of a chunk share their values, and workers share the chunks.
pub(super) const CHUNK: usize = 256;

/// Links and edges wait in memory until there are this many states' worth.
const WAITING: usize = 1 << 12;

/// The frontier is what memory holds of it, then the queue, then the outbox.
pub(super) struct Shelved<W> {
    /// How many states of the frontier are in memory.
    pub at_hand: usize,
    pub queue: Queue,
    pub outbox: Vec<W>,
    pub links: Links,
}

impl<M: Model<Word: 'static>> Search<M> {
    pub(super) fn shelved(&mut self) -> &mut Shelved<M::Word> {
        self.heavy().shelved.as_mut().expect("only a search that is shelved comes here")
    }

    pub(in crate::search) fn outbox(&mut self) -> Option<&mut Vec<M::Word>> {
        Some(&mut self.heavy.as_mut()?.shelved.as_mut()?.outbox)
    }

    pub(in crate::search) fn link(&self, rank: u32) -> Result<Link, Stop> {
        let older = self.heavy.as_ref().and_then(|heavy| heavy.shelved.as_ref()).map(|shelved| &shelved.links);
        match older {
            Some(older) if u64::from(rank) < older.len => older.get(rank.into()),
            _ => Ok(self.links.get(rank as usize - older.map_or(0, |older| older.len as usize))),
        }
    }

    /// Does nothing the second time.
    pub(super) fn shelve(&mut self, model: &M) -> Flow<M> {
        if self.heavy().shelved.is_some() {
            return Continue(());
        }
        stopped(self.first_checkpoint())?;
        stopped(self.move_out(model))?;
        self.compact(model, true)
    }

    fn move_out(&mut self, model: &M) -> Result<(), Stop> {
        let shelf = self.heavy().shelf.clone();
        let links = Links::new(Tape::create(&shelf, "links")?);
        if let Some(record) = &mut self.record {
            record.graph.shelve(Edges::new(Tape::create(&shelf, "edges")?))?;
        }
        let mut left =
            if self.heavy().cluster.is_some() { self.keep_own_share(model)? } else { self.counts.queued as usize };
        self.heavy().shelved = Some(Shelved { at_hand: 0, queue: Queue::default(), outbox: Vec::new(), links });
        while left > 0 {
            self.meter.poll()?;
            let (count, mut states) = (left.min(64 * CHUNK), Vec::new());
            self.frontier.pop(count * model.width(), &mut states);
            self.enqueue(model, &states)?;
            left -= count;
        }
        self.put_away(model, true)
    }

    /// Writes what the last batch has added. With `all`, nothing waits for more to come.
    pub(super) fn put_away(&mut self, model: &M, all: bool) -> Result<(), Stop> {
        let Some(states) = self.outbox().map(core::mem::take) else { return Ok(()) };
        self.enqueue(model, &states)?;
        if let Some(shelved) = self.heavy.as_mut().and_then(|heavy| heavy.shelved.as_mut())
            && (all || self.links.len() >= WAITING)
        {
            shelved.links.take(&mut self.links)?;
            if let Some(graph) = self.record.as_mut().map(|record| &mut record.graph) {
                graph.older.take().map_or(Ok(()), |older| graph.shelve(older))?;
            }
        }
        Ok(())
    }

    fn enqueue(&mut self, model: &M, states: &[M::Word]) -> Result<(), Stop> {
        let chunks = self.pack(model, &states.chunks(CHUNK * model.width()).collect::<Vec<_>>());
        let shelf = self.heavy().shelf.clone();
        chunks.iter().try_for_each(|chunk| self.shelved().queue.push(&shelf, chunk))
    }

    /// A chunk for each list of states.
    pub(super) fn pack(&mut self, model: &M, lists: &[&[M::Word]]) -> Vec<Chunk> {
        let pack = self.heavy().packer.pack;
        team::share(&mut self.hands, lists.len(), |_, task| {
            let mut chunk = Vec::new();
            chunk.number((lists[task].len() / model.width()) as u64);
            pack(model, lists[task], &mut chunk);
            Continue(chunk)
        })
    }

    /// Adds the chunks' states to the frontier in memory. `name` is the file to blame.
    pub(super) fn unpack(&mut self, model: &M, chunks: &[Chunk], name: &str) -> Result<(), Stop> {
        let (unpack, shelf) = (self.heavy().packer.unpack, self.heavy().shelf.clone());
        let lists = team::share(&mut self.hands, chunks.len(), |hand, task| {
            let (mut reader, mut states) = (Reader(&chunks[task]), Vec::new());
            let words = reader.count().map(|count| count * model.width());
            Continue(unpack(model, &mut hand.worker, reader.0, &mut states).and_then(|outcome| {
                outcome
                    .and(words)
                    .is_ok_and(|words| words == states.len())
                    .then_some(states)
                    .ok_or_else(|| shelf.garbled(name))
            }))
        });
        for states in lists {
            let states = states?;
            self.shelved().at_hand += states.len() / model.width();
            self.frontier.push(&states)?;
        }
        Ok(())
    }

    /// Brings the frontier's next `count` states into memory, for the caller to take.
    pub(super) fn fetch(&mut self, model: &M, count: usize) -> Result<(), Stop> {
        let heavy = self.heavy();
        let Some(shelved) = &mut heavy.shelved else { return Ok(()) };
        let (mut chunks, mut coming, segments) = (Vec::new(), shelved.at_hand, shelved.queue.segments.len());
        let name = shelved.queue.segments.front().map(|tape| tape.name.clone()).unwrap_or_default();
        while coming < count {
            let chunk = shelved.queue.pop()?.ok_or_else(|| heavy.shelf.damaged(&name, "lacks some states"))?;
            coming += Reader(&chunk).count().map_err(|_| heavy.shelf.garbled(&name))?;
            chunks.push(chunk);
        }
        if shelved.queue.segments.len() < segments {
            self.sweep()?;
        }
        self.unpack(model, &chunks, &name)?;
        self.shelved().at_hand -= count;
        Ok(())
    }
}
