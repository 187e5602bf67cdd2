//! The evaluator, tested through specs as users write them.

mod actions;
mod blocked;
mod expressions;
mod limits;
mod messages;
mod search;
mod support;
mod temporal;
