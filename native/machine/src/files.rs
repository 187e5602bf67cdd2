//! Opening an input, and writing a file without the risk of losing it.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::path::Path;

/// The file that a command line names, or standard input for `-`.
pub fn open_input(path: &Path) -> io::Result<Box<dyn Read>> {
    Ok(if path == Path::new("-") { Box::new(io::stdin()) } else { Box::new(File::open(path)?) })
}

/// The message for a file that could not be read, in the words that the engine has for it.
pub fn cannot_read(path: &str, error: &io::Error) -> String {
    match error.kind() {
        ErrorKind::NotFound | ErrorKind::NotADirectory => format!("there is no file {path}"),
        kind => format!("cannot read {path}: {kind}"),
    }
}

/// Whatever happens, the file is either the old one or the new one. It keeps its permissions, and a link stays a link.
pub fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    replace_with(path, [bytes])
}

/// As [`replace`], with the content in pieces.
pub fn replace_with<'a>(path: &Path, pieces: impl IntoIterator<Item = &'a [u8]>) -> io::Result<()> {
    let target = fs::canonicalize(path).unwrap_or_else(|_| path.into());
    let permissions = fs::metadata(&target).ok().map(|metadata| metadata.permissions());
    if permissions.as_ref().is_some_and(fs::Permissions::readonly) {
        return Err(ErrorKind::PermissionDenied.into());
    }
    let draft_path = target.with_added_extension(format!("{}.tmp", std::process::id()));
    let draft = File::create_new(&draft_path)?;
    let finish = || {
        permissions.map_or(Ok(()), |permissions| draft.set_permissions(permissions))?;
        let mut draft = io::BufWriter::with_capacity(1 << 18, draft);
        pieces.into_iter().try_for_each(|piece| draft.write_all(piece))?;
        draft.into_inner()?.sync_all()?;
        fs::rename(&draft_path, &target)
    };
    finish().inspect_err(|_| drop(fs::remove_file(&draft_path)))
}
