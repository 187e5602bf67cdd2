//! The operators of the language and of the standard modules, as terms. Those that are defined by others are spelt out.

use ravel_tla_resolve::{Builtin, InstanceId};

use super::{Op, Symbol, Term, Terms};

fn primitive(builtin: Builtin) -> Option<Op> {
    macro_rules! ops {
        ($($same:ident)*; $($from:ident => $to:ident),*) => {
            match builtin {
                $(Builtin::$same => Some(Op::$same),)*
                $(Builtin::$from => Some(Op::$to),)*
                _ => None,
            }
        };
    }
    ops! {
        And Or Not Implies Equivalent Equal Set In Union Intersection Difference Powerset Flatten Product FunctionSet
        Strings Tuple Apply Domain Prime Always Eventually Nat Add Subtract Multiply Divide Modulo Power Less LessEq Range
        Seq Len Concat Append Tail SubSeq SelectSeq Cardinality Negate;
        SubsetEq => Subset, Int => Integers, IsFiniteSet => IsFinite
    }
}

/// `instance` is the one in whose text the operator stands.
pub fn apply(terms: &mut Terms, builtin: Builtin, args: &[Term], instance: InstanceId) -> Term {
    if let Some(op) = primitive(builtin) {
        return terms.make(op, args);
    }
    let nested = |terms: &mut Terms, ops: &[Op], args: &[Term]| {
        let inner = terms.make(ops[0], args);
        ops[1..].iter().fold(inner, |inner, &op| terms.make(op, &[inner]))
    };
    match (builtin, args) {
        (Builtin::NotEqual, _) => nested(terms, &[Op::Equal, Op::Not], args),
        (Builtin::NotIn, _) => nested(terms, &[Op::In, Op::Not], args),
        (Builtin::Greater, &[left, right]) => terms.make(Op::Less, &[right, left]),
        (Builtin::GreaterEq, &[left, right]) => terms.make(Op::LessEq, &[right, left]),
        (Builtin::Booleans, _) => {
            let both = [false, true].map(|truth| terms.leaf(Op::Bool(truth)));
            terms.make(Op::Set, &both)
        }
        (Builtin::Head, &[sequence]) => {
            let one = terms.leaf(Op::Int(1));
            terms.make(Op::Apply, &[sequence, one])
        }
        (Builtin::Print | Builtin::Eval, &[.., value]) => value,
        (Builtin::Assert, &[condition, _]) => {
            let parts = [condition, terms.leaf(Op::Bool(true)), unknown(terms, builtin, args)];
            terms.make(Op::If, &parts)
        }
        (Builtin::MapsTo, &[key, value]) => {
            let (domain, any) = (terms.make(Op::Set, &[key]), terms.fresh());
            let body = terms.bind(any, value);
            terms.make(Op::Function, &[domain, body])
        }
        (Builtin::Merge, &[first, second]) => merge(terms, first, second),

        (Builtin::Unchanged, &[value]) => unchanged(terms, value),
        (Builtin::Enabled, _) => terms.make(Op::Enabled(instance), args),
        (Builtin::Square, &[action, subscript]) => {
            let stutters = unchanged(terms, subscript);
            terms.make(Op::Or, &[action, stutters])
        }
        (Builtin::Angle, &[action, subscript]) => angle(terms, action, subscript),
        (Builtin::LeadsTo, &[cause, effect]) => {
            let effect = terms.make(Op::Eventually, &[effect]);
            nested(terms, &[Op::Implies, Op::Always], &[cause, effect])
        }
        (Builtin::WeakFairness | Builtin::StrongFairness, &[action, subscript]) => {
            let step = angle(terms, action, subscript);
            let disabled = nested(terms, &[Op::Enabled(instance), Op::Not], &[step]);
            let (often, for_good) = ([Op::Eventually, Op::Always], [Op::Always, Op::Eventually]);
            let excused = nested(terms, if builtin == Builtin::WeakFairness { &often } else { &for_good }, &[disabled]);
            let taken = nested(terms, &often, &[step]);
            terms.make(Op::Or, &[excused, taken])
        }
        (Builtin::Compose, _) => terms.unsupported(r"`\cdot`"),
        (Builtin::WhilePlus, _) => terms.unsupported("`-+->`"),
        _ => unknown(terms, builtin, args),
    }
}

fn unknown(terms: &mut Terms, builtin: Builtin, args: &[Term]) -> Term {
    let head = terms.constant(Symbol::Builtin(builtin));
    terms.call(head, args)
}

fn unchanged(terms: &mut Terms, value: Term) -> Term {
    let next = terms.make(Op::Prime, &[value]);
    terms.make(Op::Equal, &[next, value])
}

fn angle(terms: &mut Terms, action: Term, subscript: Term) -> Term {
    let stutters = unchanged(terms, subscript);
    let changes = terms.not(stutters);
    terms.make(Op::And, &[action, changes])
}

fn merge(terms: &mut Terms, first: Term, second: Term) -> Term {
    let key = terms.fresh();
    let domains = [first, second].map(|function| terms.make(Op::Domain, &[function]));
    let [preferred, other] = [first, second].map(|function| terms.make(Op::Apply, &[function, key]));
    let in_first = terms.make(Op::In, &[key, domains[0]]);
    let value = terms.make(Op::If, &[in_first, preferred, other]);
    let parts = [terms.make(Op::Union, &domains), terms.bind(key, value)];
    terms.make(Op::Function, &parts)
}
