//! Whether a given invariant is inductive, conjunct by conjunct and action by action. `docs/induction.md` describes it.

mod confirm;
mod conjuncts;
mod guess;
mod questions;
mod search;
mod table;

use alloc::collections::VecDeque;
use alloc::vec::Vec;

use ravel_base::{Budget, Step};
use ravel_tla_encode::limits::RECURSION;
use ravel_tla_encode::{Cause, Encoded, Failure};
use ravel_tla_reference::Evaluator;
use ravel_tla_resolve::{ExprId, Spec};

use self::confirm::{Referee, Suspicion};
pub use self::conjuncts::Conjunct;
use self::guess::Guess;
use self::questions::{Circuit, Purpose, Scene};
use self::search::{Reply, Search};
pub use self::table::{Claim, Column, Row, Status, Table, Witness};
use crate::Subject;

/// How often the shapes that are assumed may be widened.
const WIDENINGS: u32 = 8;

/// How many turns a question gets before it has to let the others go first.
const PATIENCE: u32 = 16;

/// The work on one circuit.
struct Round {
    guess: Guess,
    circuit: Circuit,
    search: Search,
    /// The places of the questions that have no answer yet.
    waiting: VecDeque<usize>,
    /// How many turns the first of them has had.
    turns: u32,
    /// The place of the first question that has an entry in the table. All later ones have one too.
    first_entry: usize,
}

pub struct Inductor {
    invariant: ExprId,
    conjuncts: Vec<Conjunct>,
    round: Option<Round>,
    table: Option<Table>,
    widenings: u32,
    /// A finished table without a counterexample, while the search goes on in a margin around its shapes.
    finished: Option<Table>,
}

impl Inductor {
    /// The invariant is a closed state predicate. Neither it nor the model has an effect.
    pub fn new(spec: &Spec, invariant: ExprId) -> Inductor {
        let conjuncts = conjuncts::conjuncts(spec, invariant);
        Inductor { invariant, conjuncts, round: None, table: None, widenings: 0, finished: None }
    }

    pub fn conjuncts(&self) -> &[Conjunct] {
        &self.conjuncts
    }

    /// As far as it has got. What it has as met is the word of one solver, and is yet to be checked.
    pub fn table(&self) -> Option<&Table> {
        self.table.as_ref()
    }

    /// Each call has the same subject. Inference and encoding are not cut into turns, but obey its meter.
    pub fn run(&mut self, subject: Subject, evaluator: &mut Evaluator, budget: Budget) -> Step<Encoded<()>> {
        let pause = subject.meter.host().now() + budget.seconds;
        loop {
            let mut outcome = match self.advance(subject, evaluator) {
                Ok(false) if subject.meter.host().now() >= pause => return Step::Paused,
                Ok(false) => continue,
                outcome => outcome.map(drop),
            };
            self.round = None;
            if let Some(finished) = self.finished.take().filter(|_| !self.table().is_some_and(Table::is_refuted)) {
                self.table = Some(finished);
                outcome = outcome.or_else(|failure| if let Failure::Stopped(_) = failure { outcome } else { Ok(()) });
            }
            return Step::Done(outcome);
        }
    }

    fn begin(&mut self, subject: Subject, guess: Guess) -> Encoded<()> {
        let (circuit, aig) = Circuit::new(subject, &self.conjuncts, &guess)?;
        let entries = circuit.questions.iter().filter_map(|question| match question.purpose {
            Purpose::Refute(claim) => Some((claim, Status::Open)),
            _ => None,
        });
        let (entries, bounds): (Vec<_>, _) = (entries.collect(), guess.bounds.clone());
        let (first_entry, search) = (circuit.questions.len() - entries.len(), Search::new(&circuit, aig));
        self.table = Some(Table { bounds, rows: circuit.rows.clone(), columns: circuit.columns.clone(), entries });
        let waiting = (0..circuit.questions.len()).collect();
        self.round = Some(Round { guess, circuit, search, waiting, turns: 0, first_entry });
        Ok(())
    }

    /// Whether all is done.
    fn advance(&mut self, subject: Subject, evaluator: &mut Evaluator) -> Encoded<bool> {
        subject.meter.poll()?;
        let (Some(round), Some(table)) = (&mut self.round, &mut self.table) else {
            return self.begin(subject, Guess::new(subject, self.invariant)?).map(|()| false);
        };
        let Round { guess, circuit, search, waiting, turns, first_entry } = round;
        let Some(&at) = waiting.front() else {
            // A bound that is inductive may still hide a counterexample to the invariant as it was written.
            if self.finished.is_some() || table.is_refuted() {
                return Ok(true);
            }
            self.finished = Some(table.clone());
            let Some(padded) = guess.padded(subject, self.invariant)? else { return Ok(true) };
            (self.round, self.widenings) = (None, WIDENINGS);
            return self.begin(subject, padded).map(|()| false);
        };
        let question = &circuit.questions[at];
        let values = match search.ask(circuit, question, subject.meter)? {
            Reply::Pending => {
                *turns = (*turns + 1) % PATIENCE;
                waiting.rotate_left(usize::from(*turns == 0));
                return Ok(false);
            }
            Reply::None => None,
            Reply::Found(values) => Some(values),
        };
        waiting.pop_front();
        *turns = 0;
        let step = circuit.arrival(question.scene).map(|arrival| &arrival.step);
        let after = |values: &[bool]| step.filter(|step| step.taken.value(values))?.to.values(values);
        match (question.purpose, values) {
            (Purpose::Origin, Some(values)) => search.settle_on(circuit, &values),
            (Purpose::Unlabelled, None) => table.columns.retain(|&column| column != Column::Rest),
            (Purpose::Widening, Some(values)) if self.widenings < WIDENINGS => {
                let (Some(step), Some(state)) = (step, after(&values)) else { return Ok(false) };
                self.widenings += 1;
                let wider = guess.widened(subject, self.invariant, &step.to, &state);
                match wider.and_then(|wider| self.begin(subject, wider)) {
                    Err(Failure::TooLarge(..)) => self.widenings = WIDENINGS,
                    outcome => outcome?,
                }
            }
            (Purpose::Refute(_), None) => table.entries[at - *first_entry].1 = Status::Met,
            (Purpose::Refute(claim), Some(values)) => {
                let culprit = question.troubles.iter().find_map(|&trouble| circuit.causes.culprit(trouble, &values));
                if matches!(culprit, Some((_, Cause::Recursion))) && guess.bounds.recursion < RECURSION {
                    let mut deeper = guess.clone();
                    (deeper.bounds.recursion, self.round) = (2 * deeper.bounds.recursion, None);
                    return self.begin(subject, deeper).map(|()| false);
                }
                let before = circuit.free.state.values(&values).filter(|_| question.scene != Scene::Start);
                let (model, conjuncts, shapes) = (subject.model, &self.conjuncts[..], &guess.bounds.shapes[..]);
                let suspicion = Suspicion { claim, before, after: after(&values) };
                let witness = match suspicion.before.is_some() || question.scene == Scene::Start {
                    true => Referee { model, conjuncts, shapes, evaluator }.confirm(&suspicion)?,
                    false => None,
                };
                table.entries[at - *first_entry].1 = witness.map_or(Status::Doubtful(culprit), Status::Broken);
            }
            _ => {}
        }
        Ok(false)
    }
}
