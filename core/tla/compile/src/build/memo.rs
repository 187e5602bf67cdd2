//! Remembering by what is read. Most states share most values, so a costly expression has often had the same inputs
//! before. Each place keeps a tally, and stops remembering while that does not pay.

use alloc::boxed::Box;
use alloc::vec::Vec;

use super::{Builder, Get, run};
use crate::facts::Input;
use crate::ir::{Ir, NodeId, Op};
use crate::runtime::{Machine, Place, Res};
use crate::value::{Facts, Hash, Value};

/// What a look-up costs, in the units of a node's cost: so much, and so much more for each input.
const LOOK_UP: u32 = 30;
const PER_INPUT: u32 = 5;
/// From this cost on, a value goes in the large cache, where a look-up often waits for memory.
const WORTH_A_MISS: u32 = 300;

pub(super) fn whole_state(ir: &Ir) -> Vec<Input> {
    (0..ir.variables).map(Input::Var).collect()
}

/// The outermost node is evaluated once for each state, or just once.
pub(super) fn outermost(ir: &Ir, node: NodeId) -> Vec<Input> {
    if ir[node].facts.inputs.is_empty() { Vec::new() } else { whole_state(ir) }
}

enum Key {
    Place(Place),
    /// A register that may have no value yet.
    Open(usize),
    /// A slot of another frame, or a parameter, which may not have its value yet.
    Slot {
        hops: usize,
        index: usize,
    },
}

impl Builder<'_> {
    /// Code that remembers the node's values, if that may pay.
    pub(super) fn remembered(&mut self, id: NodeId) -> Option<Get> {
        let (op, facts) = (&self.ir[id].op, &self.ir[id].facts);
        if facts.cost < LOOK_UP || facts.effects || facts.provisional || matches!(op, Op::Lazy(_)) {
            return None;
        }
        let inputs: Vec<_> = facts.inputs.iter().copied().filter(|input| !matches!(input, Input::Lazy(_))).collect();
        let price = LOOK_UP + PER_INPUT * inputs.len() as u32;
        if facts.cost < price || self.enclosing.as_ref() == Some(&inputs) {
            return None;
        }
        let key = |&input: &Input| match input {
            Input::Slot(slot) if slot.frame == self.frame => Some(Key::Place(Place::slot(slot.index))),
            Input::Slot(slot) | Input::Param(slot) => {
                Some(Key::Slot { hops: self.hops(slot.frame), index: slot.index })
            }
            Input::Var(register) => Some(Key::Place(Place::register(register))),
            Input::Open(register) => Some(Key::Open(register)),
            Input::Lazy(_) => None,
        };
        let keys: Box<[Key]> = inputs.iter().filter_map(key).collect();
        let count = self.shop.sites.len();
        let site = match self.shop.forge {
            None => *self.shop.sites.entry(id).or_insert(count),
            Some(_) => *self.shop.sites.get(&id)?,
        };
        let enclosing = self.enclosing.replace(inputs);
        let code = self.unremembered(id);
        self.enclosing = enclosing;

        if keys.is_empty() {
            return Some(run(move |m| {
                if let Some(value) = m.once[site] {
                    return Ok(value);
                }
                let value = code.get(m)?;
                m.once[site] = lasting(m, value)?;
                Ok(m.once[site].unwrap_or(value))
            }));
        }
        let (seed, worth) = (Hash::seed(1 << 32 | site as u64), (facts.cost / price).min(16) as i32);
        let table = usize::from(facts.cost >= WORTH_A_MISS);
        Some(run(move |m| {
            if m.tallies[site].resting() {
                return code.get(m);
            }
            let mut hash = seed;
            for key in &keys {
                let input = match *key {
                    Key::Place(place) => m.read(place),
                    Key::Open(register) if m.is_known(register) => m.read(Place::register(register)),
                    Key::Open(_) => return code.get(m),
                    Key::Slot { hops, index } => m.frame().up(hops).get(index),
                };
                if input.as_pending().is_some() {
                    return code.get(m);
                }
                hash = hash.chain(input.hash());
            }
            if let Some(value) = m.memos[table].get(hash) {
                m.tallies[site].hit(worth);
                return Ok(value);
            }
            m.tallies[site].miss();
            let value = code.get(m)?;
            let Some(value) = lasting(m, value)? else { return Ok(value) };
            m.memos[table].put(hash, value);
            Ok(value)
        }))
    }
}

#[inline(always)]
fn lasting(m: &mut Machine, value: Value) -> Res<Option<Value>> {
    if value.facts().flags & Facts::FRAMED == 0 { m.keep(value).map(Some) } else { Ok(None) }
}

impl Machine {
    pub(crate) fn make_room_for_sites(&mut self, count: usize) {
        self.tallies.resize(count, Default::default());
        self.once.resize(count, None);
    }
}
