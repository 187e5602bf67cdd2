//! Proposes a configuration for a spec that has none.

mod formulas;
mod numbers;
mod usage;
mod values;

use alloc::format;
use alloc::string::String;
use alloc::vec;
use alloc::vec::Vec;

use hashbrown::HashSet;
use ravel_base::{CompactSort, Sources, Span};
use ravel_tla_syntax::ast::UnitKind;

use crate::resolver::{Resolver, Symbol, Table};
use crate::{Builtin, DefId, DefKind, ExprId, ExprKind, Spec, limits, suggest};

#[derive(Clone, Debug)]
pub struct Proposal {
    pub constants: Vec<Guess>,
    /// The other lines of the configuration.
    pub lines: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct Guess {
    pub name: String,
    /// Where it is declared.
    pub span: Span,
    pub value: String,
}

/// How far a guess follows an expression down.
const DEPTH: u32 = 12;

/// A spec without errors, before any configuration has changed it.
#[derive(Clone, Copy)]
struct Subject<'a> {
    spec: &'a Spec,
    sources: &'a Sources,
}

pub fn propose(resolver: &Resolver, root: &Table) -> Proposal {
    let subject @ Subject { spec, sources } = Subject { spec: &resolver.spec, sources: resolver.sources };
    let units = resolver.modules.list.iter().flat_map(|module| &module.tree.units);
    let statements: HashSet<Span> = units
        .filter_map(|unit| match &unit.kind {
            UnitKind::Theorem { name, .. } | UnitKind::Assumption { name, .. } => Some(name.as_ref()?.span),
            _ => None,
        })
        .collect();
    let mut defs: Vec<DefId> = (root.names.values())
        .filter_map(|entry| if let Symbol::Def(def) | Symbol::Constant(def) = entry.symbol { Some(def) } else { None })
        .filter(|&def| !sources[spec[def].span.file].built_in && !statements.contains(&spec[def].span))
        .collect();
    defs.compact_sort();

    let (mut constants, mut definitions, mut lines) = (Vec::new(), Vec::new(), Vec::new());
    let has_default = resolver.modules.default_init_value(sources).is_some();
    for def in defs {
        let (name, arity) = (&spec[def].name, spec[def].params.len());
        match (spec[def].kind, arity, &spec[spec[def].body].kind) {
            (DefKind::Constant, 0, _) if has_default && name == "defaultInitValue" => {}
            (DefKind::Constant, 0, _) => constants.push(def),
            (DefKind::Constant, ..) => lines.extend([
                format!(
                    "\\* {} is an operator. Define one in the spec, and name it here:",
                    suggest::signature(name, arity)
                ),
                format!("\\* CONSTANT {name} <- MyOperator"),
            ]),
            // `None == CHOOSE x : x \notin S` cannot be computed, and a model value is just such a thing.
            (_, 0, ExprKind::Choose(bound, _)) if bound.set.is_none() => constants.push(def),
            (DefKind::Operator, 0, _) => definitions.push(def),
            _ => {}
        }
    }
    constants.truncate(limits::PROPOSED);
    lines.extend(formulas::lines(subject, &definitions));
    let assumed: Vec<_> = root.assumptions.iter().flat_map(|it| subject.conjuncts(it.expr)).collect();
    Proposal { constants: values::guess(subject, root, &constants, &assumed), lines }
}

impl<'a> Subject<'a> {
    /// What `expr` stands for, behind names without parameters and LETs. A constant stays a call.
    fn unfold(self, mut expr: ExprId) -> ExprId {
        for _ in 0..DEPTH {
            expr = match self.spec[expr].kind {
                ExprKind::Call(def, ref args) if args.is_empty() && self.spec[def].kind != DefKind::Constant => {
                    self.spec[def].body
                }
                ExprKind::Let(_, body) | ExprKind::Mapped { value: body, .. } => body,
                _ => break,
            };
        }
        expr
    }

    fn constant(self, expr: ExprId) -> Option<DefId> {
        match self.spec[self.unfold(expr)].kind {
            ExprKind::Call(def, ref args) if args.is_empty() && self.spec[def].kind == DefKind::Constant => Some(def),
            _ => None,
        }
    }

    /// The operator that `expr` applies, be it of the language or of a standard module, and its arguments.
    fn operator(self, expr: ExprId) -> Option<(Builtin, &'a [ExprId])> {
        let spec = self.spec;
        match &spec[self.unfold(expr)].kind {
            ExprKind::Builtin(builtin, args) => Some((*builtin, args)),
            ExprKind::Call(def, args) => {
                let ExprKind::Builtin(builtin, inner) = &spec[spec[*def].body].kind else { return None };
                let is_passed = |(&arg, &param): (&ExprId, _)| matches!(spec[arg].kind, ExprKind::Local(local, _) if local == param);
                let is_plain = inner.len() == args.len() && inner.iter().zip(&spec[*def].params).all(is_passed);
                is_plain.then_some((*builtin, args))
            }
            _ => None,
        }
    }

    fn conjuncts(self, expr: ExprId) -> Vec<ExprId> {
        let (mut found, mut waiting, mut seen) = (Vec::new(), vec![expr], HashSet::new());
        while let Some(expr) = waiting.pop().map(|expr| self.unfold(expr)) {
            match &self.spec[expr].kind {
                _ if !seen.insert(expr) => {}
                ExprKind::Builtin(Builtin::And, parts) => waiting.extend(parts.iter().rev()),
                _ => found.push(expr),
            }
        }
        found
    }
}

/// Whether `name` has one of the space-separated, lower-case `parts` in it.
fn mentions(name: &str, parts: &str) -> bool {
    let name = name.to_ascii_lowercase();
    parts.split(' ').any(|part| name.contains(part))
}
