//! The host of a call. It reads the call's own files and those under the root, and has no way to write a file, run a
//! command or read the environment.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::path::{Component, Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use ravel_api::{Compiler, Host, ReadError, most_bytes};
use ravel_machine::ProcessHost;

const MOST_PRINTED: usize = 100;
const PRINTED_CHARS: usize = 2000;

pub struct Sandbox {
    /// Without symbolic links.
    root: PathBuf,
    inline: BTreeMap<PathBuf, String>,
    /// For the clock, the stack and the compiler only.
    process: ProcessHost,
    seen: Mutex<Seen>,
}

#[derive(Default)]
pub struct Seen {
    /// What was read from disk. A call that loads its spec many times gets the same text each time.
    pub files: BTreeMap<String, Vec<u8>>,
    pub printed: Vec<String>,
}

impl Sandbox {
    pub fn new(root: PathBuf, inline: &BTreeMap<String, String>, stack_bytes: usize) -> Self {
        let inline = inline.iter().map(|(path, text)| (plain(&root.join(path)), text.clone())).collect();
        Self { root, inline, process: ProcessHost::new(stack_bytes, |_| {}), seen: Mutex::default() }
    }

    pub fn seen(&self) -> MutexGuard<'_, Seen> {
        self.seen.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn admit(&self, path: &Path) -> Result<(), ReadError> {
        let refusal = |reason: &str| ReadError::Other(reason.into());
        let inside = path.strip_prefix(&self.root).map_err(|_| refusal("it is outside the server's root folder"))?;
        // That is where keys and tokens are kept.
        match inside.iter().any(|name| name.as_encoded_bytes().starts_with(b".")) {
            true => Err(refusal("the server reads no hidden file or folder")),
            false => Ok(()),
        }
    }

    fn read_disk(&self, path: &Path, most: usize) -> Result<Vec<u8>, ReadError> {
        let failure = |error: io::Error| match error.kind() {
            ErrorKind::NotFound | ErrorKind::NotADirectory => ReadError::NotFound,
            kind => ReadError::Other(kind.to_string()),
        };
        // First by its name, so that the answer does not tell what exists outside.
        self.admit(path)?;
        let real = fs::canonicalize(path).map_err(failure)?;
        self.admit(&real)?;
        let metadata = fs::metadata(&real).map_err(failure)?;
        if !metadata.is_file() {
            return Err(ReadError::Other("it is not a regular file".into()));
        }
        // The files of /proc claim to be empty, so even a root of `/` does not give away an environment.
        let (length, mut bytes) = (metadata.len().min(most as u64 + 1), Vec::new());
        File::open(real).and_then(|file| file.take(length).read_to_end(&mut bytes)).map_err(failure)?;
        Ok(bytes)
    }
}

/// Without `.` and `..`.
fn plain(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir => _ = plain.pop(),
            _ => plain.push(component),
        }
    }
    plain
}

impl Host for Sandbox {
    fn read(&self, path: &str) -> Result<Vec<u8>, ReadError> {
        let whole = plain(&self.root.join(path));
        if let Some(text) = self.inline.get(&whole) {
            return Ok(text.clone().into_bytes());
        } else if let Some(bytes) = self.seen().files.get(path) {
            return Ok(bytes.clone());
        }
        let bytes = self.read_disk(&whole, most_bytes(path))?;
        self.seen().files.insert(path.into(), bytes.clone());
        Ok(bytes)
    }

    fn now(&self) -> f64 {
        self.process.now()
    }

    /// A cancelled call's process is ended.
    fn cancelled(&self) -> bool {
        false
    }

    fn print(&self, line: &str) {
        let printed = &mut self.seen().printed;
        if printed.len() < MOST_PRINTED {
            printed.push(line.chars().take(PRINTED_CHARS).collect());
        }
    }

    fn stack_bytes(&self) -> usize {
        self.process.stack_bytes()
    }

    fn compiler(&self) -> Option<&dyn Compiler> {
        self.process.compiler()
    }
}
