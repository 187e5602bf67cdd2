//! A program as a model for the search. A state is one value for each variable.

use alloc::boxed::Box;
use core::cell::RefCell;
use core::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use ravel_explicit::{Fingerprint, Model, Sink, Successor, Successors};

use crate::program::{Failure, Program, Site};
use crate::runtime::{Cache, Machine, Place, Res};
use crate::value::{Arena, Facts, Hash, Space, Value};

/// Lasting values are compacted when they take this much, or twice what the last compaction left.
const LEAST_COMPACTED: usize = 48 << 20;

pub(crate) struct System {
    pub program: Program,
    compact_at: AtomicUsize,
    least_compacted: usize,
}

impl System {
    pub fn new(program: Program, memory: usize) -> System {
        let least_compacted = LEAST_COMPACTED.min(memory / 8);
        System { program, compact_at: AtomicUsize::new(least_compacted), least_compacted }
    }

    /// Whether constraints must be tested on every successor. Otherwise it is enough to test each new state.
    fn sorts_successors(&self) -> bool {
        self.program.view.is_some() || !self.program.action_constraints.is_empty()
    }

    /// Applies the constraints and the view to a successor of `parent`, or to an initial state.
    fn sort(
        &self,
        m: &mut Machine,
        parent: Option<&[Value]>,
        state: &[Value],
        successor: &mut Successor,
    ) -> Result<(), Failure> {
        let program = &self.program;
        m.load(0, state);
        successor.cut = program.first_false(m, &program.constraints, Site::Constraint)?.is_some();
        if let Some(parent) = parent.filter(|_| !successor.cut && !program.action_constraints.is_empty()) {
            m.load(0, parent);
            m.load(program.stride, state);
            successor.cut = program.first_false(m, &program.action_constraints, Site::ActionConstraint)?.is_some();
            m.load(0, state);
        }
        let Fingerprint(first, second) = successor.fingerprint;
        let hash = match &program.view {
            _ if successor.cut => Hash(first, second).term(1),
            Some(view) => {
                let storable = |m: &mut Machine, value: Value| {
                    if value.facts().flags & Facts::SYMBOLIC == 0 { Ok(value) } else { m.too_large() }
                };
                let value = program.value(m, view).and_then(|value| storable(m, value));
                value.map_err(|_| Failure::of(Site::View, m))?.hash().term(0)
            }
            None => Hash(first, second),
        };
        successor.fingerprint = Fingerprint(hash.0, hash.1);
        Ok(())
    }

    /// Goes over the successors from `first` on. After a failure, only those that came before it are left, and with a
    /// false action property also the one that broke it, since its invariants come first.
    fn review(
        &self,
        m: &mut Machine,
        parent: &[Value],
        out: &mut Successors<Value>,
        first: usize,
    ) -> Result<(), Failure> {
        let (program, width) = (&self.program, parent.len());
        for at in first..out.list.len() {
            let (state, mut kept) = (&out.words[at * width..][..width], at);
            let mut result = Ok(());
            if self.sorts_successors() {
                result = self.sort(m, Some(parent), state, &mut out.list[at]);
                m.load(0, parent);
            }
            if result.is_ok() {
                kept += 1;
                m.load(program.stride, state);
                result = program.demand(m, &program.action_properties, Site::ActionProperty);
            }
            if let Err(failure) = result {
                let successor = m.export_state(&state[..program.variables]).ok();
                out.list.truncate(kept);
                out.words.truncate(kept * width);
                return Err(Failure { successor, ..failure });
            }
        }
        Ok(())
    }
}

impl Model for System {
    type Word = Value;
    type Worker = Box<Machine>;
    type Fault = Failure;

    fn width(&self) -> usize {
        self.program.variables.max(1)
    }

    fn worker(&self) -> Box<Machine> {
        Box::new(self.program.machine())
    }

    fn initial(&self, m: &mut Box<Machine>, sink: &mut Sink<Value>) -> Result<(), Failure> {
        let Some((init, _)) = &self.program.behavior else { return Ok(()) };
        // The enumeration is under way on `m`, so constraints and the view need a machine of their own.
        let mut sorter = self.sorts_successors().then(|| self.program.machine());
        let (mut state, mut failure) = (alloc::vec![Value::FALSE; self.width()], None);
        let found = RefCell::new(|m: &mut Machine| -> Res<bool> {
            if m.missing > 0 {
                return m.error();
            }
            for (at, word) in state.iter_mut().enumerate() {
                let value = m.read(Place::register(self.program.stride + at));
                *word = m.keep(value)?;
            }
            let mut successor =
                Successor { fingerprint: Fingerprint(m.fingerprint.0, m.fingerprint.1), ways: m.ways, cut: false };
            if let Some(sorter) = &mut sorter {
                sorter.quiet = m.quiet;
                if let Err(failed) = self.sort(sorter, None, &state, &mut successor) {
                    failure =
                        Some(Failure { successor: m.export_state(&state[..self.program.variables]).ok(), ..failed });
                    return Ok(false);
                }
                sorter.temporary.reset();
            }
            Ok(sink(successor, &state).is_continue())
        });
        m.terms.fill(Hash::default());
        m.fingerprint = Hash::default();
        let result = self.program.act(m, init, &|m| found.borrow_mut()(m));
        m.temporary.reset();
        result.map_err(|_| Failure::of(Site::Init, m))?;
        failure.map_or(Ok(()), Err)
    }

    fn expand(&self, m: &mut Box<Machine>, state: &[Value], out: &mut Successors<Value>) -> Result<(), Failure> {
        let (program, m, first) = (&self.program, &mut **m, out.list.len());
        let Some((_, next)) = &program.behavior else { return Ok(()) };
        m.load(0, state);
        m.load(program.stride, state);
        m.fingerprint = Hash::default();
        for (at, (term, value)) in m.terms.iter_mut().zip(state).enumerate() {
            *term = value.hash().term(at);
            m.fingerprint += *term;
        }
        core::mem::swap(&mut m.out, out);
        let result = program.act(m, next, &|_| Ok(true)).map(drop).map_err(|_| Failure::of(Site::Next, m));
        core::mem::swap(&mut m.out, out);
        if self.sorts_successors() || !program.action_properties.is_empty() {
            self.review(m, state, out, first)?;
        }
        result
    }

    fn admits(&self, m: &mut Box<Machine>, state: &[Value]) -> Result<bool, Failure> {
        if self.sorts_successors() || self.program.constraints.is_empty() {
            return Ok(true);
        }
        m.load(0, state);
        Ok(self.program.first_false(m, &self.program.constraints, Site::Constraint)?.is_none())
    }

    fn check(&self, m: &mut Box<Machine>, state: &[Value], initial: bool) -> Result<(), Failure> {
        m.load(0, state);
        self.program.demand(m, &self.program.invariants, Site::Invariant)?;
        if initial { self.program.demand(m, &self.program.initial_properties, Site::InitialProperty) } else { Ok(()) }
    }

    #[inline]
    fn keep(&self, m: &mut Box<Machine>, state: &mut [Value]) -> Result<(), Failure> {
        for value in state {
            *value = m.keep(*value).map_err(|_| Failure::of(Site::Search, m))?;
        }
        Ok(())
    }

    fn crowded(&self, m: &Box<Machine>) -> bool {
        m.temporary.used() > 1
    }

    #[inline]
    fn release(&self, m: &mut Box<Machine>) {
        m.temporary.reset();
        m.out_leases.clear();
    }

    fn start_compaction(&self, machines: &mut [&mut Box<Machine>]) -> bool {
        if machines.iter().map(|m| m.lasting.bytes()).sum::<usize>() < self.compact_at.load(Relaxed) {
            return false;
        }
        for m in machines {
            m.former = Some(core::mem::replace(&mut m.lasting, Arena::new(&m.meter)));
            m.space = if m.space == Space::Even { Space::Odd } else { Space::Even };
            m.kept = Cache::default();
            m.memo.forget_objects();
            m.once.iter_mut().for_each(|value| *value = value.filter(|value| value.is_inline()));
        }
        true
    }

    fn end_compaction(&self, machines: &mut [&mut Box<Machine>]) {
        machines.iter_mut().for_each(|m| m.former = None);
        let left: usize = machines.iter().map(|m| m.lasting.bytes()).sum();
        self.compact_at.store(self.least_compacted.max(left.saturating_mul(2)), Relaxed);
    }
}
