//! Answers questions about a Petri net with a portfolio of engines. `docs/petri.md` describes them.

#![no_std]

extern crate alloc;

mod algebra;
mod answer;
mod board;
mod breadth;
mod claim;
mod deep;
pub mod diagrams;
pub mod engine;
mod examination;
mod game;
mod jobs;
mod lower;
mod reduce;
mod round;
mod sat;
mod shorten;
#[cfg(test)]
mod tests;
mod walk;

pub use answer::{Answer, Question, Space, Technique, Value};
pub use examination::{Examination, Options, Progress};
