//! A circuit under construction, within the limits on gates, work, time and memory.

use alloc::sync::Arc;
use alloc::vec::Vec;

use ravel_base::{Lease, Meter, Stop};
use ravel_circuit::{Aig, Lit};
use ravel_tla_resolve::ExprId;

use crate::limits::{GATES, WORK};
use crate::trouble::{Cause, Causes, Trouble};

/// A node of the graph with its entry in the hash table, room for both to grow, and the terms that mention it.
const BYTES_PER_NODE: usize = 80;
const WORK_PER_POLL: u64 = 1 << 14;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Failure {
    /// The expression, if one is to blame, and what it needs: "a set that is not finite", for one.
    TooLarge(Option<ExprId>, &'static str),
    Stopped(Stop),
}

impl From<Stop> for Failure {
    fn from(stop: Stop) -> Failure {
        Failure::Stopped(stop)
    }
}

pub type Encoded<T> = Result<T, Failure>;

pub struct Builder {
    pub aig: Aig,
    /// The leaves that stand for choices, in order.
    pub inputs: Vec<Lit>,
    pub causes: Causes,
    /// That of the evaluation so far, given that it takes place.
    pub trouble: Trouble,
    /// The innermost of the user's own expressions that is being evaluated.
    pub place: Option<ExprId>,
    pub meter: Arc<Meter>,
    pub lease: Option<Lease>,
    work: u64,
    next_poll: u64,
}

pub fn constant(truth: bool) -> Lit {
    Lit::FALSE.negated_if(truth)
}

impl Builder {
    pub fn new(meter: Arc<Meter>) -> Builder {
        let (aig, causes, trouble) = Default::default();
        Builder { aig, inputs: Vec::new(), causes, trouble, place: None, meter, lease: None, work: 0, next_poll: 0 }
    }

    pub fn input(&mut self) -> Lit {
        let input = self.aig.leaf();
        self.inputs.push(input);
        input
    }

    /// Literals of which fresh inputs make exactly one true.
    pub fn choice(&mut self, count: usize) -> Vec<Lit> {
        let mut ranges = Vec::from([(Lit::TRUE, count)]);
        while ranges.len() < count {
            let bit = self.input();
            let halves = |(lit, size): (Lit, usize)| match size {
                1 => [Some((lit, 1)), None],
                _ => [Some((self.aig.and(lit, !bit), size / 2)), Some((self.aig.and(lit, bit), size - size / 2))],
            };
            ranges = ranges.into_iter().flat_map(halves).flatten().collect();
        }
        ranges.into_iter().take(count).map(|range| range.0).collect()
    }

    pub fn spend(&mut self, work: usize) -> Encoded<()> {
        self.work += work as u64;
        if self.aig.nodes().len() > GATES || self.work > WORK {
            return Err(self.too_large("a circuit that is larger than the limit"));
        }
        if self.work >= self.next_poll {
            self.next_poll = self.work + WORK_PER_POLL;
            self.meter.poll()?;
            self.lease = None;
            self.lease = Some(self.meter.lease(self.aig.nodes().len() * BYTES_PER_NODE + self.causes.bytes())?);
        }
        Ok(())
    }

    pub fn too_large(&self, need: &'static str) -> Failure {
        Failure::TooLarge(self.place, need)
    }

    pub fn add_trouble(&mut self, trouble: Trouble) {
        self.trouble = self.causes.either(&mut self.aig, self.trouble, trouble);
    }

    pub fn raise(&mut self, condition: Lit, cause: Cause) {
        let site = self.causes.site(condition, self.place.unwrap_or(ExprId(0)), cause);
        self.add_trouble(site);
    }

    pub fn fail_if(&mut self, condition: Lit) {
        self.raise(condition, Cause::Error);
    }

    pub fn fail_if_both(&mut self, first: Lit, second: Lit) {
        let both = self.aig.and(first, second);
        self.fail_if(both);
    }

    /// The literal whose guard is true, where exactly one guard is. The commonest needs no guard of its own, which makes
    /// "as before, unless an action changes it" out of a long list of actions.
    pub fn one_of(&mut self, cases: &mut [(Lit, Lit)]) -> Lit {
        cases.sort_unstable_by_key(|&(guard, lit)| (lit, guard));
        let groups = || cases.chunk_by(|a, b| a.1 == b.1);
        let Some(usual) = groups().max_by_key(|group| (group.len(), group[0].1 == Lit::FALSE)) else {
            return Lit::FALSE;
        };
        let (usual, mut raised, mut lowered) = (usual[0].1, Lit::FALSE, Lit::FALSE);
        for group in groups().filter(|group| group[0].1 != usual) {
            let guard = self.aig.any(group.iter().map(|case| case.0));
            if usual != Lit::TRUE {
                let raises = self.aig.and(guard, group[0].1);
                raised = self.aig.or(raised, raises);
            }
            if usual != Lit::FALSE {
                let lowers = self.aig.and(guard, !group[0].1);
                lowered = self.aig.or(lowered, lowers);
            }
        }
        let kept = self.aig.and(usual, !lowered);
        self.aig.or(kept, raised)
    }
}

#[cfg(test)]
mod tests {
    use ravel_base::MemoryHost;

    use super::*;

    // Limit: Expressions, elements and cases that are gone through for one circuit
    #[test]
    fn work_that_makes_no_gate_is_limited_too() {
        let mut builder = Builder::new(Meter::new(Arc::new(MemoryHost::default()), None, None));
        assert!(builder.spend(400_000_000).is_ok());
        assert!(matches!(builder.spend(1), Err(Failure::TooLarge(..))));
    }
}
