//! Functions in their four forms: maps, sequences, tuples and records.

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::vec;
use alloc::vec::Vec;

use ravel_tla_resolve::{Bound, Builtin, ExprId, ExprKind, StringId};

use crate::Fallible;
use crate::calls::Use;
use crate::code::{Code, Form, Mode, Prec, Text};
use crate::names::snake;
use crate::scope::Context;
use crate::translator::Translator;
use crate::ty::Ty;

impl Ty {
    /// Where a tuple or a record has the value for a literal key.
    pub fn position(&self, key: &Code) -> Option<usize> {
        match (self, &key.form) {
            (Ty::Tuple(items), Form::Int(at)) => (1..=items.len() as i64).contains(at).then(|| *at as usize - 1),
            (Ty::Record(fields), Form::Str(name)) => fields.iter().position(|field| field.0 == *name),
            _ => None,
        }
    }

    /// For a tuple or a record, the type that has its values and can be indexed at run time.
    pub fn indexable(&self) -> Ty {
        let (key, value) = self.entries();
        if let Ty::Tuple(_) = self { Ty::seq(value) } else { Ty::map(key, value) }
    }
}

impl Translator<'_> {
    pub fn tuple(&mut self, items: Vec<Code>) -> Code {
        let ty = Ty::tuple(items.iter().map(|item| item.ty.clone()).collect());
        self.convert(Code::tuple(items), &ty)
    }

    /// A record that fits a struct of the state is made as one.
    pub fn record(&mut self, fields: BTreeMap<StringId, Code>) -> Code {
        let ty = Ty::Record(fields.iter().map(|(&name, value)| (name, value.ty.clone())).collect());
        let stored = self.catalog.stored.iter().find(|it| matches!(it, Ty::Record(_)) && it.covers(&ty));
        let to = stored.filter(|_| !self.catalog.stored.contains(&ty)).unwrap_or(&ty).clone();
        self.convert(Code { ty, form: Form::Items(fields.into_values().collect()) }, &to)
    }

    /// The name of a field or an item, as it follows the dot.
    pub fn field(&mut self, ty: &Ty, at: usize) -> alloc::string::String {
        if let Ty::Record(_) = ty { self.catalog.members(ty).swap_remove(at) } else { format!("{at}") }
    }

    pub fn apply(&mut self, function: Code, key: Code) -> Code {
        let ty = function.ty.clone();
        match &ty {
            Ty::Map(keys, value) => {
                self.risks += 1;
                let key = self.convert(key, keys);
                let key = self.borrowed(&key);
                self.text(&function).part(Ty::clone(value), Mode::Place, |it| format!("{it}[{key}]"))
            }
            Ty::Seq(item) => {
                self.risks += 1;
                let (key, temporary) = (self.convert(key, &Ty::Int), self.text(&function).temporary);
                let text = format!("tla::at({}, {})", self.borrowed(&function), self.owned(&key));
                Code {
                    ty: Ty::clone(item),
                    form: Form::Text(Text { text, prec: Prec::Postfix, mode: Mode::Ref, temporary }),
                }
            }
            _ if let Some(at) = ty.position(&key) => {
                let field = self.field(&ty, at);
                self.text(&function).part(ty.children()[at].clone(), Mode::Place, |it| format!("{it}.{field}"))
            }
            Ty::Tuple(_) | Ty::Record(_) if !key.is_literal() => {
                let function = self.convert(function, &ty.indexable());
                self.apply(function, key)
            }
            Ty::Union(_) if key.is_literal() => {
                let name = match key.form {
                    Form::Str(name) => snake(&self.spec[name]),
                    _ => snake(&format!("item {}", self.owned(&key))),
                };
                let identity = if let Form::Str(id) = key.form { format!("field {}", id.0) } else { self.owned(&key) };
                let arm = &mut |this: &mut Self, part: Code| {
                    Some(this.apply(part, key.clone())).filter(|it| it.ty != Ty::Never)
                };
                self.method(&function, (identity, &name, &format!("has no {}", name.trim_end_matches('_'))), arm)
            }
            Ty::Union(_) => {
                let function = self.as_function(function);
                self.apply(function, key)
            }
            _ => self.fail("the value is no function, or does not have this key"),
        }
    }

    /// At a type that is no union.
    fn as_function(&mut self, code: Code) -> Code {
        let parts: Vec<_> = code.ty.parts().iter().filter(|part| part.is_function()).collect();
        let ty = if let [only] = parts[..] { only.clone() } else { code.ty.indexable() };
        self.convert(code, &ty)
    }

    /// A constructor's value at one key.
    pub fn entry(&mut self, bounds: &[Bound], body: ExprId, key: Code, context: &Context) -> Fallible<Code> {
        let (mut scope, mut tests) = (context.scope.clone(), Vec::new());
        for (at, bound) in (1..).zip(bounds) {
            let item = if bounds.len() == 1 { key.clone() } else { self.apply(key.clone(), Code::int(at)) };
            tests.push(self.member(item.clone(), self.bounded(bound)?, context)?);
            scope = self.bind_pattern(&bound.pattern, item, scope);
        }
        let (test, value) = (self.junction(true, tests), self.value(body, &context.within(scope))?);
        let (test, outside) = (self.owned(&test), self.fail("the key is outside the function's domain"));
        Ok(self.branch(test, value, outside))
    }

    pub fn domain(&mut self, function: Code) -> Code {
        match &function.ty {
            Ty::Map(key, _) => self.support(Ty::Set(key.clone()), "domain", &[&function]),
            Ty::Seq(_) => self.support(Ty::set(Ty::Int), "indices", &[&function]),
            Ty::Tuple(items) => self.listed((1..=items.len() as i64).map(Code::int).collect()),
            Ty::Record(fields) => self.listed(fields.iter().map(|field| Code::string(field.0)).collect()),
            Ty::Union(_) => self.method(&function, ("domain".into(), "domain", "is no function"), &mut |this, part| {
                part.ty.is_function().then(|| this.domain(part))
            }),
            _ => self.fail("the value is no function"),
        }
    }

    /// As a `Vec` that can also hold `more`, with the type of its items.
    fn sequence(&mut self, code: Code, more: &Ty) -> Fallible<(Code, Ty)> {
        if code.ty.covers(&Ty::Str) && !code.ty.parts().iter().any(Ty::is_function) {
            let hint = "strings become the variants of an enum; use a sequence or a record to join them";
            return Err(self.refuse(&format!("{}, which takes a string apart or makes one", self.quote()), hint));
        }
        let item = code.ty.items().join(more);
        Ok((self.convert(code, &Ty::seq(item.clone())), item))
    }

    pub fn function_operation(&mut self, op: Builtin, args: &[ExprId], context: &Context) -> Fallible<Code> {
        use Builtin::*;
        match op {
            Apply => {
                let (key, mut lets) = (self.value(args[1], context)?, Vec::new());
                let key =
                    if self.constructs(args[0], &context.scope) { self.simple("key", key, &mut lets) } else { key };
                return Ok(self.translate(args[0], context, Use::Apply(key))?.after(lets));
            }
            Domain => {
                let (inner, scope) = self.peel(args[0], &context.scope, true);
                if let ExprKind::Function(bounds, _) = &self.spec[inner].kind
                    && let [Bound { set: Some(set), .. }] = bounds[..]
                {
                    return self.value(set, &context.within(scope));
                }
                return self.value(args[0], context).map(|function| self.domain(function));
            }
            SelectSeq => {
                let (all, item) = self.value(args[0], context).and_then(|all| self.sequence(all, &Ty::Never))?;
                let each = self.each_of("item", &all, item);
                let test = self.applied(args[1], &[each.item()], context).map(|test| self.convert(test, &Ty::Bool))?;
                return Ok(Code::call(all.ty, each.keep(&self.owned(&test), "Vec")));
            }
            _ => {}
        }
        let mut values = self.values(args, context)?;
        if op == Tuple {
            return Ok(self.tuple(values));
        }
        let first = values.remove(0);
        if op == MapsTo {
            return Ok(Code {
                ty: Ty::map(first.ty.clone(), values[0].ty.clone()),
                form: Form::Pairs(vec![(first, values.remove(0))]),
            });
        } else if op == Merge {
            let ty = Ty::map(Ty::Never, Ty::Never).join(&first.ty).join(&values[0].ty).indexable();
            let (first, second) = (self.convert(first, &ty), self.convert(values.remove(0), &ty));
            return Ok(self.support(ty, "merge", &[&first, &second]));
        }
        let more = match op {
            Append => values[0].ty.clone(),
            Concat => values[0].ty.items(),
            _ => Ty::Never,
        };
        let (all, item) = self.sequence(first, &more)?;
        self.risks += usize::from(matches!(op, Tail | SubSeq));
        Ok(match op {
            Len => self.support(Ty::Int, "len", &[&all]),
            Head => self.apply(all, Code::int(1)),
            Tail => self.support(all.ty.clone(), "tail", &[&all]),
            Append => {
                let last = self.convert(values.remove(0), &item);
                Code::call(all.ty.clone(), format!("tla::append({}, {})", self.borrowed(&all), self.owned(&last)))
            }
            Concat => {
                let second = self.convert(values.remove(0), &all.ty);
                self.support(all.ty.clone(), "concat", &[&all, &second])
            }
            _ => {
                let ends: Vec<_> = values.into_iter().map(|end| self.convert(end, &Ty::Int)).collect();
                self.support(all.ty.clone(), "sub_seq", &[&all, &ends[0], &ends[1]])
            }
        })
    }
}
