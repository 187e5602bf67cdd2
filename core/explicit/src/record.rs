//! The graph of a search that has temporal questions to answer.

use alloc::sync::Arc;
use alloc::vec::Vec;

use ravel_base::{Meter, Stop};

use crate::seen::Seen;
use crate::temporal::{Edge, Graph, Lasso, Question};
use crate::{Counts, Fingerprint, Model, Path, Successors, label_words};

/// The graph is examined before it is complete once it has this many states, and then each time that it has grown
/// fourfold. So a violation is found in an endless search too.
const FIRST_LOOK: u64 = 100_000;

/// All the steps from the states of one task, duplicates included.
#[derive(Default)]
pub(crate) struct Steps {
    pub targets: Vec<Fingerprint>,
    /// As in [`Successors::labels`].
    pub labels: Vec<u64>,
    /// For each state, where its targets end.
    pub ends: Vec<usize>,
}

impl Steps {
    pub fn add<W>(&mut self, out: &Successors<W>, ends: &[u32]) {
        let before = self.targets.len();
        self.ends.extend(ends.iter().map(|&end| before + end as usize));
        self.targets.extend(out.list.iter().map(|successor| successor.fingerprint));
        self.labels.extend_from_slice(&out.labels);
    }

    /// Adds the states as nodes. A step to a state without a rank leaves the model, and is left out.
    pub fn push_to(&self, graph: &mut Graph, atoms: usize, ranks: &[Option<u32>]) -> Result<(), Stop> {
        let (mut labels, mut edges, mut start) = (self.labels.chunks_exact(label_words(atoms)), Vec::new(), 0);
        for &end in &self.ends {
            let targets = ranks[start..end].iter().copied().chain([Some(graph.len() as u32)]);
            edges.clear();
            edges.extend(
                targets
                    .zip(&mut labels)
                    .filter_map(|(target, bits)| Some(Edge { target: target?, label: graph.label(bits) })),
            );
            edges.sort_unstable_by_key(|edge| (edge.target, edge.label));
            edges.dedup_by_key(|edge| (edge.target, edge.label));
            graph.push_node(&edges)?;
            start = end;
        }
        Ok(())
    }
}

/// A behaviour that breaks a temporal property.
#[derive(Debug)]
pub struct Cycle {
    /// Its place among the questions.
    pub question: usize,
    /// It ends with the step that closes the loop.
    pub path: Path,
    pub loop_start: usize,
}

pub(crate) fn first_violation(
    questions: &[Question],
    graph: &Graph,
    meter: &Arc<Meter>,
) -> Result<Option<(usize, Lasso)>, Stop> {
    let found = questions
        .iter()
        .enumerate()
        .map(|(at, question)| Ok(question.violation(graph, meter)?.map(|lasso| (at, lasso))));
    found.filter_map(Result::transpose).next().transpose()
}

/// The pairs of nodes that a lasso steps between, the closing step included.
pub(crate) fn steps_of(lasso: &Lasso) -> impl Iterator<Item = (u32, u32)> {
    lasso.nodes.iter().copied().zip(lasso.nodes[1..].iter().copied().chain([lasso.nodes[lasso.loop_start]]))
}

pub(crate) struct Record {
    pub graph: Graph,
    pub atoms: usize,
    pub questions: Vec<Question>,
    pub next_look: u64,
}

impl Record {
    pub fn new(atoms: usize, questions: Vec<Question>, meter: &Arc<Meter>) -> Record {
        Record { graph: Graph::new(atoms, meter), atoms, questions, next_look: FIRST_LOOK }
    }

    pub fn is_due(&mut self, counts: &Counts) -> bool {
        let due = counts.distinct >= self.next_look;
        if due {
            self.next_look = counts.distinct * 4;
        }
        due
    }
}

/// Extends a path, which leads to the lasso's first node, along the lasso. `None` if the model no longer has its steps.
pub(crate) fn follow<M: Model>(
    model: &M,
    worker: &mut M::Worker,
    seen: &Seen,
    mut path: Path,
    lasso: &Lasso,
) -> Option<Path> {
    let (mut state, mut out) = (path.replay(model, worker)?.pop()?, Successors::default());
    for (from, to) in steps_of(lasso) {
        if from == to {
            path.0.push(Path::STUTTER);
            continue;
        }
        model.locate(worker, path.0.len() as u64, &Counts::default());
        model.expand(worker, &state, &mut out).ok()?;
        let choice = out.list.iter().position(|successor| seen.rank(successor.fingerprint) == Ok(Some(to)))?;
        state = out.words.chunks_exact(model.width()).nth(choice)?.to_vec();
        model.keep(worker, &mut state).ok()?;
        path.0.push(choice as u32);
        out.clear();
        model.release(worker);
    }
    Some(path)
}
