//! Each engine and each reduction alone.

use alloc::vec::Vec;

use fastrand::Rng;
use ravel_circuit::{Invariant, Latch, Lit, Property, System, Witness, liveness_to_safety};

use super::oracle::{Table, random_system};
use super::{counter, meter};
use crate::bmc::Bmc;
use crate::ic3::Ic3;
use crate::induction::Induction;
use crate::k_liveness::KLiveness;
use crate::reduce::{Reduction, Scope, Sweep, Sweeper};
use crate::replay::violates;
use crate::sat::{Cdcl, Outcome, Solver};
use crate::simulation::Simulation;
use crate::{Answer, Engine, Varisat};

/// Turns are short, so that an engine pauses everywhere.
fn run(engine: &mut impl Engine, turns: usize) -> Option<Answer> {
    let meter = meter();
    (0..turns).find_map(|_| engine.run(40, &meter).unwrap())
}

fn sweep<S: Solver>(reduction: &mut Reduction, scope: Scope, budget: u64) {
    let (mut sweep, meter) = (Sweep::<S>::new(scope, budget), meter());
    let equals = core::iter::repeat_with(|| sweep.run(&reduction.system, 20, &meter).unwrap()).flatten().next();
    reduction.merge(&equals.unwrap(), scope != Scope::Gates);
}

/// Checks an answer about the reduced system on the given one.
fn confirm(given: &System, bad: Lit, reduction: &Reduction, answer: &Answer, seed: u64) {
    let table = Table::new(given);
    match answer {
        Answer::Violated(witness) => {
            assert!(violates(given, &Property::Bad(bad), &reduction.witness(given, witness)), "{seed}");
            assert!(table.shortest(bad).is_some_and(|steps| steps <= witness.inputs.len()), "{seed}");
        }
        Answer::Holds(None) => assert_eq!(table.shortest(bad), None, "{seed}"),
        Answer::Holds(Some(invariant)) => assert!(table.accepts(&reduction.invariant(given, invariant), bad), "{seed}"),
    }
}

fn bmc_agrees<S: Solver>() {
    for seed in 0..500 {
        let (system, goals) = random_system(seed, 5);
        let reduction = Reduction::new(&system, goals[0]);
        let mut bmc = Bmc::<S>::new(&reduction.system, reduction.bad);
        let mut answer = None;
        while answer.is_none() && bmc.depth() < 34 {
            answer = run(&mut bmc, 1);
        }
        assert_eq!(answer.as_ref().map(|_| bmc.depth() + 1), Table::new(&system).shortest(goals[0]), "{seed}");
        answer.inspect(|answer| confirm(&system, goals[0], &reduction, answer, seed));
    }
}

#[test]
fn bmc_finds_shortest_runs() {
    bmc_agrees::<Cdcl>();
    bmc_agrees::<Varisat>();
}

fn induction_agrees<S: Solver>() {
    let mut kinds = [0; 3];
    for seed in 0..1000 {
        let (system, goals) = random_system(seed, 4);
        let reduction = Reduction::new(&system, goals[0]);
        let answer = run(&mut Induction::<S>::new(&reduction.system, reduction.bad), 1_000_000).unwrap();
        confirm(&system, goals[0], &reduction, &answer, seed);
        kinds[if let Answer::Holds(invariant) = answer { 1 + usize::from(invariant.is_some()) } else { 0 }] += 1;
    }
    assert!(kinds.iter().all(|&count| count >= 5), "{kinds:?}");
}

#[test]
fn induction_decides_every_small_system() {
    induction_agrees::<Cdcl>();
    induction_agrees::<Varisat>();
}

#[test]
fn simulation_finds_the_bugs_of_small_systems() {
    for seed in 0..500 {
        let (system, goals) = random_system(seed, 4);
        let reduction = Reduction::new(&system, goals[0]);
        let answer = run(&mut Simulation::new(&reduction.system, reduction.bad), 30);
        assert_eq!(answer.is_some(), Table::new(&system).shortest(goals[0]).is_some(), "{seed}");
        answer.inspect(|answer| confirm(&system, goals[0], &reduction, answer, seed));
    }
}

#[test]
fn simulation_fills_a_counter_that_an_input_clears() {
    let (system, full) = counter(12);
    let Some(Answer::Violated(witness)) = run(&mut Simulation::new(&system, full), 100_000) else { panic!() };
    assert!(violates(&system, &Property::Bad(full), &witness));
}

fn sweeps_agree<S: Solver>(seeds: u64) {
    let mut shrunk = 0;
    for seed in 0..seeds {
        let (system, goals) = random_system(seed, 6);
        let mut reduction = Reduction::new(&system, goals[0]);
        let size = reduction.system.aig.nodes().len();
        // A small budget leaves more to the solver than to simulation, and may run out anywhere.
        let mut random = Rng::with_seed(seed);
        for _ in 0..2 {
            let scope = random.choice([Scope::Latches, Scope::Gates, Scope::Signals]).unwrap();
            sweep::<S>(&mut reduction, scope, 50 << random.u32(..8));
        }
        shrunk += u64::from(reduction.system.aig.nodes().len() < size);
        let shortest = Table::new(&reduction.system).shortest(reduction.bad);
        assert_eq!(shortest, Table::new(&system).shortest(goals[0]), "{seed}");
        let answer = run(&mut Ic3::<S>::new(&reduction.system, reduction.bad), 1_000_000).unwrap();
        confirm(&system, goals[0], &reduction, &answer, seed);
    }
    assert!(shrunk > seeds / 5, "{shrunk}");
}

#[test]
fn answers_survive_sweeping() {
    sweeps_agree::<Cdcl>(3000);
    sweeps_agree::<Varisat>(500);
}

/// A counter and a copy of it, which are compared. With `rarely`, the copy goes wrong once the counter is full.
fn twin_counters(bits: usize, rarely: bool) -> (System, Lit) {
    let (mut system, full) = counter(bits);
    let (mut carry, mut differ) = (if rarely { !full } else { Lit::TRUE }, Lit::FALSE);
    for latch in system.latches.clone() {
        let aig = &mut system.aig;
        let current = aig.leaf();
        let (sum, differs) = (aig.xor(!current, carry), aig.xor(!current, latch.current));
        system.latches.push(Latch { current, next: aig.or(!sum, system.inputs[0]), reset: Some(Lit::TRUE) });
        (carry, differ) = (aig.and(carry, !current), aig.or(differ, differs));
    }
    (system, differ)
}

#[test]
fn sweeping_tells_twins_from_counters_that_differ_too_late_for_simulation() {
    for scope in [Scope::Latches, Scope::Signals] {
        for rarely in [false, true] {
            let (system, differ) = twin_counters(24, rarely);
            let mut reduction = Reduction::new(&system, differ);
            sweep::<Cdcl>(&mut reduction, scope, 1_000_000);
            assert_eq!(reduction.system.latches.len(), if rarely { 48 } else { 0 });
        }
    }
}

#[test]
fn a_latch_that_only_sets_itself_is_constant() {
    let (mut system, full) = counter(3);
    let current = system.aig.leaf();
    let next = system.aig.and(current, full);
    system.latches.push(Latch { current, next, reset: Some(Lit::FALSE) });
    let reduction = Reduction::new(&system, next);
    assert_eq!((reduction.bad, reduction.system.latches.len()), (Lit::FALSE, 0));
    let anything = Invariant { holds: Lit::TRUE, ..Invariant::default() };
    assert!(!Table::new(&system).accepts(&anything, next));
    assert!(Table::new(&system).accepts(&reduction.invariant(&system, &anything), next));
}

#[test]
fn both_forms_of_liveness_agree_with_cycle_search() {
    for seed in 0..400 {
        let (system, goals) = random_system(seed, 3);
        let justice = &goals[..seed as usize % 3];
        let has_lasso = Table::new(&system).has_lasso(justice);
        let (safety, closed) = liveness_to_safety(&system, justice);
        assert_eq!(Table::new(&safety).shortest(closed).is_some(), has_lasso, "{seed}");
        let reduction = Reduction::new(&safety, closed);
        let answer = run(&mut Ic3::<Varisat>::new(&reduction.system, reduction.bad), 1_000_000).unwrap();
        assert_eq!(matches!(answer, Answer::Violated(_)), has_lasso, "{seed}");
        let turns = if has_lasso { 30 } else { 1_000_000 };
        assert_eq!(run(&mut KLiveness::<Cdcl>::new(&system, justice), turns).is_none(), has_lasso, "{seed}");
    }
}

#[test]
fn replay_refuses_what_is_no_violation() {
    let (mut system, full) = counter(1);
    let run = |first, clears: &[bool], loop_start| {
        let inputs = clears.iter().map(|&clear| Vec::from([clear])).collect();
        Witness { initial: Vec::from([first]), inputs, loop_start }
    };
    let (bad, justice) = (Property::Bad(full), Property::Justice(Vec::from([full])));
    assert!(violates(&system, &bad, &run(false, &[false, true], None)));
    assert!(!violates(&system, &bad, &run(true, &[false], None)));
    assert!(!violates(&system, &bad, &run(false, &[true, false], None)));
    assert!(violates(&system, &justice, &run(false, &[false, false], Some(0))));
    assert!(!violates(&system, &justice, &run(false, &[false, false], Some(1))));
    assert!(!violates(&system, &justice, &run(false, &[false, false, true], Some(2))));
    system.constraints.push(!system.inputs[0]);
    assert!(!violates(&system, &bad, &run(false, &[false, true], None)));
}

#[test]
fn varisat_pauses_and_still_gets_there() {
    let (mut solver, meter) = (Varisat::default(), meter());
    let pigeons: Vec<[Lit; 7]> = (0..8).map(|_| [(); 7].map(|()| solver.new_var())).collect();
    for (at, pigeon) in pigeons.iter().enumerate() {
        solver.add_clause(pigeon);
        for (&a, &b) in pigeons[..at].iter().flat_map(|other| pigeon.iter().zip(other)) {
            solver.add_clause(&[!a, !b]);
        }
    }
    let mut outcomes = core::iter::repeat_with(|| solver.solve(&[], &mut 1000, &meter).unwrap());
    assert_eq!(outcomes.next(), Some(Outcome::Paused));
    assert_eq!(outcomes.find(|&outcome| outcome != Outcome::Paused), Some(Outcome::Unsat));
}

#[test]
fn the_cores_of_varisat_are_unsatisfiable() {
    let (meter, mut cores) = (meter(), 0);
    for seed in 0..400 {
        let (mut random, mut solver, mut other) = (Rng::with_seed(seed), Varisat::default(), Cdcl::default());
        let mut vars = Vec::new();
        // Variables keep coming and some get settled, so that varisat reuses its own numbers for them.
        for _ in 0..30 {
            vars.push(solver.new_var());
            other.new_var();
            let recent = &vars[vars.len().saturating_sub(8)..];
            let mut pick = |most| -> Vec<Lit> {
                let count = random.usize(1..=most).max(random.usize(1..=most));
                (0..count).map(|_| recent[random.usize(..recent.len())].negated_if(random.bool())).collect()
            };
            let (clause, assumptions) = (pick(3), pick(5));
            solver.add_clause(&clause);
            other.add_clause(&clause);
            if solver.solve(&assumptions, &mut 1_000_000, &meter) == Ok(Outcome::Unsat) {
                let core: Vec<Lit> = assumptions.into_iter().filter(|&lit| solver.in_core(lit)).collect();
                assert_eq!(other.solve(&core, &mut 1_000_000, &meter), Ok(Outcome::Unsat), "{seed}");
                cores += 1;
            }
        }
    }
    assert!(cores > 1000, "{cores}");
}
