//! Standard output and standard error. A reader that has gone away is no reason to stop, let alone to panic.

use std::io::{self, ErrorKind, IsTerminal, Write};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use anstream::{AutoStream, ColorChoice};
use ravel_report::command_line::Colors;
use ravel_report::text::{self, Terminal};
use ravel_report::{Progress, Verdict};
use signal_hook::low_level;
use terminal_size::terminal_size_of;

/// Whether the cursor stands at the end of a progress line. It changes only while standard error is locked.
static PROGRESS_SHOWN: AtomicBool = AtomicBool::new(false);

pub fn automatic_colors() -> Colors {
    // On Windows, this makes the console understand escape sequences.
    let _ = (AutoStream::always_ansi(io::stdout()), AutoStream::always_ansi(io::stderr()));
    Colors {
        stdout: AutoStream::choice(&io::stdout()) != ColorChoice::Never,
        stderr: AutoStream::choice(&io::stderr()) != ColorChoice::Never,
    }
}

pub fn stdout_columns() -> Option<u16> {
    terminal_size_of(io::stdout()).map(|(width, _)| width.0)
}

/// Replaces the progress line, if standard error is a terminal that can erase one.
pub fn show_progress(progress: &Progress, colors: Colors) {
    replace_line(colors, |terminal| text::progress(progress, terminal));
}

/// As [`show_progress`], for a line of the command's own words.
pub fn show_status(words: &str, colors: Colors) {
    // A line that wraps could not be erased.
    let room = |terminal: Terminal| terminal.columns.filter(|&it| it > 0).map_or(usize::MAX, |it| usize::from(it) - 1);
    replace_line(colors, |terminal| words.chars().take(room(terminal)).collect());
}

fn replace_line(colors: Colors, line: impl FnOnce(Terminal) -> String) {
    if io::stderr().is_terminal() && std::env::var_os("TERM").is_none_or(|term| term != "dumb") {
        let columns = terminal_size_of(io::stderr()).map(|(width, _)| width.0);
        let line = format!("\r{}\x1b[K", line(Terminal { color: colors.stderr, columns }));
        let mut stderr = io::stderr().lock();
        let _ = stderr.write_all(line.as_bytes());
        PROGRESS_SHOWN.store(true, Relaxed);
    }
}

/// Shows a line that a spec printed.
pub fn print(line: &str) {
    write_stderr(&(text::escape_lines(line) + "\n"));
}

/// The text has been escaped.
pub fn write_stderr(text: &str) {
    let mut stderr = io::stderr().lock();
    if PROGRESS_SHOWN.swap(false, Relaxed) {
        let _ = stderr.write_all(b"\r\x1b[K");
    }
    let _ = stderr.write_all(text.as_bytes());
}

/// Writes to standard output at once, or ends the process if that fails.
pub fn write(stdout: &str) {
    // The progress line may be on the same terminal, and must not come back before this is written.
    let mut locked = io::stderr().lock();
    write_stderr("");
    if let Err(error) = io::stdout().write_all(stdout.as_bytes()).and_then(|()| io::stdout().flush())
        && error.kind() != ErrorKind::BrokenPipe
    {
        let _ = writeln!(locked, "error: cannot write to standard output: {}", error.kind());
        low_level::exit(Verdict::Unknown.exit_code().into())
    }
}

/// Writes the last output and ends the process. It allocates nothing, and runs no destructor that might.
pub fn exit(stdout: &str, stderr: &str, code: u8) -> ! {
    // No other thread gets to write after this.
    let _locked = io::stderr().lock();
    write_stderr(stderr);
    write(stdout);
    low_level::exit(code.into())
}
