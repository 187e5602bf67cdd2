//! What a task claims, as text that a model can be asked about.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use ravel_base::{Sources, Span};
use ravel_tla_proof::{Development, StatementKind};
use ravel_tla_resolve::{Bound, Builtin, Def, DefKind, ExprId, ExprKind, InstanceId, Level, Levels, Pattern, Spec};

/// How many names are looked through to find an implication.
const NAMES: usize = 8;

pub struct Claim {
    pub goal: String,
    pub level: Level,
    /// The two sides, if the goal is an implication.
    pub sides: Option<(String, String)>,
    pub variables: Vec<String>,
    /// Those without parameters.
    pub constants: Vec<String>,
    /// The name and the `S` of each definition `CHOOSE x : x \notin S`, which cannot be computed.
    pub outsiders: Vec<(String, String)>,
    /// The names of the ASSUMEs and AXIOMs.
    pub named_assumptions: Vec<String>,
    pub unnamed_assumptions: usize,
}

impl Claim {
    /// `start` is where the goal stands in the root's file.
    pub fn new(development: &Development, sources: &Sources, start: u32) -> Option<Self> {
        let (spec, statements) = (&development.spec, &development.proofs.statements);
        let text = |expr: ExprId| aligned(sources, spec[expr].span);
        let goal = statements.iter().find_map(|it| match it.kind {
            StatementKind::Theorem(goal, _) if (it.span.file, it.span.start) == (development.root.span.file, start) => {
                Some(goal)
            }
            _ => None,
        })?;
        let behind = |&expr: &ExprId| match &spec[expr].kind {
            ExprKind::Call(def, args) if args.is_empty() => Some(spec[*def].body),
            _ => None,
        };
        let sides = core::iter::successors(Some(goal), behind).take(NAMES).find_map(|expr| match &spec[expr].kind {
            ExprKind::Builtin(Builtin::Implies, sides) => Some((text(sides[0]), text(sides[1]))),
            _ => None,
        });
        let plain = || spec.defs.iter().filter(|def| !def.local && def.params.is_empty());
        let assumptions = || {
            let own = statements.iter().filter(|it| it.context == 0 && !sources[it.span.file].built_in);
            own.filter(|it| matches!(it.kind, StatementKind::Assumption(_))).map(|it| it.name.clone())
        };
        Some(Self {
            goal: text(goal),
            level: Levels::new(spec, development.new_levels.clone()).of(spec, goal),
            sides,
            variables: spec.variables.iter().map(|it| it.name.clone()).collect(),
            constants: plain().filter(|def| def.kind == DefKind::Constant).map(|def| def.name.clone()).collect(),
            outsiders: plain().filter_map(|def| Some((def.name.clone(), text(avoided(spec, def)?)))).collect(),
            named_assumptions: assumptions().flatten().collect(),
            unnamed_assumptions: assumptions().filter(Option::is_none).count(),
        })
    }
}

/// The `S` of `CHOOSE x : x \notin S`, if its text and the definition's name mean the same in the root module.
fn avoided(spec: &Spec, def: &Def) -> Option<ExprId> {
    let ExprKind::Choose(Bound { pattern: Pattern::One(chosen), set: None }, test) = spec[def.body].kind else {
        return None;
    };
    let ExprKind::Builtin(Builtin::NotIn, sides) = &spec[test].kind else { return None };
    let is_unique = |def: &Def| spec.defs.iter().filter(|it| !it.local && it.name == def.name).count() == 1;
    let is_portable = |expr: ExprId| match spec[expr].kind {
        ExprKind::Call(callee, _) => is_unique(&spec[callee]),
        ExprKind::Local(local, _) => local != chosen,
        ExprKind::Let(..) => false,
        _ => true,
    };
    let is_plain = matches!(spec[sides[0]].kind, ExprKind::Local(local, _) if local == chosen);
    let is_own = spec[def.body].instance == InstanceId(0) && is_unique(def);
    (is_plain && is_own && spec.subexpressions(sides[1]).all(is_portable)).then_some(sides[1])
}

/// The text in parentheses, with each line in its column, on which a bulleted list depends.
fn aligned(sources: &Sources, span: Span) -> String {
    let before = sources.text(Span { start: 0, end: span.start, ..span }).rsplit('\n').next().unwrap_or_default();
    let margin: String = before.chars().map(|c| if c == '\t' { c } else { ' ' }).collect();
    format!("(\n{margin}{}\n)", sources.text(span))
}
