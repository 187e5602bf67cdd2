//! The server's process, with whatever it starts.

use std::ffi::OsString;
use std::io::{self, ErrorKind};
use std::process::{self, ChildStdin, ChildStdout, Command, ExitStatus, Stdio};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

/// How long the server gets to end when it is asked to. Clients give the proxy about twice this.
pub const GRACE: Duration = Duration::from_secs(1);

pub struct Child(Mutex<process::Child>);

impl Child {
    pub fn start(words: &[OsString]) -> io::Result<(Child, ChildStdin, ChildStdout)> {
        let (program, arguments) = words.split_first().ok_or(ErrorKind::InvalidInput)?;
        let mut command = Command::new(program);
        command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped());
        // A launcher such as npx does not always pass signals on, so they go to a group.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        let mut child = command.spawn()?;
        let (input, output) = child.stdin.take().zip(child.stdout.take()).ok_or(ErrorKind::BrokenPipe)?;
        Ok((Child(Mutex::new(child)), input, output))
    }

    fn with<T>(&self, job: impl FnOnce(&mut process::Child) -> T) -> T {
        job(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner))
    }

    /// How it has ended, if it does within this time.
    pub fn wait(&self, patience: Duration) -> Option<ExitStatus> {
        let start = Instant::now();
        loop {
            match self.with(process::Child::try_wait) {
                Ok(None) if start.elapsed() < patience => std::thread::sleep(Duration::from_millis(5)),
                status => return status.ok().flatten(),
            }
        }
    }

    /// Asks it to end, and then ends all that is left.
    pub fn stop(&self) {
        #[cfg(unix)]
        {
            use rustix::process::{Pid, Signal, kill_process_group};
            let group = self.with(|child| Pid::from_child(child));
            if kill_process_group(group, Signal::TERM).is_ok() {
                self.wait(GRACE);
                let _ = kill_process_group(group, Signal::KILL);
            }
        }
        let _ = self.with(process::Child::kill);
        self.wait(GRACE);
    }
}
