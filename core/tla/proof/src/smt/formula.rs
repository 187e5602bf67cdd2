//! Terms in the place of a formula.

use alloc::vec;
use alloc::vec::Vec;

use super::sexp::{Sexp, apply, atom, junction, quantified};
use super::{Encoded, Encoder, patterns};
use crate::Search;
use crate::logic::{Op, Term};

/// A quantifier over a listed set of at most this size is spelt out.
const LISTED: usize = 6;

/// What the solver will do with a formula. It picks among equivalent encodings, so soundness does not rest on it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Given,
    Wanted,
    Both,
}

impl Role {
    fn opposite(self) -> Self {
        match self {
            Self::Given => Self::Wanted,
            Self::Wanted => Self::Given,
            Self::Both => Self::Both,
        }
    }
}

/// What the form of a term says about its value.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Unknown,
    Function,
    Set,
    Scalar,
    Formula,
}

impl Encoder<'_, '_> {
    pub fn kind(&self, term: Term) -> Kind {
        use Op::*;
        match self.logic.terms.op(term) {
            Bool(_) | Not | And | Or | Implies | Equivalent | Equal | Forall | Exists | Schema(_) => Kind::Formula,
            In | Subset | Less | LessEq | IsFinite => Kind::Formula,
            Int(_) | String(_) | Add | Subtract | Multiply | Divide | Modulo | Power | Negate | Len | Cardinality => {
                Kind::Scalar
            }
            Set | Union | Intersection | Difference | Powerset | Flatten | Product | FunctionSet | RecordSet => {
                Kind::Set
            }
            Filter | Map | Strings | Nat | Integers | Range | Seq | Domain => Kind::Set,
            Function | Except | Tuple | Record | Concat | Append | Tail | SubSeq | SelectSeq => Kind::Function,
            If => self.logic.terms.args(term)[1..]
                .iter()
                .map(|&arm| self.kind(arm))
                .max()
                .unwrap_or(Kind::Unknown)
                .min(Kind::Scalar),
            _ => Kind::Unknown,
        }
    }

    fn formulas(&mut self, terms: &[Term], role: Role) -> Encoded<Vec<Sexp>> {
        terms.iter().map(|&term| self.formula(term, role)).collect()
    }

    pub fn formula(&mut self, term: Term, role: Role) -> Encoded {
        self.spend()?;
        self.logic.terms.obstacle(term).map_or(Ok(()), Err)?;
        let (op, args) = self.logic.terms.parts(term);
        Ok(match (op, &args[..]) {
            (Op::Bool(truth), _) => atom(if truth { "true" } else { "false" }),
            (Op::Not, _) => apply("not", self.formulas(&args, role.opposite())?),
            (Op::And | Op::Or, _) => junction(op == Op::And, self.formulas(&args, role)?),
            (Op::Implies, &[given, rest]) => {
                apply("=>", [self.formula(given, role.opposite())?, self.formula(rest, role)?])
            }
            (Op::Equivalent, _) => apply("=", self.formulas(&args, Role::Both)?),
            (Op::If, &[condition, then, otherwise]) => apply(
                "ite",
                [self.formula(condition, Role::Both)?, self.formula(then, role)?, self.formula(otherwise, role)?],
            ),
            (Op::Equal, &[left, right]) => self.equal(left, right, role)?,
            (Op::Forall | Op::Exists, _) => self.quantifier(term, op == Op::Forall, role)?,
            (Op::Schema(_), _) => return Err("a NEW operator in this place"),
            (Op::In, _) => apply("Mem", self.values(&args)?),
            (Op::Subset, _) => apply("Subset", self.values(&args)?),
            (Op::Less, _) => apply("Lt", self.values(&args)?),
            (Op::LessEq, _) => apply("Le", self.values(&args)?),
            (Op::IsFinite, _) => apply("Finite", self.values(&args)?),
            _ => apply("=", [self.value(term)?, atom("Yes")]),
        })
    }

    fn equal(&mut self, left: Term, right: Term, role: Role) -> Encoded {
        let ((op, lefts), (other, rights)) = (self.logic.terms.parts(left), self.logic.terms.parts(right));
        if op == other && matches!(op, Op::Tuple | Op::Record) && lefts.len() == rights.len() {
            // The names of fields are compared too. Both lists are sorted, so they are equal if the domains are.
            let pairs = lefts.into_iter().zip(rights).filter(|(left, right)| left != right);
            return Ok(junction(
                true,
                pairs.map(|(left, right)| self.equal(left, right, role)).collect::<Encoded<_>>()?,
            ));
        }
        let kinds = (self.kind(left), self.kind(right));
        if kinds == (Kind::Formula, Kind::Formula) {
            return Ok(apply("=", self.formulas(&[left, right], Role::Both)?));
        }
        let equality = match kinds.0.max(kinds.1) {
            _ if role == Role::Given => "=",
            Kind::Set => "SameSet",
            Kind::Function => "Same",
            Kind::Unknown if self.in_goal => "Same",
            Kind::Unknown if self.is_eager() => "SameSet",
            _ => "=",
        };
        Ok(apply(equality, self.values(&[left, right])?))
    }

    /// The elements of the set that bounds a quantifier, if it is a short list.
    fn listed(&mut self, lambda: Term, guard: Op) -> Option<(Vec<Term>, Term)> {
        let terms = &mut self.logic.terms;
        let body = *terms.args(lambda).first()?;
        let &[bound, rest] = terms.args(body) else { return None };
        let &[element, set] = terms.args(bound) else { return None };
        let form = [body, bound, element, set].map(|part| terms.op(part));
        let fits =
            form == [guard, Op::In, Op::Bound(0), Op::Set] && terms.loose(set) == 0 && terms.args(set).len() <= LISTED;
        fits.then(|| (terms.args(set).into(), terms.make(Op::Lambda, &[rest])))
    }

    /// Takes those of one kind that follow each other together, so that a pattern can have all their variables.
    fn quantifier(&mut self, mut term: Term, all: bool, role: Role) -> Encoded {
        let (op, guard) = if all { (Op::Forall, Op::Implies) } else { (Op::Exists, Op::And) };
        if let Some((elements, lambda)) = self.listed(self.logic.terms.args(term)[0], guard) {
            let cases: Vec<_> = elements.into_iter().map(|it| self.logic.terms.instantiate(lambda, it)).collect();
            return Ok(junction(all, self.formulas(&cases, role)?));
        }
        let (mut variables, mut guards) = (Vec::new(), Vec::new());
        loop {
            term = match self.logic.terms.parts(term) {
                (found, args) if found == op && self.listed(args[0], guard).is_none() => {
                    let (symbol, variable) = self.variable();
                    variables.push(variable);
                    self.logic.terms.instantiate(args[0], symbol)
                }
                (found, args) if found == guard && args.len() == 2 => {
                    guards.push(self.formula(args[0], if all { role.opposite() } else { role })?);
                    args[1]
                }
                _ => break,
            };
        }
        let (guards, body) = (junction(true, guards), self.formula(term, role)?);
        let body = if all { apply("=>", [guards, body]) } else { junction(true, vec![guards, body]) };
        let patterns = match self.search {
            Search::Guessing => Vec::new(),
            _ => patterns::choose(&variables, &body, self.is_eager()),
        };
        Ok(quantified(all, variables, body, patterns))
    }
}
