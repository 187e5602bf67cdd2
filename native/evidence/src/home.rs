//! Paths as a ledger stores them: from the ledger's own folder, so that a checkout can move.

use std::io;
use std::path::{Component, Path, PathBuf};

#[derive(Clone)]
pub struct Home {
    /// The ledger's folder and the current one, without links.
    folder: PathBuf,
    current: PathBuf,
    /// The repository that the ledger is in, or else its folder.
    checkout: PathBuf,
}

impl Home {
    /// The ledger need not exist, but its folder does.
    pub fn of(ledger: &Path) -> io::Result<Home> {
        let current = std::env::current_dir()?.canonicalize()?;
        let file = ledger.canonicalize().unwrap_or_else(|_| current.join(ledger));
        let folder = file.parent().unwrap_or(&file).canonicalize()?;
        let checkout = folder.ancestors().find(|it| it.join(".git").exists()).unwrap_or(&folder).into();
        Ok(Home { folder, current, checkout })
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// The stored form of a path of this process. An absolute one stays so if it leads out of the project.
    pub fn store(&self, path: &str) -> String {
        let given = Path::new(path);
        let Some(whole) = (if given.is_absolute() { self.inside(given) } else { Some(self.current.join(given)) })
        else {
            return path.into();
        };
        let whole = without_dots(&whole);
        let shared = whole.components().zip(self.folder.components()).take_while(|(a, b)| a == b).count();
        if shared == 0 {
            // It is on another drive.
            return whole.to_string_lossy().into();
        }
        let up = self.folder.components().skip(shared).map(|_| "..".into());
        let down = whole.components().skip(shared).map(|part| part.as_os_str().to_string_lossy());
        match up.chain(down).collect::<Vec<_>>().join("/") {
            path if path.is_empty() => ".".into(),
            // That would be standard input.
            path if path == "-" => "./-".into(),
            path => path,
        }
    }

    /// Where a stored path leads.
    pub fn find(&self, stored: &str) -> PathBuf {
        self.folder.join(stored)
    }

    /// Whether a stored path leads to something within the checkout, with every link followed.
    pub fn contains(&self, stored: &str) -> bool {
        self.find(stored).canonicalize().is_ok_and(|real| real.starts_with(&self.checkout))
    }

    /// Follows links only until the path is in the project. One that is further on may point elsewhere tomorrow.
    fn inside(&self, path: &Path) -> Option<PathBuf> {
        let is_own = |real: &PathBuf| {
            real.starts_with(&self.checkout) || self.current.parent().is_some() && real.starts_with(&self.current)
        };
        let starts: Vec<_> = path.ancestors().filter(|start| start.is_dir()).collect();
        starts
            .into_iter()
            .rev()
            .find_map(|start| Some(start.canonicalize().ok().filter(is_own)?.join(path.strip_prefix(start).ok()?)))
    }
}

/// `..` after a link leads to the parent of its target, so only then is a link followed.
fn without_dots(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir => {
                if plain.is_symlink() {
                    plain = plain.canonicalize().unwrap_or(plain);
                }
                plain.pop();
            }
            part => plain.push(part),
        }
    }
    plain
}
