//! A shortest run in place of a longer one, if BMC finds it soon.

use ravel_base::{Budget, Step};
use ravel_circuit::Property;
use ravel_symbolic::{Answer, Options, Portfolio};
use ravel_tla_encode::{Cause, Encoding, Obligation};

use crate::question::Question;
use crate::{Run, Subject};

/// It gets as long as the search has taken, within these limits.
const SECONDS: (f64, f64) = (1.0, 10.0);

pub fn shorten(subject: Subject, encoding: &Encoding, run: Run) -> Run {
    // The replay needs some of the time that is left.
    let seconds = subject.meter.seconds().clamp(SECONDS.0, SECONDS.1).min(subject.meter.seconds_left() / 2.0);
    let (question, meter) = (Question::without_waiting(encoding), subject.meter.briefly(seconds));
    let mut portfolio =
        Portfolio::new(&question.system, &Property::Bad(question.bad), Options::default(), meter).bounded();
    while portfolio.depth() <= run.states.len() {
        match portfolio.run(Budget { seconds: 0.0 }) {
            Step::Paused => {}
            Step::Done(Ok((Answer::Violated(witness), _))) => {
                let is_about_bounds = |run: &Run| {
                    matches!(
                        (run.obligation, run.culprit),
                        (Obligation::Bound(_), _) | (_, Some((_, Cause::Recursion)))
                    )
                };
                let shorter =
                    Run::decode(encoding, &witness).filter(|it| it.steps() < run.steps() && !is_about_bounds(it));
                return shorter.unwrap_or(run);
            }
            Step::Done(_) => break,
        }
    }
    run
}
