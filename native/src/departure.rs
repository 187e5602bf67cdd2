//! When a run that is asked to end has to stop, and when it may save its work first.

use std::sync::{Mutex, MutexGuard, PoisonError};

/// A search saves between two batches. The least that it gets to finish one, and the part of its time so far.
const PATIENCE_SECONDS: f64 = 2.0;
const PATIENCE_SHARE: f64 = 0.1;

/// Wrappers such as `timeout` pass one signal on twice.
const ECHO_SECONDS: f64 = 0.5;

pub struct Departure {
    /// From this second on, the work is worth saving.
    saves_from: f64,
    /// A time limit that the engine does not know, since saving has to go on past it.
    timeout: Option<f64>,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    asked_at: Option<f64>,
    is_timed_out: bool,
    is_saving: bool,
}

impl Departure {
    pub fn new(saves_from: f64, timeout: Option<f64>) -> Self {
        Self { saves_from, timeout, state: Mutex::default() }
    }

    pub fn at_once() -> Self {
        Self::new(f64::INFINITY, None)
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Takes the time, and whether a signal has come since the last call.
    pub fn must_cancel(&self, seconds: f64, signalled: bool) -> bool {
        let mut state = self.state();
        if state.asked_at.is_none() && (signalled || self.timeout.is_some_and(|timeout| seconds > timeout)) {
            (state.asked_at, state.is_timed_out) = (Some(seconds), !signalled);
        }
        state.asked_at.is_some_and(|asked_at| {
            let (waited, patience) = (seconds - asked_at, PATIENCE_SECONDS.max(asked_at * PATIENCE_SHARE));
            asked_at < self.saves_from || signalled && waited > ECHO_SECONDS || !state.is_saving && waited > patience
        })
    }

    /// Whether the run is to save and end now. If so, it gets all the time that it needs.
    pub fn starts_saving(&self) -> bool {
        let mut state = self.state();
        state.is_saving = state.asked_at.is_some_and(|asked_at| asked_at >= self.saves_from);
        state.is_saving
    }

    /// Why the run was cancelled.
    pub fn reason(&self) -> String {
        match self.timeout.filter(|_| self.state().is_timed_out) {
            Some(seconds) => format!("the time limit of {seconds} s was reached"),
            None => ravel_api::INTERRUPTED.into(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_short_run_ends_at_once() {
        let departure = Departure::new(60.0, None);
        assert!(!departure.must_cancel(1.0, false));
        assert!(departure.must_cancel(2.0, true) && !departure.starts_saving());
    }

    #[test]
    fn a_long_run_gets_a_tenth_of_its_time_to_reach_the_end_of_a_batch() {
        let departure = Departure::new(60.0, None);
        assert!(!departure.must_cancel(100.0, true) && !departure.must_cancel(109.0, false));
        assert!(departure.must_cancel(111.0, false));
    }

    #[test]
    fn only_another_signal_ends_the_saving() {
        let departure = Departure::new(0.0, Some(5.0));
        assert!(!departure.must_cancel(5.1, false) && departure.starts_saving());
        assert!(!departure.must_cancel(5.2, true) && !departure.must_cancel(900.0, false));
        assert!(departure.must_cancel(901.0, true));
        assert_eq!(departure.reason(), "the time limit of 5 s was reached");
    }
}
