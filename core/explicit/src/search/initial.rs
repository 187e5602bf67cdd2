//! The first level of the search. Initial states are checked as they appear, since there may be no end to them.

use alloc::vec::Vec;
use core::mem::take;
use core::ops::ControlFlow::{Break, Continue};

use ravel_base::Stop;

use super::{Flow, Search, TASK, TASKS, flow};
use crate::expand::{Candidate, Ending, Harvest};
use crate::model::append;
use crate::path::{Link, NO_PARENT};
use crate::{Model, Outcome, Successor, team};

/// How many ways a task of seeds has at most.
const TASK_WAYS: usize = 1024;

impl<M: Model> Harvest<M> {
    fn add_initial(&mut self, successor: Successor, state: &[M::Word]) {
        let link = Link { parent: NO_PARENT, choice: 0 };
        let generated = self.generated + 1;
        self.candidates.push(Candidate {
            changes: successor.changes,
            link,
            cut: successor.cut,
            action: successor.action,
            generated,
        });
        self.fingerprints.push(successor.fingerprint);
        append(&mut self.words, state);
        self.generated += successor.ways;
    }

    fn end_initial(mut self, result: Result<(), M::Fault>) -> Self {
        self.ending = result.err().map(|fault| Ending::Fault { fault, parent: NO_PARENT });
        self
    }
}

impl<M: Model<Word: 'static>> Search<M> {
    pub(super) fn found(&mut self, model: &M, founder: &mut M::Worker) -> Flow<M> {
        match model.ways_per_seed().filter(|_| self.hands.len() > 1) {
            Some(ways) => self.found_together(model, founder, TASK_WAYS.div_ceil(ways) * model.width()),
            None => self.found_alone(model, founder),
        }
    }

    fn found_alone(&mut self, model: &M, founder: &mut M::Worker) -> Flow<M> {
        let (mut harvests, mut open) = (Vec::new(), Harvest::<M>::default());
        let (mut choices, mut flow) = (0, Continue(()));
        let result = model.initial(founder, &mut |successor, state| {
            open.add_initial(successor, state);
            if open.candidates.len() == TASK {
                harvests.push(take(&mut open));
            }
            if harvests.len() == TASKS {
                flow = self.settle_initial(model, take(&mut harvests), &mut choices);
            }
            if flow.is_break() { Break(()) } else { Continue(()) }
        });
        flow?;
        harvests.push(open.end_initial(result));
        self.settle_initial(model, harvests, &mut choices)
    }

    /// A task is `task_words` words of seeds.
    fn found_together(&mut self, model: &M, founder: &mut M::Worker, task_words: usize) -> Flow<M> {
        let (mut seeds, mut choices, mut flow) = (Vec::new(), 0, Continue(()));
        let result = model.sow(founder, &mut |_, seed| {
            append(&mut seeds, seed);
            if seeds.len() == task_words * TASKS {
                flow = self.sprout(model, &take(&mut seeds), task_words, &mut choices);
            }
            if flow.is_break() { Break(()) } else { Continue(()) }
        });
        flow?;
        self.sprout(model, &seeds, task_words, &mut choices)?;
        self.settle(model, Vec::from([Harvest::default().end_initial(result)]))
    }

    fn sprout(&mut self, model: &M, seeds: &[M::Word], task_words: usize, choices: &mut u32) -> Flow<M> {
        let tasks: Vec<_> = seeds.chunks(task_words).collect();
        let harvests = team::share(&mut self.hands, tasks.len(), |hand, task| {
            let mut harvest = Harvest::<M>::default();
            let result = tasks[task].chunks_exact(model.width()).try_for_each(|seed| {
                model.sprout(&mut hand.worker, seed, &mut |successor, state| {
                    harvest.add_initial(successor, state);
                    Continue(())
                })
            });
            let failed = result.is_err();
            flow(harvest.end_initial(result), failed)
        });
        self.settle_initial(model, harvests, choices)
    }

    /// `choices` counts the initial states so far, duplicates included.
    fn settle_initial(&mut self, model: &M, mut harvests: Vec<Harvest<M>>, choices: &mut u32) -> Flow<M> {
        for candidate in harvests.iter_mut().flat_map(|harvest| &mut harvest.candidates) {
            candidate.link.choice = *choices;
            *choices += 1;
            if *choices == u32::MAX {
                return Break(Outcome::Stopped(Stop::States));
            }
        }
        self.settle(model, harvests)
    }
}
