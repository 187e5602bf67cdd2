//! A program as a model for the search. A state is one value for each variable.

use alloc::boxed::Box;
use alloc::vec;
use alloc::vec::Vec;
use core::cell::RefCell;
use core::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use ravel_explicit::{Changes, Counts, Fingerprint, Model, Sink, Successor, Successors, label_words};
use ravel_tla_reference::Context;

use crate::build::Act;
use crate::effects::Effects;
use crate::program::{Behavior, Entry, Failure, Program, Site};
use crate::reduce::{Here, Reduction, Scratch, Unreduced};
use crate::runtime::{Cache, Machine, Place, Res};
use crate::seeds::Halves;
use crate::symmetry::{Hasher, Symmetry};
use crate::value::{Arena, Hash, Space, Value};

/// Lasting values are compacted when they take this much, or twice what the last compaction left.
const LEAST_COMPACTED: usize = 48 << 20;

pub(crate) struct System {
    pub program: Program,
    pub effects: Effects,
    pub symmetry: Option<Symmetry>,
    /// Present if reduction is asked for.
    pub reduction: Option<Result<Reduction, Unreduced>>,
    /// Whether constraints must be tested on every successor. Otherwise it is enough to test each new state.
    pub constrains_steps: bool,
    compact_at: AtomicUsize,
    least_compacted: usize,
}

pub(crate) struct Worker {
    pub machine: Machine,
    pub hasher: Hasher,
    scratch: Scratch,
    /// For each predicate of `_POSSIBLE`, how often it was true.
    pub witnessed: Vec<u64>,
    /// The atoms that are true of the present state, and those that have been true of any.
    pub bits: Vec<u64>,
    pub ever: Vec<u64>,
    /// While it replays a trace, the context in which each state was made.
    pub contexts: Vec<Context>,
}

impl System {
    pub fn new(program: Program, effects: Effects, symmetry: Option<Symmetry>, memory: usize) -> System {
        let least_compacted = LEAST_COMPACTED.min(memory / 8);
        let depends_on_step = program.view.is_some() || program.liveness.is_some() || effects.any;
        let constrains_steps = !program.action_constraints.is_empty()
            || !program.possible.is_empty()
            || depends_on_step && !program.constraints.is_empty();
        System {
            program,
            effects,
            symmetry,
            reduction: None,
            constrains_steps,
            compact_at: AtomicUsize::new(least_compacted),
            least_compacted,
        }
    }

    /// The context for `work` is that of the state with this hash.
    #[inline(always)]
    fn with_effects(
        &self,
        worker: &mut Worker,
        key: impl Fn() -> Hash,
        traced: bool,
        work: impl FnOnce(&mut Worker) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        self.program.attach()?;
        if self.effects.any {
            self.effects.begin(&mut worker.machine, key(), traced.then_some(&mut worker.contexts))?;
        }
        work(worker)?;
        if self.effects.any { self.effects.end(&worker.machine) } else { Ok(()) }
    }

    /// A seed is not a state, so nothing may sort it or have effects on it.
    fn halves(&self) -> Option<&Halves<Entry<Act>>> {
        self.program.behavior.as_ref()?.halves.as_ref().filter(|_| !self.effects.any && !self.sorts())
    }

    fn find_initial(&self, worker: &mut Worker, init: &Entry<Act>, sink: &mut Sink<Value>) -> Result<(), Failure> {
        self.program.attach()?;
        // The enumeration is under way on this worker's machine, so constraints and the view need another.
        let mut sorter = self.sorts().then(|| self.worker());
        let (mut state, mut failure) = (vec![Value::FALSE; self.width()], None);
        let found = RefCell::new(|m: &mut Machine| -> Res<bool> {
            if !m.is_complete() {
                return m.error();
            }
            for (at, word) in state.iter_mut().enumerate() {
                *word = m.keep(m.read(Place::register(self.program.stride + at)))?;
            }
            let Hash(first, second) = hash_of(&state[..self.program.variables]);
            let fingerprint = Fingerprint(first, second);
            let mut successor = Successor { fingerprint, ways: m.ways, cut: false, action: 0, changes: Changes::ALL };
            if let Some(sorter) = &mut sorter {
                sorter.machine.quiet = m.quiet;
                core::mem::swap(&mut sorter.machine.context, &mut m.context);
                let sorted = self.sort(sorter, None, &state, &mut successor);
                core::mem::swap(&mut sorter.machine.context, &mut m.context);
                sorter.machine.temporary.reset();
                if let Err(failed) = sorted {
                    failure = Some(failed.at(m.export_state(&state[..self.program.variables]).ok()));
                    return Ok(false);
                }
            }
            // The sink may check states, which may read the registers.
            let _ = self.effects.end(m);
            Ok(sink(successor, &state).is_continue())
        });
        let m = &mut worker.machine;
        let result = self.program.act(m, init, Site::Init, &|m| found.borrow_mut()(m));
        m.move_on(0);
        m.temporary.reset();
        if let Some(sorter) = sorter {
            worker.witnessed.iter_mut().zip(sorter.witnessed).for_each(|(total, count)| *total += count);
        }
        result.and(failure.map_or(Ok(()), Err))
    }
}

fn hash_of(state: &[Value]) -> Hash {
    state.iter().enumerate().fold(Hash::default(), |sum, (at, value)| sum + value.hash().term(at))
}

impl Model for System {
    type Word = Value;
    type Worker = Box<Worker>;
    type Fault = Failure;

    fn width(&self) -> usize {
        self.program.variables.max(1)
    }

    fn worker(&self) -> Box<Worker> {
        let mut machine = self.program.machine();
        machine.context = self.effects.context();
        let (witnessed, ever) = (vec![0; self.program.possible.len()], vec![0; self.atoms().map_or(0, label_words)]);
        Box::new(Worker {
            machine,
            hasher: Hasher::default(),
            scratch: Scratch::default(),
            witnessed,
            bits: Vec::new(),
            ever,
            contexts: Vec::new(),
        })
    }

    fn replayer(&self) -> Box<Worker> {
        let mut worker = self.worker();
        worker.machine.quiet = true;
        worker
    }

    fn atoms(&self) -> Option<usize> {
        self.program.liveness.as_ref().map(|liveness| liveness.atoms())
    }

    fn locate(&self, worker: &mut Box<Worker>, level: u64, counts: &Counts) {
        if self.effects.any {
            crate::effects::locate(&mut worker.machine.context, level, counts, &worker.machine.meter);
        }
    }

    fn initial(&self, worker: &mut Box<Worker>, sink: &mut Sink<Value>) -> Result<(), Failure> {
        let Some(Behavior { init, .. }) = &self.program.behavior else { return Ok(()) };
        self.with_effects(worker, Hash::default, true, |worker| self.find_initial(worker, init, sink))
    }

    fn ways_per_seed(&self) -> Option<usize> {
        self.halves().map(|halves| halves.ways)
    }

    fn sow(&self, worker: &mut Box<Worker>, sink: &mut Sink<Value>) -> Result<(), Failure> {
        self.halves().map_or(Ok(()), |halves| self.find_initial(worker, &halves.sow, sink))
    }

    fn sprout(&self, worker: &mut Box<Worker>, seed: &[Value], sink: &mut Sink<Value>) -> Result<(), Failure> {
        worker.machine.load(0, seed);
        self.halves().map_or(Ok(()), |halves| self.find_initial(worker, &halves.sprout, sink))
    }

    fn expand(&self, worker: &mut Box<Worker>, state: &[Value], out: &mut Successors<Value>) -> Result<(), Failure> {
        let (program, first) = (&self.program, out.list.len());
        let Some(Behavior { next, .. }) = &program.behavior else { return Ok(()) };
        self.with_effects(
            worker,
            || hash_of(state),
            true,
            |worker| {
                let m = &mut worker.machine;
                m.depart_from(state);
                core::mem::swap(&mut m.out, out);
                let result = program.act(m, next, Site::Next, &|_| Ok(true));
                core::mem::swap(&mut m.out, out);
                self.review(worker, state, out, first)?;
                result?;
                self.label(worker, state, out, first)
            },
        )
    }

    fn prunes(&self) -> bool {
        matches!(self.reduction, Some(Ok(_)))
    }

    fn prune(
        &self,
        worker: &mut Box<Worker>,
        state: &[Value],
        successors: &[Successor],
        is_deeper: &dyn Fn(Fingerprint) -> bool,
        dropped: &mut Vec<usize>,
    ) {
        if let Some(Ok(reduction)) = &self.reduction {
            let here = Here { program: &self.program, m: &mut worker.machine, state, scratch: &mut worker.scratch };
            reduction.prune(here, successors, is_deeper, dropped);
        }
    }

    fn admits(&self, worker: &mut Box<Worker>, state: &[Value]) -> Result<bool, Failure> {
        if self.constrains_steps || self.program.constraints.is_empty() {
            return Ok(true);
        }
        self.program.attach()?;
        worker.machine.load(0, state);
        self.program.all_true(&mut worker.machine, &self.program.constraints, Site::Constraint)
    }

    fn check(&self, worker: &mut Box<Worker>, state: &[Value], changes: Option<Changes>) -> Result<(), Failure> {
        self.with_effects(
            worker,
            || hash_of(state).term(0),
            false,
            |worker| {
                let (program, m) = (&self.program, &mut worker.machine);
                m.load(0, state);
                m.changes = changes.map_or(u32::MAX, |changes| changes.0.into());
                program.demand(m, &program.invariants, Site::Invariant)?;
                if changes.is_none() {
                    program.demand(m, &program.initial_properties, Site::InitialProperty)
                } else {
                    Ok(())
                }
            },
        )
    }

    #[inline]
    fn keep(&self, worker: &mut Box<Worker>, state: &mut [Value]) -> Result<(), Failure> {
        let m = &mut worker.machine;
        for value in state {
            *value = m.keep(*value).map_err(|_| Failure::of(Site::Search, m))?;
        }
        Ok(())
    }

    fn crowded(&self, worker: &Box<Worker>) -> bool {
        worker.machine.temporary.used() > 1
    }

    #[inline]
    fn release(&self, worker: &mut Box<Worker>) {
        worker.machine.temporary.reset();
        worker.machine.out_leases.clear();
    }

    fn start_compaction(&self, workers: &mut [&mut Box<Worker>], forced: bool) -> bool {
        let bytes: usize = workers.iter().map(|worker| worker.machine.lasting.bytes()).sum();
        if bytes < self.compact_at.load(Relaxed) && !forced {
            return false;
        }
        for m in workers.iter_mut().map(|worker| &mut worker.machine) {
            m.former = Some(core::mem::replace(&mut m.lasting, Arena::new(&m.meter)));
            m.space = if m.space == Space::Even { Space::Odd } else { Space::Even };
            m.kept = Cache::large();
            m.memos.iter_mut().for_each(Cache::forget_objects);
            m.once.iter_mut().for_each(|value| *value = value.filter(|value| value.is_inline()));
        }
        true
    }

    fn end_compaction(&self, workers: &mut [&mut Box<Worker>]) {
        workers.iter_mut().for_each(|worker| worker.machine.former = None);
        let left: usize = workers.iter().map(|worker| worker.machine.lasting.bytes()).sum();
        self.compact_at.store(self.least_compacted.max(left.saturating_mul(2)), Relaxed);
    }
}
