//! The resolved form of statements and proofs. Their expressions stand in the [`Spec`].

use alloc::string::String;
use alloc::vec::Vec;

use hashbrown::{HashMap, HashSet};
use ravel_base::Span;
use ravel_tla_syntax::ast::Name;

use crate::{Bound, DefId, ExprId, Level, LocalId, Spec};

/// A module, and all that it uses, as a proof checker sees it.
pub struct Development {
    pub spec: Spec,
    pub root: Name,
    pub proofs: Proofs,
    /// The level of each definition, if its arguments are constant.
    pub def_levels: Vec<Level>,
    /// The level of each local that NEW introduces.
    pub new_levels: HashMap<LocalId, Level>,
    /// For some operators of the library, the definition that a proof goes by.
    pub meanings: HashMap<DefId, DefId>,
}

#[derive(Default)]
pub struct Proofs {
    /// Those of every module and instance, each after all that it can cite.
    pub statements: Vec<Statement>,
    /// What each ASSUME ... PROVE says. In the tree it is opaque.
    pub sequents: HashMap<ExprId, Sequent>,
    /// The statement that each expression is the whole of.
    pub stated: HashMap<ExprId, usize>,
    /// The definitions that stand for the name of a step.
    pub steps: HashSet<DefId>,
    /// The definitions that steps make.
    pub defined: HashSet<DefId>,
    /// The LOCAL definitions of the built-in modules, which no proof could name.
    pub private: HashSet<DefId>,
    /// The bodies of the definitions in built-in modules that are written to be evaluated. A project's copy of such a module may have them.
    pub native: HashSet<ExprId>,
}

pub struct Statement {
    pub kind: StatementKind,
    /// As users write it from the root module.
    pub name: Option<String>,
    /// Without the proof.
    pub span: Span,
    /// The module that it stands in, by its first unit.
    pub module: Span,
    /// Zero in the root module and those that it extends. Those of one instance have one number.
    pub context: usize,
}

pub enum StatementKind {
    /// ASSUME or AXIOM.
    Assumption(ExprId),
    /// A theorem of a built-in module.
    Trusted(ExprId),
    Theorem(ExprId, Proof),
    Use(Facts),
    Hide(Facts),
}

pub struct Sequent {
    pub boxed: bool,
    pub hypotheses: Vec<Hypothesis>,
    pub goal: ExprId,
}

impl Sequent {
    pub fn parts(&self) -> impl Iterator<Item = ExprId> {
        let part = |hypothesis: &Hypothesis| match *hypothesis {
            Hypothesis::New(_, set) => set,
            Hypothesis::Fact(fact) => Some(fact),
        };
        self.hypotheses.iter().filter_map(part).chain([self.goal])
    }
}

#[derive(Clone, Copy)]
pub enum Hypothesis {
    New(LocalId, Option<ExprId>),
    Fact(ExprId),
}

pub enum Proof {
    /// There is none at all.
    Missing,
    Omitted,
    /// Also OBVIOUS, which has no facts.
    By(Facts),
    /// The last is the QED step.
    Steps(Vec<Step>),
}

#[derive(Default)]
pub struct Facts {
    pub only: bool,
    pub facts: Vec<Fact>,
    pub definitions: Vec<DefId>,
}

pub enum Fact {
    Step(DefId),
    /// With the arguments for the parameters of its instances.
    Statement(usize, Vec<(LocalId, ExprId)>),
    /// It has yet to be proved.
    Formula(ExprId),
    /// A name from the module TLAPS, such as `PTL`.
    Method(String),
}

pub struct Step {
    /// What its name stands for.
    pub def: Option<DefId>,
    pub level: u32,
    /// Without the proof.
    pub span: Span,
    pub kind: StepKind,
    pub proof: Proof,
}

pub enum StepKind {
    Assert(ExprId),
    Suffices(ExprId),
    Case(ExprId),
    Have(ExprId),
    Take(Vec<Bound>),
    Witness(Vec<ExprId>),
    /// An `\E` whose identifiers stay in scope.
    Pick(ExprId),
    Use(Facts),
    Hide(Facts),
    Define(Vec<DefId>),
    Qed,
}
