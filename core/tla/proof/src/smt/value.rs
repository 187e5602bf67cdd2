//! Terms in the place of a value.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use super::formula::{Kind, Role};
use super::sexp::{Sexp, apply, atom};
use super::{Encoded, Encoder};
use crate::logic::{Op, Symbol, Term};

/// Its function in `theory.smt2`.
fn in_theory(op: Op) -> Option<&'static str> {
    Some(match op {
        Op::Bool(true) => "Yes",
        Op::Bool(false) => "No",
        Op::Union => "Cup",
        Op::Intersection => "Cap",
        Op::Difference => "Minus",
        Op::Powerset => "Pow",
        Op::Flatten => "Flat",
        Op::FunctionSet => "Funs",
        Op::Strings => "Strings",
        Op::Nat => "Nats",
        Op::Integers => "Ints",
        Op::Range => "Range",
        Op::Seq => "Seqs",
        Op::Apply => "App",
        Op::Domain => "Dom",
        Op::Except => "Except",
        Op::Add => "Add",
        Op::Subtract => "Sub",
        Op::Multiply => "Mul",
        Op::Divide => "Div",
        Op::Modulo => "Mod",
        Op::Power => "Exp",
        Op::Negate => "Neg",
        Op::Len => "Len",
        Op::Concat => "Cat",
        Op::Append => "Append",
        Op::Tail => "Tail",
        Op::SubSeq => "Slice",
        Op::Cardinality => "Card",
        _ => return None,
    })
}

pub fn numeral(number: i64) -> String {
    if number < 0 { format!("(- {})", number.unsigned_abs()) } else { number.to_string() }
}

impl Encoder<'_, '_> {
    pub fn values(&mut self, terms: &[Term]) -> Encoded<Vec<Sexp>> {
        terms.iter().map(|&term| self.value(term)).collect()
    }

    pub fn value(&mut self, term: Term) -> Encoded {
        self.spend()?;
        let (op, args) = self.logic.terms.parts(term);
        if let Some(name) = in_theory(op) {
            if matches!(op, Op::Multiply | Op::Divide | Op::Modulo) {
                self.arithmetic(op, name, &args);
            }
            return Ok(apply(name, self.values(&args)?));
        }
        let has_lambda = args.iter().any(|&arg| self.logic.terms.op(arg) == Op::Lambda);
        Ok(match (op, &args[..]) {
            _ if self.kind(term) == Kind::Formula => {
                apply("ite", [self.formula(term, Role::Both)?, atom("Yes"), atom("No")])
            }
            _ if has_lambda => self.binder(term)?,
            (Op::Int(number), _) => apply("Num", [atom(&numeral(number))]),
            (Op::String(text), _) => {
                let (name, new) = self.name(term, &self.logic.development.spec[text], 0);
                self.strings.extend(new.then(|| name.clone()));
                atom(&name)
            }
            (Op::Symbol(..) | Op::Prime, _) => self.call(term, &[])?,
            (Op::Call, &[head, ref rest @ ..]) => self.call(head, rest)?,
            (Op::If, &[condition, then, otherwise]) => {
                apply("ite", [self.formula(condition, Role::Both)?, self.value(then)?, self.value(otherwise)?])
            }
            (Op::Set | Op::Tuple | Op::Product | Op::Case, _) => {
                apply(&self.family(op, args.len()), self.values(&args)?)
            }
            (Op::Record | Op::RecordSet, _) => {
                let (fields, values): (Vec<_>, Vec<_>) = args.chunks(2).map(|field| (field[0], field[1])).unzip();
                apply(&self.record(op, fields)?, self.values(&values)?)
            }
            (Op::Unsupported(what), _) => return Err(what),
            _ => return Err("an operator in the place of a value"),
        })
    }

    fn call(&mut self, head: Term, args: &[Term]) -> Encoded {
        let (spec, terms) = (&self.logic.development.spec, &self.logic.terms);
        let primed = terms.op(head) == Op::Prime;
        let hint = match terms.op(if primed { terms.args(head)[0] } else { head }) {
            Op::Symbol(Symbol::Variable(var), _) => &spec[var].name,
            Op::Symbol(Symbol::Def(def), _) => &spec[def].name,
            Op::Symbol(Symbol::Local(local), _) => &spec[local].name,
            Op::Symbol(..) => "",
            _ => return Err("a call of something that is no operator"),
        };
        let (name, _) = self.name(head, &[hint, if primed { "Next" } else { "" }].concat(), args.len());
        self.compare_arguments(&name, args);
        Ok(apply(&name, self.values(args)?))
    }
}
