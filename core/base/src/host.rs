//! The core does no I/O. Files, time, output and cancellation come from a host, which each shell implements.

use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::vec::Vec;

use ravel_code::Compiler;

pub(crate) const NO_ENVIRONMENT: &str = "there are no environment variables here";

/// Why a host cannot give a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ReadError {
    /// There is no such file. The core may then look elsewhere, as for a built-in module.
    NotFound,
    /// The file is there but cannot be read, for the reason given.
    Other(String),
}

/// What a command left behind.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Execution {
    /// Zero for success.
    pub exit_code: i32,
    /// All that it wrote to standard output.
    pub stdout: Vec<u8>,
    /// All that it wrote to standard error.
    pub stderr: Vec<u8>,
}

/// All that the core knows of the world: files, time, output and cancellation.
///
/// Any method may be called on any worker. Where one fails with a text, that text is the reason, for the user.
pub trait Host: Send + Sync {
    /// The bytes of a file. A host may stop reading once it has more than the limit for such a file.
    fn read(&self, path: &str) -> Result<Vec<u8>, ReadError>;

    /// Seconds since 1970.
    fn now(&self) -> f64;

    /// Whether the user has asked to stop.
    fn cancelled(&self) -> bool;

    /// Takes one line that the spec printed.
    fn print(&self, line: &str);

    /// How many bytes of machine stack the calling thread and every worker have. Recursion limits follow from it.
    fn stack_bytes(&self) -> usize;

    /// What turns generated code into machine code. Without it, a check stays on the portable evaluator.
    fn compiler(&self) -> Option<&dyn Compiler> {
        None
    }

    /// The name and the value of each environment variable.
    fn environment(&self) -> Result<Vec<(String, String)>, String> {
        Err(NO_ENVIRONMENT.into())
    }

    /// Replaces a file or adds to its end, and makes the file and its folders if need be. The core asks only if the user
    /// has allowed it.
    fn write(&self, _path: &str, _bytes: &[u8], _append: bool) -> Result<(), String> {
        Err("files cannot be written here".into())
    }

    /// Runs a program with its arguments, without a shell, in `folder` (the current one if that is empty), and waits for
    /// it. `environment` adds to the host's own. The core asks only if the user has allowed it.
    fn execute(
        &self,
        _command: &[String],
        _environment: &[(String, String)],
        _folder: &str,
    ) -> Result<Execution, String> {
        Err("commands cannot be run here".into())
    }
}

/// A host with files in memory, a clock that stands still and no output.
#[derive(Clone, Debug, Default)]
pub struct MemoryHost {
    /// The bytes at each path.
    pub files: BTreeMap<String, Vec<u8>>,
}

impl MemoryHost {
    /// Takes the path and the text of each file.
    pub fn new(files: &[(&str, &str)]) -> Self {
        Self { files: files.iter().map(|&(path, text)| (path.into(), text.into())).collect() }
    }
}

impl Host for MemoryHost {
    fn read(&self, path: &str) -> Result<Vec<u8>, ReadError> {
        self.files.get(path).cloned().ok_or(ReadError::NotFound)
    }

    fn now(&self) -> f64 {
        0.0
    }

    fn cancelled(&self) -> bool {
        false
    }

    fn print(&self, _line: &str) {}

    fn stack_bytes(&self) -> usize {
        // What Rust gives a spawned thread.
        2 << 20
    }
}
