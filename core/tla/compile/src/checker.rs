//! One check, from the assumptions to the end of the search.

use alloc::sync::Arc;
use alloc::vec::Vec;

use ravel_base::{Budget, Meter, Step, Stop};
use ravel_explicit::{Counts, Model as _, Outcome, Path, Search, Settings};
use ravel_tla_reference::Value as Plain;
use ravel_tla_resolve::{DefId, ExprId, Model, Spec};

use crate::lower::{Lowerer, Role};
use crate::program::{Failure, Program, Site};
use crate::runtime::Trouble;
use crate::system::System;

/// The value of each variable.
pub type State = Vec<Plain>;

#[derive(Debug)]
pub enum Conclusion {
    /// Every state has been explored. These named actions were never taken.
    Complete(Vec<DefId>),
    Deadlock(Vec<State>),
    /// The trace ends with the state, or the step, at which the formula failed.
    Failed(Failure, Vec<State>),
    Stopped(Stop),
    /// Something was found, but the states that lead to it could not be computed again.
    Lost,
}

pub struct Checker {
    // The search refers to the system's constants, so it is dropped first.
    search: Search<System>,
    system: System,
    meter: Arc<Meter>,
    assumed: bool,
}

impl Checker {
    pub fn new(model: &Model, settings: Settings, meter: &Arc<Meter>) -> Result<Checker, Stop> {
        let system = System::new(Program::new(model, meter), meter.memory_limit());
        Ok(Checker { search: Search::new(&system, settings, meter)?, system, meter: meter.clone(), assumed: false })
    }

    pub fn counts(&self) -> Counts {
        self.search.counts()
    }

    pub fn collision_probability(&self) -> f64 {
        self.search.collision_probability()
    }

    pub fn run(&mut self, budget: Budget) -> Step<Conclusion> {
        let program = &self.system.program;
        if !core::mem::replace(&mut self.assumed, true)
            && let Err(failure) = program.demand(&mut program.machine(), &program.assumptions, Site::Assumption)
        {
            return Step::Done(self.failed(failure, &Path::default()));
        }
        let Step::Done(outcome) = self.search.run(&self.system, budget) else { return Step::Paused };
        Step::Done(match outcome {
            Outcome::Complete => {
                let never = |&(label, _): &(usize, _)| !self.search.workers().any(|m| m.taken[label]);
                Conclusion::Complete(
                    program.labels.iter().copied().enumerate().filter(never).map(|(_, def)| def).collect(),
                )
            }
            Outcome::Deadlock(path) => self.replay(&path).map_or_else(|other| other, Conclusion::Deadlock),
            Outcome::Failed(failure, path) => self.failed(failure, &path),
            Outcome::Stopped(stop) => Conclusion::Stopped(stop),
        })
    }

    fn failed(&self, mut failure: Failure, path: &Path) -> Conclusion {
        if let Some(Trouble::Stopped(stop)) = failure.trouble {
            return Conclusion::Stopped(stop);
        }
        match self.replay(path) {
            Ok(mut states) => {
                states.extend(failure.successor.take());
                Conclusion::Failed(failure, states)
            }
            Err(other) => other,
        }
    }

    fn replay(&self, path: &Path) -> Result<Vec<State>, Conclusion> {
        let mut m = self.system.worker();
        m.quiet = true;
        let states = path.replay(&self.system, &mut m).and_then(|states| {
            states.iter().map(|state| m.export_state(&state[..self.system.program.variables]).ok()).collect()
        });
        states.ok_or_else(|| match (m.trouble, self.meter.poll()) {
            (Trouble::Stopped(stop), _) | (_, Err(stop)) => Conclusion::Stopped(stop),
            _ => Conclusion::Lost,
        })
    }
}

/// The value of a closed constant expression.
pub fn evaluate(spec: &Spec, expr: ExprId, meter: &Arc<Meter>) -> Result<Plain, Trouble> {
    let mut lowerer = Lowerer::new(spec, meter);
    let entry = lowerer.entry(expr, Role::Constant);
    let program = Program::finish(lowerer, &Model::default());
    let mut m = program.machine();
    program.value(&mut m, &entry).and_then(|value| m.export(value)).map_err(|_| m.trouble)
}
