//! Running a check. The pool does the work and ends the process; the main thread shows progress and keeps watch.

use std::sync::Arc;
use std::time::Duration;

use ravel_api::{Budget, Check, Host, Step};
use ravel_machine::{ProcessHost, Share};
use ravel_report::{CheckRequest, Progress, Report};

use crate::ending::Ending;
use crate::presenter::Presenter;

pub const TICK: Duration = Duration::from_millis(100);

/// A check that ends sooner than this shows no progress.
const QUIET_SECONDS: f64 = 0.3;

/// How long the engine gets to stop by itself. It cannot while it waits for a file, for one.
const GRACE_SECONDS: f64 = 2.0;

pub fn run(request: CheckRequest, presenter: impl Presenter + 'static) -> ! {
    supervise(request, presenter, |request, host, ending| {
        let mut check = Check::new(request, host);
        // Exiting is much quicker than freeing the states.
        ending.finish(&finish(&mut check, ending))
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
    mut request: CheckRequest,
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
    host.cancel_on_signals();

    let pool_host = host.clone();
    share.pool.spawn(move || work(request, pool_host, ending));
    watch(&host, timeout, ending, presenter)
}

fn watch(host: &ProcessHost, timeout: f64, ending: Ending, presenter: &dyn Presenter) -> ! {
    let mut interrupted_at = None;
    loop {
        std::thread::sleep(TICK);
        let mut progress: Progress = ending.progress();
        let seconds = host.seconds();
        progress.stats.seconds = seconds;
        if host.cancelled() && seconds > *interrupted_at.get_or_insert(seconds) + GRACE_SECONDS {
            ending.finish(&Report::unknown("the check was interrupted", progress.stats));
        } else if seconds > timeout + GRACE_SECONDS {
            ending.finish(&Report::unknown("the time limit was reached", progress.stats));
        } else if seconds > QUIET_SECONDS {
            presenter.progress(&progress);
        }
    }
}
