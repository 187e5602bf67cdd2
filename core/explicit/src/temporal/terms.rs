//! Formulas in negation normal form, each stored once. Junctions are flat, sorted and free of constants.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::sync::Arc;
use alloc::vec::Vec;

use ravel_base::{CompactSort, Lease, Meter, Stop};

pub(super) type Id = u32;

pub(super) const FALSE: Id = 0;
pub(super) const TRUE: Id = 1;

/// Whether a junction is about all or any of its parts, and a modality about all or any of the positions.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Mode {
    All,
    Any,
}

impl Mode {
    pub fn dual(self) -> Mode {
        if self == Mode::All { Mode::Any } else { Mode::All }
    }

    /// The junction of nothing.
    pub fn unit(self) -> Id {
        Id::from(self == Mode::All)
    }
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Term {
    Literal(u32, bool),
    Junction(Mode, Arc<[Id]>),
    /// `[]f` or `<>f`.
    Modal(Mode, Id),
    /// `<>[]p` or `[]<>p`, where `p` is propositional: all or any of the edges of the cycle satisfy `p`.
    Limit(Mode, Id),
}

/// The part of a path that a term is about.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    /// The first edge: it is propositional.
    Now,
    /// The cycle: no prefix makes a difference.
    Limit,
    /// The whole path, but every atom is under a temporal operator.
    Later,
    Mixed,
}

#[derive(Clone)]
struct Entry {
    term: Term,
    kind: Kind,
    /// The size of the term written out as a tree, which bounds the work of a pass over it.
    size: u32,
}

pub(super) struct Terms {
    entries: Vec<Entry>,
    ids: BTreeMap<Term, Id>,
    /// The limits that have been worked out: see [`Terms::limit`].
    pub limits: BTreeMap<Id, Id>,
    /// An estimate of the bytes that are not leased yet.
    owed: usize,
    leases: Vec<Lease>,
}

impl Terms {
    pub fn new() -> Self {
        let (ids, limits) = (BTreeMap::new(), BTreeMap::new());
        let mut terms = Self { entries: Vec::new(), ids, limits, owed: 0, leases: Vec::new() };
        terms.intern(Term::Junction(Mode::Any, [].into()));
        terms.intern(Term::Junction(Mode::All, [].into()));
        terms
    }

    /// A copy, for one search to add its own terms to.
    pub fn fork(&self) -> Self {
        let (entries, ids, limits) = (self.entries.clone(), self.ids.clone(), self.limits.clone());
        Self { entries, ids, limits, owed: self.entries.len() * 96, leases: Vec::new() }
    }

    /// Counts the new terms against the limits.
    pub fn account(&mut self, meter: &Arc<Meter>) -> Result<(), Stop> {
        if self.owed >= 1 << 16 {
            self.leases.push(meter.lease(core::mem::take(&mut self.owed))?);
            meter.poll()?;
        }
        Ok(())
    }

    pub fn get(&self, id: Id) -> &Term {
        &self.entries[id as usize].term
    }

    pub fn kind(&self, id: Id) -> Kind {
        self.entries[id as usize].kind
    }

    pub fn size(&self, id: Id) -> usize {
        self.entries[id as usize].size as usize
    }

    pub fn intern(&mut self, term: Term) -> Id {
        if let Some(&id) = self.ids.get(&term) {
            return id;
        }
        let (kind, parts) = match &term {
            Term::Literal(..) => (Kind::Now, &[][..]),
            Term::Modal(_, body) => (Kind::Later, core::slice::from_ref(body)),
            Term::Limit(_, body) => (Kind::Limit, core::slice::from_ref(body)),
            Term::Junction(_, parts) => {
                let kind = parts.iter().map(|&part| self.kind(part)).reduce(|left, right| match (left, right) {
                    _ if left == right => left,
                    (Kind::Limit | Kind::Later, Kind::Limit | Kind::Later) => Kind::Later,
                    _ => Kind::Mixed,
                });
                (kind.unwrap_or(Kind::Now), &parts[..])
            }
        };
        let size = parts.iter().fold(1u32, |size, &part| size.saturating_add(self.entries[part as usize].size));
        self.owed += 128 + size_of_val(parts);
        let id = self.entries.len() as Id;
        self.ids.insert(term.clone(), id);
        self.entries.push(Entry { term, kind, size });
        id
    }

    /// The conjuncts or the disjuncts of a term, which may be the term alone.
    pub fn parts(&self, mode: Mode, id: Id) -> Vec<Id> {
        match self.get(id) {
            Term::Junction(own, parts) if *own == mode => parts.to_vec(),
            _ => [id].into(),
        }
    }

    pub fn join(&mut self, mode: Mode, parts: impl IntoIterator<Item = Id>) -> Id {
        let mut flat = Vec::new();
        for part in parts {
            match self.get(part) {
                _ if part == mode.dual().unit() => return part,
                Term::Junction(own, parts) if *own == mode => flat.extend_from_slice(parts),
                _ => flat.push(part),
            }
        }
        flat.compact_sort();
        flat.dedup();
        if let [only] = flat[..] { only } else { self.intern(Term::Junction(mode, flat.into())) }
    }

    /// Splits a junction in two: the parts of the given kind, and the others.
    pub fn separate(&mut self, mode: Mode, id: Id, kind: Kind) -> (Id, Id) {
        let (these, others): (Vec<Id>, Vec<Id>) =
            self.parts(mode, id).into_iter().partition(|&part| self.kind(part) == kind);
        (self.join(mode, these), self.join(mode, others))
    }

    /// Rebuilds the junctions at the top of a term. `replace` is asked about each term on the way down, and an answer
    /// ends the descent there.
    pub fn rewrite(&mut self, id: Id, replace: &impl Fn(&mut Terms, Id) -> Option<Id>) -> Id {
        if let Some(id) = replace(self, id) {
            return id;
        }
        let Term::Junction(mode, parts) = self.get(id).clone() else { return id };
        let parts: Vec<Id> = parts.iter().map(|&part| self.rewrite(part, replace)).collect();
        self.join(mode, parts)
    }

    /// The outermost subterms that are `wanted`, in ascending order.
    pub fn find(&self, id: Id, wanted: impl Fn(Id) -> bool) -> Vec<Id> {
        let (mut seen, mut stack) = (BTreeSet::new(), Vec::from([id]));
        while let Some(id) = stack.pop() {
            if seen.insert(id) && !wanted(id) {
                match self.get(id) {
                    Term::Junction(_, parts) => stack.extend_from_slice(parts),
                    Term::Modal(_, body) => stack.push(*body),
                    Term::Literal(..) | Term::Limit(..) => {}
                }
            }
        }
        seen.into_iter().filter(|&id| wanted(id)).collect()
    }

    /// The atoms in some propositional terms, in ascending order.
    pub fn atoms(&self, ids: impl Iterator<Item = Id>) -> Vec<usize> {
        let literals = ids.flat_map(|id| self.find(id, |id| matches!(self.get(id), Term::Literal(..))));
        let atom = |id| if let Term::Literal(number, _) = self.get(id) { Some(*number as usize) } else { None };
        literals.filter_map(atom).collect::<BTreeSet<_>>().into_iter().collect()
    }

    /// The truth of a propositional term in 64 valuations at once.
    pub fn evaluate(&self, id: Id, atom: &impl Fn(usize) -> u64) -> u64 {
        match self.get(id) {
            Term::Literal(number, true) => atom(*number as usize),
            Term::Literal(number, false) => !atom(*number as usize),
            Term::Junction(Mode::All, parts) => parts.iter().fold(!0, |all, &part| all & self.evaluate(part, atom)),
            Term::Junction(Mode::Any, parts) => parts.iter().fold(0, |any, &part| any | self.evaluate(part, atom)),
            Term::Modal(..) | Term::Limit(..) => unreachable!("the term is propositional"),
        }
    }

    /// What a [`Kind::Later`] or [`Kind::Limit`] term demands of a cycle, to hold on the path that only repeats it.
    /// The limit of each modal term is recorded when the term is made.
    pub fn limit(&mut self, id: Id) -> Id {
        self.rewrite(id, &|terms, id| match terms.get(id) {
            Term::Modal(..) => Some(terms.limits[&id]),
            _ => (terms.kind(id) == Kind::Limit).then_some(id),
        })
    }
}
