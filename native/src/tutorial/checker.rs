//! Small checks, one after another. Unlike `ravel check`, they leave the process and Ctrl-C alone.

use std::collections::BTreeMap;
use std::sync::Arc;

use ravel_api::{Check, Overlay};
use ravel_machine::{ProcessHost, Share, console};
use ravel_report::{CheckRequest, Report};
use ravel_tutorial::Lesson;

/// Every lesson needs far less, but a learner's mistake can make the states endless.
const MAX_STATES: u64 = 100_000;
const SECONDS: f64 = 10.0;

pub struct Checker(Share);

impl Checker {
    pub fn new() -> Result<Self, String> {
        Share::take(Some(1)).map(Self).map_err(|error| format!("the system refused a thread ({error})"))
    }

    /// The learner's spec, with their own configuration.
    pub fn check(&self, spec: &str) -> Report {
        self.run(spec.into(), BTreeMap::new())
    }

    pub fn grade(&self, lesson: &Lesson, directory: &str) -> Result<&'static str, String> {
        let place = |name| format!("{directory}/{name}");
        // The learner's files stay on disk, so the trials have only their own.
        let trials = lesson.trials(&BTreeMap::new()).into_iter();
        let reports = trials.map(|trial| {
            self.run(place(trial.spec), trial.files.into_iter().map(|(name, text)| (place(name), text)).collect())
        });
        lesson.grade(&reports.collect::<Vec<_>>())
    }

    fn run(&self, spec: String, trial: BTreeMap<String, String>) -> Report {
        let mut request = CheckRequest::default();
        request.spec = spec;
        request.workers = Some(1);
        request.max_states = Some(MAX_STATES);
        request.timeout = Some(SECONDS);
        request.memory = self.0.memory;
        let process = Box::new(ProcessHost::new(self.0.stack_bytes, console::print));
        let is_learners_own = trial.is_empty();
        let host = Overlay::over(process, trial.into_iter().map(|(path, text)| (path, text.into())).collect());
        let host = Arc::new(if is_learners_own { host.printing() } else { host });
        self.0.pool.install(|| Check::new(request, host).finish())
    }
}
