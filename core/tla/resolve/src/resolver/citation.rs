//! What follows BY, USE and HIDE.

use alloc::vec::Vec;

use ravel_base::path::{file_name, module_stem};
use ravel_tla_syntax::ast::{self, ExprKind as Syntax, Name, Selector};

use super::path::Open;
use super::{Owner, Resolver, Symbol, error};
use crate::proofs::{Fact, Facts};
use crate::{DefId, ExprKind};

impl<'a> Resolver<'a> {
    pub(super) fn cited(&mut self, written: &'a ast::Facts) -> Facts {
        let mut facts = Facts { only: written.only, ..Facts::default() };
        self.frame.owners.push(Owner::default());
        for fact in &written.facts {
            if let Some(expr) = self.not_a_module(fact) {
                self.fact(expr, &mut facts.facts);
            }
        }
        for name in &written.definitions {
            let def = self.not_a_module(name).and_then(|name| self.definition_named(name));
            facts.definitions.extend(def);
        }
        self.frame.owners.pop();
        facts
    }

    fn not_a_module(&mut self, fact: &'a ast::Fact) -> Option<&'a ast::Expr> {
        match fact {
            ast::Fact::Expr(expr) => Some(expr),
            ast::Fact::Module(name) => {
                let error = error("unsupported-proof", name.span, "a proof cannot cite a whole module");
                self.report(error.hint("cite its theorems and definitions by name"));
                None
            }
        }
    }

    /// The definition that a name leads to through instances, and whether selectors follow it.
    fn lookup(&self, expr: &ast::Expr) -> Option<(DefId, bool)> {
        let (first, mut rest): (&Name, &[Selector]) = match &expr.kind {
            Syntax::Apply(name, _) => (name, &[]),
            Syntax::Path(selectors) => match selectors.split_first()? {
                (Selector::Name(name, _), rest) => (name, rest),
                _ => return None,
            },
            _ => return None,
        };
        let mut symbol = &self.frame.table.path_start(&first.text)?.symbol;
        loop {
            match (symbol, rest) {
                (Symbol::Def(def), _) => return Some((*def, !rest.is_empty())),
                (Symbol::Instance(instance), [Selector::Name(member, _), later @ ..]) => {
                    (symbol, rest) = (&instance.members.get(&*member.text)?.symbol, later);
                }
                _ => return None,
            }
        }
    }

    fn fact(&mut self, expr: &'a ast::Expr, facts: &mut Vec<Fact>) {
        if let Some((def, selects)) = self.lookup(expr) {
            let (body, file) = (self.spec[def].body, self.spec[def].span.file);
            let from_tlaps = module_stem(file_name(&self.sources[file].path)) == "TLAPS";
            let bare = !matches!(&expr.kind, Syntax::Apply(_, args) if !args.is_empty());
            let known = match self.proofs().stated.get(&body).copied() {
                Some(statement) if bare => Some(Fact::Statement(statement, self.instance_arguments(expr))),
                _ if bare && self.proofs().steps.contains(&def) => Some(Fact::Step(def)),
                _ if from_tlaps && matches!(self.spec[body].kind, ExprKind::Bool(true)) => {
                    Some(Fact::Method(self.spec[def].name.rsplit('!').next().unwrap_or_default().into()))
                }
                _ => None,
            };
            // A part of a statement follows from the whole or not at all, which is for the prover to say.
            let settled = known.is_some() && !selects;
            facts.extend(known);
            if settled {
                return;
            }
        }
        facts.push(Fact::Formula(self.checked_expr(expr)));
    }

    fn instance_arguments(&mut self, expr: &'a ast::Expr) -> Vec<(crate::LocalId, crate::ExprId)> {
        let Syntax::Path(selectors) = &expr.kind else { return Vec::new() };
        let Some(Selector::Name(first, _)) = selectors.first() else { return Vec::new() };
        let symbol = self.frame.table.path_start(&first.text).map(|entry| entry.symbol.clone());
        symbol.and_then(|it| self.reach(it, selectors, &mut Open::closed())).map_or_else(Vec::new, |it| it.args)
    }

    fn definition_named(&mut self, name: &'a ast::Expr) -> Option<DefId> {
        let found = self.lookup(name).map(|(def, _)| def);
        match &name.kind {
            _ if found.is_some() => {}
            Syntax::Apply(name, _) if !self.frame.table.names.contains_key(&*name.text) => self.unknown_name(name, 0),
            _ => {
                let error = error("not-a-definition", name.span, "this is not the name of a definition");
                self.report(error.hint("cite a fact before DEF, and only definitions after it"));
            }
        }
        found
    }
}
