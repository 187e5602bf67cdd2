//! TLC's command line, output and files, without any I/O.
//!
//! A shell calls `parse`, runs the check and shows it through an `Output`, writes the files that the `Run` names,
//! and ends with `exit_code`.

#[cfg(feature = "text")]
mod arguments;
#[cfg(feature = "text")]
mod clock;
#[cfg(feature = "text")]
mod exit;
mod graph_files;
#[cfg(feature = "text")]
mod messages;
mod notation;
#[cfg(feature = "text")]
mod output;
mod trace_files;

pub use graph_files::{GraphFormat, graph_file};
pub use trace_files::{TraceFormat, trace_file, trace_json};
#[cfg(feature = "text")]
pub use {
    arguments::{HELP, Machine, Run, parse},
    clock::date,
    exit::{USAGE, exit_code},
    output::{Output, Written, usage},
};
