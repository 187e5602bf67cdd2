//! The main loop: it blocks the bad states of the last frame, opens a new frame, and moves each lemma as far on as it
//! holds. When two frames are equal, they are an invariant.

use alloc::collections::BinaryHeap;
use alloc::vec::Vec;
use core::cmp::Reverse;

use ravel_base::{Meter, Stop};
use ravel_circuit::Lit;

use super::frames::{Cube, Frames};
use super::generalise::Effort;
use super::model::Model;
use super::orbits::Permutation;
use super::query::{Activity, Step};
use super::samples::Samples;
use crate::cnf::Loaded;
use crate::engine::Answer;
use crate::sat::{Outcome, Solver};

/// States that reach the bad literal. None of them is initial.
struct Obligation {
    cube: Cube,
    /// The inputs that are true in the step from them.
    inputs: Vec<Lit>,
    /// Where that step leads. Absent if it is the bad one.
    successor: Option<usize>,
    /// The steps after that one.
    distance: usize,
    /// How many predecessors it has had of late.
    trouble: f32,
}

/// An obligation to block at a frame. The lowest frame comes first, and then the obligation furthest from the end.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Task {
    frame: Reverse<usize>,
    distance: usize,
    obligation: usize,
}

const TICKS_PER_POLL: u64 = 50_000;

/// One tick in so many goes to samples, until there are enough.
const SAMPLING: u64 = 4;

pub struct Search<S> {
    pub model: Model,
    pub frames: Frames<S>,
    /// Whether the constraints are true by themselves until a run is bad.
    pub has_facts: bool,
    pub samples: Samples,
    pub permutations: Vec<Permutation>,
    /// It has the gates, and the constraints if they are facts.
    pub lifter: Loaded<S>,
    pub lifts: usize,
    pub activity: Activity,
    obligations: Vec<Obligation>,
    obligation_bytes: usize,
    tasks: BinaryHeap<Task>,
    /// The frame whose lemmas are being moved on, if any.
    pushing: Option<usize>,
    /// The ticks that it has been given, and those that it has used. What it overdraws, it makes up for by pausing.
    granted: u64,
    pub spent: u64,
    pub lemma_deadline: u64,
    next_poll: u64,
}

impl<S: Solver> Search<S> {
    pub fn new(model: Model) -> Search<S> {
        Search {
            frames: Frames::new(),
            lifter: Loaded::new(&model.cnf),
            lifts: 0,
            has_facts: false,
            samples: Samples::default(),
            permutations: Vec::new(),
            activity: Activity::new(model.latches()),
            obligations: Vec::new(),
            obligation_bytes: 0,
            tasks: BinaryHeap::new(),
            pushing: None,
            granted: 0,
            spent: 0,
            lemma_deadline: 0,
            next_poll: 0,
            model,
        }
    }

    fn budget(&self) -> u64 {
        self.granted.saturating_sub(self.spent).max(1)
    }

    /// Does one query's worth of work, with what follows from its answer. After a pause it asks the same query again.
    fn advance(&mut self, meter: &Meter) -> Result<Option<Answer>, Stop> {
        if let Some(frame) = self.pushing {
            return self.push(frame, meter);
        }
        let last = self.frames.last();
        if let Some(&task) = self.tasks.peek().filter(|task| task.frame.0 <= last) {
            return self.block(task.obligation, task.frame.0, meter);
        }
        match self.ask(last, &[self.model.bad], None, self.budget(), meter)? {
            Outcome::Sat => {
                let step = self.lift(last, &[self.model.bad], meter)?;
                return Ok(self.oblige(step, None, last));
            }
            Outcome::Unsat => {
                self.frames.extend();
                self.start_pushing(1);
            }
            Outcome::Paused => {}
        }
        Ok(None)
    }

    /// Works on the first task.
    fn block(&mut self, index: usize, frame: usize, meter: &Meter) -> Result<Option<Answer>, Stop> {
        let cube = self.obligations[index].cube.clone();
        let reached = match self.frames.last_excluding(&cube, frame) {
            Some(reached) => reached,
            None => match self.can_enter(frame - 1, &cube.lits, self.budget(), meter)? {
                Outcome::Unsat => self.learn(frame, &cube.lits, self.effort(index), meter)?,
                Outcome::Sat => {
                    self.obligations[index].trouble += 1.0;
                    let step = self.lift(frame - 1, &self.entering(&cube.lits), meter)?;
                    return Ok(self.oblige(step, Some(index), frame - 1));
                }
                Outcome::Paused => return Ok(None),
            },
        };
        // It will have to be blocked in the later frames too, and trying that now finds witnesses longer than the frames.
        if let Some(mut task) = self.tasks.peek_mut() {
            task.frame = Reverse(reached + 1);
        }
        (frame..=reached).for_each(|_| self.obligations[index].trouble *= 0.6);
        Ok(None)
    }

    /// An obligation and those after it, up to the bad step.
    fn chain(&self, first: Option<usize>) -> impl Iterator<Item = &Obligation> {
        let at = |index: Option<usize>| index.map(|index| &self.obligations[index]);
        core::iter::successors(at(first), move |obligation| at(obligation.successor))
    }

    fn effort(&self, index: usize) -> Effort {
        Effort::new(self.chain(Some(index)).skip(1).take(3).map(|obligation| obligation.trouble).fold(0.0, f32::max))
    }

    /// Makes a task of a step that was found in this frame, or a witness if it can be the first step.
    fn oblige(&mut self, Step { cube, inputs }: Step, successor: Option<usize>, frame: usize) -> Option<Answer> {
        let rest = || {
            let later = self.chain(successor).map(|obligation| &obligation.inputs[..]);
            self.model.witness(&cube, [&inputs[..]].into_iter().chain(later))
        };
        if self.model.has_initial_state(&cube) {
            return Some(Answer::Violated(rest()));
        } else if let Some(mut witness) = self.samples.run_into(&cube) {
            witness.inputs.append(&mut rest().inputs);
            return Some(Answer::Violated(witness));
        }
        let distance = successor.map_or(0, |index| self.obligations[index].distance + 1);
        self.tasks.push(Task { frame: Reverse(frame), distance, obligation: self.obligations.len() });
        self.obligation_bytes += 2 * size_of::<(Obligation, Task)>() + 4 * (cube.len() + inputs.capacity());
        self.obligations.push(Obligation { cube: Cube::new(&cube), inputs, successor, distance, trouble: 0.0 });
        None
    }

    fn start_pushing(&mut self, frame: usize) {
        self.pushing = (frame < self.frames.last()).then_some(frame);
        if self.pushing.is_some() {
            self.frames.review_obstacles(frame);
        }
    }

    /// Tries to move one lemma from this frame to the next.
    fn push(&mut self, frame: usize, meter: &Meter) -> Result<Option<Answer>, Stop> {
        let lemmas = self.frames.stored_at(frame);
        if lemmas.is_empty() {
            return Ok(Some(Answer::Holds(Some(self.model.invariant(self.frames.cubes(frame))))));
        }
        let Some(index) = lemmas.iter().position(|lemma| lemma.obstacle.is_none()) else {
            self.start_pushing(frame + 1);
            return Ok(None);
        };
        let cube = lemmas[index].cube.lits.clone();
        match self.ask(frame, &self.entering(&cube), None, self.budget(), meter)? {
            Outcome::Sat => self.frames.stored_at(frame)[index].obstacle = Some(self.state(frame)),
            Outcome::Unsat => {
                let core = self.core(frame, &cube);
                self.frames.add(&core, frame + 1, &self.model);
            }
            Outcome::Paused => {}
        }
        Ok(None)
    }

    pub fn depth(&self) -> usize {
        self.frames.last()
    }

    pub fn bytes(&self) -> usize {
        let fixed = self.model.cnf.bytes() + self.lifter.solver.bytes() + self.samples.bytes();
        self.frames.bytes().saturating_add(fixed + self.obligation_bytes)
    }

    pub fn run(&mut self, ticks: u64, meter: &Meter) -> Result<Option<Answer>, Stop> {
        self.granted = self.granted.saturating_add(ticks);
        while self.spent < self.granted {
            if self.spent >= self.next_poll {
                self.next_poll = self.spent + TICKS_PER_POLL;
                meter.poll()?;
                self.spent += self.samples.gather(self.spent / SAMPLING, meter)?;
                if self.bytes() > meter.memory_limit() {
                    return Err(Stop::Memory);
                }
            }
            if let Some(answer) = self.advance(meter)? {
                return Ok(Some(answer));
            }
            self.spent += core::mem::take(&mut self.frames.ticks);
        }
        Ok(None)
    }
}
