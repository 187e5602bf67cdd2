//! Finds where an expression ends. What it means is left to the parser of TLA+.

use alloc::format;
use alloc::vec::Vec;

use super::{Parser, RESERVED};
use crate::expr::Expr;
use crate::lexer::{Token, is_word_byte, string_length};
use crate::{Fallible, fail};

/// The keywords of TLA+ that an expression can hold, other than its constants.
const KEYWORDS: &str = "CASE CHOOSE DOMAIN ELSE ENABLED EXCEPT IF IN LAMBDA LET OTHER SUBSET THEN UNCHANGED UNION";

/// Whether a line starts with a name right after a finished operand. Outside a LET, that means a missing separator.
fn runs_on(last: &Token, next: &Token) -> bool {
    let is_plain =
        |token: &Token| token.text.bytes().all(is_word_byte) && !KEYWORDS.split(' ').any(|it| it == token.text);
    let is_finished = is_plain(last) || last.bracket() < 0 || last.text.starts_with('"');
    last.line < next.line && is_finished && is_plain(next)
}

impl Parser<'_> {
    pub(super) fn expression(&mut self) -> Fallible<Expr> {
        let expr = self.tokens(false)?;
        if expr.is_empty() {
            return self
                .expected("an expression", "write a TLA+ expression here; its conditional is `IF c THEN a ELSE b`");
        }
        Ok(expr)
    }

    /// In a `define` block, only the block's own end counts.
    pub(super) fn tokens(&mut self, in_define: bool) -> Fallible<Expr> {
        let (mut tokens, mut open) = (Vec::<Token>::new(), Vec::new());
        // The commas of `\A x \in S, y \in T : P` end nothing.
        let mut in_quantifier = false;
        let mut has_let = false;
        loop {
            let text = &*self.token.text;
            let before = tokens.last().map_or("", |token| &*token.text);
            let ends = match text {
                "" | ";" => true,
                _ if self.token.bracket() < 0 => open.is_empty(),
                _ if in_define => text == "end" && self.next.text == "define",
                ":=" | "≔" | "||" | "‖" => true,
                "," => open.is_empty() && !in_quantifier,
                _ if open.is_empty() && !has_let && tokens.last().is_some_and(|last| runs_on(last, &self.token)) => {
                    true
                }
                _ => RESERVED.contains(&text) && !matches!(before, "." | "[" | ","),
            };
            if ends {
                break;
            }
            match text {
                "\\A" | "\\E" | "\\forall" | "\\exists" | "∀" | "∃" if open.is_empty() => in_quantifier = true,
                ":" if open.is_empty() => in_quantifier = false,
                "LET" => has_let = true,
                _ if text.starts_with('"') && string_length(format!("{text} ").as_bytes()) > text.len() => {
                    let hint = "end it with `\"`; a string cannot span lines";
                    return fail("unclosed-string", self.token.span, "this string is not closed on its line", hint);
                }
                _ if self.token.bracket() > 0 => open.push(tokens.len()),
                _ if self.token.bracket() < 0 => drop(open.pop()),
                _ => {}
            }
            tokens.push(self.bump());
        }
        if let Some(bracket) = open.pop().map(|index| &tokens[index]) {
            let message = format!("this `{}` is not closed", bracket.text);
            let hint = match &*self.token.text {
                "" => "close it before the comment ends".into(),
                _ if bracket.text == "{" && self.braces => "close it; if it starts a block, put `;` before it".into(),
                "||" => "close it; `||` joins assignments, and `\\/` means or".into(),
                text => format!("close it before the `{text}` on line {}", self.token.line),
            };
            return fail("pluscal-syntax", bracket.span, message, hint);
        }
        Ok(Expr::new(tokens))
    }
}
