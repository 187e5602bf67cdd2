//! The files that a check has read, as the sources of a certificate.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use std::sync::{Mutex, MutexGuard, PoisonError};

use ravel_base::ReadError;
use ravel_base::path::split;
use ravel_certificate::{Origin, Source};
use ravel_report::CheckRequest;

use crate::Watcher;

/// Keeps a copy of each file that is read.
#[derive(Default)]
pub struct Recorder {
    record: Mutex<Record>,
}

#[derive(Default)]
struct Record {
    /// In the order of reading, so the spec is first.
    files: Vec<Source>,
    /// Whether the modules and the configuration have been read, so that any further file is data.
    loaded: bool,
    has_data: bool,
    /// Why the copies do not tell what the check saw.
    flaw: Option<String>,
}

impl Recorder {
    fn record(&self) -> MutexGuard<'_, Record> {
        self.record.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn end_loading(&self) {
        self.record().loaded = true;
    }

    /// The files, and the request with paths that find them. The folder that all are in is left out, since it is no
    /// part of the claim. With data files it stays, since the spec may name them by their whole paths.
    pub fn sources(&self, request: &CheckRequest) -> Result<(Vec<Source>, CheckRequest), String> {
        let record = self.record();
        if let Some(flaw) = &record.flaw {
            return Err(flaw.clone());
        }
        let (mut files, mut request) = (record.files.clone(), request.clone());
        let mut common = String::from(if record.has_data { "" } else { split(&request.spec).0 });
        let paths = files.iter_mut().map(|file| &mut file.path).chain(&mut request.config).chain(&mut request.library);
        let mut paths: Vec<_> = paths.collect();
        while !paths.iter().all(|path| path.starts_with(&common)) {
            common.pop();
            common.truncate(split(&common).0.len());
        }
        paths.iter_mut().for_each(|path| path.replace_range(..common.len(), ""));
        Ok((files, request))
    }
}

impl Watcher for Recorder {
    fn read(&self, path: &str, read: &Result<Vec<u8>, ReadError>) {
        let mut record = self.record();
        record.has_data |= record.loaded;
        let earlier = record.files.iter().find(|file| file.path == path);
        match (read, earlier.map(|file| Ok(&file.bytes) == read.as_ref())) {
            (_, Some(true)) => {}
            (_, Some(false)) => record.flaw = Some(format!("{path} changed during the check")),
            (Ok(bytes), None) => {
                record.files.push(Source { path: path.into(), origin: Origin::File, bytes: bytes.clone() })
            }
            (Err(_), None) if record.loaded => {
                record.flaw = Some(format!("the spec reads {path}, which cannot be read"))
            }
            (Err(_), None) => {}
        }
    }
}
