//! The lessons of the tutorial.

#![no_std]
