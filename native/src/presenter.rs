//! How a run is shown.

use ravel_report::command_line::{self, Colors, Format};
use ravel_report::{Progress, Report};

use crate::console;

/// The last output of the process.
pub struct Exit {
    pub stdout: String,
    pub stderr: String,
    pub code: u8,
}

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
pub struct Standard {
    pub format: Format,
    pub colors: Colors,
}

impl Presenter for Standard {
    fn progress(&self, progress: &Progress) {
        console::show_progress(progress, self.colors);
    }

    fn print(&self, line: &str) {
        console::print(line);
    }

    fn render(&self, report: &Report) -> Exit {
        let stdout = command_line::render(report, self.format, console::stdout_terminal(self.colors));
        Exit { stdout, stderr: String::new(), code: report.verdict.exit_code() }
    }
}
