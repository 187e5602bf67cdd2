//! The call model, loaded: what an agent can do in a state, and which call a step is.

use alloc::boxed::Box;
use alloc::string::{String, ToString};
use alloc::sync::Arc;
use alloc::vec::Vec;

use ravel_base::{Host, Overlay, Sources};
use ravel_report::{Call, Report};
use ravel_tla_reference::{Error, Value};
use ravel_tla_resolve::{DefId, Input};

use super::calls::Place;
use super::flow::DONE;
use super::load::config_path;
use super::operations::Shared;
use super::topology::{FREE, variable};
use super::{Protocol, snapshot};
use crate::stepper::{DECISION_SECONDS, Loaded, State, Stepper, refusal};

pub struct Stage {
    pub protocol: Protocol,
    pub stepper: Stepper,
    /// In the order of the topology.
    actors: Vec<Actor>,
    /// Each object, with the index of its variable.
    objects: Vec<(Shared, usize)>,
    pc: usize,
}

struct Actor {
    id: Value,
    action: DefId,
}

impl Protocol {
    /// The files of the call model, with these further lines in its configuration.
    pub(super) fn by_call(&self, lines: &str, host: Arc<dyn Host>) -> Overlay {
        let (mut files, model) = (self.0.files.clone(), &self.0.model);
        files.insert(self.0.path.clone(), model.text.clone().into());
        files.insert(config_path(&self.0.path), [&model.constants, lines].concat().into());
        snapshot(files, host)
    }
}

pub fn text(value: &Value) -> String {
    match value {
        Value::String { text, .. } => text.to_string(),
        _ => value.to_string(),
    }
}

impl Stage {
    pub fn new(protocol: &Protocol, host: Arc<dyn Host>) -> Result<Stage, Box<Report>> {
        let (mut sources, mut diagnostics) = (Sources::default(), Vec::new());
        let input = Input { spec: &protocol.0.path, ..Input::default() };
        let model = ravel_tla_resolve::load(
            &protocol.by_call("SPECIFICATION Spec", host.clone()),
            &mut sources,
            &input,
            &mut diagnostics,
        );
        let model = model.ok_or_else(|| refusal(&sources, diagnostics))?;
        let (spec, topology) = (&model.spec, protocol.topology());
        let index = |name: &str| spec.variables.iter().position(|variable| variable.name == name);
        let actor = |agent: &ravel_report::Agent| {
            let name = &protocol.process(&agent.id)?.name.text;
            Some(Actor {
                id: Value::string(spec, &agent.id),
                action: spec.def_ids().find(|&def| spec[def].name == *name)?,
            })
        };
        let actors = topology.agents.iter().map(actor).collect::<Option<_>>();
        let objects =
            Shared::all(topology).map(|it| Some((it, index(&variable(it.id(topology)))?))).collect::<Option<_>>();
        let (Some(actors), Some(objects), Some(pc)) = (actors, objects, index("pc")) else {
            return Err(Report::error("invalid-protocol", "the translation lacks a process or a variable", None).into());
        };
        let stepper = Stepper::new(Loaded { model, sources }, host, DECISION_SECONDS);
        Ok(Stage { protocol: protocol.clone(), stepper, actors, objects, pc })
    }

    pub fn agent(&self, id: &str) -> Option<usize> {
        self.protocol.topology().agents.iter().position(|agent| agent.id == id)
    }

    pub fn id(&self, agent: usize) -> &String {
        &self.protocol.topology().agents[agent].id
    }

    pub fn object(&self, id: &str, is_channel: bool) -> Option<Shared> {
        let fits = |object: &Shared| {
            matches!(object, Shared::Channel(_)) == is_channel && object.id(self.protocol.topology()) == id
        };
        self.objects.iter().map(|it| it.0).find(fits)
    }

    fn slot(&self, object: Shared) -> usize {
        self.objects.iter().find(|it| it.0 == object).map_or(self.pc, |it| it.1)
    }

    pub fn holder(&self, lock: Shared, state: &State) -> Option<String> {
        Some(text(&state[self.slot(lock)])).filter(|holder| holder != FREE)
    }

    pub fn units(&self, counter: Shared, state: &State) -> i64 {
        if let Value::Int(units) = state[self.slot(counter)] { units } else { 0 }
    }

    pub fn queue(&self, channel: Shared, state: &State) -> Vec<String> {
        let Value::Function(items) = &state[self.slot(channel)] else { return Vec::new() };
        items.iter().map(|item| text(&item.1)).collect()
    }

    fn counter(&self, agent: usize, state: &State) -> String {
        let Value::Function(counters) = &state[self.pc] else { return String::new() };
        counters.at(&self.actors[agent].id).map(text).unwrap_or_default()
    }

    /// None, once the agent is done.
    pub fn place(&self, agent: usize, state: &State) -> Option<&Place> {
        self.protocol.0.model.places.get(&self.counter(agent, state))
    }

    pub fn is_done(&self, agent: usize, state: &State) -> bool {
        self.counter(agent, state) == DONE
    }

    /// The label in the user's text.
    pub fn label(&self, agent: usize, state: &State) -> String {
        self.place(agent, state).map_or(DONE, |place| self.protocol.text(place.written.span)).into()
    }

    /// The agent's steps, each with its call if it makes one.
    pub fn moves(&mut self, agent: usize, state: &State) -> Result<Vec<(Option<Call>, State)>, Error> {
        let Actor { id, action } = &self.actors[agent];
        let next = self.stepper.step(*action, core::slice::from_ref(id), state)?;
        Ok(next.into_iter().map(|next| (self.calls(state, &next).pop(), next)).collect())
    }

    /// Every call changes its object, so two states show the calls between them.
    pub fn calls(&self, from: &State, to: &State) -> Vec<Call> {
        let call = |&(object, _): &(Shared, usize)| {
            let id = object.id(self.protocol.topology()).clone();
            let takes = match object {
                Shared::Lock(_) => self.holder(object, to).is_some(),
                Shared::Counter(_) => self.units(object, to) < self.units(object, from),
                Shared::Channel(_) => {
                    let (before, mut after) = (self.queue(object, from), self.queue(object, to));
                    return match after.len() > before.len() {
                        true => Call::Send { channel: id, label: after.pop().unwrap_or_default() },
                        false => Call::Receive { channel: id, label: before.into_iter().next() },
                    };
                }
            };
            if takes { Call::Acquire { resource: id } } else { Call::Release { resource: id } }
        };
        self.objects.iter().filter(|&&(_, slot)| from[slot] != to[slot]).map(call).collect()
    }

    /// The calls that the agent would make here if their object were ready for them.
    pub fn wishes(&mut self, agent: usize, state: &State) -> Vec<Call> {
        let mut wishes = Vec::new();
        for object in self.place(agent, state).map(|place| place.awaits.clone()).unwrap_or_default() {
            let (spec, topology) = (self.stepper.spec(), self.protocol.topology());
            let id = object.id(topology).clone();
            let (wish, ready): (_, Vec<_>) = match object {
                Shared::Lock(_) => (Call::Acquire { resource: id }, [Value::string(spec, FREE)].into()),
                Shared::Counter(_) => (Call::Acquire { resource: id }, [Value::Int(1)].into()),
                Shared::Channel(at) => {
                    let queues =
                        topology.channels[at].labels.iter().map(|label| Value::tuple([Value::string(spec, label)]));
                    (Call::Receive { channel: id, label: None }, queues.collect())
                }
            };
            let mut supposed = state.clone();
            let is_wished = ready.into_iter().any(|value| {
                supposed[self.slot(object)] = value;
                // Such a state need not be reachable, so an error in it means nothing.
                self.moves(agent, &supposed)
                    .is_ok_and(|moves| moves.into_iter().any(|it| it.0.map(unlabelled).as_ref() == Some(&wish)))
            });
            wishes.extend(is_wished.then_some(wish));
        }
        wishes
    }
}

/// The call as an agent makes it, not knowing what it will receive.
pub fn unlabelled(call: Call) -> Call {
    if let Call::Receive { channel, .. } = call { Call::Receive { channel, label: None } } else { call }
}
