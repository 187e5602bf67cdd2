//! Traces. A search keeps a link for each state, and the states of a trace are computed again.

use alloc::vec::Vec;
use core::ops::ControlFlow;

use crate::{Counts, Model, Successors};

/// How a state was first reached: as successor number `choice` of the state with rank `parent`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Link {
    pub parent: u32,
    pub choice: u32,
}

/// The parent of an initial state.
pub(crate) const NO_PARENT: u32 = u32::MAX;

/// A way through a model: which initial state, then which successor at each step. It may be empty.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Path(pub Vec<u32>);

impl Path {
    /// The choice of the step that changes nothing.
    pub const STUTTER: u32 = u32::MAX;

    /// The states along the path, lasting. `None` if the model no longer makes them.
    pub fn replay<M: Model>(&self, model: &M, worker: &mut M::Worker) -> Option<Vec<Vec<M::Word>>> {
        let Some((&first, steps)) = self.0.split_first() else { return Some(Vec::new()) };
        let (mut states, mut passed) = (Vec::new(), 0);
        // A fault after the wanted state is of no interest, here or below: it may be the very one that is being traced.
        model.locate(worker, 0, &Counts::default());
        let _ = model.initial(worker, &mut |_, state| {
            if passed == first {
                states.push(state.to_vec());
                return ControlFlow::Break(());
            }
            passed += 1;
            ControlFlow::Continue(())
        });
        let mut out = Successors::default();
        for &choice in steps {
            if choice == Path::STUTTER {
                states.push(states.last()?.clone());
                continue;
            }
            model.locate(worker, states.len() as u64, &Counts::default());
            let _ = model.expand(worker, states.last()?, &mut out);
            let mut state = out.words.chunks_exact(model.width()).nth(choice as usize)?.to_vec();
            model.keep(worker, &mut state).ok()?;
            states.push(state);
            out.clear();
            model.release(worker);
        }
        (!states.is_empty()).then_some(states)
    }
}
