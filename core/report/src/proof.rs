//! What requests and reports say about symbolic proofs of TLA+ specs, about induction, and about types.

use alloc::string::String;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use crate::{Diagnostic, Location, Phase, Report, Scope, Severity, Trace};

/// What `prove` adds to a report.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct ProofReport {
    /// With `holds`: an inductive invariant that implies all that was asked, as one TLA+ expression of several lines.
    pub invariant: Option<String>,
    /// The clauses that the invariant stands for.
    pub lemmas: u64,
    /// The domains that the encoding had in the end.
    pub domains: Vec<Domain>,
    /// The size of a state.
    pub bits: u64,
    /// The size of the circuit.
    pub gates: u64,
    /// How often a run left the domains, so that they were widened.
    pub widenings: u32,
    /// The bound on the steps that was asked for.
    pub depth: Option<u64>,
    /// The state and action constraints. Nothing is claimed of what lies beyond them.
    pub constraints: Vec<String>,
}

/// The finite set that a variable is taken to stay within.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Domain {
    /// The variable's name.
    pub variable: String,
    /// In TLA+.
    pub set: String,
    /// Where the set comes from.
    pub origin: DomainOrigin,
    /// For `declared`, the conjunct.
    pub location: Option<Location>,
}

/// Where a domain comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum DomainOrigin {
    /// An invariant gives it.
    Declared,
    /// It has all that the initial predicate and the actions can assign.
    Closed,
    /// It has the values that were seen. That the variable stays within it has to be proved.
    Assumed,
}

/// Whether an invariant is inductive, and implies the goals.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum Inductive {
    /// Every obligation is met, so the goals hold.
    Yes,
    /// An obligation has a counterexample, which need not be reachable.
    No,
    /// The input is at fault.
    Error,
    /// A limit was reached, or the spec cannot be encoded.
    Unknown,
}

impl Inductive {
    /// The exit code of `ravel induct`.
    pub fn exit_code(self) -> u8 {
        match self {
            Inductive::Yes => 0,
            Inductive::No => 1,
            Inductive::Error => 2,
            Inductive::Unknown => 3,
        }
    }
}

/// Whether `Init => I`, `I /\ Next => I'` and `I => goal`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct InductionReport {
    /// Always [`VERSION`](crate::VERSION).
    pub version: u32,
    /// The answer itself.
    pub inductive: Inductive,
    /// Why the answer is `unknown`.
    pub reason: Option<String>,
    /// What the answer covers.
    pub scope: Scope,
    /// As in [`ProofReport`].
    pub constraints: Vec<String>,
    /// The table's columns: the initial predicate, and then each action.
    pub actions: Vec<Action>,
    /// The table's rows.
    pub conjuncts: Vec<Conjunct>,
    /// What the invariant has to imply.
    pub goals: Vec<Goal>,
    /// The first is the one to look at first.
    pub counterexamples: Vec<Counterexample>,
    /// Errors and warnings.
    pub diagnostics: Vec<Diagnostic>,
    /// The time taken.
    pub seconds: f64,
}

impl InductionReport {
    /// For the `unknown` with which a shell ends a run from outside.
    pub fn unanswered(report: &Report) -> Self {
        Self {
            version: report.version,
            inductive: Inductive::Unknown,
            reason: report.reason.clone(),
            scope: report.scope.clone(),
            constraints: Vec::new(),
            actions: Vec::new(),
            conjuncts: Vec::new(),
            goals: Vec::new(),
            counterexamples: Vec::new(),
            diagnostics: Vec::new(),
            seconds: report.stats.seconds,
        }
    }
}

/// A column of the induction table.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Action {
    /// The action's name.
    pub name: String,
    /// Where it stands.
    pub location: Option<Location>,
    /// Whether this is the initial predicate.
    pub initial: bool,
}

/// A row of the induction table: one conjunct of the invariant.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Conjunct {
    /// The name of its definition, or else its text.
    pub text: String,
    /// Where it stands.
    pub location: Option<Location>,
    /// Whether Ravel has added it, as the bound of a variable that the invariant leaves without a finite one.
    pub assumed: bool,
    /// One for each of `actions`.
    pub cells: Vec<Cell>,
}

/// An invariant or a property of the configuration, freedom from deadlock, or freedom from evaluation errors.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Goal {
    /// The formula's name, or what it is freedom from.
    pub name: String,
    /// Where the formula stands.
    pub location: Option<Location>,
    /// Whether the invariant implies it.
    pub cell: Cell,
}

/// One obligation. It is open if it is neither met nor has a counterexample.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Cell {
    /// Whether it is proved.
    pub met: bool,
    /// A place in `counterexamples`.
    pub counterexample: Option<u32>,
}

/// A counterexample to an obligation of induction. The reference evaluator has confirmed it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Counterexample {
    /// A sentence that names the action, with its arguments, and the conjunct or goal that breaks.
    pub summary: String,
    /// Where that conjunct or goal stands.
    pub location: Option<Location>,
    /// An initial state, a state of the invariant, or such a state and its successor.
    pub trace: Trace,
}

/// The type and the domain of each variable. A conflict is an error among the diagnostics.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct TypeReport {
    /// Always [`VERSION`](crate::VERSION).
    pub version: u32,
    /// In the order of their declaration.
    pub variables: Vec<VariableType>,
    /// Why there are no domains.
    pub reason: Option<String>,
    /// Errors and warnings.
    pub diagnostics: Vec<Diagnostic>,
}

const NO_ANSWER: &str = "no-answer";

impl TypeReport {
    /// For the `unknown` with which a shell ends a run from outside. The error keeps it from passing for success.
    pub fn unanswered(report: &Report) -> Self {
        let error = Report::error(NO_ANSWER, report.reason.clone().unwrap_or_default(), None);
        let diagnostics =
            error.diagnostics.into_iter().map(|it| Diagnostic { phase: Phase::Evaluation, ..it }).collect();
        Self { version: report.version, variables: Vec::new(), reason: report.reason.clone(), diagnostics }
    }

    /// Whether the run was ended before it had an answer.
    pub fn is_unanswered(&self) -> bool {
        self.diagnostics.iter().any(|diagnostic| diagnostic.code == NO_ANSWER)
    }

    /// The exit code of `ravel typecheck`.
    pub fn exit_code(&self) -> u8 {
        match self.diagnostics.iter().any(|diagnostic| diagnostic.severity == Severity::Error) {
            true if self.is_unanswered() => 3,
            true => 2,
            false => 0,
        }
    }
}

/// What is inferred of one variable.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct VariableType {
    /// The variable's name.
    pub name: String,
    /// Where it is declared.
    pub location: Location,
    /// Such as `RM -> Str` or `Set([type: Str, rm: RM])`.
    #[serde(rename = "type")]
    pub text: String,
    /// The finite set that it stays within, if one was found.
    pub domain: Option<Domain>,
}
