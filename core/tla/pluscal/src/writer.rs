//! The text of a translation, and for each piece of it the place in the algorithm that it comes from.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::iter::repeat_n;

use ravel_base::Span;
use ravel_base::limits::FILE_BYTES;

use crate::expr::Expr;
use crate::{Fallible, fail};

struct Piece {
    start: u32,
    span: Span,
    /// As in [`crate::lexer::Token::site`].
    site: Span,
}

#[derive(Default)]
pub struct Output {
    pub text: String,
    pieces: Vec<Piece>,
}

impl Output {
    /// The part of the algorithm behind the bytes from `start` to `end` of the text.
    pub fn origin(&self, start: u32, end: u32) -> Span {
        let piece = |at: u32| &self.pieces[self.pieces.partition_point(|piece| piece.start <= at).saturating_sub(1)];
        let (first, last) = (piece(start), piece(end.saturating_sub(1).max(start)));
        if first.site == last.site { first.span.to(last.span) } else { first.site.to(last.site) }
    }
}

pub struct Writer {
    output: Output,
    pub column: usize,
    /// Lists are wrapped at this column.
    pub width: usize,
    /// What the translator's own text stands for at the moment.
    pub origin: Span,
}

impl Writer {
    pub fn new(width: usize, origin: Span) -> Self {
        Self { output: Output::default(), column: 0, width, origin }
    }

    pub fn finish(self) -> Fallible<Output> {
        self.check().map(|()| self.output)
    }

    fn is_full(&self) -> bool {
        self.output.text.len() > FILE_BYTES
    }

    /// Fails once the text is too long, from when on nothing more is written.
    pub fn check(&self) -> Fallible<()> {
        if self.is_full() {
            let message = format!("the translation is larger than the limit of {} MiB", FILE_BYTES >> 20);
            return fail("algorithm-too-large", self.origin, message, "use fewer variables, labels or macro calls");
        }
        Ok(())
    }

    fn push(&mut self, text: &str, span: Span, site: Span) {
        if !self.is_full() {
            self.output.pieces.push(Piece { start: self.output.text.len() as u32, span, site });
            self.output.text.push_str(text);
            self.column += text.encode_utf16().count();
        }
    }

    pub fn put(&mut self, text: &str) -> &mut Self {
        self.put_at(text, self.origin)
    }

    pub fn put_at(&mut self, text: &str, span: Span) -> &mut Self {
        self.push(text, span, span);
        self
    }

    fn pad(&mut self, column: usize) {
        if !self.is_full() && column > self.column {
            self.output.text.extend(repeat_n(' ', (column - self.column).min(FILE_BYTES)));
            self.column = column;
        }
    }

    /// Starts a line at the column.
    pub fn line(&mut self, column: usize) -> &mut Self {
        if !self.is_full() {
            self.output.text.truncate(self.output.text.trim_end_matches(' ').len());
            self.output.text.push('\n');
        }
        self.column = 0;
        self.pad(column);
        self
    }

    /// Ends a definition, and leaves a line empty.
    pub fn end(&mut self) {
        self.line(0).line(0);
    }

    /// No line of the expression starts left of the current column, so it stays inside the lists around it.
    pub fn expr(&mut self, expr: &Expr) -> &mut Self {
        let (left, mut line) = (self.column, 0);
        for token in &expr.tokens {
            while line < token.line {
                self.line(0);
                line += 1;
            }
            self.pad(left + token.column as usize);
            self.push(&token.text, token.span, token.site);
        }
        self
    }

    /// Writes an expression as the right side of `=` or `\in`.
    pub fn operand(&mut self, expr: &Expr) -> &mut Self {
        if expr.is_loose() { self.put("(").expr(expr).put(")") } else { self.expr(expr) }
    }

    /// Writes names with commas between them, on as many lines as they need.
    pub fn names<'a>(&mut self, names: impl IntoIterator<Item = (&'a str, Span)>) -> &mut Self {
        let left = self.column;
        for (index, (name, span)) in names.into_iter().enumerate() {
            if index > 0 && self.put(", ").column + name.len() >= self.width {
                self.line(left);
            }
            self.put_at(name, span);
        }
        self
    }
}
