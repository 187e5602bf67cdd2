//! Moves the frontier, the links and the graph's edges to disk as they grow, and the frontier back as it is needed.

use alloc::vec::Vec;
use core::ops::ControlFlow::Continue;

use ravel_base::Stop;

use super::super::{Flow, Search};
use super::{Heavy, Packer};
use crate::disk::bytes::{Put, Reader};
use crate::disk::edges::Edges;
use crate::disk::links::Links;
use crate::disk::queue::{Chunk, Queue};
use crate::disk::tape::Tape;
use crate::expand::Hand;
use crate::frontier::Frontier;
use crate::outcome::stopped;
use crate::path::Link;
use crate::{Model, team};

/// The most states in a chunk. They share their values, and workers share the chunks.
pub(super) const CHUNK: usize = 256;

/// Links and edges wait in memory until there are this many states' worth.
const WAITING: usize = 1 << 12;

/// The frontier is what memory holds of it, then the queue, then the outbox.
pub(super) struct Shelved<W> {
    /// Whether memory is short. Otherwise it has the whole frontier and graph, and the files serve only checkpoints.
    pub is_tight: bool,
    pub queue: Queue,
    pub outbox: Vec<W>,
    pub links: Links,
}

/// A chunk for each list of states.
fn pack<M: Model>(model: &M, packer: &Packer<M>, hands: &mut [Hand<M>], lists: &[&[M::Word]]) -> Vec<Chunk> {
    team::share(hands, lists.len(), |_, task| {
        let mut chunk = Vec::new();
        chunk.number((lists[task].len() / model.width()) as u64);
        (packer.pack)(model, lists[task], &mut chunk);
        Continue(chunk)
    })
}

impl<M: Model<Word: 'static>> Search<M> {
    pub(super) fn shelved(&mut self) -> &mut Shelved<M::Word> {
        self.heavy().shelved.as_mut().expect("only a search that has files comes here")
    }

    pub(super) fn is_tight(&self) -> bool {
        self.heavy.as_ref().and_then(|heavy| heavy.shelved.as_ref()).is_some_and(|shelved| shelved.is_tight)
    }

    /// Where new states go, unless that is the frontier in memory.
    pub(in crate::search) fn outbox(&mut self) -> Option<&mut Vec<M::Word>> {
        let heavy = self.heavy.as_mut()?;
        let Shelved { is_tight, queue, outbox, .. } = heavy.shelved.as_mut()?;
        let is_long = *is_tight && self.frontier.len() >= heavy.portions.chunk;
        (is_long || !outbox.is_empty() || !queue.is_empty()).then_some(outbox)
    }

    pub(in crate::search) fn link(&self, rank: u32) -> Result<Link, Stop> {
        let older = self.heavy.as_ref().and_then(|heavy| heavy.shelved.as_ref()).map(|shelved| &shelved.links);
        match older {
            Some(older) if u64::from(rank) < older.len => older.get(rank.into()),
            _ => Ok(self.links.get(rank as usize - older.map_or(0, |older| older.len as usize))),
        }
    }

    /// Does nothing the second time.
    pub(super) fn start_files(&mut self) -> Result<(), Stop> {
        if self.heavy().shelved.is_none() {
            self.first_checkpoint()?;
            let shelf = self.heavy().shelf.clone();
            let links = Links::new(Tape::create(&shelf, "links")?);
            if let Some(record) = &mut self.record {
                record.graph.older = Some(Edges::new(Tape::create(&shelf, "edges")?));
            }
            self.heavy().shelved =
                Some(Shelved { is_tight: false, queue: Queue::default(), outbox: Vec::new(), links });
        }
        Ok(())
    }

    /// Makes memory tight, if it is not yet.
    pub(super) fn shelve(&mut self, model: &M) -> Flow<M> {
        if self.is_tight() {
            return Continue(());
        } else if self.heavy().cluster.is_some() {
            stopped(self.keep_own_share(model))?;
        }
        stopped(self.start_files())?;
        let queue = stopped(self.copy_frontier(model))?;
        self.frontier = Frontier::new(model.width(), &self.meter);
        (self.shelved().queue, self.shelved().is_tight) = (queue, true);
        stopped(self.put_away(model, true))?;
        self.compact(model, true)
    }

    /// Writes the part of the frontier that is in memory.
    pub(super) fn copy_frontier(&mut self, model: &M) -> Result<Queue, Stop> {
        let (mut queue, Some(heavy)) = (Queue::default(), &self.heavy) else { return Ok(Queue::default()) };
        let runs = self.frontier.runs();
        let lists: Vec<_> = runs.iter().flat_map(|run| run.chunks(heavy.portions.chunk * model.width())).collect();
        for lists in lists.chunks(4 * self.hands.len()) {
            self.meter.poll()?;
            pack(model, &heavy.packer, &mut self.hands, lists)
                .iter()
                .try_for_each(|it| queue.push(&heavy.shelf, it))?;
        }
        Ok(queue)
    }

    /// Writes what the last batch has added. With `all`, nothing waits for more to come.
    pub(super) fn put_away(&mut self, model: &M, all: bool) -> Result<(), Stop> {
        let Some(Heavy { shelved: Some(shelved), packer, shelf, portions, .. }) = &mut self.heavy else {
            return Ok(());
        };
        let states = core::mem::take(&mut shelved.outbox);
        let lists: Vec<_> = states.chunks(portions.chunk * model.width()).collect();
        pack(model, packer, &mut self.hands, &lists).iter().try_for_each(|chunk| shelved.queue.push(shelf, chunk))?;
        if all || shelved.is_tight && self.links.len() >= WAITING {
            shelved.links.take(&mut self.links)?;
            self.record.iter_mut().try_for_each(|record| record.graph.shelve(!shelved.is_tight))?;
        }
        Ok(())
    }

    pub(super) fn pack(&mut self, model: &M, lists: &[&[M::Word]]) -> Vec<Chunk> {
        self.heavy.as_ref().map_or(Vec::new(), |heavy| pack(model, &heavy.packer, &mut self.hands, lists))
    }

    /// Sees to it that the frontier in memory has `count` states, or as many as there are. Tells whether it has.
    pub(super) fn fetch(&mut self, model: &M, count: usize) -> Result<bool, Stop> {
        let mut coming = self.frontier.len();
        let Some(Heavy { shelved: Some(Shelved { queue, .. }), packer, shelf, .. }) =
            self.heavy.as_mut().filter(|_| coming < count)
        else {
            return Ok(coming >= count);
        };
        let (mut chunks, segments) = (Vec::new(), queue.tapes().len());
        let name = queue.tapes().next().map(|tape| tape.name.clone()).unwrap_or_default();
        while coming < count
            && let Some(chunk) = queue.pop()?
        {
            coming += Reader(&chunk).count().map_err(|_| shelf.garbled(&name))?;
            chunks.push(chunk);
        }
        let lists = team::share(&mut self.hands, chunks.len(), |hand, task| {
            let (mut reader, mut states) = (Reader(&chunks[task]), Vec::new());
            let words = reader.count().map(|count| count * model.width());
            Continue((packer.unpack)(model, &mut hand.worker, reader.0, &mut states).and_then(|outcome| {
                let is_whole = outcome.and(words).is_ok_and(|words| words == states.len());
                is_whole.then_some(states).ok_or_else(|| shelf.garbled(&name))
            }))
        });
        lists.into_iter().try_for_each(|states| self.frontier.push(&states?))?;
        if queue.tapes().len() < segments {
            self.sweep()?;
        }
        Ok(coming >= count)
    }
}
