//! SAT, and the engines that decide bit-level transition systems with it.

#![no_std]

extern crate alloc;
