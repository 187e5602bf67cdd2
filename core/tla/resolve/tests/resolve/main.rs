//! Tests of `load`. What a tree means is asked of the reference evaluator.

mod config;
mod files;
mod formulas;
mod instances;
mod levels;
mod library;
mod limits;
mod names;
mod order;
mod scopes;
mod selectors;
mod support;
