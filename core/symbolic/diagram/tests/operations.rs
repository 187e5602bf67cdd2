//! Operations agree with plain sets, on systems large enough to pause them, and with so little memory that nodes move.

use std::collections::BTreeSet;
use std::sync::Arc;

use fastrand::Rng;
use ravel_base::{MemoryHost, Meter, Stop};
use ravel_diagram::Direction::{Backward, Forward};
use ravel_diagram::pace::{Job, advance};
use ravel_diagram::{Change, Explored, Failure, Forest, Set, System, explore, improve};

type Plain = BTreeSet<Vec<i64>>;

fn finish<T>(job: impl Future<Output = T> + Send) -> T {
    let mut job: Job<T> = Box::pin(job);
    std::iter::repeat_with(|| advance(&mut job)).flatten().next().unwrap()
}

fn meter(bytes: usize) -> Arc<Meter> {
    Meter::new(Arc::new(MemoryHost::default()), None, Some(bytes))
}

/// Each event moves one unit, and may need another counter not to be zero.
fn system(random: &mut Rng, counters: u32, amount: i64) -> System {
    let event = |_| {
        let mut chosen: Vec<_> = (0..counters).collect();
        random.shuffle(&mut chosen);
        let changes = chosen.into_iter().zip([(1, -1), (0, 1), (1, 0)]).take(random.usize(2..4));
        changes.map(|(counter, (needs, adds))| Change { counter, needs, adds }).collect()
    };
    let initial = (0..counters).map(|counter| if counter < 2 { amount } else { 0 }).collect();
    System { initial, events: (0..3 * counters).map(event).collect(), groups: vec![vec![2, 3]] }
}

fn after(system: &System, vector: &[i64]) -> Vec<Vec<i64>> {
    let fire = |changes: &Vec<Change>| {
        let mut next = vector.to_vec();
        changes.iter().for_each(|change| next[change.counter as usize] += change.adds);
        changes.iter().all(|change| vector[change.counter as usize] >= change.needs).then_some(next)
    };
    system.events.iter().filter_map(fire).collect()
}

fn closure(system: &System, from: impl Iterator<Item = Vec<i64>>, admits: impl Fn(&Vec<i64>) -> bool) -> Plain {
    let (mut seen, mut stack) = (Plain::new(), Vec::from_iter(from));
    while let Some(vector) = stack.pop() {
        if admits(&vector) && seen.insert(vector.clone()) {
            stack.extend(after(system, &vector));
        }
    }
    seen
}

fn assert_same(forest: &Forest, set: &Set, plain: &Plain) {
    assert_eq!(finish(forest.layers(set).unwrap().count(&[])).unwrap().0, plain.len().into());
    assert!(plain.iter().all(|vector| forest.contains(set, vector)));
}

#[test]
fn operations_agree_with_plain_sets() {
    for seed in 0..6 {
        let (random, meter) = (&mut Rng::with_seed(seed), meter(4 << 20));
        let system = system(random, 8, 3);
        let (reversed, all) = (system.reversed(), closure(&system, [system.initial.clone()].into_iter(), |_| true));
        let explored = finish(explore(&system, &meter)).unwrap();
        let Explored { forest, reachable, .. } = finish(improve(&system, explored.clone(), &meter)).unwrap_or(explored);
        let events = forest.events(0..system.events.len());
        assert_same(&forest, &reachable, &all);
        assert!(finish(forest.is_closed(Forward, events, &reachable)).unwrap());
        for _ in 0..12 {
            let [(left, plain_left), (right, plain_right)] = [(); 2].map(|()| {
                let (terms, most): (Vec<_>, _) =
                    ((0..8).map(|at| (at, random.i64(-9..10))).collect(), random.i64(-9..10));
                let sum =
                    |vector: &Vec<i64>| terms.iter().map(|&(at, factor)| factor * vector[at as usize]).sum::<i64>();
                assert_eq!(finish(forest.most(&reachable, &terms)).ok(), all.iter().map(sum).max());
                let set = finish(forest.select(&reachable, forest.at_most(&terms, most))).unwrap();
                (set, all.iter().filter(|vector| sum(vector) <= most).cloned().collect::<Plain>())
            });
            let mut endless = plain_left.clone();
            loop {
                let before = endless.clone();
                endless.retain(|vector| after(&system, vector).iter().any(|next| before.contains(next)));
                if endless == before {
                    break;
                }
            }
            let within = |vector: &Vec<i64>| plain_right.contains(vector);
            let image = |system| plain_left.iter().flat_map(|vector| after(system, vector)).filter(within).collect();
            let none = Set::default();
            let mut jobs: Vec<(Job<_>, Plain)> = vec![
                (Box::pin(forest.union(&left, &right)), &plain_left | &plain_right),
                (Box::pin(forest.meet(&left, &right)), &plain_left & &plain_right),
                (Box::pin(forest.minus(&left, &right)), &plain_left - &plain_right),
                (Box::pin(forest.step(Forward, events, &left, &right)), image(&system)),
                (Box::pin(forest.step(Backward, events, &left, &right)), image(&reversed)),
                (Box::pin(forest.close(Forward, &left, &right)), closure(&system, plain_left.iter().cloned(), within)),
                (
                    Box::pin(forest.close(Backward, &left, &right)),
                    closure(&reversed, plain_left.iter().cloned(), within),
                ),
                (Box::pin(forest.trim(&left, &none)), endless),
            ];
            while !jobs.is_empty() {
                jobs.retain_mut(|(job, plain)| {
                    advance(job).map(|set| assert_same(&forest, &set.unwrap(), plain)).is_none()
                });
            }
        }
    }
}

#[test]
fn orders_from_smaller_copies_count_right() {
    // 80 units go round a ring of 8 counters, so they can be spread in any of (87 choose 7) ways.
    let moving = |from: u32| {
        vec![Change { counter: from, needs: 1, adds: -1 }, Change { counter: (from + 3) % 8, needs: 0, adds: 1 }]
    };
    let system =
        System { initial: vec![80, 0, 0, 0, 0, 0, 0, 0], events: (0..8).map(moving).collect(), groups: vec![] };
    let Explored { forest, reachable, .. } = finish(explore(&system, &meter(1 << 30))).unwrap();
    let ways = |units: u64| (1..8).fold(1, |ways, at| ways * (units + at) / at);
    let counts = finish(forest.layers(&reachable).unwrap().count(&system.events));
    assert_eq!(counts, Ok((ways(80).into(), (8 * ways(79)).into())));
}

#[test]
fn it_stops_at_the_memory_limit_and_gives_all_back() {
    let (system, meter) = (system(&mut Rng::with_seed(1), 12, 400), meter(1 << 20));
    assert_eq!(finish(explore(&system, &meter)).err(), Some(Failure::Stopped(Stop::Memory)));
    assert_eq!(meter.bytes_used(), 0);
}
