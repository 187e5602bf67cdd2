use std::sync::Arc;

use ravel_base::{Diagnostic, MemoryHost, Meter, Sources};
use ravel_tla_pluscal::{Rewritten, rewrite};
use ravel_tla_reference::{Exploration, explore};
use ravel_tla_resolve::{Input, Model, load};

/// The algorithm starts on line 3.
pub fn module(algorithm: &str, rest: &str) -> String {
    format!("---- MODULE T ----\nEXTENDS Integers, Sequences, TLC\n(* {algorithm} *)\n{rest}\n====\n")
}

pub fn try_rewrite(text: &str, flags: &str, config: Option<&str>) -> Result<Rewritten, Vec<Diagnostic>> {
    let mut sources = Sources::default();
    let file = sources.add("T.tla", text.as_bytes());
    rewrite(&sources, file, &flags.split_whitespace().map(String::from).collect::<Vec<_>>(), config)
}

pub fn rewritten(text: &str, flags: &str) -> String {
    try_rewrite(text, flags, None).unwrap().text
}

pub struct Loaded {
    pub model: Option<Model>,
    pub sources: Sources,
    pub diagnostics: Vec<Diagnostic>,
}

impl Loaded {
    pub fn files(files: &[(&str, &str)], translate: bool) -> Self {
        let (mut sources, mut diagnostics) = (Sources::default(), Vec::new());
        let input = Input { spec: files[0].0, translate, ..Input::default() };
        let model = load(&MemoryHost::new(files), &mut sources, &input, &mut diagnostics);
        Self { model, sources, diagnostics }
    }

    pub fn new(text: &str, config: &str) -> Self {
        Self::files(&[("T.tla", text), ("T.cfg", &format!("SPECIFICATION Spec {config}"))], false)
    }

    pub fn model(&self) -> &Model {
        self.model.as_ref().unwrap_or_else(|| panic!("{:#?}", self.diagnostics))
    }

    pub fn explore(&self) -> Exploration {
        explore(self.model(), &self.sources, Meter::new(Arc::new(MemoryHost::new(&[])), None, None))
    }

    pub fn codes(&self) -> Vec<&str> {
        self.diagnostics.iter().map(|diagnostic| diagnostic.code).collect()
    }
}
