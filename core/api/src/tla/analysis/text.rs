//! One file by itself, as far as it can be understood without resolving a name.

use alloc::string::String;
use alloc::vec::Vec;
use core::ops::Range;

use ravel_base::limits::FILE_BYTES;
use ravel_base::path::is_module;
use ravel_base::{FileId, Host, Position, Sources, Span};
use ravel_report::{Cursor, Location};
use ravel_tla_pluscal::edit::RESERVED;
use ravel_tla_pluscal::{Declared, Outline};
use ravel_tla_syntax::ast::File;
use ravel_tla_syntax::{parse_file, tokens, whole_file};

use super::place::{self, is_word};

/// The only file of [`Text::sources`].
pub const FILE: FileId = FileId(0);

pub struct Text {
    pub sources: Sources,
    /// As it is written: an algorithm is a comment here.
    pub tree: File,
    pub algorithm: Option<Outline>,
    /// What stands between the markers of the algorithm's translation.
    pub stored: Range<u32>,
    /// A whole `.cfg` file, or the CONFIG blocks of a module.
    pub configs: Vec<Span>,
    /// Those of the modules, the algorithm and the configurations, in order.
    pub tokens: Vec<Span>,
}

pub fn holds(span: Span, at: u32) -> bool {
    (span.start..span.end).contains(&at)
}

/// Whether the token is an identifier or a keyword, and not a number.
pub fn is_name(token: &str) -> bool {
    is_word(token) && token.contains(|c: char| c.is_ascii_alphabetic())
}

/// The translator lets a few of these be names, and then reads a statement that starts with one as its own.
pub fn is_pluscal_keyword(word: &str) -> bool {
    RESERVED.contains(&word) || matches!(word, "algorithm" | "await" | "macro" | "when")
}

/// 1 for a bracket that opens, -1 for one that closes, and otherwise 0.
pub fn bracket(token: &str) -> i32 {
    match token {
        "(" | "[" | "{" | "<<" | "⟨" => 1,
        ")" | "]" | "]_" | "}" | ">>" | ">>_" | "⟩" | "⟩_" => -1,
        _ => 0,
    }
}

impl Text {
    pub fn read(host: &dyn Host, path: &str) -> Option<Self> {
        Some(Self::new(path, &host.read(path).ok().filter(|bytes| bytes.len() <= FILE_BYTES)?))
    }

    pub fn new(path: &str, bytes: &[u8]) -> Self {
        let mut sources = Sources::default();
        sources.add(path, bytes);
        let (whole, text) = (whole_file(&sources, FILE), &sources[FILE].text);
        let (tree, algorithm) = match is_module(path) {
            true => (parse_file(&sources, FILE, &mut Vec::new()), ravel_tla_pluscal::outline(&sources, FILE)),
            false => (File::default(), None),
        };
        let configs =
            if is_module(path) { tree.configs.iter().map(|it| it.body).collect() } else { Vec::from([whole]) };
        let mut parts: Vec<Span> = tree.modules.iter().map(|module| module.span).chain(configs.clone()).collect();
        parts.extend(parts.is_empty().then_some(whole));
        let mut all: Vec<Span> = parts.into_iter().flat_map(|part| tokens(&sources, part)).collect();
        if let Some(Outline { span, tokens, .. }) = &algorithm {
            let keyword = sources.text(*span).split_whitespace().next().unwrap_or("");
            all.push(Span { end: span.start + keyword.len() as u32, ..*span });
            all.extend(tokens);
        }
        all.sort_unstable();
        // Where a comment is not closed, two lexers may have read the same text.
        all.dedup_by(|token, before| token.start < before.end);
        let stored = algorithm.as_ref().and_then(|_| between_markers(text)).unwrap_or_default();
        Self { sources, tree, algorithm, stored, configs, tokens: all }
    }

    pub fn path(&self) -> &str {
        &self.sources[FILE].path
    }

    pub fn whole(&self) -> &str {
        &self.sources[FILE].text
    }

    /// The text of the token `step` places after the one at `index`. Empty if there is none.
    pub fn token(&self, index: usize, step: isize) -> &str {
        let token = index.checked_add_signed(step).and_then(|index| self.tokens.get(index));
        token.map_or("", |&token| self.sources.text(token))
    }

    /// The index of the first token that starts at `at` or later.
    pub fn token_from(&self, at: u32) -> usize {
        self.tokens.partition_point(|token| token.start < at)
    }

    pub fn is_in_algorithm(&self, at: u32) -> bool {
        self.algorithm.as_ref().is_some_and(|algorithm| holds(algorithm.span, at))
    }

    pub fn is_in_config(&self, at: u32) -> bool {
        self.configs.iter().any(|&config| holds(config, at))
    }

    /// The names of the algorithm.
    pub fn declared(&self) -> &[Declared] {
        self.algorithm.as_ref().map_or(&[], |algorithm| &algorithm.names)
    }

    pub fn offset(&self, line: u32, column: u32) -> Option<u32> {
        place::offset(self.whole(), &Cursor { file: String::new(), line, column })
    }

    pub fn span(&self, location: &Location) -> Option<Span> {
        let start = self.offset(location.line, location.column)?;
        Some(Span { file: FILE, start, end: self.offset(location.end_line, location.end_column)?.max(start) })
    }

    pub fn line_start(&self, at: u32) -> u32 {
        self.whole()[..at as usize].rfind('\n').map_or(0, |end| end as u32 + 1)
    }

    pub fn line_end(&self, at: u32) -> u32 {
        self.whole()[at as usize..].find('\n').map_or(self.whole().len() as u32, |length| at + length as u32)
    }

    pub fn position(&self, at: u32) -> Position {
        self.sources[FILE].position(at)
    }

    pub fn location(&self, start: u32, end: u32) -> Location {
        let (Position { line, column }, end) = (self.position(start), self.position(end));
        let (file, source) = (self.path().into(), String::new());
        Location { file, line, column, end_line: end.line, end_column: end.column, source }
    }

    /// For each token, whether it is the name of a record's field.
    pub fn fields(&self) -> Vec<bool> {
        let mut is_record_set = Vec::new();
        let is_field = |index| {
            let [before, token, after] = [-1, 0, 1].map(|step| self.token(index, step));
            match bracket(token) {
                1 => is_record_set.push(token == "[" && self.token(index, 2) == ":"),
                -1 => drop(is_record_set.pop()),
                _ => {}
            }
            let is_key = matches!(after, "|->" | "↦") || after == ":" && is_record_set.last() == Some(&true);
            is_name(token) && (before == "." || is_key && matches!(before, "[" | ","))
        };
        (0..self.tokens.len()).map(is_field).collect()
    }
}

fn between_markers(text: &str) -> Option<Range<u32>> {
    let marker = |words: &str, from: usize| {
        let mut start = from;
        text[from..].split_inclusive('\n').find_map(|line| {
            start += line.len();
            let before = line.split_once(words)?.0.trim_start();
            (before.starts_with("\\*") || !before.contains(char::is_alphanumeric)).then_some(start - line.len()..start)
        })
    };
    let start = marker("BEGIN TRANSLATION", 0)?.end;
    Some(start as u32..marker("END TRANSLATION", start)?.start as u32)
}
