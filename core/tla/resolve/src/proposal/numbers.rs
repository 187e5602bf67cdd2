//! Looks for small numbers, and sizes of sets, that fit the assumptions. It understands plain arithmetic only.

use alloc::vec::Vec;
use core::cell::Cell;

use super::{DEPTH, Subject};
use crate::{Builtin, DefId, ExprId, ExprKind};

/// In the order of preference.
const USUAL: [i64; 11] = [3, 2, 4, 1, 5, 6, 7, 8, 9, 10, 0];

/// How many expressions the search may look at.
const EFFORT: u32 = 200_000;

/// Constants past this many keep the first choice.
const MOST: usize = 64;

struct Search<'a> {
    subject: Subject<'a>,
    assumed: &'a [ExprId],
    /// Each constant, and whether its number is the size of a set.
    unknowns: &'a [(DefId, bool)],
    candidates: Vec<i64>,
    chosen: Vec<i64>,
    effort: Cell<u32>,
}

/// A number for each of `unknowns`.
pub fn choose(subject: Subject, unknowns: &[(DefId, bool)], assumed: &[ExprId]) -> Vec<i64> {
    let mut candidates = Vec::from(USUAL);
    for expr in assumed.iter().flat_map(|&formula| subject.spec.subexpressions(formula)) {
        if let ExprKind::Int(number) = subject.spec[subject.unfold(expr)].kind {
            for near in [number, number.saturating_add(1), -1] {
                if candidates.len() < 4 * USUAL.len() && !candidates.contains(&near) {
                    candidates.push(near);
                }
            }
        }
    }
    let mut search = Search { subject, assumed, unknowns, candidates, chosen: Vec::new(), effort: Cell::new(EFFORT) };
    search.extend();
    search.chosen.resize(unknowns.len(), USUAL[0]);
    search.chosen
}

impl Search<'_> {
    /// Chooses the remaining numbers, or leaves the choice as it was.
    fn extend(&mut self) -> bool {
        let Some(&(_, is_size)) = self.unknowns.get(self.chosen.len()).filter(|_| self.chosen.len() < MOST) else {
            return true;
        };
        for index in 0..self.candidates.len() {
            let number = self.candidates[index];
            if self.effort.get() == 0 || is_size && !(1..=100).contains(&number) {
                continue;
            }
            self.chosen.push(number);
            if self.assumed.iter().all(|&formula| self.value(formula, DEPTH) != Some(0)) && self.extend() {
                return true;
            }
            self.chosen.pop();
        }
        false
    }

    fn chosen(&self, expr: ExprId, is_size: bool) -> Option<i64> {
        let unknown = (self.subject.constant(expr)?, is_size);
        self.unknowns.iter().zip(&self.chosen).find(|(it, _)| **it == unknown).map(|(_, &number)| number)
    }

    /// Truth is 1 or 0. `None` if it is not known yet, or not understood.
    fn value(&self, expr: ExprId, depth: u32) -> Option<i64> {
        use Builtin::*;
        self.effort.set(self.effort.get().checked_sub(1)?);
        if let ExprKind::Int(number) = self.subject.spec[self.subject.unfold(expr)].kind {
            return Some(number);
        }
        let Some((builtin, args)) = self.subject.operator(expr) else { return self.chosen(expr, false) };
        let depth = depth.checked_sub(1)?;
        let arg = |index: usize| self.value(*args.get(index)?, depth);
        let truth = match builtin {
            Cardinality => return self.chosen(*args.first()?, true),
            Negate => return arg(0)?.checked_neg(),
            Add => return arg(0)?.checked_add(arg(1)?),
            Subtract => return arg(0)?.checked_sub(arg(1)?),
            Multiply => return arg(0)?.checked_mul(arg(1)?),
            Divide => return arg(0)?.checked_div_euclid(arg(1)?),
            Modulo => return arg(0)?.checked_rem_euclid(arg(1)?),
            And => return (0..args.len()).try_fold(1, |all, index| Some(all.min(arg(index)?))),
            Or => return (0..args.len()).try_fold(0, |any, index| Some(any.max(arg(index)?))),
            Not => arg(0)? == 0,
            Implies => arg(0)? <= arg(1)?,
            Equal => arg(0)? == arg(1)?,
            NotEqual => arg(0)? != arg(1)?,
            Less => arg(0)? < arg(1)?,
            LessEq => arg(0)? <= arg(1)?,
            Greater => arg(0)? > arg(1)?,
            GreaterEq => arg(0)? >= arg(1)?,
            In | NotIn => self.contains(*args.get(1)?, arg(0)?, depth)? == (builtin == In),
            _ => return None,
        };
        Some(truth.into())
    }

    fn contains(&self, set: ExprId, number: i64, depth: u32) -> Option<bool> {
        let depth = depth.checked_sub(1)?;
        Some(match self.subject.operator(set) {
            Some((Builtin::Nat, _)) => number >= 0,
            Some((Builtin::Int, _)) => true,
            Some((Builtin::Range, &[low, high])) => {
                (self.value(low, depth)?..=self.value(high, depth)?).contains(&number)
            }
            Some((Builtin::Set, elements)) => {
                elements.iter().try_fold(false, |found, &it| Some(found | (self.value(it, depth)? == number)))?
            }
            Some((Builtin::Difference, &[all, except])) => {
                self.contains(all, number, depth)? && !self.contains(except, number, depth)?
            }
            _ => (1..=self.chosen(set, true)?).contains(&number),
        })
    }
}
