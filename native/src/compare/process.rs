//! Runs a tool to its end, and measures it.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use signal_hook::consts;
use tempfile::TempDir;
use wait4::Wait4;

/// Owns the temporary folder, which goes with it.
pub struct Runner {
    folder: TempDir,
    interrupted: Arc<AtomicBool>,
}

pub struct Ended {
    /// Absent if it was never started.
    pub status: Option<ExitStatus>,
    /// Why it was not left to finish.
    pub cut_short: Option<&'static str>,
    pub seconds: f64,
    pub memory: Option<u64>,
    /// The files that have its output, until the next run.
    pub stdout: PathBuf,
    pub stderr: PathBuf,
}

impl Ended {
    pub fn how(&self) -> String {
        self.status.map_or("it was not started".into(), |status| status.to_string())
    }
}

const INTERRUPTED: &str = "the comparison was interrupted";

impl Runner {
    /// Takes over the signals that end a program, so that neither a tool nor the folder is left behind.
    pub fn new() -> io::Result<Runner> {
        let interrupted = Arc::new(AtomicBool::new(false));
        for signal in [
            consts::SIGINT,
            consts::SIGTERM,
            #[cfg(unix)]
            consts::SIGHUP,
        ] {
            signal_hook::flag::register(signal, interrupted.clone())?;
        }
        Ok(Runner { folder: TempDir::with_prefix("ravel-compare-")?, interrupted })
    }

    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    pub fn run(&self, command: &mut Command, timeout: Option<f64>) -> io::Result<Ended> {
        let [stdout, stderr] = ["stdout", "stderr"].map(|name| self.folder().join(name));
        command.stdin(Stdio::null()).stdout(File::create(&stdout)?).stderr(File::create(&stderr)?);
        if self.interrupted.load(Relaxed) {
            return Ok(Ended {
                status: None,
                cut_short: Some(INTERRUPTED),
                seconds: 0.0,
                memory: None,
                stdout,
                stderr,
            });
        }
        // TLC is often started by a script, and has to end with it.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(command, 0);
        let start = Instant::now();
        let (mut child, mut cut_short) = (command.spawn()?, None);
        loop {
            let (used, elapsed) = (child.try_wait4()?, start.elapsed());
            let seconds = elapsed.as_secs_f64();
            if let Some(used) = used {
                let memory = Some(used.rusage.maxrss).filter(|&bytes| bytes > 0);
                return Ok(Ended { status: Some(used.status), cut_short, seconds, memory, stdout, stderr });
            }
            let late = timeout.is_some_and(|timeout| seconds >= timeout).then_some("the time limit was reached");
            if let (None, Some(reason)) = (cut_short, self.interrupted.load(Relaxed).then_some(INTERRUPTED).or(late)) {
                cut_short = Some(reason);
                end(&mut child);
            }
            // The time is right to a part in 200, and looking takes next to nothing from the tool.
            std::thread::sleep((elapsed / 200).clamp(Duration::from_micros(100), Duration::from_millis(50)));
        }
    }
}

fn end(child: &mut Child) {
    #[cfg(unix)]
    let _ = rustix::process::kill_process_group(rustix::process::Pid::from_child(child), rustix::process::Signal::KILL);
    let _ = child.kill();
}
