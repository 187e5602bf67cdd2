//! Decision diagrams over counters, with saturation.

#![no_std]
