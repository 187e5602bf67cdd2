//! The fields of a [`Machine`] that generated code reads and writes by itself.

use core::mem::offset_of;

use ravel_code::Width;

use super::Machine;
use super::frame::{self, Base};
use super::reuse::{Reused, Span};
use crate::value::Arena;

#[derive(Clone, Copy)]
pub(crate) struct Field {
    pub offset: usize,
    pub width: Width,
}

const fn base(base: Base) -> Field {
    Field { offset: offset_of!(Machine, bases) + base as usize * size_of::<usize>(), width: Width::ADDRESS }
}

pub(crate) const REGISTERS: Field = base(Base::Registers);
pub(crate) const FRAME: Field = base(Base::Frame);
pub(crate) const KNOWN: Field = base(Base::Known);
/// The clock of the temporaries.
pub(crate) const CLOCK: Field =
    Field { offset: offset_of!(Machine, temporary) + Arena::USED_OFFSET, width: Width::ADDRESS };
pub(crate) const OLDEST: Field = Field { offset: offset_of!(Machine, oldest), width: Width::ADDRESS };
pub(crate) const LEVELS: Field = Field { offset: offset_of!(Machine, levels), width: Width::ADDRESS };
pub(crate) const STEPS: Field = Field { offset: offset_of!(Machine, steps), width: Width::Whole };
pub(crate) const WAYS: Field = Field { offset: offset_of!(Machine, ways), width: Width::Whole };
pub(crate) const CHANGES: Field = Field { offset: offset_of!(Machine, changes), width: Width::Half };

pub(crate) const fn operand(at: usize) -> Field {
    Field { offset: offset_of!(Machine, operands) + 8 * at, width: Width::Whole }
}

/// How far before a frame's first slot its parent is.
pub(crate) const PARENT_BEFORE: usize = frame::PARENT_BEFORE;

pub(crate) const fn now(span: Span) -> Field {
    Field { offset: offset_of!(Machine, now) + 8 * span as usize, width: Width::Whole }
}

const fn reused(place: usize, part: usize) -> Field {
    Field { offset: offset_of!(Machine, reused) + place * size_of::<Reused>() + part, width: Width::Whole }
}

pub(crate) const fn reused_when(place: usize) -> Field {
    reused(place, offset_of!(Reused, when))
}

pub(crate) const fn reused_value(place: usize) -> Field {
    reused(place, offset_of!(Reused, value))
}
