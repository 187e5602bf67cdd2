//! Making objects, in their one form, and making them last.

use ravel_base::limits::{LISTED, VALUE_DEPTH};

use super::{Machine, Res};
use crate::value::{Draft, Facts, Hash, Kind, Object, Space, Value};

impl Machine {
    #[inline(always)]
    pub(crate) fn draft(&mut self, room: usize) -> Res<Draft> {
        let draft = Draft::new(&mut self.temporary, room);
        self.go_on(draft)
    }

    /// A draft for a set or function with this many elements, which may be too many.
    #[inline(always)]
    pub(crate) fn draft_list(&mut self, count: usize) -> Res<Draft> {
        if count as u64 > LISTED {
            return self.too_large();
        }
        self.spend(count)?;
        self.draft(count + 1)
    }

    /// Finishes a draft whose hash and facts were worked out from another object's.
    #[inline(always)]
    pub(crate) fn seal_as(&mut self, mut draft: Draft, kind: Kind, mut facts: Facts, hash: Hash) -> Res {
        if u32::from(facts.depth) > VALUE_DEPTH {
            // Replacing an item never lowers the depth on record, so that may be too high.
            if draft.items().iter().any(|&item| deeper_than(item, VALUE_DEPTH - 1)) {
                return self.too_large();
            }
            facts.depth = VALUE_DEPTH as u8;
        }
        Ok(draft.finish(kind, Space::Temporary, facts, hash))
    }

    /// Finishes a draft of a function, with the domain first.
    #[inline(always)]
    pub(crate) fn seal_function(&mut self, mut draft: Draft, kind: Kind) -> Res {
        let hash = Machine::domain_hash(kind, draft.items()[0]);
        self.seal_values(draft, kind, hash)
    }

    /// The hash of a function before its values are added.
    #[inline(always)]
    pub(crate) fn domain_hash(kind: Kind, domain: Value) -> Hash {
        let seed = Hash::seed(Kind::Function as u64);
        if kind == Kind::Function { seed + domain.hash().term(1) } else { seed }
    }

    #[inline(always)]
    pub(super) fn seal_values(&mut self, mut draft: Draft, kind: Kind, mut hash: Hash) -> Res {
        let items = draft.items();
        let mut facts = items[0].facts();
        for (at, &value) in items[1..].iter().enumerate() {
            facts.add(value);
            hash += value.hash().term(at + 2);
        }
        self.seal_as(draft, kind, facts, hash)
    }

    /// Finishes a draft whose items are the elements of a set, ascending.
    pub(crate) fn seal_set(&mut self, mut draft: Draft) -> Res {
        let items = draft.items();
        if let Some(mask) = mask_of(items) {
            return Ok(mask);
        }
        let (mut facts, mut hash) = (Facts::default(), Hash::seed(Kind::Set as u64));
        for &element in &*items {
            facts.add(element);
            hash += element.hash().term(0);
        }
        self.seal_as(draft, Kind::Set, facts, hash)
    }

    /// An object that is neither a listed set nor a tabulated function.
    pub(crate) fn make(&mut self, kind: Kind, items: &[Value]) -> Res {
        let mut draft = self.draft(items.len())?;
        draft.extend(items);
        let (mut facts, mut hash) = (Facts::default(), Hash::seed(kind as u64));
        for (at, &item) in items.iter().enumerate() {
            facts.add(item);
            hash += item.hash().term(at + 1);
        }
        match kind {
            Kind::Wide | Kind::Text => facts = Facts::default(),
            Kind::Filter | Kind::Rule => facts.flags |= Facts::SYMBOLIC | Facts::FRAMED,
            _ => facts.flags |= Facts::SYMBOLIC,
        }
        self.seal_as(draft, kind, facts, hash)
    }

    /// A filter or a rule over `set` that runs `routine` in a copy of the current frames.
    pub(crate) fn close_over(&mut self, kind: Kind, set: Value, routine: usize) -> Res {
        let frame = self.copy_frames(self.frame())?;
        // The serial number keeps any cache from taking one closure for another.
        self.serial += 1;
        let changes = self.sequence(&[])?;
        self.make(kind, &[set, Value::count(routine), frame.to_value(), Value::count(self.serial), changes])
    }

    pub(crate) fn run_closure(&mut self, closure: Object, argument: Value) -> Res {
        let (routine, frame) = (closure.items()[1].as_count(), super::Frame::from_value(closure.items()[2]));
        // Each run has its own copy, since a rule may use itself.
        let frame = self.copy_frames(frame)?;
        let slot = self.need(self.routines().values[routine].as_ref())?.slot;
        frame.set(slot, argument);
        self.call(routine, frame)
    }

    /// The same value, in memory that outlives the temporaries. It must not refer to a frame.
    #[inline(always)]
    pub(crate) fn keep(&mut self, value: Value) -> Res {
        match value.object() {
            Some(object) if object.space() != self.space && object.space() != Space::Constant => self.copy(object),
            _ => Ok(value),
        }
    }

    /// Equal values usually end up shared. Nothing depends on that, so a cache will do, and workers need no common table.
    fn copy(&mut self, object: Object) -> Res {
        if let Some(copy) = self.kept.get(object.hash()) {
            return Ok(copy);
        }
        let draft = Draft::new(&mut self.lasting, object.items().len());
        let mut draft = self.go_on(draft)?;
        for &item in object.items() {
            draft.push(self.keep(item)?);
        }
        let copy = draft.finish(object.kind(), self.space, object.facts(), object.hash());
        self.kept.put(object.hash(), copy);
        Ok(copy)
    }
}

/// Sorted elements form a mask if the least and the greatest fit one.
#[inline(always)]
pub(super) fn mask_of(elements: &[Value]) -> Option<Value> {
    let (Some(&first), Some(&last)) = (elements.first(), elements.last()) else { return Some(Value::EMPTY) };
    let mask = first.as_singleton()?;
    mask.bit_for(last)?;
    Some(mask.with_mask(elements.iter().fold(0, |bits, &element| bits | mask.bit_for(element).unwrap_or(0)) >> 3))
}

#[cold]
fn deeper_than(value: Value, depth: u32) -> bool {
    let inside = |object: Object| object.items().iter().any(|&item| deeper_than(item, depth - 1));
    u32::from(value.facts().depth) > depth && (depth == 0 || value.object().is_some_and(inside))
}
