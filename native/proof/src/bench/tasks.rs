//! Finds the tasks of a bench, and takes copies of all before any agent starts.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use ravel_proofs::grade::{Unloadable, is_task};

use super::SCORES;
use crate::grade::{MANIFEST, Manifest, Original, Shelf, folder};

pub struct Listed {
    /// Its name in the manifest, or else its path as it was given.
    pub id: String,
    /// From the manifest, or else the task's folder.
    pub spec: String,
    pub original: Result<Original, Unloadable>,
}

/// With `filters`, only the tasks whose path has one of them in it.
pub fn load(shelf: &mut Shelf, given: &[PathBuf], filters: &[String]) -> Result<Vec<Listed>, String> {
    let (mut paths, mut seen) = (Vec::new(), BTreeSet::new());
    for path in given {
        let path = if path.ends_with(MANIFEST) && path.is_file() { folder::parent(path) } else { path };
        if path.is_dir() {
            find(path, &mut paths)?;
        } else if path.is_file() {
            paths.push(path.into());
        } else {
            return Err(format!("there is no file or folder {}", path.display()));
        }
    }
    paths.retain(|path| filters.is_empty() || filters.iter().any(|it| path.to_string_lossy().contains(it)));
    paths.retain(|path| seen.insert(fs::canonicalize(path).unwrap_or_else(|_| path.clone())));
    if paths.is_empty() {
        let why =
            if filters.is_empty() { r"a task is a module with a line `\* BEGIN AGENT PROOF`" } else { "see --only" };
        return Err(format!("no task was found; {why}"));
    }
    let listed = |path: &PathBuf| {
        let (id, spec) = shelf.listing(path).ok().flatten().map_or((None, None), |it| (Some(it.name), it.spec));
        let spec = spec.unwrap_or_else(|| folder::parent(path).display().to_string());
        Listed { id: id.unwrap_or_else(|| path.display().to_string()), spec, original: shelf.load(path) }
    };
    Ok(paths.iter().map(listed).collect())
}

/// Those of the folder's manifest, or else all that are in it and below. Links to folders are not followed.
fn find(root: &Path, found: &mut Vec<PathBuf>) -> Result<(), String> {
    let Manifest(listings) = Manifest::of(root)?;
    if !listings.is_empty() {
        found.extend(listings.keys().map(|name| root.join(name)));
        return Ok(());
    }
    let entries = fs::read_dir(root).map_err(|error| format!("cannot read {}: {}", root.display(), error.kind()))?;
    let mut entries: Vec<_> = entries.flatten().collect();
    entries.sort_by_key(fs::DirEntry::file_name);
    for entry in entries {
        let path = entry.path();
        if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            // The submissions of an earlier bench are no tasks.
            if !entry.file_name().to_string_lossy().starts_with('.') && !path.join(SCORES).exists() {
                find(&path, found)?;
            }
        } else if path.extension().is_some_and(|it| it == "tla") && path.is_file() && is_task(&folder::read(&path)?) {
            // Nor is what `prove --all-sizes` wrote for a task.
            if !(root.ends_with("submission") && root.with_file_name(entry.file_name()).is_file()) {
                found.push(path);
            }
        }
    }
    Ok(())
}
