//! Sets whose possible elements are listed.

use alloc::vec::Vec;

use ravel_circuit::Lit;
use ravel_tla_reference::Value;

use super::{Guarded, Term, guard_of};
use crate::builder::{Builder, Encoded};

impl Builder {
    /// Whether `x` is each of the ascending values.
    pub fn matches<'v>(&mut self, x: &Term, values: impl ExactSizeIterator<Item = &'v Value>) -> Encoded<Vec<Lit>> {
        self.spend(values.len())?;
        if x.count() <= 2 * values.len() as u64 {
            let cases = self.cases(x)?;
            return Ok(values.map(|value| guard_of(&cases, value)).collect());
        }
        values.map(|value| Ok(self.compare(x, &Term::Known(value.clone()))?.same)).collect()
    }

    pub fn is_listed(&mut self, x: &Term, members: &[(Value, Lit)]) -> Encoded<Lit> {
        let (found, clash) = if x.count() <= 2 * members.len() as u64 {
            let cases = self.cases(x)?;
            let mut found: Vec<_> = cases.iter().map(|(value, lit)| (*lit, guard_of(members, value))).collect();
            let found = self.one_of(&mut found);
            (found, if found == Lit::TRUE { Lit::FALSE } else { self.rivals(&cases, members)? })
        } else {
            let (mut found, mut clash) = (Lit::FALSE, Lit::FALSE);
            for (value, lit) in members {
                let comparison = self.compare(x, &Term::Known(value.clone()))?;
                let (same, clashes) = (self.aig.and(*lit, comparison.same), self.aig.and(*lit, comparison.clash));
                (found, clash) = (self.aig.or(found, same), self.aig.or(clash, clashes));
            }
            (found, clash)
        };
        self.fail_if_both(clash, !found);
        Ok(found)
    }

    /// For each member of `a`, whether `b` has it.
    pub fn are_listed(&mut self, a: &[(Value, Lit)], b: &[(Value, Lit)]) -> Encoded<Vec<Lit>> {
        self.spend(a.len())?;
        let clash = self.rivals(a, b)?;
        self.fail_if(clash);
        Ok(a.iter().map(|member| guard_of(b, &member.0)).collect())
    }

    /// The union, and whether its elements fail to be distinct.
    pub fn united(&mut self, mut parts: Vec<Guarded>) -> Encoded<(Guarded, Lit)> {
        let clash = match &parts[..] {
            [a, b] => Some(self.rivals(a, b)?),
            _ => None,
        };
        let all = parts.drain(..).flatten().collect::<Vec<_>>();
        self.spend(all.len())?;
        let all = self.gather(all);
        let clash = clash.map_or_else(|| self.rivals(&all, &all), Ok)?;
        Ok((all, clash))
    }

    /// The members, each only under a condition.
    pub fn guarded(&mut self, mut members: Guarded, condition: Lit) -> Guarded {
        members.iter_mut().for_each(|member| member.1 = self.aig.and(member.1, condition));
        members.retain(|member| member.1 != Lit::FALSE);
        members
    }
}
