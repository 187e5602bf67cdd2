//! Typed requests in, typed reports out: all that Ravel's shells see.

#![no_std]
