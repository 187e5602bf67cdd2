//! Opens definitions. Opening one never changes what a formula means, but leaving one closed can: a closed operator is
//! taken for a function of its arguments' values, and `Grows(x) == x' > x` is none. So such a call is always opened.

use alloc::collections::BTreeSet;

use hashbrown::HashMap;
use ravel_tla_resolve::proofs::Development;
use ravel_tla_resolve::{Builtin, DefId, DefKind, ExprKind};

use super::term::{DEPTH, TOO_LARGE};
use super::{Logic, Moods, Op, Symbol, Term};

/// The definitions that may be opened.
#[derive(Clone, Default)]
pub struct Opened {
    pub all: bool,
    pub defs: BTreeSet<DefId>,
}

impl Opened {
    pub const ALL: Self = Self { all: true, defs: BTreeSet::new() };
}

impl Logic<'_> {
    /// The definition that `term` calls or names, and its arguments.
    pub fn called(&self, term: Term) -> Option<(DefId, &[Term])> {
        let (head, args) = match (self.terms.op(term), self.terms.args(term)) {
            (Op::Call, [head, args @ ..]) => (*head, args),
            _ => (term, &[][..]),
        };
        if let Op::Symbol(Symbol::Def(def), _) = self.terms.op(head) { Some((def, args)) } else { None }
    }

    /// What a call of a definition stands for.
    pub fn open(&mut self, term: Term) -> Option<Term> {
        let (def, args) = self.called(term).map(|(def, args)| (def, args.to_vec()))?;
        let template = match self.templates.get(&def) {
            Some(&template) => template,
            None => self.template(def),
        };
        self.templates.insert(def, template);
        Some(self.terms.call(template?, &args))
    }

    fn template(&mut self, def: DefId) -> Option<Term> {
        let Development { spec, meanings, .. } = self.development;
        if let Some(&meaning) = meanings.get(&def) {
            return Some(self.translate_definition(meaning));
        }
        // A recursive operator need not satisfy its equation: `Never == ~Never` does not.
        let recurs = spec[def].recursive && spec[def].kind != DefKind::Function;
        if recurs || matches!(spec[spec[def].body].kind, ExprKind::Opaque) {
            return None;
        }
        let template = self.translate_definition(def);
        // The library's algorithms count on the order in which CHOOSE and folds take values.
        let is_algorithm = self.is_native(def);
        let misleads = |&part: &Term| match self.terms.op(part) {
            Op::Choose | Op::Symbol(Symbol::Builtin(Builtin::Fold | Builtin::Native(_)), _) => is_algorithm,
            // Nor need a function, whose CHOOSE takes care only of the calls in its own text.
            Op::Symbol(Symbol::Def(callee), _) => spec[def].recursive && spec.reachable(callee).contains(&def),
            _ => false,
        };
        (!self.terms.within(&[template]).iter().any(misleads)).then_some(template)
    }

    fn is_native(&self, def: DefId) -> bool {
        self.development.proofs.native.contains(&self.development.spec[def].body)
    }

    /// Whether no proof has to ask for it.
    fn is_transparent(&self, def: DefId) -> bool {
        let Development { spec, proofs, .. } = self.development;
        let is_primitive = match &spec[spec[def].body].kind {
            ExprKind::Builtin(builtin, args) if self.is_native(def) => {
                !matches!(builtin, Builtin::Native(_))
                    && args.iter().all(|&arg| matches!(spec[arg].kind, ExprKind::Local(..) | ExprKind::Bool(_)))
            }
            _ => false,
        };
        is_primitive
            || spec[def].kind == DefKind::Hidden
            || proofs.steps.contains(&def)
            || proofs.stated.contains_key(&spec[def].body)
            || proofs.private.contains(&def)
    }

    /// Whether the value of a call may depend on more than the values of its arguments.
    fn needs_opening(&self, call: Term) -> bool {
        let (terms, spec) = (&self.terms, &self.development.spec);
        let (head, args) = match (terms.op(call), terms.args(call)) {
            (Op::Call, [head, args @ ..]) => (head, args),
            // It applies its test to `s[i]`, and not to the value of that.
            (Op::SelectSeq, &[sequence, test]) => return !terms.is_rigid(sequence) && terms.has(test, Moods::SHIFTS),
            _ => return false,
        };
        let shifts = |index: usize| match terms.op(*head) {
            Op::Symbol(Symbol::Def(def), _) => spec[def].params.get(index).is_some_and(|&param| spec[param].primed),
            _ => terms.has(*head, Moods::SHIFTS),
        };
        args.iter().enumerate().any(|(index, &arg)| {
            shifts(index) && !terms.is_rigid(arg) || terms.op(arg) == Op::Lambda && terms.has(arg, Moods::SHIFTS)
        })
    }

    pub fn unfold(&mut self, term: Term, opened: &Opened) -> Term {
        self.unfold_at(term, opened, 0, &mut HashMap::new())
    }

    fn unfold_at(&mut self, term: Term, opened: &Opened, depth: u16, done: &mut HashMap<Term, Term>) -> Term {
        if let Some(&known) = done.get(&term) {
            return known;
        }
        if depth > 2 * DEPTH {
            return self.terms.unsupported(TOO_LARGE);
        }
        let must = self.needs_opening(term);
        let may = |(def, _)| must || opened.all || opened.defs.contains(&def) || self.is_transparent(def);
        let body = if self.called(term).is_some_and(may) { self.open(term) } else { None };
        let new = match (body, self.terms.parts(term)) {
            (Some(body), _) => self.unfold_at(body, opened, depth + 1, done),
            (None, _) if must => self.terms.unsupported("an operator without a definition that primes its argument"),
            (None, (op, mut args)) => {
                for arg in &mut args[usize::from(op == Op::Call)..] {
                    *arg = self.unfold_at(*arg, opened, depth + 1, done);
                }
                self.terms.make(op, &args)
            }
        };
        done.insert(term, new);
        new
    }
}
