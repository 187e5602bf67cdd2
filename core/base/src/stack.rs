//! How much of the machine's stack a recursion has taken.

/// An address in the caller's frame. Two of them differ by the stack that lies between.
#[inline(always)]
pub fn stack_position() -> usize {
    let marker = 0u8;
    core::hint::black_box(&raw const marker).addr()
}
