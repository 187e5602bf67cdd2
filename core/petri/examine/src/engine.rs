//! What the engines have in common. Each works on a [`Task`], in short steps, and reports what it finds.

use alloc::sync::Arc;
use alloc::vec::Vec;

use ravel_base::{Meter, Stop};
use ravel_explicit::branching::Ctl;
use ravel_explicit::temporal::Automaton;
use ravel_petri_net::{Net, Predicate, Run, Sum};

use crate::{Progress, Space, Technique};

/// How many entries of small tables an engine touches in one step.
pub(crate) const STEP_WORK: usize = 400_000;

#[derive(Clone, Debug)]
pub enum Goal {
    /// Some reachable marking satisfies this.
    Reach(Predicate),
    /// Some reachable marking is dead.
    Deadlock,
    /// The initial marking satisfies this.
    Branching(Ctl<Predicate>),
    /// The automaton, whose atoms these are, accepts some run. A run repeats a dead marking for ever.
    Linear(Arc<Automaton>, Vec<Predicate>),
    /// Each of these can be reached from every reachable marking.
    Live(Vec<Predicate>),
    /// The largest value of a sum whose factors are positive.
    Bound(Sum),
    Count,
}

impl Goal {
    /// Whether it depends on the steps between markings, and not only on which markings are reachable or dead.
    pub fn is_temporal(&self) -> bool {
        matches!(self, Goal::Branching(_) | Goal::Linear(..) | Goal::Live(_))
    }

    /// The same goal over other predicates. A bound's sum is left as it is.
    #[must_use]
    pub fn map(&self, replace: &mut impl FnMut(&Predicate) -> Predicate) -> Goal {
        match self {
            Goal::Reach(target) => Goal::Reach(replace(target)),
            Goal::Branching(formula) => Goal::Branching(formula.map(replace)),
            Goal::Linear(automaton, atoms) => Goal::Linear(automaton.clone(), atoms.iter().map(replace).collect()),
            Goal::Live(targets) => Goal::Live(targets.iter().map(replace).collect()),
            Goal::Deadlock | Goal::Bound(_) | Goal::Count => self.clone(),
        }
    }
}

/// Goals about one net, which may be a reduced one.
#[derive(Clone, Debug, Default)]
pub struct Task {
    pub net: Net,
    pub goals: Vec<Goal>,
    /// Places that belong together: NUPN units, or the colours of one place. It is only a hint.
    pub units: Vec<Vec<u32>>,
    /// Whether a `Reach`, `Deadlock` or `Linear` goal counts as true only with a run that shows it.
    pub wants_runs: bool,
}

#[derive(Clone, Debug)]
pub enum Finding {
    Truth(bool, Option<Run>),
    /// The bound lies in this range. Ranges from several engines narrow each other.
    Between(i64, Option<i64>),
    /// For a bound or a count.
    Infinite,
    Counted(Space),
}

/// What an engine is told for one step, and where it reports.
pub struct Turn<'a> {
    /// For each goal of the task, whether its answer is still needed.
    pub open: &'a [bool],
    pub meter: &'a Arc<Meter>,
    /// Each with the position of its goal in the task.
    pub found: Vec<(usize, Finding, Technique)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flow {
    More,
    /// It has nothing more to offer.
    Spent,
}

pub trait Engine: Send {
    /// Works for some milliseconds, by a count of its own: the clock may stand still. After an error the engine is
    /// dropped, which frees its memory for the others.
    fn step(&mut self, task: &Task, turn: &mut Turn) -> Result<Flow, Stop>;

    /// What an explicit engine holds now, and has fired so far.
    fn progress(&self) -> Progress {
        Progress::default()
    }
}
