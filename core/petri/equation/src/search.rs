//! One question to the state equation. The simplex method finds a solution, and only what that breaks is looked at: a
//! disjunction of the target, a trap, a siphon, or that firings are whole.

use alloc::collections::BTreeMap;
use alloc::vec;
use alloc::vec::Vec;
use core::cmp::Reverse;
use core::ops::Range;

use ravel_petri_net::refutation::{Bound, Lemma, Quantity, Reason, Refutation};
use ravel_petri_net::{Predicate, Sum};

use crate::clauses::{Clauses, Literal};
use crate::effort::{Attempt, Effort};
use crate::simplex::{Measure, Side, Simplex};
use crate::structure::Structure;
use crate::tableau::Terms;

/// How often a solution is turned down for a siphon or a fraction. Either could go on for very long.
const MOST_REFINEMENTS: usize = 200;

/// How many traps are kept for later questions.
const MOST_TRAPS: usize = 256;

pub struct Search<'a> {
    net: &'a Structure,
    traps: &'a mut Vec<Sum>,
    clauses: Clauses<'a>,
    /// The target's parts, and for each the literal that says it holds.
    parts: Vec<(&'a Predicate, Range<usize>)>,
    holds: Vec<Literal>,
    measures: BTreeMap<Sum, Measure>,
    sums: Vec<Sum>,
    /// For each variable after the net's, what it stands for, and that quantity's value where the variable is 0.
    added: Vec<(Quantity, i64)>,
    /// The clauses that a solution must be seen to satisfy, and where the last look at them ended.
    choices: Vec<u32>,
    cursor: usize,
    /// The latest solution that satisfies the target and the traps.
    pub candidate: Option<Vec<u64>>,
}

impl<'a> Search<'a> {
    pub fn new(
        net: &'a Structure,
        simplex: &'a mut Simplex,
        traps: &'a mut Vec<Sum>,
        target: &'a Predicate,
        effort: &mut Effort,
    ) -> Attempt<Search<'a>> {
        pay_for(target, effort)?;
        effort.spend(net.variables())?;
        simplex.restart(net, effort)?;
        let mut steps = net.steps.clone();
        steps.resize(net.variables(), 1);
        let mut search = Search {
            net,
            traps,
            clauses: Clauses::new(simplex, steps),
            parts: target.parts(),
            holds: Vec::new(),
            measures: BTreeMap::new(),
            sums: Vec::new(),
            added: Vec::new(),
            choices: Vec::new(),
            cursor: 0,
            candidate: None,
        };
        search.encode(effort)?;
        Ok(search)
    }

    fn encode(&mut self, effort: &mut Effort) -> Attempt<()> {
        for at in 0..self.parts.len() {
            let literal = if let Predicate::AtMost(sum, most) = self.parts[at].0 {
                self.at_most(sum, *most, effort)?
            } else {
                effort.spend(12)?;
                let variable = self.clauses.simplex.add_variable();
                self.clauses.add_variable(1);
                self.added.push((Quantity::Part(at as u32), 0));
                at_least_one(variable)
            };
            self.holds.push(literal);
        }
        self.clauses.add(vec![self.holds[0]], Reason::Target, effort)?;
        for at in 0..self.parts.len() {
            let (fails, own) = (self.clauses.negation(self.holds[at]), self.parts[at].1.clone());
            if let Predicate::Or(_) = self.parts[at].0 {
                let literals = self.holds[own].iter().copied().chain([fails]).collect();
                self.add_choice(literals, Reason::Disjunction(at as u32), effort)?;
            } else {
                for part in own {
                    self.clauses.add(
                        vec![fails, self.holds[part]],
                        Reason::Conjunct(at as u32, part as u32),
                        effort,
                    )?;
                }
            }
        }
        Ok(())
    }

    fn add_choice(&mut self, literals: Vec<Literal>, reason: Reason, effort: &mut Effort) -> Attempt<()> {
        self.choices.push(self.clauses.all.len() as u32);
        self.clauses.add(literals, reason, effort)
    }

    /// A sum and its negation share a variable: that of the one whose first factor is positive.
    fn at_most(&mut self, sum: &Sum, most: i64, effort: &mut Effort) -> Attempt<Literal> {
        let sign = sum.0.first().map_or(1, |term| term.1.signum());
        let sum = if sign < 0 { -sum.clone() } else { sum.clone() };
        let measure = match self.measures.get(&sum) {
            Some(&known) => known,
            None => self.clauses.simplex.measure(self.net, &sum, effort)?,
        };
        if measure.variable as usize == self.clauses.steps.len() {
            self.clauses.add_variable(measure.step);
            self.added.push((Quantity::Sum(self.sums.len() as u32), measure.origin));
            self.sums.push(sum.clone());
            self.measures.insert(sum, measure);
        }
        self.clauses.literal(Side::new(measure.variable, sign), i128::from(most) - i128::from(sign * measure.origin))
    }

    fn meaning(&self, variable: u32) -> (Quantity, i64) {
        match variable as usize {
            at if at < self.net.places() => (Quantity::Place(variable), self.net.initial[at]),
            at if at < self.net.variables() => (Quantity::Firings(variable - self.net.firings(0)), 0),
            at => self.added[at - self.net.variables()],
        }
    }

    /// Returns a refutation, or else leaves a candidate.
    pub fn run(&mut self, effort: &mut Effort) -> Attempt<Option<Refutation>> {
        if self.find_candidate(effort)? {
            // What follows seldom refutes, and there is something to return already.
            effort.share(3, |effort| {
                for _ in 0..MOST_REFINEMENTS {
                    if !(self.refine(effort)? && self.find_candidate(effort)?) {
                        break;
                    }
                }
                Ok(())
            })?;
        }
        Ok(self.clauses.contradiction.map(|last| self.refutation(last)))
    }

    /// Returns whether there is one.
    fn find_candidate(&mut self, effort: &mut Effort) -> Attempt<bool> {
        while self.clauses.contradiction.is_none() {
            if let Some(conflict) = self.conflict(effort)? {
                self.choices.push(self.clauses.all.len() as u32);
                self.cursor = 0;
                self.clauses.learn(conflict, effort)?;
            } else if let Some(literal) = self.choose(effort)? {
                self.clauses.decide(literal, effort)?;
            } else if let Some(trap) = self.empty_trap(effort)? {
                let marked = self.at_most(&-trap, -1, effort)?;
                self.clauses.add(vec![marked], Reason::Trap(self.meaning(marked.side.variable()).0), effort)?;
            } else {
                effort.spend(self.net.transitions() / 4)?;
                self.candidate = Some(self.clauses.simplex.firings(self.net));
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// A clause that the present limits make false.
    fn conflict(&mut self, effort: &mut Effort) -> Attempt<Option<u32>> {
        if let Some(clause) = self.clauses.propagate(effort)? {
            return Ok(Some(clause));
        }
        let Some(mut terms): Option<Terms> = self.clauses.simplex.satisfy(self.net, effort)? else { return Ok(None) };
        let limit = |&(variable, factor): &(u32, i64)| {
            let side = Side::new(variable, factor);
            Literal { side, most: self.clauses.simplex.limit(side) }
        };
        // That firings are not negative goes without saying, and is most of a row.
        terms.retain(|term| {
            !(matches!(self.meaning(term.0).0, Quantity::Firings(_)) && term.1 < 0 && limit(term).most == 0)
        });
        let literals = terms.iter().map(|term| self.clauses.negation(limit(term))).collect();
        let reason = Reason::Linear(terms.iter().map(|term| (self.meaning(term.0).0, term.1)).collect());
        self.clauses.keep(literals, reason, effort).map(Some)
    }

    /// A literal to try from a clause that the solution breaks. The newest clauses and the variables of the latest
    /// conflicts come first, which keeps the search in one place.
    fn choose(&mut self, effort: &mut Effort) -> Attempt<Option<Literal>> {
        for _ in 0..self.choices.len() {
            self.cursor %= self.choices.len();
            let literals = &self.clauses.all[self.choices[self.choices.len() - 1 - self.cursor] as usize].literals;
            self.cursor += 1;
            let mut work = 1;
            let satisfied = literals.iter().any(|&literal| self.satisfies(literal, &mut work));
            effort.spend(work)?;
            if !satisfied {
                let merit = |at: u32| (self.clauses.last_conflict[at as usize], Reverse(self.net.round(at)));
                let open = literals.iter().copied().filter(|&literal| !self.clauses.is_false(literal));
                return Ok(open.max_by_key(|literal| merit(literal.side.variable())));
            }
        }
        Ok(None)
    }

    /// Whether the solution satisfies a literal. A junction's variable is 1 only where that has been asserted, so
    /// otherwise its parts are looked at.
    fn satisfies(&self, literal: Literal, work: &mut usize) -> bool {
        *work += 1;
        match self.meaning(literal.side.variable()).0 {
            Quantity::Part(_) if literal.side.sign() > 0 => !self.clauses.is_false(literal),
            Quantity::Part(_) if self.clauses.is_true(literal) => true,
            Quantity::Part(at) => {
                let (part, own) = &self.parts[at as usize];
                let mut own = self.holds[own.clone()].iter().map(|&part| self.satisfies(part, work));
                if let Predicate::And(_) = part { own.all(|holds| holds) } else { own.any(|holds| holds) }
            }
            _ => self.clauses.simplex.room(literal.side, literal.most) >= 0,
        }
    }

    /// A trap that starts with a token and has none in the solution.
    fn empty_trap(&mut self, effort: &mut Effort) -> Attempt<Option<Sum>> {
        effort.spend(self.net.places() / 2)?;
        let is_empty = |(&tokens, place): (&i64, u32)| self.clauses.simplex.room(Side::new(place, 1), -tokens) >= 0;
        let empty: Vec<bool> = self.net.initial.iter().zip(0..).map(is_empty).collect();
        for trap in self.traps.iter() {
            let length = trap.0.iter().take_while(|term| empty[term.0 as usize]).count();
            effort.spend(1 + length / 8)?;
            if length == trap.0.len() {
                return Ok(Some(trap.clone()));
            }
        }
        let trap = self.net.trap(empty, effort)?.map(Sum::of);
        if self.traps.len() < MOST_TRAPS {
            self.traps.extend(trap.clone());
        }
        Ok(trap)
    }

    /// Rules out the candidate, if a siphon or a fraction shows that it is no run. Returns whether it did.
    fn refine(&mut self, effort: &mut Effort) -> Attempt<bool> {
        effort.spend(self.net.variables() / 3)?;
        let counts = self.candidate.iter().flatten().zip(0..);
        let used: Vec<u32> = counts.filter(|(count, _)| **count > 0).map(|(_, by)| by).collect();
        if let Some(siphon) = self.net.siphon(&used, effort)? {
            let fires = |by: u32| at_least_one(self.net.firings(by));
            let idle = self.clauses.negation(fires(siphon.transition));
            let literals = siphon.feeders.into_iter().map(fires).chain([idle]).collect();
            self.add_choice(literals, Reason::Siphon(siphon.transition, siphon.places), effort)?;
            return Ok(true);
        }
        let simplex = &self.clauses.simplex;
        let Some(variable) = (0..self.net.variables() as u32).find(|&variable| simplex.floor(variable).1) else {
            return Ok(false);
        };
        let below = self.clauses.literal(Side::new(variable, 1), simplex.floor(variable).0)?;
        self.clauses.decide(below, effort)?;
        Ok(true)
    }

    /// The clauses that the last one rests on.
    fn refutation(&self, last: u32) -> Refutation {
        let clauses = &self.clauses.all[..=last as usize];
        let mut needed = vec![false; clauses.len()];
        needed[last as usize] = true;
        for (at, clause) in clauses.iter().enumerate().rev() {
            if let (true, Reason::Chain(chain)) = (needed[at], &clause.reason) {
                chain.iter().for_each(|&earlier| needed[earlier as usize] = true);
            }
        }
        let (mut lemmas, mut positions) = (Vec::new(), vec![0; clauses.len()]);
        for (at, clause) in clauses.iter().enumerate().filter(|&(at, _)| needed[at]) {
            positions[at] = lemmas.len() as u32;
            let mut reason = clause.reason.clone();
            if let Reason::Chain(chain) = &mut reason {
                chain.iter_mut().for_each(|earlier| *earlier = positions[*earlier as usize]);
            }
            lemmas.push(Lemma { cases: clause.literals.iter().map(|&literal| self.bound(literal)).collect(), reason });
        }
        Refutation { sums: self.sums.clone(), lemmas }
    }

    fn bound(&self, Literal { side, most }: Literal) -> Bound {
        let (quantity, origin) = self.meaning(side.variable());
        match side.sign() {
            1 => Bound::AtMost(quantity, origin.saturating_add(most)),
            _ => Bound::AtLeast(quantity, origin.saturating_sub(most)),
        }
    }
}

fn at_least_one(variable: u32) -> Literal {
    Literal { side: Side::new(variable, -1), most: -1 }
}

/// Pays for reading a predicate, and stops early in one that is too large.
fn pay_for(target: &Predicate, effort: &mut Effort) -> Attempt<()> {
    match target {
        Predicate::AtMost(sum, _) => effort.spend(8 + sum.0.len()),
        Predicate::And(parts) | Predicate::Or(parts) => parts.iter().try_for_each(|part| pay_for(part, effort)),
    }
}
