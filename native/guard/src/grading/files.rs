//! The files that `--trace` names.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};

use ravel_api::agents::TRACE_BYTES;
use ravel_api::{ReadError, Watcher};
use ravel_evidence::Witness;
use ravel_report::Report;

const EXTENSIONS: [&str; 3] = ["json", "jsonl", "ndjson"];

pub struct Log {
    pub name: String,
    /// Whether it has no folder to be counted with.
    pub is_own_group: bool,
    source: Source,
}

enum Source {
    Input,
    File(PathBuf),
    EmptyFolder,
    UnreadableFolder(ErrorKind),
}

impl Log {
    pub fn read(&self, witness: Option<&Witness>) -> Result<Vec<u8>, Box<Report>> {
        let (name, most, mut bytes) = (&self.name, TRACE_BYTES as u64 + 1, Vec::new());
        let read = match &self.source {
            Source::Input => io::stdin().take(most).read_to_end(&mut bytes),
            Source::File(path) => File::open(path).and_then(|file| file.take(most).read_to_end(&mut bytes)),
            Source::UnreadableFolder(kind) => Err((*kind).into()),
            Source::EmptyFolder => {
                let hint = "a run is a .json, .jsonl or .ndjson file; name any other file by itself".into();
                return Err(
                    Report::error("file-not-found", format!("the folder {name} has no runs"), Some(hint)).into()
                );
            }
        };
        let outcome = read.map(|_| bytes).map_err(|error| match error.kind() {
            ErrorKind::NotFound | ErrorKind::NotADirectory => ReadError::NotFound,
            kind => ReadError::Other(kind.to_string()),
        });
        witness.inspect(|witness| witness.read(name, &outcome));
        outcome.map_err(|error| match error {
            ReadError::NotFound => Report::error("file-not-found", format!("there is no file {name}"), None).into(),
            ReadError::Other(why) => {
                Report::error("unreadable-file", format!("cannot read {name}: {why}"), None).into()
            }
        })
    }
}

/// In the order given, and within a folder by name. What is named twice counts once.
pub fn list(paths: &[String]) -> Vec<Log> {
    let (mut logs, mut folders) = (Vec::new(), BTreeSet::new());
    for name in paths {
        let (path, before) = (Path::new(name), logs.len());
        if name == "-" {
            logs.push(Log { name: "<stdin>".into(), is_own_group: true, source: Source::Input });
        } else if !path.is_dir() {
            logs.push(file(path.into()));
        } else if walk(path, &mut folders, &mut logs) && logs.len() == before {
            logs.push(Log { name: name.clone(), is_own_group: true, source: Source::EmptyFolder });
        }
    }
    let mut seen = BTreeSet::new();
    logs.retain(|log| seen.insert(log.name.clone()));
    logs
}

fn file(path: PathBuf) -> Log {
    Log { name: path.to_string_lossy().into(), is_own_group: false, source: Source::File(path) }
}

/// Says whether the folder is new. Links may lead to one twice, or in a circle.
fn walk(folder: &Path, seen: &mut BTreeSet<PathBuf>, logs: &mut Vec<Log>) -> bool {
    if folder.canonicalize().is_ok_and(|real| !seen.insert(real)) {
        return false;
    }
    match fs::read_dir(folder).and_then(|all| all.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()) {
        Ok(mut paths) => {
            paths.retain(|path| path.file_name().is_some_and(|name| !name.as_encoded_bytes().starts_with(b".")));
            paths.sort();
            let (folders, files): (Vec<_>, Vec<_>) = paths.into_iter().partition(|path| path.is_dir());
            let is_log = |path: &PathBuf| {
                let has_extension =
                    path.extension().is_some_and(|it| EXTENSIONS.iter().any(|known| it.eq_ignore_ascii_case(known)));
                // Opening a pipe would wait for ever. A broken link is reported.
                has_extension && (path.is_file() || !path.exists())
            };
            logs.extend(files.into_iter().filter(is_log).map(file));
            folders.iter().for_each(|folder| _ = walk(folder, seen, logs));
        }
        Err(error) => {
            let source = Source::UnreadableFolder(error.kind());
            logs.push(Log { name: folder.to_string_lossy().into(), is_own_group: true, source });
        }
    }
    true
}
