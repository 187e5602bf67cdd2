//! Expressions. A tree may be deep and the stack small, so each form has a function of its own that is never inlined.

use alloc::boxed::Box;
use alloc::format;
use alloc::rc::Rc;
use alloc::vec::Vec;

use hashbrown::HashSet;
use ravel_base::Span;
use ravel_tla_syntax::ast::{self, Access, ExprKind as Syntax, Junction, Name, Quantifier};

use super::path::Open;
use super::scope::Visibility;
use super::{Frame, Resolver, Shape, Table, error};
use crate::{Bound, Builtin, DefKind, ExprId, ExprKind, LocalId, Pattern, StringId, Update, library, suggest};

/// Whether a value in a configuration is in TLC's own syntax, where every name is a model value.
pub fn is_plain_value(value: &ast::Expr) -> bool {
    match &value.kind {
        Syntax::Int(_) | Syntax::String(_) => true,
        Syntax::Set(elements) => elements.iter().all(is_plain_value),
        Syntax::Apply(name, args) => args.is_empty() || negative(name, args).is_some(),
        _ => false,
    }
}

fn negative(name: &Name, args: &[ast::Expr]) -> Option<i64> {
    match args {
        [ast::Expr { kind: Syntax::Int(number), .. }] if name.text == "-." => number.checked_neg(),
        _ => None,
    }
}

impl<'a> Resolver<'a> {
    /// A value in a configuration.
    pub fn value(&mut self, value: &'a ast::Expr, root: &Rc<Table<'a>>) -> ExprId {
        if is_plain_value(value) {
            return self.plain_value(value);
        }
        self.frame = Frame { table: self.with_standard_modules(root), in_value: true, ..Frame::default() };
        let value = self.expr(value);
        self.frame = Frame::default();
        value
    }

    /// The names of the root, and where those leave room, the operators of [`library::FOR_VALUES`].
    pub fn with_standard_modules(&mut self, root: &Table<'a>) -> Table<'a> {
        let mut table = Table { prefixes: root.prefixes.clone(), modules: root.modules.clone(), ..Table::default() };
        for top in library::FOR_VALUES.iter().filter_map(|&name| self.modules.by_name.get(name)) {
            let module = self.top_level(*top);
            let exported = module.names.iter().filter(|(_, entry)| entry.visibility == Visibility::Exported);
            table.names.extend(exported.map(|(name, entry)| (*name, entry.clone())));
        }
        table.names.extend(root.names.clone());
        table
    }

    fn plain_value(&mut self, value: &'a ast::Expr) -> ExprId {
        let kind = match &value.kind {
            Syntax::Set(elements) => {
                ExprKind::Builtin(Builtin::Set, elements.iter().map(|it| self.plain_value(it)).collect())
            }
            Syntax::Apply(name, args) => match (&*name.text, negative(name, args)) {
                (_, Some(number)) => ExprKind::Int(number),
                ("TRUE" | "FALSE", _) => ExprKind::Bool(name.text == "TRUE"),
                _ => ExprKind::ModelValue(self.atoms.model_value(name)),
            },
            _ => return self.expr(value),
        };
        self.node(kind, value.span)
    }

    pub(super) fn expr(&mut self, expr: &'a ast::Expr) -> ExprId {
        let span = expr.span;
        if !self.descend(1, span) {
            return self.leaf(&Syntax::Error, span);
        }
        let node = match &expr.kind {
            Syntax::Apply(name, args) => self.apply(name, args, span, &mut Open::closed()),
            Syntax::Path(selectors) => self.path(selectors, span, &mut Open::closed()),
            Syntax::Junction { junction, bulleted, items } => self.junction(*junction, *bulleted, items, span),
            Syntax::Product(items) => self.list(Builtin::Product, items, span),
            Syntax::Tuple(items) => self.list(Builtin::Tuple, items, span),
            Syntax::Set(items) => self.list(Builtin::Set, items, span),
            Syntax::Index(function, keys) => self.index(function, keys, span),
            Syntax::Field(record, field) => self.field(record, field, span),
            Syntax::Filter(bound, body) => self.single_binder(bound, body, span, ExprKind::Filter),
            Syntax::Choose(bound, body) => self.single_binder(bound, body, span, ExprKind::Choose),
            Syntax::Map(bounds, body) => self.binder(bounds, body, span, ExprKind::Map),
            Syntax::Function(bounds, body) => self.binder(bounds, body, span, ExprKind::Function),
            Syntax::Quantified(Quantifier::Forall, bounds, body) => self.binder(bounds, body, span, ExprKind::Forall),
            Syntax::Quantified(Quantifier::Exists, bounds, body) => self.binder(bounds, body, span, ExprKind::Exists),
            Syntax::Quantified(quantifier, bounds, body) => self.temporal_quantifier(*quantifier, bounds, body, span),
            Syntax::FunctionSet(domain, range) => self.pair(Builtin::FunctionSet, domain, range, span),
            Syntax::Record(fields) => self.record(fields, span, ExprKind::Record),
            Syntax::RecordSet(fields) => self.record(fields, span, ExprKind::RecordSet),
            Syntax::Except(function, updates) => self.except(function, updates, span),
            Syntax::If(condition, then, otherwise) => self.conditional([condition, then, otherwise], span),
            Syntax::Case { arms, other } => self.case(arms, other.as_deref(), span),
            Syntax::Let(units, body) => self.let_in(units, body, span),
            Syntax::Action { angle, action, subscript } => {
                self.pair(if *angle { Builtin::Angle } else { Builtin::Square }, action, subscript, span)
            }
            Syntax::Fairness { strong, subscript, action } => self.fairness(*strong, subscript, action, span),
            Syntax::Label(label) => self.label(label),
            Syntax::AssumeProve(statement) => self.assume_prove(statement, span),
            leaf => self.leaf(leaf, span),
        };
        self.depth -= 1;
        node
    }

    #[inline(never)]
    fn leaf(&mut self, leaf: &Syntax, span: Span) -> ExprId {
        let kind = match (leaf, self.frame.at) {
            (Syntax::Int(number), _) => ExprKind::Int(*number),
            (Syntax::Number, _) => ExprKind::Number,
            (Syntax::String(text), _) => ExprKind::String(self.string(text, span)),
            (Syntax::At, Some(at)) => ExprKind::Local(at, [].into()),
            (Syntax::At, None) => {
                let message = format_args!("`@` has a meaning only in the new value of an EXCEPT");
                return self.fail("misplaced-at", span, message, format_args!("write out the old value"));
            }
            (Syntax::Lambda(..), _) => {
                let message = format_args!("a LAMBDA is an operator, but a value is needed here");
                return self.fail("wrong-arity", span, message, format_args!("write a function: `[x \\in S |-> ...]`"));
            }
            _ => ExprKind::Opaque,
        };
        self.node(kind, span)
    }

    fn string(&mut self, text: &str, span: Span) -> StringId {
        self.atoms.string(text, span, Some(self.frame.top).filter(|_| !self.frame.units.is_empty()))
    }

    #[inline(never)]
    fn field_name(&mut self, field: &Name) -> ExprId {
        let text = self.string(&field.text, field.span);
        self.node(ExprKind::String(text), field.span)
    }

    #[inline(never)]
    fn builtin(&mut self, builtin: Builtin, args: &[ExprId], span: Span) -> ExprId {
        self.node(ExprKind::Builtin(builtin, args.into()), span)
    }

    #[inline(never)]
    fn list(&mut self, builtin: Builtin, items: &'a [ast::Expr], span: Span) -> ExprId {
        let mut args = Vec::with_capacity(items.len());
        for item in items {
            args.push(self.expr(item));
        }
        self.builtin(builtin, &args, span)
    }

    #[inline(never)]
    fn pair(&mut self, builtin: Builtin, first: &'a ast::Expr, second: &'a ast::Expr, span: Span) -> ExprId {
        let args = [self.expr(first), self.expr(second)];
        self.builtin(builtin, &args, span)
    }

    /// The subscript is resolved first, as the order of strings requires.
    #[inline(never)]
    fn fairness(&mut self, strong: bool, subscript: &'a ast::Expr, action: &'a ast::Expr, span: Span) -> ExprId {
        let (subscript, action) = (self.expr(subscript), self.expr(action));
        self.builtin(if strong { Builtin::StrongFairness } else { Builtin::WeakFairness }, &[action, subscript], span)
    }

    #[inline(never)]
    fn junction(&mut self, junction: Junction, bulleted: bool, items: &'a [ast::Expr], span: Span) -> ExprId {
        let node = self.list(if junction == Junction::And { Builtin::And } else { Builtin::Or }, items, span);
        if !bulleted && items.len() > 2 {
            self.shapes.insert(node, Shape::Chain);
        }
        node
    }

    /// What stands between the brackets of `f[a]` or `f[a, b]`.
    fn key(&mut self, keys: &'a [ast::Expr], span: Span) -> ExprId {
        match keys {
            [key] => self.expr(key),
            [first, .., last] => self.list(Builtin::Tuple, keys, first.span.to(last.span)),
            [] => self.list(Builtin::Tuple, keys, span),
        }
    }

    #[inline(never)]
    fn index(&mut self, function: &'a ast::Expr, keys: &'a [ast::Expr], span: Span) -> ExprId {
        let args = [self.expr(function), self.key(keys, span)];
        self.check_keys(args[0], keys.len(), span);
        self.builtin(Builtin::Apply, &args, span)
    }

    /// One key may be a tuple, but several must match the bounds of a function's definition.
    #[inline(never)]
    fn check_keys(&mut self, function: ExprId, given: usize, span: Span) {
        let ExprKind::Call(def, _) = self.spec[function].kind else { return };
        let def = &self.spec[def];
        let (DefKind::Function, ExprKind::Function(bounds, _)) = (def.kind, &self.spec[def.body].kind) else { return };
        let needed = if bounds.len() == 1 { bounds[0].pattern.locals().len() } else { bounds.len() };
        if given > 1 && needed > 1 && given != needed {
            let message = format!(
                "the function `{}` takes {}, but is given {given}",
                def.name,
                suggest::count(needed, "argument")
            );
            let error = error("wrong-arity", span, message).hint("give one argument for each bound of its definition");
            self.report(error.note(def.span, "it is defined here"));
        }
    }

    #[inline(never)]
    fn field(&mut self, record: &'a ast::Expr, field: &Name, span: Span) -> ExprId {
        let args = [self.expr(record), self.field_name(field)];
        self.builtin(Builtin::Apply, &args, span)
    }

    #[inline(never)]
    fn conditional(&mut self, [condition, then, otherwise]: [&'a ast::Expr; 3], span: Span) -> ExprId {
        let kind = ExprKind::If(self.expr(condition), self.expr(then), self.expr(otherwise));
        self.node(kind, span)
    }

    #[inline(never)]
    fn case(&mut self, arms: &'a [(ast::Expr, ast::Expr)], other: Option<&'a ast::Expr>, span: Span) -> ExprId {
        let arms = arms.iter().map(|(guard, value)| (self.expr(guard), self.expr(value))).collect();
        let other = other.map(|other| self.expr(other));
        self.node(ExprKind::Case { arms, other }, span)
    }

    #[inline(never)]
    fn record(&mut self, fields: &'a [(Name, ast::Expr)], span: Span, make: fn(Box<[Field]>) -> ExprKind) -> ExprId {
        self.check_fields(fields);
        let fields =
            fields.iter().map(|(name, value)| (self.string(&name.text, name.span), self.expr(value))).collect();
        self.node(make(fields), span)
    }

    #[inline(never)]
    fn check_fields(&mut self, fields: &'a [(Name, ast::Expr)]) {
        let mut seen = HashSet::new();
        for (Name { text, span }, _) in fields.iter().filter(|(name, _)| !seen.insert(&name.text)) {
            let error = error("duplicate-field", *span, format!("the field `{text}` occurs twice"));
            self.report(error.hint("remove or rename one of the two"));
        }
    }

    #[inline(never)]
    fn except(&mut self, function: &'a ast::Expr, updates: &'a [ast::Update], span: Span) -> ExprId {
        let function = self.expr(function);
        let mut resolved = Vec::with_capacity(updates.len());
        for update in updates {
            let path = update.path.iter().map(|access| match access {
                Access::Index(keys, span) => self.key(keys, *span),
                Access::Field(field) => self.field_name(field),
            });
            let path = path.collect();
            let at = self.local("@", update.span, 0);
            let outer = self.frame.at.replace(at);
            resolved.push(Update { path, at, value: self.expr(&update.value) });
            self.frame.at = outer;
        }
        self.node(ExprKind::Except(function, resolved.into()), span)
    }

    /// Resolves `body` with `names` bound.
    pub(super) fn under(&mut self, names: &[&'a Name], body: &'a ast::Expr) -> (Vec<LocalId>, ExprId) {
        let outside = self.frame.declared.len();
        let locals: Vec<_> = names.iter().map(|name| self.declare_local(name, 0)).collect();
        if let Some(owner) = self.frame.owners.last_mut() {
            owner.bound.extend(&locals);
        }
        self.note_scope(outside, body.span, false);
        let body = self.expr(body);
        if let Some(owner) = self.frame.owners.last_mut() {
            owner.bound.truncate(owner.bound.len() - locals.len());
        }
        self.end_scope(outside);
        (locals, body)
    }

    fn bounds(&mut self, bounds: &'a [ast::Bound], body: &'a ast::Expr) -> (Vec<Bound>, ExprId) {
        let sets: Vec<_> = bounds.iter().map(|bound| bound.set.as_ref().map(|set| self.expr(set))).collect();
        let names: Vec<_> = bounds.iter().flat_map(|bound| &bound.names).collect();
        let (locals, body) = self.under(&names, body);
        let (mut locals, mut resolved) = (locals.into_iter(), Vec::new());
        for (bound, set) in bounds.iter().zip(sets) {
            let own = locals.by_ref().take(bound.names.len());
            if bound.tuple {
                resolved.push(Bound { pattern: Pattern::Tuple(own.collect()), set });
            } else {
                resolved.extend(own.map(|local| Bound { pattern: Pattern::One(local), set }));
            }
        }
        (resolved, body)
    }

    #[inline(never)]
    pub(super) fn binder(
        &mut self,
        bounds: &'a [ast::Bound],
        body: &'a ast::Expr,
        span: Span,
        make: fn(Box<[Bound]>, ExprId) -> ExprKind,
    ) -> ExprId {
        let (bounds, body) = self.bounds(bounds, body);
        self.node(make(bounds.into(), body), span)
    }

    #[inline(never)]
    fn single_binder(
        &mut self,
        bound: &'a ast::Bound,
        body: &'a ast::Expr,
        span: Span,
        make: fn(Bound, ExprId) -> ExprKind,
    ) -> ExprId {
        let (mut bounds, body) = self.bounds(core::slice::from_ref(bound), body);
        self.node(bounds.pop().map_or(ExprKind::Opaque, |bound| make(bound, body)), span)
    }

    #[inline(never)]
    fn temporal_quantifier(
        &mut self,
        quantifier: Quantifier,
        bounds: &'a [ast::Bound],
        body: &'a ast::Expr,
        span: Span,
    ) -> ExprId {
        let names: Vec<_> = bounds.iter().flat_map(|bound| &bound.names).collect();
        let (locals, body) = self.under(&names, body);
        let forall = quantifier == Quantifier::TemporalForall;
        self.node(ExprKind::TemporalQuantifier { forall, locals: locals.into(), body }, span)
    }
}

type Field = (StringId, ExprId);
