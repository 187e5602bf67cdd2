//! Follows a path through a spec, and lists what can happen at its end.

use alloc::collections::BTreeSet;
use alloc::format;
use alloc::string::{String, ToString};
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::ops::ControlFlow::{Break, Continue};

use ravel_base::{Diagnostic, Host, Phase};
use ravel_report::places::{self, location};
use ravel_report::{CheckRequest, Choice, Disabled, Move, Position, Trace};
use ravel_tla_compile::State;
use ravel_tla_reference::{Blocked, Error, ErrorKind, Label, Needs, Visit, needs};

use super::{StateReader, guard, poll};
use crate::tla::Check;
use crate::tla::confirm::Judge;
use crate::tla::trace::Behavior;

const MOST_CHOICES: usize = 500;

/// The most text that the choices may have together.
const CHOICE_BYTES: usize = 16 << 20;

/// An action is known to be disabled only once all steps have been seen. Past this many, that is not worth the wait.
const MOST_WAYS: usize = 20_000;

/// Follows `path` for as long as it is a behaviour of the spec. After an error, a timeout or a cancellation, the result
/// has what was found until then.
pub fn position(request: &CheckRequest, path: &[Move], host: Arc<dyn Host>) -> Position {
    let Check { model, sources, meter, diagnostics, .. } = Check::new(request.clone(), host);
    let mut position = Position {
        trace: Trace { vars: Vec::new(), states: Vec::new(), loop_start: None, closing: None, export: None },
        choices: Vec::new(),
        more: false,
        disabled: Vec::new(),
        violated: Vec::new(),
        diagnostics: Vec::new(),
    };
    let diagnostics = match &model {
        None => diagnostics,
        Some(model) => {
            let mut stepper = Stepper {
                judge: Judge::new(model, &sources, &meter, request, 1),
                needs: needs(model),
                behavior: Behavior { states: Vec::new(), labels: Vec::new(), loop_start: None, closing: None },
                position: &mut position,
                diagnostics: Vec::new(),
            };
            let stop = stepper.run(path).err().map(|error| *error.diagnostic);
            let Stepper { judge, behavior, mut diagnostics, .. } = stepper;
            position.trace = judge.plain_itf(&behavior);
            diagnostics.extend(stop);
            diagnostics
        }
    };
    position.diagnostics = diagnostics.into_iter().map(|it| places::diagnostic(&sources, it)).collect();
    position
}

/// Its methods fail only when the run is stopped. Any other error is noted, and the work goes on.
struct Stepper<'a> {
    judge: Judge<'a>,
    needs: Needs,
    behavior: Behavior,
    position: &'a mut Position,
    diagnostics: Vec<Diagnostic>,
}

impl Stepper<'_> {
    fn run(&mut self, path: &[Move]) -> Result<(), Error> {
        self.poll()?;
        self.assumptions()?;
        if self.judge.model.behavior.is_none() {
            let message = "there are no steps to take, since the configuration names no behaviour";
            let warning = Diagnostic::warning(Phase::Config, "incomplete-behavior", None, message);
            self.diagnostics.push(warning.hint("add `SPECIFICATION Spec`, or `INIT Init` and `NEXT Next`"));
            return Ok(());
        }
        self.follow(path)?;
        self.violations()?;
        self.choices()
    }

    fn poll(&self) -> Result<(), Error> {
        poll(self.judge.meter, self.judge.request)
    }

    fn noted<T>(&mut self, result: Result<T, Error>) -> Result<Option<T>, Error> {
        match result {
            Ok(value) => return Ok(Some(value)),
            Err(error @ Error { kind: ErrorKind::Stopped(_), .. }) => return Err(error),
            Err(error) if self.diagnostics.contains(&error.diagnostic) => {}
            Err(error) => self.diagnostics.push(*error.diagnostic),
        }
        Ok(None)
    }

    fn assumptions(&mut self) -> Result<(), Error> {
        for assumption in &self.judge.model.assumptions {
            let holds = self.judge.evaluator.holds(assumption.expr, None, None);
            if self.noted(holds)? == Some(false) {
                let message = match &*assumption.name {
                    "" => "this assumption is false".into(),
                    name => format!("the assumption {name} is false"),
                };
                let error = Diagnostic::error(Phase::Evaluation, "false-assumption", assumption.span, message);
                self.diagnostics.push(error.hint("give the constants values that satisfy it"));
            }
        }
        Ok(())
    }

    fn follow(&mut self, path: &[Move]) -> Result<(), Error> {
        let mut reader = StateReader::new(&self.judge.model.spec);
        for (number, step) in (1..).zip(path) {
            self.poll()?;
            let cause = match reader.read(&step.state) {
                Ok(state) => match self.label(&state, &step.action)? {
                    Some(label) => {
                        self.take(state, label);
                        continue;
                    }
                    None if number == 1 => "it is not an initial state".into(),
                    None => "no action leads to it".into(),
                },
                Err(cause) => cause,
            };
            let message = format!("the path leaves the spec at state {number}: {cause}");
            let warning = Diagnostic::warning(Phase::Evaluation, "path-left", None, message);
            self.diagnostics.push(warning.hint("go on from here with one of the steps that the spec allows"));
            break;
        }
        Ok(())
    }

    fn take(&mut self, state: State, label: Label) {
        let context = &mut self.judge.evaluator.context;
        Arc::make_mut(context.trace.get_or_insert_default()).push(state.clone());
        context.action = Some(label.clone());
        self.behavior.states.push(state);
        self.behavior.labels.push(label);
    }

    /// Visits the steps from the end of the path, or only those that give `wanted`.
    fn ways(&mut self, wanted: Option<&State>, visit: &mut Visit) -> Result<(), Error> {
        self.judge.stand_at(self.behavior.states.len());
        let (evaluator, from) = (&mut self.judge.evaluator, self.behavior.states.last());
        match (from, wanted) {
            (_, Some(wanted)) => evaluator.ways_to(from.map(|from| &from[..]), wanted, visit),
            (Some(from), None) => evaluator.successors(from, visit),
            (None, None) => evaluator.initial(visit),
        }
    }

    /// An action that leads from the end of the path to `state`: the one called `action` if it does, or else the first.
    fn label(&mut self, state: &State, action: &str) -> Result<Option<Label>, Error> {
        let mut found = None;
        let visit = &mut |made: State, label: Label| {
            let meant = made == *state && label.to_string() == action;
            if meant || made == *state && found.is_none() {
                found = Some(label);
            }
            if meant { Break(()) } else { Continue(()) }
        };
        // With effects, a way depends on those before it, so all are taken in their order.
        let in_order = self.needs.draws || self.needs.registers;
        let mut result = self.ways(Some(state).filter(|_| !in_order), visit);
        // Testing a given state can fail where making the states does not, as when an action is a function's entry.
        if !in_order && result.as_ref().is_err_and(|error| !matches!(error.kind, ErrorKind::Stopped(_))) {
            result = self.ways(None, visit);
        }
        match result {
            Err(error @ Error { kind: ErrorKind::Stopped(_), .. }) => Err(error),
            // If an error ends the path, listing the choices comes upon it again.
            _ => Ok(found),
        }
    }

    fn violations(&mut self) -> Result<(), Error> {
        let (model, length) = (self.judge.model, self.behavior.states.len());
        let mut back = self.behavior.states.iter().rev().cloned();
        let (Some(last), before) = (back.next(), back.next()) else { return Ok(()) };
        let second = match &before {
            Some(before) => (&model.action_properties, length - 1, before, Some(&last[..])),
            None => (&model.initial_properties, length, &last, None),
        };
        for (formulas, level, current, next) in [(&model.invariants, length, &last, None), second] {
            self.judge.stand_at(level);
            for formula in formulas {
                let holds = self.judge.evaluator.holds(formula.expr, Some(current), next);
                if self.noted(holds)? == Some(false) && !self.position.violated.contains(&formula.name) {
                    self.position.violated.push(formula.name.clone());
                }
            }
        }
        Ok(())
    }

    fn choices(&mut self) -> Result<(), Error> {
        let (before, from) = (self.judge.evaluator.context.clone(), self.behavior.states.last().cloned());
        let (mut found, mut seen, mut ways, mut more) = (Vec::new(), BTreeSet::new(), 0, false);
        let listed = self.ways(None, &mut |state, label| {
            ways += 1;
            if !more && seen.insert((label.to_string(), state.clone())) {
                more = found.len() == MOST_CHOICES;
                found.extend((!more).then_some((state, label)));
            }
            if more && (from.is_none() || ways > MOST_WAYS) { Break(()) } else { Continue(()) }
        });
        let all_seen = listed.is_ok() && !(more && ways > MOST_WAYS);
        self.position.more = more || matches!(listed, Err(Error { kind: ErrorKind::Stopped(_), .. }));
        let mut bytes = 0;
        for (state, label) in &found {
            if bytes > CHOICE_BYTES {
                self.position.more = true;
                break;
            }
            let choice = self.choice(from.as_ref(), state, label);
            bytes += choice.step.state.values().map(String::len).sum::<usize>();
            self.position.choices.push(choice);
        }
        self.noted(listed)?;
        let depth = self.behavior.states.len() as u64 + 1;
        for (at, (state, _)) in found.iter().enumerate().take(self.position.choices.len()) {
            let admitted = self.judge.admits(from.as_ref(), state, depth);
            self.position.choices[at].cut = self.noted(admitted)? == Some(false);
        }
        if let Some(from) = from.filter(|_| all_seen) {
            self.judge.evaluator.context = before;
            self.judge.stand_at(self.behavior.states.len());
            let blocked = self.judge.evaluator.blocked(&from);
            let blocked = self.noted(blocked)?.unwrap_or_default();
            self.position.disabled = blocked.iter().map(|blocked| self.disabled(blocked)).collect();
        }
        Ok(())
    }

    fn choice(&self, from: Option<&State>, state: &State, label: &Label) -> Choice {
        let variables = self.judge.model.spec.variables.iter().enumerate();
        let changed = variables.filter(|&(at, _)| from.is_none_or(|from| from[at] != state[at]));
        Choice {
            step: Move { action: label.to_string(), state: self.judge.texts(state) },
            location: location(self.judge.sources, label.span),
            changed: changed.map(|(_, variable)| variable.name.clone()).collect(),
            cut: false,
        }
    }

    fn disabled(&self, blocked: &Blocked) -> Disabled {
        let sources = self.judge.sources;
        Disabled {
            action: blocked.label.to_string(),
            guard: guard::text(&self.judge.model.spec, sources, blocked.expr),
            location: location(sources, blocked.guard),
        }
    }
}
