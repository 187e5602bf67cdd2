//! The only place that knows about threads.

use alloc::vec::Vec;
use core::ops::ControlFlow;
use core::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use ravel_base::CompactSort;

/// How many threads the current pool has.
pub fn pool_size() -> usize {
    #[cfg(feature = "parallel")]
    return rayon::current_num_threads();
    #[cfg(not(feature = "parallel"))]
    1
}

/// Runs `work` on a thread of the pool, so that handing out tasks does not wake one thread more than there are cores.
pub fn enter_pool<R: Send>(workers: usize, work: impl FnOnce() -> R + Send) -> R {
    match workers {
        #[cfg(feature = "parallel")]
        2.. => rayon::scope(|_| work()),
        _ => work(),
    }
}

/// Calls `work` on each item, all at once.
pub fn each<T: Send, R: Send>(items: &mut [T], work: impl Fn(usize, &mut T) -> R + Sync) -> Vec<R> {
    #[cfg(feature = "parallel")]
    if items.len() > 1 {
        use rayon::prelude::*;
        return items.par_iter_mut().with_max_len(1).enumerate().map(|(at, item)| work(at, item)).collect();
    }
    items.iter_mut().enumerate().map(|(at, item)| work(at, item)).collect()
}

/// Shares tasks `0..count` among the workers, and gives the results in order, up to the first task that breaks.
/// Each worker takes its tasks in ascending order.
pub(crate) fn share<W: Send, R: Send>(
    workers: &mut [W],
    count: usize,
    work: impl Fn(&mut W, usize) -> ControlFlow<R, R> + Sync,
) -> Vec<R> {
    let (next, end) = (AtomicUsize::new(0), AtomicUsize::new(count));
    let busy = workers.len().min(count);
    let done = each(&mut workers[..busy], |_, worker| {
        let mut done = Vec::new();
        loop {
            let task = next.fetch_add(1, Relaxed);
            if task >= end.load(Relaxed) {
                return done;
            }
            let result = work(worker, task);
            if result.is_break() {
                end.fetch_min(task + 1, Relaxed);
            }
            let (ControlFlow::Break(result) | ControlFlow::Continue(result)) = result;
            done.push((task, result));
        }
    });
    let end = end.into_inner();
    let mut done: Vec<_> = done.into_iter().flatten().filter(|&(task, _)| task < end).collect();
    done.compact_sort_by_key(|&(task, _)| task);
    done.into_iter().map(|(_, result)| result).collect()
}
