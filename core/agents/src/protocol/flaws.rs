//! Tells a counterexample in the protocol's terms.

use alloc::collections::BTreeSet;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use ravel_base::Span;
use ravel_report::{Call, Flaw, FlawKind, ProtocolStep, StateMeta, Trace, Violation, ViolationKind, places};
use ravel_tla_reference::ValueReader;

use super::calls::Misuse;
use super::flow::{End, Step};
use super::operations::Shared;
use super::stage::text;
use super::{Monitor, waits};
use crate::stepper::State;
use crate::words::joined;

#[derive(Default)]
pub struct Run {
    pub steps: Vec<ProtocolStep>,
    pub loop_start: Option<usize>,
}

impl Run {
    /// The steps that repeat.
    fn turn(&self) -> &[ProtocolStep] {
        &self.steps[self.loop_start.unwrap_or(self.steps.len())..]
    }
}

fn flaw(kind: FlawKind, message: String, hint: impl Into<String>) -> Flaw {
    Flaw { kind, message, hint: hint.into(), location: None, waits: Vec::new() }
}

impl Monitor {
    /// Goes to the end of a trace of the call model or of the spec as written. Gives `None` if it cannot be read.
    pub(super) fn follow(&mut self, trace: &Trace) -> Option<Run> {
        let states = trace.states.iter().map(|state| self.read(trace, &state.meta)).collect::<Option<Vec<_>>>()?;
        let closing = trace.closing.as_ref().zip(trace.loop_start.and_then(|start| states.get(start as usize)));
        let steps = trace.states.iter().map(|state| &state.meta).zip(&states).skip(1).chain(closing);
        let mut run = Run::default();
        for (index, (from, (meta, to))) in states.iter().zip(steps).enumerate() {
            if trace.loop_start == Some(index as u32) {
                run.loop_start = Some(run.steps.len());
            }
            let Some(agent) = self.mover(meta).filter(|_| from != to) else { continue };
            let (id, label) = (self.stage.id(agent).clone(), self.stage.label(agent, from));
            let calls = self.stage.calls(from, to);
            calls.iter().for_each(|call| self.note(agent, call));
            let calls = if calls.is_empty() { [None].into() } else { calls.into_iter().map(Some).collect::<Vec<_>>() };
            run.steps.extend(calls.into_iter().map(|call| ProtocolStep {
                agent: id.clone(),
                label: label.clone(),
                call,
            }));
        }
        self.states = [states.last()?.clone()].into();
        Some(run)
    }

    /// A variable that only the call model has keeps its first value.
    fn read(&self, trace: &Trace, meta: &StateMeta) -> Option<State> {
        let spec = self.stage.stepper.spec();
        let reader = ValueReader::new(spec);
        let shown = |name: &String| match &meta.variables {
            Some(variables) => variables.get(name),
            None => meta.text.get(trace.vars.iter().position(|it| it == name)?),
        };
        let values = spec.variables.iter().zip(self.state());
        values.map(|(it, first)| shown(&it.name).map_or(Some(first.clone()), |text| reader.read(text).ok())).collect()
    }

    fn mover(&self, meta: &StateMeta) -> Option<usize> {
        let (protocol, reader) = (&self.stage.protocol, ValueReader::new(self.stage.stepper.spec()));
        let id = meta.arguments.first().and_then(|id| reader.read(id).ok()).map(|id| text(&id)).or_else(|| {
            let written = &protocol.0.model.places.get(&meta.action)?.written.text;
            protocol.0.processes.iter().find(|process| process.step(written).is_some())?.agents.first().cloned()
        });
        self.stage.agent(&id?)
    }

    /// After [`Self::follow`]. `by_call` is whether the trace is one of the call model.
    pub(super) fn flaw(&mut self, violation: &Violation, run: &Run, by_call: bool) -> Flaw {
        let protocol = self.stage.protocol.clone();
        let formulas = &protocol.0.model.formulas;
        let name = violation.name.as_deref().unwrap_or("");
        let found = match violation.kind {
            ViolationKind::Deadlock if !by_call && let Some(flaw) = self.crowded_step() => Some(flaw),
            ViolationKind::Deadlock => Some(self.deadlock(run)),
            _ if !by_call => None,
            // An agent that polls for what never comes takes only steps that change nothing.
            ViolationKind::Liveness if run.turn().is_empty() || name != formulas.ends => Some(self.deadlock(run)),
            ViolationKind::Liveness => Some(self.endless(run)),
            ViolationKind::Invariant if name == formulas.obedient => self.misuse(),
            ViolationKind::Invariant if name == formulas.tidy => self.leftover(run),
            _ => None,
        };
        found.unwrap_or_else(|| {
            let message = match violation.kind {
                ViolationKind::Assertion => {
                    format!("an assertion fails: {}", violation.message.as_deref().unwrap_or(""))
                }
                ViolationKind::Assumption => "an assumption of the spec is false".into(),
                ViolationKind::Invariant => format!("the invariant {name} is false at the end of this run"),
                _ => format!("the property {name} fails on this run"),
            };
            let kind = if name == "TypeInvariant" { FlawKind::Type } else { FlawKind::Property };
            // The call model's lines are not the user's.
            let location = violation.location.clone().filter(|_| !by_call);
            Flaw { location, ..flaw(kind, message, "change the processes, so that no run gets here") }
        })
    }

    fn at(&self, span: Option<Span>, flaw: Flaw) -> Flaw {
        Flaw { location: span.map(|span| places::location(&self.stage.protocol.0.sources, span)), ..flaw }
    }

    /// The label of the last step that fits.
    fn last(&self, steps: &[ProtocolStep], fits: impl Fn(&ProtocolStep, &Step) -> bool) -> Option<Span> {
        let protocol = &self.stage.protocol;
        steps.iter().rev().find_map(|taken| {
            let step = protocol
                .process(&taken.agent)?
                .steps
                .iter()
                .find(|it| protocol.text(it.label.name.span) == taken.label)?;
            fits(taken, step).then_some(step.label.name.span)
        })
    }

    /// Those who move in the run's loop are not stuck.
    fn deadlock(&mut self, run: &Run) -> Flaw {
        let is_stuck = |id: &String| !run.turn().iter().any(|step| step.agent == *id);
        let waits: Vec<_> = self.waits().into_iter().filter(|wait| is_stuck(&wait.agent)).collect();
        let unfinished =
            (0..self.stage.protocol.topology().agents.len()).filter(|&it| !self.stage.is_done(it, self.state()));
        let agents: BTreeSet<_> = unfinished.map(|agent| self.stage.id(agent)).filter(|id| is_stuck(id)).collect();
        let (message, hint) = match waits::cycle(&waits).filter(|cycle| cycle.len() > 1) {
            Some(cycle) => (
                format!(
                    "deadlock: {} waits for {}",
                    cycle[0],
                    [&cycle[1..], &cycle[..1]].concat().join(", which waits for ")
                ),
                "let all agents take locks in one order, and hold none while they wait for a message",
            ),
            None => (
                format!("deadlock: {} can never go on", joined(&agents, "and")),
                "on every branch, send each message that another agent waits for, and release what was acquired",
            ),
        };
        let first = waits.first().and_then(|wait| self.stage.agent(&wait.agent));
        let span = first.and_then(|agent| self.stage.place(agent, self.state())).map(|place| place.written.span);
        Flaw { waits, ..self.at(span, flaw(FlawKind::Deadlock, message, hint)) }
    }

    /// A step that the spec as written cannot take, although its first call could be made.
    fn crowded_step(&mut self) -> Option<Flaw> {
        let (state, agents) = (self.state().clone(), self.stage.protocol.topology().agents.len());
        let agent = (0..agents).find(|&agent| self.stage.moves(agent, &state).is_ok_and(|moves| !moves.is_empty()))?;
        let label = self.stage.label(agent, &state);
        let message = format!("deadlock: as it is written, {label} waits until all its calls can be made at once");
        let hint = "put a label before each `receive` or `acquire` that follows another call";
        Some(self.at(
            self.stage.place(agent, &state).map(|place| place.written.span),
            flaw(FlawKind::Deadlock, message, hint),
        ))
    }

    fn endless(&self, run: &Run) -> Flaw {
        let turn = run.turn();
        let agents: BTreeSet<_> = turn.iter().map(|step| &step.agent).collect();
        let message = format!("a fair run never ends: {} can repeat the same steps for ever", joined(agents, "and"));
        let hint = "count the rounds, and leave the loop at a limit; if it may go on, pass --allow-endless";
        let choice = self.last(turn, |_, step| step.flow.parts().any(|flow| matches!(flow.end, End::Either(_))));
        self.at(choice.or_else(|| self.last(turn, |_, _| true)), flaw(FlawKind::Endless, message, hint))
    }

    fn misuse(&self) -> Option<Flaw> {
        let (stage, topology) = (&self.stage, self.stage.protocol.topology());
        let places =
            (0..topology.agents.len()).filter_map(|agent| Some((stage.id(agent), stage.place(agent, self.state())?)));
        let (agent, place, (misuse, object)) =
            places.filter_map(|(id, it)| Some((id, it, it.misuse.as_ref()?))).next()?;
        let (id, shown) = (object.id(topology), |expr| stage.protocol.shown(expr));
        let labels = || {
            let labels = topology.channels.iter().filter(|it| it.id == *id).flat_map(|it| &it.labels);
            format!("send {}, or add the label in ir.json", joined(labels.map(|label| format!("{label:?}")), "or"))
        };
        let ends = "use the agent's own channel, or change the channel's ends in ir.json";
        let (kind, what, hint) = match misuse {
            Misuse::NotHolder => {
                let holder = stage.holder(*object, self.state()).unwrap_or_else(|| "nobody".into());
                (
                    FlawKind::LockDiscipline,
                    format!("releases {id}, which {holder} holds"),
                    "acquire the lock on every path that leads here".into(),
                )
            }
            Misuse::NotSender => {
                (FlawKind::WrongChannelEnd, format!("sends on {id}, but is not one of its senders"), ends.into())
            }
            Misuse::NotReceiver => {
                (FlawKind::WrongChannelEnd, format!("receives on {id}, but is not one of its receivers"), ends.into())
            }
            Misuse::Undeclared(it) => {
                (FlawKind::UndeclaredLabel, format!("sends {} on {id}, which has no such label", shown(it)), labels())
            }
            Misuse::NotString(it) => {
                (FlawKind::Type, format!("sends {} on {id}, but a message is a string", shown(it)), labels())
            }
        };
        Some(self.at(Some(place.written.span), flaw(kind, format!("{agent} {what}"), hint)))
    }

    fn leftover(&self, run: &Run) -> Option<Flaw> {
        let topology = self.stage.protocol.topology();
        Shared::all(topology).find_map(|object| {
            let id = object.id(topology);
            let (kind, what, hint) = match object {
                Shared::Lock(_) => (FlawKind::OrphanLock, format!("{} still holds {id}", self.holder(id)?), "release it on every branch"),
                Shared::Counter(at) => {
                    let (units, first) = (self.units(id)?, topology.resources[at].units?);
                    let holders = topology.agents.iter().map(|it| &it.id).filter(|agent| self.held(agent).contains(id));
                    let blame = if units < first { format!(", since {} kept some", joined(holders, "and")) } else { String::new() };
                    let what = (units != first).then(|| format!("{id} has {units} units and not {first}{blame}"))?;
                    (FlawKind::LeakedCounter, what, "release each unit that was acquired, once")
                }
                Shared::Channel(at) => {
                    let unread = Some(self.queue(id)).filter(|queue| !queue.is_empty())?;
                    let (unread, to) = (joined(unread.iter().map(|it| format!("{it:?}")), "and"), &topology.channels[at].to);
                    let what = format!("{} never received {unread} on {id}", joined(to, "and"));
                    (FlawKind::UndrainedChannel, what, "receive it on every branch, or do not send it on this one")
                }
            };
            let takes = |step: &ProtocolStep, _: &Step| {
                matches!(&step.call, Some(Call::Acquire { resource: it } | Call::Send { channel: it, .. }) if it == id)
            };
            Some(self.at(self.last(&run.steps, takes), flaw(kind, format!("all agents have finished, but {what}"), hint)))
        })
    }
}
