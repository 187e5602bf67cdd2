//! The branches of an action, and which variables each gives a next value.
//!
//! What cannot be followed counts as giving a value, so that no variable is called open by mistake.

use alloc::collections::BTreeSet;
use alloc::rc::Rc;
use alloc::vec;
use alloc::vec::Vec;

use ravel_base::Span;
use ravel_tla_resolve::{Builtin, DefId, DefKind, ExprId, ExprKind, Level, Levels, LocalId, Spec};

/// How many expressions are looked at, and how deeply definitions are unfolded.
const WORK: usize = 2_000_000;
const DEPTH: usize = 200;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Given {
    Never,
    Sometimes,
    Always,
}

pub enum Form {
    Leaf,
    All,
    Any,
    /// A call, whose only part is the definition's body.
    Named(DefId),
}

pub struct Branch {
    pub form: Form,
    pub span: Span,
    pub parts: Vec<Branch>,
    /// For each variable.
    pub given: Vec<Given>,
}

impl Branch {
    pub fn acts(&self) -> bool {
        self.given.iter().any(|&given| given != Given::Never)
    }
}

/// Arguments are passed by name, so each keeps the scope in which it was written.
struct Argument {
    parameter: LocalId,
    value: ExprId,
    written_in: Scope,
    outer: Scope,
}

type Scope = Option<Rc<Argument>>;

fn look_up(scope: &Scope, local: LocalId) -> Option<&Argument> {
    core::iter::successors(scope.as_deref(), |it| it.outer.as_deref()).find(|it| it.parameter == local)
}

fn bind(parameters: &[LocalId], values: &[ExprId], written_in: &Scope, outer: Scope) -> Scope {
    parameters.iter().zip(values).fold(outer, |outer, (&parameter, &value)| {
        Some(Rc::new(Argument { parameter, value, written_in: written_in.clone(), outer }))
    })
}

/// `None` if the action is too large to follow.
pub fn branches(spec: &Spec, levels: &mut Levels, action: ExprId) -> Option<Branch> {
    let has_primes = spec.defs.iter().map(|def| def.local || levels.of(spec, def.body) >= Level::Action).collect();
    Splitter { spec, has_primes, calls: Vec::new(), work: WORK }.split(action, &None, 0)
}

struct Splitter<'a> {
    spec: &'a Spec,
    /// For each definition, whether its body may prime a variable.
    has_primes: Vec<bool>,
    calls: Vec<DefId>,
    work: usize,
}

impl Splitter<'_> {
    fn split(&mut self, expr: ExprId, scope: &Scope, depth: usize) -> Option<Branch> {
        use Builtin::*;
        let (spec, span, depth) = (self.spec, self.spec[expr].span, depth + 1);
        self.work = self.work.checked_sub(8 + spec.variables.len() / 8).filter(|_| depth <= DEPTH)?;
        let leaf =
            |given| Branch { form: Form::Leaf, span, parts: Vec::new(), given: vec![given; spec.variables.len()] };
        let (form, parts) = match &spec[expr].kind {
            // No step comes of these.
            ExprKind::Bool(false) | ExprKind::Builtin(Compose, _) => return Some(leaf(Given::Always)),
            ExprKind::Call(def, args) if self.calls.contains(def) || self.always_fails(*def, args) => {
                return Some(leaf(Given::Always));
            }
            ExprKind::Call(def, args) if !self.is_primitive(*def) => {
                let inner = bind(&spec[*def].params, args, scope, scope.clone().filter(|_| spec[*def].local));
                self.calls.extend(spec[*def].recursive.then_some(*def));
                let body = self.split(spec[*def].body, &inner, depth)?;
                self.calls.pop_if(|_| spec[*def].recursive);
                let form = if spec[*def].kind == DefKind::Hidden { Form::All } else { Form::Named(*def) };
                return Some(Branch { form, span, given: body.given.clone(), parts: vec![body] });
            }
            ExprKind::Local(local, args) if let Some(argument) = look_up(scope, *local) => {
                return match &spec[argument.value].kind {
                    ExprKind::Lambda(params, body) => {
                        self.split(*body, &bind(params, args, scope, argument.written_in.clone()), depth)
                    }
                    _ if args.is_empty() => self.split(argument.value, &argument.written_in, depth),
                    _ => Some(leaf(Given::Always)),
                };
            }
            ExprKind::Let(_, body) | ExprKind::Exists(_, body) | ExprKind::Forall(_, body) => (Form::All, vec![*body]),
            ExprKind::Builtin(And, parts) => (Form::All, parts.to_vec()),
            ExprKind::Builtin(Or | Implies, parts) => (Form::Any, parts.to_vec()),
            ExprKind::Builtin(Square | Angle, parts) => (Form::All, parts.iter().take(1).copied().collect()),
            ExprKind::If(_, then, otherwise) => (Form::Any, vec![*then, *otherwise]),
            ExprKind::Case { arms, other } => (Form::Any, arms.iter().map(|arm| arm.1).chain(*other).collect()),
            _ => {
                let mut leaf = leaf(Given::Never);
                self.constrain(expr, scope, &mut leaf.given)?;
                return Some(leaf);
            }
        };
        let parts = parts.into_iter().map(|part| self.split(part, scope, depth)).collect::<Option<Vec<_>>>()?;
        let given = (0..spec.variables.len()).map(|variable| {
            let count = |given| parts.iter().filter(|part| part.given[variable] == given).count();
            match (&form, count(Given::Always), count(Given::Sometimes)) {
                (_, 0, 0) => Given::Never,
                // Two conjuncts may share the cases between them, as `c => x' = 1` and `~c => x' = 2` do.
                (Form::All, 1.., _) | (Form::All, _, 2..) => Given::Always,
                (_, always, _) if always == parts.len() => Given::Always,
                _ => Given::Sometimes,
            }
        });
        Some(Branch { given: given.collect(), form, span, parts })
    }

    /// A constant operator without a value says nothing of what it does with its arguments.
    fn is_primitive(&self, def: DefId) -> bool {
        matches!(self.spec[self.spec[def].body].kind, ExprKind::Opaque)
    }

    /// `Assert(FALSE, _)` or `Print(_, FALSE)`
    fn always_fails(&self, def: DefId, args: &[ExprId]) -> bool {
        match (&self.spec[self.spec[def].body].kind, args) {
            (ExprKind::Builtin(Builtin::Assert, _), &[result, _])
            | (ExprKind::Builtin(Builtin::Print, _), &[_, result]) => {
                matches!(self.spec[result].kind, ExprKind::Bool(false))
            }
            _ => false,
        }
    }

    /// Marks the variables whose next values a formula speaks of. `f'[i]` does not count: it leaves the rest of `f` open.
    fn constrain(&mut self, formula: ExprId, scope: &Scope, given: &mut [Given]) -> Option<()> {
        use Builtin::*;
        let spec = self.spec;
        let is_next = |expr: ExprId| match &spec[expr].kind {
            ExprKind::Builtin(Prime, operand) => {
                operand.iter().all(|&it| matches!(spec[it].kind, ExprKind::Var(_) | ExprKind::Mapped { .. }))
            }
            _ => false,
        };
        let (mut waiting, mut seen) = (vec![(formula, scope.clone(), false)], BTreeSet::new());
        while let Some((expr, scope, primed)) = waiting.pop() {
            self.work = self.work.checked_sub(1)?;
            let mut follow = |expr, primed| waiting.push((expr, scope.clone(), primed));
            match &spec[expr].kind {
                ExprKind::Var(variable) if primed => given[variable.0 as usize] = Given::Always,
                ExprKind::Builtin(Enabled, _) => {}
                ExprKind::Builtin(Apply, parts) if primed || parts.first().is_some_and(|&it| is_next(it)) => {}
                // `y' = x' + 1` only reads `x'`.
                ExprKind::Builtin(Equal | In, sides)
                    if let [left, right] = sides[..]
                        && expr == formula
                        && is_next(left)
                        && !is_next(right) =>
                {
                    follow(left, false);
                }
                ExprKind::Builtin(Prime | Unchanged, operand) => operand.iter().for_each(|&it| follow(it, true)),
                ExprKind::Call(def, args) => {
                    if (primed || self.has_primes[def.0 as usize]) && seen.insert((*def, primed)) {
                        follow(spec[*def].body, primed);
                    }
                    let pairs = args.iter().zip(&spec[*def].params);
                    pairs.for_each(|(&arg, &param)| follow(arg, primed || spec[param].primed));
                }
                ExprKind::Local(local, args) => {
                    args.iter().for_each(|&arg| follow(arg, primed));
                    waiting.extend(look_up(&scope, *local).map(|it| (it.value, it.written_in.clone(), primed)));
                }
                kind => kind.for_each_child(|child| follow(child, primed)),
            }
        }
        Some(())
    }
}
