//! The parts of a host's path, which may be separated by `/` or by `\`. An extension counts in any case.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use crate::{Host, ReadError};

/// The folder, with its separator, and the file's name.
pub fn split(path: &str) -> (&str, &str) {
    path.split_at(path.rfind(['/', '\\']).map_or(0, |last| last + 1))
}

/// The folder, with its separator, so that a name can follow. It is empty for a bare name.
pub fn folder(path: &str) -> &str {
    split(path).0
}

/// All that follows the last separator.
pub fn file_name(path: &str) -> &str {
    split(path).1
}

/// The path without the dot and this extension, if it has them.
pub fn without_extension<'a>(path: &'a str, extension: &str) -> Option<&'a str> {
    path.rsplit_once('.').filter(|(_, own)| own.eq_ignore_ascii_case(extension)).map(|(stem, _)| stem)
}

/// Whether it ends in `.tla`.
pub fn is_module(path: &str) -> bool {
    without_extension(path, "tla").is_some()
}

/// Whether it ends in `.cfg`.
pub fn is_config(path: &str) -> bool {
    without_extension(path, "cfg").is_some()
}

/// The path of a module without `.tla`, which it need not have.
pub fn module_stem(path: &str) -> &str {
    without_extension(path, "tla").unwrap_or(path)
}

/// The path of a module with `.tla`, which it need not have.
pub fn module_path(path: &str) -> String {
    if is_module(path) { path.into() } else { format!("{path}.tla") }
}

/// Reads a file that the user has not named, such as a spec's configuration: `stem.cfg`, or else `stem.CFG`, which is the
/// same file on Windows and macOS. If there is neither, the path is the first.
pub fn find(host: &dyn Host, stem: &str, extension: &str) -> (String, Result<Vec<u8>, ReadError>) {
    let [usual, other] = [extension, &extension.to_ascii_uppercase()].map(|it| format!("{stem}.{it}"));
    match host.read(&usual) {
        Err(ReadError::NotFound) => match host.read(&other) {
            Err(ReadError::NotFound) => (usual, Err(ReadError::NotFound)),
            outcome => (other, outcome),
        },
        outcome => (usual, outcome),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn either_separator_ends_the_folder() {
        let paths = ["A.tla", "/A.tla", "a/é\\A.tla", "a/"];
        assert_eq!(paths.map(split), [("", "A.tla"), ("/", "A.tla"), ("a/é\\", "A.tla"), ("a/", "")]);
    }

    #[test]
    fn an_extension_counts_in_any_case() {
        assert_eq!(["A", "A.Tla", "a.tla/B"].map(module_path), ["A.tla", "A.Tla", "a.tla/B.tla"]);
        let host = crate::MemoryHost::new(&[("A.cfg", ""), ("A.CFG", ""), ("B.CFG", "")]);
        assert_eq!(["A", "B", "C"].map(|stem| find(&host, stem, "cfg").0), ["A.cfg", "B.CFG", "C.cfg"]);
    }
}
