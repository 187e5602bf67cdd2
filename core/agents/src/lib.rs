//! Guards for tool calls, and coordination protocols.

#![no_std]
