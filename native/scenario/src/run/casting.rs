//! Who acts in a step, and on which inputs.

use std::collections::HashMap;

use ravel_ledger::Node;

use super::record::Entry;
use super::seeding::Seeds;
use super::turn::{Actor, Turn};
use crate::flow::{Mode, Step};
use crate::organs::Voice;
use crate::scenario::{Scenario, field, file_of};

/// In the mode `auto`, one more actor joins for each so many inputs.
const INPUTS_FOR_AN_ACTOR: usize = 5;

pub struct Casting<'a, 'b> {
    pub scenario: &'a Scenario,
    pub seeds: &'b Seeds,
    pub voice: &'a Voice,
    pub step: Step<'a>,
}

impl<'a> Casting<'a, '_> {
    /// `is_known` says whether the ledger has an answer to a turn.
    pub fn turns(&self, inputs: &[Entry], shared: &[Entry], is_known: impl Fn(&Turn) -> bool) -> Vec<Turn<'a>> {
        let (flow, stage) = (&self.scenario.flow, self.step.stage);
        let turn = |number, actor, inputs: &[Entry], is_sharded| Turn {
            step: self.step,
            profile: flow.profile(),
            number,
            is_sharded,
            actor,
            inputs: inputs.into(),
            shared: shared.into(),
            struck: Vec::new(),
        };
        let caps = [stage.actors.max, flow.actor_scaling.max_total_actors];
        let most = caps.into_iter().flatten().map(|cap| cap.0).min().unwrap_or(usize::MAX);
        let least = stage.actors.min.map_or(1, |min| min.0);
        let together = |count: usize| {
            (0..count.max(least).min(most)).map(|at| turn(at + 1, Some(self.actor(at)), inputs, false)).collect()
        };
        let group: fn(&Node) -> &str = match flow.mode(stage) {
            Mode::None => return Vec::from_iter(stage.has_sensor().then(|| turn(1, None, inputs, false))),
            Mode::Fixed => return together(stage.actors.count.map_or(1, |count| count.0)),
            Mode::PerAgent => return together(self.scenario.agents.len()),
            Mode::Auto => return together(least + inputs.len() / INPUTS_FOR_AN_ACTOR),
            Mode::PerInput => |entry| &entry.id,
            Mode::PerSource => source,
            Mode::PerCluster => cluster,
        };
        let seats = self.scenario.agents.len().max(stage.actors.roles.len());
        let cast = |(at, shard): (usize, Vec<Entry>)| {
            let seated = |seat| turn(at + 1, Some(self.actor(seat)), &shard, true);
            // When an input goes, those after it move up. They stay with the agents who have already dealt with them.
            (at..=at).chain(0..seats).map(seated).find(&is_known).unwrap_or_else(|| seated(at))
        };
        shards(inputs, group, most).into_iter().enumerate().map(cast).collect()
    }

    fn actor(&self, seat: usize) -> Actor<'a> {
        let (agents, roles) = (&self.scenario.agents, &self.step.stage.actors.roles);
        let role = roles.get(seat % roles.len().max(1)).map(String::as_str);
        let agent = agents.iter().find(|agent| Some(&*agent.id) == role).unwrap_or(&agents[seat % agents.len()]);
        let file = |path: String| self.seeds.files.get(&path).cloned();
        Actor {
            agent,
            role,
            voice: self.voice,
            task: self.seeds.task.clone(),
            lens: agent.lens_path().and_then(file),
            skills: agent.skill_paths().filter_map(file).collect(),
        }
    }
}

/// Beyond `most` groups, they are dealt round, so that a cap drops no input.
fn shards(inputs: &[Entry], group: fn(&Node) -> &str, most: usize) -> Vec<Vec<Entry>> {
    let (mut places, mut shards) = (HashMap::new(), Vec::<Vec<Entry>>::new());
    for input in inputs {
        let next = places.len() % most;
        let at = *places.entry(group(input)).or_insert(next);
        shards.resize(shards.len().max(at + 1), Vec::new());
        shards[at].push(input.clone());
    }
    shards
}

fn source(entry: &Node) -> &str {
    field(entry, "source_id").or(field(entry, "source_url")).or(file_of(entry)).unwrap_or(&entry.id)
}

fn cluster(entry: &Node) -> &str {
    let folder = file_of(entry).and_then(|path| Some(path.rsplit_once('/')?.0));
    let named = field(entry, "source_cluster").or(field(entry, "cluster_key"));
    named.or(folder).or(entry.stage.as_deref()).unwrap_or(&entry.author)
}
