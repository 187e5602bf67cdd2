//! The value of an expression: logic, arithmetic, and the way to all other operators.

use alloc::boxed::Box;
use alloc::format;
use alloc::string::String;
use alloc::vec;
use alloc::vec::Vec;

use ravel_base::Diagnostic;
use ravel_tla_resolve::{Builtin, ExprId, ExprKind, Native};

use crate::calls::Use;
use crate::code::{Code, Form, Mode, Prec};
use crate::names::literal;
use crate::scope::Context;
use crate::translator::Translator;
use crate::ty::Ty;
use crate::{Fallible, limits};

impl Translator<'_> {
    pub fn value(&mut self, expr: ExprId, context: &Context) -> Fallible<Code> {
        self.translate(expr, context, Use::Value)
    }

    pub fn typed(&mut self, expr: ExprId, ty: &Ty, context: &Context) -> Fallible<Code> {
        let code = self.value(expr, context)?;
        self.at(expr, |this| Ok(this.convert(code, ty)))
    }

    pub fn values(&mut self, exprs: &[ExprId], context: &Context) -> Fallible<Vec<Code>> {
        exprs.iter().map(|&expr| self.value(expr, context)).collect()
    }

    pub fn condition(&mut self, expr: ExprId, context: &Context) -> Fallible<String> {
        let code = self.typed(expr, &Ty::Bool, context)?;
        Ok(self.owned(&code))
    }

    pub fn unsupported(&self) -> Box<Diagnostic> {
        let hint = "it has no counterpart in the generated code; replace its definition in the configuration with `<-`";
        self.refuse(&self.quote(), hint)
    }

    pub fn translate(&mut self, expr: ExprId, context: &Context, usage: Use) -> Fallible<Code> {
        self.at(expr, |this| {
            let (code, mut parts) = (this.form(expr, context, usage)?, 0);
            let is_large = code.ty.has(&mut |_| {
                parts += 1;
                parts > limits::PARTS
            });
            if is_large { Err(this.refuse("a value whose type has so many parts", "nest it less")) } else { Ok(code) }
        })
    }

    pub fn used(&mut self, code: Code, usage: Use) -> Code {
        match usage {
            Use::Value => code,
            Use::Member(element) => self.contains(code, element),
            Use::Apply(key) => self.apply(code, key),
        }
    }

    fn form(&mut self, expr: ExprId, context: &Context, usage: Use) -> Fallible<Code> {
        let kind = &self.spec[expr].kind;
        match &usage {
            Use::Member(element) if !self.is_symbolic(expr, &context.scope, false) => {
                let set = self.value(expr, context)?;
                return Ok(self.contains(set, element.clone()));
            }
            Use::Apply(key) if !self.constructs(expr, &context.scope) => {
                let function = self.value(expr, context)?;
                return Ok(self.apply(function, key.clone()));
            }
            _ => {}
        }
        match (kind, usage) {
            (ExprKind::Mapped { value, .. }, usage) => self.translate(*value, context, usage),
            (ExprKind::Local(local, args), usage) if args.is_empty() => self.local(*local, context, usage),
            (ExprKind::Local(..), usage) => self.written_out(expr, context, usage),
            (ExprKind::Call(def, args), usage) if self.builtin(expr).is_none() => {
                self.call(expr, *def, args, context, usage)
            }
            (ExprKind::Let(defs, body), usage) => {
                let mut lets = Vec::new();
                let scope = self.define(defs, *body, context, &mut lets);
                Ok(self.translate(*body, &context.within(scope), usage)?.after(lets))
            }
            (ExprKind::If(test, yes, no), usage) => self.cases(&[(*test, *yes)], Some(*no), context, usage),
            (ExprKind::Case { arms, other }, usage) => self.cases(arms, *other, context, usage),
            (ExprKind::Function(bounds, body), Use::Apply(key)) => self.entry(bounds, *body, key, context),
            (_, Use::Member(element)) => self.member_by_form(expr, element, context),
            (_, usage) => self.plain(expr, context).map(|code| self.used(code, usage)),
        }
    }

    fn plain(&mut self, expr: ExprId, context: &Context) -> Fallible<Code> {
        if let Some((op, args)) = self.builtin(expr) {
            return self.operation(expr, op, args, context);
        }
        match &self.spec[expr].kind {
            ExprKind::Bool(truth) => Ok(Code::bool(*truth)),
            ExprKind::Int(number) => Ok(Code::int(*number)),
            ExprKind::String(id) => Ok(Code::string(*id)),
            ExprKind::ModelValue(id) => Ok(self.catalog.model_value(*id)),
            ExprKind::Var(var) => self.read(*var, &context.now),
            ExprKind::Forall(bounds, body) => self.quantified("all", bounds, *body, context),
            ExprKind::Exists(bounds, body) => self.quantified("any", bounds, *body, context),
            ExprKind::Choose(bound, body) => self.choose(bound, *body, context),
            ExprKind::Filter(bound, body) => self.filter(bound, *body, context),
            ExprKind::Map(bounds, body) => self.image(bounds, *body, context, false),
            ExprKind::Function(bounds, body) => self.image(bounds, *body, context, true),
            ExprKind::Record(fields) => {
                let values = self.values(&fields.iter().map(|field| field.1).collect::<Vec<_>>(), context)?;
                Ok(self.record(fields.iter().map(|field| field.0).zip(values).collect()))
            }
            ExprKind::RecordSet(fields) => self.record_set(fields, context),
            ExprKind::Except(function, updates) => self.except(*function, updates, context),
            _ => Err(self.unsupported()),
        }
    }

    fn cases(
        &mut self,
        arms: &[(ExprId, ExprId)],
        other: Option<ExprId>,
        context: &Context,
        usage: Use,
    ) -> Fallible<Code> {
        let Some(&(test, arm)) = arms.first() else {
            return match other {
                Some(other) => self.translate(other, context, usage),
                None => Ok(self.fail("no arm of the CASE applies")),
            };
        };
        let (test, yes) = (self.condition(test, context)?, self.translate(arm, context, usage.clone())?);
        let no = self.at(arm, |this| this.cases(&arms[1..], other, context, usage))?;
        Ok(self.branch(test, yes, no))
    }

    pub fn branch(&mut self, test: String, yes: Code, no: Code) -> Code {
        let ty = yes.ty.join(&no.ty);
        Code { form: Form::If(test, self.convert(yes, &ty).into(), self.convert(no, &ty).into()), ty }
    }

    fn operation(&mut self, expr: ExprId, op: Builtin, args: &[ExprId], context: &Context) -> Fallible<Code> {
        use Builtin::*;
        Ok(match op {
            And | Or | Not | Implies | Equivalent => {
                let mut tests =
                    args.iter().map(|&arg| self.typed(arg, &Ty::Bool, context)).collect::<Fallible<Vec<_>>>()?;
                if matches!(op, Not | Implies) {
                    tests[0] = self.not(&tests[0]);
                }
                if op == Equivalent {
                    self.equal(tests.remove(0), tests.remove(0), true)
                } else {
                    self.junction(op == And, tests)
                }
            }
            Equal | NotEqual => {
                let (left, right) = (self.value(args[0], context)?, self.value(args[1], context)?);
                self.equal(left, right, op == Equal)
            }
            Prime => self.value(args[0], &context.prime())?,
            Unchanged => self.unchanged(args[0], context)?,
            Square | Angle => {
                let (action, same) = (self.typed(args[0], &Ty::Bool, context)?, self.unchanged(args[1], context)?);
                let second = if op == Angle { self.not(&same) } else { same };
                self.junction(op == Angle, vec![action, second])
            }
            Enabled => self.enabled(expr, args[0], context)?,
            Add | Subtract | Multiply | Divide | Modulo | Power | Negate | Less | LessEq | Greater | GreaterEq => {
                let numbers =
                    args.iter().map(|&arg| self.typed(arg, &Ty::Int, context)).collect::<Fallible<Vec<_>>>()?;
                self.arithmetic(op, &numbers)
            }
            Print => self.value(args[1], context)?,
            Eval => self.value(args[0], context)?,
            Assert => {
                let (test, sources) = (self.typed(args[0], &Ty::Bool, context)?, self.subject.sources);
                let message = match self.spec[args[1]].kind {
                    ExprKind::String(id) => &self.spec[id],
                    _ => sources.text(self.spec[args[1]].span),
                };
                if matches!(test.form, Form::Bool(false)) {
                    return Ok(self.fail(message));
                }
                self.risks += 1;
                Code::test(format!("tla::assert({}, {})", self.owned(&test), literal(&self.message(message))))
            }
            Tuple | Apply | Domain | MapsTo | Merge | Len | Concat | Append | Head | Tail | SubSeq | SelectSeq => {
                self.function_operation(op, args, context)?
            }
            In | NotIn | SubsetEq => self.relation(op, args, context)?,
            Nat | Int | Strings | Any | Seq => {
                let hint = "only membership in it can be tested; replace it by a finite set in the configuration";
                return Err(self.refuse(&format!("the infinite set {} as a value", self.quote()), hint));
            }
            Native(self::Native::SetToSeq | self::Native::SubsetsOfSize) => self.set_operation(op, args, context)?,
            Native(_) | ToString | Compose | Always | Eventually | LeadsTo | WhilePlus | WeakFairness
            | StrongFairness => {
                return Err(self.unsupported());
            }
            _ => self.set_operation(op, args, context)?,
        })
    }

    fn arithmetic(&mut self, op: Builtin, numbers: &[Code]) -> Code {
        let function = match (op, numbers) {
            (Builtin::Negate, [Code { form: Form::Int(number @ 0..), .. }]) => return Code::int(-number),
            (Builtin::Less, [a, b]) => return self.compare(a, "<", b),
            (Builtin::LessEq, [a, b]) => return self.compare(a, "<=", b),
            (Builtin::Greater, [a, b]) => return self.compare(a, ">", b),
            (Builtin::GreaterEq, [a, b]) => return self.compare(a, ">=", b),
            (Builtin::Negate, _) => "neg",
            (Builtin::Add, _) => "add",
            (Builtin::Subtract, _) => "sub",
            (Builtin::Multiply, _) => "mul",
            (Builtin::Divide, _) => "div",
            (Builtin::Modulo, _) => "modulo",
            _ => "pow",
        };
        self.risks += usize::from(matches!(op, Builtin::Divide | Builtin::Modulo | Builtin::Power));
        self.support(Ty::Int, function, &numbers.iter().collect::<Vec<_>>())
    }

    pub fn compare(&mut self, left: &Code, sign: &str, right: &Code) -> Code {
        let (left, right) = (self.text(left), self.text(right));
        let (left, right) = if left.mode == Mode::Ref && right.mode == Mode::Ref {
            (left, right)
        } else {
            (left.place(), right.place())
        };
        Code::new(Ty::Bool, format!("{} {sign} {}", left.at(Prec::Unary), right.at(Prec::Unary)), Prec::Compare)
    }

    pub fn equal(&mut self, left: Code, right: Code, is_equal: bool) -> Code {
        let is_collection = |code: &Code| matches!(code.ty, Ty::Set(_) | Ty::Seq(_) | Ty::Map(..));
        let wider = [&left.ty, &right.ty].into_iter().find(|ty| ty.covers(&left.ty) && ty.covers(&right.ty)).cloned();
        let test = if right.is_empty() && is_collection(&left) && left.ty.resembles(&right.ty) {
            Code::test(format!("{}.is_empty()", self.receiver(&left)))
        } else if let Some(ty) = wider {
            let (left, right) = (self.convert(left, &ty), self.convert(right, &ty));
            return self.compare(&left, if is_equal { "==" } else { "!=" }, &right);
        } else {
            Code::test(format!("tla::same({}, {})", self.borrowed(&left), self.borrowed(&right)))
        };
        if is_equal { test } else { self.not(&test) }
    }

    pub fn unchanged(&mut self, expr: ExprId, context: &Context) -> Fallible<Code> {
        let (inner, scope) = self.peel(expr, &context.scope, true);
        if let ExprKind::Builtin(Builtin::Tuple, parts) = &self.spec[inner].kind {
            let part = |&part: &ExprId| self.at(part, |this| this.unchanged(part, &context.within(scope.clone())));
            let tests = parts.iter().map(part).collect::<Fallible<_>>()?;
            return Ok(self.junction(true, tests));
        }
        let (after, before) = (self.value(expr, &context.prime())?, self.value(expr, context)?);
        Ok(self.equal(after, before, true))
    }

    pub fn not(&mut self, test: &Code) -> Code {
        match test.form {
            Form::Bool(truth) => Code::bool(!truth),
            _ => Code::new(Ty::Bool, format!("!{}", self.operand(test, Prec::Unary)), Prec::Unary),
        }
    }

    /// The conjunction or the disjunction.
    pub fn junction(&mut self, is_and: bool, mut tests: Vec<Code>) -> Code {
        tests.retain(|test| !matches!(test.form, Form::Bool(truth) if truth == is_and));
        if let Some(decisive) = tests.iter().position(|test| matches!(test.form, Form::Bool(_))) {
            tests.truncate(decisive + 1);
        }
        if tests.len() < 2 {
            return tests.pop().unwrap_or(Code::bool(is_and));
        }
        let (prec, sign) = if is_and { (Prec::And, " && ") } else { (Prec::Or, " || ") };
        Code::new(Ty::Bool, tests.iter().map(|test| self.operand(test, prec)).collect::<Vec<_>>().join(sign), prec)
    }
}
