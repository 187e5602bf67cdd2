//! Limits on nets and formulas. `docs/limits.md` lists them for users.

/// The most tokens in a place, and the largest weight of an arc. A search that would pass it gives up.
pub const TOKENS: i64 = 1 << 40;

/// The most places, after unfolding. It is also the most that the factors of a sum may add up to, without their signs,
/// so no sum overflows.
pub const PLACES: usize = 1 << 21;

/// The largest constant in a comparison, without its sign. No sum is larger.
pub const CONSTANT: i64 = 1 << 61;
