//! Small random systems, and what listing all of their states says about them.

use alloc::vec;
use alloc::vec::Vec;

use fastrand::Rng;
use ravel_circuit::{Aig, Invariant, Latch, Lit, Node, System};

/// A system, and literals of it to make properties from.
pub fn random_system(seed: u64, most_latches: usize) -> (System, Vec<Lit>) {
    let mut random = Rng::with_seed(seed);
    let mut system = System::default();
    let aig = &mut system.aig;
    system.inputs = (0..random.usize(..3)).map(|_| aig.leaf()).collect();
    let mut lits = [&[Lit::FALSE], &system.inputs[..]].concat();
    let pick = |random: &mut Rng, lits: &[Lit]| lits[random.usize(..lits.len())].negated_if(random.bool());
    let grow = |random: &mut Rng, aig: &mut Aig, lits: &mut Vec<Lit>| {
        let [a, b, c] = [(); 3].map(|()| pick(random, lits));
        lits.push(match random.u8(..5) {
            0 => aig.xor(a, b),
            1 => aig.mux(a, b, c),
            // The same function as `a`, which takes a solver to see.
            2 => {
                let halves = [aig.and(a, b), aig.and(a, !b)];
                aig.any(halves)
            }
            _ => aig.and(a, b),
        });
    };

    // A reset function reads what exists before its latch. Its own gate comes after the latch.
    let has_functions = random.u8(..3) == 0;
    for _ in 0..random.usize(..=most_latches) {
        let current = aig.leaf();
        let reset = match random.u8(..8) {
            0 => None,
            1..4 if has_functions => Some(aig.xor(pick(&mut random, &lits), pick(&mut random, &lits))),
            _ => Some(Lit::FALSE.negated_if(random.u8(..4) == 0)),
        };
        system.latches.push(Latch { current, next: current, reset });
        lits.push(current);
        grow(&mut random, aig, &mut lits);
    }
    (0..random.usize(..12)).for_each(|_| grow(&mut random, aig, &mut lits));

    // Counters and shift registers make runs deep, and twins give the sweeps something to find.
    let mut carry = if random.bool() { Lit::TRUE } else { pick(&mut random, &lits) };
    for at in 0..system.latches.len() {
        let (latch, earlier) = (system.latches[at], system.latches[random.usize(..=at)]);
        system.latches[at].next = match random.u8(..8) {
            0 => earlier.current,
            1 => earlier.next,
            2..5 => {
                let sum = aig.xor(latch.current, carry);
                carry = aig.and(carry, latch.current);
                sum
            }
            _ => pick(&mut random, &lits),
        };
    }
    for _ in 0..random.usize(..5).saturating_sub(2) {
        system.constraints.push(aig.or(pick(&mut random, &lits), pick(&mut random, &lits)));
    }
    let mut goals = vec![system.latches.iter().fold(Lit::TRUE, |all, latch| {
        if random.u8(..4) == 0 { all } else { aig.and(all, latch.current.negated_if(random.u8(..4) == 0)) }
    })];
    goals.extend((0..2).map(|_| aig.and(pick(&mut random, &lits), pick(&mut random, &lits))));
    random.shuffle(&mut goals);
    (system, goals)
}

fn value(values: &[bool], lit: Lit) -> bool {
    values[lit.node()] != lit.is_negated()
}

fn evaluate(aig: &Aig, leaf: impl Fn(usize) -> bool) -> Vec<bool> {
    let mut values = Vec::with_capacity(aig.nodes().len());
    for (at, node) in aig.nodes().iter().enumerate() {
        values.push(match *node {
            Node::False => false,
            Node::Leaf => leaf(at),
            Node::And(a, b) => value(&values, a) && value(&values, b),
        });
    }
    values
}

/// A state and inputs that meet the constraints.
struct Moment {
    values: Vec<bool>,
    is_first: bool,
    next: usize,
}

/// For each state, its moments.
pub struct Table(Vec<Vec<Moment>>);

impl Table {
    pub fn new(system: &System) -> Table {
        let leaves: Vec<Lit> = system.latches.iter().map(|latch| latch.current).chain(system.inputs.clone()).collect();
        let mut places = vec![0; system.aig.nodes().len()];
        leaves.iter().enumerate().for_each(|(place, leaf)| places[leaf.node()] = place);
        let moment = |bits: usize| {
            let values = evaluate(&system.aig, |at| bits >> places[at] & 1 == 1);
            let of = |lit| value(&values, lit);
            let is_first = system.latches.iter().all(|l| l.reset.is_none_or(|reset| of(reset) == of(l.current)));
            let next = system.latches.iter().rfold(0, |state, latch| 2 * state + usize::from(of(latch.next)));
            system.constraints.iter().all(|&lit| of(lit)).then_some(Moment { values, is_first, next })
        };
        let (width, choices) = (system.latches.len(), 1 << system.inputs.len());
        let moments = |state: usize| (0..choices).filter_map(|inputs| moment(state | inputs << width)).collect();
        Table((0..1 << width).map(moments).collect())
    }

    /// The moments that follow `from`, each with the least number of steps, counting its own.
    fn search<'a>(&'a self, from: impl Iterator<Item = &'a Moment>) -> Vec<(&'a Moment, usize)> {
        let mut found: Vec<_> = from.map(|moment| (moment, 1)).collect();
        let (mut seen, mut at) = (vec![false; self.0.len()], 0);
        while let Some(&(moment, steps)) = found.get(at) {
            if !core::mem::replace(&mut seen[moment.next], true) {
                found.extend(self.0[moment.next].iter().map(|next| (next, steps + 1)));
            }
            at += 1;
        }
        found
    }

    fn reachable(&self) -> Vec<(&Moment, usize)> {
        self.search(self.0.iter().flatten().filter(|moment| moment.is_first))
    }

    /// The number of steps in a shortest bad run.
    pub fn shortest(&self, bad: Lit) -> Option<usize> {
        self.reachable().into_iter().find(|(moment, _)| value(&moment.values, bad)).map(|(_, steps)| steps)
    }

    pub fn has_lasso(&self, justice: &[Lit]) -> bool {
        let after: Vec<_> = self.0.iter().map(|moments| self.search(moments.iter())).collect();
        self.reachable().into_iter().map(|(moment, _)| moment.next).any(|state| {
            let returns = |from: usize| from == state || after[from].iter().any(|(moment, _)| moment.next == state);
            let recurs = |&lit: &Lit| after[state].iter().any(|(at, _)| value(&at.values, lit) && returns(at.next));
            recurs(&Lit::TRUE) && justice.iter().all(recurs)
        })
    }

    pub fn accepts(&self, invariant: &Invariant, bad: Lit) -> bool {
        let nodes = invariant.aig.nodes();
        let mut leaves = invariant.leaves.iter();
        let stands_for: Vec<_> =
            nodes.iter().map(|&node| if node == Node::Leaf { leaves.next() } else { None }).collect();
        let holds = |moment: &Moment| {
            value(&evaluate(&invariant.aig, |at| value(&moment.values, *stands_for[at].unwrap())), invariant.holds)
        };
        let always: Vec<bool> = self.0.iter().map(|moments| moments.iter().all(holds)).collect();
        let sound = |moment: &Moment| {
            if holds(moment) { always[moment.next] && !value(&moment.values, bad) } else { !moment.is_first }
        };
        leaves.next().is_none() && self.0.iter().flatten().all(sound)
    }
}
