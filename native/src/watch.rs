//! `ravel check --watch`. It looks at the files ten times a second, which works on every file system, and sees a file
//! that an editor has replaced, removed or made just as it sees one that was written to.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hasher};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError, mpsc};
use std::time::{Duration, SystemTime};

use ravel_api::path::{is_config, is_module};
use ravel_api::{Check, ReadError, Watched, Watcher};
use ravel_machine::{ProcessHost, Share, console, set_on_signals};
use ravel_report::command_line::Output;
use ravel_report::numbers::counted;
use ravel_report::{CheckRequest, Progress, Verdict};

use crate::check::{self, TICK};
use crate::ending::Ending;
use crate::presenter::Presenter;

/// Some file systems keep times so roughly that two saves this close may look like one.
const ROUGH: Duration = Duration::from_secs(3);

/// How long a cancelled check gets to give its memory back, before the next one starts.
const GRACE: Duration = Duration::from_secs(2);

const QUIET_SECONDS: f64 = 0.3;

pub fn run(mut request: CheckRequest, output: Output) -> ! {
    let output: &'static Output = Box::leak(Box::new(output));
    let ending = Ending::guard(output);
    let signalled = Arc::<AtomicBool>::default();
    set_on_signals(&signalled);
    let say = |words: String| console::write_stderr(&output.status(&words));
    loop {
        // A check that is stuck reading keeps its threads, so each has its own.
        let share = Share::take(request.workers)
            .unwrap_or_else(|error| ending.give_up(&format!("the system refused a thread ({error})")));
        request.memory = request.memory.or(share.memory);
        let process = Arc::new(ProcessHost::new(share.stack_bytes, |line| output.print(line)));
        let files = Files { only_sources: request.allow_write || request.allow_exec, seen: Mutex::default() };
        let host = Arc::new(Watched { host: process.clone(), watcher: files });
        let (sender, receiver) = mpsc::channel();
        ending.record(Progress::default());
        let (asked, lent) = (request.clone(), host.clone());
        share.pool.spawn(move || {
            let mut check = Check::new(asked, lent);
            let _ = sender.send(check::finish(&mut check, ending));
        });

        let mut code = None;
        let saved = loop {
            if let Ok(report) = receiver.recv_timeout(if code.is_none() { TICK } else { Duration::ZERO }) {
                // A value may nest deeply, and only the pool has the stack for that.
                let exit = share.pool.install(move || output.conclude(&report));
                console::write_stderr(&exit.stderr);
                console::write(&exit.stdout);
                say(format!("watching {}; Ctrl-C ends this", counted(host.watcher.count(), "file")));
                code = Some(exit.code);
            } else if code.is_some() {
                std::thread::sleep(TICK);
            } else if process.seconds() > QUIET_SECONDS {
                output.progress(&ending.progress());
            }
            if signalled.load(Relaxed) {
                console::exit("", "", code.unwrap_or(Verdict::Unknown.exit_code()));
            }
            if let Some(path) = host.watcher.changed() {
                break path;
            }
        };
        process.cancel();
        say(format!("{saved} has changed; {}", if code.is_none() { "starting anew" } else { "checking again" }));
        // The sender goes with the check.
        while receiver.recv_timeout(GRACE).is_ok() {}
        // An editor may save in several steps.
        std::thread::sleep(TICK);
    }
}

/// The files that a check has read or looked for.
struct Files {
    /// A spec that can write must not set itself off, so then only modules and configurations count.
    only_sources: bool,
    seen: Mutex<BTreeMap<String, Seen>>,
}

/// The time of the last change, and the length. A file that is not there has neither.
type Stamp = Option<(SystemTime, u64)>;

struct Seen {
    /// A hash of what the check got, if it got anything.
    content: Option<u64>,
    /// Absent until the first look, which comes after the check's own.
    stamp: Option<Stamp>,
}

fn content(outcome: &Result<Vec<u8>, ReadError>) -> Option<u64> {
    let mut hasher = DefaultHasher::new();
    hasher.write(outcome.as_ref().ok()?);
    Some(hasher.finish())
}

impl Watcher for Files {
    fn read(&self, path: &str, outcome: &Result<Vec<u8>, ReadError>) {
        if !self.only_sources || is_module(path) || is_config(path) {
            let first = Seen { content: content(outcome), stamp: None };
            self.seen.lock().unwrap_or_else(PoisonError::into_inner).entry(path.into()).or_insert(first);
        }
    }
}

impl Files {
    /// How many of them exist.
    fn count(&self) -> u64 {
        self.seen.lock().unwrap_or_else(PoisonError::into_inner).values().flat_map(|it| it.content).count() as u64
    }

    /// The path of one that has been saved since.
    fn changed(&self) -> Option<String> {
        let mut seen = self.seen.lock().unwrap_or_else(PoisonError::into_inner);
        seen.iter_mut().find_map(|(path, seen)| seen.has_changed(path).then(|| path.clone()))
    }
}

impl Seen {
    fn has_changed(&mut self, path: &str) -> bool {
        let metadata = std::fs::metadata(path).ok();
        // A pipe or a device cannot be read a second time.
        if metadata.as_ref().is_some_and(|metadata| !metadata.is_file()) {
            return false;
        }
        let stamp = metadata.map(|it| (it.modified().unwrap_or(SystemTime::UNIX_EPOCH), it.len()));
        let is_recent = stamp.is_some_and(|(time, _)| time.elapsed().is_ok_and(|age| age < ROUGH));
        match self.stamp.replace(stamp) {
            Some(before) if before != stamp => true,
            // A file that could not be read may become readable with no other change.
            Some(_) if !is_recent && self.content.is_some() == stamp.is_some() => false,
            _ => content(&ravel_machine::read(path)) != self.content,
        }
    }
}
