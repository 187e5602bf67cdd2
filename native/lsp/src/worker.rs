//! The process that does one check. Whatever a spec makes it do, the server lives on, and gets all the memory back.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Read};
use std::time::Duration;

use ravel_api::{Budget, Check, Step};
use ravel_machine::{Share, console};
use ravel_report::{CheckRequest, Diagnostic, Progress, Report, Stats, Verdict};
use serde::{Deserialize, Serialize};

use crate::files;
use crate::prover;

/// How often progress is told.
const TICK: Budget = Budget { seconds: 0.25 };

/// How long after its time limit the engine gets to stop by itself.
const GRACE_SECONDS: f64 = 2.0;

/// One line on standard input.
#[derive(Serialize, Deserialize)]
pub struct Job {
    pub request: CheckRequest,
    /// Check proofs, and not the model: those on this line, or all if it is 0.
    pub proofs: Option<u32>,
    pub buffers: BTreeMap<String, String>,
}

/// One line on standard output.
#[derive(Serialize, Deserialize)]
pub enum News {
    Progress(Progress),
    /// With the paths that the check has asked for.
    Done(Box<Report>, BTreeSet<String>),
    /// The progress of proofs.
    Proving(String),
    Proofs(Proofs, BTreeSet<String>),
}

#[derive(Serialize, Deserialize)]
pub struct Proofs {
    pub verdict: Verdict,
    pub summary: String,
    pub log: String,
    pub parts: Vec<Part>,
}

/// What was found of the theorem on a line. The line that was asked for also has all that belongs to none.
#[derive(Serialize, Deserialize)]
pub struct Part {
    pub line: u32,
    pub status: String,
    pub diagnostics: Vec<Diagnostic>,
}

impl News {
    pub fn unknown(reason: &str) -> Self {
        Self::Done(Report::unknown(reason, Stats::default()).into(), BTreeSet::new())
    }

    fn line(&self) -> String {
        serde_json::to_string(self).expect("every key is a string") + "\n"
    }
}

fn end(news: &News) -> ! {
    console::exit(&news.line(), "", 0)
}

pub fn run() -> ! {
    let mut line = String::new();
    let job = io::stdin().read_line(&mut line).and_then(|_| Ok(serde_json::from_str(&line)?));
    let Ok(Job { mut request, proofs, buffers }) = job else {
        console::exit("", "error: `--worker` is for the server's own use\n", 2)
    };
    std::panic::set_hook(Box::new(|panic| end(&News::unknown(&format!("Ravel has a bug, please report it: {panic}")))));
    let share = Share::take(request.workers)
        .unwrap_or_else(|error| end(&News::unknown(&format!("the system refused a thread ({error})"))));
    request.memory = share.memory;
    let patience = request.timeout.and_then(|seconds| Duration::try_from_secs_f64(seconds + GRACE_SECONDS).ok());
    let host = files::host(buffers.into_iter().map(|(path, text)| (path, text.into())).collect(), share.stack_bytes);
    // The server holds the pipe open for as long as it wants the answer.
    let cancellable = host.clone();
    std::thread::spawn(move || {
        let _ = io::stdin().read(&mut [0]);
        if proofs.is_some() {
            // Solvers are running, and the check has to end them.
            cancellable.below.cancel();
            std::thread::sleep(Duration::from_secs_f64(GRACE_SECONDS));
        }
        console::exit("", "", 3)
    });
    share.pool.spawn(move || {
        if let Some(line) = proofs {
            let tell = |words: &str| console::write(&News::Proving(words.into()).line());
            end(&News::Proofs(prover::check(&host, &request, line, &tell), host.layer.asked()));
        }
        let mut check = Check::new(request, host.clone());
        let mut report = loop {
            match check.run(TICK) {
                Step::Paused => console::write(&News::Progress(check.progress()).line()),
                Step::Done(report) => break report,
            }
        };
        // The server shows the values as text, and as JSON they may nest deeper than it can read.
        report.further.clear();
        report.trace.iter_mut().flat_map(|trace| &mut trace.states).for_each(|state| state.values.clear());
        end(&News::Done(report.into(), host.layer.asked()))
    });
    std::thread::sleep(patience.unwrap_or(Duration::MAX));
    end(&News::unknown("the time limit was reached"))
}
