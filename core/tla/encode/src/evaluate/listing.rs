//! The possible elements of a set.

use alloc::vec::Vec;
use core::slice;

use ravel_circuit::Lit;
use ravel_tla_reference::Value;

use super::binders::Candidates;
use super::sets::Form;
use super::{Encoder, Operand};
use crate::builder::Encoded;
use crate::limits::ELEMENTS;
use crate::term::{Guarded, Term};

/// A set with more elements than this is listed only when nothing else will do.
const AT_HAND: u64 = 1024;

fn power(base: u64, exponent: u64) -> u64 {
    base.saturating_pow(exponent.min(64) as u32)
}

impl Operand<'_> {
    /// For a set, at least the number of its possible elements. Absent if that may be infinite.
    pub fn most(&self) -> Option<u64> {
        Some(match self {
            Operand::Set(set) => set.most?,
            Operand::Term(Term::Known(Value::Set(elements))) => elements.len() as u64,
            Operand::Term(Term::Open(open)) => open.set.as_ref().map_or(0, |set| set.1.len() as u64),
            _ => 0,
        })
    }

    pub fn is_at_hand(&self) -> bool {
        !matches!(self, Operand::Set(set) if set.most.is_none_or(|most| most > AT_HAND))
    }

    /// Whether its elements are the same in every state, as far as can be seen without listing them.
    pub(super) fn is_fixed(&self) -> bool {
        match self {
            Operand::Set(set) => matches!(set.form, Form::Range(Term::Known(_), Term::Known(_))),
            _ => matches!(self, Operand::Term(Term::Known(_))),
        }
    }
}

/// The least and the greatest possible element of a range.
pub fn span(low: &Term, high: &Term) -> Option<(i64, i64)> {
    Some((low.open().span()?.0, high.open().span()?.1)).filter(|(low, high)| low <= high)
}

impl Form<'_> {
    pub(super) fn most(&self) -> Option<u64> {
        Some(match self {
            Form::Nat | Form::Int | Form::Strings | Form::Any => return None,
            Form::Range(low, high) => span(low, high).map_or(0, |(low, high)| high.abs_diff(low).saturating_add(1)),
            Form::Seq(elements) => elements.most().filter(|&most| most == 0).map(|_| 1)?,
            Form::Powerset(elements) => power(2, elements.most()?),
            Form::Functions(domain, _) if domain.most() == Some(0) => 1,
            Form::Functions(domain, range) if domain.is_fixed() => power(range.most()?, domain.most()?),
            Form::Functions(keys, range) | Form::Partial(keys, range) => {
                power(range.most()?.saturating_add(1), keys.most()?)
            }
            Form::Fields(fields) if fields.iter().any(|field| field.1.most() == Some(0)) => 0,
            Form::Fields(fields) => {
                fields.iter().try_fold(1u64, |all, field| Some(all.saturating_mul(field.1.most()?)))?
            }
            Form::Union(parts) => parts.iter().try_fold(0u64, |all, part| Some(all.saturating_add(part.1.most()?)))?,
            Form::Restricted(set, ..) | Form::Filter(set, ..) => set.most()?,
            Form::Terms(terms) => terms.iter().fold(0, |all: u64, term| all.saturating_add(term.1.count())),
        })
    }
}

impl<'a> Encoder<'a> {
    pub(super) fn check_count(&self, count: u64) -> Encoded<()> {
        if count > ELEMENTS {
            Err(self.out.too_large("the elements of a set that is too large to list"))
        } else {
            Ok(())
        }
    }

    /// The possible elements of a set in ascending order, each with whether it is one.
    pub(crate) fn list(&mut self, set: &Operand<'a>) -> Encoded<Guarded> {
        let set = match set {
            Operand::Set(set) => set,
            Operand::Term(term) => {
                self.out.spend(set.most().unwrap_or(0) as usize)?;
                return Ok(self.out.members(term));
            }
            Operand::Rule(_) => return Ok(self.fail().open().atoms.clone()),
        };
        let (members, trouble) = match set.listed.get() {
            Some(known) => known.clone(),
            None => {
                let listed = self.apart(|this| this.nested(None, |this| this.list_anew(&set.form, set.most)))?;
                set.listed.get_or_init(|| listed).clone()
            }
        };
        self.out.spend(members.len())?;
        self.out.add_trouble(trouble);
        Ok(members)
    }

    fn list_anew(&mut self, form: &Form<'a>, most: Option<u64>) -> Encoded<Guarded> {
        let Some(most) = most else {
            self.unsupported("the elements of a set that is not finite");
            return Ok(Vec::new());
        };
        // These are often far smaller than their estimate.
        if !matches!(form, Form::Union(_) | Form::Restricted(..) | Form::Filter(..) | Form::Powerset(_)) {
            self.check_count(most)?;
        }
        let mut members = match form {
            _ if most == 0 => Vec::new(),
            Form::Range(low, high) => {
                let (least, most) = span(low, high).unwrap_or((1, 0));
                let member = |number| {
                    let number = Value::Int(number);
                    Ok((number.clone(), self.is_between(&Term::Known(number), low, high)?))
                };
                (least..=most).map(member).collect::<Encoded<_>>()?
            }
            Form::Powerset(elements) => {
                let (elements, mut sets) = (self.list(elements)?, Vec::from([(Vec::new(), Lit::TRUE)]));
                self.check_count(power(2, elements.len() as u64))?;
                for (element, lit) in elements {
                    sets = self.out.extended(sets, &[(None, Lit::TRUE), (Some(element), lit)])?;
                }
                sets.into_iter().map(|(elements, lit)| (Value::set(elements), lit)).collect()
            }
            Form::Functions(keys, range) | Form::Partial(keys, range) => {
                let (keys, is_partial) = (self.list(keys)?, matches!(form, Form::Partial(..)));
                let values = if keys.is_empty() { Vec::new() } else { self.list(range)? };
                let column = |(key, lit): (Value, Lit)| {
                    (key, if is_partial { Lit::TRUE } else { !lit }, self.out.guarded(values.clone(), lit))
                };
                let columns = keys.into_iter().map(column).collect();
                self.functions(columns)?
            }
            Form::Fields(fields) => {
                let column = |(key, set): &(Value, _)| Ok((key.clone(), Lit::FALSE, self.list(set)?));
                let columns = fields.iter().map(column).collect::<Encoded<_>>()?;
                self.functions(columns)?
            }
            Form::Union(parts) => self.list_union(parts.iter().map(|(guard, part)| (*guard, Ok(part))))?,
            Form::Terms(terms) => self.list_union(terms.iter().map(|(guard, term)| (*guard, Err(term))))?,
            Form::Restricted(set, other, inside) => {
                let mut members = self.list(set)?;
                let found = self.are_in(&members, other)?;
                members
                    .iter_mut()
                    .zip(found)
                    .for_each(|(it, found)| it.1 = self.out.aig.and(it.1, found.negated_if(!inside)));
                members
            }
            Form::Filter(set, bound, body, env) => {
                let mut members = self.list(set)?;
                for (element, lit) in &mut members {
                    *lit = self.and_then(*lit, |this| {
                        let inner = this.bind_argument(slice::from_ref(*bound), &Term::Known(element.clone()), env)?;
                        this.boolean(*body, &inner)
                    })?;
                }
                members
            }
            // `Seq({})`
            _ => Vec::from([(Value::tuple([]), Lit::TRUE)]),
        };
        members = self.out.gather(members);
        self.check_count(members.len() as u64)?;
        Ok(members)
    }

    /// Each part is a set or a single element.
    fn list_union<'p>(
        &mut self,
        parts: impl Iterator<Item = (Lit, Result<&'p Operand<'a>, &'p Term>)>,
    ) -> Encoded<Guarded>
    where
        'a: 'p,
    {
        let mut lists = Vec::new();
        for (guard, part) in parts {
            let members = match part {
                Ok(set) => self.under(&[guard], |this| this.list(set))?,
                Err(element) => self.out.cases(element)?,
            };
            lists.push(self.out.guarded(members, guard));
        }
        let (members, clash) = self.out.united(lists)?;
        self.out.fail_if(clash);
        Ok(members)
    }

    /// Each column is a key, whether a function may lack it, and its values.
    fn functions(&mut self, columns: Vec<(Value, Lit, Guarded)>) -> Encoded<Guarded> {
        let mut functions = Vec::from([(Vec::new(), Lit::TRUE)]);
        for (key, may_lack, values) in columns {
            let options = values.into_iter().map(|(value, lit)| (Some((key.clone(), value)), lit));
            functions = self.out.extended(functions, &options.chain([(None, may_lack)]).collect::<Vec<_>>())?;
        }
        Ok(functions.into_iter().map(|(pairs, lit)| (Value::function(pairs), lit)).collect())
    }

    /// For where neither the order nor a repeat matters, so that terms need not be split into cases.
    pub(super) fn candidates(&mut self, set: &Operand<'a>) -> Encoded<Candidates> {
        match set {
            Operand::Set(unlisted) if !set.is_at_hand() => match &unlisted.form {
                Form::Terms(terms) => return Ok(terms.clone()),
                Form::Union(parts) if unlisted.most.is_some_and(|most| most > ELEMENTS) => {
                    let mut all = Vec::new();
                    for (guard, part) in parts {
                        let some = self.under(&[*guard], |this| this.candidates(part))?;
                        all.extend(some.into_iter().map(|(lit, term)| (self.out.aig.and(*guard, lit), term)));
                    }
                    return Ok(all);
                }
                _ => {}
            },
            _ => {}
        }
        Ok(self.list(set)?.into_iter().map(|(value, lit)| (lit, Term::Known(value))).collect())
    }
}
