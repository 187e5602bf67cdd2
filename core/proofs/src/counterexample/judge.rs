//! Says whether a formula is surely true, surely false, or neither. A counterexample rests on this alone, and not on how
//! its values were found.

use alloc::vec;
use alloc::vec::Vec;

use fastrand::Rng;
use ravel_tla_proof::logic::{Op, Term, Terms};
use ravel_tla_reference::{Evaluator, Value};

use super::plan::Plan;

/// How often a witness is looked for, where not all values can be tried.
const WITNESSES: usize = 6;

#[derive(Clone)]
pub struct State {
    /// Those that are not known are never read.
    pub values: Vec<Value>,
    pub known: Vec<bool>,
}

impl State {
    pub fn new(places: usize) -> Self {
        Self { values: vec![Value::Bool(false); places], known: vec![false; places] }
    }

    pub fn set(&mut self, place: usize, value: Value) {
        (self.values[place], self.known[place]) = (value, true);
    }
}

pub struct Search<'a> {
    pub terms: &'a Terms,
    pub plan: &'a Plan,
    pub evaluator: Evaluator<'a>,
    pub rng: Rng,
    /// The most elements of a set that is made up, and the largest usual number.
    pub size: usize,
    /// Whether what is made up is only model values and sets of them, where the use allows. Those read best.
    pub plain: bool,
    /// How many more steps this attempt may take. After them, nothing has a value.
    pub fuel: u32,
}

impl Search<'_> {
    pub fn spend(&mut self) -> Option<()> {
        self.fuel = self.fuel.checked_sub(1)?;
        Some(())
    }

    /// Whether all its unknowns have values.
    pub fn is_ready(&self, term: Term, state: &State) -> bool {
        self.plan.nodes[&term].reads.iter().all(|&place| state.known[place])
    }

    pub fn value(&mut self, term: Term, state: &State) -> Option<Value> {
        self.spend()?;
        self.is_ready(term, state).then_some(())?;
        self.evaluator.value(self.plan.nodes[&term].expr, Some(&state.values), None).ok()
    }

    pub fn truth(&mut self, term: Term, state: &State) -> Option<bool> {
        self.spend()?;
        let terms = self.terms;
        match (terms.op(term), terms.args(term)) {
            (Op::Not, &[operand]) => self.truth(operand, state).map(|truth| !truth),
            (Op::And, parts) => self.any(parts.iter().map(|&part| (part, false)), state).map(|any| !any),
            (Op::Or, parts) => self.any(parts.iter().map(|&part| (part, true)), state),
            (Op::Implies, &[given, then]) => self.any([(given, false), (then, true)], state),
            (Op::Equivalent, &[left, right]) => Some(self.truth(left, state)? == self.truth(right, state)?),
            (Op::If, &[condition, then, otherwise]) => {
                let arm = if self.truth(condition, state)? { then } else { otherwise };
                self.truth(arm, state)
            }
            (op, _) => match self.value(term, state) {
                Some(Value::Bool(truth)) => Some(truth),
                None if matches!(op, Op::Forall | Op::Exists) => {
                    self.witness(term, state).map(|witness| witness.is_some() == (op == Op::Exists))
                }
                _ => None,
            },
        }
    }

    /// Whether one of the formulas has the truth that comes with it.
    fn any(&mut self, cases: impl IntoIterator<Item = (Term, bool)>, state: &State) -> Option<bool> {
        let mut answer = Some(false);
        for (formula, wanted) in cases {
            match self.truth(formula, state) {
                Some(truth) if truth == wanted => return Some(true),
                Some(_) => {}
                None => answer = None,
            }
        }
        answer
    }

    /// A state whose value for the quantifier's identifier makes an `\E` true or an `\A` false. `Some(None)` if there
    /// surely is none, which only a bound that can be listed will show.
    pub fn witness(&mut self, quantifier: Term, state: &State) -> Option<Option<State>> {
        self.is_ready(quantifier, state).then_some(())?;
        let ((unknown, body), wanted) = (self.plan.opened[&quantifier], self.terms.op(quantifier) == Op::Exists);
        let (place, mut inner) = (self.plan.places[&unknown], state.clone());
        if state.known[place] && self.truth(body, state) == Some(wanted) {
            return Some(Some(inner));
        }
        inner.known[place] = false;
        if let Some(Value::Set(elements)) = self.bound(quantifier).and_then(|set| self.value(set, &inner)) {
            let mut answer = Some(None);
            for element in elements.iter() {
                inner.set(place, element.clone());
                match self.truth(body, &inner) {
                    Some(truth) if truth == wanted => return Some(Some(inner)),
                    Some(_) => {}
                    None => answer = None,
                }
            }
            return answer;
        }
        (0..WITNESSES).find_map(|_| {
            let mut tried = inner.clone();
            self.propose(vec![(body, wanted)], &mut tried)?;
            self.complete(body, &mut tried);
            (self.truth(body, &tried)? == wanted).then_some(Some(tried))
        })
    }

    fn bound(&self, quantifier: Term) -> Option<Term> {
        let (terms, (unknown, body)) = (self.terms, self.plan.opened[&quantifier]);
        let guard = if terms.op(quantifier) == Op::Forall { Op::Implies } else { Op::And };
        let member = (terms.op(body) == guard).then(|| terms.args(body)[0])?;
        (terms.op(member) == Op::In && terms.args(member)[0] == unknown).then(|| terms.args(member)[1])
    }
}
