//! The finite set of values that a variable is taken to stay within.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::vec::Vec;

use ravel_circuit::Lit;
use ravel_tla_reference::Value;

use crate::term::{Function, Term, Word};

/// The most integers that are listed. More become a range, which is held in binary.
const LISTED_INTEGERS: usize = 128;

/// The most domains that are listed, unless they are those of sequences.
const LISTED_DOMAINS: usize = 32;

/// The union of its four parts.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Shape {
    /// Booleans, strings and model values, and integers unless there is a range.
    pub atoms: BTreeSet<Value>,
    /// `low..high`
    pub range: Option<(i64, i64)>,
    /// `SUBSET elements`
    pub sets: Option<BTreeSet<Value>>,
    pub functions: Option<Functions>,
}

/// The functions that have one of the domains, and at each key a value of that key's shape.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Functions {
    pub domains: Domains,
    /// Each key of any domain.
    pub fields: BTreeMap<Value, Shape>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Domains {
    /// The keys of each are ascending.
    Listed(BTreeSet<Vec<Value>>),
    /// Any set of the keys. After [`Shape::tidy`], all keys have the same shape.
    Any,
}

fn is_numbered(domain: &[Value]) -> bool {
    domain.iter().zip(1..).all(|(key, at)| *key == Value::Int(at))
}

fn numbered(length: usize) -> Vec<Value> {
    (1..=length as i64).map(Value::Int).collect()
}

impl Functions {
    /// The least and the greatest length, if the domains are just those of the sequences between.
    pub fn lengths(&self) -> Option<(usize, usize)> {
        let Domains::Listed(domains) = &self.domains else { return None };
        let (least, most) = (domains.first()?.len(), domains.last()?.len());
        (domains.iter().all(|domain| is_numbered(domain)) && domains.len() == most - least + 1).then_some((least, most))
    }

    /// Whether some domain lacks the key.
    pub fn may_lack(&self, key: &Value) -> bool {
        match &self.domains {
            Domains::Listed(domains) => domains.iter().any(|domain| domain.binary_search(key).is_err()),
            Domains::Any => true,
        }
    }

    fn add_domain(&mut self, domain: Vec<Value>) {
        if let Domains::Listed(domains) = &mut self.domains {
            domains.insert(domain);
            if domains.len() > LISTED_DOMAINS && !domains.iter().all(|domain| is_numbered(domain)) {
                self.domains = Domains::Any;
            }
        }
    }

    fn tidy(&mut self) {
        let mut all = Shape::default();
        self.fields.values().for_each(|field| all.join(field));
        let is_plain = |shape: &Shape| shape.kinds() <= 1;
        let is_uniform = match &mut self.domains {
            Domains::Any => true,
            Domains::Listed(domains) if domains.len() == 1 => false,
            Domains::Listed(domains) if domains.iter().flatten().all(|key| matches!(key, Value::String { .. })) => {
                false
            }
            // Tuples of several lengths, such as `<<"ask", 1>>` and `<<"stop">>`, are no sequences of one kind of thing.
            Domains::Listed(domains) if domains.iter().all(|domain| is_numbered(domain)) => {
                let is_sequence = is_plain(&all) || domains.contains(&Vec::new());
                let least = domains.first().map_or(0, Vec::len);
                domains.extend((least..self.fields.len()).filter(|_| is_sequence).map(numbered));
                is_sequence
            }
            Domains::Listed(domains) if domains.len() > 2 && is_plain(&all) => {
                self.domains = Domains::Any;
                true
            }
            Domains::Listed(_) => false,
        };
        for field in self.fields.values_mut() {
            if is_uniform {
                field.clone_from(&all);
            }
            field.tidy();
        }
    }
}

impl Shape {
    pub fn is_empty(&self) -> bool {
        *self == Shape::default()
    }

    /// The least and the greatest of its integers.
    pub fn span(&self) -> Option<(i64, i64)> {
        self.range.or_else(|| Some((self.integers().next()?, self.integers().next_back()?)))
    }

    /// Those among the atoms.
    pub fn integers(&self) -> impl DoubleEndedIterator<Item = i64> {
        let atoms = self.atoms.range(Value::Int(i64::MIN)..=Value::Int(i64::MAX));
        atoms.filter_map(|atom| if let Value::Int(number) = atom { Some(*number) } else { None })
    }

    /// How many kinds of value it has that `=` cannot compare.
    fn kinds(&self) -> usize {
        let has = |test: fn(&Value) -> bool| self.atoms.iter().any(test);
        let (booleans, strings) =
            (has(|it| matches!(it, Value::Bool(_))), has(|it| matches!(it, Value::String { .. })));
        let kinds = [booleans, strings, self.span().is_some(), self.sets.is_some(), self.functions.is_some()];
        kinds.into_iter().filter(|&has| has).count()
    }

    /// About how many bits a value takes.
    pub fn bits(&self) -> u64 {
        let range = self.range.map_or(0, |(low, high)| Word::width(low, high) + 1);
        let own = self.atoms.len() + range + self.sets.as_ref().map_or(0, BTreeSet::len);
        self.fields().fold(own as u64, |bits, field| bits.saturating_add(field.1.bits() + 1))
    }

    pub fn fields(&self) -> impl Iterator<Item = (&Value, &Shape)> {
        self.functions.iter().flat_map(|functions| &functions.fields)
    }

    pub fn contains(&self, value: &Value) -> bool {
        match value {
            Value::Int(number) if let Some((low, high)) = self.range => (low..=high).contains(number),
            Value::Set(elements) => self.sets.as_ref().is_some_and(|all| elements.iter().all(|it| all.contains(it))),
            Value::Function(pairs) => self.functions.as_ref().is_some_and(|Functions { domains, fields }| {
                let is_domain = |domain: &Vec<Value>| domain.iter().eq(pairs.iter().map(|pair| &pair.0));
                pairs.iter().all(|(key, value)| fields.get(key).is_some_and(|field| field.contains(value)))
                    && !matches!(domains, Domains::Listed(domains) if !domains.iter().any(is_domain))
            }),
            atom => self.atoms.contains(atom),
        }
    }

    pub fn add(&mut self, value: &Value) {
        match value {
            Value::Int(number) => self.add_range(*number, *number),
            Value::Set(elements) => self.sets.get_or_insert_default().extend(elements.iter().cloned()),
            Value::Function(pairs) => {
                let functions = self.functions_mut();
                functions.add_domain(pairs.iter().map(|pair| pair.0.clone()).collect());
                pairs.iter().for_each(|(key, value)| functions.fields.entry(key.clone()).or_default().add(value));
            }
            atom => drop(self.atoms.insert(atom.clone())),
        }
    }

    pub fn add_range(&mut self, low: i64, high: i64) {
        if self.range.is_none() && high.abs_diff(low) < LISTED_INTEGERS as u64 {
            self.atoms.extend((low..=high).map(Value::Int));
            if self.atoms.len() <= LISTED_INTEGERS || self.integers().count() <= LISTED_INTEGERS {
                return;
            }
        }
        let (least, most) = self.span().unwrap_or((low, high));
        self.atoms.retain(|atom| !matches!(atom, Value::Int(_)));
        self.range = Some((least.min(low), most.max(high)));
    }

    pub(crate) fn functions_mut(&mut self) -> &mut Functions {
        let none = || Functions { domains: Domains::Listed(BTreeSet::new()), fields: BTreeMap::new() };
        self.functions.get_or_insert_with(none)
    }

    /// Adds the functions that have just these keys, each with a value of its shape.
    pub(crate) fn add_functions(&mut self, fields: Vec<(Value, Shape)>) {
        let functions = self.functions_mut();
        functions.add_domain(fields.iter().map(|field| field.0.clone()).collect());
        fields.into_iter().for_each(|(key, shape)| functions.fields.entry(key).or_default().join(&shape));
    }

    pub fn add_sequences(&mut self, lengths: core::ops::RangeInclusive<usize>, element: &Shape) {
        let functions = self.functions_mut();
        numbered(*lengths.end()).into_iter().for_each(|key| functions.fields.entry(key).or_default().join(element));
        lengths.for_each(|length| functions.add_domain(numbered(length)));
    }

    pub fn join(&mut self, other: &Shape) {
        other.atoms.iter().for_each(|atom| self.add(atom));
        other.range.iter().for_each(|&(low, high)| self.add_range(low, high));
        other.sets.iter().for_each(|elements| self.sets.get_or_insert_default().extend(elements.iter().cloned()));
        if let Some(other) = &other.functions {
            let functions = self.functions_mut();
            match &other.domains {
                Domains::Listed(domains) => domains.iter().for_each(|domain| functions.add_domain(domain.clone())),
                Domains::Any => functions.domains = Domains::Any,
            }
            other.fields.iter().for_each(|(key, field)| functions.fields.entry(key.clone()).or_default().join(field));
        }
    }

    /// Adds every value that the term may have, as far as can be seen without a solver. Of the domains that a function
    /// may have, only those are added that can be read off: a single one, or those of a sequence.
    pub(crate) fn add_term(&mut self, term: &Term) {
        let open = match term {
            Term::Known(value) => return self.add(value),
            Term::Open(open) => open,
        };
        open.atoms.iter().for_each(|atom| self.add(&atom.0));
        open.word.iter().for_each(|(_, word)| self.add_range(word.low, word.high));
        open.set
            .iter()
            .for_each(|(_, members)| self.sets.get_or_insert_default().extend(members.iter().map(|it| it.0.clone())));
        if let Some((_, Function { entries, is_sequence })) = &open.function {
            let (functions, sure) = (self.functions_mut(), entries.iter().filter(|it| it.present == Lit::TRUE).count());
            let is_new = |entry: &crate::term::Entry| !functions.fields.contains_key(&entry.key);
            if *is_sequence {
                (sure..=entries.len()).for_each(|length| functions.add_domain(numbered(length)));
            } else if sure == entries.len() {
                functions.add_domain(entries.iter().map(|entry| entry.key.clone()).collect());
            } else if entries.iter().any(is_new) {
                functions.domains = Domains::Any;
            }
            entries.iter().for_each(|it| functions.fields.entry(it.key.clone()).or_default().add_term(&it.value));
        }
    }

    /// Adds what makes it more regular: the gaps among close integers, and one shape for all elements of a sequence.
    pub fn tidy(&mut self) {
        if let Some((low, high)) = self.span().filter(|_| self.range.is_none())
            && high.abs_diff(low) <= 2 * self.integers().count() as u64 + 4
        {
            self.add_range(low, high);
        }
        self.functions.iter_mut().for_each(Functions::tidy);
    }
}
