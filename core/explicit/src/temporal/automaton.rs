//! Automata for formulas with "next" and "until".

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
