//! The names of rows and columns, and the sentence for a counterexample.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use ravel_base::{Sources, Span};
use ravel_tla_prove::induct::{Claim, Column, Row, Witness};
use ravel_tla_prove::{Notation, Subject};
use ravel_tla_reference::{ErrorKind, Label};
use ravel_tla_resolve::{ExprKind, Named};

use super::Task;
use crate::tla::confirm::Judge;

/// The most characters of a conjunct that a sentence quotes.
const QUOTED: usize = 60;

pub struct Words<'a> {
    task: &'a Task,
    sources: &'a Sources,
    /// Only if a bound has to be written, and can be within the limits.
    notation: Option<Notation>,
}

impl<'a> Words<'a> {
    pub fn new<'j: 'a>(judge: &Judge<'j>, task: &'a Task) -> Self {
        let subject = Subject { model: judge.model, sources: judge.sources, meter: judge.meter };
        let mut rows = task.inductor.table().into_iter().flat_map(|table| &table.rows);
        let notation = rows.any(|row| matches!(row, Row::Bound(_))).then(|| Notation::new(subject).ok()).flatten();
        Words { task, sources: judge.sources, notation }
    }

    pub fn row(&self, row: Row) -> (String, Option<Span>) {
        let (spec, inductor) = (&self.task.model.spec, &self.task.inductor);
        match row {
            Row::Conjunct(at) => match inductor.conjuncts()[at].name {
                Some(def) => (spec[def].name.clone(), Some(spec[def].span)),
                None => {
                    let span = spec[inductor.conjuncts()[at].expr].span;
                    (self.sources.text(span).split_whitespace().collect::<Vec<_>>().join(" "), Some(span))
                }
            },
            Row::Bound(variable) => {
                let shape = inductor.table().map(|table| &table.bounds.shapes[variable.0 as usize]);
                let set = self.notation.as_ref().zip(shape).map(|(notation, shape)| notation.shape(shape));
                let variable = &spec[variable];
                (format!("{} \\in {}", variable.name, set.as_deref().unwrap_or("...")), Some(variable.span))
            }
        }
    }

    pub fn column(&self, column: Column) -> (String, Option<Span>) {
        let (spec, behavior) = (&self.task.model.spec, self.task.model.behavior.as_ref());
        let named = |formula: Option<&Named>| formula.map(|it| (it.name.clone(), Some(it.span))).unwrap_or_default();
        match column {
            Column::Init => named(behavior.map(|behavior| &behavior.init)),
            Column::Action(def) => (spec[def].name.clone(), Some(spec[def].span)),
            Column::Rest => named(behavior.map(|behavior| &behavior.next)),
        }
    }

    /// The label of a state that no step has led to.
    pub fn premise(&self) -> Label {
        let (spec, invariant) = (&self.task.model.spec, self.task.invariant);
        let (name, span) = match &spec[invariant].kind {
            ExprKind::Call(def, args) if args.is_empty() => (spec[*def].name.clone(), spec[*def].span),
            _ => ("Invariant".into(), spec[invariant].span),
        };
        Label { name, arguments: Vec::new(), span }
    }

    fn quoted(&self, row: Row) -> (String, Option<Span>) {
        let (text, span) = self.row(row);
        let more = if text.chars().count() > QUOTED { "..." } else { "" };
        let quoted = format!("`{}{more}`", text.chars().take(QUOTED).collect::<String>());
        match row {
            Row::Conjunct(at) if self.task.inductor.conjuncts()[at].name.is_some() => (text, span),
            Row::Conjunct(_) => (quoted, span),
            Row::Bound(_) => (format!("the assumed bound {quoted}"), span),
        }
    }

    /// With the place to look at.
    pub fn summary(&self, claim: Claim, witness: &Witness) -> (String, Option<Span>) {
        let model = &self.task.model;
        let named = |formula: &Named| (formula.name.clone(), Some(formula.span));
        let (what, span) = match claim {
            Claim::Keeps(row, _) => self.quoted(row),
            Claim::Invariant(at) => named(&model.invariants[at]),
            Claim::InitialProperty(at) => named(&model.initial_properties[at]),
            Claim::ActionProperty(at) => named(&model.action_properties[at]),
            Claim::NoDeadlock => {
                return ("The invariant allows a state in which no action is enabled.".into(), None);
            }
            Claim::NoError => ("the spec".into(), None),
            Claim::Defined => ("a conjunct".into(), None),
        };
        let action = witness.after.as_ref().map(|(label, _)| label.to_string());
        let Some(error) = &witness.error else {
            let summary = match (&witness.before, action) {
                (Some(_), Some(action)) => format!("{action} breaks {what}."),
                (Some(_), None) => format!("The invariant allows a state that violates {what}."),
                (None, _) => format!("An initial state violates {what}."),
            };
            return (summary, span);
        };
        let scene = match (&witness.before, action) {
            (Some(_), Some(action)) => format!("After {action}"),
            (Some(_), None) if claim == Claim::Defined => "In a state that the other conjuncts allow".into(),
            (Some(_), None) => "In a state that the invariant allows".into(),
            (None, _) => "At the start".into(),
        };
        let fails = if let ErrorKind::Assertion(_) = error.kind { "fails" } else { "cannot be evaluated" };
        (format!("{scene}, {what} {fails}: {}.", error.diagnostic.message), error.diagnostic.span.or(span))
    }
}
