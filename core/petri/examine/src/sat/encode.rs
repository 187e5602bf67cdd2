//! Lowers a net and a goal to a circuit.
//!
//! One step goes through the transitions in a fixed order. Each fires if its input is true and it is enabled after those
//! before it. So every step is a real firing sequence, and every single firing is a step.
//!
//! A place without a proven bound has a guessed width. A firing that passes it sets a latch that is bad by itself and
//! lifts the constraints, so a proof also shows that the widths were enough.

use alloc::vec;
use alloc::vec::Vec;

use ravel_circuit::{Latch, Lit, System};
use ravel_petri_net::{Net, Predicate, Sum, Transition};

use super::words;

/// The most nodes of a circuit. The engines get nowhere on a larger one.
pub const NODES: usize = 1 << 19;

/// The nodes that invariants may add even to the smallest circuit.
const INVARIANT_NODES: usize = 2_000;

pub struct Problem<'a> {
    pub net: &'a Net,
    /// `None` for a deadlock.
    pub target: Option<&'a Predicate>,
    pub widths: &'a [usize],
    pub bounds: &'a [Option<i64>],
    pub invariants: &'a [(Sum, i64)],
    /// The transition of each input.
    pub order: &'a [u32],
}

/// The system and its bad literal, unless they are too large.
pub fn encode(problem: &Problem) -> Option<(System, Lit)> {
    if problem.widths.iter().sum::<usize>() > NODES {
        return None;
    }
    let mut system = System::default();
    let marking = problem.widths.iter().map(|&width| (0..width).map(|_| system.aig.leaf()).collect()).collect();
    let overflowed = system.aig.leaf();
    let mut encoder = Encoder { problem, system, marking };
    let now = encoder.marking.clone();

    let reached = encoder.target()?;
    let mut overflows = overflowed;
    for &at in problem.order {
        let overflow = encoder.fire(&problem.net.transitions[at as usize])?;
        overflows = encoder.system.aig.or(overflows, overflow);
    }
    let next = core::mem::replace(&mut encoder.marking, now);
    encoder.constrain(overflowed);

    let Encoder { mut system, marking, .. } = encoder;
    for ((now, next), tokens) in marking.iter().zip(&next).zip(&problem.net.initial) {
        for (at, (&current, &next)) in now.iter().zip(next).enumerate() {
            system.latches.push(Latch { current, next, reset: Some(Lit::FALSE.negated_if(tokens >> at & 1 == 1)) });
        }
    }
    system.latches.push(Latch { current: overflowed, next: overflows, reset: Some(Lit::FALSE) });
    let bad = system.aig.or(reached, overflowed);
    Some((system, bad))
}

struct Encoder<'a> {
    problem: &'a Problem<'a>,
    system: System,
    /// At the point of the step that is being encoded.
    marking: Vec<Vec<Lit>>,
}

impl Encoder<'_> {
    fn room_for(&self, nodes: usize) -> Option<()> {
        (self.system.aig.nodes().len().saturating_add(nodes) <= NODES).then_some(())
    }

    fn target(&mut self) -> Option<Lit> {
        if let Some(predicate) = self.problem.target {
            return self.predicate(predicate);
        }
        let enabled = self.problem.net.transitions.iter().map(|it| self.enabled(it)).collect::<Option<Vec<_>>>()?;
        Some(!self.system.aig.any(enabled))
    }

    fn predicate(&mut self, predicate: &Predicate) -> Option<Lit> {
        match predicate {
            Predicate::AtMost(sum, most) => self.at_most(&sum.0, *most),
            Predicate::And(parts) | Predicate::Or(parts) => {
                let parts = parts.iter().map(|part| self.predicate(part)).collect::<Option<Vec<_>>>()?;
                let aig = &mut self.system.aig;
                Some(if matches!(predicate, Predicate::And(_)) { aig.all(parts) } else { aig.any(parts) })
            }
        }
    }

    fn at_most(&mut self, terms: &[(u32, i64)], most: i64) -> Option<Lit> {
        let most = i128::from(most);
        self.room_for(
            terms.iter().map(|term| 16 * self.marking[term.0 as usize].len()).fold(0, usize::saturating_add),
        )?;
        let aig = &mut self.system.aig;
        Some(match *terms {
            [(place, 1)] => words::at_most(aig, &self.marking[place as usize], most),
            [(place, -1)] => !words::at_most(aig, &self.marking[place as usize], -most - 1),
            _ => {
                let bits = |&(place, factor): &(u32, i64)| {
                    self.marking[place as usize]
                        .iter()
                        .enumerate()
                        .map(move |(at, &bit)| (bit, i128::from(factor) << at))
                };
                words::weights_at_most(aig, terms.iter().flat_map(bits).collect(), most)
            }
        })
    }

    fn enabled(&mut self, transition: &Transition) -> Option<Lit> {
        transition.takes.iter().try_fold(Lit::TRUE, |all, &(place, weight)| {
            let enough = self.at_most(&[(place, -1)], -weight)?;
            Some(self.system.aig.and(all, enough))
        })
    }

    /// Returns whether a place overflows.
    fn fire(&mut self, transition: &Transition) -> Option<Lit> {
        let (chosen, enabled) = (self.system.aig.leaf(), self.enabled(transition)?);
        self.system.inputs.push(chosen);
        let fires = self.system.aig.and(chosen, enabled);
        let mut overflows = Lit::FALSE;
        for (place, by) in transition.effect() {
            self.room_for(0)?;
            let (aig, word) = (&mut self.system.aig, &mut self.marking[place as usize]);
            let overflow = words::add_if(aig, word, fires, by);
            if by > 0 && self.problem.bounds[place as usize].is_none() {
                overflows = aig.or(overflows, overflow);
            }
        }
        Some(overflows)
    }

    /// Adds the bounds, and invariants for as long as that leaves the circuit small.
    fn constrain(&mut self, overflowed: Lit) {
        let mut known = Vec::new();
        for (place, bound) in (0..).zip(self.problem.bounds) {
            known.extend(bound.and_then(|bound| self.at_most(&[(place, 1)], bound)));
        }
        let most_nodes = 2 * self.system.aig.nodes().len() + INVARIANT_NODES;
        for (sum, total) in self.problem.invariants {
            if self.system.aig.nodes().len() < most_nodes {
                known.extend(self.at_most(&sum.0, *total));
                known.extend(self.at_most(&sum.0, *total - 1).map(|below| !below));
            }
        }
        let System { aig, constraints, .. } = &mut self.system;
        constraints.extend(known.into_iter().map(|holds| aig.or(holds, overflowed)).filter(|&lit| lit != Lit::TRUE));
    }
}

/// The transitions that may ever change a marking, each after some that can mark its places. Along that order a token
/// gets far in one step.
pub fn flow_order(net: &Net) -> Vec<u32> {
    let mut marked: Vec<bool> = net.initial.iter().map(|&tokens| tokens > 0).collect();
    let mut waiting = vec![Vec::new(); net.places()];
    let mut missing = vec![0; net.transitions.len()];
    for (at, transition) in net.transitions.iter().enumerate() {
        for &(place, _) in transition.takes.iter().filter(|arc| !marked[arc.0 as usize]) {
            waiting[place as usize].push(at as u32);
            missing[at] += 1;
        }
    }
    let mut order: Vec<u32> = (0..missing.len() as u32).filter(|&at| missing[at as usize] == 0).collect();
    let mut done = 0;
    while let Some(&at) = order.get(done) {
        done += 1;
        for &(place, _) in &net.transitions[at as usize].gives {
            if !core::mem::replace(&mut marked[place as usize], true) {
                for &other in &waiting[place as usize] {
                    missing[other as usize] -= 1;
                    order.extend((missing[other as usize] == 0).then_some(other));
                }
            }
        }
    }
    order.retain(|&at| net.transitions[at as usize].takes != net.transitions[at as usize].gives);
    order
}
