//! How the answer to a question follows from those to its goals.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::ops::Not;

#[derive(Clone, Debug)]
pub enum Claim {
    Goal(usize),
    Not(Box<Claim>),
    All(Vec<Claim>),
    Any(Vec<Claim>),
    /// The first. It implies the second, which may be easier to refute.
    Implying(Box<Claim>, Box<Claim>),
    /// Nothing can decide it.
    TooLarge,
}

impl Claim {
    pub fn constant(truth: bool) -> Claim {
        if truth { Claim::All(Vec::new()) } else { Claim::Any(Vec::new()) }
    }

    pub fn implying(self, consequence: Claim) -> Claim {
        Claim::Implying(Box::new(self), Box::new(consequence))
    }

    /// Its truth, if that follows from what is `known` of the goals. If not, adds the goals that still matter to `open`.
    pub fn truth(&self, known: &impl Fn(usize) -> Option<bool>, open: &mut Vec<usize>) -> Option<bool> {
        let start = open.len();
        let truth = match self {
            Claim::Goal(goal) => {
                open.push(*goal);
                known(*goal)
            }
            Claim::Not(claim) => claim.truth(known, open).map(Not::not),
            Claim::All(parts) | Claim::Any(parts) => {
                let (all, mut doubt) = (matches!(self, Claim::All(_)), false);
                let mut truths = parts.iter().map(|part| part.truth(known, open)).inspect(|it| doubt |= it.is_none());
                if truths.any(|truth| truth == Some(!all)) { Some(!all) } else { (!doubt).then_some(all) }
            }
            Claim::Implying(claim, consequence) => {
                claim.truth(known, open).or_else(|| consequence.truth(known, open).filter(|&truth| !truth))
            }
            Claim::TooLarge => None,
        };
        if truth.is_some() {
            open.truncate(start);
        }
        truth
    }
}

impl Not for Claim {
    type Output = Claim;

    fn not(self) -> Claim {
        Claim::Not(Box::new(self))
    }
}
