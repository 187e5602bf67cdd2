//! What requests and reports say about Petri nets.

use alloc::string::String;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use crate::{Diagnostic, Report, VERSION, Verdict};

/// Whether a file is a Petri net. It goes by the extension, in any case.
pub fn is_net(path: &str) -> bool {
    path.rsplit_once('.').is_some_and(|(_, extension)| extension.eq_ignore_ascii_case("pnml"))
}

/// How large a net is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct NetSize {
    /// The places in its file.
    pub places: u32,
    /// The transitions in its file.
    pub transitions: u32,
    /// Whether its tokens have colours.
    pub coloured: bool,
    /// The same as `places`, unless the net is coloured.
    pub unfolded_places: u32,
    /// The same as `transitions`, unless the net is coloured.
    pub unfolded_transitions: u32,
}

/// Firings from the initial marking.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct NetRun {
    /// Transitions of the unfolded net, as the token game takes them.
    pub firings: Vec<u32>,
    /// For an endless run, how many firings come before the part that repeats. If that is all of them, the last marking
    /// is dead and stays.
    pub loop_start: Option<u32>,
}

/// What the check of a net adds to its report.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct NetReport {
    /// How large the net is.
    pub size: NetSize,
    /// Without one, the check was for deadlocks.
    pub formula: Option<String>,
    /// If the formula asks for a bound: its digits, or `+inf`.
    pub bound: Option<String>,
    /// The counterexample, or the witness of a formula that holds.
    pub run: Option<NetRun>,
    /// How many firings come before the trace's first state. The trace of a very long run has only its end.
    pub skipped: u32,
    /// For each firing after those, the tokens that it takes and gives, such as `idle -1, busy +1`.
    pub effects: Vec<String>,
}

/// A net as its file has it, for drawing.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct NetView {
    /// The net's name.
    pub name: String,
    /// How large it is.
    pub size: NetSize,
    /// Whether the net is too large to draw. The three lists are then empty.
    pub too_large: bool,
    /// In the file's order.
    pub places: Vec<NetNode>,
    /// In the file's order.
    pub transitions: Vec<NetNode>,
    /// The arcs between them.
    pub arcs: Vec<NetArc>,
}

/// A place or a transition, for drawing.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct NetNode {
    /// Its id in the file.
    pub id: String,
    /// Its label, or else its id.
    pub name: String,
    /// Where the file puts it.
    pub position: Option<NetPoint>,
    /// The first of the places or transitions of the unfolded net that it stands for.
    pub first: u32,
    /// How many of those it stands for.
    pub count: u32,
}

/// A point in the file's own coordinates.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct NetPoint {
    /// From the left.
    pub x: f64,
    /// From the top.
    pub y: f64,
}

/// An arc, for drawing.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct NetArc {
    /// A position in the view's `places`.
    pub place: u32,
    /// A position in the view's `transitions`.
    pub transition: u32,
    /// Whether it leads from the place to the transition.
    pub takes: bool,
    /// Its weight or its term. It is empty for a weight of 1.
    pub label: String,
    /// The points that it passes through.
    pub bends: Vec<NetPoint>,
}

/// Where some firings lead, and what can fire there.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct NetPosition {
    /// The places that have tokens, in the file's order.
    pub marking: Vec<PlaceTokens>,
    /// The transitions that can fire, in the file's order. A dead marking has none.
    pub enabled: Vec<EnabledTransition>,
    /// Whether the net is so large that either list was cut short.
    pub more: bool,
}

/// The tokens in one place.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct PlaceTokens {
    /// A position in the view's `places`.
    pub place: u32,
    /// Of all colours together.
    pub tokens: u64,
    /// Empty for a plain net. If there are very many colours, these are the first, and add up to less than `tokens`.
    pub colours: Vec<ColourTokens>,
}

/// The tokens of one colour in a place.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct ColourTokens {
    /// The colour, as text.
    pub colour: String,
    /// How many there are.
    pub tokens: u64,
}

/// A transition that can fire.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct EnabledTransition {
    /// A position in the view's `transitions`.
    pub transition: u32,
    /// In how many ways it can fire.
    pub count: u32,
    /// Those ways, or the first of very many. There is at least one.
    pub bindings: Vec<Binding>,
}

/// One way in which a transition can fire.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Binding {
    /// The transition of the unfolded net. Add it to the firings to take this step.
    pub firing: u32,
    /// The value of each variable. It is empty for a plain net.
    pub text: String,
}

/// An examination of the Model Checking Contest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub enum Examination {
    /// The numbers of markings and firings, and the most tokens in a place and in a marking.
    StateSpace,
    /// Whether a dead marking can be reached.
    ReachabilityDeadlock,
    /// Whether every transition can fire at least once.
    QuasiLiveness,
    /// Whether some place always has the same number of tokens.
    StableMarking,
    /// Whether every transition can always fire again.
    Liveness,
    /// Whether no place ever has more than one token.
    OneSafe,
    /// The most tokens that sets of places can have.
    UpperBounds,
    /// Reachability formulas about numbers of tokens.
    ReachabilityCardinality,
    /// Reachability formulas about enabled transitions.
    ReachabilityFireability,
    /// CTL formulas about numbers of tokens.
    CTLCardinality,
    /// CTL formulas about enabled transitions.
    CTLFireability,
    /// LTL formulas about numbers of tokens.
    LTLCardinality,
    /// LTL formulas about enabled transitions.
    LTLFireability,
}

impl Examination {
    /// Each with the contest's name for it.
    pub const ALL: [(Examination, &str); 13] = [
        (Self::StateSpace, "StateSpace"),
        (Self::ReachabilityDeadlock, "ReachabilityDeadlock"),
        (Self::QuasiLiveness, "QuasiLiveness"),
        (Self::StableMarking, "StableMarking"),
        (Self::Liveness, "Liveness"),
        (Self::OneSafe, "OneSafe"),
        (Self::UpperBounds, "UpperBounds"),
        (Self::ReachabilityCardinality, "ReachabilityCardinality"),
        (Self::ReachabilityFireability, "ReachabilityFireability"),
        (Self::CTLCardinality, "CTLCardinality"),
        (Self::CTLFireability, "CTLFireability"),
        (Self::LTLCardinality, "LTLCardinality"),
        (Self::LTLFireability, "LTLFireability"),
    ];

    /// The contest's name for it.
    pub fn name(self) -> &'static str {
        Self::ALL[self as usize].1
    }

    /// The examination that the contest calls so.
    pub fn named(name: &str) -> Option<Examination> {
        Self::ALL.iter().find(|known| known.1 == name).map(|known| known.0)
    }
}

/// What to examine. The net and the limits are those of a [`crate::CheckRequest`].
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Agenda {
    /// The questions to answer.
    pub examination: Examination,
    /// The file of formulas, if the examination has any. The default is the examination's name with `.xml`, in the
    /// net's folder.
    pub properties: Option<String>,
    /// Whether an answer that one run can show has to come with that run.
    pub runs: bool,
}

/// One line of the contest's output.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct NetAnswer {
    /// The formula's id, the name of a global property, or a figure of the state space, such as `STATES`.
    pub id: String,
    /// `TRUE`, `FALSE`, digits or `+inf`. There is none while the question is open.
    pub value: Option<String>,
    /// The method that settled it.
    pub engine: Option<String>,
    /// If runs were asked for, and one shows the answer.
    pub run: Option<NetRun>,
}

/// How far an examination has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum Completion {
    /// Every question has an answer.
    Complete,
    /// An answer is missing.
    Incomplete,
    /// The input is at fault.
    Error,
}

impl Completion {
    /// The exit code of `ravel mcc`.
    pub fn exit_code(self) -> u8 {
        match self {
            Completion::Complete => 0,
            Completion::Error => 2,
            Completion::Incomplete => 3,
        }
    }
}

/// The answers of an examination.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct ExaminationReport {
    /// Always [`VERSION`].
    pub version: u32,
    /// What was asked.
    pub examination: Examination,
    /// Whether all of it was answered.
    pub status: Completion,
    /// Why it is incomplete.
    pub reason: Option<String>,
    /// One for each question, in the file's order. It is empty if the questions were not read.
    pub answers: Vec<NetAnswer>,
    /// Errors and warnings.
    pub diagnostics: Vec<Diagnostic>,
    /// The time taken.
    pub seconds: f64,
}

impl ExaminationReport {
    /// For an examination that ended as `report` says, with the answers that it had by then.
    pub fn ended(examination: Examination, report: &Report, answers: Vec<NetAnswer>) -> Self {
        let status = match report.verdict {
            Verdict::Error => Completion::Error,
            _ if !answers.is_empty() && answers.iter().all(|answer| answer.value.is_some()) => Completion::Complete,
            _ => Completion::Incomplete,
        };
        let reason = report.reason.clone().filter(|_| status == Completion::Incomplete);
        let (diagnostics, seconds) = (report.diagnostics.clone(), report.stats.seconds);
        Self { version: VERSION, examination, status, reason, answers, diagnostics, seconds }
    }
}
