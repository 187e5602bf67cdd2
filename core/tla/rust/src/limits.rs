//! The limits past which a spec is refused. `docs/limits.md` lists them for users.

/// How deeply expressions, conjuncts and calls may nest.
pub const DEPTH: usize = 400;

/// The most expressions that are translated, counting each time that one is.
pub const STEPS: usize = 1_000_000;

/// The most parts in one type.
pub const PARTS: usize = 2_000;

/// How often the type of a recursion or a fold may grow, and for how many types one recursion may be under way.
pub const ROUNDS: usize = 10;

/// The most permutations in a SYMMETRY.
pub const PERMUTATIONS: usize = 5_040;
