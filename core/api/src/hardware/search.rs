//! Deciding all the chosen properties within one limit. An attempt is one property at one precision of arrays, and the
//! attempts take turns.

use alloc::boxed::Box;
use alloc::collections::VecDeque;
use alloc::format;
use alloc::string::{String, ToString};
use alloc::sync::Arc;
use alloc::vec::Vec;

use ravel_base::{Budget, Meter, Step, Stop};
use ravel_circuit::{Invariant, Witness};
use ravel_hardware::{EncodeError, Encoding, Precision, ReplayError, Run, Trace};
use ravel_report::CheckRequest;
use ravel_symbolic::{Answer, Options, Portfolio};

use super::load::Loaded;
use crate::spending::reason;

/// Arrays with up to this many bits in all are only expanded.
const SMALL_ARRAYS: u64 = 1 << 10;
/// Arrays with more bits than this are at first only approximated.
const LARGE_ARRAYS: u64 = 1 << 16;

const TURN_SECONDS: f64 = 0.1;

/// How long a search for runs that touch one cell goes on before it allows two. The time grows with the cells.
const SECONDS_PER_CELL: f64 = 0.5;

/// So many attempts keep their engines between turns. Any others start afresh, so turns then double in each round.
const KEPT: usize = 8;

pub enum Outcome {
    /// With the reason, once an attempt has had to give up.
    Open(Option<String>),
    Holds {
        engine: &'static str,
        proof: Option<Box<Proof>>,
    },
    Violated {
        engine: &'static str,
        counterexample: Box<Counterexample>,
    },
}

pub struct Proof {
    #[cfg(feature = "certificates")]
    pub encoding: Arc<Encoding>,
    pub invariant: Invariant,
}

/// A run that the plain simulator has confirmed.
pub struct Counterexample {
    pub run: Run,
    pub trace: Trace,
}

struct Attempt {
    /// The property's position among those chosen.
    slot: usize,
    precision: Precision,
    engines: Option<(Arc<Encoding>, Portfolio)>,
    /// The seconds that it has had at this precision, and in this turn.
    spent: f64,
    spent_in_turn: f64,
    turn: f64,
}

impl Attempt {
    fn new(slot: usize, precision: Precision) -> Attempt {
        Attempt { slot, precision, engines: None, spent: 0.0, spent_in_turn: 0.0, turn: TURN_SECONDS }
    }
}

/// Why an attempt ended without a verdict.
enum Failure {
    Stopped(Stop),
    /// Its answer is only about the approximation.
    TooCoarse,
    Redundant,
    Other(String),
}

impl From<Stop> for Failure {
    fn from(stop: Stop) -> Failure {
        Failure::Stopped(stop)
    }
}

pub struct Search {
    pub loaded: Loaded,
    pub options: Options,
    meter: Arc<Meter>,
    outcomes: Vec<Outcome>,
    /// For each property, no run of this many steps or fewer violates it.
    depths: Vec<usize>,
    attempts: VecDeque<Attempt>,
    encodings: Vec<(Precision, Arc<Encoding>)>,
}

impl Search {
    pub fn new(loaded: Loaded, options: Options, meter: Arc<Meter>) -> Search {
        let bits = loaded.design.array_bits();
        let mut precisions = Vec::new();
        if bits > SMALL_ARRAYS {
            precisions.extend([Precision::Over(1), Precision::Under(1)]);
        }
        precisions.extend((bits <= LARGE_ARRAYS).then_some(Precision::Exact));
        let slots = 0..loaded.chosen.len();
        let attempts =
            slots.clone().flat_map(|slot| precisions.iter().map(move |&it| Attempt::new(slot, it))).collect();
        let (outcomes, depths) = slots.map(|_| (Outcome::Open(None), 0)).unzip();
        Search { loaded, options, meter, outcomes, depths, attempts, encodings: Vec::new() }
    }

    /// Each with its position among the design's properties.
    pub fn outcomes(&self) -> impl Iterator<Item = (usize, &Outcome)> {
        self.loaded.chosen.iter().copied().zip(&self.outcomes)
    }

    pub fn counterexamples(&self) -> impl Iterator<Item = (usize, &Counterexample)> {
        self.outcomes().filter_map(|(at, outcome)| match outcome {
            Outcome::Violated { counterexample, .. } => Some((at, &**counterexample)),
            _ => None,
        })
    }

    /// The steps of the first counterexample, or else the most for which no open property has one.
    pub fn depth(&self) -> usize {
        let open = self.outcomes.iter().zip(&self.depths).filter(|(outcome, _)| matches!(outcome, Outcome::Open(_)));
        let found = self.counterexamples().next().map(|(_, found)| found.trace.steps);
        found.or_else(|| open.map(|(_, &depth)| depth).min()).unwrap_or(0)
    }

    pub fn run(&mut self, budget: Budget, request: &CheckRequest) -> Step<()> {
        let end = self.meter.seconds() + budget.seconds;
        while let Some(mut attempt) = self.attempts.pop_front() {
            let (start, slot) = (self.meter.seconds(), attempt.slot);
            let seconds = (attempt.turn - attempt.spent_in_turn).min(end - start);
            match self.work(&mut attempt, Budget { seconds }) {
                Ok(None) => self.requeue(attempt, self.meter.seconds() - start),
                Ok(Some(outcome)) => {
                    let ends = matches!(outcome, Outcome::Violated { .. }) && !request.keep_going;
                    self.attempts.retain(|other| !ends && other.slot != slot);
                    self.outcomes[slot] = outcome;
                }
                Err(Failure::TooCoarse) => self.refine(attempt),
                Err(Failure::Redundant) => {}
                Err(Failure::Other(reason)) => self.outcomes[slot] = Outcome::Open(Some(reason)),
                // What this attempt frees may be enough for the others.
                Err(Failure::Stopped(Stop::Memory)) => {
                    self.outcomes[slot] = Outcome::Open(Some(reason(Stop::Memory, request)));
                }
                Err(Failure::Stopped(stop)) => {
                    for slot in self.attempts.iter().map(|other| other.slot).chain([slot]) {
                        self.outcomes[slot] = Outcome::Open(Some(reason(stop, request)));
                    }
                    return Step::Done(());
                }
            }
            self.encodings.retain(|(precision, _)| self.attempts.iter().any(|other| other.precision == *precision));
            if self.meter.seconds() >= end && !self.attempts.is_empty() {
                return Step::Paused;
            }
        }
        Step::Done(())
    }

    fn requeue(&mut self, mut attempt: Attempt, seconds: f64) {
        attempt.spent += seconds;
        attempt.spent_in_turn += seconds;
        if attempt.spent_in_turn < attempt.turn {
            return self.attempts.push_front(attempt);
        }
        // That no run touches so few cells may be hard to show, and is of no interest.
        if matches!(attempt.precision, Precision::Under(cells) if attempt.spent > cells as f64 * SECONDS_PER_CELL) {
            return self.refine(attempt);
        }
        attempt.spent_in_turn = 0.0;
        attempt.turn = if self.attempts.len() < KEPT { TURN_SECONDS } else { 2.0 * attempt.turn };
        if self.attempts.iter().filter(|other| other.engines.is_some()).count() >= KEPT {
            attempt.engines = None;
        }
        self.attempts.push_back(attempt);
    }

    fn refine(&mut self, attempt: Attempt) {
        let precision = match attempt.precision {
            Precision::Over(cells) => Precision::Over(cells.saturating_mul(2)),
            Precision::Under(cells) => Precision::Under(cells.saturating_mul(2)),
            Precision::Exact => return,
        };
        self.attempts.push_back(Attempt { turn: attempt.turn, ..Attempt::new(attempt.slot, precision) });
    }

    /// `None` if the attempt has paused.
    fn work(&mut self, attempt: &mut Attempt, budget: Budget) -> Result<Option<Outcome>, Failure> {
        self.meter.poll()?;
        let (slot, at) = (attempt.slot, self.loaded.chosen[attempt.slot]);
        let (encoding, portfolio) = match &mut attempt.engines {
            Some(engines) => engines,
            None => {
                let encoding = self.encoding(attempt.precision)?;
                if encoding.precision == Precision::Exact {
                    // An approximation has come out exact, and one exact attempt is enough.
                    let is_exact = |other: &Attempt| other.slot == slot && other.precision == Precision::Exact;
                    if self.attempts.iter().any(is_exact) {
                        return Err(Failure::Redundant);
                    }
                    attempt.precision = Precision::Exact;
                }
                let options = self.options;
                let portfolio = Portfolio::new(&encoding.system, &encoding.properties[at], options, self.meter.clone());
                attempt.engines.insert((encoding, portfolio))
            }
        };
        let step = portfolio.run(budget);
        let keeps_every_run = !matches!(encoding.precision, Precision::Under(_));
        if keeps_every_run {
            self.depths[slot] = self.depths[slot].max(portfolio.depth());
        }
        let Step::Done(result) = step else { return Ok(None) };
        if let Some(engine) = portfolio.fault() {
            return Err(disputed(&format!("{engine} found it")));
        }
        let encoding = encoding.clone();
        attempt.engines = None;
        Ok(Some(match result? {
            (Answer::Violated(witness), engine) => {
                Outcome::Violated { engine, counterexample: Box::new(self.confirm(&encoding, &witness, at)?) }
            }
            (Answer::Holds(_), _) if !keeps_every_run => return Err(Failure::TooCoarse),
            (Answer::Holds(invariant), engine) => {
                let proof = invariant.filter(|_| self.options.wants_invariant).map(|invariant| Proof {
                    #[cfg(feature = "certificates")]
                    encoding,
                    invariant,
                });
                Outcome::Holds { engine, proof: proof.map(Box::new) }
            }
        }))
    }

    fn encoding(&mut self, precision: Precision) -> Result<Arc<Encoding>, Failure> {
        if let Some((_, known)) = self.encodings.iter().find(|known| known.0 == precision) {
            return Ok(known.clone());
        }
        let encoding = Arc::new(self.loaded.design.encode(precision, &self.meter).map_err(|error| match error {
            EncodeError::TooLarge => Failure::Other(error.to_string()),
            EncodeError::Stopped(stop) => stop.into(),
        })?);
        self.encodings.push((precision, encoding.clone()));
        Ok(encoding)
    }

    fn confirm(&self, encoding: &Encoding, witness: &Witness, property: usize) -> Result<Counterexample, Failure> {
        let run = encoding.run(witness);
        match self.loaded.design.trace(&run, property, &self.meter) {
            Ok(trace) => Ok(Counterexample { run, trace }),
            Err(ReplayError::Stopped(stop)) => Err(stop.into()),
            Err(ReplayError::Refused(_)) if matches!(encoding.precision, Precision::Over(_)) => Err(Failure::TooCoarse),
            Err(ReplayError::Refused(why)) => Err(disputed(&why)),
        }
    }
}

fn disputed(detail: &str) -> Failure {
    let bug = "this is a bug in Ravel, so please report it";
    Failure::Other(format!("a replay could not confirm a counterexample ({detail}); {bug}"))
}
