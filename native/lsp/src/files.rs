//! The files as the user sees them: the editor's buffers over the disk.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::{fs, io};

use lsp_types::Uri;
use ravel_api::path::is_config;
pub use ravel_api::path::is_module;
use ravel_api::{Host, Layer, ReadError, built_in_module};
use ravel_machine::ProcessHost;

use crate::lines::Lines;

/// How many entries of folders are looked at in a search of the workspace.
const ENTRIES: usize = 100_000;

/// How the name of the folder with the copies of built-in modules starts.
pub const COPIES: &str = "ravel-modules-";

pub struct Buffer {
    /// As the editor spells it.
    pub uri: Uri,
    pub version: i32,
    pub text: Arc<str>,
    pub lines: Arc<Lines>,
    /// Whether the editor has had the diagnostics of this version.
    pub is_published: bool,
}

/// A host that cannot write or run anything, and that remembers what it was asked for.
pub type Overlay = ravel_api::Overlay<Buffers, Box<ProcessHost>>;

pub fn host(texts: BTreeMap<String, Arc<str>>, stack_bytes: usize) -> Arc<Overlay> {
    let process = Box::new(ProcessHost::new(stack_bytes, |_| {}));
    Arc::new(Overlay::new(process, Buffers { texts, asked: Mutex::default() }).compiling().with_environment())
}

pub struct Buffers {
    texts: BTreeMap<String, Arc<str>>,
    /// With the size of each.
    asked: Mutex<BTreeMap<String, usize>>,
}

impl Buffers {
    /// The paths that were read, and those that were looked for in vain.
    pub fn asked(&self) -> BTreeSet<String> {
        self.asked.lock().unwrap_or_else(PoisonError::into_inner).keys().cloned().collect()
    }

    pub fn bytes_read(&self) -> usize {
        self.asked.lock().unwrap_or_else(PoisonError::into_inner).values().sum()
    }
}

impl Layer for Buffers {
    fn read(&self, path: &str, disk: &(impl Host + ?Sized)) -> Result<Vec<u8>, ReadError> {
        let bytes = match self.texts.get(path) {
            Some(text) => Ok(text.as_bytes().into()),
            // Reading a pipe might never end.
            None if fs::metadata(path).is_ok_and(|it| !it.is_file()) => Err(ReadError::Other("it is no file".into())),
            None => disk.read(path),
        };
        let size = bytes.as_ref().map_or(0, Vec::len);
        self.asked.lock().unwrap_or_else(PoisonError::into_inner).insert(path.into(), size);
        bytes
    }
}

pub fn is_ours(path: &str) -> bool {
    is_module(path) || is_config(path)
}

/// An editor may start another server for such a file, so it is known by its path alone.
pub fn is_built_in_copy(path: &str) -> bool {
    name(folder(path)).starts_with(COPIES) && built_in_module(name(path)).is_some()
}

pub fn folder(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

pub fn name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// The path as an editor would name it. Links stay as they are, since editors do not follow them either.
pub fn absolute(path: impl AsRef<Path>) -> io::Result<String> {
    let mut plain = PathBuf::new();
    for part in std::path::absolute(path)?.components() {
        match part {
            Component::ParentDir => drop(plain.pop()),
            _ => plain.push(part),
        }
    }
    Ok(plain.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/"))
}

/// The modules and configurations in these folders, and with `deep` also below them, the nearest first.
pub fn list<'a>(folders: impl IntoIterator<Item = &'a str>, deep: bool) -> BTreeSet<String> {
    let mut waiting: VecDeque<String> = folders.into_iter().map(|it| it.trim_end_matches('/').into()).collect();
    let (mut found, mut left) = (BTreeSet::new(), 0..ENTRIES);
    while let Some(folder) = waiting.pop_front().filter(|_| !left.is_empty()) {
        for (entry, _) in fs::read_dir(format!("{folder}/")).into_iter().flatten().flatten().zip(&mut left) {
            let Ok(name) = entry.file_name().into_string() else { continue };
            if entry.file_type().is_ok_and(|it| it.is_dir()) {
                let is_foreign = name.starts_with('.') || matches!(&*name, "node_modules" | "target");
                waiting.extend((deep && !is_foreign).then(|| format!("{folder}/{name}")));
            } else if is_ours(&name) && !name.starts_with('.') {
                found.insert(format!("{folder}/{name}"));
            }
        }
    }
    found
}
