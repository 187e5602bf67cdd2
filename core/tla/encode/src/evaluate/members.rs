//! Membership, which follows the way in which a set is built.

use alloc::vec::Vec;
use core::slice;

use ravel_circuit::Lit;
use ravel_tla_reference::Value;
use ravel_tla_resolve::{Builtin, ExprId};

use super::sets::Form;
use super::{Encoder, Env, Operand};
use crate::builder::Encoded;
use crate::term::{Function, Kind, Term, guard_of};
use crate::trouble::Trouble;

fn is_model_value(value: &Value) -> bool {
    matches!(value, Value::Model { .. })
}

impl<'a> Encoder<'a> {
    #[inline(never)]
    pub(super) fn set_relation(&mut self, op: Builtin, args: &[ExprId], env: &Env<'a>) -> Encoded<Lit> {
        if op == Builtin::SubsetEq {
            let (subset, set) = (self.set(args[0], env)?, self.set(args[1], env)?);
            return self.includes(&set, &subset);
        }
        let (x, set) = (self.settled(args[0], env)?, self.set(args[1], env)?);
        Ok(self.contains(&set, &x)?.negated_if(op == Builtin::NotIn))
    }

    fn includes(&mut self, set: &Operand<'a>, subset: &Operand<'a>) -> Encoded<Lit> {
        let mut all = Lit::TRUE;
        if let Operand::Term(_) = subset {
            let members = self.list(subset)?;
            for (member, found) in members.iter().zip(self.are_in(&members, set)?) {
                let is_missing = self.out.aig.and(member.1, !found);
                all = self.out.aig.and(all, !is_missing);
            }
            return Ok(all);
        }
        for (guard, element) in self.candidates(subset)? {
            all = self.each_in(all, guard, &element, set)?;
        }
        Ok(all)
    }

    /// `so_far /\ (guard => x \in set)`
    fn each_in(&mut self, so_far: Lit, guard: Lit, x: &Term, set: &Operand<'a>) -> Encoded<Lit> {
        self.and_then(so_far, |this| Ok(!this.and_then(guard, |this| Ok(!this.contains(set, x)?))?))
    }

    /// For each of the members, whether the set has it. That means nothing where it is no member.
    pub(super) fn are_in(&mut self, members: &[(Value, Lit)], set: &Operand<'a>) -> Encoded<Vec<Lit>> {
        if let Operand::Term(_) = set {
            let others = self.list(set)?;
            return self.out.are_listed(members, &others);
        }
        let is_in =
            |(value, lit): &(Value, Lit)| self.under(&[*lit], |this| this.contains(set, &Term::Known(value.clone())));
        members.iter().map(is_in).collect()
    }

    pub(super) fn contains(&mut self, set: &Operand<'a>, x: &Term) -> Encoded<Lit> {
        match (set, x) {
            (Operand::Set(set), _) => self.nested(None, |this| this.has(&set.form, x)),
            (Operand::Term(Term::Known(Value::Set(all))), Term::Known(x)) if all.binary_search(x).is_ok() => {
                Ok(Lit::TRUE)
            }
            (Operand::Term(Term::Open(open)), _) if let Some((Lit::TRUE, members)) = &open.set => {
                self.out.is_listed(x, members)
            }
            _ => {
                let members = self.list(set)?;
                self.out.is_listed(x, &members)
            }
        }
    }

    pub(super) fn is_between(&mut self, x: &Term, low: &Term, high: &Term) -> Encoded<Lit> {
        let (below, above) = (self.out.less(x, low)?, self.out.less(high, x)?);
        Ok(self.out.aig.and(!below, !above))
    }

    fn has(&mut self, form: &Form<'a>, x: &Term) -> Encoded<Lit> {
        match form {
            Form::Any => Ok(Lit::TRUE),
            Form::Union(parts) => self.in_any(parts.iter().cloned(), x),
            Form::Terms(terms) => {
                let (mut found, mut clash) = (Lit::FALSE, Lit::FALSE);
                for (guard, term) in terms {
                    let comparison = self.out.compare(x, term)?;
                    let aig = &mut self.out.aig;
                    let (same, clashes) = (aig.and(*guard, comparison.same), aig.and(*guard, comparison.clash));
                    (found, clash) = (aig.or(found, same), aig.or(clash, clashes));
                }
                self.out.fail_if_both(clash, !found);
                Ok(found)
            }
            Form::Restricted(set, other, inside) => {
                let first = self.contains(set, x)?;
                self.and_then(first, |this| Ok(this.contains(other, x)?.negated_if(!inside)))
            }
            Form::Filter(set, bound, body, env) => {
                let first = self.contains(set, x)?;
                self.and_then(first, |this| {
                    let inner = this.bind_argument(slice::from_ref(*bound), x, env)?;
                    this.boolean(*body, &inner)
                })
            }
            _ => self.has_shape(form, x),
        }
    }

    /// An error from a part counts only if no part has it.
    fn in_any(&mut self, parts: impl Iterator<Item = (Lit, Operand<'a>)>, x: &Term) -> Encoded<Lit> {
        let (mut found, mut troubles) = (Lit::FALSE, Vec::<Trouble>::new());
        for (guard, part) in parts {
            if found != Lit::TRUE {
                let (has, trouble) = self.apart(|this| this.and_then(guard, |this| this.contains(&part, x)))?;
                let surely = self.out.aig.and(has, !trouble.lit);
                found = self.out.aig.or(found, surely);
                troubles.push(trouble);
            }
        }
        for trouble in troubles {
            let trouble = trouble.only_if(&mut self.out.aig, !found);
            self.out.add_trouble(trouble);
        }
        Ok(found)
    }

    /// Membership in a set whose elements are all of one kind. It is an error if `x` is of another, and no model value.
    fn has_shape(&mut self, form: &Form<'a>, x: &Term) -> Encoded<Lit> {
        let open = x.open();
        let demand_integer = |this: &mut Self| {
            this.out.demand(&open, Some(Kind::Word), |atom| is_model_value(atom) || matches!(atom, Value::Int(_)));
            Ok(this.out.is_integer(&open))
        };
        match form {
            Form::Int => demand_integer(self),
            Form::Nat => {
                let is_integer = demand_integer(self)?;
                self.and_then(is_integer, |this| Ok(!this.out.less(x, &Term::Known(Value::Int(0)))?))
            }
            Form::Range(low, high) => {
                let has_any = !self.out.less(high, low)?;
                let is_integer = self.under(&[has_any], demand_integer)?;
                self.and_then(is_integer, |this| this.is_between(x, low, high))
            }
            Form::Strings => {
                let is_string = |atom: &Value| matches!(atom, Value::String { .. });
                self.out.demand(&open, None, |atom| is_model_value(atom) || is_string(atom));
                Ok(self.out.one_of(
                    &mut open
                        .atoms
                        .iter()
                        .map(|atom| (atom.1, Lit::FALSE.negated_if(is_string(&atom.0))))
                        .collect::<Vec<_>>(),
                ))
            }
            Form::Powerset(elements) => {
                self.out.demand(&open, Some(Kind::Set), is_model_value);
                let Some((is_set, members)) = &open.set else { return Ok(Lit::FALSE) };
                self.and_then(*is_set, |this| this.includes(elements, &Term::set(members.clone()).into()))
            }
            _ => {
                self.out.demand(&open, Some(Kind::Function), is_model_value);
                let Some((is_function, function)) = &open.function else { return Ok(Lit::FALSE) };
                self.and_then(*is_function, |this| this.has_function(form, function))
            }
        }
    }

    fn has_function(&mut self, form: &Form<'a>, function: &Function) -> Encoded<Lit> {
        let mut all = match form {
            Form::Seq(_) => self.out.as_sequence(function).0,
            Form::Functions(domain, _) if domain.most().is_none() => {
                self.unsupported("a function whose domain is not finite");
                Lit::FALSE
            }
            Form::Functions(domain, _) => {
                let keys = self.list(domain)?;
                self.out.same_members(&function.domain(), &keys)?
            }
            Form::Partial(keys, _) => {
                let keys = self.list(keys)?;
                let clash = self.out.rivals(&function.domain(), &keys)?;
                self.out.fail_if(clash);
                let strays =
                    function.entries.iter().map(|entry| self.out.aig.and(entry.present, !guard_of(&keys, &entry.key)));
                let strays: Vec<_> = strays.collect();
                !self.out.aig.any(strays)
            }
            Form::Fields(fields) => {
                let keys: Vec<_> = fields.iter().map(|field| (field.0.clone(), Lit::TRUE)).collect();
                self.out.same_members(&function.domain(), &keys)?
            }
            _ => Lit::FALSE,
        };
        for entry in &function.entries {
            let range = match form {
                Form::Seq(range) | Form::Functions(_, range) | Form::Partial(_, range) => Some(range),
                Form::Fields(fields) => fields.iter().find(|field| field.0 == entry.key).map(|field| &field.1),
                _ => None,
            };
            if let Some(range) = range {
                all = self.each_in(all, entry.present, &entry.value, range)?;
            }
        }
        Ok(all)
    }
}
