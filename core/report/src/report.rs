//! What a check answers.

use alloc::string::String;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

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

/// A trace in the Informal Trace Format (ITF).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Trace {
    /// The names of the variables.
    pub vars: Vec<String>,
    /// From an initial state on.
    pub states: Vec<TraceState>,
    /// For a lasso, the index of the state at which the cycle starts.
    #[serde(rename = "loop", skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(optional))]
    pub loop_start: Option<u32>,
    /// For a lasso, the step from the last state back to the start of the cycle.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(optional))]
    pub closing: Option<StateMeta>,
    /// The text of the file that the request's `export` asked for.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(optional))]
    pub export: Option<String>,
}

/// One state of a trace.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct TraceState {
    /// How the state was reached.
    #[serde(rename = "#meta")]
    pub meta: StateMeta,
    /// Each variable's value, in ITF's encoding.
    #[serde(flatten)]
    #[cfg_attr(feature = "typescript", ts(skip))]
    pub values: serde_json::Map<String, serde_json::Value>,
}

/// The step that leads to a state, and the state as text.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct StateMeta {
    /// The state's place in the trace, counted from 0.
    pub index: u32,
    /// The action that led here, or the initial predicate.
    pub action: String,
    /// The action's arguments, in TLA+ syntax.
    pub arguments: Vec<String>,
    /// Where the action stands.
    pub location: Option<Location>,
    /// The right side of the action's definition.
    pub body: Option<Location>,
    /// The variables that differ from the state before.
    pub changed: Vec<String>,
    /// The value of each of `vars`, in TLA+ syntax.
    pub text: Vec<String>,
    /// If an ALIAS stands in for the variables, the value of each of those.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(optional))]
    pub variables: Option<alloc::collections::BTreeMap<String, String>>,
}

/// A range in a file. Lines and columns count from 1, columns in characters; the end is exclusive.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Location {
    /// The path by which the host knows the file.
    pub file: String,
    /// The first line.
    pub line: u32,
    /// The first column.
    pub column: u32,
    /// The last line.
    pub end_line: u32,
    /// The column after the last character.
    pub end_column: u32,
    /// The whole of the first line.
    pub source: String,
}

/// An error or a warning.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Diagnostic {
    /// Whether it is an error.
    pub severity: Severity,
    /// The stage that found it.
    pub phase: Phase,
    /// A kebab-case name that never changes. `ravel explain CODE` says what it means.
    pub code: String,
    /// Absent if it has no place in a file.
    #[serde(flatten)]
    #[cfg_attr(feature = "typescript", ts(skip))]
    pub location: Option<Location>,
    /// What is wrong.
    pub message: String,
    /// What to do about it.
    pub hint: Option<String>,
    /// Related places. For an evaluation error, the chain of operators, innermost first.
    pub notes: Vec<Note>,
}

/// A place that has to do with a diagnostic or a violation.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Note {
    /// The place.
    #[serde(flatten)]
    pub location: Location,
    /// What it has to do with it.
    pub message: String,
}

/// How serious a diagnostic is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum Severity {
    /// The work cannot go on.
    Error,
    /// The work goes on, unless warnings are denied.
    Warning,
}

/// The stage that finds a diagnostic.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum Phase {
    /// Parsing.
    Syntax,
    /// Resolving names, and checking levels and types.
    Semantic,
    /// Applying the configuration and the request's options.
    Config,
    /// Evaluating formulas.
    Evaluation,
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

/// How often each part of a spec was used.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Coverage {
    /// The initial predicate and the actions.
    pub actions: Vec<ActionCoverage>,
    /// In the order of the source. What is constant has no count.
    pub expressions: Vec<ExpressionCoverage>,
}

/// The counts of one action.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct ActionCoverage {
    /// The action's name.
    pub name: String,
    /// Where it stands.
    pub location: Location,
    /// Whether this is the initial predicate.
    pub initial: bool,
    /// The states that it reached first.
    pub distinct: u64,
    /// The states that it gave, duplicates included.
    pub generated: u64,
}

/// The count of one expression.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct ExpressionCoverage {
    /// Where it stands.
    pub location: Location,
    /// How often it was evaluated.
    pub evaluations: u64,
}
