//! Definitions, in a module or in a LET, and the statements of theorems.

use alloc::format;
use alloc::vec::Vec;

use ravel_base::Span;
use ravel_tla_syntax::ast::{self, Declaration, DefinitionKind, Hypothesis, Name, NewKind, UnitKind};

use super::scope::Visibility;
use super::{Entry, Facts, LetScope, Owner, Place, Resolver, Shape, Symbol, error};
use crate::{Def, DefId, DefKind, ExprId, ExprKind, Level, LocalId, suggest};

impl<'a> Resolver<'a> {
    /// A definition whose body is still to come.
    pub(super) fn new_def(&mut self, name: &Name, kind: DefKind, own: Vec<LocalId>, place: &Place) -> DefId {
        let body = self.node(ExprKind::Opaque, name.span);
        let def = self.spec.add_def(Def {
            name: [&*place.prefix, &name.text].concat(),
            span: name.span,
            kind,
            params: if place.params.is_empty() { own } else { [&*place.params, &own].concat() },
            instance_params: place.params.len() as u32,
            body,
            local: place.scope.is_some(),
            recursive: false,
        });
        if let Some(scope) = place.scope {
            self.scopes[scope].defs.push(def);
        }
        let facts = Facts { context: self.frame.context, fixed: self.frame.fixed, pending: true, ..Facts::default() };
        self.facts.insert(def, facts);
        def
    }

    /// Gives `def` its body, and the labels of the innermost owner.
    pub(super) fn complete(&mut self, def: DefId, body: ExprId) {
        let labels = self.frame.owners.pop().unwrap_or_default().labels;
        self.spec.def_mut(def).body = body;
        let facts = self.facts.entry(def).or_default();
        (facts.labels, facts.pending) = (labels, false);
    }

    pub(super) fn declare_local(&mut self, name: &'a Name, arity: u32) -> LocalId {
        let local = self.local(&name.text, name.span, arity);
        self.declare(name, Symbol::Local(local), Visibility::Local);
        local
    }

    pub(super) fn declare_params(&mut self, params: &'a [Declaration]) -> Vec<LocalId> {
        params.iter().map(|param| self.declare_local(&param.name, param.arity)).collect()
    }

    #[inline(never)]
    pub(super) fn declare_recursive(&mut self, declarations: &'a [Declaration], place: &Place) {
        for Declaration { name, arity } in declarations {
            let params = self.fresh_params(*arity, name.span);
            let def = self.new_def(name, DefKind::Operator, params, place);
            self.declare(name, Symbol::Def(def), Visibility::Exported);
            self.note_use(name);
            self.obligations.recursive.push(def);
        }
    }

    /// Every RECURSIVE among `units` needs its definition among them.
    #[inline(never)]
    pub(super) fn check_defined(&mut self, units: &'a [ast::Unit]) {
        for unit in units {
            let UnitKind::Recursive(declarations) = &unit.kind else { continue };
            for Declaration { name, .. } in declarations {
                if self.awaited(name).is_some() {
                    let message = format!("`{}` is declared RECURSIVE but never defined", name.text);
                    let hint = "define it after the declaration, in the same module or LET";
                    self.report(error("recursive-not-defined", name.span, message).hint(hint));
                }
            }
        }
    }

    /// The definition that a RECURSIVE of the innermost module or LET has promised under this name.
    fn awaited(&self, name: &Name) -> Option<DefId> {
        let Entry { symbol: Symbol::Def(def), span, .. } = self.frame.table.names.get(&*name.text)? else {
            return None;
        };
        let first = self.frame.units.last()?.first()?.span;
        (self.facts(*def).pending && span.file == first.file && span.start >= first.start).then_some(*def)
    }

    /// The definition that RECURSIVE promised, now with its real name and parameters, or else a new one.
    #[inline(never)]
    fn start(
        &mut self,
        definition: &'a ast::Definition,
        kind: DefKind,
        own: Vec<LocalId>,
        place: &Place,
    ) -> (DefId, bool) {
        let name = &definition.name;
        self.frame.owners.push(Owner { name: &name.text, ..Owner::default() });
        let Some(def) = self.awaited(name) else { return (self.new_def(name, kind, own, place), false) };
        let (declared, outer) = (self.spec[def].span, place.params.len());
        let promised = self.spec[def].params.len() - outer;
        if promised != own.len() {
            let message = format!("`{}` is declared with {}", name.text, suggest::count(promised, "parameter"));
            let hint = format!("declare it as `RECURSIVE {}`", suggest::signature(&name.text, own.len()));
            self.report(
                error("recursive-mismatch", name.span, message).hint(hint).note(declared, "it is declared here"),
            );
        } else if own.iter().any(|&param| self.spec[param].arity > 0)
            && let Some(call) =
                self.spec.exprs.iter().find(|it| matches!(it.kind, ExprKind::Call(callee, _) if callee == def))
        {
            // RECURSIVE cannot declare an operator parameter, so a call above the definition has passed a value for it.
            let message = format!("`{}` takes an operator, so it cannot be called above its definition", name.text);
            self.report(error("recursive-mismatch", call.span, message).hint("move its definition above this call"));
        }
        let entry = Entry { symbol: Symbol::Def(def), span: name.span, visibility: Visibility::of(definition.local) };
        self.frame.table.names.insert(&name.text, entry);
        let promised = self.spec.def_mut(def);
        promised.params.splice(outer.., own);
        (promised.span, promised.kind) = (name.span, kind);
        (def, true)
    }

    #[inline(never)]
    pub(super) fn definition(&mut self, definition: &'a ast::Definition, place: &Place) {
        let (name, visibility) = (&definition.name, Visibility::of(definition.local));
        let outside = self.frame.declared.len();
        match &definition.kind {
            DefinitionKind::Operator { params, body } => {
                let params = self.declare_params(params);
                let (def, declared) = self.start(definition, DefKind::Operator, params, place);
                self.note_scope(outside, body.span, false);
                let body = self.expr(body);
                self.complete(def, body);
                self.end_scope(outside);
                if !declared {
                    self.declare(name, Symbol::Def(def), visibility);
                }
            }
            DefinitionKind::Function { bounds, body } => {
                let (def, declared) = self.start(definition, DefKind::Function, Vec::new(), place);
                if !declared {
                    self.declare(name, Symbol::Def(def), visibility);
                }
                let body = self.binder(bounds, body, name.span.to(body.span), ExprKind::Function);
                self.complete(def, body);
            }
            DefinitionKind::Instance { params, instance } => {
                self.named_instance(name, params, instance, visibility, place)
            }
        }
    }

    #[inline(never)]
    pub(super) fn let_in(&mut self, units: &'a [ast::Unit], body: &'a ast::Expr, span: Span) -> ExprId {
        let (scope, outside) = (self.scopes.len(), self.frame.declared.len());
        self.scopes.push(LetScope::default());
        self.frame.units.push(units);
        let place = Place { scope: Some(scope), ..Place::default() };
        for unit in units {
            match &unit.kind {
                UnitKind::Recursive(declarations) => self.declare_recursive(declarations, &place),
                UnitKind::Definition(definition) => self.definition(definition, &place),
                _ => {}
            }
        }
        self.check_defined(units);
        self.frame.units.pop();
        if let Some(owner) = self.frame.owners.last_mut() {
            owner.scopes.push(scope);
        }
        let body = self.expr(body);
        self.end_let(scope, outside, body, span)
    }

    #[inline(never)]
    fn end_let(&mut self, scope: usize, outside: usize, body: ExprId, span: Span) -> ExprId {
        self.frame.owners.last_mut().and_then(|owner| owner.scopes.pop());
        self.note_scope(outside, span, true);
        let names = self.frame.declared.drain(outside..).filter_map(|name| self.frame.table.names.remove_entry(name));
        self.scopes[scope].names = names.map(|(name, entry)| (name, entry.symbol)).collect();
        let node = self.node(ExprKind::Let(self.scopes[scope].defs[..].into(), body), span);
        self.shapes.insert(node, Shape::Let(scope));
        node
    }

    /// The statement of a theorem or an assumption. One with a name is also a definition.
    #[inline(never)]
    pub(super) fn statement(&mut self, name: Option<&'a Name>, body: &'a ast::Expr, place: &Place) -> ExprId {
        self.frame.owners.push(Owner::default());
        let body = self.expr(body);
        let Some(name) = name else {
            self.frame.owners.pop();
            return body;
        };
        let def = self.new_def(name, DefKind::Operator, Vec::new(), place);
        self.complete(def, body);
        self.merge(
            &name.text,
            Entry { symbol: Symbol::Def(def), span: name.span, visibility: Visibility::Exported },
            name.span,
        );
        body
    }

    #[inline(never)]
    pub(super) fn assume_prove(&mut self, statement: &'a ast::AssumeProve, span: Span) -> ExprId {
        let outside = self.frame.declared.len();
        let was_under_new = self.frame.owners.last().is_some_and(|owner| owner.under_new);
        let (mut clauses, mut hypotheses) = (Vec::new(), Vec::new());
        for hypothesis in &statement.assumptions {
            match hypothesis {
                Hypothesis::Fact(fact) => {
                    let fact = self.checked_expr(fact);
                    clauses.push(self.selectable(fact));
                    hypotheses.push((None, Some(fact)));
                }
                Hypothesis::New { kind, declaration, set } => {
                    let set = set.as_ref().map(|set| self.checked_expr(set));
                    let level = match kind {
                        NewKind::Constant => Level::Constant,
                        NewKind::Variable | NewKind::State => Level::State,
                        NewKind::Action => Level::Action,
                        NewKind::Temporal => Level::Temporal,
                    };
                    let local = self.declare_local(&declaration.name, declaration.arity);
                    self.obligations.local_levels.insert(local, level);
                    self.set_under_new(true);
                    clauses.push(None);
                    hypotheses.push((Some(local), set));
                }
            }
        }
        let goal = self.checked_expr(&statement.goal);
        clauses.push(self.selectable(goal));
        self.set_under_new(was_under_new);
        self.note_scope(outside, span, true);
        self.end_scope(outside);
        let node = self.node(ExprKind::Opaque, span);
        self.shapes.insert(node, Shape::Clauses(clauses));
        #[cfg(feature = "proofs")]
        self.note_sequent(node, statement, hypotheses, goal);
        node
    }

    /// An expression that is the body of no definition, and whose levels must be checked all the same.
    pub(super) fn checked_expr(&mut self, expr: &'a ast::Expr) -> ExprId {
        let expr = self.expr(expr);
        self.obligations.formulas.push(expr);
        expr
    }

    /// Gives the clause if a subexpression name may select it.
    fn selectable(&self, clause: ExprId) -> Option<ExprId> {
        self.frame.owners.last().is_some_and(|owner| !owner.under_new).then_some(clause)
    }

    fn set_under_new(&mut self, under_new: bool) {
        if let Some(owner) = self.frame.owners.last_mut() {
            owner.under_new = under_new;
        }
    }
}
