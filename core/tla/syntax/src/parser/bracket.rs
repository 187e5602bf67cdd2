//! What stands in braces, square brackets and angle brackets.

use alloc::boxed::Box;
use alloc::vec;
use alloc::vec::Vec;

use super::Parser;
use super::name::plain_name;
use crate::ast::{Access, Bound, Expr, ExprKind, Name, Update};
use crate::token::{Kind, Op};

impl Parser<'_> {
    /// `[a, b]`
    pub(super) fn indices(&mut self) -> Vec<Expr> {
        let opener = self.bump();
        let indices = self.list(Self::expression);
        self.close(Kind::CloseSquare, opener);
        indices
    }

    pub(super) fn angle_brackets(&mut self) -> ExprKind {
        let opener = self.bump();
        let mut items = if self.peek() == Kind::CloseAngle { Vec::new() } else { self.list(Self::expression) };
        if items.len() == 1 && self.eat(Kind::CloseAngleSub) {
            return ExprKind::Action { angle: true, action: Box::new(items.remove(0)), subscript: self.subscript() };
        }
        self.close(Kind::CloseAngle, opener);
        ExprKind::Tuple(items)
    }

    pub(super) fn braces(&mut self) -> ExprKind {
        let opener = self.bump();
        let binds = self.at_bound();
        let mut items = if self.peek() == Kind::CloseBrace { Vec::new() } else { self.list(Self::expression) };
        let kind = if items.len() == 1 && self.eat(Kind::Colon) {
            self.comprehension(Box::new(items.remove(0)), binds)
        } else {
            ExprKind::Set(items)
        };
        self.close(Kind::CloseBrace, opener);
        kind
    }

    /// The rest of `{first : ...}`. If `first` has the form of a bound it is one, so `{x \in S : x \in T}` filters.
    #[inline(never)]
    fn comprehension(&mut self, mut first: Box<Expr>, binds: bool) -> ExprKind {
        match binds.then(|| take_bound(&mut first)).flatten() {
            Some(bound) => ExprKind::Filter(bound, self.boxed_expression()),
            None => ExprKind::Map(self.bounds(false, r"{x \in S : condition}` or `{expression : x \in S}"), first),
        }
    }

    pub(super) fn square_brackets(&mut self) -> ExprKind {
        let opener = self.bump();
        let kind = match self.peek_ahead(1) {
            Kind::MapsTo if self.at_field_name() => ExprKind::Record(self.fields(Kind::MapsTo)),
            Kind::Colon if self.at_field_name() => ExprKind::RecordSet(self.fields(Kind::Colon)),
            _ if self.at_bound() => self.function(),
            _ => {
                let first = self.boxed_expression();
                if self.eat(Kind::CloseSquareSub) {
                    return ExprKind::Action { angle: false, action: first, subscript: self.subscript() };
                } else if self.eat(Kind::Except) {
                    ExprKind::Except(first, self.list(Self::update))
                } else if self.peek() == Kind::Arrow {
                    self.function_set(first)
                } else {
                    self.malformed_brackets(opener);
                    ExprKind::Error
                }
            }
        };
        self.close(Kind::CloseSquare, opener);
        kind
    }

    #[inline(never)]
    fn fields(&mut self, separator: Kind) -> Vec<(Name, Expr)> {
        let form = if separator == Kind::Colon { "[a : S, b : T]" } else { "[a |-> 1, b |-> 2]" };
        self.list(|parser| {
            let name = parser.field_name();
            parser.expect(separator, form);
            (name, parser.expression())
        })
    }

    #[inline(never)]
    fn function(&mut self) -> ExprKind {
        const FORM: &str = r"[x \in S |-> value]";
        let bounds = self.bounds(false, FORM);
        self.expect(Kind::MapsTo, FORM);
        ExprKind::Function(bounds, self.boxed_expression())
    }

    #[inline(never)]
    fn function_set(&mut self, domain: Box<Expr>) -> ExprKind {
        let arrow = self.bump();
        let range = self.boxed_expression();
        if self.peek() == Kind::Comma && plain_name(&domain).is_some() {
            self.arrow_for_maps_to(arrow, "[a |-> 1, b |-> 2]");
        }
        ExprKind::FunctionSet(domain, range)
    }

    #[inline(never)]
    fn update(&mut self) -> Update {
        const FORM: &str = "[f EXCEPT ![x] = a, !.field = b]";
        let start = self.start();
        self.expect(Kind::Bang, FORM);
        let mut path = Vec::new();
        loop {
            let start = self.start();
            if self.peek() == Kind::OpenSquare {
                path.push(Access::Index(self.indices(), self.since(start)));
            } else if self.eat(Kind::Dot) {
                path.push(Access::Field(self.field_name()));
            } else {
                break;
            }
        }
        if path.is_empty() {
            self.expect(Kind::OpenSquare, FORM);
        }
        self.expect(Kind::Op(Op::EQUALS), FORM);
        Update { path, value: self.expression(), span: self.since(start) }
    }
}

/// Reads `x \in S` or `<<x, y>> \in S` as a bound.
#[inline(never)]
fn take_bound(expr: &mut Expr) -> Option<Box<Bound>> {
    let ExprKind::Apply(operator, operands) = &mut expr.kind else { return None };
    let (names, tuple) = match &operands.first().filter(|_| operator.text == Op::IN.info().name)?.kind {
        ExprKind::Tuple(items) => (items.iter().map(plain_name).collect::<Option<_>>()?, true),
        _ => (vec![plain_name(&operands[0])?], false),
    };
    Some(Box::new(Bound { names, tuple, set: operands.pop() }))
}
