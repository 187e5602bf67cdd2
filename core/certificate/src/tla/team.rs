//! Shares numbered tasks among threads.

use alloc::vec::Vec;
use core::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use crate::Refusal;

/// The results of tasks `0..count` in order, or the refusal of the first that fails. Each worker is made by `start` on
/// the thread that uses it.
pub fn share<W, R: Send>(
    workers: usize,
    count: usize,
    start: impl Fn() -> Result<W, Refusal> + Sync,
    work: impl Fn(&mut W, usize) -> Result<R, Refusal> + Sync,
) -> Result<Vec<R>, Refusal> {
    let next = AtomicUsize::new(0);
    let run = |_| {
        let (mut worker, mut done) = (start()?, Vec::new());
        loop {
            let task = next.fetch_add(1, Relaxed);
            if task >= count {
                return Ok(done);
            }
            // Every earlier task has been taken, and will be finished.
            done.push((task, work(&mut worker, task).inspect_err(|_| next.store(count, Relaxed))));
        }
    };
    let workers = workers.min(count).max(1);
    #[cfg(feature = "parallel")]
    let done: Result<Vec<_>, Refusal> = match workers {
        1 => (0..1).map(run).collect(),
        _ => {
            use rayon::prelude::*;
            (0..workers).into_par_iter().with_max_len(1).map(run).collect()
        }
    };
    #[cfg(not(feature = "parallel"))]
    let done: Result<Vec<_>, Refusal> = (0..workers).take(1).map(run).collect();
    let mut done: Vec<_> = done?.into_iter().flatten().collect();
    done.sort_unstable_by_key(|&(task, _)| task);
    done.into_iter().map(|(_, result)| result).collect()
}
