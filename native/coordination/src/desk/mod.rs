//! The desk decides every call, one at a time, on the thread that owns the monitor. This is the way to it.

mod calls;
mod content;
mod state;

use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use ravel_api::agents::{Monitor, Protocol};
use ravel_machine::{ProcessHost, Share, console};
use ravel_report::{Report, Verdict};
use serde_json::{Value as Json, json};
use tokio::sync::{oneshot, watch};
use tokio_util::sync::CancellationToken;

use crate::board::Board;
use crate::cannot_serve;
use crate::event::{Attempt, Kind};
use crate::record::Trace;
use state::State;

/// While calls wait, how often to look for those whose time is up or whose caller has gone.
const TICK: Duration = Duration::from_millis(20);

/// One of the ten tools, with its arguments.
pub enum Request {
    Acquire(String),
    Release(String),
    Send { channel: String, label: String, content: Option<String> },
    Receive(String),
    ReceiveAny(Vec<String>),
    Poll(Vec<String>),
    Done,
    Post { content: String, content_type: String },
    Get(String),
    Progress(String),
}

/// A call on its way to an answer.
struct Pending {
    agent: usize,
    attempt: Attempt,
    request: Request,
    deadline: Instant,
    gone: CancellationToken,
    reply: oneshot::Sender<Json>,
}

/// How an agent's process ended.
pub enum Ending {
    Exited,
    /// With the reason.
    Crashed(String),
    TimedOut(Duration),
    /// The run ended it, for this reason.
    Stopped(&'static str),
}

type Job = Box<dyn FnOnce(&mut State) + Send>;

#[derive(Clone)]
pub struct Desk {
    jobs: mpsc::Sender<Job>,
    pub board: watch::Receiver<Board>,
}

impl Desk {
    pub async fn open(protocol: Protocol, trace: Trace, corrections: u32) -> Result<Desk, Box<Report>> {
        let share = Share::take(Some(1)).map_err(|error| cannot_serve(format!("cannot start a thread: {error}")))?;
        let host = Arc::new(ProcessHost::new(share.stack_bytes, console::print));
        let (jobs, queue) = mpsc::channel();
        let (publisher, board) = watch::channel(Board::default());
        let (report, opened) = oneshot::channel();
        share.pool.spawn(move || match Monitor::new(&protocol, host) {
            Ok(monitor) => {
                let mut state = State::new(monitor, protocol.topology().clone(), trace, publisher, corrections);
                let _ = report.send(Ok(()));
                work(&mut state, &queue);
            }
            Err(error) => drop(report.send(Err(error))),
        });
        opened.await.map_err(|_| cannot_serve("the monitor did not start".into()))??;
        Ok(Desk { jobs, board })
    }

    /// The call has no effect once `gone` is cancelled or this future is dropped.
    pub async fn call(
        &self,
        agent: usize,
        attempt: Attempt,
        request: Request,
        patience: Duration,
        gone: CancellationToken,
    ) -> Json {
        let (reply, answer) = oneshot::channel();
        let pending = Pending { agent, attempt, request, deadline: Instant::now() + patience, gone, reply };
        self.tell(move |state| state.take(pending));
        answer.await.unwrap_or_else(|_| error("cancelled", "The call was cancelled, and had no effect."))
    }

    /// Records a refusal that was decided elsewhere, and gives the result for the caller.
    pub fn refuse(&self, attempt: Attempt, code: &'static str, message: String) -> Json {
        let result = error(code, &message);
        self.tell(move |state| drop(state.refuse(&attempt, code, message)));
        result
    }

    /// Gives the refusal, if the agent may use no tool any more.
    pub async fn admit(&self, agent: usize, attempt: Attempt) -> Result<(), Json> {
        let stopped = || Err(error("cancelled", "The service is stopping."));
        self.ask(move |state| state.admit(agent, &attempt)).await.unwrap_or_else(stopped)
    }

    pub fn record(&self, kind: Kind) {
        self.tell(move |state| state.record(kind));
    }

    /// A client of the agent has opened the stream that shows it to be alive, or has lost it.
    pub fn presence(&self, agent: usize, opened: bool) {
        self.tell(move |state| state.presence(agent, opened));
    }

    /// The agent's token is of no use after this.
    pub async fn ended(&self, agent: usize, ending: Ending) {
        self.ask(move |state| state.ended(agent, &ending)).await;
    }

    /// Ends the run. The board does not change after this.
    pub async fn close(&self, interrupted: bool) -> Verdict {
        self.ask(move |state| state.close(interrupted)).await.unwrap_or(Verdict::Unknown)
    }

    /// Waits until the board shows all that was asked before.
    pub async fn catch_up(&self) {
        self.ask(|_| ()).await;
    }

    fn tell(&self, job: impl FnOnce(&mut State) + Send + 'static) {
        let _ = self.jobs.send(Box::new(job));
    }

    async fn ask<T: Send + 'static>(&self, job: impl FnOnce(&mut State) -> T + Send + 'static) -> Option<T> {
        let (reply, answer) = oneshot::channel();
        self.tell(move |state| drop(reply.send(job(state))));
        answer.await.ok()
    }
}

fn work(state: &mut State, queue: &mpsc::Receiver<Job>) {
    while !state.closed {
        match queue.recv_timeout(if state.has_waiters() { TICK } else { Duration::MAX }) {
            Ok(job) => job(state),
            Err(mpsc::RecvTimeoutError::Timeout) => {}
            Err(mpsc::RecvTimeoutError::Disconnected) => return,
        }
        state.expire();
        state.publish();
    }
}

pub fn error(code: &str, message: &str) -> Json {
    json!({ "status": "error", "error": code, "message": message })
}
