//! Decides a property: reduces the system, lets the engines race, and carries the answer back.

mod plan;
mod race;

use alloc::boxed::Box;
use alloc::sync::Arc;
use alloc::vec::Vec;

use ravel_base::{Budget, Lease, Meter, Step, Stop};
use ravel_circuit::{Property, System, Witness, liveness_to_safety};

use crate::engine::{Answer, graph_bytes};
use crate::reduce::{Reduction, Scope, Sweeper};
use crate::replay::{cut_at_bad, violates};
pub use plan::SolverKind;
use race::Race;

/// How long a sweep works between two looks at the clock.
const SWEEP_TURN: u64 = 100_000;

#[derive(Clone, Copy, Debug)]
pub struct Options {
    /// With several workers, it runs on the current rayon pool.
    pub workers: usize,
    pub solver: SolverKind,
    /// A proof without an invariant is then the answer only if time or memory runs out before one with an invariant.
    pub wants_invariant: bool,
}

impl Default for Options {
    fn default() -> Options {
        Options { workers: 1, solver: SolverKind::default(), wants_invariant: false }
    }
}

/// What a front end knows of a system whose latches mean something.
///
/// To give it is to promise that the constraints are *facts*: they read only latches, and on any run of the system
/// without them, they are true up to and including the first bad step. An invariant is then made of clauses over latches.
#[derive(Clone, Debug, Default)]
pub struct Guidance {
    /// Guesses at generators of the system's symmetries. Each has, for each latch, the place of its image if it has one.
    /// No two latches have the same image.
    pub permutations: Vec<Vec<Option<usize>>>,
}

pub struct Portfolio {
    given: System,
    property: Property,
    /// For justice, what `liveness_to_safety` makes of the given system.
    safety: Option<System>,
    options: Options,
    meter: Arc<Meter>,
    lease: Option<Lease>,
    reduction: Reduction,
    /// How many sweeps of the plan are over, and the one that is under way.
    swept: usize,
    sweep: Option<Box<dyn Sweeper>>,
    race: Option<Race>,
    is_bounded: bool,
    guidance: Option<Guidance>,
    fault: Option<&'static str>,
}

impl Portfolio {
    pub fn new(system: &System, property: &Property, options: Options, meter: Arc<Meter>) -> Portfolio {
        let (safety, bad) = match property {
            Property::Bad(bad) => (None, *bad),
            Property::Justice(justice) => {
                let (safety, bad) = liveness_to_safety(system, justice);
                (Some(safety), bad)
            }
        };
        Portfolio {
            given: system.clone(),
            property: property.clone(),
            reduction: Reduction::new(safety.as_ref().unwrap_or(system), bad),
            safety,
            options,
            meter,
            lease: None,
            swept: 0,
            sweep: None,
            race: None,
            is_bounded: false,
            guidance: None,
            fault: None,
        }
    }

    /// Leaves the search to BMC, so that a witness is a shortest one. The caller ends it at the depth that it wants.
    pub fn bounded(self) -> Portfolio {
        Portfolio { is_bounded: true, ..self }
    }

    /// For a bad literal only.
    pub fn guided(self, guidance: Guidance) -> Portfolio {
        Portfolio { guidance: self.safety.is_none().then_some(guidance), ..self }
    }

    /// No violation has this many steps or fewer.
    pub fn depth(&self) -> usize {
        // It takes one more step to see that a loop has closed.
        self.race.as_ref().map_or(0, Race::depth).saturating_sub(usize::from(self.safety.is_some()))
    }

    /// The engine that gave a witness which is none. That is a bug, and the run has ended with `Stop::States`.
    pub fn fault(&self) -> Option<&'static str> {
        self.fault
    }

    /// Works for about as long as the budget says, and in the end gives the answer and the name of its engine.
    ///
    /// A witness has been simulated on the given system. An invariant is about the given system too, or for justice
    /// about what `liveness_to_safety` makes of it.
    pub fn run(&mut self, budget: Budget) -> Step<Result<(Answer, &'static str), Stop>> {
        match self.work(self.meter.host().now() + budget.seconds).transpose() {
            None => Step::Paused,
            Some(result) => {
                self.sweep = None;
                self.race.iter_mut().for_each(Race::end);
                Step::Done(result.and_then(|(answer, name)| Ok((self.carry_back(answer, name)?, name))))
            }
        }
    }

    fn work(&mut self, pause: f64) -> Result<Option<(Answer, &'static str)>, Stop> {
        // Equal gates would be part of the invariant.
        let is_allowed = |sweep: &&(Scope, u64), is_guided: bool| !is_guided || sweep.0 != Scope::Signals;
        while let Some(&(scope, budget)) =
            plan::SWEEPS.get(self.swept).filter(|it| is_allowed(it, self.guidance.is_some()))
        {
            self.meter.poll()?;
            self.sweep(scope, budget)?;
            if self.meter.host().now() >= pause {
                return Ok(None);
            }
        }
        let (solver, is_bounded) = (self.options.solver, self.is_bounded);
        let entrants = || {
            let guidance = self.guidance.as_ref().map(|guidance| self.reduction.guidance(&self.given, guidance));
            plan::entrants(solver, is_bounded, &self.reduction, &self.given, &self.property, guidance.as_ref())
        };
        self.race.get_or_insert_with(|| Race::new(entrants(), self.options)).run(pause, &self.meter)
    }

    fn sweep(&mut self, scope: Scope, budget: u64) -> Result<(), Stop> {
        let sweep = self.sweep.get_or_insert_with(|| plan::sweep(self.options.solver, scope, budget));
        let equals = sweep.run(&self.reduction.system, SWEEP_TURN, &self.meter)?;
        if let Some(equals) = &equals {
            self.reduction.merge(equals, scope != Scope::Gates);
        }
        // A sweep that does not fit is left out.
        if equals.is_some() || self.count_memory().is_err() {
            (self.sweep, self.swept) = (None, self.swept + 1);
            self.count_memory()?;
        }
        Ok(())
    }

    fn count_memory(&mut self) -> Result<(), Stop> {
        let systems = self.safety.iter().chain([&self.given]).map(|system| graph_bytes(&system.aig));
        let sweep = self.sweep.as_ref().map(|sweep| sweep.bytes());
        let bytes = systems.chain(sweep).fold(self.reduction.bytes(), usize::saturating_add);
        self.lease = None;
        self.lease = Some(self.meter.lease(bytes)?);
        Ok(())
    }

    fn carry_back(&mut self, answer: Answer, name: &'static str) -> Result<Answer, Stop> {
        let system = self.safety.as_ref().unwrap_or(&self.given);
        let reduced = match answer {
            Answer::Violated(reduced) => reduced,
            Answer::Holds(invariant) => {
                return Ok(Answer::Holds(invariant.map(|invariant| self.reduction.invariant(system, &invariant))));
            }
        };
        let step = size_of::<Vec<bool>>() + system.inputs.len();
        let _lease = self.meter.lease(reduced.inputs.len().saturating_mul(step))?;
        let mut witness = self.reduction.witness(system, &reduced);
        if self.safety.is_some() {
            close_loop(&mut witness, &self.given);
        }
        if let (Some(_), &Property::Bad(bad)) = (&self.guidance, &self.property) {
            cut_at_bad(&self.given, bad, &mut witness);
        }
        if !violates(&self.given, &self.property, &witness) {
            self.fault = Some(name);
            return Err(Stop::States);
        }
        Ok(Answer::Violated(witness))
    }
}

/// Turns a bad run of what `liveness_to_safety` made into a lasso of the given system.
fn close_loop(witness: &mut Witness, given: &System) {
    witness.inputs.pop();
    witness.loop_start = witness.inputs.iter().position(|inputs| inputs[given.inputs.len()]);
    witness.initial.truncate(given.latches.len());
    witness.inputs.iter_mut().for_each(|inputs| inputs.truncate(given.inputs.len()));
}
