//! `ravel init`.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::Path;

use clap::{Args, ValueHint};
use ravel_api::NewFile;
use ravel_api::path::module_path;
use ravel_report::command_line::{Colors, Exit, Form, Library};
use ravel_report::{CheckRequest, Report, text};
use serde_json::json;

use crate::check;

#[derive(Args)]
pub struct Init {
    /// The module's name, perhaps after a folder. If that spec exists, it only gets a configuration
    #[arg(value_hint = ValueHint::FilePath)]
    name: String,

    /// Start from a PlusCal algorithm
    #[arg(long)]
    pluscal: bool,

    #[command(flatten)]
    modules: Library,

    #[command(flatten)]
    form: Form,
}

impl Init {
    pub fn run(self, colors: Colors) -> Exit {
        let output = self.form.failure(colors);
        let mut request = CheckRequest::default();
        (request.spec, request.library, request.workers) = (self.name, self.modules.library, Some(1));
        check::supervise(request, output, move |request, host, ending| {
            let files = ravel_api::start(&request, self.pluscal, host).unwrap_or_else(|diagnostics| {
                ending.finish(&Report { diagnostics, ..Report::error("usage", "", None) })
            });
            if let Err(report) = write_all(&files) {
                ending.finish(&report);
            }
            let paths: Vec<_> = files.iter().map(|file| &*file.path).collect();
            ending.exit(&self.form.answer(&json!({ "files": paths }), 0, || {
                let spec = module_path(&request.spec);
                let (paths, spec) = (paths.join(" and "), shell_words::quote(&spec));
                text::escape_lines(&format!("wrote {paths}\nnext: ravel check {spec}\n"))
            }))
        })
    }
}

/// Writes all of the files or none.
fn write_all(files: &[NewFile]) -> Result<(), Box<Report>> {
    for (at, file) in files.iter().enumerate() {
        let Err(error) = create(Path::new(&file.path), &file.text) else { continue };
        files[..at].iter().for_each(|written| drop(fs::remove_file(&written.path)));
        let (code, hint) = match error.kind() {
            ErrorKind::AlreadyExists => ("file-exists", "choose another name, or move what is there away"),
            _ => ("unwritable-file", "check that you may write to its folder"),
        };
        let message = format!("cannot write {}: {}", file.path, error.kind());
        return Err(Box::new(Report::error(code, message, Some(hint.into()))));
    }
    Ok(())
}

fn create(path: &Path, text: &str) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    File::create_new(path)?.write_all(text.as_bytes()).inspect_err(|_| drop(fs::remove_file(path)))
}
