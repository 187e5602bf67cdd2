//! `ravel mcc`.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use ravel_api::{Budget, Examine, Step};
use ravel_machine::console;
use ravel_report::command_line::Output;
use ravel_report::{Agenda, CheckRequest, Examination, ExaminationReport, NetAnswer, Progress, Report};

use crate::check;
use crate::presenter::{Exit, Presenter};

/// Keeps the answers apart from the engines, so that they outlast whatever ends the run.
#[derive(Clone)]
struct Answers {
    output: Output,
    examination: Examination,
    written: Arc<Mutex<Written>>,
}

#[derive(Default)]
struct Written {
    answers: Arc<[NetAnswer]>,
    /// Whether the ending has been worded, so that no further answer may be written.
    closed: bool,
}

impl Answers {
    fn written(&self) -> MutexGuard<'_, Written> {
        self.written.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Writes those that are new.
    fn update(&self, latest: &[NetAnswer]) {
        let earlier = self.written().answers.clone();
        if *earlier == *latest {
            return;
        }
        let new = latest.iter().enumerate().filter(|&(at, answer)| earlier.get(at) != Some(answer));
        let lines: String = new.map(|(_, answer)| self.output.answered(self.examination, answer)).collect();
        let (latest, mut written) = (latest.into(), self.written());
        if !written.closed {
            console::write(&lines);
            written.answers = latest;
        }
    }
}

impl Presenter for Answers {
    fn progress(&self, progress: &Progress) {
        console::show_progress(progress, self.output.colors);
    }

    fn print(&self, _line: &str) {}

    fn render(&self, report: &Report) -> Exit {
        let answers = self.written().answers.clone();
        self.output.examined(&ExaminationReport::ended(self.examination, report, answers.to_vec()))
    }

    fn conclude(&self, report: &Report) -> Exit {
        self.written().closed = true;
        self.render(report)
    }
}

pub fn run(request: CheckRequest, agenda: Agenda, output: Output) -> ! {
    let answers = Answers { output, examination: agenda.examination, written: Arc::default() };
    check::supervise(request, answers.clone(), move |request, host, ending| {
        let mut examine = Examine::new(request, &agenda, host);
        let mut step = Step::Paused;
        loop {
            answers.update(examine.answers());
            match step {
                Step::Paused => ending.record(examine.progress()),
                Step::Done(_) if answers.written().closed => return,
                Step::Done(report) => ending.exit(&answers.output.examined(&report)),
            }
            step = examine.run(Budget { seconds: check::TICK.as_secs_f64() });
        }
    })
}
