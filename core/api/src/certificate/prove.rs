//! The symbolic check. For a spec, `holds` comes only with a certificate that has been checked.

use alloc::boxed::Box;
use alloc::format;
use alloc::sync::Arc;

use ravel_base::{Budget, Host, Step};
use ravel_report::{CheckRequest, DesignFormat, Progress, Report, is_net};

use super::{Certified, Certify};
use crate::check::{Check, Front, misplaced_option, search_option};

/// One proof. Call [`Prove::run`] until it is done. A design or a net gets the same check as from [`Certify`].
pub struct Prove(Certify);

fn symbolic_check(request: CheckRequest, host: Arc<dyn Host>) -> Check {
    if DesignFormat::of(&request.spec).is_some() || is_net(&request.spec) {
        return Check::new(request, host);
    }
    let foreign = search_option(&request).or(request.invariant.as_ref().map(|_| "--invariant"));
    let refusal = |name| Report::error("usage", format!("`{name}` does not apply to a proof"), None);
    let mut plain = request.clone();
    plain.solver = None;
    if let Some(report) = foreign.map(refusal).or_else(|| misplaced_option(&plain)) {
        return Check(Front::Refused(Box::new(report)));
    }
    let mut check = crate::tla::Check::new(request, host);
    check.be_symbolic();
    Check(Front::Tla(Box::new(check)))
}

impl Prove {
    /// Reads the files, on the calling thread.
    pub fn new(request: CheckRequest, host: Arc<dyn Host>) -> Prove {
        Prove(Certify::of(request, host, symbolic_check))
    }

    /// As [`Certify::run`].
    pub fn run(&mut self, budget: Budget) -> Step<Certified> {
        self.0.run(budget)
    }

    /// Runs to the end.
    pub fn finish(&mut self) -> Certified {
        self.0.finish()
    }

    /// Of the counts, only `depth` moves: no run with that many states violates anything.
    pub fn progress(&self) -> Progress {
        self.0.progress()
    }
}
