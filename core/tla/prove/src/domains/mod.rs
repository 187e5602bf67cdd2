//! A finite shape for each variable. No verdict rests on these guesses: to step outside a shape is a broken duty.

mod sample;

use alloc::collections::BTreeSet;
use alloc::vec;
use alloc::vec::Vec;

use ravel_tla_encode::limits::FIRST_RECURSION;
use ravel_tla_encode::{Bounds, Declared, Encoded, Failure, Shape, State};
use ravel_tla_reference::Value;
use ravel_tla_resolve::{ExprId, ExprKind, VarId};

use self::sample::sample;
use crate::{Subject, Symmetry};

/// How often the actions may add to a shape before it is taken to grow without end.
const ADDITIONS: u32 = 3;

/// Wider shapes can make the actions far more costly to encode. After this long they are given up.
const CLOSING_SECONDS: f64 = 2.0;

/// Where a variable's shape comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// This conjunct of an invariant.
    Declared(ExprId),
    /// It has all that the initial predicate and the actions can assign.
    Closed,
    /// It has the values that were seen, and some like them.
    Assumed,
}

#[derive(Clone, Debug)]
pub struct Domains {
    pub bounds: Bounds,
    /// For each variable.
    pub origins: Vec<Origin>,
    pub symmetry: Symmetry,
}

/// A shape may have this many bits, where the values that were seen take `bits`.
pub fn allowance(bits: u64) -> u64 {
    4 * bits + 400
}

/// A guess that runs into a limit is just left out.
fn optional<T>(result: Encoded<T>) -> Encoded<Option<T>> {
    match result {
        Err(Failure::TooLarge(..)) => Ok(None),
        other => other.map(Some),
    }
}

impl Domains {
    /// Works from the model's invariants, a sample of its states, and what its actions can assign.
    pub fn infer(subject: Subject) -> Encoded<Domains> {
        let model = subject.model;
        let mut shapes = vec![Shape::default(); model.spec.variables.len()];
        sample(subject, None, &mut shapes);
        let mut domains = Domains {
            origins: vec![Origin::Assumed; shapes.len()],
            bounds: Bounds { shapes, recursion: FIRST_RECURSION },
            symmetry: optional(Symmetry::guess(subject))?.unwrap_or_default(),
        };
        if let Some(start) = optional(subject.encoder(FIRST_RECURSION).step(None, &[]))? {
            domains.add_initial(&start.to);
        }
        domains.generalise(subject)?;
        let invariants: Vec<_> = model.invariants.iter().map(|invariant| invariant.expr).collect();
        let declared = optional(subject.encoder(FIRST_RECURSION).declared(&invariants, &domains.bounds.shapes))?;
        domains.adopt(declared.unwrap_or_default());
        domains.close(subject)?;
        Ok(domains)
    }

    fn add_initial(&mut self, start: &State) {
        for (variable, shape) in (0..).map(VarId).zip(&mut self.bounds.shapes) {
            let mut wider = shape.clone();
            start.widen(variable, &mut wider);
            if shape.is_empty() || wider.bits() <= 16 * allowance(shape.bits()) {
                *shape = wider;
            }
        }
    }

    fn generalise(&mut self, subject: Subject) -> Encoded<()> {
        for shape in &mut self.bounds.shapes {
            if let Some(closed) = self.symmetry.closure(shape, 16 * allowance(shape.bits()), subject)? {
                *shape = closed;
            }
            shape.tidy();
        }
        Ok(())
    }

    /// An invariant has to be proved anyway, so the bound that it gives costs nothing more.
    fn adopt(&mut self, declared: Vec<Option<Declared>>) {
        for ((shape, origin), declared) in self.bounds.shapes.iter_mut().zip(&mut self.origins).zip(declared) {
            let Some(Declared { shape: mut wider, is_finite, conjunct }) = declared else { continue };
            let bits = wider.bits();
            wider.join(shape);
            if wider.bits() <= allowance(shape.bits()) {
                *origin = if is_finite && wider.bits() == bits { Origin::Declared(conjunct) } else { Origin::Assumed };
                wider.tidy();
                *shape = wider;
            }
        }
    }

    /// Adds what the actions can assign, again and again. A shape that keeps growing goes back to what it was.
    fn close(&mut self, subject: Subject) -> Encoded<()> {
        let (seeds, meter) = (self.bounds.shapes.clone(), &subject.meter.briefly(CLOSING_SECONDS));
        let additions = |origin: &Origin| if matches!(origin, Origin::Declared(_)) { None } else { Some(0) };
        let mut additions: Vec<_> = self.origins.iter().map(additions).collect();
        while additions.iter().any(Option::is_some) {
            let mut encoder = Subject { meter, ..subject }.encoder(self.bounds.recursion);
            let step = encoder.free_state(&self.bounds.shapes).and_then(|free| encoder.step(Some(&free.state), &[]));
            let Ok(step) = step else {
                self.bounds.shapes = seeds;
                self.origins
                    .iter_mut()
                    .filter(|origin| **origin == Origin::Closed)
                    .for_each(|it| *it = Origin::Assumed);
                return Ok(subject.meter.poll()?);
            };
            let mut is_stable = true;
            for (at, shape) in self.bounds.shapes.iter_mut().enumerate() {
                let Some(count) = additions[at] else { continue };
                let mut wider = shape.clone();
                step.to.widen(VarId(at as u32), &mut wider);
                self.origins[at] = if wider == *shape { Origin::Closed } else { Origin::Assumed };
                if wider != *shape {
                    wider.tidy();
                    let goes_on = count < ADDITIONS && wider.bits() <= allowance(seeds[at].bits());
                    (*shape, additions[at]) =
                        if goes_on { (wider, Some(count + 1)) } else { (seeds[at].clone(), None) };
                    is_stable = false;
                }
            }
            if is_stable {
                break;
            }
        }
        Ok(())
    }

    /// Takes in a reachable state that lies outside, and what can be reached from it.
    pub fn grow(&mut self, subject: Subject, state: &[Value]) -> Encoded<()> {
        let before = self.bounds.shapes.clone();
        self.bounds.shapes.iter_mut().zip(state).for_each(|(shape, value)| shape.add(value));
        sample(subject, Some(state), &mut self.bounds.shapes);
        let literals = subject
            .model
            .spec
            .exprs
            .iter()
            .filter_map(|it| if let ExprKind::Int(n) = it.kind { Some(n) } else { None });
        let thresholds = literals.flat_map(|number| [number, number.saturating_neg()]).collect();
        for ((shape, before), origin) in self.bounds.shapes.iter_mut().zip(&before).zip(&mut self.origins) {
            if shape != before {
                leap(shape, before, &thresholds);
                *origin = Origin::Assumed;
            }
        }
        self.generalise(subject)
    }
}

/// A wide range that has grown goes on to the next number that the spec mentions. Small steps would each need a longer run.
fn leap(shape: &mut Shape, before: &Shape, thresholds: &BTreeSet<i64>) {
    if let (Some((low, high)), Some((old_low, old_high))) = (shape.range, before.span()) {
        let span = high.saturating_sub(low);
        let above = thresholds.range(high..).next().copied().unwrap_or(high.saturating_add(span));
        let below = thresholds.range(..=low).next_back().copied().unwrap_or(low.saturating_sub(span));
        shape.add_range(if low < old_low { below } else { low }, if high > old_high { above } else { high });
    }
    if let (Some(functions), Some(old)) = (&mut shape.functions, &before.functions) {
        for (key, field) in &mut functions.fields {
            old.fields.get(key).into_iter().for_each(|before| leap(field, before, thresholds));
        }
    }
}
