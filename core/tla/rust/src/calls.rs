//! Names: definitions, parameters and LET.
//!
//! TLA+ evaluates an argument only when it is used. So one that may panic is evaluated beforehand only if it is sure to
//! be used, and lazily otherwise. One that has no value of its own, such as an operator or `x'`, is passed by name, and
//! the definition is then written out where it is called.

use alloc::format;
use alloc::vec::Vec;

use ravel_tla_resolve::{DefId, DefKind, ExprId, ExprKind, LocalId};

use crate::Fallible;
use crate::code::{Code, Let};
use crate::instances::Purpose;
use crate::scope::{Binding, Context, Held, Scope};
use crate::translator::Translator;
use crate::ty::Ty;
use crate::uses::Name;

/// What is asked of an expression.
#[derive(Clone)]
pub enum Use {
    Value,
    /// Whether it has this element, which is simple.
    Member(Code),
    /// Its value at this key, which is simple.
    Apply(Code),
}

#[derive(Clone)]
pub enum Argument {
    Value(Code),
    Lazy(Code),
    Name(Binding),
}

impl Translator<'_> {
    /// The value, and whether it may panic.
    fn attempt(&mut self, expr: ExprId, context: &Context) -> Option<(Code, bool)> {
        let risks = self.risks;
        let code = self.value(expr, context).ok()?;
        Some((code, self.risks > risks))
    }

    /// A variable for a LET definition or an argument, if it has a value.
    fn hold(
        &mut self,
        wish: &str,
        expr: ExprId,
        context: &Context,
        user: (ExprId, Name),
        lets: &mut Vec<Let>,
    ) -> Option<Held> {
        let reads = self.reads(expr, &context.scope);
        if reads.next || reads.now && self.whole(&context.now).is_none() {
            return None;
        }
        let (code, is_risky) = self.attempt(expr, context)?;
        let is_unsure = self.is_symbolic(expr, &context.scope, true) || self.constructs(expr, &context.scope);
        let is_lazy = is_risky && (is_unsure || !self.needs(user.0, user.1));
        let primed = reads.now.then_some(context.primed);
        if !is_lazy {
            return Some(Held { code: self.bind(wish, code, lets), is_lazy, primed });
        }
        let value = format!("&tla::lazy(|| {})", self.owned(&code));
        let (name, code) = self.lazy_variable(wish, &code.ty);
        lets.push(Let { name, value });
        Some(Held { code, is_lazy, primed })
    }

    /// The scope of the body of the LET at `expr`.
    pub fn define(&mut self, defs: &[DefId], body: ExprId, context: &Context, lets: &mut Vec<Let>) -> Scope {
        let (spec, inner) = (self.spec, context.within(context.scope.defining(defs)));
        for &def in defs.iter().filter(|&&def| spec[def].params.is_empty() && !spec[def].recursive) {
            let name = spec[def].name.rsplit('!').next().unwrap_or_default();
            if let Some(held) = self.hold(name, spec[def].body, &inner, (body, Name::Def(def)), lets) {
                inner.scope.hold(def, held);
            }
        }
        inner.scope
    }

    /// For a call that is written out: the body and its scope.
    pub fn enter(&mut self, call: ExprId, context: &Context, lets: &mut Vec<Let>) -> Fallible<(ExprId, Scope)> {
        let spec = self.spec;
        let (params, body, mut scope, args) = match &spec[call].kind {
            ExprKind::Call(def, args) => (&spec[*def].params[..], spec[*def].body, context.scope.home(*def), &args[..]),
            ExprKind::Local(_, args) => {
                let (params, body, scope) = self.operator(call, &context.scope)?;
                (params, body, scope, &args[..])
            }
            _ => return Ok((call, context.scope.clone())),
        };
        for (&param, &arg) in params.iter().zip(args) {
            let mut binding = self.by_name(arg, &context.scope);
            if let Binding::Name { expr, held: held @ None, .. } = &mut binding
                && *expr == arg
                && spec[param].arity == 0
            {
                *held = self.hold(&spec[param].name, arg, context, (body, Name::Local(param)), lets);
            }
            scope = scope.with(param, binding);
        }
        Ok((body, scope))
    }

    /// An operator argument, applied to values that are simple.
    pub fn applied(&mut self, operator: ExprId, values: &[Code], context: &Context) -> Fallible<Code> {
        let (params, body, scope) = self.operator(operator, &context.scope)?;
        let scope = params.iter().zip(values).fold(scope, |scope, (&param, value)| scope.with(param, value.clone()));
        self.value(body, &context.within(scope))
    }

    fn held(&mut self, held: Option<Held>, usage: &Use, context: &Context) -> Option<Code> {
        let held = held.filter(|it| matches!(usage, Use::Value) && it.primed.is_none_or(|it| it == context.primed))?;
        self.risks += usize::from(held.is_lazy);
        Some(held.code)
    }

    pub fn local(&mut self, local: LocalId, context: &Context, usage: Use) -> Fallible<Code> {
        match context.scope.local(local).cloned() {
            Some(Binding::Value(held)) => {
                self.risks += usize::from(held.is_lazy);
                Ok(self.used(held.code, usage))
            }
            Some(Binding::Name { expr, scope, held, .. }) => match self.held(held, &usage, context) {
                Some(code) => Ok(code),
                None => self.translate(expr, &context.within(scope), usage),
            },
            None => Err(self.unsupported()),
        }
    }

    pub fn written_out(&mut self, call: ExprId, context: &Context, usage: Use) -> Fallible<Code> {
        let mut lets = Vec::new();
        let (body, scope) = self.enter(call, context, &mut lets)?;
        Ok(self.translate(body, &context.within(scope), usage)?.after(lets))
    }

    pub fn call(&mut self, call: ExprId, id: DefId, args: &[ExprId], context: &Context, usage: Use) -> Fallible<Code> {
        let def = &self.spec[id];
        if def.local
            && let Some(code) = self.held(context.scope.held(id), &usage, context)
        {
            return Ok(code);
        }
        let reads = self.summary(id, &context.scope);
        let is_plain = args.is_empty() && def.local && def.kind != DefKind::Function;
        let is_itself = matches!(self.spec[def.body].kind, ExprKind::ModelValue(it) if self.spec[it] == def.name);
        if !def.recursive && (def.kind == DefKind::Hidden || is_plain || is_itself) {
            return self.written_out(call, context, usage);
        }
        let mut reads = reads;
        let arguments = self.arguments(id, args, context);
        for argument in &arguments {
            if let Argument::Name(Binding::Name { reads: more, .. }) = argument {
                (reads.now, reads.next) = (reads.now || more.now, reads.next || more.next);
            }
        }
        let lacks =
            reads.now && self.whole(&context.now).is_none() || reads.next && self.whole(&context.next).is_none();
        if !def.recursive && (lacks || arguments.iter().any(|it| matches!(it, Argument::Name(_)))) {
            return self.written_out(call, context, usage);
        } else if lacks {
            let what = format!("the recursive `{}`, which reads a state before that is complete", def.name);
            return Err(self.refuse(&what, "pass it the values of the variables as arguments"));
        }
        let (purpose, subject) = match usage {
            Use::Value => (Purpose::Value, None),
            Use::Member(element) => (Purpose::Member(element.ty.clone()), Some(element)),
            Use::Apply(key) => (Purpose::Apply(key.ty.clone()), Some(key)),
        };
        Ok(self.invoke(id, purpose, (arguments, subject), reads, context)?.0)
    }

    pub fn arguments(&mut self, def: DefId, args: &[ExprId], context: &Context) -> Vec<Argument> {
        let spec = self.spec;
        let argument = |(&param, &arg): (&LocalId, &ExprId)| {
            let reads = self.reads(arg, &context.scope);
            let has_value = spec[param].arity == 0
                && !(reads.now && spec[param].primed)
                && (spec[def].recursive || !self.is_symbolic(arg, &context.scope, true));
            let Some((code, is_risky)) = has_value.then(|| self.attempt(arg, context)).flatten() else {
                return Argument::Name(self.by_name(arg, &context.scope));
            };
            let code = self.as_declared(code, param);
            if is_risky && !self.body_needs(def, Name::Local(param)) {
                Argument::Lazy(code)
            } else {
                Argument::Value(code)
            }
        };
        spec[def].params.iter().zip(args).map(argument).collect()
    }

    /// Gives a small argument the type that all calls have together, so that they share one function.
    fn as_declared(&mut self, code: Code, param: LocalId) -> Code {
        let is_small = code.ty.is_copy() || code.is_empty() || matches!(code.ty, Ty::Record(_));
        let declared = is_small.then(|| self.catalog.import(&self.subject.types.local(self.spec, param))).flatten();
        match declared
            .filter(|ty| ty.covers(&code.ty) && !ty.has(&mut |ty| matches!(ty, Ty::Tuple(it) if it.is_empty())))
        {
            Some(ty) if !self.is_built_in(self.spec[param].span) => self.convert(code, &ty),
            _ => code,
        }
    }
}

impl<'a> Translator<'a> {
    /// The parameters, the body and the scope of the LAMBDA that an operator argument or parameter stands for.
    fn operator(&self, expr: ExprId, scope: &Scope) -> Fallible<(&'a [LocalId], ExprId, Scope)> {
        match &self.spec[expr].kind {
            ExprKind::Lambda(params, body) => Ok((params, *body, scope.clone())),
            ExprKind::Local(local, _) if let Some(Binding::Name { expr, scope, .. }) = scope.local(*local) => {
                self.operator(*expr, scope)
            }
            _ => Err(self.unsupported()),
        }
    }
}
