//! One element of a set, where listing them all would cost too much.

use alloc::vec::Vec;
use core::slice;

use ravel_circuit::Lit;
use ravel_tla_reference::Value;

use super::binders::Candidates;
use super::listing::span;
use super::sets::Form;
use super::{Encoder, Operand};
use crate::builder::Encoded;
use crate::term::{Entry, Term, Word};

/// Up to this size a range is picked from case by case.
const LISTED_RANGE: u64 = 128;

impl<'a> Encoder<'a> {
    /// A term over fresh inputs, and whether it is in the set. The inputs can make it any element.
    pub(super) fn pick(&mut self, set: &Operand<'a>) -> Encoded<(Lit, Term)> {
        match set {
            Operand::Set(unlisted) if unlisted.most.is_some() => {
                self.nested(None, |this| this.pick_from(&unlisted.form, set))
            }
            _ => self.pick_listed(set),
        }
    }

    fn pick_listed(&mut self, set: &Operand<'a>) -> Encoded<(Lit, Term)> {
        let candidates = self.candidates(set)?;
        self.pick_among(candidates)
    }

    fn pick_among(&mut self, candidates: Candidates) -> Encoded<(Lit, Term)> {
        let choice = self.out.choice(candidates.len());
        let is_member =
            self.out.one_of(&mut choice.iter().zip(&candidates).map(|(&lit, it)| (lit, it.0)).collect::<Vec<_>>());
        Ok((is_member, self.out.select(choice.into_iter().zip(candidates).map(|(lit, it)| (lit, it.1)).collect())?))
    }

    fn pick_from(&mut self, form: &Form<'a>, set: &Operand<'a>) -> Encoded<(Lit, Term)> {
        match form {
            Form::Range(low, high) if set.most() > Some(LISTED_RANGE) => {
                let (least, most) = span(low, high).unwrap_or_default();
                let bits = (0..Word::width(least, most)).map(|_| self.out.input()).collect();
                let (word, is_within) = self.out.free_word(least, most, bits);
                let number = Term::word(word);
                Ok((self.and_then(is_within, |this| this.is_between(&number, low, high))?, number))
            }
            Form::Powerset(elements) => {
                let members = self.list(elements)?.into_iter().map(|(element, lit)| (element, self.maybe(lit)));
                Ok((Lit::TRUE, Term::set(members.collect())))
            }
            Form::Functions(keys, range) | Form::Partial(keys, range) => {
                let is_partial = matches!(form, Form::Partial(..));
                let keys = self.list(keys)?.into_iter();
                let columns =
                    keys.map(|(key, lit)| (key, if is_partial { self.maybe(lit) } else { lit }, range)).collect();
                self.pick_function(columns)
            }
            Form::Fields(fields) => {
                self.pick_function(fields.iter().map(|(key, set)| (key.clone(), Lit::TRUE, set)).collect())
            }
            Form::Union(parts) => {
                let mut candidates = Vec::new();
                for (guard, part) in parts {
                    let (is_member, element) = self.under(&[*guard], |this| this.pick(part))?;
                    candidates.push((self.out.aig.and(*guard, is_member), element));
                }
                self.pick_among(candidates)
            }
            Form::Restricted(base, other, inside) if !set.is_at_hand() => {
                let (is_member, element) = self.pick(base)?;
                Ok((self.and_then(is_member, |this| Ok(this.contains(other, &element)?.negated_if(!inside)))?, element))
            }
            Form::Filter(base, bound, body, env) if !set.is_at_hand() => {
                let (is_member, element) = self.pick(base)?;
                let passes = |this: &mut Self| {
                    let inner = this.bind_argument(slice::from_ref(*bound), &element, env)?;
                    this.boolean(*body, &inner)
                };
                Ok((self.and_then(is_member, passes)?, element))
            }
            _ => self.pick_listed(set),
        }
    }

    fn maybe(&mut self, possible: Lit) -> Lit {
        let input = self.out.input();
        self.out.aig.and(possible, input)
    }

    fn pick_function(&mut self, columns: Vec<(Value, Lit, &Operand<'a>)>) -> Encoded<(Lit, Term)> {
        let (mut entries, mut all) = (Vec::new(), Lit::TRUE);
        for (key, present, range) in columns {
            let (is_member, value) = self.under(&[present], |this| this.pick(range))?;
            let is_wrong = self.out.aig.and(present, !is_member);
            all = self.out.aig.and(all, !is_wrong);
            entries.push(Entry { key, present, value });
        }
        Ok((all, Term::function(entries, false)))
    }

    /// A few elements that an action is likely to take, if it takes any.
    pub(super) fn likely(&mut self, set: &Operand<'a>) -> Encoded<Candidates> {
        let form = match set {
            Operand::Set(unlisted) if !set.is_at_hand() => &unlisted.form,
            _ => return self.candidates(set),
        };
        let tries = match form {
            Form::Range(low, high) => Vec::from([low.clone(), high.clone()]),
            Form::Powerset(elements) => {
                let members = self.list(elements)?;
                let singles = members.iter().map(|member| Term::set(Vec::from([member.clone()])));
                singles.chain([Term::set(Vec::new()), Term::set(members.clone())]).collect()
            }
            Form::Functions(keys, range) => {
                let keys = self.list(keys)?;
                let entries = |value: Term| {
                    keys.iter().map(move |it| Entry { key: it.0.clone(), present: it.1, value: value.clone() })
                };
                self.likely(range)?
                    .into_iter()
                    .map(|(_, value)| Term::function(entries(value).collect(), false))
                    .collect()
            }
            Form::Fields(fields) => {
                let first = |(key, set): &(Value, _)| {
                    Ok((key.clone(), self.likely(set)?.pop().map_or_else(Term::void, |it| it.1)))
                };
                Vec::from([Term::record(fields.iter().map(first).collect::<Encoded<Vec<_>>>()?)])
            }
            Form::Restricted(base, ..) | Form::Filter(base, ..) => {
                self.likely(base)?.into_iter().map(|it| it.1).collect()
            }
            Form::Union(parts) => {
                let parts = parts.iter().map(|part| self.likely(&part.1)).collect::<Encoded<Vec<_>>>()?;
                parts.into_iter().flatten().map(|it| it.1).collect()
            }
            _ => return self.candidates(set),
        };
        let tested = |element: Term| {
            let (is_member, trouble) = self.apart(|this| this.contains(set, &element))?;
            Ok((self.out.aig.and(is_member, !trouble.lit), element))
        };
        tries.into_iter().filter(|element| element.count() > 0).map(tested).collect()
    }
}
