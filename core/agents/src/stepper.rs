//! The one primitive: the states of a spec that fit the events so far, stepped by an action on the reference evaluator.
//!
//! A step gives new states and changes none, so a caller that refuses an event has nothing to undo.

use alloc::boxed::Box;
use alloc::collections::BTreeSet;
use alloc::format;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::ops::ControlFlow;

use ravel_base::{Diagnostic, Host, Meter, Phase, Sources, Span};
use ravel_report::{self as report, Report, places};
use ravel_tla_reference::{Error, ErrorKind, Evaluator, Value};
use ravel_tla_resolve::{DefId, ExprId, Model, Spec, find_effect};

/// The most states that may fit the events so far.
pub const FITTING_STATES: usize = 100_000;

/// What the values of one decision may take.
const DECISION_BYTES: usize = 512 << 20;

pub const DECISION_SECONDS: f64 = 5.0;

pub type State = Vec<Value>;
pub type States = BTreeSet<State>;

pub struct Loaded {
    pub model: Model,
    pub sources: Sources,
}

self_cell::self_cell! {
    /// One evaluator serves all events, since it remembers the values of constants.
    struct Kept {
        owner: Loaded,
        #[not_covariant]
        dependent: Evaluator,
    }
}

pub struct Stepper {
    kept: Kept,
    host: Arc<dyn Host>,
    meter: Arc<Meter>,
    seconds: f64,
}

impl Stepper {
    /// `seconds` is the time for one decision.
    pub fn new(loaded: Loaded, host: Arc<dyn Host>, seconds: f64) -> Stepper {
        let meter = Meter::new(host.clone(), Some(seconds), Some(DECISION_BYTES));
        let kept = Kept::new(loaded, |loaded| Evaluator::new(&loaded.model, &loaded.sources, meter.clone()));
        Stepper { kept, host, meter, seconds }
    }

    pub fn spec(&self) -> &Spec {
        &self.kept.borrow_owner().model.spec
    }

    pub fn sources(&self) -> &Sources {
        &self.kept.borrow_owner().sources
    }

    /// Starts the clock for a decision.
    pub fn begin(&mut self) {
        self.meter = Meter::new(self.host.clone(), Some(self.seconds), Some(DECISION_BYTES));
        self.kept.with_dependent_mut(|_, evaluator| evaluator.set_meter(self.meter.clone()));
    }

    pub fn initial(&mut self) -> Result<States, Error> {
        let mut states = States::new();
        self.kept.with_dependent_mut(|_, evaluator| {
            evaluator.states_after(None, &mut |state| keep(&mut states, state.into()))
        })?;
        within_limit(states.len()).map(|()| states)
    }

    /// The states that the action leads to from this one.
    pub fn step(&mut self, action: DefId, args: &[Value], state: &State) -> Result<States, Error> {
        let mut next = States::new();
        self.kept.with_dependent_mut(|_, evaluator| {
            evaluator.take(action, args, state, &mut |state| keep(&mut next, state))
        })?;
        within_limit(next.len()).map(|()| next)
    }

    pub fn apply(&mut self, def: DefId, args: &[Value], state: &State) -> Result<Value, Error> {
        self.kept.with_dependent_mut(|_, evaluator| evaluator.apply(def, args, state))
    }

    pub fn value(&mut self, expr: ExprId, state: &State) -> Result<Value, Error> {
        self.kept.with_dependent_mut(|_, evaluator| evaluator.value(expr, Some(state), None))
    }

    pub fn holds(&mut self, expr: ExprId, state: Option<&State>, next: Option<&State>) -> Result<bool, Error> {
        let (state, next) = (state.map(Vec::as_slice), next.map(Vec::as_slice));
        self.kept.with_dependent_mut(|_, evaluator| evaluator.holds(expr, state, next))
    }

    pub fn diagnostic(&self, error: Error) -> report::Diagnostic {
        places::diagnostic(self.sources(), *error.diagnostic)
    }

    pub fn refusal(&self, error: Error) -> Box<Report> {
        refusal(self.sources(), [*error.diagnostic].into())
    }
}

fn keep(states: &mut States, state: State) -> ControlFlow<()> {
    states.insert(state);
    if states.len() > FITTING_STATES { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
}

pub fn within_limit(states: usize) -> Result<(), Error> {
    if states <= FITTING_STATES {
        return Ok(());
    }
    let message = format!("more than {FITTING_STATES} states of the spec fit the events so far");
    let hint = "let the events' arguments decide what the spec now leaves open";
    Err(Error { kind: ErrorKind::Limit, ..failure("too-many-fitting-states", None, message, hint) })
}

pub fn failure(code: &'static str, span: impl Into<Option<Span>>, message: String, hint: &str) -> Error {
    let diagnostic = Diagnostic::error(Phase::Evaluation, code, span, message).hint(hint);
    Error { kind: ErrorKind::Evaluation, diagnostic: diagnostic.into() }
}

pub fn refusal(sources: &Sources, diagnostics: Vec<Diagnostic>) -> Box<Report> {
    let diagnostics = diagnostics.into_iter().map(|it| places::diagnostic(sources, it)).collect();
    Report { diagnostics, ..Report::error("", "", None) }.into()
}

/// The same events have to get the same answers.
pub fn demand_purity(loaded: &Loaded, formulas: &[ExprId], what: &str) -> Result<(), Box<Diagnostic>> {
    let Some(effect) = find_effect(&loaded.model.spec, &loaded.sources, formulas) else { return Ok(()) };
    let message = format!("{what} cannot print, draw at random, or use files, commands or registers");
    let error = Diagnostic::error(Phase::Semantic, "agent-effect", loaded.model.spec[effect].span, message);
    Err(error.hint("make a choice with `\\E`, and give outside facts as constants").into())
}
