//! Automata for formulas with "next" and "until".

use alloc::collections::BTreeMap;
use alloc::vec;
use alloc::vec::Vec;

/// It starts in state 0, reads one valuation with each move, and accepts if each mark comes again and again.
#[derive(Clone, Debug, Default)]
pub struct Automaton {
    /// Those of each state.
    pub moves: Vec<Vec<Move>>,
    /// The bits that are marks. There is at least one.
    pub marks: u64,
    /// A state that accepts whatever follows.
    pub content: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Move {
    /// The atoms that must be true, and those that must be false, one bit each.
    pub needs: u64,
    pub bans: u64,
    pub target: u32,
    pub marks: u64,
}

impl Move {
    #[inline]
    pub fn allows(&self, atoms: u64) -> bool {
        atoms & self.needs == self.needs && atoms & self.bans == 0
    }
}

impl Automaton {
    /// The same language without useless or twin states. Only moves that can lie on an accepting cycle keep their marks,
    /// and the moves that lead soonest to acceptance come first.
    pub(super) fn trimmed(mut self) -> Automaton {
        self.unmark();
        let distances = self.distances();
        self.moves.iter_mut().for_each(|moves| moves.retain(|step| distances[step.target as usize] != u32::MAX));
        let mut merged = self.merged();
        let distances = merged.distances();
        for moves in &mut merged.moves {
            moves.sort_by_key(|step| (distances[step.target as usize], step.marks.count_zeros()));
        }
        merged
    }

    fn unmark(&mut self) {
        let reached = |start: usize| {
            let (mut seen, mut stack) = (vec![false; self.moves.len()], vec![start]);
            while let Some(state) = stack.pop() {
                if !core::mem::replace(&mut seen[state], true) {
                    stack.extend(self.moves[state].iter().map(|step| step.target as usize));
                }
            }
            seen
        };
        let reaches: Vec<_> = (0..self.moves.len()).map(reached).collect();
        // The least state of its strongly connected component names the component.
        let least = |state: usize| (0..state).find(|&other| reaches[state][other] && reaches[other][state]);
        let components: Vec<_> = (0..self.moves.len()).map(|state| least(state).unwrap_or(state)).collect();
        let mut present = vec![0; self.moves.len()];
        for (moves, &component) in self.moves.iter_mut().zip(&components) {
            for step in moves {
                step.marks *= u64::from(components[step.target as usize] == component);
                present[component] |= step.marks;
            }
        }
        for (moves, &component) in self.moves.iter_mut().zip(&components) {
            moves.iter_mut().for_each(|step| step.marks *= u64::from(present[component] == self.marks));
        }
    }

    /// How many moves each state is from acceptance. Being content counts as nearer than an accepting cycle.
    fn distances(&self) -> Vec<u32> {
        let own = |(state, moves): (usize, &Vec<Move>)| match moves.iter().any(|step| step.marks != 0) {
            true => 2 * u32::from(self.content != Some(state as u32)),
            false => u32::MAX,
        };
        let mut distances: Vec<_> = self.moves.iter().enumerate().map(own).collect();
        let mut changed = true;
        while core::mem::take(&mut changed) {
            for (state, moves) in self.moves.iter().enumerate().rev() {
                let through = moves.iter().map(|step| distances[step.target as usize].saturating_add(1)).min();
                if let Some(distance) = through.filter(|&distance| distance < distances[state]) {
                    (distances[state], changed) = (distance, true);
                }
            }
        }
        distances
    }

    /// The quotient by bisimulation.
    fn merged(&self) -> Automaton {
        let (mut classes, mut count) = (vec![0; self.moves.len()], 1);
        loop {
            let (mut numbers, mut moves) = (BTreeMap::new(), Vec::new());
            let class = |own: &Vec<Move>| {
                let mut own: Vec<_> =
                    own.iter().map(|step| Move { target: classes[step.target as usize], ..*step }).collect();
                own.sort_unstable();
                own.dedup();
                *numbers.entry(own).or_insert_with_key(|own| {
                    moves.push(own.clone());
                    moves.len() as u32 - 1
                })
            };
            classes = self.moves.iter().map(class).collect();
            // Classes are numbered by their first state, so if none has split, the moves have the final numbers.
            if core::mem::replace(&mut count, moves.len()) == moves.len() {
                return Automaton { moves, marks: self.marks, content: self.content.map(|it| classes[it as usize]) };
            }
        }
    }
}
