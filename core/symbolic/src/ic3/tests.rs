use alloc::sync::Arc;
use alloc::vec;
use alloc::vec::Vec;

use fastrand::Rng;
use ravel_base::{MemoryHost, Meter, Stop};
use ravel_circuit::{Aig, Invariant, Latch, Lit, Node, System, Witness};

use super::Ic3;
use crate::engine::{Answer, Engine};
use crate::sat::{Cdcl, Outcome, Solver};

/// A solver with only what the trait demands.
#[derive(Default)]
struct Plain(Cdcl);

impl Solver for Plain {
    fn new_var(&mut self) -> Lit {
        self.0.new_var()
    }

    fn add_clause(&mut self, clause: &[Lit]) {
        self.0.add_clause(clause);
    }

    fn solve(&mut self, assumptions: &[Lit], ticks: &mut u64, meter: &Meter) -> Result<Outcome, Stop> {
        self.0.solve(assumptions, ticks, meter)
    }

    fn value(&self, lit: Lit) -> Option<bool> {
        self.0.value(lit)
    }

    fn in_core(&self, assumption: Lit) -> bool {
        self.0.in_core(assumption)
    }

    fn bytes(&self) -> usize {
        self.0.bytes()
    }
}

fn random_system(rng: &mut Rng) -> (System, Lit) {
    let mut system = System::default();
    system.inputs = (0..rng.usize(..3)).map(|_| system.aig.leaf()).collect();
    let currents: Vec<Lit> = (0..rng.usize(1..9)).map(|_| system.aig.leaf()).collect();
    let mut pool = [&[Lit::FALSE], &system.inputs[..], &currents].concat();
    let pick = |rng: &mut Rng, pool: &[Lit]| pool[rng.usize(..pool.len())].negated_if(rng.bool());
    for _ in 0..rng.usize(..40) {
        let [a, b, c] = [(); 3].map(|()| pick(rng, &pool));
        pool.push(match rng.u8(..4) {
            0 => system.aig.xor(a, b),
            1 => system.aig.mux(a, b, c),
            _ => system.aig.and(a, b),
        });
    }
    for &current in &currents {
        let reset = (rng.u8(..6) > 0).then(|| Lit::FALSE.negated_if(rng.bool()));
        system.latches.push(Latch { current, next: pick(rng, &pool), reset });
    }
    for _ in 0..rng.usize(..3) {
        system.constraints.push(system.aig.or(pick(rng, &pool), pick(rng, &pool)));
    }
    let bad = system.aig.all([pick(rng, &pool), pick(rng, &currents), pick(rng, &currents), pick(rng, &currents)]);
    (system, bad)
}

/// The value of each node, as `Lit::TRUE` or `Lit::FALSE`.
fn evaluate(aig: &Aig, mut leaves: impl Iterator<Item = bool>) -> Vec<Lit> {
    let mut values = Vec::new();
    for &node in aig.nodes() {
        values.push(Lit::FALSE.negated_if(match node {
            Node::False => false,
            Node::Leaf => leaves.next().unwrap(),
            Node::And(a, b) => is_true(a, &values) && is_true(b, &values),
        }));
    }
    values
}

fn is_true(lit: Lit, values: &[Lit]) -> bool {
    lit.through(values) == Lit::TRUE
}

fn pack(bits: impl Iterator<Item = bool>) -> usize {
    bits.enumerate().map(|(at, bit)| usize::from(bit) << at).sum()
}

/// The values and the next state, if the constraints allow the step. The graph has its inputs first.
fn step(system: &System, state: usize, inputs: usize) -> Option<(Vec<Lit>, usize)> {
    let leaves = state << system.inputs.len() | inputs;
    let values = evaluate(&system.aig, (0..).map(|at| leaves >> at & 1 == 1));
    let next = pack(system.latches.iter().map(|latch| is_true(latch.next, &values)));
    system.constraints.iter().all(|&lit| is_true(lit, &values)).then_some((values, next))
}

fn steps(system: &System, state: usize) -> impl Iterator<Item = (Vec<Lit>, usize)> {
    (0..1 << system.inputs.len()).filter_map(move |inputs| step(system, state, inputs))
}

fn is_initial(system: &System, state: usize) -> bool {
    let agrees = |(at, latch): (usize, &Latch)| latch.reset.is_none_or(|reset| reset.0 as usize == state >> at & 1);
    system.latches.iter().enumerate().all(agrees)
}

/// The steps of a shortest bad run.
fn search(system: &System, bad: Lit) -> Option<usize> {
    let mut seen = vec![false; 1 << system.latches.len()];
    let mut level: Vec<usize> = (0..seen.len()).filter(|&state| is_initial(system, state)).collect();
    for length in 1..=seen.len() {
        level.retain(|&state| !core::mem::replace(&mut seen[state], true));
        let taken: Vec<_> = level.iter().flat_map(|&state| steps(system, state)).collect();
        if taken.iter().any(|(values, _)| is_true(bad, values)) {
            return Some(length);
        }
        level = taken.iter().map(|&(_, next)| next).collect();
    }
    None
}

fn check_witness(system: &System, bad: Lit, witness: &Witness) {
    let (mut state, mut values) = (pack(witness.initial.iter().copied()), Vec::new());
    assert!(is_initial(system, state));
    for inputs in &witness.inputs {
        (values, state) = step(system, state, pack(inputs.iter().copied())).unwrap();
    }
    assert!(is_true(bad, &values));
}

fn check_invariant(system: &System, bad: Lit, invariant: &Invariant) {
    let holds = |values: &[Lit]| {
        is_true(invariant.holds, &evaluate(&invariant.aig, invariant.leaves.iter().map(|&leaf| is_true(leaf, values))))
    };
    for state in 0..1 << system.latches.len() {
        for (values, next) in steps(system, state) {
            if holds(&values) {
                assert!(!is_true(bad, &values) && steps(system, next).all(|(values, _)| holds(&values)));
            } else {
                assert!(!is_initial(system, state));
            }
        }
    }
}

/// Checks the answer against explicit search, and says whether it is a proof.
fn check<S: Solver>(system: &System, bad: Lit, slice: u64) -> bool {
    let meter = Meter::new(Arc::new(MemoryHost::default()), None, None);
    let mut ic3 = Ic3::<S>::new(system, bad);
    let answer = core::iter::repeat_with(|| ic3.run(slice, &meter).unwrap()).flatten().next().unwrap();
    match (&answer, search(system, bad)) {
        (Answer::Violated(witness), Some(shortest)) => {
            check_witness(system, bad, witness);
            assert!(ic3.depth() < shortest);
        }
        (Answer::Holds(Some(invariant)), None) => check_invariant(system, bad, invariant),
        (answer, shortest) => panic!("{answer:?}, but the shortest bad run is {shortest:?}"),
    }
    matches!(answer, Answer::Holds(_))
}

#[test]
fn random_systems_agree_with_explicit_search() {
    let mut proofs = 0;
    for seed in 0..3000 {
        let (system, bad) = random_system(&mut Rng::with_seed(seed));
        proofs += usize::from(match seed % 3 {
            0 => check::<Cdcl>(&system, bad, 1),
            1 => check::<Cdcl>(&system, bad, u64::MAX),
            _ => check::<Plain>(&system, bad, 1000),
        });
    }
    assert!((500..2500).contains(&proofs), "{proofs}");
}

/// A register that is scrambled while an input is true and otherwise rotates or rests, and a value for it.
fn scrambler(rng: &mut Rng, width: usize) -> (System, Lit) {
    let mut system = System::default();
    let enabled = system.aig.leaf();
    system.inputs.push(enabled);
    let bits: Vec<Lit> = (0..width).map(|_| system.aig.leaf()).collect();
    let rests = rng.bool();
    for (at, &current) in bits.iter().enumerate() {
        let [a, b] = [(); 2].map(|()| bits[rng.usize(..width)].negated_if(rng.bool()));
        let noise = system.aig.and(a, b);
        let mixed = system.aig.xor(bits[(at + 1) % width], noise);
        let next = system.aig.mux(enabled, mixed, if rests { current } else { !bits[(at + 2) % width] });
        system.latches.push(Latch { current, next, reset: Some(Lit::FALSE) });
    }
    let bad = system.aig.all(bits.iter().map(|bit| bit.negated_if(rng.bool())));
    (system, bad)
}

#[test]
fn systems_without_short_lemmas_agree_with_explicit_search() {
    let proofs = (0..30).filter(|&seed| {
        let (system, bad) = scrambler(&mut Rng::with_seed(seed), 10);
        check::<Cdcl>(&system, bad, 300)
    });
    let proofs = proofs.count();
    assert!((1..30).contains(&proofs), "{proofs}");
}

/// The bad state has a predecessor for each odd value of a register, which raises generalisation to its highest effort.
#[test]
fn registers_that_may_keep_their_parity_agree_with_explicit_search() {
    const WIDTH: usize = 10;
    let proofs = (0..4).filter(|&seed| {
        let (mut rng, mut system) = (Rng::with_seed(seed), System::default());
        let aig = &mut system.aig;
        let (input, bad, bits) = (aig.leaf(), aig.leaf(), [(); WIDTH].map(|()| aig.leaf()));
        let flips = [(); WIDTH].map(|()| aig.and(input, bits[rng.usize(..WIDTH)].negated_if(rng.bool())));
        let leak = aig.all(bits.map(|bit| bit.negated_if(rng.bool())));
        for (at, &current) in bits.iter().enumerate() {
            let after = (at + 1) % WIDTH;
            let terms = [flips[at], flips[after], if at == 0 { leak } else { Lit::FALSE }];
            let next = terms.into_iter().fold(bits[after], |sum, term| aig.xor(sum, term));
            system.latches.push(Latch { current, next, reset: Some(Lit::FALSE) });
        }
        let odd = bits.into_iter().fold(Lit::FALSE, |sum, bit| aig.xor(sum, bit));
        system.latches.insert(0, Latch { current: bad, next: odd, reset: Some(Lit::FALSE) });
        system.inputs.push(input);
        check::<Cdcl>(&system, bad, 300)
    });
    let proofs = proofs.count();
    assert!((1..4).contains(&proofs), "{proofs}");
}

#[test]
fn it_stops_at_the_memory_limit() {
    let (system, bad) = scrambler(&mut Rng::with_seed(1), 40);
    let meter = Meter::new(Arc::new(MemoryHost::default()), None, Some(200_000));
    let mut ic3 = Ic3::<Cdcl>::new(&system, bad);
    assert_eq!(ic3.run(u64::MAX, &meter).err(), Some(Stop::Memory));
}
