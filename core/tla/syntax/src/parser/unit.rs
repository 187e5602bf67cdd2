//! Modules and their units, and the recovery from an error in a unit.

use alloc::boxed::Box;
use alloc::vec;
use alloc::vec::Vec;
use core::mem::replace;

use super::Parser;
use crate::ast::{Declaration, Definition, DefinitionKind, Instance, Module, Name, Unit, UnitKind};
use crate::token::{Kind, Op};
use crate::{ERRORS, Fixity};

impl Parser<'_> {
    pub fn module(&mut self) -> Module {
        let start = self.start();
        let mut module = self.module_heading();
        let mut column = u32::MAX;
        let mut in_let = false;
        while !matches!(self.peek(), Kind::Footer | Kind::End) {
            let first = self.at;
            if in_let && self.peek() == Kind::In {
                // The recovery took the rest of a LET for definitions of the module.
                self.failed = true;
            } else if module.units.is_empty() && module.extends.is_empty() && self.eat(Kind::Extends) {
                module.extends = self.list(Self::import);
            } else if !self.eat(Kind::Separator) {
                self.unit(&mut module.units, &mut column);
            }
            if self.failed {
                in_let = self.recover(first);
            }
        }
        if !self.eat(Kind::Footer) {
            self.missing_footer(&module.name);
        }
        module.span = self.since(start);
        module
    }

    #[inline(never)]
    fn module_heading(&mut self) -> Module {
        let first = self.at;
        self.unit_column = self.bump().column;
        let name = self.field_name();
        self.expect(Kind::Separator, "---- MODULE Name ----");
        if self.failed {
            self.recover(first);
        }
        Module { span: name.span, name, extends: Vec::new(), units: Vec::new(), words: Vec::new() }
    }

    fn import(&mut self) -> Name {
        let token = self.token();
        self.imports.push(self.text(token));
        // After a stray comma, the keyword that starts the next line is not meant as a module's name.
        if token.starts_line && Self::starts_unit(token.kind) { self.identifier() } else { self.field_name() }
    }

    pub(super) fn starts_unit(kind: Kind) -> bool {
        use Kind::*;
        matches!(kind, Constant | Variable | Recursive | Local | Instance | Assume | Assumption | Theorem | Use | Hide)
            || matches!(kind, Extends | Header | Separator | Footer | End)
    }

    /// Skips the rest of the unit that starts at index `first`, and says whether that leaves a LET open.
    #[inline(never)]
    fn recover(&mut self, first: usize) -> bool {
        self.failed = false;
        if self.errors >= ERRORS {
            self.give_up();
        }
        let unit = self.tokens[first];
        let lets = |kind| i32::from(kind == Kind::Let) - i32::from(kind == Kind::In);
        let mut open_lets: i32 = self.tokens[first..self.at].iter().map(|token| lets(token.kind)).sum();
        if self.at == first {
            self.bump();
        }
        loop {
            let token = self.token();
            // A LET, a proof and a formula with `==` for `=` hold what looks like a unit, but further right.
            let aligned = token.column <= unit.column || (token.kind != Kind::Identifier && unit.kind != Kind::Theorem);
            let starts = token.starts_line && (token.head || Self::starts_unit(token.kind));
            let certain = matches!(token.kind, Kind::Header | Kind::Footer | Kind::End)
                || (token.starts_line && matches!(token.kind, Kind::Theorem | Kind::Separator));
            if certain || (starts && aligned && (open_lets <= 0 || token.column <= unit.column)) {
                return open_lets > 0;
            }
            open_lets += lets(self.bump().kind);
        }
    }

    /// `column` is that of the unit before, and becomes that of this one.
    fn unit(&mut self, units: &mut Vec<Unit>, column: &mut u32) {
        let first = self.token();
        let production: fn(&mut Self) -> Option<UnitKind> = match self.peek() {
            _ if self.at_reserved_definition() => |parser| parser.missing_name_of_unit(),
            Kind::Head | Kind::Local | Kind::Recursive | Kind::Instance => Self::definition_or_instance,
            Kind::Identifier if self.at_single_equals(*column) => Self::definition_or_instance,
            Kind::Constant => |parser| Some(UnitKind::Constants(parser.declarations())),
            Kind::Variable => Self::variables,
            Kind::Assume | Kind::Assumption => Self::assumption,
            Kind::Theorem => Self::theorem,
            Kind::Use => |parser| Some(UnitKind::Use(Box::new(parser.facts()))),
            Kind::Hide => |parser| Some(UnitKind::Hide(Box::new(parser.facts()))),
            Kind::Header => Self::nested_module,
            _ => return self.not_a_unit(*column),
        };
        (*column, self.unit_column, self.height) = (first.column, first.column, 0);
        if let Some(kind) = production(self) {
            units.push(Unit { kind, span: self.since(first.start) });
        }
    }

    fn at_reserved_definition(&self) -> bool {
        self.peek_ahead(1) == Kind::DoubleEquals && self.peek() != Kind::Head && self.is_word(self.token())
    }

    fn missing_name_of_unit(&mut self) -> Option<UnitKind> {
        self.missing_name();
        None
    }

    fn nested_module(&mut self) -> Option<UnitKind> {
        if !self.descend() {
            self.give_up();
            return None;
        }
        let module = Box::new(self.module());
        self.depth -= 1;
        Some(UnitKind::Module(module))
    }

    fn declarations(&mut self) -> Vec<Declaration> {
        self.bump();
        self.list(Self::declaration)
    }

    fn variables(&mut self) -> Option<UnitKind> {
        self.bump();
        Some(UnitKind::Variables(self.list(Self::identifier)))
    }

    /// The `Name ==` of an assumption or theorem.
    fn unit_name(&mut self) -> Option<Name> {
        (self.peek() == Kind::Head && self.peek_ahead(1) == Kind::DoubleEquals).then(|| {
            let name = self.take_name();
            self.bump();
            name
        })
    }

    fn assumption(&mut self) -> Option<UnitKind> {
        let keyword = self.bump();
        let axiom = self.text(keyword) == "AXIOM";
        Some(UnitKind::Assumption { axiom, name: self.unit_name(), body: self.boxed_expression() })
    }

    fn theorem(&mut self) -> Option<UnitKind> {
        self.bump();
        let (name, body) = (self.unit_name(), Box::new(self.statement()));
        Some(UnitKind::Theorem { name, body, proof: self.proof().map(Box::new) })
    }

    /// A definition or a RECURSIVE in a LET or a proof.
    pub(super) fn local_unit(&mut self, units: &mut Vec<Unit>) {
        let first = self.token();
        let outer = replace(&mut self.unit_column, first.column);
        let kind = if self.peek() == Kind::Recursive { self.recursive() } else { self.definition() };
        if let Some(kind) = kind {
            units.push(Unit { kind, span: self.since(first.start) });
        }
        self.unit_column = outer;
    }

    fn recursive(&mut self) -> Option<UnitKind> {
        Some(UnitKind::Recursive(self.declarations()))
    }

    fn definition_or_instance(&mut self) -> Option<UnitKind> {
        let local = self.peek() == Kind::Local;
        match self.peek_ahead(usize::from(local)) {
            Kind::Instance => {
                self.eat(Kind::Local);
                Some(UnitKind::Instance { local, instance: Box::new(self.instance()) })
            }
            Kind::Recursive if !local => self.recursive(),
            _ => self.definition(),
        }
    }

    fn definition(&mut self) -> Option<UnitKind> {
        let mut definition = self.left_side()?;
        match &mut definition.kind {
            DefinitionKind::Operator { params, .. } if self.peek() == Kind::Instance => {
                let params = core::mem::take(params);
                self.instance_definition(params, &mut definition.kind);
            }
            DefinitionKind::Operator { body, .. } | DefinitionKind::Function { body, .. } => *body = self.expression(),
            DefinitionKind::Instance { .. } => {}
        }
        Some(UnitKind::Definition(definition))
    }

    #[inline(never)]
    fn instance_definition(&mut self, params: Vec<Declaration>, kind: &mut DefinitionKind) {
        *kind = DefinitionKind::Instance { params, instance: self.instance() };
    }

    /// A definition up to its `==`, with an error in place of its body.
    #[inline(never)]
    fn left_side(&mut self) -> Option<Box<Definition>> {
        let local = self.eat(Kind::Local);
        if self.peek() != Kind::Head && !self.at_single_equals(u32::MAX) {
            self.expected("a definition", "write `Name == value`");
            return None;
        }
        let operand = |name| Declaration { name, arity: 0 };
        let operator = |parser: &Self, params| DefinitionKind::Operator { params, body: parser.error_expr() };
        let head = self.token();
        let mut name = self.take_name();
        let kind = match self.peek() {
            _ if head.kind != Kind::Identifier => {
                let params = vec![operand(self.identifier())];
                operator(self, params)
            }
            Kind::OpenSquare => {
                let opener = self.bump();
                let bounds = self.bounds(false, r"f[x \in S] == value");
                self.close(Kind::CloseSquare, opener);
                DefinitionKind::Function { bounds, body: self.error_expr() }
            }
            Kind::OpenParen => {
                let opener = self.bump();
                let params = self.list(Self::declaration);
                self.close(Kind::CloseParen, opener);
                operator(self, params)
            }
            Kind::Op(op) if head.head => {
                let mut params = vec![operand(replace(&mut name, self.take_name()))];
                if op.is(Fixity::Infix) {
                    params.push(operand(self.identifier()));
                }
                operator(self, params)
            }
            _ => operator(self, Vec::new()),
        };
        if self.peek() == Kind::Op(Op::EQUALS) || self.text(self.token()) == ":=" {
            self.single_equals(head);
        } else {
            self.expect(Kind::DoubleEquals, "Name == value");
        }
        Some(Box::new(Definition { local, name, kind }))
    }

    /// Whether what comes next would be a definition with `==` for its `=`, and is not indented past `column`.
    #[inline(never)]
    pub(super) fn at_single_equals(&self, column: u32) -> bool {
        if self.peek() != Kind::Identifier || self.token().column > column {
            return false;
        }
        let mut depth = 0;
        for &token in self.tokens[self.at + 1..].iter().take_while(|token| !token.starts_line) {
            match token.kind {
                Kind::OpenParen | Kind::OpenSquare => depth += 1,
                Kind::CloseParen | Kind::CloseSquare if depth > 0 => depth -= 1,
                _ if depth == 0 => return matches!(self.text(token), "=" | ":="),
                _ => {}
            }
        }
        false
    }

    pub(super) fn instance(&mut self) -> Instance {
        let start = self.bump().start;
        let module = self.import();
        let mut substitutions = Vec::new();
        if self.eat(Kind::With) {
            substitutions = self.list(|parser| {
                let name = if matches!(parser.peek(), Kind::Op(_)) { parser.take_name() } else { parser.identifier() };
                parser.expect(Kind::LeftArrow, "INSTANCE M WITH x <- a, y <- b");
                (name, parser.argument())
            });
        }
        Instance { module, substitutions, span: self.since(start) }
    }
}
