//! Writing a file without the risk of losing it.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::Path;

/// Whatever happens, the file is either the old one or the new one. It keeps its permissions, and a link stays a link.
pub fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let target = fs::canonicalize(path).unwrap_or_else(|_| path.into());
    let permissions = fs::metadata(&target).ok().map(|metadata| metadata.permissions());
    if permissions.as_ref().is_some_and(fs::Permissions::readonly) {
        return Err(ErrorKind::PermissionDenied.into());
    }
    let draft_path = target.with_added_extension(format!("{}.tmp", std::process::id()));
    let mut draft = File::create_new(&draft_path)?;
    let finish = || {
        permissions.map_or(Ok(()), |permissions| draft.set_permissions(permissions))?;
        draft.write_all(bytes)?;
        draft.sync_all()?;
        drop(draft);
        fs::rename(&draft_path, &target)
    };
    finish().inspect_err(|_| drop(fs::remove_file(&draft_path)))
}
