//! Runs a program with a time limit, and leaves none of its processes behind.

use std::io::{self, Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant};

/// How much of each stream is kept.
const OUTPUT_BYTES: u64 = 64 << 20;

/// How soon a request to stop is heeded.
const POLL: Duration = Duration::from_millis(20);

/// How long a process that has left the group may hold the output open.
const GRACE: Duration = Duration::from_millis(500);

pub struct Finished {
    /// Absent if a signal ended it.
    pub code: Option<i32>,
    /// Whether it ran out of time or was stopped.
    pub killed: bool,
    pub stdout: String,
    pub stderr: String,
}

/// The program gets a process group of its own, which is killed when it ends, after `seconds`, or once `stop` is true.
pub fn run(command: &mut Command, input: &str, seconds: f64, stop: &dyn Fn() -> bool) -> io::Result<Finished> {
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(command, 0);
    let start = Instant::now();
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
    let watched = watch(&mut child, input.into(), &|| start.elapsed().as_secs_f64() >= seconds || stop());
    kill(&mut child);
    let code = child.wait()?.code();
    let (killed, chunks, mut streams) = watched?;
    let deadline = Instant::now() + GRACE;
    while let Ok((stream, bytes)) = chunks.recv_timeout(deadline.saturating_duration_since(Instant::now())) {
        streams[stream].extend(bytes);
    }
    let [stdout, stderr] = streams.map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    Ok(Finished { code, killed, stdout, stderr })
}

/// Some bytes of standard output (0) or of standard error (1).
type Chunk = (usize, Vec<u8>);

/// Waits for the end of the program or of its time. Tells whether it is still running, and what it has written.
fn watch(
    child: &mut Child,
    input: String,
    is_over: &dyn Fn() -> bool,
) -> io::Result<(bool, Receiver<Chunk>, [Vec<u8>; 2])> {
    // Each pipe has a thread, since the program may fill one before it reads or writes another.
    let (stdin, (sender, chunks)) = (child.stdin.take(), mpsc::channel());
    thread::Builder::new().spawn(move || stdin.map(|mut stdin| stdin.write_all(input.as_bytes())))?;
    forward(child.stdout.take(), 0, sender.clone())?;
    forward(child.stderr.take(), 1, sender)?;
    let (mut streams, mut nap) = ([Vec::new(), Vec::new()], Duration::from_micros(200));
    while !has_ended(child)? {
        if is_over() {
            return Ok((true, chunks, streams));
        }
        match chunks.recv_timeout(POLL) {
            Ok((stream, bytes)) => streams[stream].extend(bytes),
            Err(RecvTimeoutError::Timeout) => {}
            // It has closed its output, so it is most likely about to end.
            Err(RecvTimeoutError::Disconnected) => {
                thread::sleep(nap);
                nap = POLL.min(nap * 2);
            }
        }
    }
    Ok((false, chunks, streams))
}

fn forward(pipe: Option<impl Read + Send + 'static>, stream: usize, sender: Sender<Chunk>) -> io::Result<()> {
    let mut pipe = pipe.ok_or(io::ErrorKind::BrokenPipe)?;
    thread::Builder::new().spawn(move || {
        let (mut kept, mut buffer) = (pipe.by_ref().take(OUTPUT_BYTES), [0; 8192]);
        while let Ok(length @ 1..) = kept.read(&mut buffer) {
            let _ = sender.send((stream, buffer[..length].to_vec()));
        }
        io::copy(&mut pipe, &mut io::sink())
    })?;
    Ok(())
}

/// It leaves the process to be waited for, so that no other can have taken its number when its group is killed.
#[cfg(unix)]
fn has_ended(child: &mut Child) -> io::Result<bool> {
    use rustix::process::{Pid, WaitId, WaitIdOptions, waitid};
    let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
    Ok(waitid(WaitId::Pid(Pid::from_child(child)), options)?.is_some())
}

#[cfg(not(unix))]
fn has_ended(child: &mut Child) -> io::Result<bool> {
    Ok(child.try_wait()?.is_some())
}

fn kill(child: &mut Child) {
    #[cfg(unix)]
    let _ = rustix::process::kill_process_group(rustix::process::Pid::from_child(child), rustix::process::Signal::KILL);
    let _ = child.kill();
}
