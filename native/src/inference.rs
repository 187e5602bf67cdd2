//! `ravel induct` and `ravel typecheck`.

use ravel_api::Induct;
use ravel_machine::console;
use ravel_report::command_line::{Exit, Output};
use ravel_report::{CheckRequest, InductionReport, Progress, Report, TypeReport};

use crate::check;
use crate::presenter::Presenter;

/// Words the `unknown` that ends a run from outside in the command's own form.
struct Reworded {
    output: Output,
    reword: fn(&Output, &Report) -> Exit,
}

impl Presenter for Reworded {
    fn progress(&self, progress: &Progress) {
        self.output.progress(progress);
    }

    fn print(&self, line: &str) {
        self.output.print(line);
    }

    fn render(&self, report: &Report) -> Exit {
        (self.reword)(&self.output, report)
    }
}

pub fn induct(request: CheckRequest, output: Output) -> ! {
    let presenter = Reworded {
        output: output.clone(),
        reword: |output, report| output.induction(&InductionReport::unanswered(report), None),
    };
    check::supervise(request, presenter, move |request, host, ending| {
        let mut induct = Induct::new(request, host);
        let report = check::complete(&mut induct, Induct::run, Induct::progress, ending);
        ending.exit(&output.induction(&report, console::stdout_columns()))
    })
}

pub fn typecheck(request: CheckRequest, output: Output) -> ! {
    let presenter = Reworded {
        output: output.clone(),
        reword: |output, report| output.types(&TypeReport::unanswered(report), None),
    };
    check::supervise(request, presenter, move |request, host, ending| {
        ending.exit(&output.types(&ravel_api::typecheck(&request, host), console::stdout_columns()))
    })
}
