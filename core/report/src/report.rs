//! What a check answers.

use alloc::string::String;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use crate::{Coverage, Diagnostic, Location, Note, Phase, Severity, Trace};

/// The version of the report's JSON form. Fields may be added without raising it.
pub const VERSION: u32 = 1;

/// The answer of a check. Its JSON form is what `ravel check --output json` prints.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Report {
    /// Always [`VERSION`].
    pub version: u32,
    /// The answer itself.
    pub verdict: Verdict,
    /// What has failed, if the verdict is `violated`.
    pub violation: Option<Violation>,
    /// Why the verdict is `unknown`.
    pub reason: Option<String>,
    /// For an evaluation error or a failed Assert in a formula that is checked, the kind of that formula.
    pub failed_in: Option<ViolationKind>,
    /// For a search of a spec that has reached a limit, whether `prove` applies.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(optional))]
    pub advice: Option<String>,
    /// `explicit`, `simulation`, the symbolic method that decided, such as `bmc` or `ic3`, or `none`.
    pub engine: String,
    /// What the verdict covers.
    pub scope: Scope,
    /// How much was searched.
    pub stats: Stats,
    /// The behaviour that leads to the violation, or to the evaluation error.
    pub trace: Option<Trace>,
    /// Errors and warnings.
    pub diagnostics: Vec<Diagnostic>,
    /// The violations after the first: with `keep_going`, or of a postcondition.
    pub further: Vec<Finding>,
    /// Present if the request asked for it.
    pub coverage: Option<Coverage>,
    /// Present if a hardware design was checked.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(optional))]
    pub design: Option<crate::DesignReport>,
    /// Present if a Petri net was checked.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(optional))]
    pub net: Option<crate::NetReport>,
    /// Present if partial-order reduction was asked for.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(optional))]
    pub reduction: Option<crate::Reduction>,
    /// Present if a spec was checked symbolically.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(optional))]
    pub proof: Option<crate::ProofReport>,
    /// Present if the search has used a disk or other processes.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(optional))]
    pub storage: Option<crate::Storage>,
    /// The folder from which an unfinished search can be resumed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(optional))]
    pub checkpoint: Option<String>,
}

impl Report {
    /// An `error` that has no place in a file, such as a mistake on the command line.
    pub fn error(code: &str, message: impl Into<String>, hint: Option<String>) -> Self {
        let diagnostic = Diagnostic {
            severity: Severity::Error,
            phase: Phase::Config,
            code: code.into(),
            location: None,
            message: message.into(),
            hint,
            notes: Vec::new(),
        };
        Self { diagnostics: alloc::vec![diagnostic], ..Self::without_engine(Verdict::Error) }
    }

    /// The `unknown` that a shell gives when the engine cannot answer for itself, as after a crash.
    pub fn unknown(reason: impl Into<String>, stats: Stats) -> Self {
        Self { reason: Some(reason.into()), stats, ..Self::without_engine(Verdict::Unknown) }
    }

    fn without_engine(verdict: Verdict) -> Self {
        Self {
            version: VERSION,
            verdict,
            violation: None,
            reason: None,
            failed_in: None,
            advice: None,
            engine: "none".into(),
            scope: Scope::default(),
            stats: Stats::default(),
            trace: None,
            diagnostics: Vec::new(),
            further: Vec::new(),
            coverage: None,
            design: None,
            net: None,
            reduction: None,
            proof: None,
            storage: None,
            checkpoint: None,
        }
    }
}

/// The answer to "can this property ever be violated?".
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    /// No. The search or the proof was complete.
    Holds,
    /// Yes. A counterexample exists.
    Violated,
    /// The input is at fault.
    Error,
    /// A limit was reached, or no method applies.
    Unknown,
}

impl Verdict {
    /// The exit code of a command that gives this verdict.
    pub fn exit_code(self) -> u8 {
        match self {
            Verdict::Holds => 0,
            Verdict::Violated => 1,
            Verdict::Error => 2,
            Verdict::Unknown => 3,
        }
    }
}

/// What a counterexample breaks.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Violation {
    /// The kind of formula.
    pub kind: ViolationKind,
    /// The formula's name, if it has one.
    pub name: Option<String>,
    /// The message of a failed Assert.
    pub message: Option<String>,
    /// Where the formula that failed stands.
    pub location: Option<Location>,
    /// For a behaviour that just stops, what would make it go on.
    pub hint: Option<String>,
    /// For a deadlock, the guard of each action that is false.
    pub notes: Vec<Note>,
}

/// The ways in which a model can fail.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum ViolationKind {
    /// A reachable state breaks an invariant.
    Invariant,
    /// A reachable state has no successor.
    Deadlock,
    /// A step breaks a property of the form `[][A]_v`.
    ActionProperty,
    /// A behaviour breaks any other temporal property.
    Liveness,
    /// An ASSUME is false.
    Assumption,
    /// An Assert has failed.
    Assertion,
    /// The POSTCONDITION is false after the search.
    Postcondition,
}

/// What the verdict covers.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Scope {
    /// Each constant, with its value as the configuration wrote it.
    pub constants: alloc::collections::BTreeMap<String, String>,
    /// How many distinct states a constraint kept from being explored.
    pub cut_by_constraints: u64,
    /// The configuration's VIEW.
    pub view: Option<String>,
    /// The configuration's SYMMETRY.
    pub symmetry: Option<String>,
    /// The invariants and properties that were asked for.
    pub checked: Vec<String>,
    /// Whether a state without successors counts as a violation.
    pub deadlock: bool,
    /// Whether the verdict is about a PlusCal translation that no longer matches its algorithm.
    pub stale_translation: bool,
    /// Whether SYMMETRY was kept on beside a temporal property.
    pub unsound_symmetry: bool,
}

/// The counts of a search. They are those of one worker, however many there were.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Stats {
    /// Distinct states.
    pub distinct: u64,
    /// Initial states and successors, duplicates included.
    pub generated: u64,
    /// The states on the longest of the shortest paths.
    pub depth: u64,
    /// States that were found but not yet explored.
    pub queued: u64,
    /// Distinct initial states.
    pub initial: u64,
    /// The random walks that a simulation has taken.
    pub walks: u64,
    /// The time taken.
    pub seconds: f64,
    /// The chance that two different states were taken for one.
    pub collision_probability: f64,
}

/// A running check's counts so far.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Progress {
    /// The counts.
    pub stats: Stats,
    /// Bytes taken by states and values.
    pub memory: u64,
    /// Present if the search may use a disk.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(optional))]
    pub storage: Option<crate::Storage>,
}

/// A violation beyond a report's first.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Finding {
    /// What has failed.
    pub violation: Violation,
    /// The behaviour that shows it.
    pub trace: Option<Trace>,
}
