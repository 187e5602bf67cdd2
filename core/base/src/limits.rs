//! Limits that hold on every platform. `docs/limits.md` lists them for users.

/// The largest input file, in bytes.
pub const FILE_BYTES: usize = 16 << 20;

/// How deeply expressions, proofs and modules may nest in a source file.
pub const NESTING: usize = 200;

/// The most elements that a set, function or sequence may have when it is held in memory as a list.
pub const LISTED: u64 = 10_000_000;

/// The most elements that a quantifier or an assignment steps through, one at a time.
pub const STEPPED: u64 = 1 << 32;

/// How deeply sets and functions may nest inside one value.
pub const VALUE_DEPTH: u32 = 250;
