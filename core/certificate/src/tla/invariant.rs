//! That a spec's safety properties hold: an inductive invariant, as TLA+ text.

use alloc::format;
use alloc::vec;
use alloc::vec::Vec;

use ravel_report::Verdict;
use ravel_report::numbers::counted;
use ravel_tla_encode::limits::RECURSION;
use ravel_tla_encode::{Bounds, Declared, Encoder, Shape};
use ravel_tla_resolve::{ExprId, Level, Variable, find_effect, safety_formulas};

use super::claim;
use super::induction::{Induction, unencodable};
use super::subject::{Subject, first_false};
use crate::bytes::{Reader, Writer};
use crate::{Certificate, Proved, Refusal};

/// About what the trees take for a byte of text.
const TREE_BYTES: usize = 32;

/// `recursion` is how deep a recursion that depends on the state has to be followed.
pub fn invariant_evidence(text: &str, recursion: u32) -> Vec<u8> {
    let mut out = Writer::default();
    out.number(recursion.into());
    out.bytes(text.as_bytes());
    out.0
}

/// Refuses a model of which an invariant cannot prove all that a check would find.
fn demand_provable(subject: &Subject) -> Result<(), Refusal> {
    let model = &subject.model;
    let beyond = [
        (&model.temporal_properties, "the temporal property"),
        (&model.postconditions, "the postcondition"),
        (&model.possible, "_POSSIBLE"),
    ];
    if let Some((formula, kind)) = beyond.into_iter().find_map(|(list, kind)| Some((list.first()?, kind))) {
        let name = &formula.name;
        return Err(Refusal::Unproved(format!("the configuration has {kind} {name}, which no invariant proves")));
    }
    let assumptions = model.assumptions.iter().map(|assumption| assumption.expr);
    subject.demand_purity(assumptions.chain(safety_formulas(model)), false)
}

/// The shapes that the invariant gives. They need no trust, since staying within them is an obligation.
fn shapes(subject: &Subject, invariant: ExprId, recursion: u32) -> Result<Vec<Shape>, Refusal> {
    let Subject { model, sources, meter, .. } = subject;
    let declared = Encoder::new(model, sources, meter.clone(), recursion)
        .declared(&[invariant], &vec![Shape::default(); model.spec.variables.len()])
        .map_err(|failure| unencodable(model, sources, failure))?;
    let shape = |(declared, variable): (Option<Declared>, &Variable)| {
        let missing = || Refusal::Unproved(format!("its invariant gives no finite set for {}", variable.name));
        declared.filter(|it| it.is_finite || !it.shape.is_empty()).map(|it| it.shape).ok_or_else(missing)
    };
    declared.into_iter().zip(&model.spec.variables).map(shape).collect()
}

pub fn verify(plain: &Subject, certificate: &Certificate) -> Result<Proved, Refusal> {
    let mut reader = Reader::new(&certificate.evidence);
    let (recursion, text) = (reader.below(RECURSION as usize + 1, "the depth of recursion")? as u32, reader.text()?);
    reader.end()?;
    demand_provable(plain)?;

    let _lease = plain.meter.lease(text.len().saturating_mul(TREE_BYTES))?;
    let (subject, invariant) = plain.with_expression(certificate, text)?;
    let Subject { model, sources, meter, .. } = &subject;
    demand_provable(&subject)?;
    if invariant.level > Level::State {
        return Err(Refusal::Unproved("its invariant is not a state predicate".into()));
    } else if find_effect(&model.spec, sources, &[invariant.expr]).is_some() {
        return Err(Refusal::Unproved("its invariant depends on the run, or acts outside it".into()));
    }
    let assumption = first_false(&mut plain.evaluator(), &plain.model.assumptions, None, None);
    if let Some(assumption) = assumption.map_err(|error| plain.failed(error))? {
        let line = plain.sources.position(assumption.span).line;
        return Err(Refusal::Unproved(format!("the assumption at line {line} is false")));
    }

    let bounds = Bounds { shapes: shapes(&subject, invariant.expr, recursion)?, recursion };
    let induction = Induction::new(model, sources, invariant.expr, &bounds, meter)?;
    induction.discharge()?;
    Ok(Proved {
        verdict: Verdict::Holds,
        claim: claim::holds(&subject, induction.has_no_start()?, None),
        evidence: format!("an inductive invariant of {}", counted(text.lines().count() as u64, "line")),
        trusted: claim::trusted(&[
            "the encoder of TLA+ as circuits, which the search shares",
            "the obligations of induction, and their translation to clauses",
            "varisat's proof checker",
        ]),
    })
}
