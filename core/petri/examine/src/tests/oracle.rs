//! Every answer by plain enumeration, straight from the definitions.

use alloc::collections::BTreeMap;
use alloc::vec;
use alloc::vec::Vec;

use ravel_petri_net::{Formula, Model, Net, Node, Query, Sum};

use crate::{Question, Space, Value};

pub struct Oracle<'a> {
    net: &'a Net,
    pub markings: Vec<Vec<i64>>,
    /// One for each enabled transition.
    successors: Vec<Vec<usize>>,
}

/// Applies `step` to all positions until nothing changes.
fn fixpoint(count: usize, start: bool, step: impl Fn(&[bool], usize) -> bool) -> Vec<bool> {
    let (mut set, mut changed) = (vec![start; count], true);
    while core::mem::take(&mut changed) {
        for at in 0..count {
            let new = step(&set, at);
            changed |= core::mem::replace(&mut set[at], new) != new;
        }
    }
    set
}

impl<'a> Oracle<'a> {
    /// `None` if there are more markings than `most`.
    pub fn new(net: &'a Net, most: usize) -> Option<Oracle<'a>> {
        let (mut markings, mut successors) = (vec![net.initial.clone()], Vec::new());
        let mut numbers = BTreeMap::from([(net.initial.clone(), 0)]);
        while let Some(marking) = markings.get(successors.len()).cloned() {
            let enabled = net.transitions.iter().filter(|it| it.is_enabled(&marking));
            let own = enabled.map(|transition| {
                let mut next = marking.clone();
                transition.fire(&mut next);
                *numbers.entry(next.clone()).or_insert_with(|| {
                    markings.push(next);
                    markings.len() - 1
                })
            });
            successors.push(own.collect());
            if markings.len() > most {
                return None;
            }
        }
        Some(Oracle { net, markings, successors })
    }

    pub fn most(&self, sum: &Sum) -> i64 {
        self.markings.iter().map(|marking| sum.value(marking)).max().unwrap()
    }

    pub fn answer(&self, model: &Model, question: &Question) -> Value {
        let enabled = |node: &Node| self.ctl(&Formula::Fireable(node.members.clone().collect()));
        let tokens = |node: &Node| Sum::of(node.members.clone());
        let leads_to = |set: Vec<bool>| {
            fixpoint(set.len(), false, |known, at| set[at] || self.successors[at].iter().any(|&next| known[next]))
        };
        Value::Truth(match question {
            Question::Query(Query::Branching(formula)) => self.ctl(formula)[0],
            Question::Query(Query::Linear(formula)) => self.ltl(formula),
            Question::Query(Query::Bound(sum)) => return Value::Bound(Some(self.most(sum))),
            Question::Deadlock => self.successors.iter().any(Vec::is_empty),
            Question::QuasiLiveness => model.transitions.iter().all(|it| enabled(it).contains(&true)),
            Question::Liveness => model.transitions.iter().all(|it| !leads_to(enabled(it)).contains(&false)),
            Question::StableMarking => model.places.iter().any(|it| self.most(&tokens(it)) == -self.most(&-tokens(it))),
            Question::OneSafe => model.places.iter().all(|it| self.most(&tokens(it)) <= 1),
            Question::StateSpace => {
                return Value::Space(Some(Space {
                    markings: self.markings.len().into(),
                    firings: self.successors.iter().map(Vec::len).sum::<usize>().into(),
                    most_in_place: *self.markings.iter().flatten().max().unwrap(),
                    most_in_marking: self.most(&Sum::of(0..self.net.places() as u32)),
                }));
            }
        })
    }

    fn ctl(&self, formula: &Formula) -> Vec<bool> {
        let count = self.markings.len();
        let (path, all) = match formula {
            Formula::All(path) => (&**path, true),
            Formula::Exists(path) => (&**path, false),
            _ => {
                let parts: Vec<_> = operands(formula).into_iter().map(|part| self.ctl(part)).collect();
                return (0..count).map(|at| self.now(formula, at, parts.iter().map(|part| part[at]))).collect();
            }
        };
        let next = |set: &[bool], at: usize| self.successors[at].iter().any(|&next| set[next] != all) != all;
        let dead = |at: usize| self.successors[at].is_empty();
        let parts: Vec<_> = operands(path).into_iter().map(|part| self.ctl(part)).collect();
        match path {
            Formula::Next(_) => (0..count).map(|at| next(&parts[0], at)).collect(),
            Formula::Finally(_) => fixpoint(count, false, |set, at| parts[0][at] || !dead(at) && next(set, at)),
            Formula::Globally(_) => fixpoint(count, true, |set, at| parts[0][at] && (dead(at) || next(set, at))),
            _ => fixpoint(count, false, |set, at| parts[1][at] || parts[0][at] && !dead(at) && next(set, at)),
        }
    }

    /// The truth of a formula that is not temporal, given that of its operands.
    fn now(&self, formula: &Formula, at: usize, mut parts: impl Iterator<Item = bool>) -> bool {
        match formula {
            Formula::Const(truth) => *truth,
            Formula::AtMost(sum, most) => sum.value(&self.markings[at]) <= *most,
            Formula::Fireable(any) => {
                any.iter().any(|&it| self.net.transitions[it as usize].is_enabled(&self.markings[at]))
            }
            Formula::Not(_) => !parts.next().unwrap(),
            Formula::And(_) => parts.all(|part| part),
            _ => parts.any(|part| part),
        }
    }

    /// A node is a marking with a guess, for each temporal operator, of what it needs to know about the next position.
    fn ltl(&self, formula: &Formula) -> bool {
        let evaluate = |at, guess| {
            let mut reading = Reading::default();
            (self.read(formula, at, guess, &mut reading), reading)
        };
        let operators = evaluate(0, 0).1.count;
        let nodes: Vec<_> = (0..self.markings.len() << operators).map(|it| evaluate(it >> operators, it)).collect();
        let successors = |node: usize| {
            let (at, guess) = (node >> operators, node % (1 << operators));
            let next = if self.successors[at].is_empty() { vec![at] } else { self.successors[at].clone() };
            let all = next.into_iter().flat_map(|next| next << operators..(next + 1) << operators);
            all.filter(|&next| nodes[next].1.told == guess).collect()
        };
        let successors: Vec<Vec<_>> = (0..nodes.len()).map(successors).collect();
        let mut fair = vec![true; nodes.len()];
        loop {
            let before = fair.clone();
            for operator in 0..=operators {
                let is_met = |node: usize| fair[node] && nodes[node].1.owed >> operator & 1 == 0;
                let step = |set: &[bool], at: usize| successors[at].iter().any(|&next| is_met(next) || set[next]);
                fair = fixpoint(nodes.len(), false, |set, at| fair[at] && step(set, at));
            }
            if fair == before {
                return (0..1 << operators).all(|node| nodes[node].0 || !fair[node]);
            }
        }
    }

    fn read(&self, formula: &Formula, at: usize, guess: usize, reading: &mut Reading) -> bool {
        let parts: Vec<_> = operands(formula).into_iter().map(|part| self.read(part, at, guess, reading)).collect();
        let later = guess >> reading.count & 1 == 1;
        let (truth, owes) = match formula {
            Formula::Next(_) => (later, false),
            Formula::Finally(_) => (parts[0] || later, !parts[0] && later),
            Formula::Globally(_) => (parts[0] && later, parts[0] && !later),
            Formula::Until(..) => (parts[1] || parts[0] && later, !parts[1] && parts[0] && later),
            _ => return self.now(formula, at, parts.into_iter()),
        };
        reading.told |=
            usize::from(if matches!(formula, Formula::Next(_)) { parts[0] } else { truth }) << reading.count;
        reading.owed |= usize::from(owes) << reading.count;
        reading.count += 1;
        truth
    }
}

/// A bit for each temporal operator: what the position before must have guessed, and whether it puts something off.
#[derive(Default)]
struct Reading {
    count: usize,
    told: usize,
    owed: usize,
}

fn operands(formula: &Formula) -> Vec<&Formula> {
    match formula {
        Formula::Not(body) | Formula::Next(body) | Formula::Finally(body) | Formula::Globally(body) => vec![body],
        Formula::And(parts) | Formula::Or(parts) => parts.iter().collect(),
        Formula::Until(hold, goal) => vec![hold, goal],
        _ => Vec::new(),
    }
}
