//! A term as the list of the values that it may have.

use alloc::vec::Vec;

use ravel_circuit::Lit;
use ravel_tla_reference::Value;

use super::{Function, Guarded, Term};
use crate::builder::{Builder, Encoded};
use crate::limits::ELEMENTS;

impl Term {
    /// At least as many as it has cases.
    pub fn count(&self) -> u64 {
        let Term::Open(open) = self else { return 1 };
        let word = open.word.as_ref().map_or(0, |word| word.1.count());
        let set = open.set.as_ref().map_or(0, |(_, members)| {
            2u64.saturating_pow(members.iter().filter(|member| member.1 != Lit::TRUE).count() as u32)
        });
        let function = open.function.as_ref().map_or(0, |function| function.1.count());
        [word, set, function].into_iter().fold(open.atoms.len() as u64, u64::saturating_add)
    }
}

impl Function {
    fn count(&self) -> u64 {
        let (mut going_on, mut ended) = (1u64, 0u64);
        for entry in &self.entries {
            let may_lack = entry.present != Lit::TRUE;
            ended = ended.saturating_add(if may_lack && self.is_sequence { going_on } else { 0 });
            going_on =
                going_on.saturating_mul(entry.value.count().saturating_add((may_lack && !self.is_sequence).into()));
        }
        going_on.saturating_add(ended)
    }
}

impl Builder {
    pub fn cases(&mut self, term: &Term) -> Encoded<Guarded> {
        let open = match term {
            Term::Known(value) => return Ok(Vec::from([(value.clone(), Lit::TRUE)])),
            Term::Open(open) => open,
        };
        if term.count() > ELEMENTS {
            return Err(self.too_large("a value with too many cases as an element of a set, a key or an argument"));
        }
        self.spend(term.count() as usize)?;
        let mut cases = open.atoms.clone();
        if let Some((guard, word)) = &open.word {
            for number in word.low..=word.high {
                let is = self.word_is(word, number);
                cases.push((Value::Int(number), self.aig.and(*guard, is)));
            }
        }
        if let Some((guard, members)) = &open.set {
            let mut sets = Vec::from([(Vec::new(), *guard)]);
            for (element, lit) in members {
                sets = self.extended(sets, &[(None, !*lit), (Some(element.clone()), *lit)])?;
            }
            cases.extend(sets.into_iter().map(|(elements, lit)| (Value::set(elements), lit)));
        }
        if let Some((guard, function)) = &open.function {
            cases.extend(self.function_cases(*guard, function)?);
        }
        Ok(self.gather(cases))
    }

    fn function_cases(&mut self, guard: Lit, function: &Function) -> Encoded<Guarded> {
        let (mut going_on, mut ended) = (Vec::from([(Vec::new(), guard)]), Vec::new());
        for entry in &function.entries {
            let mut options = Vec::new();
            if function.is_sequence {
                ended.extend(self.extended(going_on.clone(), &[(None, !entry.present)])?);
            } else {
                options.push((None, !entry.present));
            }
            for (value, lit) in self.cases(&entry.value)? {
                options.push((Some((entry.key.clone(), value)), self.aig.and(entry.present, lit)));
            }
            going_on = self.extended(going_on, &options)?;
        }
        Ok(going_on.into_iter().chain(ended).map(|(pairs, lit)| (Value::function(pairs), lit)).collect())
    }

    /// Each list with each option, which may add an item to it.
    pub fn extended<T: Clone>(
        &mut self,
        lists: Vec<(Vec<T>, Lit)>,
        options: &[(Option<T>, Lit)],
    ) -> Encoded<Vec<(Vec<T>, Lit)>> {
        let mut longer = Vec::new();
        for (list, guard) in lists {
            self.spend(options.len() * (1 + list.len()))?;
            for (item, lit) in options {
                let lit = self.aig.and(guard, *lit);
                if lit != Lit::FALSE {
                    longer.push((list.iter().chain(item).cloned().collect(), lit));
                }
            }
        }
        Ok(longer)
    }

    /// The term that has these cases.
    pub fn of_cases(&mut self, cases: Guarded) -> Encoded<Term> {
        let cases = self.gather(cases);
        if cases.iter().all(|case| case.0.depth() == 0) {
            return Ok(Term::atoms(cases));
        }
        self.select(cases.into_iter().map(|(value, lit)| (lit, Term::Known(value))).collect())
    }

    /// Applies an operator on values to each combination of cases. Where it gives nothing, that is an error.
    pub fn by_cases(&mut self, terms: &[Term], mut operator: impl FnMut(&[Value]) -> Option<Value>) -> Encoded<Term> {
        if terms.iter().map(Term::count).fold(1, u64::saturating_mul) > ELEMENTS {
            return Err(self.too_large("arguments with too many cases"));
        }
        let mut combinations = Vec::from([(Vec::new(), Lit::TRUE)]);
        for term in terms {
            let options: Vec<_> = self.cases(term)?.into_iter().map(|(value, lit)| (Some(value), lit)).collect();
            combinations = self.extended(combinations, &options)?;
        }
        let (mut cases, mut failed) = (Vec::new(), Lit::FALSE);
        for (arguments, lit) in combinations {
            match operator(&arguments).filter(Value::is_concrete) {
                Some(value) => cases.push((value, lit)),
                None => failed = self.aig.or(failed, lit),
            }
        }
        self.fail_if(failed);
        self.of_cases(cases)
    }
}
