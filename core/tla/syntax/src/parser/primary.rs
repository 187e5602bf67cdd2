//! Operands: literals, bulleted lists, and the constructs that a keyword opens.

use alloc::boxed::Box;
use alloc::vec::Vec;

use super::Parser;
use super::expression::junction;
use crate::ast::{Expr, ExprKind, Quantifier, Selector};
use crate::lexer::{radix, string_value};
use crate::token::{Kind, Op, Token};

impl Parser<'_> {
    /// Whether an expression can start with this kind of token.
    pub(super) fn starts_expression(kind: Kind) -> bool {
        use Kind::*;
        matches!(kind, Identifier | Number | String | Op(_) | StepName | At | If | Case | Let | Choose)
            || matches!(kind, Forall | Exists | TemporalForall | TemporalExists | WeakFair | StrongFair)
            || matches!(kind, OpenParen | OpenSquare | OpenBrace | OpenAngle)
    }

    /// `\land` and `\lor` are the same operators, but no bullets.
    pub(super) fn is_bullet(&self, token: Token) -> bool {
        matches!(token.kind, Kind::Op(Op::AND | Op::OR)) && !self.text(token).starts_with(r"\l")
    }

    /// The productions are called through a pointer, which keeps their locals out of this frame.
    pub(super) fn primary(&mut self, base: usize) -> Expr {
        let start = self.start();
        let production: fn(&mut Self) -> ExprKind = match self.peek() {
            Kind::OpenParen => return self.parenthesized(),
            Kind::Identifier | Kind::StepName => Self::application,
            Kind::Op(_) if self.is_bullet(self.token()) => Self::bulleted_list,
            Kind::Op(_) if matches!(self.peek_ahead(1), Kind::OpenParen | Kind::Bang) => Self::application,
            Kind::Number => Self::number,
            Kind::String => Self::string,
            Kind::At => Self::at_sign,
            Kind::OpenSquare => Self::square_brackets,
            Kind::OpenBrace => Self::braces,
            Kind::OpenAngle => Self::angle_brackets,
            Kind::If => Self::conditional,
            Kind::Case => Self::case,
            Kind::Let => Self::let_in,
            Kind::Choose => Self::choose,
            Kind::Forall => |parser| parser.quantified(Quantifier::Forall),
            Kind::Exists => |parser| parser.quantified(Quantifier::Exists),
            Kind::TemporalForall => |parser| parser.quantified(Quantifier::TemporalForall),
            Kind::TemporalExists => |parser| parser.quantified(Quantifier::TemporalExists),
            Kind::WeakFair | Kind::StrongFair => Self::fairness,
            _ => Self::missing_expression,
        };
        let mut kind = production(self);
        if self.peek() == Kind::DoubleColon {
            self.label(base, &mut kind);
        }
        Expr { kind, span: self.since(start) }
    }

    fn parenthesized(&mut self) -> Expr {
        let opener = self.bump();
        let inner = self.expression();
        self.close(Kind::CloseParen, opener);
        inner
    }

    fn number(&mut self) -> ExprKind {
        let token = self.bump();
        if self.peek() == Kind::Dot && self.peek_ahead(1) == Kind::Number {
            self.at += 2;
            return ExprKind::Number;
        }
        self.integer(token).map_or(ExprKind::Number, ExprKind::Int)
    }

    pub(super) fn integer(&self, token: Token) -> Option<i64> {
        let text = self.text(token);
        match *text.as_bytes() {
            [b'\\', letter, ..] => i64::from_str_radix(&text[2..], radix(letter)?).ok(),
            _ => text.parse().ok(),
        }
    }

    fn string(&mut self) -> ExprKind {
        let token = self.bump();
        ExprKind::String(string_value(self.text(token)))
    }

    fn at_sign(&mut self) -> ExprKind {
        self.bump();
        ExprKind::At
    }

    /// An item runs up to the first token in or left of its bullet's column. The same bullet there starts the next.
    fn bulleted_list(&mut self) -> ExprKind {
        let (first, outer) = (self.token(), self.bullet);
        let Some(junction) = (if let Kind::Op(op) = first.kind { junction(op) } else { None }) else {
            return self.missing_expression();
        };
        let mut items = Vec::new();
        loop {
            let bullet = self.bump();
            self.bullet = Some(bullet);
            items.push(self.expression());
            let next = self.token();
            if self.failed || !self.is_bullet(next) {
                break;
            }
            if next.kind != first.kind || next.column != first.column {
                self.ended_lists.push((self.at, bullet));
                break;
            }
        }
        self.bullet = outer;
        ExprKind::Junction { junction, bulleted: true, items }
    }

    fn conditional(&mut self) -> ExprKind {
        const FORM: &str = "IF condition THEN a ELSE b";
        let opener = self.bump();
        let condition = self.boxed_expression();
        self.expect_keyword(Kind::Then, opener, FORM);
        let then = self.boxed_expression();
        self.expect_keyword(Kind::Else, opener, FORM);
        ExprKind::If(condition, then, self.boxed_expression())
    }

    #[inline(never)]
    pub(super) fn boxed_expression(&mut self) -> Box<Expr> {
        Box::new(self.expression())
    }

    fn case(&mut self) -> ExprKind {
        const FORM: &str = "CASE p -> a [] q -> b [] OTHER -> c";
        self.bump();
        let mut arms = Vec::new();
        loop {
            let guard = self.expression();
            self.expect(Kind::Arrow, FORM);
            arms.push((guard, self.expression()));
            if !self.eat(Kind::Op(Op::BOX)) {
                return ExprKind::Case { arms, other: None };
            }
            if self.eat(Kind::Other) {
                self.expect(Kind::Arrow, FORM);
                return ExprKind::Case { arms, other: Some(self.boxed_expression()) };
            }
        }
    }

    fn let_in(&mut self) -> ExprKind {
        let unclosed = self.unclosed_lets.binary_search(&self.at).is_ok();
        let opener = self.bump();
        let mut units = Vec::new();
        let mut column = u32::MAX;
        while !(unclosed && self.token().column <= self.unit_column)
            && (matches!(self.peek(), Kind::Head | Kind::Local | Kind::Recursive) || self.at_single_equals(column))
        {
            column = self.token().column;
            self.local_unit(&mut units);
        }
        if units.is_empty() {
            self.expected("a definition", "write `LET name == value IN expression`");
        }
        self.expect_keyword(Kind::In, opener, "LET name == value IN expression");
        ExprKind::Let(units, self.boxed_expression())
    }

    /// What follows `]_`, `>>_`, `WF_` or `SF_`: a name, or something in brackets.
    pub(super) fn subscript(&mut self) -> Box<Expr> {
        if self.peek() == Kind::OpenParen {
            return Box::new(self.parenthesized());
        }
        Box::new(self.nested(|parser| match parser.peek() {
            Kind::Identifier => parser.application(),
            Kind::OpenSquare => parser.square_brackets(),
            Kind::OpenBrace => parser.braces(),
            Kind::OpenAngle => parser.angle_brackets(),
            _ => {
                parser.expected("a subscript", "write a name such as `vars`, or a tuple such as `<<x, y>>`");
                ExprKind::Error
            }
        }))
    }

    fn fairness(&mut self) -> ExprKind {
        let strong = self.bump().kind == Kind::StrongFair;
        let first = self.at;
        let mut subscript = self.subscript();
        if self.peek() == Kind::OpenParen {
            return ExprKind::Fairness { strong, subscript, action: Box::new(self.parenthesized()) };
        }
        // `WF_vars(A)` has been read as a call of `vars`.
        let call = match &mut subscript.kind {
            ExprKind::Apply(name, arguments) => Some((name, arguments)),
            ExprKind::Path(parts) => match parts.last_mut() {
                Some(Selector::Name(name, arguments)) => Some((name, arguments)),
                _ => None,
            },
            _ => None,
        };
        if self.tokens[first].kind == Kind::Identifier
            && let Some((name, arguments)) = call
            && arguments.len() == 1
        {
            subscript.span.end = name.span.end;
            let action = Box::new(arguments.remove(0));
            return ExprKind::Fairness { strong, subscript, action };
        }
        self.malformed_fairness(self.tokens[first - 1]);
        ExprKind::Error
    }
}
