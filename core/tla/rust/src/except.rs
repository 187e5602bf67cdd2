//! EXCEPT, as changes in place. A key outside the domain changes nothing, and its new value is not evaluated.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use ravel_tla_resolve::{ExprId, Update};

use crate::Fallible;
use crate::code::{Code, Form, Mode, Prec, Text, declare};
use crate::names::{literal, mentions};
use crate::scope::Context;
use crate::translator::Translator;
use crate::ty::Ty;

/// What is changed: a path, or a variable that holds a `&mut`.
#[derive(Clone, Copy)]
enum Spot<'s> {
    Path(&'s str),
    Lent(&'s str),
}

impl Translator<'_> {
    pub fn except(&mut self, function: ExprId, updates: &[Update], context: &Context) -> Fallible<Code> {
        let base = self.value(function, context)?;
        if !base.ty.parts().iter().any(Ty::is_function) {
            return Ok(self.fail("EXCEPT needs a function"));
        }
        let mut ty = base.ty.clone();
        for update in updates {
            let keys = self.values(&update.path, context)?;
            ty = self.widened(&ty, &keys, Some((update, context)))?;
        }
        let (base, name) = (self.convert(base, &ty), self.variable("changed", &ty));
        match self.changes(&name, &ty, updates, context)? {
            Some(changes) if changes.is_empty() => Ok(base),
            Some(changes) => Ok(Code::new(
                ty,
                format!("{{ let mut {name} = {}; {changes} {name} }}", self.owned(&base)),
                Prec::Block,
            )),
            None => Err(self.unsupported()),
        }
    }

    /// The statements, unless the type cannot be indexed by the keys.
    pub fn changes(&mut self, path: &str, ty: &Ty, updates: &[Update], context: &Context) -> Fallible<Option<String>> {
        let mut all = String::new();
        for update in updates {
            let keys = self.values(&update.path, context)?;
            if self.widened(ty, &keys, None)? != *ty {
                return Ok(None);
            }
            all += &self.at(update.value, |this| this.change(Spot::Path(path), ty, &keys, (update, context)))?;
        }
        Ok(Some(all))
    }

    /// A type that can be indexed by the keys, and that has room for the update's value.
    fn widened(&mut self, ty: &Ty, keys: &[Code], update: Option<(&Update, &Context)>) -> Fallible<Ty> {
        let Some((key, rest)) = keys.split_first() else {
            let Some((update, context)) = update else { return Ok(ty.clone()) };
            let scope = context.scope.with(update.at, Code::variable(ty.clone(), "state"));
            return Ok(ty.join(&self.value(update.value, &context.within(scope))?.ty));
        };
        let mut parts = Vec::new();
        for part in ty.parts() {
            let is_open = matches!(part, Ty::Tuple(_) | Ty::Record(_)) && !key.is_literal();
            let part = if is_open && key.ty.covers(&part.entries().0) { part.indexable() } else { part.clone() };
            parts.push(match (&part, part.position(key)) {
                (Ty::Map(keys, value), _) => Ty::Map(keys.clone(), self.widened(value, rest, update)?.into()),
                (Ty::Seq(item), _) => Ty::seq(self.widened(item, rest, update)?),
                (Ty::Tuple(items), Some(at)) => {
                    let mut items = items.to_vec();
                    items[at] = self.widened(&items[at], rest, update)?;
                    Ty::Tuple(items.into())
                }
                (Ty::Record(fields), Some(at)) => {
                    let mut fields = fields.to_vec();
                    fields[at].1 = self.widened(&fields[at].1, rest, update)?;
                    Ty::Record(fields.into())
                }
                _ => part,
            });
        }
        Ok(Ty::union(parts))
    }

    fn change(&mut self, spot: Spot, ty: &Ty, keys: &[Code], job: (&Update, &Context)) -> Fallible<String> {
        let (path, place, lent) = match spot {
            Spot::Path(path) => (path, path.into(), format!("&mut {path}")),
            Spot::Lent(name) => (name, format!("*{name}"), name.into()),
        };
        let Some((key, rest)) = keys.split_first() else {
            let ((update, context), mut lets) = (job, Vec::new());
            let old = Text { text: place.clone(), prec: Prec::Unary, mode: Mode::Place, temporary: false };
            let old = self.bind("old", Code { ty: ty.clone(), form: Form::Text(old) }, &mut lets);
            let new = self.typed(update.value, ty, &context.within(context.scope.with(update.at, old)))?;
            return Ok(declare(&lets, format!("{place} = {};", self.stored(&new))));
        };
        let misfit = format!("tla::fail::<()>({})", literal(&self.message("EXCEPT needs a function")));
        let (keys_ty, item) = match ty {
            Ty::Map(key, value) => (Ty::clone(key), value),
            Ty::Seq(item) => (Ty::Int, item),
            Ty::Tuple(_) | Ty::Record(_) => {
                let Some(at) = ty.position(key) else { return Ok(String::new()) };
                let path = format!("{path}.{}", self.field(ty, at));
                return self.change(Spot::Path(&path), ty.children()[at], rest, job);
            }
            Ty::Union(parts) => {
                let (mut arms, name) = (String::new(), self.variable("part", ty));
                for part in parts.iter().filter(|part| part.is_function()) {
                    let body = self.change(Spot::Lent(&name), part, keys, job)?;
                    let bound = if mentions(&body, &name) { &name } else { "_" };
                    arms += &format!("{}({bound}) => {{ {body} }} ", self.catalog.variant(ty, part));
                }
                if !parts.iter().all(Ty::is_function) {
                    self.risks += 1;
                    arms += &format!("_ => {misfit},");
                }
                return Ok(format!("match {lent} {{ {arms} }}"));
            }
            _ => return Ok(misfit + ";"),
        };
        let (name, risks) = (self.variable("entry", item), self.risks);
        let body = self.change(Spot::Lent(&name), item, rest, job)?;
        let find = |key: &str, is_ref: bool| match ty {
            Ty::Map(..) => format!("{path}.get_mut({}{key})", if is_ref { "" } else { "&" }),
            _ => format!("tla::at_mut({lent}, {key})"),
        };
        let found = if keys_ty.covers(&key.ty) {
            let key = self.convert(key.clone(), &keys_ty);
            let key = if let Ty::Map(..) = ty { self.borrowed(&key) } else { self.owned(&key) };
            let plain = body.strip_prefix(&format!("*{name} = ")).and_then(|value| value.strip_suffix(';'));
            if let (Ty::Map(..), Some(value), true) = (ty, plain, self.risks == risks) {
                return Ok(format!("tla::update({lent}, {key}, {value});"));
            }
            find(&key, true)
        } else {
            let key = self.cast(key, &keys_ty, "try_cast");
            format!("{}.and_then(|key| {})", self.owned(&key), find("key", false))
        };
        Ok(if mentions(&body, &name) { format!("if let Some({name}) = {found} {{ {body} }}") } else { String::new() })
    }
}
