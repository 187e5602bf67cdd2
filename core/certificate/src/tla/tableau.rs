//! The product of the state graph with a tableau for "the behaviour is fair, and violates the property".
//!
//! A *promise* is a set of terms that the rest of the behaviour is to satisfy. Every such behaviour has a path through
//! the product on which each promise is true, and which keeps each `<>` as soon as it can. So if no path is fair in the
//! sense of [`Tableau::debt`], the property holds. The construction is that of Gastin and Oddoux, "Fast LTL to Büchi
//! automata translation" (2001), except that fairness stays a Streett pair.
//!
//! An atom that cannot be evaluated counts as true under either sign, which can only add paths.

use alloc::format;
use alloc::vec;
use alloc::vec::Vec;

use hashbrown::HashMap;
use ravel_base::Meter;
use ravel_tla_reference::{Error, ErrorKind, Evaluator, Shape, Skeleton, Term, Truth};

use super::Account;
use super::closure::Graph;
use super::subject::Subject;
use crate::Refusal;

/// The most ways to satisfy one formula on one step.
const WAYS: usize = 1 << 12;

/// Ascending, without repeats.
type Promise = Vec<Term>;

pub struct Formulas {
    pub skeleton: Skeleton,
    /// For each temporal property, the fairness and its negation.
    pub violations: Vec<Promise>,
}

impl Formulas {
    /// `None` if there is nothing temporal to prove.
    pub fn unfold(subject: &Subject, evaluator: &mut Evaluator) -> Result<Option<Formulas>, Refusal> {
        let properties = &subject.model.temporal_properties;
        if properties.is_empty() {
            return Ok(None);
        }
        let mut skeleton = Skeleton::default();
        let mut unfold = |formula| {
            evaluator.unfold_temporal(formula, &mut skeleton).map_err(|error: Error| match error.kind {
                ErrorKind::Stopped(stop) => stop.into(),
                _ => Refusal::Undecided(format!("a temporal formula cannot be unfolded: {}", error.diagnostic.message)),
            })
        };
        let fairness = subject.fairness().iter().map(|&formula| unfold(formula)).collect::<Result<Vec<_>, _>>()?;
        let violations = properties.iter().map(|property| Ok(union(&fairness, &[!unfold(property.expr)?])));
        let violations = violations.collect::<Result<_, Refusal>>()?;
        Ok(Some(Formulas { skeleton, violations }))
    }
}

fn union(one: &[Term], other: &[Term]) -> Promise {
    let mut terms = [one, other].concat();
    terms.sort();
    terms.dedup();
    terms
}

pub struct Tableau<'a> {
    shapes: &'a [Shape],
    /// For each shape, whether `[]` occurs in it.
    temporal: Vec<bool>,
    meter: &'a Meter,
}

impl<'a> Tableau<'a> {
    pub fn new(shapes: &'a [Shape], meter: &'a Meter) -> Self {
        let mut temporal: Vec<bool> = Vec::new();
        for shape in shapes {
            temporal.push(match shape {
                Shape::Atom(_) => false,
                Shape::And(terms) => terms.iter().any(|term| temporal[term.shape()]),
                Shape::Always(_) => true,
            });
        }
        Tableau { shapes, temporal, meter }
    }

    /// Whether a term without `[]` may be true of a step.
    fn allows(&self, term: Term, step: &[Truth]) -> bool {
        match (&self.shapes[term.shape()], term.is_negated()) {
            (Shape::Atom(atom), false) => step[*atom] != Truth::False,
            (Shape::Atom(atom), true) => step[*atom] != Truth::True,
            (Shape::And(terms), false) => terms.iter().all(|&term| self.allows(term, step)),
            (Shape::And(terms), true) => terms.iter().any(|&term| self.allows(!term, step)),
            (Shape::Always(_), _) => true,
        }
    }

    /// `p`, if the term is `[]p`.
    fn always(&self, term: Term) -> Option<Term> {
        match self.shapes[term.shape()] {
            Shape::Always(operand) if !term.is_negated() => Some(operand),
            _ => None,
        }
    }

    /// `q`, if the term is `[]<>q` and `q` has no `[]`.
    fn recurring(&self, term: Term) -> Option<Term> {
        self.always(!self.always(term)?).map(|never| !never).filter(|q| !self.temporal[q.shape()])
    }

    /// `(p, q)`, if the term is `<>[]p \/ []<>q` or one half of that. It is true of all suffixes or of none.
    fn streett(&self, term: Term) -> Option<(Term, Term)> {
        let both = |one: Term, other: Term| Some((!self.recurring(!one)?, self.recurring(other)?));
        match &self.shapes[term.shape()] {
            Shape::And(terms) if term.is_negated() && terms.len() == 2 => {
                both(!terms[0], !terms[1]).or_else(|| both(!terms[1], !terms[0]))
            }
            _ => {
                let recurs = self.recurring(term).map(|q| (Term::FALSE, q));
                recurs.or_else(|| self.recurring(!term).map(|q| (!q, Term::FALSE)))
            }
        }
    }

    /// The promises of which the next position must keep one, for `term` to be true at this step.
    fn ways(&self, term: Term, step: &[Truth]) -> Result<Vec<Promise>, Refusal> {
        if !self.temporal[term.shape()] {
            return Ok(if self.allows(term, step) { vec![Promise::new()] } else { Vec::new() });
        } else if self.streett(term).is_some() {
            return Ok(vec![vec![term]]);
        }
        self.meter.poll()?;
        match (&self.shapes[term.shape()], term.is_negated()) {
            (Shape::And(terms), false) => self.ways_of_all(terms, step),
            (Shape::And(terms), true) => {
                terms.iter().try_fold(Vec::new(), |ways, &term| least([ways, self.ways(!term, step)?].concat()))
            }
            (&Shape::Always(operand), false) => {
                least(self.ways(operand, step)?.iter().map(|way| union(way, &[term])).collect())
            }
            (&Shape::Always(operand), true) => least([self.ways(!operand, step)?, vec![vec![term]]].concat()),
            (Shape::Atom(_), _) => Ok(vec![Promise::new()]),
        }
    }

    fn ways_of_all(&self, terms: &[Term], step: &[Truth]) -> Result<Vec<Promise>, Refusal> {
        terms.iter().try_fold(vec![Promise::new()], |ways, &term| {
            let others = self.ways(term, step)?;
            let pairs = ways.iter().flat_map(|way| others.iter().map(|other| union(way, other)));
            least(pairs.take(WAYS + 1).collect())
        })
    }

    /// How a step into `promise` stands with one of its terms. `None` if the step may pay what the term asks for, or the
    /// term is no `<>` or Streett pair of the promise. Otherwise, whether the step *adds* to the debt.
    ///
    /// A path is unfair if from some point on no step pays, and infinitely many add.
    pub fn debt(&self, term: Term, promise: &[Term], step: &[Truth]) -> Option<bool> {
        promise.binary_search(&term).ok()?;
        match self.streett(term) {
            Some((p, q)) => (!self.allows(q, step)).then(|| !self.allows(p, step)),
            // A `<>` is in a promise only because this step has put it off.
            None => self.always(!term).map(|_| true),
        }
    }
}

/// Nodes and edges have 32-bit numbers, and one round may add many before they are counted again.
fn check_size(count: usize) -> Result<(), Refusal> {
    if count > i32::MAX as usize {
        return Err(Refusal::Undecided("the graph for a temporal property is too large".into()));
    }
    Ok(())
}

/// Without the promises that ask for more than another does.
fn least(mut ways: Vec<Promise>) -> Result<Vec<Promise>, Refusal> {
    if ways.len() > WAYS {
        return Err(Refusal::Undecided("the tableau for a temporal property is too large".into()));
    }
    ways.sort_unstable_by_key(Vec::len);
    let mut kept: Vec<Promise> = Vec::new();
    for way in ways {
        if !kept.iter().any(|less| less.iter().all(|term| way.binary_search(term).is_ok())) {
            kept.push(way);
        }
    }
    Ok(kept)
}

#[derive(Clone, Copy)]
pub struct Edge {
    pub from: u32,
    pub to: u32,
    pub label: u32,
}

pub struct Product<'a> {
    tableau: &'a Tableau<'a>,
    labels: &'a [Vec<Truth>],
    promises: Vec<Promise>,
    /// A state and a promise, for each node that can be reached.
    pub nodes: Vec<(u32, u32)>,
    /// Ascending by the node that they leave.
    pub edges: Vec<Edge>,
    pub account: Account,
}

/// The index of an item, which is added if it is new.
fn intern<T: Clone + Eq + core::hash::Hash>(list: &mut Vec<T>, indices: &mut HashMap<T, u32>, item: T) -> u32 {
    *indices.entry(item).or_insert_with_key(|item| {
        list.push(item.clone());
        list.len() as u32 - 1
    })
}

impl<'a> Product<'a> {
    pub fn new(
        tableau: &'a Tableau,
        graph: &'a Graph,
        violation: &[Term],
        mut account: Account,
    ) -> Result<Self, Refusal> {
        let (mut promises, mut promise_indices) = (Vec::new(), HashMap::new());
        let (mut nodes, mut node_indices, mut edges) = (Vec::new(), HashMap::new(), Vec::new());
        let mut moves: HashMap<(u32, u32), Vec<u32>> = HashMap::new();
        let first = intern(&mut promises, &mut promise_indices, violation.to_vec());
        for step in &graph.initial {
            intern(&mut nodes, &mut node_indices, (step.to, first));
        }
        let mut from = 0;
        while let Some(&(state, promise)) = nodes.get(from as usize) {
            if from % 256 == 0 {
                tableau.meter.poll()?;
            }
            for step in &graph.steps[state as usize] {
                if !moves.contains_key(&(promise, step.label)) {
                    let ways = tableau.ways_of_all(&promises[promise as usize], &graph.labels[step.label as usize])?;
                    let known = promises.len();
                    let ways: Vec<_> =
                        ways.into_iter().map(|way| intern(&mut promises, &mut promise_indices, way)).collect();
                    let terms: usize = promises[known..].iter().map(|promise| 16 + promise.len()).sum();
                    account.add(96 + 4 * ways.len() + 8 * terms)?;
                    moves.insert((promise, step.label), ways);
                }
                for &next in &moves[&(promise, step.label)] {
                    account.add(2 * size_of::<Edge>())?;
                    let to = intern(&mut nodes, &mut node_indices, (step.to, next));
                    edges.push(Edge { from, to, label: step.label });
                }
            }
            account.add(96)?;
            check_size(nodes.len().max(edges.len()))?;
            from += 1;
        }
        Ok(Product { tableau, labels: &graph.labels, promises, nodes, edges, account })
    }

    pub fn promise(&self, node: u32) -> &[Term] {
        &self.promises[self.nodes[node as usize].1 as usize]
    }

    /// As [`Tableau::debt`].
    pub fn debt(&self, term: Term, edge: &Edge) -> Option<bool> {
        self.tableau.debt(term, self.promise(edge.to), &self.labels[edge.label as usize])
    }

    /// The nodes in the order of the evidence: by state, and then by promise.
    pub fn order(&self) -> Vec<u32> {
        let mut order: Vec<_> = (0..self.nodes.len() as u32).collect();
        order.sort_unstable_by_key(|&node| (self.nodes[node as usize].0, self.promise(node)));
        order
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    // Limit: Nodes or edges in the graph for one temporal property
    #[test]
    fn a_graph_that_outgrows_its_numbers_is_undecided() {
        assert_eq!(check_size((1 << 31) - 1), Ok(()));
        assert!(matches!(check_size(1 << 31), Err(Refusal::Undecided(_))));
    }
}
