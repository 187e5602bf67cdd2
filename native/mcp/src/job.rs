//! What passes between the server and the process that does one call, as lines of JSON.

use std::collections::BTreeMap;
use std::path::PathBuf;

use ravel_report::{CheckRequest, Progress, Report};
use serde::{Deserialize, Serialize};

use crate::arguments::Arguments;
use crate::budget::Budgets;
use crate::catalogue::Kind;
use crate::reply::Reply;

#[derive(Serialize, Deserialize)]
pub struct Job {
    pub kind: Kind,
    pub arguments: Arguments,
    pub budgets: Budgets,
    pub root: PathBuf,
    pub workers: Option<u32>,
    /// The one that the arguments name.
    pub counterexample: Option<Counterexample>,
}

/// A report with a trace or a violation, and the spec as it was then.
#[derive(Clone, Serialize, Deserialize)]
pub struct Counterexample {
    pub request: CheckRequest,
    pub files: BTreeMap<String, String>,
    pub report: Report,
}

#[derive(Serialize, Deserialize)]
pub struct Answer {
    pub reply: Reply,
    pub counterexample: Option<Box<Counterexample>>,
}

impl From<Reply> for Answer {
    fn from(reply: Reply) -> Answer {
        Answer { reply, counterexample: None }
    }
}

#[derive(Serialize, Deserialize)]
pub enum News {
    Progress(Progress),
    Done(Answer),
}
