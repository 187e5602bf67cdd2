//! The type of each form of expression.

use alloc::vec::Vec;
use core::mem::replace;

use ravel_tla_resolve::{Bound, Builtin, ExprId, ExprKind, LocalId, Pattern, StringId, Update};

use super::blame::Giver;
use super::scope::{Env, Meaning, Step};
use super::{Context, Flow, Pass, Place, Value};
use crate::lattice::{Keys, Kinds, Set, Ty};

impl Flow<'_> {
    pub fn value(&mut self, expr: ExprId, context: Context) -> Value {
        if !self.enter() {
            return self.give_up(expr, context.mode).into();
        }
        let outer = replace(&mut self.must_fail, false);
        let value = self.unguarded(expr, context);
        // Otherwise `x' = x + 1` would make an integer of a string, and so hide its own conflict.
        let value =
            if replace(&mut self.must_fail, outer) && value.ty != Ty::BOOL { Ty::NOTHING.into() } else { value };
        self.leave(expr, value.ty);
        value
    }

    /// Every recursion over the spec passes through here, and then through `leave`.
    pub fn enter(&mut self) -> bool {
        let may = self.spend() && self.has_room();
        self.depth += usize::from(may);
        may
    }

    pub fn leave(&mut self, expr: ExprId, ty: Ty) {
        self.depth -= 1;
        self.note(expr, ty);
    }

    pub fn note(&mut self, expr: ExprId, ty: Ty) {
        self.latest[expr.0 as usize] = ty;
        if self.pass == Pass::Record {
            let seen = &mut self.seen.exprs[expr.0 as usize];
            *seen = Some(self.lattice.join(seen.unwrap_or(ty), ty));
        }
    }

    /// The type of an operand, in which nothing is assigned.
    pub fn operand(&mut self, expr: ExprId, context: Context) -> Ty {
        self.value(expr, context.reading()).ty
    }

    pub fn operand_of(&mut self, kinds: Kinds, expr: ExprId, context: Context) -> Ty {
        let ty = self.operand(expr, context);
        self.need(kinds, expr, ty);
        ty
    }

    /// The elements of an operand that has to be a set.
    pub fn members(&mut self, expr: ExprId, context: Context) -> Set {
        let ty = self.operand_of(Kinds::SET, expr, context);
        self.elements(ty)
    }

    fn unguarded(&mut self, expr: ExprId, context: Context) -> Value {
        if let Some((op, args)) = self.as_builtin(expr) {
            return self.builtin(expr, op, args, context);
        }
        let spec = self.spec;
        let ty = match &spec[expr].kind {
            ExprKind::Bool(_) => Ty::BOOL,
            &ExprKind::Int(number) => self.lattice.int(number),
            ExprKind::Number => Ty::INT,
            &ExprKind::String(name) => self.lattice.strings(Vec::from([name])),
            &ExprKind::ModelValue(value) => self.lattice.models(Vec::from([value])),
            &ExprKind::Var(variable) => {
                let place = Some(Place { variable, is_primed: false });
                let value = Value { ty: self.variables[variable.0 as usize].ty, place, path: None };
                return self.named(value, Step::Variable(variable), context.facts);
            }
            ExprKind::Mapped { value, .. } => return self.value(*value, context),
            ExprKind::Local(local, args) => return self.local(*local, args, context),
            ExprKind::Call(def, args) => return self.call(expr, *def, args, context),
            ExprKind::Let(defs, body) => return self.let_in(defs, *body, context),
            &ExprKind::If(condition, then, otherwise) => self.cases(&[(condition, then)], Some(otherwise), context),
            ExprKind::Case { arms, other } => self.cases(arms, *other, context),
            ExprKind::Forall(bounds, body) | ExprKind::Exists(bounds, body) => self.quantified(bounds, *body, context),
            ExprKind::Choose(bound, body) => self.selection(bound, *body, context),
            ExprKind::Filter(bound, body) => {
                let element = self.selection(bound, *body, context);
                self.lattice.set(element)
            }
            ExprKind::Map(bounds, body) => self.image(bounds, *body, context),
            ExprKind::Function(bounds, body) => self.constructor(bounds, *body, context),
            ExprKind::Record(fields) => self.record(fields, context, Self::operand),
            ExprKind::RecordSet(fields) => {
                let record = self.record(fields, context, |this, set, context| this.members(set, context).element);
                self.lattice.set(record)
            }
            ExprKind::Except(function, updates) => self.except(*function, updates, context),
            ExprKind::TemporalQuantifier { .. } => Ty::BOOL,
            ExprKind::Builtin(..) | ExprKind::Lambda(..) | ExprKind::Opaque => Ty::ANY,
        };
        ty.into()
    }

    pub fn bind(&mut self, env: Env, local: LocalId, meaning: Meaning, giver: Option<Giver>) -> Env {
        self.givers[local.0 as usize] = giver;
        if let Meaning::Value(ty, _) = meaning {
            self.note_local(local, ty);
        }
        self.scopes.bind(env, local, meaning)
    }

    pub fn note_local(&mut self, local: LocalId, ty: Ty) {
        if self.pass == Pass::Record {
            let seen = &mut self.seen.locals[local.0 as usize];
            *seen = Some(self.lattice.join(seen.unwrap_or(ty), ty));
        }
    }

    /// The context of a binder's body, and the set of each bound.
    #[inline(never)]
    fn bind_all(&mut self, bounds: &[Bound], context: Context) -> (Context, Vec<Set>) {
        let (mut env, mut sets) = (context.env, Vec::<Set>::new());
        for (at, bound) in bounds.iter().enumerate() {
            let set = match (bound.set, sets.last()) {
                (None, _) => Set { element: Ty::ANY, keys: Keys::Other },
                // Bounds that share a set would otherwise double the work at each level of nesting.
                (_, Some(&last)) if bounds[at - 1].set == bound.set => last,
                (Some(set), _) => self.members(set, context),
            };
            sets.push(set);
            let giver = |item| bound.set.map(|set| Giver::Element(set, item));
            match &bound.pattern {
                Pattern::One(local) => env = self.bind(env, *local, Meaning::Value(set.element, None), giver(None)),
                Pattern::Tuple(locals) => {
                    bound.set.into_iter().for_each(|expr| self.need_tuples(expr, set.element, locals.len()));
                    for (&local, at) in locals.iter().zip(1..) {
                        let key = self.lattice.int(at);
                        let item = self.lattice.apply(set.element, key);
                        env = self.bind(env, local, Meaning::Value(item, None), giver(Some(key)));
                    }
                }
            }
        }
        (Context { env, ..context }, sets)
    }

    #[inline(never)]
    fn quantified(&mut self, bounds: &[Bound], body: ExprId, context: Context) -> Ty {
        let (inner, _) = self.bind_all(bounds, context);
        self.test(body, inner);
        Ty::BOOL
    }

    /// The elements that may satisfy the condition.
    #[inline(never)]
    fn selection(&mut self, bound: &Bound, condition: ExprId, context: Context) -> Ty {
        let (inner, sets) = self.bind_all(core::slice::from_ref(bound), context.reading());
        let (facts, element) = (self.test(condition, inner).yes, sets[0].element);
        match bound.pattern {
            Pattern::One(_) => self.named(element.into(), Step::Local(inner.env), facts).ty,
            Pattern::Tuple(_) => element,
        }
    }

    #[inline(never)]
    fn image(&mut self, bounds: &[Bound], body: ExprId, context: Context) -> Ty {
        let (inner, _) = self.bind_all(bounds, context);
        let element = self.operand(body, inner);
        self.lattice.set(element)
    }

    /// The body keeps the mode, since `f[k]` may be an action.
    #[inline(never)]
    fn constructor(&mut self, bounds: &[Bound], body: ExprId, context: Context) -> Ty {
        let (inner, sets) = self.bind_all(bounds, context);
        let value = self.value(body, inner).ty;
        let domain = match sets[..] {
            [only] => only,
            _ => Set { element: self.lattice.tuple(sets.iter().map(|set| set.element).collect()), keys: Keys::Other },
        };
        self.lattice.function(domain, value)
    }

    #[inline(never)]
    fn record(
        &mut self,
        fields: &[(StringId, ExprId)],
        context: Context,
        of: fn(&mut Self, ExprId, Context) -> Ty,
    ) -> Ty {
        let fields = fields.iter().map(|&(name, value)| (name, of(self, value, context))).collect();
        self.lattice.record(fields)
    }

    #[inline(never)]
    fn cases(&mut self, arms: &[(ExprId, ExprId)], other: Option<ExprId>, mut context: Context) -> Ty {
        let mut results = Vec::new();
        for &(condition, result) in arms {
            let outcome = self.test(condition, context.reading());
            results.push(self.value(result, context.given(outcome.yes)).ty);
            context.facts = outcome.no;
        }
        results.extend(other.map(|other| self.value(other, context).ty));
        self.lattice.join_all(results)
    }

    #[inline(never)]
    fn except(&mut self, function: ExprId, updates: &[Update], context: Context) -> Ty {
        let mut ty = self.operand(function, context);
        self.check_kind(Kinds::FUNCTION, function, ty);
        for update in updates {
            let (mut old, mut keys) = (ty, Vec::new());
            for &expr in &update.path {
                let key = self.operand(expr, context);
                self.check_update(function, &keys, old, (expr, key));
                old = self.lattice.apply(old, key);
                keys.push(key);
            }
            let giver = update.path.split_first().filter(|it| it.1.is_empty()).map(|_| Giver::Entry(function, keys[0]));
            let env = self.bind(context.env, update.at, Meaning::Value(old, None), giver);
            let new = self.operand(update.value, Context { env, ..context });
            ty = self.lattice.update(ty, &keys, new);
        }
        ty
    }

    /// `function[key]`, and `Head` as the key 1.
    pub fn entry(&mut self, function: Value, key: Value, context: Context) -> Value {
        let value = self.lattice.apply(function.ty, key.ty).into();
        let is_literal = self.lattice.name(key.ty).is_some() || self.lattice.number(key.ty).is_some();
        match (function.path, key.path) {
            (Some(whole), _) if is_literal => self.named(value, Step::Entry(whole, key.ty), context.facts),
            (Some(whole), Some(key)) => self.named(value, Step::At(whole, key), context.facts),
            _ => value,
        }
    }
}

impl<'a> Flow<'a> {
    /// The operator and the operands, also of a call such as `a + b`, whose definition only passes them on.
    pub fn as_builtin(&self, expr: ExprId) -> Option<(Builtin, &'a [ExprId])> {
        let spec = self.spec;
        match &spec[expr].kind {
            ExprKind::Builtin(op, args) => Some((*op, args)),
            ExprKind::Call(def, args) if self.is_built_in(spec[spec[*def].body].span) => {
                let (def, own) = (&spec[*def], spec[*def].instance_params as usize);
                let ExprKind::Builtin(op, inner) = &spec[def.body].kind else { return None };
                let passed = inner.iter().map(|&arg| match &spec[arg].kind {
                    ExprKind::Local(local, args) if args.is_empty() => Some(local),
                    _ => None,
                });
                passed.eq(def.params.get(own..)?.iter().map(Some)).then_some((*op, args.get(own..)?))
            }
            _ => None,
        }
    }
}
