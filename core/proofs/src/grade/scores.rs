//! The scores of a set of tasks. A task that has no pass counts against each, whatever the reason.

use alloc::collections::BTreeMap;

use serde::Serialize;

use super::Verdict;

/// A task, as far as the scores care.
pub struct Entry<'a> {
    /// The spec that it was made from.
    pub spec: &'a str,
    /// Absent until it has been graded.
    pub verdict: Option<Verdict>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Scores {
    /// The main score: the share of specs whose tasks all pass.
    pub spec_pass_rate: f64,
    pub task_pass_rate: f64,
    /// The mean, over specs, of the share of their tasks that pass.
    pub mean_spec_rate: f64,
    pub specs: usize,
    pub specs_passed: usize,
    pub tasks: usize,
    pub passed: usize,
    pub failed: usize,
    pub disproved: usize,
    pub unknown: usize,
    pub pending: usize,
}

impl Scores {
    pub fn of<'a>(entries: impl IntoIterator<Item = Entry<'a>>) -> Self {
        let (mut scores, mut specs) = (Self::default(), BTreeMap::<_, (usize, usize)>::new());
        for Entry { spec, verdict } in entries {
            *match verdict {
                Some(Verdict::Pass) => &mut scores.passed,
                Some(Verdict::Fail) => &mut scores.failed,
                Some(Verdict::Disproved) => &mut scores.disproved,
                Some(Verdict::Unknown) => &mut scores.unknown,
                None => &mut scores.pending,
            } += 1;
            let (passed, tasks) = specs.entry(spec).or_default();
            *passed += usize::from(verdict == Some(Verdict::Pass));
            *tasks += 1;
            scores.tasks += 1;
        }
        let share = |part: f64, whole: usize| if whole == 0 { 0.0 } else { part / whole as f64 };
        scores.specs = specs.len();
        scores.specs_passed = specs.values().filter(|(passed, tasks)| passed == tasks).count();
        scores.spec_pass_rate = share(scores.specs_passed as f64, scores.specs);
        scores.task_pass_rate = share(scores.passed as f64, scores.tasks);
        let rates = specs.values().map(|&(passed, tasks)| share(passed as f64, tasks));
        scores.mean_spec_rate = share(rates.sum(), scores.specs);
        scores
    }
}
