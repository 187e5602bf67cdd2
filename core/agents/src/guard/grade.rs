//! Grades finished runs.

use alloc::boxed::Box;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use ravel_report::{BadStep, Diagnostic, Grade, Verdict};
use ravel_tla_reference::ErrorKind;

use super::Guard;
use super::entries::Entry;
use super::logs;

impl Guard {
    /// Grades each run in a file, from the initial states. With `all`, a run goes on after a bad step, from where that
    /// step led. Afterwards the guard is as after [`Self::reset`].
    pub fn grade(&mut self, name: &str, bytes: &[u8], all: bool) -> Vec<Grade> {
        let grades = logs::runs(name, bytes).into_iter().map(|run| self.run(run.name, run.entries, all)).collect();
        self.reset();
        grades
    }

    fn run(&mut self, run: String, entries: Result<Vec<Entry>, Box<Diagnostic>>, all: bool) -> Grade {
        self.reset();
        let (entries, mut stop) = match entries {
            Ok(entries) => (entries, None),
            Err(error) => (Vec::new(), Some((Verdict::Error, *error))),
        };
        let was_refused = |entry: &Entry| entry.event.refused == Some(true);
        let (calls, refused) = (entries.len() as u64, entries.iter().filter(|it| was_refused(it)).count() as u64);
        let mut violations = Vec::new();
        for (step, Entry { line, event }) in (1..).zip(entries).filter(|(_, entry)| !was_refused(entry)) {
            let effect = match self.judge(&event) {
                Ok(judgement) => judgement.effect,
                Err(error) => {
                    let is_limit = matches!(error.kind, ErrorKind::Limit | ErrorKind::Stopped(_));
                    let mut failure = self.policy.stepper.diagnostic(error);
                    failure.message = format!("at step {step} of {run}: {}", failure.message);
                    stop = Some((if is_limit { Verdict::Unknown } else { Verdict::Error }, failure));
                    break;
                }
            };
            if !effect.broken.is_empty() {
                let rules = effect.broken.into_iter().collect();
                violations.push(BadStep { step, line, event, rules, alternatives: self.legal() });
                if !all {
                    break;
                }
            }
            self.enter(effect.worlds);
        }
        let (stopped, diagnostic) = stop.unzip();
        let first = violations.first();
        let verdict = first.map(|_| Verdict::Violated).or(stopped).unwrap_or(Verdict::Holds);
        let (step, rules) = (first.map(|it| it.step), first.map(|it| it.rules.clone()).unwrap_or_default());
        let diagnostics = diagnostic.into_iter().collect();
        Grade { run, verdict, ok: verdict == Verdict::Holds, step, rules, calls, refused, violations, diagnostics }
    }
}
