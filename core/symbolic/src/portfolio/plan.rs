//! What the portfolio is made of.

use alloc::boxed::Box;
use alloc::vec::Vec;

use ravel_circuit::{Property, System};

use super::Guidance;
use super::race::{Entrant, Role};
use crate::bmc::Bmc;
use crate::engine::Engine;
use crate::ic3::Ic3;
use crate::induction::Induction;
use crate::k_liveness::KLiveness;
use crate::reduce::{Reduction, Scope, Sweep, Sweeper};
use crate::sat::{Cdcl, Solver};
use crate::simulation::Simulation;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum SolverKind {
    #[default]
    Cdcl,
    #[cfg(any(test, feature = "varisat"))]
    Varisat,
}

/// Each sweep with its ticks. The last finds the most, but it finds nothing if it cannot finish.
pub const SWEEPS: [(Scope, u64); 3] =
    [(Scope::Latches, 4_000_000), (Scope::Gates, 3_000_000), (Scope::Signals, 3_000_000)];

#[derive(Clone, Copy)]
enum Method {
    Ic3,
    Bmc,
    KLiveness,
    Induction,
    Simulation,
}

/// Each engine with its share of a thread, in the order in which they get threads of their own.
const ENGINES: [(Method, Role, u64); 5] = [
    (Method::Ic3, Role::Main, 70),
    (Method::Bmc, Role::Shortest, 21),
    (Method::KLiveness, Role::Other, 35),
    (Method::Induction, Role::Other, 6),
    (Method::Simulation, Role::Endless, 3),
];

pub fn sweep(solver: SolverKind, scope: Scope, budget: u64) -> Box<dyn Sweeper> {
    match solver {
        SolverKind::Cdcl => Box::new(Sweep::<Cdcl>::new(scope, budget)),
        #[cfg(any(test, feature = "varisat"))]
        SolverKind::Varisat => Box::new(Sweep::<crate::Varisat>::new(scope, budget)),
    }
}

pub fn entrants(
    solver: SolverKind,
    is_bounded: bool,
    reduction: &Reduction,
    given: &System,
    property: &Property,
    guidance: Option<&Guidance>,
) -> Vec<Entrant> {
    let engine = match solver {
        SolverKind::Cdcl => engine::<Cdcl>,
        #[cfg(any(test, feature = "varisat"))]
        SolverKind::Varisat => engine::<crate::Varisat>,
    };
    let entrant =
        |(method, role, share)| Some(Entrant::new(engine(method, reduction, given, property, guidance)?, role, share));
    ENGINES.into_iter().filter(|engine| !is_bounded || engine.1 == Role::Shortest).filter_map(entrant).collect()
}

fn engine<S: Solver + 'static>(
    method: Method,
    reduction: &Reduction,
    given: &System,
    property: &Property,
    guidance: Option<&Guidance>,
) -> Option<Box<dyn Engine>> {
    let (system, bad) = (&reduction.system, reduction.bad);
    Some(match (method, property) {
        (Method::Ic3, _) => Box::new(Ic3::<S>::guided(system, bad, guidance.cloned())),
        (Method::Bmc, _) => Box::new(Bmc::<S>::new(system, bad)),
        // The property is no list of clauses.
        (Method::Induction, _) if guidance.is_some() => Box::new(Induction::<S>::new(system, bad).without_invariant()),
        (Method::Induction, _) => Box::new(Induction::<S>::new(system, bad)),
        (Method::Simulation, _) => Box::new(Simulation::new(system, bad)),
        (Method::KLiveness, Property::Justice(justice)) => Box::new(KLiveness::<S>::new(given, justice)),
        (Method::KLiveness, Property::Bad(_)) => return None,
    })
}
