//! Outlines, the search for a symbol, and colours.

use lsp_types::{
    BaseSymbolInformation, DocumentSymbol, SemanticToken, SemanticTokens, SymbolInformation, SymbolKind,
    WorkspaceSymbolParams,
};
use ravel_api::outline;
use ravel_report::{Heading, TokenKind};
use serde_json::{Value, json};

use crate::convert::Converter;
use crate::files;
use crate::server::{About, Server};

/// The most results of a search.
const FOUND: usize = 1000;

const TYPES: [&str; 12] = [
    "keyword",
    "operator",
    "string",
    "number",
    "comment",
    "variable",
    "function",
    "parameter",
    "namespace",
    "property",
    "label",
    "enumMember",
];

pub fn legend() -> Value {
    json!({ "tokenTypes": TYPES, "tokenModifiers": ["declaration", "readonly", "defaultLibrary"] })
}

fn token_type(kind: TokenKind) -> u32 {
    let name = match kind {
        TokenKind::Keyword => "keyword",
        TokenKind::Operator => "operator",
        TokenKind::String => "string",
        TokenKind::Number => "number",
        TokenKind::Comment => "comment",
        TokenKind::Constant | TokenKind::Variable => "variable",
        TokenKind::Definition => "function",
        TokenKind::Bound => "parameter",
        TokenKind::Module => "namespace",
        TokenKind::Field => "property",
        TokenKind::Label => "label",
        TokenKind::ModelValue => "enumMember",
    };
    TYPES.iter().position(|it| *it == name).unwrap_or(0) as u32
}

fn symbol_kind(kind: TokenKind) -> SymbolKind {
    match kind {
        TokenKind::Constant => SymbolKind::Constant,
        TokenKind::Variable => SymbolKind::Variable,
        TokenKind::Module => SymbolKind::Module,
        TokenKind::Label => SymbolKind::Method,
        _ => SymbolKind::Function,
    }
}

impl Server {
    pub fn document_symbols(&self, params: About) -> Option<Value> {
        let (headings, mut converter) =
            (outline(&self.path(&params.text_document.uri)?, &*self.host()), Converter::new(self));
        Some(match self.client.can("/textDocument/documentSymbol/hierarchicalDocumentSymbolSupport") {
            true => json!(tree(&mut converter, &headings)),
            false => {
                json!(flat(&headings, None).into_iter().map(|it| information(&mut converter, it)).collect::<Vec<_>>())
            }
        })
    }

    /// The names that have the letters of the query in their order, the closest first.
    pub fn workspace_symbols(&self, params: WorkspaceSymbolParams) -> Vec<SymbolInformation> {
        let (query, host, mut converter) = (params.query.to_lowercase(), self.host(), Converter::new(self));
        let modules = self.everything().into_iter().filter(|path| files::is_module(path));
        let headings: Vec<_> = modules.flat_map(|path| outline(&path, &*host)).collect();
        let mut found = flat(&headings, None);
        found.retain(|(heading, _)| {
            let mut letters = heading.name.chars().map(|c| c.to_ascii_lowercase());
            query.chars().all(|wanted| letters.any(|c| c == wanted))
        });
        found.sort_by_cached_key(|(it, _)| (it.name.to_lowercase().find(&query).unwrap_or(usize::MAX), it.name.len()));
        found.into_iter().take(FOUND).map(|it| information(&mut converter, it)).collect()
    }

    pub fn semantic_tokens(&self, params: About) -> Option<SemanticTokens> {
        let path = self.path(&params.text_document.uri)?;
        let (lines, mut previous) = (Converter::new(self).lines(&path), lsp_types::Position::default());
        let data = self.project(self.beside(&path)).tokens(&path).into_iter().map(|it| {
            let (start, end) = (lines.position(it.line, it.column), lines.position(it.line, it.end_column));
            let before = std::mem::replace(&mut previous, start);
            let modifiers = [it.is_declaration, it.kind == TokenKind::Constant, it.is_built_in];
            SemanticToken {
                delta_line: start.line - before.line,
                delta_start: start.character - if start.line == before.line { before.character } else { 0 },
                length: end.character - start.character,
                token_type: token_type(it.kind),
                token_modifiers_bitset: modifiers
                    .into_iter()
                    .zip(0..)
                    .map(|(is_set, bit)| u32::from(is_set) << bit)
                    .sum(),
            }
        });
        Some(SemanticTokens { result_id: None, data: data.collect() })
    }
}

#[expect(deprecated, reason = "the protocol's types keep an old field")]
fn tree(converter: &mut Converter, headings: &[Heading]) -> Vec<DocumentSymbol> {
    let symbol = |it: &Heading| DocumentSymbol {
        name: it.name.clone(),
        detail: (it.signature != it.name).then(|| it.signature.clone()),
        kind: symbol_kind(it.kind),
        tags: None,
        deprecated: None,
        range: converter.range(&it.extent),
        selection_range: converter.range(&it.location),
        children: (!it.children.is_empty()).then(|| tree(converter, &it.children)),
    };
    headings.iter().map(symbol).collect()
}

/// Each heading, with the name of the one above it.
fn flat<'a>(headings: &'a [Heading], above: Option<&'a str>) -> Vec<(&'a Heading, Option<&'a str>)> {
    headings.iter().flat_map(|it| [(it, above)].into_iter().chain(flat(&it.children, Some(&it.name)))).collect()
}

#[expect(deprecated, reason = "the protocol's types keep an old field")]
fn information(converter: &mut Converter, (heading, above): (&Heading, Option<&str>)) -> SymbolInformation {
    SymbolInformation {
        deprecated: None,
        location: converter.location(&heading.location),
        base_symbol_information: BaseSymbolInformation {
            name: heading.name.clone(),
            kind: symbol_kind(heading.kind),
            tags: None,
            container_name: above.map(String::from),
        },
    }
}
