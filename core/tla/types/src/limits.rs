//! The limits that keep inference short on any input. Past each but the last, a type only becomes less exact.

/// A type that nests deeper is `Any`. So is one that contains itself.
pub const DEPTH: u32 = 20;

/// A type that has more parts is `Any`.
pub const PARTS: u32 = 2_000;

/// A longer tuple is a sequence.
pub const TUPLE: usize = 24;

/// A union of more record shapes is a function of strings.
pub const SHAPES: usize = 64;

/// How many strings a type tells apart.
pub const STRINGS: usize = 64;

/// How many tests on the way to an expression narrow the types in it.
pub const FACTS: u32 = 48;

/// For how many outcomes of those tests a `LET` definition is run. Further uses go without them.
pub const NARROWINGS: u32 = 100;

/// For how many lists of argument types one operator is run. Further calls take their arguments to be `Any`.
pub const CONTEXTS: u32 = 2_000;

/// How many runs of one recursive operator may be under way, with different operators or variables as arguments.
pub const ACTIVATIONS: usize = 8;

/// The most conflicts that are reported.
pub const CONFLICTS: usize = 100;

/// The most expressions that are visited and parts of types that are built, in all.
pub const STEPS: usize = 10_000_000;
