//! How a run is shown.

use std::sync::{Mutex, PoisonError};

use ravel_machine::console;
pub use ravel_report::command_line::Exit;
use ravel_report::command_line::{Format, Output};
use ravel_report::{Progress, Report, Stats};

/// The counts in the last line of `--progress json`.
static LAST_LINE: Mutex<Option<Stats>> = Mutex::new(None);

/// Any thread may call any method.
pub trait Presenter: Sync {
    /// Called about ten times a second, unless the run is very short.
    fn progress(&self, progress: &Progress);

    /// Shows a line that the spec printed.
    fn print(&self, line: &str);

    /// Has no effects, since it also prepares reports that are never given.
    fn render(&self, report: &Report) -> Exit;

    /// For the report that is given. This is the place to write files.
    fn conclude(&self, report: &Report) -> Exit {
        self.render(report)
    }
}

/// Ravel's own output.
impl Presenter for Output {
    fn progress(&self, progress: &Progress) {
        if self.progress == Format::Json {
            let mut before = LAST_LINE.lock().unwrap_or_else(PoisonError::into_inner);
            if before.is_none_or(|before| progress.stats.seconds >= before.seconds + 1.0) {
                console::write_stderr(&Output::progress_line(
                    progress,
                    &before.replace(progress.stats).unwrap_or_default(),
                ));
            }
            return;
        }
        // Drawing a graph and translating keep no counts.
        if self.format.is_some() || progress.stats.generated > 0 {
            console::show_progress(progress, self.colors);
        }
    }

    fn print(&self, line: &str) {
        console::write_stderr(&self.printed(line));
    }

    fn render(&self, report: &Report) -> Exit {
        self.report(report, console::stdout_columns())
    }

    fn conclude(&self, report: &Report) -> Exit {
        dump(self, report, self.render(report))
    }
}

/// Writes the trace's file, if one was asked for, and adds any failure to `exit`.
pub fn dump(output: &Output, report: &Report, mut exit: Exit) -> Exit {
    if let Some((dump, trace)) = output.dump.as_ref().zip(report.trace.as_ref())
        && let Err(error) = std::fs::write(&dump.path, dump.format.file(trace))
    {
        exit.stderr += &output.unwritable(&dump.path, &error.kind().to_string());
    }
    exit
}
