//! Certificates and their checkers, which depend on no search engine.

#![no_std]

extern crate alloc;
