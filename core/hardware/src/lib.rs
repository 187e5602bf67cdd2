//! AIGER and BTOR2 designs: reading, simulating and encoding them.

#![no_std]

extern crate alloc;
