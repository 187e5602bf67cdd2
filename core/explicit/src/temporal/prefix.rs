//! A breadth-first search through pairs of a node and what the formula still demands of the path from there.
//!
//! The demands are the states of an automaton, which is built as far as the graph leads it. A step takes the
//! derivative of a demand, and each disjunct of that is a successor. There are finitely many, since junctions are sets
//! (Brzozowski, "Derivatives of regular expressions", 1964).

use alloc::collections::BTreeMap;
use alloc::sync::Arc;
use alloc::vec::Vec;

use ravel_base::{Meter, Stop};

use super::rows::{self, Rows};
use super::terms::{Id, Kind, Mode, Term, Terms};
use super::{Graph, Hop, NONE};
use crate::blocks::Log;
use crate::list::{List, Pace};

/// A pair that the search has reached. Visits are numbered in order, so a lower number is never deeper.
#[derive(Clone, Copy)]
struct Visit {
    node: u32,
    state: u32,
    parent: u32,
    /// The label of the edge from the parent.
    label: u32,
    /// The previous visit with the same state.
    earlier: u32,
}

#[derive(Clone, Copy)]
pub(super) struct State {
    pub demand: Id,
    /// The first and the last visit with this state.
    pub first: u32,
    last: u32,
}

pub(super) struct Prefixes {
    pub states: List<State>,
    visits: Log<Visit>,
    len: u32,
}

impl Prefixes {
    pub fn explore(graph: &Graph, terms: &mut Terms, demand: Id, meter: &Arc<Meter>) -> Result<Self, Stop> {
        let tests = terms.find(demand, |id| terms.kind(id) == Kind::Now);
        let table = graph.tabulate(terms, &tests.iter().map(|&test| (test, true)).collect::<Vec<_>>(), meter)?;
        let width = rows::width(tests.len());
        let (mut alphabet, mut letters) = (Rows::new(width, meter), List::new(meter));
        for row in table.chunks(width) {
            letters.push(alphabet.intern(row)?)?;
        }
        let mut explorer = Explorer {
            graph,
            terms,
            meter,
            letters,
            alphabet: alphabet.len(),
            numbers: BTreeMap::new(),
            moves: List::new(meter),
            targets: List::new(meter),
            seen: List::new(meter),
            found: Prefixes { states: List::new(meter), visits: Log::new(meter), len: 0 },
        };
        explorer.run(demand)?;
        Ok(explorer.found)
    }

    /// The nodes that were reached in this state, each with the number of its visit.
    pub fn arrivals(&self, state: State) -> impl Iterator<Item = (u32, u32)> {
        let mut next = state.last;
        core::iter::from_fn(move || {
            let number = next;
            let visit = (number != NONE).then(|| self.visits.get(number as usize))?;
            next = visit.earlier;
            Some((visit.node, number))
        })
    }

    /// The edges that lead to a visit, from which a cycle starts with an edge that has these `atoms`. A last stuttering
    /// step is left out if that edge does its job: the cycle meets a demand wherever on it the demand is made.
    pub fn path(&self, number: u32, atoms: &[u64], terms: &mut Terms) -> Vec<Hop> {
        let mut hops = Vec::new();
        let mut visit = self.visits.get(number as usize);
        if visit.parent != NONE {
            let parent = self.visits.get(visit.parent as usize);
            let rest = derive(terms, self.states[parent.state as usize].demand, atoms);
            if parent.node == visit.node
                && terms.parts(Mode::Any, rest).contains(&self.states[visit.state as usize].demand)
            {
                visit = parent;
            }
        }
        while visit.parent != NONE {
            let label = visit.label;
            visit = self.visits.get(visit.parent as usize);
            hops.push(Hop { node: visit.node, label });
        }
        hops.reverse();
        hops
    }
}

struct Explorer<'a> {
    graph: &'a Graph,
    terms: &'a mut Terms,
    meter: &'a Arc<Meter>,
    /// The letter of each label. Labels that the formula cannot tell apart share one.
    letters: List<u32>,
    alphabet: usize,
    numbers: BTreeMap<Id, u32>,
    /// For each state and letter, where its successors start in `targets`, if they are known.
    moves: List<u32>,
    /// Lists of states, each ended by `NONE`.
    targets: List<u32>,
    /// For each state, a bit for each node.
    seen: List<u64>,
    found: Prefixes,
}

impl Explorer<'_> {
    fn run(&mut self, demand: Id) -> Result<(), Stop> {
        let mut pace = Pace::new(self.meter);
        let start = self.list(demand)? as usize;
        for node in 0..self.graph.initial() {
            pace.spend(1)?;
            self.arrive(node, start, NONE, NONE)?;
        }
        // A demand on the first edge takes one step to settle. Stuttering goes first, as it can fold into the cycle.
        for number in 0..self.found.len {
            pace.spend(self.expand(number, |node, target| node == target)?)?;
        }
        let mut number = 0;
        while number < self.found.len {
            pace.spend(self.expand(number, |_, _| true)?)?;
            number += 1;
        }
        Ok(())
    }

    /// Follows the `wanted` edges from a visit, and returns the work done.
    fn expand(&mut self, number: u32, wanted: impl Fn(u32, u32) -> bool) -> Result<usize, Stop> {
        let Visit { node, state, .. } = self.found.visits.get(number as usize);
        let edges = self.graph.edges(node)?;
        for edge in edges.iter() {
            if edge.target as usize >= self.graph.len() || !wanted(node, edge.target) {
                continue;
            }
            let slot = state as usize * self.alphabet + self.letters[edge.label as usize] as usize;
            if self.moves[slot] == NONE {
                let rest = derive(self.terms, self.found.states[state as usize].demand, self.graph.bits(edge.label));
                self.moves[slot] = self.list(rest)?;
            }
            self.arrive(edge.target, self.moves[slot] as usize, number, edge.label)?;
        }
        Ok(edges.len() + 1)
    }

    /// Visits `node` in each of the states that are listed from `targets[at]` on.
    #[inline(always)]
    fn arrive(&mut self, node: u32, mut at: usize, parent: u32, label: u32) -> Result<(), Stop> {
        while self.targets[at] != NONE {
            let state = self.targets[at];
            at += 1;
            let word = &mut self.seen[state as usize * rows::width(self.graph.len()) + node as usize / 64];
            if *word >> (node % 64) & 1 == 1 {
                continue;
            }
            *word |= 1 << (node % 64);
            let found = &mut self.found;
            if found.len == NONE - 1 {
                return Err(Stop::Memory);
            }
            let entry = &mut found.states[state as usize];
            found.visits.push(Visit { node, state, parent, label, earlier: entry.last })?;
            (entry.first, entry.last) = (entry.first.min(found.len), found.len);
            found.len += 1;
        }
        Ok(())
    }

    /// Lists the states for the disjuncts of a demand, and returns where the list starts.
    #[cold]
    fn list(&mut self, demand: Id) -> Result<u32, Stop> {
        self.meter.poll()?;
        self.terms.account(self.meter)?;
        let start = u32::try_from(self.targets.len()).map_err(|_| Stop::Memory)?;
        for demand in self.terms.parts(Mode::Any, demand) {
            let fresh = self.found.states.len() as u32;
            let state = *self.numbers.entry(demand).or_insert(fresh);
            if state == fresh {
                self.found.states.push(State { demand, first: NONE, last: NONE })?;
                self.moves.repeat(self.alphabet, NONE)?;
                self.seen.repeat(rows::width(self.graph.len()), 0)?;
            }
            self.targets.push(state)?;
        }
        self.targets.push(NONE)?;
        Ok(start)
    }
}

/// What remains of a demand after an edge with these atoms.
fn derive(terms: &mut Terms, demand: Id, atoms: &[u64]) -> Id {
    terms.rewrite(demand, &|terms, id| match (terms.kind(id), terms.get(id)) {
        (Kind::Now, _) => Some((terms.evaluate(id, &|atom| rows::has(atoms, atom).into()) & 1) as Id),
        (Kind::Limit, _) => Some(id),
        (_, &Term::Modal(mode, body)) => {
            let body = derive(terms, body, atoms);
            Some(terms.join(mode, [body, id]))
        }
        _ => None,
    })
}
