//! Explicit-state search over any model.

#![no_std]
