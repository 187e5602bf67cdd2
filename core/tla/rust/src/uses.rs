//! What an expression is, reads and is sure to evaluate, as far as its text tells.

use alloc::collections::BTreeSet;
use alloc::vec;

use ravel_tla_resolve::{Builtin, DefId, DefKind, ExprId, ExprKind, LocalId};

use crate::limits;
use crate::scope::{Binding, Scope};
use crate::translator::Translator;

#[derive(Clone, Copy, Default)]
pub struct Reads {
    pub now: bool,
    pub next: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Name {
    Local(LocalId),
    Def(DefId),
}

impl<'a> Translator<'a> {
    /// A built-in operator with its arguments, also where a library module gives it a name.
    pub fn builtin(&self, expr: ExprId) -> Option<(Builtin, &'a [ExprId])> {
        let spec = self.spec;
        match &spec[expr].kind {
            ExprKind::Builtin(op, args) => Some((*op, args)),
            ExprKind::Call(def, args) if let ExprKind::Builtin(op, inner) = &spec[spec[*def].body].kind => {
                let is_param = |(arg, param): (&ExprId, _)| matches!(&spec[*arg].kind, ExprKind::Local(it, none) if it == param && none.is_empty());
                let passes = inner.len() == args.len() && inner.iter().zip(&spec[*def].params).all(is_param);
                (passes && self.is_built_in(spec[spec[*def].body].span)).then_some((*op, args))
            }
            _ => None,
        }
    }

    /// Looks through arguments and substitutions, and with `deep` also through definitions and LET.
    pub fn peel(&mut self, mut expr: ExprId, scope: &Scope, deep: bool) -> (ExprId, Scope) {
        let (spec, mut scope) = (self.spec, scope.clone());
        for _ in 0..limits::DEPTH {
            (expr, scope) = match &spec[expr].kind {
                ExprKind::Mapped { value, .. } => (*value, scope),
                ExprKind::Local(local, args) if args.is_empty() => match scope.local(*local) {
                    Some(Binding::Name { expr, scope, held, .. }) if deep || held.is_none() => (*expr, scope.clone()),
                    _ => break,
                },
                ExprKind::Let(defs, body) if deep => (*body, scope.defining(defs)),
                ExprKind::Call(def, args)
                    if (deep || spec[*def].kind == DefKind::Hidden) && self.builtin(expr).is_none() =>
                {
                    if spec[*def].recursive && spec[*def].kind != DefKind::Function {
                        break;
                    }
                    let mut inner = scope.home(*def);
                    for (&param, &arg) in spec[*def].params.iter().zip(args) {
                        inner = inner.with(param, self.by_name(arg, &scope));
                    }
                    (spec[*def].body, inner)
                }
                _ => break,
            };
        }
        (expr, scope)
    }

    pub fn by_name(&mut self, expr: ExprId, scope: &Scope) -> Binding {
        match &self.spec[expr].kind {
            ExprKind::Local(local, args)
                if args.is_empty()
                    && let Some(binding) = scope.local(*local) =>
            {
                binding.clone()
            }
            _ => Binding::Name { expr, scope: scope.clone(), reads: self.reads(expr, scope), held: None },
        }
    }

    pub fn reads(&mut self, expr: ExprId, scope: &Scope) -> Reads {
        use Builtin::*;
        let spec = self.spec;
        let (mut found, mut waiting, mut seen) = (Reads::default(), vec![expr], BTreeSet::new());
        while let Some(expr) = waiting.pop() {
            let mut own = Reads::default();
            match &spec[expr].kind {
                _ if !seen.insert(expr) => continue,
                ExprKind::Var(_) => own.now = true,
                ExprKind::Builtin(Enabled, _) => {
                    found.now = true;
                    continue;
                }
                ExprKind::Builtin(Prime | Unchanged | Square | Angle | Compose, _) => {
                    return Reads { now: true, next: true };
                }
                ExprKind::Local(local, _) if let Some(Binding::Name { reads, .. }) = scope.local(*local) => {
                    own = *reads
                }
                ExprKind::Call(def, _) if let Some(known) = self.summaries.get(def) => own = *known,
                ExprKind::Call(def, _) => waiting.push(spec[*def].body),
                _ => {}
            }
            found = Reads { now: found.now || own.now, next: found.next || own.next };
            spec[expr].kind.for_each_child(|child| waiting.push(child));
        }
        found
    }

    /// What the body of a definition reads, apart from its parameters.
    pub fn summary(&mut self, def: DefId, scope: &Scope) -> Reads {
        let known = self.summaries.get(&def).copied();
        let reads = known.unwrap_or_else(|| self.reads(self.spec[def].body, &scope.home(def)));
        if !self.spec[def].local {
            self.summaries.insert(def, reads);
        }
        reads
    }

    /// Whether the expression has no value unless the name has. Then it does no harm to evaluate the name first.
    pub fn needs(&mut self, expr: ExprId, name: Name) -> bool {
        self.at(expr, |this| Ok(this.needs_within(expr, name))).unwrap_or(false)
    }

    fn needs_within(&mut self, expr: ExprId, name: Name) -> bool {
        use Builtin::*;
        let spec = self.spec;
        match (self.builtin(expr), &spec[expr].kind) {
            (Some((Enabled | Prime | Unchanged | Square | Angle | Compose | Print | Fold, _)), _) => false,
            (Some((And | Or | Implies | Assert, args)), _) => args.first().is_some_and(|&arg| self.needs(arg, name)),
            (Some((_, args)), _) => args.iter().any(|&arg| self.needs(arg, name)),
            (_, ExprKind::Local(local, _)) => name == Name::Local(*local),
            (_, ExprKind::Call(def, args)) => {
                let mut pairs = spec[*def].params.iter().zip(args);
                name == Name::Def(*def)
                    || pairs.any(|(&param, &arg)| self.needs(arg, name) && self.body_needs(*def, Name::Local(param)))
                    || spec[*def].local && self.body_needs(*def, name)
            }
            (_, ExprKind::If(test, yes, no)) => {
                self.needs(*test, name) || self.needs(*yes, name) && self.needs(*no, name)
            }
            (_, ExprKind::Case { arms, .. }) => arms.first().is_some_and(|arm| self.needs(arm.0, name)),
            (_, ExprKind::Let(_, body) | ExprKind::Mapped { value: body, .. } | ExprKind::Except(body, _)) => {
                self.needs(*body, name)
            }
            (_, ExprKind::Record(fields)) => fields.iter().any(|field| self.needs(field.1, name)),
            (_, kind) => {
                kind.binder().is_some_and(|it| it.0.iter().flat_map(|it| it.set).any(|set| self.needs(set, name)))
            }
        }
    }

    /// A recursion is first taken to need the name: one that never ends has no value either.
    pub fn body_needs(&mut self, def: DefId, name: Name) -> bool {
        if let Some(&known) = self.needed.get(&(def, name)) {
            return known;
        }
        self.needed.insert((def, name), true);
        let needs = self.needs(self.spec[def].body, name);
        if !needs && self.spec[def].recursive {
            self.needed.retain(|key, needs| !*needs || !self.spec[key.0].recursive && !self.spec[key.0].local);
        }
        self.needed.insert((def, name), needs);
        needs
    }

    /// Whether it is a set whose members are better told by their form than by listing them. With `is_vast`, ranges
    /// and products of listed sets do not count.
    pub fn is_symbolic(&mut self, expr: ExprId, scope: &Scope, is_vast: bool) -> bool {
        use Builtin::*;
        let (expr, scope) = self.peel(expr, scope, true);
        let spec = self.spec;
        let parts = match (self.builtin(expr), &spec[expr].kind) {
            (Some((Nat | Int | Strings | Any | Seq | Powerset | FunctionSet, _)), _) => return true,
            (Some((Range | Product, _)), _) | (_, ExprKind::RecordSet(_)) if !is_vast => return true,
            (Some((Union | Intersection | Difference | Product, args)), _) => args.to_vec(),
            (Some((Flatten, args)), _) => {
                let (sets, scope) = self.peel(args[0], &scope, false);
                let (ExprKind::Builtin(Set, _) | ExprKind::Map(..)) = spec[sets].kind else { return false };
                let mut parts = vec![];
                spec[sets].kind.for_each_child(|child| parts.push(child));
                return parts
                    .iter()
                    .any(|&it| self.at(it, |this| Ok(this.is_symbolic(it, &scope, true))).unwrap_or(false));
            }
            (_, ExprKind::RecordSet(fields)) => fields.iter().map(|field| field.1).collect(),
            (_, ExprKind::Filter(bound, _)) => bound.set.into_iter().collect(),
            (_, ExprKind::If(_, yes, no)) => vec![*yes, *no],
            _ => vec![],
        };
        parts.iter().any(|&part| self.at(part, |this| Ok(this.is_symbolic(part, &scope, is_vast))).unwrap_or(false))
    }

    /// Whether it may be a function constructor, which is evaluated only at the key that it is applied to.
    pub fn constructs(&mut self, expr: ExprId, scope: &Scope) -> bool {
        let (expr, scope) = self.peel(expr, scope, true);
        match self.spec[expr].kind {
            ExprKind::Function(..) => true,
            ExprKind::If(_, yes, no) => {
                self.at(expr, |this| Ok(this.constructs(yes, &scope) || this.constructs(no, &scope))).unwrap_or(false)
            }
            _ => false,
        }
    }
}
