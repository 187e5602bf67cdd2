//! Finds a strongly connected set of edges that meets a condition.
//!
//! A component that fails is searched again without the edges that are to blame (Baier and others, "Generic emptiness
//! check for fun and profit", 2019). Components come from a path-based search that gathers their marks as it goes
//! (Couvreur, "On-the-fly verification of linear temporal logic", 1999).

use alloc::sync::Arc;
use alloc::vec::Vec;
use core::ops::Range;

use ravel_base::{Lease, Meter, Stop};

use super::condition::{Attempt, Marks};
use super::rows::{self, Rows};
use super::terms::{Id, Terms};
use super::{Graph, NONE};
use crate::list::{List, Pace};

/// Nodes that are strongly connected by the edges among them that have no other marks than `present`. Together these
/// edges have all of those marks, and meet the condition.
pub(super) struct Component {
    pub nodes: List<u32>,
    pub present: Vec<u64>,
    /// The node of the lowest rank, and that rank.
    pub entry: u32,
    pub rank: u32,
}

/// The component with the lowest rank below `bound`. `entries` gives the nodes that have a rank, with that rank.
pub(super) fn best(
    graph: &Graph,
    terms: &mut Terms,
    marks: &Marks,
    condition: Id,
    entries: impl Iterator<Item = (u32, u32)>,
    bound: u32,
    meter: &Arc<Meter>,
) -> Result<Option<Component>, Stop> {
    let mut ranks = List::filled(meter, graph.len(), NONE)?;
    entries.for_each(|(node, rank)| ranks[node as usize] = rank);
    let banned = marks.fatal(terms, condition);
    let mut search = Search {
        graph,
        terms,
        marks,
        meter,
        pace: Pace::new(meter),
        ranks,
        bound,
        best: None,
        places: List::filled(meter, graph.len(), UNSEEN)?,
        open: List::new(meter),
        frames: List::new(meter),
        roots: List::new(meter),
        gathered: List::new(meter),
        cases: Rows::new(marks.width + 1, meter),
        key: Vec::new(),
        plans: Vec::new(),
        attempts: Vec::new(),
        leases: Vec::new(),
        tasks: List::new(meter),
        waiting: List::new(meter),
    };
    for node in 0..graph.len() as u32 {
        if search.ranks[node as usize] < search.bound {
            search.descend(node, condition, &banned)?;
        }
    }
    search.places.fill(CLOSED);
    while let Some(task) = search.tasks.pop() {
        search.retry(task)?;
    }
    Ok(search.best)
}

const UNSEEN: u32 = NONE - 1;
/// The place of a node whose component is finished, or that is outside of the task at hand.
const CLOSED: u32 = NONE;

/// A node on the path of the depth-first search.
#[derive(Clone, Copy)]
struct Frame {
    /// How many of its edges have been followed.
    followed: u32,
    place: u32,
}

/// The first node of a part of `open` that is known to be strongly connected.
#[derive(Clone, Copy)]
struct Root {
    place: u32,
    /// The label of the edge that led to it.
    label: u32,
}

/// An attempt on the nodes `waiting[start..end]`, whose lowest rank is `rank`.
#[derive(Clone, Copy)]
struct Task {
    start: usize,
    end: usize,
    attempt: usize,
    rank: u32,
}

/// What to do with a component.
#[derive(Clone)]
enum Plan {
    Accept,
    Retry(Range<usize>),
}

struct Search<'a> {
    graph: &'a Graph,
    terms: &'a mut Terms,
    marks: &'a Marks,
    meter: &'a Arc<Meter>,
    pace: Pace<'a>,
    ranks: List<u32>,
    bound: u32,
    best: Option<Component>,
    /// Where each node is in `open`.
    places: List<u32>,
    /// The nodes whose component is unfinished.
    open: List<u32>,
    frames: List<Frame>,
    roots: List<Root>,
    /// For each root, the marks within its part.
    gathered: List<u64>,
    /// Numbers the pairs of marks and condition that have a plan.
    cases: Rows,
    key: Vec<u64>,
    plans: Vec<Plan>,
    attempts: Vec<Attempt>,
    leases: Vec<Lease>,
    tasks: List<Task>,
    waiting: List<u32>,
}

impl Search<'_> {
    fn retry(&mut self, task: Task) -> Result<(), Stop> {
        self.waiting.truncate(task.end);
        if task.rank >= self.bound {
            return Ok(());
        }
        for &node in &self.waiting[task.start..] {
            self.places[node as usize] = UNSEEN;
        }
        let attempt = &self.attempts[task.attempt];
        let (condition, banned) = (attempt.condition, attempt.banned.clone());
        (task.start..task.end).try_for_each(|at| self.descend(self.waiting[at], condition, &banned))
    }

    /// Finishes every component that `start` leads to.
    fn descend(&mut self, start: u32, condition: Id, banned: &[u64]) -> Result<(), Stop> {
        if self.places[start as usize] != UNSEEN {
            return Ok(());
        }
        self.enter(start, NONE)?;
        'frames: while let Some(&Frame { followed, place }) = self.frames.last() {
            let edges = self.graph.edges(self.open[place as usize])?;
            self.pace.spend(edges.len() - followed as usize + 1)?;
            for (edge, followed) in edges[followed as usize..].iter().zip(followed + 1..) {
                let marks = self.marks.of(edge.label);
                if rows::meet(marks, banned) {
                    continue;
                }
                match self.places.get(edge.target as usize) {
                    None | Some(&CLOSED) => {}
                    Some(&UNSEEN) => {
                        let top = self.frames.len() - 1;
                        self.frames[top].followed = followed;
                        self.enter(edge.target, edge.label)?;
                        continue 'frames;
                    }
                    Some(&target) => self.merge(target, marks),
                }
            }
            self.frames.pop();
            if self.roots[self.roots.len() - 1].place == place {
                self.judge(place as usize, condition)?;
                for &node in &self.open[place as usize..] {
                    self.places[node as usize] = CLOSED;
                }
                self.open.truncate(place as usize);
                self.roots.pop();
                self.gathered.truncate(self.roots.len() * self.marks.width);
            }
        }
        Ok(())
    }

    #[inline]
    fn enter(&mut self, node: u32, label: u32) -> Result<(), Stop> {
        let place = self.open.len() as u32;
        self.places[node as usize] = place;
        self.open.push(node)?;
        self.frames.push(Frame { followed: 0, place })?;
        self.roots.push(Root { place, label })?;
        (0..self.marks.width).try_for_each(|_| self.gathered.push(0))
    }

    /// An edge with these marks closes a cycle through the open node at `place`.
    #[inline]
    fn merge(&mut self, place: u32, marks: &[u64]) {
        let width = self.marks.width;
        let mut top = self.roots.len() - 1;
        while self.roots[top].place > place {
            let (below, above) = self.gathered[(top - 1) * width..].split_at_mut(width);
            rows::add(below, above);
            rows::add(below, self.marks.of(self.roots[top].label));
            top -= 1;
        }
        self.roots.truncate(top + 1);
        self.gathered.truncate((top + 1) * width);
        rows::add(&mut self.gathered[top * width..], marks);
    }

    /// Accepts, drops or puts off the component `open[start..]`.
    fn judge(&mut self, start: usize, condition: Id) -> Result<(), Stop> {
        let row = self.gathered.len() - self.marks.width;
        if self.gathered[row] == 0 {
            return Ok(());
        }
        let plan = self.plan(row, condition)?;
        let nodes = &self.open[start..];
        if let Plan::Retry(attempts) = &plan {
            // A single edge cannot be thinned out.
            let loops = |node| Ok(self.graph.edges(node)?.iter().filter(|edge| edge.target == node).count());
            if attempts.is_empty() || (nodes.len() == 1 && loops(nodes[0])? == 1) {
                return Ok(());
            }
        }
        let lowest = nodes.iter().map(|&node| (self.ranks[node as usize], node)).min();
        let Some((rank, entry)) = lowest.filter(|&(rank, _)| rank < self.bound) else { return Ok(()) };
        match plan {
            Plan::Accept => {
                let mut members = List::new(self.meter);
                members.extend(nodes)?;
                self.best = Some(Component { nodes: members, present: self.gathered[row..].to_vec(), entry, rank });
                self.bound = rank;
            }
            Plan::Retry(attempts) => {
                let (start, end) = (self.waiting.len(), self.waiting.len() + nodes.len());
                self.waiting.extend(nodes)?;
                for attempt in attempts.rev() {
                    self.tasks.push(Task { start, end, attempt, rank })?;
                }
            }
        }
        Ok(())
    }

    /// The plan for a component whose marks are `gathered[row..]`.
    fn plan(&mut self, row: usize, condition: Id) -> Result<Plan, Stop> {
        let present = &self.gathered[row..];
        self.key.clear();
        self.key.extend(present.iter().copied().chain([condition.into()]));
        let case = self.cases.intern(&self.key)? as usize;
        if case == self.plans.len() {
            self.pace.spend(self.terms.size(condition))?;
            let first = self.attempts.len();
            if self.marks.satisfy(self.terms, condition, present) {
                self.plans.push(Plan::Accept);
            } else {
                self.attempts.extend(self.marks.refine(self.terms, condition, present));
                self.plans.push(Plan::Retry(first..self.attempts.len()));
            }
            let each = 2 * size_of::<Attempt>() + size_of_val(present);
            self.leases.push(self.meter.lease((self.attempts.len() - first + 1) * each)?);
            self.terms.account(self.meter)?;
        }
        Ok(self.plans[case].clone())
    }
}
