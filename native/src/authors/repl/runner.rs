//! Runs one entry on a large stack, where Ctrl-C ends it and nothing else.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, mpsc};
use std::time::Duration;

use ravel_api::Host;
use ravel_machine::{ProcessHost, Share, console};
use signal_hook::consts::SIGINT;
use signal_hook::flag;

const TICK: Duration = Duration::from_millis(20);

/// An evaluation that has not stopped after this many ticks may be stuck, as on a pipe that nothing writes to.
const PATIENCE: u32 = 100;

pub struct Runner {
    share: Share,
    signalled: Arc<AtomicBool>,
    /// While this is set, Ctrl-C ends the process as it ends any other.
    is_fatal: Arc<AtomicBool>,
}

impl Runner {
    pub fn new() -> Result<Self, String> {
        let share = Share::take(Some(1)).map_err(|error| format!("the system refused a thread ({error})"))?;
        let (signalled, is_fatal) = (Arc::<AtomicBool>::default(), Arc::new(AtomicBool::new(true)));
        // Without the handlers a signal still ends the evaluation, with the process.
        let _ = flag::register_conditional_default(SIGINT, is_fatal.clone());
        let _ = flag::register(SIGINT, signalled.clone());
        Ok(Self { share, signalled, is_fatal })
    }

    pub fn memory(&self) -> Option<u64> {
        self.share.memory
    }

    pub fn run<T: Send>(&self, work: impl FnOnce(Arc<dyn Host>) -> T + Send) -> T {
        let host = Arc::new(ProcessHost::new(self.share.stack_bytes, console::print));
        self.signalled.store(false, Relaxed);
        self.is_fatal.store(false, Relaxed);
        let mut result = None;
        self.share.pool.in_place_scope(|scope| {
            let ((working, ended), lent, result) = (mpsc::channel::<()>(), host.clone(), &mut result);
            scope.spawn(move |_| {
                *result = Some(work(lent));
                drop(working);
            });
            let mut waited = 0;
            while ended.recv_timeout(TICK) == Err(mpsc::RecvTimeoutError::Timeout) {
                if self.signalled.load(Relaxed) {
                    host.cancel();
                    waited += 1;
                    self.is_fatal.store(waited > PATIENCE, Relaxed);
                }
            }
        });
        self.is_fatal.store(true, Relaxed);
        result.expect("the scope has waited for it")
    }
}
