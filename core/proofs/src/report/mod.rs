//! What a check of a module's proofs answers. Its JSON form is a public interface.

mod assemble;
mod hint;
mod text;

use alloc::string::String;
use alloc::vec::Vec;

use ravel_report::{Diagnostic, Location, Verdict};
use serde::{Deserialize, Serialize};

pub use assemble::{Judgement, assemble};
pub use hint::hint;
pub use text::{steps, summary, text};

/// The version of the report's JSON form. Fields may be added without raising it.
pub const VERSION: u32 = 1;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Report {
    pub version: u32,
    /// `holds` only if there is a theorem and each is proved. `violated` if a step failed.
    pub verdict: Verdict,
    /// Why the verdict is `unknown`.
    pub reason: Option<String>,
    /// What kept some steps from being tried, whatever the verdict: no solver, the time limit or an interruption.
    pub obstacle: Option<String>,
    /// `z3`, `cvc5`, `tlapm` or `none`.
    pub engine: String,
    /// As the engine gives it.
    pub engine_version: Option<String>,
    /// Those of the module's own file that were asked for.
    pub theorems: Vec<Theorem>,
    /// Those of the theorems, and of all that they cite in any file.
    pub leaves: Vec<Leaf>,
    pub stats: Stats,
    /// From loading the module. [`Leaf::diagnostic`] words what is wrong with a leaf.
    pub diagnostics: Vec<Diagnostic>,
}

/// Sorted from best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    Proved,
    Undecided,
    /// OMITTED, or no proof at all.
    Omitted,
    Failed,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Theorem {
    #[serde(flatten)]
    pub statement: Statement,
    /// `proved` only if all that it cites is proved too. If its own steps are and a lemma is not, `undecided`.
    pub status: Status,
    /// Its own leaves.
    pub steps: Counts,
    /// What it cites, directly or not, whose own proof is not complete.
    pub unproved: Vec<Statement>,
    /// The ASSUMEs that it rests on.
    pub assumptions: Vec<Statement>,
    /// The AXIOMs that it rests on.
    pub axioms: Vec<Statement>,
    /// The theorems of the built-in modules that it rests on.
    pub library: Vec<Statement>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Statement {
    pub name: Option<String>,
    /// Without the proof.
    #[serde(flatten)]
    pub location: Location,
}

/// A place in a proof where something has to be shown.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Leaf {
    /// The name of the theorem that it is part of.
    pub theorem: Option<String>,
    /// The line on which that theorem starts.
    pub theorem_line: u32,
    /// Such as `<2>3`. Empty for the proof of the theorem itself.
    pub step: String,
    /// The step, without its proof.
    #[serde(flatten)]
    pub location: Location,
    /// Whether it stands in another file, or in an instance, and was checked because a theorem cites it.
    pub imported: bool,
    pub kind: LeafKind,
    pub status: Status,
    /// For a leaf that is proved, the strongest method that it took.
    pub method: Option<Method>,
    /// For any other, why it is not.
    pub reason: Option<String>,
    pub hint: Option<String>,
    pub counterexample: Option<Counterexample>,
    /// What the solver spent on it.
    pub seconds: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum LeafKind {
    /// BY or OBVIOUS.
    By,
    /// What a USE, HAVE, TAKE or WITNESS takes for granted, or an assumption of an instance.
    Side,
    Omitted,
    /// There is no proof at all.
    Missing,
    /// The step does not fit the goal.
    Malformed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Method {
    Trivial,
    Temporal,
    Smt,
    Tlapm,
}

/// Values under which a step is false.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Counterexample {
    pub values: Vec<Binding>,
    /// Such as `conjunct 2 of Inv', at v1`, where `v1` is the value at which its `\A` fails.
    pub false_part: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Binding {
    /// Such as `N` or `pc'`.
    pub name: String,
    /// In TLA+ syntax.
    pub value: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Counts {
    pub proved: u64,
    pub failed: u64,
    pub undecided: u64,
    pub omitted: u64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Stats {
    /// All leaves.
    pub steps: Counts,
    pub obligations: u64,
    /// How often the solver was run.
    pub queries: u64,
    /// The queries that the cache answered.
    pub cached: u64,
    pub seconds: f64,
}

impl Report {
    /// The report for a module that could not be checked.
    pub fn error(diagnostics: Vec<Diagnostic>) -> Self {
        Self {
            version: VERSION,
            verdict: Verdict::Error,
            reason: None,
            obstacle: None,
            engine: "none".into(),
            engine_version: None,
            theorems: Vec::new(),
            leaves: Vec::new(),
            stats: Stats::default(),
            diagnostics,
        }
    }
}

impl Status {
    pub fn word(self) -> &'static str {
        match self {
            Status::Proved => "proved",
            Status::Undecided => "undecided",
            Status::Omitted => "omitted",
            Status::Failed => "failed",
        }
    }
}

impl Counts {
    pub fn of(statuses: impl IntoIterator<Item = Status>) -> Self {
        let mut counts = Self::default();
        for status in statuses {
            *match status {
                Status::Proved => &mut counts.proved,
                Status::Failed => &mut counts.failed,
                Status::Undecided => &mut counts.undecided,
                Status::Omitted => &mut counts.omitted,
            } += 1;
        }
        counts
    }

    pub fn total(self) -> u64 {
        self.proved + self.failed + self.undecided + self.omitted
    }
}
