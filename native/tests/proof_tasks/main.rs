//! `ravel proof grade` and `ravel proof bench`, with a real z3, which `./dev` installs.
#![cfg(all(feature = "proofs", unix))]

mod bench;
mod cheats;
mod false_goals;
mod grading;
mod stage;
