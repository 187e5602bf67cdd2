//! Expressions that build on each other: the definitions so far, and a path through the spec.
//!
//! Each entry reads the files afresh, and stands in a LET with the definitions.

use alloc::boxed::Box;
use alloc::collections::BTreeSet;
use alloc::format;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;

use ravel_base::{Host, Sources};
use ravel_report::{CheckRequest, Diagnostic, Evaluation, Location, Move, Position, Report, places};
use ravel_tla_resolve::{Role, survey};
use ravel_tla_syntax::ast::{ExprKind, UnitKind};
use ravel_tla_syntax::{parse_expression, tokens, whole_file};

use super::with_file;
use crate::tla::{evaluate, input, position};

/// The module that stands in for a spec, and what it extends.
const SCRATCH: &str = "RavelScratch";
const STANDARD: &str = "Integers, Sequences, FiniteSets, Bags, TLC";

/// What diagnostics give as the file of an expression, and of an earlier definition.
const TYPED: &str = "expression";
const EARLIER: &str = "definition";

/// The codes of errors that are no fault of the expression.
const LIMITS: [&str; 11] = [
    "recursion-too-deep",
    "result-too-large",
    "set-too-large",
    "stopped",
    "undecided",
    "unstorable-value",
    "unsupported-key",
    "unsupported-module",
    "unsupported-number",
    "unsupported-operator",
    "value-too-deep",
];

/// Whether a check would have answered `unknown` for this error, and not `error`.
pub fn is_limit(error: &Diagnostic) -> bool {
    LIMITS.contains(&&*error.code)
}

#[derive(Clone)]
struct Definition {
    names: Vec<String>,
    text: String,
}

/// Expressions that build on each other, as in `ravel repl`: the definitions so far, and a path through the spec.
pub struct Session {
    request: CheckRequest,
    /// Present if there is no spec.
    extends: Option<String>,
    definitions: Vec<Definition>,
    /// Expressions are evaluated in its last state.
    pub path: Vec<Move>,
}

impl Session {
    /// If the request's spec is empty, there are the standard modules.
    pub fn new(mut request: CheckRequest) -> Self {
        let extends = request.spec.is_empty().then(|| STANDARD.into());
        if extends.is_some() {
            request.spec = format!("{SCRATCH}.tla");
        }
        Self { request, extends, definitions: Vec::new(), path: Vec::new() }
    }

    /// Whether there is a spec, and not just the standard modules.
    pub fn has_spec(&self) -> bool {
        self.extends.is_none()
    }

    /// The text of each definition, oldest first.
    pub fn definitions(&self) -> impl Iterator<Item = &str> {
        self.definitions.iter().map(|it| &*it.text)
    }

    /// Takes an expression, definitions, or an EXTENDS. Only an expression gives a value.
    pub fn enter(&mut self, text: &str, host: Arc<dyn Host>) -> Evaluation {
        let mut sources = Sources::default();
        let file = sources.add(TYPED, text.as_bytes());
        let words: Vec<&str> =
            tokens(&sources, whole_file(&sources, file)).iter().map(|&it| sources.text(it)).collect();
        let text = &sources[file].text;
        let defines = words.iter().take_while(|&&word| word != "LET").any(|&word| word == "==" || word == "≜");
        let error = match words[..] {
            ["EXTENDS", ..] => self.extend(&words[1..].concat(), host),
            [first, ..] if first == "RECURSIVE" || defines && first.contains(|c: char| !c.is_ascii_digit()) => {
                self.define(text, host)
            }
            _ => return self.evaluate(text, host),
        };
        Evaluation { error, ..Evaluation::default() }
    }

    /// The value of an expression. Unlike [`Self::enter`], it defines nothing.
    pub fn evaluate(&self, text: &str, host: Arc<dyn Host>) -> Evaluation {
        // Only an action cannot be primed. Left alone, it would be evaluated on a step that changes nothing.
        let probe = || self.evaluate_with(&self.definitions, &format!("TRUE \\/ (\n{text}\n)'"), None, host.clone());
        let result = self.evaluate_with(&self.definitions, text, None, host.clone());
        if self.path.is_empty() || result.error.is_some() || probe().error.is_none_or(|it| it.code != "level-too-high")
        {
            return result;
        }
        let hint = Some("put ENABLED before it, or list the steps with `:next`".into());
        let mut refusal = Report::error("variable-out-of-reach", "this is about a step, and there is one state", hint);
        Evaluation { error: refusal.diagnostics.pop(), ..Evaluation::default() }
    }

    /// Adds modules, with commas between them, to the standard ones. Gives the error if that fails.
    pub fn extend(&mut self, modules: &str, host: Arc<dyn Host>) -> Option<Diagnostic> {
        let refusal = |message: &str, hint: &str| Report::error("usage", message, Some(hint.into())).diagnostics.pop();
        let Some(before) = self.extends.clone() else {
            return refusal("a spec says itself what it extends", "add the module to its EXTENDS line");
        };
        let is_name = |name: &str| !name.is_empty() && name.bytes().all(|it| it.is_ascii_alphanumeric() || it == b'_');
        if !modules.split(',').map(str::trim).all(is_name) {
            return refusal("EXTENDS takes the names of modules", "write one such as SequencesExt");
        }
        self.extends = Some(format!("{before}, {modules}"));
        let mut error = self.evaluate("TRUE", host).error?;
        error.location.take_if(|it| it.file == self.request.spec);
        self.extends = Some(before);
        Some(error)
    }

    /// A name that is defined again gets its new meaning in the later definitions too.
    fn define(&mut self, text: &str, host: Arc<dyn Host>) -> Option<Diagnostic> {
        let new = match defined_names(text) {
            Ok(names) => Definition { names, text: text.into() },
            Err(error) => return Some(*error),
        };
        let is_replaced = |old: &Definition| old.names.iter().any(|name| new.names.contains(name));
        let place = self.definitions.iter().position(is_replaced);
        let kept: Vec<_> = self.definitions.iter().filter(|old| !is_replaced(old)).cloned().collect();
        let mut first_error = None;
        // At the end, it can use what was defined since.
        for at in place.into_iter().chain([kept.len()]) {
            let mut all = kept.clone();
            all.insert(at, new.clone());
            let Some(error) = self.evaluate_with(&all, "TRUE", Some(at), host.clone()).error else {
                self.definitions = all;
                return None;
            };
            first_error.get_or_insert(error);
        }
        first_error
    }

    /// `typed` is the definition that has just been typed, if `text` has not.
    fn evaluate_with(&self, all: &[Definition], text: &str, typed: Option<usize>, host: Arc<dyn Host>) -> Evaluation {
        let pieces: Vec<&str> = all.iter().map(|it| &*it.text).collect();
        let whole = if all.is_empty() { text.into() } else { format!("LET\n{}\nIN\n{text}", pieces.join("\n")) };
        let state = Vec::from_iter(self.path.last().map(|step| step.state.clone()));
        let rows = evaluate(&self.request, &[whole], &state, self.host(host));
        let mut result = rows.into_iter().flatten().next().unwrap_or_default();
        let is_typed = |error: &Diagnostic| error.location.as_ref().is_some_and(|place| place.file == TYPED);
        if let Some(error) = result.error.as_mut().filter(|it| it.code == "module-not-found" && is_typed(it)) {
            error.message = "only a module that is in use already can be instantiated here".into();
            error.hint = Some("write the INSTANCE in a spec".into());
        }
        if let Some(error) = result.error.as_mut().filter(|_| !all.is_empty()) {
            let places = error.location.iter_mut().chain(error.notes.iter_mut().map(|note| &mut note.location));
            places.for_each(|place| relocate(place, &pieces, text, typed));
        }
        result
    }

    /// Where `path` leads, and what can happen there.
    pub fn position(&self, path: &[Move], host: Arc<dyn Host>) -> Position {
        position(&self.request, path, self.host(host))
    }

    /// Every name that an expression may use.
    pub fn names(&self, host: Arc<dyn Host>) -> BTreeSet<String> {
        let mut names: BTreeSet<String> = self.definitions.iter().flat_map(|it| it.names.clone()).collect();
        let standard = self.has_spec().then(|| Session::new(CheckRequest::default()));
        for session in standard.iter().chain([self]) {
            let host = session.host(host.clone());
            let Some(survey) = survey(&*host, &mut Sources::default(), &input(&session.request)) else { continue };
            let bindings = &survey.index.bindings;
            for scope in survey.index.scopes.iter().filter(|scope| scope.extent == survey.span) {
                let binding = &bindings[scope.binding];
                names.extend((binding.role != Role::Instance).then(|| binding.name.clone()));
                names.extend(binding.members.iter().map(|&it| format!("{}!{}", binding.name, bindings[it].name)));
            }
        }
        names
    }

    fn host(&self, host: Arc<dyn Host>) -> Arc<dyn Host> {
        let Some(modules) = &self.extends else { return host };
        let text = format!("---- MODULE {SCRATCH} ----\nEXTENDS {modules}\n====");
        with_file(host, &self.request.spec, text)
    }
}

fn defined_names(text: &str) -> Result<Vec<String>, Box<Diagnostic>> {
    let (mut sources, mut found) = (Sources::default(), Vec::new());
    let file = sources.add(TYPED, format!("LET\n{text}\nIN\nTRUE").as_bytes());
    let tree = parse_expression(&sources, whole_file(&sources, file), &mut found);
    if let Some(error) = found.into_iter().find(|it| it.is_error()) {
        let mut error = places::diagnostic(&sources, error);
        let places = error.location.iter_mut().chain(error.notes.iter_mut().map(|note| &mut note.location));
        places.for_each(|place| relocate(place, &[text], "", Some(0)));
        return Err(error.into());
    }
    let ExprKind::Let(units, _) = tree.kind else { return Ok(Vec::new()) };
    let name = |kind| if let UnitKind::Definition(definition) = kind { Some(definition.name.text) } else { None };
    Ok(units.into_iter().map(|unit| unit.kind).filter_map(name).collect())
}

/// Moves a place in `LET pieces IN body` into the text that it came from. One that is in none goes to what was typed.
fn relocate(place: &mut Location, pieces: &[&str], body: &str, typed: Option<usize>) {
    if place.file != TYPED {
        return;
    }
    let mut first = 2;
    for (at, piece) in pieces.iter().enumerate() {
        let length = piece.split('\n').count() as u32;
        if (first..first + length).contains(&place.line) {
            (place.line, place.end_line) = (place.line - first + 1, place.end_line - first + 1);
            place.file = if typed == Some(at) { TYPED } else { EARLIER }.into();
            return;
        }
        first += length;
    }
    if place.line > first && typed.is_none() {
        (place.line, place.end_line) = (place.line - first, place.end_line - first);
    } else {
        let line = typed.map_or(body, |at| pieces[at]).lines().next().unwrap_or("");
        let end_column = line.chars().count() as u32 + 1;
        *place = Location { file: TYPED.into(), line: 1, column: 1, end_line: 1, end_column, source: line.into() };
    }
}
