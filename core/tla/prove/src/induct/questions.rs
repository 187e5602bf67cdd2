//! One circuit for an invariant, and the questions about it. A question asks for a counterexample.

use alloc::vec::Vec;

use ravel_circuit::{Aig, Lit};
use ravel_tla_encode::{Causes, Duty, Encoded, Encoder, FreeState, Move, Obligation, State, Trouble, Truth};

use super::conjuncts::Conjunct;
use super::guess::Guess;
use super::table::{Claim, Column, Row};
use crate::Subject;

/// Which states a question is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scene {
    Start,
    State,
    Step,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// Finds an initial state, for counterexamples to stay near.
    Origin,
    /// Finds a state of the invariant that can be entered, and is outside the shapes.
    Widening,
    /// Finds a step that no definition labels.
    Unlabelled,
    Refute(Claim),
}

pub struct Question {
    pub purpose: Purpose,
    pub scene: Scene,
    /// All are to be true.
    pub lits: Vec<Lit>,
    /// Those that an answer may be due to.
    pub troubles: Vec<Trouble>,
}

pub struct Arrival {
    pub step: Move,
    /// What each bit of the free state is afterwards.
    pub bits: Vec<Lit>,
}

pub struct Circuit {
    pub free: FreeState,
    pub start: Arrival,
    pub step: Arrival,
    pub causes: Causes,
    pub rows: Vec<Row>,
    pub columns: Vec<Column>,
    /// Those that may change the bounds come first.
    pub questions: Vec<Question>,
}

/// The conjuncts in one state.
struct Reading {
    truths: Vec<Truth>,
    all_true: Lit,
    /// Then it does not matter if another one has no value.
    some_false: Lit,
}

struct Asker<'a, 'b> {
    encoder: Encoder<'a>,
    conjuncts: &'b [Conjunct],
    guess: &'b Guess,
    questions: Vec<Question>,
}

fn trouble_of(duties: &[Duty]) -> Trouble {
    let trouble = |duty: &Duty| if let Obligation::Evaluation(it) = duty.obligation { Some(it) } else { None };
    duties.iter().find_map(trouble).unwrap_or_default()
}

impl Circuit {
    pub fn new(subject: Subject, conjuncts: &[Conjunct], guess: &Guess) -> Encoded<(Circuit, Aig)> {
        let encoder = subject.encoder(guess.bounds.recursion);
        let mut asker = Asker { encoder, conjuncts, guess, questions: Vec::new() };
        let free = asker.encoder.free_state(&guess.bounds.shapes)?;
        let (start, step) = (asker.encoder.step(None, &[])?, asker.encoder.step(Some(&free.state), &[])?);
        asker.ask(Purpose::Origin, Scene::Start, &[start.kept], &[]);
        let premise = asker.about_state(subject, &free)?;

        let mut actions: Vec<_> = step.actions.iter().map(|&(def, taken)| (Column::Action(def), taken)).collect();
        let aig = asker.encoder.aig();
        let is_labelled = aig.any(actions.iter().map(|action| action.1));
        actions.push((Column::Rest, !is_labelled));
        asker.ask(Purpose::Unlabelled, Scene::Step, &[step.taken, !is_labelled], &[]);
        let start = asker.about_move(Scene::Start, Lit::TRUE, start, &[(Column::Init, Lit::TRUE)], &free)?;
        let step = asker.about_move(Scene::Step, premise, step, &actions, &free)?;

        let Asker { mut encoder, mut questions, .. } = asker;
        questions.sort_by_key(|question| match question.purpose {
            Purpose::Origin | Purpose::Unlabelled => 0,
            Purpose::Widening => 1,
            Purpose::Refute(Claim::Defined | Claim::NoError) => 2,
            Purpose::Refute(_) => 3,
        });
        let rows = (0..conjuncts.len()).map(Row::Conjunct).chain(guess.assumed.iter().copied().map(Row::Bound));
        let columns = [Column::Init].into_iter().chain(actions.iter().map(|action| action.0)).collect();
        let (causes, aig) = (encoder.causes().clone(), core::mem::take(encoder.aig()));
        Ok((Circuit { free, start, step, causes, rows: rows.collect(), columns, questions }, aig))
    }

    /// The move that a question is about.
    pub fn arrival(&self, scene: Scene) -> Option<&Arrival> {
        match scene {
            Scene::Start => Some(&self.start),
            Scene::State => None,
            Scene::Step => Some(&self.step),
        }
    }
}

impl Asker<'_, '_> {
    fn ask(&mut self, purpose: Purpose, scene: Scene, lits: &[Lit], troubles: &[Trouble]) {
        self.questions.push(Question { purpose, scene, lits: lits.into(), troubles: troubles.into() });
    }

    fn read(&mut self, state: &State) -> Encoded<Reading> {
        let mut reading = Reading { truths: Vec::new(), all_true: Lit::TRUE, some_false: Lit::FALSE };
        for conjunct in self.conjuncts {
            let truth = self.encoder.holds(conjunct.expr, Some(state), None)?;
            let aig = self.encoder.aig();
            reading.all_true = aig.all([reading.all_true, truth.holds, !truth.trouble.lit]);
            let is_false = aig.and(!truth.holds, !truth.trouble.lit);
            reading.some_false = aig.or(reading.some_false, is_false);
            reading.truths.push(truth);
        }
        Ok(reading)
    }

    /// Gives the literal for a state of the invariant that may be explored.
    fn about_state(&mut self, subject: Subject, free: &FreeState) -> Encoded<Lit> {
        let (reading, may_be_explored) = (self.read(&free.state)?, self.encoder.may_be_explored(&free.state)?);
        let aig = self.encoder.aig();
        let is_state = aig.all(free.well_formed.iter().copied().chain([may_be_explored]));
        let premise = aig.and(is_state, reading.all_true);
        let troubles: Vec<_> = reading.truths.iter().map(|truth| truth.trouble).collect();
        let has_trouble = aig.any(troubles.iter().map(|trouble| trouble.lit));
        let mut refute = |claim, lits: &[Lit], troubles: &[Trouble]| {
            let (purpose, scene) = (Purpose::Refute(claim), Scene::State);
            self.questions.push(Question { purpose, scene, lits: lits.into(), troubles: troubles.into() });
        };
        refute(Claim::Defined, &[is_state, has_trouble, !reading.some_false], &troubles);

        // Each by itself, so that an error in one does not hide where another is false.
        for (at, invariant) in subject.model.invariants.iter().enumerate() {
            let truth = self.encoder.holds(invariant.expr, Some(&free.state), None)?;
            refute(Claim::Invariant(at), &[premise, !truth.holds, !truth.trouble.lit], &[]);
        }
        let duties = self.encoder.state_duties(&free.state)?;
        let trouble = trouble_of(&duties);
        refute(Claim::NoError, &[premise, trouble.lit], &[trouble]);
        for duty in duties.iter().filter(|duty| duty.obligation == Obligation::Deadlock) {
            refute(Claim::NoDeadlock, &[premise, duty.broken, !trouble.lit], &[]);
        }
        Ok(premise)
    }

    fn about_move(
        &mut self,
        scene: Scene,
        premise: Lit,
        step: Move,
        columns: &[(Column, Lit)],
        free: &FreeState,
    ) -> Encoded<Arrival> {
        let trouble = trouble_of(&step.duties);
        self.ask(Purpose::Refute(Claim::NoError), scene, &[premise, trouble.lit], &[trouble]);
        let premise = self.encoder.aig().and(premise, !trouble.lit);
        for duty in &step.duties {
            let claim = match duty.obligation {
                Obligation::Invariant(at) => Claim::Invariant(at),
                Obligation::InitialProperty(at) => Claim::InitialProperty(at),
                Obligation::ActionProperty(at) => Claim::ActionProperty(at),
                Obligation::Deadlock | Obligation::Evaluation(_) | Obligation::Bound(_) => continue,
            };
            self.ask(Purpose::Refute(claim), scene, &[premise, duty.broken], &[]);
        }
        let bits = free.bits.iter().map(|(_, atom)| self.encoder.atom(&step.to, atom)).collect::<Encoded<_>>()?;
        if step.kept == Lit::FALSE {
            return Ok(Arrival { step, bits });
        }

        let (reading, mut rows) = (self.read(&step.to)?, Vec::new());
        for (at, truth) in reading.truths.iter().enumerate() {
            let breaks = self.encoder.aig().mux(truth.trouble.lit, !reading.some_false, !truth.holds);
            rows.push((Row::Conjunct(at), breaks, truth.trouble));
        }
        let guess = self.guess;
        for &variable in &guess.assumed {
            let strays = self.encoder.strays(&step.to, variable, &guess.bounds.shapes[variable.0 as usize])?;
            self.ask(Purpose::Widening, scene, &[premise, step.kept, reading.all_true, strays], &[]);
            rows.push((Row::Bound(variable), strays, Trouble::default()));
        }
        for (row, breaks, trouble) in rows {
            for &(column, taken) in columns {
                let purpose = Purpose::Refute(Claim::Keeps(row, column));
                self.ask(purpose, scene, &[premise, step.kept, taken, breaks], &[trouble]);
            }
        }
        Ok(Arrival { step, bits })
    }
}
