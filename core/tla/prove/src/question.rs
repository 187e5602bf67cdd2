//! What the engines are asked. The model's invariants are premises of each step, as they are in a proof by hand, so no
//! lemma has to say them again. In return, a step is bad if it leads to a state that breaks one.

use alloc::vec;
use alloc::vec::Vec;

use ravel_circuit::{Lit, Node, System};
use ravel_tla_encode::{Encoding, Obligation};
use ravel_tla_resolve::{ExprKind, Model, Named};

pub struct Question {
    /// It has the latches and inputs of the encoding.
    pub system: System,
    /// A bad run may need one more step, whatever its inputs, to break a duty of the encoding.
    pub bad: Lit,
    /// The places of the invariants that are premises.
    pub premises: Vec<usize>,
}

/// Only these can be a conjunct of a proof. The `P` of a property `[]P` has no name.
fn has_name(model: &Model, invariant: &Named) -> bool {
    matches!(&model.spec[invariant.expr].kind, ExprKind::Call(def, args)
        if args.is_empty() && !model.spec[*def].local && model.spec[*def].name == invariant.name)
}

/// The literal's value in the next step. Nothing if it reads an input.
fn primed(system: &mut System, lit: Lit) -> Option<Lit> {
    let nodes = system.aig.nodes()[..=lit.node()].to_vec();
    let mut is_read = vec![false; nodes.len()];
    is_read[lit.node()] = true;
    for at in (0..nodes.len()).rev() {
        if let (true, Node::And(a, b)) = (is_read[at], nodes[at]) {
            (is_read[a.node()], is_read[b.node()]) = (true, true);
        }
    }
    if system.inputs.iter().any(|input| is_read.get(input.node()) == Some(&true)) {
        return None;
    }
    let mut images = vec![Lit::FALSE; system.aig.nodes().len()];
    system.latches.iter().for_each(|latch| images[latch.current.node()] = latch.next);
    for (at, node) in nodes.iter().enumerate() {
        if let (true, Node::And(a, b)) = (is_read[at], *node) {
            images[at] = system.aig.and(a.through(&images), b.through(&images));
        }
    }
    Some(lit.through(&images))
}

impl Question {
    pub fn plain(encoding: &Encoding) -> Question {
        Question { system: encoding.system.clone(), bad: encoding.bad, premises: Vec::new() }
    }

    pub fn with_premises(model: &Model, encoding: &Encoding) -> Question {
        let premises: Vec<_> =
            (0..model.invariants.len()).filter(|&at| has_name(model, &model.invariants[at])).collect();
        let mut system = encoding.system.clone();
        let (mut all, mut is_void) = (Lit::TRUE, !encoding.started);
        for duty in &encoding.duties {
            match duty.obligation {
                Obligation::Invariant(at) if premises.contains(&at) => all = system.aig.and(all, !duty.broken),
                // So the lemmas rule out trouble by themselves, and the invariants can be evaluated after them.
                Obligation::Evaluation(_) => is_void = system.aig.or(is_void, duty.broken),
                _ => {}
            }
        }
        let fact = system.aig.or(is_void, all);
        let Some(later) = primed(&mut system, fact) else { return Question::plain(encoding) };
        system.constraints.extend((fact != Lit::TRUE).then_some(fact));
        Question { bad: system.aig.or(encoding.bad, !later), system, premises }
    }
}
