//! Small random circuits, and an explicit search that says what is true of them.

use std::fmt::Write;

use fastrand::Rng;
use ravel_api::report::{SatSolver, Verdict};

use crate::check_with;

const INPUTS: usize = 2;
const LATCHES: usize = 5;
const GATES: usize = 14;

/// In AIGER's literals.
#[derive(Clone)]
pub struct Circuit {
    /// The next value and the reset.
    latches: Vec<(usize, usize)>,
    gates: Vec<(usize, usize)>,
    bad: Vec<usize>,
    constraints: Vec<usize>,
}

fn latch(at: usize) -> usize {
    2 * (1 + INPUTS + at)
}

fn gate(at: usize) -> usize {
    latch(LATCHES + at)
}

impl Circuit {
    pub fn random(random: &mut Rng) -> Circuit {
        let mut gates: Vec<_> = (0..GATES).map(|at| (random.usize(2..gate(at)), random.usize(2..gate(at)))).collect();
        let mut bad = Vec::new();
        for _ in 0..random.usize(1..=2) {
            let [a, b, c] = [(); 3].map(|()| random.usize(latch(0)..gate(0)));
            gates.extend([(a, b), (gate(gates.len()), c)]);
            bad.push(gate(gates.len() - 1));
        }
        let reset = |random: &mut Rng, at| [0, 0, 0, 0, 1, 1, latch(at)][random.usize(..7)];
        let latches = (0..LATCHES).map(|at| (random.usize(2..gate(GATES)), reset(random, at))).collect();
        let constraints = (0..random.usize(..4) / 3).map(|_| random.usize(gate(0)..gate(GATES)) | 1).collect();
        Circuit { latches, gates, bad, constraints }
    }

    /// The same circuit with one literal negated, or without its constraints.
    pub fn mutated(&self, random: &mut Rng) -> Circuit {
        let (mut circuit, at) = (self.clone(), random.usize(..LATCHES));
        match random.u8(..4) {
            0 => circuit.latches[at].0 ^= 1,
            1 => circuit.latches[at].1 = usize::from(circuit.latches[at].1 == 0),
            2 if !circuit.constraints.is_empty() => circuit.constraints.clear(),
            _ => circuit.gates[random.usize(..self.gates.len())].0 ^= 1,
        }
        circuit
    }

    pub fn text(&self) -> String {
        let (gates, bad, constraints) = (self.gates.len(), self.bad.len(), self.constraints.len());
        let mut text = format!("aag {} {INPUTS} {LATCHES} 0 {gates} {bad} {constraints}\n", INPUTS + LATCHES + gates);
        (1..=INPUTS).for_each(|input| writeln!(text, "{}", 2 * input).unwrap());
        for (at, (next, reset)) in self.latches.iter().enumerate() {
            writeln!(text, "{} {next} {reset}", latch(at)).unwrap();
        }
        self.bad.iter().chain(&self.constraints).for_each(|lit| writeln!(text, "{lit}").unwrap());
        for (at, (a, b)) in self.gates.iter().enumerate() {
            writeln!(text, "{} {a} {b}", gate(at)).unwrap();
        }
        text
    }

    /// For each property, the steps of its shortest counterexample.
    pub fn shortest(&self) -> Vec<Option<usize>> {
        let is_initial =
            |state: &usize| self.latches.iter().enumerate().all(|(at, it)| it.1 > 1 || state >> at & 1 == it.1);
        let mut level: Vec<usize> = (0..1 << LATCHES).filter(is_initial).collect();
        let (mut seen, mut shortest) = (level.clone(), vec![None; self.bad.len()]);
        for steps in 1..=1 << LATCHES {
            for state in std::mem::take(&mut level) {
                for inputs in 0..1 << INPUTS {
                    let leaves = (state << INPUTS | inputs) << 1;
                    let mut values: Vec<usize> = (0..=INPUTS + LATCHES).map(|at| leaves >> at & 1).collect();
                    let value = |values: &[usize], lit: usize| values[lit / 2] ^ lit & 1;
                    for &(a, b) in &self.gates {
                        values.push(value(&values, a) & value(&values, b));
                    }
                    if self.constraints.iter().any(|&lit| value(&values, lit) == 0) {
                        continue;
                    }
                    for (shortest, _) in shortest.iter_mut().zip(&self.bad).filter(|it| value(&values, *it.1) == 1) {
                        shortest.get_or_insert(steps);
                    }
                    let next = self.latches.iter().enumerate().map(|(at, it)| value(&values, it.0) << at).sum();
                    if !seen.contains(&next) {
                        seen.push(next);
                        level.push(next);
                    }
                }
            }
        }
        shortest
    }

    pub fn is_safe(&self) -> bool {
        self.shortest().iter().all(Option::is_none)
    }
}

#[test]
fn every_property_gets_the_verdict_of_an_explicit_search() {
    let mut safe = 0;
    for seed in 0..300 {
        let circuit = Circuit::random(&mut Rng::with_seed(seed));
        let report = check_with(("c.aag", &circuit.text()), |request| {
            (request.keep_going, request.workers) = (true, Some(1 + seed as u32 % 2));
            request.solver = (seed % 3 == 0).then_some(SatSolver::Varisat);
        });
        let verdict = |safe| if safe { Verdict::Holds } else { Verdict::Violated };
        let verdicts: Vec<_> = report.design.unwrap().properties.iter().map(|property| property.verdict).collect();
        let shortest = circuit.shortest();
        assert_eq!(verdicts, shortest.iter().map(|it| verdict(it.is_none())).collect::<Vec<_>>(), "seed {seed}");
        assert_eq!(report.verdict, verdict(circuit.is_safe()), "seed {seed}");
        let traces = report.trace.iter().chain(report.further.iter().flat_map(|finding| &finding.trace));
        let lengths: Vec<_> = traces.map(|trace| trace.states.len()).collect();
        assert_eq!(lengths.len(), shortest.iter().flatten().count(), "seed {seed}");
        assert!(lengths.iter().zip(shortest.iter().flatten()).all(|(length, least)| length >= least), "seed {seed}");
        safe += usize::from(circuit.is_safe());
    }
    assert!((60..240).contains(&safe), "{safe}");
}
