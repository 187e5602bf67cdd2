//! The allocator that Rust uses on WebAssembly, with two changes.
//!
//! It grows memory in big steps: each `memory.grow` interrupts every thread, and may start a full garbage collection.
//! And a thread that finds it taken sleeps, where spinning would keep the holder off a busy core.

use std::alloc::{GlobalAlloc, Layout};
use std::sync::{Mutex, MutexGuard, PoisonError};

use dlmalloc::Dlmalloc;

/// Pages cost nothing until they are touched.
const STEP_BYTES: usize = 32 << 20;

struct Heap(Mutex<Dlmalloc>);

#[global_allocator]
static HEAP: Heap = {
    let mut heap = Dlmalloc::new();
    assert!(heap.set_granularity(STEP_BYTES));
    Heap(Mutex::new(heap))
};

impl Heap {
    fn lock(&self) -> MutexGuard<'_, Dlmalloc> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[expect(unsafe_code)]
// SAFETY: `Dlmalloc`'s methods have the contracts of these, and on WebAssembly a `Mutex` does not allocate.
unsafe impl GlobalAlloc for Heap {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller keeps the same contract.
        unsafe { self.lock().malloc(layout.size(), layout.align()) }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: the caller keeps the same contract.
        unsafe { self.lock().realloc(block, layout.size(), layout.align(), size) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: the caller keeps the same contract.
        unsafe { self.lock().free(block, layout.size(), layout.align()) }
    }
}
