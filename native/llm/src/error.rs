//! Why a model gave no reply.

use std::fmt;

/// It never holds a key.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    pub kind: ErrorKind,
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    /// The flags or the environment are at fault, and nothing was sent.
    Setup,
    /// The server rejects the key or the request, and would do so again.
    Rejected,
    /// The account has nothing left to spend.
    Quota,
    /// No answer came, or only errors that may pass, and the retries are used up.
    Unavailable,
    /// The reply was cut off at a limit on tokens.
    Truncated,
    /// The model or a filter declined to answer.
    Declined,
}

impl Error {
    pub(crate) fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into() }
    }

    pub(crate) fn setup(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Setup, message)
    }
}

impl ErrorKind {
    /// The code of the diagnostic.
    pub fn code(self) -> &'static str {
        match self {
            ErrorKind::Setup => "model-setup",
            ErrorKind::Rejected => "model-rejected",
            ErrorKind::Quota => "model-quota",
            ErrorKind::Unavailable => "model-unavailable",
            ErrorKind::Truncated => "model-truncated",
            ErrorKind::Declined => "model-declined",
        }
    }

    pub fn hint(self) -> &'static str {
        match self {
            ErrorKind::Setup => "`ravel doctor` says which models are available",
            ErrorKind::Rejected => "check the model's name, the key and --base-url",
            ErrorKind::Quota => "add credit or raise the limit with the provider; trying again does not help",
            ErrorKind::Unavailable => "try again later, or raise --retries or --model-timeout",
            ErrorKind::Truncated => "raise --max-tokens, or use a model with a larger context",
            ErrorKind::Declined => "reword the request, or use another model",
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}
