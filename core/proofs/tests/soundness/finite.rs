//! The finite reading of a theorem. `specs/Small.tla` states it.

use std::collections::HashMap;

use ravel_base::Sources;
use ravel_tla_proof::Development;
use ravel_tla_proof::logic::{Logic, Op, Opened, Term};
use ravel_tla_resolve::proofs::Hypothesis;
use ravel_tla_resolve::{DefId, ExprId, ExprKind, LocalId, Spec};

/// More than the longest chain of keys in a small recursive function.
const ITERATIONS: usize = 5;

/// The most identifiers that one claim binds.
const SYMBOLS: usize = 12;

pub fn def(spec: &Spec, name: &str) -> Option<DefId> {
    spec.def_ids().find(|&def| spec[def].name == name)
}

/// The definition in `Small` that says what `local` ranges over.
fn pool(development: &Development, sources: &Sources, local: LocalId) -> DefId {
    let (spec, span) = (&development.spec, development.spec[local].span);
    let mut statements = development.proofs.statements.iter();
    let theorem = statements.find(|it| it.span.file == span.file && (it.span.start..it.span.end).contains(&span.start));
    let theorem = theorem.and_then(|it| it.name.as_deref()).unwrap_or_default();
    let module = sources[span.file].text.split(' ').nth(2).unwrap();
    let arity = if spec[local].arity > 0 { spec[local].arity.to_string() } else { String::new() };
    let name = format!("{}{arity}", spec[local].name);
    let mut scopes = (1..=theorem.len()).rev().map(|length| &theorem[..length]).chain([module, "Any"]);
    scopes
        .find_map(|scope| def(spec, &format!("{name}_{scope}")))
        .unwrap_or_else(|| panic!("{name} in {module} {theorem}"))
}

fn pool_expr(development: &mut Development, sources: &Sources, local: LocalId) -> ExprId {
    let (pool, spec) = (pool(development, sources, local), &mut development.spec);
    let nearest = |&param: &LocalId| {
        let earlier = (0..local.0).rev().map(LocalId).find(|&other| spec[other].name == spec[param].name);
        ExprKind::Local(earlier.unwrap(), [].into())
    };
    let (args, place): (Vec<_>, _) = (spec[pool].params.iter().map(nearest).collect(), spec[pool].body);
    let args = args.into_iter().map(|arg| spec.add_expr_at(arg, place)).collect();
    spec.add_expr_at(ExprKind::Call(pool, args), place)
}

/// Gives a set to each quantifier and NEW name that has none. Returns the pools of each statement's NEW operators.
pub fn bound_everything(development: &mut Development, sources: &Sources) -> HashMap<ExprId, Vec<DefId>> {
    for at in 0..development.spec.exprs.len() {
        let mut kind = development.spec.exprs[at].kind.clone();
        if let ExprKind::Forall(bounds, _) | ExprKind::Exists(bounds, _) = &mut kind {
            for bound in bounds.iter_mut().filter(|bound| bound.set.is_none()) {
                bound.set = Some(pool_expr(development, sources, bound.pattern.locals()[0]));
            }
        }
        development.spec.exprs[at].kind = kind;
    }
    let (mut sequents, mut operators) = (std::mem::take(&mut development.proofs.sequents), HashMap::<_, Vec<_>>::new());
    for (&stated, sequent) in &mut sequents {
        for hypothesis in &mut sequent.hypotheses {
            let Hypothesis::New(local, set @ None) = hypothesis else { continue };
            match development.spec[*local].arity {
                0 => *set = Some(pool_expr(development, sources, *local)),
                _ => operators.entry(stated).or_default().push(pool(development, sources, *local)),
            }
        }
    }
    development.proofs.sequents = sequents;
    let [infinite, finite] = ["IsWellFoundedOn", "HasNoCycle"].map(|name| def(&development.spec, name).unwrap());
    development.meanings.insert(infinite, finite);
    operators
}

/// For all values of the first symbols in `sets`, the premises imply the conclusion.
#[derive(Clone)]
pub struct Claim {
    pub sets: Vec<Term>,
    pub premises: Vec<Term>,
    pub conclusion: Term,
}

pub struct Reading<'l, 'a> {
    pub logic: &'l mut Logic<'a>,
    pub symbols: Vec<Term>,
}

impl<'l, 'a> Reading<'l, 'a> {
    pub fn new(logic: &'l mut Logic<'a>) -> Self {
        Self { symbols: (0..SYMBOLS).map(|_| logic.terms.fresh()).collect(), logic }
    }

    /// What a definition stands for, as a function of its parameters.
    fn opened(&mut self, def: DefId) -> Term {
        let (head, arity) = (self.logic.def(def), self.logic.development.spec[def].params.len());
        let lambda = self.logic.terms.as_lambda(head, arity as u32);
        self.logic.normal(lambda, &Opened::ALL, false)
    }

    fn small(&mut self, name: &str, args: &[Term]) -> Term {
        let lambda = self.opened(def(&self.logic.development.spec, name).unwrap());
        self.logic.terms.call(lambda, args)
    }

    pub fn claims(&mut self, stated: ExprId, operators: &[DefId]) -> Vec<Claim> {
        let formula = self.logic.translate(stated);
        let formula = self.logic.normal(formula, &Opened::ALL, false);
        let mut claim = Claim { sets: Vec::new(), premises: Vec::new(), conclusion: self.finite(formula, true) };
        for (at, &pool) in operators.iter().enumerate() {
            claim.sets.push(self.small("Variants", &[]));
            let (pool, terms) = (self.opened(pool), &mut self.logic.terms);
            let operator = terms.instantiate(pool, self.symbols[at]);
            claim.conclusion = terms.instantiate(terms.args(claim.conclusion)[0], operator);
        }
        self.split(claim)
    }

    fn split(&mut self, mut claim: Claim) -> Vec<Claim> {
        let terms = &mut self.logic.terms;
        match terms.parts(claim.conclusion) {
            (Op::And, parts) => {
                return parts
                    .into_iter()
                    .flat_map(|conclusion| self.split(Claim { conclusion, ..claim.clone() }))
                    .collect();
            }
            (Op::Forall, lambda) => {
                let body = terms.instantiate(lambda[0], self.symbols[claim.sets.len()]);
                claim.sets.push(terms.args(terms.args(body)[0])[1]);
                claim.conclusion = terms.args(body)[1];
            }
            (Op::Implies, sides) => {
                let mut waiting = vec![sides[0]];
                while let Some(premise) = waiting.pop() {
                    match terms.op(premise) {
                        Op::And => waiting.extend(terms.args(premise).iter().rev()),
                        _ => claim.premises.push(premise),
                    }
                }
                claim.conclusion = sides[1];
            }
            _ => return vec![claim],
        }
        self.split(claim)
    }

    /// A set is not `listed` if it is only asked whether it has some computed value. It then stays infinite.
    fn finite(&mut self, term: Term, listed: bool) -> Term {
        let (op, mut args) = self.logic.terms.parts(term);
        let is_bound = args.first().is_some_and(|&first| self.logic.terms.op(first) == Op::Bound(0));
        for (at, arg) in args.iter_mut().enumerate() {
            let listed = match (op, at) {
                (Op::In, 1) => is_bound,
                (Op::Subset, 1) => false,
                (Op::Difference | Op::Powerset | Op::Seq, _) | (Op::FunctionSet, 1) => listed,
                _ => true,
            };
            *arg = self.finite(*arg, listed);
        }
        match op {
            Op::Nat if listed => self.small("SmallNat", &[]),
            Op::Integers if listed => self.small("SmallInt", &[]),
            Op::Seq if listed => self.small("SmallSeq", &args),
            Op::Choose => self.iterated(args[0]).unwrap_or_else(|| self.logic.terms.make(op, &args)),
            _ => self.logic.terms.make(op, &args),
        }
    }

    /// For the condition of `CHOOSE f : f = [x \in S |-> e]`.
    fn iterated(&mut self, condition: Term) -> Option<Term> {
        let terms = &mut self.logic.terms;
        let equation = terms.args(condition)[0];
        let (Op::Equal, &[_, function]) = (terms.op(equation), terms.args(equation)) else { return None };
        let (step, domain) = (terms.make(Op::Lambda, &[function]), terms.shift(terms.args(function)[0], -1));
        let start = self.small("Zeros", &[domain]);
        Some((0..ITERATIONS).fold(start, |guess, _| self.logic.terms.instantiate(step, guess)))
    }
}
