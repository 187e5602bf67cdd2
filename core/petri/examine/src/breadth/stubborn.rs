//! Stubborn sets for one reachability goal (Schmidt, "Stubborn sets for standard properties", 1999).
//!
//! Every run to the goal has to fire one of the transitions that the set starts with. The set is then closed, so that the
//! first of its members on such a run is enabled now and can be moved to the front. So shortest runs are kept.

use alloc::vec;
use alloc::vec::Vec;

use ravel_petri_net::{Predicate, Sum};

use crate::game::{Lists, Rules};

/// A predicate, in which each comparison knows the transitions that lower its sum.
enum Aim {
    AtMost(Sum, i64, Vec<u32>),
    And(Vec<Aim>),
    Or(Vec<Aim>),
}

impl Aim {
    fn new(predicate: &Predicate, rules: &Rules) -> Aim {
        match predicate {
            Predicate::AtMost(sum, most) => {
                let changes = sum.0.iter().flat_map(|&(place, factor)| {
                    rules.changers[place].iter().map(move |&(transition, by)| (transition, factor * by))
                });
                let lowering = Sum::new(changes).0.into_iter().filter(|it| it.1 < 0).map(|it| it.0);
                Aim::AtMost(sum.clone(), *most, lowering.collect())
            }
            Predicate::And(parts) => Aim::And(parts.iter().map(|part| Aim::new(part, rules)).collect()),
            Predicate::Or(parts) => Aim::Or(parts.iter().map(|part| Aim::new(part, rules)).collect()),
        }
    }

    /// If it is false, adds transitions of which one must fire before it is true, and says so.
    fn needs(&self, marking: &[i64], needed: &mut Vec<u32>) -> bool {
        let start = needed.len();
        match self {
            Aim::AtMost(sum, most, _) if sum.value(marking) <= *most => return false,
            Aim::AtMost(_, _, lowering) => needed.extend(lowering),
            Aim::Or(parts) if parts.iter().all(|part| part.needs(marking, needed)) => {}
            Aim::Or(_) => {
                needed.truncate(start);
                return false;
            }
            Aim::And(parts) => {
                let mut fewest = None;
                for part in parts {
                    let end = needed.len();
                    if part.needs(marking, needed) && fewest.is_none_or(|fewest| needed.len() - end < fewest) {
                        fewest = Some(needed.len() - end);
                        needed.drain(start..end);
                    } else {
                        needed.truncate(end);
                    }
                }
                return fewest.is_some();
            }
        }
        true
    }
}

pub struct Stubborn {
    /// Absent for a deadlock.
    aim: Option<Aim>,
    /// For each place, the transitions that fill it, and those that drain it.
    fillers: Lists<u32>,
    drainers: Lists<u32>,
}

/// Which transitions are in the set, and the places whose fillers and takers are: those that bear the current stamp.
pub struct Scratch {
    stamp: u64,
    members: Vec<u64>,
    filled: Vec<u64>,
    taken: Vec<u64>,
    waiting: Vec<u32>,
}

impl Scratch {
    pub fn new(rules: &Rules) -> Scratch {
        let (members, places) = (vec![0; rules.transitions as usize], vec![0; rules.initial.len()]);
        Scratch { stamp: 0, members, filled: places.clone(), taken: places, waiting: Vec::new() }
    }
}

impl Stubborn {
    pub fn new(target: Option<&Predicate>, rules: &Rules) -> Stubborn {
        let changers = |sign: i64| {
            let of = |place| rules.changers[place].iter().filter(move |it| it.1.signum() == sign).map(|it| it.0);
            (0..rules.initial.len() as u32).map(of).collect()
        };
        Stubborn { aim: target.map(|target| Aim::new(target, rules)), fillers: changers(1), drainers: changers(-1) }
    }

    /// Lists the enabled members of a stubborn set, in a marking that is not the goal.
    pub fn choose(&self, rules: &Rules, marking: &[i64], scratch: &mut Scratch, enabled: &mut Vec<u32>) {
        scratch.stamp += 1;
        let Scratch { stamp, members, filled, taken, waiting } = scratch;
        let is_new = |stamps: &mut [u64], at: u32| core::mem::replace(&mut stamps[at as usize], *stamp) != *stamp;
        if let Some(aim) = &self.aim {
            aim.needs(marking, waiting);
        } else {
            // Any enabled transition has to fire or be disabled.
            let rivals = |at: u32| rules.takes[at].iter().flat_map(|it| &self.drainers[it.0]);
            let key = (0..rules.transitions).filter(|&at| rules.is_enabled(at, marking));
            if let Some(key) = key.min_by_key(|&at| rivals(at).count()) {
                waiting.extend(rivals(key).chain([&key]));
            }
        }
        while let Some(transition) = waiting.pop() {
            if !is_new(members, transition) {
                continue;
            }
            let short = rules.takes[transition].iter().filter(|it| marking[it.0 as usize] < it.1).map(|it| it.0);
            let cost = |&place: &u32| if filled[place as usize] == *stamp { 0 } else { self.fillers[place].len() };
            match short.min_by_key(cost) {
                Some(place) if is_new(filled, place) => waiting.extend(&self.fillers[place]),
                Some(_) => {}
                None => {
                    enabled.push(transition);
                    for &(place, by) in &rules.effects[transition] {
                        if by < 0 && is_new(taken, place) {
                            waiting.extend(rules.takers[place].iter().map(|it| it.0));
                        }
                    }
                }
            }
        }
    }
}
