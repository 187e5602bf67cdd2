//! What the encoder refuses. `docs/limits.md` lists the same.

/// The most gates in a circuit.
pub const GATES: usize = 8_000_000;

/// The most expressions, elements and cases that are gone through for one circuit.
pub const WORK: u64 = 400_000_000;

/// The most elements that a listed set may have, and the most cases into which a value is split.
pub const ELEMENTS: u64 = 100_000;

/// The most parts that a value may have, counting a shared part at each use, and how deep they may be nested.
pub const PARTS: u64 = 4_000_000;
pub const NESTING: u32 = 48;

/// The most bits in a state.
pub const BITS: u64 = 200_000;

/// How deep a recursion that depends on the state is followed at first, and at most.
pub const FIRST_RECURSION: u32 = 12;
pub const RECURSION: u32 = 1536;
