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

/// The standard library keeps each thread's handle in a heap of its own. If that heap first grew while the pool was
/// starting, a thread could miss the new size of the memory, and trap on a valid address. So the first thread grows it.
#[cfg(feature = "threads")]
#[wasm_bindgen::prelude::wasm_bindgen(start)]
#[expect(unsafe_code)]
fn reserve_for_threads() {
    use std::alloc::System;

    static RESERVED: std::sync::Once = std::sync::Once::new();
    let layout = Layout::new::<[u64; 1 << 15]>();
    // SAFETY: the layout has a size, and the block is freed as it was allocated.
    RESERVED.call_once(|| unsafe {
        let block = std::hint::black_box(System.alloc(layout));
        if !block.is_null() {
            System.dealloc(block, layout);
        }
    });
}
