//! The errors of one module or configuration, and its syntax tree.

use alloc::format;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;

use ravel_base::limits::FILE_BYTES;
use ravel_base::{Diagnostic, FileId, Host, Phase, ReadError, Sources};
use ravel_report::{self as report, CheckRequest, places};
use ravel_tla_resolve::load;
use ravel_tla_syntax::{parse_config, parse_file, whole_file};

use super::overlay::Overlay;
use super::tree;
use crate::tla::{input, plan};

#[derive(Clone, Copy, Debug, Default)]
pub struct ParseOptions {
    /// Read no other file, and so resolve no name.
    pub syntax_only: bool,
    pub with_tree: bool,
}

#[derive(Clone, Debug)]
pub struct Parsed {
    pub diagnostics: Vec<report::Diagnostic>,
    /// JSON text, if it was asked for and the file could be read.
    pub tree: Option<String>,
}

/// The request's `spec` is a module, or a `.cfg` file. A module is read without its configuration, and a configuration
/// with the module of its name, if there is one.
pub fn parse(request: &CheckRequest, options: ParseOptions, host: Arc<dyn Host>) -> Parsed {
    let config = request.spec.strip_suffix(".cfg");
    let stem = config.or(request.spec.strip_suffix(".tla")).unwrap_or(&request.spec);
    let (module, own_config) = (format!("{stem}.tla"), format!("{stem}.cfg"));
    let (mut sources, mut found) = (Sources::default(), Vec::new());
    let file = match read(if config.is_some() { &own_config } else { &module }, &mut sources, &*host) {
        Ok(file) => file,
        Err(error) => return Parsed { diagnostics: placed(&sources, [*error].into()), tree: None },
    };
    let mut request = request.clone();
    if config.is_some() {
        let syntax = parse_config(&sources, whole_file(&sources, file), &mut found);
        let tree = options.with_tree.then(|| tree::of_config(&sources, file, &syntax));
        if options.syntax_only || host.read(&module) == Err(ReadError::NotFound) {
            return Parsed { diagnostics: placed(&sources, found), tree };
        }
        request.spec = module;
        return Parsed { diagnostics: resolve(&request, &*host), tree };
    }
    let syntax = parse_file(&sources, file, &mut Vec::new());
    let blocks: Vec<_> = syntax.configs.iter().map(|block| parse_config(&sources, block.body, &mut found)).collect();
    let tree = options.with_tree.then(|| tree::of_file(&sources, file, &syntax, &blocks));
    let mut diagnostics = Vec::new();
    if options.syntax_only {
        ravel_tla_pluscal::parse_file(&mut sources, file, request.translate, &mut found);
    } else {
        // An empty configuration keeps a faulty one from hiding the module's errors.
        diagnostics = resolve(&request, &Overlay { host, path: own_config, text: String::new() });
        diagnostics.retain(|it| it.phase != report::Phase::Config);
    }
    diagnostics.extend(placed(&sources, found));
    Parsed { diagnostics, tree }
}

fn read(path: &str, sources: &mut Sources, host: &dyn Host) -> Result<FileId, alloc::boxed::Box<Diagnostic>> {
    let (code, message, hint) = match host.read(path) {
        Ok(bytes) if bytes.len() <= FILE_BYTES => return Ok(sources.add(path, &bytes)),
        Ok(_) => {
            let message = format!("{path} is larger than the limit of {} MiB", FILE_BYTES >> 20);
            ("file-too-large", message, "split it into several modules")
        }
        Err(ReadError::NotFound) => {
            ("file-not-found", format!("there is no file {path}"), "give the path of a .tla or .cfg file")
        }
        Err(ReadError::Other(reason)) => {
            ("unreadable-file", format!("cannot read {path}: {reason}"), "check that it is a file that you may read")
        }
    };
    Err(Diagnostic::error(Phase::Syntax, code, None, message).hint(hint).into())
}

fn resolve(request: &CheckRequest, host: &dyn Host) -> Vec<report::Diagnostic> {
    let (mut sources, mut found) = (Sources::default(), Vec::new());
    let model = load(host, &mut sources, &input(request), &mut found);
    found.extend(model.and_then(|mut model| plan::adjust(&mut model, request)));
    placed(&sources, found)
}

fn placed(sources: &Sources, found: Vec<Diagnostic>) -> Vec<report::Diagnostic> {
    found.into_iter().map(|it| places::diagnostic(sources, it)).collect()
}
