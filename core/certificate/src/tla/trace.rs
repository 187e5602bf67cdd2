//! A violation: a behaviour, which the reference evaluator follows step by step and then judges.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::ops::ControlFlow::{Break, Continue};

use ravel_report::numbers::counted;
use ravel_report::{Verdict, ViolationKind};
use ravel_tla_reference::{Error, ErrorKind, Evaluator, Value};
use ravel_tla_resolve::Named;

use super::rows::{Rows, read_names};
use super::subject::{Subject, first_false, is_within};
use super::values::{Table, Values};
use super::{Account, claim};
use crate::bytes::Reader;
use crate::{Proved, Refusal};

/// The evidence says by an index into this list what to look for at the end of the trace.
pub const KINDS: [ViolationKind; 6] = [
    ViolationKind::Invariant,
    ViolationKind::Deadlock,
    ViolationKind::ActionProperty,
    ViolationKind::Liveness,
    ViolationKind::Assumption,
    ViolationKind::Assertion,
];

struct Trace<'a> {
    subject: &'a Subject,
    evaluator: Evaluator<'a>,
    states: Vec<Vec<Value>>,
    /// For a lasso.
    loop_start: Option<usize>,
}

pub fn verify(subject: &Subject, evidence: &[u8]) -> Result<Proved, Refusal> {
    let (spec, mut reader, mut account) = (&subject.model.spec, Reader::new(evidence), Account::new(&subject.meter));
    let table = Table::read(&mut reader, spec, &subject.meter, &mut account)?;
    let places = read_names(&mut reader, spec)?;
    let rows = Rows::read_list(&mut reader, (table.count(), &places), &mut account)?;
    let kind = KINDS[reader.below(KINDS.len(), "the kind of a violation")?];
    let loop_start = (kind == ViolationKind::Liveness).then(|| reader.below(rows.count, "the start of a loop"));
    let loop_start = loop_start.transpose()?;
    reader.end()?;

    subject.demand_purity(formulas(subject, kind), loop_start.is_none())?;
    let reads_level = subject.demand_purity(formulas(subject, kind), false).is_err();
    account.add(rows.count.saturating_mul((rows.width + 1) * size_of::<Value>()))?;
    let mut values = Values::new(&table, subject);
    let states = (0..rows.count as u32).map(|row| {
        subject.meter.poll()?;
        values.all(rows.get(row))
    });
    let states = states.collect::<Result<_, Refusal>>()?;
    let mut trace = Trace { subject, evaluator: subject.evaluator(), states, loop_start };
    trace.follow()?;
    let what = trace.judge(kind).map_err(|error| subject.failed(error))?;
    let what = what.ok_or_else(|| Refusal::Unproved("its trace does not show the violation".into()))?;
    // A check takes the level from a shortest trace, and the author of a certificate may have chosen a longer one.
    let what = if reads_level { what + " if TLCGet(\"level\") is the position in this trace" } else { what };
    let length = counted(rows.count as u64, "state");
    Ok(Proved {
        verdict: Verdict::Violated,
        claim: claim::violated(subject, &what, loop_start.is_some()),
        evidence: match loop_start {
            Some(start) => format!("a trace of {length} that loops back to state {}", start + 1),
            None => format!("a trace of {length}"),
        },
        trusted: claim::trusted(&["the checker of traces"]),
    })
}

/// All that is evaluated to confirm a violation of this kind.
fn formulas(subject: &Subject, kind: ViolationKind) -> Vec<ravel_tla_resolve::ExprId> {
    let model = &subject.model;
    let (named, fairness): (&[&[Named]], &[_]) = match kind {
        ViolationKind::Assumption => return model.assumptions.iter().map(|formula| formula.expr).collect(),
        ViolationKind::Invariant => (&[&model.invariants], &[]),
        ViolationKind::ActionProperty => (&[&model.initial_properties, &model.action_properties], &[]),
        ViolationKind::Liveness => (&[&model.temporal_properties], subject.fairness()),
        ViolationKind::Assertion => {
            (&[&model.assumptions, &model.invariants, &model.initial_properties, &model.action_properties], &[])
        }
        ViolationKind::Deadlock | ViolationKind::Postcondition => (&[], &[]),
    };
    let named = named.iter().copied().flatten().map(|formula| formula.expr);
    named.chain(fairness.iter().copied()).chain(subject.steps()).collect()
}

impl Trace<'_> {
    /// Confirms each step. As in a check, the last state of a finite trace may be outside the constraints.
    fn follow(&mut self) -> Result<(), Refusal> {
        let Trace { subject, evaluator, states, loop_start } = self;
        let mut from: Option<&[Value]> = None;
        for (at, to) in states.iter().chain(loop_start.map(|start| &states[start])).enumerate() {
            subject.meter.poll()?;
            evaluator.context.level = at as u64;
            if loop_start.is_some() && from == Some(to) {
                continue;
            }
            let step = match from {
                None => evaluator.confirm_initial(to),
                Some(from) => evaluator.confirm_step(from, to),
            };
            let must_be_within = loop_start.is_some() || at + 1 < states.len();
            let fault = if step.map_err(|error| subject.failed(error))?.is_none() {
                if from.is_none() { "is not an initial state" } else { "does not follow from the one before" }
            } else if must_be_within
                && !is_within(evaluator, &subject.model, from, to).map_err(|error| subject.failed(error))?
            {
                "is outside the constraints"
            } else {
                from = Some(to);
                continue;
            };
            return Err(Refusal::Unproved(match (at == states.len(), &subject.model.view) {
                (false, _) => format!("state {} of its trace {fault}", at + 1),
                (true, None) => "the loop of its trace does not close".into(),
                (true, Some(view)) => format!("the loop of its trace closes at most under VIEW {}", view.name),
            }));
        }
        Ok(())
    }

    /// What the module does wrong, if the trace shows a violation of this kind.
    fn judge(&mut self, kind: ViolationKind) -> Result<Option<String>, Error> {
        let violates = |what: &str, formula: Option<&Named>| {
            formula.map(|formula| String::from(format!("violates {what} {}", formula.name).trim_end()))
        };
        Ok(match kind {
            ViolationKind::Assumption => violates("the assumption", self.assumption()?),
            ViolationKind::Invariant => violates("invariant", self.invariant()?),
            ViolationKind::ActionProperty => violates("property", self.step_property()?),
            ViolationKind::Liveness => violates("property", self.temporal_property()?),
            ViolationKind::Deadlock => self.is_stuck()?.then(|| "can reach a deadlock".into()),
            ViolationKind::Assertion => match self.evaluate_all() {
                Err(Error { kind: ErrorKind::Assertion(message), .. }) => {
                    Some(format!("fails an assertion: {message}"))
                }
                other => other.map(|()| None)?,
            },
            ViolationKind::Postcondition => None,
        })
    }
}

/// The last state, and the one before it.
fn ends(states: &[Vec<Value>]) -> Option<(Option<&[Value]>, &[Value])> {
    states.split_last().map(|(last, rest)| (rest.last().map(Vec::as_slice), last.as_slice()))
}

impl<'a> Trace<'a> {
    fn assumption(&mut self) -> Result<Option<&'a Named>, Error> {
        self.evaluator.context.level = 0;
        first_false(&mut self.evaluator, &self.subject.model.assumptions, None, None)
    }

    fn invariant(&mut self) -> Result<Option<&'a Named>, Error> {
        let Some((_, last)) = ends(&self.states) else { return Ok(None) };
        self.evaluator.context.level = self.states.len() as u64;
        first_false(&mut self.evaluator, &self.subject.model.invariants, Some(last), None)
    }

    fn step_property(&mut self) -> Result<Option<&'a Named>, Error> {
        let model = &self.subject.model;
        self.evaluator.context.level = self.states.len().max(2) as u64 - 1;
        match ends(&self.states) {
            None => Ok(None),
            Some((None, last)) => first_false(&mut self.evaluator, &model.initial_properties, Some(last), None),
            Some((before, last)) => first_false(&mut self.evaluator, &model.action_properties, before, Some(last)),
        }
    }

    fn temporal_property(&mut self) -> Result<Option<&'a Named>, Error> {
        let Some(start) = self.loop_start else { return Ok(None) };
        for &condition in self.subject.fairness() {
            if !self.evaluator.holds_on_lasso(condition, &self.states, start)? {
                return Ok(None);
            }
        }
        for property in &self.subject.model.temporal_properties {
            if !self.evaluator.holds_on_lasso(property.expr, &self.states, start)? {
                return Ok(Some(property));
            }
        }
        Ok(None)
    }

    /// Whether a search would take steps from the end of the trace.
    fn goes_on(&mut self) -> Result<bool, Error> {
        let Some((before, last)) = ends(&self.states) else { return Ok(false) };
        self.evaluator.context.level = self.states.len() as u64 - 1;
        let within = is_within(&mut self.evaluator, &self.subject.model, before, last);
        self.evaluator.context.level += 1;
        within
    }

    fn is_stuck(&mut self) -> Result<bool, Error> {
        let mut stuck = self.subject.model.check_deadlock && self.goes_on()?;
        if let Some(last) = self.states.last().filter(|_| stuck) {
            self.evaluator.successors(last, &mut |_, _| {
                stuck = false;
                Break(())
            })?;
        }
        Ok(stuck)
    }

    /// Evaluates what a search would at the end of the trace, for the sake of the assertions in it.
    fn evaluate_all(&mut self) -> Result<(), Error> {
        if self.states.is_empty() {
            self.assumption()?;
            return self.evaluator.initial(&mut |_, _| Continue(()));
        }
        let goes_on = self.goes_on()?;
        self.invariant()?;
        self.step_property()?;
        self.evaluator.context.level = self.states.len() as u64;
        match self.states.last().filter(|_| goes_on) {
            Some(last) => self.evaluator.successors(last, &mut |_, _| Continue(())),
            None => Ok(()),
        }
    }
}
