//! Moves primes to the leaves, and spells out ENABLED. Afterwards a prime stands only on a symbol or on an ENABLED.

use alloc::vec::Vec;

use hashbrown::HashMap;
use ravel_tla_resolve::InstanceId;

use super::{Logic, Moods, Op, Opened, Symbol, Term};

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Place {
    primed: bool,
    /// The instance of the innermost ENABLED around.
    enabled: Option<InstanceId>,
}

struct Mover<'l, 'a> {
    logic: &'l mut Logic<'a>,
    spell_out: bool,
    done: HashMap<(Term, Place), Term>,
}

impl Logic<'_> {
    /// With `spell_out`, an ENABLED becomes an `\E` over the next state wherever that can be done.
    pub fn normal(&mut self, term: Term, opened: &Opened, spell_out: bool) -> Term {
        let term = self.unfold(term, opened);
        Mover { logic: self, spell_out, done: HashMap::new() }.term(term, Place::default())
    }

    /// For a normal term that is about the next state alone, the same about this one.
    pub fn unprimed(&mut self, term: Term) -> Term {
        self.terms.rewrite(term, &mut |terms, term, _| (terms.op(term) == Op::Prime).then(|| terms.args(term)[0]))
    }
}

impl Mover<'_, '_> {
    fn term(&mut self, term: Term, place: Place) -> Term {
        if let Some(&known) = self.done.get(&(term, place)) {
            return known;
        }
        let (spec, terms) = (&self.logic.development.spec, &mut self.logic.terms);
        let (op, mut args) = terms.parts(term);
        let new = match op {
            _ if place.primed && terms.has(term, Moods::NEXT | Moods::LATER) => terms.unsupported("a primed action"),
            Op::Symbol(_, moods) if place.primed && moods.has(Moods::NOW) => terms.make(Op::Prime, &[term]),
            Op::Prime => self.term(args[0], Place { primed: true, ..place }),
            Op::Mapped(var) if place.primed && place.enabled == Some(spec[var].instance) => {
                let own = terms.leaf(Op::Symbol(Symbol::Mapped(var), Moods::NOW));
                terms.make(Op::Prime, &[own])
            }
            // Within it, the instance's variables would mean something else than around it.
            Op::Handed if place.enabled.is_some_and(|it| it != InstanceId(0)) && !terms.is_rigid(term) => {
                terms.unsupported("a variable that is passed to an ENABLED in an instance")
            }
            // The prime would reach the instance's variables only after they have been replaced.
            Op::Enabled(_) if place.primed && place.enabled.is_some_and(|it| it != InstanceId(0)) => {
                terms.unsupported("a primed ENABLED within an ENABLED in an instance")
            }
            Op::Mapped(_) | Op::Handed => self.term(args[0], place),
            Op::Enabled(instance) => self.enabled(args[0], instance, place.primed),
            _ => {
                args.iter_mut().for_each(|arg| *arg = self.term(*arg, place));
                self.logic.terms.make(op, &args)
            }
        };
        self.done.insert((term, place), new);
        new
    }

    fn enabled(&mut self, action: Term, instance: InstanceId, primed: bool) -> Term {
        if let Some(formula) = self.spell_out.then(|| self.spelt_out(action, instance)).flatten() {
            return self.term(formula, Place { primed, enabled: None });
        }
        let action = self.term(action, Place { primed: false, enabled: Some(instance) });
        let enabled = self.logic.terms.make(Op::Enabled(instance), &[action]);
        if primed { self.logic.terms.make(Op::Prime, &[enabled]) } else { enabled }
    }

    fn spelt_out(&mut self, mut action: Term, instance: InstanceId) -> Option<Term> {
        let mut opened = Opened::default();
        loop {
            let body = self.term(action, Place { primed: false, enabled: Some(instance) });
            let (variables, known) = (self.next_state(body, &mut opened)?, opened.defs.len());
            let wider = self.logic.unfold(action, &opened);
            if known > 0 && wider != action {
                action = wider;
                continue;
            }
            let terms = &mut self.logic.terms;
            let pairs: Vec<_> = variables.into_iter().map(|variable| (variable, terms.fresh())).collect();
            let (body, symbols): (_, Vec<_>) = (terms.replace(body, &pairs), pairs.iter().map(|pair| pair.1).collect());
            return (!terms.has(body, Moods::NEXT)).then(|| terms.exists(&symbols, body));
        }
    }

    /// The primed variables of a normal term. Adds the definitions that may hide more to `opened`.
    fn next_state(&self, term: Term, opened: &mut Opened) -> Option<Vec<Term>> {
        let (terms, mut variables) = (&self.logic.terms, Vec::new());
        for part in terms.within(&[term]) {
            let primed = if terms.op(part) == Op::Prime { Some(terms.op(terms.args(part)[0])) } else { None };
            match (terms.op(part), primed) {
                (Op::Enabled(_), _) => return None,
                (Op::Symbol(Symbol::Def(def), moods), _) if moods.has(Moods::NEXT) => drop(opened.defs.insert(def)),
                (_, Some(Op::Symbol(Symbol::Def(def), _))) => drop(opened.defs.insert(def)),
                (_, Some(Op::Symbol(Symbol::Variable(_) | Symbol::Mapped(_), _))) => variables.push(part),
                _ => {}
            }
        }
        Some(variables)
    }
}
