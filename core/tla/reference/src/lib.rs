//! The plain TLA+ evaluator that confirms what the fast one finds.
//!
//! It walks the resolved tree and follows `docs/semantics.md` rule by rule. It also words every evaluation error.

#![no_std]

extern crate alloc;

mod arithmetic;
mod binders;
mod blocked;
mod builtins;
mod calls;
mod compare;
mod constants;
mod context;
mod display;
mod evaluator;
mod explain;
mod explore;
mod expression;
mod functions;
mod given;
mod guard;
mod label;
mod memory;
mod natives;
mod needs;
mod outermost;
mod probe;
mod problem;
mod read;
mod scope;
mod sequences;
mod sets;
mod size;
mod skeleton;
mod states;
mod steps;
mod symmetry;
mod temporal;
mod text;
mod value;
mod walk;
mod ways;

pub use arithmetic::arithmetic;
pub use blocked::Blocked;
pub use compare::distinct;
pub use context::{Context, Interrupted, RunFacts, SearchCounts};
pub use evaluator::{Evaluator, Visit};
pub use explore::{Exploration, Outcome, explore};
pub use label::Label;
pub use natives::{Caller, counterexample, unlisted};
pub use needs::{Needs, needs};
pub use probe::{Cases, Failure, Part, Passage, Probe};
pub use problem::{Error, ErrorKind};
pub use read::{Unreadable, ValueReader};
pub use skeleton::{Shape, Skeleton, Term, Truth};
pub use symmetry::{Permutation, listed_group};
pub use text::Text;
pub use value::{Items, Rule, RuleId, Symbolic, Value};
