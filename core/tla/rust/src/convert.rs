//! Moves a value from one Rust type to another. The TLA+ value stays the same, and one that does not fit is a panic.

use alloc::boxed::Box;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use crate::code::{Code, Form, Mode, Prec};
use crate::names::{mentions, snake};
use crate::translator::Translator;
use crate::ty::Ty;

impl Translator<'_> {
    pub fn convert(&mut self, code: Code, to: &Ty) -> Code {
        if code.ty == *to {
            return code;
        }
        let Code { ty: from, form } = code;
        let form = match (form, to) {
            (form @ Form::Fail(_), _) => form,
            (Form::If(test, yes, no), _) => Form::If(test, self.boxed(*yes, to), self.boxed(*no, to)),
            (Form::Let(lets, body), _) => Form::Let(lets, self.boxed(*body, to)),
            _ if from == Ty::Never => self.fail("this has no value").form,
            (form, Ty::Union(_)) if let Some(part) = home(to, &from) => {
                let code = self.convert(Code { ty: from, form }, part);
                return self.inject(&code, to);
            }
            (Form::Items(items), _) if keeps_items(&from, to) => self.convert_items(items, &from, to),
            (Form::Pairs(pairs), Ty::Map(key, value)) => {
                Form::Pairs(pairs.into_iter().map(|(k, v)| (self.convert(k, key), self.convert(v, value))).collect())
            }
            (Form::Image(loops, None, body), Ty::Set(item) | Ty::Seq(item)) if from.resembles(to) => {
                Form::Image(loops, None, self.boxed(*body, item))
            }
            (Form::Image(loops, Some(k), v), Ty::Map(key, value)) => {
                Form::Image(loops, Some(self.boxed(*k, key)), self.boxed(*v, value))
            }
            (Form::Image(loops, Some(_), body), Ty::Seq(item)) if matches!(&loops[..], [only] if only.counts) => {
                Form::Image(loops, None, self.boxed(*body, item))
            }
            (form, _) if from.parts().contains(to) => return self.project(&Code { ty: from, form }, to),
            (form, _) => return self.cast(&Code { ty: from, form }, to, "cast"),
        };
        Code { ty: to.clone(), form }
    }

    fn boxed(&mut self, code: Code, to: &Ty) -> Box<Code> {
        self.convert(code, to).into()
    }

    fn convert_items(&mut self, items: Vec<Code>, from: &Ty, to: &Ty) -> Form {
        let items = items.into_iter();
        match to {
            Ty::Set(ty) | Ty::Seq(ty) => Form::Items(items.map(|item| self.convert(item, ty)).collect()),
            Ty::Map(key, value) if items.len() > 0 => {
                let name = |at: usize| match from {
                    Ty::Record(fields) => Code::string(fields[at].0),
                    _ => Code::int(at as i64 + 1),
                };
                Form::Pairs(
                    items
                        .enumerate()
                        .map(|(at, item)| (self.convert(name(at), key), self.convert(item, value)))
                        .collect(),
                )
            }
            _ => Form::Items(items.zip(to.children()).map(|(item, ty)| self.convert(item, ty)).collect()),
        }
    }

    /// By way of the untyped value, with `tla::cast` or `tla::try_cast`.
    pub fn cast(&mut self, code: &Code, to: &Ty, function: &str) -> Code {
        self.risks += usize::from(!to.covers(&code.ty));
        if to.has(&mut |ty| matches!(ty, Ty::Map(key, _) if key.covers(&Ty::Str))) {
            self.catalog.fields_as_strings(&code.ty);
        }
        Code::call(to.clone(), format!("tla::{function}::<{}>({})", self.catalog.name(to), self.borrowed(code)))
    }

    fn inject(&mut self, code: &Code, union: &Ty) -> Code {
        let variant = self.catalog.variant(union, &code.ty);
        if self.catalog.lone(&code.ty).is_some() {
            return Code::call(union.clone(), variant);
        }
        Code::call(union.clone(), format!("{variant}({})", self.owned(code)))
    }

    /// The value of a union as one of its parts.
    pub fn project(&mut self, code: &Code, part: &Ty) -> Code {
        if code.ty == *part {
            return code.clone();
        }
        let variant = self.catalog.variant(&code.ty, part);
        let name = variant.rsplit(':').next().unwrap_or_default();
        let (method, lack) = (format!("as_{}", snake(name).trim_end_matches('_')), format!("is no {name}"));
        self.method(code, (variant.clone(), &method, &lack), &mut |_, it| (it.ty == *part).then_some(it))
    }

    /// The pattern for one part of a union, and the value that it binds.
    pub fn payload(&mut self, union: &Ty, part: &Ty, name: &str) -> (impl Fn(&str) -> String + use<>, Code) {
        let (variant, lone) = (self.catalog.variant(union, part), self.catalog.lone(part));
        let code = lone.map_or_else(|| Code::variable(part.clone(), name), |value| self.catalog.model_value(value));
        let (name, by) = (String::from(name), if part.is_copy() { "" } else { "ref " });
        let pattern = move |body: &str| match lone {
            Some(_) => variant.clone(),
            None if mentions(body, &name) => format!("{variant}({by}{name})"),
            None => format!("{variant}(_)"),
        };
        (pattern, code)
    }

    /// A call of a method of a union, which has an arm for each part that `arm` accepts and panics for the others.
    /// `key` tells it from the union's other methods, and `lack` says what is wrong with the other parts.
    pub fn method(
        &mut self,
        code: &Code,
        (key, name, lack): (String, &str, &str),
        arm: &mut dyn FnMut(&mut Self, Code) -> Option<Code>,
    ) -> Code {
        let mut arms = Vec::new();
        for part in code.ty.parts() {
            let (pattern, payload) = self.payload(&code.ty, part, "it");
            arms.extend(arm(self, payload).map(|value| (pattern, value)));
        }
        if arms.is_empty() {
            return self.fail(&format!("the value {lack}"));
        }
        let ty = Ty::union(arms.iter().map(|arm| arm.1.ty.clone()));
        let is_stored = |value: &Code| matches!(&value.form, Form::Text(text) if !text.temporary);
        let lends = !ty.is_copy() && arms.iter().all(|(_, value)| value.ty == ty && is_stored(value));
        let is_total = arms.len() == code.ty.parts().len();
        let mut body = String::new();
        for (pattern, value) in arms {
            let value = self.convert(value, &ty);
            let value = if lends { self.borrowed(&value) } else { self.owned(&value) };
            body += &format!("{} => {value}, ", pattern(&value));
        }
        if !is_total {
            self.risks += 1;
            body += &format!("_ => panic!(\"{{self:?}} {lack}\"),");
        }
        let result = format!("{}{}", if lends { "&" } else { "" }, self.catalog.name(&ty));
        let name =
            self.catalog.method(&code.ty, key, name, format!("(&self) -> {result} {{ match *self {{ {body} }} }}"));
        self.text(code).part(ty, if lends { Mode::Ref } else { Mode::Owned }, |it| format!("{it}.{name}()"))
    }

    /// Whether the value has a part that passes `test`. It must be simple.
    pub fn either(
        &mut self,
        code: &Code,
        test: &mut dyn FnMut(&mut Self, Code) -> crate::Fallible<Code>,
    ) -> crate::Fallible<Code> {
        let Ty::Union(parts) = &code.ty else { return test(self, code.clone()) };
        let mut tests = Vec::new();
        for part in parts.iter() {
            let height = self.live.len();
            let name = self.variable("it", part);
            let (pattern, payload) = self.payload(&code.ty, part, &name);
            let guard = match test(self, payload)? {
                Code { form: Form::Bool(truth), .. } => truth.then(String::new),
                guard => Some(format!(" if {}", self.owned(&guard))),
            };
            self.live.truncate(height);
            let subject = self.operand(code, Prec::Unary);
            tests.extend(guard.map(|guard| Code::test(format!("matches!({subject}, {}{guard})", pattern(&guard)))));
        }
        Ok(self.junction(false, tests))
    }
}

/// The part of a union that all values of `ty` belong in, if they belong in the union at all.
fn home<'t>(union: &'t Ty, ty: &Ty) -> Option<&'t Ty> {
    let alike: Vec<_> = union.parts().iter().filter(|part| part.resembles(ty)).collect();
    union.parts().iter().find(|part| part.covers(ty)).or(if let [only] = alike[..] { Some(only) } else { None })
}

/// Whether a constructor of one type can be written as a constructor of the other.
fn keeps_items(from: &Ty, to: &Ty) -> bool {
    from.resembles(to) && !matches!((from, to), (Ty::Seq(_) | Ty::Map(..), Ty::Tuple(_) | Ty::Record(_)))
}
