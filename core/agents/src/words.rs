//! Small pieces of English.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt::Display;

/// `a, b and c`, or with another word for "and".
pub fn joined(items: impl IntoIterator<Item = impl Display>, word: &str) -> String {
    let mut items: Vec<_> = items.into_iter().map(|item| format!("{item}")).collect();
    match items.pop() {
        Some(last) if !items.is_empty() => format!("{} {word} {last}", items.join(", ")),
        last => last.unwrap_or_default(),
    }
}

/// The text with each run of white space as one space.
pub fn on_one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Text from outside, cut short so that a message stays readable.
pub fn brief(text: &str) -> String {
    ravel_base::words::shortened(text, 120, "...")
}
