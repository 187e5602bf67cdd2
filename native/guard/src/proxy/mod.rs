//! `ravel guard POLICY -- COMMAND`: the policy in front of a stdio MCP server.
//!
//! It relays lines, and so needs to know no version of the protocol. A thread reads from each side and one writes to the
//! server, so a server that stops reading never keeps the gate from its output.

mod child;
mod gate;
mod log;
mod message;
mod outcome;
mod screen;

use std::ffi::OsString;
use std::io::{self, BufReader, Read, Write};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, Sender, SyncSender};
use std::thread;
use std::time::{Duration, Instant};

use ravel_api::agents::Guard;
use ravel_machine::console;
use ravel_report::{Report, Verdict};

use self::child::{Child, GRACE};
pub use self::gate::Settings;
use self::gate::{Gate, Outgoing};
use self::log::Log;
use crate::lines::{self, Line};

const MESSAGE_BYTES: usize = 64 << 20;

const TICK: Duration = Duration::from_millis(50);

#[derive(Clone, Copy)]
enum Side {
    Client,
    Server,
}

/// A line, or the end of that side's output.
type Heard = (Side, Option<(Line, Vec<u8>)>);

struct Relay {
    gate: Gate,
    child: Arc<Child>,
    heard: Receiver<Heard>,
    /// Dropping it closes the server's input, once all has been written.
    to_server: Option<Sender<String>>,
    signalled: Arc<AtomicBool>,
}

/// Gives the exit code.
pub fn run(guard: Guard, command: &[OsString], settings: Settings, log: Option<&Path>) -> Result<u8, Box<Report>> {
    let log = log.map(|path| open_log(path, &guard.outline().name)).transpose()?;
    let signalled = Arc::new(AtomicBool::new(false));
    let signals = [
        signal_hook::consts::SIGINT,
        signal_hook::consts::SIGTERM,
        #[cfg(unix)]
        signal_hook::consts::SIGHUP,
    ];
    for signal in signals {
        // Without the handler, the server still sees its input end.
        let _ = signal_hook::flag::register(signal, signalled.clone());
    }
    let (child, mut input, output) = Child::start(command).map_err(|error| {
        let message = format!("cannot start {}: {}", command[0].display(), error.kind());
        Report::error("command-error", message, Some("after `--`, write the server's program and its arguments".into()))
    })?;
    let child = Arc::new(child);
    stand_by(child.clone(), signalled.clone());

    let ((hear, heard), (to_server, lines)) = (mpsc::sync_channel(16), mpsc::channel::<String>());
    listen(Side::Client, io::stdin(), hear.clone());
    listen(Side::Server, output, hear);
    thread::spawn(move || lines.iter().try_for_each(|line| input.write_all((line + "\n").as_bytes())));
    let wait = settings.wait;
    let relay = Relay { gate: Gate::new(guard, settings, log), child, heard, to_server: Some(to_server), signalled };
    Ok(relay.run(wait))
}

fn open_log(path: &Path, policy: &str) -> Result<Log, Box<Report>> {
    let log = Log::create(path, policy).map_err(|error| {
        let hint = "check that its folder exists and that you may write to both".into();
        Report::error("unwritable-file", format!("cannot write {}: {}", path.display(), error.kind()), Some(hint))
    })?;
    if log.path != path {
        warn(&format!("{} has an earlier run, so this one goes to {}", path.display(), log.path.display()));
    }
    Ok(log)
}

/// Ends the server when the relay cannot: after a panic, or on a signal while the client does not read.
fn stand_by(child: Arc<Child>, signalled: Arc<AtomicBool>) {
    let (doomed, report) = (child.clone(), std::panic::take_hook());
    std::panic::set_hook(Box::new(move |panic| {
        doomed.stop();
        report(panic);
    }));
    thread::spawn(move || {
        while !signalled.load(Relaxed) {
            thread::sleep(TICK);
        }
        child.stop();
        thread::sleep(2 * GRACE);
        signal_hook::low_level::exit(Verdict::Unknown.exit_code().into())
    });
}

fn listen(side: Side, stream: impl Read + Send + 'static, hear: SyncSender<Heard>) {
    thread::spawn(move || {
        let (mut stream, mut line) = (BufReader::new(stream), Vec::new());
        while let Some(length) = lines::read(&mut stream, &mut line, MESSAGE_BYTES) {
            if !line.trim_ascii().is_empty() {
                hear.send((side, Some((length, std::mem::take(&mut line)))))?;
            }
        }
        hear.send((side, None))
    });
}

fn warn(warning: &str) {
    console::print(&format!("ravel guard: {}", warning.replace('\n', " ")));
}

impl Relay {
    fn run(mut self, wait: Duration) -> u8 {
        let too_long = format!("a message is longer than {} MiB", MESSAGE_BYTES >> 20);
        // When the client's input ended, when the server's was closed, and when the server was seen to have ended.
        let (mut left, mut closed, mut ended) = (None::<Instant>, None::<Instant>, None::<Instant>);
        let is_past = |since: Option<Instant>, patience| since.is_some_and(|since| since.elapsed() > patience);
        while !self.signalled.load(Relaxed) && !is_past(closed, GRACE) && !is_past(ended, GRACE) {
            match self.heard.recv_timeout(TICK) {
                Ok((Side::Client, Some((Line::Whole, line)))) => self.gate.hear_client(&line),
                Ok((Side::Client, Some(_))) => self.gate.reject_line(&too_long),
                Ok((Side::Client, None)) => left = Some(Instant::now()),
                Ok((Side::Server, Some((Line::Whole, line)))) => self.gate.hear_server(line),
                Ok((Side::Server, Some(_))) => self.gate.lose_answers(&too_long),
                Ok((Side::Server, None)) => break,
                // What the server has started may keep its output open.
                Err(_) => ended = ended.or_else(|| self.child.wait(Duration::ZERO).map(|_| Instant::now())),
            }
            self.gate.advance();
            if self.deliver().is_err() {
                left = left.or(Some(Instant::now()));
                self.gate.close("the client has gone");
            }
            // The calls that came before the end of the input still get their turn.
            if closed.is_none() && left.is_some() && (!self.gate.is_busy() || is_past(left, wait)) {
                self.gate.fail_queued("the session has ended");
                (self.to_server, closed) = (None, Some(Instant::now()));
            }
        }
        self.gate.close("the server has ended");
        let _ = self.deliver();
        self.to_server = None;
        let status = self.child.wait(if is_past(closed, GRACE) { Duration::ZERO } else { GRACE });
        let is_signalled = self.signalled.load(Relaxed);
        self.child.stop();
        match status.filter(|status| !status.success()) {
            _ if is_signalled || self.gate.halted.is_some() => Verdict::Unknown.exit_code(),
            Some(status) => {
                warn(&format!("the server failed ({status})"));
                1
            }
            None => 0,
        }
    }

    /// Fails if the client no longer reads.
    fn deliver(&mut self) -> io::Result<()> {
        let mut outcome = Ok(());
        for outgoing in self.gate.outbox.drain(..) {
            match outgoing {
                Outgoing::Server(line) => _ = self.to_server.as_ref().map(|server| server.send(line)),
                Outgoing::Warning(warning) => warn(&warning),
                Outgoing::Client(mut line) => {
                    line.push(b'\n');
                    outcome = outcome.and_then(|()| io::stdout().write_all(&line)).and_then(|()| io::stdout().flush());
                }
            }
        }
        outcome
    }
}
