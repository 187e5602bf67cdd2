//! Notes what a run reads, as it reads it. A file may be saved again before the run ends.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use ravel_api::path::{is_config, is_module};
use ravel_api::{Host, MemoryHost, ReadError, Watched, Watcher};

use crate::input::{Content, twin};

#[derive(Default)]
pub(crate) struct Seen {
    /// A file that changed between two reads is here twice, so the verdict is never taken for current.
    pub files: BTreeSet<(String, Content)>,
    /// The modules and the configuration themselves, from which the premises are worked out.
    pub sources: MemoryHost,
    pub environment: bool,
    /// The files that `--trace` stood for, if it named a folder.
    pub runs: Option<Vec<String>>,
}

#[derive(Clone)]
pub struct Witness {
    seen: Arc<Mutex<Seen>>,
    /// A configuration may have any extension.
    config: Option<String>,
}

impl Witness {
    pub(crate) fn new(config: Option<String>) -> Witness {
        Witness { seen: Arc::default(), config }
    }

    pub fn watch(&self, host: Arc<dyn Host>) -> Arc<dyn Host> {
        Arc::new(Watched { host, watcher: self.clone() })
    }

    pub fn listed(&self, runs: Vec<String>) {
        self.seen().runs = Some(runs);
    }

    pub(crate) fn seen(&self) -> MutexGuard<'_, Seen> {
        self.seen.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Watcher for Witness {
    fn read(&self, path: &str, outcome: &Result<Vec<u8>, ReadError>) {
        let content = Content::of(outcome.as_deref());
        let mut seen = self.seen();
        // `Spec.CFG` is looked for where `Spec.cfg` is absent, and one entry stands for the absence of both.
        if let Some((stem, extension)) = path.rsplit_once('.')
            && let usual = (format!("{stem}.{}", extension.to_ascii_lowercase()), Content::Absent)
            && twin(&usual.0).as_deref() == Some(path)
            && seen.files.contains(&usual)
        {
            if content == Content::Absent {
                return;
            }
            seen.files.remove(&usual);
            seen.files.insert((usual.0, Content::Bypassed));
        }
        seen.files.insert((path.into(), content));
        if let Ok(bytes) = outcome
            && (is_module(path) || is_config(path) || self.config.as_deref() == Some(path))
        {
            seen.sources.files.entry(path.into()).or_insert_with(|| bytes.clone());
        }
    }

    fn environment(&self) {
        self.seen().environment = true;
    }
}
