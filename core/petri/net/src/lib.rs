//! Petri nets and their formulas: reading, unfolding and plain firing. Nothing here searches.

#![no_std]

extern crate alloc;

mod formula;
pub mod limits;
mod model;
mod net;
mod predicate;
pub mod refutation;

pub use formula::{Formula, Property, Query};
pub use model::{Arc, Model, Node, Point};
pub use net::{Net, Run, Transition};
pub use predicate::{Predicate, Sum};
