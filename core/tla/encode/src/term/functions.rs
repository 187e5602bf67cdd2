//! Functions whose possible keys are listed.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use ravel_circuit::Lit;
use ravel_tla_reference::Value;

use super::{Entry, Function, Kind, Term};
use crate::builder::{Builder, Encoded, constant};

/// Where a key is in a function.
pub struct Lookup {
    pub found: Lit,
    /// Each entry that it may be, with whether it is.
    pub places: Vec<(usize, Lit)>,
    pub value: Term,
}

impl Builder {
    pub fn lookup(&mut self, function: &Function, key: &Term) -> Encoded<Lookup> {
        let entries = &function.entries;
        let (found, places): (_, Vec<_>) = if key.count() <= 4 * entries.len() as u64 {
            let place = |(value, lit)| (entries.binary_search_by(|entry| entry.key.cmp(&value)).ok(), lit);
            let cases: Vec<_> = self.cases(key)?.into_iter().map(place).collect();
            let presence = |&(at, lit): &(Option<usize>, Lit)| (lit, at.map_or(Lit::FALSE, |at| entries[at].present));
            let found = self.one_of(&mut cases.iter().map(presence).collect::<Vec<_>>());
            (found, cases.into_iter().filter_map(|(at, lit)| Some((at?, lit))).collect())
        } else {
            let matches = self.matches(key, entries.iter().map(|entry| &entry.key))?;
            let hits: Vec<_> =
                matches.iter().zip(entries).map(|(&lit, entry)| self.aig.and(lit, entry.present)).collect();
            (self.aig.any(hits), matches.into_iter().enumerate().filter(|place| place.1 != Lit::FALSE).collect())
        };
        let value = self.select(places.iter().map(|&(at, lit)| (lit, entries[at].value.clone())).collect())?;
        Ok(Lookup { found, places, value })
    }

    pub fn applied(&mut self, function: &Term, key: &Term) -> Encoded<Term> {
        if let (Term::Known(Value::Function(pairs)), Term::Known(key)) = (function, key) {
            let value = pairs.at(key);
            self.fail_if(constant(value.is_none()));
            return Ok(value.cloned().map_or_else(Term::void, Term::Known));
        }
        let open = function.open();
        self.demand(&open, Some(Kind::Function), |_| false);
        let Some((_, function)) = &open.function else { return Ok(Term::void()) };
        let Lookup { found, value, .. } = self.lookup(function, key)?;
        self.fail_if(!found);
        Ok(value)
    }

    /// The function with a new value at these places.
    pub fn changed(&mut self, mut function: Function, places: &[(usize, Lit)], value: &Term) -> Encoded<Term> {
        for &(at, lit) in places {
            let entry = &mut function.entries[at];
            entry.value = self.if_else(lit, value.clone(), entry.value.clone())?;
        }
        Ok(Term::function(function.entries, function.is_sequence))
    }

    /// `key :> value`
    pub fn maps_to(&mut self, key: &Term, value: &Term) -> Encoded<Term> {
        let entries = self.cases(key)?.into_iter().map(|(key, present)| Entry { key, present, value: value.clone() });
        Ok(Term::function(entries.collect(), false))
    }

    /// `first @@ second`
    pub fn merged(&mut self, first: &Term, second: &Term) -> Encoded<Term> {
        let (first, second) = (self.table(first), self.table(second));
        let clash = self.rivals(&first.domain(), &second.domain())?;
        self.fail_if(clash);
        let mut entries: BTreeMap<_, _> = second.entries.into_iter().map(|entry| (entry.key.clone(), entry)).collect();
        for mut entry in first.entries {
            if let Some(other) = entries.remove(&entry.key) {
                entry.value = self.if_else(entry.present, entry.value, other.value)?;
                entry.present = self.aig.or(entry.present, other.present);
            }
            entries.insert(entry.key.clone(), entry);
        }
        Ok(Term::function(entries.into_values().collect(), false))
    }
}
