//! An evidence ledger in tracefield's JSONL format: entries cite what they rest on, and fall with it.
//!
//! A line keeps its bytes until something in it changes, and then all the others. Nothing recurses over the graph.

#![no_std]

extern crate alloc;

mod aggregate;
mod check;
mod class;
mod entry;
mod error;
mod graph;
mod history;
mod index;
mod ledger;
mod marks;
mod object;
mod report;
mod runs;
mod structure;
mod undo;
mod view;
mod withdraw;

pub use aggregate::{Aggregate, Conclusion, DEFAULT_STAGE, Ruling};
pub use check::{Check, Finding, Findings, Summary};
pub use class::{Class, classify};
pub use entry::{Entry, Kind, Meta, NewEntry, Status};
pub use error::Error;
pub use history::{Action, Event, FLOW, Stamp};
pub use ledger::{Ledger, Torn};
pub use report::{Graph, Impact, Node};
pub use runs::Run;
pub use undo::Undone;
pub use view::View;
pub use withdraw::Withdrawal;
