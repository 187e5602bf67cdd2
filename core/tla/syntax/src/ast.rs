//! The syntax tree of modules and configurations.
//!
//! Parentheses leave no node. An operator symbol is a [`Name`] like any other, spelt as in [`crate::Operator::name`]
//! whichever synonym the source used. A tree that came with errors may lack parts and hold [`ExprKind::Error`].
//!
//! No path from a file to a leaf passes more than [`crate::TREE_DEPTH`] expressions, proofs and modules.

use alloc::boxed::Box;
use alloc::string::String;
use alloc::vec::Vec;

use ravel_base::Span;

/// An identifier, an operator symbol, or a proof step's name such as `<1>a`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Name {
    pub text: String,
    pub span: Span,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct File {
    /// The top-level modules, in order.
    pub modules: Vec<Module>,
    pub configs: Vec<ConfigBlock>,
}

/// `---- CONFIG Name ----` ... `====`
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ConfigBlock {
    pub name: Name,
    /// The text between the two lines, for [`crate::parse_config`].
    pub body: Span,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Module {
    pub name: Name,
    /// From the header to the closing line.
    pub span: Span,
    pub extends: Vec<Name>,
    pub units: Vec<Unit>,
    /// Every identifier, keyword and string literal of a top-level module, in order, those of its proofs and nested
    /// modules included. Empty for a nested module. A string's span includes its quotes: see [`crate::string_value`].
    pub words: Vec<Span>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unit {
    pub kind: UnitKind,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum UnitKind {
    Constants(Vec<Declaration>),
    Variables(Vec<Name>),
    Recursive(Vec<Declaration>),
    Definition(Box<Definition>),
    /// An INSTANCE without a name.
    Instance {
        local: bool,
        instance: Box<Instance>,
    },
    /// ASSUME, ASSUMPTION or, with `axiom` set, AXIOM.
    Assumption {
        axiom: bool,
        name: Option<Name>,
        body: Box<Expr>,
    },
    /// THEOREM, LEMMA, PROPOSITION or COROLLARY.
    Theorem {
        name: Option<Name>,
        body: Box<Expr>,
        proof: Option<Box<Proof>>,
    },
    Use(Box<Facts>),
    Hide(Box<Facts>),
    Module(Box<Module>),
}

/// `x`, `F(_, _)`, `_ + _`, `-. _` or `_ ^+`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Declaration {
    pub name: Name,
    pub arity: u32,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Definition {
    pub local: bool,
    pub name: Name,
    pub kind: DefinitionKind,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum DefinitionKind {
    /// `F(x, G(_)) == e`, and also `a + b == e`, `-. a == e` and `a ^+ == e`.
    Operator { params: Vec<Declaration>, body: Expr },
    /// `f[x \in S] == e`
    Function { bounds: Vec<Bound>, body: Expr },
    /// `I(x) == INSTANCE M`
    Instance { params: Vec<Declaration>, instance: Instance },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Instance {
    pub module: Name,
    /// `WITH name <- value`
    pub substitutions: Vec<(Name, Expr)>,
    pub span: Span,
}

/// `x, y \in S`, `<<x, y>> \in S`, or the `x, y` of `\A x, y : P`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bound {
    pub names: Vec<Name>,
    /// Whether the names stand in `<<` and `>>`.
    pub tuple: bool,
    /// Absent only in a quantifier, CHOOSE, TAKE or PICK, which then has no other bound.
    pub set: Option<Expr>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Expr {
    pub kind: ExprKind,
    /// Without the parentheses around the whole.
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Junction {
    And,
    Or,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quantifier {
    /// `\A`
    Forall,
    /// `\E`
    Exists,
    /// `\AA`
    TemporalForall,
    /// `\EE`
    TemporalExists,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ExprKind {
    Int(i64),
    /// A number with a fraction, or an integer beyond 64 bits. The text is at the span.
    Number,
    /// With its escapes replaced.
    String(String),
    /// `@`
    At,
    /// `x`, `F(a, b)`, `a + b`, `+(a, b)`, `-a`, `x'`, `SUBSET S`, `[]P`. With no arguments also an operator passed
    /// as an argument. TRUE, FALSE, BOOLEAN and STRING are names too, and `ℕ`, `ℤ` and `ℝ` are `Nat`, `Int` and
    /// `Real`.
    Apply(Name, Vec<Expr>),
    /// `I(a)!Op(b)` or a subexpression name. There are at least two parts, and the first is a [`Selector::Name`].
    Path(Vec<Selector>),
    /// A bulleted list of one or more items, or an infix chain of two or more. To a positional selector the chain
    /// `a /\ b /\ c` is still `(a /\ b) /\ c`. `\land` and `\lor` occur in an `Apply` only in nonfix use or as
    /// arguments.
    Junction {
        junction: Junction,
        bulleted: bool,
        items: Vec<Expr>,
    },
    /// `A \X B \X C`
    Product(Vec<Expr>),
    /// `f[a, b]`
    Index(Box<Expr>, Vec<Expr>),
    /// `r.field`
    Field(Box<Expr>, Name),
    Tuple(Vec<Expr>),
    /// `{a, b}`
    Set(Vec<Expr>),
    /// `{x \in S : P}`. The bound has one name, or is a tuple.
    Filter(Box<Bound>, Box<Expr>),
    /// `{e : x \in S, y \in T}`
    Map(Vec<Bound>, Box<Expr>),
    /// `[x \in S, y \in T |-> e]`
    Function(Vec<Bound>, Box<Expr>),
    /// `[S -> T]`
    FunctionSet(Box<Expr>, Box<Expr>),
    /// `[a |-> e]`. The parser does not look for repeated fields.
    Record(Vec<(Name, Expr)>),
    /// `[a : S]`
    RecordSet(Vec<(Name, Expr)>),
    Except(Box<Expr>, Vec<Update>),
    If(Box<Expr>, Box<Expr>, Box<Expr>),
    Case {
        arms: Vec<(Expr, Expr)>,
        other: Option<Box<Expr>>,
    },
    /// Each unit is a [`UnitKind::Definition`] or a [`UnitKind::Recursive`].
    Let(Vec<Unit>, Box<Expr>),
    Quantified(Quantifier, Vec<Bound>, Box<Expr>),
    /// The bound has one name, or is a tuple.
    Choose(Box<Bound>, Box<Expr>),
    /// Only as an argument or on the right of `<-`.
    Lambda(Vec<Name>, Box<Expr>),
    /// `[action]_subscript`, or with `angle` set `<<action>>_subscript`.
    Action {
        angle: bool,
        action: Box<Expr>,
        subscript: Box<Expr>,
    },
    /// `WF_subscript(action)`, or with `strong` set `SF_subscript(action)`.
    Fairness {
        strong: bool,
        subscript: Box<Expr>,
        action: Box<Expr>,
    },
    /// `name(x, y):: body`
    Label(Box<Label>),
    /// Only as the statement of a theorem or step, or as an assumption of another, there perhaps under a label.
    AssumeProve(Box<AssumeProve>),
    /// Stands where the parser reported an error.
    Error,
}

/// One part of `A!B!C`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Selector {
    /// An instance, definition, operator symbol, label or step, with its arguments if any.
    Name(Name, Vec<Expr>),
    /// `!(a, b)`
    Arguments(Vec<Expr>, Span),
    /// `!3`. A number too large for the type is its maximum.
    Position(u32, Span),
    /// `!<<`
    Left(Span),
    /// `!>>`
    Right(Span),
    /// `!:`
    Colon(Span),
    /// `!@`
    At(Span),
}

/// `![a].b = value`
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Update {
    pub path: Vec<Access>,
    pub value: Expr,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Access {
    /// `[a, b]`
    Index(Vec<Expr>, Span),
    /// `.field`
    Field(Name),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Label {
    pub name: Name,
    pub params: Vec<Name>,
    pub body: Expr,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct AssumeProve {
    /// `[]ASSUME ... []PROVE`
    pub boxed: bool,
    pub assumptions: Vec<Hypothesis>,
    pub goal: Expr,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Hypothesis {
    Fact(Expr),
    /// `NEW x \in S`, `NEW STATE P(_)`, `VARIABLE v`
    New {
        kind: NewKind,
        declaration: Declaration,
        set: Option<Expr>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NewKind {
    Constant,
    Variable,
    State,
    Action,
    Temporal,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Proof {
    pub kind: ProofKind,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ProofKind {
    Obvious,
    Omitted,
    By(Facts),
    /// The last is the QED step.
    Steps(Vec<Step>),
}

/// What follows BY, USE or HIDE.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Facts {
    pub only: bool,
    pub facts: Vec<Fact>,
    /// After DEF or DEFS.
    pub definitions: Vec<Fact>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Fact {
    Expr(Expr),
    /// `MODULE M`
    Module(Name),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Step {
    pub level: u32,
    /// `<2>a`, with the level as a number also where the source has `<*>` or `<+>`. Absent for a bare `<2>`.
    pub name: Option<Name>,
    pub kind: StepKind,
    pub proof: Option<Proof>,
    /// Without the proof.
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum StepKind {
    Assert(Expr),
    Suffices(Expr),
    Case(Expr),
    Have(Expr),
    Take(Vec<Bound>),
    Witness(Vec<Expr>),
    Pick(Vec<Bound>, Expr),
    Use(Facts),
    Hide(Facts),
    /// Each unit is a [`UnitKind::Definition`].
    Define(Vec<Unit>),
    Instance(Instance),
    Qed,
}

/// A configuration. A name that reaches into an instance is one [`Name`], with a text such as `I!Op`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Config {
    /// All that stands under CONSTANT or CONSTANTS, in order. The parser does not look for repeats.
    pub constants: Vec<Assignment>,
    pub specification: Option<Name>,
    pub init: Option<Name>,
    pub next: Option<Name>,
    pub invariants: Vec<Name>,
    pub properties: Vec<Name>,
    pub constraints: Vec<Name>,
    pub action_constraints: Vec<Name>,
    pub view: Option<Name>,
    pub symmetry: Option<Name>,
    pub alias: Option<Name>,
    pub postconditions: Vec<Name>,
    /// `_POSSIBLE`
    pub possible: Vec<Name>,
    /// `_PERIODIC`
    pub periodic: Option<Name>,
    /// `_RL_REWARD`
    pub rl_reward: Option<Name>,
    pub check_deadlock: Option<bool>,
    /// Every identifier, keyword and string literal, as in [`Module::words`].
    pub words: Vec<Span>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Assignment {
    pub name: Name,
    /// The `M` of `C <- [M] Def` or `C = [M] value`.
    pub module: Option<Name>,
    pub kind: AssignmentKind,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum AssignmentKind {
    /// `C = value` or `Op(a, b) = value`. A model value is an [`ExprKind::Apply`] without arguments.
    Value { arguments: Vec<Expr>, value: Expr },
    /// `C <- Def`
    Replacement(Name),
}
