//! `ravel ledger new`, `run` and `web-input`, with the mock and with a script for a model.

#![cfg(all(unix, feature = "agents"))]

mod concluding;
mod flows;
mod limits;
mod mistakes;
mod resuming;
mod stage;
mod web;
