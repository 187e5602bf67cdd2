//! Goals put to the state equation, with more effort in each round. A solution that it cannot rule out guides some walks.

use alloc::collections::VecDeque;
use alloc::sync::Arc;
use alloc::vec::Vec;

use ravel_base::{Lease, Stop};
use ravel_petri_equation::{Equation, Maximum, Solution};
use ravel_petri_net::Predicate;

use crate::Technique;
use crate::engine::{Engine, Finding, Flow, Goal, Task, Turn};
use crate::game::Rules;
use crate::walk::Walker;

const LEAST_EFFORT: u64 = 200_000;
const MOST_EFFORT: u64 = 60_000_000;

/// How many walks follow one solution.
const WALKS: u32 = 12;

pub struct Algebra {
    rules: Arc<Rules>,
    equation: Option<(Equation, Walker)>,
    lease: Option<Lease>,
    /// Goals, each with the effort of its next attempt.
    waiting: VecDeque<(usize, u64)>,
    /// A goal with its solution, and the walks that are still to follow it.
    plan: Option<(usize, Vec<u64>, u32)>,
}

impl Algebra {
    pub fn new(rules: Arc<Rules>, task: &Task) -> Algebra {
        let goals = task.goals.iter().enumerate().filter(|it| !it.1.is_temporal() && !matches!(it.1, Goal::Count));
        let waiting = goals.map(|(at, _)| (at, LEAST_EFFORT)).collect();
        Algebra { rules, equation: None, lease: None, waiting, plan: None }
    }
}

impl Engine for Algebra {
    fn step(&mut self, task: &Task, turn: &mut Turn) -> Result<Flow, Stop> {
        let fresh = || (Equation::new(&task.net), Walker::new(self.rules.clone(), task, turn.open, 0));
        let (equation, walker) = self.equation.get_or_insert_with(fresh);
        while let Some((goal, counts, walks)) = &mut self.plan {
            if walker.rests() {
                return Ok(Flow::More);
            } else if *walks == 0 || !turn.open[*goal] || !walker.seeks(*goal) {
                self.plan = None;
            } else if walker.advance(turn) {
                *walks -= 1;
                walker.follow(counts);
            }
        }
        while self.waiting.pop_front_if(|it| !turn.open[it.0]).is_some() {}
        let Some((at, effort)) = self.waiting.pop_front() else { return Ok(Flow::Spent) };
        let mut report = |finding| turn.found.push((at, finding, Technique::StateEquation));
        let solution = match &task.goals[at] {
            Goal::Reach(target) => equation.solve(target, effort),
            Goal::Bound(sum) => match equation.maximum(sum, effort) {
                Maximum::AtMost(most, counts) => {
                    report(Finding::Between(0, Some(most)));
                    Solution::Candidate(counts)
                }
                Maximum::Unlimited => return Ok(Flow::More),
                Maximum::GaveUp => Solution::GaveUp,
            },
            _ => equation.solve(&Predicate::dead(&task.net), effort),
        };
        match solution {
            Solution::Impossible(_) => report(Finding::Truth(false, None)),
            Solution::Candidate(counts) => {
                walker.follow(&counts);
                self.plan = Some((at, counts, WALKS));
            }
            Solution::GaveUp => self.waiting.extend(Some((at, 4 * effort)).filter(|it| it.1 <= MOST_EFFORT)),
        }
        self.lease = None;
        self.lease = Some(turn.meter.lease(equation.bytes())?);
        Ok(Flow::More)
    }
}
