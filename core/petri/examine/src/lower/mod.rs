//! Turns a question into a claim about goals. As much as can be becomes reachability, for which there are most engines.

mod ctl;
mod facts;
mod ltl;

use alloc::vec::Vec;

use ravel_explicit::branching::Ctl;
use ravel_explicit::temporal::Ltl;
use ravel_petri_net::{Formula, Model, Net, Node, Predicate, Query, Sum};

pub use self::facts::Facts;
use crate::Question;
use crate::claim::Claim;
use crate::engine::Goal;

/// The most operators and comparisons in a formula, once it is written out.
const SIZE: usize = 1 << 23;

/// Gives a predicate that has the same truth in every reachable marking.
type Simplify<'a> = dyn FnMut(Predicate) -> Predicate + 'a;

pub struct Lowering<'a> {
    pub model: &'a Model,
    pub facts: &'a mut Facts,
    pub wants_runs: bool,
    /// The goals so far, to which it adds.
    pub goals: &'a mut Vec<Goal>,
}

impl Lowering<'_> {
    /// For a question whose answer is a number, the claim is just its goal.
    pub fn claim(&mut self, question: &Question) -> Claim {
        self.facts.renew();
        let Model { net, places, transitions, .. } = self.model;
        let tokens = |place: &Node| Sum::of(place.members.clone());
        let enabled = |transition: &Node| {
            Predicate::any(transition.members.clone().map(|at| Predicate::enabled(&net.transitions[at as usize])))
        };
        match question {
            Question::Query(query) => self.query(query).unwrap_or(Claim::TooLarge),
            Question::Deadlock => self.goal(Goal::Deadlock),
            Question::QuasiLiveness => Claim::All(transitions.iter().map(|it| self.reach(&enabled(it))).collect()),
            Question::Liveness if transitions.is_empty() => Claim::constant(true),
            Question::Liveness => {
                let moves = Claim::All([!self.goal(Goal::Deadlock), self.claim(&Question::QuasiLiveness)].into());
                self.goal(Goal::Live(transitions.iter().map(enabled).collect())).implying(moves)
            }
            Question::StableMarking => {
                let changes = |sum: Sum| {
                    let first = sum.value(&net.initial);
                    Predicate::any([Predicate::at_most(sum.clone(), first - 1), Predicate::at_least(sum, first + 1)])
                };
                Claim::Any(places.iter().map(|place| !self.reach(&changes(tokens(place)))).collect())
            }
            Question::OneSafe => {
                Claim::All(places.iter().map(|place| !self.reach(&Predicate::at_least(tokens(place), 2))).collect())
            }
            Question::StateSpace => self.goal(Goal::Count),
        }
    }

    fn goal(&mut self, goal: Goal) -> Claim {
        self.goals.push(goal);
        Claim::Goal(self.goals.len() - 1)
    }

    fn reach(&mut self, target: &Predicate) -> Claim {
        let (net, target) = (&self.model.net, self.facts.within_bounds(target));
        if target.as_constant() == Some(false) {
            Claim::constant(false)
        } else if target.holds(&net.initial) && !self.wants_runs {
            Claim::constant(true)
        } else {
            self.goal(Goal::Reach(target))
        }
    }

    fn query(&mut self, query: &Query) -> Option<Claim> {
        let net = &self.model.net;
        let formula = match query {
            Query::Bound(sum) => return Some(self.goal(Goal::Bound(sum.clone()))),
            Query::Branching(formula) | Query::Linear(formula) => Some(formula).filter(|it| size(it, net) <= SIZE)?,
        };
        if let Some((target, truth)) = query.reachability(net) {
            let reached = match target == Predicate::dead(net) {
                true => self.goal(Goal::Deadlock),
                false => {
                    let target = self.facts.simplify(&target, net);
                    self.reach(&target)
                }
            };
            return Some(if truth { reached } else { !reached });
        }
        let simplify = &mut |predicate| self.facts.simplify(&predicate, net);
        Some(match query {
            Query::Linear(_) => {
                let broken = ltl::lower(formula, false, net, simplify)?;
                // A run that shows a part need not show the whole to a replay, which knows no facts.
                !if self.wants_runs { self.goal(ltl::goal(&broken)?) } else { self.some_run(broken) }
            }
            _ => {
                let tree = ctl::lower(formula, net, simplify)?;
                self.at_first(tree)
            }
        })
    }

    fn at_first(&mut self, tree: ctl::Tree) -> Claim {
        let net = &self.model.net;
        let goal = match tree {
            Ctl::Atom(predicate) => return Claim::constant(predicate.holds(&net.initial)),
            Ctl::Not(body) => return !self.at_first(*body),
            Ctl::And(parts) => return Claim::All(parts.into_iter().map(|part| self.at_first(part)).collect()),
            Ctl::Or(parts) => return Claim::Any(parts.into_iter().map(|part| self.at_first(part)).collect()),
            Ctl::Until(hold, goal) if ctl::truth(&hold) == Some(true) && matches!(*goal, Ctl::Or(_)) => {
                let Ctl::Or(parts) = *goal else { unreachable!("it has just matched") };
                let finally = |part| self.at_first(Ctl::Until(hold.clone(), alloc::boxed::Box::new(part)));
                return Claim::Any(parts.into_iter().map(finally).collect());
            }
            Ctl::Until(ref hold, ref goal) => match &**goal {
                Ctl::Atom(target) if ctl::truth(hold) == Some(true) => return self.reach(target),
                Ctl::And(parts) => parts.first(),
                goal => Some(goal),
            },
            Ctl::Next(_) | Ctl::Unless(..) => None,
        };
        let reached = if let Some(Ctl::Atom(target)) = goal { self.reach(target) } else { Claim::constant(true) };
        self.goal(Goal::Branching(tree)).implying(reached)
    }

    fn some_run(&mut self, tree: ltl::Tree) -> Claim {
        match &tree {
            Ltl::Atom(predicate) => return Claim::constant(predicate.holds(&self.model.net.initial)),
            Ltl::Or(parts) => return Claim::Any(parts.iter().map(|part| self.some_run(part.clone())).collect()),
            Ltl::Until(hold, goal) if ltl::truth(hold) == Some(true) => {
                if let Ltl::Atom(target) = &**goal {
                    return self.reach(target);
                }
            }
            _ => {}
        }
        ltl::goal(&tree).map_or(Claim::TooLarge, |goal| self.goal(goal))
    }
}

/// "Until" counts twice, since CTL says "on all paths" by naming the second operand twice.
fn size(formula: &Formula, net: &Net) -> usize {
    let total = |sizes: &mut dyn Iterator<Item = usize>| sizes.fold(1, usize::saturating_add);
    match formula {
        Formula::Const(_) => 1,
        Formula::AtMost(sum, _) => 1 + sum.0.len() / 4,
        Formula::Fireable(any) => total(&mut any.iter().map(|&at| net.transitions[at as usize].takes.len())),
        Formula::And(parts) | Formula::Or(parts) => total(&mut parts.iter().map(|part| size(part, net))),
        Formula::Until(hold, goal) => size(goal, net).saturating_mul(2).saturating_add(size(hold, net)),
        Formula::Not(body)
        | Formula::Next(body)
        | Formula::Finally(body)
        | Formula::Globally(body)
        | Formula::All(body)
        | Formula::Exists(body) => size(body, net).saturating_add(1),
    }
}
