//! `ravel init`.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::Path;

use clap::{Args, ValueHint};
use ravel_api::NewFile;
use ravel_report::command_line::{Colors, Exit, Format, Output};
use ravel_report::{CheckRequest, Report, VERSION, text};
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

    /// Also look for an existing spec's modules in this folder (repeatable)
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    library: Vec<String>,

    /// The form of the report on standard output
    #[arg(long, value_name = "FORMAT", default_value = "text", help_heading = "Output")]
    output: Format,
}

impl Init {
    pub fn run(self, colors: Colors) -> Exit {
        let output = Output::new(Some(self.output), colors);
        let mut request = CheckRequest::default();
        (request.spec, request.library, request.workers) = (self.name, self.library, Some(1));
        check::supervise(request, output.clone(), move |request, host, ending| {
            let files = ravel_api::start(&request, self.pluscal, host).unwrap_or_else(|diagnostics| {
                ending.finish(&Report { diagnostics, ..Report::error("usage", "", None) })
            });
            if let Err(report) = write_all(&files) {
                ending.finish(&report);
            }
            let paths: Vec<_> = files.iter().map(|file| &*file.path).collect();
            let stdout = match self.output {
                Format::Json => text::escape_json(&json!({ "version": VERSION, "files": paths }).to_string()) + "\n",
                Format::Text => {
                    let spec = format!("{}.tla", request.spec.strip_suffix(".tla").unwrap_or(&request.spec));
                    let (paths, spec) = (paths.join(" and "), shell_words::quote(&spec));
                    text::escape_lines(&format!("wrote {paths}\nnext: ravel check {spec}\n"))
                }
            };
            ending.exit(&Exit { stdout, ..Exit::default() })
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
