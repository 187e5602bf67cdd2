//! A net's arcs from both ends, and the two arguments that need no arithmetic: traps and siphons.

use alloc::collections::VecDeque;
use alloc::vec;
use alloc::vec::Vec;

use num_integer::Integer;
use ravel_petri_net::Net;

use crate::effort::{Attempt, Effort};

/// The round of a transition that cannot fire.
pub const NEVER: u32 = u32::MAX;

/// For each place or transition, some of the other kind, in ascending order and each with a number.
pub struct Lists {
    starts: Vec<usize>,
    items: Vec<(u32, i64)>,
}

impl Lists {
    fn new<L: AsRef<[(u32, i64)]>>(lists: impl Iterator<Item = L>) -> Lists {
        let mut all = Lists { starts: vec![0], items: Vec::new() };
        for list in lists {
            all.items.extend_from_slice(list.as_ref());
            all.starts.push(all.items.len());
        }
        all
    }

    fn len(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn of(&self, node: u32) -> &[(u32, i64)] {
        &self.items[self.starts[node as usize]..self.starts[node as usize + 1]]
    }

    fn transposed(&self, count: usize) -> Lists {
        let mut starts = vec![0; count + 1];
        self.items.iter().for_each(|item| starts[item.0 as usize] += 1);
        (0..count).for_each(|at| starts[at + 1] += starts[at]);
        let mut items = vec![(0, 0); self.items.len()];
        for node in (0..self.len() as u32).rev() {
            for &(other, number) in self.of(node) {
                starts[other as usize] -= 1;
                items[starts[other as usize]] = (node, number);
            }
        }
        Lists { starts, items }
    }
}

pub struct Structure {
    pub initial: Vec<i64>,
    /// By transition.
    takes: Lists,
    gives: Lists,
    effects: Lists,
    /// By place.
    takers: Lists,
    givers: Lists,
    pub changes: Lists,
    /// By place, a positive number that divides all its changes.
    pub steps: Vec<i64>,
    /// The number of arcs.
    pub size: usize,
    /// What `rounds` says of all transitions.
    rounds: Vec<u32>,
    pub fed: Vec<bool>,
}

/// The transition cannot fire before one of the feeders has, since it needs more than the places start with.
pub struct Siphon {
    pub transition: u32,
    pub places: Vec<u32>,
    pub feeders: Vec<u32>,
}

/// The greatest common divisor of the factors, or 1 if there are none.
pub fn step(terms: &[(u32, i64)]) -> i64 {
    terms.iter().fold(0, |divisor, term| if divisor == 1 { 1 } else { term.1.gcd(&divisor) }).max(1)
}

impl Structure {
    pub fn new(net: &Net) -> Structure {
        let takes = Lists::new(net.transitions.iter().map(|transition| &transition.takes));
        let gives = Lists::new(net.transitions.iter().map(|transition| &transition.gives));
        let effects = Lists::new(net.transitions.iter().map(|transition| transition.effect()));
        let [takers, givers, changes] = [&takes, &gives, &effects].map(|lists| lists.transposed(net.places()));
        let steps = (0..net.places() as u32).map(|place| step(changes.of(place))).collect();
        let size = takes.items.len() + gives.items.len();
        let (initial, rounds, fed) = (net.initial.clone(), Vec::new(), Vec::new());
        let mut net = Structure { initial, takes, gives, effects, takers, givers, changes, steps, size, rounds, fed };
        (net.rounds, net.fed) = net.rounds(0..net.transitions() as u32);
        net
    }

    /// The same, if the effort pays for it.
    pub fn within(net: &Net, effort: &mut Effort) -> Attempt<Structure> {
        net.transitions.iter().try_for_each(|by| effort.spend(8 + 3 * (by.takes.len() + by.gives.len())))?;
        Ok(Structure::new(net))
    }

    pub fn bytes(&self) -> usize {
        32 * (self.size + self.effects.items.len()) + 40 * self.variables()
    }

    pub fn places(&self) -> usize {
        self.initial.len()
    }

    pub fn transitions(&self) -> usize {
        self.takes.len()
    }

    pub fn variables(&self) -> usize {
        self.places() + self.transitions()
    }

    /// The variable that counts a transition's firings.
    pub fn firings(&self, transition: u32) -> u32 {
        self.places() as u32 + transition
    }

    /// A small trap that starts with a token, among the `allowed` places.
    pub fn trap(&self, mut allowed: Vec<bool>, effort: &mut Effort) -> Attempt<Option<Vec<u32>>> {
        let marked = |allowed: &[bool]| (0..self.places()).find(|&place| allowed[place] && self.initial[place] > 0);
        if marked(&allowed).is_none() {
            return Ok(None);
        }
        effort.spend((self.size + self.variables()) / 2)?;
        let transitions = 0..self.transitions() as u32;
        let count = |by| self.gives.of(by).iter().filter(|arc| allowed[arc.0 as usize]).count();
        let mut outputs: Vec<usize> = transitions.clone().map(count).collect();
        let mut leaks: Vec<u32> = transitions.filter(|&by| outputs[by as usize] == 0).collect();
        while let Some(leak) = leaks.pop() {
            for &(place, _) in self.takes.of(leak) {
                if core::mem::take(&mut allowed[place as usize]) {
                    for &(giver, _) in self.givers.of(place) {
                        outputs[giver as usize] -= 1;
                        leaks.extend((outputs[giver as usize] == 0).then_some(giver));
                    }
                }
            }
        }
        let Some(first) = marked(&allowed) else { return Ok(None) };
        // That is the largest trap. A smaller one says more, so keep only what one marked place calls for.
        let mut returns = vec![false; self.transitions()];
        let mut trap = Vec::new();
        let mut pending = Vec::new();
        let mut next = Some(first as u32);
        while let Some(place) = next {
            trap.push(place);
            self.givers.of(place).iter().for_each(|arc| returns[arc.0 as usize] = true);
            pending.extend(self.takers.of(place).iter().map(|arc| arc.0));
            let taker = core::iter::from_fn(|| pending.pop()).find(|&taker| !returns[taker as usize]);
            next =
                taker.and_then(|taker| self.gives.of(taker).iter().map(|arc| arc.0).find(|&to| allowed[to as usize]));
        }
        trap.sort_unstable();
        Ok(Some(trap))
    }

    fn needs(&self, transition: u32) -> impl Iterator<Item = u32> {
        self.takes.of(transition).iter().filter(|arc| arc.1 > self.initial[arc.0 as usize]).map(|arc| arc.0)
    }

    fn needers(&self, place: u32) -> impl Iterator<Item = u32> {
        self.takers.of(place).iter().filter(move |arc| arc.1 > self.initial[place as usize]).map(|arc| arc.0)
    }

    /// Fires these transitions in rounds, as if a place that has gained a token had enough for ever. Returns the round
    /// of each transition, or `NEVER`, and for each place whether it gains.
    fn rounds(&self, used: impl Iterator<Item = u32>) -> (Vec<u32>, Vec<bool>) {
        let (mut missing, mut ready) = (vec![0; self.transitions()], VecDeque::new());
        for transition in used {
            missing[transition as usize] = self.needs(transition).count();
            ready.extend((missing[transition as usize] == 0).then_some((transition, 1)));
        }
        let (mut rounds, mut fed) = (vec![NEVER; self.transitions()], vec![false; self.places()]);
        while let Some((transition, round)) = ready.pop_front() {
            rounds[transition as usize] = round;
            for &(place, change) in self.effects.of(transition) {
                if change > 0 && !core::mem::replace(&mut fed[place as usize], true) {
                    for needer in self.needers(place) {
                        ready.extend((missing[needer as usize] == 1).then_some((needer, round + 1)));
                        missing[needer as usize] = missing[needer as usize].saturating_sub(1);
                    }
                }
            }
        }
        (rounds, fed)
    }

    /// For the variable of a transition, how soon that might fire, and else 0. Early ones make for short candidates.
    pub fn round(&self, variable: u32) -> u32 {
        variable.checked_sub(self.firings(0)).and_then(|by| self.rounds.get(by as usize)).copied().unwrap_or(0)
    }

    /// A reason why these transitions, in ascending order, cannot be the ones that a run fires.
    pub fn siphon(&self, used: &[u32], effort: &mut Effort) -> Attempt<Option<Siphon>> {
        effort.spend(self.size / 4 + used.len())?;
        let (rounds, fed) = self.rounds(used.iter().copied());
        let stuck: Vec<u32> = used.iter().copied().filter(|&by| rounds[by as usize] == NEVER).collect();
        let Some(&transition) = stuck.first() else { return Ok(None) };
        effort.spend(self.size / 4)?;
        let mut waits = vec![false; self.transitions()];
        let (mut places, mut feeders, mut pending) = (Vec::new(), Vec::new(), vec![transition]);
        while let Some(next) = pending.pop() {
            if !waits[next as usize]
                && let Some(place) = self.needs(next).find(|&place| !fed[place as usize])
            {
                places.push(place);
                self.needers(place).for_each(|needer| waits[needer as usize] = true);
                for &(feeder, _) in self.changes.of(place).iter().filter(|change| change.1 > 0) {
                    if stuck.binary_search(&feeder).is_ok() { &mut pending } else { &mut feeders }.push(feeder);
                }
            }
        }
        feeders.retain(|&feeder| !waits[feeder as usize]);
        Ok(Some(Siphon { transition, places, feeders }))
    }
}
