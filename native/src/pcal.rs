//! `ravel pcal`.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::PathBuf;

use ravel_report::command_line::{Exit, Output};
use ravel_report::{CheckRequest, NewFile, Translation, Verdict};

use crate::check;

pub fn run(request: CheckRequest, flags: Vec<String>, output: Output) -> ! {
    check::supervise(request, output.clone(), move |request, host, ending| {
        match ravel_api::pcal(&request.spec, &flags, &*host) {
            Ok(translation) => ending.exit(&save(&translation, &output)),
            Err(report) => ending.finish(&report),
        }
    })
}

fn save(translation: &Translation, output: &Output) -> Exit {
    for file in &translation.files {
        if let Err(error) = replace(file) {
            let stderr = output.unwritable(&file.path, &error.kind().to_string());
            return Exit { stdout: String::new(), stderr, code: Verdict::Error.exit_code() };
        }
    }
    let paths: Vec<_> = translation.files.iter().map(|file| file.path.clone()).collect();
    output.translated(&paths, &translation.warnings)
}

/// Whatever happens, the file is either the old one or the new one. It keeps its permissions, and a link stays a link.
pub fn replace(file: &NewFile) -> io::Result<()> {
    let target = fs::canonicalize(&file.path).unwrap_or_else(|_| PathBuf::from(&file.path));
    let permissions = fs::metadata(&target).ok().map(|metadata| metadata.permissions());
    if permissions.as_ref().is_some_and(fs::Permissions::readonly) {
        return Err(ErrorKind::PermissionDenied.into());
    }
    let draft_path = target.with_added_extension(format!("{}.tmp", std::process::id()));
    let mut draft = File::create_new(&draft_path)?;
    let finish = || {
        permissions.map_or(Ok(()), |permissions| draft.set_permissions(permissions))?;
        draft.write_all(&file.bytes)?;
        draft.sync_all()?;
        drop(draft);
        fs::rename(&draft_path, &target)
    };
    finish().inspect_err(|_| drop(fs::remove_file(&draft_path)))
}
