//! Depth-first search for one temporal goal.

use alloc::boxed::Box;
use alloc::collections::BTreeMap;
use alloc::sync::Arc;
use alloc::vec::Vec;

use fastrand::Rng;
use ravel_base::{Meter, Step, Stop};
use ravel_explicit::branching::Ctl;
use ravel_explicit::depth::{BranchingSearch, Horizon, LassoSearch, Sighting};
use ravel_explicit::temporal::Automaton;
use ravel_petri_net::{Predicate, Run};

use crate::engine::{Engine, Finding, Flow, Goal, STEP_WORK, Task, Turn};
use crate::game::{Game, Rules, Watch, luby};
use crate::{Progress, Technique};

/// The work of one step of a search, which is mostly a cache miss, and how many are taken between two looks at the work.
const PROBE: usize = 16;
const PROBES: usize = 128;

enum Subject {
    Branching(Ctl<u32>),
    Linear(Arc<Automaton>),
}

enum Search {
    Branching(Box<BranchingSearch>),
    Linear(Box<LassoSearch>),
}

pub struct Deep {
    subject: Subject,
    game: Game,
    /// Present if it starts again and again, with other orders and horizons. That finds what one long search misses, but
    /// is a poor way to see everything.
    random: Option<Rng>,
    search: Option<Search>,
    probes_left: usize,
    rounds: u64,
}

impl Deep {
    /// `None` if the goal is not temporal.
    pub fn new(rules: Arc<Rules>, goal: &Goal, restarts: bool) -> Option<Deep> {
        let mut atoms = BTreeMap::new();
        let mut number = |atom: &Predicate| {
            let fresh = atoms.len() as u32;
            *atoms.entry(atom.clone()).or_insert(fresh)
        };
        let (subject, listed) = match goal {
            Goal::Linear(automaton, atoms) => (Subject::Linear(automaton.clone()), &atoms[..]),
            Goal::Branching(formula) => (Subject::Branching(formula.map(&mut number)), &[][..]),
            Goal::Live(targets) => {
                let always = number(&Predicate::constant(true));
                let finally = |goal| Ctl::Until(Box::new(Ctl::Atom(always)), Box::new(goal));
                let never = |goal| Ctl::Not(Box::new(finally(goal)));
                let parts = targets.iter().map(|target| never(never(Ctl::Atom(number(target)))));
                (Subject::Branching(Ctl::And(parts.collect())), &[][..])
            }
            _ => return None,
        };
        let numbered: BTreeMap<_, _> = atoms.iter().map(|(atom, number)| (number, atom)).collect();
        let watch = Watch::new(&rules, &numbered.into_values().chain(listed).collect::<Vec<_>>(), &[]);
        let random = restarts.then(|| Rng::with_seed(0));
        Some(Deep { subject, game: Game::new(rules, watch), random, search: None, probes_left: 0, rounds: 0 })
    }

    fn start(&mut self, meter: &Arc<Meter>) -> Search {
        let mut horizon = Horizon::NONE;
        self.probes_left = usize::MAX;
        if let Some(random) = &mut self.random {
            self.game.shuffle(random);
            self.probes_left = luby(self.rounds).saturating_mul(4096.max(self.game.rules.size() / 4));
            self.rounds += 1;
            // Each order of magnitude up to the whole effort is as likely.
            let mut scale = |least: u32| 1usize << random.u32(least..=self.probes_left.ilog2());
            horizon = Horizon { depth: scale(1), states: scale(4) };
        }
        match &self.subject {
            Subject::Branching(formula) => Search::Branching(Box::new(BranchingSearch::new(formula, horizon, meter))),
            Subject::Linear(automaton) => {
                Search::Linear(Box::new(LassoSearch::new(automaton.clone(), horizon.depth, meter)))
            }
        }
    }
}

impl Search {
    /// Ends with `None` if the answer lies past the horizon.
    fn run(&mut self, game: &mut Game) -> Result<Step<Option<Finding>>, Stop> {
        Ok(match self {
            Search::Branching(search) => match search.run(game, PROBES)? {
                Step::Paused => Step::Paused,
                Step::Done(truth) => Step::Done(truth.map(|truth| Finding::Truth(truth, None))),
            },
            Search::Linear(search) => match search.run(game, PROBES)? {
                Step::Paused => Step::Paused,
                Step::Done(Sighting::CutShort) => Step::Done(None),
                Step::Done(Sighting::Nothing) => Step::Done(Some(Finding::Truth(false, None))),
                Step::Done(Sighting::Accepted { steps, loop_start }) => {
                    Step::Done(Some(Finding::Truth(true, Some(Run { firings: steps, loop_start }))))
                }
            },
        })
    }
}

impl Engine for Deep {
    fn step(&mut self, _task: &Task, turn: &mut Turn) -> Result<Flow, Stop> {
        self.game.work = 0;
        while self.game.work < STEP_WORK {
            let mut search = self.search.take().unwrap_or_else(|| self.start(turn.meter));
            self.game.work += PROBES * PROBE;
            self.probes_left = self.probes_left.saturating_sub(PROBES);
            match search.run(&mut self.game)? {
                Step::Paused if self.probes_left > 0 || self.random.is_none() => self.search = Some(search),
                Step::Paused | Step::Done(None) => {}
                Step::Done(Some(finding)) => {
                    turn.found.push((0, finding, Technique::Explicit));
                    return Ok(Flow::Spent);
                }
            }
        }
        Ok(Flow::More)
    }

    fn progress(&self) -> Progress {
        let markings = match &self.search {
            Some(Search::Branching(search)) => search.stored(),
            Some(Search::Linear(search)) => search.stored(),
            None => 0,
        };
        Progress { markings: markings as u64, firings: self.game.firings }
    }
}
