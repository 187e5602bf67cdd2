//! What is asked about a net, and what is answered.

use num_bigint::BigUint;
use ravel_petri_net::{Query, Run};

/// Of a coloured net, only `StateSpace` is about the unfolding. The others speak of coloured places and transitions.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Question {
    Query(Query),
    /// Some reachable marking is dead.
    Deadlock,
    /// Each transition is enabled in some reachable marking.
    QuasiLiveness,
    /// Each transition can come to be enabled from every reachable marking.
    Liveness,
    /// Some place has the same number of tokens in all reachable markings.
    StableMarking,
    /// No place ever has more than one token.
    OneSafe,
    StateSpace,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Answer {
    pub value: Value,
    pub technique: Technique,
    /// If one run shows the answer, and runs are wanted. It has been replayed on the original net.
    pub run: Option<Run>,
}

/// `None` stands for infinity.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Value {
    Truth(bool),
    Bound(Option<i64>),
    Space(Option<Space>),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Space {
    pub markings: BigUint,
    /// Pairs of a marking and a transition that it enables.
    pub firings: BigUint,
    pub most_in_place: i64,
    pub most_in_marking: i64,
}

/// The method that settled the last open part of a question.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Technique {
    Simplification,
    Reduction,
    StateEquation,
    Walk,
    Explicit,
    Stubborn,
    Diagrams,
    /// With the name of the engine, such as `bmc` or `ic3`.
    Sat(&'static str),
}
