//! What the regions may hold.

use alloc::vec::Vec;
use core::ops::Range;

use ravel_tla_syntax::ast::{DefinitionKind, Expr, ExprKind, Proof, ProofKind, StepKind, Unit, UnitKind};
use ravel_tla_syntax::walk::Walker;

use super::document::Document;
use super::{Cause, Finding};

/// The cause, the message and the place.
type Offence = (Cause, &'static str, u32);

const INSTANCE: &str = "a submission may not add an INSTANCE";

/// A unit of the helper region.
pub fn of_helper(document: &Document, unit: &Unit) -> Vec<Finding> {
    match offence(unit) {
        Some((cause, message, at)) => [document.finding(cause, message, at)].into(),
        None => inside(document, unit, &(unit.span.start..unit.span.end)),
    }
}

/// The LETs and the steps of a unit, as far as they stand in `region`.
pub fn inside(document: &Document, unit: &Unit, region: &Range<u32>) -> Vec<Finding> {
    let mut found = Vec::new();
    let expr = &mut |expr: &mut Expr| {
        if let ExprKind::Let(units, _) = &expr.kind {
            found.extend(units.iter().filter_map(offence));
        }
    };
    Walker { span: &mut |_| {}, expr }.unit(&mut unit.clone());
    let mut waiting: Vec<&Proof> = Vec::new();
    if let UnitKind::Theorem { proof, .. } = &unit.kind {
        waiting.extend(proof.as_deref());
    }
    while let Some(proof) = waiting.pop() {
        let ProofKind::Steps(steps) = &proof.kind else { continue };
        for step in steps {
            match &step.kind {
                StepKind::Define(units) => found.extend(units.iter().filter_map(offence)),
                StepKind::Instance(_) => found.push((Cause::Instance, INSTANCE, step.span.start)),
                _ => waiting.extend(&step.proof),
            }
        }
    }
    found.retain(|(_, _, at)| region.contains(at));
    found.sort_by_key(|&(_, _, at)| at);
    found.into_iter().map(|(cause, message, at)| document.finding(cause, message, at)).collect()
}

fn offence(unit: &Unit) -> Option<Offence> {
    let (cause, message) = match &unit.kind {
        UnitKind::Constants(_) => (Cause::Declaration, "a submission may not declare a CONSTANT"),
        UnitKind::Variables(_) => (Cause::Declaration, "a submission may not declare a VARIABLE"),
        UnitKind::Assumption { .. } => (Cause::Assumption, "a submission may not add an ASSUME or an AXIOM"),
        UnitKind::Module(_) => (Cause::NestedModule, "a submission may not add a module"),
        // Such a definition need not have a solution, and one without would prove anything.
        UnitKind::Recursive(_) => (Cause::Recursive, "a submission may not use RECURSIVE; define a function instead"),
        UnitKind::Instance { .. } => (Cause::Instance, INSTANCE),
        UnitKind::Definition(it) if matches!(it.kind, DefinitionKind::Instance { .. }) => (Cause::Instance, INSTANCE),
        UnitKind::Theorem { name: None, .. } => (Cause::UnnamedLemma, "a lemma needs a name"),
        UnitKind::Use(it) | UnitKind::Hide(it) if !it.facts.is_empty() => {
            (Cause::UsedFact, "outside a proof, USE and HIDE may name only definitions, after DEF")
        }
        UnitKind::Definition(_) | UnitKind::Theorem { .. } | UnitKind::Use(_) | UnitKind::Hide(_) => return None,
    };
    Some((cause, message, unit.span.start))
}
