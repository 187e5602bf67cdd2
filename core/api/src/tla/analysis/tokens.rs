//! What each piece of a file is, for an editor to colour it.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::vec::Vec;

use ravel_report::{Token, TokenKind};
use ravel_tla_pluscal::Role;
use ravel_tla_syntax::{Operator, is_keyword};

use super::glossary;
use super::names::Origin;
use super::place::Language;
use super::project::Project;
use super::text::{Text, is_name, is_pluscal_keyword};

impl Project {
    /// In the order of the text. Punctuation, and names that do not resolve, are left out.
    pub fn tokens(&self, path: &str) -> Vec<Token> {
        let Some(names) = self.names(path, &self.root(path).unwrap_or_default()) else { return Vec::new() };
        let text = &names.text;
        let config_keywords: BTreeSet<_> = glossary::keywords(Language::Config).map(|it| it.name).collect();
        let roles: BTreeMap<_, _> = text.declared().iter().map(|it| (it.name.start, it.role)).collect();
        let (mut found, mut end) = (Vec::new(), 0);
        for (index, span) in text.tokens.iter().enumerate() {
            comments(text, end, span.start, &mut found);
            end = span.end;
            let (word, used) = (text.token(index, 0), names.at(index).next());
            let is_reserved = || match text.is_in_algorithm(span.start) {
                true => is_pluscal_keyword(word) || matches!(word, "--algorithm" | "--fair"),
                false => text.is_in_config(span.start) && config_keywords.contains(word),
            };
            let kind = match used.filter(|_| is_name(word)) {
                Some(it) if it.target.path == path && roles.get(&it.target.start) == Some(&Role::Label) => {
                    if it.target.origin == Origin::User { TokenKind::Label } else { it.kind }
                }
                Some(it) => it.kind,
                None if names.fields[index] => TokenKind::Field,
                None if is_reserved() => TokenKind::Keyword,
                None => match plain(word) {
                    Some(kind) => kind,
                    None if is_name(word) && names.is_model_value(span.start) => TokenKind::ModelValue,
                    None => continue,
                },
            };
            found.push(Token {
                is_declaration: used.is_some_and(|it| names.is_declaration(it)),
                is_built_in: used.is_some_and(|it| it.target.origin == Origin::BuiltIn),
                ..token(text, span.start, word, kind)
            });
        }
        comments(text, end, text.whole().len() as u32, &mut found);
        found
    }
}

/// What a token is wherever it stands.
fn plain(word: &str) -> Option<TokenKind> {
    let is_value = matches!(word, "TRUE" | "FALSE" | "BOOLEAN" | "STRING");
    let is_quantifier = matches!(word, "\\A" | "\\E" | "\\AA" | "\\EE" | "∀" | "∃" | "WF_" | "SF_");
    let is_line = word.starts_with("----") || word.starts_with("====");
    Some(match word {
        _ if word.starts_with('"') => TokenKind::String,
        _ if word.starts_with(|c: char| c.is_ascii_digit()) && !is_name(word) => TokenKind::Number,
        _ if is_value || is_quantifier || is_line || is_name(word) && is_keyword(word) => TokenKind::Keyword,
        "==" | "≜" | ":=" | "|->" | "↦" | "->" | "→" | "<-" | "←" | "@" => TokenKind::Operator,
        _ => Operator::find(word).map(|_| TokenKind::Operator)?,
    })
}

fn token(text: &Text, start: u32, piece: &str, kind: TokenKind) -> Token {
    let at = text.position(start);
    let end_column = at.column + piece.chars().take_while(|&c| c != '\n').count() as u32;
    Token { line: at.line, column: at.column, end_column, kind, is_declaration: false, is_built_in: false }
}

/// Whatever stands between tokens is a comment.
fn comments(text: &Text, mut start: u32, end: u32, found: &mut Vec<Token>) {
    for line in text.whole().get(start as usize..end as usize).unwrap_or("").split('\n') {
        let indent = (line.len() - line.trim_start().len()) as u32;
        if !line.trim().is_empty() {
            found.push(token(text, start + indent, line.trim(), TokenKind::Comment));
        }
        start += line.len() as u32 + 1;
    }
}
