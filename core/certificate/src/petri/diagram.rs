//! Sets of markings as decision diagrams, with just enough to find the markings that satisfy a predicate.
//!
//! Every path passes every level, and equal sets are one node. An operation takes many nodes of one level at once, and
//! goes down level by level and then up again, so its stack does not grow with the net.

use alloc::rc::Rc;
use alloc::vec;
use alloc::vec::Vec;
use core::hash::Hash;

use hashbrown::HashMap;
use ravel_base::Stop;
use ravel_petri_net::{Predicate, Sum};

use super::evidence::Level;
use super::work::Work;

pub type Node = u32;

/// The empty set, in any level.
pub const EMPTY: Node = 0;

/// Where a path ends, below the last level.
const END: Node = 1;

type Edges = Rc<[(i64, Node)]>;

/// What an operation makes of one state: a node, or token counts that lead to states of the next level.
enum Outcome<S> {
    Known(Node),
    Edges(Vec<(i64, S)>),
}

pub struct Diagram<'a> {
    pub root: Node,
    /// The place of each level, from the top, and the level of each place.
    pub order: Vec<u32>,
    pub level_of: Vec<usize>,
    /// The nodes that each level came with, and its largest token count.
    pub nodes: Vec<Vec<Node>>,
    largest: Vec<i64>,
    edges: Vec<Edges>,
    unique: HashMap<Edges, Node>,
    work: Work<'a>,
}

impl<'a> Diagram<'a> {
    pub fn new(levels: &[(u32, Level)], mut work: Work<'a>) -> Result<Diagram<'a>, Stop> {
        let depth = levels.len();
        work.keep(64 * depth)?;
        let mut diagram = Diagram {
            root: EMPTY,
            order: levels.iter().map(|level| level.0).collect(),
            level_of: vec![0; depth],
            nodes: vec![vec![END]; depth + 1],
            largest: vec![0; depth],
            edges: vec![Rc::from([]); 2],
            unique: HashMap::new(),
            work,
        };
        for (level, (place, nodes)) in levels.iter().enumerate().rev() {
            diagram.level_of[*place as usize] = level;
            diagram.largest[level] = nodes.iter().flatten().map(|edge| edge.0).max().unwrap_or(0);
            let below = diagram.nodes[level + 1].clone();
            let own = nodes.iter().map(|edges| diagram.node(edges.iter().map(|edge| (edge.0, below[edge.1 as usize]))));
            diagram.nodes[level] = own.collect::<Result<_, _>>()?;
        }
        diagram.root = diagram.nodes[0].first().copied().unwrap_or(EMPTY);
        Ok(diagram)
    }

    pub fn edges(&self, node: Node) -> &[(i64, Node)] {
        &self.edges[node as usize]
    }

    pub fn child(&self, node: Node, tokens: i64) -> Node {
        let edges = self.edges(node);
        edges.binary_search_by_key(&tokens, |edge| edge.0).map_or(EMPTY, |at| edges[at].1)
    }

    fn node(&mut self, edges: impl Iterator<Item = (i64, Node)>) -> Result<Node, Stop> {
        let edges: Vec<_> = edges.filter(|edge| edge.1 != EMPTY).collect();
        self.work.step(edges.len())?;
        if edges.is_empty() {
            return Ok(EMPTY);
        } else if let Some(&known) = self.unique.get(&edges[..]) {
            return Ok(known);
        }
        self.work.keep(128 + 16 * edges.len())?;
        let (node, edges) = (Node::try_from(self.edges.len()).map_err(|_| Stop::Memory)?, Edges::from(edges));
        self.edges.push(edges.clone());
        self.unique.insert(edges, node);
        Ok(node)
    }

    /// The node for each of some states of the level `top`. `expand` must know every state below the last level.
    /// `finish` may change the nodes of a level, given its states, before the level above is made of them.
    fn build<S: Copy + Eq + Hash>(
        &mut self,
        top: usize,
        mut states: Vec<S>,
        expand: impl Fn(&Self, usize, S) -> Outcome<S>,
        mut finish: impl FnMut(&mut Self, usize, &[S], Vec<Node>) -> Result<Vec<Node>, Stop>,
    ) -> Result<Vec<Node>, Stop> {
        let (mut layers, mut work) = (Vec::new(), Work::new(self.work.meter)?);
        while !states.is_empty() {
            let (mut next, mut positions, mut outcomes) = (Vec::new(), HashMap::new(), Vec::new());
            let mut position = |state| {
                *positions.entry(state).or_insert_with(|| {
                    next.push(state);
                    next.len() - 1
                })
            };
            for &state in &states {
                work.keep(64 + 3 * size_of::<S>())?;
                outcomes.push(match expand(self, top + layers.len(), state) {
                    Outcome::Known(node) => Outcome::Known(node),
                    Outcome::Edges(edges) => {
                        work.keep((16 + size_of::<S>()) * edges.len())?;
                        Outcome::Edges(edges.into_iter().map(|edge| (edge.0, position(edge.1))).collect())
                    }
                });
            }
            layers.push((core::mem::replace(&mut states, next), outcomes));
        }
        let mut below = Vec::new();
        while let Some((states, outcomes)) = layers.pop() {
            let nodes = outcomes.into_iter().map(|outcome| match outcome {
                Outcome::Known(node) => Ok(node),
                Outcome::Edges(edges) => self.node(edges.into_iter().map(|edge| (edge.0, below[edge.1]))),
            });
            let nodes = nodes.collect::<Result<_, _>>()?;
            below = finish(self, top + layers.len(), &states, nodes)?;
        }
        Ok(below)
    }

    fn unions(&mut self, level: usize, these: &[Node], those: &[Node]) -> Result<Vec<Node>, Stop> {
        let expand = |diagram: &Self, _, (one, other)| {
            if one == other || one == EMPTY || other == EMPTY {
                return Outcome::Known(Node::max(one, other));
            }
            let mut counts: Vec<i64> =
                diagram.edges(one).iter().chain(diagram.edges(other)).map(|edge| edge.0).collect();
            counts.sort();
            counts.dedup();
            let edge = |tokens| (tokens, (diagram.child(one, tokens), diagram.child(other, tokens)));
            Outcome::Edges(counts.into_iter().map(edge).collect())
        };
        let pairs = these.iter().copied().zip(those.iter().copied()).collect();
        self.build(level, pairs, expand, |_, _, _, nodes| Ok(nodes))
    }

    /// A state is a node, and what the places from there on may still add up to.
    fn at_most(&mut self, level: usize, nodes: &[Node], sum: &Sum, most: i64) -> Result<Vec<Node>, Stop> {
        let mut terms: Vec<_> = sum.0.iter().map(|term| (self.level_of[term.0 as usize], i128::from(term.1))).collect();
        terms.sort_unstable();
        // The least and the most that the terms from each one on can add up to.
        let mut ranges = vec![(0, 0); terms.len() + 1];
        for (at, &(level, factor)) in terms.iter().enumerate().rev() {
            let extreme = factor * i128::from(self.largest[level]);
            ranges[at] = (ranges[at + 1].0 + extreme.min(0), ranges[at + 1].1 + extreme.max(0));
        }
        let expand = |diagram: &Self, level, (node, room): (Node, i128)| {
            let at = terms.partition_point(|term| term.0 < level);
            if room < ranges[at].0 {
                return Outcome::Known(EMPTY);
            } else if room >= ranges[at].1 {
                return Outcome::Known(node);
            }
            let factor = if terms[at].0 == level { terms[at].1 } else { 0 };
            let edge = |&(tokens, child): &(i64, Node)| (tokens, (child, room - factor * i128::from(tokens)));
            Outcome::Edges(diagram.edges(node).iter().map(edge).collect())
        };
        self.build(level, nodes.iter().map(|&node| (node, most.into())).collect(), expand, |_, _, _, nodes| Ok(nodes))
    }

    /// The highest level that a predicate reads, or the one below the last.
    fn top(&self, predicate: &Predicate) -> usize {
        let mut top = self.order.len();
        predicate.each_comparison(&mut |sum, _| {
            top = sum.0.iter().map(|term| self.level_of[term.0 as usize]).fold(top, usize::min);
        });
        top
    }

    /// What is left of each node by a predicate that reads no level above theirs.
    pub fn select(&mut self, level: usize, nodes: &[Node], predicate: &Predicate) -> Result<Vec<Node>, Stop> {
        let (all, parts) = match predicate {
            Predicate::AtMost(sum, most) => return self.at_most(level, nodes, sum, *most),
            Predicate::And(parts) => (true, parts),
            Predicate::Or(parts) => (false, parts),
        };
        // Each part is applied at the highest level that it reads, on the way up, so the levels above are made once.
        let mut parts: Vec<_> = parts.iter().map(|part| (self.top(part), part)).collect();
        parts.sort_by_key(|part| part.0);
        let lowest = parts.last().map_or(level, |part| part.0);
        let expand = |diagram: &Self, level, node| match level == lowest {
            true => Outcome::Known(if all { node } else { EMPTY }),
            false => Outcome::Edges(diagram.edges(node).to_vec()),
        };
        self.build(level, nodes.to_vec(), expand, |diagram, level, whole, mut kept| {
            let here = &parts[parts.partition_point(|part| part.0 < level)..];
            for (_, part) in here.iter().take_while(|part| part.0 == level) {
                let selected = diagram.select(level, if all { &kept } else { whole }, part)?;
                kept = if all { selected } else { diagram.unions(level, &kept, &selected)? };
            }
            Ok(kept)
        })
    }
}
