//! The tools, as a worker does them.

mod parse;
mod protocol;
mod search;
mod step;

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::mpsc::Sender;
use std::time::Instant;

use ravel_api::path::is_module;
use ravel_api::{Budget, Step};
use ravel_report::{CheckRequest, DesignFormat, Move, Progress, StateMeta, Trace, is_net};

pub use self::search::violation;
use crate::catalogue::Kind;
use crate::explain;
use crate::job::{Answer, Job};
use crate::reply::Reply;
use crate::sandbox::Sandbox;

pub struct Call {
    pub job: Job,
    pub host: Arc<Sandbox>,
    memory: u64,
    start: Instant,
    progress: Sender<Progress>,
}

impl Call {
    pub fn new(job: Job, memory: u64, host: Arc<Sandbox>, progress: Sender<Progress>) -> Call {
        Call { job, host, memory, start: Instant::now(), progress }
    }

    pub fn answer(&self) -> Answer {
        let answer = match self.job.kind {
            Kind::Parse => parse::parse(self).map(Answer::from),
            Kind::Check | Kind::Simulate | Kind::Prove => self.search(),
            Kind::Explain => explain::explain(self),
            Kind::Step => step::step(self).map(Answer::from),
            Kind::VerifyProtocol => Ok(protocol::verify(self).into()),
        };
        let mut answer = answer.unwrap_or_else(|message| Reply::mistake(message).into());
        answer.reply.set("read", self.host.seen().files.keys().collect::<Vec<_>>());
        answer
    }

    /// The spec that the call is about, with all of the call's budgets of time and memory.
    pub fn request(&self) -> Result<CheckRequest, String> {
        let (given, mut request) = (&self.job.arguments, CheckRequest::default());
        if let Some(counterexample) = &self.job.counterexample {
            let has_lists = !(given.files.is_empty() && given.constants.is_empty() && given.library.is_empty());
            if has_lists || given.spec.is_some() || given.config.is_some() {
                return Err("a `counterexample` brings its own spec, files and constants, so leave those out".into());
            }
            request = counterexample.request.clone();
            (request.simulation, request.depth, request.max_states) = (None, None, None);
        } else {
            let modules: Vec<_> = given.files.keys().filter(|path| is_module(path)).collect();
            request.spec = match (&given.spec, &modules[..]) {
                (Some(spec), _) if spec.contains('\n') => {
                    return Err("`spec` is a path; its text goes in `files`".into());
                }
                (Some(spec), _) | (None, &[spec]) => spec.clone(),
                (None, _) => return Err("give the path of the root module as `spec`".into()),
            };
            if is_net(&request.spec) || DesignFormat::of(&request.spec).is_some() {
                return Err("the tools take TLA+ and PlusCal; use `ravel check` for a net or a design".into());
            } else if given.config.as_ref().is_some_and(|config| config.contains('\n')) {
                return Err("`config` is a path; its text goes in `files`".into());
            }
            (request.config, request.constants) = (given.config.clone(), given.constants.clone());
            (request.library, request.translate) = (given.library.clone(), given.translate);
            request.no_deadlock = given.no_deadlock;
        }
        (request.timeout, request.memory) = (Some(self.job.budgets.seconds), Some(self.memory));
        request.workers = self.job.workers;
        Ok(request)
    }

    /// The request with the time that is left, for a tool that asks the core many questions. `None` if there is none.
    pub fn remaining(&self, request: &CheckRequest) -> Option<CheckRequest> {
        let (mut request, left) = (request.clone(), self.job.budgets.seconds - self.start.elapsed().as_secs_f64());
        request.timeout = Some(left);
        (left > 0.0).then_some(request)
    }

    pub fn out_of_time(&self) -> String {
        format!("the time limit of {} s was reached", self.job.budgets.seconds)
    }

    fn complete<J, T>(&self, mut job: J, run: fn(&mut J, Budget) -> Step<T>, progress: fn(&J) -> Progress) -> T {
        loop {
            match run(&mut job, Budget { seconds: 0.2 }) {
                Step::Paused => _ = self.progress.send(progress(&job)),
                Step::Done(result) => {
                    // Exiting is much quicker than freeing the states.
                    std::mem::forget(job);
                    return result;
                }
            }
        }
    }
}

/// The action's name, with its arguments.
pub fn action(state: &StateMeta) -> String {
    match state.arguments.is_empty() {
        true => state.action.clone(),
        false => format!("{}({})", state.action, state.arguments.join(", ")),
    }
}

/// The trace as a path. It has the variables, also where an ALIAS stands in for them.
pub fn moves(trace: &Trace) -> Vec<Move> {
    let shown = |state: &StateMeta| trace.vars.iter().cloned().zip(state.text.iter().cloned()).collect();
    let states = trace.states.iter().map(|state| &state.meta);
    states.map(|it| Move { action: action(it), state: it.variables.clone().unwrap_or_else(|| shown(it)) }).collect()
}

/// As in `x = 1, y = 2`.
pub fn assignments<K: std::fmt::Display, V: std::fmt::Display>(values: &BTreeMap<K, V>) -> String {
    let all: Vec<_> = values.iter().map(|(name, value)| format!("{name} = {value}")).collect();
    if all.is_empty() { "nothing changes".into() } else { all.join(", ") }
}
