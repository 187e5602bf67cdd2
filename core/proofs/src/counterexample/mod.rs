//! Looks for small values under which all that a step assumes and cites is true, and its goal is false.
//!
//! `puzzle` opens the definitions, and `plan` and `lower` make expressions for the reference evaluator. `propose` and
//! `sample` then try values, and `judge` accepts only those that leave nothing unspecified.

mod judge;
mod lower;
mod plan;
mod propose;
mod puzzle;
mod sample;

use alloc::format;
use alloc::string::{String, ToString};
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::sync::atomic::{AtomicU32, Ordering::Relaxed};

use fastrand::Rng;
use ravel_base::{Host, Meter, ReadError, Sources};
use ravel_tla_proof::Checker;
use ravel_tla_proof::logic::{Op, Symbol, Term};
use ravel_tla_reference::{Evaluator, Value};
use ravel_tla_resolve::Spec;

use crate::report::{Binding, Counterexample};
use judge::{Search, State};
pub use lower::{Algorithms, Lowering};
use plan::Plan;
use puzzle::Puzzle;

/// The size, whether values are plain, and the number of attempts.
const ROUNDS: [(usize, bool, usize); 7] = [
    (1, true, 50),
    (2, true, 150),
    (1, false, 100),
    (2, false, 200),
    (2, true, 2500),
    (2, false, 2000),
    (3, false, 2000),
];

/// What one attempt may spend, and what all may: the search's own steps, and ticks of the evaluator.
const FUEL: (u32, u32) = (10_000, 400_000);
const TICKS: (f64, f64) = (50.0, 1500.0);
const MEMORY: usize = 64 << 20;

/// A host whose clock counts the evaluator's polls, so that the search ends alike on every machine.
#[derive(Default)]
struct Ticks(AtomicU32);

impl Host for Ticks {
    fn read(&self, _: &str) -> Result<Vec<u8>, ReadError> {
        Err(ReadError::NotFound)
    }

    fn now(&self) -> f64 {
        self.0.load(Relaxed).into()
    }

    fn cancelled(&self) -> bool {
        self.0.fetch_add(1, Relaxed);
        false
    }

    fn print(&self, _: &str) {}

    fn stack_bytes(&self) -> usize {
        2 << 20
    }
}

/// `Some` means that the obligation is false. `None` means nothing. `stop` is asked before each attempt.
pub fn find(
    checker: &mut Checker,
    obligation: usize,
    sources: &Sources,
    stop: &dyn Fn() -> bool,
) -> Option<Counterexample> {
    let (logic, obligation) = checker.inspect(obligation);
    if obligation.temporal {
        return None;
    }
    let puzzle = Puzzle::new(logic, obligation)?;
    let plan = Plan::new(logic, &puzzle)?;
    let meter = Meter::new(Arc::new(Ticks::default()), Some(TICKS.1), Some(MEMORY));
    let evaluator = Evaluator::new(&plan.model, sources, meter.clone());
    let mut search =
        Search { terms: &logic.terms, plan: &plan, evaluator, rng: Rng::with_seed(0), size: 0, plain: true, fuel: 0 };
    let mut fuel = FUEL.1;
    for (size, plain, _) in ROUNDS.into_iter().flat_map(|round| core::iter::repeat_n(round, round.2)) {
        if stop() || meter.seconds_left() <= 0.0 {
            break;
        }
        (search.size, search.plain, search.fuel) = (size, plain, FUEL.0);
        search.evaluator.set_meter(meter.briefly(TICKS.0));
        if let Some(state) = search.attempt(&puzzle) {
            search.fuel = FUEL.0;
            let false_part = search.false_part(&puzzle, &state);
            return Some(Counterexample {
                values: search.bindings(&logic.development.spec, &puzzle, &state),
                false_part,
            });
        }
        fuel = fuel.checked_sub(FUEL.0 - search.fuel)?;
    }
    None
}

fn replaced(value: &Value, old: &Value, new: &Value) -> Value {
    let inner = |value| replaced(value, old, new);
    match value {
        Value::Set(elements) => Value::set(elements.iter().map(inner).collect()),
        Value::Function(pairs) => {
            Value::function(pairs.iter().map(|(key, value)| (inner(key), inner(value))).collect())
        }
        _ => if value == old { new } else { value }.clone(),
    }
}

impl Search<'_> {
    fn attempt(&mut self, puzzle: &Puzzle) -> Option<State> {
        let (plan, mut state) = (self.plan, State::new(self.plan.unknowns.len()));
        let wishes: Vec<_> = puzzle.facts.iter().map(|&fact| (fact, true)).chain([(puzzle.goal(), false)]).collect();
        plan.outsider.iter().for_each(|(place, value)| state.set(*place, value.clone()));
        self.propose(wishes.clone(), &mut state)?;
        wishes.iter().for_each(|wish| self.complete(wish.0, &mut state));
        let mut refutes =
            |state: &State| wishes.iter().all(|&(formula, truth)| self.truth(formula, state) == Some(truth));
        // What works with both a number and a string in its place has not depended on what CHOOSE picks.
        let others = plan.outsider.iter().flat_map(|(_, outsider)| {
            [Value::Int(i64::MIN), Value::string(&plan.model.spec, "\0")].map(|other| State {
                values: state.values.iter().map(|value| replaced(value, outsider, &other)).collect(),
                known: state.known.clone(),
            })
        });
        (refutes(&state) && { others }.all(|other| refutes(&other))).then_some(state)
    }

    /// Constants come first, then NEW names, variables and primed variables, each in the order of their declarations.
    fn bindings(&self, spec: &Spec, puzzle: &Puzzle, state: &State) -> Vec<Binding> {
        let terms = self.terms;
        let name = |term: Term| {
            let primed = terms.op(term) == Op::Prime;
            let (order, name) = match terms.op(if primed { terms.args(term)[0] } else { term }) {
                Op::Symbol(Symbol::Def(def), _) => ((0, def.0), &spec[def].name),
                Op::Symbol(Symbol::Local(local), _) => ((1, local.0), &spec[local].name),
                Op::Symbol(Symbol::Variable(var), _) => ((2, var.0), &spec[var].name),
                _ => return None,
            };
            Some(((primed, order), format!("{name}{}", if primed { "'" } else { "" })))
        };
        let text = |term: Term| {
            let place = *self.plan.places.get(&term)?;
            state.known[place].then(|| state.values[place].to_string())
        };
        let values = self.plan.unknowns.iter().filter_map(|&term| Some((name(term)?, text(term)?)));
        let operators = puzzle.operators.iter().filter_map(|operator| {
            let [key, there, elsewhere] = operator.unknowns.map(text);
            Some((name(operator.symbol)?, operator.text([key?, there?, elsewhere?])))
        });
        let mut all: Vec<_> = values.chain(operators).collect();
        all.sort();
        all.into_iter().map(|((_, name), value)| Binding { name, value }).collect()
    }

    /// The innermost conjunct of the goal that is false, with the values at which its `\A` fails.
    fn false_part(&mut self, puzzle: &Puzzle, state: &State) -> Option<String> {
        let mut culprit = 0;
        for (at, part) in puzzle.parts.iter().enumerate() {
            if part.parent == Some(culprit) && self.truth(part.formula, state) == Some(false) {
                culprit = at;
            }
        }
        let (mut formula, mut state, mut witnesses) = (puzzle.parts[culprit].formula, state.clone(), Vec::new());
        loop {
            formula = match self.terms.op(formula) {
                Op::Implies => self.terms.args(formula)[1],
                Op::Forall => {
                    let Some(Some(inner)) = self.witness(formula, &state) else { break };
                    let (unknown, body) = self.plan.opened[&formula];
                    state = inner;
                    witnesses.push(state.values[self.plan.places[&unknown]].to_string());
                    body
                }
                _ => break,
            };
        }
        let name = &puzzle.parts[culprit].name;
        if witnesses.is_empty() {
            (*name != puzzle.parts[0].name).then(|| name.clone())
        } else {
            Some(format!("{name}, at {}", witnesses.join(" and ")))
        }
    }
}
