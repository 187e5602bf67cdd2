//! `ravel aiger` and `ravel btor2`.

use ravel_api::Check;
use ravel_machine::console;
use ravel_report::command_line::Output;
use ravel_report::{CheckRequest, Progress, Report, Verdict};

use crate::presenter::{self, Exit, Presenter};
use crate::{certificate, check};

#[derive(Clone)]
struct OneWord(Output);

impl Presenter for OneWord {
    fn progress(&self, progress: &Progress) {
        console::show_progress(progress, self.0.colors);
    }

    fn print(&self, line: &str) {
        console::print(line);
    }

    fn render(&self, report: &Report) -> Exit {
        self.0.competition_report(report)
    }

    fn conclude(&self, report: &Report) -> Exit {
        presenter::dump(&self.0, report, self.render(report))
    }
}

pub fn run(request: CheckRequest, circuit: Option<String>, output: Output) -> ! {
    if let Some(path) = &circuit {
        certificate::spare_inputs(path, &request, &output);
    }
    let presenter = OneWord(output);
    check::supervise(request, presenter.clone(), move |request, host, ending| {
        let mut check = Check::new(request, host);
        if circuit.is_some() {
            check.keep_invariants();
        }
        let report = check::finish(&mut check, ending);
        let mut exit = presenter.conclude(&report);
        if let Some(path) = circuit.filter(|_| report.verdict == Verdict::Holds) {
            match check.witness_circuit(path.to_ascii_lowercase().ends_with(".aig")) {
                Ok(bytes) => {
                    if let Err(error) = std::fs::write(&path, bytes) {
                        exit.stderr += &presenter.0.unwritable(&path, &error.kind().to_string());
                    }
                }
                Err(reason) => exit.stderr += &presenter.0.without_circuit(&path, &reason),
            }
        }
        ending.exit(&exit)
    })
}
