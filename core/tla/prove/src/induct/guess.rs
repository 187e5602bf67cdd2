//! The shapes for an invariant: its own where it has finite ones, and otherwise a guess that has to be proved too.

use alloc::vec;
use alloc::vec::Vec;

use ravel_tla_encode::limits::FIRST_RECURSION;
use ravel_tla_encode::{Bounds, Encoded, Shape, State};
use ravel_tla_reference::Value;
use ravel_tla_resolve::{ExprId, VarId};

use crate::domains::allowance;
use crate::{Domains, Subject};

#[derive(Clone, Debug)]
pub struct Guess {
    pub bounds: Bounds,
    /// The variables that the invariant leaves without a finite set.
    pub assumed: Vec<VarId>,
    /// Those of them to which it gives an infinite one.
    endless: Vec<VarId>,
}

impl Guess {
    pub fn new(subject: Subject, invariant: ExprId) -> Encoded<Guess> {
        let bounds =
            Bounds { shapes: vec![Shape::default(); subject.model.spec.variables.len()], recursion: FIRST_RECURSION };
        let declared = subject.encoder(FIRST_RECURSION).declared(&[invariant], &bounds.shapes)?;
        let mut guess = Guess { bounds, assumed: Vec::new(), endless: Vec::new() };
        for (variable, declared) in (0..).map(VarId).zip(declared) {
            match declared {
                Some(declared) if declared.is_finite => *guess.shape(variable) = declared.shape,
                declared => {
                    guess.assumed.push(variable);
                    guess.endless.extend(declared.map(|_| variable));
                }
            }
        }
        if !guess.assumed.is_empty() {
            let inferred = Domains::infer(subject)?.bounds.shapes;
            for at in guess.assumed.iter().map(|variable| variable.0 as usize) {
                guess.bounds.shapes[at].clone_from(&inferred[at]);
            }
            guess.complete(subject, invariant)?;
        }
        Ok(guess)
    }

    fn shape(&mut self, variable: VarId) -> &mut Shape {
        &mut self.bounds.shapes[variable.0 as usize]
    }

    /// Adds the finite parts of the infinite sets, such as each element that a sequence may have.
    fn complete(&mut self, subject: Subject, invariant: ExprId) -> Encoded<()> {
        let declared = subject.encoder(self.bounds.recursion).declared(&[invariant], &self.bounds.shapes)?;
        for at in self.assumed.iter().map(|variable| variable.0 as usize) {
            declared[at].iter().for_each(|declared| self.bounds.shapes[at].join(&declared.shape));
            self.bounds.shapes[at].tidy();
        }
        Ok(())
    }

    /// Takes in a state of the invariant that lies outside, and what else the step to it can assign.
    pub fn widened(&self, subject: Subject, invariant: ExprId, to: &State, values: &[Value]) -> Encoded<Guess> {
        let mut wider = self.clone();
        for &variable in &self.assumed {
            let (before, value) = (&self.bounds.shapes[variable.0 as usize], &values[variable.0 as usize]);
            if !before.contains(value) {
                let (shape, mut assignable) = (wider.shape(variable), before.clone());
                to.widen(variable, &mut assignable);
                if assignable.bits() <= allowance(before.bits()) {
                    *shape = assignable;
                }
                shape.add(value);
                stretch(shape, before, &[value]);
            }
        }
        wider.complete(subject, invariant).map(|()| wider)
    }

    /// With a margin around each infinite set, if there is one.
    pub fn padded(&self, subject: Subject, invariant: ExprId) -> Encoded<Option<Guess>> {
        let mut wider = self.clone();
        self.endless.iter().for_each(|&variable| pad(wider.shape(variable)));
        if wider.bounds == self.bounds {
            return Ok(None);
        }
        wider.complete(subject, invariant).map(|()| Some(wider))
    }
}

/// Where one of the values is an integer beyond those before, goes as far again. Steps of one would use up the rounds.
fn stretch(shape: &mut Shape, before: &Shape, values: &[&Value]) {
    if let (Some((low, high)), Some((old_low, old_high))) = (shape.span(), before.span()) {
        let margin = |is_beyond: &dyn Fn(i64) -> bool| {
            let has_grown = values.iter().any(|value| matches!(value, Value::Int(number) if is_beyond(*number)));
            if has_grown { high.saturating_sub(low) } else { 0 }
        };
        let (below, above) = (margin(&|number| number < old_low), margin(&|number| number > old_high));
        if below > 0 || above > 0 {
            shape.add_range(low.saturating_sub(below), high.saturating_add(above));
        }
    }
    let (Some(functions), Some(old)) = (&mut shape.functions, &before.functions) else { return };
    let pairs = values.iter().flat_map(|value| if let Value::Function(pairs) = value { &pairs[..] } else { &[] });
    for (key, field) in &mut functions.fields {
        // The fields of a record have lives of their own, but the entries of another function tend to grow alike.
        let alike = pairs.clone().filter(|pair| pair.0 == *key || !matches!(key, Value::String { .. }));
        let alike: Vec<_> = alike.map(|pair| &pair.1).collect();
        old.fields.get(key).into_iter().for_each(|before| stretch(field, before, &alike));
    }
}

/// Adds some integers on both sides, and one element to the longest sequence.
fn pad(shape: &mut Shape) {
    if let Some((low, high)) = shape.span() {
        let margin = high.saturating_sub(low).saturating_add(2);
        shape.add_range(low.saturating_sub(margin), high.saturating_add(margin));
    }
    let Some(functions) = &mut shape.functions else { return };
    functions.fields.values_mut().for_each(pad);
    if let Some((_, most)) = functions.lengths().filter(|(least, most)| least < most)
        && let Some(last) = functions.fields.values().next_back().cloned()
    {
        shape.add_sequences(most + 1..=most + 1, &last);
    }
}
