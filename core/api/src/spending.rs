//! A request's limits, and the words for having reached one.

use alloc::format;
use alloc::string::String;
use alloc::sync::Arc;

use ravel_base::{Host, Meter, Stop};
use ravel_explicit::{MOST_STATES, pool_size};
use ravel_report::CheckRequest;

/// The reason that a report gives once the host has cancelled the run.
pub const INTERRUPTED: &str = "the check was interrupted";

pub fn meter(request: &CheckRequest, host: Arc<dyn Host>, seconds: Option<f64>) -> Arc<Meter> {
    Meter::new(host, seconds, request.memory.map(|bytes| usize::try_from(bytes).unwrap_or(usize::MAX)))
}

/// How many threads search. The default is those of the current pool.
pub fn workers(wanted: Option<u32>) -> usize {
    wanted.map_or_else(pool_size, |workers| workers.clamp(1, 1024) as usize)
}

pub fn reason(stop: Stop, request: &CheckRequest) -> String {
    match (stop, request) {
        (Stop::Cancelled, _) => INTERRUPTED.into(),
        (Stop::Time, CheckRequest { timeout: Some(seconds), .. }) => {
            format!("the time limit of {seconds} s was reached")
        }
        (Stop::Time, _) => "the time limit was reached".into(),
        (Stop::Memory, CheckRequest { memory: Some(bytes), .. }) => {
            format!("memory ran out (the limit is {:.1} MiB)", *bytes as f64 / f64::from(1 << 20))
        }
        (Stop::Memory, _) => "memory ran out".into(),
        (Stop::States, _) => {
            format!("the limit of {} states was reached", request.max_states.unwrap_or(u64::MAX).min(MOST_STATES))
        }
        (Stop::Outside, _) => "the disk or the network failed".into(),
    }
}
