//! A run ends in exactly one report, also when a thread panics or the system refuses memory.
//!
//! An allocator and a panic hook belong to the whole process, so this state does too.

#[cfg(not(target_os = "linux"))]
use std::alloc::System as Heap;
use std::alloc::{GlobalAlloc, Layout};
use std::sync::{Mutex, MutexGuard, PoisonError};

use ravel_machine::console;
use ravel_report::{Progress, Report};

#[cfg(target_os = "linux")]
use crate::heap::Heap;
use crate::presenter::{Exit, Presenter};

/// The thread that writes the report holds this lock until the process ends. Nothing allocates under it.
static LATEST: Mutex<Option<Latest>> = Mutex::new(None);

struct Latest {
    progress: Progress,
    /// Rendered in advance, since there will be no memory to do it with.
    out_of_memory: Exit,
}

fn latest() -> MutexGuard<'static, Option<Latest>> {
    LATEST.lock().unwrap_or_else(PoisonError::into_inner)
}

#[derive(Clone, Copy)]
pub struct Ending {
    presenter: &'static dyn Presenter,
}

impl Ending {
    /// From here on, a panic or a failed allocation on any thread ends the process with `unknown`.
    pub fn guard(presenter: &'static dyn Presenter) -> Self {
        let ending = Self { presenter };
        ending.record(Progress::default());
        std::panic::set_hook(Box::new(move |panic| {
            ending.give_up(&format!("Ravel has a bug, please report it: {}", panic.to_string().replace('\n', " ")));
        }));
        ending
    }

    /// Keeps the counts for a report that the engine cannot give.
    pub fn record(self, progress: Progress) {
        let out_of_memory =
            self.presenter.render(&Report::unknown("the system has no more memory to give", progress.stats));
        *latest() = Some(Latest { progress, out_of_memory });
    }

    pub fn progress(self) -> Progress {
        latest().as_ref().map(|latest| latest.progress).unwrap_or_default()
    }

    pub fn give_up(self, reason: &str) -> ! {
        self.finish(&Report::unknown(reason, self.progress().stats))
    }

    pub fn finish(self, report: &Report) -> ! {
        self.exit(&self.presenter.conclude(report))
    }

    pub fn exit(self, exit: &Exit) -> ! {
        let _only_writer = latest();
        console::exit(&exit.stdout, &exit.stderr, exit.code)
    }
}

/// The allocator, which reports a refusal before Rust's own handler would abort.
struct Reporting;

#[global_allocator]
static ALLOCATOR: Reporting = Reporting;

#[inline]
fn checked(block: *mut u8) -> *mut u8 {
    if block.is_null() {
        refused();
    }
    block
}

#[cold]
fn refused() {
    if let Some(Latest { out_of_memory: exit, .. }) = &*latest() {
        console::exit(&exit.stdout, &exit.stderr, exit.code);
    }
}

#[expect(unsafe_code)]
// SAFETY: each method passes its arguments on to `Heap` and returns its result. `checked` does not unwind.
unsafe impl GlobalAlloc for Reporting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller keeps the same contract.
        checked(unsafe { Heap.alloc(layout) })
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller keeps the same contract.
        checked(unsafe { Heap.alloc_zeroed(layout) })
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: the caller keeps the same contract.
        checked(unsafe { Heap.realloc(block, layout, size) })
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: the caller keeps the same contract.
        unsafe { Heap.dealloc(block, layout) }
    }
}

#[cfg(test)]
mod tests {
    use std::process::Command;

    use ravel_report::command_line::{Colors, Format, Output};
    use ravel_report::{Stats, Verdict};

    use super::*;

    static JSON: Output = Output::new(Some(Format::Json), Colors { stdout: false, stderr: false });

    /// Runs the calling test again in a process of its own, where `crash` happens on another thread.
    fn reason_after(crash: fn()) -> String {
        const CHILD: &str = "RAVEL_TEST_CHILD";
        if std::env::var_os(CHILD).is_some() {
            let ending = Ending::guard(&JSON);
            ending.record(Progress { stats: Stats { distinct: 42, ..Stats::default() }, ..Progress::default() });
            std::thread::spawn(crash).join().unwrap();
        }
        let mut child = Command::new(std::env::current_exe().unwrap());
        let output = child.args(["--exact", std::thread::current().name().unwrap()]).env(CHILD, "1").output().unwrap();
        assert_eq!(output.status.code(), Some(3));
        let stdout = String::from_utf8(output.stdout).unwrap();
        let report: Report = serde_json::from_str(&stdout[stdout.find('{').unwrap()..]).unwrap();
        assert_eq!((report.verdict, report.stats.distinct), (Verdict::Unknown, 42));
        report.reason.unwrap()
    }

    #[test]
    fn a_panic_ends_in_unknown_with_the_counts() {
        assert!(reason_after(|| panic!("a broken promise")).contains("a broken promise"));
    }

    #[test]
    fn a_refused_allocation_ends_in_unknown_with_the_counts() {
        let exhaust = || drop(std::hint::black_box(Vec::<u8>::with_capacity(isize::MAX as usize)));
        assert!(reason_after(exhaust).contains("memory"));
    }
}
