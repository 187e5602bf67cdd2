//! The obligations of an inductive invariant of a spec.
//!
//! The invariant is encoded once, as a function of the bits of a state, and that same function is applied to the bits
//! of each initial state and each successor. So nothing depends on what a stranger's text means, or on whether it is
//! encoded rightly: any set of states that passes has all the reachable ones. Encoding it once more for a successor
//! would not do. The encoder may give up on one form of a state and not on another, and such a state would escape every
//! obligation.

use alloc::format;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec;
use alloc::vec::Vec;

use ravel_base::{Lease, Meter, Sources};
use ravel_circuit::{Aig, Lit, Node};
use ravel_tla_encode::{Bounds, Duty, Encoded, Encoder, Failure, FreeState, Move, Obligation};
use ravel_tla_resolve::{ExprId, Model};

use crate::Refusal;
use crate::prover::follows;

/// What a node takes in a graph, with its entry in the table and its images.
const NODE_BYTES: usize = 64;

/// A move, and whether the state that it leads to satisfies the invariant.
struct Arrival {
    duties: Vec<Duty>,
    kept: Lit,
    holds: Lit,
}

/// All that has to be shown of the safety properties of a model, apart from its assumptions.
pub struct Induction<'a> {
    model: &'a Model,
    meter: &'a Arc<Meter>,
    aig: Aig,
    /// Some state satisfies the invariant, and may be explored.
    premises: [Lit; 2],
    /// Those of that state.
    duties: Vec<Duty>,
    start: Arrival,
    step: Arrival,
    _lease: Lease,
}

pub fn unencodable(model: &Model, sources: &Sources, failure: Failure) -> Refusal {
    match failure {
        Failure::Stopped(stop) => stop.into(),
        Failure::TooLarge(expr, need) => {
            let span = expr.map(|expr| model.spec[expr].span);
            let place = span.map(|span| format!(" ({}:{})", sources[span.file].path, sources.position(span).line));
            Refusal::Undecided(format!("the encoding needs {need}{}", place.unwrap_or_default()))
        }
    }
}

impl<'a> Induction<'a> {
    /// The invariant is `formula`, where it can be evaluated, together with the bounds. No formula may have an effect.
    pub fn new(
        model: &'a Model,
        sources: &Sources,
        formula: ExprId,
        bounds: &Bounds,
        meter: &'a Arc<Meter>,
    ) -> Result<Self, Refusal> {
        Self::encode(model, sources, formula, bounds, meter).map_err(|failure| unencodable(model, sources, failure))
    }

    fn encode(
        model: &'a Model,
        sources: &Sources,
        formula: ExprId,
        bounds: &Bounds,
        meter: &'a Arc<Meter>,
    ) -> Encoded<Self> {
        let mut encoder = Encoder::new(model, sources, meter.clone(), bounds.recursion);
        let free = encoder.free_state(&bounds.shapes)?;
        let (start, step) = (encoder.step(None, &bounds.shapes)?, encoder.step(Some(&free.state), &bounds.shapes)?);
        let (duties, may_be_explored) = (encoder.state_duties(&free.state)?, encoder.may_be_explored(&free.state)?);
        let (first, later) = (bits(&mut encoder, &free, &start)?, bits(&mut encoder, &free, &step)?);
        // The formula comes last, so that nothing which the encoder remembers of it can reach the spec's own circuit.
        let truth = encoder.holds(formula, Some(&free.state), None)?;
        let mut aig = core::mem::take(encoder.aig());
        drop(encoder);

        let holds = aig.all(free.well_formed.iter().copied().chain([truth.holds, !truth.trouble.lit]));
        let _lease = meter.lease(aig.nodes().len().saturating_mul(3 * NODE_BYTES))?;
        let [start, step] = [(start, first), (step, later)].map(|(Move { duties, kept, .. }, bits)| Arrival {
            duties,
            kept,
            holds: substitute(&mut aig, holds, &bits),
        });
        Ok(Induction { model, meter, aig, premises: [holds, may_be_explored], duties, start, step, _lease })
    }

    /// Shows that no behaviour breaks a duty.
    pub fn discharge(&self) -> Result<(), Refusal> {
        let [holds, may_be_explored] = self.premises;
        self.rule_out(&[], &self.start.duties, "an initial state")?;
        self.demand(&[self.start.kept], self.start.holds, || "the invariant is false in an initial state".into())?;
        self.rule_out(&self.premises, &self.duties, "a state of the invariant")?;
        self.rule_out(&self.premises, &self.step.duties, "a step from a state of the invariant")?;
        self.demand(&[holds, may_be_explored, self.step.kept], self.step.holds, || {
            "the invariant is not kept by every step".into()
        })
    }

    /// Whether no initial state is within the constraints.
    pub fn has_no_start(&self) -> Result<bool, Refusal> {
        follows(&self.aig, &[], !self.start.kept, self.meter)
    }

    fn demand(&self, premises: &[Lit], conclusion: Lit, failure: impl FnOnce() -> String) -> Result<(), Refusal> {
        if follows(&self.aig, premises, conclusion, self.meter)? { Ok(()) } else { Err(Refusal::Unproved(failure())) }
    }

    fn rule_out(&self, premises: &[Lit], duties: &[Duty], place: &str) -> Result<(), Refusal> {
        let model = self.model;
        duties.iter().try_for_each(|duty| {
            self.demand(premises, !duty.broken, || match duty.obligation {
                Obligation::Invariant(at) => format!("{place} violates invariant {}", model.invariants[at].name),
                Obligation::InitialProperty(at) => {
                    format!("{place} violates property {}", model.initial_properties[at].name)
                }
                Obligation::ActionProperty(at) => {
                    format!("{place} violates property {}", model.action_properties[at].name)
                }
                Obligation::Deadlock => format!("{place} may be a deadlock"),
                Obligation::Evaluation(_) => format!("the evaluation of {place} may fail"),
                Obligation::Bound(variable) => {
                    format!("{place} takes {} out of the set that the invariant gives it", model.spec[variable].name)
                }
            })
        })
    }
}

/// Each bit of the free state, with what it is after the move.
fn bits(encoder: &mut Encoder, free: &FreeState, step: &Move) -> Encoded<Vec<(Lit, Lit)>> {
    free.bits.iter().map(|(bit, atom)| Ok((*bit, encoder.atom(&step.to, atom)?))).collect()
}

/// `root` with other literals in place of these leaves, and a new leaf in place of any other.
fn substitute(aig: &mut Aig, root: Lit, leaves: &[(Lit, Lit)]) -> Lit {
    let count = root.node() + 1;
    let (mut is_needed, mut images) = (vec![false; count], vec![Lit::FALSE; count]);
    is_needed[root.node()] = true;
    for node in (0..count).rev() {
        if let (true, Node::And(a, b)) = (is_needed[node], aig.nodes()[node]) {
            (is_needed[a.node()], is_needed[b.node()]) = (true, true);
        }
    }
    for &(leaf, image) in leaves.iter().filter(|(leaf, _)| leaf.node() < count) {
        (is_needed[leaf.node()], images[leaf.node()]) = (false, image);
    }
    for node in (0..count).filter(|&node| is_needed[node]) {
        images[node] = match aig.nodes()[node] {
            Node::False => Lit::FALSE,
            Node::Leaf => aig.leaf(),
            Node::And(a, b) => aig.and(a.through(&images), b.through(&images)),
        };
    }
    root.through(&images)
}
