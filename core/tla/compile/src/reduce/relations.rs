//! Which transitions conflict, and which can enable which. It is all worked out before the search.

use alloc::vec;
use alloc::vec::Vec;

use hashbrown::HashMap;

use super::bits::{Bits, members};
use super::conditions::{Check, Condition};
use super::footprint::{Aspect, Path, Probe, Read, Walker, Write};
use super::{Part, Unreduced};
use crate::lower::Lowerer;
use crate::runtime::Machine;
use crate::value::Value;

/// Only so many of a transition's conditions are looked at.
const MOST_CONDITIONS: usize = 32;

pub(super) struct Transition {
    /// Those that must be in a stubborn set with this one, if it is enabled.
    pub conflicts: Bits,
    /// Those that may change what it reads. If it is disabled, it stays so until one of them is taken.
    pub disturbers: Bits,
    pub guards: Vec<Guard>,
}

pub(super) struct Guard {
    /// Its place among the checks, if it can be evaluated.
    pub check: Option<usize>,
    /// If this guard stops the transition, one of these must be taken before it is enabled or fails.
    pub enablers: Bits,
}

struct Writers<'a> {
    parts: &'a [Part],
    /// For each variable, its writes and whose they are.
    writes: Vec<Vec<(usize, &'a Write)>>,
    known: HashMap<Read, Bits>,
}

impl Part {
    /// The value that a guard demands at `path`.
    fn pinned(&self, path: &Path) -> Option<Value> {
        self.conditions.iter().find_map(|condition| match condition {
            Condition::Probe(at, Probe::Equal(value), true) if at.is(path) => Some(*value),
            _ => None,
        })
    }
}

/// What a probe answers for a value that is known, unless it fails.
fn answer(m: &mut Machine, probe: Probe, value: Option<Value>) -> Option<bool> {
    m.refuel(0);
    let answer = probe.test(m, value?).ok();
    m.temporary.reset();
    answer
}

impl Writers<'_> {
    /// Those with a write that overlaps `path` and `matters`. That is given the values at `path` before and after it.
    fn at(&self, path: &Path, mut matters: impl FnMut(&Write, Option<Value>, Option<Value>) -> bool) -> Bits {
        let mut writers = Bits::new(self.parts.len());
        for &(part, write) in self.writes[path.variable].iter().filter(|(_, write)| write.path.overlaps(path)) {
            if matters(write, self.parts[part].pinned(path), write.value.filter(|_| write.path.is(path))) {
                writers.insert(part);
            }
        }
        writers
    }

    fn disturbers<'r>(&mut self, m: &mut Machine, reads: impl IntoIterator<Item = &'r Read>) -> Bits {
        let mut all = Bits::new(self.parts.len());
        for read in reads {
            if !self.known.contains_key(read) {
                let writers = self.at(&read.path, |write, before, after| match read.aspect {
                    Aspect::Whole => true,
                    Aspect::Domain => !read.path.is_above(&write.path),
                    Aspect::Probe(probe) => {
                        answer(m, probe, before).is_none_or(|it| answer(m, probe, after) != Some(it))
                    }
                });
                self.known.insert(read.clone(), writers);
            }
            all.add(&self.known[read]);
        }
        all
    }

    /// Those that may make a condition pass or fail where it stopped an action, and those that may make it fail at all.
    fn openers_and_breakers(&mut self, lowerer: &mut Lowerer, condition: &Condition) -> (Bits, Bits) {
        let m = &mut lowerer.workshop.machine;
        match *condition {
            Condition::Probe(ref path, probe, wanted) => (
                self.at(path, |_, before, after| {
                    answer(m, probe, before) != Some(wanted) && answer(m, probe, after) != Some(!wanted)
                }),
                self.at(path, |_, _, after| answer(m, probe, after).is_none()),
            ),
            Condition::Formula(node, ..) | Condition::Opaque(node) => {
                let mut walker = Walker::new(&lowerer.ir);
                walker.read(node);
                let disturbers = self.disturbers(m, &walker.finish().reads);
                (disturbers.clone(), disturbers)
            }
        }
    }
}

/// Whether the first thing that `other` does is to stop, wherever `part` is enabled.
fn excludes(m: &mut Machine, part: &Part, other: &Part) -> bool {
    matches!(other.conditions.first(), Some(Condition::Probe(path, probe, wanted))
        if answer(m, *probe, part.pinned(path)) == Some(!wanted))
}

pub(super) fn relate(lowerer: &mut Lowerer, parts: &[Part]) -> Result<(Vec<Transition>, Vec<Check>), Unreduced> {
    let mut writers = Writers { parts, writes: vec![Vec::new(); lowerer.ir.variables], known: HashMap::new() };
    for (at, part) in parts.iter().enumerate() {
        part.footprint.writes.iter().for_each(|write| writers.writes[write.path.variable].push((at, write)));
    }
    let (mut transitions, mut checks, mut known) = (Vec::new(), Vec::new(), HashMap::new());
    for part in parts {
        // The search will not start, so the reason is never shown.
        lowerer.workshop.machine.meter.poll().map_err(|_| Unreduced::TooLarge)?;
        let (mut guards, mut broken, mut reached) = (Vec::new(), Bits::new(parts.len()), true);
        for condition in part.conditions.iter().take(MOST_CONDITIONS) {
            let (check, openers, breakers) = &*known.entry(condition).or_insert_with(|| {
                let (openers, breakers) = writers.openers_and_breakers(lowerer, condition);
                let check = condition.check(lowerer).map(|check| checks.push(check)).map(|()| checks.len() - 1);
                (check, openers, breakers)
            });
            // A formula that the spec might not evaluate here could take for ever.
            let check = check.filter(|_| reached || matches!(condition, Condition::Probe(..)));
            reached &= check.is_some();
            let mut enablers = broken.clone();
            enablers.add(openers);
            broken.add(breakers);
            guards.push(Guard { check, enablers });
        }
        let disturbers = writers.disturbers(&mut lowerer.workshop.machine, &part.footprint.reads);
        transitions.push(Transition { conflicts: Bits::new(parts.len()), disturbers, guards });
    }
    for at in 0..parts.len() {
        for other in members(transitions[at].disturbers.clone().words()) {
            transitions[at].conflicts.insert(other);
            transitions[other].conflicts.insert(at);
        }
    }
    for (part, transition) in parts.iter().zip(&mut transitions) {
        for other in members(transition.conflicts.clone().words()) {
            if excludes(&mut lowerer.workshop.machine, part, &parts[other]) {
                transition.conflicts.remove(other);
            }
        }
    }
    Ok((transitions, checks))
}
