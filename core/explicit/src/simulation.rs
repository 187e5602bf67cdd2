//! Random walks. Walk number `n` depends only on the seed and on `n`, so any number of workers finds the same first fault.

use alloc::collections::BTreeMap;
use alloc::sync::Arc;
use alloc::vec;
use alloc::vec::Vec;
use core::ops::ControlFlow::{self, Break, Continue};

use fastrand::Rng;
use ravel_base::{Budget, Lease, Meter, Step};

use crate::outcome::stopped;
use crate::record::{self, Steps};
use crate::temporal::{Graph, Question};
use crate::{Counts, Cycle, Fingerprint, Model, Outcome, Path, Settings, Successors, team};

/// How many walks each worker takes between two looks at the limits.
const WALKS: usize = 16;

#[derive(Clone, Copy, Debug)]
pub struct Walks {
    pub seed: u64,
    /// The most states in one walk.
    pub depth: u64,
    /// Without a number, it goes on until something stops it.
    pub count: Option<u64>,
}

struct Start<W> {
    choice: u32,
    fingerprint: Fingerprint,
    state: Vec<W>,
    _lease: Lease,
}

pub struct Simulation<M: Model> {
    settings: Settings,
    walks: Walks,
    questions: Vec<Question>,
    meter: Arc<Meter>,
    workers: Vec<M::Worker>,
    starts: Option<Vec<Start<M::Word>>>,
    counts: Counts,
}

type Flow<M, T = ()> = ControlFlow<Outcome<<M as Model>::Fault>, T>;

impl<M: Model> Simulation<M> {
    pub fn new(model: &M, settings: Settings, walks: Walks, questions: Vec<Question>, meter: &Arc<Meter>) -> Self {
        let workers =
            (0..if settings.in_order { 1 } else { settings.workers.max(1) }).map(|_| model.worker()).collect();
        Self { settings, walks, questions, meter: meter.clone(), workers, starts: None, counts: Counts::default() }
    }

    pub fn counts(&self) -> Counts {
        self.counts
    }

    pub fn workers(&self) -> impl Iterator<Item = &M::Worker> {
        self.workers.iter()
    }

    /// `Complete` means that all the walks have been taken.
    pub fn run(&mut self, model: &M, budget: Budget) -> Step<Outcome<M::Fault>> {
        self.advance(model, budget).break_value().map_or(Step::Paused, Step::Done)
    }

    fn advance(&mut self, model: &M, budget: Budget) -> Flow<M> {
        let pause = self.meter.host().now() + budget.seconds;
        let mut starts = match self.starts.take() {
            Some(starts) => starts,
            None => self.find_starts(model)?,
        };
        loop {
            let left = self.walks.count.map_or(u64::MAX, |count| count - self.counts.walks);
            if left == 0 || starts.is_empty() {
                return Break(Outcome::Complete);
            }
            stopped(self.meter.poll())?;
            let batch = left.min((WALKS * self.workers.len()) as u64) as usize;
            let done = team::share(&mut self.workers, batch, |worker, task| {
                let counts = Counts { walks: self.counts.walks + task as u64, ..self.counts };
                let mut walker = Walker { model, worker, counts, path: Path::default(), generated: 0 };
                let flow = walker.walk(&starts, self.settings, self.walks, &self.questions, &self.meter);
                let result = (walker.generated, walker.path.0.len() as u64, flow);
                if result.2.is_break() { Break(result) } else { Continue(result) }
            });
            for (generated, depth, flow) in done {
                self.counts.generated += generated;
                self.counts.depth = self.counts.depth.max(depth);
                self.counts.walks += 1;
                flow?;
                if self.settings.max_states.is_some_and(|most| self.counts.generated >= most) {
                    return Break(Outcome::Stopped(ravel_base::Stop::States));
                }
            }
            if model.start_compaction(&mut self.workers.iter_mut().collect::<Vec<_>>(), false) {
                for start in &mut starts {
                    fail::<M, _>(model.keep(&mut self.workers[0], &mut start.state), &Path::default())?;
                }
                model.end_compaction(&mut self.workers.iter_mut().collect::<Vec<_>>());
            }
            if self.meter.host().now() >= pause {
                self.starts = Some(starts);
                return Continue(());
            }
        }
    }

    fn find_starts(&mut self, model: &M) -> Flow<M, Vec<Start<M::Word>>> {
        let (worker, mut found, mut full) = (&mut self.workers[0], Vec::new(), Ok(()));
        let result = model.initial(worker, &mut |successor, state| match self.meter.lease(64 + size_of_val(state)) {
            Ok(_lease) => {
                found.push((
                    successor.cut,
                    Start {
                        choice: found.len() as u32,
                        fingerprint: successor.fingerprint,
                        state: state.to_vec(),
                        _lease,
                    },
                ));
                Continue(())
            }
            Err(stop) => {
                full = Err(stop);
                Break(())
            }
        });
        stopped(full)?;
        let mut starts = Vec::new();
        for (cut, start) in found {
            let path = Path(vec![start.choice]);
            self.counts.generated += 1;
            model.locate(worker, 1, &self.counts);
            let admitted = !cut && fail::<M, _>(model.admits(worker, &start.state), &path)?;
            fail::<M, _>(model.check(worker, &start.state, None), &path)?;
            model.release(worker);
            starts.extend(admitted.then_some(start));
        }
        self.counts.initial = starts.len() as u64;
        fail::<M, _>(result, &Path::default())?;
        Continue(starts)
    }
}

fn fail<M: Model, T>(result: Result<T, M::Fault>, path: &Path) -> Flow<M, T> {
    result.map_or_else(|fault| Break(Outcome::Failed(fault, path.clone())), Continue)
}

struct Walker<'a, M: Model> {
    model: &'a M,
    worker: &'a mut M::Worker,
    counts: Counts,
    path: Path,
    generated: u64,
}

impl<M: Model> Walker<'_, M> {
    fn walk(
        &mut self,
        starts: &[Start<M::Word>],
        settings: Settings,
        walks: Walks,
        questions: &[Question],
        meter: &Arc<Meter>,
    ) -> Flow<M> {
        let model = self.model;
        // Numbers are drawn as 64 bits, so that they are the same on every platform.
        let mut rng = Rng::with_seed(Rng::with_seed(walks.seed).u64(..) ^ Rng::with_seed(!self.counts.walks).u64(..));
        let start = &starts[rng.u64(..starts.len() as u64) as usize];
        let (mut state, mut fingerprint, mut out) = (start.state.clone(), start.fingerprint, Successors::default());
        let (mut nodes, mut steps) = (BTreeMap::new(), Vec::new());
        self.path.0.push(start.choice);
        'walk: while (self.path.0.len() as u64) < walks.depth {
            out.clear();
            model.release(self.worker);
            model.locate(self.worker, self.path.0.len() as u64, &self.counts);
            if let Err(fault) = model.expand(self.worker, &state, &mut out) {
                return Break(Outcome::Failed(fault, self.path.clone()));
            }
            if out.list.is_empty() && settings.deadlock {
                return Break(Outcome::Deadlock(self.path.clone()));
            }
            if model.atoms().is_some() && *nodes.entry(fingerprint).or_insert(steps.len() as u32) == steps.len() as u32
            {
                let mut own = Steps::default();
                own.add(&out, &[out.list.len() as u32]);
                steps.push(own);
            }
            // A state that is cut off is checked, and then another is tried.
            let mut choices: Vec<usize> = (0..out.list.len()).collect();
            while !choices.is_empty() {
                let choice = choices.swap_remove(rng.u64(..choices.len() as u64) as usize);
                state.copy_from_slice(&out.words[choice * model.width()..][..model.width()]);
                fail::<M, _>(model.keep(self.worker, &mut state), &self.path)?;
                self.path.0.push(choice as u32);
                self.generated += 1;
                model.locate(self.worker, self.path.0.len() as u64, &self.counts);
                let admitted = !out.list[choice].cut && fail::<M, _>(model.admits(self.worker, &state), &self.path)?;
                fail::<M, _>(model.check(self.worker, &state, Some(crate::Changes::ALL)), &self.path)?;
                if admitted {
                    fingerprint = out.list[choice].fingerprint;
                    if self.generated.is_multiple_of(1 << 10) {
                        stopped(meter.poll())?;
                    }
                    continue 'walk;
                }
                self.path.0.pop();
            }
            break;
        }
        let Some(atoms) = model.atoms() else { return Continue(()) };

        // Any fair cycle among the states of the walk counts, whether or not the walk went round it.
        let ranks: Vec<Vec<_>> =
            steps.iter().map(|own| own.targets.iter().map(|target| nodes.get(target).copied()).collect()).collect();
        let mut graph = Graph::new(atoms, meter);
        stopped(steps.iter().zip(&ranks).try_for_each(|(own, ranks)| own.push_to(&mut graph, atoms, ranks)))?;
        graph.set_initial(1);
        let Some((question, lasso)) = stopped(record::first_violation(questions, &graph, meter))? else {
            return Continue(());
        };
        let choice = |(from, to): (u32, u32)| match from == to {
            true => Some(Path::STUTTER),
            false => ranks[from as usize].iter().position(|&rank| rank == Some(to)).map(|choice| choice as u32),
        };
        let path: Option<_> = [Some(start.choice)].into_iter().chain(record::steps_of(&lasso).map(choice)).collect();
        Break(Outcome::Cycle(path.map(|path| Cycle { question, path: Path(path), loop_start: lasso.loop_start })))
    }
}
