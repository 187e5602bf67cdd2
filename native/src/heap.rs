//! The allocator on Linux. Large blocks come from memory for which huge pages have been asked.
//!
//! A search reads its tables at random, and with small pages most of those reads also miss the processor's table of pages.

#![expect(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::ptr::null_mut;
use std::sync::{Mutex, MutexGuard, PoisonError};

use dlmalloc::{Allocator, Dlmalloc};
use rustix::mm::{Advice, MapFlags, ProtFlags, madvise, mmap_anonymous, munmap};

/// Smaller blocks are too many to share a lock. The system is better at growing and returning the largest.
const LARGE: std::ops::Range<usize> = 32 << 10..32 << 20;
const HUGE_PAGE: usize = 2 << 20;
const STEP_BYTES: usize = 16 * HUGE_PAGE;

struct HugePages;

// SAFETY: `alloc` gives fresh zeroed pages or null, and nothing else is promised but that `free` unmaps them.
unsafe impl Allocator for HugePages {
    fn alloc(&self, size: usize) -> (*mut u8, usize, u32) {
        // SAFETY: the system chooses the place, and advice changes no contents.
        unsafe {
            let Ok(start) = mmap_anonymous(null_mut(), size, ProtFlags::READ | ProtFlags::WRITE, MapFlags::PRIVATE)
            else {
                return (null_mut(), 0, 0);
            };
            // A system without huge pages gives small ones.
            let _ = madvise(start, size, Advice::LinuxHugepage);
            (start.cast(), size, 0)
        }
    }

    fn remap(&self, _: *mut u8, _: usize, _: usize, _: bool) -> *mut u8 {
        null_mut()
    }

    fn free_part(&self, start: *mut u8, size: usize, kept: usize) -> bool {
        self.free(start.wrapping_add(kept), size - kept)
    }

    fn free(&self, start: *mut u8, size: usize) -> bool {
        // SAFETY: `Dlmalloc` gives back only what it was given and no longer uses.
        unsafe { munmap(start.cast(), size).is_ok() }
    }

    fn can_release_part(&self, _: u32) -> bool {
        true
    }

    fn allocates_zeros(&self) -> bool {
        true
    }

    fn page_size(&self) -> usize {
        HUGE_PAGE
    }
}

pub struct Heap;

static LARGE_BLOCKS: Mutex<Dlmalloc<HugePages>> = {
    let mut heap = Dlmalloc::new_with_allocator(HugePages);
    assert!(heap.set_granularity(STEP_BYTES));
    Mutex::new(heap)
};

impl Heap {
    fn lock(&self) -> MutexGuard<'_, Dlmalloc<HugePages>> {
        LARGE_BLOCKS.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

// SAFETY: a block's size says which allocator has it, and each keeps the same contract. A `Mutex` does not allocate.
unsafe impl GlobalAlloc for Heap {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller keeps the same contract.
        unsafe {
            match LARGE.contains(&layout.size()) {
                true => self.lock().malloc(layout.size(), layout.align()),
                false => System.alloc(layout),
            }
        }
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller keeps the same contract.
        unsafe {
            match LARGE.contains(&layout.size()) {
                true => self.lock().calloc(layout.size(), layout.align()),
                false => System.alloc_zeroed(layout),
            }
        }
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: the caller keeps the same contract.
        unsafe {
            match LARGE.contains(&layout.size()) {
                true => self.lock().free(block, layout.size(), layout.align()),
                false => System.dealloc(block, layout),
            }
        }
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: the caller keeps the same contract, which makes the new layout valid.
        unsafe {
            if !LARGE.contains(&layout.size()) && !LARGE.contains(&size) {
                return System.realloc(block, layout, size);
            }
            let moved = self.alloc(Layout::from_size_align_unchecked(size, layout.align()));
            if !moved.is_null() {
                moved.copy_from_nonoverlapping(block, size.min(layout.size()));
                self.dealloc(block, layout);
            }
            moved
        }
    }
}
