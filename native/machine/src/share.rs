//! How much of the machine a run takes: threads, their stacks, and memory.

use rayon::{ThreadPool, ThreadPoolBuildError, ThreadPoolBuilder};
use sysinfo::{MemoryRefreshKind, ProcessRefreshKind, ProcessesToUpdate, System};

/// Specs recurse deeply, and a stack costs nothing until it is touched.
const LARGEST_STACK: u64 = 1 << 30;
const SMALLEST_STACK: u64 = 2 << 20;

pub struct Share {
    pub pool: ThreadPool,
    pub stack_bytes: usize,
    /// The default limit for states and values, if the system says what there is.
    pub memory: Option<u64>,
}

impl Share {
    /// Starts `workers` threads, or one for each core.
    pub fn take(workers: Option<u32>) -> Result<Share, ThreadPoolBuildError> {
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        let threads = workers.map_or_else(cores, |workers| workers as usize);
        let allowed = [free_memory(), address_space()].into_iter().flatten().min();
        // Endless recursion touches every stack to its end, so all of them together have to fit too.
        let mut stack = (allowed.unwrap_or(u64::MAX) / 8 / threads as u64).clamp(SMALLEST_STACK, LARGEST_STACK);
        // A power of two is a whole number of pages, and does not vary with the memory that happens to be free.
        stack = 1 << stack.ilog2();
        loop {
            match ThreadPoolBuilder::new().num_threads(threads).stack_size(stack as usize).build() {
                Ok(pool) => {
                    return Ok(Share { pool, stack_bytes: stack as usize, memory: allowed.map(|bytes| bytes / 4 * 3) });
                }
                Err(error) if stack <= SMALLEST_STACK => return Err(error),
                Err(_) => stack /= 2,
            }
        }
    }
}

/// What the machine has free, or the limit of this process's control group if that is less.
fn free_memory() -> Option<u64> {
    let mut system = System::new().ok()?;
    system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
    // Some systems count little as available, and yet make room when asked.
    let free = system.available_memory().max(system.total_memory() / 4);
    let group = sysinfo::get_current_pid().ok().and_then(|pid| {
        let nothing = ProcessRefreshKind::nothing().without_tasks();
        system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, nothing);
        system.process(pid)?.cgroup_limits()
    });
    group.map(|group| group.total_memory).into_iter().chain([free]).filter(|&bytes| bytes > 0).min()
}

#[cfg(unix)]
fn address_space() -> Option<u64> {
    use rustix::process::{Resource, getrlimit};
    [Resource::As, Resource::Data].into_iter().filter_map(|resource| getrlimit(resource).current).min()
}

#[cfg(not(unix))]
fn address_space() -> Option<u64> {
    None
}
