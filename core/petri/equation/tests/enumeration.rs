//! All that is proved must agree with plain enumeration, and a fair share of what is true must be proved.

use std::collections::BTreeSet;

use fastrand::Rng;
use ravel_petri_equation::{Equation, Maximum, Solution, invariants, place_bounds};
use ravel_petri_net::{Net, Predicate, Sum, Transition, limits};

const AMPLE: u64 = 1_000_000;

fn random_net(rng: &mut Rng) -> Net {
    let (places, heaviest) = (rng.u32(1..9), [1, 1, 2, 5][rng.usize(..4)]);
    let arcs = |rng: &mut Rng, count| Sum::new((0..count).map(|_| (rng.u32(..places), rng.i64(1..=heaviest)))).0;
    let transition = |rng: &mut Rng| {
        let takes = rng.usize(1..4);
        let gives = if rng.u8(..4) == 0 { rng.usize(..4) } else { takes };
        Transition { takes: arcs(rng, takes), gives: arcs(rng, gives) }
    };
    let transitions = (0..rng.usize(..10)).map(|_| transition(rng)).collect();
    Net { initial: (0..places).map(|_| rng.i64(0..=2 * heaviest) * rng.i64(0..2)).collect(), transitions }
}

fn random_sum(rng: &mut Rng, net: &Net, least: i64) -> Sum {
    Sum::new((0..rng.usize(1..4)).map(|_| (rng.u32(..net.places() as u32), rng.i64(least..3))))
}

fn random_target(rng: &mut Rng, net: &Net, depth: u32) -> Predicate {
    match rng.u8(..8) {
        0 if depth > 0 => Predicate::dead(net),
        2.. if depth > 0 => Predicate::join(depth % 2 == 1, (0..3).map(|_| random_target(rng, net, depth - 1))),
        _ => Predicate::at_most(random_sum(rng, net, -2), rng.i64(-4..4)),
    }
}

/// Some reachable markings, and whether they are all.
fn markings(net: &Net) -> (BTreeSet<Vec<i64>>, bool) {
    let (mut seen, mut pending) = (BTreeSet::from([net.initial.clone()]), vec![net.initial.clone()]);
    while seen.len() < 500 {
        let Some(marking) = pending.pop() else { return (seen, true) };
        for transition in net.transitions.iter().filter(|transition| transition.is_enabled(&marking)) {
            let mut next = marking.clone();
            transition.fire(&mut next);
            pending.extend(seen.insert(next.clone()).then_some(next));
        }
    }
    (seen, false)
}

/// Mostly ample, but at times so little that the call stops half way, which must not harm the next.
fn some_effort(rng: &mut Rng) -> u64 {
    if rng.u8(..4) == 0 { rng.u64(..1500) } else { AMPLE }
}

#[test]
fn only_unreachable_targets_are_refuted_and_most_of_them_are() {
    let (mut unreachable, mut refuted, mut candidates, mut exact) = (0, 0, 0, 0);
    for seed in 0..1500 {
        let rng = &mut Rng::with_seed(seed);
        let net = random_net(rng);
        let (seen, complete) = markings(&net);
        let mut equation = Equation::new(&net);
        for round in 0..12 {
            let (target, effort) = (random_target(rng, &net, round % 4), some_effort(rng));
            let reached = seen.iter().any(|marking| target.holds(marking));
            let counts = complete && !reached && effort == AMPLE;
            unreachable += u32::from(counts);
            match equation.solve(&target, effort) {
                Solution::Impossible(_) => {
                    assert!(!reached, "seed {seed}: {target:?}");
                    refuted += u32::from(counts);
                }
                Solution::Candidate(firings) => {
                    let mut marking = net.initial.clone();
                    for (transition, &times) in net.transitions.iter().zip(&firings) {
                        transition
                            .effect()
                            .iter()
                            .for_each(|&(at, change)| marking[at as usize] += change * times as i64);
                    }
                    candidates += 1;
                    exact += u32::from(target.holds(&marking) && marking.iter().all(|&tokens| tokens >= 0));
                }
                Solution::GaveUp => assert!(effort < AMPLE, "seed {seed}"),
            }
        }
    }
    assert!(unreachable > 3000 && refuted * 100 > unreachable * 90, "{refuted} of {unreachable}");
    assert!(candidates > 3000 && exact * 100 > candidates * 95, "{exact} of {candidates}");
}

#[test]
fn bounds_hold_and_most_are_tight() {
    let (mut places, mut tight_places, mut sums, mut tight_sums) = (0, 0, 0, 0);
    for seed in 0..1500 {
        let rng = &mut Rng::with_seed(seed);
        let net = random_net(rng);
        let (seen, complete) = markings(&net);
        let most = |sum: &Sum| seen.iter().map(|marking| sum.value(marking)).max().unwrap();
        for (bound, place) in place_bounds(&net, some_effort(rng)).into_iter().zip(0..) {
            let most = most(&Sum::of([place]));
            assert!(bound.is_none_or(|bound| bound >= most), "seed {seed}");
            places += u32::from(complete);
            tight_places += u32::from(complete && bound == Some(most));
        }
        let mut equation = Equation::new(&net);
        for _ in 0..4 {
            let sum = random_sum(rng, &net, -1);
            sums += u32::from(complete);
            if let Maximum::AtMost(bound, _) = equation.maximum(&sum, some_effort(rng)) {
                assert!(bound >= most(&sum), "seed {seed}");
                tight_sums += u32::from(complete && bound == most(&sum));
            }
        }
    }
    assert!(tight_places * 100 > places * 70, "{tight_places} of {places}");
    assert!(tight_sums * 100 > sums * 70, "{tight_sums} of {sums}");
}

/// By elimination modulo a prime that no minor of so small a matrix is likely to have as a factor.
fn rank(rows: impl Iterator<Item = Vec<(u32, i64)>>, width: usize) -> usize {
    let mut basis: Vec<(usize, Vec<i64>)> = Vec::new();
    for terms in rows {
        let mut row = vec![0; width];
        terms.iter().for_each(|&(at, factor)| row[at as usize] = factor);
        for (pivot, other) in &basis {
            row = row.iter().zip(other).map(|(a, b)| (a * other[*pivot] - b * row[*pivot]) % 1_000_000_007).collect();
        }
        basis.extend(row.iter().position(|&factor| factor != 0).map(|pivot| (pivot, row)));
    }
    basis.len()
}

#[test]
fn invariants_are_a_basis() {
    for seed in 0..1500 {
        let rng = &mut Rng::with_seed(seed);
        let (net, effort) = (random_net(rng), some_effort(rng));
        let found = invariants(&net, effort);
        for (sum, value) in &found {
            for transition in &net.transitions {
                let mut marking = net.initial.clone();
                transition.fire(&mut marking);
                assert_eq!((sum.value(&net.initial), sum.value(&marking)), (*value, *value), "seed {seed}");
            }
        }
        assert_eq!(rank(found.iter().map(|(sum, _)| sum.0.clone()), net.places()), found.len(), "seed {seed}");
        let all = net.places() - rank(net.transitions.iter().map(Transition::effect), net.places());
        assert!(found.len() == all || effort < AMPLE, "seed {seed}");
    }
}

fn transition(takes: &[(u32, i64)], gives: &[(u32, i64)]) -> Transition {
    Transition { takes: takes.to_vec(), gives: gives.to_vec() }
}

fn marked(place: u32) -> Predicate {
    Predicate::at_least(Sum::of([place]), 1)
}

#[test]
fn traps_siphons_and_parity_refute_what_the_rational_equation_allows() {
    let refutes = |initial: &[i64], transitions: &[Transition], target: Predicate| {
        let net = Net { initial: initial.to_vec(), transitions: transitions.to_vec() };
        matches!(Equation::new(&net).solve(&target, AMPLE), Solution::Impossible(_))
    };
    // The last token cannot leave.
    assert!(refutes(&[2], &[transition(&[(0, 2)], &[(0, 1)])], !marked(0)));
    // The token that is read has to come from the place that must keep it.
    let reads = [transition(&[(0, 1)], &[(1, 1)]), transition(&[(1, 1)], &[(1, 1), (2, 1)])];
    assert!(refutes(&[1, 0, 0], &reads, Predicate::all([marked(0), marked(2)])));
    assert!(refutes(&[1], &[transition(&[], &[(0, 2)]), transition(&[(0, 4)], &[])], !marked(0)));
}

#[test]
fn numbers_that_overflow_give_no_answer() {
    let transitions = (0..6).map(|place| transition(&[(place, 1)], &[(place + 1, limits::TOKENS - 1)])).collect();
    let net = Net { initial: vec![1, 0, 0, 0, 0, 0, 0], transitions };
    let mut equation = Equation::new(&net);
    assert_eq!(invariants(&net, AMPLE), []);
    assert_eq!(place_bounds(&net, AMPLE)[1..], [Some(limits::TOKENS - 1), None, None, None, None, None]);
    assert_eq!(equation.maximum(&Sum::of([6]), AMPLE), Maximum::GaveUp);
    assert!(!matches!(equation.solve(&marked(6), AMPLE), Solution::Impossible(_)));
    assert!(matches!(equation.solve(&Predicate::all([marked(0), marked(1)]), AMPLE), Solution::Impossible(_)));
}
