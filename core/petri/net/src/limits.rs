//! Limits on nets and formulas. `docs/limits.md` lists them for users.

/// The most tokens in a place, and the largest weight of an arc. A search that would pass it gives up.
pub const TOKENS: i64 = 1 << 40;

/// The most places, after unfolding. It is also the most that the factors of a sum may add up to, without their signs,
/// so no sum overflows.
pub const PLACES: usize = 1 << 21;

/// The largest constant in a comparison, without its sign. No sum is larger.
pub const CONSTANT: i64 = 1 << 61;

/// The largest net or property file, in bytes.
pub const FILE_BYTES: usize = 1 << 30;

/// How deeply XML elements may nest.
pub const ELEMENT_DEPTH: usize = 10_000;

/// How deeply formulas, terms and sorts may nest. A chain of one associative operator counts once.
pub const NESTING: usize = ravel_base::limits::NESTING;

/// The most transitions, after unfolding.
pub const TRANSITIONS: usize = 1 << 22;

/// The most arcs, after unfolding.
pub const ARCS: usize = 1 << 26;

/// The most components of a product sort, counting those of the products in it.
pub const COMPONENTS: usize = 64;

/// The most colours of a sort.
pub const COLOURS: u64 = 1 << 60;

/// The most variables of a transition, counting each component of a product.
pub const VARIABLES: usize = 256;

/// The most terms that named operators and parts of partitions may add to a net when they are inlined.
pub const INLINED: usize = 1 << 20;

/// The most colours that are listed for one marking or arc, with those of its operands.
pub const LISTED: usize = 4 * PLACES;

/// The most operators that unfolding may evaluate.
pub const UNFOLDING_STEPS: u64 = 1 << 30;

/// The most places and transitions of the unfolded net that the formulas of one file may mention, with repeats.
pub const MENTIONS: usize = 1 << 26;
