//! A ledger on disk. Every change replaces the whole file at once, so a reader needs no lock, and a writer that dies
//! leaves either all of its change or none.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use ravel_ledger::{Error, Ledger, NewEntry};
use ravel_machine::console;
use ravel_report::{Location, Phase, Report};

use crate::lock::Lock;

pub type Failure = Box<Report>;

/// More than any system follows.
const MAX_LINKS: usize = 64;

#[derive(Clone, Debug)]
pub struct Store {
    path: PathBuf,
}

impl Store {
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into() }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn read(&self) -> Result<Ledger, Failure> {
        self.read_from(&self.path, false)
    }

    pub fn read_or_empty(&self) -> Result<Ledger, Failure> {
        self.read_from(&self.path, true)
    }

    fn read_from(&self, path: &Path, may_be_missing: bool) -> Result<Ledger, Failure> {
        let bytes = match fs::read(path) {
            Err(error) if may_be_missing && error.kind() == ErrorKind::NotFound => Vec::new(),
            read => read.map_err(|error| unreadable(&self.path, &error))?,
        };
        let ledger = Ledger::parse(&bytes).map_err(|error| located(error, &self.path, &bytes))?;
        if let Some(torn) = ledger.torn() {
            let (path, line) = (self.path.display(), torn.line);
            console::print(&format!("warning: line {line} of {path} is cut short, and is left out"));
        }
        Ok(ledger)
    }

    /// Reads, changes and writes under one lock. A missing file is an empty ledger. If `change` fails or changes
    /// nothing, nothing is written. Other writers wait meanwhile, and so would a transaction inside this one.
    pub fn transact<T>(&self, change: impl FnOnce(&mut Ledger) -> Result<T, Error>) -> Result<T, Failure> {
        self.update(change).map(|(result, _)| result)
    }

    fn update<T>(&self, change: impl FnOnce(&mut Ledger) -> Result<T, Error>) -> Result<(T, Ledger), Failure> {
        let unwritable = |error| unwritable(&self.path, &error);
        let target = self.target().map_err(unwritable)?;
        let _lock = Lock::take(&target).map_err(unwritable)?;
        let mut ledger = self.read_from(&target, true)?;
        let result = change(&mut ledger).map_err(refused)?;
        if ledger.is_changed() {
            if let Some(stand_in) = ledger.torn().map(|torn| torn.stand_in("store")) {
                ledger.add(stand_in).map_err(refused)?;
            }
            write(&target, &ledger).map_err(unwritable)?;
        }
        Ok((result, ledger))
    }

    /// As [`transact`](Self::transact), for a command's last act, which makes no sense without a file.
    pub(crate) fn amend<T>(&self, change: impl FnOnce(&mut Ledger) -> Result<T, Error>) -> Result<T, Failure> {
        fs::metadata(&self.path).map_err(|error| unreadable(&self.path, &error))?;
        let (result, ledger) = self.update(change)?;
        // The process is about to end, which frees millions of lines much sooner.
        std::mem::forget(ledger);
        Ok(result)
    }

    /// Adds all the entries or none, and gives their ids.
    pub fn append(&self, entries: Vec<NewEntry>) -> Result<Vec<String>, Failure> {
        self.transact(|ledger| entries.into_iter().map(|entry| ledger.add(entry)).collect())
    }

    /// The file behind any links, so that all its names share one lock. It need not exist yet.
    fn target(&self) -> io::Result<PathBuf> {
        let mut path = std::path::absolute(&self.path)?;
        for _ in 0..MAX_LINKS {
            let Ok(link) = fs::read_link(&path) else { break };
            path.pop();
            path.push(link);
        }
        match fs::metadata(&path) {
            Ok(metadata) if !metadata.is_file() => return Err(io::Error::other("it is not a regular file")),
            Ok(metadata) if metadata.permissions().readonly() => return Err(ErrorKind::PermissionDenied.into()),
            Ok(_) => {}
            Err(error) if error.kind() == ErrorKind::NotFound => path.parent().map_or(Ok(()), fs::create_dir_all)?,
            Err(error) => return Err(error),
        }
        Ok(path)
    }
}

fn write(target: &Path, ledger: &Ledger) -> io::Result<()> {
    if let Some(torn) = ledger.torn() {
        let path = target.with_added_extension("torn");
        let mut file = File::options().append(true).create(true).open(&path)?;
        file.set_permissions(fs::metadata(target)?.permissions())?;
        file.write_all(&[&torn.bytes[..], b"\n"].concat())?;
        file.sync_all()?;
        console::print(&format!("warning: that line is kept in {}", path.display()));
    }
    ravel_machine::replace_with(target, ledger.pieces().map(str::as_bytes))?;
    // The rename should outlast a power cut too. Not every system can sync a folder.
    let _ = target.parent().map(|folder| File::open(folder).and_then(|folder| folder.sync_all()));
    Ok(())
}

pub(crate) fn unreadable(path: &Path, error: &io::Error) -> Failure {
    let report = match error.kind() {
        ErrorKind::NotFound => Report::error("file-not-found", format!("{} does not exist", path.display()), None),
        _ => Report::error("unreadable-file", format!("cannot read {}: {error}", path.display()), None),
    };
    report.into()
}

pub(crate) fn unwritable(path: &Path, error: &io::Error) -> Failure {
    Report::error("unwritable-file", format!("cannot write {}: {error}", path.display()), None).into()
}

pub(crate) fn refused(error: Error) -> Failure {
    Report::error(error.code, error.message, error.hint).into()
}

/// The error, with the start of its line in that file.
pub(crate) fn located(mut error: Error, path: &Path, bytes: &[u8]) -> Failure {
    let Some(line) = error.line else { return refused(error) };
    let source = bytes.split(|&byte| byte == b'\n').nth(line - 1).unwrap_or_default();
    let source: String = String::from_utf8_lossy(source).trim_end().chars().take(200).collect();
    error.message = format!("line {line}: {}{}", error.message, ravel_base::pasted::remark(&source));
    let (file, line) = (path.display().to_string(), u32::try_from(line).unwrap_or(u32::MAX));
    let end_column = source.chars().count() as u32 + 1;
    let mut report = refused(error);
    report.diagnostics[0].phase = Phase::Syntax;
    report.diagnostics[0].location = Some(Location { file, line, column: 1, end_line: line, end_column, source });
    report
}
