//! Starts agents from a template, and sees that none of their processes is left.

mod family;
mod template;

use std::path::{Path, PathBuf};

pub use family::{Family, GRACE, Group};
pub use template::Template;

/// A name is looked up in `PATH`, and a path is taken from `folder`, wherever the program will run.
pub fn program_path(program: &str, folder: &Path) -> PathBuf {
    match program.contains(std::path::is_separator) {
        true => std::path::absolute(folder.join(program)).unwrap_or_else(|_| program.into()),
        false => program.into(),
    }
}

/// The absolute path of a program, if there is such a file.
pub fn find(program: &str) -> Option<PathBuf> {
    let path = program_path(program, Path::new("."));
    let folders = std::env::var_os("PATH").unwrap_or_default();
    let places = std::env::split_paths(&folders).map(|folder| folder.join(&path));
    let mut files = places.flat_map(|file| [file.with_added_extension(std::env::consts::EXE_EXTENSION), file]);
    std::path::absolute(files.find(|file| file.is_file())?).ok()
}
