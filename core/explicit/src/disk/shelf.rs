//! A search's use of its disk: names for new files, the removal of old ones, and what has gone wrong.

use alloc::collections::BTreeSet;
use alloc::format;
use alloc::string::String;
use alloc::sync::Arc;
use core::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::OnceLock;

use ravel_base::Stop;

use super::Disk;

/// The kinds of file. A name is one of these, a hyphen and a number.
pub const KINDS: [&str; 7] = ["checkpoint", "draft", "edges", "links", "queue", "seen", "spool"];

/// Why a search could not use its disk or its peers.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Mishap {
    /// The system refused to read or to write.
    Refused(String),
    /// A file is not what was written.
    Damaged(String),
    /// The checkpoint or another process is not of this search. With it comes what to do.
    Unfit(String, &'static str),
    /// Another process is lost, or has stopped.
    Lost(String),
}

pub struct Shelf {
    pub disk: Arc<dyn Disk>,
    serial: AtomicU64,
    mishap: OnceLock<Mishap>,
}

/// The kind and the number, if a search could have made the file.
pub fn parse_name(name: &str) -> Option<(&str, u64)> {
    let (kind, number) = name.split_once('-').filter(|(kind, _)| KINDS.contains(kind))?;
    Some((kind, number.parse().ok().filter(|_| number.bytes().all(|byte| byte.is_ascii_digit()))?))
}

impl Shelf {
    pub fn new(disk: Arc<dyn Disk>) -> Arc<Shelf> {
        Arc::new(Shelf { disk, serial: AtomicU64::new(0), mishap: OnceLock::new() })
    }

    pub fn fresh_name(&self, kind: &str) -> String {
        format!("{kind}-{}", self.serial.fetch_add(1, Relaxed))
    }

    /// Keeps new names apart from that of a file which is there already.
    pub fn reserve(&self, name: &str) {
        self.serial.fetch_max(parse_name(name).map_or(0, |(_, number)| number.saturating_add(1)), Relaxed);
    }

    /// Only the first counts, since the others follow from it.
    pub fn fail(&self, mishap: Mishap) -> Stop {
        let _ = self.mishap.set(mishap);
        Stop::Outside
    }

    pub fn mishap(&self) -> Option<&Mishap> {
        self.mishap.get()
    }

    pub fn attempt<T>(&self, verb: &str, name: &str, result: Result<T, String>) -> Result<T, Stop> {
        result.map_err(|why| self.fail(Mishap::Refused(format!("cannot {verb} {}: {why}", self.disk.describe(name)))))
    }

    pub fn damaged(&self, name: &str, how: &str) -> Stop {
        self.fail(Mishap::Damaged(format!("{} {how}", self.disk.describe(name))))
    }

    pub fn garbled(&self, name: &str) -> Stop {
        self.damaged(name, "is damaged")
    }

    pub fn list(&self) -> Result<alloc::vec::Vec<String>, Stop> {
        self.attempt("list", "", self.disk.list())
    }

    /// Removes every file but these. Checkpoints go first, so that none outlives a file that it needs.
    pub fn sweep(&self, needed: &BTreeSet<&str>) -> Result<(), Stop> {
        let mut names = self.list()?;
        names.sort();
        let mut unneeded = names.iter().filter(|name| !needed.contains(name.as_str()));
        unneeded.try_for_each(|name| self.attempt("remove", name, self.disk.remove(name)))
    }
}
