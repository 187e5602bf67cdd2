//! The parser's cursor. The grammar is in the submodules, one function for each production.
//!
//! An error hides all further tokens, so every production in progress ends with what it has and reports nothing more.
//! The enclosing module or configuration then finds a place to go on from.

mod binder;
mod bracket;
mod config;
mod errors;
mod expression;
mod heads;
mod name;
mod primary;
mod proof;
mod slips;
mod unit;

use alloc::vec;
use alloc::vec::Vec;
use core::mem::take;

use ravel_base::limits::NESTING;
use ravel_base::{CompactSort, Diagnostic, FileId, Source, Span};

use crate::ast::{Expr, ExprKind};
use crate::lexer::{Until, lex};
use crate::token::{Kind, Op, Token};

pub struct Parser<'a> {
    source: &'a Source,
    file: FileId,
    tokens: Vec<Token>,
    /// The index of the next token, which never moves past [`Kind::End`].
    at: usize,
    words: Vec<Span>,
    /// The modules that an EXTENDS or INSTANCE names.
    imports: Vec<&'a str>,

    diagnostics: Vec<Diagnostic>,
    errors: usize,
    failed: bool,
    /// Whether the end of the tokens is not the end of the text.
    cut_short: bool,

    /// The bullet of the innermost list item. Tokens in or left of its column are hidden.
    bullet: Option<Token>,
    /// For each list that a bullet at the start of a line has ended: that token's index, and the list's last bullet.
    ended_lists: Vec<(usize, Token)>,
    /// The operators that wait for their right operand, in all expressions in progress.
    pending: Vec<expression::Pending>,
    last_operator: Option<Op>,
    /// How many expressions, proofs and modules are in progress.
    depth: usize,
    /// The height of the tallest subtree so far of the node in progress.
    height: usize,
    /// The level of the innermost proof's steps.
    proof_level: Option<u32>,

    /// Where the innermost definition or other unit starts. Indentation only ever chooses among errors.
    unit_column: u32,
    /// The index of each LET that has no IN, in order.
    unclosed_lets: Vec<usize>,
}

impl<'a> Parser<'a> {
    pub fn new(source: &'a Source, span: Span, until: Until) -> Self {
        let mut lexed = lex(&source.text, span, until);
        heads::mark(&mut lexed.tokens);
        Parser {
            source,
            file: span.file,
            unclosed_lets: heads::unclosed_lets(&lexed.tokens),
            tokens: lexed.tokens,
            at: 0,
            words: lexed.words,
            imports: Vec::new(),
            errors: lexed.errors.len(),
            diagnostics: lexed.errors,
            failed: false,
            cut_short: lexed.cut_short,
            bullet: None,
            ended_lists: Vec::new(),
            pending: Vec::new(),
            last_operator: None,
            depth: 0,
            height: 0,
            proof_level: None,
            unit_column: 0,
        }
    }

    pub fn take_words(&mut self) -> Vec<Span> {
        take(&mut self.words)
    }

    pub fn take_imports(&mut self) -> Vec<&'a str> {
        take(&mut self.imports)
    }

    /// The offset at which the lexer stopped.
    pub fn end_of_text(&self) -> usize {
        self.token_at(usize::MAX).end as usize
    }

    pub fn finish(mut self) -> Vec<Diagnostic> {
        self.diagnostics.compact_sort_by_key(|diagnostic| diagnostic.span);
        self.diagnostics
    }

    fn token_at(&self, index: usize) -> Token {
        self.tokens[index.min(self.tokens.len() - 1)]
    }

    /// The next token, hidden or not.
    fn token(&self) -> Token {
        self.tokens[self.at]
    }

    fn previous(&self) -> Token {
        self.tokens[self.at.saturating_sub(1)]
    }

    fn peek(&self) -> Kind {
        self.peek_ahead(0)
    }

    fn peek_ahead(&self, count: usize) -> Kind {
        let token = self.token_at(self.at + count);
        if self.failed || self.bullet.is_some_and(|bullet| token.column <= bullet.column) {
            Kind::Hidden
        } else if token.head {
            Kind::Head
        } else {
            token.kind
        }
    }

    fn bump(&mut self) -> Token {
        let token = self.token();
        self.at += usize::from(token.kind != Kind::End);
        token
    }

    fn eat(&mut self, kind: Kind) -> bool {
        let found = self.peek() == kind;
        if found {
            self.bump();
        }
        found
    }

    fn text(&self, token: Token) -> &'a str {
        &self.source.text[token.start as usize..token.end as usize]
    }

    fn span(&self, token: Token) -> Span {
        Span { file: self.file, start: token.start, end: token.end }
    }

    fn start(&self) -> u32 {
        self.token().start
    }

    /// From `start` to the end of the last token taken. If none was, the empty span where one was due.
    fn since(&self, start: u32) -> Span {
        let end = if self.at == 0 { start } else { self.previous().end };
        Span { file: self.file, start: start.min(end), end }
    }

    fn error_expr(&self) -> Expr {
        Expr { kind: ExprKind::Error, span: self.since(self.start()) }
    }

    /// One or more items with commas between them.
    fn list<T>(&mut self, mut item: impl FnMut(&mut Self) -> T) -> Vec<T> {
        let mut items = vec![];
        loop {
            items.push(item(self));
            if !self.eat(Kind::Comma) {
                return items;
            }
        }
    }

    /// Goes one level down, unless that is too deep. The caller lowers `depth` again.
    fn descend(&mut self) -> bool {
        let allowed = self.depth < NESTING;
        if allowed {
            self.depth += 1;
        } else {
            self.too_nested();
        }
        allowed
    }

    /// Builds a node that does not come from [`Self::expression`], within the same limits.
    fn nested(&mut self, build: impl FnOnce(&mut Self) -> ExprKind) -> Expr {
        if !self.descend() {
            return self.error_expr();
        }
        let (start, siblings) = (self.start(), take(&mut self.height));
        let kind = build(self);
        self.height = siblings.max(self.height + 1);
        self.depth -= 1;
        Expr { kind, span: self.since(start) }
    }
}
