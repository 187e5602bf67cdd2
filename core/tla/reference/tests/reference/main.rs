//! The evaluator, tested through specs as users write them.

mod actions;
mod expressions;
mod limits;
mod messages;
mod search;
mod support;
