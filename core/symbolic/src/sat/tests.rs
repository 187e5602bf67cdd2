use alloc::sync::Arc;
use alloc::vec::Vec;

use fastrand::Rng;
use ravel_base::{MemoryHost, Meter, Stop};
use ravel_circuit::Lit;
use varisat::ExtendFormula;

use super::{Cdcl, Outcome, Solver};

fn meter() -> Arc<Meter> {
    Meter::new(Arc::new(MemoryHost::default()), None, None)
}

fn random_lits(rng: &mut Rng, count: usize, vars: usize) -> Vec<Lit> {
    (0..count).map(|_| Lit(rng.u32(..2 * vars as u32))).collect()
}

/// Our solver beside varisat.
struct Pair {
    ours: Cdcl,
    oracle: varisat::Solver<'static>,
    /// Our variable for each of the test's.
    vars: Vec<Lit>,
    guards: usize,
    answers: [usize; 2],
}

fn foreign(lits: &[Lit]) -> Vec<varisat::Lit> {
    lits.iter().map(|lit| varisat::Lit::from_index(lit.node(), !lit.is_negated())).collect()
}

impl Pair {
    fn new(vars: usize) -> Pair {
        let mut pair = Pair {
            ours: Cdcl::default(),
            oracle: varisat::Solver::new(),
            vars: Vec::from([Lit::FALSE]),
            guards: 0,
            answers: [0; 2],
        };
        pair.oracle.add_clause(&foreign(&[Lit::TRUE]));
        pair.vars.extend((1..vars).map(|_| pair.ours.new_var()));
        pair
    }

    fn own(&self, lits: &[Lit]) -> Vec<Lit> {
        lits.iter().map(|lit| lit.through(&self.vars)).collect()
    }

    fn add(&mut self, clause: &[Lit], add: fn(&mut Cdcl, &[Lit])) {
        let own = self.own(clause);
        add(&mut self.ours, &own);
        self.oracle.add_clause(&foreign(clause));
    }

    fn oracle_finds_model(&mut self, assumptions: &[Lit], clause: Option<&[Lit]>) -> bool {
        self.guards += 1;
        let guard = Lit::of(400 + self.guards);
        self.oracle.add_clause(&foreign(&[clause.unwrap_or(&[Lit::TRUE]), &[!guard]].concat()));
        self.oracle.assume(&foreign(&[assumptions, &[guard]].concat()));
        self.oracle.solve().unwrap()
    }

    /// Has the oracle confirm that our model extends to a whole one, or that our core has none.
    fn check(&mut self, assumptions: &[Lit], clause: Option<&[Lit]>, slice: u64) {
        let (own, own_clause, meter) = (self.own(assumptions), clause.map(|clause| self.own(clause)), meter());
        let mut outcome = Outcome::Paused;
        while outcome == Outcome::Paused {
            outcome = match &own_clause {
                Some(clause) => self.ours.solve_with(&own, clause, &mut { slice }, &meter).unwrap(),
                None => self.ours.solve(&own, &mut { slice }, &meter).unwrap(),
            };
        }
        let is_sat = outcome == Outcome::Sat;
        let evidence: Vec<Lit> = if is_sat {
            let is_true = |lit: &Lit| self.ours.value(lit.through(&self.vars)) == Some(true);
            assert!(assumptions.iter().all(is_true) && clause.is_none_or(|clause| clause.iter().any(is_true)));
            (0..2 * self.vars.len() as u32).map(Lit).filter(is_true).collect()
        } else {
            assumptions.iter().copied().filter(|lit| self.ours.in_core(lit.through(&self.vars))).collect()
        };
        assert_eq!(self.oracle_finds_model(&evidence, clause), is_sat);
        self.answers[usize::from(is_sat)] += 1;
    }

    fn check_random(&mut self, rng: &mut Rng) {
        let sizes = [rng.usize(..6), rng.usize(..4)];
        let [assumptions, clause] = sizes.map(|size| random_lits(rng, size, self.vars.len()));
        let slice = [1, 50, u64::MAX][rng.usize(..3)];
        self.check(&assumptions, rng.bool().then_some(&clause), slice);
        if rng.bool() {
            self.check(assumptions.get(1..).unwrap_or_default(), Some(&clause), slice);
        }
    }
}

#[test]
fn models_and_cores_stand_while_clauses_and_variables_arrive() {
    let mut answers = [0; 2];
    for seed in 0..200 {
        let mut rng = Rng::with_seed(seed);
        let mut pair = Pair::new(rng.usize(2..90));
        for _ in 0..25 {
            if rng.u8(..4) == 0 {
                pair.vars.push(pair.ours.new_var());
            }
            for _ in 0..pair.vars.len().div_ceil(6) {
                let size = [2, 3, 3, 3, 3, 3, 3, 4, 4, 7][rng.usize(..10)];
                pair.add(&random_lits(&mut rng, size, pair.vars.len()), Cdcl::add_clause);
            }
            pair.check_random(&mut rng);
        }
        answers = [0, 1].map(|at| answers[at] + pair.answers[at]);
    }
    assert!(answers.iter().all(|&count| count > 1000), "{answers:?}");
}

#[test]
fn a_model_of_the_cone_extends_to_the_other_gates() {
    let mut partial = 0;
    for seed in 0..200 {
        let mut rng = Rng::with_seed(seed);
        let mut pair = Pair::new(rng.usize(3..20));
        for _ in 0..30 {
            for _ in 0..rng.usize(..8) {
                let operands = random_lits(&mut rng, 3, pair.vars.len());
                let (gate, own) = (Lit::of(pair.vars.len()), pair.ours.new_var());
                pair.vars.push(own);
                pair.ours.define(own, &pair.own(&operands));
                for (condition, value) in [(operands[0], operands[1]), (!operands[0], operands[2])] {
                    pair.add(&[!condition, !value, gate], Cdcl::add_clause);
                    pair.add(&[!condition, value, !gate], Cdcl::add_clause);
                }
            }
            if rng.u8(..3) == 0 {
                let size = rng.usize(1..5);
                pair.add(&random_lits(&mut rng, size, pair.vars.len()), Cdcl::add_fact);
            }
            pair.check_random(&mut rng);
        }
        partial += usize::from(pair.vars.iter().any(|&var| pair.ours.value(var).is_none()));
    }
    assert!(partial > 100);
}

/// The seats of `holes + 1` pigeons. No two share a hole, and all but the first have one.
fn pigeons(solver: &mut Cdcl, holes: usize) -> Vec<Vec<Lit>> {
    let seats: Vec<Vec<Lit>> = (0..=holes).map(|_| (0..holes).map(|_| solver.new_var()).collect()).collect();
    for (index, first) in seats.iter().enumerate() {
        for second in &seats[..index] {
            first.iter().zip(second).for_each(|(&a, &b)| solver.add_clause(&[!a, !b]));
        }
    }
    seats[1..].iter().for_each(|seats| solver.add_clause(seats));
    seats
}

#[test]
fn a_long_query_survives_pauses_and_leaves_nothing_of_its_clause() {
    let (mut solver, meter) = (Cdcl::default(), meter());
    let seats = pigeons(&mut solver, 8);
    let outcomes = core::iter::repeat_with(|| solver.solve_with(&[], &seats[0], &mut 1000, &meter).unwrap());
    let (pauses, outcome) = outcomes.enumerate().find(|&(_, outcome)| outcome != Outcome::Paused).unwrap();
    assert!(pauses > 100);
    assert_eq!(outcome, Outcome::Unsat);
    assert_eq!(solver.solve(&[], &mut { u64::MAX }, &meter), Ok(Outcome::Sat));
    assert!(seats[1..].iter().all(|seats| seats.iter().any(|&seat| solver.value(seat) == Some(true))));
}

#[test]
fn it_stops_at_the_memory_limit() {
    let mut solver = Cdcl::default();
    let seats = pigeons(&mut solver, 12);
    let meter = Meter::new(Arc::new(MemoryHost::default()), None, Some(2 * solver.bytes()));
    assert_eq!(solver.solve_with(&[], &seats[0], &mut { u64::MAX }, &meter), Err(Stop::Memory));
}
