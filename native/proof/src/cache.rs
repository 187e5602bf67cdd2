//! Remembers which queries a solver has proved. An entry is believed, so it lives only in the user's own cache folder.

use std::fs;
use std::io::{self, Write};
use std::path::PathBuf;

use sha2::{Digest, Sha256};

use crate::solver::Program;

/// Raised whenever keys or entries change their meaning.
const FOLDER: &str = "ravel/proofs-1";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Entry {
    Proved,
    /// Another query for the same obligation was proved, so this one can be skipped. It proves nothing itself.
    ProvedLater,
}

pub struct Cache {
    folder: PathBuf,
    /// Has taken in which solver this is.
    hasher: Sha256,
}

impl Cache {
    /// `None` if the user has no such folder. A relative path would lead into whatever checkout this runs in.
    pub fn open(program: &Program) -> Option<Self> {
        let folder = |name| std::env::var_os(name).map(PathBuf::from).filter(|path| path.is_absolute());
        let home = || Some(folder("HOME")?.join(".cache"));
        let folder = folder("XDG_CACHE_HOME").or_else(|| folder("LOCALAPPDATA")).or_else(home)?.join(FOLDER);
        let path =
            if program.path.contains(['/', '\\']) { std::path::absolute(&program.path).ok()? } else { PathBuf::new() };
        let identity = format!("{} {} {}\0", program.solver.name(), program.version, path.display());
        Some(Self { folder, hasher: Sha256::new_with_prefix(identity) })
    }

    pub fn key(&self, query: &str) -> String {
        format!("{:x}", self.hasher.clone().chain_update(query).finalize())
    }

    /// A file with any other content counts as absent.
    pub fn get(&self, key: &str) -> Option<Entry> {
        let found = fs::read_to_string(self.folder.join(&key[..2]).join(key)).ok()?;
        [Entry::Proved, Entry::ProvedLater].into_iter().find(|&entry| found == content(key, entry))
    }

    /// The entry appears whole or not at all. A failure costs only time, in a later run.
    pub fn put(&self, key: &str, entry: Entry) {
        let write = || {
            let folder = self.folder.join(&key[..2]);
            fs::create_dir_all(&folder)?;
            let mut draft = tempfile::NamedTempFile::new_in(&folder)?;
            draft.write_all(content(key, entry).as_bytes())?;
            io::Result::Ok(draft.persist(folder.join(key))?)
        };
        let _ = write();
    }
}

fn content(key: &str, entry: Entry) -> String {
    format!("{} {key}\n", if entry == Entry::Proved { "proved" } else { "proved-later" })
}
