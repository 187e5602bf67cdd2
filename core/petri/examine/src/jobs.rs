//! Which engines work on which goals, on which reduced net, and with what share of the time.

use alloc::boxed::Box;
use alloc::sync::Arc;
use alloc::vec::Vec;

use ravel_base::{Lease, Meter, Stop};
use ravel_petri_equation::invariants;

use crate::algebra::Algebra;
use crate::board::Board;
use crate::breadth::Breadth;
use crate::deep::Deep;
use crate::diagrams::Diagrams;
use crate::engine::{Engine, Finding, Goal, Task};
use crate::game::Rules;
use crate::reduce::{Reduction, reduce};
use crate::sat::Sat;
use crate::walk::{Pump, Walks};

const INVARIANTS_EFFORT: u64 = 1_000_000;

/// About what the engines of one scope need for each place, transition and arc, before they store any marking.
const BYTES_PER_ITEM: usize = 256;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Method {
    Walks,
    Algebra,
    Pump,
    Restarts,
    Diagrams,
    Breadth,
    Depth,
    Sat,
}

impl Method {
    pub const ALL: [Method; 8] = [
        Method::Walks,
        Method::Algebra,
        Method::Pump,
        Method::Restarts,
        Method::Diagrams,
        Method::Breadth,
        Method::Depth,
        Method::Sat,
    ];

    /// Its share of the time, for all goals together and for those that have a scope of their own.
    fn shares(self) -> (f64, f64) {
        match self {
            Method::Walks => (8.0, 5.0),
            Method::Algebra => (10.0, 5.0),
            Method::Pump => (4.0, 2.0),
            Method::Restarts => (0.0, 15.0),
            Method::Diagrams => (50.0, 12.0),
            Method::Breadth => (8.0, 10.0),
            Method::Depth => (0.0, 15.0),
            Method::Sat => (0.0, 10.0),
        }
    }
}

/// Some of the goals, on a net that is reduced for them.
pub struct Scope {
    pub task: Task,
    /// For each goal of the task, its place on the board.
    pub goals: Vec<usize>,
    reduction: Reduction,
    rules: Arc<Rules>,
    bounds: Vec<Option<i64>>,
    _lease: Lease,
}

pub struct Job {
    pub engine: Box<dyn Engine>,
    pub scope: Arc<Scope>,
    /// The jobs of a class split its share.
    pub class: (Method, bool),
    pub share: f64,
    /// The time that it has had, divided by its part of the share.
    pub pass: f64,
}

impl Scope {
    pub fn new(board: &Board, goals: Vec<usize>, bounds: &[Option<i64>], meter: &Arc<Meter>) -> Result<Scope, Stop> {
        let model = &board.model;
        let (task, reduction) = reduce(&Task {
            net: model.net.clone(),
            goals: goals.iter().map(|&goal| board.goals[goal].clone()).collect(),
            units: model.units.clone(),
            wants_runs: board.wants_runs,
        });
        let rules = Arc::new(Rules::new(&task.net));
        let bounds = reduction.places.iter().map(|&place| bounds[place as usize]).collect();
        Ok(Scope {
            _lease: meter.lease(rules.size().saturating_mul(BYTES_PER_ITEM))?,
            task,
            goals,
            reduction,
            rules,
            bounds,
        })
    }

    pub fn size(&self) -> usize {
        self.rules.size()
    }

    /// What a finding says about the original net.
    pub fn carry_back(&self, at: usize, finding: Finding, board: &Board) -> Option<Finding> {
        let offset = self.reduction.offsets[at];
        Some(match finding {
            Finding::Between(least, most) => Finding::Between(least + offset, most.map(|most| most + offset)),
            Finding::Truth(truth, Some(run)) => {
                let run = self.reduction.carry_back(&run, &self.task.goals[at], &board.model.net);
                Finding::Truth(truth, if board.wants_runs { Some(run?) } else { run })
            }
            _ => finding,
        })
    }

    /// The job, if the method applies. `shared` is the size of the scope that all goals share, if this is another.
    pub fn job(self: &Arc<Self>, method: Method, shared: Option<usize>) -> Option<Job> {
        let (rules, goals) = (self.rules.clone(), &self.task.goals);
        let share = if shared.is_some() { method.shares().1 } else { method.shares().0 };
        let has = |wanted: fn(&Goal) -> bool| goals.iter().any(wanted);
        let seeks = has(|goal| matches!(goal, Goal::Reach(_) | Goal::Deadlock));
        let bounds = has(|goal| matches!(goal, Goal::Bound(_)));
        let counts = has(|goal| matches!(goal, Goal::Count));
        // What runs on the shared net is worth running again only on a smaller one.
        let is_new = shared.is_none_or(|shared| self.size() * 10 < shared * 9);
        let engine: Box<dyn Engine> = match method {
            _ if share == 0.0 => return None,
            Method::Walks if is_new && (seeks || bounds) => Box::new(Walks::new(rules)),
            Method::Algebra if is_new && (seeks || bounds) => Box::new(Algebra::new(rules, &self.task)),
            Method::Pump if is_new && (counts || bounds) && self.bounds.contains(&None) => Box::new(Pump::new(rules)),
            Method::Diagrams if is_new => Box::new(Diagrams::default()),
            Method::Breadth if seeks || is_new && (counts || bounds) => Box::new(Breadth::new(rules, &self.bounds)),
            Method::Restarts | Method::Depth => Box::new(Deep::new(rules, &goals[0], method == Method::Restarts)?),
            Method::Sat if seeks => {
                Box::new(Sat::new(0, self.bounds.clone(), invariants(&self.task.net, INVARIANTS_EFFORT)))
            }
            _ => return None,
        };
        Some(Job { engine, scope: self.clone(), class: (method, shared.is_some()), share, pass: 0.0 })
    }
}
