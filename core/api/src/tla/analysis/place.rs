//! A cursor, with the tokens around it and the names that are in scope there.

use alloc::string::String;
use alloc::vec::Vec;

use ravel_base::limits::FILE_BYTES;
use ravel_base::path::{folder, is_module};
use ravel_base::{CompactSort, Host, Sources, Span};
use ravel_report::{CheckRequest, Cursor};
use ravel_tla_resolve::{Binding, Input, Role};
use ravel_tla_syntax::{Operator, tokens, whole_file};

use super::document::{Document, touches};
use crate::tla::input;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Language {
    Tla,
    PlusCal,
    Config,
}

pub struct Place {
    /// The cursor's file by itself. Its spans and the document's have the same offsets, but not the same file.
    pub sources: Sources,
    pub at: u32,
    pub language: Language,
    /// Those of the module, the algorithm or the configuration.
    pub tokens: Vec<Span>,
    /// The cursor's module, or the spec that its configuration is for. Absent while that has no header.
    pub document: Option<Document>,
}

pub fn is_word(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_alphanumeric() || c == '_')
}

/// A column past the end of its line means that end.
pub fn offset(text: &str, cursor: &Cursor) -> Option<u32> {
    let before = (cursor.line as usize).checked_sub(1)?;
    let line = text.split('\n').nth(before)?;
    let start: usize = text.split('\n').take(before).map(|line| line.len() + 1).sum();
    let column = line.char_indices().nth((cursor.column as usize).checked_sub(1)?);
    Some((start + column.map_or(line.len(), |(at, _)| at)) as u32)
}

impl Place {
    pub fn new(request: &CheckRequest, cursor: &Cursor, host: &dyn Host) -> Option<Self> {
        let mut sources = Sources::default();
        let file = sources.add(&cursor.file, &host.read(&cursor.file).ok().filter(|it| it.len() <= FILE_BYTES)?);
        let (at, whole) = (offset(&sources[file].text, cursor)?, whole_file(&sources, file));
        if !is_module(&cursor.file) {
            let document = Document::read(host, &input(request));
            return Some(Self { tokens: tokens(&sources, whole), sources, at, language: Language::Config, document });
        }

        // The names of a module mean the same whichever spec uses it, and also if none does.
        let folder = folder(&request.spec);
        let library: Vec<String> = [folder.into()].into_iter().chain(request.library.iter().cloned()).collect();
        let algorithm = ravel_tla_pluscal::outline(&sources, file).filter(|it| touches(it.span, at));
        let translate = request.translate || algorithm.is_some();
        let input = Input { spec: &cursor.file, library: &library, translate, ..input(request) };
        let document = Document::read(host, &input);

        let survey = document.as_ref().map(|document| &document.survey);
        let config = survey.and_then(|survey| survey.configs.iter().find(|&&block| touches(block, at)));
        let (language, tokens) = match (algorithm, config) {
            (Some(algorithm), _) => (Language::PlusCal, algorithm.tokens),
            (_, Some(&block)) => (Language::Config, tokens(&sources, Span { file, ..block })),
            // Any text may stand before the module, and more modules after it.
            _ => (Language::Tla, tokens(&sources, Span { start: survey.map_or(0, |it| it.span.start), ..whole })),
        };
        Some(Self { sources, at, language, tokens, document })
    }

    /// The text of the token `step` places after the one at `index`. Empty if there is none.
    pub fn text(&self, index: usize, step: isize) -> &str {
        let token = index.checked_add_signed(step).and_then(|index| self.tokens.get(index));
        token.map_or("", |&token| self.sources.text(token))
    }

    /// The name that the token at `index` has in the syntax tree.
    pub fn name(&self, index: usize) -> &str {
        let text = self.text(index, 0);
        Operator::find(text).map_or(text, |operator| operator.name)
    }

    /// The index of the word that is being typed, or else of the token after the cursor.
    pub fn current(&self) -> usize {
        let next = self.tokens.partition_point(|token| token.start < self.at);
        let is_typed = next > 0 && self.tokens[next - 1].end >= self.at && is_word(self.text(next, -1));
        next - usize::from(is_typed)
    }

    /// Whether the token at `index` is the name of a record's field.
    pub fn is_field(&self, index: usize) -> bool {
        let (before, after) = (self.text(index, -1), self.text(index, 1));
        let is_key = matches!(before, "[" | ",") && matches!(after, "|->" | "↦") || (before, after) == ("[", ":");
        is_word(self.text(index, 0)) && (before == "." || is_key)
    }

    /// The instance whose `!` stands before the token at `index`.
    pub fn instance(&self, mut index: usize) -> Option<&Binding> {
        let mut path = Vec::new();
        while self.text(index, -1) == "!" {
            index = index.checked_sub(2)?;
            let mut depth = 0;
            while depth > 0 || self.text(index, 0) == ")" {
                depth += i32::from(self.text(index, 0) == ")") - i32::from(self.text(index, 0) == "(");
                index = index.checked_sub(1)?;
            }
            path.push(self.text(index, 0));
        }
        let (document, first) = (self.document.as_ref()?, path.pop()?);
        let mut found = self.scope(true).into_iter().find(|binding| binding.name == first)?;
        while let Some(name) = path.pop() {
            found = document.members(found).find(|member| member.name == name)?;
        }
        (found.role == Role::Instance).then_some(found)
    }

    /// The names in scope, innermost first, perhaps with repeats. With `later`, also those that come further down.
    pub fn scope(&self, later: bool) -> Vec<&Binding> {
        let Some(document) = &self.document else { return Vec::new() };
        if self.language == Language::Config {
            return document.top_level();
        }
        let (module, index, anchor) = (document.survey.span, &document.survey.index, self.anchor(document));
        let mut scopes: Vec<_> = (index.scopes.iter())
            .filter(|it| it.extent.file == module.file && (later || it.from <= self.at))
            .filter(|it| it.extent == module || touches(it.extent, self.at) || touches(it.extent, anchor))
            .collect();
        scopes.compact_sort_by_key(|scope| scope.extent.end.saturating_sub(scope.extent.start));
        let bindings = scopes.into_iter().map(|scope| (scope.extent == module, &index.bindings[scope.binding]));
        let Some(algorithm) = document.algorithm.as_ref().filter(|_| self.language == Language::PlusCal) else {
            let exported = document.exported().filter(|binding| later || binding.span.start <= self.at);
            return bindings.map(|(_, binding)| binding).chain(exported).collect();
        };

        // The translation has flattened the scopes of the algorithm, and added names that it cannot use.
        let is_outside = |it: &Binding| it.span.file != module.file || !touches(algorithm.span, it.span.start);
        let inner = bindings.clone().filter(|(is_top, it)| !is_top && !document.is_made_up(it)).map(|(_, it)| it);
        let own = document.declared().rev().filter(|(it, _)| touches(it.scope, self.at)).map(|(_, it)| it);
        let outer = bindings.filter(|(is_top, it)| *is_top && is_outside(it)).map(|(_, it)| it);
        inner.chain(own).chain(outer).collect()
    }

    /// An unfinished expression ends before the cursor, at its last token or at an error. This is a place inside it.
    fn anchor(&self, document: &Document) -> u32 {
        let current = self.current();
        let start = self.tokens.get(current).map_or(self.at, |token| token.start.min(self.at));
        let is_before = |unit: &&Span| unit.start < start;
        match self.language {
            Language::PlusCal if self.text(current, -1) != ";" && current > 0 => self.tokens[current - 1].end,
            // What starts a line is a new definition.
            Language::Tla if self.sources[Default::default()].position(start).column > 1 => {
                let unit = document.survey.units.iter().filter(is_before).max_by_key(|unit| unit.start);
                unit.map_or(self.at, |unit| unit.end.min(self.at))
            }
            _ => self.at,
        }
    }
}
