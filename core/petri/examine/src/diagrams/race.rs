//! Ways to an answer that take turns, so that the easiest decides.

use alloc::boxed::Box;
use alloc::collections::VecDeque;

use ravel_diagram::Outcome;
use ravel_diagram::pace::{Job, advance, pause};

/// Whether any of the jobs gives `wanted`.
pub(super) async fn any(wanted: bool, mut jobs: VecDeque<Job<'_, Outcome<bool>>>) -> Outcome<bool> {
    let mut outcome = Ok(false);
    while let Some(mut job) = jobs.pop_front() {
        match advance(&mut job) {
            Some(Ok(truth)) if truth == wanted => return Ok(true),
            Some(Ok(_)) => {}
            Some(Err(failure)) => outcome = Err(failure),
            None => {
                jobs.push_back(job);
                pause().await;
            }
        }
    }
    outcome
}

/// The shortcut gives the same result as the sure way, or none. It gets one slice for every `odds` of the sure way, and
/// the first.
pub(super) async fn with_shortcut<T>(
    odds: usize,
    sure: impl Future<Output = Outcome<T>> + Send,
    shortcut: impl Future<Output = Outcome<Option<T>>> + Send,
) -> Outcome<T> {
    let (mut sure, mut shortcut): (Job<_>, Job<_>) = (Box::pin(sure), Box::pin(shortcut));
    loop {
        match advance(&mut shortcut) {
            Some(Ok(Some(result))) => return Ok(result),
            Some(_) => break,
            None => pause().await,
        }
        for _ in 0..odds {
            match advance(&mut sure) {
                Some(outcome) => return outcome,
                None => pause().await,
            }
        }
    }
    drop(shortcut);
    sure.await
}
