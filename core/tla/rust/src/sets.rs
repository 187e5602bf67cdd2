//! Listed sets: making them, and going through them.

use alloc::format;
use alloc::string::String;
use alloc::vec;
use alloc::vec::Vec;

use ravel_tla_resolve::{Bound, Builtin, ExprId, Native, Pattern, StringId};

use crate::Fallible;
use crate::code::{Code, Form, Loop, Mode, Prec, Text};
use crate::names::literal;
use crate::scope::{Context, Scope};
use crate::translator::Translator;
use crate::ty::Ty;

impl Translator<'_> {
    /// As a `BTreeSet`, with the type of its elements.
    pub fn as_set(&mut self, code: Code) -> (Code, Ty) {
        let element = code.ty.elements().unwrap_or(Ty::Never);
        (self.convert(code, &Ty::set(element.clone())), element)
    }

    pub fn set(&mut self, expr: ExprId, context: &Context) -> Fallible<(Code, Ty)> {
        self.value(expr, context).map(|code| self.as_set(code))
    }

    /// Declares a variable for the items of a `BTreeSet` or a `Vec`.
    pub fn each_of(&mut self, wish: &str, all: &Code, ty: Ty) -> Loop {
        let text = self.text(all);
        let source = if text.mode == Mode::Ref { text.text.clone() } else { format!("&{}", text.at(Prec::Unary)) };
        let sorted = (!self.catalog.is_ordered(&ty)).then(|| format!("tla::in_order({source})"));
        let iterator = format!("{}.iter()", text.at(Prec::Postfix));
        Loop { name: self.variable(wish, &ty), ty, source, iterator, sorted, borrows: true, counts: false }
    }

    pub fn each(&mut self, wish: &str, set: ExprId, context: &Context) -> Fallible<Loop> {
        let (inner, scope) = self.peel(set, &context.scope, false);
        let Some((Builtin::Range, ends)) = self.builtin(inner) else {
            let (set, element) = self.set(set, context)?;
            return Ok(self.each_of(wish, &set, element));
        };
        let context = context.within(scope);
        let (low, high) = (self.typed(ends[0], &Ty::Int, &context)?, self.typed(ends[1], &Ty::Int, &context)?);
        let source = format!("{}..={}", self.operand(&low, Prec::Unary), self.operand(&high, Prec::Unary));
        let (name, iterator) = (self.variable(wish, &Ty::Int), format!("({source})"));
        Ok(Loop {
            name,
            ty: Ty::Int,
            source,
            iterator,
            sorted: None,
            borrows: false,
            counts: matches!(low.form, Form::Int(1)),
        })
    }

    pub fn bind_pattern(&mut self, pattern: &Pattern, item: Code, scope: Scope) -> Scope {
        match pattern {
            Pattern::One(local) => scope.with(*local, item),
            Pattern::Tuple(locals) => (1..)
                .zip(locals)
                .fold(scope, |scope, (at, &local)| scope.with(local, self.apply(item.clone(), Code::int(at)))),
        }
    }

    pub fn bounded(&self, bound: &Bound) -> Fallible<ExprId> {
        bound.set.ok_or_else(|| {
            let hint = "give the bound name a set, or the definition a model value in the configuration";
            self.refuse(&format!("{}, which ranges over all values", self.quote()), hint)
        })
    }

    /// One loop for each bound, outermost first, and the context of the body. The first bound varies fastest.
    pub fn loops(&mut self, bounds: &[Bound], context: &Context) -> Fallible<(Vec<Loop>, Context)> {
        let (mut loops, mut scope) = (Vec::new(), context.scope.clone());
        for bound in bounds.iter().rev() {
            let names: Vec<_> = bound.pattern.locals().iter().map(|&local| self.spec[local].name.as_str()).collect();
            let each = self.each(&names.join("_"), self.bounded(bound)?, context)?;
            scope = self.bind_pattern(&bound.pattern, each.item(), scope);
            loops.push(each);
        }
        Ok((loops, context.within(scope)))
    }

    pub fn quantified(&mut self, method: &str, bounds: &[Bound], body: ExprId, context: &Context) -> Fallible<Code> {
        let (loops, inner) = self.loops(bounds, context)?;
        let risks = self.risks;
        let test = self.condition(body, &inner)?;
        // The order matters only if it decides whether an element that fails is reached.
        let nest =
            |test: String, each: Loop| if self.risks > risks { each.in_order() } else { each }.adapt(method, &test);
        Ok(Code::test(loops.into_iter().rev().fold(test, nest)))
    }

    pub fn choose(&mut self, bound: &Bound, body: ExprId, context: &Context) -> Fallible<Code> {
        let (mut loops, inner) = self.loops(core::slice::from_ref(bound), context)?;
        let (each, test) = (loops.remove(0).in_order(), self.condition(body, &inner)?);
        self.risks += 1;
        let text =
            format!("{}.expect({})", each.adapt("find", &test), literal(&self.message("CHOOSE finds no element")));
        let mode = if each.borrows { Mode::Ref } else { Mode::Owned };
        Ok(Code { ty: each.ty, form: Form::Text(Text { text, prec: Prec::Postfix, mode, temporary: true }) })
    }

    pub fn filter(&mut self, bound: &Bound, body: ExprId, context: &Context) -> Fallible<Code> {
        let (loops, inner) = self.loops(core::slice::from_ref(bound), context)?;
        Ok(Code::call(Ty::set(loops[0].ty.clone()), loops[0].keep(&self.condition(body, &inner)?, "BTreeSet")))
    }

    /// A set comprehension or a function constructor.
    pub fn image(&mut self, bounds: &[Bound], body: ExprId, context: &Context, is_function: bool) -> Fallible<Code> {
        let (mut loops, inner) = self.loops(bounds, context)?;
        let value = self.value(body, &inner)?;
        if !is_function {
            return Ok(gathered(loops, value));
        }
        let key = if let [only] = &mut loops[..] {
            only.item()
        } else {
            self.tuple(loops.iter().rev().map(Loop::item).collect())
        };
        Ok(Code {
            ty: Ty::map(key.ty.clone(), value.ty.clone()),
            form: Form::Image(loops, Some(key.into()), value.into()),
        })
    }

    pub fn record_set(&mut self, fields: &[(StringId, ExprId)], context: &Context) -> Fallible<Code> {
        let spec = self.spec;
        let loops =
            fields.iter().map(|&(name, set)| self.each(&spec[name], set, context)).collect::<Fallible<Vec<_>>>()?;
        let record = self.record(fields.iter().zip(&loops).map(|(field, each)| (field.0, each.item())).collect());
        Ok(gathered(loops, record))
    }

    pub fn listed(&mut self, items: Vec<Code>) -> Code {
        let element = Ty::union(items.iter().map(|item| item.ty.clone()));
        Code {
            form: Form::Items(items.into_iter().map(|item| self.convert(item, &element)).collect()),
            ty: Ty::set(element),
        }
    }

    pub fn set_operation(&mut self, op: Builtin, args: &[ExprId], context: &Context) -> Fallible<Code> {
        use Builtin::*;
        Ok(match op {
            Set => self.values(args, context).map(|items| self.listed(items))?,
            Booleans => self.listed(vec![Code::bool(false), Code::bool(true)]),
            Range => {
                let (low, high) = (self.typed(args[0], &Ty::Int, context)?, self.typed(args[1], &Ty::Int, context)?);
                self.support(Ty::set(Ty::Int), "range", &[&low, &high])
            }
            Product => {
                let loops = args.iter().map(|&set| self.each("item", set, context)).collect::<Fallible<Vec<_>>>()?;
                let tuple = self.tuple(loops.iter().map(Loop::item).collect());
                gathered(loops, tuple)
            }
            Union => {
                let (left, right) = (self.set(args[0], context)?.0, self.set(args[1], context)?.0);
                let ty = left.ty.join(&right.ty);
                let (left, right) = (self.convert(left, &ty), self.convert(right, &ty));
                match &right.form {
                    Form::Items(items) if items.len() == 1 => {
                        Code::call(ty, format!("tla::with({}, {})", self.borrowed(&left), self.owned(&items[0])))
                    }
                    _ => self.support(ty, "union", &[&left, &right]),
                }
            }
            Intersection if self.is_symbolic(args[0], &context.scope, true) => {
                self.sifted(args[1], args[0], true, context)?
            }
            Intersection | Difference => self.sifted(args[0], args[1], op == Intersection, context)?,
            Fold => self.fold(args, context)?,
            FunctionSet => {
                let ((keys, key), (values, value)) = (self.set(args[0], context)?, self.set(args[1], context)?);
                self.risks += 1;
                self.support(Ty::set(Ty::map(key, value)), "functions", &[&keys, &values])
            }
            Native(self::Native::SubsetsOfSize) => {
                let (size, set) = (self.typed(args[0], &Ty::Int, context)?, self.set(args[1], context)?.0);
                self.risks += 1;
                self.support(Ty::set(set.ty.clone()), "subsets_of_size", &[&size, &set])
            }
            _ => {
                let (set, element) = self.set(args[0], context)?;
                match op {
                    Cardinality => self.support(Ty::Int, "cardinality", &[&set]),
                    IsFiniteSet => Code::bool(true),
                    Native(_) => self.support(Ty::seq(element), "ascending", &[&set]),
                    Powerset => {
                        self.risks += 1;
                        self.support(Ty::set(set.ty.clone()), "subsets", &[&set])
                    }
                    _ => {
                        let inner = Ty::set(element.elements().unwrap_or(Ty::Never));
                        let sets = self.convert(set, &Ty::set(inner.clone()));
                        self.support(inner, "flatten", &[&sets])
                    }
                }
            }
        })
    }

    /// The elements of `set` that are in `sieve`, or that are not.
    fn sifted(&mut self, set: ExprId, sieve: ExprId, is_in: bool, context: &Context) -> Fallible<Code> {
        let (set, element) = self.set(set, context)?;
        if let Some(sieve) = self.like(sieve, &set.ty, context)? {
            return Ok(match &sieve.form {
                Form::Items(items) if items.len() == 1 && !is_in => Code::call(
                    set.ty.clone(),
                    format!("tla::without({}, {})", self.borrowed(&set), self.borrowed(&items[0])),
                ),
                _ => self.support(set.ty.clone(), if is_in { "intersection" } else { "difference" }, &[&set, &sieve]),
            });
        }
        let each = self.each_of("element", &set, element);
        let test = self.member(each.item(), sieve, context)?;
        let test = if is_in { test } else { self.not(&test) };
        Ok(Code::call(set.ty, each.keep(&self.owned(&test), "BTreeSet")))
    }

    /// The set at this type, if it is listed and fits.
    pub fn like(&mut self, set: ExprId, ty: &Ty, context: &Context) -> Fallible<Option<Code>> {
        if self.is_symbolic(set, &context.scope, false) {
            return Ok(None);
        }
        let set = self.set(set, context)?.0;
        Ok(ty.covers(&set.ty).then(|| self.convert(set, ty)))
    }

    fn fold(&mut self, args: &[ExprId], context: &Context) -> Fallible<Code> {
        let (base, each) = (self.value(args[1], context)?, self.each("element", args[2], context)?.in_order());
        let (mut ty, height) = (base.ty.clone(), self.live.len());
        for _ in 0..crate::limits::ROUNDS {
            self.live.truncate(height);
            let name = self.variable("so_far", &ty);
            let step = self.applied(args[0], &[each.item(), Code::variable(ty.clone(), &name)], context)?;
            if ty.covers(&step.ty) {
                let (base, step) = (self.convert(base, &ty), self.convert(step, &ty));
                let (base, step) = (self.owned(&base), self.owned(&step));
                let so_far = Loop { name, ty: ty.clone(), borrows: true, ..each.clone() }.pattern(&step, false);
                let element = each.pattern(&step, false);
                return Ok(Code::call(ty, format!("tla::fold({}, {base}, |{element}, {so_far}| {step})", each.source)));
            }
            ty = ty.join(&step.ty);
        }
        Err(self
            .refuse(&format!("{}, whose type grows with each element", self.quote()), "fold into a set or a sequence"))
    }
}

fn gathered(loops: Vec<Loop>, element: Code) -> Code {
    Code { ty: Ty::set(element.ty.clone()), form: Form::Image(loops, None, element.into()) }
}
