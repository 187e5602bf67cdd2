//! Builds the reachable set. No estimate tells good orders from bad ones for sure, so orders are tried out: first on
//! copies of the system with smaller amounts, if that makes a difference, and then in a race.

use alloc::boxed::Box;
use alloc::collections::VecDeque;
use alloc::sync::Arc;
use alloc::vec::Vec;

use num_bigint::BigUint;
use ravel_base::{Meter, Stop};

use crate::forest::allowance;
use crate::order::{Order, Planner};
use crate::pace::{Job, SLICE, advance, pause};
use crate::{Failure, Forest, Outcome, Set, System};

/// The slices that the first guess gets alone, which is enough for most small systems.
const FIRST_TRY: u64 = 12;
/// The slices for one order on a smaller copy.
const REHEARSAL: u64 = 96;
const MOST_RUNNERS: usize = 6;
/// The work after which runners are first compared. It doubles with each lap.
const FIRST_LAP: u64 = 8 * SLICE;

#[derive(Clone)]
pub struct Explored {
    pub forest: Forest,
    pub initial: Set,
    pub reachable: Set,
    work: u64,
}

struct Runner {
    forest: Forest,
    job: Job<'static, Outcome<Explored>>,
    /// How many vectors it had after each lap.
    found: Vec<BigUint>,
}

impl Runner {
    fn new(system: &System, order: &Order, meter: &Arc<Meter>) -> Runner {
        let forest = Forest::new(system, order, meter);
        let (own, initial) = (forest.clone(), forest.single(&system.initial));
        let job = Box::pin(async move {
            let initial = initial?;
            Ok(Explored { reachable: own.reach(&initial).await?, work: own.work(), forest: own, initial })
        });
        Runner { forest, job, found: Vec::new() }
    }

    /// Works until it is done, or has done this much in all.
    async fn run(&mut self, work: u64) -> Option<Outcome<Explored>> {
        while self.forest.work() < work {
            pause().await;
            if let Some(outcome) = advance(&mut self.job) {
                return Some(outcome);
            }
        }
        None
    }

    async fn run_laps(&mut self, work: u64) -> Option<Outcome<Explored>> {
        while FIRST_LAP << self.found.len() <= work {
            if let Some(outcome) = self.run(FIRST_LAP << self.found.len()).await {
                return Some(outcome);
            }
            let layers = self.forest.layers(&self.forest.found());
            let count = async { layers?.count(&[]).await };
            let found = count.await.map(|counts| counts.0).unwrap_or_default();
            self.found.push(found);
        }
        self.run(work).await
    }
}

fn both_ways(orders: impl IntoIterator<Item = Order>) -> Vec<Order> {
    orders.into_iter().flat_map(|order| [order.clone(), order.into_iter().rev().collect()]).collect()
}

pub async fn explore(system: &System, meter: &Arc<Meter>) -> Outcome<Explored> {
    let mut planner = Planner::new(system).await?;
    let guesses = planner.propose(3, FIRST_TRY).await;
    if let Some(Ok(explored)) = Runner::new(system, &guesses[0], meter).run(FIRST_TRY * SLICE).await {
        return Ok(explored);
    }
    planner.rewind();
    let orders = both_ways(planner.propose(24, 64).await);
    let rehearsed = rehearse(system, &orders, meter).await;
    race(system, planner, rehearsed.is_some(), rehearsed.unwrap_or(orders).into(), meter).await
}

/// The further back a runner is, the smaller is its share. Unless the orders were ranked by a rehearsal, one that finds
/// more with the same work overtakes.
async fn race(
    system: &System,
    mut planner: Planner<'_>,
    is_ranked: bool,
    mut waiting: VecDeque<Order>,
    meter: &Arc<Meter>,
) -> Outcome<Explored> {
    let (mut runners, mut joined, mut room, mut pace) = (Vec::<Runner>::new(), 0u64, MOST_RUNNERS, FIRST_LAP);
    loop {
        let is_due = |joined: u64| pace >= joined.pow(2) * if is_ranked { 32 * SLICE } else { 3 * SLICE };
        while runners.is_empty() || room > 1 && is_due(joined) {
            if waiting.is_empty() {
                waiting.extend(both_ways(planner.propose(4, 64).await));
            }
            runners.truncate(room - 1);
            runners.extend(waiting.pop_front().map(|order| Runner::new(system, &order, meter)));
            joined += 1;
        }
        let mut at = 0;
        while let Some(runner) = runners.get_mut(at) {
            let share = pace / (at as u64 + 1).pow(if is_ranked { 3 } else { 2 });
            match runner.run_laps(share.max(FIRST_LAP)).await {
                Some(Ok(explored)) => {
                    return Ok(explored);
                }
                // Only a level of several counters can run out of values through the fault of the order.
                Some(Err(Failure::Range)) if runner.forest.order().len() < system.initial.len() => {
                    waiting.retain(|order| order.len() == system.initial.len());
                    planner.stop_sharing();
                    runners.remove(at);
                }
                Some(Err(Failure::Stopped(Stop::Memory))) if room > 1 => {
                    runners.remove(at);
                    room = runners.len().max(1);
                }
                Some(Err(failure)) => return Err(failure),
                None => {
                    for place in (0..at).rev().take_while(|_| !is_ranked) {
                        let lap = runners[place + 1].found.iter().zip(&runners[place].found).next_back();
                        if lap.is_none_or(|(own, ahead)| own <= ahead) {
                            break;
                        }
                        runners.swap(place, place + 1);
                    }
                    at += 1;
                }
            }
            if runners.len() > 1 && runners.iter().map(|runner| runner.forest.bytes()).sum::<usize>() > allowance(meter)
            {
                runners.pop();
                room = runners.len();
            }
        }
        pace += pace / 4;
    }
}

/// The system with no amount much above `most`, unless that is not much smaller.
fn shrunk(system: &System, most: i64) -> Option<System> {
    let largest = system.initial.iter().copied().max().filter(|&largest| largest >= 2 * most)?;
    let mut least = alloc::vec![1; system.initial.len()];
    for change in system.events.iter().flatten() {
        least[change.counter as usize] = change.needs.max(least[change.counter as usize]);
    }
    let shrink = |(&amount, least): (&i64, i64)| amount.min(least.max(most / 2).max(amount * most / largest));
    let initial: Vec<_> = system.initial.iter().zip(least).map(shrink).collect();
    (initial != system.initial).then(|| System { initial, events: system.events.clone(), groups: Vec::new() })
}

/// Puts first what did best on ever larger copies of the system, and adds what sifting makes of the winners.
/// A copy that stays tiny has lost what makes the system hard, and says nothing.
async fn rehearse(system: &System, orders: &[Order], meter: &Arc<Meter>) -> Option<Vec<Order>> {
    let (mut orders, mut most, mut field, mut is_telling) = (orders.to_vec(), 2, 32, false);
    while let Some(copy) = shrunk(system, most) {
        let mut heat = Heat { system: &copy, meter, results: Vec::new(), best: None, limit: REHEARSAL * SLICE };
        heat.run(&orders[..field.min(orders.len())]).await;
        let Some(work) = heat.results.first().map(|best| best.0) else { break };
        heat.sift(REHEARSAL / 2).await;
        let placed: Vec<_> = heat.results.into_iter().map(|result| result.1).collect();
        orders.retain(|order| !placed.contains(order));
        orders.splice(..0, placed);
        is_telling = work > 2 * SLICE;
        if work > REHEARSAL * SLICE / 8 {
            break;
        }
        (most, field) = (2 * most, (field * 2 / 3).max(6));
    }
    is_telling.then_some(orders)
}

/// Orders that are tried one after another, each only for as long as it might be among the best.
struct Heat<'a> {
    system: &'a System,
    meter: &'a Arc<Meter>,
    /// With their costs, the best first.
    results: Vec<(u64, Order)>,
    best: Option<Explored>,
    limit: u64,
}

/// The size counts as well as the work, since all that follows pays for it again and again.
fn cost(explored: &Explored) -> Outcome<u64> {
    Ok(explored.work + 32 * explored.forest.layers(&explored.reachable)?.size() as u64)
}

impl Heat<'_> {
    async fn run(&mut self, orders: &[Order]) {
        let mut spent = 0;
        for order in orders {
            if spent > 4 * self.limit || self.results.iter().any(|result| result.1 == *order) {
                continue;
            }
            let limit = self.results.first().map_or(self.limit, |best| best.0 + best.0 / 4);
            let mut runner = Runner::new(self.system, order, self.meter);
            let outcome = runner.run(limit).await;
            spent += runner.forest.work();
            let Some((cost, explored)) = outcome.and_then(Result::ok).and_then(|it| Some((cost(&it).ok()?, it))) else {
                continue;
            };
            let place = self.results.partition_point(|result| result.0 <= cost);
            self.results.insert(place, (cost, order.clone()));
            if place == 0 {
                self.best = Some(explored);
            }
        }
    }

    async fn sift(&mut self, slices: u64) {
        let Some(Ok(mut layers)) = self.best.as_ref().map(|best| best.forest.layers(&best.reachable)) else { return };
        let order = layers.sift(slices).await;
        self.run(&both_ways([order])).await;
    }
}

/// Looks for an order with a much smaller diagram, which pays when many fixpoints are to come.
pub async fn improve(system: &System, explored: Explored, meter: &Arc<Meter>) -> Option<Explored> {
    let before = cost(&explored).ok()?;
    let results = alloc::vec![(before, explored.forest.order())];
    let mut heat = Heat { system, meter, results, best: Some(explored), limit: REHEARSAL / 2 * SLICE };
    if before < heat.limit {
        heat.run(&both_ways(Planner::new(system).await.ok()?.propose(16, 48).await)).await;
    }
    heat.sift(2 * REHEARSAL).await;
    heat.best.filter(|_| heat.results[0].0 < before / 4 * 3)
}
