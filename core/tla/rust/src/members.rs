//! Membership. A set such as `Nat`, `SUBSET S` or `[S -> T]` is never listed for it.

use alloc::format;
use alloc::vec;
use alloc::vec::Vec;

use ravel_tla_resolve::{Builtin, ExprId, ExprKind};

use crate::Fallible;
use crate::calls::Use;
use crate::code::{Code, Form, Loop, Prec};
use crate::scope::Context;
use crate::translator::Translator;
use crate::ty::Ty;

impl Translator<'_> {
    pub fn relation(&mut self, op: Builtin, args: &[ExprId], context: &Context) -> Fallible<Code> {
        let risks = self.risks;
        if op == Builtin::SubsetEq {
            let (left, element) = self.set(args[0], context)?;
            let is_risky = self.risks > risks;
            if let Some(right) = self.like(args[1], &left.ty, context)? {
                return Ok(Code::test(format!("{}.is_subset({})", self.receiver(&left), self.borrowed(&right))));
            }
            let each = self.each_of("element", &left, element);
            let test = self.all_in(&each, args[1], context)?;
            return Ok(if is_risky { self.evaluating(&left, test) } else { test });
        }
        let element = self.value(args[0], context)?;
        let risky = (self.risks > risks).then(|| element.clone());
        let mut test = self.member(element, args[1], context)?;
        if let Some(element) = risky {
            test = self.evaluating(&element, test);
        }
        Ok(if op == Builtin::In { test } else { self.not(&test) })
    }

    /// Where the types alone decide a test, an operand that may fail is still evaluated.
    fn evaluating(&mut self, operand: &Code, test: Code) -> Code {
        let mut result = &test;
        while let Form::Let(_, body) = &result.form {
            result = body;
        }
        let Form::Bool(truth) = result.form else { return test };
        Code::test(format!("tla::after({}, {truth})", self.borrowed(operand)))
    }

    pub fn member(&mut self, element: Code, set: ExprId, context: &Context) -> Fallible<Code> {
        self.at(set, |this| {
            let mut lets = Vec::new();
            // Only a set that is written out needs the element more than once.
            let (inner, _) = this.peel(set, &context.scope, false);
            let is_once = matches!(this.builtin(inner), Some((Builtin::Nat | Builtin::Range, _)))
                && element.ty == Ty::Int
                || !this.is_symbolic(set, &context.scope, false);
            let element = if is_once { element } else { this.simple("value", element, &mut lets) };
            Ok(this.translate(set, context, Use::Member(element))?.after(lets))
        })
    }

    fn all_in(&mut self, each: &Loop, set: ExprId, context: &Context) -> Fallible<Code> {
        let test = self.member(each.item(), set, context)?;
        Ok(if let Form::Bool(true) = test.form { test } else { Code::test(each.adapt("all", &self.owned(&test))) })
    }

    pub fn contains(&mut self, set: Code, element: Code) -> Code {
        let (set, ty) = self.as_set(set);
        let joint = Ty::set(ty.join(&element.ty));
        let set = if matches!(set.form, Form::Items(_)) { self.convert(set, &joint) } else { set };
        let ty = set.ty.elements().unwrap_or(ty);
        if !ty.covers(&element.ty) {
            if ty.has(&mut |ty| matches!(ty, Ty::Map(..))) {
                self.catalog.fields_as_strings(&element.ty);
            }
            return Code::test(format!("tla::has({}, {})", self.borrowed(&set), self.borrowed(&element)));
        }
        let (element, set) = match &set.form {
            Form::Items(items) if !items.is_empty() => {
                let items: Vec<_> = items.iter().map(|item| self.owned(item)).collect();
                (self.convert(element, &ty), format!("[{}]", items.join(", ")))
            }
            _ => (self.convert(element, &ty), self.receiver(&set)),
        };
        Code::test(format!("{set}.contains({})", self.borrowed(&element)))
    }

    pub fn member_by_form(&mut self, set: ExprId, element: Code, context: &Context) -> Fallible<Code> {
        use Builtin::*;
        let spec = self.spec;
        match (self.builtin(set), &spec[set].kind) {
            (Some((Any, _)), _) => Ok(Code::bool(true)),
            (Some((op @ (Union | Intersection | Difference), args)), _) => {
                let (left, right) =
                    (self.member(element.clone(), args[0], context)?, self.member(element, args[1], context)?);
                let right = if op == Difference { self.not(&right) } else { right };
                Ok(self.junction(op != Union, vec![left, right]))
            }
            (Some((Flatten, args)), _) => {
                let (sets, scope) = self.peel(args[0], &context.scope, false);
                let context = context.within(scope);
                if let Some((bounds, body)) = spec[sets].kind.binder() {
                    let (loops, inner) = self.loops(bounds, &context)?;
                    let test = self.member(element, body, &inner)?;
                    return Ok(Code::test(
                        loops.iter().rev().fold(self.owned(&test), |test, each| each.adapt("any", &test)),
                    ));
                }
                let parts = self.builtin(sets).map_or(&[][..], |it| it.1);
                let tests =
                    parts.iter().map(|&part| self.member(element.clone(), part, &context)).collect::<Fallible<_>>()?;
                Ok(self.junction(false, tests))
            }
            (_, ExprKind::Filter(bound, body)) => {
                let within = self.member(element.clone(), self.bounded(bound)?, context)?;
                let scope = self.bind_pattern(&bound.pattern, element, context.scope.clone());
                let test = self.typed(*body, &Ty::Bool, &context.within(scope))?;
                Ok(self.junction(true, vec![within, test]))
            }
            _ => self.either(&element, &mut |this, part| this.part_by_form(set, part, context)),
        }
    }

    /// The element's type is no union.
    fn part_by_form(&mut self, set: ExprId, element: Code, context: &Context) -> Fallible<Code> {
        use Builtin::*;
        let ty = element.ty.clone();
        let fields: Vec<(Code, ExprId)> = match (self.builtin(set), &self.spec[set].kind, &ty) {
            (Some((Nat, _)), _, Ty::Int) => return Ok(self.compare(&element, ">=", &Code::int(0))),
            (Some((Int, _)), _, Ty::Int) | (Some((Strings, _)), _, Ty::Str) => return Ok(Code::bool(true)),
            (Some((Range, ends)), _, Ty::Int) => {
                let (low, high) = (self.typed(ends[0], &ty, context)?, self.typed(ends[1], &ty, context)?);
                let (low, high) = (self.operand(&low, Prec::Unary), self.operand(&high, Prec::Unary));
                return Ok(Code::test(format!("({low}..={high}).contains({})", self.borrowed(&element))));
            }
            (Some((Powerset, args)), _, Ty::Set(inner)) => {
                let each = self.each_of("element", &element, Ty::clone(inner));
                return self.all_in(&each, args[0], context);
            }
            (Some((op @ (Seq | FunctionSet), args)), ..) if ty.is_function() => {
                let (keys, item) = ty.entries();
                let is_list = matches!(ty, Ty::Seq(_) | Ty::Tuple(_));
                let all =
                    self.convert(element, &if is_list { Ty::seq(item.clone()) } else { Ty::map(keys, item.clone()) });
                let fits = match op {
                    Seq if is_list => Code::bool(true),
                    Seq => self.support(Ty::Bool, "is_sequence", &[&all]),
                    _ => {
                        let (domain, wanted) = (self.domain(all.clone()), self.value(args[0], context)?);
                        self.equal(domain, wanted, true)
                    }
                };
                let iterator = format!("{}.{}()", self.receiver(&all), if is_list { "iter" } else { "values" });
                let each = Loop { iterator, ..self.each_of("entry", &all, item) };
                let values = self.all_in(&each, args[args.len() - 1], context)?;
                return Ok(self.junction(true, vec![fits, values]));
            }
            (Some((Product, sets)), ..) => (1..).map(Code::int).zip(sets.iter().copied()).collect(),
            (_, ExprKind::RecordSet(fields), _) => {
                fields.iter().map(|&(name, set)| (Code::string(name), set)).collect()
            }
            _ => return Ok(Code::bool(false)),
        };
        let mut tests = match &ty {
            Ty::Seq(_) | Ty::Map(..) => {
                let (domain, keys) =
                    (self.domain(element.clone()), self.listed(fields.iter().map(|it| it.0.clone()).collect()));
                vec![self.equal(domain, keys, true)]
            }
            _ if ty.children().len() == fields.len() && fields.iter().all(|it| ty.position(&it.0).is_some()) => vec![],
            _ => return Ok(Code::bool(false)),
        };
        for (key, set) in fields {
            let value = self.apply(element.clone(), key);
            tests.push(self.member(value, set, context)?);
        }
        Ok(self.junction(true, tests))
    }
}
