//! The graph of states, with the truth of every atom on every edge.

use alloc::borrow::Cow;
use alloc::sync::Arc;
use alloc::vec;
use alloc::vec::Vec;

use ravel_base::{Meter, Stop};

use super::NONE;
use super::rows::{self, Rows};
use super::terms::{Id, Terms};
use crate::blocks::{Block, Log};
#[cfg(feature = "disk")]
use crate::disk::edges::Edges;
use crate::list::{List, Pace};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Edge {
    pub target: u32,
    /// A number that [`Graph::label`] gave.
    pub label: u32,
}

/// The edges in a block, unless one node has more.
const BLOCK: usize = 1 << 13;

/// Where the edges of a node are.
#[derive(Clone, Copy)]
struct Place {
    block: u32,
    start: u32,
    end: u32,
}

/// A graph that grows node by node. An edge to a node that is not there yet is a dead end.
pub struct Graph {
    labels: Rows,
    places: Log<Place>,
    blocks: Vec<Block<Edge>>,
    /// The first nodes. `places` and `blocks` have the last ones, and may have all.
    #[cfg(feature = "disk")]
    pub(crate) older: Option<Edges>,
    len: usize,
    initial: u32,
    /// Set when a label could not be stored, after which no node is accepted.
    stopped: Option<Stop>,
    meter: Arc<Meter>,
}

impl Graph {
    pub fn new(atoms: usize, meter: &Arc<Meter>) -> Self {
        Self {
            labels: Rows::new(rows::width(atoms), meter),
            places: Log::new(meter),
            blocks: Vec::new(),
            #[cfg(feature = "disk")]
            older: None,
            len: 0,
            initial: 0,
            stopped: None,
            meter: meter.clone(),
        }
    }

    /// The number of a valuation of `atoms.div_ceil(64).max(1)` words, in which atom `a` is bit `a % 64` of word
    /// `a / 64`. If memory runs out, the next [`Graph::push_node`] says so.
    #[inline]
    pub fn label(&mut self, bits: &[u64]) -> u32 {
        self.labels.intern(bits).unwrap_or_else(|stop| {
            self.stopped = Some(stop);
            0
        })
    }

    /// The valuation that `label` stands for.
    pub fn bits(&self, label: u32) -> &[u64] {
        self.labels.get(label)
    }

    /// How many distinct valuations there are.
    pub fn labels(&self) -> usize {
        self.labels.len()
    }

    /// Adds the node whose number is [`Graph::len`].
    pub fn push_node(&mut self, edges: &[Edge]) -> Result<(), Stop> {
        if let Some(stop) = self.stopped {
            return Err(stop);
        }
        if self.len.max(edges.len()) >= NONE as usize - 1 {
            return Err(Stop::States);
        }
        if self.blocks.last().is_none_or(|block| block.items.capacity() - block.items.len() < edges.len()) {
            self.blocks.push(Block::new(&self.meter, BLOCK.max(edges.len()))?);
        }
        let block = self.blocks.len() - 1;
        let items = &mut self.blocks[block].items;
        let (start, end) = (items.len() as u32, (items.len() + edges.len()) as u32);
        self.places.push(Place { block: block as u32, start, end })?;
        items.extend_from_slice(edges);
        self.len += 1;
        Ok(())
    }

    /// Makes the first `count` nodes initial.
    pub fn set_initial(&mut self, count: u32) {
        self.initial = count;
    }

    /// How many of the initial nodes are there.
    pub(super) fn initial(&self) -> u32 {
        self.initial.min(self.len as u32)
    }

    /// The edges that leave `node`: none, if it is not there yet.
    #[inline]
    pub fn edges(&self, node: u32) -> Result<Cow<'_, [Edge]>, Stop> {
        let node = node as usize;
        match node.checked_sub(self.len - self.places.len()) {
            Some(at) if node < self.len => Ok(Cow::Borrowed(self.in_memory(at))),
            #[cfg(feature = "disk")]
            None if let Some(older) = &self.older => older.of(node, self.labels()).map(Cow::Owned),
            _ => Ok(Cow::Borrowed(&[])),
        }
    }

    #[inline]
    fn in_memory(&self, at: usize) -> &[Edge] {
        let place = self.places.get(at);
        &self.blocks[place.block as usize].items[place.start as usize..place.end as usize]
    }

    /// Writes the nodes that `older` lacks. Unless they are to `stay`, memory then has none.
    #[cfg(feature = "disk")]
    pub(crate) fn shelve(&mut self, stay: bool) -> Result<(), Stop> {
        let Some(mut older) = self.older.take() else { return Ok(()) };
        let unwritten = self.places.len() - self.len.saturating_sub(older.nodes)..self.places.len();
        let outcome = older.extend(unwritten.map(|at| self.in_memory(at)));
        if !stay {
            (self.places, self.blocks) = (Log::new(&self.meter), Vec::new());
        }
        self.older = Some(older);
        outcome
    }

    /// For a graph without nodes: takes those of a checkpoint, and reads them into memory if it is to `load` them.
    #[cfg(feature = "disk")]
    pub(crate) fn adopt(&mut self, older: Edges, load: bool) -> Result<(), Stop> {
        for node in (0..older.nodes).take_while(|_| load) {
            self.push_node(&older.of(node, self.labels())?)?;
        }
        (self.len, self.older) = (older.nodes, Some(older));
        Ok(())
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// For each label, a row with a bit for each test: whether that propositional term has the truth value beside it.
    pub(super) fn tabulate(&self, terms: &Terms, tests: &[(Id, bool)], meter: &Arc<Meter>) -> Result<List<u64>, Stop> {
        let width = rows::width(tests.len());
        let mut table = List::filled(meter, self.labels().saturating_mul(width), 0)?;
        // One property reads few of the atoms that all have together.
        let read = terms.atoms(tests.iter().map(|test| test.0));
        // For each of them, its truth in 64 labels.
        let mut words = vec![0; read.len()];
        let mut pace = Pace::new(meter);
        for (batch, table) in table.chunks_mut(64 * width).enumerate() {
            pace.spend(64 * (tests.len() + 1))?;
            let count = table.len() / width;
            words.fill(0);
            for lane in 0..count {
                let bits = self.bits((batch * 64 + lane) as u32);
                words.iter_mut().zip(&read).for_each(|(word, &atom)| *word |= u64::from(rows::has(bits, atom)) << lane);
            }
            for (bit, &(term, wanted)) in tests.iter().enumerate() {
                let truth = terms.evaluate(term, &|atom| words[read.partition_point(|&other| other < atom)]);
                for lane in rows::ones(if wanted { truth } else { !truth } & u64::MAX >> (64 - count)) {
                    rows::set(&mut table[lane * width..], bit);
                }
            }
        }
        Ok(table)
    }
}
