//! What each name means and where it is in scope, noted down for an editor as the resolver finds out.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use hashbrown::{HashMap, HashSet};
use ravel_base::Span;
use ravel_tla_syntax::ast::{self, Name};
use ravel_tla_syntax::{Fixity, Operator};

use super::scope::Visibility;
use super::{Entry, Resolver, Symbol, Table};
use crate::{DefId, DefKind, ExprKind, LocalId, suggest};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Constant,
    Variable,
    Definition,
    /// A parameter or a bound identifier.
    Bound,
    Instance,
    Module,
}

pub type BindingId = usize;

/// A name that the text introduces. All instances of a module share its bindings.
#[derive(Clone, Debug)]
pub struct Binding {
    pub name: String,
    pub role: Role,
    /// The name with its parameters.
    pub signature: String,
    /// The name where it is introduced. If a translator made it up, the text that it stands for.
    pub span: Span,
    /// Where its definition ends, closing parentheses aside.
    pub end: u32,
    /// What may follow the `!` of an instance.
    pub members: Vec<BindingId>,
}

#[derive(Clone, Copy, Debug)]
pub struct Scope {
    pub binding: BindingId,
    /// The module or expression that has the name.
    pub extent: Span,
    /// Before this offset, it is not introduced yet.
    pub from: u32,
}

/// It covers the project's files, but not their proofs.
#[derive(Clone, Debug, Default)]
pub struct Index {
    pub bindings: Vec<Binding>,
    /// The places that use a binding. Its own span need not be among them.
    pub uses: Vec<(Span, BindingId)>,
    pub scopes: Vec<Scope>,
}

/// A definition is complete only later, so the bindings are made at the end.
#[derive(Default)]
pub struct Notes<'a> {
    uses: Vec<(Span, &'a str, Entry<'a>)>,
    modules: Vec<(Span, &'a Name)>,
    /// With the extent, and whether the name counts only from where it is introduced.
    scopes: Vec<(Span, bool, &'a str, Entry<'a>)>,
}

impl<'a> Notes<'a> {
    fn table(&mut self, module: &ast::Module, table: &Table<'a>) {
        let entries = table.names.iter().chain(&table.prefixes);
        self.scopes.extend(entries.map(|(name, entry)| (module.span, true, *name, entry.clone())));
    }
}

impl<'a> Resolver<'a> {
    fn notes_at(&mut self, span: Span) -> Option<&mut Notes<'a>> {
        self.notes.as_mut().filter(|_| !self.sources[span.file].built_in)
    }

    /// `name` means what it does in the current scope.
    #[inline(never)]
    pub(super) fn note_use(&mut self, name: &Name) {
        if self.notes_at(name.span).is_some() {
            let (table, text) = (&self.frame.table, &*name.text);
            let found = table.names.get_key_value(text).or_else(|| table.prefixes.get_key_value(text));
            if let (Some(notes), Some((text, entry))) = (&mut self.notes, found) {
                notes.uses.push((name.span, text, entry.clone()));
            }
        }
    }

    pub(super) fn note_entry(&mut self, name: &Name, found: Option<(&&'a str, &Entry<'a>)>) {
        if let (Some(notes), Some((text, entry))) = (self.notes_at(name.span), found) {
            notes.uses.push((name.span, text, entry.clone()));
        }
    }

    /// `name` stands before the `<-` of the instance with this context.
    pub(super) fn note_parameter(&mut self, name: &Name, context: usize) {
        let found = self.contexts[context].parameters.get_key_value(&*name.text);
        if let (Some(notes), Some((text, symbol @ (Symbol::Constant(def) | Symbol::Mapped(_, def))))) =
            (&mut self.notes, found)
        {
            let entry = Entry { symbol: symbol.clone(), span: self.spec[*def].span, visibility: Visibility::Exported };
            notes.uses.push((name.span, text, entry));
        }
    }

    pub(super) fn note_module(&mut self, name: &Name, module: &'a ast::Module) {
        if let Some(notes) = self.notes_at(name.span) {
            notes.modules.push((name.span, &module.name));
        }
    }

    /// The arguments of a faulty call are part of no tree, but their names have a meaning.
    #[inline(never)]
    pub(super) fn note_within(&mut self, arguments: &'a [ast::Expr]) {
        if self.notes.is_none() {
            return;
        }
        for argument in arguments {
            let arity = if let ast::ExprKind::Lambda(names, _) = &argument.kind { names.len() } else { 0 };
            self.argument(argument, arity as u32);
        }
    }

    /// The names that were declared since `declared` had this length are in scope in `extent`.
    #[inline(never)]
    pub(super) fn note_scope(&mut self, length: usize, extent: Span, in_order: bool) {
        let Some(notes) = self.notes.as_mut().filter(|_| !self.sources[extent.file].built_in) else { return };
        for &name in &self.frame.declared[length..] {
            notes.scopes.extend(self.frame.table.names.get(name).map(|entry| (extent, in_order, name, entry.clone())));
        }
    }

    /// The current module is complete.
    #[inline(never)]
    pub(super) fn note_table(&mut self, module: &'a ast::Module) {
        let Some(notes) = self.notes.as_mut().filter(|_| !self.sources[module.span.file].built_in) else { return };
        notes.modules.push((module.name.span, &module.name));
        notes.table(module, &self.frame.table);
    }

    /// Takes the only notes of a spec that was resolved without any.
    pub fn note_root(&mut self, root: &Table<'a>) {
        self.notes.insert(Notes::default()).table(&self.modules.list[0].tree, root);
    }

    pub fn take_index(&mut self) -> Index {
        let notes = self.notes.take().unwrap_or_default();
        let mut builder = Builder { resolver: self, index: Index::default(), known: HashMap::new() };
        let recursive: HashSet<DefId> = self.obligations.recursive.iter().copied().collect();
        for (extent, in_order, name, entry) in notes.scopes {
            let is_early = matches!(entry.symbol, Symbol::Def(def) if recursive.contains(&def));
            let from = if in_order && !is_early && entry.span.file == extent.file { entry.span.start } else { 0 };
            let binding = builder.binding(name, &entry);
            builder.index.scopes.push(Scope { binding, extent, from });
        }
        for (span, name, entry) in notes.uses {
            let binding = builder.binding(name, &entry);
            builder.index.uses.push((span, binding));
        }
        for (span, Name { text, span: header }) in notes.modules {
            let (binding, _) = builder.intern(text, *header, Role::Module);
            builder.index.uses.push((span, binding));
        }
        builder.index
    }
}

struct Builder<'a, 'r> {
    resolver: &'r Resolver<'a>,
    index: Index,
    known: HashMap<(Span, &'a str), BindingId>,
}

impl<'a> Builder<'a, '_> {
    /// Also tells whether the binding is new.
    fn intern(&mut self, name: &'a str, span: Span, role: Role) -> (BindingId, bool) {
        let next = self.index.bindings.len();
        let id = *self.known.entry((span, name)).or_insert(next);
        if id == next {
            let (name, signature) = (name.into(), name.into());
            self.index.bindings.push(Binding { name, role, signature, span, end: span.end, members: Vec::new() });
        }
        (id, id == next)
    }

    fn binding(&mut self, name: &'a str, entry: &Entry<'a>) -> BindingId {
        let spec = &self.resolver.spec;
        let (role, span) = match entry.symbol {
            // Above its definition, the entry of a recursive operator points at the RECURSIVE.
            Symbol::Def(def) => (Role::Definition, spec[def].span),
            Symbol::Constant(_) => (Role::Constant, entry.span),
            Symbol::Variable(_) | Symbol::Mapped(..) => (Role::Variable, entry.span),
            Symbol::Local(_) => (Role::Bound, entry.span),
            Symbol::Instance(_) => (Role::Instance, entry.span),
        };
        let (id, is_new) = self.intern(name, span, role);
        if !is_new {
            return id;
        }
        let own = |def: DefId| spec[def].params.get(spec[def].instance_params as usize..).unwrap_or_default();
        self.index.bindings[id].signature = match &entry.symbol {
            &Symbol::Def(def) => {
                let body = &spec[spec[def].body];
                if body.span.file == span.file {
                    self.index.bindings[id].end = span.to(body.span).end;
                }
                match &body.kind {
                    ExprKind::Function(bounds, _) if spec[def].kind == DefKind::Function => {
                        let keys: Vec<_> = bounds.iter().flat_map(|bound| bound.pattern.locals()).copied().collect();
                        format!("{name}[{}]", self.parameters(&keys).join(", "))
                    }
                    _ => self.signature(name, own(def)),
                }
            }
            &Symbol::Constant(def) => suggest::signature(name, own(def).len()),
            &Symbol::Local(local) => suggest::signature(name, spec[local].arity as usize),
            Symbol::Instance(instance) => {
                let members = instance.members.iter().map(|(name, entry)| self.binding(name, entry)).collect();
                self.index.bindings[id].members = members;
                self.signature(name, &instance.params)
            }
            Symbol::Variable(_) | Symbol::Mapped(..) => return id,
        };
        id
    }

    fn parameters(&self, locals: &[LocalId]) -> Vec<String> {
        let locals = locals.iter().map(|&local| &self.resolver.spec[local]);
        locals.map(|local| suggest::signature(&local.name, local.arity as usize)).collect()
    }

    fn signature(&self, name: &str, params: &[LocalId]) -> String {
        match (Operator::find(name).map(|operator| operator.fixity), &self.parameters(params)[..]) {
            (_, []) => name.into(),
            (Some(Fixity::Infix), [left, right]) => format!("{left} {name} {right}"),
            (Some(Fixity::Prefix), [operand]) => format!("{}{operand}", name.trim_end_matches('.')),
            (Some(Fixity::Postfix), [operand]) => format!("{operand}{name}"),
            (_, params) => format!("{name}({})", params.join(", ")),
        }
    }
}
