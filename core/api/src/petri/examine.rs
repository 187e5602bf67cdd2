//! The examinations of the Model Checking Contest.

use alloc::boxed::Box;
use alloc::format;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;

use ravel_base::path::{find, folder};
use ravel_base::{Budget, Host, Meter, Step};
use ravel_petri_examine::{Question, Value};
use ravel_petri_net::Model;
use ravel_report::{Agenda, CheckRequest, Examination, ExaminationReport, NetAnswer, Progress, Report};

use super::load;
use super::search::{self, Search, engine, figure, net_run};
use crate::spending::meter;

/// The one question about the state space has these answers.
const FIGURES: [&str; 4] = ["STATES", "TRANSITIONS", "MAX_TOKEN_IN_PLACE", "MAX_TOKEN_PER_MARKING"];

/// About how often an examination of very many questions pauses for new answers.
const PAUSES: usize = 32;

/// One examination of a net. Call [`Examine::run`] until it is done.
pub struct Examine {
    request: CheckRequest,
    examination: Examination,
    meter: Arc<Meter>,
    /// Or the report that says why the net cannot be examined.
    search: Result<Search, Box<Report>>,
    answers: Vec<NetAnswer>,
    report: Option<ExaminationReport>,
}

impl Examine {
    /// Reads the files, on the calling thread. The request gives the net and the limits.
    pub fn new(request: CheckRequest, agenda: &Agenda, host: Arc<dyn Host>) -> Examine {
        let meter = meter(&request, host, request.timeout);
        let mut answers = Vec::new();
        let search = load::net(&request, &meter).and_then(|model| {
            let (ids, questions) = questions(agenda, &model, &request, &meter)?;
            answers.extend(ids.into_iter().map(|id| NetAnswer { id, value: None, engine: None, run: None }));
            Ok(Search::new(model, questions, agenda.runs, meter.clone()))
        });
        Examine { request, examination: agenda.examination, meter, search, answers, report: None }
    }

    /// Works for about as long as the budget says, or until there is a new answer. With several workers, it runs on the
    /// current rayon pool.
    pub fn run(&mut self, budget: Budget) -> Step<ExaminationReport> {
        if self.report.is_none() {
            let step = match &mut self.search {
                Ok(search) => {
                    let end = self.meter.seconds() + budget.seconds;
                    let mut step = search.run(budget, &self.request);
                    // A shell goes through all the answers at each pause, so very many come in batches.
                    for _ in 1..self.answers.len() / PAUSES {
                        let seconds = end - self.meter.seconds();
                        if seconds <= 0.0 || matches!(step, Step::Done(_)) {
                            break;
                        }
                        step = search.run(Budget { seconds }, &self.request);
                    }
                    collect(search, &mut self.answers);
                    step
                }
                Err(report) => Step::Done(Report::clone(report)),
            };
            if let Step::Done(ending) = step {
                self.report = Some(ExaminationReport::ended(self.examination, &ending, self.answers.clone()));
            }
        }
        self.report.clone().map_or(Step::Paused, Step::Done)
    }

    /// Runs to the end.
    pub fn finish(&mut self) -> ExaminationReport {
        loop {
            if let Step::Done(report) = self.run(Budget { seconds: f64::INFINITY }) {
                return report;
            }
        }
    }

    /// One for each question, from the start. A value that is there never changes.
    pub fn answers(&self) -> &[NetAnswer] {
        &self.answers
    }

    /// The counts so far.
    pub fn progress(&self) -> Progress {
        search::progress(self.search.as_ref().ok(), &self.meter)
    }
}

/// The ids of the answers, and what to ask the engines.
fn questions(
    agenda: &Agenda,
    model: &Model,
    request: &CheckRequest,
    meter: &Meter,
) -> Result<(Vec<String>, Vec<Question>), Box<Report>> {
    let name = agenda.examination.name();
    let refuse = |message: String| Err(Box::new(Report::error("usage", message, None)));
    if request.formula.is_some() {
        return refuse("`--formula` does not apply to an examination".into());
    }
    let (ids, question) = match agenda.examination {
        Examination::StateSpace => (&FIGURES[..], Question::StateSpace),
        Examination::ReachabilityDeadlock => (&[name][..], Question::Deadlock),
        Examination::QuasiLiveness => (&[name][..], Question::QuasiLiveness),
        Examination::StableMarking => (&[name][..], Question::StableMarking),
        Examination::Liveness => (&[name][..], Question::Liveness),
        Examination::OneSafe => (&[name][..], Question::OneSafe),
        examination => {
            let folder = folder(&request.spec);
            let path =
                agenda.properties.clone().unwrap_or_else(|| find(meter.host(), &format!("{folder}{name}"), "xml").0);
            let linear = matches!(examination, Examination::LTLCardinality | Examination::LTLFireability);
            let properties = load::properties(&path, linear, model, request, meter)?;
            if properties.is_empty() {
                return refuse(format!("{path} has no property"));
            }
            return Ok(properties.into_iter().map(|it| (it.id, Question::Query(it.query))).unzip());
        }
    };
    if agenda.properties.is_some() {
        return refuse(format!("{name} takes no file of formulas"));
    }
    Ok((ids.iter().map(|&id| id.into()).collect(), Vec::from([question])))
}

fn collect(search: &Search, answers: &mut [NetAnswer]) {
    let counts = search.questions[0] == Question::StateSpace;
    for (at, open) in answers.iter_mut().enumerate().filter(|(_, answer)| answer.value.is_none()) {
        let Some(answer) = search.answer(if counts { 0 } else { at }) else { continue };
        open.value = Some(match &answer.value {
            Value::Truth(truth) => if *truth { "TRUE" } else { "FALSE" }.into(),
            Value::Bound(bound) => figure(*bound),
            Value::Space(space) => match at {
                0 => figure(space.as_ref().map(|space| &space.markings)),
                1 => figure(space.as_ref().map(|space| &space.firings)),
                2 => figure(space.as_ref().map(|space| space.most_in_place)),
                _ => figure(space.as_ref().map(|space| space.most_in_marking)),
            },
        });
        open.engine = Some(engine(answer.technique).into());
        open.run = answer.run.as_ref().filter(|_| search.wants_runs).map(net_run);
    }
}
