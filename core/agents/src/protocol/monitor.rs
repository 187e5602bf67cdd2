//! Holds running agents to the call model.
//!
//! The monitor sees calls, and not the steps that an agent takes by itself. It keeps the states right after the last
//! call, and looks past the unseen steps when the next one comes. All those states agree on locks, counters and queues.

use alloc::boxed::Box;
use alloc::collections::{BTreeMap, BTreeSet};
use alloc::format;
use alloc::string::{String, ToString};
use alloc::sync::Arc;
use alloc::vec::Vec;

use ravel_base::Host;
use ravel_report::{Call, ProtocolStep, Report, Ruling};
use ravel_tla_reference::Error;

use super::Protocol;
use super::operations::Shared;
use super::stage::{Stage, unlabelled};
use crate::stepper::{State, States, within_limit};
use crate::words::{brief, joined};

/// Follows the calls of a protocol's agents, and allows only those that its spec does.
pub struct Monitor {
    pub(super) stage: Stage,
    /// Never empty.
    pub(super) states: States,
    /// The agents that have signalled that they are done.
    pub(super) done: BTreeSet<usize>,
    /// For each agent and counter, the units that it took and has not given back.
    pub(super) taken: BTreeMap<(usize, String), u64>,
}

/// What one agent can do next.
#[derive(Default)]
pub(super) struct Outlook {
    /// For each call that can be made now: the step, and the states that it leads to.
    pub ready: BTreeMap<Call, (ProtocolStep, States)>,
    /// The states that the unseen steps reach.
    pub reached: States,
}

impl Monitor {
    /// Starts in the initial states, or gives the report that says why it cannot.
    pub fn new(protocol: &Protocol, host: Arc<dyn Host>) -> Result<Monitor, Box<Report>> {
        let mut stage = Stage::new(protocol, host)?;
        let states = stage.stepper.initial().map_err(|error| stage.stepper.refusal(error))?;
        if states.is_empty() {
            return Err(Report::error("invalid-protocol", "the protocol has no initial state", None).into());
        }
        Ok(Monitor { stage, states, done: BTreeSet::new(), taken: BTreeMap::new() })
    }

    /// Makes the call if it is legal and need not wait.
    pub fn call(&mut self, agent: &str, call: &Call) -> Ruling {
        let (ruling, effect) = self.rule(agent, call);
        if let Some((agent, states)) = effect {
            self.states = states;
            self.note(agent, call);
        }
        ruling
    }

    /// What [`Self::call`] would say.
    pub fn peek(&mut self, agent: &str, call: &Call) -> Ruling {
        self.rule(agent, call).0
    }

    /// The calls that are in order, whether or not they would have to wait.
    pub fn legal(&mut self, agent: &str) -> Vec<Call> {
        let outlook = self.stage.agent(agent).and_then(|agent| Some((agent, self.outlook(agent).ok()?)));
        outlook.map(|(agent, outlook)| self.in_order(agent, &outlook).into_keys().collect()).unwrap_or_default()
    }

    /// The PlusCal labels at which the agent may be.
    pub fn labels(&self, agent: &str) -> Vec<String> {
        let labels = self
            .stage
            .agent(agent)
            .into_iter()
            .flat_map(|agent| self.states.iter().map(move |it| self.stage.label(agent, it)));
        labels.collect::<BTreeSet<_>>().into_iter().collect()
    }

    /// The agent that holds a lock.
    pub fn holder(&self, lock: &str) -> Option<String> {
        self.stage.holder(self.stage.object(lock, false).filter(|it| matches!(it, Shared::Lock(_)))?, self.state())
    }

    /// The units that a counter has left.
    pub fn units(&self, counter: &str) -> Option<u64> {
        let counter = self.stage.object(counter, false).filter(|it| matches!(it, Shared::Counter(_)))?;
        self.stage.units(counter, self.state()).try_into().ok()
    }

    /// The labels of the messages in a channel, oldest first.
    pub fn queue(&self, channel: &str) -> Vec<String> {
        self.stage.object(channel, true).map(|channel| self.stage.queue(channel, self.state())).unwrap_or_default()
    }

    /// The agent's locks, and each of its counters once for each unit.
    pub fn held(&self, agent: &str) -> Vec<String> {
        let count = |id: &String| match self.holder(id) {
            Some(holder) => u64::from(holder == agent),
            None => {
                self.stage.agent(agent).and_then(|agent| self.taken.get(&(agent, id.clone()))).map_or(0, |units| *units)
            }
        };
        let resources = self.stage.protocol.topology().resources.iter();
        resources.flat_map(|it| (0..count(&it.id)).map(|_| it.id.clone())).collect()
    }

    pub(super) fn state(&self) -> &State {
        self.states.first().expect("a monitor has a state")
    }

    pub(super) fn note(&mut self, agent: usize, call: &Call) {
        match call {
            Call::Acquire { resource } | Call::Release { resource } if self.units(resource).is_some() => {
                let units = self.taken.entry((agent, resource.clone())).or_default();
                *units = units.saturating_add_signed(if matches!(call, Call::Acquire { .. }) { 1 } else { -1 });
            }
            Call::Done => drop(self.done.insert(agent)),
            _ => {}
        }
    }

    fn rule(&mut self, id: &str, call: &Call) -> (Ruling, Option<(usize, States)>) {
        let Some(agent) = self.stage.agent(id) else {
            return (Ruling::Forbidden { message: format!("there is no agent {:?}", brief(id)) }, None);
        };
        let call = unlabelled(call.clone());
        if let Some(ruling) = self.forbidden(id, &call) {
            return (ruling, None);
        }
        let mut outlook = match self.outlook(agent) {
            Ok(outlook) => outlook,
            Err(error) => return (Ruling::Failed { message: error.diagnostic.message }, None),
        };
        if let Some((step, states)) = outlook.ready.remove(&call) {
            return (Ruling::Made(step), Some((agent, states)));
        }
        let legal: Vec<_> = self.in_order(agent, &outlook).into_keys().collect();
        if legal.contains(&call) {
            return (Ruling::Wait { reason: self.cause(agent, &call).1 }, None);
        } else if legal.is_empty() && !self.done.contains(&agent) {
            return (Ruling::Wait { reason: "it has to wait for a condition in the spec".into() }, None);
        }
        let place = joined(self.labels(id), "or");
        let message = match legal.is_empty() {
            true => format!("{call} is out of order: {id} has signalled that it is done"),
            false => format!(
                "{call} is out of order at {place}. Legal now: {}",
                joined(legal.iter().map(Call::to_string), "or")
            ),
        };
        (Ruling::OutOfOrder { message, legal }, None)
    }

    fn forbidden(&self, agent: &str, call: &Call) -> Option<Ruling> {
        let topology = self.stage.protocol.topology();
        let message = match call {
            Call::Done => return None,
            Call::Acquire { resource } | Call::Release { resource } => {
                let (holder, releases) = (self.holder(resource), matches!(call, Call::Release { .. }));
                match (self.stage.object(resource, false), holder.as_deref() == Some(agent)) {
                    (None, _) => format!("there is no lock or counter {:?}", brief(resource)),
                    (_, true) if !releases => return Some(Ruling::AlreadyHeld),
                    (Some(Shared::Lock(_)), false) if releases => {
                        format!(
                            "{agent} cannot release {resource}, which {} holds",
                            holder.as_deref().unwrap_or("nobody")
                        )
                    }
                    _ => return None,
                }
            }
            Call::Send { channel: id, .. } | Call::Receive { channel: id, .. } => {
                match (topology.channels.iter().find(|channel| channel.id == *id), call) {
                    (None, _) => format!("there is no channel {:?}", brief(id)),
                    (Some(it), Call::Send { .. }) if !it.from.iter().any(|end| end == agent) => {
                        format!("{agent} cannot send on {id}")
                    }
                    (Some(it), Call::Send { label, .. }) if !it.labels.contains(label) => {
                        format!("{id} has no label {:?}, only {}", brief(label), joined(&it.labels, "and"))
                    }
                    (Some(it), Call::Receive { .. }) if !it.to.iter().any(|end| end == agent) => {
                        format!("{agent} cannot receive on {id}")
                    }
                    _ => return None,
                }
            }
        };
        Some(Ruling::Forbidden { message })
    }

    pub(super) fn outlook(&mut self, agent: usize) -> Result<Outlook, Error> {
        if self.done.contains(&agent) {
            return Ok(Outlook::default());
        }
        let stage = &mut self.stage;
        stage.stepper.begin();
        let all = 0..stage.protocol.topology().agents.len();
        let movers = if stage.protocol.0.model.entangled { all } else { agent..agent + 1 };
        let mut outlook = Outlook { ready: BTreeMap::new(), reached: self.states.clone() };
        let mut waiting: Vec<_> = self.states.iter().cloned().collect();
        while let Some(state) = waiting.pop() {
            let mut offer = |stage: &Stage, call: Call, next: State| {
                let step = || ProtocolStep {
                    agent: stage.id(agent).clone(),
                    label: stage.label(agent, &state),
                    call: Some(call.clone()),
                };
                outlook.ready.entry(unlabelled(call.clone())).or_insert_with(|| (step(), States::new())).1.insert(next);
            };
            if stage.is_done(agent, &state) {
                offer(stage, Call::Done, state.clone());
            }
            for mover in movers.clone() {
                for (call, next) in stage.moves(mover, &state)? {
                    match call {
                        Some(call) if mover == agent => offer(stage, call, next),
                        None if outlook.reached.insert(next.clone()) => waiting.push(next),
                        _ => {}
                    }
                }
            }
            within_limit(outlook.reached.len())?;
        }
        Ok(outlook)
    }

    /// Each call that is in order, with a label at which it is.
    pub(super) fn in_order(&mut self, agent: usize, outlook: &Outlook) -> BTreeMap<Call, String> {
        let mut calls: BTreeMap<_, _> =
            outlook.ready.iter().map(|(call, it)| (call.clone(), it.0.label.clone())).collect();
        for state in &outlook.reached {
            let label = self.stage.label(agent, state);
            calls.extend(self.stage.wishes(agent, state).into_iter().map(|wish| (wish, label.clone())));
        }
        calls
    }
}
