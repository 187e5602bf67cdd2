//! The ten tools. Only `Monitor::call` changes a lock, a counter or a queue, and only for a caller that is still there.

use std::time::Instant;

use ravel_report::{Call, ProtocolStep, Ruling};
use serde_json::{Value as Json, json};

use super::state::{Envelope, State};
use super::{Pending, Request};
use crate::event::Kind;

/// How many calls of one agent may wait at once.
const MOST_WAITING: usize = 16;

enum Answer {
    /// The monitor took a step, which may let others go on.
    Stepped(Json),
    Now(Json),
    Later(String),
}

impl Pending {
    fn abandoned(&self) -> bool {
        self.gone.is_cancelled() || self.reply.is_closed()
    }
}

impl State {
    pub(super) fn has_waiters(&self) -> bool {
        !self.waiters.is_empty()
    }

    pub(super) fn take(&mut self, pending: Pending) {
        self.withdraw(Pending::abandoned);
        if pending.abandoned() {
            return self.record(Kind::Cancelled(pending.attempt.clipped()));
        }
        match self.decide(&pending, true) {
            Answer::Stepped(result) => {
                let _ = pending.reply.send(result);
                self.wake();
            }
            Answer::Now(result) => drop(pending.reply.send(result)),
            Answer::Later(reason) => self.park(pending, reason),
        }
    }

    fn park(&mut self, pending: Pending, reason: String) {
        if self.waiters.iter().filter(|other| other.agent == pending.agent).count() == MOST_WAITING {
            let message = format!("You already have {MOST_WAITING} calls waiting.");
            return drop(pending.reply.send(self.refuse(&pending.attempt, "limit", message)));
        }
        self.line_up(pending.agent);
        self.record(Kind::Wait { attempt: pending.attempt.clipped(), reason });
        self.waiters.push(pending);
        self.waiters.sort_by_key(|waiter| self.seats[waiter.agent].ticket.unwrap_or(u64::MAX));
    }

    fn line_up(&mut self, agent: usize) {
        self.seats[agent].ticket.get_or_insert(self.trace.next_seq());
        self.changed = true;
    }

    /// Serves those who wait, longest first, before any newcomer is heard.
    fn wake(&mut self) {
        let mut at = 0;
        while at < self.waiters.len() {
            let pending = self.waiters.remove(at);
            if pending.abandoned() {
                self.record(Kind::Cancelled(pending.attempt.clipped()));
                continue;
            }
            match self.decide(&pending, false) {
                Answer::Stepped(result) => {
                    let _ = pending.reply.send(result);
                    at = 0;
                }
                Answer::Now(result) => drop(pending.reply.send(result)),
                Answer::Later(_) => {
                    self.line_up(pending.agent);
                    self.waiters.insert(at, pending);
                    at += 1;
                }
            }
        }
    }

    pub(super) fn withdraw(&mut self, which: impl Fn(&Pending) -> bool) {
        for pending in self.waiters.extract_if(.., |pending| which(pending)).collect::<Vec<_>>() {
            self.record(Kind::Cancelled(pending.attempt.clipped()));
        }
    }

    pub(super) fn expire(&mut self) {
        self.withdraw(Pending::abandoned);
        let now = Instant::now();
        for pending in self.waiters.extract_if(.., |pending| pending.deadline <= now).collect::<Vec<_>>() {
            let result = self.timed_out(&pending);
            let _ = pending.reply.send(result);
        }
    }

    fn timed_out(&mut self, pending: &Pending) -> Json {
        let mut result = match &pending.request {
            Request::Acquire(lock) | Request::Release(lock) => json!({ "lock": lock }),
            Request::Receive(channel) | Request::Send { channel, .. } => json!({ "channel": channel }),
            Request::ReceiveAny(channels) => json!({ "channels": channels }),
            _ => json!({}),
        };
        result["status"] = "timeout".into();
        let waits = self.waits.get_or_insert_with(|| self.monitor.waits()).iter();
        let awaited: Vec<_> =
            waits.filter(|wait| wait.agent == pending.attempt.caller()).flat_map(|wait| &wait.on).collect();
        let lost = self.seats.iter().map(|seat| &seat.standing).filter(|standing| standing.gone || standing.failed);
        let lost = lost.filter(|standing| awaited.contains(&&standing.id));
        let lost: Vec<_> = lost.map(|standing| standing.id.as_str()).collect();
        result["message"] = match lost.is_empty() {
            true => "The call had no effect. If your step has another branch, take that. Otherwise call again.".into(),
            false => {
                format!("The call had no effect. You wait for {}, who has left the run.", lost.join(" and ")).into()
            }
        };
        self.record(Kind::Timeout(pending.attempt.clipped()));
        result
    }

    /// `fresh` is false for a call that has waited: if it is out of order by now, that is no mistake of its caller's.
    fn decide(&mut self, pending: &Pending, fresh: bool) -> Answer {
        if let Err(refusal) = self.admit(pending.agent, &pending.attempt) {
            return Answer::Now(refusal);
        }
        let agent = pending.attempt.caller();
        let seat = &mut self.seats[pending.agent];
        let ruling = match &pending.request {
            Request::Acquire(resource) => self.monitor.call(agent, &Call::Acquire { resource: resource.clone() }),
            Request::Release(resource) => self.monitor.call(agent, &Call::Release { resource: resource.clone() }),
            Request::Send { channel, label, content } => self.send(agent, channel, label, content.as_deref()),
            Request::Receive(channel) => self.monitor.call(agent, &receive(channel)),
            Request::ReceiveAny(channels) | Request::Poll(channels) => self.receive_any(agent, channels),
            Request::Done if seat.standing.done => return Answer::Now(json!({ "status": "done", "agent": agent })),
            Request::Done => self.monitor.call(agent, &Call::Done),
            Request::Post { content, content_type } => {
                return match self.store.post(agent, &mut seat.content_bytes, content_type, content) {
                    Ok(result) => self.unmonitored(pending, result),
                    Err(message) => Answer::Now(self.refuse(&pending.attempt, "limit", message)),
                };
            }
            Request::Get(reference) => {
                // The trace has the content where it was posted.
                let found = self.store.get(reference);
                self.unmonitored(pending, json!({ "status": found["status"] }));
                return Answer::Now(found);
            }
            Request::Progress(label) => {
                seat.standing.phase = Some(label.clone());
                return self.unmonitored(pending, json!({ "status": "ok", "label": label }));
            }
        };
        self.answer(pending, ruling, fresh)
    }

    fn unmonitored(&mut self, pending: &Pending, result: Json) -> Answer {
        self.record(Kind::Tool { attempt: pending.attempt.clone(), result: result.clone() });
        Answer::Now(result)
    }

    fn send(&mut self, agent: &str, channel: &str, label: &str, content: Option<&str>) -> Ruling {
        let call = Call::Send { channel: channel.into(), label: label.into() };
        let declared = self.topology.channels.iter().find(|declared| declared.id == channel);
        let carries = declared.is_some_and(|declared| declared.content_labels.iter().any(|name| name == label));
        let message = match content {
            None if carries => format!("{label} on {channel} carries content: call post_content, and send its ref"),
            Some(_) if !carries => format!("{label} on {channel} carries no content: send it without a ref"),
            Some(reference) if !self.store.has(reference) => format!("no content has the ref {reference:?}"),
            _ => return self.monitor.call(agent, &call),
        };
        // A wrong channel or label is the greater mistake.
        match self.monitor.peek(agent, &call) {
            forbidden @ Ruling::Forbidden { .. } => forbidden,
            _ => Ruling::Forbidden { message },
        }
    }

    /// Takes the oldest message that the spec lets the agent take from one of the channels.
    fn receive_any(&mut self, agent: &str, channels: &[String]) -> Ruling {
        let (mut ready, mut otherwise) = (Vec::new(), None);
        for channel in channels {
            match self.monitor.peek(agent, &receive(channel)) {
                Ruling::Made(_) => ready.push(channel),
                wait @ Ruling::Wait { .. } => otherwise = Some(wait),
                early @ Ruling::OutOfOrder { .. } => otherwise = otherwise.or(Some(early)),
                refusal => return refusal,
            }
        }
        match ready.into_iter().min_by_key(|channel| self.first(channel).map(|envelope| envelope.sent)) {
            Some(channel) => self.monitor.call(agent, &receive(channel)),
            None => otherwise.unwrap_or_else(|| Ruling::Forbidden { message: "channel_ids names no channel".into() }),
        }
    }

    fn first(&self, channel: &str) -> Option<&Envelope> {
        self.envelopes.get(channel)?.front()
    }

    fn answer(&mut self, pending: &Pending, ruling: Ruling, fresh: bool) -> Answer {
        let attempt = &pending.attempt;
        Answer::Now(match (ruling, &pending.request) {
            (Ruling::Made(step), _) => return Answer::Stepped(self.made(pending, step)),
            (Ruling::Wait { .. }, Request::Poll(channels)) => {
                self.line_up(pending.agent);
                json!({ "status": "none", "channels": channels })
            }
            // To look into empty channels does nothing, so it is never out of order.
            (Ruling::OutOfOrder { .. }, Request::Poll(channels))
                if channels.iter().all(|id| self.first(id).is_none()) =>
            {
                json!({ "status": "none", "channels": channels })
            }
            (Ruling::Wait { reason }, _) => return Answer::Later(reason),
            (Ruling::AlreadyHeld, _) => json!({ "status": "already_held", "lock": attempt.args["lock_id"] }),
            (Ruling::Forbidden { message }, _) => {
                self.refuse(attempt, "protocol_violation", format!("Protocol violation: {message}"))
            }
            (Ruling::Failed { message }, _) => self.refuse(attempt, "monitor_failed", message),
            (Ruling::OutOfOrder { message, legal }, request) => {
                let seat = &mut self.seats[pending.agent];
                let mut result = if matches!(request, Request::Done) {
                    seat.premature = true;
                    self.refuse(attempt, "cannot_terminate", message)
                } else {
                    // An agent that is done can do no more harm, and has not failed.
                    seat.misses += u32::from(fresh && !seat.standing.done);
                    seat.standing.failed = seat.misses >= self.corrections;
                    let misses = seat.misses;
                    let mut result = if seat.standing.failed {
                        let message = format!("{message} That was mistake {misses} in a row, so you are stopped.");
                        self.refuse(attempt, "correction_limit", message)
                    } else {
                        self.refuse(attempt, "out_of_order", message)
                    };
                    result["correction_attempt"] = misses.into();
                    result
                };
                result["legal_actions"] = json!(legal);
                result
            }
        })
    }

    fn made(&mut self, pending: &Pending, step: ProtocolStep) -> Json {
        self.waits = None;
        let (agent, call) = (step.agent, step.call.unwrap_or(Call::Done));
        let seat = &mut self.seats[pending.agent];
        (seat.misses, seat.ticket, seat.premature) = (0, None, false);
        seat.standing.steps += 1;
        let mut envelope = Envelope::default();
        let mut result = match &call {
            Call::Acquire { resource } => json!({ "status": "acquired", "lock": resource }),
            Call::Release { resource } => json!({ "status": "released", "lock": resource }),
            Call::Send { channel, label } => {
                if let Request::Send { content, .. } = &pending.request {
                    envelope.content.clone_from(content);
                }
                let posted = Envelope { sent: Some(self.trace.next_seq()), ..envelope.clone() };
                self.envelopes.entry(channel.clone()).or_default().push_back(posted);
                json!({ "status": "sent", "channel": channel, "label": label })
            }
            Call::Receive { channel, label } => {
                envelope = self.envelopes.get_mut(channel).and_then(|queue| queue.pop_front()).unwrap_or_default();
                json!({ "status": "received", "channel": channel, "label": label })
            }
            Call::Done => {
                let mut locks = self.monitor.held(&agent);
                locks.retain(|resource| self.monitor.units(resource).is_none());
                (seat.standing.done, seat.premature) = (true, !locks.is_empty());
                match locks.is_empty() {
                    true => json!({ "status": "done", "agent": agent }),
                    false => json!({
                        "status": "done", "agent": agent, "held_locks": locks, "warning": "You still hold locks.",
                    }),
                }
            }
        };
        if let Call::Acquire { resource } | Call::Release { resource } = &call
            && let Some(units) = self.monitor.units(resource)
        {
            result["remaining"] = units.into();
        }
        if let Some(reference) = &envelope.content {
            result["ref"] = reference.as_str().into();
        }
        self.record(Kind::Step { agent, label: step.label, call, content: envelope.content, sent: envelope.sent });
        result
    }
}

fn receive(channel: &str) -> Call {
    Call::Receive { channel: channel.into(), label: None }
}
