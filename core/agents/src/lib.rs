//! Keeps AI agents in line: guards for tool calls, and coordination protocols.
//!
//! Both rest on one primitive, the `Stepper`: keep the states of a spec that fit the events so far, and step them by
//! the next event. A [`Guard`] does that with a policy, and a [`Monitor`] with a protocol.

#![no_std]
#![warn(missing_docs)]

extern crate alloc;

mod guard;
mod protocol;
mod stepper;
mod words;

pub use guard::{Guard, TRACE_BYTES, read_event};
pub use protocol::{Automata, Inquiry, Monitor, Protocol, Scaffold, Tool, read_topology, scaffold, variable};
pub use stepper::FITTING_STATES;
