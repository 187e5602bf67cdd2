//! Takes a theorem `Spec => []Inv` apart.

use alloc::collections::BTreeSet;
use alloc::format;
use alloc::string::String;
use alloc::vec;
use alloc::vec::Vec;

use ravel_tla_resolve::{Builtin, DefId, DefKind, ExprId, ExprKind, Level, Levels, LocalId, Pattern};

use super::reading::{DEPTH, Module, Names};

/// The most cases that a next-state action is split into.
const CASES: usize = 200;

#[derive(Clone)]
pub struct Formula {
    pub expr: ExprId,
    pub text: String,
}

pub struct Goal {
    pub spec: Formula,
    pub init: Vec<Formula>,
    pub next: Formula,
    pub subscript: Formula,
    /// Each stands under a `[]`.
    pub invariants: Vec<Formula>,
    /// The temporal definitions behind which all this stands.
    pub opened: BTreeSet<DefId>,
    /// Whether the spec says more than this and fairness, so that a run of `init` and `next` need not be one of its.
    pub is_restricted: bool,
}

/// One way to take a step.
#[derive(Clone)]
pub struct Case {
    /// Each is `x \in S`.
    pub bounds: Vec<String>,
    pub action: Formula,
    /// The sets of the bounds, and what the names in the action stand for.
    pub context: Vec<ExprId>,
}

/// The cases, which cover the action once `opened` are.
#[derive(Clone, Default)]
pub struct Split {
    pub cases: Vec<Case>,
    pub opened: BTreeSet<DefId>,
}

struct Reader<'a> {
    module: &'a Module,
    levels: Levels,
    opened: BTreeSet<DefId>,
}

impl Reader<'_> {
    fn level(&mut self, expr: ExprId) -> Level {
        self.levels.of(self.module.spec(), expr)
    }

    /// Only temporal formulas are opened and split.
    fn conjuncts(&mut self, formula: ExprId) -> Vec<ExprId> {
        let (spec, mut found, mut waiting) = (self.module.spec(), Vec::new(), vec![formula]);
        while let Some(expr) = waiting.pop() {
            match &spec[expr].kind {
                _ if self.level(expr) < Level::Temporal => found.push(expr),
                ExprKind::Builtin(Builtin::And, parts) => waiting.extend(parts.iter().rev()),
                ExprKind::Call(def, args) if args.is_empty() => {
                    waiting.extend(self.opened.insert(*def).then_some(spec[*def].body));
                }
                _ => found.push(expr),
            }
        }
        found
    }

    fn formula(&self, expr: ExprId) -> Option<Formula> {
        Some(Formula { expr, text: self.module.quote(expr, &[])? })
    }

    fn operands(&self, expr: ExprId, operator: Builtin) -> Option<Vec<ExprId>> {
        match &self.module.spec()[expr].kind {
            ExprKind::Builtin(found, args) if *found == operator => Some(args.to_vec()),
            _ => None,
        }
    }

    /// `action`, and the actions of which it is a choice, down to those that are none.
    fn choices(&self, action: ExprId) -> BTreeSet<ExprId> {
        let (spec, mut found, mut waiting) = (self.module.spec(), BTreeSet::new(), vec![action]);
        while let Some(expr) = waiting.pop() {
            match &spec[expr].kind {
                _ if !found.insert(expr) => {}
                ExprKind::Builtin(Builtin::Or, parts) => waiting.extend(parts),
                ExprKind::Exists(_, body) | ExprKind::Let(_, body) => waiting.push(*body),
                ExprKind::Call(def, _) => waiting.push(spec[*def].body),
                _ => {}
            }
        }
        found
    }

    /// Whether it only asks for steps among `next`. Fairness of any other action may rule out a finite run.
    fn is_fairness(&self, expr: ExprId, next: &BTreeSet<ExprId>, depth: u32, seen: &mut BTreeSet<DefId>) -> bool {
        let spec = self.module.spec();
        let mut within = |expr| self.is_fairness(expr, next, depth - 1, seen);
        match &spec[expr].kind {
            _ if depth == 0 => false,
            ExprKind::Builtin(Builtin::WeakFairness | Builtin::StrongFairness, args) => {
                self.is_among(args[0], next, depth)
            }
            ExprKind::Builtin(Builtin::And, parts) => parts.iter().all(|&part| within(part)),
            ExprKind::Forall(_, body) => within(*body),
            ExprKind::Call(def, _) => !seen.insert(*def) || self.is_fairness(spec[*def].body, next, depth - 1, seen),
            _ => false,
        }
    }

    fn is_among(&self, action: ExprId, next: &BTreeSet<ExprId>, depth: u32) -> bool {
        let is_among = |&expr: &ExprId| match &self.module.spec()[expr].kind {
            ExprKind::Builtin(Builtin::Or, _) | ExprKind::Exists(..) | ExprKind::Let(..) | ExprKind::Call(..) => true,
            _ if next.contains(&expr) => true,
            ExprKind::Builtin(Builtin::And, parts) if depth > 0 => parts.iter().any(|&it| self.is_among(it, next, 0)),
            _ => false,
        };
        self.choices(action).iter().all(is_among)
    }
}

impl Goal {
    /// `None` if the theorem has another form.
    pub fn read(module: &Module, stated: ExprId) -> Option<Goal> {
        let levels = Levels::new(module.spec(), module.development.new_levels.clone());
        let mut reader = Reader { module, levels, opened: BTreeSet::new() };
        let [whole] = reader.conjuncts(stated)[..] else { return None };
        let [spec, property] = reader.operands(whole, Builtin::Implies)?[..] else { return None };

        let mut invariants = Vec::new();
        for conjunct in reader.conjuncts(property) {
            let [invariant] = reader.operands(conjunct, Builtin::Always)?[..] else { return None };
            invariants.push(reader.formula(invariant).filter(|_| reader.level(invariant) <= Level::State)?);
        }
        let (mut init, mut step, mut others) = (Vec::new(), None, Vec::new());
        for conjunct in reader.conjuncts(spec) {
            let always = reader.operands(conjunct, Builtin::Always);
            match always.and_then(|it| reader.operands(*it.first()?, Builtin::Square)) {
                _ if reader.level(conjunct) <= Level::State => init.push(reader.formula(conjunct)?),
                Some(square) if step.is_none() => step = Some(square),
                _ => others.push(conjunct),
            }
        }
        let [next, subscript] = step.filter(|_| !init.is_empty() && !invariants.is_empty())?[..] else { return None };
        let steps = reader.choices(next);
        let is_restricted = !others.iter().all(|&it| reader.is_fairness(it, &steps, DEPTH, &mut BTreeSet::new()));
        let (spec, next, subscript) = (reader.formula(spec)?, reader.formula(next)?, reader.formula(subscript)?);
        Some(Goal { spec, init, next, subscript, invariants, opened: reader.opened, is_restricted })
    }

    /// The next-state action as its only case.
    pub fn whole(&self) -> Split {
        let case = Case { bounds: Vec::new(), action: self.next.clone(), context: Vec::new() };
        Split { cases: vec![case], opened: BTreeSet::new() }
    }

    /// The next-state action, by its disjunctions and `\E`s.
    pub fn actions(&self, module: &Module) -> Split {
        let splitter = Splitter { module, fuel: core::cell::Cell::new(20 * CASES) };
        let split = splitter.split(self.next.expr, &[], &self.whole().cases[0], 0);
        split.filter(|split| split.cases.len() <= CASES).unwrap_or_else(|| self.whole())
    }
}

struct Splitter<'a> {
    module: &'a Module,
    fuel: core::cell::Cell<usize>,
}

impl Splitter<'_> {
    /// `outer` has the bounds so far.
    fn split(&self, expr: ExprId, names: &Names, outer: &Case, depth: u32) -> Option<Split> {
        self.fuel.set(self.fuel.get().checked_sub(1)?);
        (depth < DEPTH).then(|| self.parts(expr, names, outer, depth)).flatten().or_else(|| {
            let action = Formula { expr, text: self.module.quote(expr, names)? };
            Some(Split { cases: vec![Case { action, ..outer.clone() }], opened: BTreeSet::new() })
        })
    }

    fn parts(&self, expr: ExprId, names: &Names, outer: &Case, depth: u32) -> Option<Split> {
        let (module, spec) = (self.module, self.module.spec());
        match &spec[expr].kind {
            ExprKind::Builtin(Builtin::Or, parts) => parts.iter().try_fold(Split::default(), |mut all, &part| {
                let Split { cases, opened } = self.split(part, names, outer, depth + 1)?;
                all.cases.extend(cases);
                all.opened.extend(opened);
                Some(all)
            }),
            ExprKind::Exists(bounds, body) => {
                let (mut inner, mut case) = (names.to_vec(), outer.clone());
                for bound in bounds {
                    let (&Pattern::One(local), Some(set)) = (&bound.pattern, bound.set) else { return None };
                    let is_bound = |name: &str| case.bounds.iter().any(|it| it.split(' ').next() == Some(name));
                    let name = module.fresh(&spec[local].name, is_bound);
                    case.bounds.push(format!("{name} \\in {}", module.quote(set, names)?));
                    case.context.push(set);
                    inner.push((local, name));
                }
                self.split(*body, &inner, &case, depth + 1)
            }
            ExprKind::Call(def, args) if spec[*def].kind == DefKind::Operator && !spec[*def].recursive => {
                let bind = |(&param, &arg): (&LocalId, &ExprId)| Some((param, module.quote(arg, names)?));
                let inner = spec[*def].params.iter().zip(args).map(bind).collect::<Option<Vec<_>>>()?;
                let mut split = self.parts(spec[*def].body, &inner, outer, depth + 1)?;
                split.opened.insert(*def);
                split.cases.iter_mut().for_each(|case| case.context.extend(args));
                // An action with a name makes a better step than its nameless parts.
                let is_named = |case: &Case| matches!(spec[case.action.expr].kind, ExprKind::Call(..));
                (depth == 0 || split.cases.iter().any(is_named)).then_some(split)
            }
            _ => None,
        }
    }
}
