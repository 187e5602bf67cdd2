//! `--log`: the calls of one session, as a trace that `--trace` grades.

use std::fs::File;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use ravel_report::{ToolEvent, VERSION, text};
use serde::Serialize;
use serde_json::json;

pub struct Log {
    pub path: PathBuf,
    file: File,
}

#[derive(Serialize)]
struct Entry<'a> {
    #[serde(flatten)]
    event: &'a ToolEvent,
    /// For a refusal, what the agent was told.
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<&'a str>,
}

impl Log {
    /// A client starts its servers again with the same arguments, and two sessions in one file would be graded as one
    /// run. So if `run.jsonl` has anything in it, this is `run-2.jsonl`, and so on.
    pub fn create(wanted: &Path, policy: &str) -> io::Result<Log> {
        let mut path = wanted.to_path_buf();
        for number in 2u64.. {
            let is_free = path.metadata().is_ok_and(|it| !it.is_file() || it.len() == 0);
            let mut options = File::options();
            // Arguments and results may be secret.
            #[cfg(unix)]
            std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
            match options.append(true).create_new(!(is_free && number == 2)).open(&path) {
                Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
                file => {
                    let mut log = Log { path, file: file? };
                    return log.line(&json!({ "version": VERSION, "policy": policy })).map(|()| log);
                }
            }
            let mut name = wanted.file_stem().unwrap_or_default().to_os_string();
            name.push(format!("-{number}"));
            path = wanted.with_file_name(name).with_added_extension(wanted.extension().unwrap_or_default());
        }
        Err(ErrorKind::AlreadyExists.into())
    }

    pub fn write(&mut self, event: &ToolEvent, reason: Option<&str>) -> io::Result<()> {
        self.line(&Entry { event, reason })
    }

    fn line(&mut self, value: &impl Serialize) -> io::Result<()> {
        self.file.write_all((text::escape_json(&serde_json::to_string(value)?) + "\n").as_bytes())
    }
}
