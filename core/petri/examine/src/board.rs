//! The questions and their goals, and what is known of each. Findings come here, and answers follow.

use alloc::sync::Arc;
use alloc::vec;
use alloc::vec::Vec;

use ravel_base::Meter;
use ravel_explicit::temporal::Automaton;
use ravel_petri_net::{Model, Predicate, Query, Run, confirm};

use crate::claim::Claim;
use crate::engine::{Finding, Goal};
use crate::lower::{Facts, Lowering};
use crate::shorten::shorten;
use crate::{Answer, Question, Technique, Value};

#[derive(Clone, Default)]
struct Status {
    /// With the number of goals that were settled before it.
    settled: Option<(Answer, usize)>,
    /// What is known of a bound.
    least: i64,
    most: Option<i64>,
    /// A goal that is true if the bound is above that number.
    probe: Option<(usize, i64)>,
    /// A goal that has taken its place.
    heir: Option<usize>,
}

pub struct Board {
    pub model: Arc<Model>,
    pub wants_runs: bool,
    questions: Vec<Question>,
    /// One for each question that has been lowered.
    claims: Vec<Claim>,
    pub answers: Vec<Option<Answer>>,
    pub goals: Vec<Goal>,
    statuses: Vec<Status>,
    /// For each goal, whether any question still waits for it.
    pub open: Vec<bool>,
    settled: usize,
    pub fault: Option<Technique>,
    meter: Arc<Meter>,
}

impl Board {
    pub fn new(model: Arc<Model>, questions: Vec<Question>, wants_runs: bool, meter: Arc<Meter>) -> Board {
        let (answers, claims, goals, statuses) = (vec![None; questions.len()], Vec::new(), Vec::new(), Vec::new());
        Board {
            model,
            wants_runs,
            questions,
            claims,
            answers,
            goals,
            statuses,
            open: Vec::new(),
            settled: 0,
            fault: None,
            meter,
        }
    }

    /// Lowers one more question, or says that there is none.
    pub fn lower(&mut self, facts: &mut Facts) -> bool {
        let Some(question) = self.questions.get(self.claims.len()) else { return false };
        let mut lowering = Lowering { model: &self.model, facts, wants_runs: self.wants_runs, goals: &mut self.goals };
        self.claims.push(lowering.claim(question));
        for at in self.statuses.len()..self.goals.len() {
            self.statuses.push(Status::default());
            if let Goal::Bound(sum) = &self.goals[at] {
                let finding = Finding::Between(sum.value(&self.model.net.initial), facts.most(sum));
                self.record(at, finding, Technique::Simplification);
            }
        }
        true
    }

    /// Adds a goal that is true if a bound is above what has been seen, unless there is one.
    pub fn probe(&mut self, at: usize) {
        let Status { least, probe, .. } = self.statuses[at];
        if let (Goal::Bound(sum), true) = (&self.goals[at], probe.is_none_or(|probe| probe.1 < least)) {
            self.statuses[at].probe = Some((self.add(Goal::Reach(Predicate::at_least(sum.clone(), least + 1))), least));
        }
    }

    fn add(&mut self, goal: Goal) -> usize {
        self.goals.push(goal);
        self.statuses.push(Status::default());
        self.goals.len() - 1
    }

    /// Takes a finding about the original net. A run is replayed first.
    pub fn record(&mut self, at: usize, finding: Finding, technique: Technique) {
        let status = &mut self.statuses[at];
        let (value, run) = match finding {
            _ if status.settled.is_some() || status.heir.is_some() => return,
            Finding::Truth(truth, Some(run)) => {
                let Some(run) = self.accept(at, run, technique) else { return };
                (Value::Truth(truth), Some(run).filter(|_| self.wants_runs))
            }
            Finding::Truth(truth, None) => (Value::Truth(truth), None),
            Finding::Between(least, most) => {
                status.least = status.least.max(least);
                status.most = status.most.into_iter().chain(most).min();
                if status.most.is_some_and(|most| most < status.least) {
                    self.fault = Some(technique);
                }
                if status.most != Some(status.least) {
                    return;
                }
                (Value::Bound(status.most), None)
            }
            Finding::Infinite if matches!(self.goals[at], Goal::Count) => (Value::Space(None), None),
            Finding::Infinite => (Value::Bound(None), None),
            Finding::Counted(space) => (Value::Space(Some(space)), None),
        };
        self.statuses[at].settled = Some((Answer { value, technique, run }, self.settled));
        self.settled += 1;
    }

    /// The run as it is shown, if it does what its goal asks.
    fn accept(&mut self, at: usize, mut run: Run, technique: Technique) -> Option<Run> {
        let goal = &self.goals[at];
        if self.wants_runs && !goal.is_temporal() && self.shows(at, &run) {
            run = shorten(run, goal, &self.model.net, &self.meter);
        }
        match goal {
            _ if self.shows(at, &run) => return Some(run),
            // An engine on a reduced net does not see a place that was removed pass the limit.
            _ if self.model.net.overflows(&run.firings) => {}
            // The automaton may see that all is lost sooner than a replay can. Then a whole lasso is needed.
            Goal::Linear(automaton, atoms) if self.wants_runs && run.loop_start.is_none() => {
                let automaton = Arc::new(Automaton { content: None, ..Automaton::clone(automaton) });
                self.statuses[at].heir = Some(self.add(Goal::Linear(automaton, atoms.clone())));
            }
            _ => self.fault = self.fault.or(Some(technique)),
        }
        None
    }

    /// A run that will be shown is held against the formula as it was written, too.
    fn shows(&self, at: usize, run: &Run) -> bool {
        let net = &self.model.net;
        let reaches = net.replay(&run.firings).is_some_and(|marking| match &self.goals[at] {
            Goal::Reach(target) => target.holds(&marking),
            Goal::Deadlock => net.is_dead(&marking),
            _ => true,
        });
        let is_confirmed = |(question, claim): (&Question, &Claim)| match question {
            Question::Query(query) if self.sole_goal(claim) == Some(at) => match query.reachability(net) {
                Some((_, truth)) => confirm(net, query, truth, run),
                None => !matches!(query, Query::Linear(_)) || confirm(net, query, false, run),
            },
            _ => true,
        };
        reaches && (!self.wants_runs || self.questions.iter().zip(&self.claims).all(is_confirmed))
    }

    fn current(&self, goal: usize) -> usize {
        self.statuses[goal].heir.unwrap_or(goal)
    }

    fn sole_goal(&self, claim: &Claim) -> Option<usize> {
        match claim {
            Claim::Goal(goal) => Some(self.current(*goal)),
            Claim::Not(claim) => self.sole_goal(claim),
            _ => None,
        }
    }

    /// Works out the answers and the open goals again, and says whether there is a new answer.
    pub fn update(&mut self) -> bool {
        for at in 0..self.goals.len() {
            let Some((probe, seen)) = self.statuses[at].probe else { continue };
            if let Some((Answer { value, technique, .. }, _)) = &self.statuses[probe].settled {
                let (least, most) = if *value == Value::Truth(true) { (seen + 1, None) } else { (0, Some(seen)) };
                self.record(at, Finding::Between(least, most), *technique);
            }
        }
        let (mut open, mut is_new) = (Vec::new(), false);
        for at in 0..self.claims.len() {
            if self.answers[at].is_none() {
                self.answers[at] = self.answer(&self.claims[at], &mut open);
                is_new |= self.answers[at].is_some();
            }
        }
        self.open = vec![false; self.goals.len()];
        for goal in open {
            let Status { probe, least, .. } = self.statuses[goal];
            let probe = probe.filter(|probe| probe.1 == least).map(|probe| probe.0);
            probe.into_iter().chain([self.current(goal)]).for_each(|goal| self.open[goal] = true);
        }
        is_new
    }

    fn answer(&self, claim: &Claim, open: &mut Vec<usize>) -> Option<Answer> {
        let settled = |goal| self.statuses[self.current(goal)].settled.as_ref();
        let sole = self.sole_goal(claim).and_then(settled).map(|it| &it.0);
        if let Some(answer) = sole.filter(|answer| !matches!(answer.value, Value::Truth(_))) {
            return Some(answer.clone());
        }
        let truth = claim.truth(&|goal| settled(goal).map(|it| it.0.value == Value::Truth(true)), open)?;
        let mut goals = Vec::new();
        claim.truth(&|_| None, &mut goals);
        let last = goals.into_iter().filter_map(settled).max_by_key(|it| it.1);
        let technique = last.map_or(Technique::Simplification, |it| it.0.technique);
        Some(Answer { value: Value::Truth(truth), technique, run: sole.and_then(|answer| answer.run.clone()) })
    }
}
