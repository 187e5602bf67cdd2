//! Code for actions. As with closures, each piece runs what follows it once for each way, and then undoes its own
//! assignments. What follows is written in place if only one piece leads to it, and else is a function.

use alloc::sync::Arc;
use alloc::vec::Vec;

use ravel_code::{Address, Callee, Operation, Width, Word};

use super::super::actions::{act, assign_from, each, emit};
use super::super::foreign::{service0, service1, service2};
use super::super::operators::MOST_WAYS;
use super::super::{Act, Builder, Ending, Then};
use super::Task;
use super::writer::{Exit, FALSE, MACHINE, THEN, TRUE, Writer, ZERO, at, constant, equal, number, operand};
use crate::ir::{Act as A, NodeId, Op};
use crate::runtime::{Machine, Res, layout};
use crate::value::{Facts, Value, offsets};

/// What follows a piece of an action.
pub(super) enum Rest {
    /// Add the next state to the successors, under this label.
    Emit(usize),
    Return,
    /// These steps, from the one at this place on.
    Steps(Arc<[NodeId]>, usize, Arc<Rest>),
    /// The arms of a branch.
    Arms(Vec<Vec<NodeId>>, Arc<Rest>),
    /// A function that has the code of this rest.
    Function(u32, Arc<Rest>),
}

impl Rest {
    pub fn whole(action: NodeId, ending: Ending) -> Arc<Rest> {
        Rest::of(&[action], &Arc::new(if ending == Ending::Emit { Rest::Emit(0) } else { Rest::Return }))
    }

    fn of(steps: &[NodeId], rest: &Arc<Rest>) -> Arc<Rest> {
        if steps.is_empty() { rest.clone() } else { Arc::new(Rest::Steps(steps.into(), 0, rest.clone())) }
    }

    /// Whether it ends in a successor. Then it stops only for a fault, and nothing runs again in the same state.
    pub fn is_outermost(&self) -> bool {
        let mut rest = self;
        while let Rest::Steps(_, _, next) | Rest::Arms(_, next) | Rest::Function(_, next) = rest {
            rest = next;
        }
        matches!(rest, Rest::Emit(_))
    }
}

impl Builder<'_> {
    /// A closure for what follows.
    fn rest(&mut self, rest: &Arc<Rest>) -> Act {
        match **rest {
            Rest::Emit(label) => emit(label),
            Rest::Return => act(|m, then| then(m)),
            Rest::Function(function, _) => self.forge().action(function),
            Rest::Steps(ref steps, first, ref next) if !self.generating => {
                let next = self.rest(next);
                self.link_all(&steps[first..], &next)
            }
            Rest::Steps(..) | Rest::Arms(..) => {
                let function = self.declare(Task::Action(rest.clone()));
                self.forge().action(function)
            }
        }
    }
}

fn run_act(m: &mut Machine, closure: &Act, then: Option<&Then>) -> Res<bool> {
    closure(m, then.copied().unwrap_or(&|_| Ok(false)))
}

impl Writer<'_, '_> {
    pub fn possible(&mut self, action: NodeId) -> Word {
        let function = self.builder.declare(Task::Action(Rest::whole(action, Ending::Return)));
        let goes_on = self.evaluate_by(function);
        self.xor(goes_on, Word::Constant(Value::TRUE.bits() ^ Value::FALSE.bits()))
    }

    /// Leaves unless an action's result says to go on.
    fn heed(&mut self, result: Word) {
        let goes_on = self.code.block();
        self.code.jump_if(equal(result, TRUE), goes_on);
        self.code.set(self.left_with, result);
        self.code.jump(self.leave);
        self.code.end(goes_on);
    }

    fn act_by(&mut self, closure: Act) {
        let closure = Word::Constant(self.builder.forge().keep(closure));
        let result = self.call(service2(run_act), [closure, THEN]);
        self.heed(result);
    }

    /// The same rest, in a form that several pieces can lead to.
    fn shared(&mut self, rest: &Arc<Rest>) -> Arc<Rest> {
        match **rest {
            Rest::Emit(_) | Rest::Return | Rest::Function(..) => rest.clone(),
            _ => Arc::new(Rest::Function(self.builder.declare(Task::Action(rest.clone())), rest.clone())),
        }
    }

    pub fn go_on(&mut self, rest: &Arc<Rest>) {
        let rest = if self.is_full() { &self.shared(rest) } else { rest };
        match **rest {
            Rest::Emit(label) => {
                self.attempt(service1(Machine::emit), [number(label)]);
            }
            Rest::Return => {
                let returns = |this: &mut Self, stops| {
                    this.code.jump_if(!equal(THEN, ZERO), stops);
                    FALSE
                };
                let result = self.either(returns, |this| this.call(service1(|m, then: &Then| then(m)), [THEN]));
                self.heed(result);
            }
            Rest::Function(function, _) => {
                let result = self.code.call(Callee::Own(function), &[MACHINE, THEN]);
                self.heed(result);
            }
            Rest::Arms(ref arms, ref next) => self.nested(|this| this.branch(arms, next)),
            Rest::Steps(ref steps, mut first, ref next) => self.nested(|this| {
                let fails = this.code.block();
                while let Some(guard) = steps.get(first).map(|&step| &this.ir[step])
                    && guard.op == Op::Act(A::Guard)
                    && !this.is_full()
                {
                    this.test(guard.args[0], Exit(false, fails));
                    first += 1;
                }
                let from = |first| match first < steps.len() {
                    true => Arc::new(Rest::Steps(steps.clone(), first, next.clone())),
                    false => next.clone(),
                };
                match steps.get(first) {
                    Some(&step) if !this.is_full() => this.step(step, &from(first + 1)),
                    _ => this.go_on(&from(first)),
                }
                this.code.end(fails);
            }),
        }
    }

    fn step(&mut self, id: NodeId, rest: &Arc<Rest>) {
        match (&self.ir[id].op, &self.ir[id].args[..]) {
            (Op::Act(A::Seq), steps) => self.go_on(&Rest::of(steps, rest)),
            (Op::Act(A::Branch), arms) => {
                self.branch(&arms.iter().map(|&arm| self.ir.steps(arm)).collect::<Vec<_>>(), rest)
            }
            // Nothing follows an action that has a name.
            (&Op::Act(A::Label(label)), body) => self.go_on(&Rest::of(body, &Arc::new(Rest::Emit(label + 1)))),
            (Op::Act(A::Weigh), &[count]) => self.weigh(count, rest),
            (&Op::Act(A::Assign(register)), &[value]) => {
                let value = self.value(value);
                self.assign(register, value, rest);
            }
            (Op::Act(A::Keep(variables)), _) => self.keep(variables, rest),
            (&Op::Act(A::AssignFrom(register)), &[set]) if !self.is_unlisted(set) => {
                let (set, done, unusual) = (self.value(set), self.code.block(), self.code.block());
                let is_known = self.is_known(register);
                self.code.jump_if(is_known, unusual);
                self.need_listed(set, unusual);
                self.each(set, |this, value| this.assign(register, value, rest));
                self.code.jump(done);
                self.code.end(unusual);
                self.portable_act(set, |builder| assign_from(register, operand(0), builder.rest(rest)));
                self.code.end(done);
            }
            (&Op::Act(A::Each(slot)), &[set, body]) => {
                let body = Rest::of(&[body], rest);
                if self.is_unlisted(set) {
                    let (set, body) = (self.builder.value(set), self.builder.repeated(|builder| builder.rest(&body)));
                    return self.act_by(each(slot, set, body));
                }
                let (set, done, symbolic) = (self.value(set), self.code.block(), self.code.block());
                self.need_listed(set, symbolic);
                self.each(set, |this, element| {
                    this.bind(slot, element);
                    this.go_on(&body);
                });
                self.code.jump(done);
                self.code.end(symbolic);
                self.portable_act(set, |builder| {
                    each(slot, operand(0), builder.repeated(|builder| builder.rest(&body)))
                });
                self.code.end(done);
            }
            (Op::Act(A::IfComplete), &[yes, no]) => self.choose(yes, no, rest, |this, exit| {
                let is_complete = this.call(service0(|m| m.is_complete()), []);
                this.exit_by(equal(is_complete, TRUE), exit);
            }),
            (Op::If, &[condition, yes, no]) => self.choose(yes, no, rest, |this, exit| this.test(condition, exit)),
            (&Op::Bind(slot), &[value, body]) => {
                let value = self.value(value);
                self.bind(slot, value);
                self.go_on(&Rest::of(&[body], rest));
            }
            (Op::Let(lazies), body) => {
                self.declare(lazies);
                self.go_on(&Rest::of(body, rest));
            }
            _ => {
                let next = self.builder.rest(rest);
                let closure = self.builder.link(id, &next);
                self.act_by(closure);
            }
        }
    }

    fn portable_act(&mut self, set: Word, build: impl FnOnce(&mut Builder) -> Act) {
        self.code.cold();
        let closure = self.portable(|builder| build(builder));
        self.pass(&[set]);
        self.act_by(closure);
    }

    fn choose(&mut self, yes: NodeId, no: NodeId, rest: &Arc<Rest>, test: impl FnOnce(&mut Self, Exit)) {
        let (rest, done, otherwise) = (self.shared(rest), self.code.block(), self.code.block());
        test(self, Exit(false, otherwise));
        self.go_on(&Rest::of(&[yes], &rest));
        self.code.jump(done);
        self.code.end(otherwise);
        self.go_on(&Rest::of(&[no], &rest));
        self.code.end(done);
    }

    /// Neighbouring arms that compare one expression with constants evaluate it once.
    fn branch(&mut self, arms: &[Vec<NodeId>], rest: &Arc<Rest>) {
        if let [only] = arms {
            return self.go_on(&Rest::of(only, rest));
        }
        let (rest, mut written) = (self.shared(rest), 0);
        let tests: Vec<_> = arms.iter().map(|steps| (self.builder.first_test(steps), steps)).collect();
        for group in tests.chunk_by(|a, b| a.0.is_some() && a.0.map(|test| test.0) == b.0.map(|test| test.0)) {
            if written > 0 && self.is_full() {
                // In two halves, so that the calls nest no deeper than the logarithm of the number of arms.
                let halves = arms[written..].chunks((arms.len() - written).div_ceil(2));
                return halves.for_each(|half| self.go_on(&Arc::new(Rest::Arms(half.to_vec(), rest.clone()))));
            }
            written += group.len();
            let (Some((subject, _)), [_, _, ..]) = (group[0].0, group) else {
                self.go_on(&Rest::of(group[0].1, &rest));
                continue;
            };
            let subject = self.value(subject);
            for alike in group.chunk_by(|a, b| a.0 == b.0) {
                let differs = self.code.block();
                self.equality(subject, constant(alike[0].0.map_or(Value::TRUE, |test| test.1)), Exit(false, differs));
                let arms = alike.iter().map(|(_, steps)| steps[1..].to_vec()).collect();
                self.go_on(&Arc::new(Rest::Arms(arms, rest.clone())));
                self.code.end(differs);
            }
        }
    }

    /// Writes `run`, and then `undo`, which also comes before leaving if that matters.
    fn undoing(&mut self, run: impl FnOnce(&mut Self), undo: impl FnOnce(&mut Self)) {
        if !self.undoes {
            run(self);
            return undo(self);
        }
        let (finished, inner) = (self.code.local(ZERO), self.code.block());
        let outer = core::mem::replace(&mut self.leave, inner);
        run(self);
        self.code.set(finished, TRUE);
        self.code.end(inner);
        self.leave = outer;
        undo(self);
        self.code.jump_if(equal(finished.into(), ZERO), outer);
    }

    fn weigh(&mut self, count: NodeId, rest: &Arc<Rest>) {
        let (count, none) = (self.ways(count), self.code.block());
        self.code.jump_if(equal(count, ZERO), none);
        let before = self.get(layout::WAYS);
        let product = self.code.compute(before, Operation::Multiply, count);
        let ways = self.least(product, Word::Constant(MOST_WAYS));
        self.put(layout::WAYS, ways);
        self.undoing(|this| this.go_on(rest), |this| this.put(layout::WAYS, before));
        self.code.end(none);
    }

    /// Sets bits in a word of the known registers while `run` runs. If any is set already, `agrees` must be true of those.
    fn marking(
        &mut self,
        word: usize,
        bits: u64,
        agrees: impl FnOnce(&mut Self, Word) -> Word,
        run: impl FnOnce(&mut Self),
    ) {
        let known = self.get(layout::KNOWN);
        let (before, differs, fresh) = (self.code.load(at(known, word)), self.code.block(), self.code.block());
        let assigned = self.and(before, bits);
        self.code.jump_if(equal(assigned, ZERO), fresh);
        self.code.cold();
        let agrees = agrees(self, assigned);
        self.code.jump_if(equal(agrees, FALSE), differs);
        self.code.end(fresh);
        let marked = self.or(before, Word::Constant(bits));
        self.code.store(at(known, word), marked);
        self.undoing(run, |this| {
            let known = this.get(layout::KNOWN);
            this.code.store(at(known, word), before);
        });
        self.code.end(differs);
    }

    fn assign(&mut self, register: usize, value: Word, rest: &Arc<Rest>) {
        let is_plain = |this: &mut Self, symbolic| {
            let (is_inline, plain) = (this.is_inline(value), this.code.block());
            this.code.jump_if(is_inline, plain);
            let flags = this.code.load(Address { base: value, offset: offsets::FLAGS as u32, width: Width::Byte });
            let flag = this.and(flags, Facts::SYMBOLIC.into());
            this.code.jump_if(!equal(flag, ZERO), symbolic);
            this.code.end(plain);
            value
        };
        let settle = |m: &mut Machine, value: Value, register: usize| {
            let value = m.settle(value)?;
            if value.facts().flags & Facts::SYMBOLIC == 0 || m.is_known(register) { Ok(value) } else { m.too_large() }
        };
        let value = self.either(is_plain, |this| this.attempt(service2(settle), [value, number(register)]));
        let place = at(self.registers, register);
        let old = self.code.load(place);
        let agrees = |this: &mut Self, _| this.attempt(service2(Machine::equal), [old, value]);
        self.marking(register / 64, 1 << (register % 64), agrees, |this| {
            this.code.store(place, value);
            this.undoing(|this| this.go_on(rest), |this| this.code.store(place, old));
        });
    }

    /// The next state starts as a copy of the current one, so keeping variables only marks them as assigned.
    fn keep(&mut self, variables: &[usize], rest: &Arc<Rest>) {
        let stride = self.ir.stride;
        let Some(word) = variables.first().map(|variable| (stride + variable) / 64) else { return self.go_on(rest) };
        let (these, others) =
            variables.split_at(variables.partition_point(|variable| (stride + variable) / 64 == word));
        let bits = these.iter().fold(0, |bits, variable| bits | 1 << ((stride + variable) % 64));
        let agrees = |this: &mut Self, assigned| this.attempt(service2(Machine::are_kept), [number(word), assigned]);
        self.marking(word, bits, agrees, |this| this.keep(others, rest));
    }
}
