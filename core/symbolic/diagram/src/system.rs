//! What a diagram is built from, and why it may fail.

use alloc::vec::Vec;

use ravel_base::Stop;

/// Counters that are never negative, and events that change them.
#[derive(Clone, Debug, Default)]
pub struct System {
    pub initial: Vec<i64>,
    /// Each names a counter at most once.
    pub events: Vec<Vec<Change>>,
    /// Counters that belong together. It is only a hint.
    pub groups: Vec<Vec<u32>>,
}

impl System {
    /// Its events undo those of this one.
    #[must_use]
    pub fn reversed(&self) -> System {
        let undo = |changes: &Vec<Change>| changes.iter().map(|change| change.directed(Direction::Backward)).collect();
        System {
            initial: self.initial.clone(),
            events: self.events.iter().map(undo).collect(),
            groups: self.groups.clone(),
        }
    }
}

/// The event can happen only if the counter is at least `needs`, which covers what it takes away.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Change {
    pub counter: u32,
    pub needs: i64,
    pub adds: i64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Forward,
    Backward,
}

impl Change {
    pub(crate) fn directed(self, direction: Direction) -> Change {
        match direction {
            Direction::Forward => self,
            Direction::Backward => Change { counter: self.counter, needs: self.needs + self.adds, adds: -self.adds },
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Failure {
    Stopped(Stop),
    /// A counter or a sum needs more than 31 bits, or a level has too many values.
    Range,
    /// Events lead from a reachable vector to a larger one, and so can be repeated without end.
    Unbounded,
}

impl From<Stop> for Failure {
    fn from(stop: Stop) -> Failure {
        Failure::Stopped(stop)
    }
}

pub type Outcome<T> = Result<T, Failure>;
