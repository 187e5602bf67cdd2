//! Petri nets: checking one formula, the contest's examinations, and the token game.

#[cfg(feature = "certificates")]
mod evidence;
mod examine;
mod game;
mod load;
mod search;
mod summary;
mod trace;

use alloc::boxed::Box;
use alloc::sync::Arc;
use alloc::vec::Vec;

use ravel_base::{Budget, Host, Meter, Step};
use ravel_petri_examine::Question;
use ravel_report::{CheckRequest, Progress, Report};

pub use self::examine::Examine;
pub use self::game::{net, net_position};
use self::search::Search;
use crate::spending::meter;

pub struct Check {
    request: CheckRequest,
    meter: Arc<Meter>,
    /// It has one question. Or the report that says why the net cannot be checked.
    search: Result<Search, Box<Report>>,
    report: Option<Report>,
}

impl Check {
    pub fn new(request: CheckRequest, host: Arc<dyn Host>) -> Check {
        let meter = meter(&request, host, request.timeout);
        let search = load::net(&request, &meter).and_then(|model| {
            let question = match &request.formula {
                Some(text) => Question::Query(load::formula(text, &model, &request, &meter)?),
                None => Question::Deadlock,
            };
            Ok(Search::new(model, Vec::from([question]), true, meter.clone()))
        });
        Check { request, meter, search, report: None }
    }

    pub fn run(&mut self, budget: Budget) -> Step<Report> {
        let search = match &mut self.search {
            Ok(search) => search,
            Err(report) => return Step::Done(Report::clone(report)),
        };
        if self.report.is_none()
            && let Step::Done(ending) = search.run(budget, &self.request)
        {
            self.report = Some(summary::report(search, &self.request, ending));
        }
        self.report.clone().map_or(Step::Paused, Step::Done)
    }

    pub fn progress(&self) -> Progress {
        search::progress(self.search.as_ref().ok(), &self.meter)
    }
}
