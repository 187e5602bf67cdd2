//! A task, with copies of its files. They stand in one folder, whatever their paths were.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::format;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;

use ravel_base::path::file_name;
use ravel_base::{Host, Overlay, ReadError, Sources};
use ravel_report::{Diagnostic, places};
use ravel_tla_proof::Development;
use ravel_tla_resolve::Input;
use ravel_tla_syntax::ast::{ProofKind, Unit, UnitKind};
use serde::Serialize;

use super::disproof::Claim;
use super::document::Document;

/// By file name.
pub type Files = BTreeMap<String, Arc<[u8]>>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Mode {
    /// Both regions may be edited, and all that is cited must be proved.
    FromScratch,
    /// Only the proof region may be edited, and the lemmas whose proof is OMITTED may be cited.
    Completion,
}

pub struct Task {
    /// The file's name.
    pub name: String,
    pub text: Arc<[u8]>,
    pub context: Files,
    /// Where the task and its context were read.
    pub paths: Vec<String>,
    pub mode: Mode,
    pub(super) document: Document,
    /// The file names of the built-in modules that it uses.
    pub(super) built_in: BTreeSet<String>,
    pub(super) claim: Claim,
    outer: Arc<dyn Host>,
}

#[derive(Clone, Debug)]
pub struct Unloadable {
    pub reason: String,
    pub diagnostics: Vec<Diagnostic>,
}

impl From<String> for Unloadable {
    fn from(reason: String) -> Self {
        Self { reason, diagnostics: Vec::new() }
    }
}

impl Mode {
    pub fn name(self) -> &'static str {
        match self {
            Self::FromScratch => "from-scratch",
            Self::Completion => "completion",
        }
    }
}

impl Task {
    /// Without `context`, that is whatever the task loads. Without `mode`, the task's text decides.
    pub fn load(
        outer: Arc<dyn Host>,
        path: &str,
        context: Option<Vec<String>>,
        mode: Option<Mode>,
    ) -> Result<Self, Unloadable> {
        let (name, text) = (String::from(file_name(path)), read(&*outer, path)?);
        let document =
            Document::parse(&name, &text).map_err(|it| format!("{path} is no proof task: {}", it.message))?;
        let mut paths = match context {
            Some(listed) => listed,
            None => {
                let (_, sources) = develop(&*outer, path, path)?;
                sources.iter().filter(|it| !it.built_in).map(|it| it.path.clone()).collect()
            }
        };
        paths.push(path.into());
        let mut context = Files::new();
        for path in &paths {
            let bytes = read(&*outer, path)?;
            if context.insert(file_name(path).into(), bytes.clone()).is_some_and(|earlier| earlier != bytes) {
                return Err(format!("the task has two different files with the name {}", file_name(path)).into());
            }
        }
        let (development, sources) = develop(&sealed(&outer, context.clone()), &name, path)?;
        context.remove(&name);

        let unfit = || format!("{path} is no proof task: its proof region must hold the whole proof of one THEOREM");
        let goal = document.goal().ok_or_else(unfit)?;
        let claim = Claim::new(&development, &sources, goal.span.start).ok_or_else(unfit)?;
        let built_in = sources.iter().filter(|it| it.built_in).map(|it| it.path.clone()).collect();
        let mode = mode.unwrap_or_else(|| apparent_mode(&document));
        Ok(Self { name, text, context, paths, mode, document, built_in, claim, outer })
    }

    /// Whether a file of this name, beside the task, would be loaded with it.
    pub fn uses(&self, name: &str) -> bool {
        self.context.contains_key(name) || self.built_in.contains(name)
    }

    /// A host with no files but the task's and `others`, which take precedence.
    pub(super) fn host(&self, others: impl IntoIterator<Item = (String, Arc<[u8]>)>) -> Arc<dyn Host> {
        let files = self.context.clone().into_iter().chain([(self.name.clone(), self.text.clone())]).chain(others);
        Arc::new(sealed(&self.outer, files))
    }
}

/// The clock and the stack of another host, but none of its files, and no way to act.
fn sealed(outer: &Arc<dyn Host>, files: impl IntoIterator<Item = (String, Arc<[u8]>)>) -> Overlay {
    Overlay::sealed(outer.clone(), files.into_iter().map(|(name, bytes)| (name, bytes.to_vec())).collect())
}

fn read(host: &dyn Host, path: &str) -> Result<Arc<[u8]>, String> {
    host.read(path).map(Arc::from).map_err(|error| match error {
        ReadError::NotFound => format!("there is no file {path}"),
        ReadError::Other(reason) => format!("cannot read {path}: {reason}"),
    })
}

fn develop(host: &dyn Host, spec: &str, shown: &str) -> Result<(Development, Sources), Unloadable> {
    let (mut sources, mut found) = (Sources::default(), Vec::new());
    match ravel_tla_proof::load(host, &mut sources, &Input { spec, ..Input::default() }, &mut found) {
        Some(development) => Ok((development, sources)),
        None => Err(Unloadable {
            reason: format!("the task {shown} cannot be loaded"),
            diagnostics: found
                .into_iter()
                .filter(|it| it.is_error())
                .map(|it| places::diagnostic(&sources, it))
                .collect(),
        }),
    }
}

/// A task is one of completion if it has no helper region, or gives a lemma outside its regions.
fn apparent_mode(document: &Document) -> Mode {
    let Some(helpers) = &document.helpers else { return Mode::Completion };
    let is_given = |unit: &Unit| match &unit.kind {
        UnitKind::Theorem { proof: Some(proof), .. } => {
            proof.kind == ProofKind::Omitted
                && proof.span.end < document.proof.start
                && !helpers.contains(&unit.span.start)
        }
        _ => false,
    };
    if document.root().is_some_and(|root| root.units.iter().any(is_given)) {
        Mode::Completion
    } else {
        Mode::FromScratch
    }
}
