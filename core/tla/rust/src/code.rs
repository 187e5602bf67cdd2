//! Rust expressions with their types.
//!
//! Constructors and branches stay in parts until they are written, so that they can be built at the type that their
//! use needs. Every variable of the generated code holds its value if that is `Copy`, and a reference to it otherwise.

use alloc::boxed::Box;
use alloc::collections::BTreeSet;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use ravel_tla_resolve::StringId;

use crate::names::{mentions, variables};
use crate::ty::Ty;

#[derive(Clone)]
pub struct Code {
    pub ty: Ty,
    pub form: Form,
}

#[derive(Clone)]
pub enum Form {
    Text(Text),
    Bool(bool),
    Int(i64),
    Str(StringId),
    /// A panic, with this message, where `ravel check` has an evaluation error.
    Fail(String),
    /// A set, a sequence, a tuple or a record, as the type says.
    Items(Vec<Code>),
    Pairs(Vec<(Code, Code)>),
    If(String, Box<Code>, Box<Code>),
    Let(Vec<Let>, Box<Code>),
    /// The set or the sequence of a value for each turn of the loops, or with a key their map.
    Image(Vec<Loop>, Option<Box<Code>>, Box<Code>),
}

/// How tightly an expression holds together.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Prec {
    Block,
    Or,
    And,
    Compare,
    Unary,
    Postfix,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    Owned,
    Place,
    Ref,
}

#[derive(Clone)]
pub struct Text {
    pub text: String,
    pub prec: Prec,
    pub mode: Mode,
    /// Whether it borrows from a value that ends with the statement.
    pub temporary: bool,
}

impl Text {
    pub fn owned(text: String, prec: Prec) -> Text {
        Text { text, prec, mode: Mode::Owned, temporary: true }
    }

    pub fn at(&self, prec: Prec) -> String {
        if self.prec < prec { format!("({})", self.text) } else { self.text.clone() }
    }

    /// The value itself, and not a reference to it.
    pub fn place(self) -> Text {
        match self.mode {
            Mode::Ref => {
                Text { text: format!("*{}", self.at(Prec::Unary)), prec: Prec::Unary, mode: Mode::Place, ..self }
            }
            _ => self,
        }
    }

    /// A part of this value. `write` takes the receiver.
    pub fn part(&self, ty: Ty, mode: Mode, write: impl FnOnce(String) -> String) -> Code {
        let text = write(self.at(Prec::Postfix));
        let temporary = self.temporary || mode == Mode::Owned;
        Code { ty, form: Form::Text(Text { text, prec: Prec::Postfix, mode, temporary }) }
    }
}

impl Code {
    pub fn new(ty: Ty, text: String, prec: Prec) -> Code {
        Code { ty, form: Form::Text(Text::owned(text, prec)) }
    }

    pub fn call(ty: Ty, text: String) -> Code {
        Code::new(ty, text, Prec::Postfix)
    }

    pub fn test(text: String) -> Code {
        Code::call(Ty::Bool, text)
    }

    pub fn lasting(ty: Ty, text: String, mode: Mode) -> Code {
        Code { ty, form: Form::Text(Text { text, prec: Prec::Postfix, mode, temporary: false }) }
    }

    pub fn variable(ty: Ty, name: &str) -> Code {
        let mode = if ty.is_copy() { Mode::Place } else { Mode::Ref };
        Code::lasting(ty, name.into(), mode)
    }

    pub fn bool(truth: bool) -> Code {
        Code { ty: Ty::Bool, form: Form::Bool(truth) }
    }

    pub fn int(number: i64) -> Code {
        Code { ty: Ty::Int, form: Form::Int(number) }
    }

    pub fn string(id: StringId) -> Code {
        Code { ty: Ty::Str, form: Form::Str(id) }
    }

    pub fn tuple(items: Vec<Code>) -> Code {
        Code { ty: Ty::Tuple(items.iter().map(|item| item.ty.clone()).collect()), form: Form::Items(items) }
    }

    pub fn after(self, lets: Vec<Let>) -> Code {
        if lets.is_empty() { self } else { Code { ty: self.ty.clone(), form: Form::Let(lets, self.into()) } }
    }

    pub fn is_literal(&self) -> bool {
        matches!(self.form, Form::Bool(_) | Form::Int(_) | Form::Str(_))
    }

    /// Whether it is a literal or a path, which costs nothing to repeat.
    pub fn is_simple(&self) -> bool {
        let is_path = |text: &str| text.chars().all(|c| c.is_ascii_alphanumeric() || "_.:".contains(c));
        self.is_literal() || matches!(&self.form, Form::Text(it) if is_path(&it.text))
    }

    pub fn is_empty(&self) -> bool {
        matches!(&self.form, Form::Items(items) if items.is_empty())
    }
}

#[derive(Clone)]
pub struct Let {
    pub name: String,
    pub value: String,
}

/// `code`, after those of the variables that it needs.
pub fn declare(lets: &[Let], code: String) -> String {
    if lets.is_empty() {
        return code;
    }
    let (mut needed, mut lines) = (BTreeSet::from_iter(variables(&code)), Vec::new());
    for Let { name, value } in lets.iter().rev() {
        if needed.contains(&**name) {
            needed.extend(variables(value));
            lines.push(format!("let {name} = {value}; "));
        }
    }
    lines.into_iter().rev().collect::<String>() + &code
}

/// A variable that goes through a set.
#[derive(Clone)]
pub struct Loop {
    pub name: String,
    pub ty: Ty,
    /// What follows `in`.
    pub source: String,
    pub iterator: String,
    /// The iterator in TLA+'s order, if that is not the set's own.
    pub sorted: Option<String>,
    /// Whether the iterator gives references.
    pub borrows: bool,
    /// Whether the set is `1..n`.
    pub counts: bool,
}

impl Loop {
    pub fn item(&self) -> Code {
        Code::variable(self.ty.clone(), &self.name)
    }

    pub fn in_order(self) -> Loop {
        match self.sorted.clone() {
            Some(sorted) => Loop { source: sorted.clone(), iterator: sorted, ..self },
            None => self,
        }
    }

    /// `lent` is for an adapter that passes a reference to each item.
    pub fn pattern(&self, body: &str, lent: bool) -> String {
        let depth = usize::from(lent) + usize::from(self.borrows && self.ty.is_copy());
        if mentions(body, &self.name) { "&".repeat(depth) + &self.name } else { "_".into() }
    }

    pub fn around(&self, body: &str) -> String {
        format!("for {} in {} {{ {body} }}", self.pattern(body, false), self.source)
    }

    /// A call of an iterator's method with a closure.
    pub fn adapt(&self, method: &str, body: &str) -> String {
        format!("{}.{method}(|{}| {body})", self.iterator, self.pattern(body, matches!(method, "filter" | "find")))
    }

    /// The items that pass the test, in a collection.
    pub fn keep(&self, test: &str, collection: &str) -> String {
        let own = match (self.borrows, self.ty.is_copy()) {
            (false, _) => "",
            (true, true) => ".copied()",
            (true, false) => ".cloned()",
        };
        format!("{}{own}.collect::<{collection}<_>>()", self.adapt("filter", test))
    }
}
