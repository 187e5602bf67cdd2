use alloc::collections::BTreeSet;
use alloc::sync::Arc;
use alloc::vec;
use alloc::vec::Vec;

use fastrand::Rng;
use ravel_base::{MemoryHost, Meter};
use ravel_circuit::{Aig, Lit};
use ravel_petri_net::{Net, Predicate, Sum, Transition};

use super::{HEAD_START, Sat, encode, words};
use crate::engine::{Engine, Finding, Flow, Goal, Task, Turn};

/// What the engine finds within so many steps, and whether it has ended. A run is replayed.
fn decide(net: &Net, goal: Goal, mut sat: Sat, steps: usize) -> (Option<bool>, bool) {
    let task = Task { net: net.clone(), goals: vec![goal], ..Task::default() };
    let meter = Meter::new(Arc::new(MemoryHost::default()), None, None);
    let mut turn = Turn { open: &[true], meter: &meter, found: Vec::new() };
    let ended = (0..steps).any(|_| {
        // Any invariants get every turn, or a small net would be decided without them.
        sat.turns = 3 * HEAD_START - 1;
        sat.step(&task, &mut turn).unwrap() == Flow::Spent
    });
    let truth = turn.found.pop().map(|(_, finding, _)| {
        let Finding::Truth(truth, run) = finding else { panic!("{finding:?}") };
        assert_eq!(truth, run.is_some());
        assert!(run.is_none_or(|run| meets(net, &task.goals[0], &net.replay(&run.firings).unwrap())));
        truth
    });
    (truth, ended)
}

fn meets(net: &Net, goal: &Goal, marking: &[i64]) -> bool {
    if let Goal::Reach(predicate) = goal { predicate.holds(marking) } else { net.is_dead(marking) }
}

/// The markings nearest to the initial one, and whether they are all.
fn enumerate(net: &Net) -> (Vec<Vec<i64>>, bool) {
    let (mut markings, mut seen) = (vec![net.initial.clone()], BTreeSet::from([net.initial.clone()]));
    for at in 0..300 {
        let Some(marking) = markings.get(at).cloned() else { return (markings, true) };
        for transition in net.transitions.iter().filter(|transition| transition.is_enabled(&marking)) {
            let mut next = marking.clone();
            transition.fire(&mut next);
            markings.extend(seen.insert(next.clone()).then_some(next));
        }
    }
    (markings, false)
}

/// If `conserves`, the number of tokens never changes.
fn random_net(rng: &mut Rng, conserves: bool) -> Net {
    let places = rng.u32(2..6);
    let transition = |rng: &mut Rng| {
        let taken = rng.usize(1..4);
        let given = if conserves { taken } else { rng.usize(0..4) };
        let [takes, gives] = [taken, given].map(|count| Sum::of((0..count).map(|_| rng.u32(..places))).0);
        Transition { takes, gives }
    };
    let transitions = (0..rng.usize(1..8)).map(|_| transition(rng)).collect();
    Net { initial: (0..places).map(|_| rng.i64(0..3)).collect(), transitions }
}

fn random_predicate(rng: &mut Rng, places: u32, depth: u32) -> Predicate {
    if depth > 0 {
        return Predicate::join(rng.u8(..4) > 0, [(); 2].map(|()| random_predicate(rng, places, depth - 1)));
    }
    let sum = Sum::new((0..rng.usize(1..4)).map(|_| (rng.u32(..places), rng.i64(-3..3))));
    Predicate::at_most(sum, rng.i64(-10..4))
}

#[test]
fn random_nets_agree_with_enumeration() {
    let mut kinds = [[0; 2]; 2];
    for seed in 0..600 {
        let rng = &mut Rng::with_seed(seed);
        let conserves = rng.u8(..3) == 0;
        let net = random_net(rng, conserves);
        let (places, depth) = (net.places() as u32, rng.u32(..3));
        let goal = if rng.u8(..4) == 0 { Goal::Deadlock } else { Goal::Reach(random_predicate(rng, places, depth)) };
        let (markings, complete) = enumerate(&net);
        let met = markings.iter().any(|marking| meets(&net, &goal, marking));

        let bound =
            |place| markings.iter().map(|marking: &Vec<i64>| marking[place]).max().filter(|_| complete && rng.bool());
        let bounds = (0..net.places()).map(bound).collect();
        let invariants = Vec::from_iter(conserves.then(|| (Sum::of(0..places), net.initial.iter().sum())));
        let is_known = met || complete;
        let (truth, _) = decide(&net, goal, Sat::new(0, bounds, invariants), if is_known { 20_000 } else { 60 });
        if is_known {
            assert_eq!(truth, Some(met), "seed {seed}");
            kinds[usize::from(complete)][usize::from(met)] += 1;
        }
    }
    assert!(kinds[0][1] > 20 && kinds[1][0] > 20 && kinds[1][1] > 20, "{kinds:?}");
}

#[test]
fn an_invariant_does_not_hide_an_overflow() {
    let moves = Transition { takes: vec![(0, 1)], gives: vec![(1, 1)] };
    let net = Net { initial: vec![7, 0], transitions: vec![moves] };
    let sat = || Sat::new(0, vec![Some(7), None], vec![(Sum::of([0, 1]), 7)]);
    let at_least = |least| Goal::Reach(Predicate::at_least(Sum::of([1]), least));
    assert_eq!(decide(&net, at_least(7), sat(), 10_000).0, Some(true));
    assert_eq!(decide(&net, at_least(8), sat(), 10_000).0, Some(false));
}

// Limit: Nodes of a circuit for BMC and IC3
#[test]
fn a_circuit_that_is_too_large_is_refused() {
    let places = encode::NODES / 32;
    let net = Net { initial: vec![1 << 39; places], transitions: Vec::new() };
    assert_eq!(decide(&net, Goal::Deadlock, Sat::new(0, vec![None; places], Vec::new()), 1), (None, true));
}

#[test]
fn weighted_sums_of_constants_fold_to_their_truth() {
    let rng = &mut Rng::with_seed(1);
    for _ in 0..5_000 {
        let range = [2, 30, 1 << 70][rng.usize(..3)];
        let terms: Vec<_> =
            (0..rng.usize(..9)).map(|_| (Lit::FALSE.negated_if(rng.bool()), rng.i128(-range..range))).collect();
        let sum: i128 = terms.iter().filter(|term| term.0 == Lit::TRUE).map(|term| term.1).sum();
        let most = sum + rng.i128(-2..2);
        assert_eq!(words::weights_at_most(&mut Aig::default(), terms, most), Lit::FALSE.negated_if(sum <= most));
    }
}
