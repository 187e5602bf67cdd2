//! Why a file was not read, a design not encoded, or a run not confirmed.

use alloc::format;
use alloc::string::String;
use core::fmt;

use ravel_base::Stop;

use crate::MAX_GATES;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    /// Counted from 1.
    Line(usize),
    /// An offset from 0, in or after the gates of a binary file, where there are no lines to count.
    Byte(usize),
}

/// A fault in a design or in a witness. The message has no control characters.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ReadError {
    /// A kebab-case name that never changes. `docs/errors.md` lists them.
    pub code: &'static str,
    pub place: Place,
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EncodeError {
    /// The encoding needs more than [`MAX_GATES`] gates. A coarser precision may fit.
    TooLarge,
    Stopped(Stop),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ReplayError {
    /// It is no run of the design, or it does not violate the property. The text says why.
    Refused(String),
    Stopped(Stop),
}

impl Place {
    pub(crate) fn error(self, code: &'static str, message: impl Into<String>) -> ReadError {
        ReadError { code, place: self, message: message.into() }
    }
}

impl ReplayError {
    pub(crate) fn constraint(constraint: usize, step: usize) -> ReplayError {
        ReplayError::Refused(format!("constraint {constraint} is false in step {step}"))
    }

    pub(crate) fn never_bad(label: &str) -> ReplayError {
        ReplayError::Refused(format!("the bad property {label} is true in no step"))
    }
}

impl From<Stop> for EncodeError {
    fn from(stop: Stop) -> Self {
        EncodeError::Stopped(stop)
    }
}

impl From<Stop> for ReplayError {
    fn from(stop: Stop) -> Self {
        ReplayError::Stopped(stop)
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Place::Line(line) => write!(f, "line {line}"),
            Place::Byte(byte) => write!(f, "byte {byte}"),
        }
    }
}

impl fmt::Display for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}: {}", self.place, self.message)
    }
}

impl fmt::Display for EncodeError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            EncodeError::TooLarge => write!(f, "the design needs more than {MAX_GATES} gates"),
            EncodeError::Stopped(_) => f.write_str("a limit was reached while the design was being encoded"),
        }
    }
}

impl fmt::Display for ReplayError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            ReplayError::Refused(reason) => f.write_str(reason),
            ReplayError::Stopped(_) => f.write_str("a limit was reached while the run was being replayed"),
        }
    }
}
