//! Formulas of CTL in their existential form, simplified on the way. Paths end at a deadlock, so `EX true` is no constant.

use alloc::boxed::Box;
use alloc::vec::Vec;

use ravel_explicit::branching::Ctl;
use ravel_petri_net::{Formula, Net, Predicate};

use super::Simplify;

pub type Tree = Ctl<Predicate>;

/// In a net with more transitions, being dead is quicker to see from the successors than from a predicate.
const FEW_TRANSITIONS: usize = 2000;

/// `None` if the formula is not of CTL.
pub fn lower(formula: &Formula, net: &Net, simplify: &mut Simplify) -> Option<Tree> {
    if let Some(predicate) = formula.predicate(net) {
        return Some(Ctl::Atom(simplify(predicate)));
    }
    let (path, exists) = match formula {
        Formula::Not(body) => return Some(not(lower(body, net, simplify)?)),
        Formula::And(parts) | Formula::Or(parts) => {
            let parts: Option<Vec<_>> = parts.iter().map(|part| lower(part, net, simplify)).collect();
            return Some(join(matches!(formula, Formula::And(_)), parts?, simplify));
        }
        Formula::Exists(path) => (&**path, true),
        Formula::All(path) => (&**path, false),
        _ => return None,
    };
    let mut operand = |operand| lower(operand, net, simplify).map(|it| if exists { it } else { not(it) });
    let some_path = match (path, exists) {
        (Formula::Next(body), _) => {
            let body = operand(body)?;
            next(body, net, simplify)
        }
        (Formula::Finally(body), true) | (Formula::Globally(body), false) => {
            let body = operand(body)?;
            finally(body, simplify)
        }
        (Formula::Globally(body) | Formula::Finally(body), _) => unless(operand(body)?, constant(false)),
        (Formula::Until(hold, goal), _) => {
            let (hold, goal) = (operand(hold)?, operand(goal)?);
            match exists {
                true => until(hold, goal, simplify),
                false if truth(&hold) == Some(true) => goal,
                false => unless(goal.clone(), join(true, [hold, goal].into(), simplify)),
            }
        }
        // A quantifier makes no difference to a formula about a state.
        _ => operand(path)?,
    };
    Some(if exists { some_path } else { not(some_path) })
}

pub fn constant(truth: bool) -> Tree {
    Ctl::Atom(Predicate::constant(truth))
}

pub fn truth(tree: &Tree) -> Option<bool> {
    if let Ctl::Atom(predicate) = tree { predicate.as_constant() } else { None }
}

pub fn not(tree: Tree) -> Tree {
    match tree {
        Ctl::Atom(predicate) => Ctl::Atom(!predicate),
        Ctl::Not(body) => *body,
        Ctl::And(parts) => Ctl::Or(parts.into_iter().map(not).collect()),
        Ctl::Or(parts) => Ctl::And(parts.into_iter().map(not).collect()),
        _ => Ctl::Not(Box::new(tree)),
    }
}

fn flatten(all: bool, tree: Tree) -> Vec<Tree> {
    match (tree, all) {
        (Ctl::And(parts), true) | (Ctl::Or(parts), false) => parts,
        (tree, _) => [tree].into(),
    }
}

/// The predicates become one, and the cheaper parts come first.
fn join(all: bool, parts: Vec<Tree>, simplify: &mut Simplify) -> Tree {
    let (mut predicates, mut others) = (Vec::new(), Vec::new());
    for part in parts.into_iter().flat_map(|part| flatten(all, part)) {
        match part {
            Ctl::Atom(predicate) => predicates.push(predicate),
            _ => others.push(part),
        }
    }
    others.sort_by(|left, right| (cost(left), left).cmp(&(cost(right), right)));
    others.dedup();
    let predicate = simplify(Predicate::join(all, predicates));
    match predicate.as_constant() {
        Some(truth) if truth != all || others.is_empty() => return constant(truth),
        Some(_) => {}
        None => others.insert(0, Ctl::Atom(predicate)),
    }
    match others.len() {
        1 => others.remove(0),
        _ if all => Ctl::And(others),
        _ => Ctl::Or(others),
    }
}

fn cost(tree: &Tree) -> usize {
    match tree {
        Ctl::Atom(_) => 0,
        Ctl::Not(body) => cost(body),
        Ctl::And(parts) | Ctl::Or(parts) => parts.iter().map(cost).sum(),
        Ctl::Next(body) => 1 + cost(body),
        Ctl::Until(hold, goal) | Ctl::Unless(hold, goal) => 8 + cost(hold) + cost(goal),
    }
}

fn next(body: Tree, net: &Net, simplify: &mut Simplify) -> Tree {
    match truth(&body) {
        Some(false) => body,
        Some(true) if net.transitions.len() <= FEW_TRANSITIONS => Ctl::Atom(simplify(!Predicate::dead(net))),
        _ => Ctl::Next(Box::new(body)),
    }
}

fn is_finally(tree: &Tree) -> bool {
    matches!(tree, Ctl::Until(hold, _) if truth(hold) == Some(true))
}

/// Whatever comes true only where some path leads to `p`, and is true where `p` is, can be reached exactly if `p` can.
fn ends(tree: Tree) -> Vec<Tree> {
    match tree {
        Ctl::Or(parts) => parts.into_iter().flat_map(ends).collect(),
        Ctl::Until(_, goal) => ends(*goal),
        Ctl::Not(body) => match *body {
            Ctl::Unless(hold, goal) if implies(&goal, &hold) => ends(not(*hold)),
            body => [not(body)].into(),
        },
        _ => [tree].into(),
    }
}

fn implies(strong: &Tree, weak: &Tree) -> bool {
    match (strong, weak) {
        _ if strong == weak || truth(strong) == Some(false) => true,
        (_, Ctl::And(parts)) => parts.iter().all(|part| implies(strong, part)),
        (Ctl::And(parts), _) => parts.iter().any(|part| implies(part, weak)),
        (Ctl::Atom(Predicate::And(parts)), Ctl::Atom(Predicate::And(weak))) => weak.iter().all(|it| parts.contains(it)),
        (Ctl::Atom(Predicate::And(parts)), Ctl::Atom(weak)) => parts.contains(weak),
        _ => false,
    }
}

pub fn finally(goal: Tree, simplify: &mut Simplify) -> Tree {
    let goal = join(false, ends(goal), simplify);
    if truth(&goal).is_some() { goal } else { Ctl::Until(Box::new(constant(true)), Box::new(goal)) }
}

fn until(hold: Tree, goal: Tree, simplify: &mut Simplify) -> Tree {
    match truth(&hold) {
        Some(true) => finally(goal, simplify),
        _ if truth(&goal).is_some() || is_finally(&goal) || implies(&hold, &goal) => goal,
        _ => Ctl::Until(Box::new(hold), Box::new(goal)),
    }
}

fn unless(hold: Tree, goal: Tree) -> Tree {
    // `AG p` and `EG p` each go on along some path.
    let lasts = match &hold {
        Ctl::Not(body) => is_finally(body),
        Ctl::Unless(_, goal) => truth(goal) == Some(false),
        _ => truth(&hold) == Some(true),
    };
    if truth(&goal) == Some(true) || implies(&hold, &goal) {
        goal
    } else if lasts && (truth(&hold) == Some(true) || implies(&goal, &hold)) {
        hold
    } else {
        Ctl::Unless(Box::new(hold), Box::new(goal))
    }
}
