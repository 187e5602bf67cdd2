//! The files that start a spec, or the configuration that an existing one lacks.

use alloc::format;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;

use ravel_base::path::{file_name, find, module_path, module_stem};
use ravel_base::{Host, ReadError};
use ravel_report::{CheckRequest, Diagnostic, Proposal, Report, Severity};
use ravel_tla_resolve::built_in_modules;
use ravel_tla_syntax::is_keyword;

use crate::tla::analyse;

const PLAIN: &str = include_str!("templates/plain.txt");
const PLUSCAL: &str = include_str!("templates/pluscal.txt");
const CONFIG: &str = include_str!("templates/config.txt");

const LINE: usize = 77;

/// A file for the caller to write.
#[derive(Clone, Debug)]
pub struct NewFile {
    /// Where it goes.
    pub path: String,
    /// All of its content.
    pub text: String,
}

/// The files to write for the request's spec, of which none exists; or why there are none.
pub fn start(request: &CheckRequest, pluscal: bool, host: Arc<dyn Host>) -> Result<Vec<NewFile>, Vec<Diagnostic>> {
    let stem = module_stem(&request.spec);
    let (spec, config) = (module_path(&request.spec), find(&*host, stem, "cfg").0);
    let exists = |path: &str| host.read(path) != Err(ReadError::NotFound);
    let taken = |message| refusal("file-exists", message, "choose another name, or move the file away".into());
    if exists(&config) || pluscal && exists(&spec) {
        return Err(taken(format!("{} exists already", if exists(&config) { config } else { spec })));
    }
    if exists(&spec) {
        let mut analysis = analyse(request, host.clone());
        analysis.diagnostics.retain(|it| it.severity == Severity::Error);
        return match analysis.proposal {
            _ if !analysis.diagnostics.is_empty() => Err(analysis.diagnostics),
            Some(proposal) => Ok([NewFile { path: config, text: proposed(&proposal) }].into()),
            None => Err(taken(format!("{spec} exists already, and has a CONFIG block"))),
        };
    }
    let name = file_name(stem);
    if let Some(fault) = fault(name) {
        let hint = "write a name such as TwoPhase or specs/Bank_2".into();
        return Err(refusal("usage", format!("`{name}` cannot be the name of a module: {fault}"), hint));
    }
    let dashes = LINE.saturating_sub(name.len() + 9).max(8);
    let (left, right) = ("-".repeat(dashes / 2), "-".repeat(dashes - dashes / 2));
    let text = format!("{left} MODULE {name} {right}\n{}{}\n", if pluscal { PLUSCAL } else { PLAIN }, "=".repeat(LINE));
    Ok([NewFile { path: spec, text }, NewFile { path: config, text: CONFIG.into() }].into())
}

fn refusal(code: &str, message: String, hint: String) -> Vec<Diagnostic> {
    Report::error(code, message, Some(hint)).diagnostics
}

fn fault(name: &str) -> Option<&'static str> {
    if !name.bytes().all(|it| it.is_ascii_alphanumeric() || it == b'_') || !name.contains(char::is_alphabetic) {
        Some("that has only letters, digits and underscores, with at least one letter")
    } else if is_keyword(name) || name.starts_with("WF_") || name.starts_with("SF_") {
        Some("TLA+ reserves it")
    } else {
        // Some file systems ignore case.
        let is_taken = built_in_modules().any(|(module, _)| module.eq_ignore_ascii_case(name));
        is_taken.then_some("it would hide the built-in module of that name")
    }
}

fn proposed(proposal: &Proposal) -> String {
    let constants = proposal.constants.iter().map(|it| format!("CONSTANT {} = {}\n", it.name, it.value));
    format!("\\* A guess from the spec's text. Review each line.\n{}{}", constants.collect::<String>(), proposal.rest)
}
