//! Reads what has been handed in. It may hold anything, such as a pipe that never ends in place of a file.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::sync::Arc;

use ravel_base::ReadError;
use ravel_proofs::grade::Submission;

use super::Original;

#[derive(Clone, Copy)]
pub enum Links {
    Follow,
    /// An agent's link could lead to what it may not read itself.
    Refuse,
}

/// A file or a folder that the user names. The folder may be a copy of the task's, with other tasks in it.
pub fn handed_in(path: &Path, original: &Original) -> Result<Submission, String> {
    let (expected, task) = (original.neighbours.clone(), &original.task);
    if path.is_dir() {
        fs::read_dir(path).map_err(|error| format!("cannot read {}: {}", path.display(), error.kind()))?;
        return Ok(Submission { expected, ..whole(path, &task.name, Links::Follow) });
    }
    let beside = files(parent(path), Links::Follow, |name| task.uses(name));
    Ok(Submission { text: Some(read(path)?), beside, whole_folder: false, expected })
}

pub fn whole(folder: &Path, task: &str, links: Links) -> Submission {
    let mut beside = files(folder, links, |name| name.ends_with(".tla") || name == task);
    Submission { text: beside.remove(task).flatten(), beside, whole_folder: true, ..Submission::default() }
}

/// The wanted entries of a folder, each with its bytes if it is a plain file that can be read.
pub fn files(folder: &Path, links: Links, wants: impl Fn(&str) -> bool) -> BTreeMap<String, Option<Arc<[u8]>>> {
    let file = |entry: fs::DirEntry| {
        let name = Some(entry.file_name().to_string_lossy().into_owned()).filter(|name| wants(name))?;
        let is_plain = match links {
            Links::Follow => entry.path().is_file(),
            Links::Refuse => entry.file_type().is_ok_and(|kind| kind.is_file()),
        };
        Some((name, is_plain.then(|| read(&entry.path()).ok()).flatten()))
    };
    fs::read_dir(folder).into_iter().flatten().flatten().filter_map(file).collect()
}

pub fn read(path: &Path) -> Result<Arc<[u8]>, String> {
    let path = path.display().to_string();
    ravel_machine::read(&path).map(Arc::from).map_err(|error| match error {
        ReadError::NotFound => format!("there is no file {path}"),
        ReadError::Other(reason) => format!("cannot read {path}: {reason}"),
    })
}

pub fn parent(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}
