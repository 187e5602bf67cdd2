//! Values that depend on literals.
//!
//! A term is one of several alternatives, each with a guard. Where its evaluation has no trouble, exactly one guard is true.
//! What lies inside an alternative means nothing unless its guard is true.

mod cases;
mod compare;
mod extent;
mod functions;
mod integers;
mod select;
mod sequences;
mod sets;
mod word;

use alloc::sync::Arc;
use alloc::vec::Vec;

use ravel_circuit::Lit;
use ravel_tla_reference::Value;

use self::extent::Extent;
pub use self::word::Word;
use crate::builder::Builder;

/// Values in ascending order, each with a literal that is not simply false.
pub type Guarded = Vec<(Value, Lit)>;

#[derive(Clone, Debug)]
pub enum Term {
    /// Always a value that a state could hold.
    Known(Value),
    Open(Arc<Open>),
}

#[derive(Clone, Debug, Default)]
pub struct Open {
    /// Booleans, strings and model values, and integers unless there is a word.
    pub atoms: Guarded,
    pub word: Option<(Lit, Word)>,
    /// Each possible element, and whether it is one.
    pub set: Option<(Lit, Guarded)>,
    pub function: Option<(Lit, Function)>,
    /// Worked out by [`Open::finish`].
    pub extent: Extent,
}

#[derive(Clone, Debug, Default)]
pub struct Function {
    /// Ascending by key.
    pub entries: Vec<Entry>,
    /// The keys are `1..n`, and each is present only if the one before is.
    pub is_sequence: bool,
}

#[derive(Clone, Debug)]
pub struct Entry {
    pub key: Value,
    pub present: Lit,
    pub value: Term,
}

impl Function {
    pub fn entry(&self, key: &Value) -> Option<&Entry> {
        self.entries.binary_search_by(|entry| entry.key.cmp(key)).ok().map(|at| &self.entries[at])
    }

    pub fn domain(&self) -> Guarded {
        self.entries.iter().map(|entry| (entry.key.clone(), entry.present)).collect()
    }
}

/// False for a value that is not in the list.
pub fn guard_of(list: &[(Value, Lit)], value: &Value) -> Lit {
    list.binary_search_by(|item| item.0.cmp(value)).map_or(Lit::FALSE, |at| list[at].1)
}

impl Open {
    pub fn finish(mut self) -> Term {
        self.atoms.retain(|atom| atom.1 != Lit::FALSE);
        self.word.take_if(|word| word.0 == Lit::FALSE);
        self.set.take_if(|set| set.0 == Lit::FALSE);
        self.function.take_if(|function| function.0 == Lit::FALSE);
        if let Some((_, members)) = &mut self.set {
            members.retain(|member| member.1 != Lit::FALSE);
        }
        if let Some((_, Function { entries, is_sequence })) = &mut self.function {
            let end = entries.iter().position(|entry| *is_sequence && entry.present == Lit::FALSE);
            entries.truncate(end.unwrap_or(entries.len()));
            entries.retain(|entry| entry.present != Lit::FALSE);
            let mut numbered = entries.iter().zip(1..);
            *is_sequence |= numbered.all(|(entry, at)| entry.present == Lit::TRUE && entry.key == Value::Int(at));
        }
        let mut guards: Vec<&mut Lit> = self.atoms.iter_mut().map(|atom| &mut atom.1).collect();
        guards.extend(self.word.as_mut().map(|word| &mut word.0));
        guards.extend(self.set.as_mut().map(|set| &mut set.0));
        guards.extend(self.function.as_mut().map(|function| &mut function.0));
        match &mut guards[..] {
            [only] => **only = Lit::TRUE,
            // The older gate is the simpler one.
            [first, second] if first.node() < second.node() => **second = !**first,
            [first, second] => **first = !**second,
            _ => {}
        }
        self.extent = Extent::of(&self);
        // A value that is too large stays open, where that can be seen at a glance.
        self.known().filter(|_| self.extent.is_within_limits()).map_or_else(|| Term::Open(Arc::new(self)), Term::Known)
    }

    fn known(&self) -> Option<Value> {
        if let Some((value, _)) = self.atoms.iter().find(|atom| atom.1 == Lit::TRUE) {
            Some(value.clone())
        } else if let Some((Lit::TRUE, word)) = &self.word {
            word.known().map(Value::Int)
        } else if let Some((Lit::TRUE, members)) = &self.set {
            let is_known = members.iter().all(|member| member.1 == Lit::TRUE);
            is_known.then(|| Value::set(members.iter().map(|member| member.0.clone()).collect()))
        } else if let Some((Lit::TRUE, function)) = &self.function {
            let pair = |entry: &Entry| match (&entry.value, entry.present) {
                (Term::Known(value), Lit::TRUE) => Some((entry.key.clone(), value.clone())),
                _ => None,
            };
            function.entries.iter().map(pair).collect::<Option<_>>().map(Value::function)
        } else {
            None
        }
    }

    /// The guard of each alternative that is neither of the wanted kind nor an atom that passes the test.
    fn others(&self, kind: Option<Kind>, passes: impl Fn(&Value) -> bool) -> impl Iterator<Item = Lit> {
        let atoms = self.atoms.iter().filter(move |atom| !passes(&atom.0)).map(|atom| atom.1);
        let word = self.word.as_ref().filter(|_| kind != Some(Kind::Word)).map(|word| word.0);
        let set = self.set.as_ref().filter(|_| kind != Some(Kind::Set)).map(|set| set.0);
        let function = self.function.as_ref().filter(|_| kind != Some(Kind::Function)).map(|function| function.0);
        atoms.chain(word).chain(set).chain(function)
    }
}

/// The alternatives that are no atoms.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Word,
    Set,
    Function,
}

impl Term {
    /// Stands in for the result of an evaluation that has failed.
    pub fn void() -> Term {
        Term::Open(Arc::default())
    }

    pub fn boolean(lit: Lit) -> Term {
        Term::atoms(Vec::from([(Value::Bool(false), !lit), (Value::Bool(true), lit)]))
    }

    pub fn atoms(atoms: Guarded) -> Term {
        Open { atoms, ..Open::default() }.finish()
    }

    pub fn word(word: Word) -> Term {
        Open { word: Some((Lit::TRUE, word)), ..Open::default() }.finish()
    }

    pub fn set(members: Guarded) -> Term {
        Open { set: Some((Lit::TRUE, members)), ..Open::default() }.finish()
    }

    pub fn function(entries: Vec<Entry>, is_sequence: bool) -> Term {
        Open { function: Some((Lit::TRUE, Function { entries, is_sequence })), ..Open::default() }.finish()
    }

    /// The function that has just these keys.
    pub fn record(fields: impl IntoIterator<Item = (Value, Term)>) -> Term {
        let mut entries: Vec<_> =
            fields.into_iter().map(|(key, value)| Entry { key, present: Lit::TRUE, value }).collect();
        entries.sort_by(|a, b| a.key.cmp(&b.key));
        Term::function(entries, false)
    }

    pub fn tuple(elements: impl IntoIterator<Item = Term>) -> Term {
        Term::record((1..).map(Value::Int).zip(elements))
    }

    pub fn open(&self) -> Arc<Open> {
        let mut open = Open::default();
        match self {
            Term::Open(open) => return open.clone(),
            Term::Known(Value::Set(elements)) => {
                open.set = Some((Lit::TRUE, elements.iter().map(|element| (element.clone(), Lit::TRUE)).collect()));
            }
            Term::Known(Value::Function(pairs)) => {
                let entry = |(key, value): &(Value, Value)| Entry {
                    key: key.clone(),
                    present: Lit::TRUE,
                    value: Term::Known(value.clone()),
                };
                let function =
                    Function { entries: pairs.iter().map(entry).collect(), is_sequence: pairs.is_sequence() };
                open.function = Some((Lit::TRUE, function));
            }
            Term::Known(atom) => open.atoms.push((atom.clone(), Lit::TRUE)),
        }
        Arc::new(open)
    }

    /// Whether the two are plainly the same.
    pub fn is(&self, other: &Term) -> bool {
        match (self, other) {
            (Term::Known(a), Term::Known(b)) => a == b,
            (Term::Open(a), Term::Open(b)) => Arc::ptr_eq(a, b),
            _ => false,
        }
    }

    /// Its value when the nodes have these values. There may be none if there was trouble.
    pub fn value(&self, values: &[bool]) -> Option<Value> {
        let open = match self {
            Term::Known(value) => return Some(value.clone()),
            Term::Open(open) => open,
        };
        let chosen =
            |list: &Guarded| list.iter().filter(|it| it.1.value(values)).map(|it| it.0.clone()).collect::<Vec<_>>();
        if let Some((_, word)) = open.word.as_ref().filter(|word| word.0.value(values)) {
            word.value(values).map(Value::Int)
        } else if let Some((_, members)) = open.set.as_ref().filter(|set| set.0.value(values)) {
            Some(Value::set(chosen(members)))
        } else if let Some((_, function)) = open.function.as_ref().filter(|function| function.0.value(values)) {
            let entries = function.entries.iter().filter(|entry| entry.present.value(values));
            let pairs = entries.map(|entry| Some((entry.key.clone(), entry.value.value(values)?)));
            pairs.collect::<Option<_>>().map(Value::function)
        } else {
            chosen(&open.atoms).pop()
        }
    }
}

impl Builder {
    /// Sorts the list, and joins the guards of equal values.
    pub fn gather(&mut self, mut list: Guarded) -> Guarded {
        list.retain(|item| item.1 != Lit::FALSE);
        list.sort_by(|a, b| a.0.cmp(&b.0));
        list.dedup_by(|later, earlier| {
            let is_repeat = later.0 == earlier.0;
            if is_repeat {
                earlier.1 = self.aig.or(earlier.1, later.1);
            }
            is_repeat
        });
        list
    }

    /// It is an error if the term is neither of this kind nor an atom that passes the test.
    pub fn demand(&mut self, open: &Open, kind: Option<Kind>, passes: impl Fn(&Value) -> bool) {
        let wrong = self.aig.any(open.others(kind, passes));
        self.fail_if(wrong);
    }

    pub fn truth(&mut self, term: &Term) -> Lit {
        if let Term::Known(Value::Bool(truth)) = term {
            return crate::builder::constant(*truth);
        }
        let open = term.open();
        self.demand(&open, None, |atom| matches!(atom, Value::Bool(_)));
        guard_of(&open.atoms, &Value::Bool(true))
    }

    /// The possible elements of what has to be a set.
    pub fn members(&mut self, term: &Term) -> Guarded {
        let open = term.open();
        self.demand(&open, Some(Kind::Set), |_| false);
        Arc::unwrap_or_clone(open).set.unwrap_or_default().1
    }

    /// The entries of what has to be a function.
    pub fn table(&mut self, term: &Term) -> Function {
        let open = term.open();
        self.demand(&open, Some(Kind::Function), |_| false);
        Arc::unwrap_or_clone(open).function.unwrap_or_default().1
    }
}
