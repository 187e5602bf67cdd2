//! Guards for tool calls, and coordination protocols.

use alloc::sync::Arc;

pub use ravel_agents::{
    Automata, FITTING_STATES, Guard, Monitor, Protocol, Scaffold, TRACE_BYTES, Tool, read_event, read_topology,
    scaffold, variable,
};
use ravel_base::{Budget, Host, Step};
use ravel_report::{Progress, ProtocolOptions, ProtocolReport};

use crate::Check;

/// One verification of a protocol. Call [`VerifyProtocol::run`] until it is done.
pub struct VerifyProtocol {
    inquiry: ravel_agents::Inquiry,
    check: Option<Check>,
}

impl VerifyProtocol {
    /// Nothing is searched until the first `run`.
    pub fn new(protocol: Protocol, options: ProtocolOptions, host: Arc<dyn Host>) -> Self {
        Self { inquiry: ravel_agents::Inquiry::new(protocol, options, host), check: None }
    }

    /// Works for about as long as the budget says. With several workers, it runs on the current rayon pool.
    pub fn run(&mut self, budget: Budget) -> Step<ProtocolReport> {
        let start = || self.inquiry.search().map(|(request, files)| Check::new(request, Arc::new(files)));
        let Some(mut check) = self.check.take().or_else(start) else {
            return Step::Done(self.inquiry.report().clone());
        };
        match check.run(budget) {
            Step::Paused => self.check = Some(check),
            Step::Done(report) => self.inquiry.learn(report),
        }
        Step::Paused
    }

    /// Runs to the end.
    pub fn finish(&mut self) -> ProtocolReport {
        loop {
            if let Step::Done(report) = self.run(Budget { seconds: f64::INFINITY }) {
                return report;
            }
        }
    }

    /// The counts of the search that is under way.
    pub fn progress(&self) -> Progress {
        self.check.as_ref().map(Check::progress).unwrap_or_default()
    }
}
