//! One random attempt to give the unknowns values that fit some formulas. It never goes back, and never changes a value.

use alloc::vec;
use alloc::vec::Vec;

use ravel_tla_proof::logic::{Op, Term};
use ravel_tla_reference::Value;

use super::judge::{Search, State};

/// A formula, and the truth that it is to have.
pub type Wish = (Term, bool);

/// `x = e`, `x \in S` or `x \subseteq S`, where `x` has no value yet.
#[derive(Clone, Copy)]
struct Source {
    op: Op,
    place: usize,
    from: Term,
}

impl Search<'_> {
    /// `None` if the attempt has failed.
    pub fn propose(&mut self, mut wishes: Vec<Wish>, state: &mut State) -> Option<()> {
        loop {
            wishes = self.follow(wishes, state)?;
            if wishes.is_empty() {
                return Some(());
            }
            self.guess(&mut wishes, state)?;
        }
    }

    /// Gives any values to the unknowns of `term` that have none.
    pub fn complete(&mut self, term: Term, state: &mut State) {
        for &place in &self.plan.nodes[&term].reads {
            if !state.known[place] {
                state.set(place, self.arbitrary(place));
            }
        }
    }

    fn open_place(&self, term: Term, state: &State) -> Option<usize> {
        self.plan.places.get(&term).copied().filter(|&place| !state.known[place])
    }

    fn source(&self, (term, truth): Wish, state: &State) -> Option<Source> {
        let (op @ (Op::Equal | Op::In | Op::Subset), &[left, right], true) =
            (self.terms.op(term), self.terms.args(term), truth)
        else {
            return None;
        };
        let is_turned = op == Op::Equal && self.is_ready(left, state);
        let (unknown, from) = if is_turned { (right, left) } else { (left, right) };
        Some(Source { op, place: self.open_place(unknown, state)?, from })
    }

    /// Does all that needs no guess, and gives the wishes that remain.
    fn follow(&mut self, mut wishes: Vec<Wish>, state: &mut State) -> Option<Vec<Wish>> {
        let mut remaining = Vec::new();
        wishes.reverse();
        while let Some(wish @ (term, truth)) = wishes.pop() {
            match (self.terms.op(term), truth) {
                _ if !self.is_ready(term, state) => {}
                // The witness is kept, since it may be hard to find again.
                (Op::Exists, true) | (Op::Forall, false) => {
                    *state = self.witness(term, state)??;
                    continue;
                }
                (Op::Not, _) | (Op::And, true) | (Op::Or | Op::Implies, false) => {}
                _ if self.truth(term, state)? == truth => continue,
                _ => return None,
            }
            let (place, value) = match (self.source(wish, state), self.open_place(term, state)) {
                (Some(Source { op: Op::Equal, place, from }), _) if self.is_ready(from, state) => {
                    (place, self.value(from, state).filter(Value::is_concrete)?)
                }
                (_, Some(place)) => (place, Value::Bool(truth)),
                _ => {
                    match &self.ways(wish)[..] {
                        [only] => self.spend().map(|()| wishes.extend(only.iter().rev()))?,
                        _ => remaining.push(wish),
                    }
                    continue;
                }
            };
            state.set(place, value);
            wishes.extend(remaining.drain(..).rev());
        }
        Some(remaining)
    }

    /// The lists of simpler wishes of which any one fulfils this.
    fn ways(&self, (term, truth): Wish) -> Vec<Vec<Wish>> {
        let each = |parts: &[Term]| parts.iter().map(|&part| (part, truth)).collect::<Vec<_>>();
        match (self.terms.op(term), self.terms.args(term), truth) {
            (Op::Not, &[operand], _) => vec![vec![(operand, !truth)]],
            (Op::And, parts, true) | (Op::Or, parts, false) => vec![each(parts)],
            (Op::And | Op::Or, parts, _) => each(parts).into_iter().map(|wish| vec![wish]).collect(),
            (Op::Implies, &[given, then], false) => vec![vec![(given, true), (then, false)]],
            (Op::Implies, &[given, then], true) => vec![vec![(given, false)], vec![(then, true)]],
            (Op::Equivalent, &[left, right], _) => {
                [true, false].map(|it| vec![(left, it), (right, it == truth)]).into()
            }
            (Op::If, &[test, then, otherwise], _) => {
                vec![vec![(test, true), (then, truth)], vec![(test, false), (otherwise, truth)]]
            }
            (Op::Exists, _, true) | (Op::Forall, _, false) => vec![vec![(self.plan.opened[&term].1, truth)]],
            _ => self.plan.itemised.get(&term).map(|&items| vec![(items, truth)]).into_iter().collect(),
        }
    }

    /// Makes the guess that is least likely to be wrong: a member of a set, else what such a set is made from, else a
    /// disjunct, else any value.
    fn guess(&mut self, wishes: &mut Vec<Wish>, state: &mut State) -> Option<()> {
        self.spend()?;
        let nodes = &self.plan.nodes;
        let sources: Vec<_> = wishes.iter().filter_map(|&wish| self.source(wish, state)).collect();
        let is_defined = |place| sources.iter().any(|it| it.place == place && it.op == Op::Equal);
        let sets = || sources.iter().filter(|it| it.op != Op::Equal);
        if let Some(&Source { op, place, from }) =
            sets().find(|it| !is_defined(it.place) && self.is_ready(it.from, state))
        {
            let value = if op == Op::In { self.member(from, state) } else { self.subset(from, state) };
            state.set(place, value?);
            return Some(());
        }
        let open = |term: Term| nodes[&term].reads.iter().copied().filter(|&place| !state.known[place]);
        let is_free = |place: &usize| sources.iter().all(|it| it.place != *place);
        let mut place = sets().flat_map(|it| open(it.from)).find(is_free);
        if place.is_none() {
            let choice = (0..wishes.len()).map(|at| (at, self.ways(wishes[at]))).find(|(_, ways)| !ways.is_empty());
            if let Some((at, ways)) = choice {
                wishes.splice(at..=at, self.rng.choice(ways)?);
                return Some(());
            }
            let all = || wishes.iter().flat_map(|wish| open(wish.0));
            place = all().find(is_free).or_else(|| all().next());
        }
        state.set(place?, self.arbitrary(place?));
        Some(())
    }
}
