//! Splits Next into ground actions, and gives each a label of its own. The successors and their order stay the same.

use alloc::vec;
use alloc::vec::Vec;

use ravel_tla_resolve::DefId;

use super::conditions::Condition;
use super::footprint::Walker;
use super::{MOST_REDUCED_PARTS, Part, Unreduced};
use crate::ir::{Act, Ir, NodeId, Op};
use crate::lower::Lowerer;

/// Splitting a named action at its own choices copies what follows them, so it stops at this many ground actions, and
/// where more code than this follows.
const SPLIT_UNTIL: usize = 512;
const MOST_COPIED: usize = 200;

pub(super) struct Ground {
    pub node: NodeId,
    /// The first stands for all the steps that have no name, which share a label.
    pub parts: Vec<Part>,
    /// The definition of each of the others.
    pub labels: Vec<DefId>,
}

pub(super) fn split(lowerer: &mut Lowerer, next: NodeId, frame: usize) -> Result<Ground, Unreduced> {
    let mut splitter = Splitter {
        ir: &mut lowerer.ir,
        named: &lowerer.labels,
        frame,
        conditions: Vec::new(),
        passed: Vec::new(),
        parts: vec![Part::default()],
        labels: Vec::new(),
    };
    let node = splitter.enter(next, &[], None)?;
    Ok(Ground { node, parts: splitter.parts, labels: splitter.labels })
}

struct Splitter<'a> {
    ir: &'a mut Ir,
    named: &'a [DefId],
    frame: usize,
    /// What is evaluated on the way to the present place, as conditions and as nodes.
    conditions: Vec<Condition>,
    passed: Vec<NodeId>,
    parts: Vec<Part>,
    labels: Vec<DefId>,
}

impl Splitter<'_> {
    fn pass(&mut self, node: NodeId, wanted: Option<bool>) {
        self.passed.push(node);
        match wanted {
            Some(wanted) => self.conditions.extend(Condition::all(self.ir, node, wanted, self.frame)),
            None => self.conditions.push(Condition::Opaque(node)),
        }
    }

    fn within<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let (conditions, passed) = (self.conditions.len(), self.passed.len());
        let result = work(self);
        self.conditions.truncate(conditions);
        self.passed.truncate(passed);
        result
    }

    fn seq(&mut self, steps: &[NodeId]) -> NodeId {
        if let [only] = steps { *only } else { self.ir.add(Op::Act(Act::Seq), steps) }
    }

    /// The action, and then the steps in `after`.
    fn enter(&mut self, action: NodeId, after: &[NodeId], def: Option<DefId>) -> Result<NodeId, Unreduced> {
        let steps = [&self.ir.steps(action), after].concat();
        self.within(|this| {
            let is_test = |step: &&NodeId| matches!(this.ir[**step].op, Op::Act(Act::Guard | Act::Weigh));
            let (tests, rest) = steps.split_at(steps.iter().take_while(is_test).count());
            for &test in tests {
                this.pass(this.ir[test].args[0], (this.ir[test].op == Op::Act(Act::Guard)).then_some(true));
            }
            let rest = this.choose(rest, def)?;
            Ok(this.seq(&[tests, &this.ir.steps(rest)].concat()))
        })
    }

    fn choose(&mut self, steps: &[NodeId], def: Option<DefId>) -> Result<NodeId, Unreduced> {
        let Some((&first, after)) = steps.split_first() else { return self.leaf(steps, def) };
        let (op, mut args) = (self.ir[first].op.clone(), self.ir[first].args.to_vec());
        let is_cheap = after.iter().map(|&step| usize::from(self.ir[step].facts.size)).sum::<usize>() <= MOST_COPIED;
        match op {
            // Nothing follows an action that has a name.
            Op::Act(Act::Label(label)) => return self.enter(args[0], &[], Some(self.named[label])),
            _ if def.is_some() && (self.parts.len() >= SPLIT_UNTIL || !is_cheap) => return self.leaf(steps, def),
            Op::Let(_) => args[0] = self.enter(args[0], after, def)?,
            Op::Bind(_) | Op::Act(Act::Each(_)) => {
                self.pass(args[0], None);
                args[1] = self.enter(args[1], after, def)?;
            }
            Op::Act(Act::Branch) => {
                for arm in &mut args {
                    *arm = self.enter(*arm, after, def)?;
                }
            }
            Op::If if def.is_some() => {
                for (at, wanted) in [(1, true), (2, false)] {
                    args[at] = self.within(|this| {
                        this.pass(args[0], Some(wanted));
                        this.enter(args[at], after, def)
                    })?;
                }
            }
            _ => return self.leaf(steps, def),
        }
        Ok(self.ir.add(op, &args))
    }

    fn leaf(&mut self, steps: &[NodeId], def: Option<DefId>) -> Result<NodeId, Unreduced> {
        let mut walker = Walker::new(self.ir);
        self.passed.iter().chain(steps).for_each(|&node| walker.read(node));
        let (footprint, body) = (walker.finish(), self.seq(steps));
        let Some(def) = def else {
            self.parts[0].footprint.reads.extend(footprint.reads);
            self.parts[0].footprint.writes.extend(footprint.writes);
            return Ok(body);
        };
        if self.parts.len() > MOST_REDUCED_PARTS {
            return Err(Unreduced::TooLarge);
        }
        self.parts.push(Part { conditions: self.conditions.clone(), footprint });
        self.labels.push(def);
        Ok(self.ir.add(Op::Act(Act::Label(self.named.len() + self.labels.len() - 1)), &[body]))
    }
}
