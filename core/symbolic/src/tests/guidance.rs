use alloc::vec;
use alloc::vec::Vec;

use fastrand::Rng;
use ravel_base::{Budget, Step};
use ravel_circuit::{Invariant, Latch, Lit, Node, Property, System};

use super::meter;
use super::oracle::{Table, random_system};
use crate::ic3::Ic3;
use crate::replay::{cut_at_bad, violates};
use crate::sat::Cdcl;
use crate::{Answer, Engine, Group, Guidance, Lemmas, Options, Portfolio};

fn random_cube(random: &mut Rng, system: &System) -> Vec<Lit> {
    let latches =
        (0..random.usize(1..4)).map(|_| system.latches[random.usize(..system.latches.len())]).collect::<Vec<_>>();
    latches.iter().map(|latch| latch.current.negated_if(random.bool())).collect()
}

fn next(system: &System, lit: Lit) -> Lit {
    system.latches.iter().find(|latch| latch.current.node() == lit.node()).unwrap().next.negated_if(lit.is_negated())
}

/// A system with constant resets whose constraints are facts. Some are false once a run has been bad.
fn with_facts(seed: u64) -> Option<(System, Lit)> {
    let ((mut system, goals), mut random) = (random_system(seed, 6), Rng::with_seed(!seed));
    let bad = goals[0];
    system.latches.first()?;
    system
        .latches
        .iter_mut()
        .for_each(|latch| latch.reset = Some(Lit::FALSE.negated_if(latch.reset == Some(Lit::TRUE))));
    let mut candidates = Vec::new();
    for _ in 0..6 {
        let cube = random_cube(&mut random, &system);
        let later: Vec<Lit> = cube.iter().map(|&lit| next(&system, lit)).collect();
        candidates.push((system.aig.all(cube), system.aig.all(later)));
    }
    let [free, good] = [vec![], vec![!bad]].map(|constraints| Table::new(&System { constraints, ..system.clone() }));
    candidates.retain(|&(now, later)| free.shortest(now) != Some(1) && good.shortest(later).is_none());
    system.constraints = candidates.iter().map(|candidate| !candidate.0).collect();
    Some((system, bad))
}

/// The answer, and the turns that it took.
fn decide(system: &System, bad: Lit, guidance: &Guidance) -> (Answer, usize) {
    let (mut engine, meter) = (Ic3::<Cdcl>::guided(system, bad, Some(guidance.clone())), meter());
    (1..).find_map(|turns| Some((engine.run(1000, &meter).unwrap()?, turns))).unwrap()
}

#[test]
fn facts_and_false_symmetries_change_no_verdict() {
    let (mut holds, mut violated) = (0, 0);
    for (seed, (system, bad)) in (0..1200).filter_map(|seed| Some((seed, with_facts(seed)?))) {
        let mut random = Rng::with_seed(seed);
        let mut permutation = || {
            let mut images: Vec<_> = (0..system.latches.len()).map(|at| (random.u8(..8) > 0).then_some(at)).collect();
            random.shuffle(&mut images);
            images
        };
        let (guidance, property) = (Guidance { permutations: vec![permutation(), permutation()] }, Property::Bad(bad));
        let mut portfolio = Portfolio::new(&system, &property, Options::default(), meter()).guided(guidance.clone());
        let Step::Done(Ok((raced, _))) = portfolio.run(Budget { seconds: f64::INFINITY }) else { panic!("{seed}") };
        let mut alone = decide(&system, bad, &guidance).0;
        if let Answer::Violated(witness) = &mut alone {
            cut_at_bad(&system, bad, witness);
        }
        for answer in [raced, alone] {
            match answer {
                Answer::Violated(witness) => {
                    assert!(violates(&system, &property, &witness), "{seed}");
                    violated += 1;
                }
                Answer::Holds(invariant) => {
                    assert!(Table::new(&system).accepts(&invariant.unwrap(), bad), "{seed}");
                    holds += 1;
                }
            }
        }
    }
    assert!(holds > 200 && violated > 200, "{holds} {violated}");
}

/// Each client may take a token that is free, and later give it back. Two that hold it are bad.
fn token(clients: usize) -> (System, Lit) {
    let mut system = System::default();
    let aig = &mut system.aig;
    let (holders, taken): (Vec<Lit>, Lit) = ((0..clients).map(|_| aig.leaf()).collect(), aig.leaf());
    system.inputs = (0..clients).map(|_| aig.leaf()).collect();
    let (mut earlier, mut later, mut some, mut two) = (Lit::FALSE, taken, Lit::FALSE, Lit::FALSE);
    for (&current, &wish) in holders.iter().zip(&system.inputs) {
        let moves = aig.and(wish, !earlier);
        let (takes, gives) = (aig.all([moves, !current, !taken]), aig.and(moves, current));
        let (keeps, stays, clash) = (aig.and(current, !gives), aig.and(later, !gives), aig.and(some, current));
        system.latches.push(Latch { current, next: aig.or(keeps, takes), reset: Some(Lit::FALSE) });
        (earlier, later, some, two) =
            (aig.or(earlier, wish), aig.or(stays, takes), aig.or(some, current), aig.or(two, clash));
    }
    system.latches.push(Latch { current: taken, next: later, reset: Some(Lit::FALSE) });
    (system, two)
}

#[test]
fn a_true_symmetry_saves_work() {
    let (system, bad) = token(16);
    let rotation = |length: usize| (0..17).map(|at| Some(if at < length { (at + 1) % length } else { at })).collect();
    let (plain, guided) = (Guidance::default(), Guidance { permutations: vec![rotation(2), rotation(16)] });
    let [(Answer::Holds(_), slow), (Answer::Holds(_), quick)] = [plain, guided].map(|it| decide(&system, bad, &it))
    else {
        panic!("the token has one holder")
    };
    assert!(quick < slow, "{quick} {slow}");
}

#[test]
fn a_sample_shortens_the_search_for_a_deep_witness() {
    let mut system = System::default();
    let mut carry = Lit::TRUE;
    for _ in 0..10 {
        let current = system.aig.leaf();
        system.latches.push(Latch { current, next: system.aig.xor(current, carry), reset: Some(Lit::FALSE) });
        carry = system.aig.and(carry, current);
    }
    let mut plain = Ic3::<Cdcl>::new(&system, carry);
    let (Answer::Violated(mut witness), turns) = decide(&system, carry, &Guidance::default()) else {
        panic!("it fills")
    };
    cut_at_bad(&system, carry, &mut witness);
    assert!(violates(&system, &Property::Bad(carry), &witness) && witness.inputs.len() == 1024);
    assert!(plain.run(1000 * turns as u64, &meter()).unwrap().is_none());
}

fn excluding<'g>(system: &System, groups: impl IntoIterator<Item = &'g Group>) -> Invariant {
    let mut aig = system.aig.clone();
    let leaves = (0..aig.nodes().len()).filter(|&at| aig.nodes()[at] == Node::Leaf).map(Lit::of).collect();
    let inside: Vec<Lit> = groups.into_iter().flatten().map(|cube| aig.all(cube.iter().copied())).collect();
    Invariant { holds: !aig.any(inside), aig, leaves }
}

#[test]
fn confirmed_guesses_are_inductive_and_needed_ones_are_a_proof() {
    let mut pruned = 0;
    for (seed, (mut system, _)) in (0..600).filter_map(|seed| Some((seed, with_facts(seed)?))) {
        let (mut random, meter) = (Rng::with_seed(seed), &meter());
        system.constraints.clear();
        let mut group = || (0..random.usize(1..3)).map(|_| random_cube(&mut random, &system)).collect::<Group>();
        let guesses: Vec<Group> = (0..30).map(|_| group()).collect();
        let confirmed = Lemmas { system: &system, bad: Lit::FALSE, ticks: u64::MAX, meter }.confirmed(&[], &guesses);
        let groups: Vec<Group> = guesses.into_iter().zip(confirmed.unwrap()).filter(|it| it.1).map(|it| it.0).collect();
        let Some(last) = groups.last() else { continue };
        let bad = system.aig.all(last[0].iter().copied());
        let table = Table::new(&system);
        let proves = |chosen: &[usize]| table.accepts(&excluding(&system, chosen.iter().map(|&at| &groups[at])), bad);
        assert!(proves(&Vec::from_iter(0..groups.len())), "{seed}");

        let needed = |ticks| Lemmas { system: &system, bad, ticks, meter }.needed(&groups).unwrap();
        assert!(proves(&needed(random.u64(..600))), "{seed}");
        let needed = needed(u64::MAX);
        assert!(proves(&needed), "{seed}");
        assert!(needed.len() != 1 || !proves(&[]), "{seed}");
        pruned += usize::from(needed.len() < groups.len());
    }
    assert!(pruned > 100, "{pruned}");
}
