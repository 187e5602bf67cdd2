//! One check, from the assumptions to the end of the search or the simulation.

#[cfg(feature = "disk")]
mod storage;

use alloc::boxed::Box;
use alloc::sync::Arc;
use alloc::vec;
use alloc::vec::Vec;

use ravel_base::{Budget, Meter, Span, Step, Stop};
use ravel_explicit::{Counts, Model as _, Outcome, Path, Pruned, Search, Settings, Simulation, Successors, Walks};
use ravel_tla_reference::{Context, Value as Plain, needs};
use ravel_tla_resolve::{DefId, DefKind, ExprId, ExprKind, Model, Spec};

use crate::effects::{self, Effects};
use crate::handover::{Handover, Keeper};
use crate::liveness::Liveness;
use crate::lower::{Lowerer, Role};
use crate::program::{Codegen, Failure, Program, Site, Upgrade};
use crate::reduce::{Reduction, Unreduced};
use crate::runtime::Trouble;
use crate::symmetry::Symmetry;
use crate::system::{System, Worker};

/// The value of each variable.
pub type State = Vec<Plain>;

/// A state of a trace.
#[derive(Clone, Debug)]
pub struct Moment {
    pub state: State,
    /// The context in which it was made, if the spec has effects.
    pub context: Option<Context>,
}

#[derive(Default)]
pub struct Plan {
    pub settings: Settings,
    /// Take random walks instead of searching.
    pub walks: Option<Walks>,
    pub symmetry: Option<Symmetry>,
    /// Count the evaluations of each expression.
    pub coverage: bool,
    /// Leave out interleavings. Sound only for a search for invariants and deadlock, with nothing else configured.
    pub reduce: bool,
    pub context: Context,
    pub codegen: Codegen,
}

#[derive(Debug)]
pub enum Conclusion {
    /// Every state has been explored, or every walk taken.
    Complete,
    Deadlock(Vec<Moment>),
    /// The trace ends with the state, or the step, at which the formula failed.
    Failed(Failure, Vec<Moment>),
    /// The last state of the trace stands for the one at `loop_start`.
    Cycle {
        property: usize,
        trace: Vec<Moment>,
        loop_start: usize,
    },
    Stopped(Stop),
    /// Something was found, but the states that lead to it could not be computed again.
    Lost,
}

/// What the workers have counted.
#[derive(Debug, Default)]
pub struct Totals {
    /// For each named action, the distinct states that it reached first and all the successors that it gave.
    pub actions: Vec<(DefId, u64, u64)>,
    pub expressions: Vec<(Span, u64)>,
    /// For each predicate of `_POSSIBLE`, how often it was true.
    pub witnessed: Vec<u64>,
    /// The temporal properties whose `~>` has never been triggered.
    pub idle: Vec<usize>,
}

enum Engine {
    Search(Box<Search<System>>),
    Simulation(Box<Simulation<System>>),
}

pub struct Checker {
    // The engine refers to the system's constants, so it is dropped first.
    engine: Engine,
    system: System,
    meter: Arc<Meter>,
    handover: Handover,
    upgrade: Upgrade,
    workers: usize,
}

impl Checker {
    /// Compiles the model and checks its assumptions.
    #[cold]
    pub fn new(model: &Model, plan: Plan, meter: &Arc<Meter>) -> Result<Checker, Failure> {
        let mut lowerer = Lowerer::new(&model.spec, meter);
        lowerer.workshop.machine.context = plan.context.clone();
        lowerer.next = model.behavior.as_ref().and_then(|behavior| named_by(&model.spec, behavior.next.expr));
        let (liveness, questions) = match model.temporal_properties.is_empty() || model.behavior.is_none() {
            true => (None, Vec::new()),
            false => {
                Liveness::new(&mut lowerer, model, meter).map(|(liveness, questions)| (Some(liveness), questions))?
            }
        };
        lowerer.counters = plan.coverage.then(Default::default);
        let effects = Effects::new(needs(model), liveness.is_some(), plan.context);
        let reduction = plan.reduce.then(|| Reduction::new(&mut lowerer, model, effects.any)).flatten();
        let mut program = Program::new(lowerer, model, liveness);

        meter.poll()?;
        let mut m = program.machine();
        (m.context, program.has_effects) = (effects.context(), true);
        program.demand(&mut m, &program.assumptions, Site::Assumption)?;
        program.has_effects = effects.any;
        effects.store(&m);

        let settings = Settings { in_order: effects.in_order, ..plan.settings };
        let workers = if settings.in_order { 1 } else { settings.workers };
        let mut system = System::new(program, effects, plan.symmetry, meter.memory_limit());
        system.reduction = reduction;
        let engine = match plan.walks {
            Some(walks) => Engine::Simulation(Box::new(Simulation::new(&system, settings, walks, questions, meter))),
            None => Engine::Search(Box::new(Search::new(&system, settings, questions, meter)?)),
        };
        let upgrade = Upgrade::new(plan.codegen, &system.program, meter);
        Ok(Checker { engine, system, meter: meter.clone(), handover: Handover::default(), upgrade, workers })
    }

    pub fn runs_generated_code(&self) -> bool {
        self.system.program.is_generated()
    }

    pub fn counts(&self) -> Counts {
        match &self.engine {
            Engine::Search(search) => search.counts(),
            Engine::Simulation(simulation) => simulation.counts(),
        }
    }

    pub fn collision_probability(&self) -> f64 {
        if let Engine::Search(search) = &self.engine { search.collision_probability() } else { 0.0 }
    }

    /// If reduction was asked for, what it has left out or why it does not apply.
    pub fn reduction(&self) -> Option<Result<Pruned, Unreduced>> {
        match (&self.system.reduction, &self.engine) {
            (Some(Err(why)), _) => Some(Err(*why)),
            (_, Engine::Search(search)) => search.pruned().map(Ok),
            _ => None,
        }
    }

    /// The context as the run has left it.
    pub fn context(&self) -> Context {
        let mut context = self.system.effects.context();
        effects::locate(&mut context, 0, &self.counts(), &self.meter);
        context
    }

    pub fn totals(&self) -> Totals {
        let (workers, discoveries): (Vec<&Worker>, _) = match &self.engine {
            Engine::Search(search) => (search.workers().map(|worker| &**worker).collect(), search.discoveries()),
            Engine::Simulation(simulation) => (simulation.workers().map(|worker| &**worker).collect(), &[][..]),
        };
        let program = &self.system.program;
        let sum =
            |counts: fn(&Worker) -> &[u64], at: usize| workers.iter().map(|worker| counts(worker)[at]).sum::<u64>();
        let action = |(&def, at): (&DefId, usize)| {
            (def, discoveries.get(at).copied().unwrap_or(0), sum(|worker| &worker.machine.taken, at))
        };
        let mut ever = vec![0; workers[0].ever.len()];
        workers.iter().for_each(|worker| ever.iter_mut().zip(&worker.ever).for_each(|(ever, bits)| *ever |= bits));
        Totals {
            actions: by_definition(program.labels.iter().zip(1..).map(action)),
            expressions: program
                .counters
                .iter()
                .map(|(&span, &at)| (span, sum(|worker| &worker.machine.evaluated, at)))
                .collect(),
            witnessed: (0..program.possible.len()).map(|at| sum(|worker| &worker.witnessed, at)).collect(),
            idle: program.liveness.as_ref().map_or(Vec::new(), |liveness| liveness.idle(&ever)),
        }
    }

    /// A search hands the states that it explores to the `keeper`, which must be the same in every call.
    pub fn run(&mut self, budget: Budget, keeper: Option<&mut dyn Keeper>) -> Step<Conclusion> {
        let budget = self.upgrade.advance(&mut self.system.program, &self.meter, self.workers, budget);
        let step = match (&mut self.engine, keeper) {
            (Engine::Search(search), None) => search.run(&self.system, budget),
            (Engine::Search(search), Some(keeper)) => {
                let (system, mut m) = (&self.system, self.system.program.machine());
                search.run_showing(system, budget, &mut |states| self.handover.give(system, &mut m, states, keeper))
            }
            (Engine::Simulation(simulation), _) => simulation.run(&self.system, budget),
        };
        let Step::Done(outcome) = step else { return Step::Paused };
        let conclusion = match outcome {
            Outcome::Complete => Ok(Conclusion::Complete),
            Outcome::Deadlock(path) => self.replay(&path, None).map(Conclusion::Deadlock),
            Outcome::Stopped(stop) | Outcome::Failed(Failure { trouble: Some(Trouble::Stopped(stop)), .. }, _) => {
                Err(Some(stop))
            }
            Outcome::Failed(mut failure, path) => {
                self.replay(&path, failure.successor.take()).map(|trace| Conclusion::Failed(failure, trace))
            }
            Outcome::Cycle(Some(cycle)) => self.replay(&cycle.path, None).map(|trace| Conclusion::Cycle {
                property: cycle.question,
                trace,
                loop_start: cycle.loop_start,
            }),
            Outcome::Cycle(None) => Err(None),
        };
        Step::Done(
            conclusion
                .unwrap_or_else(|stop| stop.or(self.meter.poll().err()).map_or(Conclusion::Lost, Conclusion::Stopped)),
        )
    }

    /// `last` is a successor of the path's last state, or else an initial state, to end the trace with.
    #[cold]
    fn replay(&self, path: &Path, last: Option<State>) -> Result<Vec<Moment>, Option<Stop>> {
        let mut worker = self.system.replayer();
        let states = path.replay(&self.system, &mut worker);
        if last.is_some() && self.system.effects.any {
            // Only the context in which that state was made is wanted.
            self.system.locate(&mut worker, path.0.len() as u64, &Counts::default());
            let _ = match states.as_ref().and_then(|states| states.last()) {
                Some(parent) => self.system.expand(&mut worker, parent, &mut Successors::default()),
                None => self.system.initial(&mut worker, &mut |_, _| core::ops::ControlFlow::Break(())),
            };
        }
        let (m, mut contexts) = (&mut worker.machine, worker.contexts.into_iter());
        let moment = |(state, &choice): (&Vec<_>, &u32)| {
            let context = if choice == Path::STUTTER { None } else { contexts.next() };
            Some(Moment { state: m.export_state(&state[..self.system.program.variables]).ok()?, context })
        };
        let mut trace: Option<Vec<_>> = states.and_then(|states| states.iter().zip(&path.0).map(moment).collect());
        if let (Some(trace), Some(state)) = (&mut trace, last) {
            trace.push(Moment { state, context: contexts.next() });
        }
        trace.ok_or(if let Trouble::Stopped(stop) = m.trouble { Some(stop) } else { None })
    }
}

/// Sums the counts of the labels that share a definition.
fn by_definition(labels: impl Iterator<Item = (DefId, u64, u64)>) -> Vec<(DefId, u64, u64)> {
    let mut sums: Vec<(DefId, u64, u64)> = Vec::new();
    for (def, distinct, generated) in labels {
        match sums.iter_mut().find(|sum| sum.0 == def) {
            Some(sum) => *sum = (def, sum.1 + distinct, sum.2 + generated),
            None => sums.push((def, distinct, generated)),
        }
    }
    sums
}

/// The user's definition that an expression is nothing but a use of.
fn named_by(spec: &Spec, expr: ExprId) -> Option<DefId> {
    match spec[expr].kind {
        ExprKind::Call(def, ref args) if args.is_empty() && spec[def].kind == DefKind::Hidden => {
            named_by(spec, spec[def].body)
        }
        ExprKind::Call(def, ref args) if args.is_empty() && !spec[def].local => Some(def),
        _ => None,
    }
}

/// The value of a closed constant expression.
pub fn evaluate(spec: &Spec, expr: ExprId, meter: &Arc<Meter>) -> Result<Plain, Trouble> {
    let mut lowerer = Lowerer::new(spec, meter);
    let entry = lowerer.entry(expr, Role::Constant);
    let program = Program::new(lowerer, &Model::default(), None);
    let mut m = program.machine();
    program.value(&mut m, &entry).and_then(|value| m.export(value)).map_err(|_| m.trouble)
}
