//! When a whole check has to end.

use std::time::Instant;

use ravel_api::INTERRUPTED;
use ravel_base::Host;

#[derive(Clone, Copy)]
pub struct Limit<'a> {
    host: &'a dyn Host,
    start: Instant,
    seconds: Option<f64>,
}

impl<'a> Limit<'a> {
    pub fn new(host: &'a dyn Host, seconds: Option<f64>) -> Self {
        Self { host, start: Instant::now(), seconds }
    }

    pub fn elapsed(&self) -> f64 {
        self.start.elapsed().as_secs_f64()
    }

    /// Why the check must end now, if it must.
    pub fn reached(&self) -> Option<String> {
        if self.host.cancelled() {
            return Some(INTERRUPTED.into());
        }
        let seconds = self.seconds.filter(|&seconds| self.elapsed() >= seconds)?;
        Some(format!("the time limit of {seconds} s was reached"))
    }
}
