//! Formulas of LTL in negation normal form, simplified on the way, and their automata.

use alloc::boxed::Box;
use alloc::sync::Arc;
use alloc::vec::Vec;

use ravel_explicit::temporal::Ltl;
use ravel_petri_net::{Formula, Net, Predicate};

use super::Simplify;
use crate::engine::Goal;

pub type Tree = Ltl<Predicate>;

/// The formula if `sign` is true, and else its negation. `None` if it is not of LTL.
pub fn lower(formula: &Formula, sign: bool, net: &Net, simplify: &mut Simplify) -> Option<Tree> {
    if let Some(predicate) = formula.predicate(net) {
        return Some(Ltl::Atom(simplify(if sign { predicate } else { !predicate })));
    }
    let mut operand = |operand| lower(operand, sign, net, simplify);
    Some(match formula {
        Formula::Not(body) => lower(body, !sign, net, simplify)?,
        Formula::And(parts) | Formula::Or(parts) => {
            let parts = parts.iter().map(operand).collect::<Option<_>>()?;
            join(matches!(formula, Formula::And(_)) == sign, parts, simplify)
        }
        Formula::Next(body) => next(operand(body)?),
        Formula::Finally(body) => binary(sign, constant(sign), operand(body)?),
        Formula::Globally(body) => binary(!sign, constant(!sign), operand(body)?),
        Formula::Until(hold, goal) => binary(sign, operand(hold)?, operand(goal)?),
        _ => return None,
    })
}

/// That some run satisfies the formula. `None` if its automaton is too large.
pub fn goal(tree: &Tree) -> Option<Goal> {
    let mut atoms: Vec<Predicate> = Vec::new();
    let automaton = tree.automaton(|predicate| {
        predicate.as_constant().map_or(Ok(()), Err)?;
        let opposite = !predicate.clone();
        let known = atoms.iter().position(|atom| atom == predicate || *atom == opposite);
        let at = known.unwrap_or_else(|| {
            atoms.push(predicate.clone());
            atoms.len() - 1
        });
        Ok((at, atoms[at] == *predicate))
    })?;
    Some(Goal::Linear(Arc::new(automaton), atoms))
}

fn constant(truth: bool) -> Tree {
    Ltl::Atom(Predicate::constant(truth))
}

pub fn truth(tree: &Tree) -> Option<bool> {
    if let Ltl::Atom(predicate) = tree { predicate.as_constant() } else { None }
}

fn join(all: bool, parts: Vec<Tree>, simplify: &mut Simplify) -> Tree {
    let (mut predicates, mut others, mut parts) = (Vec::new(), Vec::new(), parts);
    while let Some(part) = parts.pop() {
        match (part, all) {
            (Ltl::And(inner), true) | (Ltl::Or(inner), false) => parts.extend(inner),
            (Ltl::Atom(predicate), _) => predicates.push(predicate),
            (part, _) => others.push(part),
        }
    }
    others.sort();
    others.dedup();
    let predicate = simplify(Predicate::join(all, predicates));
    match predicate.as_constant() {
        Some(truth) if truth != all || others.is_empty() => return constant(truth),
        Some(_) => {}
        None => others.insert(0, Ltl::Atom(predicate)),
    }
    match others.len() {
        1 => others.remove(0),
        _ if all => Ltl::And(others),
        _ => Ltl::Or(others),
    }
}

/// With `eventual`, whether a formula is true of a path if it is of a suffix. Otherwise the converse (Etessami and
/// Holzmann, "Optimizing Büchi automata", 2000).
fn is_pure(tree: &Tree, eventual: bool) -> bool {
    match tree {
        Ltl::Atom(predicate) => predicate.as_constant().is_some(),
        Ltl::And(parts) | Ltl::Or(parts) => parts.iter().all(|part| is_pure(part, eventual)),
        Ltl::Next(body) => is_pure(body, eventual),
        Ltl::Until(first, second) | Ltl::Release(first, second) => match truth(first) {
            Some(sign) => sign == eventual || is_pure(second, eventual),
            None => false,
        },
    }
}

fn next(body: Tree) -> Tree {
    if is_pure(&body, true) && is_pure(&body, false) { body } else { Ltl::Next(Box::new(body)) }
}

/// `Until`, or else `Release`. The comments speak of the first; the other is dual.
fn binary(until: bool, first: Tree, second: Tree) -> Tree {
    if truth(&first) == Some(!until) || first == second || is_pure(&second, until) {
        return second;
    }
    match (truth(&first), second, until) {
        // F (p U q) is F q.
        (Some(_), Ltl::Until(_, inner), true) | (Some(_), Ltl::Release(_, inner), false) => {
            binary(until, first, *inner)
        }
        // F X p is X F p, in which other rules can see F p.
        (Some(_), Ltl::Next(inner), _) => next(binary(until, first, *inner)),
        (_, second, true) => Ltl::Until(Box::new(first), Box::new(second)),
        (_, second, false) => Ltl::Release(Box::new(first), Box::new(second)),
    }
}
