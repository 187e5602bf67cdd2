//! Holds an agent's tool calls to a policy, which is an ordinary TLA+ spec.

mod actions;
mod alternatives;
mod arguments;
mod entries;
mod grade;
mod judge;
mod logs;
mod policy;
mod routes;
mod rules;

use alloc::boxed::Box;
use alloc::format;
use alloc::string::{String, ToString};
use alloc::sync::Arc;
use alloc::vec;
use alloc::vec::Vec;

use ravel_base::Host;
use ravel_report::{Alternative, Decision, GuardRequest, PolicyOutline, PolicyState, REFUSAL, Report, ToolEvent};
use ravel_tla_reference::Error;

pub use self::entries::read_event;
use self::judge::{BAD_ARGUMENTS, Effect, Worlds};
pub use self::logs::TRACE_BYTES;
use self::policy::Policy;
use crate::words::{brief, joined};

const UNKNOWN_TOOL: &str = "UnknownTool";

/// How many alternatives the text of a refusal spells out.
const SPELLED: usize = 20;

/// A policy, and the states of it that fit the calls recorded so far.
pub struct Guard {
    policy: Policy,
    ignore: Vec<String>,
    worlds: Worlds,
    /// What is legal in `worlds`, once someone has asked.
    legal: Option<Vec<Alternative>>,
}

struct Judgement {
    effect: Effect,
    /// What is wrong with the call's form, if anything.
    fault: Option<String>,
}

/// How the policy takes a tool's name.
enum Target {
    Action(usize),
    Dispatcher(usize),
    Ignored,
    Unknown,
}

impl Guard {
    /// Loads the policy, or gives the report that says why it cannot be used.
    pub fn new(request: &GuardRequest, host: Arc<dyn Host>) -> Result<Guard, Box<Report>> {
        let policy = Policy::load(request, host)?;
        Ok(Guard { worlds: [policy.initial.clone()].into(), policy, ignore: request.ignore.clone(), legal: None })
    }

    /// The policy's actions and rules.
    pub fn outline(&self) -> &PolicyOutline {
        &self.policy.outline
    }

    /// Whether the call may be made. If its outcome is not given, none that the policy admits may break a rule.
    pub fn ask(&mut self, event: &ToolEvent) -> Decision {
        self.decide(event, false)
    }

    /// As [`Self::ask`], and an allowed call becomes part of the run.
    pub fn record(&mut self, event: &ToolEvent) -> Decision {
        self.decide(event, true)
    }

    /// The calls that would be allowed now.
    pub fn legal(&mut self) -> Vec<Alternative> {
        let legal = self.legal.get_or_insert_with(|| {
            self.policy.stepper.begin();
            self.policy.alternatives(&self.worlds)
        });
        legal.clone()
    }

    /// The states that fit the calls recorded so far.
    pub fn states(&self) -> Vec<PolicyState> {
        let names = || self.policy.stepper.spec().variables.iter().map(|variable| variable.name.clone());
        self.worlds.iter().flatten().map(|state| names().zip(state.iter().map(ToString::to_string)).collect()).collect()
    }

    /// Forgets the calls recorded so far.
    pub fn reset(&mut self) {
        self.enter([self.policy.initial.clone()].into());
    }

    /// Whether the tool has an action or is ignored.
    pub fn knows(&mut self, tool: &str) -> bool {
        self.policy.stepper.begin();
        !matches!(self.target(tool), Target::Unknown)
    }

    /// Whether the policy takes no step for the tool, in any state.
    pub fn ignores(&mut self, tool: &str) -> bool {
        self.policy.stepper.begin();
        self.policy.dispatcher().is_none() && matches!(self.target(tool), Target::Ignored)
    }

    fn enter(&mut self, worlds: Worlds) {
        if worlds != self.worlds {
            (self.worlds, self.legal) = (worlds, None);
        }
    }

    fn decide(&mut self, event: &ToolEvent, commit: bool) -> Decision {
        let tool = brief(&event.action);
        let Judgement { effect, fault } = match self.judge(event) {
            Ok(judgement) => judgement,
            Err(error) => {
                let failure = self.policy.stepper.diagnostic(error);
                let message = format!("{REFUSAL}: {tool} could not be judged, since {}.", failure.message);
                return Decision { message: Some(message), failure: Some(failure), ..Decision::default() };
            }
        };
        if effect.broken.is_empty() {
            if commit {
                self.enter(effect.worlds);
            }
            return Decision { allowed: true, ..Decision::default() };
        }
        let (rules, alternatives) = (Vec::from_iter(effect.broken), self.legal());
        let cause = fault.unwrap_or_else(|| format!("{tool} would break {}", joined(&rules, "and")));
        let mut legal: Vec<_> = alternatives.iter().take(SPELLED).map(|it| &*it.text).collect();
        legal.extend((alternatives.len() > SPELLED).then_some("..."));
        let legal = if legal.is_empty() { "nothing".into() } else { legal.join(", ") };
        let message = Some(format!("{REFUSAL}: {cause}. Legal now: {legal}."));
        Decision { allowed: false, rules, alternatives, message, failure: None }
    }

    fn judge(&mut self, event: &ToolEvent) -> Result<Judgement, Error> {
        self.policy.stepper.begin();
        let (action, dispatched) = match self.target(&event.action) {
            Target::Action(action) => (action, false),
            Target::Dispatcher(action) => (action, true),
            Target::Ignored => return Ok(self.unmoved(None)),
            Target::Unknown => {
                let fault = format!("it has no action for {}", brief(&event.action));
                return Ok(self.unmoved(Some((UNKNOWN_TOOL, fault))));
            }
        };
        let (spec, parameters) = (self.policy.stepper.spec(), &self.policy.actions[action].parameters);
        let mut args = match arguments::bind(spec, &parameters[usize::from(dispatched)..], event) {
            Ok(args) => args,
            Err(fault) => {
                let fault = format!("{} cannot be called so: {fault}", brief(&event.action));
                return Ok(self.unmoved(Some((BAD_ARGUMENTS, fault))));
            }
        };
        if dispatched {
            args.insert(0, Some(arguments::word(spec, &event.action)));
        }
        let effect = self.policy.effect(&self.worlds, action, &args)?;
        let is_outside = effect.broken.len() == 1 && effect.broken.contains(BAD_ARGUMENTS);
        let fault = is_outside.then(|| format!("it does not admit these arguments for {}", brief(&event.action)));
        Ok(Judgement { effect, fault })
    }

    fn unmoved(&self, fault: Option<(&str, String)>) -> Judgement {
        let (rule, fault) = fault.unzip();
        Judgement {
            effect: Effect { worlds: self.worlds.clone(), broken: rule.map(String::from).into_iter().collect() },
            fault,
        }
    }

    fn target(&mut self, tool: &str) -> Target {
        let dispatcher = self.policy.dispatcher();
        let Policy { actions, stepper, .. } = &mut self.policy;
        let alike = || (0..actions.len()).filter(|&at| arguments::is_called(&actions[at].name, tool));
        let exact = actions.iter().position(|action| action.name == tool);
        match (exact, alike().next(), alike().nth(1)) {
            (Some(action), ..) | (_, Some(action), None) => return Target::Action(action),
            // Ignoring it would let a tool past the actions that were meant for it.
            (_, Some(_), Some(_)) => return Target::Unknown,
            _ => {}
        }
        if let Some(at) = dispatcher {
            let mut args = vec![None; actions[at].parameters.len()];
            args[0] = Some(arguments::word(stepper.spec(), tool));
            let mut tuples = self.worlds.iter().map(|world| judge::domain(stepper, &actions[at], &args, world));
            // If in doubt, the dispatcher judges.
            if !tuples.all(|tuples| tuples.is_ok_and(|tuples| tuples.is_empty())) {
                return Target::Dispatcher(at);
            }
        }
        // The policy may mean to speak of a tool that it has no step for, now or at all.
        let (spec, sources) = (stepper.spec(), stepper.sources());
        let defined = spec.defs.iter().filter(|def| !sources[def.span.file].built_in).map(|def| &def.name);
        let mut names = defined.chain(spec.strings.iter().chain(&spec.model_values).filter(|_| dispatcher.is_some()));
        let is_ignored = |name: &str| self.ignore.iter().any(|ignored| ignored == name);
        match is_ignored(tool) || (is_ignored("*") && !names.any(|name| arguments::is_called(name, tool))) {
            true => Target::Ignored,
            false => Target::Unknown,
        }
    }
}
