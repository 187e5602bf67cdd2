//! Where each agent stands. Locks, counters and queues are the monitor's, and are not copied here.

use std::collections::{BTreeMap, VecDeque};

use ravel_api::agents::Monitor;
use ravel_report::{Topology, Verdict, Wait};
use serde_json::Value as Json;
use tokio::sync::watch;

use super::content::Store;
use super::{Ending, Pending, error};
use crate::board::{Board, Standing};
use crate::event::{Attempt, Kind, Outcome, Refusal, clip};
use crate::record::Trace;

/// How many requests without a token are recorded. Anyone can send them, and must not get to fill the disk.
const MOST_STRANGERS: u32 = 100;

pub struct State {
    pub(super) monitor: Monitor,
    pub(super) topology: Topology,
    pub(super) seats: Vec<Seat>,
    /// For each channel, one for each message in the monitor's queue.
    pub(super) envelopes: BTreeMap<String, VecDeque<Envelope>>,
    pub(super) store: Store,
    /// In the order of their agents' tickets.
    pub(super) waiters: Vec<Pending>,
    pub(super) corrections: u32,
    pub(super) trace: Trace,
    /// Whether the board lags behind the seats or the monitor.
    pub(super) changed: bool,
    pub(super) closed: bool,
    /// What the monitor last said of who waits, unless it has taken a step since.
    pub(super) waits: Option<Vec<Wait>>,
    strangers: u32,
    board: watch::Sender<Board>,
}

#[derive(Default)]
pub(super) struct Seat {
    pub standing: Standing,
    /// Calls out of order since its last step.
    pub misses: u32,
    /// When it began to wait. It keeps its place in line over timeouts, until it takes a step.
    pub ticket: Option<u64>,
    /// Whether it has asked in vain to be done since its last step, or was done with a lock in hand.
    pub premature: bool,
    pub content_bytes: usize,
    streams: usize,
}

#[derive(Clone, Default)]
pub(super) struct Envelope {
    /// The event that sent it, unless the channel started with it.
    pub sent: Option<u64>,
    pub content: Option<String>,
}

impl State {
    pub(super) fn new(
        monitor: Monitor,
        topology: Topology,
        trace: Trace,
        board: watch::Sender<Board>,
        corrections: u32,
    ) -> State {
        let seat = |id: &str| Seat { standing: Standing { id: id.into(), ..Standing::default() }, ..Seat::default() };
        let mut state = State {
            seats: topology.agents.iter().map(|agent| seat(&agent.id)).collect(),
            monitor,
            topology,
            envelopes: BTreeMap::new(),
            store: Store::default(),
            waiters: Vec::new(),
            corrections,
            trace,
            changed: true,
            closed: false,
            waits: None,
            strangers: 0,
            board,
        };
        for channel in &state.topology.channels {
            let length = state.monitor.queue(&channel.id).len();
            state.envelopes.insert(channel.id.clone(), vec![Envelope::default(); length].into());
        }
        state.publish();
        state
    }

    pub(super) fn record(&mut self, kind: Kind) {
        let (event, written) = self.trace.add(kind);
        self.changed = true;
        self.board.send_modify(|board| {
            board
                .warnings
                .extend(written.err().map(|error| format!("the trace stops at event {}: {error}", event.seq)));
            board.add(event);
        });
    }

    pub(super) fn refuse(&mut self, attempt: &Attempt, code: &'static str, message: String) -> Json {
        if attempt.agent.is_none() {
            if self.strangers == MOST_STRANGERS {
                self.board.send_modify(|board| board.refused += 1);
                return error(code, &message);
            }
            self.strangers += 1;
        }
        let seat = self.seats.iter_mut().find(|seat| Some(&seat.standing.id) == attempt.agent.as_ref());
        let state = seat.and_then(|seat| {
            seat.standing.refused += 1;
            self.monitor.labels(&seat.standing.id).into_iter().next()
        });
        let refusal = Refusal { attempt: attempt.clipped(), state, error: code, message: clip(&message, 2000) };
        self.record(Kind::Refused(refusal));
        error(code, &message)
    }

    pub(super) fn admit(&mut self, agent: usize, attempt: &Attempt) -> Result<(), Json> {
        let standing = &self.seats[agent].standing;
        if standing.failed {
            let message = "You have passed the correction limit, and can make no more calls.";
            return Err(self.refuse(attempt, "correction_limit", message.into()));
        }
        if standing.outcome.is_some() {
            return Err(self.refuse(attempt, "ended", "This agent's process has ended.".into()));
        }
        self.welcome(agent);
        Ok(())
    }

    pub(super) fn presence(&mut self, agent: usize, opened: bool) {
        let seat = &mut self.seats[agent];
        seat.streams = if opened { seat.streams + 1 } else { seat.streams.saturating_sub(1) };
        if seat.streams == 0 { self.leave(agent) } else { self.welcome(agent) }
    }

    fn welcome(&mut self, agent: usize) {
        let standing = &mut self.seats[agent].standing;
        if standing.gone && standing.outcome.is_none() {
            standing.gone = false;
            let agent = standing.id.clone();
            self.record(Kind::Returned { agent });
        }
    }

    /// What it holds stays held: to free it would be a step that was never verified.
    fn leave(&mut self, agent: usize) {
        let standing = &mut self.seats[agent].standing;
        if !standing.done && !standing.gone {
            standing.gone = true;
            let agent = standing.id.clone();
            let holding = self.monitor.held(&agent);
            self.record(Kind::Left { agent, holding });
        }
    }

    pub(super) fn ended(&mut self, agent: usize, ending: &Ending) {
        self.withdraw(|pending| pending.agent == agent);
        if !matches!(ending, Ending::Stopped(_)) {
            self.leave(agent);
        }
        let Seat { standing, premature, .. } = &mut self.seats[agent];
        let detail = match ending {
            Ending::Exited => None,
            Ending::Crashed(reason) => Some(reason.clone()),
            Ending::TimedOut(limit) => Some(format!("stopped after {} s", limit.as_secs_f64())),
            Ending::Stopped(_) if standing.done => None,
            Ending::Stopped(reason) => Some((*reason).into()),
        };
        let outcome = match ending {
            _ if standing.failed => Outcome::CorrectionFailed,
            _ if standing.done && !*premature => Outcome::Completed,
            _ if standing.done => Outcome::PrematureDone,
            Ending::TimedOut(_) => Outcome::Timeout,
            Ending::Crashed(_) => Outcome::Error,
            Ending::Exited if *premature => Outcome::PrematureDone,
            Ending::Exited | Ending::Stopped(_) => Outcome::Incomplete,
        };
        (standing.outcome, standing.detail) = (Some(outcome), detail.clone());
        let agent = standing.id.clone();
        self.record(Kind::Ended { agent, outcome, detail });
        self.publish();
    }

    pub(super) fn close(&mut self, interrupted: bool) -> Verdict {
        // Agents that are stopped for want of a way on are not to blame, but a run that had none has failed.
        let stuck = self.board.borrow().stuck;
        for agent in 0..self.seats.len() {
            let standing = &self.seats[agent].standing;
            if standing.outcome.is_none() {
                self.ended(agent, &if standing.gone { Ending::Exited } else { Ending::Stopped("the service stopped") });
            }
        }
        let standings = || self.seats.iter().map(|seat| &seat.standing);
        let timed_out = standings().any(|standing| standing.outcome == Some(Outcome::Timeout));
        let at_fault = |standing: &Standing| match standing.outcome {
            Some(Outcome::Completed | Outcome::Timeout) => false,
            Some(Outcome::Incomplete) => standing.gone,
            _ => true,
        };
        let verdict = if standings().all(|standing| standing.outcome == Some(Outcome::Completed)) {
            Verdict::Holds
        } else if !standings().any(at_fault) && (timed_out || interrupted && !stuck) {
            Verdict::Unknown
        } else {
            Verdict::Violated
        };
        self.record(Kind::End { verdict });
        self.board.send_modify(|board| board.verdict = Some(verdict));
        (self.closed, self.changed) = (true, false);
        verdict
    }

    /// Brings the board up to date, and notices a run that cannot finish.
    pub(super) fn publish(&mut self) {
        if !self.changed {
            return;
        }
        for Seat { standing, .. } in &mut self.seats {
            standing.labels = self.monitor.labels(&standing.id);
            standing.holding = self.monitor.held(&standing.id);
        }
        let there =
            || self.seats.iter().filter(|Seat { standing, .. }| !(standing.done || standing.gone || standing.failed));
        let late = || {
            self.seats.iter().filter(|seat| seat.standing.outcome == Some(Outcome::Timeout) && seat.ticket.is_some())
        };
        let mut waits = self.waits.get_or_insert_with(|| self.monitor.waits()).clone();
        waits.retain(|wait| there().chain(late()).any(|seat| seat.standing.id == wait.agent));
        // An agent that has not yet asked may be in the middle of work that is worth finishing.
        let blocked = |seat: &Seat| seat.ticket.is_some() && waits.iter().any(|wait| wait.agent == seat.standing.id);
        let stuck = there().next().is_some() && there().all(blocked);
        if stuck && !self.board.borrow().stuck {
            self.record(Kind::Stuck { waits: waits.clone() });
        }
        let queues = self.envelopes.iter().filter(|(_, envelopes)| !envelopes.is_empty());
        let queues = queues.map(|(channel, _)| (channel.clone(), self.monitor.queue(channel))).collect();
        let agents = self.seats.iter().map(|seat| seat.standing.clone()).collect();
        self.board.send_modify(|board| {
            (board.agents, board.queues, board.waits, board.stuck) = (agents, queues, waits, stuck);
        });
        self.changed = false;
    }
}
