//! A net as a model for the breadth-first search.

use alloc::sync::Arc;
use alloc::vec;
use alloc::vec::Vec;

use ravel_base::Stop;
use ravel_explicit::{Changes, Fingerprint, Model, Sink, Successor, Successors};
use ravel_petri_net::limits::TOKENS;

use super::packing::Packing;
use super::stubborn::{Scratch, Stubborn};
use crate::engine::Goal;
use crate::game::Rules;

pub enum Fault {
    /// The marking is this goal.
    Reached(usize),
    /// This place needs room for so many tokens.
    Overflow(u32, i64),
    Stopped(Stop),
}

impl From<Stop> for Fault {
    fn from(stop: Stop) -> Fault {
        Fault::Stopped(stop)
    }
}

pub struct Markings {
    pub rules: Arc<Rules>,
    pub packing: Packing,
    pub goals: Vec<(usize, Goal)>,
    /// Whether reaching a goal ends the search, which then gives the run.
    pub halts: bool,
    pub stubborn: Option<Stubborn>,
}

pub struct Worker {
    marking: Vec<i64>,
    enabled: Vec<u32>,
    scratch: Scratch,
    /// For each goal, the largest value of its sum so far, or 1 once it is reached.
    pub records: Vec<i64>,
    pub most_in_place: i64,
    pub most_in_marking: i64,
}

fn successor(fingerprint: Fingerprint) -> Successor {
    Successor { fingerprint, ways: 1, cut: false, action: 0, changes: Changes::ALL }
}

impl Markings {
    /// The transitions that the search follows from a marking.
    pub fn choices<'a>(&self, worker: &'a mut Worker, marking: &[i64]) -> &'a [u32] {
        worker.marking.copy_from_slice(marking);
        self.choose(worker);
        &worker.enabled
    }

    #[inline]
    fn choose(&self, Worker { marking, enabled, scratch, .. }: &mut Worker) {
        enabled.clear();
        match &self.stubborn {
            Some(stubborn) => stubborn.choose(&self.rules, marking, scratch, enabled),
            None => enabled.extend((0..self.rules.transitions).filter(|&at| self.rules.is_enabled(at, marking))),
        }
    }
}

impl Model for Markings {
    type Word = u64;
    type Worker = Worker;
    type Fault = Fault;

    fn width(&self) -> usize {
        self.packing.width
    }

    fn worker(&self) -> Worker {
        Worker {
            marking: self.rules.initial.clone(),
            enabled: Vec::new(),
            scratch: Scratch::new(&self.rules),
            records: vec![0; self.goals.len()],
            most_in_place: 0,
            most_in_marking: 0,
        }
    }

    fn initial(&self, _: &mut Worker, sink: &mut Sink<u64>) -> Result<(), Fault> {
        let initial = &self.rules.initial;
        let _ = sink(successor(self.rules.hash(initial).fingerprint()), &self.packing.pack(initial));
        Ok(())
    }

    /// The goals are tested here and not in `check`, so that a marking is unpacked only once.
    fn expand(&self, worker: &mut Worker, state: &[u64], out: &mut Successors<u64>) -> Result<(), Fault> {
        self.packing.unpack(state, &mut worker.marking);
        self.choose(worker);
        let marking = &worker.marking;
        for ((at, goal), record) in self.goals.iter().zip(&mut worker.records) {
            let reached = match goal {
                Goal::Reach(predicate) => *record == 0 && predicate.holds(marking),
                Goal::Deadlock => worker.enabled.is_empty(),
                Goal::Bound(sum) => {
                    *record = sum.value(marking).max(*record);
                    continue;
                }
                _ => {
                    worker.most_in_place = marking.iter().copied().fold(worker.most_in_place, i64::max);
                    worker.most_in_marking = worker.most_in_marking.max(marking.iter().sum());
                    continue;
                }
            };
            if reached && self.halts {
                return Err(Fault::Reached(*at));
            }
            *record |= i64::from(reached);
        }
        let hash = self.rules.hash(marking);
        for &transition in &worker.enabled {
            for &(place, by) in &self.rules.effects[transition] {
                let tokens = marking[place as usize] + by;
                if tokens > TOKENS {
                    return Err(Stop::States.into());
                } else if !self.packing.fits(place, tokens) {
                    return Err(Fault::Overflow(place, tokens));
                }
            }
            let (fingerprint, start) =
                (hash.plus(1, self.rules.effect_hashes[transition as usize]).fingerprint(), out.words.len());
            out.push(successor(fingerprint), state);
            self.packing.fire(transition, &mut out.words[start..]);
        }
        Ok(())
    }

    fn admits(&self, _: &mut Worker, _: &[u64]) -> Result<bool, Fault> {
        Ok(true)
    }

    fn check(&self, _: &mut Worker, _: &[u64], _: Option<Changes>) -> Result<(), Fault> {
        Ok(())
    }
}
