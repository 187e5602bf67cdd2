//! Reads an algorithm in either syntax, and stops at the first error.

mod expression;
mod statement;

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::mem;

use ravel_base::{Sources, Span, pasted};
use ravel_tla_syntax::ast::Name;

use crate::expr::Expr;
use crate::lexer::{Lexer, Token};
use crate::macros::Macros;
use crate::tree::{Algorithm, Choice, Routine, RoutineKind, Statement, Strength, Variable};
use crate::{Fallible, fail};

/// The words that end an expression, and that cannot be names.
pub const RESERVED: &[&str] = &[
    "assert",
    "begin",
    "call",
    "define",
    "do",
    "either",
    "else",
    "elsif",
    "end",
    "fair",
    "goto",
    "if",
    "or",
    "print",
    "procedure",
    "process",
    "return",
    "skip",
    "then",
    "variable",
    "variables",
    "while",
    "with",
];

/// What can follow a list of variables.
const SECTIONS: &[&str] = &["begin", "{", "define", "macro", "procedure", "process", "fair"];

struct Parser<'a> {
    lexer: Lexer<'a>,
    token: Token,
    next: Token,
    /// The token before `token`.
    last: Span,
    /// Whether this is the C syntax.
    braces: bool,
    depth: usize,
    in_macro: bool,
    macros: Macros,
    /// The procedures that the routine being read has called.
    calls: Vec<String>,
    algorithm: Algorithm,
}

pub fn parse(sources: &Sources, keyword: Span) -> Fallible<Algorithm> {
    let mut lexer = Lexer::new(&sources[keyword.file].text, Span { start: keyword.end, ..keyword });
    let unread = lexer.clone();
    let (token, next) = (lexer.token(), lexer.token());
    let algorithm = Algorithm { fair: sources.text(keyword) == "--fair", ..Algorithm::default() };
    let (macros, calls) = (Macros::default(), Vec::new());
    Parser { lexer, token, next, last: keyword, braces: false, depth: 0, in_macro: false, macros, calls, algorithm }
        .algorithm(keyword)
        .or_else(|error| refuse_pasted(unread, error.span.map_or(0, |span| span.end)).and(Err(error)))
}

/// A pasted character is a token of its own, so the error that it causes is about some other token, at or before `end`.
fn refuse_pasted(mut lexer: Lexer, end: u32) -> Fallible<()> {
    loop {
        let token = lexer.token();
        let Some(first) = token.text.chars().next().filter(|_| token.span.start <= end) else { return Ok(()) };
        if let Some(what) = pasted::name(first) {
            let message = format!("this is {what} (U+{:04X}), which PlusCal does not have", first as u32);
            return fail(
                "invalid-character",
                token.span,
                message,
                "type it again, here and wherever else the file has one",
            );
        }
    }
}

impl Parser<'_> {
    fn bump(&mut self) -> Token {
        self.last = self.token.span;
        mem::replace(&mut self.token, mem::replace(&mut self.next, self.lexer.token()))
    }

    fn at(&self, texts: &[&str]) -> bool {
        texts.contains(&&*self.token.text)
    }

    fn eat(&mut self, text: &str) -> bool {
        let found = self.token.text == text;
        if found {
            self.bump();
        }
        found
    }

    fn expected<T>(&self, what: &str, hint: impl Into<String>) -> Fallible<T> {
        let (span, message) = match &*self.token.text {
            "" => (self.last, format!("the algorithm's comment ends where {what} should follow")),
            found => (self.token.span, format!("expected {what}, but found `{found}`")),
        };
        fail("pluscal-syntax", span, message, hint)
    }

    /// `form` shows the construct that the token belongs to.
    fn expect(&mut self, text: &str, form: &str) -> Fallible<()> {
        if self.eat(text) { Ok(()) } else { self.expected(&format!("`{text}`"), format!("write `{form}`")) }
    }

    /// Picks the wording for this algorithm's syntax.
    fn form(&self, p: &'static str, c: &'static str) -> &'static str {
        if self.braces { c } else { p }
    }

    fn name(&mut self, what: &str) -> Fallible<Name> {
        if self.at(RESERVED) {
            return self.expected(what, format!("`{}` is a keyword of PlusCal, and cannot be a name", self.token.text));
        } else if !self.token.is_name() {
            return self.expected(what, "a name has letters, digits and `_`, with at least one letter");
        }
        let Token { text, span, .. } = self.bump();
        Ok(Name { text, span })
    }

    /// `end keyword` or `}`, and perhaps a semicolon.
    fn close(&mut self, keyword: &str, start: Span) -> Fallible<()> {
        let closed = if self.braces { self.eat("}") } else { self.eat("end") && self.eat(keyword) };
        if !closed {
            let end = if self.braces { "`}`".into() } else { format!("`end {keyword}`") };
            let error = self.expected(&end, format!("close the {keyword} with {end}"));
            return error.map_err(|error| error.note(start, format!("the {keyword} starts here")).into());
        }
        self.eat(";");
        Ok(())
    }

    /// `(item, item)`
    fn list<T>(&mut self, mut item: impl FnMut(&mut Self) -> Fallible<T>) -> Fallible<Vec<T>> {
        self.expect("(", "Name(a, b)`, or with nothing to pass `Name()")?;
        let mut items = Vec::new();
        while !self.eat(")") {
            if !items.is_empty() && !self.eat(",") {
                return self.expected("`,` or `)`", "separate the items with commas, and close the list with `)`");
            }
            items.push(item(self)?);
        }
        Ok(items)
    }

    fn algorithm(mut self, keyword: Span) -> Fallible<Algorithm> {
        if self.algorithm.fair {
            self.expect("algorithm", "--fair algorithm Name")?;
        }
        if self.at(RESERVED) || self.at(&["{", ""]) {
            return self.expected("the algorithm's name", "write `--algorithm Name`");
        }
        let span = keyword.to(self.bump().span);
        self.algorithm.span = span;
        self.braces = self.eat("{");
        self.algorithm.variables = self.variables(true)?;
        if self.eat("define") {
            let start = self.last;
            if self.braces {
                self.expect("{", "define { Name == ... }")?;
            }
            self.algorithm.definitions = self.tokens(true)?;
            self.close("define", start)?;
        }
        while self.eat("macro") {
            self.macro_definition()?;
        }
        let mut calls = Vec::new();
        while self.eat("procedure") {
            let name = self.name("the procedure's name")?;
            let parameters = self.list(|parser| parser.variable(false))?;
            calls.push(self.routine(name, RoutineKind::Procedure, parameters)?);
        }
        let procedures = calls.len();
        // In version 1.5, a `fair` before the body did the job of `--fair algorithm`.
        if self.at(&["fair"]) && matches!(&*self.next.text, "begin" | "{") {
            self.bump();
            self.algorithm.fair = true;
        }
        while self.at(&["fair", "process"]) {
            let (name, kind) = self.process_head()?;
            calls.push(self.routine(name, kind, Vec::new())?);
        }
        if self.at(&["variable", "variables", "define", "macro", "procedure"]) {
            let hint = "the order is: variables, define, macros, procedures, and then the processes or the body";
            return fail("pluscal-syntax", self.token.span, format!("this `{}` comes too late", self.token.text), hint);
        } else if calls.len() == procedures {
            calls.push(self.routine(Name { text: String::new(), span }, RoutineKind::Main, Vec::new())?);
        }
        if self.braces || self.algorithm.has_processes() {
            self.close("algorithm", span)?;
        }
        self.algorithm.end = self.last.end;
        let names = self.algorithm.procedures().iter().map(|procedure| procedure.name.text.clone());
        let index: BTreeMap<_, _> = names.zip(0..).collect();
        for (routine, calls) in self.algorithm.routines.iter_mut().zip(calls) {
            routine.calls = calls.iter().filter_map(|name| index.get(name).copied()).collect();
        }
        Ok(self.algorithm)
    }

    fn macro_definition(&mut self) -> Fallible<()> {
        let name = self.name("the macro's name")?;
        let parameters = self.list(|parser| parser.name("a parameter"))?;
        self.in_macro = true;
        let body = self.body("macro", name.span)?;
        self.in_macro = false;
        self.macros.define(name, parameters, body)
    }

    fn process_head(&mut self) -> Fallible<(Name, RoutineKind)> {
        let fairness = self.eat("fair").then(|| if self.eat("+") { Strength::Strong } else { Strength::Weak });
        let form = self.form("process Name \\in Set", "process (Name \\in Set)");
        self.expect("process", form)?;
        if self.braces {
            self.expect("(", form)?;
        }
        let name = self.name("the process's name")?;
        let id = self.choice(&name)?;
        if self.braces {
            self.expect(")", form)?;
        }
        Ok((name, RoutineKind::Process { id, fairness }))
    }

    /// Reads what follows the head, and gives the names that it calls.
    fn routine(&mut self, name: Name, kind: RoutineKind, parameters: Vec<Variable>) -> Fallible<Vec<String>> {
        let keyword = match kind {
            RoutineKind::Main => "algorithm",
            RoutineKind::Procedure => "procedure",
            RoutineKind::Process { .. } => "process",
        };
        self.calls.clear();
        let variables = self.variables(keyword == "process")?;
        let body = self.body(keyword, name.span)?;
        self.algorithm.routines.push(Routine { name, kind, parameters, variables, body, calls: Vec::new() });
        Ok(mem::take(&mut self.calls))
    }

    fn body(&mut self, keyword: &str, start: Span) -> Fallible<Vec<Statement>> {
        let open = self.form("begin", "{");
        if !self.eat(open) {
            let hint = format!("declare variables after `variables`, and start the statements with `{open}`");
            return self.expected(&format!("`{open}`"), hint);
        }
        let body = self.statements()?;
        self.close(keyword, start)?;
        Ok(body)
    }

    fn variables(&mut self, allow_sets: bool) -> Fallible<Vec<Variable>> {
        let mut variables = Vec::new();
        if self.eat("variable") || self.eat("variables") {
            while !self.at(SECTIONS) {
                variables.push(self.variable(allow_sets)?);
                if !self.eat(",") && !self.eat(";") && !self.at(SECTIONS) {
                    let hint = "write `variables x = 0, y \\in Set;`, and end the list with `;`";
                    return self.expected("`,` or `;`", hint);
                }
            }
        }
        Ok(variables)
    }

    fn variable(&mut self, allow_sets: bool) -> Fallible<Variable> {
        let name = self.name("a variable's name")?;
        let value = if !self.at(&["=", "\\in", "∈"]) {
            self.algorithm.has_default = true;
            Choice { is_set: false, expr: Expr::generated("defaultInitValue", name.span) }
        } else if allow_sets || self.at(&["="]) {
            self.choice(&name)?
        } else {
            let message = "a procedure's variable cannot start with a choice from a set";
            return fail("pluscal-syntax", self.token.span, message, "give it one value, and choose with `with`");
        };
        Ok(Variable { name, value })
    }

    fn choice(&mut self, name: &Name) -> Fallible<Choice> {
        let is_set = self.eat("\\in") || self.eat("∈");
        if !is_set && !self.eat("=") {
            return self.expected("`=` or `\\in`", format!("write `{0} = value` or `{0} \\in Set`", name.text));
        }
        Ok(Choice { is_set, expr: self.expression()? })
    }
}
