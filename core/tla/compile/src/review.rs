//! What happens to each successor once the next-state relation has made it: constraints, view, symmetry, action
//! properties and the labels for temporal properties.

use ravel_explicit::{Changes, Fingerprint, Successor, Successors};

use crate::program::{Failure, Site};
use crate::runtime::Machine;
use crate::system::{System, Worker};
use crate::value::{Facts, Hash, Value};

impl System {
    /// Whether the constraints let the step to `state` stay in the model. Without a parent it is an initial state.
    fn allows(
        &self,
        worker: &mut Worker,
        parent: Option<&[Value]>,
        state: &[Value],
        ways: u64,
    ) -> Result<bool, Failure> {
        let (program, m) = (&self.program, &mut worker.machine);
        let mut witness = |m: &mut _, of_steps: bool| {
            for (at, (entry, reads_next)) in program.possible.iter().enumerate() {
                if *reads_next == of_steps {
                    worker.witnessed[at] += ways * u64::from(program.test(m, entry, Site::Possible(at))?);
                }
            }
            Ok::<_, Failure>(())
        };
        m.load(0, state);
        m.context.level += 1;
        let within = program.all_true(m, &program.constraints, Site::Constraint);
        m.context.level -= 1;
        if !within? {
            return Ok(false);
        }
        witness(m, false)?;
        let Some(parent) = parent else { return Ok(true) };
        m.load(0, parent);
        m.load(program.stride, state);
        if !program.all_true(m, &program.action_constraints, Site::ActionConstraint)? {
            return Ok(false);
        }
        witness(m, true).map(|()| true)
    }

    /// Decides whether a state is cut off, and by which fingerprint it is known.
    pub(crate) fn sort(
        &self,
        worker: &mut Worker,
        parent: Option<&[Value]>,
        state: &[Value],
        successor: &mut Successor,
    ) -> Result<(), Failure> {
        successor.cut = self.constrains_steps && !self.allows(worker, parent, state, successor.ways)?;
        let (m, mut hash) = (&mut worker.machine, Hash(successor.fingerprint.0, successor.fingerprint.1));
        let mut seen_as = None;
        if let Some(view) = self.program.view.as_ref().filter(|_| !successor.cut) {
            m.load(0, state);
            let value = self
                .program
                .value(m, view)
                .and_then(|value| if value.facts().flags & Facts::SYMBOLIC == 0 { Ok(value) } else { m.too_large() });
            let value = value.map_err(|_| Failure::of(Site::View, m))?;
            (hash, seen_as) = (value.hash().term(0), Some([value]));
            // A view that reads the level or a register can tell a state from itself.
            if self.effects.any {
                successor.changes = Changes::ALL;
            }
        }
        if let Some(symmetry) = &self.symmetry {
            hash = symmetry.fingerprint(&mut worker.hasher, seen_as.as_ref().map_or(state, |view| view), hash);
        }
        let Hash(first, second) = if successor.cut { hash.term(1) } else { hash };
        successor.fingerprint = Fingerprint(first, second);
        Ok(())
    }

    pub(crate) fn sorts(&self) -> bool {
        self.constrains_steps || self.program.view.is_some() || self.symmetry.is_some()
    }

    /// Makes the state that is being expanded the current one. If it still is, what is known of it stays valid.
    fn return_to(&self, m: &mut Machine, parent: &[Value]) {
        if self.sorts() {
            m.load(0, parent);
        }
    }

    /// Goes over the successors from `first` on. After a failure, only those that came before it are left, and with a
    /// false action property also the one that broke it, since its invariants come first.
    pub(crate) fn review(
        &self,
        worker: &mut Worker,
        parent: &[Value],
        out: &mut Successors<Value>,
        first: usize,
    ) -> Result<(), Failure> {
        let (program, width) = (&self.program, parent.len());
        if !self.sorts() && program.action_properties.is_empty() {
            return Ok(());
        }
        for at in first..out.list.len() {
            let state = &out.words[at * width..][..width];
            let mut result =
                if self.sorts() { self.sort(worker, Some(parent), state, &mut out.list[at]) } else { Ok(()) };
            let (m, kept) = (&mut worker.machine, at + usize::from(result.is_ok()));
            if result.is_ok() && !program.action_properties.is_empty() {
                self.return_to(m, parent);
                m.load(program.stride, state);
                result = program.demand(m, &program.action_properties, Site::ActionProperty);
            }
            if let Err(failure) = result {
                let failure = failure.at(m.export_state(&state[..program.variables]).ok());
                out.list.truncate(kept);
                out.words.truncate(kept * width);
                return Err(failure);
            }
        }
        Ok(())
    }

    /// Labels the steps from `first` on, and then the stuttering step.
    pub(crate) fn label(
        &self,
        worker: &mut Worker,
        parent: &[Value],
        out: &mut Successors<Value>,
        first: usize,
    ) -> Result<(), Failure> {
        let (program, m) = (&self.program, &mut worker.machine);
        let Some(liveness) = &program.liveness else { return Ok(()) };
        self.return_to(m, parent);
        liveness.label_state(program, m, &mut worker.bits)?;
        worker.ever.iter_mut().zip(&worker.bits).for_each(|(ever, bits)| *ever |= bits);
        let steps = out
            .words
            .chunks_exact(parent.len())
            .zip(&out.list)
            .skip(first)
            .map(|(state, successor)| (state, successor.cut));
        for (state, cut) in steps.chain([(parent, false)]) {
            let start = out.labels.len();
            worker.bits.iter().for_each(|&bits| out.labels.push(bits));
            if !cut {
                m.load(program.stride, state);
                let labelled = liveness.label_step(program, m, &mut out.labels[start..], state == parent);
                let successor = Some(&state[..program.variables]).filter(|_| state != parent);
                labelled.map_err(|failure| failure.at(successor.and_then(|state| m.export_state(state).ok())))?;
            }
        }
        Ok(())
    }
}
