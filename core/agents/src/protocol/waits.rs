//! Who waits for whom.

use alloc::collections::BTreeSet;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use ravel_report::{Call, Wait};

use super::Monitor;
use crate::words::joined;

impl Monitor {
    /// The agents that have not signalled that they are done, and that can make no call now.
    pub fn waits(&mut self) -> Vec<Wait> {
        let mut waits = Vec::new();
        for agent in 0..self.stage.protocol.topology().agents.len() {
            let Ok(outlook) = self.outlook(agent) else { continue };
            if self.done.contains(&agent) || !outlook.ready.is_empty() {
                continue;
            }
            let (id, calls) = (self.stage.id(agent).clone(), self.in_order(agent, &outlook));
            if calls.is_empty() {
                let label = joined(self.labels(&id), "or");
                let text = format!("{id}, at {label}, waits for a condition that is false");
                waits.push(Wait { agent: id.clone(), label, call: None, on: Vec::new(), text });
            }
            for (call, label) in calls {
                let (on, cause) = self.cause(agent, &call);
                let text = format!("{id}, at {label}, waits in {call}: {cause}");
                waits.push(Wait { agent: id.clone(), label, call: Some(call), on, text });
            }
        }
        waits
    }

    /// The agents that could end the wait, and why there is one.
    pub(super) fn cause(&self, agent: usize, call: &Call) -> (Vec<String>, String) {
        let topology = self.stage.protocol.topology();
        let described = |ids: &[String], word: &str| {
            let is_done = |id: &str| {
                self.stage.agent(id).is_some_and(|it| self.states.iter().all(|state| self.stage.is_done(it, state)))
            };
            joined(
                ids.iter().map(|id| if is_done(id) { format!("{id} (which has finished)") } else { id.clone() }),
                word,
            )
        };
        match call {
            Call::Acquire { resource } => {
                let ids = topology.agents.iter().map(|agent| agent.id.clone());
                let holders: Vec<_> = ids.filter(|id| self.held(id).contains(resource)).collect();
                let cause = match &holders[..] {
                    [] => format!("{resource} has no units left"),
                    [only] if only == self.stage.id(agent) => format!("it holds {resource} itself"),
                    _ => format!("{resource} is held by {}", described(&holders, "and")),
                };
                (holders, cause)
            }
            Call::Receive { channel, .. } => {
                let senders =
                    topology.channels.iter().find(|it| it.id == *channel).map(|it| it.from.clone()).unwrap_or_default();
                let cause = match self.queue(channel).first() {
                    Some(first) => format!("the next message on {channel} is {first:?}, which it does not take here"),
                    None => format!("nothing has come from {}", described(&senders, "or")),
                };
                (senders, cause)
            }
            _ => (Vec::new(), "a condition in the spec is false".into()),
        }
    }
}

/// Agents of which each waits for the next, and the last for the first.
pub fn cycle(waits: &[Wait]) -> Option<Vec<&str>> {
    let awaited = |agent: &str| -> Vec<&str> {
        waits.iter().filter(|wait| wait.agent == agent).flat_map(|wait| &wait.on).map(|id| &**id).collect()
    };
    waits.iter().find_map(|Wait { agent: start, .. }| {
        let (mut paths, mut seen) = (Vec::from([Vec::from([&**start])]), BTreeSet::new());
        while let Some(path) = paths.pop() {
            for next in awaited(path[path.len() - 1]) {
                if next == start {
                    return Some(path);
                }
                paths.extend(seen.insert(next).then(|| [&path[..], &[next]].concat()));
            }
        }
        None
    })
}
