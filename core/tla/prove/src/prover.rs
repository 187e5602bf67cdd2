//! Encodes a model, lets the engines race, and starts again with wider bounds whenever a run steps outside them.

use alloc::boxed::Box;
use alloc::vec::Vec;

use ravel_base::{Budget, Step, Stop};
use ravel_circuit::Property;
use ravel_symbolic::{Answer, Portfolio, SolverKind};
use ravel_tla_encode::limits::RECURSION;
use ravel_tla_encode::{Cause, Encoded, Encoding, Failure, Obligation, Shape, encode};
use ravel_tla_resolve::VarId;

use crate::explain::{Explanation, explain};
use crate::peers::Peers;
use crate::question::Question;
use crate::shorten::shorten;
use crate::{Domains, Run, Subject};

/// A variable is taken to have no bound after so many widenings, or once its shape has gained so many bits by them, or if a
/// run of so many steps has left the shape.
const WIDENINGS: u32 = 40;
const GAINED_BITS: u64 = 1000;
const ESCAPE: usize = 600;

/// How long the engines work between two looks at the budget. BMC by itself pauses as often as it can, for its depth.
const TURN: f64 = 0.02;

#[derive(Clone, Copy, Debug)]
pub struct Options {
    pub workers: usize,
    pub solver: SolverKind,
    /// Only look for runs of at most this many steps.
    pub depth: Option<u64>,
}

#[derive(Debug)]
pub enum Conclusion {
    /// The invariant is yet to be checked.
    Proved(Explanation),
    /// k-induction has a proof, but a limit was reached before there was an invariant.
    Unexplained(Stop),
    Suspected(Run),
    /// No run within the depth breaks a duty.
    Shallow,
    /// The variable has kept leaving its shape.
    Unbounded(VarId),
    Failed(Failure),
    /// An engine has given an answer that is none, which is a bug.
    Faulty,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Progress {
    /// No run with this many states or fewer breaks a duty.
    pub depth: u64,
    pub bits: u64,
    pub gates: u64,
    pub widenings: u32,
}

/// The work on one choice of bounds.
struct Search {
    encoding: Encoding,
    question: Question,
    peers: Peers,
    portfolio: Portfolio,
}

impl Search {
    fn new(subject: Subject, domains: &Domains, Options { workers, solver, depth }: Options) -> Encoded<Search> {
        let encoding = encode(subject.model, subject.sources, &domains.bounds, subject.meter)?;
        let (question, peers) = match depth {
            Some(_) => (Question::without_waiting(&encoding), Peers::default()),
            None => (
                Question::with_premises(subject, &domains.bounds, &encoding)?,
                Peers::new(domains, &encoding, subject.meter)?,
            ),
        };
        let options = ravel_symbolic::Options { workers, solver, wants_invariant: true };
        let portfolio = Portfolio::new(&question.system, &Property::Bad(question.bad), options, subject.meter.clone());
        let portfolio = if depth.is_some() { portfolio.bounded() } else { portfolio.guided(peers.guidance()) };
        Ok(Search { encoding, question, peers, portfolio })
    }
}

pub struct Prover {
    options: Options,
    domains: Option<Domains>,
    /// Of each shape, before the first widening.
    first_bits: Option<Vec<u64>>,
    search: Option<Box<Search>>,
    progress: Progress,
    /// The engine that gave the last answer.
    engine: Option<&'static str>,
}

impl Prover {
    pub fn new(options: Options) -> Prover {
        Prover { options, domains: None, first_bits: None, search: None, progress: Progress::default(), engine: None }
    }

    pub fn progress(&self) -> Progress {
        self.progress
    }

    pub fn domains(&self) -> Option<&Domains> {
        self.domains.as_ref()
    }

    pub fn engine(&self) -> Option<&'static str> {
        self.engine
    }

    /// Each call has the same subject. Inference, encoding and explanation are not cut into turns, but obey its meter.
    pub fn run(&mut self, subject: Subject, budget: Budget) -> Step<Conclusion> {
        let pause = subject.meter.host().now() + budget.seconds;
        loop {
            if let Some(conclusion) = self.advance(subject).unwrap_or_else(|failure| Some(Conclusion::Failed(failure)))
            {
                self.search = None;
                return Step::Done(conclusion);
            } else if subject.meter.host().now() >= pause {
                return Step::Paused;
            }
        }
    }

    fn advance(&mut self, subject: Subject) -> Encoded<Option<Conclusion>> {
        let Some(domains) = &mut self.domains else {
            self.domains = Some(Domains::infer(subject)?);
            return Ok(None);
        };
        let Some(Search { encoding, question, peers, portfolio }) = self.search.as_deref_mut() else {
            let Search { encoding, .. } = &**self.search.insert(Box::new(Search::new(subject, domains, self.options)?));
            self.progress.bits = encoding.free.bits.len() as u64;
            self.progress.gates = encoding.system.aig.nodes().len() as u64;
            return Ok(None);
        };
        let step = portfolio.run(Budget { seconds: if self.options.depth.is_some() { 0.0 } else { TURN } });
        // The system's first step only chooses an initial state.
        self.progress.depth = self.progress.depth.max(portfolio.depth().saturating_sub(1) as u64);
        let is_beyond = |steps: u64| self.options.depth.is_some_and(|depth| steps > depth);
        let (answer, engine) = match step {
            Step::Done(Ok(answer)) => answer,
            _ if is_beyond(self.progress.depth) => return Ok(Some(Conclusion::Shallow)),
            Step::Paused => return Ok(None),
            Step::Done(Err(_)) if portfolio.fault().is_some() => return Ok(Some(Conclusion::Faulty)),
            Step::Done(Err(stop)) => return Err(stop.into()),
        };
        self.engine = Some(engine);
        let mut witness = match answer {
            Answer::Violated(witness) => witness,
            Answer::Holds(_) if self.options.depth.is_some() => return Ok(Some(Conclusion::Shallow)),
            Answer::Holds(Some(invariant)) => {
                return Ok(Some(Conclusion::Proved(explain(subject, domains, encoding, question, peers, &invariant)?)));
            }
            // A proof without an invariant is the answer only when a limit has been reached.
            Answer::Holds(None) => {
                return Ok(Some(Conclusion::Unexplained(subject.meter.poll().err().unwrap_or(Stop::Memory))));
            }
        };
        // The question calls a step bad that only leads to a broken invariant.
        witness.inputs.push(alloc::vec![false; encoding.system.inputs.len()]);
        let Some(run) = Run::decode(encoding, &witness) else { return Ok(Some(Conclusion::Faulty)) };
        match (run.obligation, run.culprit, &run.arrival) {
            (Obligation::Bound(variable), _, Some(state)) => {
                let (at, bits) = (variable.0 as usize, |domains: &Domains| {
                    Vec::from_iter(domains.bounds.shapes.iter().map(Shape::bits))
                });
                let gained = bits(domains)[at].saturating_sub(self.first_bits.get_or_insert_with(|| bits(domains))[at]);
                if self.progress.widenings == WIDENINGS || gained > GAINED_BITS || run.steps() > ESCAPE {
                    return Ok(Some(Conclusion::Unbounded(variable)));
                }
                domains.grow(subject, state)?;
                self.progress.widenings += 1;
            }
            (_, Some((_, Cause::Recursion)), _) if domains.bounds.recursion < RECURSION => {
                domains.bounds.recursion *= 2
            }
            _ if is_beyond(run.steps() as u64) => return Ok(Some(Conclusion::Shallow)),
            _ if engine == "bmc" => return Ok(Some(Conclusion::Suspected(run))),
            _ => return Ok(Some(Conclusion::Suspected(shorten(subject, encoding, run)))),
        }
        self.search = None;
        Ok(None)
    }
}
