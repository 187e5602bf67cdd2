//! Code for actions. Each piece is built with what follows it, calls that once for each way, and then undoes its own
//! assignments. Only a procedure learns at run time what follows it.

use alloc::boxed::Box;
use alloc::sync::Arc;
use alloc::vec::Vec;

use ravel_tla_resolve::Builtin as B;

use super::calls::{Caller, declare};
use super::operators::{MOST_WAYS, ways};
use super::{Builder, Get, run};
use crate::ir::{Act as A, NodeId, Op, Slot};
use crate::runtime::{Frame, Machine, Place, Res, Trouble};
use crate::value::{Elements, Facts, Value};

/// What follows the present procedure. Like an action, it says whether to go on to further ways.
pub(crate) type Then<'a> = &'a dyn Fn(&mut Machine) -> Res<bool>;
pub(crate) type Act = Arc<dyn Fn(&mut Machine, Then) -> Res<bool> + Send + Sync>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Ending {
    /// Add the next state to the successors.
    Emit,
    Return,
}

pub(super) fn act(code: impl Fn(&mut Machine, Then) -> Res<bool> + Send + Sync + 'static) -> Act {
    Arc::new(code)
}

/// Arms of a branch that all begin by comparing one expression with a constant.
struct Switch {
    subject: Get,
    arms: Box<[(Value, Act)]>,
}

pub(super) fn emit(label: usize) -> Act {
    act(move |m, _| m.emit(label).map(|()| true))
}

impl Builder<'_> {
    pub(super) fn whole_action(&mut self, id: NodeId, ending: Ending) -> Act {
        let last = match ending {
            Ending::Emit => emit(0),
            Ending::Return => act(|m, then| then(m)),
        };
        self.link(id, &last)
    }

    pub(super) fn possible(&mut self, action: NodeId) -> Get {
        let action = self.link(action, &act(|m, then| then(m)));
        run(move |m| Ok(Value::bool(!action(m, &|_| Ok(false))?)))
    }

    pub(super) fn link_all(&mut self, steps: &[NodeId], next: &Act) -> Act {
        let is_guard = |step: &NodeId| self.ir[*step].op == Op::Act(A::Guard);
        let runs: Vec<_> = steps.chunk_by(|a, b| is_guard(a) && is_guard(b)).collect();
        runs.iter().rfold(next.clone(), |next, &steps| match steps {
            [only] => self.link(*only, &next),
            _ => {
                let tests: Box<[Get]> = steps.iter().map(|&step| self.value(self.ir[step].args[0])).collect();
                act(move |m, then| {
                    for test in &tests {
                        if test.get(m)? != Value::TRUE {
                            return Ok(true);
                        }
                    }
                    next(m, then)
                })
            }
        })
    }

    pub(super) fn link(&mut self, id: NodeId, next: &Act) -> Act {
        let (args, next) = (&self.ir[id].args[..], next.clone());
        match self.ir[id].op {
            Op::Act(A::Seq) => self.link_all(args, &next),
            Op::Act(A::Branch) => self.branch(&args.iter().map(|&arm| self.ir.steps(arm)).collect::<Vec<_>>(), &next),
            // Nothing follows an action that has a name.
            Op::Act(A::Label(label)) => self.link(args[0], &emit(label + 1)),
            Op::Act(A::Guard) => {
                let test = self.value(args[0]);
                act(move |m, then| if test.get(m)? == Value::TRUE { next(m, then) } else { Ok(true) })
            }
            Op::Act(A::Weigh) => weigh(self.value(args[0]), next),
            Op::Act(A::Assign(register)) => assign(register, self.value(args[0]), next),
            Op::Act(A::AssignFrom(register)) => assign_from(register, self.value(args[0]), next),
            Op::Act(A::Keep(ref variables)) => self.keep(variables, next),
            Op::Act(A::Run(_) | A::Every(_) | A::Between(_) | A::Finally) => self.link_nested(id, next),
            Op::Act(A::Each(slot)) => each(slot, self.value(args[0]), self.repeated(|this| this.link(args[1], &next))),
            Op::Act(A::IfComplete) => {
                let (complete, otherwise) = (self.link(args[0], &next), self.link(args[1], &next));
                act(move |m, then| if m.is_complete() { complete(m, then) } else { otherwise(m, then) })
            }
            Op::If => {
                let (condition, yes, no) = (self.value(args[0]), self.link(args[1], &next), self.link(args[2], &next));
                act(move |m, then| if condition.test(m)? { yes(m, then) } else { no(m, then) })
            }
            Op::Bind(slot) => {
                let (value, body) = (self.value(args[0]), self.link(args[1], &next));
                act(move |m, then| {
                    let value = value.get(m)?;
                    m.write(Place::slot(slot.index), value);
                    body(m, then)
                })
            }
            Op::Let(ref lazies) => match (self.slots_of(lazies), self.link(args[0], &next)) {
                (slots, body) if slots.is_empty() => body,
                (slots, body) => act(move |m, then| {
                    declare(m, &slots);
                    body(m, then)
                }),
            },
            Op::Fail(Some(limit)) => act(move |m, _| m.fail(Trouble::Limit(limit))),
            _ => act(|m, _| m.error()),
        }
    }

    /// The expression that an arm tests first, and the value that lets it go on.
    pub(super) fn first_test(&self, steps: &[NodeId]) -> Option<(NodeId, Value)> {
        let guard = &self.ir[*steps.first()?];
        let test = *guard.args.first().filter(|_| guard.op == Op::Act(A::Guard) && !guard.facts.effects)?;
        match (&self.ir[test].op, &self.ir[test].args[..]) {
            (Op::Builtin(B::Equal), &[subject, expected]) if let Some(expected) = self.ir.constant(expected) => {
                Some((subject, expected))
            }
            _ => Some((test, Value::TRUE)),
        }
    }

    fn branch(&mut self, arms: &[Vec<NodeId>], next: &Act) -> Act {
        if let [only] = arms {
            return self.link_all(only, next);
        }
        let arms: Vec<_> = arms.iter().map(|steps| (self.first_test(steps), steps)).collect();
        let mut switches = Vec::new();
        for group in arms.chunk_by(|a, b| a.0.is_some() && a.0.map(|test| test.0) == b.0.map(|test| test.0)) {
            let subject = match group[0].0 {
                Some((subject, _)) => self.value(subject),
                None => self.constant(Value::TRUE),
            };
            let arms = group.chunk_by(|a, b| a.0 == b.0).map(|alike| {
                let rests: Vec<_> =
                    alike.iter().map(|(test, steps)| steps[usize::from(test.is_some())..].to_vec()).collect();
                (alike[0].0.map_or(Value::TRUE, |test| test.1), self.branch(&rests, next))
            });
            switches.push(Switch { subject, arms: arms.collect() });
        }
        act(move |m, then| {
            for switch in &switches {
                let subject = switch.subject.get(m)?;
                for (expected, arm) in &switch.arms {
                    if m.equal(subject, *expected)? && !arm(m, then)? {
                        return Ok(false);
                    }
                }
            }
            Ok(true)
        })
    }

    /// The next state starts as a copy of the current one, so keeping variables only marks them as assigned.
    fn keep(&mut self, variables: &[usize], next: Act) -> Act {
        let stride = self.ir.stride;
        variables.chunk_by(|a, b| (stride + a) / 64 == (stride + b) / 64).rfold(next, |next, variables| {
            let word = (stride + variables[0]) / 64;
            let all = variables.iter().fold(0u64, |bits, variable| bits | 1 << ((stride + variable) % 64));
            act(move |m, then| {
                let (assigned, bits) = (m.known[word] & all, !m.known[word] & all);
                if assigned != 0 && !m.are_kept(word, assigned)? {
                    return Ok(true);
                }
                m.known[word] ^= bits;
                let result = next(m, then);
                m.known[word] ^= bits;
                result
            })
        })
    }

    fn link_nested(&mut self, id: NodeId, next: Act) -> Act {
        let args = &self.ir[id].args[..];
        match self.ir[id].op {
            Op::Act(A::Run(procedure)) => {
                let caller = self.caller(procedure, args);
                act(move |m, then| {
                    let (here, frame) = (m.frame(), caller.frame(m)?);
                    enter(m, &caller, frame, &|m| m.in_frame(here, |m| next(m, then)))
                })
            }
            Op::Act(A::Every(procedure)) => {
                let (set, caller) = (self.value(args[0]), self.caller(procedure, &[]));
                act(move |m, then| {
                    let set = set.get(m)?;
                    let set = m.list(set)?;
                    let elements = m.need(set.elements())?;
                    every(m, &caller, elements, &|m| next(m, then))
                })
            }
            Op::Act(A::Finally) => {
                let test = self.value(args[0]);
                act(move |m, then| {
                    let here = m.frame();
                    next(m, &|m| if m.in_frame(here, |m| test.test(m))? { then(m) } else { Ok(true) })
                })
            }
            Op::Act(A::Between(ref bank)) => {
                let (bank, body) = (bank.clone(), self.link(args[0], &next));
                // An earlier run of this very code may still be under way.
                act(move |m, then| {
                    let held: Vec<_> =
                        bank.clone().filter(|&at| m.is_known(at)).map(|at| (at, m.read(Place::register(at)))).collect();
                    held.iter().for_each(|&(at, _)| m.flip_known(at));
                    let result = body(m, then);
                    for (at, value) in held {
                        m.flip_known(at);
                        m.write(Place::register(at), value);
                    }
                    result
                })
            }
            _ => next,
        }
    }
}

pub(super) fn each(slot: Slot, set: Get, body: Act) -> Act {
    act(move |m, then| {
        let set = set.get(m)?;
        m.each(set, |m, element| {
            m.write(Place::slot(slot.index), element);
            body(m, then)
        })
    })
}

#[inline(always)]
fn assigned(m: &mut Machine, register: usize, value: Value, next: &Act, then: Then) -> Res<bool> {
    let place = Place::register(register);
    let old = m.read(place);
    if value.facts().flags & Facts::SYMBOLIC != 0 {
        return m.too_large();
    }
    m.write(place, value);
    m.flip_known(register);
    let result = next(m, then);
    m.flip_known(register);
    m.write(place, old);
    result
}

fn assign(register: usize, value: Get, next: Act) -> Act {
    act(move |m, then| {
        let value = value.get(m)?;
        let value = m.settle(value)?;
        if !m.is_known(register) {
            assigned(m, register, value, &next, then)
        } else if m.equal(m.read(Place::register(register)), value)? {
            next(m, then)
        } else {
            Ok(true)
        }
    })
}

pub(super) fn assign_from(register: usize, set: Get, next: Act) -> Act {
    act(move |m, then| {
        let set = set.get(m)?;
        if !m.is_known(register) {
            m.each(set, |m, value| assigned(m, register, value, &next, then))
        } else if m.member(m.read(Place::register(register)), set)? {
            next(m, then)
        } else {
            Ok(true)
        }
    })
}

fn weigh(count: Get, next: Act) -> Act {
    act(move |m, then| {
        let (count, before) = (ways(count.get(m)?), m.ways);
        if count == 0 {
            return Ok(true);
        }
        m.ways = MOST_WAYS.min(before * count);
        let result = next(m, then);
        m.ways = before;
        result
    })
}

fn enter(m: &mut Machine, caller: &Caller, frame: Frame, then: Then) -> Res<bool> {
    let body = m.need(m.routines().actions[caller.routine].as_ref())?;
    m.descend(frame, caller.levels, |m| body(m, then))
}

fn every(m: &mut Machine, caller: &Caller, mut elements: Elements, then: Then) -> Res<bool> {
    let Some(element) = elements.next() else { return then(m) };
    let (here, frame) = (m.frame(), caller.frame(m)?);
    frame.set(0, element);
    enter(m, caller, frame, &|m| m.in_frame(here, |m| every(m, caller, elements, then)))
}
