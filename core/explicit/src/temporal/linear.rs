//! Formulas of LTL, and the tableau that makes an automaton of one (Couvreur, "On-the-fly verification of linear
//! temporal logic", 1999). A state is a set of formulas that are still owed.

use alloc::boxed::Box;
use alloc::collections::BTreeMap;
use alloc::vec;
use alloc::vec::Vec;

use super::{Automaton, Move};

/// The most states, and the most ways to meet what one state owes.
const STATES: usize = 2000;
const WAYS: usize = 1000;

/// In negation normal form.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Ltl<A> {
    Atom(A),
    And(Vec<Ltl<A>>),
    Or(Vec<Ltl<A>>),
    Next(Box<Ltl<A>>),
    Until(Box<Ltl<A>>, Box<Ltl<A>>),
    /// The second holds up to and including the first position at which the first does, if there is one.
    Release(Box<Ltl<A>>, Box<Ltl<A>>),
}

/// One way to satisfy a formula. Each field is a set, and the smaller the sets, the easier the way.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Way {
    needs: u64,
    bans: u64,
    /// The formulas that are owed from the next position on.
    owes: u128,
    /// The marks of the `Until`s that it puts off.
    puts_off: u64,
}

impl Way {
    fn and(self, other: Way) -> Way {
        Way {
            needs: self.needs | other.needs,
            bans: self.bans | other.bans,
            owes: self.owes | other.owes,
            puts_off: self.puts_off | other.puts_off,
        }
    }
}

/// Without those that are impossible, or harder than another.
fn easiest(mut ways: Vec<Way>) -> Option<Vec<Way>> {
    // A subset is also the smaller number, so the easier of two ways comes first.
    ways.sort_unstable();
    let mut kept: Vec<Way> = Vec::new();
    for way in ways.into_iter().filter(|way| way.needs & way.bans == 0) {
        if !kept.iter().any(|easier| easier.and(way) == way) {
            kept.push(way);
        }
        if kept.len() > WAYS {
            return None;
        }
    }
    Some(kept)
}

fn both(left: &[Way], right: &[Way]) -> Option<Vec<Way>> {
    if left.len() * right.len() > 16 * WAYS {
        return None;
    }
    easiest(left.iter().flat_map(|left| right.iter().map(|right| left.and(*right))).collect())
}

/// The second is needed only where the first, if it is one literal, is false. That keeps the product small.
fn either(first: &[Way], second: &[Way]) -> Option<Vec<Way>> {
    let otherwise = match first {
        &[Way { needs, bans, owes: 0, puts_off: 0 }] if (needs | bans).count_ones() == 1 => {
            Way { needs: bans, bans: needs, ..Way::default() }
        }
        _ => Way::default(),
    };
    easiest(first.iter().copied().chain(second.iter().map(|way| way.and(otherwise))).collect())
}

struct Tableau<'a, A, L> {
    literal: L,
    /// The formulas that can be owed, each with its bit, and the ways of each.
    owed: BTreeMap<&'a Ltl<A>, usize>,
    ways: Vec<Vec<Way>>,
    marks: u64,
}

impl<'a, A: Ord, L: FnMut(&A) -> Result<(usize, bool), bool>> Tableau<'a, A, L> {
    fn ways(&mut self, formula: &'a Ltl<A>) -> Option<Vec<Way>> {
        match formula {
            Ltl::Atom(atom) => Some(match (self.literal)(atom) {
                Err(truth) => vec![Way::default(); usize::from(truth)],
                Ok((64.., _)) => return None,
                Ok((atom, true)) => vec![Way { needs: 1 << atom, ..Way::default() }],
                Ok((atom, false)) => vec![Way { bans: 1 << atom, ..Way::default() }],
            }),
            Ltl::And(parts) => parts.iter().try_fold(vec![Way::default()], |all, part| both(&all, &self.ways(part)?)),
            Ltl::Or(parts) => parts.iter().rev().try_fold(Vec::new(), |any, part| either(&self.ways(part)?, &any)),
            Ltl::Next(body) => Some(vec![Way { owes: self.owe(body)?, ..Way::default() }]),
            Ltl::Until(..) | Ltl::Release(..) => {
                let bit = self.owe(formula)?;
                Some(self.ways[bit.trailing_zeros() as usize].clone())
            }
        }
    }

    /// The set of one formula.
    fn owe(&mut self, formula: &'a Ltl<A>) -> Option<u128> {
        if let Some(&bit) = self.owed.get(formula) {
            return Some(1 << bit);
        }
        let bit = self.ways.len();
        let again = Way { owes: 1u128.checked_shl(bit as u32)?, ..Way::default() };
        self.ways.push(Vec::new());
        self.owed.insert(formula, bit);
        self.ways[bit] = match formula {
            Ltl::Until(hold, goal) => {
                let mark = self.marks.checked_add(1)?;
                self.marks |= mark;
                either(&self.ways(goal)?, &both(&self.ways(hold)?, &[Way { puts_off: mark, ..again }])?)?
            }
            Ltl::Release(end, hold) => both(&self.ways(hold)?, &either(&self.ways(end)?, &[again])?)?,
            _ => self.ways(formula)?,
        };
        Some(again.owes)
    }
}

impl<A: Ord> Ltl<A> {
    /// An automaton for the paths that satisfy the formula, unless it would be too large. `literal` gives the number of
    /// an atom and its sign, or else the truth of a constant.
    pub fn automaton(&self, literal: impl FnMut(&A) -> Result<(usize, bool), bool>) -> Option<Automaton> {
        let mut tableau = Tableau { literal, owed: BTreeMap::new(), ways: Vec::new(), marks: 1 };
        let mut states = vec![tableau.owe(self)?];
        let (mut numbers, mut moves) = (BTreeMap::from([(states[0], 0)]), Vec::new());
        while let Some(&state) = states.get(moves.len()) {
            let mut owed = tableau.ways.iter().enumerate().filter(|(bit, _)| state >> bit & 1 == 1);
            let ways = owed.try_fold(vec![Way::default()], |all, (_, ways)| both(&all, ways))?;
            let step = |Way { needs, bans, owes, puts_off }| {
                let target = *numbers.entry(owes).or_insert_with(|| {
                    states.push(owes);
                    states.len() as u32 - 1
                });
                Move { needs, bans, target, marks: tableau.marks & !puts_off }
            };
            moves.push(ways.into_iter().map(step).collect());
            if states.len() > STATES {
                return None;
            }
        }
        Some(Automaton { moves, marks: tableau.marks, content: numbers.get(&0).copied() }.trimmed())
    }
}
