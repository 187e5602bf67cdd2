//! Errors and warnings, and their places in files.

use alloc::string::String;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

/// The most characters of its line that a [`Location`] has.
/// A whole net or a generated spec may stand on one line, and every one of many findings would repeat it.
pub const LONGEST_LINE: usize = 2000;

/// A range in a file. Lines and columns count from 1, columns in characters; the end is exclusive.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Location {
    /// The path by which the host knows the file.
    pub file: String,
    /// The first line.
    pub line: u32,
    /// The first column.
    pub column: u32,
    /// The last line.
    pub end_line: u32,
    /// The column after the last character.
    pub end_column: u32,
    /// The first line, up to 2,000 characters. It is empty if the place is beyond them.
    pub source: String,
}

/// An error or a warning.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Diagnostic {
    /// Whether it is an error.
    pub severity: Severity,
    /// The stage that found it.
    pub phase: Phase,
    /// A kebab-case name that never changes. `ravel explain CODE` says what it means.
    pub code: String,
    /// Absent if it has no place in a file.
    #[serde(flatten)]
    #[cfg_attr(feature = "typescript", ts(skip))]
    pub location: Option<Location>,
    /// What is wrong.
    pub message: String,
    /// What to do about it.
    pub hint: Option<String>,
    /// Related places. For an evaluation error, the chain of operators, innermost first.
    pub notes: Vec<Note>,
}

/// A place that has to do with a diagnostic or a violation.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Note {
    /// The place.
    #[serde(flatten)]
    pub location: Location,
    /// What it has to do with it.
    pub message: String,
}

/// How serious a diagnostic is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum Severity {
    /// The work cannot go on.
    Error,
    /// The work goes on, unless warnings are denied.
    Warning,
}

/// The stage that finds a diagnostic.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum Phase {
    /// Parsing.
    Syntax,
    /// Resolving names, and checking levels and types.
    Semantic,
    /// Applying the configuration and the request's options.
    Config,
    /// Evaluating formulas.
    Evaluation,
}
