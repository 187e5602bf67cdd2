//! The search on a toy model, against a plain breadth-first search.

use std::collections::HashSet;
use std::sync::Arc;

use ravel_base::{Budget, MemoryHost, Meter, Step, Stop};
use ravel_explicit::{Counts, Fingerprint, Model, Outcome, Search, Settings, Sink, Successor, Successors};

/// Numbers below `size`, where `n` leads to `2n`, `3n + 1` and `n + 7`.
struct Numbers {
    size: u64,
    bad: Option<u64>,
}

#[derive(Debug, PartialEq)]
struct Bad(Option<Stop>);

impl From<Stop> for Bad {
    fn from(stop: Stop) -> Bad {
        Bad(Some(stop))
    }
}

impl Numbers {
    fn next(&self, n: u64) -> [u64; 3] {
        [2 * n, 3 * n + 1, n + 7].map(|next| next % self.size)
    }
}

fn successor(n: u64) -> Successor {
    let fingerprint =
        Fingerprint((n + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15), (n + 1).wrapping_mul(0xd1b5_4a32_d192_ed03));
    Successor { fingerprint, ways: 1, cut: false, action: 0, changes: ravel_explicit::Changes::ALL }
}

impl Model for Numbers {
    type Word = u64;
    type Worker = ();
    type Fault = Bad;

    fn width(&self) -> usize {
        1
    }

    fn worker(&self) {}

    fn initial(&self, (): &mut (), sink: &mut Sink<u64>) -> Result<(), Bad> {
        let _ = sink(successor(0), &[0]);
        Ok(())
    }

    fn expand(&self, (): &mut (), state: &[u64], out: &mut Successors<u64>) -> Result<(), Bad> {
        self.next(state[0]).into_iter().for_each(|next| out.push(successor(next), &[next]));
        Ok(())
    }

    fn admits(&self, (): &mut (), _: &[u64]) -> Result<bool, Bad> {
        Ok(true)
    }

    fn check(&self, (): &mut (), state: &[u64], _: Option<ravel_explicit::Changes>) -> Result<(), Bad> {
        if self.bad == Some(state[0]) { Err(Bad(None)) } else { Ok(()) }
    }
}

/// Pauses after every batch.
fn search(model: &Numbers, workers: usize, max_states: Option<u64>, memory: Option<usize>) -> (Outcome<Bad>, Counts) {
    let meter = Meter::new(Arc::new(MemoryHost::default()), None, memory);
    let mut search =
        Search::new(model, Settings { workers, deadlock: true, max_states, in_order: false }, Vec::new(), &meter)
            .expect("room to start");
    loop {
        if let Step::Done(outcome) = search.run(model, Budget { seconds: 0.0 }) {
            return (outcome, search.counts());
        }
    }
}

fn levels(model: &Numbers) -> Vec<Vec<u64>> {
    let mut seen = HashSet::from([0]);
    let next_level = |level: &Vec<u64>| {
        let next: Vec<_> = level.iter().flat_map(|&n| model.next(n)).filter(|&n| seen.insert(n)).collect();
        (!next.is_empty()).then_some(next)
    };
    std::iter::successors(Some(vec![0]), next_level).collect()
}

#[test]
fn counts_are_those_of_a_plain_search() {
    let model = Numbers { size: 100_003, bad: None };
    let depth = levels(&model).len() as u64;
    for workers in [1, 2, 8] {
        let (outcome, counts) = search(&model, workers, None, None);
        assert!(matches!(outcome, Outcome::Complete));
        assert_eq!(
            counts,
            Counts { distinct: 100_003, generated: 1 + 3 * 100_003, depth, initial: 1, ..Counts::default() }
        );
    }
}

#[test]
fn a_trace_is_shortest_and_replays() {
    let model = Numbers { size: 100_003, bad: Some(77_777) };
    let (Outcome::Failed(Bad(None), path), _) = search(&model, 3, None, None) else { panic!("no violation") };
    let states = path.replay(&model, &mut ()).expect("a replay").concat();
    assert_eq!(Some(states.len() - 1), levels(&model).iter().position(|level| level.contains(&77_777)));
    assert!(states.windows(2).all(|step| model.next(step[0]).contains(&step[1])));
    assert_eq!(states.last(), Some(&77_777));
}

#[test]
fn limits_stop_the_search() {
    let model = Numbers { size: 1_000_003, bad: None };
    let (outcome, counts) = search(&model, 2, Some(5000), None);
    assert!(matches!(outcome, Outcome::Stopped(Stop::States)));
    assert_eq!(counts.distinct, 5000);
    assert!(matches!(search(&model, 2, None, Some(1 << 20)).0, Outcome::Stopped(Stop::Memory)));
}
