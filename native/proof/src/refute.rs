//! Looks for values that make an unproved step false.

use std::time::Instant;

use ravel_base::Sources;
use ravel_proofs::report::Counterexample;
use ravel_tla_proof::Checker;

use crate::limit::Limit;

/// The time for one obligation.
const SECONDS: f64 = 1.0;

pub fn refute(checker: &mut Checker, obligation: usize, sources: &Sources, limit: Limit) -> Option<Counterexample> {
    let start = Instant::now();
    let stop = || start.elapsed().as_secs_f64() >= SECONDS || limit.reached().is_some();
    ravel_proofs::counterexample::find(checker, obligation, sources, &stop)
}
