use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::sync::atomic::{AtomicU32, Ordering::Relaxed};

use ravel_base::{Budget, Host, MemoryHost, Meter, ReadError, Step, Stop};
use ravel_circuit::{Property, liveness_to_safety};

use super::oracle::{Table, random_system};
use super::{counter, meter};
use crate::replay::violates;
use crate::{Answer, Options, Portfolio, SolverKind};

fn finish(portfolio: &mut Portfolio) -> Result<(Answer, &'static str), Stop> {
    loop {
        if let Step::Done(result) = portfolio.run(Budget { seconds: 0.0 }) {
            return result;
        }
    }
}

fn options(seed: u64) -> Options {
    let mut random = fastrand::Rng::with_seed(!seed);
    let solver = if random.u8(..3) == 0 { SolverKind::Varisat } else { SolverKind::Cdcl };
    Options { workers: random.usize(1..4), solver, wants_invariant: random.bool() }
}

#[test]
fn safety_agrees_with_explicit_search() {
    for seed in 0..1500 {
        let (system, goals) = random_system(seed, 6);
        let (property, table, options) = (Property::Bad(goals[0]), Table::new(&system), options(seed));
        let mut portfolio = Portfolio::new(&system, &property, options, meter());
        match finish(&mut portfolio).unwrap().0 {
            Answer::Violated(witness) => {
                assert!(violates(&system, &property, &witness), "{seed}");
                assert!(table.shortest(goals[0]).is_some_and(|steps| portfolio.depth() < steps), "{seed}");
            }
            Answer::Holds(Some(invariant)) => assert!(table.accepts(&invariant, goals[0]), "{seed}"),
            Answer::Holds(None) => assert!(!options.wants_invariant && table.shortest(goals[0]).is_none(), "{seed}"),
        }
    }
}

#[test]
fn justice_agrees_with_explicit_search() {
    for seed in 0..500 {
        let (system, goals) = random_system(seed, 3);
        let justice = &goals[..seed as usize % 3];
        let (property, options) = (Property::Justice(justice.to_vec()), options(seed));
        let mut portfolio = Portfolio::new(&system, &property, options, meter());
        let answer = finish(&mut portfolio).unwrap().0;
        assert_eq!(matches!(answer, Answer::Violated(_)), Table::new(&system).has_lasso(justice), "{seed}");
        match answer {
            Answer::Violated(witness) => {
                assert!(violates(&system, &property, &witness) && portfolio.depth() < witness.inputs.len(), "{seed}");
            }
            Answer::Holds(Some(invariant)) => {
                let (safety, closed) = liveness_to_safety(&system, justice);
                assert!(Table::new(&safety).accepts(&invariant, closed), "{seed}");
            }
            Answer::Holds(None) => assert!(!options.wants_invariant, "{seed}"),
        }
    }
}

/// A clock that goes one second forward whenever it is read.
#[derive(Default)]
struct Ticking(AtomicU32);

impl Host for Ticking {
    fn read(&self, _path: &str) -> Result<Vec<u8>, ReadError> {
        Err(ReadError::Other(String::new()))
    }

    fn now(&self) -> f64 {
        self.0.fetch_add(1, Relaxed).into()
    }

    fn cancelled(&self) -> bool {
        false
    }

    fn print(&self, _line: &str) {}

    fn stack_bytes(&self) -> usize {
        1 << 20
    }
}

#[test]
fn time_runs_out_with_a_depth_to_show() {
    let (system, full) = counter(40);
    let meter = Meter::new(Arc::new(Ticking::default()), Some(3000.0), None);
    let mut portfolio = Portfolio::new(&system, &Property::Bad(full), Options::default(), meter);
    assert_eq!(finish(&mut portfolio).err(), Some(Stop::Time));
    assert!(portfolio.depth() > 10);
}

#[test]
fn engines_that_outgrow_the_memory_leave_the_others_running() {
    let decide = |bits, memory| {
        let (system, full) = counter(bits);
        let meter = Meter::new(Arc::new(MemoryHost::default()), None, Some(memory));
        let result = finish(&mut Portfolio::new(&system, &Property::Bad(full), Options::default(), meter.clone()));
        assert_eq!(meter.bytes_used(), 0);
        result
    };
    assert!(matches!(decide(8, 1 << 20), Ok((Answer::Violated(_), "ic3" | "simulation"))));
    assert_eq!(decide(40, 50_000).err(), Some(Stop::Memory));
}
