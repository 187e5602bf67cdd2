//! Looks for a behaviour of which a task's goal is false.
//!
//! A model may override, constrain and steer as it likes, since nothing that it finds is believed before `confirm`.

mod claim;
mod confirm;
mod setting;

use alloc::collections::{BTreeSet, VecDeque};
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use ravel_api::Check;
use ravel_base::{Budget, Diagnostic, Step};
use ravel_report::{CheckRequest, Report, Trace, Verdict};
use ravel_tla_resolve::Level;

pub use claim::Claim;
use setting::Setting;

use super::{Disproof, Files, Task};

/// The module and the configuration that are made up for a search.
const MODULE: &str = "RavelSearch";
const CONFIG: &str = "RavelSearch.cfg";

/// Searches take turns, so that an endless one does not keep a short one from its answer.
const TURN: Budget = Budget { seconds: 0.05 };

/// A configuration, with the modules that it may be for.
pub struct Model {
    pub files: Files,
    /// One of the files.
    pub config: String,
    /// One of the files. Without it, the one with the configuration's name, or else the first that it fits.
    pub module: Option<String>,
    /// Whether the user named it, and so wants to hear if it is of no use.
    pub named: bool,
}

#[derive(Clone, Copy)]
pub struct Limits {
    /// For all searches together, as is the memory.
    pub seconds: f64,
    pub memory: Option<u64>,
}

#[derive(Clone, Default)]
pub struct Search {
    pub disproof: Option<Disproof>,
    pub notes: Vec<String>,
}

/// Tries the models, and constants that are proposed from the task's text.
pub fn search(task: &Task, models: &[Model], limits: Limits) -> Search {
    let (host, mut search) = (task.host([]), Search::default());
    let deadline = host.now() + limits.seconds;
    let has_time = || host.now() < deadline && !host.cancelled();
    let mut settings = Vec::new();
    for model in models.iter().take_while(|_| has_time()) {
        match Setting::of(task, model, &has_time) {
            Ok(setting) => settings.push(setting),
            Err(reason) if model.named => search.notes.push(format!("{} does not fit: {reason}", model.config)),
            Err(_) => {}
        }
    }
    settings.extend(has_time().then(|| Setting::proposed(task)).flatten());

    let (mut waiting, mut seen) = (VecDeque::new(), BTreeSet::new());
    for setting in &settings {
        if task.claim.level == Level::Constant && search.consider(task, setting, None, limits) == Some(true) {
            return search;
        }
        let questions = setting.questions(task).into_iter().filter(|it| seen.insert(it.clone()));
        waiting.extend(questions.map(|question| (setting, question, None)));
    }
    let memory = limits.memory.map(|bytes| bytes / waiting.len().max(1) as u64);
    while let Some((setting, question, check)) = waiting.pop_front().filter(|_| has_time()) {
        let mut check: Check = check.unwrap_or_else(|| {
            let mut request = CheckRequest::default();
            (request.spec, request.config) = (MODULE.into(), Some(CONFIG.into()));
            (request.timeout, request.memory, request.no_deadlock) = (Some(deadline - host.now()), memory, true);
            Check::new(request, setting.host(task, &question))
        });
        match check.run(TURN) {
            Step::Paused => waiting.push_back((setting, question, Some(check))),
            Step::Done(Report { verdict: Verdict::Violated, trace: Some(trace), .. }) => {
                let is_finite = trace.loop_start.is_none();
                match search.consider(task, setting, Some(trace), limits) {
                    Some(true) => return search,
                    // Stopping there may be unfair, so that it takes a cycle.
                    Some(false) if is_finite => waiting.extend(question.for_cycles().map(|it| (setting, it, None))),
                    _ => {}
                }
            }
            Step::Done(report) if setting.named && report.verdict != Verdict::Holds => {
                let reason = report.diagnostics.into_iter().next_back().map(|it| it.message).or(report.reason);
                let reason = reason.unwrap_or_else(|| "its constants do not satisfy an assumption".into());
                search.note(format!("a search with {} gave no answer: {reason}", setting.label));
            }
            Step::Done(_) => {}
        }
    }
    search
}

impl Search {
    /// Whether the goal is false of this, if that can be told.
    fn consider(&mut self, task: &Task, setting: &Setting, trace: Option<Trace>, limits: Limits) -> Option<bool> {
        let refutes = confirm::refutes(task, &setting.values, trace.as_ref(), limits);
        match &refutes {
            Ok(true) => {
                let trace = trace.map(|trace| restricted(trace, &task.claim.variables));
                self.disproof =
                    Some(Disproof { model: setting.label.clone(), constants: setting.values.clone(), trace });
                self.notes.clear();
            }
            _ if trace.is_none() && !(setting.named && refutes.is_err()) => {}
            _ => {
                let why = refutes.as_ref().err().map_or("the goal as written is true of the trace", String::as_str);
                self.note(format!("what was found with {} does not disprove the goal: {why}", setting.label));
            }
        }
        refutes.ok()
    }

    fn note(&mut self, note: String) {
        if !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }
}

/// Without the variables that only the model has.
fn restricted(mut trace: Trace, variables: &[String]) -> Trace {
    for state in &mut trace.states {
        let texts = core::mem::take(&mut state.meta.text).into_iter().zip(&trace.vars);
        state.meta.text = texts.filter(|(_, name)| variables.contains(name)).map(|(text, _)| text).collect();
        state.values.retain(|name, _| variables.contains(name));
        state.meta.changed.retain(|name| variables.contains(name));
    }
    trace.vars.retain(|name| variables.contains(name));
    trace
}

fn first_error(diagnostics: &[Diagnostic]) -> String {
    diagnostics.iter().find(|it| it.is_error()).map(|it| it.message.clone()).unwrap_or_default()
}
