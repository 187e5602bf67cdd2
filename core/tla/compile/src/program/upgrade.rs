//! The move from closures to generated code, between two batches of a search.

use alloc::boxed::Box;
use alloc::vec::Vec;

use ravel_base::{Budget, Meter, Stop};
use ravel_code::{Code, Readiness};

use super::{Entry, Failure, Program};
use crate::build::{Act, Ending, Generated, Get};

/// A run has proved long after so many seconds, and so many more for each node that code must be generated for.
const PATIENCE: f64 = 0.015;
const PATIENCE_PER_NODE: f64 = 2e-6;
/// How often to ask whether the code is ready.
const ASK_EVERY: f64 = 0.004;

/// When a check uses generated code.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Codegen {
    #[default]
    WhenLong,
    Never,
    /// From the first state.
    Always,
}

pub(crate) enum Upgrade {
    Due { seconds: f64 },
    Forced,
    Compiling(Box<Pending>),
    Over,
}

/// New code for each formula, for the next-state relation, and perhaps for the initial predicate.
pub(crate) struct Pending {
    code: Box<dyn Code>,
    generated: Generated,
    formulas: Vec<Get>,
    actions: Vec<Act>,
}

impl Upgrade {
    pub fn new(codegen: Codegen, program: &Program, meter: &Meter) -> Upgrade {
        let patience = PATIENCE + PATIENCE_PER_NODE * program.ir.nodes.len() as f64;
        match codegen {
            Codegen::Never => Upgrade::Over,
            Codegen::WhenLong => Upgrade::Due { seconds: meter.seconds() + patience },
            Codegen::Always => Upgrade::Forced,
        }
    }

    /// Does what is due, and cuts the budget short so that the next step comes on time.
    pub fn advance(&mut self, program: &mut Program, meter: &Meter, workers: usize, budget: Budget) -> Budget {
        let (forced, now) = (matches!(self, Upgrade::Forced), meter.seconds());
        if forced || matches!(*self, Upgrade::Due { seconds } if seconds <= now) {
            *self = program.generate(meter, workers, forced).map_or(Upgrade::Over, Upgrade::Compiling);
        }
        if let Upgrade::Compiling(pending) = self
            && let readiness @ (Readiness::Ready | Readiness::Failed) = pending.code.readiness(forced)
            && let Upgrade::Compiling(pending) = core::mem::replace(self, Upgrade::Over)
            && readiness == Readiness::Ready
        {
            program.adopt(*pending);
        }
        let seconds = match *self {
            Upgrade::Due { seconds } => seconds - now,
            Upgrade::Compiling(_) => ASK_EVERY,
            Upgrade::Forced | Upgrade::Over => f64::INFINITY,
        };
        Budget { seconds: seconds.min(budget.seconds) }
    }
}

/// The entries that a search runs, borrowed apart from the workshop.
macro_rules! formulas {
    ($program:ident) => {
        [
            &mut $program.invariants,
            &mut $program.action_properties,
            &mut $program.constraints,
            &mut $program.action_constraints,
        ]
        .into_iter()
        .flatten()
        .chain(&mut $program.view)
        .chain($program.possible.iter_mut().map(|(entry, _)| entry))
        .chain($program.liveness.iter_mut().flat_map(|liveness| liveness.entries()))
    };
}

impl Program {
    /// The initial states have been found by the time that a run proves long.
    fn generate(&mut self, meter: &Meter, workers: usize, with_init: bool) -> Option<Box<Pending>> {
        let (compiler, behavior) = (meter.host().compiler()?, self.behavior.as_ref()?);
        let (ir, workshop) = (&self.ir, &mut self.workshop);
        let mut action = |entry: &Entry<Act>, ending| workshop.generate_action(ir, entry.node, entry.frame, ending);
        let mut actions = alloc::vec![action(&behavior.next, Ending::Emit)];
        actions.extend(with_init.then(|| action(&behavior.init, Ending::Return)));
        let formulas = formulas!(self).map(|entry| workshop.generate_value(ir, entry.node, entry.frame)).collect();
        let (module, generated) = workshop.finish_generating(ir, meter)?;
        Some(Box::new(Pending { code: compiler.compile(module, workers), generated, formulas, actions }))
    }

    fn adopt(&mut self, Pending { code, generated, formulas, actions }: Pending) {
        self.workshop.adopt(generated, &*code);
        formulas!(self).zip(formulas).for_each(|(entry, code)| entry.code = code);
        let entries = self.behavior.iter_mut().flat_map(|behavior| [&mut behavior.next, &mut behavior.init]);
        entries.zip(actions).for_each(|(entry, code)| entry.code = code);
        self.code = Some(code);
    }

    pub fn is_generated(&self) -> bool {
        self.code.is_some()
    }

    /// Readies this thread to run the program.
    #[inline]
    pub fn attach(&self) -> Result<(), Failure> {
        if self.code.as_ref().is_none_or(|code| code.attach()) { Ok(()) } else { Err(Stop::Memory.into()) }
    }
}
