//! Code that writes a slot and then runs a body.

use alloc::boxed::Box;
use alloc::sync::Arc;

use ravel_base::limits::LISTED;

use super::operators::{MOST_WAYS, ways};
use super::{Builder, Get, run};
use crate::facts::Input;
use crate::ir::{Loop, NodeId, Op};
use crate::runtime::{Machine, Place, Res, Trouble};
use crate::value::{Kind, Value};

/// A loop's body.
struct Body {
    slot: Place,
    code: Get,
}

impl Body {
    #[inline(always)]
    fn get(&self, m: &mut Machine, element: Value) -> Res {
        m.write(self.slot, element);
        self.code.get(m)
    }

    #[inline(always)]
    fn test(&self, m: &mut Machine, element: Value) -> Res<bool> {
        m.write(self.slot, element);
        self.code.test(m)
    }
}

/// Makes a filter or a function over a set that cannot be listed.
struct Closer {
    routine: usize,
    /// The parameters that the body uses.
    params: Box<[(usize, usize)]>,
}

impl Closer {
    #[cold]
    fn close(&self, m: &mut Machine, kind: Kind, set: Value) -> Res {
        // The caller's frame may have moved on by the time that the closure runs, so its arguments cannot wait.
        for &(hops, index) in &self.params {
            let (frame, base) = (m.frame().up(hops), m.stack.len());
            if let Err(fault) = m.argument(frame, index) {
                if m.trouble != Trouble::Error {
                    return Err(fault);
                }
                m.stack.truncate(base);
                frame.set(index, Value::pending(u32::MAX as usize));
            }
        }
        m.close_over(kind, set, self.routine)
    }
}

impl Builder<'_> {
    /// `operand` gives the code for each argument before the body.
    pub(super) fn binder(&mut self, id: NodeId, operand: fn(&mut Self, usize, NodeId) -> Get) -> Get {
        let args = &self.ir[id].args[..];
        let first = operand(self, 0, args[0]);
        match self.ir[id].op {
            Op::Bind(slot) => {
                let body = Body { slot: Place::slot(slot.index), code: self.value(args[1]) };
                run(move |m| {
                    let value = first.get(m)?;
                    body.get(m, value)
                })
            }
            Op::Except(slot) => {
                let (key, body) =
                    (operand(self, 1, args[1]), Body { slot: Place::slot(slot.index), code: self.value(args[2]) });
                run(move |m| {
                    let (function, key) = (first.get(m)?, key.get(m)?);
                    m.except(function, key, |m, old| body.get(m, old))
                })
            }
            Op::Fold(slot, so_far) => {
                let (set, so_far) = (operand(self, 1, args[1]), Place::slot(so_far.index));
                let body = Body { slot: Place::slot(slot.index), code: self.repeated(|this| this.value(args[2])) };
                run(move |m| {
                    let (mut result, set, age) = (first.get(m)?, set.get(m)?, m.temporary.used());
                    m.each(set, |m, element| {
                        m.write(so_far, result);
                        result = body.get(m, element)?;
                        if !result.is_inline() {
                            m.pin(age);
                        }
                        Ok(true)
                    })?;
                    Ok(result)
                })
            }
            Op::Loop(kind, slot) => {
                let body = Body { slot: Place::slot(slot.index), code: self.repeated(|this| this.value(args[1])) };
                match kind {
                    Loop::Filter | Loop::Function => self.closing_loop(kind, first, body, args[1], slot.index),
                    _ => plain_loop(kind, first, body),
                }
            }
            _ => first,
        }
    }

    fn closing_loop(&mut self, kind: Loop, set: Get, body: Body, node: NodeId, slot: usize) -> Get {
        let body = Arc::new(body);
        let param = |input: &Input| match input {
            Input::Param(slot) => Some((self.hops(slot.frame), slot.index)),
            _ => None,
        };
        let (params, shared) = (self.ir[node].facts.inputs.iter().filter_map(param).collect(), body.clone());
        let closer = Closer { routine: self.later(run(move |m| shared.code.get(m)), node, slot), params };
        let is_vast = |set: Value| set.is_symbolic() && set.is_set() && set.size() > LISTED;
        if kind == Loop::Filter {
            return run(move |m| {
                let set = set.get(m)?;
                if is_vast(set) {
                    return closer.close(m, Kind::Filter, set);
                }
                let base = m.collect(set, |m, element| Ok(body.test(m, element)?.then_some(element)))?;
                m.pop_subset(set, base)
            });
        }
        run(move |m| {
            let domain = set.get(m)?;
            if is_vast(domain) {
                return closer.close(m, Kind::Rule, domain);
            }
            let domain = m.list(domain)?;
            let base = m.collect(domain, |m, key| body.get(m, key).map(Some))?;
            m.pop_function(domain, base)
        })
    }
}

fn plain_loop(kind: Loop, set: Get, body: Body) -> Get {
    match kind {
        Loop::All | Loop::Any => {
            let all = kind == Loop::All;
            run(move |m| {
                let set = set.get(m)?;
                Ok(Value::bool(m.each(set, |m, element| Ok(body.test(m, element)? == all))? == all))
            })
        }
        Loop::Choose => run(move |m| {
            let (set, mut chosen) = (set.get(m)?, None);
            m.each(set, |m, element| {
                chosen = body.test(m, element)?.then_some(element);
                Ok(chosen.is_none())
            })?;
            m.need(chosen)
        }),
        Loop::Select => run(move |m| {
            let (sequence, base) = (set.get(m)?, m.stack.len());
            for &element in m.need_sequence(sequence)?.values() {
                if body.test(m, element)? {
                    m.stack.push(element);
                }
            }
            m.pop_sequence(base)
        }),
        Loop::Sum | Loop::Product => run(move |m| {
            let (set, mut total) = (set.get(m)?, u64::from(kind == Loop::Product));
            m.each(set, |m, element| {
                let ways = ways(body.get(m, element)?);
                total = MOST_WAYS.min(if kind == Loop::Sum { total + ways } else { total * ways });
                Ok(kind == Loop::Sum || total > 0)
            })?;
            Ok(Value::count(total as usize))
        }),
        _ => run(move |m| {
            let set = set.get(m)?;
            let base = m.collect(set, |m, element| body.get(m, element).map(Some))?;
            m.pop_set(base)
        }),
    }
}
