//! What a search's states depend on. A checkpoint or another process must agree in all of it.

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;
use std::sync::{Mutex, MutexGuard, PoisonError};

use ravel_base::path::file_name;
use ravel_base::{Host, ReadError, Sources};
use ravel_report::CheckRequest;
use ravel_tla_resolve::Model;
use sha2::{Digest, Sha256};

use crate::Watcher;

/// The parts that a spec reads as it runs have names that start like this.
const DATA: &str = "the file ";
const VARIABLE: &str = "the environment variable ";

#[derive(Default)]
struct Inputs {
    /// Whether the modules and the configuration have been read.
    is_loaded: bool,
    files: BTreeMap<String, String>,
    reads_environment: bool,
}

/// Notes what a check takes from its host.
#[derive(Clone, Default)]
pub struct Notes(Arc<Mutex<Inputs>>);

impl Notes {
    fn lock(&self) -> MutexGuard<'_, Inputs> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Watcher for Notes {
    fn read(&self, path: &str, outcome: &Result<Vec<u8>, ReadError>) {
        let mut inputs = self.lock();
        if inputs.is_loaded && !inputs.files.contains_key(path) {
            inputs.files.insert(path.into(), contents(outcome));
        }
    }

    fn environment(&self) {
        self.lock().reads_environment = true;
    }
}

pub struct Identity {
    /// The sources and the options, in the order in which a difference is best explained.
    fixed: Vec<(String, String)>,
    /// The strings and fields of the spec, by which it can ask for an environment variable.
    strings: Vec<String>,
    notes: Notes,
    /// The spec's folder, which may be elsewhere on another day or machine.
    folder: String,
    host: Arc<dyn Host>,
}

fn digest<T: AsRef<[u8]>>(pieces: impl IntoIterator<Item = T>) -> String {
    let mut hasher = Sha256::new();
    for piece in pieces {
        hasher.update((piece.as_ref().len() as u64).to_le_bytes());
        hasher.update(piece);
    }
    format!("{:x}", hasher.finalize())
}

fn contents(outcome: &Result<Vec<u8>, ReadError>) -> String {
    digest(outcome.as_ref().ok())
}

impl Identity {
    pub fn new(model: &Model, sources: &Sources, request: &CheckRequest, notes: &Notes, host: Arc<dyn Host>) -> Self {
        notes.lock().is_loaded = true;
        let flags = [
            ("--no-deadlock", request.no_deadlock),
            ("--translate", request.translate),
            ("--reduce", request.reduce),
            ("--unsound-symmetry", request.unsound_symmetry),
            ("--coverage", request.coverage),
            ("--continue", request.keep_going),
        ];
        let mut fixed: Vec<_> = flags.iter().map(|&(name, is_set)| (name.into(), format!("{is_set}"))).collect();
        fixed.extend([
            ("--seed".into(), format!("{}", request.seed)),
            ("--constant".into(), digest(&request.constants)),
        ]);
        let name = |path: &str| String::from(file_name(path));
        let own = sources.iter().filter(|source| !source.built_in);
        fixed.extend(own.map(|source| (name(&source.path), digest(source.text.lines()))));
        fixed.push(("the spec's name".into(), name(&request.spec)));
        // States hold strings and model values by their places in these lists.
        let spec = &model.spec;
        fixed.push(("the order of the spec's names".into(), digest([&spec.strings, &spec.model_values].map(digest))));

        let folder = request.spec[..request.spec.len() - name(&request.spec).len()].into();
        Identity { fixed, strings: spec.strings.clone(), notes: notes.clone(), folder, host }
    }

    /// Only for a spec that has read the environment, since the host may take note of who asks.
    fn variables(&self) -> impl Iterator<Item = (String, String)> {
        let environment: BTreeMap<_, _> = self.host.environment().unwrap_or_default().into_iter().collect();
        let named = environment.into_iter().filter(|(name, _)| self.strings.contains(name));
        named.map(|(name, value)| (format!("{VARIABLE}{name}"), digest([value])))
    }
}

/// Says that the spec has read the environment.
const ENVIRONMENT: &str = "the environment";

impl ravel_explicit::Identity for Identity {
    fn parts(&self) -> Vec<(String, String)> {
        let (inputs, mut parts) = (self.notes.lock(), self.fixed.clone());
        for (path, contents) in &inputs.files {
            let inside = path.strip_prefix(&self.folder).filter(|rest| !std::path::Path::new(rest).is_absolute());
            parts.push((inside.map_or(format!("{DATA}{path}"), |rest| format!("{DATA}./{rest}")), contents.clone()));
        }
        if inputs.reads_environment {
            parts.extend(self.variables().chain([(ENVIRONMENT.into(), String::new())]));
        }
        parts
    }

    fn difference(&self, other: &[(String, String)]) -> Option<String> {
        let mut own = self.fixed.clone();
        if other.iter().any(|part| part.0 == ENVIRONMENT) {
            self.notes.environment();
            own.extend(self.variables().chain([(ENVIRONMENT.into(), String::new())]));
        }
        // This run may not have come to read them yet.
        for (name, path) in other.iter().filter_map(|part| Some((&part.0, part.0.strip_prefix(DATA)?))) {
            let path = path.strip_prefix("./").map_or(path.into(), |rest| format!("{}{rest}", self.folder));
            self.notes.read(&path, &self.host.read(&path));
            own.extend(self.notes.lock().files.get(&path).map(|contents| (name.clone(), contents.clone())));
        }
        // A path within the spec's folder may have been absolute, so that this run reads another file than the one above.
        let last = |path: &str| String::from(file_name(path));
        for (path, contents) in &self.notes.lock().files {
            let mut namesakes =
                other.iter().filter(|part| part.0.starts_with(DATA) && last(&part.0) == last(path)).peekable();
            if namesakes.peek().is_some() && namesakes.all(|part| part.1 != *contents) {
                return Some(format!("{DATA}{path}"));
            }
        }
        let lacking = |parts: &[_], from: &[_]| parts.iter().find(|part| !from.contains(*part)).cloned();
        lacking(&own, other).or_else(|| lacking(other, &own)).map(|(name, _): (String, String)| name)
    }
}
