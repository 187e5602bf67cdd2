//! Expressions as tokens on a grid. Columns carry meaning in TLA+, so every edit keeps which tokens of different
//! lines stand left of, under or right of each other.

use alloc::vec::Vec;
use core::iter::from_fn;

use ravel_base::Span;

use crate::lexer::{Lexer, Token};

/// The first line and the leftmost column are 0.
#[derive(Clone, Debug, Default)]
pub struct Expr {
    pub tokens: Vec<Token>,
}

impl Expr {
    pub fn new(mut tokens: Vec<Token>) -> Self {
        let top = tokens.first().map_or(0, |token| token.line);
        let left = tokens.iter().map(|token| token.column).min().unwrap_or(0);
        for token in &mut tokens {
            (token.line, token.column) = (token.line - top, token.column - left);
        }
        Self { tokens }
    }

    /// Text of the translator's own, which stands for what the user wrote at `span`.
    pub fn generated(text: &str, span: Span) -> Self {
        let mut lexer = Lexer::new(text, Span::default());
        let tokens = from_fn(|| Some(lexer.token()).filter(|token| !token.text.is_empty()));
        Self::new(tokens.map(|token| Token { span, site: span, generated: true, ..token }).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.tokens.is_empty()
    }

    pub fn is(&self, texts: &[&str]) -> bool {
        self.tokens.iter().map(|token| &*token.text).eq(texts.iter().copied())
    }

    /// Puts `other` right after the last token.
    #[must_use]
    pub fn then(mut self, other: &Expr) -> Self {
        let (line, column) = self.tokens.last().map_or((0, 0), |last| (last.line, last.end_column()));
        self.place(other, line, column);
        self
    }

    #[must_use]
    pub fn between(&self, open: &str, close: &str, span: Span) -> Self {
        Self::generated(open, span).then(self).then(&Self::generated(close, span))
    }

    /// Lets the whole stand for what the user wrote at `site`.
    #[must_use]
    pub fn at(mut self, site: Span) -> Self {
        self.tokens.iter_mut().for_each(|token| (token.span, token.site) = (site, site));
        self
    }

    fn place(&mut self, other: &Expr, line: u32, column: u32) {
        let moved = |token: &Token| Token { line: line + token.line, column: column + token.column, ..token.clone() };
        self.tokens.extend(other.tokens.iter().map(moved));
    }

    /// Whether the token is a name that can mean a variable, unlike that of a record's field.
    fn is_reference(&self, index: usize) -> bool {
        let text = |index: usize| self.tokens.get(index).map_or("", |token| &*token.text);
        let (before, after) = (text(index.wrapping_sub(1)), text(index + 1));
        let is_field = matches!(before, "[" | ",") && matches!(after, ":" | "|->" | "↦");
        self.tokens[index].is_name() && !matches!(before, "." | "!") && !is_field
    }

    /// Replaces each name for which `replacement` gives an expression.
    #[must_use]
    pub fn replace(&self, mut replacement: impl FnMut(&Token) -> Option<Expr>) -> Self {
        let one_line = self.tokens.last().is_none_or(|last| last.line == 0);
        let mut result = Self::default();
        // For each earlier line that a later one can hang from, its tokens' old and new columns.
        let mut above: Vec<Vec<(u32, u32)>> = Vec::new();
        let (mut index, mut added_lines) = (0, 0);
        for line in self.tokens.chunk_by(|a, b| a.line == b.line) {
            let first = line[0].column;
            while above.pop_if(|columns| columns[0].0 > first).is_some() {}
            let anchor = above.last().map(|columns| columns[columns.partition_point(|it| it.0 <= first) - 1]);
            let mut shift = anchor.map_or(0, |(old, new)| i64::from(new) - i64::from(old));
            let mut columns = Vec::with_capacity(line.len());
            for token in line {
                let (row, column) = (token.line + added_lines, (i64::from(token.column) + shift) as u32);
                columns.push((token.column, column));
                if let Some(new) = self.is_reference(index).then(|| replacement(token)).flatten() {
                    result.place(&new, row, column);
                    let (lines, end) = new.tokens.last().map_or((0, 0), |last| (last.line, last.end_column()));
                    let growth = i64::from(end) - i64::from(token.end_column() - token.column);
                    // A shorter name could pull a bullet to the left of a line that ends its list.
                    shift += if one_line { growth } else { growth.max(0) };
                    added_lines += lines;
                } else {
                    result.tokens.push(Token { line: row, column, ..token.clone() });
                }
                index += 1;
            }
            above.push(columns);
        }
        result
    }

    /// Whether an operator outside all brackets might bind less tightly than a `=` before the expression.
    pub fn is_loose(&self) -> bool {
        let mut depth = 0;
        self.tokens.iter().any(|token| {
            depth += token.bracket();
            let text = &*token.text;
            let is_symbol = depth == 0 && token.bracket() == 0 && !text.starts_with('"');
            let is_relation = text.contains(['=', '#', '<', '>', '\\']) || matches!(text, "|-" | "-|");
            is_symbol && (is_relation || !text.is_ascii()) && !matches!(text, "\\" | "\\o" | "\\X")
        })
    }
}
