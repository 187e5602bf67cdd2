//! Constructs that bind an identifier. Each skeleton becomes a function, with axioms that say what it builds.

use alloc::vec;
use alloc::vec::Vec;

use super::formula::Role;
use super::sexp::{Sexp, apply, junction, quantified};
use super::{Encoded, Encoder};
use crate::logic::{Op, Symbol, Term};

/// Among at most so many kinds of CHOOSE, the solver is told that equivalent conditions choose alike.
const CHOICES: usize = 6;

/// A skeleton with a variable in each hole.
struct General {
    op: Op,
    args: Vec<Term>,
    /// The call of its function.
    term: Term,
    whole: Sexp,
    variables: Vec<Sexp>,
}

fn member(element: &Sexp, set: &Sexp) -> Sexp {
    apply("Mem", [element.clone(), set.clone()])
}

impl Encoder<'_, '_> {
    pub fn binder(&mut self, term: Term) -> Encoded {
        let (skeleton, parts) = self.logic.terms.lift(term, false);
        if let Some(obstacle) = self.logic.terms.obstacle(skeleton) {
            return Err(obstacle);
        }
        let op = self.logic.terms.op(skeleton);
        let (name, new) = self.name(skeleton, &alloc::format!("{op:?}"), parts.len());
        self.undefined.extend(new.then_some((skeleton, parts.len())));
        if matches!(op, Op::Call | Op::Choose) {
            self.compare_arguments(&name, &parts);
        }
        Ok(apply(&name, self.values(&parts)?))
    }

    /// An axiom that cannot be written is left out.
    pub fn define_binders(&mut self) {
        while let Some((skeleton, holes)) = self.undefined.pop() {
            let _ = self.general(skeleton, holes).and_then(|general| match general.op {
                Op::Filter => self.filter(&general),
                Op::Map => self.map(&general),
                Op::Function => self.function(&general),
                Op::Choose => self.choose(&general, (skeleton, holes)),
                Op::SelectSeq => self.select(&general),
                _ => Ok(()),
            });
        }
    }

    fn general(&mut self, skeleton: Term, holes: usize) -> Encoded<General> {
        let (symbols, variables): (Vec<_>, Vec<_>) = (0..holes).map(|_| self.variable()).unzip();
        let terms = &mut self.logic.terms;
        let pairs: Vec<_> = (0..).zip(symbols).map(|(at, symbol)| (terms.constant(Symbol::Hole(at)), symbol)).collect();
        let term = terms.replace(skeleton, &pairs);
        let (op, args) = terms.parts(term);
        Ok(General { op, args, term, whole: self.value(term)?, variables })
    }

    fn axiom(&mut self, general: &General, more: Option<&Sexp>, body: Sexp, patterns: Vec<Vec<Sexp>>) {
        let variables = general.variables.iter().chain(more).cloned().collect();
        self.assert(&quantified(true, variables, body, patterns));
    }

    /// What holds wherever the construct occurs.
    fn fact(&mut self, general: &General, body: Sexp) {
        self.axiom(general, None, body, vec![vec![general.whole.clone()]]);
    }

    fn filter(&mut self, general: &General) -> Encoded<()> {
        let (symbol, x) = self.variable();
        let (set, test) = (self.value(general.args[0])?, self.logic.terms.instantiate(general.args[1], symbol));
        let (kept, offered) = (member(&x, &general.whole), member(&x, &set));
        let body = apply("=", [kept.clone(), junction(true, vec![offered.clone(), self.formula(test, Role::Both)?])]);
        self.axiom(general, Some(&x), body, vec![vec![kept], vec![general.whole.clone(), offered]]);
        Ok(())
    }

    fn map(&mut self, general: &General) -> Encoded<()> {
        let (result, y) = self.variable();
        let terms = &mut self.logic.terms;
        let (sets, lambda) = general.args.split_at(general.args.len() - 1);
        let symbols: Vec<_> = sets.iter().map(|_| terms.fresh()).collect();
        let image = terms.call(lambda[0], &symbols);
        let mut bounded = |op, guard, last, parts: [Term; 2]| {
            let last = terms.make(last, &parts);
            symbols.iter().zip(sets).rev().fold(last, |body, (&symbol, &set)| {
                let bound = terms.make(Op::In, &[symbol, set]);
                let body = terms.make(guard, &[bound, body]);
                terms.quantify(op, &[symbol], body)
            })
        };
        let some = bounded(Op::Exists, Op::And, Op::Equal, [result, image]);
        let all = bounded(Op::Forall, Op::Implies, Op::In, [image, general.term]);
        let (inside, some, all) =
            (member(&y, &general.whole), self.formula(some, Role::Both)?, self.formula(all, Role::Given)?);
        self.axiom(general, Some(&y), apply("=", [inside.clone(), some]), vec![vec![inside]]);
        self.fact(general, all);
        Ok(())
    }

    fn function(&mut self, general: &General) -> Encoded<()> {
        let (symbol, x) = self.variable();
        let (domain, value) = (self.value(general.args[0])?, self.logic.terms.instantiate(general.args[1], symbol));
        let (whole, value) = (&general.whole, self.value(value)?);
        let has_domain = apply("=", [apply("Dom", [whole.clone()]), domain.clone()]);
        self.fact(general, junction(true, vec![apply("IsFun", [whole.clone()]), has_domain]));
        let (applied, inside) = (apply("App", [whole.clone(), x.clone()]), member(&x, &domain));
        let mut patterns = vec![vec![applied.clone()]];
        patterns.extend(self.is_eager().then(|| vec![whole.clone(), inside.clone()]));
        self.axiom(general, Some(&x), apply("=>", [inside, apply("=", [applied, value])]), patterns);
        Ok(())
    }

    fn choose(&mut self, general: &General, skeleton: (Term, usize)) -> Encoded<()> {
        let (terms, test) = (&mut self.logic.terms, general.args[0]);
        let (some, chosen) = (terms.make(Op::Exists, &[test]), terms.instantiate(test, general.term));
        // No set has everything in it, so `CHOOSE x : x \notin S` always has a choice.
        let form: Vec<_> = terms.within(&[test]).into_iter().map(|part| terms.op(part)).collect();
        let outside = matches!(form[..], [Op::Lambda, Op::Not, Op::In, Op::Bound(0), Op::Symbol(..)]) && {
            let member = terms.args(terms.args(test)[0])[0];
            terms.loose(terms.args(member)[1]) == 0
        };
        let axiom = if outside { chosen } else { terms.make(Op::Implies, &[some, chosen]) };
        let axiom = self.formula(axiom, Role::Given)?;
        self.fact(general, axiom);

        if self.is_eager() && self.choices.len() < CHOICES {
            self.choices.push(skeleton);
            for (other, holes) in self.choices.clone() {
                let other = self.general(other, holes)?;
                self.choose_alike(general, other)?;
            }
        }
        Ok(())
    }

    fn choose_alike(&mut self, first: &General, second: General) -> Encoded<()> {
        let terms = &mut self.logic.terms;
        let any = terms.fresh();
        let tests = [first.args[0], second.args[0]].map(|test| terms.instantiate(test, any));
        let agree = terms.make(Op::Equivalent, &tests);
        let agree = terms.quantify(Op::Forall, &[any], agree);
        let both = vec![first.whole.clone(), second.whole];
        let body = apply("=>", [self.formula(agree, Role::Wanted)?, apply("=", both.clone())]);
        self.assert(&quantified(true, [&first.variables[..], &second.variables].concat(), body, vec![both]));
        Ok(())
    }

    /// The result is no longer than the sequence, and has just those of its items that pass.
    fn select(&mut self, general: &General) -> Encoded<()> {
        let terms = &mut self.logic.terms;
        let (sequence, test, result) = (general.args[0], general.args[1], general.term);
        let [from, to] = [(); 2].map(|()| terms.fresh());
        let [old, new] = [(sequence, from), (result, to)].map(|(items, at)| {
            let domain = terms.make(Op::Domain, &[items]);
            (at, terms.make(Op::In, &[at, domain]), terms.make(Op::Apply, &[items, at]))
        });
        let (passes, same) = (terms.instantiate(test, old.2), terms.make(Op::Equal, &[old.2, new.2]));
        let old = (old.0, terms.make(Op::And, &[old.1, passes]), old.2);
        let mut claims = Vec::new();
        for (each, other) in [(old, new), (new, old)] {
            let partner = terms.make(Op::And, &[other.1, same]);
            let partner = terms.quantify(Op::Exists, &[other.0], partner);
            let claim = terms.make(Op::Implies, &[each.1, partner]);
            claims.push(terms.quantify(Op::Forall, &[each.0], claim));
        }
        let lengths = [result, sequence].map(|items| terms.make(Op::Len, &[items]));
        claims.push(terms.make(Op::LessEq, &lengths));
        let claims = terms.make(Op::And, &claims);
        let claims = junction(true, vec![apply("IsSeq", [general.whole.clone()]), self.formula(claims, Role::Given)?]);
        let body = apply("=>", [apply("IsSeq", [self.value(sequence)?]), claims]);
        self.fact(general, body);
        Ok(())
    }
}
