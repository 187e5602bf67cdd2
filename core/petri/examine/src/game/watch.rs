//! Keeps the truth of some predicates, and the values of their sums, up to date at the cost of what a firing changes.

use alloc::vec::Vec;

use hashbrown::HashMap;
use ravel_petri_net::{Predicate, Sum};

use super::rules::{Lists, Rules};

const NO_GATE: u32 = u32::MAX;

/// A junction. The first gates are the predicates themselves.
#[derive(Clone, Copy)]
struct Gate {
    all: bool,
    parent: u32,
}

#[derive(Clone, Copy)]
enum Input {
    AtMost(u32, i64),
    Gate(u32),
}

pub struct Watch {
    gates: Vec<Gate>,
    inputs: Lists<Input>,
    /// For each sum, its limits with the gate of each.
    limits: Lists<(i64, u32)>,
    /// For each place, the sums that have it, with its factor.
    shares: Lists<(u32, i64)>,
    pub initial: Readings,
}

#[derive(Clone, Default)]
pub struct Readings {
    /// The first are the sums that were asked for by themselves.
    pub sums: Vec<i64>,
    /// How many more of each gate's inputs have to be true.
    lacking: Vec<i32>,
    /// The predicates that have come true since this was cleared.
    pub risen: Vec<u32>,
}

impl Readings {
    #[inline]
    pub fn holds(&self, predicate: u32) -> bool {
        self.lacking[predicate as usize] <= 0
    }
}

struct Builder<'a> {
    marking: &'a [i64],
    gates: Vec<Gate>,
    inputs: Vec<(u32, Input)>,
    sums: Vec<&'a Sum>,
    numbers: HashMap<&'a Sum, u32>,
    lacking: Vec<i32>,
}

impl<'a> Builder<'a> {
    fn gate(&mut self, all: bool, parent: u32, inputs: usize) -> u32 {
        self.gates.push(Gate { all, parent });
        self.lacking.push(if all { inputs as i32 } else { 1 });
        self.gates.len() as u32 - 1
    }

    fn connect(&mut self, predicate: &'a Predicate, parent: u32) {
        let (input, holds) = match predicate {
            Predicate::AtMost(sum, most) => {
                let number = *self.numbers.entry(sum).or_insert_with(|| {
                    self.sums.push(sum);
                    self.sums.len() as u32 - 1
                });
                (Input::AtMost(number, *most), sum.value(self.marking) <= *most)
            }
            Predicate::And(parts) | Predicate::Or(parts) => {
                let gate = self.gate(matches!(predicate, Predicate::And(_)), parent, parts.len());
                parts.iter().for_each(|part| self.connect(part, gate));
                (Input::Gate(gate), self.lacking[gate as usize] <= 0)
            }
        };
        self.inputs.push((parent, input));
        self.lacking[parent as usize] -= i32::from(holds);
    }
}

impl Watch {
    pub fn new(rules: &Rules, predicates: &[&Predicate], sums: &[&Sum]) -> Watch {
        let (gates, inputs, lacking) = (Vec::new(), Vec::new(), Vec::new());
        let numbers = HashMap::default();
        let mut builder = Builder { marking: &rules.initial, gates, inputs, sums: sums.to_vec(), numbers, lacking };
        let roots: Vec<_> = predicates.iter().map(|_| builder.gate(true, NO_GATE, 1)).collect();
        predicates.iter().zip(roots).for_each(|(predicate, root)| builder.connect(predicate, root));
        let Builder { gates, inputs, sums, lacking, .. } = builder;
        let limits = inputs.iter().filter_map(|&(gate, input)| match input {
            Input::AtMost(sum, most) => Some((sum, (most, gate))),
            Input::Gate(_) => None,
        });
        let shares = (0..).zip(&sums).flat_map(|(at, sum)| sum.0.iter().map(move |&(place, by)| (place, (at, by))));
        let risen = (0..predicates.len() as u32).filter(|&root| lacking[root as usize] <= 0).collect();
        Watch {
            limits: Lists::grouped(sums.len(), limits),
            shares: Lists::grouped(rules.initial.len(), shares),
            inputs: Lists::grouped(gates.len(), inputs),
            initial: Readings { sums: sums.iter().map(|sum| sum.value(&rules.initial)).collect(), lacking, risen },
            gates,
        }
    }

    /// Follows a change to one place, and gives the work done. A predicate may rise and fall within one firing.
    #[inline]
    pub fn update(&self, readings: &mut Readings, place: u32, change: i64) -> usize {
        let mut work = 0;
        for &(sum, factor) in &self.shares[place] {
            let old = readings.sums[sum as usize];
            let new = old + factor * change;
            readings.sums[sum as usize] = new;
            let limits = &self.limits[sum];
            work += 1 + limits.len();
            for &(most, gate) in limits {
                if (old <= most) != (new <= most) {
                    self.flip(readings, gate, new <= most);
                }
            }
        }
        work
    }

    #[inline]
    fn flip(&self, readings: &mut Readings, mut gate: u32, rises: bool) {
        loop {
            let lacking = &mut readings.lacking[gate as usize];
            *lacking += if rises { -1 } else { 1 };
            if *lacking != i32::from(!rises) {
                return;
            }
            match self.gates[gate as usize].parent {
                NO_GATE if rises => return readings.risen.push(gate),
                NO_GATE => return,
                parent => gate = parent,
            }
        }
    }

    /// About how many tokens have to move before a predicate holds. It adds the inputs that it visits to `work`.
    pub fn distance(&self, readings: &Readings, gate: u32, work: &mut usize) -> i64 {
        if readings.holds(gate) {
            return 0;
        }
        *work += self.inputs[gate].len();
        let each = self.inputs[gate].iter().map(|input| match *input {
            Input::AtMost(sum, most) => (readings.sums[sum as usize] - most).max(0),
            Input::Gate(inner) => self.distance(readings, inner, work),
        });
        if self.gates[gate as usize].all { each.fold(0, i64::saturating_add) } else { each.min().unwrap_or(i64::MAX) }
    }
}
