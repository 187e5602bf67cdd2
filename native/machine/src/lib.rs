//! What Ravel's native commands share: the host, the threads and the console.

pub mod console;
mod files;
mod host;
mod share;

pub use files::{cannot_read, open_input, replace, replace_with};
pub use host::{ProcessHost, read, set_on_signals};
pub use share::Share;
