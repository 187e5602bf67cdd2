//! Evaluating an expression once for each state or step, where several places need it or a loop does not change it.
//!
//! Unlike a look-up by what it reads, this needs no hash and no large table, so it pays for small expressions too.

use alloc::vec;
use alloc::vec::Vec;

use hashbrown::HashMap;
use ravel_code::Word;

use super::super::foreign::service3;
use super::writer::{Writer, equal, number};
use crate::facts::Input;
use crate::ir::{Act, Ir, NodeId, Op};
use crate::runtime::{Machine, REUSED, Span, layout};

/// In the units of a node's cost.
const WORTH_REUSING: u32 = 8;

#[derive(Default)]
pub(super) struct Reuse {
    /// How many nodes have each as an argument, among those that code is generated for.
    uses: HashMap<NodeId, u32>,
    /// Where the machine holds the value of each node that is reused.
    places: HashMap<NodeId, usize>,
}

impl Reuse {
    pub fn count_uses(&mut self, ir: &Ir, root: NodeId) {
        let mut waiting = vec![root];
        while let Some(id) = waiting.pop() {
            let uses = self.uses.entry(id).or_default();
            *uses += 1;
            if *uses == 1 {
                waiting.extend(&ir[id].args);
                waiting.extend(match ir[id].op {
                    Op::Lazy(lazy) => Some(ir.lazies[lazy].value),
                    Op::Call(callee) | Op::Act(Act::Run(callee) | Act::Every(callee)) => ir.procedures[callee].body,
                    _ => None,
                });
            }
        }
    }
}

/// For how long these inputs stay the same, if that is for a whole step at least.
fn span(ir: &Ir, inputs: &[Input]) -> Option<Span> {
    inputs.iter().try_fold(Span::State, |span, input| match *input {
        Input::Var(register) => Some(if register < ir.stride { span } else { Span::Step }),
        Input::Lazy(_) => Some(span),
        Input::Open(_) | Input::Slot(_) | Input::Param(_) => None,
    })
}

impl Writer<'_, '_> {
    /// Code that reuses the node's value, if that may pay.
    pub fn reused(&mut self, id: NodeId) -> Option<Word> {
        let (op, facts) = (&self.ir[id].op, &self.ir[id].facts);
        let is_pure = !facts.effects && !facts.provisional && !facts.inputs.is_empty();
        if facts.cost < WORTH_REUSING || !is_pure || matches!(op, Op::Lazy(_)) {
            return None;
        }
        let lasts = span(self.ir, &facts.inputs)?;
        let runs_once = self.builder.enclosing.as_ref().is_some_and(|around| span(self.ir, around) == Some(lasts));
        let reuse = &mut self.builder.forge().reuse;
        let count = reuse.places.len();
        if runs_once && reuse.uses.get(&id) == Some(&1) || count == REUSED && !reuse.places.contains_key(&id) {
            return None;
        }
        let place = *reuse.places.entry(id).or_insert(count);

        let inputs: Vec<_> = facts.inputs.iter().copied().filter(|input| matches!(input, Input::Var(_))).collect();
        let (when, now) = (self.get(layout::reused_when(place)), self.get(layout::now(lasts)));
        let (result, done, stale) = (self.code.variable(), self.code.block(), self.code.block());
        self.code.jump_if(!equal(when, now), stale);
        let value = self.get(layout::reused_value(place));
        self.code.set(result, value);
        self.code.jump(done);
        self.code.end(stale);
        let value = match self.builder.remembered(id) {
            Some(closure) => self.run_closure(closure),
            None => {
                let enclosing = self.builder.enclosing.replace(inputs);
                let function = self.builder.value_function(id, true);
                self.builder.enclosing = enclosing;
                self.evaluate_by(function)
            }
        };
        let value = self.call(service3(Machine::hold), [number(place), now, value]);
        self.code.set(result, value);
        self.code.end(done);
        Some(result.into())
    }
}
