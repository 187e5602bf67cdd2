//! What Ravel's native commands share: the host, the threads and the console.

pub mod console;
mod host;
mod share;

pub use host::{ProcessHost, read};
pub use share::Share;
