//! The level rules that concern whole modules, and the wording of all level errors.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use hashbrown::{HashMap, HashSet};
use ravel_base::{CompactSort, Diagnostic, Phase, Span};

use super::{Fault, Levels};
use crate::{Builtin, DefId, DefKind, ExprId, ExprKind, Level, LocalId, Spec};

/// What the modules ask for beyond the levels within their definitions.
#[derive(Clone, Default)]
pub struct Obligations {
    /// Expressions that are the body of no definition.
    pub formulas: Vec<ExprId>,
    pub demands: Vec<Demand>,
    /// Operators that are declared RECURSIVE.
    pub recursive: Vec<DefId>,
    /// Substitutions for constant operators.
    pub substituted: Vec<DefId>,
    pub labelled: HashSet<ExprId>,
    /// The levels that NEW gives.
    pub local_levels: HashMap<LocalId, Level>,
}

#[derive(Clone)]
pub struct Demand {
    pub expr: ExprId,
    pub most: Level,
    pub reason: Reason,
}

#[derive(Clone)]
pub enum Reason {
    Assumption,
    Substitution(DefId),
}

pub fn describe(level: Level) -> &'static str {
    match level {
        Level::Constant => "a constant expression",
        Level::State => "an expression with variables",
        Level::Action => "an action (it has primes or UNCHANGED)",
        Level::Temporal => "a temporal formula",
    }
}

fn error(code: &'static str, span: Span, message: impl Into<String>) -> Diagnostic {
    Diagnostic::error(Phase::Semantic, code, span, message)
}

/// The level errors of the modules as they are written, before any configuration.
pub fn check(spec: &Spec, obligations: Obligations) -> Vec<Diagnostic> {
    let mut levels = Levels::new(spec, obligations.local_levels);
    let mut errors = Vec::new();
    for formula in obligations.formulas {
        levels.of(spec, formula);
    }
    for Demand { expr, most, reason } in obligations.demands {
        let (found, span) = (levels.of(spec, expr), spec[expr].span);
        errors.extend((found > most).then(|| {
            match reason {
                Reason::Assumption => error(
                    "assumption-not-constant",
                    span,
                    format!("an assumption must be constant, but this is {}", describe(found)),
                )
                .hint("make it a definition, and list that under INVARIANT or PROPERTY"),
                Reason::Substitution(def) => {
                    let (what, hint) = match most {
                        Level::Constant => {
                            ("constant", "substitute a constant expression, or declare it as a VARIABLE")
                        }
                        _ => ("variable", "substitute an expression without primes or temporal operators"),
                    };
                    let message = format!("the {what} `{}` is replaced by {}", spec[def].name, describe(found));
                    error("substitution-level", span, message).hint(hint).note(spec[def].span, "it is declared here")
                }
            }
        }));
    }
    let uses = |def: DefId| {
        let summary = &levels.summaries[def.0 as usize];
        spec[def].params[spec[def].instance_params as usize..].iter().filter_map(|&param| summary.of(param))
    };
    for def in obligations.substituted.into_iter().filter(|&def| uses(def).any(|it| it.primed)) {
        let message = format!("the operator that replaces `{}` looks at an argument in another state", spec[def].name);
        let hint = "substitute one that has no parameter under a prime, ENABLED or a temporal operator";
        errors.push(error("substitution-level", spec[spec[def].body].span, message).hint(hint));
    }
    for def in obligations.recursive {
        if let Some(used) = uses(def).find(|it| it.most < Level::Action) {
            let message =
                format!("the recursive operator `{}` primes its parameter `{}`", spec[def].name, spec[used.local].name);
            errors.push(
                error("recursive-primes-parameter", spec[def].span, message)
                    .hint("pass the primed value as a further argument"),
            );
        }
    }
    // Such an ENABLED would have to bind the nested module's variables, and it is resolved once, outside that module.
    for expr in &spec.exprs {
        if let ExprKind::Call(def, _) = expr.kind
            && spec[def].kind != DefKind::Hidden
            && uses(def).any(|it| it.primed)
            && let home = spec[spec[def].body].instance
            && home != expr.instance
            && !spec.encloses(expr.instance, home)
            && binds_next_state(spec, def)
        {
            let message = format!("a nested module cannot pass an argument to the ENABLED in `{}`", spec[def].name);
            errors.push(error("unsupported-module", expr.span, message).hint("define it in the nested module"));
            break;
        }
    }
    // SANY does not look behind a label or a LET for the subscript that `[]` and `<>` need.
    let escapes = |fault: &&Fault| {
        let &&Fault::BareAction { parent, operand } = fault else { return false };
        matches!(spec[parent].kind, ExprKind::Builtin(Builtin::Always | Builtin::Eventually, _))
            && (obligations.labelled.contains(&operand) || matches!(spec[operand].kind, ExprKind::Let(..)))
    };
    errors.extend(levels.errors.iter().filter(|fault| !escapes(fault)).map(|&fault| explain(spec, fault)));
    errors.compact_sort_by_key(|error| error.span);
    errors
}

fn binds_next_state(spec: &Spec, def: DefId) -> bool {
    use Builtin::{Compose, Enabled, StrongFairness, WeakFairness};
    let mut parts = spec.reachable(def).into_iter().flat_map(|def| spec.subexpressions(spec[def].body));
    parts.any(|it| matches!(spec[it].kind, ExprKind::Builtin(Enabled | Compose | WeakFairness | StrongFairness, _)))
}

fn explain(spec: &Spec, fault: Fault) -> Diagnostic {
    match fault {
        Fault::Operand { parent, operand, found, most } => {
            let found = describe(found);
            let message = match &spec[parent].kind {
                ExprKind::Builtin(Builtin::Prime | Builtin::Unchanged, _) => {
                    format!("this is {found}, and cannot be primed")
                }
                ExprKind::Call(def, _) if spec[*def].kind != DefKind::Hidden => {
                    format!("this is {found}, which `{}` cannot take as this argument", spec[*def].name)
                }
                _ => format!("this is {found}, which cannot stand here"),
            };
            let hint = match most {
                Level::Action => {
                    "only /\\, \\/, ~, =>, <=>, IF, CASE, quantifiers and temporal operators take temporal formulas"
                }
                _ => "it gets a prime here, so write an expression without primes or temporal operators",
            };
            error("level-too-high", spec[operand].span, message).hint(hint)
        }
        Fault::Operator { operator, found } => {
            let message = format!("this operator is applied to {}, which it cannot take", describe(found));
            error("level-too-high", spec[operator].span, message).hint("pass one that does not prime that argument")
        }
        Fault::BareAction { parent, operand } => {
            let (message, hint) = match spec[parent].kind {
                ExprKind::Builtin(Builtin::Always, _) => {
                    ("an action after `[]` needs a subscript", "write `[][A]_vars`")
                }
                ExprKind::Builtin(Builtin::Eventually, _) => {
                    ("an action after `<>` needs a subscript", "write `<><<A>>_vars`")
                }
                _ => (
                    "an action cannot be part of a temporal formula by itself",
                    "write `[][A]_vars` or `<><<A>>_vars`, or remove the primes",
                ),
            };
            error("action-in-temporal-formula", spec[operand].span, message).hint(hint)
        }
    }
}
