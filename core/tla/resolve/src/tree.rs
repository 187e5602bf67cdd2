//! The resolved form of a spec, which is all that an evaluator sees.
//!
//! No modules, instances, labels, subexpression names or proofs remain. An instance is a fresh copy of its module's
//! definitions, and each substitution is a definition of its own. The definitions of an instance with parameters take
//! those parameters first, and pass them on.
//!
//! Scope is lexical. A top-level definition mentions no local but its parameters. One local may be bound in several
//! places, and the innermost binding counts. Expressions may be shared, but only calls form cycles.

use alloc::boxed::Box;
use alloc::string::String;
use alloc::vec::Vec;
use core::ops::Index;

use ravel_base::Span;

use crate::Builtin;

macro_rules! ids {
    ($($(#[$doc:meta])* $id:ident => $field:ident: $item:ty;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $id(pub u32);

        impl Index<$id> for Spec {
            type Output = $item;

            fn index(&self, id: $id) -> &$item {
                &self.$field[id.0 as usize]
            }
        }
    )*};
}

ids! {
    ExprId => exprs: Expr;
    DefId => defs: Def;
    LocalId => locals: Local;
    VarId => variables: Variable;
    MappedId => mapped: Mapped;
    InstanceId => instances: Instance;
    /// A string literal or field name. The number is its rank: strings sort by it, in TLC's order of first appearance.
    StringId => strings: String;
    /// A model value. The number is its rank among the model values.
    ModelValueId => model_values: String;
}

#[derive(Clone, Debug, Default)]
pub struct Spec {
    pub exprs: Vec<Expr>,
    pub defs: Vec<Def>,
    pub locals: Vec<Local>,
    /// The variables of the root module and of all that it extends, in the order of their declarations.
    pub variables: Vec<Variable>,
    pub mapped: Vec<Mapped>,
    /// The first is the root module.
    pub instances: Vec<Instance>,
    /// Without repeats. Only texts that occur as a string or a field name are here.
    pub strings: Vec<String>,
    /// How many of `strings`, at the end, only queries mention. They have no rank, just as when a check computes them.
    pub unranked: usize,
    pub model_values: Vec<String>,
}

impl Spec {
    /// Whether `inner` lies inside `outer` and is not `outer` itself.
    pub fn encloses(&self, outer: InstanceId, inner: InstanceId) -> bool {
        core::iter::successors(self[inner].parent, |&instance| self[instance].parent).any(|instance| instance == outer)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Level {
    Constant,
    State,
    Action,
    Temporal,
}

#[derive(Clone, Debug)]
pub struct Variable {
    pub name: String,
    pub span: Span,
}

/// A variable of an instantiated module.
#[derive(Clone, Debug)]
pub struct Mapped {
    pub name: String,
    pub instance: InstanceId,
}

#[derive(Clone, Debug)]
pub struct Instance {
    /// The instance in whose text the INSTANCE statement stands.
    pub parent: Option<InstanceId>,
}

/// A parameter, a bound identifier, or the `@` of one EXCEPT clause.
#[derive(Clone, Debug)]
pub struct Local {
    pub name: String,
    pub span: Span,
    /// Above zero for an operator parameter.
    pub arity: u32,
    /// Whether a parameter may end up under a prime, UNCHANGED, ENABLED, `\cdot`, a subscript or a temporal operator,
    /// here or in an operator that it is passed to. If not, the argument has one value throughout a call.
    pub primed: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DefKind {
    /// `Op(x) == e`, or a named theorem or assumption.
    Operator,
    /// `f[x \in S] == e`. The body is a [`ExprKind::Function`] unless the configuration replaced it.
    Function,
    /// A declared constant. The configuration supplies the body.
    Constant,
    /// Made by the resolver, for a substitution or a subexpression name. Never shown as a call or an action.
    Hidden,
}

#[derive(Clone, Debug)]
pub struct Def {
    /// As users write it from the root module, such as `TC!Commit`.
    pub name: String,
    /// The name where it is defined.
    pub span: Span,
    pub kind: DefKind,
    pub params: Vec<LocalId>,
    /// How many of `params`, at the front, belong to enclosing instances.
    pub instance_params: u32,
    pub body: ExprId,
    /// Whether a [`ExprKind::Let`] introduces it, so that its body may mention the locals in scope there.
    pub local: bool,
    /// Whether it can reach itself through calls, once the configuration has made its replacements.
    pub recursive: bool,
}

#[derive(Clone, Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
    /// The instance in whose text it stands.
    pub instance: InstanceId,
}

#[derive(Clone, Debug)]
pub enum Pattern {
    One(LocalId),
    /// `<<x, y>> \in S`
    Tuple(Box<[LocalId]>),
}

/// `x, y \in S` gives two bounds that share `S`. No bound of a binder is in scope in the sets of that binder.
#[derive(Clone, Debug)]
pub struct Bound {
    pub pattern: Pattern,
    /// Absent in `\A x : P` and `CHOOSE x : P`.
    pub set: Option<ExprId>,
}

/// `![a].b = value`. A field is a string in the path, and `![a, b]` is one tuple.
#[derive(Clone, Debug)]
pub struct Update {
    pub path: Box<[ExprId]>,
    /// What `@` stands for in `value`.
    pub at: LocalId,
    pub value: ExprId,
}

#[derive(Clone, Debug)]
pub enum ExprKind {
    Bool(bool),
    Int(i64),
    /// A number with a fraction, or an integer beyond 64 bits. It has no value; the text is at the span.
    Number,
    String(StringId),
    ModelValue(ModelValueId),
    Var(VarId),
    /// A variable of an instantiated module, which means `value`. The one exception: under an [`Builtin::Enabled`] or
    /// [`Builtin::Compose`] of the same instance, its primed form is a variable in its own right. An argument written
    /// outside that instance (see [`Spec::encloses`]) is not subject to the exception.
    Mapped {
        var: MappedId,
        value: ExprId,
    },
    /// A local, with arguments if it is an operator. An operator that is passed on as an argument has none.
    Local(LocalId, Box<[ExprId]>),
    /// Arguments are passed by name. One for an operator parameter is a `Lambda` or a `Local` without arguments.
    Call(DefId, Box<[ExprId]>),
    /// Operator arguments are as in a `Call`.
    Builtin(Builtin, Box<[ExprId]>),
    /// Only ever an argument. A named operator that is passed as an argument is wrapped in one.
    Lambda(Box<[LocalId]>, ExprId),
    /// All the definitions are in scope in each other and in the body.
    Let(Box<[DefId]>, ExprId),
    If(ExprId, ExprId, ExprId),
    Case {
        arms: Box<[(ExprId, ExprId)]>,
        other: Option<ExprId>,
    },
    Forall(Box<[Bound]>, ExprId),
    Exists(Box<[Bound]>, ExprId),
    Choose(Bound, ExprId),
    /// `{x \in S : P}`
    Filter(Bound, ExprId),
    /// `{e : x \in S, y \in T}`
    Map(Box<[Bound]>, ExprId),
    /// `[x \in S, y \in T |-> e]`. With several bounds the domain is their product.
    Function(Box<[Bound]>, ExprId),
    /// Fields are in the order of the source, and distinct.
    Record(Box<[(StringId, ExprId)]>),
    RecordSet(Box<[(StringId, ExprId)]>),
    Except(ExprId, Box<[Update]>),
    /// `\AA` or `\EE`.
    TemporalQuantifier {
        forall: bool,
        locals: Box<[LocalId]>,
        body: ExprId,
    },
    /// Something that has no value to compute, such as ASSUME ... PROVE or a constant that the configuration left open.
    Opaque,
}
