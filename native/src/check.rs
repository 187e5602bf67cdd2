//! Running a check. The pool does the work and ends the process; the main thread shows progress and keeps watch.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use ravel_api::{Budget, Check, Host, INTERRUPTED, Step};
use ravel_machine::{ProcessHost, Share, set_on_signals};
use ravel_report::command_line::Output;
use ravel_report::{CheckRequest, Progress, Report, StorageOptions};

use crate::departure::Departure;
use crate::ending::Ending;
use crate::evidence::{Command, Recording};
use crate::heavy::Heavy;
use crate::presenter::Presenter;

pub const TICK: Duration = Duration::from_millis(100);

/// A check that ends sooner than this shows no progress.
const QUIET_SECONDS: f64 = 0.3;

/// How long the engine gets to stop by itself. It cannot while it waits for a file, for one.
const GRACE_SECONDS: f64 = 2.0;

pub fn run(mut request: CheckRequest, storage: StorageOptions, output: Output) -> ! {
    let recording = Recording::start(Command::Check, &request, None, &output);
    let heavy = Heavy::new(&mut request, storage);
    supervise_heavy(request, Some(heavy), output.clone(), move |request, host, ending| {
        let (_check, report) = heavy.check(request, &host, recording.watch(host.clone()), ending, |_| {});
        ending.exit(&recording.conclude(&report, None, &output, output.conclude(&report)))
    })
}

/// Runs a check to its end, and records its progress on the way.
pub fn finish(check: &mut Check, ending: Ending) -> Report {
    complete(check, Check::run, Check::progress, ending)
}

/// As [`finish`], for any job that pauses.
pub fn complete<J, T>(
    job: &mut J,
    run: fn(&mut J, Budget) -> Step<T>,
    progress: fn(&J) -> Progress,
    ending: Ending,
) -> T {
    loop {
        match run(job, Budget { seconds: TICK.as_secs_f64() }) {
            Step::Paused => ending.record(progress(job)),
            Step::Done(result) => return result,
        }
    }
}

/// Runs `work` on the pool, within the request's limits and until Ctrl-C. It has to end the process.
pub fn supervise(
    request: CheckRequest,
    presenter: impl Presenter + 'static,
    work: impl FnOnce(CheckRequest, Arc<ProcessHost>, Ending) + Send + 'static,
) -> ! {
    supervise_heavy(request, None, presenter, work)
}

/// As [`supervise`]. A `heavy` run gets the time to save its work.
pub fn supervise_heavy(
    mut request: CheckRequest,
    heavy: Option<&Heavy>,
    presenter: impl Presenter + 'static,
    work: impl FnOnce(CheckRequest, Arc<ProcessHost>, Ending) + Send + 'static,
) -> ! {
    let presenter: &'static dyn Presenter = Box::leak(Box::new(presenter));
    let ending = Ending::guard(presenter);
    let share = Share::take(request.workers)
        .unwrap_or_else(|error| ending.give_up(&format!("the system refused a thread ({error}); try fewer --workers")));
    request.memory = request.memory.or(share.memory);
    let timeout = request.timeout.unwrap_or(f64::INFINITY);
    let host = Arc::new(ProcessHost::new(share.stack_bytes, |line| presenter.print(line)));
    let signalled = Arc::default();
    set_on_signals(&signalled);

    let pool_host = host.clone();
    share.pool.spawn(move || work(request, pool_host, ending));
    watch(&host, &signalled, heavy, timeout, ending, presenter)
}

fn watch(
    host: &ProcessHost,
    signalled: &AtomicBool,
    heavy: Option<&Heavy>,
    timeout: f64,
    ending: Ending,
    presenter: &dyn Presenter,
) -> ! {
    let (mut interrupted_at, at_once) = (None, Departure::at_once());
    let departure = heavy.map_or(&at_once, |heavy| &heavy.departure);
    loop {
        std::thread::sleep(TICK);
        let mut progress: Progress = ending.progress();
        let seconds = host.seconds();
        progress.stats.seconds = seconds;
        let give_up = |reason| {
            let mut report = Report::unknown(reason, progress.stats);
            heavy.inspect(|heavy| heavy.conclude(&mut report, seconds));
            ending.finish(&report)
        };
        if departure.must_cancel(seconds, signalled.swap(false, Relaxed)) {
            host.cancel();
        }
        if host.cancelled() && seconds > *interrupted_at.get_or_insert(seconds) + GRACE_SECONDS {
            give_up(INTERRUPTED);
        } else if seconds > timeout + GRACE_SECONDS {
            give_up("the time limit was reached");
        } else if seconds > QUIET_SECONDS {
            presenter.progress(&progress);
        }
    }
}
