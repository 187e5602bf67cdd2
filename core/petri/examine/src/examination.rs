//! The whole course of an examination: lower the questions, set engines to all goals at once, and then more engines to
//! each goal that holds out.

use alloc::collections::BTreeSet;
use alloc::sync::Arc;
use alloc::vec::Vec;

use ravel_base::{Budget, Meter, Step, Stop};
use ravel_petri_net::Model;

use crate::board::Board;
use crate::engine::Goal;
use crate::jobs::{Job, Method, Scope};
use crate::lower::Facts;
use crate::{Answer, Question, Technique, round};

const ROUND_SECONDS: f64 = 0.01;

/// How long the shared engines have a goal to themselves, unless it is temporal.
const SHARED_SECONDS: f64 = 0.1;

/// The most goals that have a scope of their own at one time.
const OWN_SCOPES: usize = 48;

#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// With several workers, it runs on the current rayon pool.
    pub workers: usize,
    /// Whether an answer that one run can show has to come with that run.
    pub wants_runs: bool,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Progress {
    /// The most markings that any one explicit search has stored.
    pub markings: u64,
    /// Firings in walks and explicit searches.
    pub firings: u64,
}

pub struct Examination {
    board: Board,
    workers: usize,
    meter: Arc<Meter>,
    pub(crate) methods: Vec<Method>,
    facts: Option<Facts>,
    /// Once the questions are lowered, the size of the scope that all goals share.
    shared: Option<usize>,
    /// The goals that have had a scope of their own.
    singled: BTreeSet<usize>,
    jobs: Vec<Job>,
    /// The time spent on rounds, and on making scopes.
    worked: f64,
    prepared: f64,
    /// What the jobs that have ended add to the progress.
    past: Progress,
    out_of_memory: bool,
}

impl Examination {
    pub fn new(model: Arc<Model>, questions: Vec<Question>, options: Options, meter: Arc<Meter>) -> Examination {
        Examination {
            board: Board::new(model, questions, options.wants_runs, meter.clone()),
            workers: options.workers,
            meter,
            methods: Method::ALL.into(),
            facts: None,
            shared: None,
            singled: BTreeSet::new(),
            jobs: Vec::new(),
            worked: 0.0,
            prepared: 0.0,
            past: Progress::default(),
            out_of_memory: false,
        }
    }

    /// Pauses early when there is a new answer. It ends with `Ok` if all is answered or no engine can go on.
    pub fn run(&mut self, budget: Budget) -> Step<Result<(), Stop>> {
        let pause = self.meter.seconds() + budget.seconds;
        loop {
            let goes_on = match self.meter.poll().and_then(|()| self.advance()) {
                Ok(goes_on) => goes_on,
                Err(stop) => return Step::Done(Err(stop)),
            };
            let is_new = self.board.update();
            if !self.board.answers.contains(&None) {
                return Step::Done(Ok(()));
            } else if !goes_on {
                return Step::Done(if self.out_of_memory { Err(Stop::Memory) } else { Ok(()) });
            } else if is_new || self.meter.seconds() >= pause {
                return Step::Paused;
            }
        }
    }

    /// One for each question. An answer never changes.
    pub fn answers(&self) -> &[Option<Answer>] {
        &self.board.answers
    }

    pub fn progress(&self) -> Progress {
        self.jobs.iter().fold(self.past, with)
    }

    /// The engine whose run failed its replay, which is a bug. Its finding was dropped.
    pub fn fault(&self) -> Option<Technique> {
        self.board.fault
    }

    /// Does a little, and says whether there was anything to do.
    fn advance(&mut self) -> Result<bool, Stop> {
        let facts = self.facts.get_or_insert_with(|| Facts::new(&self.board.model.net));
        // Each turn ends with a look at all the questions, so very many are lowered in batches.
        let batch = (self.board.answers.len() / 32).max(1);
        if (0..batch).take_while(|_| self.board.lower(facts)).count() > 0 {
            return Ok(true);
        } else if self.shared.is_none() {
            let goals = self.open_goals().collect();
            self.shared = Some(self.launch(goals)?);
        }
        let open = &self.board.open;
        let done = self.jobs.extract_if(.., |job| !job.scope.goals.iter().any(|&goal| open[goal]));
        self.past = done.fold(self.past, |past, job| with(past, &job));
        let singled = self.single_out();
        if self.jobs.is_empty() {
            return Ok(singled);
        }
        for done in round::run(&mut self.jobs, &self.board.open, self.workers, ROUND_SECONDS, &self.meter) {
            for (scope, at, finding, technique) in done.found {
                if let Some(finding) = scope.carry_back(at, finding, &self.board) {
                    self.board.record(scope.goals[at], finding, technique);
                }
            }
            self.past = done.spent.iter().fold(self.past, with);
            self.out_of_memory |= done.stop == Some(Stop::Memory);
            self.worked += done.seconds;
        }
        self.make_room();
        Ok(true)
    }

    fn open_goals(&self) -> impl Iterator<Item = usize> {
        self.board.open.iter().enumerate().filter(|it| *it.1).map(|it| it.0)
    }

    /// Starts jobs for these goals, and gives the size of their scope.
    fn launch(&mut self, goals: Vec<usize>) -> Result<usize, Stop> {
        let bounds = self.facts.as_ref().map_or(&[][..], |facts| &facts.bounds);
        let scope = Arc::new(Scope::new(&self.board, goals, bounds, &self.meter)?);
        // A job that started from nothing would have the threads to itself until it had caught up.
        self.jobs.sort_by(|left, right| left.pass.total_cmp(&right.pass));
        let pass = self.jobs.get(self.jobs.len().min(2) / 2).map_or(0.0, |job| job.pass);
        self.jobs.extend(self.methods.iter().filter_map(|&it| Some(Job { pass, ..scope.job(it, self.shared)? })));
        Ok(scope.size())
    }

    /// Gives one more goal a scope of its own, if it is time, and says whether it has.
    fn single_out(&mut self) -> bool {
        let (idle, is_late) = (self.jobs.is_empty(), self.worked >= SHARED_SECONDS);
        let busy: BTreeSet<_> = self.jobs.iter().filter(|job| job.class.1).map(|job| job.scope.goals[0]).collect();
        if !idle && (self.prepared > self.worked || busy.len() >= OWN_SCOPES) {
            return false;
        }
        // A bound that keeps rising would otherwise spend the time on making scopes.
        if idle || is_late && self.prepared * 20.0 < self.worked {
            self.open_goals().collect::<Vec<_>>().into_iter().for_each(|goal| self.board.probe(goal));
            self.board.update();
        }
        let is_due = |goal: &Goal| !matches!(goal, Goal::Count) && (idle || is_late || goal.is_temporal());
        let due = self.open_goals().find(|goal| !self.singled.contains(goal) && is_due(&self.board.goals[*goal]));
        let Some(goal) = due else { return false };
        let start = self.meter.seconds();
        self.singled.insert(goal);
        self.out_of_memory |= self.launch([goal].into()).is_err();
        self.prepared += self.meter.seconds() - start;
        true
    }

    /// Ends the largest explicit search before it takes the memory that the other engines need.
    fn make_room(&mut self) {
        let largest = (0..self.jobs.len()).max_by_key(|&at| self.jobs[at].engine.progress().markings);
        let largest = largest.filter(|&at| self.jobs.len() > 1 && self.jobs[at].engine.progress().markings > 1 << 16);
        if let Some(at) = largest.filter(|_| self.meter.bytes_used() > self.meter.memory_limit() / 4 * 3) {
            self.past = with(self.past, &self.jobs.remove(at));
            self.out_of_memory = true;
        }
    }
}

fn with(progress: Progress, job: &Job) -> Progress {
    let own = job.engine.progress();
    Progress { markings: progress.markings.max(own.markings), firings: progress.firings + own.firings }
}
