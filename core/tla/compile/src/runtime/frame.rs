//! Frames, and calls between them.
//!
//! A frame holds the slots of one call. It lives among the temporaries, so it outlasts the call, and an argument that is
//! evaluated late can still reach it. Lowering hands out slot and register numbers and reports how many it used, so no
//! access here is checked.

#![allow(unsafe_code)]

use alloc::vec::Vec;
use core::ptr::{self, NonNull};

use super::{Limit, Machine, Res, Trouble};
use crate::build::Get;
use crate::value::{Value, copy_values};

/// The words before a frame's slots.
#[derive(Clone, Copy)]
#[repr(C, align(8))]
struct Links {
    /// The frame whose slots this one's code may also use.
    parent: Frame,
    /// Where its arguments are evaluated.
    caller: Frame,
    size: usize,
    /// The arena's clock when the frame was made.
    born: usize,
}

const LINK_WORDS: usize = size_of::<Links>() / 8;
/// How far before a frame's first slot its parent is.
pub(super) const PARENT_BEFORE: usize = size_of::<Links>() - core::mem::offset_of!(Links, parent);

/// The address of a frame's first slot, or zero for no frame.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(transparent)]
pub(crate) struct Frame(pub usize);

impl Frame {
    pub const NONE: Frame = Frame(0);

    #[inline(always)]
    fn slot(self, index: usize) -> *mut Value {
        ptr::with_exposed_provenance_mut::<Value>(self.0).wrapping_add(index)
    }

    #[inline(always)]
    fn links(self) -> Links {
        // SAFETY: `Machine::new_frame` wrote the links just before the slots.
        unsafe { self.slot(0).cast::<Links>().sub(1).read() }
    }

    #[inline(always)]
    pub fn up(self, hops: usize) -> Frame {
        (0..hops).fold(self, |frame, _| frame.links().parent)
    }

    #[inline(always)]
    pub fn get(self, index: usize) -> Value {
        // SAFETY: the slot is in the frame, and code reads a slot only inside the binder that has written it.
        unsafe { self.slot(index).read() }
    }

    #[inline(always)]
    pub fn set(self, index: usize, value: Value) {
        // SAFETY: the slot is in the frame.
        unsafe { self.slot(index).write(value) }
    }

    pub fn to_value(self) -> Value {
        Value::count(self.0)
    }

    pub fn from_value(value: Value) -> Frame {
        Frame(value.as_count())
    }
}

/// A constant, a register or a slot of the current frame. All three are read by the same two loads, without a branch.
#[derive(Clone, Copy)]
pub(crate) struct Place {
    base: Base,
    offset: usize,
}

#[derive(Clone, Copy)]
pub(super) enum Base {
    Nothing,
    Registers,
    Frame,
    Known,
}

impl Place {
    pub fn register(index: usize) -> Place {
        Place { base: Base::Registers, offset: index * 8 }
    }

    pub fn slot(index: usize) -> Place {
        Place { base: Base::Frame, offset: index * 8 }
    }
}

/// Code that is called by number: a procedure's body, an argument, or the rule of a symbolic value.
pub(crate) struct Routine {
    pub code: Get,
    /// How deeply the code nests, not counting calls.
    pub levels: usize,
    /// For a rule, the slot of its argument.
    pub slot: usize,
}

#[derive(Default)]
pub(crate) struct Routines {
    pub values: Vec<Option<Routine>>,
    pub actions: Vec<Option<crate::build::Act>>,
}

pub(super) struct RoutinesRef(*const Routines);

// SAFETY: the pointer stands for a shared reference to something that is `Sync`.
unsafe impl Send for RoutinesRef {}
// SAFETY: as above.
unsafe impl Sync for RoutinesRef {}

impl RoutinesRef {
    pub fn none() -> Self {
        Self(ptr::null())
    }
}

impl Machine {
    /// Runs code in a fresh outermost frame. It is the only way in.
    #[inline(always)]
    pub(crate) fn enter<T>(
        &mut self,
        routines: &Routines,
        slots: usize,
        code: impl FnOnce(&mut Machine) -> Res<T>,
    ) -> Res<T> {
        self.routines = RoutinesRef(routines);
        self.stack.clear();
        let frame = self.new_frame(slots, Frame::NONE)?;
        self.set_frame(frame);
        code(self)
    }

    /// The result must not be kept past the `enter` during which it is taken.
    #[inline(always)]
    pub(crate) fn routines(&self) -> &'static Routines {
        // SAFETY: code runs only inside `enter`, which borrows the routines for as long.
        unsafe { &*self.routines.0 }
    }

    pub(crate) fn set_register_count(&mut self, count: usize) {
        self.registers.resize(count, Value::FALSE);
        self.known.resize(count / 64 + 1, 0);
        self.bases[Base::Registers as usize] = self.registers.as_mut_ptr().expose_provenance();
        self.bases[Base::Known as usize] = self.known.as_mut_ptr().expose_provenance();
    }

    /// Puts a state in the registers from `first` on.
    #[inline(always)]
    pub(crate) fn load(&mut self, first: usize, state: &[Value]) {
        assert!(first + state.len() <= self.registers.len());
        self.move_on(first);
        // SAFETY: they fit, as just checked, and the state is not borrowed from the machine.
        unsafe { copy_values(state, Frame(self.bases[Base::Registers as usize]).slot(first)) };
    }

    /// A place that holds `value` for as long as this machine's lasting values live.
    pub(crate) fn constant_place(&mut self, value: Value) -> Res<Place> {
        let word = self.lasting.take(1);
        let word: NonNull<Value> = self.go_on(word)?.cast();
        // SAFETY: the word was just reserved.
        unsafe { word.write(value) };
        Ok(Place { base: Base::Nothing, offset: word.as_ptr().expose_provenance() })
    }

    #[inline(always)]
    pub(crate) fn read(&self, place: Place) -> Value {
        Frame(self.bases[place.base as usize] + place.offset).get(0)
    }

    #[inline(always)]
    pub(crate) fn write(&mut self, place: Place, value: Value) {
        Frame(self.bases[place.base as usize] + place.offset).set(0, value);
    }

    #[inline(always)]
    pub(crate) fn frame(&self) -> Frame {
        Frame(self.bases[Base::Frame as usize])
    }

    #[inline(always)]
    fn set_frame(&mut self, frame: Frame) {
        self.bases[Base::Frame as usize] = frame.0;
    }

    #[inline(always)]
    pub(crate) fn new_frame(&mut self, size: usize, parent: Frame) -> Res<Frame> {
        let words = self.temporary.take(LINK_WORDS + size);
        let links: NonNull<Links> = self.go_on(words)?.cast();
        // SAFETY: there is room for the links and the slots after them.
        unsafe {
            links.write(Links { parent, caller: self.frame(), size, born: self.temporary.used() });
            Ok(Frame(links.add(1).as_ptr().expose_provenance()))
        }
    }

    /// A copy of a frame and its parents, which later steps of their loops do not change.
    pub(crate) fn copy_frames(&mut self, frame: Frame) -> Res<Frame> {
        if frame == Frame::NONE {
            return Ok(frame);
        }
        let Links { parent, size, .. } = frame.links();
        let parent = self.copy_frames(parent)?;
        let copy = self.new_frame(size, parent)?;
        // SAFETY: both frames have `size` slots. Slots that were never written may be copied, though not read.
        unsafe { copy.slot(0).copy_from_nonoverlapping(frame.slot(0), size) };
        Ok(copy)
    }

    #[inline(always)]
    pub(crate) fn in_frame<T>(&mut self, frame: Frame, code: impl FnOnce(&mut Machine) -> T) -> T {
        let before = self.frame();
        self.set_frame(frame);
        let result = code(self);
        self.set_frame(before);
        result
    }

    /// Runs code that may recur, and that nests `levels` deep by itself.
    #[inline(always)]
    pub(crate) fn descend<T>(
        &mut self,
        frame: Frame,
        levels: usize,
        code: impl FnOnce(&mut Machine) -> Res<T>,
    ) -> Res<T> {
        if levels > self.levels {
            return self.fail(Trouble::Limit(Limit::Recursion));
        }
        self.spend(1)?;
        self.levels -= levels;
        let result = self.in_frame(frame, code);
        self.levels += levels;
        result
    }

    #[inline(always)]
    pub(crate) fn call(&mut self, routine: usize, frame: Frame) -> Res {
        match self.routines().values.get(routine) {
            Some(Some(routine)) => self.descend(frame, routine.levels, |m| routine.code.get(m)),
            _ => self.error(),
        }
    }

    /// The value of a parameter. Until its first use, its slot holds the number of the routine that computes it.
    #[inline(always)]
    pub(crate) fn argument(&mut self, frame: Frame, index: usize) -> Res {
        let value = frame.get(index);
        let Some(routine) = value.as_pending() else { return Ok(value) };
        let Links { caller, born, .. } = frame.links();
        let value = self.call(routine, caller)?;
        frame.set(index, value);
        self.pin(born);
        Ok(value)
    }
}
