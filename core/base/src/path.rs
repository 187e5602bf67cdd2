//! The parts of a host's path, which may be separated by `/` or by `\`.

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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn either_separator_ends_the_folder() {
        let paths = ["A.tla", "/A.tla", "a/é\\A.tla", "a/"];
        assert_eq!(paths.map(split), [("", "A.tla"), ("/", "A.tla"), ("a/é\\", "A.tla"), ("a/", "")]);
    }
}
