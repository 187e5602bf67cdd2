//! The timely worker. It cannot move between threads and a search can, so it has a thread of its own.

use std::cell::RefCell;
use std::net::TcpStream;
use std::rc::Rc;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use ravel_api::{Host, INTERRUPTED};
use serde_bytes::ByteBuf;
use timely::WorkerConfig;
use timely::communication::allocator::ProcessBuilder;
use timely::communication::allocator::zero_copy::initialize::initialize_networking_from_sockets;
use timely::communication::{AllocatorBuilder, Hooks, initialize_from};
use timely::dataflow::channels::pact::Exchange;
use timely::dataflow::operators::{Input, Operator, Probe};
use timely::dataflow::{InputHandle, ProbeHandle};
use timely::worker::Worker;

use crate::Hosts;
use crate::wire::Wire;

/// How often a worker that waits looks for a loss, and for how long it goes on after one.
const LOOK: Duration = Duration::from_millis(50);
const LAST_LOOKS: Duration = Duration::from_millis(200);
/// How long a process that ends waits for the others to have read what it sent.
const FAREWELL: Duration = Duration::from_secs(5);

type Messages = Vec<Vec<u8>>;

/// To whom, from whom, and what.
type Letter = (usize, usize, ByteBuf);

#[derive(Clone, Copy)]
pub enum Failure {
    Lost(usize),
    Stopped(usize),
    Interrupted,
}

impl Failure {
    pub fn describe(self, hosts: &Hosts) -> String {
        match self {
            Failure::Lost(process) => format!("{} was lost", hosts.name(process)),
            Failure::Stopped(process) => format!("{} has stopped; its own report says why", hosts.name(process)),
            Failure::Interrupted => INTERRUPTED.into(),
        }
    }
}

pub struct Dataflow {
    rounds: Option<Sender<Messages>>,
    outcomes: Receiver<Result<Messages, Failure>>,
}

impl Dataflow {
    pub fn start(streams: Vec<Option<TcpStream>>, index: usize, host: Arc<dyn Host>) -> Result<Dataflow, String> {
        let (lost, hooks) = (Arc::new(OnceLock::new()), Hooks::default());
        let wire = |(process, stream): (usize, Option<_>)| Some(Wire { stream: stream?, process, lost: lost.clone() });
        let wires = streams.into_iter().enumerate().map(wire).collect();
        let local = ProcessBuilder::new_typed_vector(1, hooks.refill.clone(), None);
        let refused = |error| format!("cannot start the cluster: {error}");
        let (builders, threads) = initialize_networking_from_sockets(local, wires, index, 1, hooks)
            .map_err(|error| refused(error.to_string()))?;
        let ((rounds, asked), (answered, outcomes)) = (channel(), channel());
        let asked = Mutex::new(asked);
        let work = move |allocator| {
            // Without a clock, a worker that waits never parks.
            let worker = Worker::new(WorkerConfig::default(), allocator, Some(Instant::now()));
            serve(worker, &asked.lock().unwrap_or_else(PoisonError::into_inner), &answered, &lost, &*host);
        };
        let builders = builders.into_iter().map(AllocatorBuilder::Tcp).collect();
        // Dropping the guards would wait for timely's threads, which end only with the process.
        std::mem::forget(initialize_from(builders, Box::new(threads), work).map_err(refused)?);
        Ok(Dataflow { rounds: Some(rounds), outcomes })
    }

    pub fn round(&self, messages: Messages) -> Result<Messages, Failure> {
        let sent = self.rounds.as_ref().and_then(|rounds| rounds.send(messages).ok());
        sent.and_then(|()| self.outcomes.recv().ok()).unwrap_or(Err(Failure::Interrupted))
    }
}

impl Drop for Dataflow {
    /// The process may end next, and the others still need its last round.
    fn drop(&mut self) {
        self.rounds = None;
        let _ = self.outcomes.recv();
    }
}

fn serve(
    mut worker: Worker,
    rounds: &Receiver<Messages>,
    outcomes: &Sender<Result<Messages, Failure>>,
    lost: &OnceLock<usize>,
    host: &dyn Host,
) {
    let (index, count) = (worker.index(), worker.peers());
    let (mut input, probe) = (InputHandle::new(), ProbeHandle::new());
    // A quick process may be a round ahead.
    let inbox = Rc::new(RefCell::new(Vec::<(Option<u64>, Letter)>::new()));
    worker.dataflow::<u64, _, _>(|scope| {
        let (inbox, by_address) = (inbox.clone(), Exchange::new(|letter: &Letter| letter.0 as u64));
        let letters = scope.input_from(&mut input).container::<Vec<Letter>>();
        let delivered = letters.unary::<timely::container::CapacityContainerBuilder<Vec<()>>, _, _, _>(
            by_address,
            "deliver",
            |_, _| {
                move |letters, _| {
                    letters.for_each(|round, letters| {
                        inbox.borrow_mut().extend(letters.drain(..).map(|it| (round.least().copied(), it)))
                    });
                }
            },
        );
        delivered.probe_with(&probe);
    });
    for (messages, round) in rounds.iter().zip(0..) {
        messages.into_iter().enumerate().for_each(|(to, message)| input.send((to, index, ByteBuf::from(message))));
        input.advance_to(round + 1);
        // What came before a loss still counts: the round may be the last one.
        let mut lost_at: Option<Instant> = None;
        while probe.less_equal(&round) && lost_at.is_none_or(|at| at.elapsed() < LAST_LOOKS) && !host.cancelled() {
            lost_at = lost_at.or(lost.get().map(|_| Instant::now()));
            worker.step_or_park(Some(LOOK));
        }
        let mut received: Vec<_> = (0..count).map(|_| None).collect();
        for (_, (_, from, message)) in inbox.borrow_mut().extract_if(.., |letter| letter.0 == Some(round)) {
            if let Some(slot) = received.get_mut(from) {
                *slot = Some(message.into_vec());
            }
        }
        let outcome = match (received.iter().position(Option::is_none), lost.get()) {
            (None, _) => Ok(received.into_iter().flatten().collect()),
            (Some(absent), _) if !probe.less_equal(&round) => Err(Failure::Stopped(absent)),
            (_, Some(&process)) => Err(Failure::Lost(process)),
            _ => Err(Failure::Interrupted),
        };
        let _ = outcomes.send(outcome);
    }
    drop(input);
    let start = Instant::now();
    while !probe.done()
        && start.elapsed() < if lost.get().is_some() || host.cancelled() { LAST_LOOKS } else { FAREWELL }
    {
        worker.step_or_park(Some(LOOK));
    }
    // Timely would sign off, and then wait in a `Wire` for its end before it passes the last messages on.
    std::mem::forget(worker);
}
