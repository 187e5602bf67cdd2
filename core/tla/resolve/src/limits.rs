//! The limits on what is loaded. They hold on every platform.

/// The most modules that one spec may use.
pub const MODULES: usize = 1000;

/// The longest chain of modules that extend or instantiate each other.
pub const MODULE_DEPTH: usize = 100;

/// The most expressions and names in the copies that INSTANCE makes, all together.
pub const INSTANCE_SIZE: usize = 1_000_000;

/// How many constants, and how many formulas, a proposed configuration considers.
pub const PROPOSED: usize = 500;

/// How many definitions deep the conjuncts of a SPECIFICATION or PROPERTY may lie.
pub const FORMULA_DEPTH: usize = 500;

/// The most parts that the SPECIFICATION and the PROPERTY formulas may have, once their definitions are unfolded.
pub const FORMULA_SIZE: usize = 200_000;
