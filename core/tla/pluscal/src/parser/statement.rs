//! Statements and their labels.

use alloc::format;
use alloc::string::String;
use alloc::vec;
use alloc::vec::Vec;

use ravel_base::Span;
use ravel_tla_syntax::ast::Name;

use super::{Parser, RESERVED};
use crate::expr::Expr;
use crate::tree::{AfterCall, Assignment, Kind, Label, Modifier, Statement, Variable};
use crate::{Fallible, NESTING, fail, macros};

/// What ends a list of statements.
const CLOSERS: &[&str] = &["end", "else", "elsif", "or", "}", ""];

impl Parser<'_> {
    pub(super) fn statements(&mut self) -> Fallible<Vec<Statement>> {
        let mut block = Vec::new();
        while block.is_empty() || !self.at(CLOSERS) {
            self.statement(&mut block)?;
        }
        Ok(block)
    }

    fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Fallible<T>) -> Fallible<T> {
        self.depth += 1;
        if self.depth > NESTING {
            return macros::too_deep(self.token.span);
        }
        let result = read(self);
        self.depth -= 1;
        result
    }

    /// What a compound statement governs: in the C syntax one statement, which may be a list in braces.
    fn block(&mut self) -> Fallible<Vec<Statement>> {
        self.nested(|parser| {
            if !parser.braces {
                return parser.statements();
            } else if parser.at(&["{"]) {
                return parser.braced();
            }
            let mut block = Vec::new();
            parser.statement(&mut block)?;
            Ok(block)
        })
    }

    fn braced(&mut self) -> Fallible<Vec<Statement>> {
        let start = self.bump().span;
        let block = self.statements()?;
        self.close("block", start)?;
        Ok(block)
    }

    /// A branch of an `if`, which the P syntax allows to be empty.
    fn branch(&mut self) -> Fallible<Vec<Statement>> {
        if !self.braces && self.at(CLOSERS) { Ok(Vec::new()) } else { self.block() }
    }

    fn statement(&mut self, block: &mut Vec<Statement>) -> Fallible<()> {
        let (label, first) = (self.label()?, block.len());
        let start = self.token.span;
        if self.braces && self.at(&["{"]) {
            block.extend(self.nested(Self::braced)?);
        } else if self.at(&["if", "either", "while", "with"]) {
            let keyword = self.bump().text;
            let kind = match &*keyword {
                "if" => self.conditional()?,
                "either" => self.either(start)?,
                "while" => Kind::While(self.test("while", "do")?, self.block()?),
                _ => self.with()?,
            };
            if !self.braces {
                self.close(&keyword, start)?;
            }
            block.push(Statement::new(kind, start.to(self.last)));
        } else {
            self.simple(block)?;
        }
        if let Some(label) = label
            && let Some(second) = block[first].label.replace(label)
        {
            let hint = "remove one of them, or put `skip` between them";
            return fail("misplaced-label", second.name.span, "this statement has two labels", hint);
        }
        Ok(())
    }

    fn label(&mut self) -> Fallible<Option<Label>> {
        if self.next.text != ":" {
            return Ok(None);
        }
        let name = self.name("a label")?;
        if self.in_macro {
            let hint = "label the call of the macro, or make it a procedure";
            return fail("misplaced-label", name.span, "a macro cannot hold a label", hint);
        } else if matches!(&*name.text, "Done" | "Error") {
            let message = format!("`{}` cannot be a label: the translation uses it as a value of `pc`", name.text);
            return fail("misplaced-label", name.span, message, "choose another name");
        }
        self.bump();
        let modifier = if self.eat("+") { Some(Modifier::Plus) } else { self.eat("-").then_some(Modifier::Minus) };
        Ok(Some(Label { name, modifier }))
    }

    /// `(test)`, or in the P syntax `test` and then the word `after`.
    fn test(&mut self, keyword: &str, after: &str) -> Fallible<Expr> {
        if self.braces {
            let form = format!("{keyword} (condition) {{ ... }}");
            self.expect("(", &form)?;
            let test = self.expression()?;
            return self.expect(")", &form).map(|()| test);
        }
        let test = self.expression()?;
        self.expect(after, &format!("{keyword} condition {after} ... end {keyword};")).map(|()| test)
    }

    fn conditional(&mut self) -> Fallible<Kind> {
        let (test, then) = (self.test("if", "then")?, self.branch()?);
        let otherwise = if self.eat("else") {
            self.branch()?
        } else if !self.braces && self.eat("elsif") {
            let start = self.last;
            vec![Statement::new(self.nested(Self::conditional)?, start.to(self.last))]
        } else {
            Vec::new()
        };
        Ok(Kind::If(test, [then, otherwise]))
    }

    fn either(&mut self, start: Span) -> Fallible<Kind> {
        let mut branches = vec![self.block()?];
        while self.eat("or") {
            branches.push(self.block()?);
        }
        if branches.len() == 1 {
            let hint = "add a second branch; `or skip` makes the first one optional";
            return fail("pluscal-syntax", start, "this `either` has no `or`", hint);
        }
        Ok(Kind::Either(branches))
    }

    fn with(&mut self) -> Fallible<Kind> {
        if self.braces {
            self.expect("(", "with (x \\in Set) { ... }")?;
        }
        self.binding()
    }

    /// Each further name of a `with` is a `with` inside the one before.
    fn binding(&mut self) -> Fallible<Kind> {
        let name = self.name("a name")?;
        let value = self.choice(&name)?;
        let separated = self.eat(",") || self.eat(";");
        let end = self.form("do", ")");
        let body = if self.eat(end) {
            self.block()?
        } else if separated {
            let start = self.token.span;
            vec![Statement::new(self.nested(Self::binding)?, start.to(self.last))]
        } else {
            let form = self.form("with x \\in Set do ... end with;", "with (x \\in Set) { ... }");
            return self.expected(&format!("`{end}`"), format!("write `{form}`"));
        };
        Ok(Kind::With(Variable { name, value }, body))
    }

    /// Not inlined, so that its large frame is not among those of nested statements.
    #[inline(never)]
    fn simple(&mut self, block: &mut Vec<Statement>) -> Fallible<()> {
        let (start, place) = (self.token.span, format!("line {}, column {}", self.token.line, self.token.column + 1));
        let mut kind = if self.eat("await") || self.eat("when") {
            Kind::Await(self.expression()?)
        } else if self.eat("print") {
            Kind::Print(self.expression()?)
        } else if self.eat("assert") {
            Kind::Assert(self.expression()?, place, None)
        } else if self.eat("skip") {
            Kind::Skip
        } else if self.eat("return") {
            Kind::Return
        } else if self.eat("goto") {
            let target = self.target()?;
            self.algorithm.has_goto_done |= target.text == "Done";
            Kind::Goto(target)
        } else if self.eat("call") {
            let name = self.name("a procedure's name")?;
            self.calls.push(name.text.clone());
            Kind::Call(name, self.list(Self::expression)?, AfterCall::Continue)
        } else if !self.token.is_name() || self.at(RESERVED) {
            return self.expected("a statement", "write one here; `skip` does nothing");
        } else if self.next.text == "(" {
            return self.macro_call(place, block);
        } else {
            self.assignment()?
        };
        let span = start.to(self.last);
        self.semicolon()?;
        if let Kind::Call(_, _, after) = &mut kind
            && self.at(&["return", "goto"])
        {
            *after = if self.bump().text == "return" { AfterCall::Return } else { AfterCall::Goto(self.target()?) };
            self.semicolon()?;
        }
        block.push(Statement::new(kind, span));
        Ok(())
    }

    fn macro_call(&mut self, place: String, block: &mut Vec<Statement>) -> Fallible<()> {
        let name = self.name("a macro's name")?;
        let arguments = self.list(Self::expression)?;
        block.extend(self.macros.expand(&name, &arguments, &place, self.depth)?);
        self.semicolon()
    }

    fn target(&mut self) -> Fallible<Name> {
        self.algorithm.has_goto = true;
        if self.eat("\"Done\"") { Ok(Name { text: "Done".into(), span: self.last }) } else { self.name("a label") }
    }

    fn assignment(&mut self) -> Fallible<Kind> {
        let mut parts = Vec::new();
        loop {
            let variable = self.name("a variable's name")?;
            let path = if self.at(&["[", "."]) { self.tokens(false)? } else { Expr::default() };
            if !self.eat(":=") && !self.eat("≔") {
                let hint = format!("assign with `{} := value`; `=` compares, and `\\/` means or", variable.text);
                return self.expected("`:=`", hint);
            }
            let value = self.expression()?;
            parts.push(Assignment { variable, path, value });
            if !self.eat("||") && !self.eat("‖") {
                return Ok(Kind::Assign(parts));
            }
        }
    }

    fn semicolon(&mut self) -> Fallible<()> {
        if self.eat(";") || self.at(CLOSERS) || self.at(&["{"]) {
            Ok(())
        } else if self.token.is_name() {
            fail("pluscal-syntax", self.last, "a `;` is missing after this statement", "end it with `;`")
        } else {
            self.expected("`;`", "end each statement with `;`, and join simultaneous assignments with `||`")
        }
    }
}
