//! Finds a small stubborn set for one state. The choice depends only on the state and on the levels before the next.

use alloc::vec::Vec;

use ravel_explicit::{Fingerprint, Successor};

use super::Reduction;
use super::bits::{Bits, count, members};
use super::conditions::Check;
use crate::program::Program;
use crate::runtime::Machine;
use crate::value::Value;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Status {
    Unknown,
    Passes,
    Stops,
    Fails,
}

/// One worker's memory for the search for a set.
#[derive(Default)]
pub(crate) struct Scratch {
    enabled: Bits,
    /// The enabled transitions whose sets were too large.
    hopeless: Bits,
    set: Bits,
    /// The members of `set` whose demands it meets.
    done: Bits,
    best: Bits,
    statuses: Vec<Status>,
}

/// The state at hand, and the means to look at it.
pub(crate) struct Here<'a> {
    pub program: &'a Program,
    pub m: &'a mut Machine,
    pub state: &'a [Value],
    pub scratch: &'a mut Scratch,
}

impl Reduction {
    /// Lists the places of the successors that may be left out.
    pub fn prune(
        &self,
        mut here: Here,
        successors: &[Successor],
        is_deeper: &dyn Fn(Fingerprint) -> bool,
        dropped: &mut Vec<usize>,
    ) {
        let (size, scratch) = (self.transitions.len(), &mut *here.scratch);
        let maker = |successor: &Successor| (successor.action as usize).saturating_sub(self.named);
        scratch.enabled.reset(size);
        successors.iter().for_each(|successor| scratch.enabled.insert(maker(successor)));
        let mut least = count(scratch.enabled.words());
        if least < 2 {
            return;
        }
        scratch.hopeless.reset(size);
        scratch.statuses.clear();
        scratch.statuses.resize(self.checks.len(), Status::Unknown);
        here.m.load(0, here.state);

        let mut found = false;
        for seed in successors.chunk_by(|a, b| a.action == b.action).map(|alike| maker(&alike[0])) {
            let weight = self.close(&mut here, seed, least);
            let Scratch { set, best, hopeless, .. } = &mut *here.scratch;
            let Some(weight) = weight else {
                hopeless.insert(seed);
                continue;
            };
            // Levels cannot rise for ever, so such steps lead to a state that is expanded in full.
            if successors.iter().any(|successor| set.has(maker(successor)) && is_deeper(successor.fingerprint)) {
                core::mem::swap(set, best);
                (least, found) = (weight, true);
                if least == 1 {
                    break;
                }
            }
        }
        if found {
            dropped.extend((0..successors.len()).filter(|&at| !here.scratch.best.has(maker(&successors[at]))));
        }
    }

    /// Makes a stubborn set that has `seed`, and gives how many of it are enabled, if that is under `least`.
    fn close(&self, here: &mut Here, seed: usize, least: u32) -> Option<u32> {
        here.scratch.set.reset(self.transitions.len());
        here.scratch.done.reset(self.transitions.len());
        here.scratch.set.insert(seed);
        loop {
            let Scratch { enabled, hopeless, set, done, .. } = &mut *here.scratch;
            let weight = count(enabled.within(set.words()));
            if weight >= least || hopeless.within(set.words()).any(|word| word != 0) {
                return None;
            }
            // The enabled come first: they leave no choice, and what they bring in is free for the others.
            let next = members(enabled.within(set.without(done))).next().or_else(|| members(set.without(done)).next());
            let Some(next) = next else { return Some(weight) };
            done.insert(next);
            let more = if enabled.has(next) { &self.transitions[next].conflicts } else { self.enablers(here, next) };
            here.scratch.set.add(more);
        }
    }

    /// Transitions of which one must be taken before a disabled one is enabled or fails. Of the sets that will do, this is
    /// the one that adds least.
    fn enablers(&self, here: &mut Here, disabled: usize) -> &Bits {
        let Here { program, m, state, scratch: Scratch { enabled, set, statuses, .. } } = here;
        let price = |bits: &Bits| (count(enabled.within(bits.without(set))), count(bits.without(set)));
        let transition = &self.transitions[disabled];
        let (mut best, mut stopped) = ((price(&transition.disturbers), &transition.disturbers), false);
        for guard in &transition.guards {
            // Past a guard that stops the action, nothing has been evaluated in this state, so all must be seen not to fail.
            let check = guard.check.filter(|&check| !stopped || matches!(self.checks[check], Check::Probe(..)));
            if best.0 == (0, 0) || check.is_none() && stopped {
                break;
            }
            let Some(check) = check else { continue };
            if statuses[check] == Status::Unknown {
                statuses[check] = match self.checks[check].passes(program, m, state) {
                    Ok(true) => Status::Passes,
                    Ok(false) => Status::Stops,
                    Err(_) => Status::Fails,
                };
            }
            match statuses[check] {
                Status::Passes => {}
                Status::Stops => {
                    stopped = true;
                    best = core::cmp::min_by_key(best, (price(&guard.enablers), &guard.enablers), |choice| choice.0);
                }
                _ => break,
            }
        }
        best.1
    }
}
