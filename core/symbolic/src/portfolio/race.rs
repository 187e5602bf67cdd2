//! Runs engines until one answers. Those on one thread take turns by ticks, so a race on one thread repeats exactly.

use alloc::boxed::Box;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::sync::atomic::{AtomicBool, Ordering::Relaxed};

use ravel_base::{Lease, Meter, Stop};

use super::Options;
use crate::engine::{Answer, Engine};

/// Turns start short, for easy problems, and grow, so that an engine does not spend its turn on refilling the caches.
const SHORTEST_TURN: u64 = 2_000;
const LONGEST_TURN: u64 = 300_000;
/// The ticks, for each unit of its share, that the engine with the shortest witnesses gets before the others start.
const HEAD_START: u64 = 2_000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// It can always give an invariant, and it may use all of the memory. Any other engine gets at most a third.
    Main,
    /// Its witness is a shortest one.
    Shortest,
    /// Left alone, it might never end.
    Endless,
    Other,
}

pub struct Entrant {
    engine: Box<dyn Engine>,
    role: Role,
    share: u64,
    spent: u64,
    lease: Option<Lease>,
    /// Why it has left the race.
    result: Option<Result<Answer, Stop>>,
}

impl Entrant {
    pub fn new(engine: Box<dyn Engine>, role: Role, share: u64) -> Entrant {
        let spent = if role == Role::Shortest { 0 } else { HEAD_START * share };
        Entrant { engine, role, share, spent, lease: None, result: None }
    }

    fn take_turn(&mut self, meter: &Arc<Meter>) -> Result<Option<Answer>, Stop> {
        meter.poll()?;
        let ticks = (self.spent / 16).clamp(SHORTEST_TURN, LONGEST_TURN);
        self.spent += ticks;
        if let Some(answer) = self.engine.run(ticks, meter)? {
            return Ok(Some(answer));
        }
        let bytes = self.engine.bytes();
        if self.role != Role::Main && bytes > meter.memory_limit() / 3 {
            return Err(Stop::Memory);
        }
        self.lease = None;
        self.lease = Some(meter.lease(bytes)?);
        Ok(None)
    }
}

pub struct Race {
    entrants: Vec<Entrant>,
    options: Options,
    depth: usize,
    /// The engine that has a proof without the invariant that is wanted.
    proved_by: Option<&'static str>,
}

impl Race {
    pub fn new(entrants: Vec<Entrant>, options: Options) -> Race {
        Race { entrants, options, depth: 0, proved_by: None }
    }

    pub fn depth(&self) -> usize {
        self.depth
    }

    /// Frees the engines.
    pub fn end(&mut self) {
        self.entrants.clear();
    }

    /// Works until the host's clock reaches `pause`, and for at least one turn.
    pub fn run(&mut self, pause: f64, meter: &Arc<Meter>) -> Result<Option<(Answer, &'static str)>, Stop> {
        let over = AtomicBool::new(false);
        on_threads(&mut self.entrants, self.options.workers, |team| {
            while let Some(next) = team.iter_mut().min_by_key(|entrant| entrant.spent / entrant.share) {
                next.result = next.take_turn(meter).transpose();
                if next.result.is_some() {
                    over.store(true, Relaxed);
                }
                if over.load(Relaxed) || meter.host().now() >= pause {
                    break;
                }
            }
        });
        self.depth = self.entrants.iter().map(|entrant| entrant.engine.depth()).fold(self.depth, usize::max);

        let mut stop = None;
        for mut entrant in core::mem::take(&mut self.entrants) {
            let name = entrant.engine.name();
            match entrant.result.take() {
                None => self.entrants.push(entrant),
                Some(Ok(Answer::Holds(None))) if self.options.wants_invariant => self.proved_by = Some(name),
                Some(Ok(answer)) => return Ok(Some((answer, name))),
                Some(Err(Stop::Memory)) => {}
                Some(Err(reason)) => stop = Some(reason),
            }
        }
        if self.proved_by.is_some() {
            self.entrants.retain(|entrant| entrant.role == Role::Main);
        }
        if self.entrants.iter().all(|entrant| entrant.role == Role::Endless) {
            stop = stop.or(Some(Stop::Memory));
        }
        match (stop, self.proved_by) {
            (None, _) => Ok(None),
            (Some(Stop::Time | Stop::Memory), Some(name)) => Ok(Some((Answer::Holds(None), name))),
            (Some(stop), _) => Err(stop),
        }
    }
}

/// Gives each of the first entrants a thread of its own, and the last thread to all of the rest.
#[cfg(feature = "parallel")]
fn on_threads(entrants: &mut [Entrant], workers: usize, work: impl Fn(&mut [Entrant]) + Sync) {
    if workers.min(entrants.len()) < 2 {
        return work(entrants);
    }
    let threads = workers.min(entrants.len()).min(rayon::current_num_threads());
    let (alone, rest) = entrants.split_at_mut(threads - 1);
    rayon::scope(|scope| {
        for team in alone.chunks_mut(1) {
            scope.spawn(|_| work(team));
        }
        work(rest);
    });
}

#[cfg(not(feature = "parallel"))]
fn on_threads(entrants: &mut [Entrant], _workers: usize, work: impl Fn(&mut [Entrant])) {
    work(entrants);
}

#[cfg(test)]
mod tests {
    use ravel_base::MemoryHost;
    use ravel_circuit::Invariant;

    use super::*;

    /// An engine that ends as it is told, after some turns.
    struct Script(&'static str, usize, Result<Answer, Stop>);

    impl Engine for Script {
        fn name(&self) -> &'static str {
            self.0
        }

        fn depth(&self) -> usize {
            0
        }

        fn bytes(&self) -> usize {
            0
        }

        fn run(&mut self, _ticks: u64, _meter: &Meter) -> Result<Option<Answer>, Stop> {
            self.1 -= 1;
            if self.1 == 0 { self.2.clone().map(Some) } else { Ok(None) }
        }
    }

    /// A slow main engine, a quick other one, and one that never ends. The clock stands still and no pause comes.
    fn winner(slow: Result<Answer, Stop>, quick: Result<Answer, Stop>, wants: bool) -> Result<&'static str, Stop> {
        let entrants = [
            (Script("slow", 50, slow), Role::Main),
            (Script("quick", 2, quick), Role::Other),
            (Script("endless", usize::MAX, Err(Stop::States)), Role::Endless),
        ];
        let entrants = entrants.map(|(script, role)| Entrant::new(Box::new(script), role, 1));
        let mut race = Race::new(entrants.into(), Options { wants_invariant: wants, ..Options::default() });
        let meter = Meter::new(Arc::new(MemoryHost::default()), None, None);
        loop {
            if let Some((_, name)) = race.run(1.0, &meter)? {
                return Ok(name);
            }
        }
    }

    #[test]
    fn a_proof_without_an_invariant_is_kept_in_reserve() {
        let (bare, full) = (|| Ok(Answer::Holds(None)), || Ok(Answer::Holds(Some(Invariant::default()))));
        assert_eq!(winner(full(), bare(), false), Ok("quick"));
        assert_eq!(winner(full(), bare(), true), Ok("slow"));
        assert_eq!(winner(Err(Stop::Time), bare(), true), Ok("quick"));
        assert_eq!(winner(Err(Stop::Memory), bare(), true), Ok("quick"));
        assert_eq!(winner(Err(Stop::Cancelled), bare(), true), Err(Stop::Cancelled));
    }

    #[test]
    fn memory_ends_the_race_only_when_no_engine_that_can_end_is_left() {
        assert_eq!(winner(Ok(Answer::Holds(None)), Err(Stop::Memory), false), Ok("slow"));
        assert_eq!(winner(Err(Stop::Memory), Err(Stop::Memory), false), Err(Stop::Memory));
    }
}
