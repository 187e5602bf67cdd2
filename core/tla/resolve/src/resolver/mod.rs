//! Turns modules into one tree. A module is resolved afresh for each instance, with its parameters bound to that
//! instance's substitutions.

#[cfg(feature = "proofs")]
mod citation;
mod definition;
mod expr;
mod index;
mod instance;
mod module;
mod path;
#[cfg(feature = "proofs")]
mod proof;
mod query;
mod scope;
mod select;

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::format;
use alloc::rc::Rc;
use alloc::string::String;
use alloc::vec;
use alloc::vec::Vec;

use hashbrown::{HashMap, HashSet};
use ravel_base::{Diagnostic, Phase, Sources, Span};
use ravel_tla_syntax::ast;

use crate::levels::Obligations;
use crate::modules::Modules;
use crate::ranks::Atoms;
use crate::{DefId, ExprId, ExprKind, Instance, InstanceId, Local, LocalId, Spec, limits};

pub use expr::is_plain_value;
pub use index::{Binding, BindingId, Index, Notes, Role, Scope};
use scope::Entry;
pub use scope::{Symbol, Table};
use select::Label;

/// Past this many, further messages would only be noise.
const MOST_DIAGNOSTICS: usize = 50;

/// Where new definitions go.
#[derive(Clone, Default)]
struct Place {
    /// The start of their names, such as `I!J!`.
    prefix: String,
    /// The parameters of the enclosing instances.
    params: Vec<LocalId>,
    /// The LET that introduces them.
    scope: Option<usize>,
}

/// The root, or one INSTANCE. The modules in it share their parameters by name.
pub struct Context<'a> {
    place: Place,
    pub parent: usize,
    pub instance: InstanceId,
    pub parameters: BTreeMap<&'a str, Symbol<'a>>,
    /// The modules that have been resolved in it, by the span of their names.
    tables: HashMap<Span, Rc<Table<'a>>>,
}

/// The context of the root module, which also holds the shared modules.
pub const ROOT: usize = 0;

/// What is known about a definition beyond what the tree holds.
#[derive(Clone, Default)]
pub struct Facts<'a> {
    pub context: usize,
    /// Whether its module has no parameters, so that it is the same definition by whatever route it arrives.
    fixed: bool,
    /// Whether it is declared but its body is still to come.
    pending: bool,
    /// The INSTANCE statements that passed it on under a name that the configuration can replace by itself.
    pub route: Vec<Span>,
    labels: Vec<Rc<Label<'a>>>,
}

/// A definition or label whose body is being resolved.
#[derive(Default)]
struct Owner<'a> {
    name: &'a str,
    labels: Vec<Rc<Label<'a>>>,
    /// The identifiers that are bound, and the LETs that are open, between its start and the current expression.
    bound: Vec<LocalId>,
    scopes: Vec<usize>,
    /// Whether a NEW is in scope.
    under_new: bool,
}

#[derive(Default)]
struct LetScope<'a> {
    defs: Vec<DefId>,
    names: Vec<(&'a str, Symbol<'a>)>,
}

/// The state of the module that is being resolved.
#[derive(Default)]
struct Frame<'a> {
    context: usize,
    top: usize,
    fixed: bool,
    table: Table<'a>,
    /// The names that were declared, in order, so that a scope can take out its own.
    declared: Vec<&'a str>,
    /// The units of the module and of each open LET.
    units: Vec<&'a [ast::Unit]>,
    owners: Vec<Owner<'a>>,
    at: Option<LocalId>,
    /// Whether an unknown name is a model value, as in a configuration.
    in_value: bool,
    /// Whether the model values that there are can be named.
    in_query: bool,
}

/// What a subexpression name needs to know about a node, and the tree does not show.
enum Shape {
    /// `a /\ b /\ c`, whose operands are `a /\ b` and `c`.
    Chain,
    Let(usize),
    /// The clauses of an ASSUME ... PROVE. Those that are a NEW or in the scope of one cannot be named.
    Clauses(Vec<Option<ExprId>>),
}

pub struct Resolver<'a> {
    pub spec: Spec,
    pub atoms: Atoms,
    pub obligations: Obligations,
    pub sources: &'a Sources,
    pub modules: &'a Modules,
    pub contexts: Vec<Context<'a>>,
    /// One table for each top-level module that has been resolved.
    pub tables: BTreeMap<&'a str, Rc<Table<'a>>>,
    /// Present when the work is for an editor, which wants to know what each name means.
    pub notes: Option<Notes<'a>>,
    /// Present when the work is for a proof checker.
    #[cfg(feature = "proofs")]
    pub proofs: Option<crate::proofs::Proofs>,
    diagnostics: &'a mut Vec<Diagnostic>,
    failed: bool,
    /// The names that the configuration gives a value or a replacement, without any `I!`.
    replaced: BTreeSet<&'a str>,
    facts: HashMap<DefId, Facts<'a>>,
    frame: Frame<'a>,
    scopes: Vec<LetScope<'a>>,
    shapes: HashMap<ExprId, Shape>,
    /// The nested modules that have been checked by themselves.
    checked: HashSet<Span>,
    depth: usize,
    /// How much the instances have taken of [`limits::INSTANCE_SIZE`].
    spent: usize,
    /// Set once a limit is passed. Nothing more is resolved.
    refused: bool,
}

fn error(code: &'static str, span: Span, message: impl Into<String>) -> Diagnostic {
    Diagnostic::error(Phase::Semantic, code, span, message)
}

impl<'a> Resolver<'a> {
    pub fn new(
        sources: &'a Sources,
        modules: &'a Modules,
        replaced: BTreeSet<&'a str>,
        diagnostics: &'a mut Vec<Diagnostic>,
    ) -> Self {
        let root = Context {
            place: Place::default(),
            parent: ROOT,
            instance: InstanceId(0),
            parameters: BTreeMap::new(),
            tables: HashMap::new(),
        };
        Self {
            spec: Spec { instances: vec![Instance { parent: None }], ..Spec::default() },
            atoms: Atoms::default(),
            obligations: Obligations::default(),
            sources,
            modules,
            contexts: vec![root],
            tables: BTreeMap::new(),
            notes: None,
            #[cfg(feature = "proofs")]
            proofs: None,
            diagnostics,
            failed: false,
            replaced,
            facts: HashMap::new(),
            frame: Frame::default(),
            scopes: Vec::new(),
            shapes: HashMap::new(),
            checked: HashSet::new(),
            depth: 0,
            spent: 0,
            refused: false,
        }
    }

    /// Each instance of a module would repeat its errors, so one that is already there is dropped.
    pub fn report(&mut self, diagnostic: Diagnostic) {
        let repeats = |earlier: &Diagnostic| earlier.span == diagnostic.span && earlier.message == diagnostic.message;
        let room = self.diagnostics.len() < MOST_DIAGNOSTICS && !self.refused || diagnostic.is_error() && !self.failed;
        self.failed |= diagnostic.is_error();
        if room && !self.diagnostics.iter().any(repeats) {
            self.diagnostics.push(diagnostic);
        }
    }

    /// `None` once there has been an error.
    pub fn ok(&self) -> Option<()> {
        (!self.failed).then_some(())
    }

    /// Whether further errors go unreported.
    fn is_saturated(&self) -> bool {
        self.notes.is_some() || self.failed && (self.refused || self.diagnostics.len() >= MOST_DIAGNOSTICS)
    }

    /// The facts of a definition that stands in a module or a LET.
    pub fn facts(&self, def: DefId) -> &Facts<'a> {
        const NONE: &Facts =
            &Facts { context: ROOT, fixed: false, pending: false, route: Vec::new(), labels: Vec::new() };
        self.facts.get(&def).unwrap_or(NONE)
    }

    fn spend(&mut self) {
        self.spent += usize::from(self.frame.context != ROOT);
    }

    /// Goes `steps` deeper into the machine stack, unless that passes a limit. The caller takes them off again.
    fn descend(&mut self, steps: usize, span: Span) -> bool {
        // The parser bounds one module's depth, but a LET deep in one module may instantiate the next.
        let fits = self.depth + steps <= ravel_tla_syntax::TREE_DEPTH + 100 && self.spent <= limits::INSTANCE_SIZE;
        if fits && !self.refused {
            self.depth += steps;
        } else {
            self.refuse(span);
        }
        !self.refused
    }

    #[cold]
    fn refuse(&mut self, span: Span) {
        self.report(if self.spent > limits::INSTANCE_SIZE {
            let message =
                format!("the instances of this spec have more than {} expressions and names", limits::INSTANCE_SIZE);
            error("instances-too-large", span, message).hint(
                "each INSTANCE copies its module with all its instances: use one with parameters in place of many",
            )
        } else {
            error("modules-too-deep", span, "modules and expressions nest too deeply here")
                .hint("instantiate modules at the top level, and name the parts of long expressions")
        });
        self.refused = true;
    }

    #[inline(never)]
    pub fn node(&mut self, kind: ExprKind, span: Span) -> ExprId {
        self.spend();
        self.spec.add_expr(kind, span, self.contexts[self.frame.context].instance)
    }

    /// Reports an error, and gives an expression to stand in for the faulty one.
    #[inline(never)]
    fn fail(
        &mut self,
        code: &'static str,
        span: Span,
        message: core::fmt::Arguments,
        hint: core::fmt::Arguments,
    ) -> ExprId {
        self.report(error(code, span, alloc::fmt::format(message)).hint(alloc::fmt::format(hint)));
        self.node(ExprKind::Opaque, span)
    }

    fn local(&mut self, name: &str, span: Span, arity: u32) -> LocalId {
        self.spec.locals.push(Local { name: name.into(), span, arity, primed: false });
        LocalId(self.spec.locals.len() as u32 - 1)
    }

    /// Parameters without names of their own.
    fn fresh_params(&mut self, arity: u32, span: Span) -> Vec<LocalId> {
        (0..arity).map(|_| self.local("_", span, 0)).collect()
    }

    pub fn mention(&mut self, local: LocalId, span: Span) -> ExprId {
        self.node(ExprKind::Local(local, [].into()), span)
    }
}
