//! Decides one reachability or deadlock goal with the bit-level engines: BMC, k-induction and IC3.

mod encode;
#[cfg(test)]
mod tests;
mod words;

use alloc::vec::Vec;

use ravel_base::{Budget, Step, Stop};
use ravel_circuit::{Property, Witness};
use ravel_petri_net::{Net, Predicate, Run, Sum, limits};
use ravel_symbolic::{Answer, Options, Portfolio};

use crate::Technique;
use crate::engine::{Engine, Finding, Flow, Goal, Task, Turn};
use encode::Problem;

/// After this many overflows every guessed place is widened, so that a net with many does not restart for each.
const OVERFLOWS_BETWEEN_WIDENINGS: usize = 4;

/// The turns before the circuit with invariants joins in. From then on it gets one in three.
const HEAD_START: usize = 50;

/// The most bits of a place or a factor in an invariant. Wider equations slow a solver more than they guide it.
const NARROW: usize = 4;

pub struct Sat {
    goal: usize,
    bounds: Vec<Option<i64>>,
    invariants: Vec<(Sum, i64)>,
    /// The bits of each place, from the first step on.
    widths: Vec<usize>,
    order: Vec<u32>,
    overflows: usize,
    /// Without the invariants and with them. They shorten proofs, but slow down the search for a run.
    portfolios: [Option<Portfolio>; 2],
    /// Since the widths last changed.
    turns: usize,
}

impl Sat {
    /// `bounds` has one entry for each place, and each invariant says that a sum is a constant. Both must be proven.
    pub fn new(goal: usize, bounds: Vec<Option<i64>>, invariants: Vec<(Sum, i64)>) -> Sat {
        Sat {
            goal,
            bounds,
            invariants,
            widths: Vec::new(),
            order: Vec::new(),
            overflows: 0,
            portfolios: [None, None],
            turns: 0,
        }
    }

    fn prepare(&mut self, net: &Net) {
        self.bounds.resize(net.places(), None);
        self.bounds.iter_mut().for_each(|bound| *bound = bound.filter(|&bound| bound <= limits::TOKENS));
        let mut guesses = net.initial.clone();
        for &(place, weight) in net.transitions.iter().flat_map(|transition| &transition.gives) {
            guesses[place as usize] = guesses[place as usize].max(weight);
        }
        self.widths =
            self.bounds.iter().zip(guesses).map(|(bound, guess)| words::width(bound.unwrap_or(guess))).collect();
        self.order = encode::flow_order(net);
        let bits =
            |&(place, factor): &(u32, i64)| self.widths[place as usize].max(words::width(factor.saturating_abs()));
        self.invariants.retain(|(sum, _)| sum.0.iter().all(|term| bits(term) <= NARROW));
        self.invariants.sort_by_key(|(sum, _)| sum.0.len());
    }

    /// Fires what the witness chooses. Gives the run if it meets the target, and else the most that each place held.
    fn follow(&self, net: &Net, target: Option<&Predicate>, witness: &Witness) -> Result<Run, Vec<i64>> {
        let is_target = |marking: &[i64]| target.map_or_else(|| net.is_dead(marking), |target| target.holds(marking));
        let (mut marking, mut most, mut firings) = (net.initial.clone(), net.initial.clone(), Vec::new());
        for inputs in &witness.inputs {
            if is_target(&marking) {
                return Ok(Run { firings, loop_start: None });
            }
            for (&at, _) in self.order.iter().zip(inputs).filter(|input| *input.1) {
                let transition = &net.transitions[at as usize];
                if transition.is_enabled(&marking) {
                    transition.fire(&mut marking);
                    firings.push(at);
                    for place in transition.gives.iter().map(|arc| arc.0 as usize) {
                        most[place] = most[place].max(marking[place]);
                        if marking[place] > limits::TOKENS {
                            return Err(most);
                        }
                    }
                }
            }
        }
        Err(most)
    }

    /// Whether there is a point in trying again.
    fn widen(&mut self, most: &[i64]) -> bool {
        self.overflows += 1;
        let widens_all = self.overflows.is_multiple_of(OVERFLOWS_BETWEEN_WIDENINGS);
        let mut overflowed = false;
        for ((width, &most), _) in self.widths.iter_mut().zip(most).zip(&self.bounds).filter(|place| place.1.is_none())
        {
            overflowed |= words::width(most) > *width;
            let wider =
                if words::width(most) > *width { words::width(most) + 1 } else { *width + usize::from(widens_all) };
            *width = wider.min(words::width(limits::TOKENS));
        }
        overflowed && most.iter().all(|&most| most <= limits::TOKENS)
    }
}

impl Engine for Sat {
    fn step(&mut self, task: &Task, turn: &mut Turn) -> Result<Flow, Stop> {
        let net = &task.net;
        let target = match &task.goals[self.goal] {
            _ if !turn.open[self.goal] => return Ok(Flow::Spent),
            Goal::Reach(predicate) => Some(predicate),
            Goal::Deadlock => None,
            _ => return Ok(Flow::Spent),
        };
        self.turns += 1;
        let is_guided = !self.invariants.is_empty() && self.turns > HEAD_START && self.turns.is_multiple_of(3);
        let Some(portfolio) = &mut self.portfolios[usize::from(is_guided)] else {
            let arcs: usize = net.transitions.iter().map(|it| 1 + it.takes.len() + it.gives.len()).sum();
            if arcs > encode::NODES {
                return Ok(Flow::Spent);
            }
            if self.widths.is_empty() {
                self.prepare(net);
            }
            let Sat { widths, bounds, order, .. } = self;
            let invariants = if is_guided { &self.invariants[..] } else { &[] };
            let Some((system, bad)) = encode::encode(&Problem { net, target, widths, bounds, invariants, order })
            else {
                return Ok(Flow::Spent);
            };
            let portfolio = Portfolio::new(&system, &Property::Bad(bad), Options::default(), turn.meter.clone());
            self.portfolios[usize::from(is_guided)] = Some(portfolio);
            return Ok(Flow::More);
        };
        // With no time to spend it takes one turn.
        let Step::Done(result) = portfolio.run(Budget { seconds: 0.0 }) else { return Ok(Flow::More) };
        (self.portfolios, self.turns) = ([None, None], 0);
        let (answer, engine) = result?;
        let finding = match answer {
            Answer::Holds(_) => Finding::Truth(false, None),
            Answer::Violated(witness) => match self.follow(net, target, &witness) {
                Ok(run) => Finding::Truth(true, Some(run)),
                Err(most) => return Ok(if self.widen(&most) { Flow::More } else { Flow::Spent }),
            },
        };
        turn.found.push((self.goal, finding, Technique::Sat(engine)));
        Ok(Flow::Spent)
    }
}
