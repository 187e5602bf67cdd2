//! `flow.toml`. These types are the whole of what is supported: any other key or value is refused at its line.

mod selector;
mod vetting;

use std::collections::BTreeMap;

use ravel_base::pasted::remark_on_line;
pub use selector::Selector;
use serde::Deserialize;
use toml::Spanned;

use crate::failure::{Fallible, Source};

/// A name with its place in the file.
pub type Name = Spanned<String>;

/// The types that an actor may write.
pub const OUTPUTS: [&str; 13] = [
    "claim",
    "question",
    "observation",
    "decision",
    "belief",
    "hypothesis",
    "stance",
    "requirement",
    "answer",
    "change",
    "verdict",
    "synthesis",
    "audit",
];

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Flow {
    #[serde(default, rename = "flow")]
    pub header: Header,
    #[serde(default)]
    pub actor_scaling: Scaling,
    #[serde(default)]
    pub long_run: LongRun,
    #[serde(default)]
    pub organs: BTreeMap<Name, Organ>,
    #[serde(default)]
    pub stages: BTreeMap<Name, Stage>,
    #[serde(default)]
    pub artifacts: BTreeMap<Name, Artifact>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Header {
    pub profile: Option<String>,
    #[serde(rename = "policy")]
    _policy: Option<Policy>,
    pub budget: Option<usize>,
    pub input_chunk_paragraphs: usize,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Policy {
    Fixed,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Scaling {
    pub default_mode: Mode,
    pub max_total_actors: Option<Count>,
    pub max_parallel_actors: Option<Count>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct LongRun {
    pub enabled: bool,
    pub cycles: Option<Count>,
    pub cycle_stages: Vec<Name>,
    pub max_work_items: Option<Count>,
    pub stop_when_dry: usize,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Organ {
    pub adapter: Adapter,
    pub model: Option<String>,
    pub command: Option<Name>,
    pub base_url: Option<String>,
    pub max_tokens: Option<std::num::NonZeroU32>,
    pub timeout_seconds: Option<Seconds>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Adapter {
    #[default]
    Mock,
    Anthropic,
    Openai,
    Openrouter,
    Ollama,
    Compatible,
    Cli,
    Command,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Stage {
    pub organ: Option<Name>,
    pub instruction: Option<String>,
    pub inputs: Vec<Spanned<Selector>>,
    pub shared_inputs: Vec<Spanned<Selector>>,
    pub outputs: Vec<Name>,
    pub budget: Option<usize>,
    pub grounded: bool,
    pub retract_overturned: bool,
    pub supersede_marked: bool,
    pub actors: Actors,
    pub command: Option<Tool>,
    pub structural_checks: Option<Checks>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Actors {
    pub mode: Option<Mode>,
    pub count: Option<Count>,
    pub min: Option<Count>,
    pub max: Option<Count>,
    pub roles: Vec<String>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Mode {
    #[default]
    Fixed,
    PerAgent,
    PerInput,
    PerSource,
    PerCluster,
    Auto,
    None,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Tool {
    pub program: String,
    #[serde(default)]
    pub args: Vec<String>,
    pub cwd: Option<Name>,
    pub timeout_seconds: Option<Seconds>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Checks {
    pub enabled: Option<bool>,
    #[serde(default)]
    pub checks: Vec<Name>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Artifact {
    #[serde(rename = "format")]
    _format: Option<Format>,
    pub from_stage: Name,
    pub path: Name,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Format {
    Markdown,
}

/// Of actors, cycles or steps.
pub type Count = UpTo<10_000>;
pub type Seconds = UpTo<86_400>;

#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "i64")]
pub struct UpTo<const MOST: usize>(pub usize);

impl<const MOST: usize> TryFrom<i64> for UpTo<MOST> {
    type Error = String;

    fn try_from(number: i64) -> Result<Self, String> {
        let fitting = usize::try_from(number).ok().filter(|number| (1..=MOST).contains(number));
        fitting.map(Self).ok_or_else(|| format!("`{number}` is not between 1 and {MOST}"))
    }
}

/// One stage in one cycle.
#[derive(Clone, Copy)]
pub struct Step<'a> {
    pub id: &'a str,
    pub stage: &'a Stage,
    pub cycle: usize,
}

impl Flow {
    pub fn parse(source: &Source) -> Fallible<Self> {
        toml::from_str(&source.text).map_err(|error| {
            let message = error.message().trim().replacen("unknown field", "unsupported key", 1);
            let message = message.replacen("unknown variant", "unsupported value", 1);
            let span = error.span().unwrap_or(0..0);
            let line = source.text.bytes().take(span.start).filter(|&byte| byte == b'\n').count() + 1;
            source.mistake(
                span,
                message + &remark_on_line(&source.text, line),
                "docs/scenarios.md lists what a flow may have",
            )
        })
    }

    pub fn profile(&self) -> &str {
        self.header.profile.as_deref().unwrap_or("default")
    }

    pub fn has_stage(&self, id: &str) -> bool {
        self.stages.contains_key(id)
    }

    /// Each stage once, in the file's order.
    pub fn steps(&self, cycle: usize) -> Vec<Step<'_>> {
        let mut stages: Vec<_> = self.stages.iter().collect();
        stages.sort_by_key(|(id, _)| id.span().start);
        stages.into_iter().map(|(id, stage)| Step { id: id.get_ref(), stage, cycle }).collect()
    }

    /// The stage whose decisions are the conclusion.
    pub fn judging_stage(&self) -> Option<&str> {
        let steps = self.steps(1);
        let named = steps.iter().find(|step| step.id == ravel_ledger::DEFAULT_STAGE);
        named.or(steps.iter().rfind(|step| step.stage.retract_overturned)).map(|step| step.id)
    }

    pub fn cycles(&self) -> usize {
        self.long_run.cycles.filter(|_| self.long_run.enabled).map_or(1, |cycles| cycles.0)
    }

    /// The steps of one cycle, and those that follow the last cycle.
    pub fn plan(&self, cycle: usize) -> (Vec<Step<'_>>, Vec<Step<'_>>) {
        let (steps, repeated) = (self.steps(cycle), &self.long_run.cycle_stages);
        if self.cycles() == 1 || repeated.is_empty() {
            return (steps, Vec::new());
        }
        let place = |step: &Step| repeated.iter().position(|id| id.get_ref() == step.id);
        let (mut each, last): (Vec<_>, _) = steps.into_iter().partition(|step| place(step).is_some());
        each.sort_by_key(place);
        (each, last)
    }

    pub fn mode(&self, stage: &Stage) -> Mode {
        stage.actors.mode.unwrap_or(if stage.has_sensor() { Mode::None } else { self.actor_scaling.default_mode })
    }
}

impl Stage {
    pub fn checks(&self) -> Option<&Checks> {
        self.structural_checks.as_ref().filter(|checks| checks.enabled != Some(false))
    }

    /// Whether a program does its work, and no model.
    pub fn has_sensor(&self) -> bool {
        self.command.is_some() || self.checks().is_some()
    }

    pub fn outputs(&self) -> Vec<&str> {
        match &self.outputs[..] {
            [] if self.has_sensor() => vec!["observation"],
            [] => OUTPUTS.into(),
            outputs => outputs.iter().map(|output| output.get_ref().as_str()).collect(),
        }
    }
}
