//! The `=` of TLA+, which says nothing about values such as `1` and `"one"`.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use ravel_circuit::Lit;
use ravel_tla_reference::{Value, distinct};

use super::{Function, Open, Term, guard_of};
use crate::builder::{Builder, Encoded, constant};

#[derive(Clone, Copy, Default)]
pub struct Comparison {
    pub same: Lit,
    /// True wherever the two are neither the same nor distinct, and perhaps elsewhere too.
    pub clash: Lit,
}

/// Whether any two of the values are sure to be either the same or distinct.
fn are_alike<'v>(values: impl Iterator<Item = &'v Value>) -> bool {
    let values: Vec<_> = values.filter(|value| !matches!(value, Value::Model { .. })).collect();
    let Some(&first) = values.first() else { return true };
    if values.iter().any(|&value| core::mem::discriminant(value) != core::mem::discriminant(first)) {
        return false;
    }
    let (mut elements, mut fields) = (Vec::new(), BTreeMap::<&Value, Vec<&Value>>::new());
    for value in values {
        match value {
            Value::Set(inner) => elements.extend(inner.iter()),
            Value::Function(pairs) => pairs.iter().for_each(|(key, value)| fields.entry(key).or_default().push(value)),
            _ => return true,
        }
    }
    elements.extend(fields.keys());
    fields.into_values().chain([elements]).all(|values| are_alike(values.into_iter()))
}

impl Builder {
    pub fn equal(&mut self, a: &Term, b: &Term) -> Encoded<Lit> {
        let Comparison { same, clash } = self.compare(a, b)?;
        self.fail_if(clash);
        Ok(same)
    }

    pub fn compare(&mut self, a: &Term, b: &Term) -> Encoded<Comparison> {
        if a.is(b) {
            return Ok(Comparison { same: Lit::TRUE, clash: Lit::FALSE });
        } else if let (Term::Known(a), Term::Known(b)) = (a, b) {
            return Ok(Comparison { same: Lit::FALSE, clash: constant(!distinct(a, b)) });
        }
        let (a, b) = (a.open(), b.open());
        let (few, many) = if a.atoms.len() < b.atoms.len() { (&a.atoms, &b.atoms) } else { (&b.atoms, &a.atoms) };
        self.spend(1 + few.len())?;
        let matches: Vec<_> = few.iter().map(|(value, lit)| self.aig.and(*lit, guard_of(many, value))).collect();
        let mut total = Comparison { same: self.aig.any(matches), clash: self.differ_in_kind(&a, &b) };
        let mut parts = Vec::new();
        if (a.word.is_some() || b.word.is_some())
            && let (Some(a), Some(b)) = (self.integer_part(&a)?, self.integer_part(&b)?)
        {
            parts.push((a.0, b.0, Comparison { same: self.words_equal(&a.1, &b.1), clash: Lit::FALSE }));
        }
        if let (Some(a), Some(b)) = (&a.set, &b.set) {
            parts.push((a.0, b.0, self.compare_sets(&a.1, &b.1)?));
        }
        if let (Some(a), Some(b)) = (&a.function, &b.function) {
            parts.push((a.0, b.0, self.compare_functions(&a.1, &b.1)?));
        }
        for (a, b, part) in parts {
            let (same, clash) = (self.aig.all([a, b, part.same]), self.aig.all([part.clash, a, b]));
            total = Comparison { same: self.aig.or(total.same, same), clash: self.aig.or(total.clash, clash) };
        }
        Ok(total)
    }

    fn differ_in_kind(&mut self, a: &Open, b: &Open) -> Lit {
        let kinds = |open: &Open| {
            let kind = |value: &Value| match value {
                Value::Bool(_) => Some(0),
                Value::Int(_) => Some(1),
                Value::String { .. } => Some(2),
                _ => None,
            };
            let mut kinds: Vec<_> = open.atoms.iter().filter_map(|atom| Some((kind(&atom.0)?, atom.1))).collect();
            kinds.extend(open.word.as_ref().map(|word| (1, word.0)));
            kinds.extend(open.set.as_ref().map(|set| (3, set.0)));
            kinds.extend(open.function.as_ref().map(|function| (4, function.0)));
            kinds
        };
        let (a, b, mut clash) = (kinds(a), kinds(b), Lit::FALSE);
        for kind in (0..5).filter(|&kind| a.iter().any(|it| it.0 == kind)) {
            let other = self.aig.any(b.iter().filter(|it| it.0 != kind).map(|it| it.1));
            if other != Lit::FALSE {
                let own = self.aig.any(a.iter().filter(|it| it.0 == kind).map(|it| it.1));
                let both = self.aig.and(own, other);
                clash = self.aig.or(clash, both);
            }
        }
        clash
    }

    pub fn same_members(&mut self, a: &[(Value, Lit)], b: &[(Value, Lit)]) -> Encoded<Lit> {
        self.spend(a.len() + b.len())?;
        let mut agreements: Vec<_> = a.iter().map(|(value, lit)| !self.aig.xor(*lit, guard_of(b, value))).collect();
        agreements.extend(b.iter().filter(|member| guard_of(a, &member.0) == Lit::FALSE).map(|member| !member.1));
        Ok(if agreements.contains(&Lit::FALSE) { Lit::FALSE } else { self.aig.all(agreements) })
    }

    fn compare_sets(&mut self, a: &[(Value, Lit)], b: &[(Value, Lit)]) -> Encoded<Comparison> {
        let (same, clash) = (self.same_members(a, b)?, self.rivals(a, b)?);
        // Sets of different sizes are distinct, whatever they hold.
        let sizes = |list: &[(Value, Lit)]| (list.iter().filter(|it| it.1 == Lit::TRUE).count(), list.len());
        let (a, b) = (sizes(a), sizes(b));
        let clash = if a.1 < b.0 || b.1 < a.0 { Lit::FALSE } else { clash };
        Ok(Comparison { same, clash: self.aig.and(clash, !same) })
    }

    fn compare_functions(&mut self, a: &Function, b: &Function) -> Encoded<Comparison> {
        let domains = self.compare_sets(&a.domain(), &b.domain())?;
        let (mut same, mut undivided, mut clash) = (domains.same, Vec::new(), Lit::FALSE);
        for (left, right) in a.entries.iter().filter_map(|entry| Some((entry, b.entry(&entry.key)?))) {
            if domains.same == Lit::FALSE {
                break;
            }
            let values = self.compare(&left.value, &right.value)?;
            if left.present == Lit::TRUE && (values.same, values.clash) == (Lit::FALSE, Lit::FALSE) {
                return Ok(Comparison { same: Lit::FALSE, clash: domains.clash });
            }
            let (agrees, clashes) = (self.aig.or(!left.present, values.same), self.aig.and(left.present, values.clash));
            (same, clash) = (self.aig.and(same, agrees), self.aig.or(clash, clashes));
            undivided.push(self.aig.or(agrees, clashes));
        }
        if clash != Lit::FALSE {
            clash = self.aig.all([clash, domains.same].into_iter().chain(undivided));
        }
        Ok(Comparison { same, clash: self.aig.or(clash, domains.clash) })
    }

    /// Whether each list has one of two values that are neither the same nor distinct.
    pub fn rivals(&mut self, a: &[(Value, Lit)], b: &[(Value, Lit)]) -> Encoded<Lit> {
        if a.len().min(b.len()) > 4 {
            self.spend(4 * (a.len() + b.len()))?;
            if are_alike(a.iter().chain(b).map(|item| &item.0)) {
                return Ok(Lit::FALSE);
            }
        }
        let mut clash = Lit::FALSE;
        for (value, lit) in a {
            self.spend(b.len() / 4)?;
            let rivals = b.iter().filter(|rival| !distinct(value, &rival.0) && *value != rival.0);
            let rival = self.aig.any(rivals.map(|rival| rival.1));
            let both = self.aig.and(rival, *lit);
            clash = self.aig.or(clash, both);
        }
        Ok(clash)
    }
}
