//! Shares the time among the engines.

use alloc::sync::Arc;
use alloc::vec::Vec;

use ravel_base::{Budget, Meter, Step, Stop};
use ravel_petri_net::Model;

use crate::{Answer, Question};

#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// With several workers, it runs on the current rayon pool.
    pub workers: usize,
    /// Whether an answer that one run can show has to come with that run.
    pub wants_runs: bool,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Progress {
    /// The most markings that any one explicit search has stored.
    pub markings: u64,
    /// Firings in walks and explicit searches.
    pub firings: u64,
}

pub struct Examination {
    answers: Vec<Option<Answer>>,
}

impl Examination {
    pub fn new(_model: Arc<Model>, questions: Vec<Question>, _options: Options, _meter: Arc<Meter>) -> Examination {
        Examination { answers: questions.iter().map(|_| None).collect() }
    }

    /// Pauses early when there is a new answer. It ends with `Ok` if all is answered or no engine can go on.
    pub fn run(&mut self, _budget: Budget) -> Step<Result<(), Stop>> {
        Step::Done(Ok(()))
    }

    /// One for each question. An answer never changes.
    pub fn answers(&self) -> &[Option<Answer>] {
        &self.answers
    }

    pub fn progress(&self) -> Progress {
        Progress::default()
    }

    /// The engine whose run failed its replay, which is a bug. Its finding was dropped.
    pub fn fault(&self) -> Option<crate::Technique> {
        None
    }
}
