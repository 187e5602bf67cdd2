//! What the state equation, invariants and traps say about a Petri net.

#![no_std]
