//! INSTANCE, with or without a name.

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::rc::Rc;
use alloc::vec;
use alloc::vec::Vec;

use hashbrown::{HashMap, HashSet};
use ravel_base::Span;
use ravel_tla_syntax::ast::{self, Declaration, Name, UnitKind};

use super::path::Open;
use super::scope::{NamedInstance, Source, Visibility, ambiguous};
use super::{Context, Entry, Place, Resolver, Symbol, error};
use crate::levels::{Demand, Reason};
use crate::{DefId, DefKind, ExprId, ExprKind, Instance, InstanceId, Level, Mapped, MappedId, suggest};

/// A variable, or a constant with its arity.
pub struct Parameter<'a> {
    name: &'a Name,
    arity: Option<u32>,
}

impl<'a> Resolver<'a> {
    /// What a module declares, together with the modules that it extends.
    pub(super) fn parameters(&self, source: &Source<'a>) -> Vec<Parameter<'a>> {
        let (mut found, mut seen, mut waiting) = (Vec::new(), HashSet::new(), vec![source.clone()]);
        while let Some(Source { tree, outer, .. }) = waiting.pop() {
            if !seen.insert(tree.name.span) {
                continue;
            }
            for unit in &tree.units {
                match &unit.kind {
                    UnitKind::Constants(constants) => {
                        found.extend(constants.iter().map(|it| Parameter { name: &it.name, arity: Some(it.arity) }));
                    }
                    UnitKind::Variables(names) => {
                        found.extend(names.iter().map(|name| Parameter { name, arity: None }))
                    }
                    _ => {}
                }
            }
            for name in &tree.extends {
                let nested = outer.as_ref().and_then(|outer| outer.modules.get(&*name.text));
                waiting.extend(nested.map(|(source, _)| source.clone()).or_else(|| self.top_level_source(name)));
            }
        }
        let mut names = HashSet::new();
        found.retain(|parameter| names.insert(&parameter.name.text));
        found
    }

    #[inline(never)]
    pub(super) fn named_instance(
        &mut self,
        name: &'a Name,
        params: &'a [Declaration],
        instance: &'a ast::Instance,
        visibility: Visibility,
        outer: &Place,
    ) {
        let outside = self.frame.declared.len();
        let params = self.declare_params(params);
        let prefix = format!("{}{}!", outer.prefix, name.text);
        let place = Place { prefix, params: [&*outer.params, &params].concat(), scope: outer.scope };
        let mut members = self.instantiate(instance, &place);
        self.note_scope(outside, instance.span, false);
        self.end_scope(outside);
        for (name, entry) in &mut members {
            self.separate(name, entry, instance.span, &place);
        }
        // To SANY, `I!F` is one name. So two instances may share `I`, and of two definitions `I!F` the first counts.
        if let Some(Entry { symbol: Symbol::Instance(earlier), span, .. }) =
            self.frame.table.path_start(&name.text).cloned()
            && earlier.params.is_empty()
            && params.is_empty()
            && place.scope.is_none()
        {
            members.extend(earlier.members.clone());
            self.frame.table.names.remove(&*name.text);
            self.report(ambiguous(&name.text, name.span, span));
        }
        self.declare(name, Symbol::Instance(Rc::new(NamedInstance { params, members })), visibility);
    }

    #[inline(never)]
    pub(super) fn unnamed_instance(&mut self, instance: &'a ast::Instance, local: bool, place: &Place) {
        for (name, mut entry) in self.instantiate(instance, place) {
            if local || matches!(entry.symbol, Symbol::Def(def) if !self.facts(def).fixed) {
                self.separate(name, &mut entry, instance.span, place);
            }
            entry.visibility = Visibility::of(local);
            match entry.symbol {
                Symbol::Instance(_) => drop(self.frame.table.prefixes.entry(name).or_insert(entry)),
                _ => self.merge(name, entry, instance.module.span),
            }
        }
    }

    /// To TLC, what an INSTANCE passes on is a new definition: replacing it leaves the uses inside the module alone,
    /// and the other way round. The difference shows only for a name that the configuration mentions.
    fn separate(&mut self, name: &str, entry: &mut Entry<'a>, statement: Span, place: &Place) {
        let (&Symbol::Def(def), true) = (&entry.symbol, self.replaced.contains(name)) else { return };
        let copy = self.spec.add_def(self.spec[def].clone());
        if let Some(scope) = place.scope.filter(|_| self.spec[def].local) {
            self.scopes[scope].defs.push(copy);
        }
        let mut facts = self.facts(def).clone();
        facts.route.push(statement);
        facts.context = self.frame.context;
        self.facts.insert(copy, facts);
        entry.symbol = Symbol::Def(copy);
    }

    /// Gives the definitions that the instance exports.
    fn instantiate(&mut self, instance: &'a ast::Instance, place: &Place) -> BTreeMap<&'a str, Entry<'a>> {
        let Some(source) = self.find_module(&instance.module) else { return BTreeMap::new() };
        let parameters = self.parameters(&source);
        let substitutions = self.substitutions(instance, &parameters, place);
        let context = self.new_context(&parameters, &substitutions, place);
        instance.substitutions.iter().for_each(|(name, _)| self.note_parameter(name, context));
        let table = self.module(&source, context);
        self.spent += table.names.len();
        let is_member = |entry: &Entry| {
            entry.visibility == Visibility::Exported && matches!(entry.symbol, Symbol::Def(_) | Symbol::Instance(_))
        };
        table
            .prefixes
            .iter()
            .chain(&table.names)
            .filter(|(_, entry)| is_member(entry))
            .map(|(name, entry)| (*name, entry.clone()))
            .collect()
    }

    /// Resolves a nested module with its parameters left open, so that its errors show even if nothing uses it.
    pub(super) fn check_alone(&mut self, source: &Source<'a>) {
        let place =
            Place { prefix: format!("{}!", source.tree.name.text), ..self.contexts[self.frame.context].place.clone() };
        let parameters = self.parameters(source);
        let open: Vec<_> = parameters.iter().map(|parameter| self.substitution(parameter, &place)).collect();
        let context = self.new_context(&parameters, &open, &place);
        self.module(source, context);
    }

    fn new_context(&mut self, parameters: &[Parameter<'a>], substitutions: &[DefId], place: &Place) -> usize {
        // ENABLED in a module without variables binds those of the module that uses it, so that is no new instance.
        let mut instance = self.contexts[self.frame.context].instance;
        if parameters.iter().any(|parameter| parameter.arity.is_none()) {
            self.spec.instances.push(Instance { parent: Some(instance) });
            instance = InstanceId(self.spec.instances.len() as u32 - 1);
        }
        let mut symbols = BTreeMap::new();
        for (Parameter { name, arity }, &def) in parameters.iter().zip(substitutions) {
            let symbol = if arity.is_some() {
                Symbol::Constant(def)
            } else {
                self.spec.mapped.push(Mapped { name: self.spec[def].name.clone(), instance });
                Symbol::Mapped(MappedId(self.spec.mapped.len() as u32 - 1), def)
            };
            symbols.insert(&*name.text, symbol);
        }
        self.contexts.push(Context {
            place: place.clone(),
            parent: self.frame.context,
            instance,
            parameters: symbols,
            tables: HashMap::new(),
        });
        self.contexts.len() - 1
    }

    fn substitution(&mut self, parameter: &Parameter<'a>, place: &Place) -> DefId {
        let params = self.fresh_params(parameter.arity.unwrap_or(0), parameter.name.span);
        self.new_def(parameter.name, DefKind::Hidden, params, place)
    }

    /// A definition for each parameter.
    fn substitutions(
        &mut self,
        instance: &'a ast::Instance,
        parameters: &[Parameter<'a>],
        place: &Place,
    ) -> Vec<DefId> {
        let module = &instance.module.text;
        let mut values: BTreeMap<&str, ExprId> = BTreeMap::new();
        for (name, value) in &instance.substitutions {
            let Some(parameter) = parameters.iter().find(|parameter| parameter.name.text == name.text) else {
                let message = format!("module {module} has no constant or variable `{}`", name.text);
                let hint = suggest::did_you_mean(&name.text, parameters.iter().map(|it| &*it.name.text));
                let hint =
                    hint.unwrap_or_else(|| "WITH replaces only what the module declares: remove this one".into());
                self.report(error("bad-substitution", name.span, message).hint(hint));
                continue;
            };
            let value = self.argument(value, parameter.arity.unwrap_or(0));
            if values.insert(&name.text, value).is_some() {
                let message = format!("`{}` is substituted twice", name.text);
                self.report(error("bad-substitution", name.span, message).hint("remove one of the two"));
            }
        }
        let has_variables = parameters.iter().any(|parameter| parameter.arity.is_none());
        let mut defs = Vec::new();
        for parameter in parameters {
            let value =
                values.get(&*parameter.name.text).copied().unwrap_or_else(|| self.implicit(parameter, instance));
            let def = self.substitution(parameter, place);
            self.fill(def, value);
            if has_variables {
                let most = if parameter.arity.is_some() { Level::Constant } else { Level::State };
                self.obligations.demands.push(Demand {
                    expr: self.spec[def].body,
                    most,
                    reason: Reason::Substitution(def),
                });
            }
            self.obligations.substituted.extend(parameter.arity.is_some_and(|arity| arity > 0).then_some(def));
            defs.push(def);
        }
        defs
    }

    /// Makes `value`, which is an operator if `def` has parameters of its own, the meaning of `def`.
    fn fill(&mut self, def: DefId, value: ExprId) {
        let (outer, span) = (self.spec[def].instance_params as usize, self.spec[value].span);
        let own = self.spec[def].params[outer..].to_vec();
        self.spec.def_mut(def).body = match self.spec[value].kind.clone() {
            ExprKind::Lambda(params, body) => {
                self.spec.def_mut(def).params.splice(outer.., params);
                body
            }
            ExprKind::Local(operator, _) if !own.is_empty() => {
                let args = own.into_iter().map(|param| self.mention(param, span)).collect();
                self.node(ExprKind::Local(operator, args), span)
            }
            _ => value,
        };
    }

    /// A parameter that WITH leaves out stands for whatever has its name here.
    fn implicit(&mut self, parameter: &Parameter<'a>, instance: &'a ast::Instance) -> ExprId {
        let (name, span) = (&parameter.name.text, instance.module.span);
        if !self.frame.table.names.contains_key(&**name) {
            let message =
                format_args!("module {} declares `{name}`, and nothing here has that name", instance.module.text);
            return self.fail(
                "missing-substitution",
                span,
                message,
                format_args!("add `WITH {name} <- ...`, or declare `{name}` above"),
            );
        }
        let name = Name { text: name.clone(), span };
        match parameter.arity.unwrap_or(0) {
            0 => self.apply(&name, &[], span, &mut Open::closed()),
            arity => self.named_operator(&name, arity),
        }
    }
}
