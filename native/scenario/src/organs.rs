//! The models that a flow names, opened through the shared adapters.

use std::collections::HashMap;

use ravel_llm::{Model, ModelFlags};
use ravel_machine::console;

use crate::failure::{self, Fallible};
use crate::flow::{Adapter, Flow, Mode, Organ, Stage};
use crate::scenario::Scenario;

pub const MOCK: &str = "mock";

pub enum Voice {
    Mock,
    Model {
        model: Box<Model>,
        /// Changes when another model would answer. It may hold a secret, so only its hash is stored.
        identity: String,
    },
}

pub struct Organs(HashMap<String, Voice>);

impl Organs {
    /// Opens those that are used, so that a missing key shows before any work. `chosen` takes the place of them all.
    pub fn open(scenario: &Scenario, chosen: &ModelFlags) -> Fallible<Self> {
        let (flow, mut voices) = (&scenario.flow, HashMap::new());
        for stage in flow.stages.values().filter(|stage| flow.mode(stage) != Mode::None) {
            let name = organ_of(stage);
            let voice = match (chosen.model.as_deref(), flow.organs.get_key_value(name)) {
                (Some(MOCK), _) | (None, None) => Voice::Mock,
                (Some(_), _) => {
                    let failed = |error: ravel_llm::Error| model_error(&error, "--model");
                    Voice::new(Model::open(chosen).map_err(failed)?, chosen)
                }
                (None, Some((_, organ))) if organ.adapter == Adapter::Mock => Voice::Mock,
                (None, Some((id, organ))) => {
                    let mistake = |message: &str| {
                        let hint = "`ravel doctor` says which models are available, and `--model mock` needs none";
                        scenario.source.mistake(id.span(), format!("the organ `{name}`: {message}"), hint)
                    };
                    let flags = flags(organ, chosen).map_err(mistake)?;
                    let model = Model::open(&flags).map_err(|error| mistake(&in_flow_terms(&error.message)))?;
                    Voice::new(model.running_in(&scenario.folder.root), &flags)
                }
            };
            voices.insert(name.to_owned(), voice);
        }
        Ok(Self(voices))
    }

    pub fn of(&self, stage: &Stage) -> &Voice {
        self.0.get(organ_of(stage)).unwrap_or(&Voice::Mock)
    }

    /// Whether the judge is the mock. It never gives a verdict, so such a run only tries out the flow.
    pub fn is_rehearsal(&self, flow: &Flow) -> bool {
        let judges = flow.judging_stage().and_then(|id| flow.stages.get(id));
        judges.is_some_and(|stage| flow.mode(stage) != Mode::None && matches!(self.of(stage), Voice::Mock))
    }
}

impl Voice {
    fn new(model: Model, flags: &ModelFlags) -> Self {
        let model = model.waiting_with(|time, error| {
            console::print(&format!("{error}; trying again in {:.1} s", time.as_secs_f64()));
            std::thread::sleep(time);
        });
        Voice::Model { model: Box::new(model), identity: flags.model.clone().unwrap_or_default() }
    }

    pub fn label(&self) -> &str {
        if let Voice::Model { model, .. } = self { model.label() } else { MOCK }
    }

    pub fn identity(&self) -> &str {
        if let Voice::Model { identity, .. } = self { identity } else { MOCK }
    }
}

pub fn organ_of(stage: &Stage) -> &str {
    stage.organ.as_ref().map_or(MOCK, |organ| organ.get_ref())
}

pub fn model_error(error: &ravel_llm::Error, place: &str) -> Box<ravel_report::Report> {
    failure::of_kind(error.kind, error.kind.code(), format!("{place}: {error}"), error.kind.hint())
}

/// A flow cannot ask for `--send-key`: a file from elsewhere must not choose where a key goes.
fn flags(organ: &Organ, given: &ModelFlags) -> Result<ModelFlags, &'static str> {
    let served = |provider| organ.model.as_ref().map(|name| format!("{provider}:{name}")).ok_or("it needs a `model`");
    let command = organ.command.as_ref().map(|command| command.get_ref().as_str());
    let model = match (organ.adapter, command) {
        (Adapter::Mock, _) => MOCK.into(),
        (Adapter::Anthropic, _) => served("anthropic")?,
        (Adapter::Openai, _) => served("openai")?,
        (Adapter::Openrouter, _) => served("openrouter")?,
        (Adapter::Ollama, _) => served("ollama")?,
        (Adapter::Compatible, _) => served("compatible")?,
        (Adapter::Cli | Adapter::Command, None) => return Err("it needs a `command`"),
        (Adapter::Command, Some(line)) => format!("command:{line}"),
        (Adapter::Cli, Some(program)) => {
            let program = if program == "codex" { program } else { "claude" };
            format!("{program}:{}", organ.model.as_deref().filter(|&name| name != program).unwrap_or(""))
        }
    };
    Ok(ModelFlags {
        base_url: organ.base_url.clone(),
        max_tokens: given.max_tokens.or(organ.max_tokens.map(u32::from)),
        model_timeout: organ.timeout_seconds.map_or(given.model_timeout, |seconds| seconds.0 as f64),
        retries: given.retries,
        ..ModelFlags::new(&model)
    })
}

fn in_flow_terms(message: &str) -> String {
    message.replace("--base-url", "`base_url`").replace("--max-tokens", "`max_tokens`")
}
