//! A fact such as `ASSUME NEW P(_) PROVE ...` holds for all operators, which a first-order solver cannot say. It is
//! replaced by its instances for the operators that the obligation suggests.

use alloc::vec;
use alloc::vec::Vec;

use crate::logic::{Op, Term, Terms};

/// The most operators that are tried in one place, and the most instances of one fact.
const OPERATORS: usize = 6;
const INSTANCES: usize = 24;

fn arity(terms: &Terms, mut lambda: Term) -> u32 {
    let mut arity = 0;
    while terms.op(lambda) == Op::Lambda {
        (lambda, arity) = (terms.args(lambda)[0], arity + 1);
    }
    arity
}

/// What induction would have to be about, to give the goal.
fn induction_formula(terms: &mut Terms, mut goal: Term) -> Option<Term> {
    while terms.op(goal) == Op::Implies {
        goal = terms.args(goal)[1];
    }
    let (Op::Forall, &[lambda]) = (terms.op(goal), terms.args(goal)) else { return None };
    let body = *terms.args(lambda).first()?;
    let (Op::Implies, &[_, body]) = (terms.op(body), terms.args(body)) else { return Some(lambda) };
    Some(terms.make(Op::Lambda, &[body]))
}

/// The likeliest first. `defined` are those of the proof's DEFINE steps.
fn operators(terms: &mut Terms, defined: &[Term], facts: &[Term], goal: Term) -> Vec<Term> {
    let mut found: Vec<Term> = defined.iter().rev().copied().chain(induction_formula(terms, goal)).collect();
    let plain = facts.iter().rev().filter(|&&fact| !matches!(terms.op(fact), Op::Schema(_)));
    let parts = terms.within(&[goal].iter().chain(plain).copied().collect::<Vec<_>>());
    for &part in &parts {
        if matches!(terms.op(part), Op::Call | Op::Function | Op::Map | Op::SelectSeq) {
            found.extend(terms.args(part).iter().filter(|&&arg| terms.op(arg) == Op::Lambda));
        }
    }
    for &part in &parts {
        if let (Op::Call, [head, args @ ..]) = (terms.op(part), terms.args(part))
            && args.iter().all(|&arg| terms.op(arg) != Op::Lambda)
        {
            found.push(terms.as_lambda(*head, args.len() as u32));
        }
    }
    let mut seen = hashbrown::HashSet::new();
    found.retain(|&operator| terms.loose(operator) == 0 && seen.insert(operator));
    found
}

/// All the terms must be first-order but for their schemas, so that each operator is a function of values.
pub fn instantiate(terms: &mut Terms, defined: &[Term], facts: &[Term], goal: Term) -> Vec<Term> {
    let (operators, mut instances) = (operators(terms, defined, facts, goal), Vec::new());
    for &fact in facts {
        let mut own = vec![fact];
        while let Some(Op::Schema(wanted)) = own.first().map(|&it| terms.op(it)) {
            let fitting: Vec<_> = operators.iter().filter(|&&it| arity(terms, it) == wanted).take(OPERATORS).collect();
            let lambdas: Vec<_> =
                own.iter().filter(|&&it| terms.op(it) == Op::Schema(wanted)).map(|&it| terms.args(it)[0]).collect();
            let pairs = lambdas.iter().flat_map(|lambda| fitting.iter().map(move |operator| (*lambda, **operator)));
            own = pairs.take(INSTANCES).map(|(lambda, operator)| terms.instantiate(lambda, operator)).collect();
        }
        instances.extend(own);
    }
    instances
}
