//! The errors of one module or configuration, and its syntax tree.

use alloc::boxed::Box;
use alloc::format;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;

use ravel_base::limits::FILE_BYTES;
use ravel_base::path::{find, module_path, module_stem, without_extension};
use ravel_base::{Diagnostic, FileId, Host, Phase, ReadError, Sources, Unread};
use ravel_report::{self as report, CheckRequest, places};
use ravel_tla_resolve::load;
use ravel_tla_syntax::{parse_config, parse_file, whole_file};

use super::{tree, with_file};
use crate::tla::{input, plan};

/// How far [`parse`] goes.
#[derive(Clone, Copy, Debug, Default)]
pub struct ParseOptions {
    /// Read no other file, and so resolve no name.
    pub syntax_only: bool,
    /// Also give the syntax tree.
    pub with_tree: bool,
}

/// What [`parse`] finds.
#[derive(Clone, Debug)]
pub struct Parsed {
    /// Errors and warnings.
    pub diagnostics: Vec<report::Diagnostic>,
    /// JSON text, if it was asked for and the file could be read.
    pub tree: Option<String>,
}

/// The request's `spec` is a module, or a `.cfg` file. A module is read without its configuration, and a configuration
/// with the module of its name, if there is one.
pub fn parse(request: &CheckRequest, options: ParseOptions, host: Arc<dyn Host>) -> Parsed {
    let config = without_extension(&request.spec, "cfg");
    let (module, own_config) = match config {
        Some(stem) => (find(&*host, stem, "tla").0, request.spec.clone()),
        None => (module_path(&request.spec), format!("{}.cfg", module_stem(&request.spec))),
    };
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
        (request.spec, request.config) = (module, Some(own_config));
        return Parsed { diagnostics: resolve(&request, &*host), tree };
    }
    let syntax = parse_file(&sources, file, &mut Vec::new());
    let blocks: Vec<_> = syntax.configs.iter().map(|block| parse_config(&sources, block.body, &mut found)).collect();
    let tree = options.with_tree.then(|| tree::of_file(&sources, file, &syntax, &blocks));
    let text = sources[file].text.clone();
    let errors = |text: String| match options.syntax_only {
        true => syntax_errors(&module, &text, request.translate),
        false => module_errors(&request, &own_config, with_file(host.clone(), &module, text)),
    };
    let has_error = |all: &[report::Diagnostic]| all.iter().any(|it| it.severity == report::Severity::Error);
    let mut diagnostics = errors(text.clone());
    // To TLA+ an algorithm is a comment, so a module that needs nothing of a faulty one is still a module.
    if has_error(&diagnostics)
        && !request.translate
        && let Some(algorithm) = ravel_tla_pluscal::outline(&sources, file)
        && let Some((before, rest)) = text.split_at_checked(algorithm.span.start as usize)
        && !has_error(&errors(format!("{before}{}", rest.replacen("--", "  ", 1))))
    {
        diagnostics.iter_mut().for_each(|it| it.severity = report::Severity::Warning);
    }
    diagnostics.extend(placed(&sources, found));
    Parsed { diagnostics, tree }
}

fn syntax_errors(path: &str, text: &str, translate: bool) -> Vec<report::Diagnostic> {
    let (mut sources, mut found) = (Sources::default(), Vec::new());
    let file = sources.add(path, text.as_bytes());
    ravel_tla_pluscal::parse_file(&mut sources, file, translate, &mut found);
    placed(&sources, found)
}

fn module_errors(request: &CheckRequest, config: &str, host: Arc<dyn Host>) -> Vec<report::Diagnostic> {
    // An empty configuration keeps a faulty one from hiding the module's errors.
    let mut found = resolve(request, &*with_file(host, config, String::new()));
    found.retain(|it| it.phase != report::Phase::Config);
    found
}

fn read(path: &str, sources: &mut Sources, host: &dyn Host) -> Result<FileId, Box<Diagnostic>> {
    match Unread::check(host.read(path), path, FILE_BYTES) {
        Ok(bytes) => Ok(sources.add(path, &bytes)),
        Err(it) => Err(Diagnostic::error(Phase::Syntax, it.code, None, &it.message).hint(it.module_hint()).into()),
    }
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
