//! Parsers for TLA+ modules and their configuration files.

#![no_std]
