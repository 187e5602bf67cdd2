//! The core's window on this process: the disk, the clock, the terminal, other programs and Ctrl-C.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{ErrorKind, Read, Write};
use std::path::Path;
use std::process::Command;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Instant, SystemTime};

use ravel_api::{Execution, Host, ReadError, most_bytes};
use signal_hook::consts::{SIGINT, SIGTERM};

pub struct ProcessHost {
    stack_bytes: usize,
    print: Box<dyn Fn(&str) + Send + Sync>,
    interrupted: Arc<AtomicBool>,
    /// Time is counted from here, so that setting the system's clock does not move a deadline.
    start: Instant,
    start_since_1970: f64,
}

impl ProcessHost {
    /// `print` takes each line that a spec prints.
    pub fn new(stack_bytes: usize, print: impl Fn(&str) + Send + Sync + 'static) -> Self {
        let start_since_1970 = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs_f64();
        Self {
            stack_bytes,
            print: Box::new(print),
            interrupted: Arc::default(),
            start: Instant::now(),
            start_since_1970,
        }
    }

    pub fn cancel_on_signals(&self) {
        set_on_signals(&self.interrupted);
    }

    pub fn cancel(&self) {
        self.interrupted.store(true, Relaxed);
    }

    pub fn seconds(&self) -> f64 {
        self.start.elapsed().as_secs_f64()
    }
}

/// The signal for a lost terminal, unless `nohup` has had it ignored. Only Linux tells that without unsafe code.
fn hang_up() -> Option<i32> {
    const SIGHUP: i32 = 1;
    let status = fs::read_to_string("/proc/self/status").ok()?;
    let ignored = status.lines().find_map(|line| u64::from_str_radix(line.strip_prefix("SigIgn:")?.trim(), 16).ok())?;
    (ignored >> (SIGHUP - 1) & 1 == 0).then_some(SIGHUP)
}

/// Takes over Ctrl-C, a hang-up and the request to terminate, which from now on only set the flag.
pub fn set_on_signals(flag: &Arc<AtomicBool>) {
    for signal in [SIGINT, SIGTERM].into_iter().chain(hang_up()) {
        // Without the handler a signal still ends the process, only with no report.
        let _ = signal_hook::flag::register(signal, flag.clone());
    }
}

pub fn read(path: &str) -> Result<Vec<u8>, ReadError> {
    let mut bytes = Vec::new();
    match File::open(path).and_then(|file| file.take(most_bytes(path) as u64 + 1).read_to_end(&mut bytes)) {
        Ok(_) => Ok(bytes),
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            Err(ReadError::NotFound)
        }
        Err(error) => Err(ReadError::Other(error.kind().to_string())),
    }
}

impl Host for ProcessHost {
    fn read(&self, path: &str) -> Result<Vec<u8>, ReadError> {
        read(path)
    }

    fn now(&self) -> f64 {
        self.start_since_1970 + self.seconds()
    }

    fn cancelled(&self) -> bool {
        self.interrupted.load(Relaxed)
    }

    fn print(&self, line: &str) {
        (self.print)(line);
    }

    fn stack_bytes(&self) -> usize {
        self.stack_bytes
    }

    #[cfg(feature = "codegen")]
    fn compiler(&self) -> Option<&dyn ravel_api::Compiler> {
        Some(&ravel_cranelift::Cranelift)
    }

    fn environment(&self) -> Result<Vec<(String, String)>, String> {
        let text = |text: OsString| text.to_string_lossy().into_owned();
        Ok(std::env::vars_os().map(|(name, value)| (text(name), text(value))).collect())
    }

    fn write(&self, path: &str, bytes: &[u8], append: bool) -> Result<(), String> {
        let write = || {
            Path::new(path).parent().map_or(Ok(()), fs::create_dir_all)?;
            File::options().create(true).write(true).append(append).truncate(!append).open(path)?.write_all(bytes)
        };
        write().map_err(|error| error.kind().to_string())
    }

    fn execute(&self, command: &[String], environment: &[(String, String)], folder: &str) -> Result<Execution, String> {
        let (program, arguments) = command.split_first().ok_or("the command is empty")?;
        let mut command = Command::new(program);
        command.args(arguments).envs(environment.iter().cloned());
        if !folder.is_empty() {
            command.current_dir(folder);
        }
        let output = command.output().map_err(|error| error.kind().to_string())?;
        // A command that a signal ended has no code.
        Ok(Execution { exit_code: output.status.code().unwrap_or(-1), stdout: output.stdout, stderr: output.stderr })
    }
}
