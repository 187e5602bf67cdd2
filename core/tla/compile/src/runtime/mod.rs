//! The operations on values, and the [`Machine`] on which one thread runs them.
//!
//! Nothing here words an error. A fault only says of what kind it is, and the reference evaluator explains it.

mod cache;
mod export;
mod frame;
mod functions;
mod index;
pub(crate) mod layout;
mod make;
mod members;
mod numbers;
mod reuse;
mod sequences;
mod sets;
mod stepping;
mod successors;

use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;

use hashbrown::HashMap;
use ravel_base::{Lease, Meter, Stop};
use ravel_explicit::Successors;
use ravel_tla_reference::Context;
use ravel_tla_resolve::Spec;

pub(crate) use cache::{Cache, Tally};
pub(crate) use frame::{Frame, Place, Routine, Routines};
pub(crate) use functions::kind_for;
pub(crate) use reuse::{REUSED, Span};
pub(crate) use stepping::Sweep;

use crate::value::{Arena, Hash, Space, Value};

/// How many steps pass between two looks at the clock.
const POLL_STEPS: i64 = 1 << 15;
pub(crate) const OPERANDS: usize = 16;
/// A generous estimate of the machine stack that one level of nested code takes.
const LEVEL_BYTES: usize = 192;
/// Endless recursion is refused at this depth even where the stack has more room, so that it is refused quickly.
const MOST_LEVELS: usize = 1 << 20;

/// An evaluation has failed, and [`Machine::trouble`] says why. It is empty so that a result fits one register.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Fault;

pub(crate) type Res<T = Value> = Result<T, Fault>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Limit {
    /// A set or a value is too large or too deeply nested, or cannot be compared or stored.
    Size,
    Recursion,
    /// The spec expands to too much code, or uses something that cannot be evaluated.
    Unsupported,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trouble {
    /// The spec is at fault.
    Error,
    Limit(Limit),
    Stopped(Stop),
}

/// The texts of a spec's strings and model values.
pub(crate) struct Names {
    /// A spec with nothing but those texts and the variables.
    pub spec: Spec,
    ranks: HashMap<String, u32>,
}

impl Names {
    pub fn new(spec: &Spec) -> Names {
        let ranks = spec.strings.iter().cloned().zip(0..).collect();
        let (strings, model_values) = (spec.strings.clone(), spec.model_values.clone());
        Names { spec: Spec { strings, model_values, variables: spec.variables.clone(), ..Spec::default() }, ranks }
    }
}

pub struct Machine {
    pub(crate) temporary: Arena,
    /// What a [`Place`] is relative to: nothing, the registers, the current frame. Last, the address of `known`.
    bases: [usize; 4],
    /// The variables, in banks. The current state is the first bank and the next state the second.
    registers: Vec<Value>,
    /// One bit for each register that is being assigned: whether it has its value.
    pub(crate) known: Vec<u64>,
    /// Those bits of the next state's variables, from the first word on.
    whole: Vec<u64>,
    /// The first register of the next state.
    stride: usize,
    /// The fingerprint of the current state, and what each variable adds to it.
    fingerprint: Hash,
    terms: Vec<Hash>,
    /// How the state that is being checked differs from its parent.
    pub(crate) changes: u32,
    /// Where generated code puts the values that a call has no room for.
    pub(crate) operands: [Value; OPERANDS],
    /// In how many ways the guards so far have been true.
    pub(crate) ways: u64,
    pub(crate) out: Successors<Value>,
    /// What `out` takes, once that is a lot.
    pub(crate) out_leases: Vec<Lease>,
    /// How many successors have come from no named action, and then from each of them.
    pub(crate) taken: Vec<u64>,
    /// For coverage, how often each counted expression was evaluated.
    pub(crate) evaluated: Vec<u64>,
    /// Items of values that are being built.
    pub(crate) stack: Vec<Value>,
    /// The oldest block of temporaries from which something newer has been made reachable.
    oldest: usize,
    /// The blocks to which long loops may still rewind, ascending.
    marks: Vec<usize>,
    steps: i64,
    /// How many more times `steps` may run out. Only constant folding limits this.
    fuel: u64,
    levels: usize,
    routines: frame::RoutinesRef,
    serial: usize,

    pub(crate) lasting: Arena,
    pub(crate) space: Space,
    /// The generation before, while a compaction copies from it.
    pub(crate) former: Option<Arena>,
    pub(crate) kept: Cache,
    /// What cheap expressions gave, and what costly ones did.
    pub(crate) memos: [Cache; 2],
    pub(crate) tallies: Vec<Tally>,
    /// Constants that took too long to fold.
    pub(crate) once: Vec<Option<Value>>,
    finder: index::Finder,
    /// The number of the present span of each kind.
    now: [u64; 2],
    reused: [reuse::Reused; REUSED],

    pub(crate) context: Context,
    pub(crate) trouble: Trouble,
    /// Whether to leave out what the spec prints.
    pub(crate) quiet: bool,
    pub(crate) names: Arc<Names>,
    pub(crate) meter: Arc<Meter>,
}

impl Machine {
    pub(crate) fn new(names: &Arc<Names>, meter: &Arc<Meter>, space: Space) -> Machine {
        Machine {
            temporary: Arena::new(meter),
            bases: [0; 4],
            registers: Vec::new(),
            known: Vec::new(),
            whole: Vec::new(),
            stride: 0,
            changes: 0,
            operands: [Value::FALSE; OPERANDS],
            fingerprint: Hash::default(),
            terms: Vec::new(),
            ways: 1,
            out: Successors::default(),
            out_leases: Vec::new(),
            taken: Vec::new(),
            evaluated: Vec::new(),
            stack: Vec::new(),
            oldest: usize::MAX,
            marks: Vec::new(),
            steps: POLL_STEPS,
            fuel: u64::MAX,
            levels: (meter.host().stack_bytes() / LEVEL_BYTES).min(MOST_LEVELS),
            routines: frame::RoutinesRef::none(),
            serial: 0,
            lasting: Arena::new(meter),
            space,
            former: None,
            kept: Cache::large(),
            memos: [Cache::small(), Cache::large()],
            tallies: Vec::new(),
            once: Vec::new(),
            finder: index::Finder::new(),
            now: [1; 2],
            reused: [reuse::Reused::NONE; REUSED],
            context: Context::default(),
            trouble: Trouble::Error,
            quiet: false,
            names: names.clone(),
            meter: meter.clone(),
        }
    }

    #[cold]
    pub(crate) fn fail<T>(&mut self, trouble: Trouble) -> Res<T> {
        self.trouble = trouble;
        Err(Fault)
    }

    #[cold]
    pub(crate) fn error<T>(&mut self) -> Res<T> {
        self.fail(Trouble::Error)
    }

    #[cold]
    pub(crate) fn too_large<T>(&mut self) -> Res<T> {
        self.fail(Trouble::Limit(Limit::Size))
    }

    #[inline(always)]
    pub(crate) fn need<T>(&mut self, value: Option<T>) -> Res<T> {
        value.map_or_else(|| self.error(), Ok)
    }

    #[inline(always)]
    pub(crate) fn go_on<T>(&mut self, result: Result<T, Stop>) -> Res<T> {
        result.or_else(|stop| self.fail(Trouble::Stopped(stop)))
    }

    /// Counts work, so that a long evaluation can be stopped.
    #[inline(always)]
    pub(crate) fn spend(&mut self, steps: usize) -> Res<()> {
        self.steps -= steps as i64;
        if self.steps < 0 { self.poll() } else { Ok(()) }
    }

    #[cold]
    pub(crate) fn poll(&mut self) -> Res<()> {
        let rounds = 1 + (-self.steps / POLL_STEPS) as u64;
        self.steps = POLL_STEPS;
        self.fuel = self.fuel.saturating_sub(rounds);
        let result = if self.fuel == 0 { Err(Stop::Time) } else { self.meter.poll() };
        self.go_on(result)
    }

    /// Allows about this many more steps.
    pub(crate) fn refuel(&mut self, steps: u64) {
        self.steps = POLL_STEPS;
        self.fuel = steps / POLL_STEPS as u64 + 1;
    }

    #[inline(always)]
    pub(crate) fn is_known(&self, register: usize) -> bool {
        self.known[register / 64] >> (register % 64) & 1 != 0
    }

    #[inline(always)]
    pub(crate) fn flip_known(&mut self, register: usize) {
        self.known[register / 64] ^= 1 << (register % 64);
    }
}
