//! What the engines are asked. The model's invariants are premises of each step, as they are in a proof by hand, so no
//! lemma has to say them again. In return, a step is bad if it leads to a state that breaks one.

use alloc::vec;
use alloc::vec::Vec;

use ravel_circuit::{Lit, Node, System};
use ravel_tla_encode::{Bounds, Encoded, Encoding, Obligation};
use ravel_tla_resolve::{ExprKind, Model, Named};

use crate::Subject;

pub struct Question {
    /// It has the latches and inputs of the encoding.
    pub system: System,
    /// A bad run may need one more step, whatever its inputs, to break a duty of the encoding.
    pub bad: Lit,
    /// The places of the invariants that are premises.
    pub premises: Vec<usize>,
    /// Those of them that can be evaluated in every state within the bounds.
    pub total: Vec<usize>,
}

/// Only these can be a conjunct of a proof. The `P` of a property `[]P` has no name.
fn has_name(model: &Model, invariant: &Named) -> bool {
    matches!(&model.spec[invariant.expr].kind, ExprKind::Call(def, args)
        if args.is_empty() && !model.spec[*def].local && model.spec[*def].name == invariant.name)
}

/// Those of the invariants that plainly meet no trouble.
fn total(subject: Subject, bounds: &Bounds, invariants: &[usize]) -> Encoded<Vec<usize>> {
    let (mut encoder, mut found) = (subject.encoder(bounds.recursion), Vec::new());
    let free = encoder.free_state(&bounds.shapes)?;
    for &at in invariants {
        let truth = encoder.holds(subject.model.invariants[at].expr, Some(&free.state), None)?;
        found.extend((truth.trouble.lit == Lit::FALSE).then_some(at));
    }
    Ok(found)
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
    fn plain(encoding: &Encoding) -> Question {
        Question { system: encoding.system.clone(), bad: encoding.bad, premises: Vec::new(), total: Vec::new() }
    }

    /// For shortest runs. They never wait, so the solver need not try every place at which one might.
    pub fn without_waiting(encoding: &Encoding) -> Question {
        let mut question = Question::plain(encoding);
        let System { aig, constraints, .. } = &mut question.system;
        let moves = aig.mux(encoding.started, encoding.step.kept, encoding.start.kept);
        constraints.push(aig.or(moves, encoding.bad));
        question
    }

    pub fn with_premises(subject: Subject, bounds: &Bounds, encoding: &Encoding) -> Encoded<Question> {
        let model = subject.model;
        let premises = Vec::from_iter((0..model.invariants.len()).filter(|&at| has_name(model, &model.invariants[at])));
        let trouble = encoding.duties.iter().find(|duty| matches!(duty.obligation, Obligation::Evaluation(_)));
        let total = if trouble.is_some() { total(subject, bounds, &premises)? } else { premises.clone() };
        let (mut system, mut all) = (encoding.system.clone(), Lit::TRUE);
        for duty in &encoding.duties {
            if let Obligation::Invariant(at) = duty.obligation
                && premises.contains(&at)
            {
                // One that may fail is no premise where there is trouble, so the other conjuncts rule that out.
                let is_void = trouble.filter(|_| !total.contains(&at)).map_or(Lit::FALSE, |trouble| trouble.broken);
                let holds = system.aig.or(is_void, !duty.broken);
                all = system.aig.and(all, holds);
            }
        }
        let fact = system.aig.or(!encoding.started, all);
        let Some(later) = primed(&mut system, fact) else { return Ok(Question::plain(encoding)) };
        system.constraints.extend((fact != Lit::TRUE).then_some(fact));
        Ok(Question { bad: system.aig.or(encoding.bad, !later), system, premises, total })
    }
}
