//! Names and what is built from them: applications, arguments, paths, labels and declarations.

use alloc::boxed::Box;
use alloc::string::String;
use alloc::vec;
use alloc::vec::Vec;
use core::mem::replace;

use super::Parser;
use crate::Fixity;
use crate::ast::{Declaration, Expr, ExprKind, Label, Name, Selector};
use crate::token::{Kind, Op, Token};

/// The name that an expression is, if it is nothing more.
pub fn plain_name(expr: &Expr) -> Option<Name> {
    match &expr.kind {
        ExprKind::Apply(name, arguments) if arguments.is_empty() => Some(name.clone()),
        _ => None,
    }
}

impl Parser<'_> {
    /// The next token as a name, whatever it is.
    pub(super) fn take_name(&mut self) -> Name {
        let token = self.bump();
        let text = match (token.kind, self.text(token)) {
            (Kind::Op(op), _) => op.info().name,
            (_, "ℕ") => "Nat",
            (_, "ℤ") => "Int",
            (_, "ℝ") => "Real",
            (_, text) => text,
        };
        Name { text: text.into(), span: self.span(token) }
    }

    pub(super) fn operator_name(&self, op: Op, token: Token) -> Name {
        Name { text: op.info().name.into(), span: self.span(token) }
    }

    pub(super) fn no_name(&self) -> Name {
        Name { text: String::new(), span: self.since(self.start()) }
    }

    pub(super) fn identifier(&mut self) -> Name {
        if self.peek() == Kind::Identifier {
            return self.take_name();
        }
        self.missing_name();
        self.no_name()
    }

    /// Whether the token is an identifier or a reserved word.
    pub(super) fn is_word(&self, token: Token) -> bool {
        token.kind == Kind::Identifier || self.text(token).starts_with(|c: char| c.is_ascii_uppercase())
    }

    pub(super) fn at_field_name(&self) -> bool {
        let kind = self.peek();
        kind == Kind::Underscore || (!matches!(kind, Kind::Hidden | Kind::Head) && self.is_word(self.token()))
    }

    /// A field or a module may have a reserved word for its name.
    pub(super) fn field_name(&mut self) -> Name {
        if self.at_field_name() { self.take_name() } else { self.identifier() }
    }

    /// `x`, `F(a)`, `+(a, b)`, `<1>a`, or a path that starts with one of them.
    pub(super) fn application(&mut self) -> ExprKind {
        let name = if self.peek() == Kind::StepName { self.step_reference() } else { self.take_name() };
        let arguments = self.arguments();
        if self.at_selector() { self.path(name, arguments) } else { ExprKind::Apply(name, arguments) }
    }

    /// `I!=(a, b)` selects the operator `=`, but `a != b` is a slip.
    fn at_selector(&self) -> bool {
        self.peek() == Kind::Bang && {
            let selects = matches!(self.peek_ahead(2), Kind::OpenParen | Kind::Comma | Kind::CloseParen);
            !self.at_bang_equals() || (selects && self.previous().end == self.start())
        }
    }

    #[inline(never)]
    fn path(&mut self, name: Name, arguments: Vec<Expr>) -> ExprKind {
        let mut parts = vec![Selector::Name(name, arguments)];
        while self.at_selector() {
            self.bump();
            let (token, span) = (self.token(), self.span(self.token()));
            let part = match self.peek() {
                Kind::Identifier | Kind::Op(_) => {
                    parts.push(Selector::Name(self.take_name(), self.arguments()));
                    continue;
                }
                Kind::OpenParen => {
                    parts.push(Selector::Arguments(self.arguments(), self.since(span.start)));
                    continue;
                }
                Kind::Number => {
                    Selector::Position(self.integer(token).and_then(|n| n.try_into().ok()).unwrap_or(u32::MAX), span)
                }
                Kind::OpenAngle => Selector::Left(span),
                Kind::CloseAngle => Selector::Right(span),
                Kind::Colon => Selector::Colon(span),
                Kind::At => Selector::At(span),
                _ => {
                    self.expected("a name after `!`", "write `Instance!Name`, or `[f EXCEPT ![x] = value]`");
                    return ExprKind::Error;
                }
            };
            self.bump();
            parts.push(part);
        }
        ExprKind::Path(parts)
    }

    /// `(a, b)`, or nothing.
    fn arguments(&mut self) -> Vec<Expr> {
        if self.peek() != Kind::OpenParen {
            return Vec::new();
        }
        let opener = self.bump();
        let arguments = self.list(Self::argument);
        self.close(Kind::CloseParen, opener);
        arguments
    }

    /// An expression, a LAMBDA or an operator symbol.
    pub(super) fn argument(&mut self) -> Expr {
        match self.peek() {
            Kind::Lambda => self.nested(Self::lambda),
            Kind::Op(op) if self.stands_alone(op) => self.nested(Self::operator_argument),
            _ => self.expression(),
        }
    }

    fn stands_alone(&self, op: Op) -> bool {
        let next = self.peek_ahead(1);
        if Self::as_prefix(op).is_some() || self.is_bullet(self.token()) {
            !Self::starts_expression(next)
        } else {
            !matches!(next, Kind::OpenParen | Kind::Bang) && (next == Kind::StepName || !Self::starts_expression(next))
        }
    }

    #[inline(never)]
    fn operator_argument(&mut self) -> ExprKind {
        if self.peek() == Kind::Op(Op::TIMES) {
            let (message, hint) = (r"`\X` cannot be passed as an operator", r"pass `LAMBDA a, b : a \X b`");
            self.fail("unexpected-token", self.span(self.token()), message, hint);
        }
        ExprKind::Apply(self.take_name(), Vec::new())
    }

    #[inline(never)]
    fn lambda(&mut self) -> ExprKind {
        self.bump();
        let params = self.list(Self::identifier);
        self.expect(Kind::Colon, "LAMBDA x, y : expression");
        ExprKind::Lambda(params, self.boxed_expression())
    }

    /// Turns the application before `::` into a label, and reads its body.
    #[inline(never)]
    pub(super) fn label(&mut self, base: usize, kind: &mut ExprKind) {
        let ExprKind::Apply(name, arguments) = replace(kind, ExprKind::Error) else { return self.misplaced_label() };
        let Some(params) = arguments.iter().map(plain_name).collect() else { return self.misplaced_label() };
        self.bump();
        let start = self.start();
        let label = Box::new(Label { name, params, body: self.expression() });
        let open = label.body.span.start == start
            && match &label.body.kind {
                ExprKind::Apply(operator, _) => operator.span.start > start,
                ExprKind::Junction { bulleted, .. } => !bulleted,
                _ => false,
            };
        // SANY compares with the last operator that it read, not with the body's outermost.
        if open
            && let (Some(outer), Some(inner)) = (self.waiting(base), self.last_operator)
            && !inner.binds_tighter_than(outer.op)
        {
            let message = "this label takes in all that follows it, so it changes how the operators group";
            self.fail("misplaced-label", label.name.span, message, "put the label and its expression in parentheses");
        }
        *kind = ExprKind::Label(label);
    }

    /// `x`, `F(_, _)`, `_ + _`, `-. _` or `_ ^+`.
    pub(super) fn declaration(&mut self) -> Declaration {
        match self.peek() {
            Kind::Op(op) if op.is(Fixity::Prefix) && self.peek_ahead(1) == Kind::Underscore => {
                let name = self.take_name();
                self.bump();
                Declaration { name, arity: 1 }
            }
            Kind::Underscore if matches!(self.peek_ahead(1), Kind::Op(op) if !op.is(Fixity::Prefix)) => {
                self.bump();
                let infix = matches!(self.peek(), Kind::Op(op) if op.is(Fixity::Infix));
                let name = self.take_name();
                if infix {
                    self.expect(Kind::Underscore, "_ + _");
                }
                Declaration { name, arity: 1 + u32::from(infix) }
            }
            _ => {
                let (name, mut arity) = (self.identifier(), 0);
                if self.peek() == Kind::OpenParen {
                    let opener = self.bump();
                    arity = self.list(|parser| parser.expect(Kind::Underscore, "Name(_, _)")).len() as u32;
                    self.close(Kind::CloseParen, opener);
                }
                Declaration { name, arity }
            }
        }
    }
}
