//! TLC's command line, output and files.

mod place;
mod trace_files;

pub use trace_files::trace_json;
