//! Makes a run to a marking fit for people. Walks wander, and reductions fire more than is needed.

use alloc::collections::BTreeMap;
use alloc::sync::Arc;
use alloc::vec;
use alloc::vec::Vec;

use ravel_base::Meter;
use ravel_petri_net::{Net, Run};

use crate::breadth::Breadth;
use crate::engine::{Engine, Finding, Flow, Goal, Task, Turn};
use crate::game::Rules;

/// The work that may go into a search for a shortest run, and into leaving out single firings.
const SEARCH_WORK: u64 = 30_000_000;
const THINNING_WORK: usize = 30_000_000;

/// Takes a run that has been replayed, and gives one that has yet to be.
pub fn shorten(run: Run, goal: &Goal, net: &Net, meter: &Arc<Meter>) -> Run {
    let rules = Arc::new(Rules::new(net));
    shortest(goal, net, &rules, meter).unwrap_or_else(|| {
        let mut firings = without_loops(run.firings, &rules);
        let is_met = |marking: Vec<i64>| match goal {
            Goal::Reach(target) => target.holds(&marking),
            _ => net.is_dead(&marking),
        };
        let tries = THINNING_WORK / (8 * firings.len() + rules.size());
        for at in (0..firings.len()).rev().take(tries) {
            let firing = firings.remove(at);
            if !net.replay(&firings).is_some_and(is_met) {
                firings.insert(at, firing);
            }
        }
        Run { firings, loop_start: None }
    })
}

fn shortest(goal: &Goal, net: &Net, rules: &Arc<Rules>, meter: &Arc<Meter>) -> Option<Run> {
    let task = Task { net: net.clone(), goals: vec![goal.clone()], units: Vec::new(), wants_runs: true };
    let mut search = Breadth::new(rules.clone(), &vec![None; net.places()]);
    let mut turn = Turn { open: &[true], meter, found: Vec::new() };
    while search.progress().markings * (rules.size() as u64 + 64) < SEARCH_WORK {
        let flow = search.step(&task, &mut turn);
        if let Some((_, Finding::Truth(true, run), _)) = turn.found.pop() {
            return run;
        } else if flow != Ok(Flow::More) {
            break;
        }
    }
    None
}

fn without_loops(firings: Vec<u32>, rules: &Rules) -> Vec<u32> {
    let start = rules.hash(&rules.initial);
    let (mut kept, mut hashes) = (Vec::new(), vec![start]);
    let mut lengths = BTreeMap::from([(start.fingerprint(), 0)]);
    for firing in firings {
        let hash = hashes[kept.len()].plus(1, rules.effect_hashes[firing as usize]);
        kept.push(firing);
        hashes.push(hash);
        let length = *lengths.entry(hash.fingerprint()).or_insert(kept.len());
        kept.truncate(length);
        hashes.drain(length + 1..).filter(|it| it.fingerprint() != hash.fingerprint()).for_each(|gone| {
            lengths.remove(&gone.fingerprint());
        });
    }
    kept
}

#[cfg(test)]
mod tests {
    use ravel_petri_net::{Predicate, Sum, Transition};

    use super::*;

    /// A token goes round three places, and a fourth transition does nothing.
    fn ring() -> Net {
        let step = |from, to| Transition { takes: vec![(from, 1)], gives: vec![(to, 1)] };
        Net { initial: vec![1, 0, 0], transitions: vec![step(0, 1), step(1, 2), step(2, 0), step(1, 1)] }
    }

    #[test]
    fn a_detour_is_left_out() {
        let (firings, goal) = (vec![0, 3, 1, 2, 0, 3, 3, 1], Goal::Reach(Predicate::at_least(Sum::of([2]), 1)));
        assert_eq!(without_loops(firings.clone(), &Rules::new(&ring())), [0, 1]);
        assert_eq!(shorten(Run { firings, loop_start: None }, &goal, &ring(), &crate::tests::meter()).firings, [0, 1]);
    }
}
