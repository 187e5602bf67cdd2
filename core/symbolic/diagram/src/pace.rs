//! Long computations are futures that pause after each slice of work. Nothing wakes them: their owner just polls again.

use alloc::boxed::Box;
use core::future::poll_fn;
use core::pin::Pin;
use core::task::{Context, Poll, Waker};

use spin::Mutex;

/// The work between two pauses, which takes about a millisecond.
pub(crate) const SLICE: u64 = 1 << 16;

pub type Job<'a, T> = Pin<Box<dyn Future<Output = T> + Send + 'a>>;

/// Works for one slice.
pub fn advance<T>(job: &mut Job<T>) -> Option<T> {
    match job.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
        Poll::Ready(result) => Some(result),
        Poll::Pending => None,
    }
}

pub async fn pause() {
    let mut paused = false;
    poll_fn(|_| if core::mem::replace(&mut paused, true) { Poll::Ready(()) } else { Poll::Pending }).await;
}

/// Counts work that is done outside a forest.
#[derive(Default)]
pub(crate) struct Pace {
    owed: u64,
    total: u64,
}

impl Pace {
    pub fn slices(&self) -> u64 {
        self.total / (4 * SLICE)
    }

    /// A unit is a few instructions.
    pub async fn spend(&mut self, units: usize) {
        self.total += units as u64;
        self.owed += units as u64;
        if self.owed >= 4 * SLICE {
            self.owed = 0;
            pause().await;
        }
    }
}

/// A result that is worked out once, in the time of those who wait for it.
pub struct Shared<T>(Mutex<Result<T, Job<'static, T>>>);

impl<T: Clone> Shared<T> {
    pub fn new(job: impl Future<Output = T> + Send + 'static) -> Self {
        Shared(Mutex::new(Err(Box::pin(job))))
    }

    pub async fn get(&self) -> T {
        poll_fn(|_| {
            let mut state = self.0.lock();
            let result = match &mut *state {
                Ok(result) => return Poll::Ready(result.clone()),
                Err(job) => advance(job),
            };
            let Some(result) = result else { return Poll::Pending };
            *state = Ok(result.clone());
            Poll::Ready(result)
        })
        .await
    }
}
