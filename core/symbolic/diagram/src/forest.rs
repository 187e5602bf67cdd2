//! Sets of vectors under one order of the counters, and the operations on them.

use alloc::sync::Arc;
use alloc::vec;
use alloc::vec::Vec;
use core::sync::atomic::{AtomicU32, Ordering::Relaxed};

use ravel_base::{Lease, Meter, Stop};
use spin::Mutex;

use crate::cache::{Cache, Call, Op};
use crate::condition::Conditions;
use crate::levels::Levels;
use crate::machine::{Machine, Stack};
use crate::order::Order;
use crate::pace::{SLICE, pause};
use crate::relation::{Relation, Relations};
use crate::store::{ANYWHERE, EMPTY, END, Edge, Node, Store};
use crate::{Condition, Direction, Layers, Outcome, System};

/// The most bytes for one forest, which is also at most half of the meter's limit.
const MOST_BYTES: usize = 2 << 30;
/// Collecting forgets results that may be needed again, so it waits for this many words.
const FIRST_COLLECTION: usize = 1 << 24;

pub(crate) fn allowance(meter: &Meter) -> usize {
    MOST_BYTES.min(meter.memory_limit() / 2)
}

/// It belongs to the forest that made it, and keeps its nodes alive.
#[derive(Clone, Debug, Default)]
pub struct Set(Arc<AtomicU32>);

impl Set {
    fn node(&self) -> Node {
        self.0.load(Relaxed)
    }

    pub fn is_empty(&self) -> bool {
        self.node() == EMPTY
    }
}

impl PartialEq for Set {
    fn eq(&self, other: &Set) -> bool {
        self.node() == other.node()
    }
}

/// Some of the events, in both directions.
#[derive(Clone, Copy, Debug)]
pub struct Events([Relation; 2]);

/// Its operations pause after each slice of work, and any number of them may be under way. A clone is the same forest.
/// The locks only let paused jobs move between threads: one thread at a time may use a forest.
#[derive(Clone)]
pub struct Forest(Arc<Mutex<Inner>>);

struct Inner {
    machine: Machine,
    /// For each event, its first link in both directions.
    events: Vec<[u32; 2]>,
    /// Those that nobody else holds are garbage.
    sets: Vec<Set>,
    stacks: Vec<Arc<Mutex<Stack>>>,
    pause_at: u64,
    collect_at: usize,
    meter: Arc<Meter>,
    allowance: usize,
    leases: Vec<Lease>,
    leased: usize,
}

impl Forest {
    /// `order` has the counters of each level, from the top. Each counter is in it once.
    pub fn new(system: &System, order: &[Vec<u32>], meter: &Arc<Meter>) -> Forest {
        let (levels, mut relations) = (Levels::new(order, &system.initial), Relations::new());
        let mut links = |changes| {
            [Direction::Forward, Direction::Backward].map(|direction| relations.event(changes, direction, &levels))
        };
        let events: Vec<_> = system.events.iter().map(|changes| links(changes)).collect();
        let [forward, backward, local_steps] = [(0, false), (1, false), (1, true)].map(|(direction, with_idle)| {
            let mut starting = vec![Vec::new(); order.len() + 1];
            for (links, changes) in events.iter().zip(&system.events) {
                if with_idle || changes.iter().any(|change| change.adds != 0) {
                    starting[relations.top_of(links[direction]) as usize].push(links[direction]);
                }
            }
            starting.into_iter().map(|links| relations.any_of(links)).collect()
        });
        let local = [forward, backward];
        let (store, cache, conditions) = (Store::new(), Cache::new(), Conditions::new());
        let allowance = allowance(meter);
        Forest(Arc::new(Mutex::new(Inner {
            machine: Machine { store, cache, levels, relations, conditions, local, local_steps, work: 0 },
            events,
            sets: Vec::new(),
            stacks: Vec::new(),
            pause_at: SLICE,
            collect_at: FIRST_COLLECTION.min(allowance / 64),
            meter: meter.clone(),
            allowance,
            leases: Vec::new(),
            leased: 0,
        })))
    }

    /// How much it has done, in a unit of its own.
    pub(crate) fn work(&self) -> u64 {
        self.0.lock().machine.work
    }

    pub(crate) fn bytes(&self) -> usize {
        self.0.lock().leased
    }

    pub(crate) fn order(&self) -> Order {
        self.0.lock().machine.levels.counters[1..].iter().rev().cloned().collect()
    }

    /// What a paused `reach` has found so far, if that is the only operation under way.
    pub(crate) fn found(&self) -> Set {
        let inner = &mut *self.0.lock();
        let node = inner.stacks.last().map_or(EMPTY, |stack| stack.lock().found(&mut inner.machine.store));
        inner.hold(node)
    }

    /// Promises that all further sets lie within one that it has now, so steps need not look outside.
    pub fn confine(&self) {
        self.0.lock().machine.levels.is_complete = true;
    }

    pub fn single(&self, vector: &[i64]) -> Outcome<Set> {
        let inner = &mut *self.0.lock();
        let Machine { levels, store, work, .. } = &mut inner.machine;
        let mut child = END;
        for level in 1..=levels.top() {
            let amounts: Vec<_> =
                levels.counters[level as usize].iter().map(|&counter| vector[counter as usize]).collect();
            child = store.node(level, &[Edge { value: levels.value(level, amounts)?, child }]);
        }
        *work += 4 * vector.len() as u64;
        Ok(inner.hold(child))
    }

    /// One member. `choose` picks a number below the one that it is given.
    pub fn member(&self, set: &Set, mut choose: impl FnMut(usize) -> usize) -> Option<Vec<i64>> {
        let Machine { levels, store, .. } = &self.0.lock().machine;
        let (mut vector, mut node) = (vec![0; levels.homes.len()], Some(set.node()).filter(|&node| node != EMPTY)?);
        for level in (1..=levels.top()).rev() {
            let edge = store.edges(node)[choose(store.edges(node).len())];
            for (&counter, &amount) in levels.counters[level as usize].iter().zip(levels.amounts(level, edge.value)) {
                vector[counter as usize] = amount;
            }
            node = edge.child;
        }
        Some(vector)
    }

    pub fn contains(&self, set: &Set, vector: &[i64]) -> bool {
        let Machine { levels, store, .. } = &self.0.lock().machine;
        let below = |node: Node, level: u32| {
            let amounts: Vec<_> =
                levels.counters[level as usize].iter().map(|&counter| vector[counter as usize]).collect();
            Some(store.child(node, levels.find(level, &amounts)?)).filter(|&child| child != EMPTY)
        };
        !set.is_empty() && (1..=levels.top()).rev().try_fold(set.node(), below).is_some()
    }

    pub fn layers(&self, set: &Set) -> Outcome<Layers> {
        let inner = self.0.lock();
        Layers::new(&inner.machine.store, &inner.machine.levels, set.node(), &inner.meter)
    }

    pub fn events(&self, events: impl Iterator<Item = usize> + Clone) -> Events {
        let inner = &mut *self.0.lock();
        let links = |direction: usize| events.clone().map(|event| inner.events[event][direction]).collect::<Vec<_>>();
        Events([links(0), links(1)].map(|links| inner.machine.relations.any_of(links)))
    }

    /// The terms are counters with factors, whose sizes add up to less than 2^31.
    pub fn at_most(&self, terms: &[(u32, i64)], most: i64) -> Condition {
        let machine = &mut self.0.lock().machine;
        machine.work += 8 * terms.len() as u64;
        Condition(machine.conditions.at_most(terms, most, &machine.levels))
    }

    /// The conjunction if `all`, and else the disjunction.
    pub fn join(&self, all: bool, parts: &[Condition]) -> Condition {
        Condition(self.0.lock().machine.conditions.join(all, parts.iter().map(|part| part.0).collect()))
    }

    pub async fn union(&self, left: &Set, right: &Set) -> Outcome<Set> {
        self.set(Call::new(Op::Union, 0, left.node(), right.node())).await
    }

    pub async fn meet(&self, left: &Set, right: &Set) -> Outcome<Set> {
        self.set(Call::new(Op::Meet, 0, left.node(), right.node())).await
    }

    pub async fn minus(&self, left: &Set, right: &Set) -> Outcome<Set> {
        self.set(Call::new(Op::Minus, 0, left.node(), right.node())).await
    }

    pub async fn select(&self, set: &Set, condition: Condition) -> Outcome<Set> {
        self.set(Call::new(Op::Select, condition.0, set.node(), 0)).await
    }

    /// Some of the members that satisfy the condition, if there are any.
    pub async fn find(&self, set: &Set, condition: Condition) -> Outcome<Set> {
        self.set(Call::new(Op::Find, condition.0, set.node(), 0)).await
    }

    /// The largest value of a sum in a set that is not empty.
    pub async fn most(&self, set: &Set, terms: &[(u32, i64)]) -> Outcome<i64> {
        let sum = {
            let machine = &mut self.0.lock().machine;
            machine.conditions.sum(terms, &machine.levels)
        };
        self.run(Call::new(Op::Most, sum, set.node(), 0), |_, most| i64::from(most as i32)).await
    }

    /// The members of `within` that one of the events leads to.
    pub async fn step(&self, direction: Direction, events: Events, from: &Set, within: &Set) -> Outcome<Set> {
        let relation = events.0[direction as usize];
        self.set(Call::step(relation, from.node(), within.node())).await
    }

    /// Whether no event leads out of the set.
    pub async fn is_closed(&self, direction: Direction, events: Events, set: &Set) -> Outcome<bool> {
        let image = self.set(Call::step(events.0[direction as usize], set.node(), ANYWHERE)).await?;
        Ok(self.minus(&image, set).await?.is_empty())
    }

    /// The ends of the paths that start in `from` and lie in `within`, from first to last.
    pub async fn close(&self, direction: Direction, from: &Set, within: &Set) -> Outcome<Set> {
        let op = if direction == Direction::Forward { Op::Forward } else { Op::Backward };
        let from = self.meet(from, within).await?;
        self.set(Call::new(op, 0, from.node(), within.node())).await
    }

    /// The starts of the paths in `set` that are endless, or end in its part `ends`.
    pub async fn trim(&self, set: &Set, ends: &Set) -> Outcome<Set> {
        self.set(Call::new(Op::Trim, 0, set.node(), ends.node())).await
    }

    /// All that events lead to.
    pub async fn reach(&self, from: &Set) -> Outcome<Set> {
        self.set(Call::new(Op::Forward, 0, from.node(), ANYWHERE)).await
    }

    async fn set(&self, call: Call) -> Outcome<Set> {
        self.run(call, Inner::hold).await
    }

    /// Nodes move during a pause, so the call goes on a stack before the first, and `keep` takes the result at once.
    async fn run<T>(&self, call: Call, keep: impl Fn(&mut Inner, u32) -> T) -> Outcome<T> {
        let stack = Arc::new(Mutex::new(Stack::default()));
        let mut result = {
            let inner = &mut *self.0.lock();
            inner.machine.work += 16;
            let known = inner.machine.known(call.op(), call).map(|result| keep(inner, result));
            if known.is_none() {
                stack.lock().start(call);
                inner.stacks.retain(|stack| Arc::strong_count(stack) > 1);
                inner.stacks.push(stack.clone());
            }
            known
        };
        loop {
            {
                let inner = &mut *self.0.lock();
                if result.is_none() {
                    result = inner.machine.run(&mut stack.lock(), inner.pause_at)?.map(|result| keep(inner, result));
                }
                if inner.machine.work >= inner.pause_at {
                    inner.pause_at = inner.machine.work + SLICE;
                    inner.tidy()?;
                } else if let Some(result) = result {
                    return Ok(result);
                }
            }
            pause().await;
        }
    }
}

impl Inner {
    fn hold(&mut self, node: Node) -> Set {
        if self.sets.len() == self.sets.capacity() {
            self.sets.retain(|set| Arc::strong_count(&set.0) > 1);
            self.sets.reserve(self.sets.len() + 64);
        }
        let set = Set(Arc::new(AtomicU32::new(node)));
        self.sets.push(set.clone());
        set
    }

    /// Collects garbage, grows the cache and counts the memory.
    fn tidy(&mut self) -> Result<(), Stop> {
        if self.machine.store.len() > self.collect_at {
            self.collect();
            let (live, most) = (self.machine.store.len(), self.allowance / 32);
            self.collect_at = self.collect_at.max(live * 3).min(most);
            if live > most / 4 * 3 {
                return Err(Stop::Memory);
            }
        }
        let cache = self.machine.cache.bytes();
        if self.machine.cache.is_crowded() && cache <= self.allowance / 16 && self.lease(2 * cache).is_ok() {
            self.machine.cache.double();
        }
        self.lease(0)
    }

    fn lease(&mut self, more: usize) -> Result<(), Stop> {
        let Machine { store, cache, levels, relations, conditions, .. } = &self.machine;
        let bytes = store.bytes() + cache.bytes() + levels.bytes + relations.bytes + conditions.bytes() + more;
        if bytes > self.allowance {
            return Err(Stop::Memory);
        }
        if bytes > self.leased {
            let wanted = bytes + bytes / 16;
            self.leases.push(self.meter.lease(wanted - self.leased)?);
            self.leased = wanted;
        }
        Ok(())
    }

    fn collect(&mut self) {
        self.sets.retain(|set| Arc::strong_count(&set.0) > 1);
        self.stacks.retain(|stack| Arc::strong_count(stack) > 1);
        let mut roots: Vec<_> = self.sets.iter().map(Set::node).collect();
        self.stacks.iter().for_each(|stack| roots.extend(stack.lock().nodes()));
        let marks = self.machine.store.mark(roots);
        self.machine.store.keep(&marks);
        self.machine.cache.keep(&marks);
        self.sets.iter().for_each(|set| set.0.store(marks.moved(set.node()), Relaxed));
        self.stacks.iter().for_each(|stack| stack.lock().relocate(&marks));
    }
}
