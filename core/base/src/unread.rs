//! Why a file cannot be had, in the same words for every kind of file.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use crate::ReadError;

const ABSENT: &str = "file-not-found";
const TOO_LARGE: &str = "file-too-large";

/// A file that is absent, unreadable or too large.
#[derive(Debug)]
pub struct Unread {
    /// The diagnostic's code.
    pub code: &'static str,
    /// It names the file.
    pub message: String,
}

impl Unread {
    /// Takes what a host's `read` gave for `path`, and refuses more than `most` bytes.
    pub fn check(outcome: Result<Vec<u8>, ReadError>, path: &str, most: usize) -> Result<Vec<u8>, Unread> {
        let (code, message) = match outcome {
            Ok(bytes) if bytes.len() <= most => return Ok(bytes),
            Ok(_) => (TOO_LARGE, format!("{path} is larger than the limit of {} MiB", most >> 20)),
            Err(ReadError::NotFound) => (ABSENT, Unread::absence(path)),
            Err(ReadError::Other(reason)) => ("unreadable-file", format!("cannot read {path}: {reason}")),
        };
        Err(Unread { code, message })
    }

    /// The message for an absent file. Where a path's bytes are not UTF-8, a shell has only a likeness of it.
    pub fn absence(path: &str) -> String {
        let remark = if path.contains(char::REPLACEMENT_CHARACTER) { ", or its path is not UTF-8" } else { "" };
        format!("there is no file {path}{remark}")
    }

    /// Whether there is no such file.
    pub fn is_absent(&self) -> bool {
        self.code == ABSENT
    }

    /// What to do about it, if the file is a module or a configuration.
    pub fn module_hint(&self) -> &'static str {
        match self.code {
            ABSENT => "give the path of a .tla or .cfg file",
            TOO_LARGE => "split it into several modules",
            _ => "check that it is a file and that you may read it",
        }
    }
}
