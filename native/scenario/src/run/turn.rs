//! One actor's part in one step.

use std::collections::HashSet;

use ravel_ledger::{Kind, NewEntry, Node};
use serde_json::json;

use super::record::Entry;
use crate::agents::Agent;
use crate::flow::Step;
use crate::organs::{Voice, organ_of};
use crate::scenario::field;

/// The form of `meta.turn`. Another form would have every recorded turn taken again.
const KEY_VERSION: u32 = 1;

pub struct Turn<'a> {
    pub step: Step<'a>,
    pub profile: &'a str,
    /// From 1.
    pub number: usize,
    /// Whether each actor has inputs of its own. Its number is then no part of what it is asked.
    pub is_sharded: bool,
    /// `None` for a program.
    pub actor: Option<Actor<'a>>,
    pub inputs: Vec<Entry>,
    pub shared: Vec<Entry>,
    /// Its earlier answers, if somebody has withdrawn them all.
    pub struck: Vec<Entry>,
}

pub struct Actor<'a> {
    pub agent: &'a Agent,
    pub role: Option<&'a str>,
    pub voice: &'a Voice,
    pub task: Entry,
    pub lens: Option<Entry>,
    pub skills: Vec<Entry>,
}

pub fn ids<'a>(entries: impl IntoIterator<Item = &'a Entry>) -> Vec<&'a str> {
    entries.into_iter().map(|entry| entry.id.as_str()).collect()
}

impl Turn<'_> {
    /// Everything that it is shown, each once. The prompt and the citations are both made from these.
    pub fn shown(&self) -> Vec<&Entry> {
        let own = self.actor.iter().flat_map(|actor| [&actor.task].into_iter().chain(&actor.lens).chain(&actor.skills));
        let mut seen = HashSet::new();
        own.chain(&self.inputs).chain(&self.shared).filter(|entry| seen.insert(&entry.id)).collect()
    }

    /// A hash of all that the answer depends on.
    pub fn key(&self) -> String {
        let Step { id, stage, cycle } = self.step;
        let actor = self.actor.as_ref().map(|Actor { agent, role, voice, .. }| {
            json!([
                agent.id,
                agent.domain,
                agent.desc,
                role,
                voice.identity(),
                (!self.is_sharded).then_some(self.number)
            ])
        });
        let command = stage.command.as_ref().map(|tool| json!([tool.program, tool.args, tool.cwd]));
        let checks = stage.checks().map(|checks| &checks.checks);
        let asked = json!([stage.instruction, stage.outputs, stage.grounded, stage.supersede_marked, command, checks]);
        let parts = json!([id, cycle, actor, asked, ids(&self.inputs), ids(self.shown())]);
        format!("{KEY_VERSION}:{}", crate::digest(&parts.to_string()))
    }

    /// Whether tracefield, which writes no key, wrote this entry of the step for this turn.
    pub fn adopts(&self, entry: &Node) -> bool {
        let number = entry.meta.get("actor_index").and_then(|number| number.as_u64()).unwrap_or(1);
        let is_same_actor = self.actor.as_ref().is_none_or(|actor| {
            actor.agent.id == entry.author
                && (field(entry, "adapter") == Some("mock")) == matches!(actor.voice, Voice::Mock)
        });
        let shown = ids(self.shown());
        is_same_actor
            && (self.is_sharded || number == self.number as u64)
            && entry.citations.iter().all(|id| shown.contains(&id.as_str()))
            && (!self.is_sharded || self.inputs.iter().any(|input| entry.citations.contains(&input.id)))
    }

    pub fn author(&self) -> &str {
        match (&self.actor, &self.step.stage.command) {
            (Some(actor), _) => &actor.agent.id,
            (None, Some(_)) => "command",
            (None, None) => "structural-checks",
        }
    }

    pub fn place(&self) -> String {
        format!("stage {}, {}", self.step.id, self.author())
    }

    /// The type asked for if the stage writes that, or else the stage's first.
    pub fn kind(&self, asked: Option<&str>) -> Kind {
        let outputs = self.step.stage.outputs();
        Kind::parse(asked.filter(|asked| outputs.contains(asked)).unwrap_or(outputs[0])).unwrap_or(Kind::Claim)
    }

    /// Writes on an entry what only the runner may: its citations, and where in the flow it arose.
    pub fn sign(&self, mut entry: NewEntry, key: &str) -> NewEntry {
        entry.citations = ids(self.shown()).into_iter().map(String::from).collect();
        if let Some(actor) = &self.actor {
            entry = entry.with("organ", organ_of(self.step.stage)).with("model", actor.voice.label());
        }
        if !self.struck.is_empty() {
            entry = entry.with("reconsiders", ids(&self.struck));
        }
        let entry = entry.with("flow", self.profile).with("stage", self.step.id);
        entry.with("work_item_cycle", self.step.cycle).with("actor_index", self.number).with("turn", key)
    }
}
