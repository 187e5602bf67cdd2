//! The requests about the name at a cursor.

use lsp_types::{
    CompletionItem, CompletionItemKind, Contents, Documentation, Hover, Location, MarkupContent, MarkupKind, Range,
    ReferenceParams, RenameParams, TextDocumentPositionParams as At,
};
use ravel_api::{Project, completions, meaning, type_at};
use ravel_report::{CheckRequest, Cursor, Meaning, Symbol, SymbolKind};
use serde_json::Value;

use crate::convert::Converter;
use crate::files;
use crate::server::{Refusal, Server};

impl Server {
    fn cursor(&self, at: &At) -> Option<Cursor> {
        let file = self.path(&at.text_document.uri)?;
        let (line, column) = Converter::new(self).lines(&file).place(at.position);
        Some(Cursor { file, line, column })
    }

    /// A configuration without a spec still has its keywords.
    fn question(&self, at: &At) -> Option<(CheckRequest, Cursor)> {
        let cursor = self.cursor(at)?;
        Some((self.request(&cursor.file).unwrap_or_default(), cursor))
    }

    /// Without a library, a module can be used only from its own folder.
    fn around(&self, cursor: &Cursor) -> Project {
        let mut files = self.beside(&cursor.file);
        files.extend(if self.settings.library.is_empty() { Default::default() } else { self.everything() });
        self.project(files)
    }

    pub fn hover(&self, at: At) -> Option<Hover> {
        let (request, cursor) = self.question(&at)?;
        let Meaning { name, symbol, definition, .. } = meaning(&request, &cursor, self.host())?;
        let kind = symbol.location.as_ref().and_then(|_| type_at(&request, &cursor, self.host()));
        let code = definition.unwrap_or(symbol.signature);
        let contents = match self.client.knows("/textDocument/hover/contentFormat", "markdown") {
            true => {
                let kind = kind.map(|kind| fenced("text", &format!("type: {kind}")));
                let parts = [Some(fenced("tla", &code)), kind, symbol.comment.as_deref().map(escaped)];
                MarkupContent { kind: MarkupKind::Markdown, value: paragraphs(parts) }
            }
            false => {
                let parts = [Some(code), kind.map(|kind| format!("type: {kind}")), symbol.comment];
                MarkupContent { kind: MarkupKind::PlainText, value: paragraphs(parts) }
            }
        };
        Some(Hover { contents: Contents::MarkupContent(contents), range: Some(Converter::new(self).range(&name)) })
    }

    pub fn definition(&self, at: At) -> Option<Location> {
        let (request, cursor) = self.question(&at)?;
        Some(Converter::new(self).location(&meaning(&request, &cursor, self.host())?.symbol.location?))
    }

    pub fn references(&self, params: ReferenceParams) -> Option<Vec<Location>> {
        let (cursor, mut converter) = (self.cursor(&params.text_document_position_params)?, Converter::new(self));
        let found = self.around(&cursor).references(&cursor);
        let wanted = found.iter().filter(|it| params.context.include_declaration || !it.is_declaration);
        Some(wanted.map(|it| converter.location(&it.location)).collect())
    }

    pub fn completion(&self, at: At) -> Option<Vec<CompletionItem>> {
        let (request, cursor) = self.question(&at)?;
        let item = |(rank, symbol): (usize, Symbol)| CompletionItem {
            kind: Some(match symbol.kind {
                SymbolKind::Constant => CompletionItemKind::Constant,
                SymbolKind::Variable | SymbolKind::Bound => CompletionItemKind::Variable,
                SymbolKind::Definition => CompletionItemKind::Function,
                SymbolKind::Module => CompletionItemKind::Module,
                SymbolKind::Keyword => CompletionItemKind::Keyword,
            }),
            detail: Some(symbol.signature),
            documentation: symbol.comment.map(Documentation::String),
            sort_text: Some(format!("{rank:05}")),
            label: symbol.name,
            ..Default::default()
        };
        // An editor replaces only the word at the cursor, so `\cup` would get a second backslash.
        let is_word = |symbol: &Symbol| symbol.name.starts_with(|c: char| c.is_ascii_alphanumeric() || c == '_');
        Some(completions(&request, &cursor, self.host()).into_iter().filter(is_word).enumerate().map(item).collect())
    }

    pub fn prepare_rename(&self, at: At) -> Result<Option<Range>, Refusal> {
        let Some(cursor) = self.cursor(&at) else { return Ok(None) };
        Ok(Some(Converter::new(self).range(&self.around(&cursor).prepare_rename(&cursor)?)))
    }

    pub fn rename(&self, params: RenameParams) -> Result<Option<Value>, Refusal> {
        let Some(cursor) = self.cursor(&params.text_document_position_params) else { return Ok(None) };
        if files::is_built_in_copy(&cursor.file) {
            return Err(String::from("a built-in module cannot be changed").into());
        }
        Ok(Some(Converter::new(self).workspace_edit(&self.around(&cursor).rename(&cursor, &params.new_name)?)))
    }
}

fn paragraphs(parts: [Option<String>; 3]) -> String {
    parts.into_iter().flatten().collect::<Vec<_>>().join("\n\n")
}

/// A block of code that no backticks inside it can end.
fn fenced(language: &str, code: &str) -> String {
    let longest = code.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    format!("{fence}{language}\n{code}\n{fence}")
}

/// A comment is plain text, and must not become a link, an image or a heading.
fn escaped(text: &str) -> String {
    let mut safe = String::new();
    for c in text.chars() {
        let starts_line = safe.is_empty() || safe.ends_with('\n');
        if r"\`*_[]<>&~|$".contains(c) || starts_line && "#+-=".contains(c) {
            safe.push('\\');
        }
        safe.push(c);
    }
    safe
}
