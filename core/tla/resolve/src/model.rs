//! A spec together with its configuration: the question that a check answers.
//!
//! Every expression named here is closed: it mentions no local and no LET definition that it does not bind itself.

use alloc::string::String;
use alloc::vec::Vec;

use ravel_base::Span;

use crate::{ExprId, Spec};

#[derive(Clone, Debug)]
pub struct Named {
    /// The name that TLC reports. Empty for an ASSUME without one.
    pub name: String,
    /// Where the formula is defined.
    pub span: Span,
    pub expr: ExprId,
}

/// `init /\ [][next]_v /\ fairness`
#[derive(Clone, Debug)]
pub struct Behavior {
    pub init: Named,
    pub next: Named,
    /// The other temporal conjuncts of SPECIFICATION.
    pub fairness: Vec<ExprId>,
}

#[derive(Clone, Debug, Default)]
pub struct Model {
    pub spec: Spec,
    /// The root module's name.
    pub name: String,
    /// Each constant or replaced definition, with the text that the configuration gave for it.
    pub constants: Vec<(String, String)>,
    pub assumptions: Vec<Named>,
    /// Absent when the configuration names none, so that only the assumptions are checked.
    pub behavior: Option<Behavior>,
    /// INVARIANT, then each `P` of a conjunct `[]P` of a PROPERTY, where `P` is a state predicate.
    pub invariants: Vec<Named>,
    /// The conjuncts of a PROPERTY that are state predicates, and so speak of the initial states.
    pub initial_properties: Vec<Named>,
    /// Each `[A]_v` of a conjunct `[][A]_v` of a PROPERTY.
    pub action_properties: Vec<Named>,
    /// The remaining conjuncts of a PROPERTY.
    pub temporal_properties: Vec<Named>,
    pub constraints: Vec<Named>,
    pub action_constraints: Vec<Named>,
    pub view: Option<Named>,
    pub symmetry: Option<Named>,
    pub alias: Option<Named>,
    pub postconditions: Vec<Named>,
    /// `_POSSIBLE`
    pub possible: Vec<Named>,
    /// Keywords that were read but that no field above carries, such as `_PERIODIC`.
    pub other_keywords: Vec<(String, Span)>,
    pub check_deadlock: bool,
}
