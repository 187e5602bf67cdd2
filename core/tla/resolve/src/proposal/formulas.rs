//! Picks the behaviour, the invariants and the properties among a spec's definitions, by their form and their names.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use hashbrown::HashSet;

use super::{DEPTH, Subject, mentions};
use crate::levels::Levels;
use crate::{Builtin, DefId, ExprId, ExprKind, Level, limits};

struct Formula<'a> {
    def: DefId,
    name: &'a str,
    level: Level,
    /// The rest describes the conjuncts of a temporal formula.
    has_start: bool,
    /// How many variables the start mentions. A formula that leaves some out describes a part, or another spec.
    started: usize,
    has_steps: bool,
    has_fairness: bool,
    /// Whether one of them is about more than the next step, and is no fairness condition.
    has_liveness: bool,
}

impl Formula<'_> {
    fn is_specification(&self) -> bool {
        self.has_start && self.has_steps
    }
}

/// `definitions` have no parameters.
pub fn lines(subject: Subject, definitions: &[DefId]) -> Vec<String> {
    let spec = subject.spec;
    if spec.variables.is_empty() {
        return ["\\* The spec has no variables, so only its assumptions are checked.".into()].into();
    }
    let mut levels = Levels::new(spec, Default::default());
    let formulas = definitions.iter().filter(|&&def| subject.is_boolean(spec[def].body)).take(limits::PROPOSED);
    let formulas: Vec<_> = formulas.map(|&def| subject.formula(def, &mut levels)).collect();
    // A named theorem is left out of `definitions`, and what it mentions may well be worth checking.
    let users = spec.def_ids().filter(|&def| !spec[def].params.is_empty() || spec[def].local);
    let used: HashSet<DefId> = users.chain(definitions.iter().copied()).flat_map(|def| spec.callees(def)).collect();

    let mut lines = Vec::new();
    let behavior = behavior(&formulas, &used);
    match behavior[..] {
        [whole] => lines.push(format!("SPECIFICATION {}", whole.name)),
        [init, next] => lines.extend([format!("INIT {}", init.name), format!("NEXT {}", next.name)]),
        _ => lines.extend(
            ["\\* Define the initial states and the steps, and name them here:", "\\* INIT Init", "\\* NEXT Next"]
                .map(String::from),
        ),
    }
    let parts: HashSet<DefId> = behavior.iter().flat_map(|formula| spec.reachable(formula.def)).collect();
    let is_fair = behavior.iter().any(|formula| formula.has_fairness);

    let (mut sure, mut doubtful) = (Vec::new(), Vec::new());
    for formula @ Formula { def, name, level, .. } in &formulas {
        let is_free = !used.contains(def);
        let (keyword, is_sure) = match level {
            Level::Constant | Level::State if mentions(name, "typeok typeinv") => ("INVARIANT", true),
            _ if parts.contains(def) => continue,
            Level::State if mentions(name, "constraint") => ("CONSTRAINT", true),
            Level::State if name.starts_with("Init") || name.ends_with("Init") => continue,
            Level::State if name.starts_with("Inv") || name.ends_with("Inv") || mentions(name, "invariant safe") => {
                ("INVARIANT", true)
            }
            Level::State if is_free => ("INVARIANT", name.starts_with(char::is_uppercase) && !is_goal(name)),
            Level::State => ("INVARIANT", false),
            Level::Temporal if formula.is_specification() => continue,
            Level::Temporal if formula.has_fairness && !formula.has_liveness => continue,
            // Without fairness a behaviour may stop at once, so nothing is sure to happen.
            Level::Temporal => ("PROPERTY", is_free && (is_fair || !formula.has_liveness) && subject.is_plain(*def)),
            Level::Constant | Level::Action => continue,
        };
        match is_sure {
            true => sure.push(format!("{keyword} {name}")),
            false => doubtful.push(format!("\\* {keyword} {name}")),
        }
    }
    lines.into_iter().chain(sure).chain(doubtful).collect()
}

/// Whether the name is that of a state to be reached.
fn is_goal(name: &str) -> bool {
    mentions(name, "done finished terminated goal solved") && !mentions(name, "not never unsolved")
}

/// A whole specification, or an initial predicate and an action, or nothing.
fn behavior<'a>(formulas: &'a [Formula<'a>], used: &HashSet<DefId>) -> Vec<&'a Formula<'a>> {
    let wants_fairness = formulas.iter().any(|it| it.has_liveness && !it.is_specification());
    let whole = formulas.iter().filter(|it| it.is_specification());
    // Of equals, `max_by_key` takes the last, which is the one nearest to the root.
    let rank = |it: &&Formula| (it.started, !it.has_liveness, wants_fairness && it.has_fairness, it.name == "Spec");
    if let Some(whole) = whole.max_by_key(rank) {
        return [whole].into();
    }
    let best = |level: Level, usual: &str, words: &str| {
        let fits = |it: &&Formula| mentions(it.name, words) || level == Level::Action && !used.contains(&it.def);
        let fitting = formulas.iter().filter(|it| it.level == level).filter(fits);
        fitting.max_by_key(|it| (it.name == usual, mentions(it.name, words), !used.contains(&it.def)))
    };
    let pair = best(Level::State, "Init", "init start").zip(best(Level::Action, "Next", "next"));
    pair.map_or(Vec::new(), |(init, next)| [init, next].into())
}

impl<'a> Subject<'a> {
    fn formula(self, def: DefId, levels: &mut Levels) -> Formula<'a> {
        let (spec, body) = (self.spec, self.spec[def].body);
        let mut formula = Formula {
            def,
            name: &spec[def].name,
            level: levels.of(spec, body),
            has_start: false,
            started: 0,
            has_steps: false,
            has_fairness: false,
            has_liveness: false,
        };
        if formula.level != Level::Temporal {
            return formula;
        }
        let mut start = Vec::new();
        for conjunct in self.conjuncts(body) {
            match self.operator(conjunct) {
                _ if levels.of(spec, conjunct) <= Level::State => start.push(conjunct),
                Some((Builtin::Always, &[inner])) if levels.of(spec, inner) < Level::Temporal => {
                    formula.has_steps |= matches!(self.operator(inner), Some((Builtin::Square, _)));
                }
                _ if self.is_fairness(conjunct) => formula.has_fairness = true,
                _ => formula.has_liveness = true,
            }
        }
        formula.has_start = !start.is_empty();
        formula.started = self.variables(start);
        formula
    }

    fn variables(self, mut waiting: Vec<ExprId>) -> usize {
        let (mut called, mut variables) = (HashSet::new(), HashSet::new());
        while let Some(root) = waiting.pop() {
            for expr in self.spec.subexpressions(root) {
                match self.spec[expr].kind {
                    ExprKind::Call(def, _) if called.insert(def) => waiting.push(self.spec[def].body),
                    ExprKind::Var(var) => drop(variables.insert(var)),
                    _ => {}
                }
            }
        }
        variables.len()
    }

    /// Goes by the first conjunct under each quantifier.
    fn is_fairness(self, mut expr: ExprId) -> bool {
        for _ in 0..DEPTH {
            expr = match &self.spec[self.unfold(expr)].kind {
                ExprKind::Builtin(Builtin::WeakFairness | Builtin::StrongFairness, _) => return true,
                ExprKind::Builtin(Builtin::And, parts) if !parts.is_empty() => parts[0],
                ExprKind::Forall(_, body) => *body,
                ExprKind::Call(def, _) => self.spec[*def].body,
                _ => break,
            };
        }
        false
    }

    /// Whether it has none of the temporal operators that no search can check.
    fn is_plain(self, def: DefId) -> bool {
        let spec = self.spec;
        !spec.reachable(def).into_iter().flat_map(|def| spec.subexpressions(spec[def].body)).any(|expr| {
            matches!(spec[expr].kind, ExprKind::TemporalQuantifier { .. } | ExprKind::Builtin(Builtin::WhilePlus, _))
        })
    }

    fn is_boolean(self, mut expr: ExprId) -> bool {
        use Builtin::*;
        for _ in 0..DEPTH {
            expr = match &self.spec[self.unfold(expr)].kind {
                ExprKind::Bool(_) | ExprKind::Forall(..) | ExprKind::Exists(..) => return true,
                ExprKind::TemporalQuantifier { .. } => return true,
                ExprKind::Builtin(builtin, _) => {
                    return matches!(builtin, And | Or | Not | Implies | Equivalent | Equal | NotEqual | In | NotIn)
                        || matches!(builtin, SubsetEq | Less | LessEq | Greater | GreaterEq | IsFiniteSet)
                        || matches!(builtin, Unchanged | Enabled | Compose | Square | Angle | Always | Eventually)
                        || matches!(builtin, LeadsTo | WhilePlus | WeakFairness | StrongFairness);
                }
                ExprKind::If(_, then, _) => *then,
                ExprKind::Case { arms, .. } if !arms.is_empty() => arms[0].1,
                ExprKind::Call(def, _) => self.spec[*def].body,
                _ => break,
            };
        }
        false
    }
}
