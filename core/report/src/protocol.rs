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
    pub agents: Vec<Agent>,
    pub resources: Vec<Resource>,
    pub channels: Vec<Channel>,
    /// The work to do at each PlusCal label, in place of its `domain:` comment.
    pub state_tasks: BTreeMap<String, String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Agent {
    pub id: String,
    pub tools: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Resource {
    pub id: String,
    /// How many units a counter starts with. Null for a lock.
    pub units: Option<u64>,
}

/// One queue, however many agents share an end.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Channel {
    pub id: String,
    pub from: Vec<String>,
    pub to: Vec<String>,
    pub labels: Vec<String>,
    /// The labels whose messages carry a reference to content.
    pub content_labels: Vec<String>,
}

/// A call of the coordination service that the protocol speaks of. Resources and channels have their ids from `ir.json`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(tag = "op", rename_all = "kebab-case")]
pub enum Call {
    Acquire {
        resource: String,
    },
    Release {
        resource: String,
    },
    Send {
        channel: String,
        label: String,
    },
    Receive {
        channel: String,
        /// What was received, once the call has been made.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[cfg_attr(feature = "typescript", ts(optional))]
        label: Option<String>,
    },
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
    Made(ProtocolStep),
    /// The call is in order, but its lock is held, its counter is at zero or its message has not come.
    Wait {
        reason: String,
    },
    /// The caller holds the lock that it asks for.
    AlreadyHeld,
    /// `ir.json` forbids the call, or the caller releases a lock that it does not hold.
    Forbidden {
        message: String,
    },
    /// The spec does not allow the call at this point. The message spells out `legal`.
    OutOfOrder {
        message: String,
        legal: Vec<Call>,
    },
    /// The monitor could not judge the call.
    Failed {
        message: String,
    },
}

/// An agent that cannot go on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Wait {
    pub agent: String,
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
    pub workers: Option<u32>,
    /// Give up after this many seconds.
    pub timeout: Option<f64>,
    /// Give up when states and values take this many bytes.
    pub memory: Option<u64>,
    /// Do not ask that every fair run ends.
    pub allow_endless: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct ProtocolReport {
    pub version: u32,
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
    pub diagnostics: Vec<Diagnostic>,
}

impl ProtocolReport {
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

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Flaw {
    pub kind: FlawKind,
    /// In the protocol's terms.
    pub message: String,
    pub hint: String,
    /// The label at which it shows, in `Protocol.tla`.
    pub location: Option<Location>,
    /// For a deadlock, who waits for whom.
    pub waits: Vec<Wait>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum FlawKind {
    Deadlock,
    /// A message that is no string, or a false `TypeInvariant`.
    Type,
    OrphanLock,
    UndrainedChannel,
    /// An agent releases a lock that it does not hold.
    LockDiscipline,
    UndeclaredLabel,
    /// An agent uses an end of a channel that is not its own.
    WrongChannelEnd,
    LeakedCounter,
    /// A fair run never ends.
    Endless,
    /// An invariant, a property, an assertion or an assumption of the spec's own.
    Property,
}
