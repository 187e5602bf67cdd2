//! What happens in a run. The trace, the terminal and the chart all show these.

use std::fmt;

use ravel_report::{Call, Verdict, Wait};
use serde::Serialize;
use serde_json::Value as Json;

#[derive(Clone, Debug, Serialize)]
pub struct Event {
    pub seq: u64,
    /// Since the service started.
    pub seconds: f64,
    #[serde(flatten)]
    pub kind: Kind,
}

#[derive(Clone, Debug, Serialize)]
#[serde(tag = "event", rename_all = "snake_case")]
pub enum Kind {
    /// The monitor made a call.
    Step {
        agent: String,
        label: String,
        call: Call,
        #[serde(rename = "ref", skip_serializing_if = "Option::is_none")]
        content: Option<String>,
        /// For a receive, the `seq` of the send.
        #[serde(skip_serializing_if = "Option::is_none")]
        sent: Option<u64>,
    },
    /// A typed tool is about to run, and may have an effect even if no result follows.
    Invoke(Attempt),
    /// A call that the spec does not speak of: content, progress or a typed tool.
    Tool {
        #[serde(flatten)]
        attempt: Attempt,
        result: Json,
    },
    Wait {
        #[serde(flatten)]
        attempt: Attempt,
        reason: String,
    },
    Timeout(Attempt),
    Cancelled(Attempt),
    Refused(Refusal),
    /// The agent's process or its last connection ended before it was done.
    Left {
        agent: String,
        holding: Vec<String>,
    },
    Returned {
        agent: String,
    },
    Ended {
        agent: String,
        outcome: Outcome,
        detail: Option<String>,
    },
    /// No agent that is still there can make a call.
    Stuck {
        waits: Vec<Wait>,
    },
    End {
        verdict: Verdict,
    },
}

/// A call as its caller made it.
#[derive(Clone, Debug, Serialize)]
pub struct Attempt {
    /// Whose token it came with, if anyone's.
    pub agent: Option<String>,
    pub tool: String,
    pub args: Json,
}

#[derive(Clone, Debug, Serialize)]
pub struct Refusal {
    #[serde(flatten)]
    pub attempt: Attempt,
    /// The PlusCal label at which the agent was.
    pub state: Option<String>,
    pub error: &'static str,
    pub message: String,
}

/// How an agent's part in a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    Completed,
    PrematureDone,
    CorrectionFailed,
    Timeout,
    Error,
    Incomplete,
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(match self {
            Outcome::Completed => "completed",
            Outcome::PrematureDone => "premature_done",
            Outcome::CorrectionFailed => "correction_failed",
            Outcome::Timeout => "timeout",
            Outcome::Error => "error",
            Outcome::Incomplete => "incomplete",
        })
    }
}

impl Attempt {
    pub fn caller(&self) -> &str {
        self.agent.as_deref().unwrap_or("(no agent)")
    }

    /// What is kept in memory of a call that may have been megabytes of nonsense.
    pub fn clipped(&self) -> Attempt {
        let text = self.args.to_string();
        let args = if text.len() > 1000 { Json::String(clip(&text, 1000)) } else { self.args.clone() };
        Attempt { agent: self.agent.clone(), tool: clip(&self.tool, 100), args }
    }
}

impl fmt::Display for Attempt {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let args = match &self.args {
            Json::Object(args) => args.values().map(|value| clip(&value.to_string(), 60)).collect(),
            Json::String(clipped) => vec![clip(clipped, 60)],
            _ => Vec::new(),
        };
        write!(f, "{}({})", self.tool, args.join(", "))
    }
}

impl Kind {
    pub fn agent(&self) -> Option<&str> {
        match self {
            Kind::Step { agent, .. }
            | Kind::Left { agent, .. }
            | Kind::Returned { agent }
            | Kind::Ended { agent, .. } => Some(agent),
            Kind::Tool { attempt, .. }
            | Kind::Wait { attempt, .. }
            | Kind::Invoke(attempt)
            | Kind::Timeout(attempt)
            | Kind::Cancelled(attempt)
            | Kind::Refused(Refusal { attempt, .. }) => attempt.agent.as_deref(),
            Kind::Stuck { .. } | Kind::End { .. } => None,
        }
    }
}

/// What follows the agent's name.
impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Kind::Step { call, .. } => match call {
                Call::Acquire { resource } => write!(f, "acquires {resource}"),
                Call::Release { resource } => write!(f, "releases {resource}"),
                Call::Send { channel, label } => write!(f, "sends {label} on {channel}"),
                Call::Receive { channel, label } => {
                    write!(f, "receives {} on {channel}", label.as_deref().unwrap_or("a message"))
                }
                Call::Done => f.write_str("is done"),
            },
            Kind::Invoke(attempt) => write!(f, "starts {attempt}"),
            Kind::Tool { attempt, result } if result["status"] == "error" => write!(f, "gets an error from {attempt}"),
            Kind::Tool { attempt, .. } => write!(f, "has called {attempt}"),
            Kind::Wait { attempt, .. } => write!(f, "waits in {attempt}"),
            Kind::Timeout(attempt) => write!(f, "times out in {attempt}"),
            Kind::Cancelled(attempt) => write!(f, "gives up {attempt}"),
            Kind::Refused(refusal) => write!(f, "is refused {}: {}", refusal.attempt, refusal.error),
            Kind::Left { holding, .. } if holding.is_empty() => f.write_str("has gone before it was done"),
            Kind::Left { holding, .. } => write!(f, "has gone while holding {}", holding.join(", ")),
            Kind::Returned { .. } => f.write_str("is back"),
            Kind::Ended { outcome, detail: None, .. } => write!(f, "ends: {outcome}"),
            Kind::Ended { outcome, detail: Some(detail), .. } => write!(f, "ends: {outcome} ({detail})"),
            Kind::Stuck { waits } => {
                f.write_str("the run cannot finish")?;
                waits.iter().try_for_each(|wait| write!(f, "; {}", wait.text))
            }
            Kind::End { .. } => f.write_str("the run has ended"),
        }
    }
}

pub fn clip(text: &str, characters: usize) -> String {
    ravel_api::words::shortened(text, characters, "…")
}
