//! Why a ledger cannot be read, or refuses a change.

use alloc::format;
use alloc::string::String;
use core::fmt;

use serde::Serialize;

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Error {
    pub code: &'static str,
    /// The line of the file that is at fault, from 1.
    pub line: Option<usize>,
    pub message: String,
    pub hint: Option<String>,
}

impl Error {
    pub(crate) fn bad_line(line: usize, message: impl Into<String>) -> Self {
        Self { code: "bad-ledger", line: Some(line), message: message.into(), hint: None }
            .hint("mend or remove that line; the ledger has not been changed")
    }

    pub fn refusal(message: impl Into<String>) -> Self {
        Self { code: "ledger-refusal", line: None, message: message.into(), hint: None }
    }

    pub(crate) fn unknown_entry(id: &str) -> Self {
        Self::refusal(format!("the ledger has no entry `{id}`"))
    }

    #[must_use]
    pub fn hint(self, hint: impl Into<String>) -> Self {
        Self { hint: Some(hint.into()), ..self }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(line) => write!(f, "line {line}: {}", self.message),
            None => f.write_str(&self.message),
        }
    }
}

impl core::error::Error for Error {}
