//! Checking a design: read it, encode it, search with the symbolic engines, and replay what they find on the design.

mod evidence;
mod load;
mod search;
mod summary;
mod trace;

use alloc::boxed::Box;
use alloc::sync::Arc;

use ravel_base::{Budget, Host, Meter, Step};
use ravel_explicit::enter_pool;
use ravel_report::{CheckRequest, Progress, Report, Stats};
use ravel_symbolic::{Options, SolverKind};

use self::search::Search;
use crate::spending::{meter, workers};

pub struct Check {
    request: CheckRequest,
    meter: Arc<Meter>,
    /// Or the report that says why the design cannot be checked.
    search: Result<Search, Box<Report>>,
    report: Option<Report>,
}

impl Check {
    pub fn new(request: CheckRequest, host: Arc<dyn Host>) -> Check {
        let meter = meter(&request, host, request.timeout);
        let search = load::load(&request, meter.host()).map(|it| Search::new(it, options(&request), meter.clone()));
        Check { request, meter, search, report: None }
    }

    /// Looks only for proofs that are invariants, and keeps them.
    pub fn keep_invariants(&mut self) {
        if let Ok(search) = &mut self.search {
            search.options.wants_invariant = true;
        }
    }

    pub fn run(&mut self, budget: Budget) -> Step<Report> {
        let (request, search) = match &mut self.search {
            Ok(search) => (&self.request, search),
            Err(report) => return Step::Done(Report::clone(report)),
        };
        if self.report.is_none() {
            search.options.workers = workers(request.workers);
            if let Step::Done(()) = enter_pool(search.options.workers, || search.run(budget, request)) {
                self.report = Some(summary::report(search, request, stats(search.depth(), &self.meter)));
            }
        }
        self.report.clone().map_or(Step::Paused, Step::Done)
    }

    pub fn progress(&self) -> Progress {
        let stats = stats(self.search.as_ref().map_or(0, Search::depth), &self.meter);
        Progress { stats, memory: self.meter.bytes_used() as u64, storage: None }
    }
}

fn stats(depth: usize, meter: &Meter) -> Stats {
    Stats { depth: depth as u64, seconds: meter.seconds(), ..Stats::default() }
}

fn options(request: &CheckRequest) -> Options {
    let solver = match request.solver {
        #[cfg(feature = "certificates")]
        Some(ravel_report::SatSolver::Varisat) => SolverKind::Varisat,
        _ => SolverKind::Cdcl,
    };
    Options { solver, ..Options::default() }
}
