//! The obligations of an invariant, and what is known of each.

use alloc::vec::Vec;

use ravel_tla_encode::{Bounds, Cause};
use ravel_tla_reference::{Error, Label, Value};
use ravel_tla_resolve::{DefId, ExprId, VarId};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Row {
    /// By its place among the conjuncts.
    Conjunct(usize),
    /// The variable, which the invariant leaves without a finite set, is within its shape.
    Bound(VarId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Column {
    Init,
    Action(DefId),
    /// The steps that no definition labels.
    Rest,
}

/// A formula is given by its place in the model's list.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Claim {
    /// The row is true after these steps.
    Keeps(Row, Column),
    Invariant(usize),
    InitialProperty(usize),
    ActionProperty(usize),
    NoDeadlock,
    /// The spec's formulas can be evaluated.
    NoError,
    /// Each conjunct can be evaluated, wherever no other one is false.
    Defined,
}

/// What the reference evaluator has confirmed.
#[derive(Clone, Debug)]
pub struct Witness {
    /// A state of the invariant, unless this is about the initial states.
    pub before: Option<Vec<Value>>,
    /// An initial state or a successor, if one has a part in it.
    pub after: Option<(Label, Vec<Value>)>,
    /// Present if a formula is not false, but has no value.
    pub error: Option<Error>,
}

#[derive(Clone, Debug)]
pub enum Status {
    Open,
    Met,
    Broken(Witness),
    /// The solver has a counterexample that the reference evaluator does not confirm. An expression may be to blame.
    Doubtful(Option<(ExprId, Cause)>),
}

#[derive(Clone, Debug)]
pub struct Table {
    pub bounds: Bounds,
    pub rows: Vec<Row>,
    pub columns: Vec<Column>,
    /// A claim may have any number of entries, and is met if all of them are.
    pub entries: Vec<(Claim, Status)>,
}

impl Table {
    /// Whether the invariant itself has a counterexample, and not only a bound that was assumed.
    pub fn is_refuted(&self) -> bool {
        let counts = |claim: &Claim| !matches!(claim, Claim::Keeps(Row::Bound(_), _));
        self.entries.iter().any(|(claim, status)| counts(claim) && matches!(status, Status::Broken(_)))
    }

    /// No entry covers a state on which the encoder gives up. So if it has done that without need, none counts as met.
    pub fn has_gaps(&self) -> bool {
        self.entries.iter().any(|entry| matches!(entry, (Claim::NoError | Claim::Defined, Status::Doubtful(_))))
    }
}
