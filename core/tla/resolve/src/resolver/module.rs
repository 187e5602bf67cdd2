//! The units of a module.

use alloc::format;
use alloc::rc::Rc;
use alloc::string::String;

use ravel_base::Span;
use ravel_tla_syntax::ast::{self, Name, UnitKind};

use super::scope::{Source, Visibility};
use super::{Entry, Frame, ROOT, Resolver, Symbol, Table, error};
use crate::levels::{Demand, Reason};
use crate::{DefKind, ExprId, Level, Named, VarId, Variable};

/// What resolving a module takes of the machine stack, counted in levels of an expression.
const MODULE_STEPS: usize = 8;

impl<'a> Resolver<'a> {
    /// A top-level module, as the root sees it.
    pub fn top_level(&mut self, top: usize) -> Rc<Table<'a>> {
        self.module(&self.source(top), ROOT)
    }

    fn source(&self, top: usize) -> Source<'a> {
        Source { tree: &self.modules.list[top].tree, top, outer: None }
    }

    pub(super) fn find_module(&mut self, name: &Name) -> Option<Source<'a>> {
        let nested = self.frame.table.modules.get(&*name.text).map(|(source, _)| source.clone());
        let found = nested.or_else(|| self.top_level_source(name));
        found.as_ref().inspect(|source| self.note_module(name, source.tree));
        if found.is_none() {
            let message = format!("the nested module {} is not in scope here", name.text);
            self.report(error("module-not-found", name.span, message).hint("move it above this use"));
        }
        found
    }

    pub(super) fn top_level_source(&self, name: &Name) -> Option<Source<'a>> {
        self.modules.by_name.get(&name.text).map(|&top| self.source(top))
    }

    pub(super) fn module(&mut self, source: &Source<'a>, context: usize) -> Rc<Table<'a>> {
        let Source { tree, top, outer } = source;
        let module = &self.modules.list[*top];
        let context = if outer.is_none() && module.shared { ROOT } else { context };
        if let Some(table) = self.contexts[context].tables.get(&tree.name.span) {
            return table.clone();
        }
        if !self.descend(MODULE_STEPS, tree.name.span) {
            return Rc::default();
        }
        let table = outer.as_deref().cloned().unwrap_or_default();
        self.spent += table.names.len();
        let fixed = outer.is_none() && (module.shared || self.parameters(source).is_empty());
        let frame = Frame { context, top: *top, fixed, table, units: [&*tree.units].into(), ..Frame::default() };
        let caller = core::mem::replace(&mut self.frame, frame);
        tree.extends.iter().for_each(|name| self.extend(name));
        tree.units.iter().for_each(|unit| self.unit(unit));
        self.check_defined(&tree.units);
        self.note_table(tree);
        let table = Rc::new(core::mem::replace(&mut self.frame, caller).table);
        if outer.is_none() {
            module.original.inspect(|&original| self.take_operators(&table, original));
            self.tables.entry(&tree.name.text).or_insert_with(|| table.clone());
        }
        self.contexts[context].tables.insert(tree.name.span, table.clone());
        self.depth -= MODULE_STEPS;
        table
    }

    /// Gives the operators of a project's copy of a standard module the meaning that they have in the built-in one.
    fn take_operators(&mut self, copy: &Table<'a>, original: usize) {
        let library = self.modules.list[original].library;
        for (name, entry) in &self.top_level(original).names {
            let own = copy.names.get(name).filter(|_| library.is_some_and(|it| it.overrides(name)));
            let own = own.map(|own| &own.symbol);
            if let (Some(&Symbol::Def(own)), &Symbol::Def(native), Visibility::Exported) =
                (own, &entry.symbol, entry.visibility)
            {
                let native = self.spec[native].clone();

                let outer = self.spec[own].instance_params as usize;
                if self.arities(&self.spec[own].params[outer..]) == self.arities(&native.params) {
                    let own = self.spec.def_mut(own);
                    own.params.splice(outer.., native.params);
                    own.body = native.body;
                }
            }
        }
    }

    #[inline(never)]
    fn extend(&mut self, name: &'a Name) {
        let Some(source) = self.find_module(name) else { return };
        let table = self.module(&source, self.frame.context);
        for (text, entry) in table.names.iter().filter(|(_, entry)| entry.visibility == Visibility::Exported) {
            self.merge(text, entry.clone(), name.span);
        }
        let own = &mut self.frame.table;
        for (name, entry) in table.prefixes.iter().filter(|(_, entry)| entry.visibility == Visibility::Exported) {
            own.prefixes.entry(name).or_insert_with(|| entry.clone());
        }
        let exported = table.modules.iter().filter(|(_, (_, visibility))| *visibility == Visibility::Exported);
        own.modules.extend(exported.map(|(name, module)| (*name, module.clone())));
        let known: hashbrown::HashSet<Span> = own.assumptions.iter().map(|it| it.span).collect();
        own.assumptions.extend(table.assumptions.iter().filter(|it| !known.contains(&it.span)).cloned());
    }

    fn unit(&mut self, unit: &'a ast::Unit) {
        let place = self.contexts[self.frame.context].place.clone();
        let mut stated = None;
        match &unit.kind {
            UnitKind::Constants(constants) => constants.iter().for_each(|it| self.parameter(&it.name, Some(it.arity))),
            UnitKind::Variables(variables) => variables.iter().for_each(|name| self.parameter(name, None)),
            UnitKind::Recursive(declarations) => self.declare_recursive(declarations, &place),
            UnitKind::Definition(definition) => self.definition(definition, &place),
            UnitKind::Instance { local, instance } => self.unnamed_instance(instance, *local, &place),
            UnitKind::Assumption { axiom, name, body } => stated = Some(self.assumption(name.as_ref(), body, *axiom)),
            UnitKind::Theorem { name, body, .. } => {
                stated = Some(self.statement(name.as_ref(), body, &place));
                self.obligations.formulas.extend(stated.filter(|_| name.is_none()));
            }
            UnitKind::Use(_) | UnitKind::Hide(_) => {}
            UnitKind::Module(tree) => self.nested(tree),
        }
        self.note_unit(unit, stated, &place);
    }

    #[cfg(not(feature = "proofs"))]
    fn note_unit(&mut self, _: &ast::Unit, _: Option<ExprId>, _: &super::Place) {}

    /// A variable, or a constant of the given arity. Two modules that declare one name mean the same parameter.
    #[inline(never)]
    fn parameter(&mut self, name: &'a Name, arity: Option<u32>) {
        let fits = |symbol: &&Symbol| match symbol {
            Symbol::Constant(def) => {
                Some(self.spec[*def].params.len() as u32 - self.spec[*def].instance_params) == arity
            }
            _ => arity.is_none(),
        };
        let known = self.contexts[self.frame.context].parameters.get(&*name.text);
        let symbol = match (known, known.filter(fits)) {
            (_, Some(symbol)) => symbol.clone(),
            (Some(_), None) => {
                let message = format!("`{}` is declared in two different ways", name.text);
                return self.report(error("duplicate-name", name.span, message).hint("rename one of them"));
            }
            (None, None) => {
                let symbol = self.root_parameter(name, arity);
                self.contexts[self.frame.context].parameters.insert(&name.text, symbol.clone());
                symbol
            }
        };
        self.merge(&name.text, Entry { symbol, span: name.span, visibility: Visibility::Exported }, name.span);
    }

    fn root_parameter(&mut self, name: &'a Name, arity: Option<u32>) -> Symbol<'a> {
        let Some(arity) = arity else {
            self.spec.variables.push(Variable { name: name.text.clone(), span: name.span });
            return Symbol::Variable(VarId(self.spec.variables.len() as u32 - 1));
        };
        let params = self.fresh_params(arity, name.span);
        Symbol::Constant(self.new_def(name, DefKind::Constant, params, &Default::default()))
    }

    #[inline(never)]
    fn assumption(&mut self, name: Option<&'a Name>, body: &'a ast::Expr, axiom: bool) -> ExprId {
        let context = &self.contexts[self.frame.context];
        // A module without variables may be instantiated with a variable for a constant.
        let has_constant_parameters =
            self.frame.context == ROOT || context.parameters.values().any(|it| matches!(it, Symbol::Mapped(..)));
        let expr = self.statement(name, body, &context.place.clone());
        if has_constant_parameters {
            self.obligations.demands.push(Demand { expr, most: Level::Constant, reason: Reason::Assumption });
        } else {
            self.obligations.formulas.push(expr);
        }
        if !axiom {
            let name = name.map_or_else(String::new, |name| name.text.clone());
            self.frame.table.assumptions.push(Named { name, span: body.span, expr });
        }
        expr
    }

    #[inline(never)]
    fn nested(&mut self, tree: &'a ast::Module) {
        let mut outer = Table { assumptions: Default::default(), ..self.frame.table.clone() };
        self.spent += outer.names.len() + outer.modules.len();
        outer
            .names
            .values_mut()
            .chain(outer.prefixes.values_mut())
            .for_each(|entry| entry.visibility = Visibility::Outer);
        outer.modules.values_mut().for_each(|(_, visibility)| *visibility = Visibility::Outer);
        let source = Source { tree, top: self.frame.top, outer: Some(Rc::new(outer)) };
        if self.checked.insert(tree.name.span) {
            self.check_alone(&source);
        }
        if let Some((earlier, _)) = self.frame.table.modules.insert(&tree.name.text, (source, Visibility::Exported)) {
            let error =
                error("duplicate-name", tree.name.span, format!("there is already a module {}", tree.name.text));
            self.report(error.hint("choose another name").note(earlier.tree.name.span, "it is introduced here"));
        }
    }
}
