//! The operators that each evaluator implements itself. All others are written in TLA+, in the library.

use crate::Native;

/// The operators of the language appear directly. Those of a library module are the body of an ordinary definition, so
/// that a configuration can replace them. Arguments are in the order of the source unless a comment says otherwise.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Builtin {
    /// Any number of arguments. `a /\ b /\ c` is one node.
    And,
    /// Any number of arguments.
    Or,
    Not,
    Implies,
    Equivalent,
    Equal,
    NotEqual,

    /// `{a, b, c}`
    Set,
    In,
    NotIn,
    SubsetEq,
    Union,
    Intersection,
    Difference,
    /// `SUBSET S`
    Powerset,
    /// `UNION S`
    Flatten,
    /// `S \X T \X U`
    Product,
    /// `[S -> T]`
    FunctionSet,
    Booleans,
    Strings,

    /// `<<a, b, c>>`
    Tuple,
    /// Two arguments: `f[a, b]` applies `f` to a tuple, and `r.a` applies `r` to a string.
    Apply,
    Domain,

    Prime,
    Unchanged,
    Enabled,
    /// `A \cdot B`
    Compose,
    /// `[A]_v`, as `A`, `v`.
    Square,
    /// `<<A>>_v`, as `A`, `v`.
    Angle,

    Always,
    Eventually,
    LeadsTo,
    /// `-+->`
    WhilePlus,
    /// `WF_v(A)`, as `A`, `v`.
    WeakFairness,
    /// `SF_v(A)`, as `A`, `v`.
    StrongFairness,

    Nat,
    Int,
    Add,
    Subtract,
    Multiply,
    /// Rounds towards minus infinity.
    Divide,
    /// Defined for a positive divisor only.
    Modulo,
    Power,
    Negate,
    Less,
    LessEq,
    Greater,
    GreaterEq,
    Range,

    Seq,
    Len,
    Concat,
    Append,
    Head,
    Tail,
    SubSeq,
    /// `SelectSeq(s, Test(_))`
    SelectSeq,

    Cardinality,
    IsFiniteSet,
    /// `Fold(Op(_, _), base, S)`: starts from `base` and takes `Op(element, so far)` for each element, least first.
    Fold,

    /// `a :> b`
    MapsTo,
    /// `f @@ g`
    Merge,
    /// `Print(shown, result)`
    Print,
    Assert,
    ToString,
    /// The set of which every value is a member.
    Any,
    /// `TLCEval(e)`: `e`, with a set listed and a function tabulated.
    Eval,
    Native(Native),
}
