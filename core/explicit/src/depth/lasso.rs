//! Looks for a path that an automaton accepts. It explores their product depth first, and each time that this has
//! doubled asks [`Question`] for a cycle with every mark. A state without steps repeats for ever.

use alloc::boxed::Box;
use alloc::sync::Arc;
use alloc::vec::Vec;

use ravel_base::{Meter, Step, Stop};

use super::numbers::Numbers;
use super::{Cursor, NO_STEP, step_after};
use crate::list::List;
use crate::record::steps_of;
use crate::temporal::{Automaton, Edge, Formula, Graph, Question, Refusal};

/// The step by which a state without steps repeats.
const STAY: u32 = NO_STEP - 1;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Sighting {
    /// The steps from `loop_start` on repeat, and there are none if the last state has none. Without a loop, any way of
    /// going on is accepted.
    Accepted {
        steps: Vec<u32>,
        loop_start: Option<usize>,
    },
    Nothing,
    /// There is nothing within the depth, but there is more.
    CutShort,
}

#[derive(Clone, Copy)]
struct Visit {
    number: u32,
    state: u32,
    atoms: u64,
    /// The automaton's move that is being followed, and the last step that was tried with it.
    choice: u32,
    last: u32,
}

#[derive(Clone, Copy)]
struct Hop {
    from: u32,
    step: u32,
    to: u32,
    /// Its place among the automaton's distinct sets of marks.
    marks: u32,
}

pub struct LassoSearch {
    automaton: Arc<Automaton>,
    /// For each state of the automaton, the atoms that it reads.
    reads: Vec<u64>,
    mark_sets: Vec<u64>,
    depth: usize,
    cut: bool,
    numbers: Numbers,
    path: List<Visit>,
    /// Those that led to a new pair, and those with marks. No other is needed for a lasso.
    hops: List<Hop>,
    next_look: usize,
    /// Whether a hop with marks has led to a known pair since the last look.
    may_loop: bool,
    meter: Arc<Meter>,
}

impl LassoSearch {
    pub fn new(automaton: Arc<Automaton>, depth: usize, meter: &Arc<Meter>) -> LassoSearch {
        let reads = automaton.moves.iter().map(|moves| moves.iter().fold(0, |all, it| all | it.needs | it.bans));
        let mut mark_sets: Vec<_> = automaton.moves.iter().flatten().map(|it| it.marks).collect();
        mark_sets.sort_unstable();
        mark_sets.dedup();
        LassoSearch {
            reads: reads.collect(),
            automaton,
            mark_sets,
            depth,
            cut: false,
            numbers: Numbers::new(meter),
            path: List::new(meter),
            hops: List::new(meter),
            next_look: 0,
            may_loop: false,
            meter: meter.clone(),
        }
    }

    /// How many pairs of states it holds.
    pub fn stored(&self) -> usize {
        self.numbers.len()
    }

    pub fn run(&mut self, cursor: &mut impl Cursor, steps: usize) -> Result<Step<Sighting>, Stop> {
        if self.numbers.len() == 0 {
            self.numbers.of(cursor.fingerprint(), 0)?;
            self.enter(cursor, 0, 0)?;
        }
        for _ in 0..steps {
            if self.may_loop && (self.hops.len() >= self.next_look || self.path.is_empty()) {
                (self.may_loop, self.next_look) = (false, 2 * self.hops.len());
                if let Some(lasso) = self.look()? {
                    return Ok(Step::Done(lasso));
                }
            }
            if let Some(sighting) = self.advance(cursor)? {
                return Ok(Step::Done(sighting));
            }
        }
        Ok(Step::Paused)
    }

    fn enter(&mut self, cursor: &impl Cursor, number: u32, state: u32) -> Result<(), Stop> {
        let (mut unread, mut atoms) = (self.reads[state as usize], 0);
        while unread != 0 {
            atoms |= u64::from(cursor.holds(unread.trailing_zeros())) << unread.trailing_zeros();
            unread &= unread - 1;
        }
        self.path.push(Visit { number, state, atoms, choice: 0, last: NO_STEP })
    }

    fn advance(&mut self, cursor: &mut impl Cursor) -> Result<Option<Sighting>, Stop> {
        let too_deep = self.path.len() > self.depth;
        let Some(visit) = self.path.last_mut() else {
            return Ok(Some(if self.cut { Sighting::CutShort } else { Sighting::Nothing }));
        };
        let moves = &self.automaton.moves[visit.state as usize][visit.choice as usize..];
        let allowed = moves.iter().position(|it| it.allows(visit.atoms));
        self.cut |= too_deep && allowed.is_some();
        let Some(skipped) = allowed.filter(|_| !too_deep) else {
            self.path.pop();
            self.path.last().filter(|parent| parent.last != STAY).into_iter().for_each(|it| cursor.undo(it.last));
            return Ok(None);
        };
        let chosen = moves[skipped];
        visit.choice += skipped as u32;
        if self.automaton.content == Some(chosen.target) {
            let steps = self.path[..self.path.len() - 1].iter().map(|visit| visit.last).filter(|&step| step != STAY);
            return Ok(Some(Sighting::Accepted { steps: steps.collect(), loop_start: None }));
        }
        let next = if visit.last == STAY { None } else { step_after(cursor, visit.last) };
        let Some(step) = next.or((visit.last == NO_STEP).then_some(STAY)) else {
            (visit.choice, visit.last) = (visit.choice + 1, NO_STEP);
            return Ok(None);
        };
        visit.last = step;
        let target = if step == STAY { cursor.fingerprint() } else { cursor.peek(step) };
        let (from, (to, is_new)) = (visit.number, self.numbers.of(target, chosen.target)?);
        if is_new || chosen.marks != 0 {
            let marks = self.mark_sets.partition_point(|&marks| marks < chosen.marks) as u32;
            self.hops.push(Hop { from, step, to, marks })?;
            self.may_loop |= !is_new;
        }
        if is_new {
            if step != STAY {
                cursor.take(step)?;
            }
            self.enter(cursor, to, chosen.target)?;
        }
        Ok(None)
    }

    fn look(&mut self) -> Result<Option<Sighting>, Stop> {
        let graph = self.graph()?;
        let recurs = |mark| Formula::Always(Box::new(Formula::Eventually(Box::new(Formula::Atom(mark)))));
        let fairness: Vec<_> = (0..64).filter(|mark| self.automaton.marks >> mark & 1 == 1).map(recurs).collect();
        let question = Question::new(&fairness, &Formula::Const(false), &self.meter).map_err(|it| match it {
            Refusal::TooLarge => Stop::States,
            Refusal::Stopped(stop) => stop,
        })?;
        let Some(lasso) = question.violation(&graph, &self.meter)? else { return Ok(None) };
        // Parallel hops differ in their marks, but any of them passes through the same states.
        self.hops.sort_unstable_by_key(|hop| (hop.from, hop.to));
        let step = |pair| self.hops[self.hops.partition_point(|hop| (hop.from, hop.to) < pair)].step;
        let mut steps: Vec<_> = steps_of(&lasso).map(step).collect();
        steps.retain(|&step| step != STAY);
        let stays = steps.len() < lasso.nodes.len();
        Ok(Some(Sighting::Accepted { loop_start: Some(if stays { steps.len() } else { lasso.loop_start }), steps }))
    }

    fn graph(&self) -> Result<Graph, Stop> {
        let mut graph = Graph::new(64, &self.meter);
        let labels: Vec<_> = self.mark_sets.iter().map(|&marks| graph.label(&[marks])).collect();
        // A counting sort, after which each node's edges start at its count.
        let mut starts = List::filled(&self.meter, self.numbers.len() + 1, 0)?;
        self.hops.iter().for_each(|hop| starts[hop.from as usize] += 1);
        (1..starts.len()).for_each(|node| starts[node] += starts[node - 1]);
        let mut edges = List::filled(&self.meter, self.hops.len(), Edge { target: 0, label: 0 })?;
        for hop in self.hops.iter() {
            starts[hop.from as usize] -= 1;
            edges[starts[hop.from as usize]] = Edge { target: hop.to, label: labels[hop.marks as usize] };
        }
        starts.windows(2).try_for_each(|range| graph.push_node(&edges[range[0]..range[1]]))?;
        graph.set_initial(1);
        Ok(graph)
    }
}
