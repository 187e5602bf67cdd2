//! Petri nets and their formulas: reading, unfolding and plain firing. Nothing here searches.

#![no_std]

extern crate alloc;

mod colour;
mod failure;
mod formula;
pub mod limits;
mod logic;
mod model;
mod names;
mod net;
mod pnml;
mod predicate;
mod properties;
pub mod refutation;
mod replay;
mod spending;
mod syntax;
mod xml;

pub use failure::Failure;
pub use formula::{Formula, Property, Query};
pub use model::{Arc, Model, Node, Point};
pub use net::{Net, Run, Transition};
pub use pnml::read_net;
pub use predicate::{Predicate, Sum};
pub use properties::read_properties;
pub use replay::confirm;
pub use syntax::parse_formula;
