//! The command `ravel guard`.
