//! From a request and a configuration to what the fast evaluator is asked to do.

use alloc::boxed::Box;
use alloc::format;
use alloc::sync::Arc;
use alloc::vec;

use ravel_base::path::folder;
use ravel_base::{Diagnostic, Phase};
use ravel_explicit::{Settings, Walks};
use ravel_report::{CheckRequest, Verdict, ViolationKind};
use ravel_tla_compile::{Checker, Codegen, LARGEST_LISTED_GROUP, Plan, Symmetry};
use ravel_tla_reference::{Context, RunFacts, Value};
use ravel_tla_resolve::{Model, Named};

use super::answer::Answer;
use super::confirm::Judge;

const WALK_DEPTH: u64 = 100;

/// Applies the request to the configuration.
pub fn adjust(model: &mut Model, request: &CheckRequest) -> Option<Diagnostic> {
    model.check_deadlock &= !request.no_deadlock;
    // A walk never asks whether it has seen a state.
    model.symmetry.take_if(|_| request.simulation.is_some());
    let (symmetry, property) = (model.symmetry.as_ref()?.span, &model.temporal_properties.first()?.name);
    let warning = |code, message, hint| Some(Diagnostic::warning(Phase::Config, code, symmetry, message).hint(hint));
    if request.unsound_symmetry {
        let message =
            format!("SYMMETRY is on beside the temporal property {property}, so a violation of it may be missed");
        return warning("unsound-symmetry", message, "leave out --unsound-symmetry before you rely on the verdict");
    }
    let message = format!(
        "SYMMETRY is switched off, since it can hide or invent a violation of the temporal property {property}"
    );
    model.symmetry = None;
    warning(
        "symmetry-off",
        message,
        "check the invariants with SYMMETRY in a configuration of their own, or pass --unsound-symmetry",
    )
}

/// Stops checking a formula that has been found violated.
pub fn forget(model: &mut Model, kind: ViolationKind, name: Option<&str>) {
    model.check_deadlock &= kind != ViolationKind::Deadlock;
    for formulas in [
        &mut model.invariants,
        &mut model.initial_properties,
        &mut model.action_properties,
        &mut model.temporal_properties,
    ] {
        formulas.retain(|formula| Some(&*formula.name) != name);
    }
}

pub fn unsupported_keyword(model: &Model) -> Option<Answer> {
    let (keyword, _) = model.other_keywords.first()?;
    Some(Answer::unknown(format!("the configuration has {keyword}, which Ravel does not support")))
}

fn walks(request: &CheckRequest) -> Option<Walks> {
    let simulation = request.simulation.as_ref()?;
    Some(Walks { seed: request.seed, depth: simulation.depth.unwrap_or(WALK_DEPTH), count: simulation.walks })
}

pub fn context(model: &Model, request: &CheckRequest) -> Context {
    let mut context = Context::default();
    context.reseed(request.seed);
    context.run = Arc::new(RunFacts {
        simulating: request.simulation.is_some(),
        depth: walks(request).map_or(u64::MAX, |walks| walks.depth),
        traces: walks(request).and_then(|walks| walks.count).unwrap_or(u64::MAX),
        seed: request.seed,
        deadlock: model.check_deadlock,
        folder: folder(&request.spec).into(),
        allow_write: request.allow_write,
        allow_exec: request.allow_exec,
    });
    context
}

impl Judge<'_> {
    pub fn start(&mut self) -> Result<Checker, Box<Answer>> {
        let (model, request) = (self.model, self.request);
        if let Some(answer) = unsupported_keyword(model) {
            return Err(Box::new(answer));
        }
        let plan = Plan {
            settings: Settings {
                workers: self.workers,
                deadlock: model.check_deadlock,
                max_states: request.max_states,
                in_order: false,
            },
            walks: walks(request),
            symmetry: model.symmetry.as_ref().map(|symmetry| self.symmetry(symmetry)).transpose()?,
            coverage: request.coverage,
            reduce: request.reduce,
            context: context(model, request),
            codegen: match request.codegen {
                None => Codegen::WhenLong,
                Some(false) => Codegen::Never,
                Some(true) => Codegen::Always,
            },
        };
        Checker::new(model, plan, self.meter).map_err(|failure| Box::new(self.failure(&failure, &[])))
    }

    fn symmetry(&mut self, symmetry: &Named) -> Result<Symmetry, Box<Answer>> {
        let spec = &self.model.spec;
        let invalid = |value: &Value| {
            let shown = value.text_within(200).unwrap_or_else(|start| start + "...");
            let message =
                format!("SYMMETRY needs a set of permutations of model values, and {} gives {shown}", symmetry.name);
            let hint =
                "write Permutations(S), or a union of those, where the configuration makes S a set of model values";
            let error = Diagnostic::error(Phase::Config, "invalid-symmetry", symmetry.span, message).hint(hint);
            Box::new(Answer { diagnostics: vec![error], ..Answer::new(Verdict::Error) })
        };
        let generators = self.evaluator.generators(symmetry.expr).map_err(|error| Box::new(self.failed(error)))?;
        let generators = generators.map_err(|value| invalid(&value))?;
        let refusal = || {
            format!(
                "{} is no product of symmetric groups and has over {LARGEST_LISTED_GROUP} permutations",
                symmetry.name
            )
        };
        Symmetry::new(spec.model_values.len(), &generators).ok_or_else(|| Box::new(Answer::unknown(refusal())))
    }
}
