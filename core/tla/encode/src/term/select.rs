//! The term whose guard is true, among several.

use alloc::collections::BTreeMap;
use alloc::sync::Arc;
use alloc::vec::Vec;

use ravel_circuit::Lit;
use ravel_tla_reference::Value;

use super::{Entry, Function, Guarded, Open, Term};
use crate::builder::{Builder, Encoded};

/// Terms that are the same, with all their guards.
struct Group {
    guards: Vec<Lit>,
    open: Arc<Open>,
}

impl Builder {
    pub fn if_else(&mut self, condition: Lit, yes: Term, no: Term) -> Encoded<Term> {
        self.select(Vec::from([(condition, yes), (!condition, no)]))
    }

    /// At most one guard may be true. If none is, the result means nothing.
    pub fn select(&mut self, mut choices: Vec<(Lit, Term)>) -> Encoded<Term> {
        self.spend(choices.len())?;
        choices.retain(|choice| choice.0 != Lit::FALSE);
        let Some(first) = choices.iter().find(|choice| choice.0 == Lit::TRUE).or(choices.first()) else {
            return Ok(Term::void());
        };
        if first.0 == Lit::TRUE || choices.iter().all(|choice| choice.1.is(&first.1)) {
            return Ok(first.1.clone());
        }
        let parts = self.distinct_parts(choices);
        let has_word = parts.iter().any(|part| part.1.word.is_some());
        let is_atom = |atom: &&(Value, Lit)| !(has_word && matches!(atom.0, Value::Int(_)));
        let atoms = self.select_lists(parts.iter().map(|(guard, open)| (*guard, open.atoms.iter().filter(is_atom))))?;
        let word = if has_word { Some(self.select_words(&parts)?) } else { None };

        let sets: Vec<_> = parts.iter().filter_map(|(guard, open)| Some((*guard, &open.set.as_ref()?.1))).collect();
        let is_set = self.select_lits(&parts, |open| open.set.as_ref().map(|set| set.0));
        let set = Some((is_set, self.select_lists(sets.into_iter().map(|(guard, members)| (guard, members.iter())))?));

        let is_function = self.select_lits(&parts, |open| open.function.as_ref().map(|function| function.0));
        let function = Some((is_function, self.select_functions(&parts)?));
        Ok(Open { atoms, word, set, function, ..Open::default() }.finish())
    }

    /// Joins the choices that have one term. The commonest is then the one that is left over.
    fn distinct_parts(&mut self, choices: Vec<(Lit, Term)>) -> Vec<(Lit, Arc<Open>)> {
        let (mut groups, mut places) = (Vec::<Group>::new(), BTreeMap::new());
        for (guard, term) in choices {
            // An address only finds the group. The order is that of the choices.
            let key = match &term {
                Term::Known(value) => Ok(value.clone()),
                Term::Open(open) => Err(Arc::as_ptr(open).addr()),
            };
            let at = *places.entry(key).or_insert_with(|| {
                groups.push(Group { guards: Vec::new(), open: term.open() });
                groups.len() - 1
            });
            groups[at].guards.push(guard);
        }
        let usual =
            (0..groups.len()).max_by_key(|&at| groups[at].guards.len()).filter(|&at| groups[at].guards.len() > 1);
        let usual = usual.map(|at| groups.remove(at));
        let mut parts: Vec<_> = groups.into_iter().map(|group| (self.aig.any(group.guards), group.open)).collect();
        if let Some(usual) = usual {
            parts.push((!self.aig.any(parts.iter().map(|part| part.0)), usual.open));
        }
        parts
    }

    fn select_lits(&mut self, parts: &[(Lit, Arc<Open>)], lit: impl Fn(&Open) -> Option<Lit>) -> Lit {
        self.one_of(
            &mut parts.iter().map(|(guard, open)| (*guard, lit(open).unwrap_or(Lit::FALSE))).collect::<Vec<_>>(),
        )
    }

    fn select_lists<'t>(
        &mut self,
        lists: impl Iterator<Item = (Lit, impl Iterator<Item = &'t (Value, Lit)>)>,
    ) -> Encoded<Guarded> {
        let (mut guards, mut columns) = (Vec::new(), BTreeMap::<&Value, Vec<(usize, Lit)>>::new());
        for (guard, list) in lists {
            list.for_each(|(value, lit)| columns.entry(value).or_default().push((guards.len(), *lit)));
            guards.push(guard);
        }
        columns.into_iter().map(|(value, column)| Ok((value.clone(), self.select_column(&guards, &column)?))).collect()
    }

    /// `column` has a literal for some of the guards. For the others it is false.
    fn select_column(&mut self, guards: &[Lit], column: &[(usize, Lit)]) -> Encoded<Lit> {
        self.spend(2 * column.len())?;
        if 2 * column.len() <= guards.len() {
            let raised: Vec<_> = column.iter().map(|&(at, lit)| self.aig.and(guards[at], lit)).collect();
            return Ok(self.aig.any(raised));
        }
        let mut cases: Vec<_> = guards.iter().map(|&guard| (guard, Lit::FALSE)).collect();
        column.iter().for_each(|&(at, lit)| cases[at].1 = lit);
        Ok(self.one_of(&mut cases))
    }

    fn select_words(&mut self, parts: &[(Lit, Arc<Open>)]) -> Encoded<(Lit, super::Word)> {
        let (mut guards, mut words) = (Vec::new(), Vec::new());
        for (guard, open) in parts {
            let word = self.integer_part(open)?;
            guards.push((*guard, word.as_ref().map_or(Lit::FALSE, |word| word.0)));
            words.extend(word.map(|word| (*guard, word.1)));
        }
        Ok((self.one_of(&mut guards), self.select_word(&words)?))
    }

    fn select_functions(&mut self, parts: &[(Lit, Arc<Open>)]) -> Encoded<Function> {
        let (mut guards, mut is_sequence) = (Vec::new(), true);
        let mut columns = BTreeMap::<&Value, Vec<(usize, &Entry)>>::new();
        for (guard, open) in parts {
            let Some((_, function)) = &open.function else { continue };
            function
                .entries
                .iter()
                .for_each(|entry| columns.entry(&entry.key).or_default().push((guards.len(), entry)));
            guards.push(*guard);
            is_sequence &= function.is_sequence;
        }
        let mut entries = Vec::with_capacity(columns.len());
        for (key, column) in columns {
            let presence: Vec<_> = column.iter().map(|(at, entry)| (*at, entry.present)).collect();
            let present = self.select_column(&guards, &presence)?;
            let value = self.select(column.iter().map(|(at, entry)| (guards[*at], entry.value.clone())).collect())?;
            entries.push(Entry { key: key.clone(), present, value });
        }
        Ok(Function { entries, is_sequence })
    }
}
