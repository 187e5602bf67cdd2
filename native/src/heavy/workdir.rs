//! The folder in which a search keeps its files. Any other file in it is left alone.

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use ravel_api::storage::{self, Disk, parse_name};
use ravel_report::numbers;

/// It marks the folders and the files that are Ravel's to remove.
pub const ENDING: &str = ".ravel";

pub struct Workdir {
    path: PathBuf,
    /// Whether to take another name if that one is in use.
    is_fresh: bool,
    max_disk: Option<u64>,
    opened: OnceLock<Result<Opened, String>>,
}

struct Opened {
    path: PathBuf,
    /// The folder itself, locked. Not every system can open one.
    handle: Option<File>,
    quota: Arc<Quota>,
}

struct Quota {
    used: AtomicU64,
    most: u64,
    /// Whether a write has been refused.
    is_full: AtomicBool,
}

/// What this user may write in the folder, if the system says.
#[cfg(unix)]
pub fn room(folder: &Path) -> Option<u64> {
    use rustix::fs::{Access, access, statvfs};
    let system = statvfs(folder).ok()?;
    Some(access(folder, Access::WRITE_OK).map_or(0, |()| system.f_bavail.saturating_mul(system.f_frsize)))
}

#[cfg(not(unix))]
pub fn room(_: &Path) -> Option<u64> {
    None
}

fn why(error: io::Error) -> String {
    match error.kind() {
        ErrorKind::StorageFull => "the disk is full".into(),
        _ => error.to_string().split(" (os error").next().unwrap_or_default().to_lowercase(),
    }
}

/// The names without their ending, and the sizes.
fn own_files(folder: &Path) -> io::Result<Vec<(String, u64)>> {
    let own = |entry: fs::DirEntry| {
        let name = entry.file_name().to_str()?.strip_suffix(ENDING).filter(|name| parse_name(name).is_some())?.into();
        Some((name, entry.metadata().ok().filter(fs::Metadata::is_file)?.len()))
    };
    fs::read_dir(folder)?.filter_map(|entry| entry.map(own).transpose()).collect()
}

impl Workdir {
    /// Nothing is made until [`Self::open`], or until the first file.
    pub fn new(path: PathBuf, is_fresh: bool, max_disk: Option<u64>) -> Arc<Self> {
        Arc::new(Self { path, is_fresh, max_disk, opened: OnceLock::new() })
    }

    pub fn path(&self) -> &Path {
        self.if_open().map_or(&self.path, |opened| &opened.path)
    }

    pub fn open(&self) -> Result<(), String> {
        self.opened().map(drop)
    }

    fn if_open(&self) -> Option<&Opened> {
        self.opened.get()?.as_ref().ok()
    }

    fn opened(&self) -> Result<&Opened, String> {
        self.opened.get_or_init(|| self.take().map_err(why)).as_ref().map_err(String::clone)
    }

    fn take(&self) -> io::Result<Opened> {
        let mut path = self.path.clone();
        fs::create_dir_all(if self.is_fresh { path.parent().unwrap_or(&path) } else { &path })?;
        for number in (2..).take_while(|_| self.is_fresh) {
            match fs::create_dir(&path) {
                Err(error) if error.kind() == ErrorKind::AlreadyExists => {
                    path = self.path.clone();
                    path.as_mut_os_string().push(format!("-{number}"));
                }
                Err(error) => return Err(error),
                Ok(()) => break,
            }
        }
        let handle = File::open(&path).ok();
        // Some file systems have no locks.
        if let Some(Err(TryLockError::WouldBlock)) = handle.as_ref().map(File::try_lock) {
            return Err(io::Error::other("another run is using it"));
        }
        let used: u64 = own_files(&path)?.iter().map(|file| file.1).sum();
        // Other programs need some room too.
        let most = self.max_disk.or(room(&path).filter(|&free| free > 0).map(|free| used + free / 10 * 9));
        Ok(Opened {
            path,
            handle,
            quota: Arc::new(Quota { used: used.into(), most: most.unwrap_or(u64::MAX), is_full: false.into() }),
        })
    }

    fn file(&self, name: &str) -> PathBuf {
        self.path().join(format!("{name}{ENDING}"))
    }

    fn start(&self, name: &str, is_new: bool) -> Result<Box<dyn storage::File>, String> {
        let quota = self.opened()?.quota.clone();
        let file =
            quota.note(File::options().read(true).write(true).create_new(is_new).open(self.file(name)).map_err(why))?;
        Ok(Box::new(Growing { size: file.metadata().map_err(why)?.len(), file, quota }))
    }

    /// The number of the last checkpoint here. Number 0 has no states.
    pub fn last_checkpoint(&self) -> Option<u64> {
        let names = self.list().ok()?;
        names.iter().filter_map(|name| parse_name(name).filter(|it| it.0 == "checkpoint")).map(|it| it.1).max()
    }

    /// Removes the search's files, the checkpoints first.
    pub fn clear(&self) {
        let mut names = self.list().unwrap_or_default();
        names.sort();
        names.iter().for_each(|name| drop(self.remove(name)));
    }

    pub fn is_full(&self) -> bool {
        self.if_open().is_some_and(|opened| opened.quota.is_full.load(Relaxed))
    }

    pub fn is_open(&self) -> bool {
        self.if_open().is_some()
    }
}

impl Disk for Workdir {
    fn describe(&self, name: &str) -> String {
        if name.is_empty() { self.path().into() } else { self.file(name) }.display().to_string()
    }

    fn list(&self) -> Result<Vec<String>, String> {
        let Some(opened) = self.if_open() else { return Ok(Vec::new()) };
        Ok(own_files(&opened.path).map_err(why)?.into_iter().map(|file| file.0).collect())
    }

    fn create(&self, name: &str) -> Result<Box<dyn storage::File>, String> {
        self.start(name, true)
    }

    fn open(&self, name: &str) -> Result<Box<dyn storage::File>, String> {
        self.start(name, false)
    }

    fn rename(&self, from: &str, to: &str) -> Result<(), String> {
        // Before, so that the files that it names are there; after, so that it is. Not every file system can do it.
        let sync = || self.opened().map(|opened| opened.handle.iter().for_each(|handle| drop(handle.sync_all())));
        sync()?;
        fs::rename(self.file(from), self.file(to)).map_err(why)?;
        sync()
    }

    fn remove(&self, name: &str) -> Result<(), String> {
        let size = fs::metadata(self.file(name)).map_err(why)?.len();
        fs::remove_file(self.file(name)).map_err(why)?;
        self.opened().map(|opened| opened.quota.give_back(size))
    }

    fn bytes_used(&self) -> u64 {
        self.if_open().map_or(0, |opened| opened.quota.used.load(Relaxed))
    }
}

impl Quota {
    fn note<T>(&self, outcome: Result<T, String>) -> Result<T, String> {
        outcome.inspect_err(|_| self.is_full.store(true, Relaxed))
    }

    fn give_back(&self, bytes: u64) {
        let _ = self.used.fetch_update(Relaxed, Relaxed, |used| Some(used.saturating_sub(bytes)));
    }
}

struct Growing {
    file: File,
    size: u64,
    quota: Arc<Quota>,
}

impl storage::File for Growing {
    fn size(&self) -> u64 {
        self.size
    }

    fn append(&mut self, bytes: &[u8]) -> Result<(), String> {
        let Quota { used, most, .. } = &*self.quota;
        let within = |used: u64| Some(used + bytes.len() as u64).filter(|total| total <= most);
        let full = |_| format!("the disk is full (the limit is {})", numbers::bytes(*most));
        let write =
            |_| self.file.seek(SeekFrom::Start(self.size)).and_then(|_| self.file.write_all(bytes)).map_err(why);
        self.quota.note(used.fetch_update(Relaxed, Relaxed, within).map_err(full).and_then(write))?;
        self.size += bytes.len() as u64;
        Ok(())
    }

    #[cfg(unix)]
    fn read(&self, offset: u64, buffer: &mut [u8]) -> Result<(), String> {
        std::os::unix::fs::FileExt::read_exact_at(&self.file, buffer, offset).map_err(why)
    }

    #[cfg(windows)]
    fn read(&self, offset: u64, buffer: &mut [u8]) -> Result<(), String> {
        let read = std::os::windows::fs::FileExt::seek_read(&self.file, buffer, offset).map_err(why)?;
        if read == buffer.len() { Ok(()) } else { Err(why(ErrorKind::UnexpectedEof.into())) }
    }

    fn truncate(&mut self, size: u64) -> Result<(), String> {
        self.file.set_len(size).map_err(why)?;
        self.quota.give_back(std::mem::replace(&mut self.size, size).saturating_sub(size));
        Ok(())
    }

    fn sync(&self) -> Result<(), String> {
        self.quota.note(self.file.sync_data().map_err(why))
    }
}
