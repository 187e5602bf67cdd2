//! Answers questions about a Petri net with a portfolio of engines. `docs/petri.md` describes them.

#![no_std]

extern crate alloc;

mod answer;
pub mod diagrams;
pub mod engine;
mod examination;

pub use answer::{Answer, Question, Space, Technique, Value};
pub use examination::{Examination, Options, Progress};
