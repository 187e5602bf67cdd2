//! The coordination service, and running a protocol's agents.
