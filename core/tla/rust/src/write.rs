//! Writes expressions in the form that their place needs: owned, borrowed, or as statements.

use alloc::collections::BTreeSet;
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use crate::code::{Code, Form, Loop, Mode, Prec, Text, declare};
use crate::names::{self, literal, mentions, variables};
use crate::translator::Translator;
use crate::ty::Ty;

impl Translator<'_> {
    pub fn text(&mut self, code: &Code) -> Text {
        let block = |text| Text::owned(text, Prec::Block);
        let text = match &code.form {
            Form::Text(text) => return text.clone(),
            Form::Bool(truth) => truth.to_string(),
            Form::Int(number) => {
                // A literal that nothing else gives a type is an `i32`.
                let text = format!("{number}{}", if i32::try_from(*number).is_ok() { "" } else { "_i64" });
                return Text::owned(text, if *number < 0 { Prec::Unary } else { Prec::Postfix });
            }
            Form::Str(id) => self.catalog.string(*id),
            Form::Fail(message) => format!("tla::fail::<{}>({})", self.catalog.name(&code.ty), literal(message)),
            Form::Items(items) if matches!(code.ty, Ty::Record(_)) => {
                let values: Vec<_> = items.iter().map(|item| self.stored(item)).collect();
                let fields = names::fields(self.catalog.members(&code.ty).into_iter().zip(values));
                return block(format!("{} {{ {fields} }}", self.catalog.name(&code.ty)));
            }
            Form::Items(items) => {
                let items: Vec<_> = items.iter().map(|item| self.owned(item)).collect();
                match code.ty {
                    Ty::Tuple(_) => names::tuple(&items),
                    _ if items.is_empty() => self.catalog.name(&code.ty).replacen('<', "::<", 1) + "::new()",
                    Ty::Set(_) => format!("BTreeSet::from([{}])", items.join(", ")),
                    _ => format!("Vec::from([{}])", items.join(", ")),
                }
            }
            Form::Pairs(pairs) => {
                let pair = |(key, value): &(Code, Code)| format!("({}, {})", self.owned(key), self.owned(value));
                format!("BTreeMap::from([{}])", pairs.iter().map(pair).collect::<Vec<_>>().join(", "))
            }
            Form::If(test, yes, no) => {
                let (yes, otherwise) = (self.statements(yes), self.statements(no));
                return block(match no.form {
                    Form::If(..) => format!("if {test} {{ {yes} }} else {otherwise}"),
                    _ => format!("if {test} {{ {yes} }} else {{ {otherwise} }}"),
                });
            }
            Form::Let(lets, body) => {
                let inner = self.text(body);
                let declared: BTreeSet<_> = lets.iter().map(|it| &*it.name).collect();
                if !variables(&inner.text).any(|name| declared.contains(name)) {
                    return inner;
                }
                return block(format!("{{ {} }}", declare(lets, unbraced(own(inner, &body.ty).text))));
            }
            Form::Image(loops, key, value) => return self.image_text(&code.ty, loops, key.as_deref(), value),
        };
        Text::owned(text, Prec::Postfix)
    }

    fn image_text(&mut self, ty: &Ty, loops: &[Loop], key: Option<&Code>, value: &Code) -> Text {
        let entry: Vec<_> = key.into_iter().chain([value]).map(|part| self.owned(part)).collect();
        let (collection, blanks) = match ty {
            Ty::Set(_) => ("BTreeSet", "_"),
            Ty::Seq(_) => ("Vec", "_"),
            _ => ("BTreeMap", "_, _"),
        };
        if let [only] = loops {
            let item = if key.is_some() { names::tuple(&entry) } else { entry.concat() };
            return Text::owned(
                format!("{}.collect::<{collection}<{blanks}>>()", only.adapt("map", &item)),
                Prec::Postfix,
            );
        }
        let nest = |name: &str| {
            let insert = format!("{name}.insert({});", entry.join(", "));
            loops.iter().rev().fold(insert, |body, each| each.around(&body))
        };
        let blank = nest("");
        let name = names::free("all", |name| mentions(&blank, name));
        Text::owned(format!("{{ let mut {name} = {collection}::new(); {} {name} }}", nest(&name)), Prec::Block)
    }

    pub fn owned(&mut self, code: &Code) -> String {
        own(self.text(code), &code.ty).text
    }

    /// An operand that is `Copy`.
    pub fn operand(&mut self, code: &Code, prec: Prec) -> String {
        self.text(code).place().at(prec)
    }

    /// Owned, for a place whose type is declared.
    pub fn stored(&mut self, code: &Code) -> String {
        match code.ty {
            Ty::Set(_) if code.is_empty() => "BTreeSet::new()".into(),
            Ty::Seq(_) if code.is_empty() => "Vec::new()".into(),
            Ty::Map(..) if code.is_empty() => "BTreeMap::new()".into(),
            _ => self.owned(code),
        }
    }

    /// The inside of a block that has this value.
    pub fn statements(&mut self, code: &Code) -> String {
        unbraced(self.owned(code))
    }

    pub fn borrowed(&mut self, code: &Code) -> String {
        match self.text(code) {
            Text { text, mode: Mode::Ref, .. } => text,
            Text { text, prec: Prec::Block, .. } => format!("&{text}"),
            text => format!("&{}", text.at(Prec::Unary)),
        }
    }

    /// As a variable or a parameter holds it.
    pub fn passed(&mut self, code: &Code) -> String {
        if code.ty.is_copy() { self.owned(code) } else { self.borrowed(code) }
    }

    pub fn receiver(&mut self, code: &Code) -> String {
        self.text(code).at(Prec::Postfix)
    }

    /// A call of a function of the support module.
    pub fn support(&mut self, ty: Ty, function: &str, args: &[&Code]) -> Code {
        let args: Vec<_> = args.iter().map(|arg| self.passed(arg)).collect();
        Code::call(ty, format!("tla::{function}({})", args.join(", ")))
    }
}

pub fn own(text: Text, ty: &Ty) -> Text {
    match text.mode {
        Mode::Owned => text,
        _ if ty.is_copy() => text.place(),
        _ => Text::owned(format!("{}.clone()", text.at(Prec::Postfix)), Prec::Postfix),
    }
}

/// An expression that starts with a brace is one block, since a block is put in parentheses as an operand.
fn unbraced(text: String) -> String {
    text.strip_prefix("{ ").and_then(|inside| inside.strip_suffix(" }")).map(Into::into).unwrap_or(text)
}
