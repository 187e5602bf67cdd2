//! Which variable to decide next, and when to restart.
//!
//! A query starts *focused*: the latest variable in a conflict comes first, and restarts follow the glue. That order
//! costs nothing to set up, which suits short queries. A long query alternates it with a *stable* mode, which has
//! decaying scores in a heap and restarts rarely.

use alloc::vec::Vec;

use ravel_circuit::Lit;

use super::propagate::Value;

/// Move-to-front in an array whose end is the front. A variable that moves leaves behind a 0, which is always assigned.
#[derive(Default)]
struct Queue {
    vars: Vec<u32>,
    /// For each variable, one more than its index in `vars`, or 0.
    ends: Vec<u32>,
    holes: usize,
    /// No variable from this index on is unset.
    cursor: usize,
}

impl Queue {
    fn move_to_front(&mut self, var: usize) {
        if let Some(index) = self.ends[var].checked_sub(1) {
            self.vars[index as usize] = 0;
            self.holes += 1;
        }
        self.vars.push(var as u32);
        self.ends[var] = self.vars.len() as u32;
    }

    fn close_holes(&mut self) {
        if self.holes > self.vars.len() / 2 {
            self.vars.retain(|&var| var != 0);
            for (index, &var) in self.vars.iter().enumerate() {
                self.ends[var as usize] = index as u32 + 1;
            }
            (self.holes, self.cursor) = (0, self.vars.len());
        }
    }
}

const ABSENT: u32 = u32::MAX;

#[derive(Default)]
struct Heap {
    vars: Vec<u32>,
    indices: Vec<u32>,
    scores: Vec<f32>,
}

impl Heap {
    fn put(&mut self, index: usize, var: u32) {
        self.vars[index] = var;
        self.indices[var as usize] = index as u32;
    }

    fn score_at(&self, index: usize) -> f32 {
        self.scores[self.vars[index] as usize]
    }

    fn raise(&mut self, mut index: usize) {
        let (var, score) = (self.vars[index], self.score_at(index));
        while index > 0 && self.score_at((index - 1) / 2) < score {
            self.put(index, self.vars[(index - 1) / 2]);
            index = (index - 1) / 2;
        }
        self.put(index, var);
    }

    fn insert(&mut self, var: usize) {
        if self.indices[var] == ABSENT {
            self.vars.push(var as u32);
            self.raise(self.vars.len() - 1);
        }
    }

    fn pop(&mut self) -> Option<usize> {
        let top = *self.vars.first()? as usize;
        let last = self.vars.pop()?;
        self.indices[top] = ABSENT;
        if !self.vars.is_empty() {
            let mut index = 0;
            while 2 * index + 1 < self.vars.len() {
                let left = 2 * index + 1;
                let child =
                    left + usize::from(left + 1 < self.vars.len() && self.score_at(left + 1) > self.score_at(left));
                if self.score_at(child) <= self.scores[last as usize] {
                    break;
                }
                self.put(index, self.vars[child]);
                index = child;
            }
            self.put(index, last);
        }
        Some(top)
    }
}

/// The conflicts of a query's first turn in each mode.
const FIRST_TURN: u64 = 1000;
const STABLE_RESTART: u64 = 512;
const DECAY: f32 = 0.95;

#[derive(Default)]
pub struct Order {
    queue: Queue,
    heap: Heap,
    increment: f32,
    stable: bool,
    /// Turns that this query has had, and conflicts in the present one.
    turns: u64,
    in_turn: u64,
    since_restart: u64,
    /// Knuth's pair for the Luby sequence.
    luby: (u64, u64),
    recent_glue: f32,
    usual_glue: f32,
    conflicts: u64,
}

impl Order {
    pub fn add_var(&mut self) {
        self.queue.ends.push(0);
        self.heap.indices.push(ABSENT);
        self.heap.scores.push(0.0);
    }

    /// Makes a variable eligible, before `start_query`.
    #[inline]
    pub fn admit(&mut self, var: usize) {
        if self.queue.ends[var] == 0 {
            self.queue.move_to_front(var);
        }
    }

    pub fn forget_all(&mut self) {
        self.queue.ends.fill(0);
        self.queue.vars.clear();
        (self.queue.holes, self.queue.cursor) = (0, 0);
    }

    pub fn is_stable(&self) -> bool {
        self.stable
    }

    pub fn start_query(&mut self) {
        (self.stable, self.turns, self.in_turn, self.since_restart) = (false, 0, 0, 0);
        self.queue.cursor = self.queue.vars.len();
    }

    #[inline]
    pub fn unassigned(&mut self, var: usize) {
        if self.stable {
            self.heap.insert(var);
        } else {
            self.queue.cursor = self.queue.cursor.max(self.queue.ends[var] as usize);
        }
    }

    pub fn next(&mut self, values: &[Value]) -> Option<usize> {
        let is_unset = |var: usize| values[Lit::of(var).0 as usize] == Value::Unset;
        if self.stable {
            return core::iter::from_fn(|| self.heap.pop()).find(|&var| is_unset(var));
        }
        self.queue.cursor = self.queue.vars[..self.queue.cursor].iter().rposition(|&var| is_unset(var as usize))?;
        Some(self.queue.vars[self.queue.cursor] as usize)
    }

    /// Favours the variables of a conflict, which are still assigned.
    pub fn conflict(&mut self, vars: &mut [u32], glue: u32) {
        self.conflicts += 1;
        self.in_turn += 1;
        self.since_restart += 1;
        self.recent_glue += (glue as f32 - self.recent_glue) / self.conflicts.min(32) as f32;
        self.usual_glue += (glue as f32 - self.usual_glue) / self.conflicts.min(8192) as f32;
        if !self.stable {
            vars.sort_unstable_by_key(|&var| self.queue.ends[var as usize]);
            vars.iter().for_each(|&var| self.queue.move_to_front(var as usize));
            return self.queue.close_holes();
        }
        self.increment = self.increment.max(1.0) / DECAY;
        if self.increment > 1e30 {
            self.heap.scores.iter_mut().for_each(|score| *score *= 1e-30);
            self.increment *= 1e-30;
        }
        for &var in &*vars {
            self.heap.scores[var as usize] += self.increment;
            if self.heap.indices[var as usize] != ABSENT {
                self.heap.raise(self.heap.indices[var as usize] as usize);
            }
        }
    }

    /// Whether to restart now. It changes the mode when its turn is over.
    pub fn restarts(&mut self) -> bool {
        let round = self.turns / 2 + 1;
        if self.in_turn >= FIRST_TURN * round * round {
            (self.stable, self.turns, self.in_turn, self.luby) = (!self.stable, self.turns + 1, 0, (1, 1));
            self.queue.cursor = self.queue.vars.len();
            if self.stable {
                self.queue.vars.iter().rev().for_each(|&var| self.heap.insert(var as usize));
            }
        } else if self.stable {
            let (u, v) = self.luby;
            if self.since_restart < STABLE_RESTART * v {
                return false;
            }
            self.luby = if u & u.wrapping_neg() == v { (u + 1, 1) } else { (u, 2 * v) };
        } else if self.since_restart < 20 || self.recent_glue < 1.1 * self.usual_glue {
            return false;
        }
        self.since_restart = 0;
        true
    }
}
