//! Temporal formulas, unfolded into `~`, `/\` and `[]` over *atoms*: state predicates and actions.
//!
//! Certificates refer to terms by number, so the order in which shapes are made here is part of their format.

use alloc::collections::BTreeSet;
use alloc::rc::Rc;
use alloc::vec::Vec;
use core::ops::Not;

use ravel_tla_resolve::{Bound, Builtin, ExprId, ExprKind};

use crate::problem::{Fallible, Problem};
use crate::scope::{Binding, Env, Scope};
use crate::temporal::stateless;
use crate::{Error, Evaluator, Value};

/// The most shapes in a skeleton, and how deeply its operators may nest.
const SHAPES: usize = 1 << 20;
const DEPTH: u32 = 250;

/// Twice the index of a shape, and one more for its negation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Term(pub u32);

impl Term {
    pub const TRUE: Term = Term(0);
    pub const FALSE: Term = Term(1);

    pub fn shape(self) -> usize {
        self.0 as usize / 2
    }

    pub fn is_negated(self) -> bool {
        self.0 % 2 == 1
    }
}

impl Not for Term {
    type Output = Term;

    fn not(self) -> Term {
        Term(self.0 ^ 1)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Shape {
    Atom(usize),
    And(Vec<Term>),
    Always(Term),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Truth {
    False,
    True,
    /// The atom cannot be evaluated here.
    Open,
}

#[derive(Clone, Copy)]
enum Test {
    Plain(ExprId),
    /// `ENABLED <<action>>_subscript`, for the WF or SF at `binder`.
    Enabled {
        binder: ExprId,
        action: ExprId,
        subscript: ExprId,
    },
    /// `<<action>>_subscript`. The atom before it is its `Enabled`.
    Taken {
        action: ExprId,
        subscript: ExprId,
    },
    /// A CASE in which no arm applies.
    NoCase,
}

/// It serves only the evaluator that made it.
pub struct Skeleton {
    /// Each after its operands. The first is the empty conjunction.
    pub shapes: Vec<Shape>,
    atoms: Vec<(Test, Scope)>,
    depth: u32,
    /// Where an error stands that has no place of its own.
    place: Option<ExprId>,
}

impl Default for Skeleton {
    fn default() -> Self {
        Skeleton { shapes: Vec::from([Shape::And(Vec::new())]), atoms: Vec::new(), depth: 0, place: None }
    }
}

impl Skeleton {
    fn add(&mut self, shape: Shape) -> Term {
        self.shapes.push(shape);
        Term(2 * (self.shapes.len() as u32 - 1))
    }

    fn atom(&mut self, test: Test, scope: &Scope) -> Term {
        self.atoms.push((test, scope.clone()));
        self.add(Shape::Atom(self.atoms.len() - 1))
    }

    fn all(&mut self, terms: impl IntoIterator<Item = Term>) -> Term {
        let terms: Vec<_> = terms.into_iter().filter(|&term| term != Term::TRUE).collect();
        match terms[..] {
            _ if terms.contains(&Term::FALSE) => Term::FALSE,
            [] => Term::TRUE,
            [only] => only,
            _ => self.add(Shape::And(terms)),
        }
    }

    fn either(&mut self, first: Term, second: Term) -> Term {
        !self.all([!first, !second])
    }

    fn choice(&mut self, test: Term, yes: Term, no: Term) -> Term {
        let (yes, no) = (self.all([test, yes]), self.all([!test, no]));
        self.either(yes, no)
    }

    fn always(&mut self, term: Term) -> Term {
        if term.shape() == 0 { term } else { self.add(Shape::Always(term)) }
    }

    fn eventually(&mut self, term: Term) -> Term {
        !self.always(!term)
    }

    fn again_and_again(&mut self, term: Term) -> Term {
        let eventually = self.eventually(term);
        self.always(eventually)
    }
}

impl<'a> Evaluator<'a> {
    /// Adds a closed formula to the skeleton.
    pub fn unfold_temporal(&mut self, formula: ExprId, skeleton: &mut Skeleton) -> Result<Term, Error> {
        skeleton.place = Some(formula);
        self.answer(formula, |this| this.term(formula, &Scope::default(), skeleton))
    }

    /// The truth of each atom on a step. `lasting` keeps what has been found of `from` alone: pass the same list, at
    /// first empty, for each step from one state.
    pub fn truths(
        &mut self,
        skeleton: &Skeleton,
        (from, to): (&[Value], &[Value]),
        lasting: &mut Vec<Option<Truth>>,
    ) -> Result<Vec<Truth>, Error> {
        lasting.resize(skeleton.atoms.len(), None);
        let Some(place) = skeleton.place else { return Ok(Vec::new()) };
        self.answer(place, |this| {
            let (step, mut truths) = (this.given(Some(from), Some(to)), Vec::with_capacity(lasting.len()));
            for ((test, scope), lasting) in skeleton.atoms.iter().zip(lasting) {
                if let Some(truth) = *lasting {
                    truths.push(truth);
                    continue;
                }
                this.reads = Default::default();
                let env = step.within(scope.clone());
                let truth = match *test {
                    Test::Plain(expr) => this.boolean(expr, &env),
                    Test::Enabled { binder, action, subscript } => this.can_change(binder, action, subscript, &env),
                    Test::Taken { .. } if truths.last() == Some(&Truth::False) => Ok(false),
                    Test::Taken { action, subscript } => this.changes(action, subscript, &env),
                    Test::NoCase => Err(Problem::NoCase.into()),
                };
                let truth = match truth {
                    Ok(truth) => [Truth::False, Truth::True][usize::from(truth)],
                    Err(fault) if fault.is_recoverable() => Truth::Open,
                    Err(fault) => return Err(fault),
                };
                let is_of_step = this.reads.next || matches!(test, Test::Taken { .. });
                *lasting = (truth != Truth::Open && !is_of_step).then_some(truth);
                truths.push(truth);
            }
            Ok(truths)
        })
    }

    fn changes(&mut self, action: ExprId, subscript: ExprId, env: &Env) -> Fallible<bool> {
        Ok(!self.unchanged(subscript, env)? && self.boolean(action, env)?)
    }

    fn term(&mut self, expr: ExprId, scope: &Scope, skeleton: &mut Skeleton) -> Fallible<Term> {
        if skeleton.depth == DEPTH || skeleton.shapes.len() > SHAPES {
            return Err(Problem::RecursionTooDeep.into());
        }
        // What has a value without any state is a constant.
        match self.boolean(expr, &stateless(scope)) {
            Ok(truth) => return Ok(if truth { Term::TRUE } else { Term::FALSE }),
            Err(fault) if !fault.is_recoverable() => return Err(fault),
            Err(_) if !self.mentions_time(expr, scope)? => return Ok(skeleton.atom(Test::Plain(expr), scope)),
            Err(_) => {}
        }
        let (expr, env) = self.unfolded(expr, stateless(scope))?;
        skeleton.depth += 1;
        let term = self.nested(|this| this.compound(expr, &env.scope, skeleton));
        skeleton.depth -= 1;
        term.map_err(|fault| fault.at(expr, &env.scope))
    }

    fn compound(&mut self, expr: ExprId, scope: &Scope, skeleton: &mut Skeleton) -> Fallible<Term> {
        match &self.spec[expr].kind {
            ExprKind::Builtin(op @ (Builtin::And | Builtin::Or | Builtin::Implies), args) => {
                let mut terms = Vec::new();
                for (index, &arg) in args.iter().enumerate() {
                    let term = self.term(arg, scope, skeleton)?;
                    let is_negated = *op == Builtin::Or || *op == Builtin::Implies && index == 1;
                    terms.push(if is_negated { !term } else { term });
                    if terms.last() == Some(&Term::FALSE) {
                        break;
                    }
                }
                Ok(if *op == Builtin::And { skeleton.all(terms) } else { !skeleton.all(terms) })
            }
            ExprKind::Builtin(op @ (Builtin::WeakFairness | Builtin::StrongFairness), args) => {
                let (action, subscript) = (args[0], args[1]);
                let enabled = skeleton.atom(Test::Enabled { binder: expr, action, subscript }, scope);
                let taken = skeleton.atom(Test::Taken { action, subscript }, scope);
                if *op == Builtin::WeakFairness {
                    let served = skeleton.either(!enabled, taken);
                    return Ok(skeleton.again_and_again(served));
                }
                let (enabled, taken) = (skeleton.again_and_again(enabled), skeleton.again_and_again(taken));
                Ok(skeleton.either(!enabled, taken))
            }
            ExprKind::Builtin(Builtin::Not, args) => Ok(!self.term(args[0], scope, skeleton)?),
            ExprKind::Builtin(op @ (Builtin::Always | Builtin::Eventually), args) => {
                let operand = self.term(args[0], scope, skeleton)?;
                Ok(if *op == Builtin::Always { skeleton.always(operand) } else { skeleton.eventually(operand) })
            }
            ExprKind::Builtin(op @ (Builtin::Equivalent | Builtin::LeadsTo), args) => {
                let (left, right) = (self.term(args[0], scope, skeleton)?, self.term(args[1], scope, skeleton)?);
                if *op == Builtin::Equivalent {
                    return Ok(skeleton.choice(left, right, !right));
                }
                let effect = skeleton.eventually(right);
                let answered = skeleton.either(!left, effect);
                Ok(skeleton.always(answered))
            }
            ExprKind::If(test, yes, no) => self.cases(&[(*test, *yes)], Some(*no), scope, skeleton),
            ExprKind::Case { arms, other } => self.cases(arms, *other, scope, skeleton),
            ExprKind::Forall(bounds, body) => {
                self.instances(bounds, *body, scope, skeleton).map(|terms| skeleton.all(terms))
            }
            ExprKind::Exists(bounds, body) => self
                .instances(bounds, *body, scope, skeleton)
                .map(|terms| !skeleton.all(terms.into_iter().map(Not::not))),
            // If it is temporal after all, it has no value on any step.
            _ => Ok(skeleton.atom(Test::Plain(expr), scope)),
        }
    }

    fn cases(
        &mut self,
        arms: &[(ExprId, ExprId)],
        other: Option<ExprId>,
        scope: &Scope,
        skeleton: &mut Skeleton,
    ) -> Fallible<Term> {
        let Some((&(test, arm), rest)) = arms.split_first() else {
            return match other {
                Some(other) => self.term(other, scope, skeleton),
                None => Ok(skeleton.atom(Test::NoCase, scope)),
            };
        };
        let test = self.term(test, scope, skeleton)?;
        let yes = if test == Term::FALSE { test } else { self.term(arm, scope, skeleton)? };
        if test == Term::TRUE {
            return Ok(yes);
        } else if skeleton.depth == DEPTH {
            return Err(Problem::RecursionTooDeep.into());
        }
        skeleton.depth += 1;
        let no = self.nested(|this| this.cases(rest, other, scope, skeleton));
        skeleton.depth -= 1;
        Ok(skeleton.choice(test, yes, no?))
    }

    fn instances(
        &mut self,
        bounds: &'a [Bound],
        body: ExprId,
        scope: &Scope,
        skeleton: &mut Skeleton,
    ) -> Fallible<Vec<Term>> {
        let (env, mut terms) = (stateless(scope), Vec::new());
        let all = self.combinations(bounds, &env)?;
        if all.len() > SHAPES as u64 {
            return Err(Problem::TooMany { set: None, count: None, limit: SHAPES as u64 }.into());
        }
        for index in 0..all.len() {
            if let Some(inner) = self.combination(&all, index, &env)? {
                terms.push(self.term(body, &inner.scope, skeleton)?);
            }
        }
        Ok(terms)
    }

    /// Whether a temporal operator stands in `expr`, or in a definition or an argument that it uses.
    fn mentions_time(&mut self, expr: ExprId, scope: &Scope) -> Fallible<bool> {
        use Builtin::{Always, Eventually, LeadsTo, StrongFairness, WeakFairness};
        let (mut exprs, mut arguments) = (BTreeSet::new(), BTreeSet::new());
        let mut waiting = Vec::from([(expr, scope, 0)]);
        while let Some((expr, scope, argument)) = waiting.pop() {
            self.spend(1)?;
            if !exprs.insert((expr, argument)) {
                continue;
            }
            let kind = &self.spec[expr].kind;
            match kind {
                ExprKind::Builtin(Always | Eventually | LeadsTo | WeakFairness | StrongFairness, _) => return Ok(true),
                ExprKind::Call(def, _) => waiting.push((self.spec[*def].body, scope, argument)),
                ExprKind::Local(local, _) => {
                    if let Some(Binding::Argument(it)) = scope.local(*local)
                        && arguments.insert(Rc::as_ptr(it))
                    {
                        waiting.push((it.expr, &it.scope, arguments.len()));
                    }
                }
                _ => {}
            }
            kind.for_each_child(|child| waiting.push((child, scope, argument)));
        }
        Ok(false)
    }
}
