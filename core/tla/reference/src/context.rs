//! All that an evaluation can see besides the spec and its states.

use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;

use fastrand::Rng;
use spin::Mutex;

use crate::natives::{Answers, digest, mix};
use crate::{Label, Value};

/// The search fills this in. A clone is cheap, and lets another evaluator repeat a step.
#[derive(Clone, Debug, Default)]
pub struct Context {
    /// The depth of the current state, where an initial state has 1. It is 0 while there is no current state.
    pub level: u64,
    /// What draws start from, unless they belong to a constant.
    pub seed: u64,
    pub counts: SearchCounts,
    pub run: Arc<RunFacts>,
    /// The states up to the current one.
    pub trace: Option<Arc<Vec<Vec<Value>>>>,
    /// As [`crate::counterexample`] builds it.
    pub counterexample: Option<Value>,
    /// The action that led to the current state.
    pub action: Option<Label>,
    /// How often each predicate under `_POSSIBLE` was true.
    pub possible: Vec<(String, u64)>,
    /// Whether the spec has asked to end the search.
    pub exit: bool,
    /// Whether this has been evaluated before, so that no file is written and no command is run.
    pub replaying: bool,
    pub(crate) registers: Arc<BTreeMap<Value, Value>>,
    /// Shared by all clones.
    pub(crate) answers: Arc<Mutex<Answers>>,
    /// How many draws there have been, by a digest of their arguments.
    draws: BTreeMap<u64, u64>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct SearchCounts {
    pub distinct: u64,
    pub generated: u64,
    pub queued: u64,
    pub diameter: u64,
    pub traces: u64,
    pub seconds: f64,
}

/// What stays the same all through a run. Constants can depend on it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct RunFacts {
    pub simulating: bool,
    /// The most steps of one simulated behavior, and the most behaviors. `u64::MAX` is no bound.
    pub depth: u64,
    pub traces: u64,
    pub seed: u64,
    /// Whether a deadlock counts as a violation.
    pub deadlock: bool,
    /// The folder of the spec, from which relative paths start. It may be empty.
    pub folder: String,
    pub allow_write: bool,
    pub allow_exec: bool,
}

/// The draws that were under way when those of a constant began.
pub struct Interrupted(u64, BTreeMap<u64, u64>);

impl Context {
    /// Also forgets the draws so far.
    pub fn reseed(&mut self, seed: u64) {
        self.seed = seed;
        self.draws.clear();
    }

    /// Starts the draws of [`ravel_tla_resolve::Native::Fixed`].
    pub fn begin_fixed(&mut self, key: &Value) -> Interrupted {
        let seed = mix(self.run.seed, digest(key));
        Interrupted(core::mem::replace(&mut self.seed, seed), core::mem::take(&mut self.draws))
    }

    pub fn end_fixed(&mut self, outer: Interrupted) {
        Interrupted(self.seed, self.draws) = outer;
    }

    /// The source of one draw. Draws with other arguments do not disturb it, so evaluators may differ in their order.
    pub(crate) fn dice(&mut self, arguments: u64) -> Rng {
        let count = self.draws.entry(arguments).or_default();
        *count += 1;
        Rng::with_seed(mix(mix(self.seed, arguments), *count))
    }
}
