//! The loop around the kernel: it writes queries on this thread, while solvers answer earlier ones on others.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

use ravel_report::numbers::{counted, grouped};
use ravel_tla_proof::{Answer, Checker, Query};

use crate::cache::{Cache, Entry};
use crate::limit::Limit;
use crate::solver::Program;
use crate::{Options, STEP_SECONDS};

/// How often progress is told.
const TICK: Duration = Duration::from_millis(100);

#[derive(Default)]
pub struct Tally {
    pub queries: u64,
    pub cached: u64,
    /// What solvers spent on each obligation.
    pub seconds: BTreeMap<usize, f64>,
    /// The obligations whose latest query was cut short by the limit.
    pub cut: BTreeSet<usize>,
}

/// The cache, with the keys of the queries that each obligation has had so far.
struct Memory {
    cache: Cache,
    keys: BTreeMap<usize, Vec<String>>,
}

impl Memory {
    fn recall(&mut self, query: &Query) -> Option<Entry> {
        let keys = self.keys.entry(query.obligation).or_default();
        keys.push(self.cache.key(&query.text));
        self.cache.get(keys.last()?)
    }

    fn note_proof(&mut self, obligation: usize) {
        let keys = self.keys.remove(&obligation).unwrap_or_default();
        if let Some((last, earlier)) = keys.split_last() {
            self.cache.put(last, Entry::Proved);
            earlier.iter().filter(|key| *key != last).for_each(|key| self.cache.put(key, Entry::ProvedLater));
        }
    }
}

/// Returns once every query is answered, or the limit is reached. No solver is running then.
pub fn run(
    checker: &mut Checker,
    wanted: &BTreeSet<usize>,
    program: &Result<Program, String>,
    options: &Options,
    limit: Limit,
    progress: &dyn Fn(&str),
) -> Tally {
    let cores = || thread::available_parallelism().map_or(1, usize::from);
    let workers = options.workers.map_or_else(cores, |workers| workers as usize);
    let cache = program.as_ref().ok().filter(|_| !options.no_cache).and_then(Cache::open);
    let mut memory = cache.map(|cache| Memory { cache, keys: BTreeMap::new() });
    let (mut tally, mut running, mut told) = (Tally::default(), 0, Instant::now());
    let (sender, answers) = mpsc::channel::<(Query, Answer, f64)>();
    thread::scope(|scope| {
        loop {
            if told.elapsed() >= TICK {
                let proved = wanted.iter().filter(|&&it| checker.outcomes()[it].is_proved()).count() as u64;
                let (all, seconds) = (counted(wanted.len() as u64, "obligation"), limit.elapsed() as u64);
                progress(&format!("proving: {} of {all}, {seconds} s", grouped(proved)));
                told = Instant::now();
            }
            let has_room = running < workers && limit.reached().is_none();
            if let Some(query) = has_room.then(|| checker.next_query()).flatten() {
                match (program, memory.as_mut().and_then(|memory| memory.recall(&query))) {
                    (Err(reason), _) => checker.answer(&query, Answer::Unavailable(reason.clone())),
                    (_, Some(Entry::Proved)) => {
                        tally.cached += 1;
                        checker.answer(&query, Answer::Proved);
                    }
                    (_, Some(Entry::ProvedLater)) => checker.answer(&query, Answer::GaveUp),
                    (Ok(program), None) => {
                        let (sender, seconds) =
                            (sender.clone(), options.step_timeout.unwrap_or(STEP_SECONDS) * query.share);
                        scope.spawn(move || {
                            let start = Instant::now();
                            let answer = program.ask(&query, seconds, &|| limit.reached().is_some());
                            let _ = sender.send((query, answer, start.elapsed().as_secs_f64()));
                        });
                        running += 1;
                        tally.queries += 1;
                    }
                }
            } else if running == 0 {
                break;
            } else if let Ok((query, answer, seconds)) = answers.recv_timeout(TICK) {
                running -= 1;
                *tally.seconds.entry(query.obligation).or_default() += seconds;
                match (&answer, &mut memory) {
                    (Answer::Proved, Some(memory)) => memory.note_proof(query.obligation),
                    (Answer::TimedOut, _) if limit.reached().is_some() => _ = tally.cut.insert(query.obligation),
                    _ => {}
                }
                checker.answer(&query, answer);
            }
        }
    });
    tally
}
