//! Writes normal terms as expressions for the reference evaluator. Each unknown becomes a variable.
//!
//! The evaluator makes some choices that TLA+ leaves open. Here each of those is an error instead.

use alloc::boxed::Box;
use alloc::string::String;
use alloc::vec::Vec;

use hashbrown::HashMap;
use ravel_tla_proof::Development;
use ravel_tla_proof::logic::{Op, Symbol, Term, Terms};
use ravel_tla_resolve::{
    Bound, Builtin, DefId, DefKind, Expr, ExprId, ExprKind, InstanceId, Local, LocalId, Model, Pattern, Spec, Update,
    VarId, Variable,
};

/// The most nodes in one expression, with nothing shared. A larger one has no value.
const SIZE: u32 = 100_000;

/// The folds of the library whose value does not depend on the order in which they take the elements of a set.
const ORDER_FREE: &str = "BagCardinality BagOfAll BagUnion FoldLeftDomain FoldRightDomain MapThenSumSet ProductSet \
    Quantify SubBag SumFunctionOnSet SumSet";

/// Which of the library's operators that a proof cannot open are evaluated.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Algorithms {
    OrderFree,
    All,
}

pub struct Lowering<'a> {
    development: &'a Development,
    algorithms: Algorithms,
    spec: Spec,
    /// By `VarId`.
    unknowns: Vec<Term>,
    /// The local for each depth of binders.
    locals: Vec<LocalId>,
    done: HashMap<(Term, u32), ExprId>,
    /// Of each new expression.
    sizes: HashMap<ExprId, u32>,
    reads: HashMap<Term, Vec<usize>>,
}

fn builtin(op: Op) -> Option<Builtin> {
    macro_rules! ops {
        ($($same:ident)*; $($from:ident => $to:ident),*) => {
            match op {
                $(Op::$same => Some(Builtin::$same),)*
                $(Op::$from => Some(Builtin::$to),)*
                _ => None,
            }
        };
    }
    ops! {
        And Or Not Implies Equivalent Equal Set In Union Intersection Difference Powerset Flatten Product FunctionSet
        Strings Tuple Apply Domain Nat Add Subtract Multiply Modulo Power Less LessEq Range Seq Len Concat Append Tail
        SubSeq SelectSeq Cardinality Negate;
        Subset => SubsetEq, Integers => Int, IsFinite => IsFiniteSet
    }
}

impl<'a> Lowering<'a> {
    pub fn new(development: &'a Development, algorithms: Algorithms) -> Self {
        let (unknowns, locals, done, sizes, reads) = Default::default();
        Self { development, algorithms, spec: development.spec.clone(), unknowns, locals, done, sizes, reads }
    }

    /// The expression for a closed term.
    pub fn lower(&mut self, terms: &Terms, term: Term) -> ExprId {
        self.expr(terms, term, 0)
    }

    /// The places in a state of the unknowns that a term mentions, even where it has no expression. They ascend.
    pub fn reads(&mut self, terms: &Terms, term: Term) -> Vec<usize> {
        if let Some(known) = self.reads.get(&term) {
            return known.clone();
        }
        let mut reads = Vec::new();
        if self.is_unknown(terms, term) {
            self.lower(terms, term);
            reads.extend(self.unknowns.iter().position(|&unknown| unknown == term));
        } else {
            let operands = &terms.args(term)[usize::from(terms.op(term) == Op::Call)..];
            operands.iter().for_each(|&operand| reads.extend(self.reads(terms, operand)));
        }
        reads.sort_unstable();
        reads.dedup();
        self.reads.insert(term, reads.clone());
        reads
    }

    /// Also gives the unknown that each place in a state stands for.
    pub fn finish(mut self) -> (Model, Vec<Term>) {
        let variable = Variable { name: String::new(), span: self.development.root.span };
        self.spec.variables = alloc::vec![variable; self.unknowns.len()];
        (Model { spec: self.spec, ..Model::default() }, self.unknowns)
    }

    fn add(&mut self, kind: ExprKind) -> ExprId {
        let mut size = 1;
        kind.for_each_child(|child| size = self.sizes[&child].saturating_add(size));
        if size > SIZE {
            return self.add(ExprKind::Opaque);
        }
        let expr = ExprId(self.spec.exprs.len() as u32);
        self.spec.exprs.push(Expr { kind, span: self.development.root.span, instance: InstanceId(0) });
        self.sizes.insert(expr, size);
        expr
    }

    fn apply(&mut self, builtin: Builtin, args: &[ExprId]) -> ExprId {
        self.add(ExprKind::Builtin(builtin, args.into()))
    }

    /// `value` if `condition` holds, and else an error.
    fn provided(&mut self, condition: ExprId, value: ExprKind) -> ExprKind {
        ExprKind::If(condition, self.add(value), self.add(ExprKind::Opaque))
    }

    fn local(&mut self, depth: u32) -> LocalId {
        while self.locals.len() <= depth as usize {
            self.locals.push(LocalId(self.spec.locals.len() as u32));
            let span = self.development.root.span;
            self.spec.locals.push(Local { name: "x".into(), span, arity: 0, primed: false });
        }
        self.locals[depth as usize]
    }

    fn expr(&mut self, terms: &Terms, term: Term, depth: u32) -> ExprId {
        let depth = if terms.loose(term) == 0 { 0 } else { depth };
        if let Some(&expr) = self.done.get(&(term, depth)) {
            return expr;
        }
        let kind = self.kind(terms, term, depth).unwrap_or(ExprKind::Opaque);
        let expr = self.add(kind);
        self.done.insert((term, depth), expr);
        expr
    }

    fn all(&mut self, terms: &Terms, args: &[Term], depth: u32) -> Vec<ExprId> {
        args.iter().map(|&arg| self.expr(terms, arg, depth)).collect()
    }

    fn is_unknown(&self, terms: &Terms, term: Term) -> bool {
        match terms.op(term) {
            Op::Prime => self.is_unknown(terms, terms.args(term)[0]),
            Op::Symbol(Symbol::Def(def), _) => self.spec[def].kind == DefKind::Constant,
            op => matches!(op, Op::Symbol(Symbol::Variable(_) | Symbol::Local(_) | Symbol::Fresh(_), _)),
        }
    }

    fn may_run(&self, def: DefId) -> bool {
        let name = self.spec[def].name.rsplit('!').next();
        self.development.proofs.native.contains(&self.spec[def].body)
            && (self.algorithms == Algorithms::All || ORDER_FREE.split(' ').any(|it| Some(it) == name))
    }

    /// `None` for what has no value here.
    fn kind(&mut self, terms: &Terms, term: Term, depth: u32) -> Option<ExprKind> {
        let (op, args) = (terms.op(term), terms.args(term));
        if let Some(builtin) = builtin(op) {
            return Some(ExprKind::Builtin(builtin, self.all(terms, args, depth).into()));
        }
        if self.is_unknown(terms, term) {
            self.unknowns.push(term);
            return Some(ExprKind::Var(VarId(self.unknowns.len() as u32 - 1)));
        }
        Some(match (op, args) {
            (Op::Bool(truth), _) => ExprKind::Bool(truth),
            (Op::Int(number), _) => ExprKind::Int(number),
            (Op::String(text), _) => ExprKind::String(text),
            (Op::Bound(index), _) => ExprKind::Local(self.local(depth.checked_sub(index + 1)?), Box::default()),
            (Op::Call, [head, args @ ..]) => match terms.op(*head) {
                Op::Symbol(Symbol::Def(def), _) if self.may_run(def) => {
                    ExprKind::Call(def, self.all(terms, args, depth).into())
                }
                _ => return None,
            },
            (Op::Lambda, _) => {
                let (locals, body) = self.lambda(terms, term, depth);
                ExprKind::Lambda(locals.into(), body)
            }
            (Op::If, _) => {
                let parts = self.all(terms, args, depth);
                ExprKind::If(parts[0], parts[1], parts[2])
            }
            (Op::Case, _) => {
                let parts = self.all(terms, args, depth);
                self.case(&parts)
            }
            (Op::Divide, _) => {
                let (parts, zero) = (self.all(terms, args, depth), self.add(ExprKind::Int(0)));
                let positive = self.apply(Builtin::Less, &[zero, parts[1]]);
                self.provided(positive, ExprKind::Builtin(Builtin::Divide, parts.into()))
            }
            (Op::Forall | Op::Exists | Op::Choose, _) => self.quantifier(terms, term, depth)?,
            (Op::Filter | Op::Map | Op::Function, [sets @ .., lambda]) => {
                let (sets, (locals, body)) = (self.all(terms, sets, depth), self.lambda(terms, *lambda, depth));
                (sets.len() == locals.len()).then_some(())?;
                let bound = |(local, set)| Bound { pattern: Pattern::One(local), set: Some(set) };
                let mut bounds = locals.into_iter().zip(sets).map(bound);
                match op {
                    Op::Filter => ExprKind::Filter(bounds.next()?, body),
                    Op::Map => ExprKind::Map(bounds.collect(), body),
                    _ => ExprKind::Function(bounds.collect(), body),
                }
            }
            (Op::Record | Op::RecordSet, _) => {
                let field = |pair: &[Term]| match terms.op(pair[0]) {
                    Op::String(name) => Some((name, self.expr(terms, pair[1], depth))),
                    _ => None,
                };
                let fields = args.chunks(2).map(field).collect::<Option<_>>()?;
                if op == Op::Record { ExprKind::Record(fields) } else { ExprKind::RecordSet(fields) }
            }
            (Op::Except, _) => self.except(terms, args, depth),
            _ => return None,
        })
    }

    fn lambda(&mut self, terms: &Terms, mut term: Term, mut depth: u32) -> (Vec<LocalId>, ExprId) {
        let mut locals = Vec::new();
        while terms.op(term) == Op::Lambda {
            locals.push(self.local(depth));
            (term, depth) = (terms.args(term)[0], depth + 1);
        }
        (locals, self.expr(terms, term, depth))
    }

    /// An arm counts only if no later guard holds too.
    fn case(&mut self, parts: &[ExprId]) -> ExprKind {
        let (arms, other) = parts.as_chunks::<2>();
        let guards: Vec<_> = arms.iter().map(|arm| arm[0]).collect();
        let mut exclusive = Vec::new();
        for (at, &[guard, value]) in arms.iter().enumerate() {
            let (later, open) = (self.apply(Builtin::Or, &guards[at + 1..]), self.add(ExprKind::Opaque));
            exclusive.push((guard, self.add(ExprKind::If(later, open, value))));
        }
        ExprKind::Case { arms: exclusive.into(), other: other.first().copied() }
    }

    /// The evaluator takes a key of another kind to lie outside the domain. `\in` does not.
    fn except(&mut self, terms: &Terms, args: &[Term], depth: u32) -> ExprKind {
        let mut first = args[0];
        while terms.op(first) == Op::Except {
            first = terms.args(first)[0];
        }
        let (parts, first) = (self.all(terms, args, depth), self.expr(terms, first, depth));
        let domain = self.apply(Builtin::Domain, &[first]);
        let inside = self.apply(Builtin::In, &[parts[1], domain]);
        let comparable = self.apply(Builtin::Equivalent, &[inside, inside]);
        let update = Update { path: [parts[1]].into(), at: self.local(depth), value: parts[2] };
        self.provided(comparable, ExprKind::Except(parts[0], [update].into()))
    }

    /// Only one that starts with `x \in S`, `<<x, y>> \in S` or `e = <<x, y>>` has a value.
    fn quantifier(&mut self, terms: &Terms, term: Term, depth: u32) -> Option<ExprKind> {
        let inside = |term: Term| terms.args(terms.args(term)[0]).first().copied();
        let (op, mut count, mut body) = (terms.op(term), 1, inside(term)?);
        while terms.op(body) == op && op != Op::Choose {
            (count, body) = (count + 1, inside(body)?);
        }
        (terms.op(body) == if op == Op::Forall { Op::Implies } else { Op::And }).then_some(())?;
        let (&guard, rest) = terms.args(body).split_first()?;
        let ((Op::In, &[element, source]) | (Op::Equal, &[source, element])) = (terms.op(guard), terms.args(guard))
        else {
            return None;
        };
        (terms.loose(source).trailing_zeros() >= count).then_some(())?;
        let components = terms.args(element).iter().map(|&it| terms.op(it));
        let pattern = match terms.op(element) {
            Op::Bound(0) if count == 1 => Pattern::One(self.local(depth)),
            Op::Tuple if op != Op::Choose && components.eq((0..count).rev().map(Op::Bound)) => {
                Pattern::Tuple((depth..depth + count).map(|depth| self.local(depth)).collect())
            }
            _ => return None,
        };
        let (source, rest) = (self.expr(terms, source, depth + count), self.all(terms, rest, depth + count));
        let set = if terms.op(guard) == Op::In { source } else { self.apply(Builtin::Set, &[source]) };
        let body = if let [only] = rest[..] { only } else { self.apply(Builtin::And, &rest) };
        let bound = Bound { pattern, set: Some(set) };
        Some(match op {
            Op::Forall => ExprKind::Forall([bound].into(), body),
            Op::Exists => ExprKind::Exists([bound].into(), body),
            _ => {
                let fitting = self.add(ExprKind::Filter(bound.clone(), body));
                let sides = [self.apply(Builtin::Cardinality, &[fitting]), self.add(ExprKind::Int(1))];
                let unique = self.apply(Builtin::Equal, &sides);
                self.provided(unique, ExprKind::Choose(bound, body))
            }
        })
    }
}
