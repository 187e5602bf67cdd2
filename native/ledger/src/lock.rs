//! One writer at a time. A write replaces the ledger's file, so the lock is on another file beside it. The system
//! releases it when its holder dies.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Seek, Write};
use std::path::{Path, PathBuf};

pub struct Lock {
    path: PathBuf,
    _file: File,
}

impl Lock {
    /// Waits for its turn.
    pub fn take(ledger: &Path) -> io::Result<Self> {
        let path = ledger.with_added_extension("ravel-lock");
        loop {
            let mut file = match File::options().read(true).write(true).create(true).truncate(false).open(&path) {
                // Another user's file can still be locked.
                Err(error) if error.kind() == ErrorKind::PermissionDenied => File::open(&path).map_err(|_| error)?,
                opened => opened?,
            };
            file.lock()?;
            if is_still_at(&file, &path)? {
                // Tidying is no reason to fail.
                let _ = succeed_holder(&mut file, ledger);
                return Ok(Self { path, _file: file });
            }
        }
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        // This comes before the release, so whoever waits on this file finds it gone and starts again.
        if cfg!(unix) {
            let _ = fs::remove_file(&self.path);
        }
    }
}

#[cfg(unix)]
fn is_still_at(file: &File, path: &Path) -> io::Result<bool> {
    use std::os::unix::fs::MetadataExt;
    let held = file.metadata()?;
    match fs::metadata(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(false),
        named => named.map(|named| (named.dev(), named.ino()) == (held.dev(), held.ino())),
    }
}

#[cfg(not(unix))]
fn is_still_at(_: &File, _: &Path) -> io::Result<bool> {
    Ok(true)
}

/// The file names its holder. One that was killed may have left the draft of [`ravel_machine::replace`] behind.
fn succeed_holder(file: &mut File, ledger: &Path) -> io::Result<()> {
    let mut holder = String::new();
    file.read_to_string(&mut holder)?;
    if let Ok(process) = holder.parse::<u32>() {
        let _ = fs::remove_file(ledger.with_added_extension(format!("{process}.tmp")));
    }
    file.set_len(0)?;
    file.rewind()?;
    file.write_all(std::process::id().to_string().as_bytes())
}
