//! What can go wrong, as data. [`crate::explain`] puts it into words once it has reached the caller.

use alloc::boxed::Box;
use alloc::string::String;
use alloc::vec::Vec;

use ravel_base::{Diagnostic, Stop};
use ravel_tla_resolve::{Builtin, ExprId, StringId, VarId};

use crate::scope::Scope;
use crate::states::Slot;
use crate::{Label, Value};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    pub kind: ErrorKind,
    pub diagnostic: Box<Diagnostic>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    /// The spec is at fault.
    Evaluation,
    /// An `Assert` failed, with this message.
    Assertion(String),
    /// A documented limit, or something that Ravel cannot evaluate. The verdict is `unknown`.
    Limit,
    Stopped(Stop),
}

/// What an operator needs of an operand.
#[derive(Clone, Copy, Debug)]
pub enum Need {
    Boolean,
    Integer,
    String,
    Set,
    /// The set after a field's name in `[a : S]`.
    FieldSet(StringId),
    /// A member of the operand of `UNION`.
    Family,
    Function,
    /// A value that the path of an EXCEPT goes into.
    Path,
    Sequence,
    /// For a pattern such as `<<x, y>>`.
    Tuple(usize),
}

#[derive(Debug)]
pub enum Problem {
    Mismatch(Need, Value),
    /// Neither the same nor distinct.
    Incomparable(Value, Value),
    /// A value that is neither in a set nor known to be outside it.
    Membership {
        element: Value,
        set: Value,
    },
    /// Two elements of one set, or keys of one function, that are not distinct.
    MixedElements(Value, Value),
    OutsideDomain {
        domain: Value,
        key: Value,
    },
    EmptySequence,
    OutsideSequence {
        length: usize,
        from: i64,
        to: i64,
    },
    Overflow(Builtin, i64, i64),
    UndefinedArithmetic(Builtin, i64, i64),
    NoChoice(Value),
    NoCase,
    Unbounded,
    Infinite(Value),
    /// The count is absent when it is beyond counting.
    TooMany {
        set: Option<Value>,
        count: Option<u128>,
        limit: u64,
    },
    /// Whether a set is finite.
    UnknownSize(Value),
    /// A function that is only a rule, where its values are needed.
    Untabulated(Value),
    ValueTooDeep,
    RecursionTooDeep,
    /// `formula` is the conjunct that read the variable.
    Unassigned {
        slot: Slot,
        primed: bool,
        formula: Option<ExprId>,
    },
    /// A variable in a state that the evaluation does not have.
    NoState(Slot),
    /// `branch` is the last alternative that the way took.
    Incomplete {
        missing: Vec<VarId>,
        initial: bool,
        label: Label,
        branch: Option<ExprId>,
    },
    /// The value of a variable, or else of the VIEW.
    Unstorable(Option<Slot>, Value),
    Temporal,
    Opaque,
    Number,
    Unsupported,
    /// What a library operator needs, in words, and what it got.
    Argument(&'static str, Value),
    /// A library operator cannot do as it is asked.
    Refused(Refusal),
    Assertion(Value),
    Stopped(Stop),
}

#[derive(Debug)]
pub struct Refusal {
    pub kind: ErrorKind,
    pub code: &'static str,
    pub message: String,
    pub hint: &'static str,
}

/// A problem on its way up. It is one pointer, which keeps the frames of the recursion small.
pub struct Fault(pub Box<Located>);

pub struct Located {
    pub problem: Problem,
    /// The innermost expression that failed.
    pub place: Option<(ExprId, Scope)>,
}

pub type Fallible<T> = Result<T, Fault>;

impl Fault {
    /// The spec is at fault.
    #[cold]
    pub fn error(code: &'static str, message: String, hint: &'static str) -> Fault {
        Problem::Refused(Refusal { kind: ErrorKind::Evaluation, code, message, hint }).into()
    }

    /// Ravel is at fault.
    #[cold]
    pub fn limit(code: &'static str, message: String, hint: &'static str) -> Fault {
        Problem::Refused(Refusal { kind: ErrorKind::Limit, code, message, hint }).into()
    }

    /// Gives the fault a place, unless it has one.
    #[cold]
    #[inline(never)]
    pub fn at(mut self, expr: ExprId, scope: &Scope) -> Fault {
        self.0.place.get_or_insert_with(|| (expr, scope.clone()));
        self
    }

    /// Whether a set could not be listed because its elements are not distinct.
    pub fn is_mixed(&self) -> bool {
        matches!(self.0.problem, Problem::MixedElements(..))
    }

    /// Whether evaluation may go on by another route.
    pub fn is_recoverable(&self) -> bool {
        !matches!(self.0.problem, Problem::Stopped(_) | Problem::RecursionTooDeep | Problem::Assertion(_))
    }
}

impl From<Problem> for Fault {
    #[cold]
    #[inline(never)]
    fn from(problem: Problem) -> Fault {
        Fault(Box::new(Located { problem, place: None }))
    }
}

impl From<Stop> for Fault {
    #[cold]
    fn from(stop: Stop) -> Fault {
        Problem::Stopped(stop).into()
    }
}
