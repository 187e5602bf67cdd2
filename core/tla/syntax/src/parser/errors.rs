//! Reporting, and the errors that say what the grammar expected.

use alloc::format;
use alloc::string::String;

use ravel_base::limits::NESTING;
use ravel_base::{Diagnostic, Phase, Span};

use super::Parser;
use crate::ast::{ExprKind, Name};
use crate::spelling::nearest;
use crate::token::{FIXED, Kind, Op, Token};
use crate::{ERRORS, TREE_DEPTH};

pub fn error(code: &'static str, span: Span, message: impl Into<String>, hint: impl Into<String>) -> Diagnostic {
    Diagnostic::error(Phase::Syntax, code, span, message).hint(hint)
}

fn is_closer(kind: Kind) -> bool {
    use Kind::*;
    matches!(kind, CloseParen | CloseSquare | CloseSquareSub | CloseBrace | CloseAngle | CloseAngleSub)
}

impl Parser<'_> {
    pub(super) fn report(&mut self, diagnostic: Diagnostic) {
        let count = if diagnostic.is_error() { self.errors } else { self.diagnostics.len() };
        if count < ERRORS {
            self.errors += usize::from(diagnostic.is_error());
            self.diagnostics.push(diagnostic);
        }
    }

    /// Reports an error, unless it follows from an earlier one, and hides all tokens until the next recovery.
    #[cold]
    pub(super) fn fail_with(&mut self, diagnostic: Diagnostic) {
        if !self.failed && !self.already_explained() {
            self.report(diagnostic);
        }
        self.failed = true;
    }

    /// Whether the lexer has reported the next token, or one soon after it on its line: a lost quote shows late.
    fn already_explained(&self) -> bool {
        let line = self.tokens[self.at + 1..].iter().take(32).take_while(|token| !token.starts_line);
        (self.token().kind == Kind::End && self.cut_short)
            || line.chain([&self.token()]).any(|token| token.kind == Kind::Error)
    }

    #[cold]
    #[inline(never)]
    pub(super) fn fail(&mut self, code: &'static str, span: Span, message: impl Into<String>, hint: impl Into<String>) {
        self.fail_with(error(code, span, message, hint));
    }

    /// Fails at the next token: with the usual slip that explains it if there is one, and else with `otherwise`.
    #[cold]
    #[inline(never)]
    pub(super) fn reject(&mut self, otherwise: impl FnOnce(&Self) -> Diagnostic) {
        if !self.failed {
            let diagnostic = self.slip().unwrap_or_else(|| otherwise(self));
            self.fail_with(diagnostic);
        }
    }

    pub(super) fn give_up(&mut self) {
        (self.at, self.cut_short) = (self.tokens.len() - 1, true);
    }

    pub(super) fn describe(&self, token: Token) -> String {
        let text = self.text(token);
        match token.kind {
            Kind::End => "the end of the text".into(),
            Kind::Footer => "`====`".into(),
            Kind::Separator => "a line of dashes".into(),
            _ if token.head && token.starts_line => "the next definition".into(),
            _ if text.len() > 40 => format!("`{}...`", &text[..text.floor_char_boundary(36)]),
            _ => format!("`{text}`"),
        }
    }

    pub(super) fn line(&self, token: Token) -> u32 {
        self.source.position(token.start).line
    }

    /// Whether the next token belongs to whatever follows, so that the mistake lies before it.
    fn at_boundary(&self) -> bool {
        let token = self.token();
        let fresh =
            token.head || Self::starts_unit(token.kind) || matches!(token.kind, Kind::Section | Kind::StepStart);
        self.at > 0 && (token.kind == Kind::End || (token.starts_line && (fresh || self.peek() == Kind::Hidden)))
    }

    pub(super) fn expectation(&self, what: &str, hint: &str) -> Diagnostic {
        let (previous, found) = (self.previous(), self.describe(self.token()));
        if self.at_boundary() {
            let message = format!("expected {what} after {}, but found {found}", self.describe(previous));
            error("unexpected-token", self.span(previous), message, hint)
        } else {
            error("unexpected-token", self.span(self.token()), format!("expected {what}, but found {found}"), hint)
        }
    }

    #[cold]
    pub(super) fn expected(&mut self, what: &str, hint: &str) {
        self.reject(|parser| parser.expectation(what, hint));
    }

    /// Takes a token of this kind, which is part of the construct that `form` shows.
    pub(super) fn expect(&mut self, kind: Kind, form: &str) {
        if !self.eat(kind) {
            self.missing_token(kind, form);
        }
    }

    #[cold]
    #[inline(never)]
    fn missing_token(&mut self, kind: Kind, form: &str) {
        let token = self.token();
        if kind == Kind::MapsTo && token.kind == Kind::Arrow {
            return self.arrow_for_maps_to(token, form);
        }
        if self.failed {
            return;
        }
        // What the construct wants here says more than a guess about the token that stands in its place.
        let plain = self.expectation(&format!("`{}`", kind.spelling()), &format!("write it as `{form}`"));
        match self.outdented(token.kind == kind) {
            Some(outdented) => self.fail_with(outdented),
            None if matches!(token.kind, Kind::Identifier | Kind::Bang | Kind::DoubleEquals) || token.head => {
                self.reject(|_| plain);
            }
            None => self.fail_with(plain),
        }
    }

    /// Takes the THEN, ELSE, IN or PROVE that `opener` calls for.
    pub(super) fn expect_keyword(&mut self, kind: Kind, opener: Token, form: &str) {
        if !self.eat(kind) {
            self.missing_keyword(kind, opener, form);
        }
    }

    #[cold]
    #[inline(never)]
    fn missing_keyword(&mut self, kind: Kind, opener: Token, form: &str) {
        self.reject(|parser| {
            let (token, keyword) = (parser.token(), kind.spelling());
            parser.outdented(token.kind == kind).unwrap_or_else(|| {
                let message = format!("this `{}` has no `{keyword}`", parser.text(opener));
                let unchanged =
                    if kind == Kind::Else { "; an action that does nothing is `UNCHANGED vars`" } else { "" };
                let note = format!("`{keyword}` was due before {}", parser.describe(token));
                error("missing-keyword", parser.span(opener), message, format!("write it as `{form}`{unchanged}"))
                    .note(parser.span(token), note)
            })
        });
    }

    pub(super) fn close(&mut self, kind: Kind, opener: Token) {
        if !self.eat(kind) {
            self.unclosed(kind, opener);
        }
    }

    #[cold]
    #[inline(never)]
    fn unclosed(&mut self, kind: Kind, opener: Token) {
        self.reject(|parser| {
            let (token, open, close) = (parser.token(), parser.text(opener), kind.spelling());
            let found = parser.describe(token);
            if let Some(outdented) = parser.outdented(token.kind == kind) {
                outdented
            } else if parser.at_boundary() {
                let mut hint = format!("add `{close}`");
                if let Some(bullet) = parser.bullet.filter(|_| !token.head && !Self::starts_unit(token.kind)) {
                    let (line, text) = (parser.line(token), parser.text(bullet));
                    hint += &format!(", or indent line {line} past the `{text}` on line {}", parser.line(bullet));
                }
                error("unclosed-bracket", parser.span(opener), format!("this `{open}` is never closed"), hint)
                    .note(parser.span(token), format!("`{close}` was due before {found}"))
            } else {
                let message = format!("expected `{close}` to close `{open}`, but found {found}");
                let hint = if Self::starts_expression(token.kind) {
                    format!("put a comma or an operator before {found}, or add `{close}`")
                } else {
                    format!(
                        "write `{close}` before {found}{}",
                        if is_closer(token.kind) { " or in its place" } else { "" }
                    )
                };
                error("unclosed-bracket", parser.span(token), message, hint).note(parser.span(opener), "opened here")
            }
        });
    }

    #[cold]
    pub(super) fn missing_expression(&mut self) -> ExprKind {
        self.reject(|parser| {
            let (token, previous) = (parser.token(), parser.previous());
            let continues = Self::starts_expression(token.kind) && !token.head && !parser.is_bullet(token);
            if let Some(diagnostic) = parser.outdented(continues).or_else(|| parser.operand_slip()) {
                return diagnostic;
            }
            let before = parser.text(previous);
            let hint = match (previous.kind, token.kind) {
                _ if parser.at == 0 => "write a value or a formula".into(),
                (_, Kind::Lambda) => "a LAMBDA can only be an argument; define an operator with `F(x) == ...`".into(),
                (_, Kind::Instance) => "write `Name == INSTANCE M` as a definition of its own".into(),
                (Kind::Case, Kind::Other) => "a CASE needs at least one arm before `[] OTHER`".into(),
                (Kind::Comma, _) => "remove the comma, or write an expression after it".into(),
                (Kind::OpenParen, Kind::CloseParen) => "an operator without arguments takes no parentheses".into(),
                (Kind::Op(_), _) if before.starts_with('(') => {
                    format!("`{before}` is one infix symbol; to pass an operator, put spaces inside the parentheses")
                }
                (Kind::Op(Op::BOX), _) => {
                    "write a formula or an arm of CASE after `[]`; the empty sequence is `<<>>`".into()
                }
                (_, Kind::Op(Op::NEGATE)) => "write `-x`; `-.` is only the operator's name".into(),
                (_, Kind::Dot) => "write a digit before the point of a number".into(),
                (_, Kind::Op(_)) if !parser.at_boundary() => {
                    format!("{} needs an operand before it", parser.describe(token))
                }
                _ if parser.is_word(token) && !parser.at_boundary() => {
                    format!("{} is a reserved word; write an expression before it", parser.describe(token))
                }
                _ => format!("write an expression after {}", parser.describe(previous)),
            };
            Diagnostic { code: "missing-expression", ..parser.expectation("an expression", &hint) }
        });
        ExprKind::Error
    }

    #[cold]
    #[inline(never)]
    pub(super) fn missing_name(&mut self) {
        let (token, previous) = (self.token(), self.previous());
        let defined = self.token_at(self.at + 1).kind == Kind::DoubleEquals;
        if token.kind != Kind::Identifier && self.is_word(token) && (defined || !self.at_boundary()) {
            let message = format!("{} is a reserved word and cannot be a name", self.describe(token));
            return self.fail("reserved-word", self.span(token), message, "choose another name");
        }
        if token.head && !token.starts_line && matches!(previous.kind, Kind::Constant | Kind::Variable) {
            return self.fail_with(self.declaration_with_value(token));
        }
        self.reject(|parser| {
            let hint = match (previous.kind, token.kind) {
                (Kind::Comma, _) => "remove the comma, or write a name after it",
                (Kind::OpenParen, Kind::CloseParen) => "an operator without parameters takes no parentheses",
                (Kind::Dot, Kind::Number) => "write `t[1]` for an element of a tuple",
                _ => "a name has letters, digits and `_`, and at least one letter",
            };
            let outdented = parser.outdented(token.kind == Kind::Identifier && !token.head);
            outdented.unwrap_or_else(|| parser.expectation("a name", hint))
        });
    }

    fn declaration_with_value(&self, token: Token) -> Diagnostic {
        let hint = "give a constant its value in the configuration, and a variable in the initial predicate";
        error(
            "unexpected-token",
            self.span(token),
            "a declaration only lists names, and gives them no value or type",
            hint,
        )
    }

    /// The next token follows a complete expression and cannot continue it.
    #[cold]
    pub(super) fn leftover(&mut self) {
        self.reject(Self::leftover_error);
    }

    fn leftover_error(&self) -> Diagnostic {
        let (token, found) = (self.token(), self.describe(self.token()));
        let (code, message, hint) = match token.kind {
            kind if is_closer(kind) => {
                ("unopened-bracket", format!("{found} closes nothing"), "remove it, or add the opening bracket")
            }
            Kind::Then | Kind::Else | Kind::In | Kind::Other | Kind::Except | Kind::Prove | Kind::Op(Op::BOX) => {
                let (opener, hint) = match token.kind {
                    Kind::In => ("LET", r"write `LET name == value IN expression`; membership in a set is `\in`"),
                    Kind::Except => ("[", "write `[f EXCEPT ![x] = value]`"),
                    Kind::Prove => ("ASSUME", "write `THEOREM ASSUME a, b PROVE goal`"),
                    Kind::Then | Kind::Else => ("IF", "write `IF condition THEN a ELSE b`"),
                    _ => (
                        "CASE",
                        "write `CASE p -> a [] OTHER -> b`, or put `/\\` before a formula that starts with `[]`",
                    ),
                };
                ("unexpected-token", format!("this {found} belongs to no `{opener}`"), hint)
            }
            kind if Self::starts_expression(kind) && self.at > 0 => {
                let message = format!("nothing joins {found} to the {} before it", self.describe(self.previous()));
                ("missing-operator", message, r"put an operator such as `/\` between them")
            }
            Kind::Comma => ("unexpected-token", "this comma is in no list".into(), r"join formulas with `/\` or `\/`"),
            _ => ("unexpected-token", format!("{found} cannot stand here"), "remove it, or complete what is before it"),
        };
        error(code, self.span(token), message, hint)
    }

    /// The next token starts no unit. `column` is that of the unit before.
    #[cold]
    #[inline(never)]
    pub(super) fn not_a_unit(&mut self, column: u32) {
        let (token, next) = (self.token(), self.token_at(self.at + 1));
        let (span, found) = (self.span(token), self.describe(token));
        let mut earlier = self.tokens[..self.at].iter().rev().map(|token| token.kind);
        let declares = earlier.find(|kind| !matches!(kind, Kind::Identifier | Kind::Comma));
        let declares = matches!(declares, Some(Kind::Constant | Kind::Variable | Kind::Extends));
        let aligned = token.starts_line && token.column <= column;
        let keywords = FIXED.iter().filter(|(_, kind)| Self::starts_unit(*kind)).map(|(text, _)| *text);
        let keyword = nearest(self.text(token), keywords).filter(|_| aligned && next.kind == Kind::Identifier);
        if token.kind == Kind::Extends {
            let hint = "list all modules in one EXTENDS, right after the header";
            return self.fail("misplaced-extends", span, "EXTENDS can only be the first thing in a module", hint);
        } else if token.kind == Kind::Identifier
            && let Some(keyword) = keyword
        {
            return self.fail(
                "unknown-keyword",
                span,
                format!("{found} is not a keyword"),
                format!("write `{keyword}`"),
            );
        } else if declares && matches!(token.kind, Kind::Op(Op::EQUALS | Op::IN) | Kind::Colon) {
            return self.fail_with(self.declaration_with_value(token));
        }
        self.reject(|parser| match token.kind {
            Kind::Identifier if declares && (!aligned || next.starts_line || next.kind == Kind::Comma) => error(
                "unexpected-token",
                span,
                format!("a comma is missing before {found}"),
                "put commas between names",
            ),
            Kind::Identifier if aligned => {
                let hint = r"write a definition as `Name == value`, and start a comment with `\*`";
                error("unexpected-token", span, format!("{found} starts no definition or declaration"), hint)
            }
            _ => parser.leftover_error(),
        });
    }

    /// Reports the `=` of a definition that starts at `head`, and takes it for `==`.
    #[cold]
    pub(super) fn single_equals(&mut self, head: Token) {
        let left = &self.source.text[head.start as usize..self.previous().end as usize];
        let sign = self.bump();
        let message = format!("a definition is written with `==`, not `{}`", self.text(sign));
        if !self.failed {
            self.report(error("single-equals", self.span(sign), message, format!("write `{left} == ...`")));
        }
    }

    #[cold]
    #[inline(never)]
    pub(super) fn arrow_for_maps_to(&mut self, arrow: Token, form: &str) {
        let message = "a function or record maps with `|->`; `->` is for a set of functions, as in `[S -> T]`";
        self.fail("arrow-for-maps-to", self.span(arrow), message, format!("write it as `{form}`"));
    }

    #[cold]
    #[inline(never)]
    pub(super) fn malformed_brackets(&mut self, opener: Token) {
        let hint = match self.peek() {
            Kind::MapsTo => r"write a function as `[x \in S |-> value]`, and a record as `[name |-> value]`",
            Kind::Comma | Kind::CloseSquare => {
                "write a sequence as `<<a, b>>`, a record as `[a |-> 1]`, and a step that may stutter as `[Next]_vars`"
            }
            _ => return self.unclosed(Kind::CloseSquare, opener),
        };
        self.fail(
            "malformed-brackets",
            self.span(opener),
            "these square brackets hold no function, record or action",
            hint,
        );
    }

    #[cold]
    #[inline(never)]
    pub(super) fn malformed_fairness(&mut self, keyword: Token) {
        let text = self.text(keyword);
        let message = format!("`{text}` starts a fairness condition, which needs a subscript and then one action");
        self.fail("malformed-fairness", self.span(keyword), message, format!("write `{text}vars(Action)`"));
    }

    #[cold]
    #[inline(never)]
    pub(super) fn misplaced_label(&mut self) {
        let hint = "write a label as `name:: expression` or `name(x, y):: expression`";
        self.fail("misplaced-label", self.span(self.token()), "what stands before this `::` is not a label", hint);
    }

    #[cold]
    #[inline(never)]
    pub(super) fn missing_footer(&mut self, module: &Name) {
        let message = format!("module {} is never closed", module.text);
        self.fail("missing-module-end", self.span(self.previous()), message, "end it with a line `====`");
        (self.failed, self.cut_short) = (false, true);
    }

    #[cold]
    #[inline(never)]
    pub(super) fn too_nested(&mut self) {
        let message = format!("this is nested more than {NESTING} levels deep");
        self.fail(
            "too-deeply-nested",
            self.span(self.token()),
            message,
            "move inner parts into definitions of their own",
        );
    }

    #[cold]
    #[inline(never)]
    pub(super) fn too_long(&mut self, start: u32) {
        let message = format!("this chain of operators makes the expression more than {TREE_DEPTH} levels deep");
        let hint = "group its parts with parentheses, or move them into definitions of their own";
        self.fail("chain-too-long", self.since(start), message, hint);
    }
}
