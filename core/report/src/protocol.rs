//! Coordination protocols: who may talk to whom, the calls that agents make, and what verifying a protocol answers.

use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

use serde::{Deserialize, Serialize};

use crate::{Diagnostic, Location, Stats, VERSION, Verdict};

/// What a valid `ir.json` says.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Topology {
    /// Who takes part.
    pub agents: Vec<Agent>,
    /// The locks and counters.
    pub resources: Vec<Resource>,
    /// The ways for messages.
    pub channels: Vec<Channel>,
    /// The work to do at each PlusCal label, in place of its `domain:` comment.
    pub state_tasks: BTreeMap<String, String>,
}

/// One of those who take part in a protocol.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Agent {
    /// Its id in `ir.json`.
    pub id: String,
    /// The tools that it may use for its work.
    pub tools: Vec<String>,
}

/// A lock or a counter.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Resource {
    /// Its id in `ir.json`.
    pub id: String,
    /// How many units a counter starts with. Null for a lock.
    pub units: Option<u64>,
}

/// One queue, however many agents share an end.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Channel {
    /// Its id in `ir.json`.
    pub id: String,
    /// The agents that may send.
    pub from: Vec<String>,
    /// The agents that may receive.
    pub to: Vec<String>,
    /// The labels that a message may have.
    pub labels: Vec<String>,
    /// The labels whose messages carry a reference to content.
    pub content_labels: Vec<String>,
}

/// A call of the coordination service that the protocol speaks of. Resources and channels have their ids from `ir.json`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(tag = "op", rename_all = "kebab-case")]
pub enum Call {
    /// Takes a lock, or a unit of a counter.
    Acquire {
        /// The lock or the counter.
        resource: String,
    },
    /// Gives back a lock, or a unit of a counter.
    Release {
        /// The lock or the counter.
        resource: String,
    },
    /// Adds a message to a channel.
    Send {
        /// The channel.
        channel: String,
        /// The message's label.
        label: String,
    },
    /// Takes a message from a channel.
    Receive {
        /// The channel.
        channel: String,
        /// What was received, once the call has been made.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[cfg_attr(feature = "typescript", ts(optional))]
        label: Option<String>,
    },
    /// Says that the agent has finished.
    Done,
}

/// As the agent would call the tool.
impl fmt::Display for Call {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Call::Acquire { resource } => write!(f, "acquire_lock({resource:?})"),
            Call::Release { resource } => write!(f, "release_lock({resource:?})"),
            Call::Send { channel, label } => write!(f, "send_message({channel:?}, {label:?})"),
            Call::Receive { channel, .. } => write!(f, "receive_message({channel:?})"),
            Call::Done => f.write_str("signal_done()"),
        }
    }
}

/// One step of a run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct ProtocolStep {
    /// Who takes it.
    pub agent: String,
    /// The PlusCal label of the step.
    pub label: String,
    /// Null for a step that the agent takes by itself.
    pub call: Option<Call>,
}

/// What the monitor says to a call. Only `made` has changed anything.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Ruling {
    /// The call is allowed, and has been made as this step.
    Made(ProtocolStep),
    /// The call is in order, but its lock is held, its counter is at zero or its message has not come.
    Wait {
        /// What it waits for, in words.
        reason: String,
    },
    /// The caller holds the lock that it asks for.
    AlreadyHeld,
    /// `ir.json` forbids the call, or the caller releases a lock that it does not hold.
    Forbidden {
        /// Why, in words.
        message: String,
    },
    /// The spec does not allow the call at this point. The message spells out `legal`.
    OutOfOrder {
        /// Why, in words.
        message: String,
        /// The calls that the agent may make now.
        legal: Vec<Call>,
    },
    /// The monitor could not judge the call.
    Failed {
        /// Why, in words.
        message: String,
    },
}

/// An agent that cannot go on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Wait {
    /// The agent's id.
    pub agent: String,
    /// The PlusCal label at which it stands.
    pub label: String,
    /// Null if it waits for a condition.
    pub call: Option<Call>,
    /// The lock's holder, the counter's holders or the channel's senders.
    pub on: Vec<String>,
    /// All of this as a sentence.
    pub text: String,
}

/// How to verify a protocol.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct ProtocolOptions {
    /// How many threads search. The default is all that there are.
    pub workers: Option<u32>,
    /// Give up after this many seconds.
    pub timeout: Option<f64>,
    /// Give up when states and values take this many bytes.
    pub memory: Option<u64>,
    /// Do not ask that every fair run ends.
    pub allow_endless: bool,
}

/// The answer of a protocol's verification.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct ProtocolReport {
    /// Always [`VERSION`].
    pub version: u32,
    /// Whether the protocol is free of flaws.
    pub verdict: Verdict,
    /// What is wrong, if the verdict is `violated`.
    pub flaw: Option<Flaw>,
    /// Why the verdict is `unknown`.
    pub reason: Option<String>,
    /// Null if `ir.json` is at fault.
    pub topology: Option<Topology>,
    /// The run that shows the flaw. If the protocol holds, one of its runs.
    pub run: Vec<ProtocolStep>,
    /// For a run that never ends, the index of the first step that repeats.
    pub loop_start: Option<u32>,
    /// The search of the spec as it is written, if there was one.
    pub as_written: Option<Stats>,
    /// The search of the model that makes one call a step, if there was one.
    pub by_call: Option<Stats>,
    /// What else the verdict rests on or leaves out, as sentences.
    pub notes: Vec<String>,
    /// Errors and warnings.
    pub diagnostics: Vec<Diagnostic>,
}

impl ProtocolReport {
    /// The `error` for a protocol whose files are at fault.
    pub fn error(topology: Option<Topology>, diagnostics: Vec<Diagnostic>) -> Self {
        Self {
            version: VERSION,
            verdict: Verdict::Error,
            flaw: None,
            reason: None,
            topology,
            run: Vec::new(),
            loop_start: None,
            as_written: None,
            by_call: None,
            notes: Vec::new(),
            diagnostics,
        }
    }

    /// What a shell gives when the engine cannot answer for itself.
    pub fn unknown(reason: impl Into<String>) -> Self {
        Self { verdict: Verdict::Unknown, reason: Some(reason.into()), ..Self::error(None, Vec::new()) }
    }
}

/// What is wrong with a protocol.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Flaw {
    /// The kind of flaw.
    pub kind: FlawKind,
    /// In the protocol's terms.
    pub message: String,
    /// What to do about it.
    pub hint: String,
    /// The label at which it shows, in `Protocol.tla`.
    pub location: Option<Location>,
    /// For a deadlock, who waits for whom.
    pub waits: Vec<Wait>,
}

/// The ways in which a protocol can be wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum FlawKind {
    /// An agent has not finished, and none can go on.
    Deadlock,
    /// A message that is no string, or a false `TypeInvariant`.
    Type,
    /// A lock is still held at the end.
    OrphanLock,
    /// A message is left in a channel at the end.
    UndrainedChannel,
    /// An agent releases a lock that it does not hold.
    LockDiscipline,
    /// A message has a label that its channel lacks.
    UndeclaredLabel,
    /// An agent uses an end of a channel that is not its own.
    WrongChannelEnd,
    /// A counter does not have all its units back at the end.
    LeakedCounter,
    /// A fair run never ends.
    Endless,
    /// An invariant, a property, an assertion or an assumption of the spec's own.
    Property,
}
